//! Closed-form first contact of a ray, sphere or capsule with one triangle.
//!
//! The shape starts at the origin. Each pair of features that can touch first (face, edge or corner
//! against end sphere or side) is a linear or quadratic equation in the distance travelled.

use glam::{DVec3, Vec3};

use super::closest::LocalTriangle;
use super::{Hit, Surface};

/// A start overlap counts as a hit only if the move goes deeper at more than this rate.
const GOING_DEEPER: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Touch {
    distance: f64,
    point: DVec3,
    normal: DVec3,
}

/// Keeps the earliest of the hits offered to it, whatever order they come in.
#[derive(Clone, Copy)]
pub(super) struct FirstHit {
    pub hit: Option<Hit>,
    length: f32,
}

impl FirstHit {
    pub fn within(length: f32) -> Self {
        Self { hit: None, length }
    }

    /// No touch further than this can win. It leaves room for ties.
    pub fn reach(&self) -> f32 {
        self.hit.map_or(self.length, |hit| self.length.min(hit.distance * 1.000_001 + 1e-9))
    }

    pub fn offer(
        &mut self,
        touch: Touch,
        triangle: &LocalTriangle,
        origin: Vec3,
        surface: Surface,
    ) {
        if self.hit.is_some_and(|best| best.distance < touch.distance as f32) {
            return;
        }
        let hit = Hit {
            distance: touch.distance as f32,
            point: (origin.as_dvec3() + touch.point).as_vec3(),
            normal: touch.normal.as_vec3(),
            face_normal: triangle.normal_towards(touch.normal).as_vec3(),
            surface,
        };
        // Triangles that share the touched edge tie. The one that faces the shape describes it best.
        let rank =
            |hit: &Hit| (hit.distance, hit.normal.distance_squared(hit.face_normal), hit.surface);
        if self.hit.is_none_or(|best| rank(&hit) < rank(&best)) {
            self.hit = Some(hit);
        }
    }
}

pub(super) fn ray(triangle: &LocalTriangle, direction: DVec3, reach: f64) -> Option<Touch> {
    // Neighbours compute a shared edge's side with opposite signs exactly, so no ray slips between.
    let sides = triangle.edges().map(|(from, to)| from.cross(to).dot(direction));
    if sides.iter().any(|&side| side < 0.0) && sides.iter().any(|&side| side > 0.0) {
        return None;
    }
    let distance = -triangle.height(DVec3::ZERO) / triangle.normal.dot(direction);
    (0.0..=reach).contains(&distance).then(|| Touch {
        distance,
        point: direction * distance,
        normal: triangle.normal_towards(-direction),
    })
}

/// Sweeps the capsule from the origin to `axis`, which is a sphere if `axis` is zero. `starts_clear`
/// spares a test, if it is known not to overlap the triangle at first.
pub(super) fn capsule(
    triangle: &LocalTriangle,
    axis: DVec3,
    radius: f64,
    direction: DVec3,
    reach: f64,
    starts_clear: bool,
) -> Option<Touch> {
    let (start, end) = (triangle.height(DVec3::ZERO), triangle.height(axis));
    let clearance = if start * end > 0.0 { start.abs().min(end.abs()) - radius } else { -radius };
    if clearance > 0.0 {
        let closing = -start.signum() * triangle.normal.dot(direction);
        if clearance > closing * reach {
            return None;
        }
    } else if !starts_clear {
        let approach = triangle.approach(axis);
        if approach.distance <= radius {
            // Distance between convex shapes is convex in time: not closing now means never.
            let touch = Touch { distance: 0.0, point: approach.point, normal: approach.normal };
            return (approach.normal.dot(direction) < -GOING_DEEPER).then_some(touch);
        }
    }

    let mut first = Earliest { touch: None, reach, radius, direction };
    if axis == DVec3::ZERO {
        first.end_sphere(triangle, DVec3::ZERO);
        return first.touch;
    }

    // The end that is nearer to the plane goes first. If it meets the face, nothing can come sooner.
    let [lead, trail] =
        if end.abs() < start.abs() - 1e-6 { [axis, DVec3::ZERO] } else { [DVec3::ZERO, axis] };
    let meets_face = first.end_sphere(triangle, lead);
    if !(meets_face && clearance > 0.0 && (end - start).abs() > 1e-6) {
        first.end_sphere(triangle, trail);
        for (from, to) in triangle.edges() {
            first.side_on_corner(axis, from);
            first.side_on_edge(axis, from, to);
        }
    }
    first.touch
}

/// The earliest touch between pairs of features, for a shape that starts clear of the triangle.
struct Earliest {
    touch: Option<Touch>,
    reach: f64,
    radius: f64,
    direction: DVec3,
}

impl Earliest {
    fn offer(&mut self, distance: f64, point: DVec3, on_axis: DVec3) {
        if distance <= self.reach {
            let normal =
                (on_axis + self.direction * distance - point).normalize_or(-self.direction);
            self.touch = Some(Touch { distance, point, normal });
            self.reach = distance;
        }
    }

    /// Returns whether it meets the face.
    fn end_sphere(&mut self, triangle: &LocalTriangle, center: DVec3) -> bool {
        let height = triangle.height(center);
        if height.abs() > self.radius {
            let normal = triangle.normal * height.signum();
            let closing = -normal.dot(self.direction);
            let distance = (height.abs() - self.radius) / closing;
            if closing <= 0.0 || distance > self.reach {
                return false;
            }
            let point = center + self.direction * distance - normal * self.radius;
            if triangle.covers(point) {
                self.touch = Some(Touch { distance, point, normal });
                self.reach = distance;
                return true;
            }
        }
        for (from, to) in triangle.edges() {
            let cylinder = enter_cylinder(center - from, self.direction, to - from, self.radius);
            if let Some((distance, along)) = cylinder {
                self.offer(distance, from + (to - from) * along, center);
            }
            if let Some(distance) = enter_ball(center - from, self.direction, self.radius) {
                self.offer(distance, from, center);
            }
        }
        false
    }

    /// Seen from the capsule, the corner is a ray that travels backwards into its side.
    fn side_on_corner(&mut self, axis: DVec3, corner: DVec3) {
        if let Some((distance, along)) = enter_cylinder(corner, -self.direction, axis, self.radius)
        {
            self.offer(distance, corner, axis * along);
        }
    }

    /// Two skew lines touch when they are one radius apart along their common perpendicular.
    fn side_on_edge(&mut self, axis: DVec3, from: DVec3, to: DVec3) {
        let edge = to - from;
        let common = axis.cross(edge);
        let common_squared = common.length_squared();
        if common_squared <= 1e-18 * axis.length_squared() * edge.length_squared() {
            return; // Parallel: an end sphere or a corner touches at the same moment.
        }
        // These three are scaled by the length of `common`.
        let apart = from.dot(common).abs();
        let closing = self.direction.dot(common) * from.dot(common).signum();
        let clearance = apart - self.radius * common_squared.sqrt();
        if (clearance <= 0.0) | (closing <= 0.0) | (clearance > 1.000_001 * closing * self.reach) {
            return;
        }
        let distance = clearance / closing;
        let offset = from - self.direction * distance;
        let along_axis = offset.cross(edge).dot(common) / common_squared;
        let along_edge = offset.cross(axis).dot(common) / common_squared;
        if (0.0..=1.0).contains(&along_axis) & (0.0..=1.0).contains(&along_edge) {
            self.offer(distance, from + edge * along_edge, axis * along_axis);
        }
    }
}

/// When a point at `start`, outside a ball round the origin, enters it.
#[inline]
fn enter_ball(start: DVec3, velocity: DVec3, radius: f64) -> Option<f64> {
    let outside = start.length_squared() - radius * radius;
    first_root(velocity.length_squared(), -start.dot(velocity), outside)
}

/// When a point enters the side of the cylinder from the origin to `axis`, and how far along it.
#[inline]
fn enter_cylinder(start: DVec3, velocity: DVec3, axis: DVec3, radius: f64) -> Option<(f64, f64)> {
    // A cross product with the axis drops what lies along it, and scales the rest by its length.
    let length_squared = axis.length_squared();
    let offset = start.cross(axis);
    let drift = velocity.cross(axis);
    let outside = offset.length_squared() - radius * radius * length_squared;
    let time = first_root(drift.length_squared(), -offset.dot(drift), outside)?;
    let along = (start + velocity * time).dot(axis);
    if along < 0.0 || along > length_squared {
        return None;
    }
    Some((time, along / length_squared))
}

/// The first time from now at which `outside - 2 closing t + speed_squared t²` is zero.
#[inline]
fn first_root(speed_squared: f64, closing: f64, outside: f64) -> Option<f64> {
    let discriminant = closing * closing - speed_squared * outside;
    // One branch and not three, since which test fails cannot be predicted.
    if (outside >= 0.0) & (closing > 0.0) & (discriminant >= 0.0) {
        // This form of the smaller root does not cancel, and holds as the speed goes to zero.
        return Some(outside / (closing + discriminant.sqrt()));
    }
    None
}
