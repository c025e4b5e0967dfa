//! Finds the areas between the grown obstacles, from the runs of deep pixels in each row.

use std::ops::Range;

use glam::{Vec2, vec2};

use crate::collision::Frustum;

/// A connected set of pixels that the ship could fly along.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// How many.
    pub pixels: usize,
    /// The greatest grown distance in it.
    pub deepest: f32,
    /// The mean slope of its pixels.
    pub middle: Vec2,
}

/// Deep pixels side by side.
struct Run {
    row: usize,
    columns: Range<usize>,
    /// The index of its area. Until those are numbered, an earlier run that it is joined to, or itself.
    area: usize,
}

/// The areas of an image that are at least some depth deep, in the order of their first pixels.
pub(super) struct Areas<'a> {
    view: &'a Frustum,
    runs: Vec<Run>,
    pub all: Vec<Area>,
}

/// The first run of those that this one is joined to.
fn first_of(runs: &[Run], mut run: usize) -> usize {
    while runs[run].area != run {
        run = runs[run].area;
    }
    run
}

impl<'a> Areas<'a> {
    pub fn find(view: &'a Frustum, grown: &[f32], depth: f32) -> Self {
        // Each run is joined to those of the row above that it touches.
        let mut runs = Vec::<Run>::new();
        let mut above = 0..0;
        for (row, pixels) in grown.chunks(view.columns).enumerate() {
            let mut column = 0;
            while let Some(gap) = pixels[column..].iter().position(|&it| it >= depth) {
                let start = column + gap;
                column = start + pixels[start..].iter().take_while(|&&it| it >= depth).count();
                let fresh = runs.len();
                runs.push(Run { row, columns: start..column, area: fresh });
                for other in above.clone() {
                    if runs[other].columns.start < column && start < runs[other].columns.end {
                        let own = first_of(&runs, fresh);
                        let theirs = first_of(&runs, other);
                        runs[own.max(theirs)].area = own.min(theirs);
                    }
                }
            }
            above = above.end..runs.len();
        }

        // What a run is joined to comes before it, and so has its number already.
        let mut all = Vec::new();
        for index in 0..runs.len() {
            let joined_to = runs[index].area;
            if joined_to == index {
                runs[index].area = all.len();
                all.push(Area { pixels: 0, deepest: 0.0, middle: Vec2::ZERO });
            } else {
                runs[index].area = runs[joined_to].area;
            }
            let Run { row, ref columns, area } = runs[index];
            let area = &mut all[area];
            let middle = vec2(0.5 * (columns.start + columns.end) as f32, row as f32 + 0.5);
            area.pixels += columns.len();
            area.middle += view.slope_at(middle) * columns.len() as f32;
            for &pixel in &grown[row * view.columns..][columns.clone()] {
                area.deepest = if pixel > area.deepest { pixel } else { area.deepest };
            }
        }
        for area in &mut all {
            area.middle /= area.pixels as f32;
        }
        Self { view, runs, all }
    }

    fn slope(&self, row: usize, column: usize) -> Vec2 {
        self.view.slope_at(vec2(column as f32, row as f32) + 0.5)
    }

    /// The index of each pixel's area.
    pub fn labels(&self) -> Vec<Option<u16>> {
        let mut labels = vec![None; self.view.columns * self.view.rows];
        for run in &self.runs {
            labels[run.row * self.view.columns..][run.columns.clone()].fill(Some(run.area as u16));
        }
        labels
    }

    /// From a point of the screen to the nearest pixel of each area, in units of `unit`.
    pub fn gaps(&self, from: Vec2, unit: f32) -> Vec<f32> {
        let column = self.view.place_of(from).x as usize;
        let mut squares = vec![f32::INFINITY; self.all.len()];
        for run in &self.runs {
            let nearest = self.slope(run.row, column.clamp(run.columns.start, run.columns.end - 1));
            squares[run.area] = squares[run.area].min(nearest.distance_squared(from));
        }
        squares.into_iter().map(|square| square.sqrt() / unit).collect()
    }

    /// The slope of each pixel of an area that is at least `depth` deep.
    pub fn deep_points(&self, area: usize, grown: &[f32], depth: f32) -> Vec<Vec2> {
        let mut points = Vec::with_capacity(self.all[area].pixels);
        for run in self.runs.iter().filter(|run| run.area == area) {
            for column in run.columns.clone() {
                if grown[run.row * self.view.columns + column] >= depth {
                    points.push(self.slope(run.row, column));
                }
            }
        }
        points
    }
}
