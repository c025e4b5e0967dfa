//! Target practice: a target that moves, and whether the turret keeps up with it.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Angles, Event, Params, Reach};
use crate::Observer;
use crate::math::turn_about;

/// A shot that passes nearer than this, in metres, is on target.
const HIT: f32 = 0.001;
/// How fast a full stick carries the target, in metres a second.
const CARRY_SPEED: f32 = 3.0;

/// How the target moves by itself.
#[derive(Clone, Copy, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Path {
    /// It eases this far from there and back.
    #[schemars(inner(range(min = -1000.0, max = 1000.0)), extend("unit" = "m"))]
    pub travel: [f32; 3],
    /// Time for one trip there and back.
    #[default = 8.0]
    #[schemars(range(min = 0.1, max = 600.0), extend("unit" = "s"))]
    pub period: f32,
    /// It circles the base, to the left, at this rate.
    #[schemars(range(min = -720.0, max = 720.0), extend("unit" = "deg/s"))]
    pub orbit: f32,
}

/// A turret and its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Practice {
    /// Where the motors are.
    pub angles: Angles,
    /// Where the target is, from the base.
    pub target: Vec3,
    ticks: u32,
    /// Whether the motors got to where the solver sent them.
    settled: bool,
}

/// Whether a shot would hit now, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It would.
    OnTarget,
    /// The motors are still on their way.
    Turning,
    /// The motors have arrived, and the solver's answer misses.
    Missing,
    /// No answer exists, for this reason.
    OutOfReach(Reach),
}

impl Status {
    /// A name for each status, in the order of [`Self::index`].
    pub const NAMES: &[&str] = &[
        "on_target",
        "turning",
        "missing",
        "inside_side_offset",
        "inside_rise",
        "behind_muzzle",
        "yaw_limit",
        "pitch_limit",
    ];

    /// Its place in [`Self::NAMES`].
    pub fn index(self) -> usize {
        match self {
            Self::OnTarget => 0,
            Self::Turning => 1,
            Self::Missing | Self::OutOfReach(Reach::Reachable) => 2,
            Self::OutOfReach(Reach::InsideSideOffset) => 3,
            Self::OutOfReach(Reach::InsideRise) => 4,
            Self::OutOfReach(Reach::BehindMuzzle) => 5,
            Self::OutOfReach(Reach::YawLimit) => 6,
            Self::OutOfReach(Reach::PitchLimit) => 7,
        }
    }
}

impl Practice {
    /// A turret at rest.
    pub fn new(target: Vec3) -> Self {
        Self { target, ..Self::default() }
    }

    /// Moves the target along its path and the way that `stick` points, and turns the motors after it.
    pub fn step(
        &mut self,
        params: &Params,
        path: &Path,
        stick: Vec3,
        dt: f32,
        observer: &mut impl Observer<Event>,
    ) {
        // Each motion is added as this tick's share, so that the three can be combined.
        let along = |ticks: u32| {
            0.5 - 0.5 * libm::cosf(std::f32::consts::TAU * ticks as f32 * dt / path.period)
        };
        let next = self.ticks.saturating_add(1);
        let orbited = turn_about(Vec3::Y, (path.orbit * dt).to_radians()) * self.target;
        let travelled = Vec3::from(path.travel) * (along(next) - along(self.ticks));
        self.target = orbited + travelled + stick * CARRY_SPEED * dt;
        self.ticks = next;

        self.settled = self.angles.step(params, self.target, dt, observer);
    }

    /// How far from the target a shot at these angles passes.
    pub fn miss(&self, params: &Params, angles: Angles) -> f32 {
        angles.nearest_pass(params, self.target).distance(self.target)
    }

    /// Whether a shot would hit now.
    pub fn status(&self, params: &Params) -> Status {
        let reach = params.solve(self.target).reach;
        if reach != Reach::Reachable {
            return Status::OutOfReach(reach);
        }
        if !self.settled {
            return Status::Turning;
        }
        if self.miss(params, self.angles) < HIT { Status::OnTarget } else { Status::Missing }
    }
}
