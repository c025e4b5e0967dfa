//! The modes, and what each keeps from tick to tick.

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::state::Floor;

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
    /// Free flight, turning about the body's middle.
    ZeroG,
    /// Braced in magboots, aiming a torch.
    Blowtorch,
}

/// A timed change of mode. The mode itself changes when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transition {
    /// From 0 to 1. A landing that is held up may run over.
    pub progress: f32,
    /// Where a landing ends; `None` for a launch.
    pub landing: Option<Landing>,
}

/// A change of mode that was considered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// The mode at the time.
    pub from: Mode,
    /// The mode asked for.
    pub to: Mode,
    /// Why it was taken, or why not.
    pub outcome: Result<Cause, Refusal>,
}

/// Why a change of mode was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The player asked for it.
    Pressed,
    /// The flight is about to reach a surface.
    Approaching,
    /// Its transition has played to the end.
    Finished,
}

/// Why a change of mode was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The one mode does not lead to the other.
    NoRoute,
    /// A transition is under way.
    Busy,
    /// There is no floor to push off from or to brace on.
    NoFloor,
    /// The look points into the floor.
    LookingIntoFloor,
    /// No surface is near enough.
    NothingInReach,
    /// The capsule would not fit there.
    NoRoom,
    /// Something got in the way of the landing, which was given up.
    Obstructed,
}

/// The pose in which a flight would end on a surface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Landing {
    /// Where the boots would take hold. Its normal is the new up.
    pub floor: Floor,
    /// The body's rotation there.
    pub rotation: Quat,
    /// What was projected onto the surface to give the heading.
    pub heading_from: HeadingSource,
    /// Whether the capsule has room there.
    pub fits: bool,
}

/// An axis of the flying body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HeadingSource {
    /// Its forward.
    Forward,
    /// Its up, because forward points at the surface or straight away from it.
    Up,
}

/// The motion of a character in zero-G.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Flight {
    /// Of the body's middle, in the world.
    pub velocity: Vec3,
    /// The player's turn, in the body's frame, in radians a second.
    pub spin: Vec3,
    /// What is left of a turn that plays by itself: a step, or the turn to the look after a launch.
    pub pending_turn: Vec3,
    /// How fast that turn is going, in radians a second.
    pub pending_speed: f32,
    /// The whole turn of the last tick, in the world, in radians a second.
    pub angular_velocity: Vec3,
    /// Where a point-and-click flight is going.
    pub destination: Option<Vec3>,
}
