//! Finds what is under the pointer.

use eframe::egui::Pos2;
use glam::Vec3;
use quarterstep_sim::explain::{Explanation, Mark, Shape};

use super::camera::Lens;

/// How near, in points, the pointer must be.
const REACH: f32 = 7.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    Step(usize),
    Tick(usize),
    Actor(usize),
}

/// The nearest actor under the pointer, other than the one that is already explained.
pub fn actor(lens: &Lens, pointer: Pos2, explanation: &Explanation) -> Option<Pick> {
    let others = explanation
        .actors
        .iter()
        .enumerate()
        .filter(|it| it.0 != explanation.focus && it.1.is_present);
    let under = others.filter_map(|(index, actor)| {
        let scale = lens.metres_per_point(actor.center);
        let reach = REACH.max(actor.radius / scale);
        (lens.project(actor.center)?.distance(pointer) <= reach).then_some((scale, index))
    });
    under.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| Pick::Actor(index))
}

pub fn pick<'a>(
    lens: &Lens,
    pointer: Pos2,
    marks: impl Iterator<Item = &'a Mark>,
    trail: &[(usize, Vec3)],
) -> Option<Pick> {
    let steps = marks
        .filter_map(|mark| Some((distance(lens, pointer, &mark.shape)?, Pick::Step(mark.step?))));
    // The trail gives way to any line at the same distance, but not to a mere area.
    let ticks = trail.iter().filter_map(|&(tick, at)| {
        Some((lens.project(at)?.distance(pointer) + 2.0, Pick::Tick(tick)))
    });
    let near = steps.chain(ticks).filter(|(distance, _)| *distance <= REACH);
    // Of two shapes in one place, the later is on top.
    near.reduce(|a, b| if a.0 < b.0 { a } else { b }).map(|(_, pick)| pick)
}

pub fn distance_to_segment(pointer: Pos2, a: Pos2, b: Pos2) -> f32 {
    let along = ((pointer - a).dot(b - a) / a.distance_sq(b).max(1e-6)).clamp(0.0, 1.0);
    pointer.distance(a.lerp(b, along))
}

fn distance(lens: &Lens, pointer: Pos2, shape: &Shape) -> Option<f32> {
    let segment = |a, b| Some(distance_to_segment(pointer, lens.project(a)?, lens.project(b)?));
    let outline =
        |a, b, radius: f32| Some((segment(a, b)? - radius / lens.metres_per_point(a)).abs());
    match *shape {
        // A dot is the most deliberate thing to aim at, so it wins over the lines that cross it.
        Shape::Point(at) => Some(segment(at, at)? - 3.0),
        Shape::Line(a, b) => segment(a, b),
        Shape::Arrow(from, vector) | Shape::Plume(from, vector, _) => segment(from, from + vector),
        Shape::Sphere(center, radius) => outline(center, center, radius),
        Shape::Capsule(a, b, radius) => outline(a, b, radius),
        Shape::Polygon(ref corners) => {
            let corners =
                corners.iter().map(|&corner| lens.project(corner)).collect::<Option<Vec<_>>>()?;
            let side = |index: usize| {
                let (from, to) = (corners[index], corners[(index + 1) % corners.len()]);
                (to - from).rot90().dot(pointer - from)
            };
            let sides = || (0..corners.len()).map(side);
            (sides().all(|side| side >= 0.0) || sides().all(|side| side <= 0.0)).then_some(REACH)
        }
        // These picture the scene, and a click on one is meant for what lies on it or behind it.
        Shape::Tile(_)
        | Shape::Label(..)
        | Shape::Limb(..)
        | Shape::Block(..)
        | Shape::Membrane(..)
        | Shape::Skin(_)
        | Shape::Mesh(_)
        | Shape::Halo(..)
        | Shape::Lamp(..) => None,
        _ => None,
    }
}
