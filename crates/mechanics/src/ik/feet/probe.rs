//! The rays with which a foot looks at the ground. Heights are measured from the flat floor.

use glam::Vec3;

use super::{Event, Floor};
use crate::Observer;
use crate::collision::{Collision, Filter};

/// The cosine of the steepest face that a sole is laid against.
const STEEPEST: f32 = 0.5;
/// Heel and toe are on two steps if each is this far, in metres, from the other's plane.
const LEAST_STEP: f32 = 0.03;
/// The room that the heel leaves to a riser, and the toe, in metres. A heel cannot come down
/// until it has passed the edge above, so it needs more.
const MARGIN: [f32; 2] = [0.05, 0.02];
/// The share of the sole that may hang over an edge at the heel, and at the toe.
const OVERHANG: [f32; 2] = [0.35, 0.2];
/// How often the sole is halved to find an edge under it.
const HALVINGS: u8 = 6;

/// The plane of the ground at one place.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub point: Vec3,
    pub normal: Vec3,
}

impl Plane {
    /// How far it is above `point`.
    pub fn above(self, point: Vec3, up: Vec3) -> f32 {
        (self.point - point).dot(self.normal) / self.normal.dot(up)
    }
}

pub(super) struct Probe<'a, W: ?Sized, O> {
    pub world: &'a W,
    pub floor: Floor,
    /// How far a ray looks above and below the height that it expects.
    pub reach: f32,
    pub leg: usize,
    pub observer: &'a mut O,
}

impl<W: Collision + ?Sized, O: Observer<Event>> Probe<'_, W, O> {
    /// The ground under `point`, if it is within reach of the height `expected`.
    pub fn cast(&mut self, point: Vec3, expected: f32) -> Option<Plane> {
        let up = self.floor.up;
        let from = self.floor.project(point) + up * (expected + self.reach);
        let length = 2.0 * self.reach;
        let hit = self.world.ray(from, -up, length, Filter::All);
        let to = from - up * hit.map_or(length, |hit| hit.distance);
        let leg = self.leg;
        self.observer.observe(|| Event::Ray { leg, from, to, hit });

        let hit = hit?;
        let normal = if hit.face_normal.dot(up) < STEEPEST { up } else { hit.face_normal };
        Some(Plane { point: hit.point, normal })
    }

    /// The lowest plane that clears the ground at both ends of a sole. Its point is under `ankle`.
    pub fn under_sole(&mut self, ankle: Vec3, ends: [Vec3; 2], expected: f32) -> Plane {
        let up = self.floor.up;
        let under = self.floor.project(ankle);
        let hits = ends.map(|end| self.cast(end, expected));

        let mut lowest = Plane { point: under + up * expected, normal: up };
        let mut least_height = f32::INFINITY;
        for &Plane { normal, .. } in hits.iter().flatten() {
            let mut height = f32::MIN;
            for &Plane { point, .. } in hits.iter().flatten() {
                height = height.max(Plane { point, normal }.above(under, up));
            }
            if height < least_height {
                least_height = height;
                lowest = Plane { point: under + up * height, normal };
            }
        }
        lowest
    }

    /// How far to move a sole along its length so that it stands on one step. Of the two ways off
    /// an edge, it takes the one that is nearer to the shift that it `has`.
    pub fn foothold(&mut self, [heel, toe]: [Vec3; 2], expected: f32, has: Vec3) -> Vec3 {
        let up = self.floor.up;
        let sole = self.floor.project(toe) - self.floor.project(heel);
        let length = sole.length();
        let Some(forward) = sole.try_normalize() else { return Vec3::ZERO };

        let Some(behind) = self.cast(heel - forward * MARGIN[0], expected) else {
            return Vec3::ZERO;
        };
        let Some(ahead) = self.cast(toe + forward * MARGIN[1], expected) else { return Vec3::ZERO };
        let rise = -behind.above(ahead.point, up);
        let fall = -ahead.above(behind.point, up);
        let steps_up = rise > LEAST_STEP && fall < -LEAST_STEP;
        let steps_down = rise < -LEAST_STEP && fall > LEAST_STEP;
        if !steps_up && !steps_down {
            return Vec3::ZERO;
        }

        // Find how far from the heel the upper step's edge is.
        let upper = if steps_up { ahead } else { behind };
        let mut near = -MARGIN[0];
        let mut far = length + MARGIN[1];
        for _ in 0..HALVINGS {
            let middle = 0.5 * (near + far);
            let hit = self.cast(heel + forward * middle, expected);
            let is_upper = hit.is_some_and(|hit| upper.above(hit.point, up) < LEAST_STEP);
            if is_upper == steps_up {
                far = middle;
            } else {
                near = middle;
            }
        }
        let edge = 0.5 * (near + far);

        // An end may hang over the upper step's edge, and must keep clear of the riser below it.
        let past_heel = if steps_up { OVERHANG[0] * length } else { -MARGIN[0] };
        let past_toe = if steps_up { -MARGIN[1] } else { OVERHANG[1] * length };
        let onward = edge - past_heel;
        let back = edge + past_toe - length;
        if onward <= 0.0 || back >= 0.0 {
            return Vec3::ZERO;
        }
        let has = has.dot(forward);
        if (onward - has).abs() < (back - has).abs() { forward * onward } else { forward * back }
    }
}
