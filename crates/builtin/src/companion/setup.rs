use glam::{DVec3, Vec3};
use quarterstep_mechanics::companion::{Course, EventKind, EventSpec, LookAt, Route, Volume};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use quarterstep_sdk::{Error, Result};

const MAX_NODES: usize = 5000;

/// The route, what is placed along it, and where the player starts.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Setup {
    /// Where the player's feet are.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub position: [f64; 3],
    /// The first goal: a spline and a node of it, from 0. Without it, the companion waits for the
    /// first trigger or, if there is none, flies to the end.
    goal: Option<[u32; 2]>,
    /// A stretch of the route. They are flown in order.
    spline: Vec<Spline>,
    /// Gives the companion a new goal when the player first enters it.
    trigger: Vec<Trigger>,
    /// Queues an event for the next node when the companion flies through it.
    event: Vec<Event>,
    /// Where the player respawns, once it has been entered.
    checkpoint: Vec<Checkpoint>,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Spline {
    /// Stands in for the spline's index in keys.
    name: String,
    /// Its nodes, in order.
    #[schemars(extend("role" = "point"))]
    points: Vec<[f64; 3]>,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Ball {
    /// Stands in for its index in keys.
    name: String,
    /// Its middle.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    center: [f64; 3],
    /// How near counts as inside.
    #[default = 1.2]
    #[schemars(range(min = 0.01, max = 30.0), extend("unit" = "m", "role" = "radius"))]
    radius: f32,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Trigger {
    #[serde(flatten)]
    ball: Ball,
    /// A spline and a node of it, from 0. A goal behind the present one is ignored.
    goal: [u32; 2],
    /// Also end the present event and empty the queue.
    clear_events: bool,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Event {
    #[serde(flatten)]
    ball: Ball,
    /// What the companion does.
    kind: EventKind,
    /// How long it waits at the node before it begins.
    #[schemars(range(min = 0.0, max = 60.0), extend("unit" = "s"))]
    start_time: f32,
    /// How long it lasts.
    #[default = 3.0]
    #[schemars(range(min = 0.0, max = 120.0), extend("unit" = "s"))]
    duration: f32,
    /// Ignore the duration, and last until a trigger clears it.
    until_cleared: bool,
    /// What it watches meanwhile.
    look_at: LookAt,
    /// The points of a wander, or the spot to perch on.
    #[schemars(extend("role" = "point"))]
    targets: Vec<[f64; 3]>,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Checkpoint {
    #[serde(flatten)]
    ball: Ball,
    /// Where the companion sits after a respawn, from the centre.
    #[default([-0.9, 1.6, 0.0])]
    #[schemars(extend("unit" = "m"))]
    perch: [f64; 3],
}

/// A course, and what the scene calls its events.
pub(super) struct Layout {
    pub course: Course,
    pub event_names: Vec<String>,
    pub first_goal: usize,
}

impl Setup {
    pub(super) fn build(&self, origin: DVec3) -> Result<Layout> {
        let local = |point: &[f64; 3]| (DVec3::from(*point) - origin).as_vec3();
        let all_local = |points: &[[f64; 3]]| -> Vec<Vec3> { points.iter().map(local).collect() };
        let volume = |ball: &Ball| Volume { center: local(&ball.center), radius: ball.radius };
        let points = self
            .spline
            .iter()
            .map(|spline| &spline.points)
            .chain(self.event.iter().map(|event| &event.targets));
        if points.map(Vec::len).sum::<usize>() > MAX_NODES {
            return Err(Error::new(format!("there are over {MAX_NODES} nodes and targets"))
                .at_key("setup.spline"));
        }

        let route = Route::new(
            &self.spline.iter().map(|spline| all_local(&spline.points)).collect::<Vec<_>>(),
        );
        let node = |route: &Route, [spline, number]: [u32; 2], key: String| {
            route.find(spline as usize, number as usize).ok_or_else(|| {
                let problem = match self.spline.get(spline as usize) {
                    Some(found) => format!("spline {spline} has {} nodes", found.points.len()),
                    None => format!("there are {} splines", self.spline.len()),
                };
                Error::new(format!(
                    "there is no node [{spline}, {number}]: {problem}, numbered from 0"
                ))
                .at_key(key)
            })
        };
        let first_goal = match self.goal {
            Some(goal) => node(&route, goal, "setup.goal".into())?,
            None if self.trigger.is_empty() => route.nodes().len() - 1,
            None => 0,
        };

        let mut course = Course::new(route);
        for (index, trigger) in self.trigger.iter().enumerate() {
            let goal = node(&course.route, trigger.goal, format!("setup.trigger.{index}.goal"))?;
            course.add_trigger(volume(&trigger.ball), goal, trigger.clear_events);
        }
        for event in &self.event {
            let mut spec = EventSpec::default();
            (spec.kind, spec.start_time, spec.look_at) =
                (event.kind, event.start_time, event.look_at);
            (spec.duration, spec.targets) =
                ((!event.until_cleared).then_some(event.duration), all_local(&event.targets));
            course.add_event(volume(&event.ball), spec);
        }
        for Checkpoint { ball, perch } in &self.checkpoint {
            course
                .add_checkpoint(volume(ball), local(&ball.center) + DVec3::from(*perch).as_vec3());
        }
        let name = |event: &Event| match event.ball.name.as_str() {
            "" => format!("{:?}", event.kind).to_lowercase(),
            name => name.to_owned(),
        };
        Ok(Layout { course, event_names: self.event.iter().map(name).collect(), first_goal })
    }
}

impl Layout {
    /// A node as its spline and number, such as "1.3".
    pub fn node_name(&self, node: usize) -> String {
        self.course
            .route
            .nodes()
            .get(node)
            .map_or("?".into(), |node| format!("{}.{}", node.spline, node.number))
    }

    pub fn event_name(&self, event: usize) -> &str {
        self.event_names.get(event).map_or("?", String::as_str)
    }
}
