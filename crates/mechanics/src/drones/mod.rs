//! Flying drones in two layers: a behaviour tree says where to go, and context steering over a
//! sphere of directions gets there without touching anything.
//!
//! A drone reads the others as they were when the tick began, so their order does not matter.

mod braking;
mod close_quarters;
mod crowd;
mod detour;
mod maps;
mod mind;
mod motion;
mod params;
mod slots;
mod traffic;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Observer;
use crate::behaviour::{self, Memory};
use crate::collision::Collision;
use crate::math::{across, angle_between};
pub use close_quarters::Manoeuvre;
pub use crowd::Crowd;
pub use maps::{Maps, Slot};
pub use mind::{Brain, Orders, Task};
pub use params::{Body, Params, Steering, Stuck};
pub use slots::Slots;

/// Something that moves, as a drone sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    /// Its centre.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// Its size.
    pub radius: f32,
}

/// Where a danger comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The level.
    Level,
    /// The drone with this index.
    Drone(usize),
    /// The player's ship.
    Ship,
    /// The blur, from the slots beside it.
    Neighbours,
    /// An earlier tick.
    Memory,
}

/// Where the tree sends a drone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    /// The place.
    pub point: Vec3,
    /// As a share of top speed.
    pub pace: f32,
    /// Whether it comes to rest there.
    pub stops: bool,
    /// If it does not: the fastest that it may go by, for the turn that follows.
    pub passing_speed: f32,
    /// Whether getting no nearer counts as stuck.
    pub must_arrive: bool,
}

/// What is the same for every drone in one tick.
#[derive(Debug)]
#[non_exhaustive]
pub struct Surroundings<'a, W> {
    /// The level.
    pub world: &'a W,
    /// The tree.
    pub brain: &'a Brain,
    /// The directions of the maps.
    pub slots: &'a Slots,
    /// The length of the tick.
    pub dt: f32,
    /// Every drone, as it was when the tick began.
    pub drones: Option<&'a Crowd>,
    /// The player's ship, if there is one.
    pub ship: Option<Ball>,
}

impl<'a, W> Surroundings<'a, W> {
    /// Surroundings with no other drones and no ship.
    pub fn new(world: &'a W, brain: &'a Brain, slots: &'a Slots, dt: f32) -> Self {
        Self { world, brain, slots, dt, drones: None, ship: None }
    }
}

/// What a drone's tick does, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The tree did something.
    Tree(behaviour::Event),
    /// What came of the tree.
    Ordered(Orders),
    /// Context steering ran.
    Steered(Maps),
    /// The drone moved.
    #[non_exhaustive]
    Moved {
        /// Its velocity after accelerating towards what steering asked for.
        wanted: Vec3,
        /// Its velocity after the safety stop.
        velocity: Vec3,
        /// What the safety stop cut it for.
        stopped_by: Option<Source>,
    },
}

impl From<behaviour::Event> for Event {
    fn from(event: behaviour::Event) -> Self {
        Self::Tree(event)
    }
}

/// How a drone has been getting on since it last made progress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Watch {
    /// Metres gained on the goal.
    pub gained: f32,
    /// Seconds gone by.
    pub waited: f32,
}

/// A drone's whole state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drone {
    /// Its centre.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// Where it looks: a unit vector.
    pub facing: Vec3,
    /// Its place in the tree.
    pub memory: Memory,
    /// How many points of its route it has reached, lap after lap.
    pub reached: u32,
    /// What is left of the way round a dead end.
    pub detour: Vec<Vec3>,
    /// Its progress.
    pub watch: Watch,
    /// The report to the tree: the goal that it is getting no nearer to. It stands for one tick.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stuck_on: Option<Vec3>,
    /// Whether the safety stop cut its last move short.
    pub was_stopped: bool,
    /// Set this when a shot hits it.
    pub was_hit: bool,
    reload: f32,
    hysteresis: maps::Hysteresis,
}

impl Drone {
    /// A drone at rest.
    pub fn new(position: Vec3) -> Self {
        Self { position, facing: Vec3::NEG_Z, ..Self::default() }
    }

    /// How the others see it.
    pub fn ball(&self, params: &Params) -> Ball {
        Ball { position: self.position, velocity: self.velocity, radius: params.body.radius }
    }

    /// The direction that steering last chose, or zero.
    pub fn heading(&self) -> Vec3 {
        self.hysteresis.heading
    }

    /// Thinks, steers and moves for one tick. `index` is its own among the surroundings' drones.
    pub fn step<W: Collision>(
        &mut self,
        params: &Params,
        index: usize,
        route: &[Vec3],
        around: &Surroundings<W>,
        observer: &mut impl Observer<Event>,
    ) -> Orders {
        let (body, dt) = (&params.body, around.dt);
        self.reload = (self.reload - dt).max(0.0);
        let orders = self.think(params, route, around, observer);
        observer.observe(|| Event::Ordered(orders));

        let near = self.near(params, index, around);
        let me = self.ball(params);
        let maps = self.hysteresis.steer(params, me, orders.goal, &near, around);
        let wanted = self.velocity.move_towards(maps.heading * maps.speed, body.acceleration * dt);
        observer.observe(|| Event::Steered(maps));

        let moving = Ball { velocity: wanted, ..me };
        let (velocity, stopped_by) = motion::safe_velocity(params, moving, &near, around.world, dt);
        observer.observe(|| Event::Moved { wanted, velocity, stopped_by });
        self.watch_progress(&params.stuck, orders.goal, velocity, dt);
        (self.velocity, self.was_stopped) = (velocity, stopped_by.is_some());
        self.position += velocity * dt;

        let ahead = (velocity.length() > 0.1).then(|| velocity.normalize());
        if let Some(facing) = orders.facing.or(ahead) {
            let angle = angle_between(self.facing, facing).min(body.turn_rate.to_radians() * dt);
            let side = across(facing, self.facing).normalize_or(facing.any_orthonormal_vector());
            let (sin, cos) = libm::sincosf(angle);
            self.facing = (self.facing * cos + side * sin).normalize_or(facing);
        }
        orders
    }

    /// What could meet it within the foresight.
    fn near<W>(&self, params: &Params, me: usize, around: &Surroundings<W>) -> Vec<(Source, Ball)> {
        let (body, seconds) = (&params.body, params.steering.foresight.max(around.dt));
        let reach = body.radius + params.steering.margin + seconds * body.speed;
        let is_near = |other: &Ball| {
            let halfway = other.position + other.velocity * (0.5 * seconds);
            let range = reach + other.radius + 0.5 * seconds * other.velocity.length();
            halfway.distance_squared(self.position) < range * range
        };
        let mut near = Vec::new();
        if let Some(crowd) = around.drones {
            let indices = crowd.near(self.position, reach, seconds);
            near.reserve(indices.len() + 1);
            for index in indices {
                let other = crowd.balls()[index];
                if index != me && is_near(&other) {
                    near.push((Source::Drone(index), other));
                }
            }
        }
        if let Some(ship) = around.ship
            && is_near(&ship)
        {
            near.push((Source::Ship, ship));
        }
        near
    }

    fn watch_progress(&mut self, stuck: &Stuck, goal: Option<Goal>, velocity: Vec3, dt: f32) {
        let goal = goal.filter(|goal| goal.must_arrive).map(|goal| goal.point);
        let towards = goal.map_or(Vec3::ZERO, |goal| (goal - self.position).normalize_or_zero());
        // After a sharp turn, the clock starts once its thrust has stopped it drifting away.
        let is_turning_back = velocity.dot(towards) < 0.0 && self.heading().dot(towards) > 0.5;
        let is_gaining_way = velocity.dot(towards) > self.velocity.dot(towards);
        if self.watch == Watch::default() && is_turning_back && is_gaining_way {
            self.stuck_on = None;
            return;
        }
        self.watch.gained += velocity.dot(towards) * dt;
        self.watch.waited += dt;
        let gets_on = self.watch.gained >= stuck.progress;
        self.stuck_on = goal.filter(|_| !gets_on && self.watch.waited >= stuck.patience);
        if gets_on || goal.is_none() || self.stuck_on.is_some() {
            self.watch = Watch::default();
        }
    }
}
