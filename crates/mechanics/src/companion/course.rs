//! What a level designer places for the companion.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Route;

/// A route with its triggers and checkpoints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Course {
    /// The path.
    pub route: Route,
    /// What the player sets off.
    pub triggers: Vec<GoalTrigger>,
    /// What the companion sets off.
    pub events: Vec<EventTrigger>,
    /// Where the player can respawn.
    pub checkpoints: Vec<Checkpoint>,
}

/// A ball of space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Volume {
    pub center: Vec3,
    pub radius: f32,
}

/// Gives the companion a new goal when the player enters it. It fires once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GoalTrigger {
    /// Where it is.
    pub volume: Volume,
    /// An index into the route's nodes.
    pub goal: usize,
    /// Whether it also ends the present event and empties the queue.
    pub clears_events: bool,
}

/// What the companion does at a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// Flies laps of a spline through the targets.
    Wander,
    /// Sits on the first target.
    Perch,
    /// Circles the node slowly.
    #[default]
    Hover,
}

/// What the companion watches during an event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LookAt {
    /// The player.
    #[default]
    Player,
    /// The last of the event's targets.
    Target,
}

/// An event, as it is authored.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EventSpec {
    /// What to do.
    pub kind: EventKind,
    /// How long to wait at the node before starting, in seconds.
    pub start_time: f32,
    /// How long it lasts; `None` to last until a trigger clears it.
    pub duration: Option<f32>,
    /// Where to go.
    pub targets: Vec<Vec3>,
    /// What to watch.
    pub look_at: LookAt,
}

/// Queues an event when the companion flies through it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EventTrigger {
    /// Where it is.
    pub volume: Volume,
    /// What it queues.
    pub spec: EventSpec,
    /// The distance at which the route first enters it, if it does.
    pub entered_at: Option<f64>,
    /// A wander's lap: a spline through the targets and back to the first.
    pub lap: Route,
}

/// Remembers the companion's goal for a respawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// What the player enters to take it, and leaves to go on. The centre is where the feet respawn.
    pub volume: Volume,
    /// Where the companion sits after a respawn.
    pub perch: Vec3,
    /// The distance at which the route passes it.
    pub passed_at: f64,
}

impl Volume {
    pub(super) fn contains(self, point: Vec3) -> bool {
        point.distance(self.center) <= self.radius
    }
}

impl Course {
    /// A course with nothing on it yet.
    pub fn new(route: Route) -> Self {
        Self { route, triggers: Vec::new(), events: Vec::new(), checkpoints: Vec::new() }
    }

    /// Adds a trigger for the player. `goal` is an index into the route's nodes.
    pub fn add_trigger(&mut self, volume: Volume, goal: usize, clears_events: bool) {
        self.triggers.push(GoalTrigger { volume, goal, clears_events });
    }

    /// Adds a trigger for the companion.
    pub fn add_event(&mut self, volume: Volume, spec: EventSpec) {
        let lap = Route::new(&[spec.targets.iter().chain(spec.targets.first()).copied().collect()]);
        self.events.push(EventTrigger {
            volume,
            spec,
            entered_at: self.route.enters(volume.center, volume.radius),
            lap,
        });
    }

    /// Adds a checkpoint.
    pub fn add_checkpoint(&mut self, volume: Volume, perch: Vec3) {
        self.checkpoints.push(Checkpoint {
            volume,
            perch,
            passed_at: self.route.nearest(volume.center),
        });
    }
}
