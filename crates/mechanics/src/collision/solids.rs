//! The triangles of plain solids, round their own centres and wound to face outwards.

use glam::{DVec3, dvec3};

/// A box of this full size.
pub fn box_triangles(size: DVec3) -> Vec<[DVec3; 3]> {
    prism_triangles(&[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)], size)
}

/// A prism along X that fills a box of this full size. Its outline is a list of (y, z), each from
/// -1 to 1, and must all be in view of its first corner.
pub fn prism_triangles(outline: &[(f64, f64)], size: DVec3) -> Vec<[DVec3; 3]> {
    let corner = |x: f64, index: usize| {
        let (y, z) = outline[index % outline.len()];
        dvec3(x, y, z) * size * 0.5
    };
    let mut triangles = Vec::new();
    // The sides: a quad for each edge of the outline.
    for i in 0..outline.len() {
        triangles.push([corner(-1.0, i), corner(-1.0, i + 1), corner(1.0, i + 1)]);
        triangles.push([corner(-1.0, i), corner(1.0, i + 1), corner(1.0, i)]);
    }
    // The two ends: a fan from the first corner.
    for i in 1..outline.len().saturating_sub(1) {
        triangles.push([corner(1.0, 0), corner(1.0, i), corner(1.0, i + 1)]);
        triangles.push([corner(-1.0, 0), corner(-1.0, i + 1), corner(-1.0, i)]);
    }
    triangles
}
