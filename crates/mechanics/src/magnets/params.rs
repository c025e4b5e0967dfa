use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::curve::Curve;
use crate::platformer;

/// Everything that tunes magnets and the player. Forces are per kilogram, so they are in m/s².
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MagnetParams")]
#[non_exhaustive]
pub struct Params {
    /// How the player turns a magnet's direction and strength into a force.
    pub force: ForceParams,
    /// Making a basic magnet easier to swing under and to recover with.
    pub safety_net: SafetyNetParams,
    /// Favouring the magnet that was entered last.
    pub priority: PriorityParams,
    /// Making a jump before a repel cost no height.
    pub jump_repel: JumpRepelParams,
    /// Magnets that carry the player along a wall.
    pub wall: WallParams,
    /// Magnets that launch up and forward.
    pub diagonal: DiagonalParams,
    /// Magnets to swing under.
    pub swing: SwingParams,
    /// Magnets that steer a slide.
    pub slide_wall: SlideWallParams,
    /// Magnets that launch from a slide.
    pub slide_launch: SlideLaunchParams,
    /// Running, jumping and falling.
    pub player: platformer::Params,
}

/// How a face's distance from the player is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reading {
    /// Only the faces that the player is in front of count. The sum points from the nearest spot.
    #[default]
    Clamped,
    /// Every face counts. On a plain box the sum points from the centre, whatever the shape.
    Unclamped,
}

/// Turning direction and strength into a force.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ForceParams {
    /// How a face's distance from the player is read.
    pub reading: Reading,
    /// The force at a magnet's surface. Less than gravity cannot lift the player.
    #[default = 55.0]
    #[schemars(range(min = 0.0, max = 200.0), extend("unit" = "m/s^2"))]
    pub strength: f32,
    /// How fast it weakens with distance. Too much is felt only on contact.
    #[default = 0.08]
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "1/m"))]
    pub falloff: f32,
    /// Multiplies the force, from a magnet's surface on the left to the edge of its range on the
    /// right. A steep part is felt as a bump. It leaves the direct pushes of some kinds alone.
    #[default(Curve::flat(1.0))]
    #[schemars(extend("minimum" = 0.0, "maximum" = 2.0))]
    pub falloff_shape: Curve,
    /// The most that all magnets together can give. Too little makes near and far feel the same.
    #[default = 120.0]
    #[schemars(range(min = 1.0, max = 400.0), extend("unit" = "m/s^2"))]
    pub max: f32,
}

/// Reshaping the attraction under a basic magnet.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SafetyNetParams {
    /// Off, the pull only fades with distance, and a player who falls low is lost.
    #[default = true]
    pub enabled: bool,
    /// Multiplies the pull right below. Too little cannot hold the player up.
    #[default = 0.55]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub near: f32,
    /// Multiplies the pull at the lower rim. Too much is a trampoline.
    #[default = 5.0]
    #[schemars(range(min = 1.0, max = 12.0))]
    pub rim: f32,
}

/// Favouring the magnet that was entered last.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PriorityParams {
    /// Off, the magnet being left pulls as hard as the next, and can hold the player back.
    #[default = true]
    pub enabled: bool,
    /// What each newer magnet in range multiplies an older one by. Too much still pulls back.
    #[default = 0.15]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub older_weight: f32,
    /// How long the hand-over takes. Too little drops the player before the new magnet has hold.
    #[default = 0.35]
    #[schemars(range(min = 0.0, max = 2.0), extend("unit" = "s"))]
    pub blend_time: f32,
    /// How far past its range a magnet is still remembered. Too little lets jitter at the edge
    /// make it the newest again and again.
    #[default = 0.3]
    #[schemars(range(min = 0.0, max = 2.0), extend("unit" = "m"))]
    pub exit_margin: f32,
}

/// Making a jump before a repel cost no height.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct JumpRepelParams {
    /// Off, a jump carries the player out of the strongest part of the field, and it goes less high.
    #[default = true]
    pub enabled: bool,
}

/// The three direct forces of a wall magnet.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WallParams {
    /// Along the magnet's forward. Too little does not cross the gap.
    #[default = 34.0]
    #[schemars(range(min = 0.0, max = 100.0), extend("unit" = "m/s^2"))]
    pub forward: f32,
    /// Towards the magnet. Too little lets the player fall off its lower edge.
    #[default = 30.0]
    #[schemars(range(min = 0.0, max = 100.0), extend("unit" = "m/s^2"))]
    pub toward: f32,
    /// Downward. Too little rides over the top; too much drags under.
    #[default = 3.0]
    #[schemars(range(min = 0.0, max = 40.0), extend("unit" = "m/s^2"))]
    pub down: f32,
}

/// Launching up and forward.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DiagonalParams {
    /// How far the top normal leans forward. Too much trades all height for distance.
    #[default = 22.0]
    #[schemars(range(min = 0.0, max = 70.0), extend("unit" = "deg"))]
    pub tilt: f32,
    /// Multiplies the force. Too much leaves the level.
    #[default = 1.5]
    #[schemars(range(min = 0.0, max = 4.0))]
    pub strength: f32,
    /// Pull to the centre line per metre off it. At 0, each launch depends on where it began.
    #[default = 40.0]
    #[schemars(range(min = 0.0, max = 100.0), extend("unit" = "1/s^2"))]
    pub centering: f32,
    /// How far the trigger volume reaches past the magnet. Too much grabs passers-by.
    #[default = 1.2]
    #[schemars(range(min = 0.0, max = 4.0), extend("unit" = "m"))]
    pub volume_margin: f32,
}

/// Swinging under a magnet.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SwingParams {
    /// How far the normals are shifted down. Too little swings the player into the magnet.
    #[default = 1.5]
    #[schemars(range(min = 0.0, max = 4.0), extend("unit" = "m"))]
    pub drop: f32,
    /// Swap the places of the top and bottom normals. Off, the pull is level for a whole
    /// magnet's height, and the swing has a flat spot.
    #[default = true]
    pub swap_normals: bool,
    /// Radius of the zone with no pull. Too little traps the player at its centre.
    #[default = 1.4]
    #[schemars(range(min = 0.0, max = 4.0), extend("unit" = "m"))]
    pub dead_zone: f32,
    /// Multiplies the pull at the bottom of the range. Too little drops out of the swing.
    #[default = 3.0]
    #[schemars(range(min = 1.0, max = 8.0))]
    pub bottom_pull: f32,
}

/// Steering a slide.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SlideWallParams {
    /// Off, the magnet can hold the player's height, which on a slide looks like flying.
    #[default = true]
    pub remove_upward: bool,
    /// Off, the pull is strongest on contact, and the player sticks to the magnet.
    #[default = true]
    pub grows_with_distance: bool,
}

/// Launching from a slide.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SlideLaunchParams {
    /// Off, the summed force adds height too, by an amount that depends on the timing.
    #[default = true]
    pub remove_upward: bool,
    /// The speed cap in range. Too much makes the launch depend on the run-up.
    #[default = 11.0]
    #[schemars(range(min = 1.0, max = 60.0), extend("unit" = "m/s"))]
    pub max_speed: f32,
    /// The push along the magnet's forward. Too little drops short.
    #[default = 60.0]
    #[schemars(range(min = 0.0, max = 200.0), extend("unit" = "m/s^2"))]
    pub forward: f32,
    /// The push along the magnet's up. Too little skims the gap.
    #[default = 85.0]
    #[schemars(range(min = 0.0, max = 200.0), extend("unit" = "m/s^2"))]
    pub up: f32,
}
