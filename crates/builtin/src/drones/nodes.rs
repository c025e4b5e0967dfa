//! The behaviour tree as a scene writes it.

use glam::DVec3;
use quarterstep_mechanics::behaviour::Role;
use quarterstep_mechanics::drones::{Brain, Task};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::local;
use quarterstep_sdk::{Error, Result};

/// More would not fit in the 2D view.
const MOST_NODES: usize = 48;

#[derive(Clone, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct NodeSetup {
    /// What its children call it, and what the 2D view does. Without it, its kind.
    name: String,
    /// The name of an earlier node. Only the first node, the root, has none.
    parent: String,
    /// What it does.
    kind: Kind,
    /// For `sees_ship`: how near the ship must come.
    #[default = 14.0]
    #[schemars(range(min = 0.0, max = 500.0), extend("unit" = "m"))]
    range: f32,
    /// For `sees_ship`: how much further it must then go to be lost. At 0 the drone dithers.
    #[default = 3.0]
    #[schemars(range(min = 0.0, max = 100.0), extend("unit" = "m"))]
    slack: f32,
    /// For `wait` and `flee`: how long. For `shoot`: the time between shots.
    #[default = 1.0]
    #[schemars(range(min = 0.05, max = 60.0), extend("unit" = "s"))]
    seconds: f32,
    /// For `move_to`: where.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    point: Option<[f64; 3]>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// Tries its children in order, on every tick, until one does not fail.
    Selector,
    /// Runs its children in order until one fails.
    Sequence,
    /// Runs all its children at once.
    Parallel,
    /// Holds while the ship is in range and in sight.
    SeesShip,
    /// Starts its sequence when steering reports a dead end.
    IsStuck,
    /// Starts its sequence when a shot hits.
    WasHit,
    /// Flies the drone's route.
    #[default]
    Patrol,
    /// Flies to a point.
    MoveTo,
    /// Flies at the ship.
    Chase,
    /// Circles the ship and fires.
    Shoot,
    /// Flies away from the ship.
    Flee,
    /// Searches for a way round the dead end, and follows it.
    FindWay,
    /// Hovers.
    Wait,
}

/// The states of an `action` channel.
pub(super) const ACTIONS: &[&str] =
    &["none", "patrol", "move_to", "chase", "shoot", "flee", "find_way", "wait"];

pub(super) fn action_index(task: Task) -> Option<usize> {
    Some(match task {
        Task::Patrol => 1,
        Task::MoveTo(_) => 2,
        Task::Chase => 3,
        Task::Shoot(_) => 4,
        Task::Flee(_) => 5,
        Task::FindWay => 6,
        Task::Wait(_) => 7,
        Task::Selector
        | Task::Sequence
        | Task::Parallel
        | Task::SeesShip(..)
        | Task::IsStuck
        | Task::WasHit => return None,
        _ => return None,
    })
}

fn standard() -> Vec<NodeSetup> {
    let node = |name: &str, parent: &str, kind| NodeSetup {
        name: name.into(),
        parent: parent.into(),
        kind,
        ..NodeSetup::default()
    };
    vec![
        node("drone", "", Kind::Selector),
        node("recover", "drone", Kind::Sequence),
        node("", "recover", Kind::IsStuck),
        node("", "recover", Kind::FindWay),
        node("attack", "drone", Kind::Sequence),
        NodeSetup { range: 7.0, ..node("ship is close", "attack", Kind::SeesShip) },
        node("", "attack", Kind::Shoot),
        node("hunt", "drone", Kind::Sequence),
        node("", "hunt", Kind::SeesShip),
        node("", "hunt", Kind::Chase),
        node("", "drone", Kind::Patrol),
    ]
}

impl NodeSetup {
    fn task(&self, origin: DVec3) -> Option<Task> {
        Some(match self.kind {
            Kind::Selector => Task::Selector,
            Kind::Sequence => Task::Sequence,
            Kind::Parallel => Task::Parallel,
            Kind::SeesShip => Task::SeesShip(self.range, self.range + self.slack),
            Kind::IsStuck => Task::IsStuck,
            Kind::WasHit => Task::WasHit,
            Kind::Patrol => Task::Patrol,
            Kind::MoveTo => Task::MoveTo(local(self.point?, origin)),
            Kind::Chase => Task::Chase,
            Kind::Shoot => Task::Shoot(self.seconds),
            Kind::Flee => Task::Flee(self.seconds),
            Kind::FindWay => Task::FindWay,
            Kind::Wait => Task::Wait(self.seconds),
        })
    }

    fn title(&self) -> String {
        let spelling = serde_json::to_value(self.kind).unwrap_or_default();
        let kind = spelling.as_str().unwrap_or_default().replace('_', " ");
        if self.name.is_empty() { kind } else { self.name.clone() }
    }
}

/// The tree, and what to call each node.
pub(super) fn build(given: &[NodeSetup], origin: DVec3) -> Result<(Brain, Vec<String>)> {
    if given.len() > MOST_NODES {
        let error = format!("the tree has {} nodes, and the limit is {MOST_NODES}", given.len());
        return Err(Error::new(error).at_key("setup.node"));
    }
    let nodes = if given.is_empty() { standard() } else { given.to_vec() };
    let mut built = Vec::<(Task, Option<usize>)>::new();
    for (index, node) in nodes.iter().enumerate() {
        let key = |field: &str| format!("setup.node.{index}{field}");
        let fault = |field, words: &str| Err(Error::new(words).at_key(key(field)));
        let Some(task) = node.task(origin) else {
            return fault("", "a `move_to` node needs a `point`");
        };
        let earlier = || nodes[..index].iter().map(|node| node.name.as_str());
        let parent = match (index, node.parent.as_str()) {
            (0, "") => None,
            (0, _) => return fault(".parent", "the first node is the root, so it has no `parent`"),
            (_, "") => return fault("", "every node but the first needs a `parent`"),
            (_, name) => Some(earlier().position(|other| other == name).ok_or_else(|| {
                let named = earlier().filter(|name| !name.is_empty());
                Error::unknown("earlier node", name, named).at_key(key(".parent"))
            })?),
        };
        let has_children = |role| matches!(role, Role::Selector | Role::Sequence | Role::Parallel);
        if parent.is_some_and(|parent| !has_children(built[parent].0.role())) {
            return fault(".parent", "only a selector, a sequence or a parallel can be a `parent`");
        }
        built.push((task, parent));
    }
    Ok((Brain::new(&built), nodes.iter().map(NodeSetup::title).collect()))
}
