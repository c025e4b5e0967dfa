//! Triangles of the built-in pieces, round their own centres, wound to face the open side.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, dvec3};
use quarterstep_mechanics::collision::{box_triangles, prism_triangles};

use super::pieces::{Block, Cylinder, Sphere, Stairs, Tube};

pub(crate) type Soup = Vec<[DVec3; 3]>;

fn quad([a, b, c, d]: [DVec3; 4]) -> [[DVec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

fn inside_out(soup: Soup) -> Soup {
    soup.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

pub(super) fn block(shape: &Block) -> Soup {
    box_triangles(shape.size.into())
}

pub(super) fn room(shape: &Block) -> Soup {
    inside_out(block(shape))
}

pub(super) fn ramp(shape: &Block) -> Soup {
    prism_triangles(&[(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0)], shape.size.into())
}

pub(super) fn stairs(shape: &Stairs) -> Soup {
    let at = |step: u32| 2.0 * f64::from(step) / f64::from(shape.steps) - 1.0;
    let steps =
        (0..shape.steps).flat_map(|step| [(-at(step), at(step)), (-at(step), at(step + 1))]);
    let outline: Vec<_> = [(-1.0, -1.0)].into_iter().chain(steps).chain([(-1.0, 1.0)]).collect();
    prism_triangles(&outline, shape.size.into())
}

/// Turns a profile of (radius, y), from bottom to top, about Y. A facet is centred on +Z.
fn lathed(profile: &[(f64, f64)], sides: u32) -> Soup {
    let corner = |(radius, y): (f64, f64), side: u32| {
        let (sin, cos) = libm::sincos(TAU * (f64::from(side % sides) + 0.5) / f64::from(sides));
        dvec3(radius * sin, y, radius * cos)
    };
    let facet = |(band, side): (&[(f64, f64)], u32)| {
        let (low, high) = (band[0], band[1]);
        quad([corner(low, side), corner(low, side + 1), corner(high, side + 1), corner(high, side)])
    };
    profile
        .windows(2)
        .flat_map(|band| (0..sides).map(move |side| (band, side)))
        .flat_map(facet)
        .collect()
}

pub(super) fn sphere(shape: &Sphere) -> Soup {
    let bands = shape.sides / 2;
    let ring = |band: u32| {
        let (sin, cos) = libm::sincos(PI * f64::from(band) / f64::from(bands));
        (if band == bands { 0.0 } else { shape.radius * sin }, -shape.radius * cos)
    };
    lathed(&(0..=bands).map(ring).collect::<Vec<_>>(), shape.sides)
}

pub(super) fn cylinder(shape: &Cylinder) -> Soup {
    let (radius, top) = (shape.radius, shape.height * 0.5);
    lathed(
        &[(0.0, -top), (radius, -top), (radius * (1.0 - shape.taper), top), (0.0, top)],
        shape.sides,
    )
}

pub(super) fn tube(shape: &Tube) -> Soup {
    let (half, narrow, wall) =
        (shape.length * 0.5, shape.radius * (1.0 - shape.taper), shape.thickness);
    // Down the inside, and if there is a wall, out across the end, up the outside and back in.
    let ring = [
        (shape.radius, half),
        (narrow, -half),
        (narrow + wall, -half),
        (shape.radius + wall, half),
        (shape.radius, half),
    ];
    let upright = lathed(if wall > 0.0 { &ring } else { &ring[..2] }, shape.sides);
    // Laid along Z with a facet at the bottom, so that there is a flat floor to start on.
    upright.into_iter().map(|corners| corners.map(|c| dvec3(c.x, -c.z, c.y))).collect()
}
