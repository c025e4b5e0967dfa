//! The nearest point that a set of planes allows. It serves both velocities and push-outs.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use crate::polygon::HalfSpace;

/// The velocity nearest to `velocity` that goes into none of the planes with these unit normals.
pub fn clip_velocity(velocity: Vec3, normals: impl IntoIterator<Item = Vec3>) -> Vec3 {
    let planes: SmallVec<[_; 8]> =
        normals.into_iter().map(|n| HalfSpace { normal: n.as_dvec3(), offset: 0.0 }).collect();
    let velocity = velocity.as_dvec3();
    nearest_allowed(velocity, &planes, 5e-7 * velocity.length()).unwrap_or(DVec3::ZERO).as_vec3()
}

/// The normal of the one slope that would hold a body up as these surfaces do together.
///
/// It is the direction of their reaction to gravity. Two steep faces that make a level valley give
/// `up`. Surfaces that bear no weight give zero.
pub(crate) fn support_normal(up: Vec3, normals: impl IntoIterator<Item = Vec3>) -> Vec3 {
    let reaction = up + clip_velocity(-up, normals);
    if reaction.length() < 1e-3 {
        return Vec3::ZERO;
    }
    reaction.normalize()
}

/// The point nearest to `wanted` inside every half-space, if there is one.
///
/// In three dimensions it lies on at most three planes, so trying each plane, each crease and each
/// corner covers any number of them, and their order does not matter.
pub(crate) fn nearest_allowed(wanted: DVec3, planes: &[HalfSpace], slack: f64) -> Option<DVec3> {
    let allowed = |point: DVec3| planes.iter().all(|plane| plane.depth(point) >= -slack);
    if allowed(wanted) {
        return Some(wanted);
    }
    let mut best: Option<DVec3> = None;
    let mut offer = |point: DVec3| {
        let nearer = |best: DVec3| point.distance_squared(wanted) < best.distance_squared(wanted);
        if best.is_none_or(nearer) && allowed(point) {
            best = Some(point);
        }
    };
    for (i, first) in planes.iter().enumerate() {
        let on_plane = onto(first, wanted, first.normal);
        on_plane.into_iter().for_each(&mut offer);
        for (j, second) in planes.iter().enumerate().skip(i + 1) {
            let crease = first.normal.cross(second.normal);
            let on_crease =
                on_plane.and_then(|point| onto(second, point, crease.cross(first.normal)));
            let Some(on_crease) = on_crease else { continue };
            offer(on_crease);
            planes[j + 1..]
                .iter()
                .filter_map(|third| onto(third, on_crease, crease))
                .for_each(&mut offer);
        }
    }
    best
}

/// Where the line through `point` along `direction` meets the plane.
fn onto(plane: &HalfSpace, point: DVec3, direction: DVec3) -> Option<DVec3> {
    let rate = plane.normal.dot(direction);
    (rate.abs() > 1e-10).then(|| point - direction * (plane.depth(point) / rate))
}
