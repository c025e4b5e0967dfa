//! The ship's state, and how one tick moves it.

use glam::{FloatExt, Quat, Vec2, Vec3, vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::Params;
use super::forcefield::{self, Field, Push};
use crate::collision::{Capsule, Collision, Filter, Pose};
use crate::math::{across, easing, enter_sphere, facing, turn_by};
use crate::{Observer, slide};

/// The solid part of the ship.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Hull {
    /// Of the sphere round the ship that must touch nothing.
    #[default = 1.0]
    #[schemars(range(min = 0.1, max = 5.0), extend("unit" = "m"))]
    pub radius: f32,
    /// Stop the hull dead at a wall. Turn it off to see what the forcefield does by itself.
    #[default = true]
    pub backstop: bool,
}

/// How the ship answers the controls.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Handling {
    /// What full throttle speeds up to.
    #[default = 20.0]
    #[schemars(range(min = 1.0, max = 100.0), extend("unit" = "m/s"))]
    pub top_speed: f32,
    /// Of the engine and of the brake.
    #[default = 14.0]
    #[schemars(range(min = 1.0, max = 100.0), extend("unit" = "m/s^2"))]
    pub acceleration: f32,
    /// At full steering.
    #[default = 65.0]
    #[schemars(range(min = 5.0, max = 360.0), extend("unit" = "deg/s"))]
    pub turn_rate: f32,
    /// Time for the turn to get half-way to what is asked. More feels heavier.
    #[default = 0.1]
    #[schemars(range(min = 0.0, max = 2.0), extend("unit" = "s"))]
    pub turn_lag: f32,
    /// Time for half of a sideways drift to go. More skids wider in a turn.
    #[default = 0.12]
    #[schemars(range(min = 0.02, max = 10.0), extend("unit" = "s"))]
    pub drift: f32,
    /// How fast the wings come level, for each degree that they are off.
    #[default = 2.0]
    #[schemars(range(min = 0.0, max = 5.0), extend("unit" = "1/s"))]
    pub levelling: f32,
}

/// What the player holds, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Right and up.
    pub steer: Vec2,
    /// Above zero it speeds up to that share of top speed, at zero it coasts, and below it brakes.
    pub throttle: f32,
}

impl Controls {
    /// Controls, held within their range.
    pub fn new(steer: Vec2, throttle: f32) -> Self {
        Self { steer: steer.clamp(Vec2::NEG_ONE, Vec2::ONE), throttle: throttle.clamp(-1.0, 1.0) }
    }
}

/// A ball in free flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// Its centre.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// Its size.
    pub radius: f32,
    /// As a share of the ship's.
    pub mass: f32,
    /// Seconds until it is gone.
    pub life: f32,
}

impl Shot {
    /// A shot that lasts four seconds.
    pub fn new(position: Vec3, velocity: Vec3, radius: f32, mass: f32) -> Self {
        Self { position, velocity, radius, mass, life: 4.0 }
    }

    /// In how many seconds it first touches a moving ball, if it ever does.
    pub fn meets(&self, center: Vec3, velocity: Vec3, radius: f32) -> Option<f32> {
        enter_sphere(center - self.position, radius + self.radius, self.velocity - velocity)
    }

    /// Ages it by a tick that it is about to fly. Returns false if it is spent or meets the level.
    pub fn survives(&mut self, world: &impl Collision, dt: f32) -> bool {
        self.life -= dt;
        let (direction, speed) = self.velocity.normalize_and_length();
        let ball = Capsule::sphere(self.position, self.radius);
        self.life > 0.0 && world.sweep(ball, direction, speed * dt, Filter::All).is_none()
    }
}

/// What a tick of flight does, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The controls changed the ship's motion.
    #[non_exhaustive]
    Steered {
        /// What was held, with any nudge.
        controls: Controls,
        /// The change of velocity.
        change: Vec3,
    },
    /// The forcefield did something.
    Forcefield(forcefield::Event),
    /// The backstop held the hull at a wall.
    #[non_exhaustive]
    Stopped {
        /// Where they touch.
        point: Vec3,
        /// The change of velocity.
        change: Vec3,
    },
}

impl From<forcefield::Event> for Event {
    fn from(event: forcefield::Event) -> Self {
        Self::Forcefield(event)
    }
}

/// A ship's whole state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ship {
    /// Its centre.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// Turns -Z to its nose.
    pub rotation: Quat,
    /// In radians a second, about the level's axes.
    pub spin: Vec3,
}

impl Ship {
    /// A ship with its wings level.
    pub fn new(position: Vec3, velocity: Vec3, forward: Vec3) -> Self {
        let forward = forward.normalize_or(Vec3::NEG_Z);
        let up = across(Vec3::Y, forward).normalize_or(Vec3::Z);
        Self { position, velocity, rotation: facing(up, forward), spin: Vec3::ZERO }
    }

    /// Where its nose points.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Where it is and how it is turned.
    pub fn pose(&self) -> Pose {
        Pose { position: self.position, rotation: self.rotation }
    }

    /// Flies the ship and the shots for one tick. Returns what the forcefield did.
    pub fn step(
        &mut self,
        params: &Params,
        controls: Controls,
        shots: &mut Vec<Shot>,
        world: &impl Collision,
        dt: f32,
        observer: &mut impl Observer<Event>,
    ) -> Push {
        let before = self.velocity;
        self.steer(params, controls, world, dt);
        observer.observe(|| Event::Steered { controls, change: self.velocity - before });
        self.rotation = (turn_by(self.spin * dt) * self.rotation).normalize();

        shots.retain_mut(|shot| shot.survives(world, dt));
        let start = self.position;
        let push = Field::new(params, world, dt).carry(self, shots, observer);
        if params.hull.backstop {
            self.backstop(start, params.hull.radius, world, observer);
        }
        push
    }

    fn steer(&mut self, params: &Params, controls: Controls, world: &impl Collision, dt: f32) {
        let handling = &params.handling;
        let turn = controls.steer * handling.turn_rate.to_radians();
        let roll = -(self.rotation * Vec3::X).y * handling.levelling;
        let wanted = self.rotation * vec3(turn.y, -turn.x, roll);
        self.spin = self.spin.lerp(wanted, easing(handling.turn_lag, dt));

        let (forward, most) = (self.forward(), handling.acceleration * dt);
        let grip = across(-self.velocity, forward) * easing(handling.drift, dt);
        // At speed the grip is many times the engine, and would wedge the hull through the shell.
        let deep =
            Capsule::sphere(self.position, params.hull.radius.lerp(params.outer_radius(), 0.7));
        if world
            .distinct_contacts(deep, 0.0, Filter::All)
            .iter()
            .all(|wall| grip.dot(wall.normal) >= 0.0)
        {
            self.velocity += grip;
        }
        if controls.throttle > 0.0 {
            let short = controls.throttle * handling.top_speed - self.velocity.dot(forward);
            self.velocity += forward * short.max(0.0).min(most);
        } else {
            self.velocity = self.velocity.move_towards(Vec3::ZERO, -controls.throttle * most);
        }
    }

    fn backstop(
        &mut self,
        start: Vec3,
        radius: f32,
        world: &impl Collision,
        observer: &mut impl Observer<Event>,
    ) {
        let (hull, sliding) = (Capsule::sphere(start, radius), slide::Params::default());
        let mover = slide::Mover::new(world, &sliding);
        let slid = mover.slide::<slide::Event>(hull, self.position - start, &mut ());
        if let Some(plane) = slid.planes.first() {
            let before = self.velocity;
            self.position = slid.capsule.a;
            self.velocity = slide::clip_velocity(before, slid.planes.iter().map(|it| it.normal));
            observer
                .observe(|| Event::Stopped { point: plane.point, change: self.velocity - before });
        }
    }
}
