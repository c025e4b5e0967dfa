//! A character that runs, jumps and falls, and that other forces can throw about.

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::Observer;
use crate::collision::{Capsule, Collision};
use crate::curve::Curve;
use crate::slide::{self, Mover, Plane, Ride, clip_velocity, support_normal};

/// How the character moves by itself.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "PlatformerParams")]
#[non_exhaustive]
pub struct Params {
    /// Running speed at full stick. Too much overshoots small platforms.
    #[default = 5.0]
    #[schemars(range(min = 0.0, max = 20.0), extend("unit" = "m/s"))]
    pub speed: f32,
    /// How fast it starts and stops on the ground. Too little is like ice.
    #[default = 35.0]
    #[schemars(range(min = 1.0, max = 200.0), extend("unit" = "m/s^2"))]
    pub acceleration: f32,
    /// How fast the stick steers in the air. Too much drowns out every other force.
    #[default = 6.0]
    #[schemars(range(min = 0.0, max = 50.0), extend("unit" = "m/s^2"))]
    pub air_control: f32,
    /// Upward speed at take-off. Too much clears the gaps unaided.
    #[default = 7.0]
    #[schemars(range(min = 0.0, max = 20.0), extend("unit" = "m/s"))]
    pub jump_speed: f32,
    /// The pull down. Too little floats; too much leaves no time to react.
    #[default = 18.0]
    #[schemars(range(min = 0.0, max = 60.0), extend("unit" = "m/s^2"))]
    pub gravity: f32,
    /// Nothing can make it faster than this. Too little flattens every launch.
    #[default = 22.0]
    #[schemars(range(min = 1.0, max = 60.0), extend("unit" = "m/s"))]
    pub max_speed: f32,
    /// Steeper slopes are slid down. Too much turns slides into floors.
    #[default = 38.0]
    #[schemars(range(min = 5.0, max = 80.0), extend("unit" = "deg"))]
    pub max_slope: f32,
    /// Half the body's width. Too much catches on ledges.
    #[default = 0.35]
    #[schemars(range(min = 0.1, max = 1.0), extend("unit" = "m"))]
    pub radius: f32,
    /// Feet to crown. More holds the body's middle further from a magnet underfoot.
    #[default = 1.5]
    #[schemars(range(min = 0.2, max = 3.0), extend("unit" = "m"))]
    pub height: f32,
    /// The share of full speed, for a stick that is pushed from nothing on the left to fully on
    /// the right. Too low a middle feels dead; too high a one cannot creep.
    pub stick_response: Curve,
}

/// All that the character remembers.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct State {
    /// The lowest point of the capsule.
    pub feet: Vec3,
    /// In the world, besides what `ride` adds on moving ground.
    pub velocity: Vec3,
    /// The level direction that the stick last pointed in.
    #[default(Vec3::NEG_Z)]
    pub facing: Vec3,
    /// Length of the path run so far, to drive a run cycle.
    pub distance: f32,
    /// Whether jump was down in the last tick.
    pub jump_held: bool,
    /// The normal of the floor that it stands on.
    pub floor: Option<Vec3>,
    /// The height that it jumped from, until it lands.
    pub jumped_from: Option<f32>,
    /// What moving bodies are doing to it.
    pub ride: Ride,
}

/// One tick of the player's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// Along +X and along -Z, each from -1 to 1.
    pub movement: Vec2,
    /// Whether jump is down.
    pub jump: bool,
}

impl Input {
    /// Controls with this stick and button.
    pub fn new(movement: Vec2, jump: bool) -> Self {
        Self { movement, jump }
    }
}

/// What acts on the character from outside during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// In m/s².
    pub acceleration: Vec3,
    /// A limit on its speed from before that acceleration.
    pub speed_cap: Option<f32>,
    /// Whether the feet lose their grip, so that the stick only steers as it does in the air.
    pub slips: bool,
}

impl State {
    /// A character at rest.
    pub fn new(feet: Vec3) -> Self {
        Self { feet, ..Self::default() }
    }

    /// The collision shape in the world.
    pub fn capsule(&self, params: &Params) -> Capsule {
        let a = self.feet + Vec3::Y * params.radius;
        Capsule {
            a,
            b: a + Vec3::Y * (params.height - 2.0 * params.radius).max(0.0),
            radius: params.radius,
        }
    }

    /// The middle of the body, which is where forces are measured.
    pub fn center(&self, params: &Params) -> Vec3 {
        self.feet + Vec3::Y * (0.5 * params.height).max(params.radius)
    }

    /// Advances by one tick of `dt` seconds.
    pub fn step<W: Collision + ?Sized, E: From<slide::Event>>(
        &mut self,
        params: &Params,
        input: Input,
        push: Push,
        world: &W,
        dt: f32,
        observer: &mut impl Observer<E>,
    ) {
        // The level moves first. A character that it has crushed stays until it is let go.
        let sliding = slide::Params::default();
        let mover = Mover::new(world, &sliding);
        self.ride_and_make_way(params, &mover, dt);
        if self.ride.is_crushed() {
            self.velocity = Vec3::ZERO;
            return;
        }

        let movement = params.stick_response.reshape(input.movement);
        self.control(params, Input { movement, ..input }, push, dt);

        // On a floor, gravity presses straight into it, or the character would creep downhill.
        let gravity = -self.floor.unwrap_or(Vec3::Y) * params.gravity;
        let speed_cap = push.speed_cap.unwrap_or(f32::MAX).min(params.max_speed);
        self.velocity = self.velocity.clamp_length_max(speed_cap);
        self.velocity += (push.acceleration + gravity) * dt;
        self.velocity = self.velocity.clamp_length_max(params.max_speed);

        let capsule = self.capsule(params);
        let slide = mover.slide(capsule, self.velocity * dt, observer);
        self.feet += slide.capsule.a - capsule.a;
        self.velocity = clip_velocity(self.velocity, slide.planes.iter().map(|it| it.normal));

        self.floor = self.find_floor(params, &slide.planes);
        if self.floor.is_some() {
            self.jumped_from = None;
            self.distance += self.velocity.length() * dt;
        }
    }

    fn ride_and_make_way<W: Collision + ?Sized>(
        &mut self,
        params: &Params,
        mover: &Mover<W>,
        dt: f32,
    ) {
        // A character that has just been placed is at rest, and rides from its first tick.
        let capsule = self.capsule(params);
        let mut ground = None;
        if self.floor.is_some() || self.velocity == Vec3::ZERO {
            ground = mover.ground_under(capsule, Vec3::Y).map(|hit| hit.surface.body);
        }
        self.feet += self.ride.step(mover, capsule, ground, dt).motion;
    }

    /// The normal of a plane that is flat enough, or of several that are so together.
    fn find_floor(&self, params: &Params, planes: &[Plane]) -> Option<Vec3> {
        let least_rise = libm::cosf(params.max_slope.to_radians());
        let is_floor = |normal: &Vec3| {
            let is_leaving = self.velocity.dot(*normal) >= 0.01;
            normal.y >= least_rise && !is_leaving
        };
        let normals = planes.iter().map(|plane| plane.normal);
        let together = support_normal(Vec3::Y, normals.clone());
        normals.chain([together]).find(is_floor)
    }

    fn control(&mut self, params: &Params, input: Input, push: Push, dt: f32) {
        let stick = input.movement.clamp_length_max(1.0);
        let stick = Vec3::new(stick.x, 0.0, -stick.y);
        self.facing = stick.normalize_or(self.facing);
        let level = self.velocity.with_y(0.0);
        if self.floor.is_none() || push.slips {
            let room = (stick.length() * params.speed - level.dot(self.facing)).max(0.0);
            self.velocity += stick.normalize_or_zero() * room.min(params.air_control * dt);
        } else if stick != Vec3::ZERO || push.acceleration == Vec3::ZERO {
            // Idle feet do not brake against a push, or it could not move a standing character.
            self.velocity +=
                level.move_towards(stick * params.speed, params.acceleration * dt) - level;
        }

        let is_pressed = input.jump && !self.jump_held;
        self.jump_held = input.jump;
        if is_pressed && self.floor.is_some() {
            self.floor = None;
            self.velocity.y = params.jump_speed;
            self.jumped_from = Some(self.feet.y);
        }
    }
}
