//! Closest points between a point or a segment and a triangle.
//!
//! Like the sweeps, these work in `f64` with the query at the origin, so that their error does not
//! grow with the size of the triangle or its distance from the level's origin.

use glam::{DVec3, Vec3};

/// A triangle in coordinates local to a query.
#[derive(Clone, Copy)]
pub(super) struct LocalTriangle {
    pub corners: [DVec3; 3],
    /// Unit length, on the side that the winding gives.
    pub normal: DVec3,
}

impl LocalTriangle {
    #[inline]
    pub fn new(corners: [Vec3; 3], origin: Vec3) -> Self {
        let local = |corner: usize| corners[corner].as_dvec3() - origin.as_dvec3();
        let corners @ [a, b, c] = [local(0), local(1), local(2)];
        Self { corners, normal: (b - a).cross(c - a).normalize_or(DVec3::Y) }
    }

    pub fn seen_from(&self, point: DVec3) -> Self {
        Self { corners: self.corners.map(|corner| corner - point), normal: self.normal }
    }

    pub fn edges(&self) -> [(DVec3, DVec3); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }

    /// Signed distance of `point` from the triangle's plane.
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// Whether `point` lies straight above or below the triangle.
    #[inline]
    pub fn covers(&self, point: DVec3) -> bool {
        let ([a, b, c], normal) = (self.corners, self.normal);
        let is_inside = |from: DVec3, to: DVec3| (to - from).cross(point - from).dot(normal) >= 0.0;
        // No branch, since which edge fails cannot be predicted.
        is_inside(a, b) & is_inside(b, c) & is_inside(c, a)
    }

    /// The normal on the side that `direction` points to.
    pub fn normal_towards(&self, direction: DVec3) -> DVec3 {
        if self.normal.dot(direction) < 0.0 { -self.normal } else { self.normal }
    }

    /// The point of the triangle nearest to the origin.
    pub fn nearest(&self) -> DVec3 {
        if self.covers(DVec3::ZERO) {
            return self.normal * -self.height(DVec3::ZERO);
        }
        self.nearest_on_edges()
    }

    fn nearest_on_edges(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        shorter(
            shorter(nearest_on_segment(a, b), nearest_on_segment(b, c)),
            nearest_on_segment(c, a),
        )
    }

    /// The nearest approach to the segment from the origin to `axis`.
    pub fn approach(&self, axis: DVec3) -> Approach {
        let (start, end) = (self.height(DVec3::ZERO), self.height(axis));
        let out_of_plane = if start + end < 0.0 { -self.normal } else { self.normal };
        if start * end < 0.0 {
            let point = axis * (start / (start - end));
            if self.covers(point) {
                // Pierced: the way out is to withdraw the shorter end.
                return Approach {
                    distance: -start.abs().min(end.abs()),
                    point,
                    normal: out_of_plane,
                };
            }
        }

        // An axis that leads away from the face under its start, as a body's does from a floor, is
        // nearest there.
        let is_over_face = self.covers(DVec3::ZERO);
        let leads_away = start * end > 0.0 && end.abs() > start.abs() + 1e-3;
        let mut point = if is_over_face { self.normal * -start } else { self.nearest_on_edges() };
        let mut apart = -point;
        if axis != DVec3::ZERO && !(is_over_face && leads_away) {
            let from_start = apart.length_squared();
            let mut offer = |on_axis: DVec3, on_triangle: DVec3| {
                if on_axis.distance_squared(on_triangle) < apart.length_squared() {
                    point = on_triangle;
                    apart = on_axis - on_triangle;
                }
            };
            // An end that is further even from the plane, as a head is from a floor, cannot be nearer.
            if end * end <= 1.000_001 * from_start + 1e-12 {
                offer(axis, axis + self.seen_from(axis).nearest());
            }
            for (from, to) in self.edges() {
                let (on_axis, on_edge) = between_segments(axis, from, to);
                offer(on_axis, on_edge);
            }
        }
        let distance = apart.length();
        let normal = if distance > 1e-9 { apart / distance } else { out_of_plane };
        Approach { distance, point, normal }
    }
}

pub(super) struct Approach {
    /// Negative when the segment passes through the triangle.
    pub distance: f64,
    /// On the triangle.
    pub point: DVec3,
    /// From the triangle to the segment.
    pub normal: DVec3,
}

/// The point of a triangle nearest to `origin`, relative to `origin`.
pub(crate) fn nearest_on_triangle(corners: [Vec3; 3], origin: Vec3) -> DVec3 {
    LocalTriangle::new(corners, origin).nearest()
}

/// The point of a segment nearest to the origin.
#[inline]
pub(crate) fn nearest_on_segment(from: DVec3, to: DVec3) -> DVec3 {
    let along = to - from;
    from + along * fraction(-from.dot(along), along.length_squared())
}

/// The nearest points of the segment from the origin to `axis` and the one from `from` to `to`.
#[inline]
fn between_segments(axis: DVec3, from: DVec3, to: DVec3) -> (DVec3, DVec3) {
    let edge = to - from;
    let common = axis.cross(edge);
    let guess = axis * fraction(from.cross(edge).dot(common), common.length_squared());
    let on_edge = guess + nearest_on_segment(from - guess, to - guess);
    (axis * fraction(on_edge.dot(axis), axis.length_squared()), on_edge)
}

fn fraction(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 }
}

fn shorter(a: DVec3, b: DVec3) -> DVec3 {
    if b.length_squared() < a.length_squared() { b } else { a }
}
