//! A ship with collision avoidance and a forcefield.

mod assist;
mod buffer;
mod setup;

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use quarterstep_mechanics::collision::{Collision, Filter};
use quarterstep_mechanics::flight::assist::{Assist, Verdict};
use quarterstep_mechanics::flight::{self, Comfort, Controls, Ship, Shot, pilot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ship::{self, CLEARANCE_RANGE, Craft};
use super::{index_of, local};
use quarterstep_sdk::Watched;
use quarterstep_sdk::explain::{Explanation, Subject, Tone};
use quarterstep_sdk::{Context, Description, Lead, Saved};
use quarterstep_sdk::{Layer, Result};
use quarterstep_sdk::{Start, System, Tick};
use setup::{Setup, ShotSetup};

const HULL_CONTACT: &str = "hull_contact";
/// The backstop holds the hull a centimetre off a wall, and that is a contact too.
const TOUCHING: f32 = 0.015;
/// Touches that are closer together than this, in seconds, are one contact.
const SAME_CONTACT: f32 = 0.2;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Params {
    /// Collision avoidance from the ship's depth buffer.
    assist: flight::assist::Params,
    #[serde(flatten)]
    ship: flight::Params,
    /// The stand-in for a new player, who flies the setup's waypoints.
    pilot: pilot::Params,
    /// What the rider of a motion platform can take. It never affects the flight.
    comfort: Comfort,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct State {
    craft: Craft,
    #[serde(default)]
    assist: Assist,
    ticks: u32,
    contacts: u32,
    /// Seconds for which another touch still belongs to the last contact.
    in_contact: f32,
}

#[derive(Clone)]
pub(super) struct Flight {
    state: State,
    layout: Arc<Layout>,
    last: LastTick,
}

struct Layout {
    waypoints: Vec<Vec3>,
    /// Each with where it is fired from.
    shots: Vec<(Vec3, ShotSetup)>,
}

#[derive(Clone, Default)]
struct LastTick {
    steer: Vec2,
    nudge: Vec2,
    verdict: Verdict,
    areas: usize,
    acceleration: Vec3,
    angular_acceleration: Vec3,
    /// Whether the ship's centre went through a surface.
    crossed: bool,
}

impl Flight {
    fn fly(
        &mut self,
        params: &Params,
        input: &ship::Input,
        tick: &Tick,
        mut out: Option<&mut Explanation>,
    ) {
        self.fire(tick.dt);
        let State { craft, assist, contacts, in_contact, .. } = &mut self.state;
        let before = craft.ship;
        let held =
            craft.controls(input, &params.pilot, &self.layout.waypoints, tick, out.as_deref_mut());
        let mut last = LastTick { steer: held.steer, ..LastTick::default() };
        if params.assist.enabled {
            let radius = params.ship.outer_radius();
            let advice = assist.step(&params.assist, &before, radius, held.steer, &tick.world);
            (last.nudge, last.verdict, last.areas) =
                (advice.nudge, advice.verdict, advice.areas.len());
            if let Some(out) = out.as_deref_mut() {
                assist::explain(&advice, radius, out);
            }
        }
        craft.fly(&params.ship, Controls::new(held.steer + last.nudge, held.throttle), tick, out);

        let after = craft.ship;
        let hull = params.ship.hull.radius;
        let (direction, length) = (after.position - before.position).normalize_and_length();
        last.crossed = tick.world.ray(before.position, direction, length, Filter::All).is_some();
        last.acceleration = (after.velocity - before.velocity) / tick.dt;
        last.angular_acceleration = (after.spin - before.spin) / tick.dt;
        let grazes = ship::clearance(after.position, hull, 1.0, &tick.world) < TOUCHING;
        if craft.push.touched_level || grazes || last.crossed {
            *contacts = contacts.saturating_add(u32::from(*in_contact <= 0.0));
            *in_contact = SAME_CONTACT;
        } else {
            *in_contact = (*in_contact - tick.dt).max(0.0);
        }
        self.last = last;
    }

    fn fire(&mut self, dt: f32) {
        let State { craft, ticks, .. } = &mut self.state;
        let due =
            self.layout.shots.iter().filter(|(_, shot)| (shot.at / dt).round() as u32 == *ticks);
        for (from, shot) in due {
            let aim =
                shot.direction.map_or(craft.ship.position - from, |aim| local(aim, DVec3::ZERO));
            let velocity = aim.normalize_or(Vec3::NEG_Z) * shot.speed;
            craft.shots.push(Shot::new(*from, velocity, shot.radius, shot.mass));
        }
        *ticks = ticks.saturating_add(1);
    }

    fn clearance(&self, params: &Params, tick: &Tick) -> f32 {
        let (center, radius) = (self.state.craft.ship.position, params.ship.hull.radius);
        ship::clearance(center, radius, CLEARANCE_RANGE, &tick.world)
    }
}

const LAYERS: &[Layer] = &[
    Layer::shown(Layer::FIGURE.name, "Ship", Tone::White, "It fits in the hull's sphere."),
    ship::SHELL,
    ship::PROBES,
    ship::CLIPPING,
    ship::PART_A,
    ship::PART_B,
    ship::SHOTS,
    assist::INTENT,
    assist::SAFE,
    assist::NUDGE,
    assist::AREAS,
    assist::BUFFER,
    assist::FRUSTUM,
    ship::ROUTE,
    Layer::TRAIL,
];

impl System for Flight {
    type Params = Params;
    type Input = ship::Input;
    const NAME: &str = "flight";

    fn describe(it: &mut Description) {
        it.title = "Flight";
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        ship::bind_keys(it);
        it.layers = LAYERS.to_vec();
        it.trail = "ship.position";
        it.bands = vec!["contact", "assist", "comfort"];
        it.plots = vec!["clearance", "assist.share"];
        it.findings = vec![HULL_CONTACT];
        it.watched = vec![
            Watched::at("ship.position")
                .with_directions(&["ship.forward"])
                .solid(0.0)
                .falls_when("0"),
        ];
        it.suspects = vec![
            ("forward", vec![assist::NUDGE_STEP, ship::HANDLING]),
            ("position", vec![ship::FORCEFIELD]),
            (HULL_CONTACT, vec![ship::FORCEFIELD]),
        ];
        it.capabilities.channels_are_fixed = true;
        it.capabilities.start_height = 3.0;
    }

    fn new(start: &Start, _: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let stored: Option<State> = start.saved()?;
        let origin = start.origin;
        let velocity = Vec3::from(setup.velocity);
        let forward = setup.forward.map_or(velocity, |forward| local(forward, DVec3::ZERO));
        let craft = Craft::new(Ship::new(local(setup.position, origin), velocity, forward));
        let fresh =
            State { craft, assist: Assist::default(), ticks: 0, contacts: 0, in_contact: 0.0 };
        let layout = Layout {
            waypoints: setup.waypoints.iter().map(|&point| local(point, origin)).collect(),
            shots: setup
                .shot
                .into_iter()
                .map(|shot| (local(shot.position, origin), shot))
                .collect(),
        };
        Ok(Self {
            state: stored.unwrap_or(fresh),
            layout: Arc::new(layout),
            last: LastTick::default(),
        })
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }

    /// All of a step leads. What follows is measuring the clearance and the shell, for the channels.
    fn lead(&mut self, params: &Params, input: &ship::Input, tick: &Tick) -> Option<Lead> {
        self.fly(params, input, tick, None);
        Some(Lead::of(self.clone()))
    }

    fn step(&mut self, params: &Params, input: &ship::Input, cx: &mut Context) {
        match cx.lead() {
            Some(next) => *self = next,
            None => self.fly(params, input, cx.tick(), cx.explanation()),
        }
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let tick = cx.tick();
        let (State { craft, contacts, .. }, last) = (&self.state, &self.last);
        craft.record(cx);
        let (linear, angular) =
            (last.acceleration.length(), last.angular_acceleration.length().to_degrees());
        cx.channel("ship.acceleration", linear)
            .unit("m/s^2")
            .doc("What the rider feels. Dashed: the comfort limit.")
            .limit("comfort.linear_limit");
        cx.channel("comfort.linear_limit", params.comfort.linear_limit)
            .unit("m/s^2")
            .doc("The limit for that.");
        cx.channel("ship.angular_acceleration", angular)
            .unit("deg/s^2")
            .doc("How hard it twists. Dashed: the comfort limit.")
            .limit("comfort.angular_limit");
        cx.channel("comfort.angular_limit", params.comfort.angular_limit)
            .unit("deg/s^2")
            .doc("The limit for that.");
        let is_rough =
            linear > params.comfort.linear_limit || angular > params.comfort.angular_limit;
        cx.state("comfort", &["within", "over"], is_rough.into())
            .doc("Whether either is over its limit.");

        let clearance = self.clearance(params, tick);
        let hull_hit = clearance < TOUCHING || last.crossed;
        cx.channel("clearance", clearance).unit("m").doc("From the hull to the level, up to 10 m.");
        let touch = if hull_hit { 2 } else { craft.push.touched_level.into() };
        cx.state("contact", &["none", "forcefield", "hull"], touch)
            .doc("What of the ship touches the level.");
        cx.channel("contacts", *contacts as f32).doc("How many times either has, so far.");
        if hull_hit {
            cx.finding(
                HULL_CONTACT,
                "ship.position",
                "The hull touches the level, or has gone through it.",
            );
        }
        cx.channel("forcefield.a", craft.push.a.length() / tick.dt)
            .unit("m/s^2")
            .doc("Part A, or the first prototype's force.");
        cx.channel("forcefield.b", craft.push.b.length() / tick.dt).unit("m/s^2").doc("Part B.");
        let is_near =
            params.ship.forcefield.enabled && clearance < params.ship.forcefield.thickness;
        let clipping = if is_near { ship::clipping(craft, &params.ship, &tick.world) } else { 0.0 };
        cx.channel("forcefield.clipping", clipping)
            .unit("m")
            .doc("How far the visible shell is inside the level.");

        let verdict =
            index_of(&[Verdict::Clear, Verdict::Nudging, Verdict::NoneSafe], &last.verdict);
        cx.state("assist", &["clear", "blocked", "none_safe"], verdict)
            .doc("What it makes of the intended path.");
        cx.channel("assist.share", last.nudge.length())
            .doc("The nudge, as a share of full steering. Dashed: its cap.")
            .limit("assist.cap");
        cx.channel("assist.cap", params.assist.max_nudge).doc("The most that it may be.");
        cx.channel("assist.nudge", last.nudge.extend(0.0))
            .doc("What is added to the steering: right and up.");
        cx.channel("assist.areas", last.areas as f32).doc("How many flyable areas are in view.");
        cx.channel("steer", last.steer.extend(0.0))
            .doc("What the player or the pilot holds: right and up.");
        let progress = craft.pilot.passed as f32 / self.layout.waypoints.len().max(1) as f32;
        cx.channel("pilot.progress", progress).doc("The share of the waypoints that are done.");
    }

    fn draw(&self, params: &Params, tick: &Tick, out: &mut Explanation) {
        let craft = &self.state.craft;
        ship::draw(craft, &params.ship, &self.layout.waypoints, &tick.world, out);
        let Ship { position, rotation, .. } = craft.ship;
        let radius = params.ship.outer_radius();
        out.subject = Subject::new(position, rotation, radius, position);
        out.shot = Some(ship::chase_camera(&craft.ship, &params.ship));
    }
}
