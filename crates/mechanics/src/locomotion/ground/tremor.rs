//! Keeps a body from shaking where two rules disagree.
//!
//! Slides, snaps and the ledge guard each place the capsule only to within a part of the skin. Where
//! they work against each other, one tick's correction undoes the last one's. So does a step that
//! is low enough from one place, and too tall from the next.

use glam::Vec3;

use crate::locomotion::data::state::LastMove;

/// For this many seconds after a move, a small move back is left out.
const MEMORY: f32 = 0.2;
/// A body that makes less than this share of the move that it wants is held back.
const HELD_BACK: f32 = 0.6;
/// The cosine past which the player has steered another way, and may mean to go back.
const SAME_WAY: f32 = 0.8;
/// After so many recent turns back, a move back of any length is left out. ...
const SHAKING: f32 = 2.0;
/// ... So many of them are forgotten in a second.
const CALMING: f32 = 3.0;
/// A move shorter than this, in metres, is rounding.
const AT_REST: f32 = 2e-4;

impl LastMove {
    /// Whether a tick's move is only a tremor. If it is not, it is remembered.
    pub(super) fn is_tremor(&mut self, moved: Vec3, wanted: Vec3, skin: f32, dt: f32) -> bool {
        self.left = (self.left - dt).max(0.0);
        self.reversals = (self.reversals - CALMING * dt).max(0.0);
        let length = moved.length();
        if length < AT_REST {
            return false;
        }
        let heading = wanted.normalize_or_zero();
        let is_held_back = moved.dot(heading) < HELD_BACK * wanted.length();
        let goes_back = moved.dot(self.moved) < 0.0 && heading.dot(self.heading) > SAME_WAY;
        let is_small = length < skin && is_held_back && self.left > 0.0;
        if goes_back && (is_small || self.reversals >= SHAKING) {
            return true;
        }
        let reversals = self.reversals + f32::from(goes_back);
        *self = Self { moved, heading, left: MEMORY, reversals };
        false
    }
}
