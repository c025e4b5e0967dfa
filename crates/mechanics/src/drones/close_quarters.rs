//! Manoeuvres that the maps are too coarse for: coming to rest on a point and, where walls leave
//! little room, flying straight on and squeezing past another drone.

use glam::{Vec3, vec3};

use super::traffic::Traffic;
use super::{Ball, Goal, Maps, Params, Source, Surroundings, braking};
use crate::collision::{Capsule, Collision, Filter};
use crate::math::across;
use crate::slide::clip_velocity;

/// Within this many metres of where it can get to, it is there.
const THERE: f32 = 0.001;
/// What moves at under this share of the top speed is not coming or going.
const IDLE: f32 = 0.25;
/// The cosine past which the maps have turned a drone away from its goal.
const TURNED_AWAY: f32 = 0.8;
/// A slot points sideways if the cosine to the goal is under this.
const SIDEWAYS: f32 = 0.6;
/// It is hemmed in if this share of the sideways slots meet a wall, ...
const HEMMED_IN: f32 = 0.6;
/// ... within this many times the spacing that two drones want.
const WALL_RANGE: f32 = 3.0;
/// Crossed with a heading, this gives the side to keep to. Two that meet head on get opposite
/// sides. It is oblique, since in a duct the most room is from corner to corner.
const RULE_OF_THE_ROAD: Vec3 = vec3(0.6, 0.7, 0.4);

/// What took the place of the maps' choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Manoeuvre {
    /// It has reached a goal to stop at, and eases straight onto it.
    Settling,
    /// It flies straight down a narrow way, which falls between the slots.
    Threading,
    /// It keeps to one side of a narrow way, to get past the drone with this index.
    Passing(usize),
}

pub(super) struct CloseQuarters<'a, W> {
    pub params: &'a Params,
    pub me: Ball,
    pub goal: Goal,
    pub near: &'a [(Source, Ball)],
    pub around: &'a Surroundings<'a, W>,
}

impl<W: Collision> CloseQuarters<'_, W> {
    /// The manoeuvre that is called for, if any, and its velocity.
    pub fn choose(&self, maps: &Maps, was_squeezing: bool) -> Option<(Manoeuvre, Vec3)> {
        let (ahead, distance) = (self.goal.point - self.me.position).normalize_and_length();
        if self.goal.stops && distance < self.params.body.arrival {
            return Some((Manoeuvre::Settling, self.settle(ahead, distance)?));
        }
        // Between near walls every slot looks dangerous, and the maps zigzag or turn back.
        let is_turned_away = maps.heading.dot(ahead) < TURNED_AWAY;
        if !was_squeezing && !is_turned_away {
            return None;
        }
        let is_hemmed_in = self.is_hemmed_in(maps, ahead);
        match self.in_the_way(ahead, distance) {
            // A pass that has begun is seen through.
            Some((index, other)) if is_hemmed_in || was_squeezing => {
                Some((Manoeuvre::Passing(index), self.pass(other, ahead, distance)?))
            }
            None if is_hemmed_in => Some((Manoeuvre::Threading, self.thread(ahead, distance)?)),
            _ => None,
        }
    }

    fn danger_from(&self, others: &[(Source, Ball)], velocity: Vec3) -> f32 {
        let me = Ball { radius: self.padded().radius, ..self.me };
        Traffic { me, near: others, foresight: self.params.steering.foresight }.danger(velocity)
    }

    fn thread(&self, ahead: Vec3, distance: f32) -> Option<Vec3> {
        let world = self.around.world;
        let look = self.params.steering.look_ahead.min(distance);
        if world.sweep(self.padded(), ahead, look, Filter::All).is_some() {
            return None;
        }
        if self.danger_from(self.near, ahead * self.pace()) > 0.0 {
            return None;
        }
        let allowed =
            braking::speed_limit(self.params, self.me, Some(self.goal), ahead, None, world);
        Some(ahead * self.pace().min(allowed))
    }

    /// The drone with its margin.
    fn padded(&self) -> Capsule {
        Capsule::sphere(self.me.position, self.me.radius + self.params.steering.margin)
    }

    /// How far apart the centres of it and another should stay.
    fn spacing(&self, other: Ball) -> f32 {
        self.me.radius + other.radius + self.params.steering.margin
    }

    /// How far it can go along `ahead` before it is within `spacing` of where another is now.
    fn room_before(&self, other: Ball, ahead: Vec3, spacing: f32) -> f32 {
        let offset = other.position - self.me.position;
        let beside = across(offset, ahead).length();
        if offset.dot(ahead) <= 0.0 || beside >= spacing {
            return f32::INFINITY;
        }
        offset.dot(ahead) - (spacing * spacing - beside * beside).sqrt()
    }

    fn settle(&self, ahead: Vec3, distance: f32) -> Option<Vec3> {
        // The maps get it out of the way of what is coming.
        let body = &self.params.body;
        let mut movers = self.near.to_vec();
        movers.retain(|(source, it)| {
            *source == Source::Ship || it.velocity.length() > IDLE * body.speed
        });
        if self.danger_from(&movers, Vec3::ZERO) > 0.0 {
            return None;
        }

        // A point that is too near a wall or another drone is approached as far as there is room.
        let wall = self.around.world.sweep(self.padded(), ahead, distance, Filter::All);
        let mut room = wall.map_or(distance, |hit| hit.distance);
        for &(_, other) in self.near {
            room = room.min(self.room_before(other, ahead, self.spacing(other)));
        }
        if room < THERE {
            return Some(Vec3::ZERO);
        }
        Some(ahead * braking::speed_to_rest(body, room, self.around.dt).min(self.pace()))
    }

    fn pace(&self) -> f32 {
        self.params.body.speed * self.goal.pace
    }

    /// The nearest drone that is before it or beside it on the way to the goal, and is not leaving.
    fn in_the_way(&self, ahead: Vec3, distance: f32) -> Option<(usize, Ball)> {
        let mut nearest = None;
        let mut least = distance;
        for &(source, other) in self.near {
            let Source::Drone(index) = source else { continue };
            let offset = other.position - self.me.position;
            let along = offset.dot(ahead);
            let is_past = along < -0.5 * self.spacing(other);
            let is_wide = across(offset, ahead).length() > 1.5 * self.spacing(other);
            let is_leaving = other.velocity.dot(ahead) > IDLE * self.pace();
            if !is_past && !is_wide && !is_leaving && along < least {
                nearest = Some((index, other));
                least = along;
            }
        }
        nearest
    }

    fn is_hemmed_in(&self, maps: &Maps, ahead: Vec3) -> bool {
        let range = WALL_RANGE * self.spacing(self.me);
        let mut sideways = 0.0;
        let mut walled = 0.0;
        for (slot, direction) in maps.slots.iter().zip(self.around.slots.directions()) {
            if direction.dot(ahead).abs() < SIDEWAYS {
                sideways += 1.0;
                walled += f32::from(slot.wall.is_some_and(|at| at.distance(maps.center) < range));
            }
        }
        walled >= HEMMED_IN * sideways
    }

    fn pass(&self, other: Ball, ahead: Vec3, distance: f32) -> Option<Vec3> {
        let body = &self.params.body;
        let margin = self.params.steering.margin;
        let world = self.around.world;
        let dt = self.around.dt;
        let spacing = self.spacing(other);

        // A wall across the way is for the maps to deal with.
        let slim = Capsule::sphere(self.me.position, self.me.radius);
        let look = distance.min(spacing + braking::room_to_stop(body, self.pace()));
        let clear =
            world.sweep(slim, ahead, look, Filter::All).map_or(f32::INFINITY, |it| it.distance);
        if clear < spacing {
            return None;
        }

        // Sideways, it moves away from the other. Sliding along the walls takes the two to where
        // the way is widest.
        let apart = across(self.me.position - other.position, ahead);
        let own_side = ahead.cross(RULE_OF_THE_ROAD).normalize_or(ahead.any_orthonormal_vector());
        let mut aside = (apart + own_side * 0.1 * spacing).normalize_or(own_side);
        let lacking = spacing - apart.length();
        let mut sidestep = braking::speed_to_rest(body, 0.5 * lacking, dt);
        let walls = world.distinct_contacts(self.padded(), 0.1 * margin, Filter::All);
        aside = clip_velocity(aside, walls.iter().map(|wall| wall.normal));
        if let Some(way) = aside.try_normalize() {
            let inner = Capsule::sphere(self.me.position, self.me.radius + 0.5 * margin);
            if let Some(wall) = world.sweep(inner, way, spacing, Filter::All) {
                sidestep = sidestep.min(braking::speed_to_rest(body, wall.distance, dt));
            }
            aside = way;
        }

        // Forwards, it takes its half of the gap until they are far enough apart to go by.
        let room = 0.5 * self.room_before(other, ahead, spacing - 0.4 * margin);
        let at_goal = if self.goal.stops { 0.0 } else { self.goal.passing_speed };
        let onwards = braking::speed_to_rest(body, room.min(clear - spacing), dt)
            .min(braking::speed_before(body, distance, at_goal))
            .min(self.pace());
        Some((ahead * onwards + aside * sidestep).clamp_length_max(self.pace()))
    }
}
