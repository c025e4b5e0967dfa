//! What the gait keeps, and how it is tuned.

use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::curve::Curve;

/// The state of the movement animation.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Gait {
    /// How far through its cycle of two steps the walk is, from 0 to 1.
    pub phase: f32,
    /// How fast the animation plays. A wall turns it down from 1.
    #[default = 1.0]
    pub rate: f32,
    /// Where the animation walks, right and forward, as a share of full speed.
    pub stride: Vec2,
    /// How far the body leans right and forward, in degrees. The capsule does not lean.
    pub lean: Vec2,
    /// Length of the path walked so far.
    pub distance: f32,
    /// The start from standing that is playing.
    pub start: Option<Start>,
}

/// The group of clips that a mode plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnimationSet {
    /// Walking while facing the look.
    Strafe,
    /// Walking while facing the travel.
    TurnToMove,
    /// Walking in heavy boots.
    Magboots,
    /// Floating.
    ZeroG,
    /// Working with the torch.
    Blowtorch,
}

/// Letting the animation drive the movement.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RootMotionParams {
    /// Take the speed from the animation's curve and rate. Off, the speed is constant, and the
    /// legs walk on the spot against a wall.
    pub enabled: bool,
    /// The lowest that a wall can turn the animation's rate. Too much shuffles visibly; at 0 the
    /// character can never walk away.
    #[default = 0.05]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub min_rate: f32,
    /// Time for the rate to go from 1 to 0 or back. Too little freezes in mid-step; too much
    /// walks on the spot, and is slow to leave.
    #[default = 0.3]
    #[schemars(range(min = 0.0, max = 2.0), extend("unit" = "s"))]
    pub response_time: f32,
    /// Distance covered in two steps at 3 m/s. Too little scurries; too much glides.
    #[default = 1.9]
    #[schemars(range(min = 0.4, max = 5.0), extend("unit" = "m"))]
    pub cycle_length: f32,
    /// Multiplies the animation's speed, over one step. If its ends differ, each step begins with a
    /// jerk.
    #[default(Curve::flat(1.0))]
    #[schemars(extend("minimum" = 0.0, "maximum" = 2.0))]
    pub speed_shape: Curve,
    /// The speed curves. They come from clips, so they are not saved with the parameters.
    #[serde(skip)]
    pub curves: SpeedCurves,
}

/// The root's speed over one step, as evenly spaced shares of its mean. It loops.
#[derive(Clone, Debug, PartialEq)]
pub struct SpeedCurve(pub Vec<f32>);

/// A speed curve for each animation set that walks.
#[derive(Clone, Debug, PartialEq, SmartDefault)]
#[non_exhaustive]
pub struct SpeedCurves {
    /// A light pulse at each push-off.
    #[default(SpeedCurve(vec![0.92, 1.0, 1.08, 1.0]))]
    pub strafe: SpeedCurve,
    /// A relaxed walk, nearly even.
    #[default(SpeedCurve(vec![0.95, 1.0, 1.05, 1.0]))]
    pub turn_to_move: SpeedCurve,
    /// A drag as each boot is peeled off, and a lunge to the next hold.
    #[default(SpeedCurve(vec![1.15, 1.25, 1.0, 0.6, 0.85, 1.15]))]
    pub magboots: SpeedCurve,
}

/// How the stick steers a walk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Style {
    /// The body faces where the player looks, and steps any way.
    #[default]
    Strafe,
    /// The body turns to face where it goes, and the look is free.
    TurnToMove,
}

/// Facing the direction of travel.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TurnToMoveParams {
    /// How fast the body turns while walking. Too little swings wide; too much pivots like a doll.
    #[default = 240.0]
    #[schemars(range(min = 30.0, max = 1080.0), extend("unit" = "deg/s"))]
    pub turn_rate: f32,
    /// Length of a sideways start; a forward one takes half, and a backward one half as long
    /// again. Too little pops; too much feels clunky and slow.
    #[default = 0.35]
    #[schemars(range(min = 0.0, max = 1.5), extend("unit" = "s"))]
    pub start_time: f32,
    /// Lean into a turn at full rate and speed. Too much looks like skating.
    #[default = 14.0]
    #[schemars(range(min = 0.0, max = 40.0), extend("unit" = "deg"))]
    pub lean: f32,
}

/// A start from standing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Start {
    /// Which clip was picked.
    pub direction: StartDirection,
    /// From 0 to 1.
    pub progress: f32,
}

/// Where a start steps off to, from the way that the body faced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum StartDirection {
    Forward,
    Left,
    Right,
    BackLeft,
    BackRight,
}
