//! Walking and magboots.

mod bare_level;
mod channels;
mod explain_ground;
mod explain_slide;
mod explain_up;
mod figure;
mod layers;

use glam::{DVec3, Vec2, Vec3};
use quarterstep_mechanics::locomotion::{self, Event, Input, Mode, Params, Report, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::counted::{Counted, QueryCounts};
use crate::explain::Explanation;
use crate::system::{System, Tick};
use crate::take::Row;
use crate::{Control, Error, InputInfo, InputKind, Layer, MouseAxis, Result};
pub(crate) use bare_level::scene_for_level;

/// Where the character starts.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Setup {
    /// Where the feet are.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    position: [f64; 3],
    /// From the feet to the head. Without magboots, gravity pulls the other way.
    #[default([0.0, 1.0, 0.0])]
    #[schemars(extend("role" = "direction"))]
    up: [f64; 3],
    /// Where the body faces. Any part of it along up is ignored.
    #[default([0.0, 0.0, -1.0])]
    #[schemars(extend("role" = "direction"))]
    forward: [f64; 3],
    /// How the character gets about.
    mode: Mode,
}

#[derive(Clone)]
pub(super) struct Locomotion {
    state: State,
    report: Report,
    queries: QueryCounts,
    previous_up: Vec3,
}

/// A number that grounded modes accept and do not use.
const fn unbound(label: &'static str) -> Control {
    Control { label, negative: None, positive: None, mouse: None }
}

const fn keys(label: &'static str, negative: &'static str, positive: &'static str) -> Control {
    Control { label, negative: Some(negative), positive: Some(positive), mouse: None }
}

impl System for Locomotion {
    type Params = Params;
    type Setup = Setup;
    type State = State;

    const NAME: &'static str = "locomotion";
    const TITLE: &'static str = "Locomotion";
    const INPUTS: &'static [InputInfo] = &[
        InputInfo {
            name: "move",
            doc: "The stick: right, forward and up. On the ground, up is ignored.",
            kind: InputKind::Axes,
            controls: &[keys("strafe", "A", "D"), keys("forward", "S", "W"), unbound("rise")],
        },
        InputInfo {
            name: "turn",
            doc: "Turn rates: yaw (positive is to the right), pitch and roll. On the ground, only yaw is used.",
            kind: InputKind::Axes,
            controls: &[
                Control { mouse: Some(MouseAxis::Right), ..keys("turn", "Q", "E") },
                unbound("pitch"),
                unbound("roll"),
            ],
        },
    ];
    const LAYERS: &'static [Layer] = layers::ALL;
    const TRAIL: &'static str = "feet";
    const PLOTS: &'static [&'static str] = &["up", "up_turn_rate"];
    const FINDINGS: &'static [&'static str] = channels::FINDINGS;

    fn new(setup: Setup, origin: DVec3, stored: Option<State>) -> Result<Self> {
        let state = stored.unwrap_or_else(|| {
            let [up, forward] =
                [setup.up, setup.forward].map(|v| DVec3::from(v).normalize().as_vec3());
            State::new((DVec3::from(setup.position) - origin).as_vec3(), up, forward, setup.mode)
        });
        if !state.rotation.is_normalized() {
            return Err(Error::new("this is not a unit quaternion").at_key("start.state.rotation"));
        }
        Ok(Self {
            previous_up: state.up(),
            state,
            report: Report::default(),
            queries: QueryCounts::default(),
        })
    }

    fn state(&self) -> &State {
        &self.state
    }

    fn step(&mut self, params: &Params, tick: &Tick, explanation: Option<&mut Explanation>) {
        let input = Input::new(Vec2::new(tick.input[0], tick.input[1]), tick.input[3]);
        let (world, state) = (Counted::new(&tick.world), &mut self.state);
        self.previous_up = state.up();
        self.report = match explanation {
            None => locomotion::step(state, params, input, &world, tick.dt, &mut ()),
            Some(explanation) => {
                let mut events: Vec<Event> = Vec::new();
                let report = locomotion::step(state, params, input, &world, tick.dt, &mut events);
                explain_ground::explain(&events, tick.dt, explanation);
                report
            }
        };
        self.queries = world.counts();
    }

    fn record(&self, params: &Params, tick: &Tick, row: &mut Row) {
        channels::record(self, params, tick, row);
    }

    fn draw(&self, params: &Params, explanation: &mut Explanation) {
        figure::draw(&self.state, params, explanation);
    }
}
