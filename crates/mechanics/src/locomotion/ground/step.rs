//! Telling a step from a wall, and climbing it.
//!
//! A step is not hopped onto. The part of a move that it blocks is turned up its side, so the foot
//! rolls over its *nose* (the edge) and onto its *tread* (the top) in as many ticks as that takes.

use glam::Vec3;

use super::{Ground, Stance};
use crate::Observer;
use crate::collision::{Capsule, Collision, Contact, Filter};
use crate::locomotion::{Event, Floor};
use crate::math::project_on_plane;
use crate::slide::UPRIGHT;

/// A ledge shallower than this, in metres, is only the trim of a wall.
pub(super) const TREAD_DEPTH: f32 = 0.08;
/// The body rises at up to this many times the speed at which it pushes into a step, ...
const CLIMB_RATIO: f32 = 1.5;
/// ... and up to this many times the speed at which it walks. Any faster looks like a hop.
pub(super) const MOST_RISE: f32 = 1.1;
/// A contact whose normal rises by less than this is too sheer for a climbing body to rest on.
const SHEER: f32 = 0.2;
/// A step may be this much over the step height, for rounding.
const TOLERANCE: f32 = 1e-3;
/// A thin sphere is cast and not a ray, which could slip past the corner of a wall.
const CLEARANCE_RADIUS: f32 = 0.005;

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    /// The floor that a steep `contact` makes if it belongs to a step. `last` is the present floor.
    pub(super) fn find_step(
        &mut self,
        capsule: Capsule,
        contact: &Contact,
        last: Floor,
    ) -> Option<Floor> {
        // The contact must be within a step of the last tread, and must not overhang.
        let step_height = self.params.walk.step_height;
        let height = (contact.point - last.point).dot(self.up) + last.above_tread;
        let rise = contact.normal.dot(self.up);
        if height.abs() > step_height + TOLERANCE || rise < -UPRIGHT {
            return None;
        }
        let sideways = project_on_plane(contact.normal, self.up);
        let inwards = -sideways.normalize_or_zero();
        let headroom = step_height - height;

        // A sloping side has its tread further in: at most where it would reach the step height,
        // or the tread that the body has come down from.
        let is_on_face = contact.normal.dot(contact.face_normal) > 1.0 - 1e-6;
        let mut run = TREAD_DEPTH;
        if is_on_face {
            let to_climb = if height < 0.0 { -height } else { headroom };
            run += to_climb * rise.max(0.0) / sideways.length();
        }

        // Anything that reaches the step height before the tread makes it a wall.
        let above = contact.point + self.up * (headroom + TOLERANCE + CLEARANCE_RADIUS);
        let from = above - inwards * capsule.radius * sideways.length();
        let to = above + inwards * run;
        let sphere = Capsule::sphere(from, CLEARANCE_RADIUS);
        let hit = self.world.sweep(sphere, inwards, from.distance(to), Filter::All);
        self.observer.observe(|| Event::ClearanceCast { from, to, hit });
        if hit.is_some() {
            return None;
        }

        // Look down for the tread. A rail has none, and may be stepped over all the same.
        let mut floor = Floor::new(contact.point, contact.normal, contact.surface.body);
        floor.above_tread = height;
        let from = to;
        let length = headroom + TREAD_DEPTH;
        let hit = self.world.ray(from, -self.up, length, Filter::All);
        let found = hit.is_some_and(|hit| self.is_walkable(hit.normal));
        self.observer.observe(|| Event::TreadRay { from, to: from - self.up * length, hit, found });
        let Some(tread) = hit else { return Some(floor) };

        let still_rises = tread.normal.dot(inwards) < 0.0;
        if !found && still_rises {
            return None;
        }
        // Once the foot is on the nose, the next step is measured from this tread.
        if found && !is_on_face {
            floor.above_tread = (contact.point - tread.point).dot(self.up);
        }
        Some(floor)
    }

    /// Of the steps that the capsule touches, the one that `blocked` pushes into hardest.
    pub(super) fn step_in_the_way(
        &mut self,
        capsule: Capsule,
        floor: Floor,
        blocked: Vec3,
    ) -> Option<Vec3> {
        let mut hardest = 0.0;
        let mut normal = None;
        for contact in self.mover.touching(capsule) {
            let push = -blocked.dot(contact.normal);
            if push <= hardest || self.is_walkable(contact.normal) {
                continue;
            }
            if self.find_step(capsule, &contact, floor).is_some() {
                hardest = push;
                normal = Some(contact.normal);
            }
        }
        normal
    }

    /// Turns the level move `blocked` up the step that the capsule touches at `normal`.
    pub(super) fn climb(
        &mut self,
        capsule: Capsule,
        floor: Floor,
        normal: Vec3,
        blocked: Vec3,
        most_rise: f32,
    ) -> Stance {
        // Go up the tangent. Where that is steep, the limit on the rise slows the move.
        let sideways = project_on_plane(normal, self.up);
        let inwards = -sideways.normalize_or_zero();
        let push = blocked.dot(inwards);
        let run_per_rise = normal.dot(self.up) / sideways.length();
        let rise = (push / run_per_rise.max(1.0 / CLIMB_RATIO)).min(most_rise);
        let motion = (self.up + inwards * run_per_rise) * rise;
        let lifted = self.slide_along(normal, capsule, motion).capsule;
        let lift = lifted.a - capsule.a;
        self.observer.observe(|| Event::Lifted { capsule, lift });

        // The nose curves away from its tangent, which may leave room for more of the move.
        let left = blocked - project_on_plane(lift, self.up);
        let over = self.slide_along(self.up, lifted, left).capsule;

        // On the sheer part of a tall step, the body holds on for as long as it pushes.
        // It must still be a step from there, or the next stride would let go and start again.
        for contact in self.mover.touching(over) {
            let is_sheer = contact.normal.dot(self.up) < SHEER;
            let is_same_side = contact.normal.dot(normal) > 0.99;
            if is_sheer && is_same_side && self.find_step(over, &contact, floor).is_some() {
                return Stance::on(floor, over);
            }
        }
        self.sweep_down(over, rise + self.params.slide.skin, Some(floor))
    }
}
