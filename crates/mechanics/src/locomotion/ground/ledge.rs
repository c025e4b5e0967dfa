//! Makes a drop act as a wall, with no invisible geometry.
//!
//! Seen from above, the feet may be anywhere within `overhang` of a triangle that they could stand
//! on. A move that ends outside that region is pulled to its nearest point. Along a straight edge
//! that removes just the outward part of the move, which is what sliding on a wall does.

use glam::Vec3;

use super::foothold::nearest_from_above;
use super::{CLINGING, Ground, Stance};
use crate::Observer;
use crate::collision::{Capsule, Collision};
use crate::locomotion::{Event, Floor, Footing, Mode, Stage};
use crate::math::project_on_plane;

/// The feet may be this many metres past the overhang, for rounding.
const TOLERANCE: f32 = 2e-4;
/// A wall or a slope can push a corrected move back out, so it may need correcting again.
const MAX_CORRECTIONS: usize = 2;
/// The cosine between a move and a step, past which it goes along the step and not onto it.
const TOWARDS: f32 = 0.5;

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    /// Accepts the move from `start` to `end`, turns it along a ledge, or refuses it.
    pub(super) fn guard_ledge(
        &mut self,
        start: Capsule,
        floor: Floor,
        end: Stance,
    ) -> Option<Stance> {
        if self.is_over_its_floor(end) || self.is_climbing_in(start, floor, end) {
            return Some(end);
        }
        self.begin(Stage::LedgeGuard);
        let kept = self.pull_back(start, floor, end);
        if kept.is_none() {
            self.observer.observe(|| Event::Refused { capsule: start });
        }
        self.end();
        kept
    }

    fn is_over_its_floor(&self, stance: Stance) -> bool {
        let Some(floor) = stance.floor else { return false };
        let offset = project_on_plane(floor.point - stance.capsule.a, self.up);
        offset.length() <= self.overhang || stance.footing == Footing::Valley
    }

    /// On the way onto a step, the floor behind is soon too far down, and the tread still too far
    /// ahead. That is no ledge.
    fn is_climbing_in(&self, start: Capsule, start_floor: Floor, end: Stance) -> bool {
        let Some(floor) = end.floor else { return false };
        let moved = end.capsule.a - start.a;
        if moved.dot(self.up) <= 0.0 {
            return false;
        }
        let to_contact = project_on_plane(floor.point - end.capsule.a, self.up);

        // A body that only clings to the side of a step must make for its top. Along the side, it
        // would hang over whatever drop came next.
        let level = project_on_plane(moved, self.up);
        let is_clinging = to_contact.length() > CLINGING * start.radius;
        if is_clinging && level.dot(to_contact) < TOWARDS * level.length() * to_contact.length() {
            return false;
        }
        if end.footing == Footing::Step {
            return moved.dot(to_contact) > 0.0;
        }
        // Further up, the feet must close on the edge, and not just follow one that rises.
        let to_contact_before = project_on_plane(start_floor.point - start.a, self.up);
        to_contact.length() < to_contact_before.length() - 1e-5
    }

    /// The nearest stance to `end` that has a foothold, if one is found.
    fn pull_back(&mut self, start: Capsule, floor: Floor, mut end: Stance) -> Option<Stance> {
        let search = start.radius + start.a.distance(end.capsule.a);
        let heading = project_on_plane(end.capsule.a - start.a, self.up);
        let mut level = heading;
        let mut distance_at_start = None;

        for correction in 0..=MAX_CORRECTIONS {
            let patches = self.standable_patches(end.capsule, search);
            let nearest = nearest_from_above(&patches, self.up, None);
            self.observe_foothold(end.capsule, &patches, nearest);
            let distance = nearest.map_or(f32::INFINITY, Vec3::length);
            if distance <= self.overhang + TOLERANCE && end.floor.is_some() {
                return Some(end);
            }

            // A landing or a tilt can leave the feet further out. Then it only may not get worse.
            let before = *distance_at_start.get_or_insert_with(|| {
                let patches = self.standable_patches(start, search);
                nearest_from_above(&patches, self.up, None).map_or(f32::INFINITY, Vec3::length)
            });
            let is_clinging = end.footing != Footing::Floor && distance >= CLINGING * start.radius;
            let is_no_worse = distance <= before && !is_clinging;
            let is_closing_in = distance < before - TOWARDS * level.length();
            if let Some(floor) = end.floor
                && (is_no_worse || is_closing_in || self.has_way_down(end.capsule, floor.point))
            {
                return Some(end);
            }

            // A jump can end anywhere on an edge, with no way back in. From there it may walk off.
            let can_jump = self.mode == Mode::Walk && self.params.walk.jump_height > 0.0;
            let is_perched = before > self.overhang + self.params.slide.skin;
            if can_jump && is_perched && !self.has_way_down(start, floor.point) {
                return Some(end);
            }
            if correction == MAX_CORRECTIONS {
                break;
            }

            // The far side of a gap may be the nearer one, but the feet are never pulled across.
            let inwards = nearest_from_above(&patches, self.up, Some(heading))?;
            let allowed = self.overhang.max(before - TOLERANCE);
            let normal = inwards.normalize_or_zero();

            // Like a wall, it takes away no more than the outward part of the move.
            let outward = -level.dot(normal);
            let excess = (inwards.length() - allowed).min(outward + TOLERANCE);
            if excess <= 0.0 {
                break;
            }
            let up = self.up;
            let point = end.capsule.a - up * start.radius + normal * excess;
            self.observer.observe(|| Event::LedgeWall { point, normal, up, allowed });
            self.report.at_ledge = true;
            level += normal * excess;
            end = self.stride(start, floor, level);
        }
        None
    }
}
