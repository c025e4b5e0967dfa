//! Keeps a capsule on the floor as that falls away, down a slope or a step.

use glam::Vec3;

use super::Mover;
use crate::collision::{Capsule, Collision, Hit};

/// How far past an edge its top is looked for, and from how far above, in metres.
const EDGE_MARGIN: f32 = 0.01;

impl<W: Collision + ?Sized> Mover<'_, W> {
    /// Moves `capsule` down onto a floor within `depth` below it, and returns it with that floor. A
    /// floor leans at most `max_slope` degrees from the unit vector `up`.
    pub fn snap(
        &self,
        capsule: Capsule,
        up: Vec3,
        depth: f32,
        max_slope: f32,
    ) -> Option<(Capsule, Hit)> {
        // A floor that it rests on is a skin away, and must be found at a depth of zero.
        let reach = depth + self.params.skin;
        let (moved, hit) = self.advance(capsule, -up * reach);
        let hit = hit?;
        let least_rise = libm::cosf(max_slope.to_radians());
        if hit.normal.dot(up) >= least_rise {
            return Some((capsule.moved(moved), hit));
        }

        // A round foot meets a step's edge at a steep angle. A ray just past the edge finds its top.
        let inwards = -hit.normal.reject_from_normalized(up).normalize_or_zero();
        let above = hit.point + (inwards + up) * EDGE_MARGIN;
        let top = self.world.ray(above, -up, 2.0 * EDGE_MARGIN, self.filter)?;
        if top.face_normal.dot(up) < least_rise {
            return None;
        }
        Some((capsule.moved(moved), Hit { face_normal: top.face_normal, ..hit }))
    }
}
