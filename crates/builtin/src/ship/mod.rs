//! The player's ship, for the systems that have one: its controls, its pilot and its channels.

mod explain;
mod look;

use glam::Vec3;
use quarterstep_mechanics::collision::{Collision, Filter};
use quarterstep_mechanics::flight::forcefield::Push;
use quarterstep_mechanics::flight::pilot::{self, Decision, Pilot};
use quarterstep_mechanics::flight::{Controls, Event, Params, Ship, Shot};
use quarterstep_sdk::Description;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use explain::{FORCEFIELD, HANDLING, steering};
pub(super) use look::{chase_camera, clipping, draw};
use quarterstep_sdk::Context;
use quarterstep_sdk::Tick;
use quarterstep_sdk::explain::{Explanation, Tone};
use quarterstep_sdk::{Control, Layer, Mouse};

/// The furthest that a clearance channel looks.
pub(super) const CLEARANCE_RANGE: f32 = 10.0;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Input {
    /// Right and up. Any input takes the ship from the pilot for the rest of the take.
    steer: [f32; 2],
    /// Above 0 it speeds up to that share of top speed, at 0 it coasts, and below 0 it brakes.
    throttle: f32,
}

pub(super) fn bind_keys(it: &mut Description) {
    it.controls.insert(
        "steer",
        vec![
            Control::axis("turn", "A", "D").with_mouse(Mouse::Right),
            Control::axis("climb", "Q", "E").with_mouse(Mouse::Up),
        ],
    );
    it.controls.insert("throttle", vec![Control::axis("throttle", "S", "W")]);
}

pub(super) const SHELL: Layer = Layer::shown(
    "shell",
    "Forcefield",
    Tone::Blue,
    "The shell that a player sees. It caves in and lights up where it is pressed.",
);
pub(super) const CLIPPING: Layer = Layer::shown(
    "clipping",
    "Shell inside rock",
    Tone::Red,
    "Points of the shell that are in the level.",
);
pub(super) const PROBES: Layer = Layer::shown(
    "probes",
    "Probe depths",
    Tone::Yellow,
    "From where each pressed probe is stopped to where it would end. Dots are free probes.",
);
pub(super) const PART_A: Layer = Layer::shown(
    "part_a",
    "A: pushes out",
    Tone::Green,
    "The part of the push that grows with depth.",
);
pub(super) const PART_B: Layer =
    Layer::shown("part_b", "B: stops", Tone::Pink, "The part that grows with the approach speed.");
pub(super) const SHOTS: Layer = Layer::shown("shots", "Shots", Tone::Red, "Balls in free flight.");
pub(super) const ROUTE: Layer =
    Layer::shown("waypoints", "Pilot's waypoints", Tone::Grey, "What the pilot chases.");

/// The ship, who flies it, and what is flying at it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Craft {
    pub ship: Ship,
    pub pilot: Pilot,
    pub shots: Vec<Shot>,
    /// Whether the player has taken over from the pilot.
    is_taken_over: bool,
    /// What the forcefield did in the last tick.
    #[serde(skip)]
    pub push: Push,
}

impl Craft {
    pub fn new(ship: Ship) -> Self {
        let (pilot, shots, is_taken_over, push) = Default::default();
        Self { ship, pilot, shots, is_taken_over, push }
    }

    /// What the player holds, or the pilot until the player first holds anything.
    pub fn controls(
        &mut self,
        input: &Input,
        params: &pilot::Params,
        waypoints: &[Vec3],
        tick: &Tick,
        explanation: Option<&mut Explanation>,
    ) -> Controls {
        let held = Controls::new(input.steer.into(), input.throttle);
        self.is_taken_over |= held != Controls::default();
        if self.is_taken_over || waypoints.is_empty() {
            return held;
        }
        let decision: Decision = self.pilot.step(params, tick.seed, waypoints, &self.ship, tick.dt);
        if let Some(explanation) = explanation {
            explain::pilot(self, &decision, explanation);
        }
        decision.controls
    }

    pub fn fly(
        &mut self,
        params: &Params,
        controls: Controls,
        tick: &Tick,
        explanation: Option<&mut Explanation>,
    ) {
        let Self { ship, shots, .. } = self;
        let Some(explanation) = explanation else {
            self.push = ship.step(params, controls, shots, &tick.world, tick.dt, &mut ());
            return;
        };
        let mut events = Vec::<Event>::new();
        self.push = ship.step(params, controls, shots, &tick.world, tick.dt, &mut events);
        explain::flight(self, params, &events, tick.dt, explanation);
    }

    pub fn record(&self, cx: &mut Context) {
        cx.position("ship.position", self.ship.position).doc("The ship's centre.");
        cx.channel("ship.velocity", self.ship.velocity).unit("m/s").doc("The ship's velocity.");
        cx.channel("ship.speed", self.ship.velocity.length())
            .unit("m/s")
            .doc("The length of that.");
        cx.channel("ship.forward", self.ship.forward()).doc("Where its nose points.");
        cx.channel("forcefield.depth", self.push.depth)
            .unit("m")
            .doc("How far in the shell was pressed.");
    }
}

/// The gap between a sphere and the level, up to `range`.
pub(super) fn clearance(center: Vec3, radius: f32, range: f32, world: &impl Collision) -> f32 {
    let nearest = world.closest_point(center, radius + range, Filter::All);
    nearest.map_or(range, |contact| contact.gap - radius)
}
