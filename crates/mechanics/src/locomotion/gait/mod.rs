//! What the movement animation is doing, and what that does to the movement.

mod root_motion;
mod turn_to_move;

use glam::Vec2;

pub use super::data::gait::{
    AnimationSet, Gait, RootMotionParams, SpeedCurve, SpeedCurves, Start, StartDirection, Style,
    TurnToMoveParams,
};
pub use root_motion::fed_back;
pub(super) use turn_to_move::steer;

impl Gait {
    /// Eases the lean towards `target`.
    pub(super) fn lean_towards(&mut self, target: Vec2, dt: f32) {
        const HALF_LIFE: f32 = 0.1;
        const ARRIVED: f32 = 1e-6;
        self.lean += (target - self.lean) * crate::math::easing(HALF_LIFE, dt);

        // Easing alone never arrives, and ends in denormal numbers, which are slow to work with.
        for axis in 0..2 {
            if (target[axis] - self.lean[axis]).abs() < ARRIVED {
                self.lean[axis] = target[axis];
            }
        }
    }
}
