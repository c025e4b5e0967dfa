//! Slow `f64` geometry by other methods than the product's: linear algebra and plain search.

use glam::DVec3;

pub type Corners = [DVec3; 3];

/// Minimises a convex function on 0..1 by golden-section search.
pub fn minimum(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..45 {
        let reach = (high - low) * 0.618_034;
        if function(high - reach) < function(low + reach) {
            high = low + reach
        } else {
            low = high - reach
        }
    }
    function(low).min(function(high))
}

/// Solves the normal equations for the barycentric coordinates of `point`.
fn barycentric([a, b, c]: Corners, point: DVec3) -> (f64, f64) {
    let (u, v, w) = (b - a, c - a, point - a);
    let determinant = u.dot(u) * v.dot(v) - u.dot(v) * u.dot(v);
    let s = (v.dot(v) * w.dot(u) - u.dot(v) * w.dot(v)) / determinant;
    let t = (u.dot(u) * w.dot(v) - u.dot(v) * w.dot(u)) / determinant;
    (s, t)
}

pub fn point_distance(corners: Corners, point: DVec3) -> f64 {
    let [a, b, c] = corners;
    let (s, t) = barycentric(corners, point);
    if s >= 0.0 && t >= 0.0 && s + t <= 1.0 {
        return point.distance(a + (b - a) * s + (c - a) * t);
    }
    let to_edge = |p: DVec3, q: DVec3| {
        let along = (point - p).dot(q - p) / p.distance_squared(q).max(1e-300);
        point.distance(p.lerp(q, along.clamp(0.0, 1.0)))
    };
    to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a))
}

pub fn segment_distance(corners: Corners, a: DVec3, b: DVec3) -> f64 {
    if a == b {
        point_distance(corners, a)
    } else {
        minimum(|t| point_distance(corners, a.lerp(b, t)))
    }
}

/// The distance from a segment to the nearest triangle, or `limit` if that is less.
pub fn distance(triangles: &[Corners], a: DVec3, b: DVec3, limit: f64) -> f64 {
    let (least, greatest) = (a.min(b) - limit, a.max(b) + limit);
    let is_near = |[p, q, r]: &&Corners| {
        p.max(*q).max(*r).cmpge(least).all() && p.min(*q).min(*r).cmple(greatest).all()
    };
    triangles.iter().filter(is_near).map(|&t| segment_distance(t, a, b)).fold(limit, f64::min)
}

/// Whether the straight path from `from` to `to` passes through a triangle.
pub fn crosses(triangles: &[Corners], from: DVec3, to: DVec3) -> bool {
    distance(triangles, from, to, 1e-3) < 1e-5
}
