//! One mesh of a world, as a query sees it.

use glam::Vec3;

use super::mesh::Block;
use super::{BodyId, Capsule, Mesh, Pose, Surface, Triangle};
use crate::lanes::Instructions;

#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub mesh: &'a Mesh,
    pub body: BodyId,
    /// The level has none.
    pub pose: Option<Pose>,
    pub instructions: Instructions,
}

impl Placed<'_> {
    /// A triangle where it now is in the world.
    #[inline(always)]
    pub fn triangle(&self, block: &Block, lane: usize) -> Triangle {
        let mut corners = block.triangle(lane);
        if let Some(pose) = &self.pose {
            corners = moved(corners, pose);
        }
        Triangle { corners, surface: Surface { body: self.body, triangle: block.indices[lane] } }
    }

    /// How far rounding may move a point near this one, on its way into the mesh's coordinates.
    pub fn rounding(&self, point: Vec3) -> f32 {
        let Some(pose) = self.pose else { return 0.0 };
        2e-6 * (point.abs().max_element() + pose.position.abs().max_element())
    }

    pub fn point_in_body(&self, point: Vec3) -> Vec3 {
        self.pose.map_or(point, |pose| pose.body_from_world(point))
    }

    pub fn direction_in_body(&self, direction: Vec3) -> Vec3 {
        self.pose.map_or(direction, |pose| pose.rotation.conjugate() * direction)
    }

    /// A capsule in the mesh's own coordinates, grown past the rounding of `f32`.
    #[inline]
    pub fn padded_in_body(&self, capsule: Capsule) -> Capsule {
        let size = capsule.a.abs().max(capsule.b.abs()).max_element() + capsule.radius.abs();
        let radius = capsule.radius + 2e-5 + 1e-6 * size + self.rounding(capsule.a);
        Capsule { a: self.point_in_body(capsule.a), b: self.point_in_body(capsule.b), radius }
    }
}

/// It is kept out of line, so that the level's own triangles do not pay for it.
#[inline(never)]
fn moved(corners: [Vec3; 3], pose: &Pose) -> [Vec3; 3] {
    corners.map(|corner| pose.world_from_body(corner))
}
