//! Rotations built on `libm`, whose results do not depend on the platform's maths library.

use std::sync::OnceLock;

use glam::{DMat3, DVec3, Mat3, Quat, Vec3, dvec3};

/// Turns about X, then Y, then Z, by so many degrees each, as a scene file does.
pub fn rotation_matrix(degrees: [f64; 3]) -> DMat3 {
    let [(sx, cx), (sy, cy), (sz, cz)] = degrees.map(|angle| libm::sincos(angle.to_radians()));
    let about_x = DMat3::from_cols(DVec3::X, dvec3(0.0, cx, sx), dvec3(0.0, -sx, cx));
    let about_y = DMat3::from_cols(dvec3(cy, 0.0, -sy), DVec3::Y, dvec3(sy, 0.0, cy));
    let about_z = DMat3::from_cols(dvec3(cz, sz, 0.0), dvec3(-sz, cz, 0.0), DVec3::Z);
    about_z * about_y * about_x
}

/// A right-handed turn of `radians` about the unit vector `axis`.
pub fn axis_angle(axis: Vec3, radians: f32) -> Quat {
    let (sin, cos) = libm::sincosf(radians * 0.5);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// Another name for [`axis_angle`].
pub fn turn_about(axis: Vec3, radians: f32) -> Quat {
    axis_angle(axis, radians)
}

/// The angle between two vectors in radians. Unlike `acos`, it stays accurate near zero.
pub fn angle_between(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b))
}

/// The rotation whose +Y is `up` and whose -Z is as near to `forward` as that allows.
pub fn facing(up: Vec3, forward: Vec3) -> Quat {
    let up = up.normalize_or(Vec3::Y);
    let right = forward.normalize_or_zero().cross(up);
    let right = if right.length() > 1e-4 { right.normalize() } else { up.any_orthonormal_vector() };
    Quat::from_mat3(&Mat3::from_cols(right, up, right.cross(up))).normalize()
}

/// `count` unit vectors spread evenly over the sphere, on a Fibonacci spiral from +Y to -Y.
pub fn sphere_directions(count: u32) -> Vec<Vec3> {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    // Fans ask for these on every tick, and the turn of each does not depend on how many there are.
    let turn = |index: u32| libm::sincos(GOLDEN_ANGLE * f64::from(index));
    static TURNS: OnceLock<Vec<(f64, f64)>> = OnceLock::new();
    let turns = TURNS.get_or_init(|| (0..1024).map(turn).collect());
    (0..count)
        .map(|index| {
            let y = 1.0 - (2.0 * f64::from(index) + 1.0) / f64::from(count);
            let ring = (1.0 - y * y).sqrt();
            let (sin, cos) = turns.get(index as usize).copied().unwrap_or_else(|| turn(index));
            Vec3::new((ring * cos) as f32, y as f32, (ring * sin) as f32)
        })
        .collect()
}

/// The part of `vector` that lies in the plane with this unit `normal`.
pub fn project_on_plane(vector: Vec3, normal: Vec3) -> Vec3 {
    vector - normal * vector.dot(normal)
}

/// Another name for [`project_on_plane`].
pub fn across(vector: Vec3, axis: Vec3) -> Vec3 {
    project_on_plane(vector, axis)
}

/// The turn about `vector` by its length in radians.
pub fn turn_by(vector: Vec3) -> Quat {
    turn_about(vector.normalize_or(Vec3::Y), vector.length())
}

/// The inverse of [`turn_by`], the short way round, so `rotation` and `-rotation` give the same.
pub fn rotation_vector(rotation: Quat) -> Vec3 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    rotation.xyz().normalize_or_zero() * (2.0 * libm::atan2f(rotation.xyz().length(), rotation.w))
}

/// The shortest turn that points `from` along `to`.
pub fn turn_between(from: Vec3, to: Vec3) -> Quat {
    let any = from.normalize_or(Vec3::Y).any_orthonormal_vector();
    turn_about(from.cross(to).normalize_or(any), angle_between(from, to))
}

/// This share of the shortest arc from one rotation to another.
#[inline]
pub fn turn_towards(from: Quat, to: Quat, share: f32) -> Quat {
    // Under 3.6 degrees apart, the chord is within a ten-thousandth of a degree of the arc.
    if from.dot(to).abs() > 0.9995 {
        return from.lerp(to, share);
    }
    from * turn_by(rotation_vector(from.conjugate() * to) * share)
}

/// Moves `value` towards `wanted` for `dt` seconds, at a rate of 1 in `time`.
pub fn approach(value: f32, wanted: f32, time: f32, dt: f32) -> f32 {
    let step = dt / time.max(1e-6);
    wanted.max(value - step).min(value + step)
}

/// The share of a gap that closes in `dt` seconds, if half of it closes in `half_life`.
pub(crate) fn easing(half_life: f32, dt: f32) -> f32 {
    1.0 - libm::exp2f(-dt / half_life.max(1e-6))
}

/// Goes from 0 to 1 as `progress` does, starting and ending at rest.
pub fn smooth_step(progress: f32) -> f32 {
    let progress = progress.clamp(0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}

/// No direction is further than this, in radians, from the nearest of `count` [`sphere_directions`].
pub(crate) fn covering_angle(count: usize) -> f32 {
    2.8 / (count.max(4) as f32).sqrt()
}

/// When a point that leaves the origin at `velocity` is first inside a sphere, if it ever is.
pub(crate) fn enter_sphere(center: Vec3, radius: f32, velocity: Vec3) -> Option<f32> {
    let (outside, closing) = (center.length_squared() - radius * radius, center.dot(velocity));
    if outside <= 0.0 {
        return Some(0.0);
    }
    let discriminant = closing * closing - velocity.length_squared() * outside;
    (closing > 0.0 && discriminant >= 0.0).then(|| outside / (closing + discriminant.sqrt()))
}

/// The index of the least value, and of the first if several tie.
pub(crate) fn least(values: impl Iterator<Item = f32>) -> Option<usize> {
    values.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
