//! The mannequin on the character: each mode's clips, then its set of IK chains, then the hair.
//! None of it moves the capsule.

mod animate;
mod channels;
mod explain;
mod hair;
mod hands;
mod limbs;

use std::sync::Arc;

use glam::{Quat, Vec3, vec3};
use quarterstep_mechanics::animation::Mixer;
use quarterstep_mechanics::debris::Piece;
use quarterstep_mechanics::hair::Strand;
use quarterstep_mechanics::ik::{Outcome, feet};
use quarterstep_mechanics::locomotion::{self, Mode};
use quarterstep_mechanics::math::turn_by;
use quarterstep_mechanics::skeleton::Transform;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::Params;
use crate::rigged::mixer_steps;
pub(super) use animate::speed_curves;
pub(super) use channels::record;
pub(super) use explain::draw;
use quarterstep_sdk::Tick;
use quarterstep_sdk::character::Figure;
use quarterstep_sdk::character::mannequin;
use quarterstep_sdk::explain::{Explanation, Tone};

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct HandParams {
    /// How much of the way to the tool or the debris a hand goes. At 0 it only plays its clip.
    #[default = 1.0]
    #[schemars(range(min = 0.0, max = 1.0))]
    weight: f32,
    /// Time for a hand to go out or come back. Too little snatches; too much arrives late.
    #[default = 0.25]
    #[schemars(range(min = 0.0, max = 2.0), extend("unit" = "s"))]
    fade_time: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct State {
    pub debris: Vec<Piece>,
    mixer: Mixer,
    stance: feet::Stance,
    /// How far the legs' chains have faded in, and the arms' on the tool.
    footing: f32,
    grip: f32,
    hands: [hands::Hand; 2],
    hair: Strand,
    /// Whether it was flying or falling hard, so that touching down needs a landing.
    was_aloft: bool,
}

/// What one tick made of the body.
#[derive(Clone, Default)]
pub(super) struct Posed {
    pub pose: Arc<[Transform]>,
    legs: [Outcome; 2],
    arms: [Outcome; 2],
    /// The push of each hand on a piece of debris.
    pushes: [Option<Vec3>; 2],
    is_bumped: bool,
}

/// All that posing one tick looks at.
#[derive(Clone, Copy)]
pub(super) struct Wearer<'a> {
    pub character: &'a locomotion::State,
    pub params: &'a Params,
    pub helmet: bool,
}

impl Wearer<'_> {
    /// Afloat, the figure leans about the pivot. The capsule does not.
    pub fn figure(&self) -> Figure<'static> {
        let (state, capsule) = (self.character, &self.params.character.capsule);
        let lean = state.gait.lean * 1_f32.to_radians() * state.pivot;
        let rotation: Quat = state.rotation * turn_by(vec3(-lean.y, 0.0, -lean.x));
        let height = capsule.height.max(2.0 * capsule.radius);
        let pivot = Vec3::Y * 0.5 * height * state.pivot;
        let position = state.feet + state.rotation * pivot - rotation * pivot;
        let is_clamped = matches!(state.mode, Mode::Magboots | Mode::Blowtorch);
        let boots = if is_clamped { Tone::Blue } else { Tone::Grey };
        let scale = Vec3::splat(height / mannequin::HEIGHT);
        let mut figure = Figure::new(mannequin::rig(), Transform { position, rotation, scale });
        figure.look.boots = boots;
        figure.look.helmet = self.helmet;
        figure
    }
}

impl State {
    pub fn step(
        &mut self,
        wearer: &Wearer,
        tick: &Tick,
        mut out: Option<&mut Explanation>,
    ) -> Posed {
        let (library, params) = (&mannequin::rig().library, &wearer.params.animation);
        self.animate(wearer, tick.dt);
        if let Some(out) = &mut out {
            let newest = self.mixer.queue.last().map_or("", |playing| &playing.motion);
            out.open("Animate").summary(Tone::Green, newest);
            mixer_steps::explain(wearer.figure(), library, (&self.mixer, params), out);
            out.close();
        }
        let pose = self.mixer.pose(library, params);
        let mut solver = limbs::Solver::new(wearer, pose, out);
        let legs = self.place_feet(&mut solver, tick);
        let mut posed = Posed { legs, ..Posed::default() };
        self.place_hands(&mut solver, &mut posed, tick);
        posed.pose = solver.finish().into();
        if !wearer.helmet {
            self.swing_hair(wearer, &posed.pose, tick.dt);
        }
        posed
    }
}
