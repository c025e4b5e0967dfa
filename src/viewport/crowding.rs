//! How much is drawn on each part of the screen, so that a label can go where it covers least.

use eframe::egui::{Pos2, Rect};
use glam::{Vec3, Vec4};

use super::sketch::{Sketch, Strokes};

/// The side of a cell, in points.
const CELL: f32 = 8.0;
/// Of a longer list of corners or strokes, only so many are looked at.
const SAMPLES: usize = 500;

/// What it costs to cover a cell that has such a thing in it.
const FIGURE: u8 = 30;
const GHOST: u8 = 8;
const SOLID: u8 = 6;
const STROKE: u8 = 4;

#[derive(Default)]
pub struct Crowding {
    corner: Pos2,
    columns: usize,
    cells: Vec<u8>,
}

impl Crowding {
    pub fn of(sketch: &Sketch) -> Self {
        let rect = sketch.lens.rect;
        let [columns, rows] = [rect.width(), rect.height()].map(|side| (side / CELL) as usize + 1);
        let mut crowding = Self { corner: rect.min, columns, cells: vec![0; columns * rows] };
        crowding.add_triangles(sketch, &sketch.figure.positions, Vec3::ZERO, FIGURE, SAMPLES);
        for ghost in &sketch.ghosts {
            let samples = SAMPLES.div_ceil(sketch.ghosts.len());
            crowding.add_triangles(sketch, &ghost.solids.positions, ghost.offset, GHOST, samples);
        }
        crowding.add_triangles(sketch, &sketch.solids.positions, Vec3::ZERO, SOLID, SAMPLES);
        crowding.add_strokes(sketch, &sketch.strokes);
        crowding.add_strokes(sketch, &sketch.strokes_on_top);
        crowding
    }

    fn add_triangles(
        &mut self,
        sketch: &Sketch,
        positions: &[[f32; 3]],
        offset: Vec3,
        cost: u8,
        samples: usize,
    ) {
        let (triangles, _) = positions.as_chunks::<3>();
        for &[a, b, _] in triangles.iter().step_by(1 + triangles.len() / samples) {
            self.add_line(sketch, Vec3::from(a) + offset, Vec3::from(b) + offset, cost);
        }
    }

    fn add_strokes(&mut self, sketch: &Sketch, strokes: &Strokes) {
        let all = strokes.starts.iter().zip(&strokes.ends);
        for (&start, &end) in all.step_by(1 + strokes.starts.len() / SAMPLES) {
            self.add_line(sketch, Vec4::from(start).truncate(), Vec4::from(end).truncate(), STROKE);
        }
    }

    fn add_line(&mut self, sketch: &Sketch, from: Vec3, to: Vec3, cost: u8) {
        let Some((from, to)) = sketch.lens.project(from).zip(sketch.lens.project(to)) else {
            return;
        };
        let steps = (((to - from).abs().max_elem() / CELL) as usize).min(60);
        for step in 0..=steps {
            let at = from.lerp(to, (step as f32 + 0.5) / (steps + 1) as f32);
            if sketch.lens.rect.contains(at) {
                let [column, row] = self.cell_at(at);
                let cell = &mut self.cells[row * self.columns + column];
                *cell = cost.max(*cell);
            }
        }
    }

    fn cell_at(&self, at: Pos2) -> [usize; 2] {
        let cell = (at - self.corner) / CELL;
        [cell.x as usize, cell.y as usize]
    }

    /// What it would cost to cover this part of the screen.
    pub fn under(&self, rect: Rect) -> u32 {
        let [left, top] = self.cell_at(rect.min);
        let [right, bottom] = self.cell_at(rect.max);
        let rows = (top..=bottom).filter_map(|row| {
            self.cells.get(row * self.columns + left..=row * self.columns + right)
        });
        rows.flatten().map(|&cost| u32::from(cost)).sum()
    }
}
