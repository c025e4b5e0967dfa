use glam::{Quat, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::CapsuleParams;
use super::magboots::Estimate;
use crate::collision::{BodyId, Capsule};
use crate::math::facing;

/// How the character gets about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mode {
    /// Up is fixed, and steep slopes are walls.
    #[default]
    Walk,
    /// Up follows the nearby surfaces, so walls and ceilings are floors.
    Magboots,
}

/// All that the character remembers from one tick to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct State {
    /// How it gets about.
    pub mode: Mode,
    /// The lowest point of the capsule. At rest it is one skin above the floor.
    pub feet: Vec3,
    /// Turns +Y to the body's up and -Z to its forward.
    pub rotation: Quat,
    /// How the foot sphere moved in the last tick, per second.
    pub velocity: Vec3,
    /// How fast it is falling, against its up.
    pub fall_speed: f32,
    /// Length of the path walked so far, to drive a walk cycle.
    pub distance_walked: f32,
    /// What it stands on.
    pub floor: Option<Floor>,
}

impl State {
    /// A character at rest. It finds its floor in the first tick.
    pub fn new(feet: Vec3, up: Vec3, forward: Vec3, mode: Mode) -> Self {
        Self { mode, feet, rotation: facing(up, forward), ..Self::default() }
    }

    /// From the feet to the head.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Where the body faces.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The collision shape in the world. `a` is the centre of the sphere round the feet.
    pub fn capsule(&self, shape: &CapsuleParams) -> Capsule {
        let a = self.feet + self.up() * shape.radius;
        let b = a + self.up() * (shape.height - 2.0 * shape.radius).max(0.0);
        Capsule { a, b, radius: shape.radius }
    }
}

/// The surface under the character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Floor {
    /// Where the capsule touches it.
    pub point: Vec3,
    /// The contact normal there.
    pub normal: Vec3,
    /// The body it belongs to.
    pub body: BodyId,
}

/// One tick of the player's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// Right and forward, each from -1 to 1.
    pub movement: Vec2,
    /// Turn rate from -1 (left) to 1 (right).
    pub yaw: f32,
}

impl Input {
    /// Controls with this movement and turn.
    pub fn new(movement: Vec2, yaw: f32) -> Self {
        Self { movement, yaw }
    }
}

/// A summary of one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// What the magboots took for up, in that mode.
    pub estimate: Option<Estimate>,
    /// Whether the head met something, so that the body could not turn all the way.
    pub turn_blocked: bool,
    /// How many distinct surfaces too steep to stand on the capsule touches at the end.
    pub walls: u32,
    /// The most rounds that any one slide used.
    pub slide_iterations: u32,
    /// Whether a slide ran out of sweeps and gave up part of its move.
    pub dropped_motion: bool,
    /// Whether the ledge guard turned or refused the move.
    pub at_ledge: bool,
}
