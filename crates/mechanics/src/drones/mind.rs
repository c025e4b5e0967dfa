//! What the leaves of a drone's behaviour tree do.

use glam::Vec3;

use super::{Drone, Event, Goal, Params, Surroundings, braking, detour};
use crate::Observer;
use crate::behaviour::{Role, Status, Tree, Turn};
use crate::collision::{Collision, Filter};
use crate::math::across;

/// It fires only while the ship is within about 8 degrees of its nose.
const ON_TARGET: f32 = 0.99;
/// The share of top speed at which it circles while it shoots.
const STRAFE: f32 = 0.35;

/// One node of a drone's tree.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Task {
    /// See [`Role::Selector`].
    Selector,
    /// See [`Role::Sequence`].
    Sequence,
    /// See [`Role::Parallel`]. The last child that wants to go somewhere has its way.
    Parallel,
    /// Holds once the ship is in sight within the first distance, and until it is out of sight or
    /// beyond the second.
    SeesShip(f32, f32),
    /// Triggers on the tick after steering reports that it is stuck.
    IsStuck,
    /// Triggers on the tick after a shot hits.
    WasHit,
    /// Flies the drone's route, round and round. Fails if it has none.
    Patrol,
    /// Flies to a point, and succeeds there.
    MoveTo(Vec3),
    /// Flies at the ship.
    Chase,
    /// Circles the ship, and fires whenever this many seconds have gone by.
    Shoot(f32),
    /// Flies away from the ship for this many seconds.
    Flee(f32),
    /// Searches for a way to the goal that it was stuck on, and follows it.
    FindWay,
    /// Hovers for this many seconds.
    Wait(f32),
}

/// A behaviour tree for drones.
#[derive(Clone, Debug, PartialEq)]
pub struct Brain {
    tree: Tree,
    tasks: Vec<Task>,
}

impl Task {
    /// What it does with its turn.
    pub fn role(self) -> Role {
        match self {
            Self::Selector => Role::Selector,
            Self::Sequence => Role::Sequence,
            Self::Parallel => Role::Parallel,
            Self::SeesShip(..) => Role::Condition,
            Self::IsStuck | Self::WasHit => Role::Trigger,
            _ => Role::Action,
        }
    }
}

impl Brain {
    /// Takes each node's task and parent, as [`Tree::new`] does.
    pub fn new(nodes: &[(Task, Option<usize>)]) -> Self {
        let tree = Tree::new(nodes.iter().map(|&(task, parent)| (task.role(), parent)));
        Self { tree, tasks: nodes.iter().map(|&(task, _)| task).collect() }
    }

    /// Its shape.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The task of each node.
    pub fn tasks(&self) -> &[Task] {
        &self.tasks
    }
}

/// What the tree asks of the drone for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Orders {
    /// Where to go.
    pub goal: Option<Goal>,
    /// Where to look, if not along the way.
    pub facing: Option<Vec3>,
    /// Whether to fire.
    pub fires: bool,
}

impl Drone {
    pub(super) fn think<W: Collision>(
        &mut self,
        params: &Params,
        route: &[Vec3],
        around: &Surroundings<W>,
        observer: &mut impl Observer<Event>,
    ) -> Orders {
        let (mut memory, mut orders) = (std::mem::take(&mut self.memory), Orders::default());
        let leaf = |turn: Turn| self.run(turn, params, route, around, &mut orders);
        memory.tick(&around.brain.tree, leaf, observer);
        let is_running = |node: usize| memory.status(node) == Status::Running;
        let tasks = around.brain.tasks.iter().enumerate();
        if !tasks.into_iter().any(|(node, task)| *task == Task::FindWay && is_running(node)) {
            self.detour.clear();
        }
        (self.memory, self.was_hit) = (memory, false);
        orders
    }

    fn run<W: Collision>(
        &mut self,
        turn: Turn,
        params: &Params,
        route: &[Vec3],
        around: &Surroundings<W>,
        orders: &mut Orders,
    ) -> Status {
        let holds = |test: bool| if test { Status::Success } else { Status::Failure };
        let lasts = |seconds: f32| match (turn.ticks as f32 + 0.5) * around.dt < seconds {
            true => Status::Running,
            false => Status::Success,
        };
        let position = self.position;
        let is_at = |point: Vec3| point.distance(position) < params.body.arrival;
        let to = |point: Vec3| Goal {
            point,
            pace: 1.0,
            stops: false,
            passing_speed: params.body.speed,
            must_arrive: true,
        };
        let to_ship = around.ship.map(|ship| (ship.position - position).normalize_and_length());
        let away = |direction: Vec3| Goal {
            must_arrive: false,
            ..to(position + direction * params.steering.look_ahead)
        };
        match (around.brain.tasks[turn.node], to_ship) {
            (Task::SeesShip(enter, leave), Some((direction, distance))) => holds(
                distance < if turn.before == Status::Success { leave.max(enter) } else { enter }
                    && around.world.ray(position, direction, distance, Filter::All).is_none(),
            ),
            (Task::IsStuck, _) => holds(self.stuck_on.is_some()),
            (Task::WasHit, _) => holds(self.was_hit),
            (Task::Patrol, _) if !route.is_empty() => {
                let next = |reached: u32| route[reached as usize % route.len()];
                // A route that is all in one place is done when it is reached.
                let stops = route.iter().all(|&point| is_at(point));
                if is_at(next(self.reached)) && !(stops && self.reached as usize >= route.len()) {
                    self.reached = self.reached.saturating_add(1);
                    self.watch = super::Watch::default();
                }
                let point = next(self.reached);
                let later = (1..=route.len() as u32).map(|on| next(self.reached.wrapping_add(on)));
                let passing_speed =
                    braking::passing_speed(&params.body, position, point, later, around.dt);
                // A drone that is still on its way to such a route must brake for it too.
                let is_one_place =
                    route.iter().all(|other| other.distance(point) < params.body.arrival);
                orders.goal = Some(Goal {
                    stops: stops || is_one_place,
                    passing_speed,
                    must_arrive: !stops,
                    ..to(point)
                });
                Status::Running
            }
            (Task::MoveTo(point), _) if is_at(point) => Status::Success,
            (Task::MoveTo(point), _) => {
                orders.goal = Some(Goal { stops: true, ..to(point) });
                Status::Running
            }
            (Task::Chase, Some((direction, distance))) => {
                orders.goal = Some(to(position + direction * distance));
                orders.facing = Some(direction);
                Status::Running
            }
            (Task::Shoot(interval), Some((direction, _))) => {
                let round = across(self.velocity.with_y(0.0), direction);
                let round = round.normalize_or(direction.any_orthonormal_vector());
                orders.goal = Some(Goal { pace: STRAFE, ..away(round) });
                orders.facing = Some(direction);
                if self.reload <= 0.0 && self.facing.dot(direction) > ON_TARGET {
                    (orders.fires, self.reload) = (true, interval);
                }
                Status::Running
            }
            (Task::Flee(seconds), Some((direction, _))) => {
                orders.goal = Some(away(-direction));
                lasts(seconds)
            }
            (Task::FindWay, _) => {
                let status = self.find_way(turn, params, around.world);
                if let [point, later @ ..] = &self.detour[..] {
                    let later = later.iter().copied();
                    let passing_speed =
                        braking::passing_speed(&params.body, position, *point, later, around.dt);
                    orders.goal = Some(Goal { passing_speed, ..to(*point) });
                }
                status
            }
            (Task::Wait(seconds), _) => lasts(seconds),
            _ => Status::Failure,
        }
    }

    fn find_way(&mut self, turn: Turn, params: &Params, world: &impl Collision) -> Status {
        if let Some(goal) = self.stuck_on {
            // Stuck on the detour itself: it is given up, and the next report starts a new one.
            let way = (turn.ticks == 0).then(|| detour::plan(params, self.position, goal, world));
            self.detour = way.flatten().unwrap_or_default();
        }
        if self.detour.is_empty() {
            return Status::Failure;
        }
        let reach = 2.0 * params.stuck.cell;
        while let [here, rest @ ..] = &self.detour[..] {
            let sees_next = rest.first().is_some_and(|&next| {
                next.distance(self.position) < reach
                    && detour::is_clear(params, self.position, next, world)
            });
            if !sees_next && here.distance(self.position) > 0.4 * params.stuck.cell {
                return Status::Running;
            }
            self.detour.remove(0);
            self.watch = super::Watch::default();
        }
        Status::Success
    }
}
