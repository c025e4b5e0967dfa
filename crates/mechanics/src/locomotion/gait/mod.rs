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
        self.lean += (target - self.lean) * crate::math::easing(HALF_LIFE, dt);
    }
}
