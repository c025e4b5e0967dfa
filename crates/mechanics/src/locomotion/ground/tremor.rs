//! Keeps a body that is held back from shaking by a few millimetres.
//!
//! Slides, snaps and the ledge guard each place the capsule only to within a part of the skin. Where
//! they work against each other, one tick's correction undoes the last one's.

use glam::Vec3;

use crate::locomotion::data::state::LastMove;

/// For this many seconds after a move, a small move back is left out.
const MEMORY: f32 = 0.2;
/// A body that makes less than this share of the move that it wants is held back.
const HELD_BACK: f32 = 0.6;
/// The cosine past which the player has steered another way, and may mean to go back.
const SAME_WAY: f32 = 0.8;
/// A move shorter than this, in metres, is rounding.
const AT_REST: f32 = 2e-4;

impl LastMove {
    /// Whether a tick's move is only a tremor. If it is not, it is remembered.
    pub(super) fn is_tremor(&mut self, moved: Vec3, wanted: Vec3, skin: f32, dt: f32) -> bool {
        self.left = (self.left - dt).max(0.0);
        let length = moved.length();
        if length < AT_REST {
            return false;
        }
        let heading = wanted.normalize_or_zero();
        let is_held_back = moved.dot(heading) < HELD_BACK * wanted.length();
        let goes_back = self.left > 0.0 && moved.dot(self.moved) < 0.0;
        if goes_back && length < skin && is_held_back && heading.dot(self.heading) > SAME_WAY {
            return true;
        }
        *self = Self { moved, heading, left: MEMORY };
        false
    }
}
