use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Thresholds {
    /// Deeper than this into a surface is a penetration.
    #[default = 0.002]
    #[schemars(range(min = 0.0, max = 0.1), extend("unit" = "m"))]
    pub penetration: f64,
    /// A smaller move in one tick has no part in an oscillation.
    #[default = 0.001]
    #[schemars(range(min = 0.00001, max = 0.1), extend("unit" = "m"))]
    pub shake_distance: f64,
    /// A smaller turn in one tick has no part in one.
    #[default = 0.1]
    #[schemars(range(min = 0.001, max = 10.0), extend("unit" = "deg"))]
    pub shake_angle: f64,
    /// An oscillation turns back at least this many times within its window.
    #[default = 6]
    #[schemars(range(min = 2, max = 60))]
    pub shake_reversals: usize,
    /// That window. A longer one finds slower wobbles.
    #[default = 0.5]
    #[schemars(range(min = 0.05, max = 5.0), extend("unit" = "s"))]
    pub shake_window: f64,
    /// A tick that moves this much further than the one before and the one after is a pop.
    #[default = 0.15]
    #[schemars(range(min = 0.001, max = 5.0), extend("unit" = "m"))]
    pub pop_distance: f64,
    /// So is one that turns this much further.
    #[default = 10.0]
    #[schemars(range(min = 0.1, max = 180.0), extend("unit" = "deg"))]
    pub pop_angle: f64,
    /// So is a joint's move that is this far from both, while its body moves smoothly.
    #[default = 0.06]
    #[schemars(range(min = 0.001, max = 5.0), extend("unit" = "m"))]
    pub joint_pop_distance: f64,
    /// A smaller swing of up has no part in a wobble.
    #[default = 0.5]
    #[schemars(range(min = 0.01, max = 45.0), extend("unit" = "deg"))]
    pub wobble_angle: f64,
    /// A wobble turns back once more than an oscillation does, within this longer window.
    #[default = 2.0]
    #[schemars(range(min = 0.5, max = 10.0), extend("unit" = "s"))]
    pub wobble_window: f64,
    /// A rider that slides over a moving piece faster than this is slipping.
    #[default = 0.02]
    #[schemars(range(min = 0.005, max = 5.0), extend("unit" = "m/s"))]
    pub slip_speed: f64,
    /// It has fallen out of the world once it is this far past the last of the level.
    #[default = 10.0]
    #[schemars(range(min = 0.0, max = 1000.0), extend("unit" = "m"))]
    pub fall_distance: f64,
    /// It is stuck once it has been steered one way and the opposite, each for this long, and has
    /// not moved. A step must block it, or it must rest without a floor, for as long.
    #[default = 0.4]
    #[schemars(range(min = 0.05, max = 10.0), extend("unit" = "s"))]
    pub stuck_time: f64,
}
