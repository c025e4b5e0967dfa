use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// The turret's shape, reach and speed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Params {
    /// Where the barrel is, from the pitch pivot.
    pub barrel: Barrel,
    /// Where the pitch pivot is, from the base.
    pub pivot: Pivot,
    /// How far and how fast it turns.
    pub motors: Motors,
    /// How the angles are found.
    pub solver: Solver,
}

/// Where the barrel is, from the pitch pivot.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Barrel {
    /// To the right of the yaw axis. Nothing nearer the axis than this can be hit.
    #[default = 0.5]
    #[schemars(range(min = -3.0, max = 3.0), extend("unit" = "m"))]
    pub side: f32,
    /// Above the pitch axis.
    #[default = 0.3]
    #[schemars(range(min = -3.0, max = 3.0), extend("unit" = "m"))]
    pub rise: f32,
    /// To the muzzle. It never changes the angles, but a target must be beyond it.
    #[default = 1.0]
    #[schemars(range(min = 0.0, max = 6.0), extend("unit" = "m"))]
    pub length: f32,
}

/// Where the pitch pivot is, from the base.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Pivot {
    /// Above the base.
    #[default = 1.0]
    #[schemars(range(min = 0.0, max = 5.0), extend("unit" = "m"))]
    pub height: f32,
    /// Ahead of the yaw axis.
    #[schemars(range(min = -3.0, max = 3.0), extend("unit" = "m"))]
    pub forward: f32,
}

/// How far and how fast the turret turns.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Motors {
    /// Too slow, and it trails a target that passes close by.
    #[default = 240.0]
    #[schemars(range(min = 1.0, max = 1440.0), extend("unit" = "deg/s"))]
    pub yaw_rate: f32,
    /// Too slow, and it trails a target that passes overhead.
    #[default = 180.0]
    #[schemars(range(min = 1.0, max = 1440.0), extend("unit" = "deg/s"))]
    pub pitch_rate: f32,
    /// How far it yaws to either side. At 180 it turns freely, the short way round.
    #[default = 180.0]
    #[schemars(range(min = 0.0, max = 180.0), extend("unit" = "deg"))]
    pub yaw_limit: f32,
    /// The lowest pitch.
    #[default(-80.0)]
    #[schemars(range(min = -180.0, max = 0.0), extend("unit" = "deg"))]
    pub min_pitch: f32,
    /// The highest. Past 90 it can fire over its own back, where that is the shorter turn.
    #[default = 90.0]
    #[schemars(range(min = 0.0, max = 180.0), extend("unit" = "deg"))]
    pub max_pitch: f32,
}

/// How the angles are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Solver {
    /// Puts the barrel's own line through the target.
    #[default]
    ClosedForm,
    /// Points the pivots at the target, so the barrel misses by its offset.
    LookAt,
    /// Takes the direction from where the muzzle is now, which feeds back on a near target.
    FromMuzzle,
}
