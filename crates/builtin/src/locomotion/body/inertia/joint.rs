//! Where one joint may go next, given how it was moving. Places are measured from the character's pivot.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Whatever its jolt, a joint may go this many times as far on the body as it did in the last tick.
const GROWTH: f32 = 1.8;
/// A joint may end this many metres from where it is allowed.
const TOLERANCE: f32 = 0.001;

/// What every joint is held to in one tick.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    /// The most that a move may differ from the last.
    pub jolt: f32,
    /// How the pivot's own move differs from its last.
    pub pivot_jolt: Vec3,
    /// Whether every joint must go on with the body, and none may stop or stay planted.
    pub is_strict: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Joint {
    /// It is `None` until the first pose has been made.
    place: Option<Vec3>,
    last_move: Vec3,
    /// Whether its bone pulled it along harder than the limit allows.
    was_yanked: bool,
}

impl Joint {
    /// The nearest place to `wanted` that it can get to without a jump.
    pub fn nearest_allowed(&self, wanted: Vec3, limit: Limit) -> Vec3 {
        let Some(place) = self.place else { return wanted };
        let coasted = place + self.last_move;
        let last_length = self.last_move.length();

        // After a yank it follows through, or the yank would show as a twitch.
        if self.was_yanked && last_length > 0.5 * limit.jolt {
            let slack = last_length - last_length / GROWTH;
            return coasted.move_towards(wanted, slack.min(limit.jolt));
        }

        let with_body = coasted.move_towards(wanted, limit.jolt);
        if limit.is_strict {
            return with_body;
        }

        // It may also stay planted in spite of the body's jolt. And it may stop or turn at once, or
        // a foot would overshoot its landing.
        let in_spite = (coasted - limit.pivot_jolt).move_towards(wanted, limit.jolt);
        let no_faster = place.move_towards(wanted, GROWTH * last_length);
        let mut nearest = with_body;
        for other in [in_spite, no_faster] {
            if other.distance_squared(wanted) < nearest.distance_squared(wanted) {
                nearest = other;
            }
        }
        nearest
    }

    pub fn allows(&self, place: Vec3, limit: Limit) -> bool {
        self.nearest_allowed(place, limit).distance(place) <= TOLERANCE
    }

    /// Notes where it ended the tick.
    pub fn arrive(&mut self, place: Vec3, limit: Limit) {
        self.was_yanked = !self.allows(place, limit);
        self.last_move = place - self.place.unwrap_or(place);
        self.place = Some(place);
    }
}
