//! Danger from things that move: how soon a course would meet each of them.

use glam::Vec3;

use super::{Ball, Source};
use crate::lanes::*;

pub(super) struct Traffic<'a> {
    /// The drone, with its margin.
    pub me: Ball,
    pub near: &'a [(Source, Ball)],
    pub foresight: f32,
}

/// Something that moves, as seen from the drone.
struct Approach {
    offset: Vec3,
    velocity: Vec3,
    /// The square of its distance, less the square of that at which the two touch.
    outside: f32,
}

impl Traffic<'_> {
    /// For each course, which is `speed` along a direction: the worst danger, and its source.
    pub fn dangers(&self, directions: &[Vec3], speed: f32) -> Vec<(f32, Option<Source>)> {
        let mut dangers = Vec::with_capacity(directions.len());
        let others: Vec<_> = self.near.iter().map(|(_, other)| self.approach(other)).collect();
        dispatch!(Instructions::new(), simd => {
            for directions in directions.chunks(LANES) {
                let mut courses = Packed::default();
                for (lane, &direction) in directions.iter().enumerate() {
                    set_lane(&mut courses, lane, direction * speed);
                }
                let (worst, culprits) = self.worst(simd, Vectors::load(simd, &courses), &others);
                for lane in 0..directions.len() {
                    let culprit = self.near.get(culprits[lane] as usize);
                    dangers.push((worst[lane], culprit.map(|(source, _)| *source)));
                }
            }
        });
        dangers
    }

    pub fn danger(&self, course: Vec3) -> f32 {
        let mut worst = 0.0;
        for (_, other) in self.near {
            let Approach { offset, velocity, outside } = self.approach(other);
            let relative = course - velocity;
            let closing = offset.dot(relative);
            let discriminant = closing * closing - relative.length_squared() * outside;
            if closing > 0.0 && discriminant >= 0.0 {
                worst = f32::max(
                    worst,
                    1.0 - outside / ((closing + discriminant.sqrt()) * self.foresight),
                );
            }
        }
        worst
    }

    fn approach(&self, other: &Ball) -> Approach {
        let offset = other.position - self.me.position;
        let radius = self.me.radius + other.radius;
        let outside = (offset.length_squared() - radius * radius).max(0.0);
        Approach { offset, velocity: other.velocity, outside }
    }

    /// [`Self::danger`] for eight courses, and the index of what each is from.
    #[inline(always)]
    fn worst<S: Simd>(
        &self,
        simd: S,
        courses: Vectors<S>,
        others: &[Approach],
    ) -> (Floats<S>, Floats<S>) {
        let mut worst = splat(simd, 0.0);
        let mut culprits = splat(simd, f32::MAX);
        for (index, other) in others.iter().enumerate() {
            let relative = courses - Vectors::splat(simd, other.velocity);
            let closing = relative.along(other.offset);
            let discriminant = closing * closing - relative.dot(relative) * other.outside;
            let meets = closing.simd_gt(0.0) & discriminant.simd_ge(0.0);
            if bits(meets) == 0 {
                continue;
            }
            let time =
                splat(simd, other.outside) / ((closing + discriminant.sqrt()) * self.foresight);
            let danger = splat(simd, 1.0) - time;
            let is_worse = meets & danger.simd_gt(worst);
            worst = is_worse.select(danger, worst);
            culprits = is_worse.select(splat(simd, index as f32), culprits);
        }
        (worst, culprits)
    }
}
