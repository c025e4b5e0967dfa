//! Cheap tests that rule out what a sweep cannot meet. They never change an answer.

use glam::{Vec3, Vec3A};
use wide::f32x4;

use super::Capsule;
use super::tree::Boxes;

/// A capsule's bounding box on its way along a line.
pub(super) struct SweptBox {
    /// By axis: its side that leads, and its side that trails.
    sides: [[f32; 2]; 3],
    /// By axis: which corner of a box it meets first.
    near_corner: [usize; 3],
    inverse_direction: Vec3,
}

impl SweptBox {
    pub fn new(Capsule { a, b, radius }: Capsule, direction: Vec3) -> Self {
        let (least, greatest) = (a.min(b) - radius, a.max(b) + radius);
        // Finite, because zero times infinity would be NaN.
        let inverse_direction = direction.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        let near_corner = [0, 1, 2].map(|axis| usize::from(inverse_direction[axis] < 0.0));
        let sides = [0, 1, 2].map(|axis| match near_corner[axis] {
            0 => [greatest[axis], least[axis]],
            _ => [least[axis], greatest[axis]],
        });
        Self { sides, near_corner, inverse_direction }
    }

    /// How far it goes before it meets each box, rounded down. Infinity is never.
    #[inline]
    pub fn distances(&self, boxes: &Boxes) -> f32x4 {
        let (mut first, mut last) = (f32x4::ZERO, f32x4::splat(f32::MAX));
        for axis in 0..3 {
            let ([leading, trailing], near) = (self.sides[axis], self.near_corner[axis] & 1);
            first = first
                .fast_max((boxes.corners[near][axis] - leading) * self.inverse_direction[axis]);
            last = last.fast_min(
                (boxes.corners[1 - near][axis] - trailing) * self.inverse_direction[axis],
            );
        }
        let first = first * 0.999_999;
        first.simd_le(last).select(first, f32x4::splat(f32::INFINITY))
    }
}

/// The space that a capsule sweeps.
pub(super) struct Corridor {
    start: Vec3A,
    axis: Vec3A,
    direction: Vec3A,
    radius: f32,
}

impl Corridor {
    pub fn new(Capsule { a, b, radius }: Capsule, direction: Vec3) -> Self {
        Self { start: a.into(), axis: (b - a).into(), direction: direction.into(), radius }
    }

    /// False only if a plane parts the triangle from the first `reach` metres of it.
    pub fn may_meet(&self, corners: [Vec3; 3], reach: f32) -> bool {
        let [a, b, c] = corners.map(|corner| Vec3A::from(corner) - self.start);
        let lanes = |vectors: [Vec3A; 4]| {
            [0, 1, 2].map(|axis| f32x4::from_array(vectors.map(|it| it[axis])))
        };
        let size = a.abs().max(b.abs()).max(c.abs()).max(self.axis.abs()).max_element();
        let radius = self.radius + 1e-5 * (size + reach) + 1e-6;
        let parts = |[x, y, z]: [f32x4; 3]| {
            let along = |vector: Vec3A| x * vector.x + y * vector.y + z * vector.z;
            let ([a, b, c], axis, travel) =
                ([a, b, c].map(along), along(self.axis), along(self.direction * reach));
            let ahead = a.fast_min(b).fast_min(c)
                - axis.fast_max(f32x4::ZERO)
                - travel.fast_max(f32x4::ZERO);
            let behind = axis.fast_min(f32x4::ZERO) + travel.fast_min(f32x4::ZERO)
                - a.fast_max(b).fast_max(c);
            ahead.fast_max(behind).simd_gt((x * x + y * y + z * z).sqrt() * radius + 1e-15).any()
        };
        // Seen along the direction, the sides of the triangle and of the capsule.
        let ([x, y, z], ahead) = (lanes([b - a, c - b, a - c, self.axis]), self.direction);
        if parts([y * ahead.z - z * ahead.y, z * ahead.x - x * ahead.z, x * ahead.y - y * ahead.x])
        {
            return false;
        }
        let (middle, end) = ((a + b + c) / 3.0, ahead * reach);
        let past_axis = |point: Vec3A| {
            point
                - self.axis
                    * (point.dot(self.axis) / self.axis.length_squared().max(1e-12)).clamp(0.0, 1.0)
        };
        !parts(lanes([(b - a).cross(c - a), ahead, past_axis(middle), past_axis(middle - end)]))
    }
}
