//! How the modes other than walking are tuned.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// Flying.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ZeroGParams {
    /// What the controls do in flight.
    pub scheme: Scheme,
    /// Land on a surface when about to reach it. Off, the body slides along it until told to land.
    #[default = true]
    pub auto_land: bool,
    /// The fastest that the controls can make it go. Too much overshoots in a room.
    #[default = 3.5]
    #[schemars(range(min = 0.1, max = 20.0), extend("unit" = "m/s"))]
    pub speed: f32,
    /// How fast the controls change the velocity. Too little drifts into walls; too much stops
    /// feeling weightless.
    #[default = 5.0]
    #[schemars(range(min = 0.1, max = 40.0), extend("unit" = "m/s^2"))]
    pub acceleration: f32,
    /// How fast it slows with the stick let go. At 0 it coasts; too much feels like water.
    #[schemars(range(min = 0.0, max = 10.0), extend("unit" = "m/s^2"))]
    #[schemars(extend("only_with" = {"scheme": ["stepped_turns", "six_dof"]}))]
    pub drag: f32,
    /// Rate of turn at full stick. Too much disorients.
    #[default = 100.0]
    #[schemars(range(min = 5.0, max = 1080.0), extend("unit" = "deg/s"))]
    pub turn_rate: f32,
    /// How fast a turn builds up and stops. Too little overshoots the aim.
    #[default = 400.0]
    #[schemars(range(min = 20.0, max = 10000.0), extend("unit" = "deg/s^2"))]
    pub turn_acceleration: f32,
    /// The size of one stepped turn. Too little needs many presses; too much loses the bearings.
    #[default = 45.0]
    #[schemars(range(min = 5.0, max = 90.0), extend("unit" = "deg", "only_with" = {"scheme": ["stepped_turns"]}))]
    pub turn_step: f32,
    /// How fast a shot can be bent. Too much takes the risk out of missing.
    #[default = 15.0]
    #[schemars(range(min = 0.0, max = 90.0), extend("unit" = "deg/s", "only_with" = {"scheme": ["steered_shot"]}))]
    pub steer_rate: f32,
    /// Speed when backing up. Too much backs into what cannot be seen.
    #[default = 1.5]
    #[schemars(range(min = 0.0, max = 10.0), extend("unit" = "m/s", "only_with" = {"scheme": ["always_forward_reverse"]}))]
    pub reverse_speed: f32,
    /// Lean into the motion at full speed. Too much puts the head outside the capsule.
    #[default = 25.0]
    #[schemars(range(min = 0.0, max = 70.0), extend("unit" = "deg"))]
    pub lean: f32,
}

/// What the controls do in flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scheme {
    /// Thrust along any axis, but turn only in steps.
    SteppedTurns,
    /// Thrust along any axis, and turn freely about any.
    #[default]
    SixDof,
    /// No control at all after the launch.
    StraightShot,
    /// The launch decides, but pitch and yaw bend the course a little.
    SteeredShot,
    /// Turn to aim, and press launch to fly to what is looked at.
    PointAndClick,
    /// Always flies where it faces. Pulling back brakes to a stop.
    AlwaysForward,
    /// The same, but pulling back goes on into reverse.
    AlwaysForwardReverse,
}

/// Leaving a surface.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LaunchParams {
    /// Speed along the look when the boots let go. Too much arrives before the player has aimed.
    #[default = 3.5]
    #[schemars(range(min = 0.0, max = 20.0), extend("unit" = "m/s"))]
    pub speed: f32,
    /// Length of the crouch before it. Too little has no weight; too much feels late.
    #[default = 0.35]
    #[schemars(range(min = 0.0, max = 2.0), extend("unit" = "s"))]
    pub time: f32,
}

/// Arriving on a surface.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LandingParams {
    /// Length of the turn onto the feet. Too little whips the body round; too much starts far out.
    #[default = 0.6]
    #[schemars(range(min = 0.2, max = 2.0), extend("unit" = "s"))]
    pub time: f32,
    /// How near a surface must be to land on it; a fast approach starts further out. Too little
    /// has no room to turn; too much grabs at walls that were only being passed.
    #[default = 1.3]
    #[schemars(range(min = 0.2, max = 5.0), extend("unit" = "m"))]
    pub reach: f32,
    /// Within this angle of facing the surface, the heading comes from up and not from forward.
    /// Too little lets a slight tilt decide which way the character ends up facing.
    #[default = 25.0]
    #[schemars(range(min = 1.0, max = 80.0), extend("unit" = "deg"))]
    pub head_on_angle: f32,
}

/// Working with the torch.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BlowtorchParams {
    /// How far from the chest the flame reaches. Too little has to stand against the wall.
    #[default = 1.6]
    #[schemars(range(min = 0.5, max = 4.0), extend("unit" = "m"))]
    pub reach: f32,
    /// How far the aim can turn from the body's forward. Too much twists the arm.
    #[default = 45.0]
    #[schemars(range(min = 5.0, max = 80.0), extend("unit" = "deg"))]
    pub aim_limit: f32,
    /// How fast the aim moves at full stick. Too much cannot follow a seam.
    #[default = 40.0]
    #[schemars(range(min = 5.0, max = 180.0), extend("unit" = "deg/s"))]
    pub aim_rate: f32,
    /// How fast the feet can shuffle. Too much stops it feeling braced.
    #[default = 0.5]
    #[schemars(range(min = 0.0, max = 3.0), extend("unit" = "m/s"))]
    pub speed: f32,
}
