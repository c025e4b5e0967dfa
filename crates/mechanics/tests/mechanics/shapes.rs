//! Small levels.

use glam::{Quat, Vec3, vec3};
use quarterstep_mechanics::collision::{Capsule, Mesh};
use quarterstep_mechanics::math::turn_about;
use rand::Rng;

use crate::oracle;

pub type Soup = Vec<[Vec3; 3]>;

pub fn quad(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> Soup {
    vec![[a, b, c], [a, c, d]]
}

/// The six faces of a box. It serves as a room too, since triangles are two-sided.
pub fn block(least: [f32; 3], greatest: [f32; 3]) -> Soup {
    let corner = |bits: usize| {
        Vec3::from_array([0, 1, 2].map(|i| if bits >> i & 1 == 1 { greatest[i] } else { least[i] }))
    };
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
        .into_iter()
        .flat_map(|[a, b, c, d]| quad(corner(a), corner(b), corner(c), corner(d)))
        .collect()
}

/// A slab whose top is at y = 0.
pub fn floor(half: f32) -> Soup {
    block([-half, -1.0, -half], [half, 0.0, half])
}

/// Calls `tile` with the least x and z of each square of a grid round the origin.
pub fn tiled(half_count: i32, size: f32, tile: impl Fn(f32, f32) -> Soup) -> Soup {
    let steps = || (-half_count..half_count).map(|index| index as f32 * size);
    steps().flat_map(|x| steps().map(move |z| (x, z))).flat_map(|(x, z)| tile(x, z)).collect()
}

/// A square of half-width 20 through `point`.
pub fn plane(point: Vec3, normal: Vec3) -> Soup {
    let (x, y) = normal.normalize().any_orthonormal_pair();
    let corner = |s: f32, t: f32| point + (x * s + y * t) * 20.0;
    quad(corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0))
}

/// A tube along X.
pub fn tube(radius: f32, sides: u32) -> Soup {
    let rim = |side: u32, x: f32| {
        about(Vec3::X, 360.0 * (side % sides) as f32 / sides as f32) * vec3(x, radius, 0.0)
    };
    (0..sides)
        .flat_map(|i| quad(rim(i, -5.0), rim(i, 5.0), rim(i + 1, 5.0), rim(i + 1, -5.0)))
        .collect()
}

pub fn about(axis: Vec3, degrees: f32) -> Quat {
    turn_about(axis.normalize(), degrees.to_radians())
}

pub fn turned(soup: &Soup, rotation: Quat) -> Soup {
    soup.iter().map(|corners| corners.map(|corner| rotation * corner)).collect()
}

/// The default capsule with its lowest point at `feet`.
pub fn upright(feet: Vec3) -> Capsule {
    Capsule { a: feet + Vec3::Y * 0.4, b: feet + Vec3::Y * 1.4, radius: 0.4 }
}

pub fn exact(mesh: &Mesh) -> Vec<oracle::Corners> {
    mesh.triangles().iter().map(|corners| corners.map(|corner| corner.as_dvec3())).collect()
}

/// The oracle's gap between a capsule and a mesh, up to one metre.
pub fn gap(mesh: &Mesh, capsule: Capsule) -> f32 {
    let (a, b, radius) = (capsule.a.as_dvec3(), capsule.b.as_dvec3(), f64::from(capsule.radius));
    (oracle::distance(&exact(mesh), a, b, radius + 1.0) - radius) as f32
}

pub fn random_point(rng: &mut impl Rng, half: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| rng.random_range(-half..half)))
}

pub fn random_direction(rng: &mut impl Rng) -> Vec3 {
    random_point(rng, 1.0).normalize()
}
