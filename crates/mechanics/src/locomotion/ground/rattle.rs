//! Keeps a body that presses into a wide corner from shaking between its two sides.
//!
//! A slide finds a wall only to within a part of the skin. In a wide corner, that small depth is
//! several times as much from side to side, so each stride can end on the other wall.

use glam::Vec3;

use super::Ground;
use crate::Observer;
use crate::collision::{Capsule, Collision};
use crate::locomotion::Event;
use crate::slide::Solver;

/// The longest sideways moves that are left out, in skins: one that ends in the corner, and one
/// that goes past it.
const INTO_CORNER: f32 = 0.7;
const PAST_CORNER: f32 = 3.0;
/// A move shorter than this, in metres, is rounding.
const AT_REST: f32 = 1e-4;

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    /// Whether the slide of `motion` from `start` to `end` only crossed the slack of a corner.
    pub(super) fn is_rattle(
        &self,
        slope: Vec3,
        start: Capsule,
        end: Capsule,
        motion: Vec3,
    ) -> bool {
        // The stock slide keeps its zigzag.
        if self.params.slide.solver != Solver::AnyWalls {
            return false;
        }
        let skin = self.params.slide.skin;
        let moved = end.a - start.a;
        let length = moved.length();
        let is_sideways = moved.dot(motion) < 0.5 * length * motion.length();
        if !is_sideways || length < AT_REST || length > PAST_CORNER * skin {
            return false;
        }

        // See where the same move would go next.
        let mover = self.mover.on_floor(self.up, self.max_slope, slope);
        let next = mover.slide::<Event>(end, motion, &mut ()).capsule.a - end.a;
        if next.length() < AT_REST {
            return length < INTO_CORNER * skin;
        }
        next.dot(moved) < 0.0
    }
}
