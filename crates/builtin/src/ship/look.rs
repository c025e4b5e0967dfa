//! How the ship, its shell and the shots look.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{Vec3, vec3};
use quarterstep_mechanics::collision::{Collision, Filter};
use quarterstep_mechanics::flight::forcefield::Probes;
use quarterstep_mechanics::flight::{Params, Ship};
use quarterstep_mechanics::math::turn_about;

use super::{CLIPPING, Craft, ROUTE, SHELL, SHOTS};
use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Dither, Explanation, Shape, Shot, Tone};

/// The visible shell is a grid of this many points round, and half as many from pole to pole.
const RING: u16 = 40;

static GRID: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let direction = |index: u16| {
        let (across, up) = libm::sincosf(PI * f32::from(index / RING) / f32::from(RING / 2));
        let (sin, cos) = libm::sincosf(TAU * f32::from(index % RING) / f32::from(RING));
        vec3(across * cos, up, across * sin)
    };
    (0..RING * (RING / 2 + 1)).map(direction).collect()
});

fn grid(ship: &Ship) -> Vec<Vec3> {
    GRID.iter().map(|direction| ship.rotation * *direction).collect()
}

/// The points of the shell that are inside the level, and by how much.
fn clipped(
    ship: &Ship,
    probes: &Probes,
    params: &Params,
    world: &impl Collision,
) -> Vec<(Vec3, f32)> {
    let directions = grid(ship);
    let walls = world.fan(ship.position, 0.0, &directions, params.outer_radius(), Filter::All);
    let (directions, walls): (Vec<_>, Vec<_>) = directions
        .into_iter()
        .zip(walls)
        .filter_map(|(it, wall)| Some((it, wall?.distance)))
        .unzip();
    let points = probes.shell(params, &directions).into_iter().zip(directions).zip(walls);
    let points = points.map(|(((reach, _), it), wall)| (ship.position + it * reach, reach - wall));
    points.filter(|(_, inside)| *inside > 0.0).collect()
}

/// How far the visible shell reaches into the level.
pub(crate) fn clipping(craft: &Craft, params: &Params, world: &impl Collision) -> f32 {
    let probes = Probes::cast(params, craft.ship.pose(), &craft.shots, world);
    clipped(&craft.ship, &probes, params, world).iter().fold(0.0, |most, point| point.1.max(most))
}

pub(crate) fn draw(
    craft: &Craft,
    params: &Params,
    waypoints: &[Vec3],
    world: &impl Collision,
    out: &mut Explanation,
) {
    hull(&craft.ship, params.hull.radius, out);
    if params.forcefield.enabled {
        let (ship, directions) = (&craft.ship, grid(&craft.ship));
        let probes = Probes::cast(params, ship.pose(), &craft.shots, world);
        let point = |((reach, depth), direction): ((f32, f32), &Vec3)| {
            (ship.position + direction * reach, (depth / params.forcefield.thickness).sqrt())
        };
        let points =
            probes.shell(params, &directions).into_iter().zip(&directions).map(point).collect();
        let skin = Shape::Membrane(RING.into(), points);
        out.draw(SHELL.name, SHELL.tone, Normal, skin);
        for (point, _) in clipped(ship, &probes, params, world) {
            out.draw(CLIPPING.name, CLIPPING.tone, Strong, Shape::Point(point));
        }
    }
    for shot in &craft.shots {
        let at = shot.position;
        out.draw(SHOTS.name, SHOTS.tone, Normal, Shape::Limb(at, at, shot.radius));
        out.draw(
            SHOTS.name,
            SHOTS.tone,
            Normal,
            Shape::Plume(at, shot.velocity * -0.06, shot.radius),
        );
    }
    for (index, &point) in waypoints.iter().enumerate().skip(craft.pilot.passed) {
        let emphasis = if index == craft.pilot.passed { Normal } else { Faint };
        out.draw(ROUTE.name, ROUTE.tone, emphasis, Shape::Sphere(point, 0.5 * params.hull.radius));
    }
}

/// A small fighter that fits in the hull's sphere.
fn hull(ship: &Ship, radius: f32, out: &mut Explanation) {
    let at = |x: f32, y: f32, z: f32| ship.pose().world_from_body(vec3(x, y, z) * radius);
    let mut part = |tone, shape| out.draw(Layer::FIGURE.name, tone, Normal, shape);
    part(Tone::White, Shape::Limb(at(0.0, 0.0, 0.45), at(0.0, 0.0, -0.3), 0.26 * radius));
    part(Tone::White, Shape::Limb(at(0.0, -0.04, -0.3), at(0.0, -0.06, -0.83), 0.15 * radius));
    part(Tone::Blue, Shape::Limb(at(0.0, 0.17, -0.05), at(0.0, 0.12, -0.38), 0.16 * radius));
    part(
        Tone::Orange,
        Shape::Block(at(0.0, 0.36, 0.52), ship.rotation, vec3(0.025, 0.2, 0.17) * radius),
    );
    for side in [-1.0, 1.0] {
        let swept = ship.rotation * turn_about(Vec3::Y, -0.45 * side);
        part(
            Tone::White,
            Shape::Block(at(0.45 * side, 0.0, 0.2), swept, vec3(0.4, 0.03, 0.22) * radius),
        );
        part(
            Tone::Orange,
            Shape::Limb(at(0.78 * side, 0.0, 0.1), at(0.78 * side, 0.0, 0.48), 0.08 * radius),
        );
    }
}

/// From behind and a little above.
pub(crate) fn chase_camera(ship: &Ship, params: &Params) -> Shot {
    let radius = params.outer_radius();
    Shot::new(
        ship.pose().world_from_body(vec3(0.0, 0.85, 3.4) * radius),
        ship.rotation * turn_about(Vec3::X, -0.12),
        62.0,
        Dither { radius: 1.5 * radius, softness: 0.4, strength: 1.0 },
    )
}
