//! Every drone, indexed by place, so that ten times the drones is ten times the work.

use glam::Vec3;

use super::Ball;
use crate::collision::Points;

/// Balls that can be looked up by place.
#[derive(Clone, Debug)]
pub struct Crowd {
    balls: Vec<Ball>,
    points: Points,
    top_speed: f32,
    largest: f32,
}

impl Crowd {
    /// Indexes them as they are now.
    pub fn new(balls: impl IntoIterator<Item = Ball>) -> Self {
        let balls: Vec<_> = balls.into_iter().collect();
        let points = Points::new(&balls.iter().map(|ball| ball.position).collect::<Vec<_>>());
        let top_speed = balls.iter().map(|ball| ball.velocity.length()).fold(0.0, f32::max);
        let largest = balls.iter().map(|ball| ball.radius).fold(0.0, f32::max);
        Self { balls, points, top_speed, largest }
    }

    /// All of them, in the order given.
    pub fn balls(&self) -> &[Ball] {
        &self.balls
    }

    /// In order, the index of each that could come within `range` of `point` in `seconds`, and of
    /// some that come a little less near.
    pub fn near(&self, point: Vec3, range: f32, seconds: f32) -> Vec<usize> {
        // The margin covers rounding.
        let reach = 1.001 * (range + self.largest + seconds * self.top_speed) + 0.02;
        self.points.within(point, reach)
    }
}
