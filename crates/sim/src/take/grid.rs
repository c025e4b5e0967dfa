//! Something to judge distance by, for a recording that has no level.

use glam::Vec3;
use quarterstep_guests::recording::GRID;
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape};

/// How many one-metre cells there are on each side of the actor.
const REACH: i16 = 14;

/// Draws a grid at `height` round the actor in focus, and a plumb line from the actor to it.
pub(super) fn draw(height: f32, out: &mut Explanation) {
    let base = out.subject.base;
    let center = base.round().with_y(height);
    for line in (-REACH..=REACH).map(f32::from) {
        // The lines end on a circle, so that the grid has no corners to be taken for walls.
        let half = (f32::from(REACH * REACH) - line * line).sqrt();
        for (across, along) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
            let middle = center + across * line;
            let is_fifth = middle.dot(across) % 5.0 == 0.0;
            let emphasis = if is_fifth { Emphasis::Faint } else { Emphasis::Trace };
            let shape = Shape::Line(middle - along * half, middle + along * half);
            out.draw(GRID.name, GRID.tone, emphasis, shape);
        }
    }
    let foot = base.with_y(height);
    out.draw(GRID.name, GRID.tone, Emphasis::Normal, Shape::Line(base, foot));
    out.draw(GRID.name, GRID.tone, Emphasis::Normal, Shape::Point(foot));
}
