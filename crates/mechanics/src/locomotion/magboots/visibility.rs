//! Which parts of some triangles can be seen from the origin, found by clipping and not by casts.

use glam::{DVec3, Vec3};

use crate::collision::{Surface, Triangle, nearest_on_triangle};
use crate::polygon::{HalfSpace, area};

/// Surfaces closer together than this are one surface, which the earlier triangle stands for.
const COPLANAR: f64 = 1e-4;
/// Scraps smaller than this, in square metres, are rounding.
const SLIVER: f64 = 1e-9;
/// Only this many triangles, the largest as seen from the origin, hide others. The work is
/// triangles times blockers, and this keeps it linear on very dense meshes.
const MAX_BLOCKERS: usize = 256;

/// A triangle relative to the origin, wound counter-clockwise as seen from there.
pub(super) struct Face {
    pub surface: Surface,
    pub corners: [DVec3; 3],
    /// Towards the origin.
    pub normal: DVec3,
    /// From the origin to the triangle's plane.
    pub height: f64,
    /// From the origin to the triangle's nearest point.
    pub distance: f64,
    /// The three planes through the origin and an edge, facing inwards.
    sides: [HalfSpace; 3],
}

impl Face {
    pub fn new(triangle: &Triangle, origin: Vec3) -> Self {
        let [a, mut b, mut c] =
            triangle.corners.map(|corner| corner.as_dvec3() - origin.as_dvec3());
        if (b - a).cross(c - a).dot(a) > 0.0 {
            std::mem::swap(&mut b, &mut c);
        }
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
        let side = |from: DVec3, to: DVec3| HalfSpace {
            normal: to.cross(from).normalize_or_zero(),
            offset: 0.0,
        };
        Self {
            surface: triangle.surface,
            corners: [a, b, c],
            normal,
            height: -normal.dot(a),
            distance: nearest_on_triangle(triangle.corners, origin).length(),
            sides: [side(a, b), side(b, c), side(c, a)],
        }
    }

    pub fn is_edge_on(&self) -> bool {
        self.height <= 2.0 * COPLANAR
    }

    /// The parts of this face that none of `blockers` covers, as convex polygons.
    pub fn visible_parts(&self, blockers: &[&Face]) -> Vec<Vec<DVec3>> {
        let mut parts = vec![self.corners.to_vec()];
        for blocker in blockers.iter().filter(|blocker| blocker.surface != self.surface) {
            // A blocker's shadow is what lies behind its plane and inside its three sides.
            let bias = if blocker.surface < self.surface { -COPLANAR } else { COPLANAR };
            let behind = HalfSpace { normal: -blocker.normal, offset: blocker.height + bias };
            let shadow = [behind, blocker.sides[0], blocker.sides[1], blocker.sides[2]];
            if !is_outside(&self.corners, &shadow) {
                parts = parts.into_iter().flat_map(|part| subtract(part, &shadow)).collect();
                if parts.is_empty() {
                    break;
                }
            }
        }
        parts
    }
}

/// The faces that may hide others, those that hide most first.
pub(super) fn blockers(faces: &[Face]) -> Vec<&Face> {
    let apparent_size = |face: &Face| {
        let distance = face.distance.max(COPLANAR);
        area(&face.corners) * face.height / (distance * distance * distance)
    };
    let mut sized: Vec<_> =
        faces.iter().filter(|face| !face.is_edge_on()).map(|f| (apparent_size(f), f)).collect();
    sized.sort_by(|a, b| b.0.total_cmp(&a.0));
    let crowded = sized.len() > MAX_BLOCKERS;
    let mut chosen = Vec::new();
    for (_, face) in sized {
        // A face that is hidden itself hides nothing new, so it need not use up a place.
        if chosen.len() < MAX_BLOCKERS && !(crowded && face.visible_parts(&chosen).is_empty()) {
            chosen.push(face);
        }
    }
    chosen
}

/// Whether one plane has all of `polygon` outside it. A quick test, which may miss.
fn is_outside(polygon: &[DVec3], shadow: &[HalfSpace; 4]) -> bool {
    shadow.iter().any(|plane| polygon.iter().all(|&corner| plane.depth(corner) <= 1e-9))
}

/// Cuts `polygon` into the convex parts that are outside `shadow`.
fn subtract(polygon: Vec<DVec3>, shadow: &[HalfSpace; 4]) -> Vec<Vec<DVec3>> {
    if is_outside(&polygon, shadow) {
        return vec![polygon];
    }
    let mut lit = Vec::new();
    let mut rest = polygon.clone();
    for plane in shadow {
        lit.push(plane.flipped().clip(&rest));
        rest = plane.clip(&rest);
    }
    // A shadow that only grazes it is not worth the pieces.
    if area(&rest) < SLIVER {
        return vec![polygon];
    }
    lit.retain(|part| area(part) >= SLIVER);
    lit
}
