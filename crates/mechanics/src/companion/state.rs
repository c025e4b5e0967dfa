use glam::Vec3;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Course, Params};

/// All that the companion remembers. Nodes are indices into the route's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct State {
    /// Where it is, which during an event is off the route.
    pub position: Vec3,
    /// How far along the route it has got.
    pub distance: f64,
    /// How many nodes it has reached, which is the index of the next.
    pub reached: usize,
    /// The node that it is making for.
    pub goal: usize,
    /// The player triggers that have fired.
    pub fired: Vec<usize>,
    /// The events that will play at the next node.
    pub queue: Vec<usize>,
    /// Whether it is at that node, so that the queue may play.
    pub at_node: bool,
    /// Whether it is sitting on a checkpoint until the player leaves it.
    pub on_checkpoint: bool,
    /// What an animation graph would read.
    pub status: Status,
    /// While it is behind, the goal that it had not reached when it got a new one.
    pub behind_until: Option<usize>,
    /// The event that is playing.
    pub playing: Option<Playing>,
    /// The player's latest checkpoint.
    pub checkpoint: Option<Saved>,
}

/// An event in progress.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Playing {
    /// Its index.
    pub event: usize,
    /// Time since it came up, its start time included.
    pub elapsed: f32,
    /// How far round a wander's lap it is.
    pub lap_distance: f32,
}

/// A checkpoint, and the goal that it has stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Saved {
    /// Its index.
    pub checkpoint: usize,
    /// The node.
    pub goal: usize,
}

/// The record that picks the companion's animation.
#[derive(Clone, Copy, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Status {
    /// What it is doing.
    pub activity: Activity,
    /// Where it looks.
    #[default(Vec3::NEG_Z)]
    pub facing: Vec3,
    /// How fast it is moving.
    pub speed: f32,
}

/// What the companion is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activity {
    /// Holding at its goal, or for an event's start time.
    #[default]
    Wait,
    /// Following the route.
    Travel,
    /// Following the route while behind.
    CatchUp,
    /// In a wander event.
    Wander,
    /// In a perch event.
    Perch,
    /// In a hover event.
    Hover,
    /// Flying back to the route.
    Return,
    /// Sitting on a checkpoint.
    Checkpoint,
}

impl State {
    /// At the start of the route, making for the node `goal`.
    pub fn new(course: &Course, goal: usize) -> Self {
        Self { position: course.route.at(0.0), reached: 1, goal, ..Self::default() }
    }

    /// How many nodes it has yet to reach before it is no longer behind.
    pub fn lag(&self) -> usize {
        self.behind_until.map_or(0, |until| until.saturating_add(1).saturating_sub(self.reached))
    }

    /// What its lag multiplies its speed by.
    pub fn boost(&self, params: &Params) -> f32 {
        (1.0 + params.travel.boost_per_node * self.lag() as f32).min(params.travel.max_boost)
    }
}
