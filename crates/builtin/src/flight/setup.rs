use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// Where the ship starts, what its pilot chases, and what is fired at it.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Setup {
    /// The ship's centre.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub position: [f64; 3],
    /// Where its nose points. Without it, along the velocity, or -Z at rest.
    #[schemars(extend("role" = "direction"))]
    pub forward: Option<[f64; 3]>,
    /// How it is moving.
    #[schemars(inner(range(min = -300.0, max = 300.0)), extend("unit" = "m/s"))]
    pub velocity: [f32; 3],
    /// With any, a pilot flies through them until the first input. `seed` picks the pilot.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub waypoints: Vec<[f64; 3]>,
    /// A ball that is fired during the take.
    pub shot: Vec<ShotSetup>,
}

#[derive(Clone, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ShotSetup {
    /// Stands in for the shot's index in keys.
    name: String,
    /// When it is fired.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub at: f32,
    /// Where from.
    #[default([10.0, 0.0, 0.0])]
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub position: [f64; 3],
    /// Which way. Without it, at where the ship then is.
    #[schemars(extend("role" = "direction"))]
    pub direction: Option<[f64; 3]>,
    /// How fast.
    #[default = 25.0]
    #[schemars(range(min = 0.1, max = 300.0), extend("unit" = "m/s"))]
    pub speed: f32,
    /// How large.
    #[default = 0.5]
    #[schemars(range(min = 0.02, max = 5.0), extend("unit" = "m", "role" = "radius"))]
    pub radius: f32,
    /// As a share of the ship's.
    #[default = 0.05]
    #[schemars(range(min = 0.0, max = 10.0))]
    pub mass: f32,
}
