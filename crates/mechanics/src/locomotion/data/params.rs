use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::gait::{RootMotionParams, Style, TurnToMoveParams};
use super::magboots_params;
use super::mode_params::{BlowtorchParams, LandingParams, LaunchParams, ZeroGParams};
use crate::curve::Curve;
use crate::{rotation_sweep, slide};

/// Everything that tunes the character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
// An export also holds the groups of the mechanics that run beside this one.
#[serde(default)]
#[non_exhaustive]
pub struct Params {
    /// How up is found and followed.
    pub magboots: magboots_params::Params,
    /// Moving over the ground, with or without magboots.
    pub walk: WalkParams,
    /// Flying.
    pub zero_g: ZeroGParams,
    /// Leaving a surface.
    pub launch: LaunchParams,
    /// Arriving on a surface.
    pub landing: LandingParams,
    /// Checking turns against the level.
    pub rotation_sweep: rotation_sweep::Params,
    /// Letting the animation drive the movement, and walls slow the animation.
    pub root_motion: RootMotionParams,
    /// Facing the direction of travel, when `walk.style` asks for it.
    pub turn_to_move: TurnToMoveParams,
    /// Working with the torch.
    pub blowtorch: BlowtorchParams,
    /// Sliding along walls.
    pub slide: slide::Params,
    /// Treating drops as walls.
    pub ledge_guard: LedgeGuardParams,
    /// The collision shape.
    pub capsule: CapsuleParams,
}

/// The collision shape.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CapsuleParams {
    /// Half the body's width. Too little lets the figure clip walls; too much jams in doors.
    #[default = 0.4]
    #[schemars(range(min = 0.1, max = 1.0), extend("unit" = "m"))]
    pub radius: f32,
    /// Feet to crown, and at least two radii. Too much catches on ceilings as the body tilts.
    #[default = 1.8]
    #[schemars(range(min = 0.2, max = 4.0), extend("unit" = "m"))]
    pub height: f32,
}

/// Moving over the ground.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WalkParams {
    /// Speed along the surface at full stick. Too much outruns the turn of up at corners.
    #[default = 3.0]
    #[schemars(range(min = 0.0, max = 20.0), extend("unit" = "m/s"))]
    pub speed: f32,
    /// How the stick steers.
    pub style: Style,
    /// How fast the look turns at full stick. Too little feels heavy; too much is hard to aim.
    #[default = 180.0]
    #[schemars(range(min = 0.0, max = 1080.0), extend("unit" = "deg/s"))]
    pub turn_rate: f32,
    /// Steepest floor without magboots. Too little makes walls of ramps; too much climbs cliffs.
    #[default = 46.0]
    #[schemars(range(min = 5.0, max = 80.0), extend("unit" = "deg"))]
    pub max_slope: f32,
    /// Tallest step up or down; a deeper drop is a ledge. Too little stops at stairs; too much
    /// hops onto furniture.
    #[default = 0.35]
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "m"))]
    pub step_height: f32,
    /// Pull towards the feet while there is no floor. Too little floats; too much slams.
    #[default = 9.81]
    #[schemars(range(min = 0.0, max = 50.0), extend("unit" = "m/s^2"))]
    pub gravity: f32,
    /// How high a jump lifts the feet, without magboots. At 0 there is no jump. Too much clears
    /// the walls that were meant to hold the player in.
    #[schemars(range(min = 0.0, max = 5.0), extend("unit" = "m"))]
    pub jump_height: f32,
    /// The share of full speed, for a stick that is pushed from nothing on the left to fully on
    /// the right. Too low a middle feels dead; too high a one cannot creep.
    pub stick_response: Curve,
}

/// Treating drops as walls.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LedgeGuardParams {
    /// Slide along a drop as if it were a wall. Off, the character walks over it and falls.
    #[default = true]
    pub enabled: bool,
    /// How far the feet may pass an edge without magboots. Too little stops at cracks in the
    /// floor; too much stands on air.
    #[default = 0.1]
    #[schemars(range(min = 0.0, max = 0.5), extend("unit" = "m"))]
    pub overhang: f32,
}
