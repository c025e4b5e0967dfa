use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// What all the drones share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
// An export also holds the groups of the mechanics that run beside this one.
#[serde(default)]
#[non_exhaustive]
pub struct Params {
    /// Size and speed.
    pub body: Body,
    /// The maps of interest and danger.
    pub steering: Steering,
    /// Noticing a dead end, and finding the way out.
    pub stuck: Stuck,
}

/// A drone's size and speed.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Body {
    /// Of the sphere that must touch nothing.
    #[default = 0.3]
    #[schemars(range(min = 0.05, max = 2.0), extend("unit" = "m"))]
    pub radius: f32,
    /// Top speed. It flies slower where its acceleration could not make a stop or a turn.
    #[default = 4.0]
    #[schemars(range(min = 0.2, max = 20.0), extend("unit" = "m/s"))]
    pub speed: f32,
    /// Less brakes earlier, and leaves more of the dodging to the safety stop.
    #[default = 14.0]
    #[schemars(range(min = 1.0, max = 100.0), extend("unit" = "m/s^2"))]
    pub acceleration: f32,
    /// How fast it turns to face. It can fly in any direction meanwhile.
    #[default = 300.0]
    #[schemars(range(min = 10.0, max = 1440.0), extend("unit" = "deg/s"))]
    pub turn_rate: f32,
    /// How near a point counts as reached. Too little, and a crowd queues for it.
    #[default = 0.7]
    #[schemars(range(min = 0.05, max = 8.0), extend("unit" = "m"))]
    pub arrival: f32,
}

/// The maps of interest and danger.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Steering {
    /// Slots on the sphere. With few, narrow gaps fall between them.
    #[default = 42]
    #[schemars(range(min = 12, max = 256))]
    pub directions: u32,
    /// How far the level is felt. More turns earlier, and shies from corridors.
    #[default = 3.0]
    #[schemars(range(min = 0.3, max = 15.0), extend("unit" = "m"))]
    pub look_ahead: f32,
    /// How far ahead a meeting with a drone or the ship is foreseen.
    #[default = 0.9]
    #[schemars(range(min = 0.1, max = 4.0), extend("unit" = "s"))]
    pub foresight: f32,
    /// Room wanted round the body. Too much closes doorways.
    #[default = 0.2]
    #[schemars(range(min = 0.02, max = 1.5), extend("unit" = "m"))]
    pub margin: f32,
    /// How much of its neighbours' danger a slot takes on. More gives obstacles a wider berth.
    #[default = 0.5]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub blur: f32,
    /// Time for half of a danger to fade once its cause has gone. At 0 it flickers.
    #[default = 0.08]
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "s"))]
    pub danger_memory: f32,
    /// Extra interest in the last heading. At 0 it dithers before an obstacle; high, it overshoots.
    #[default = 0.4]
    #[schemars(range(min = 0.0, max = 0.9))]
    pub commitment: f32,
    /// A slot with this much more danger than the safest is masked. Less is more timid.
    #[default = 0.4]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub tolerance: f32,
    /// Head between slots. Off, it zigzags from one to the next.
    #[default = true]
    pub interpolate: bool,
    /// Cast along the final heading, and fall back to the slot if it is worse.
    #[default = true]
    pub safety_cast: bool,
}

/// Noticing a dead end, and finding the way out.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Stuck {
    /// How long it may go without progress before it tells the tree.
    #[default = 3.0]
    #[schemars(range(min = 0.2, max = 20.0), extend("unit" = "s"))]
    pub patience: f32,
    /// How much nearer the goal counts as progress.
    #[default = 0.5]
    #[schemars(range(min = 0.05, max = 5.0), extend("unit" = "m"))]
    pub progress: f32,
    /// Of the grid that `find_way` searches. Too coarse misses doorways; too fine gives up early.
    #[default = 0.8]
    #[schemars(range(min = 0.2, max = 5.0), extend("unit" = "m"))]
    pub cell: f32,
    /// The most cells that it searches.
    #[default = 20000]
    #[schemars(range(min = 10, max = 100000))]
    pub budget: u32,
}
