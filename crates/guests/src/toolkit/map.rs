//! A grid of numbers, as a 2D map beside the viewport.

use glam::{Vec3, vec2};
use quarterstep_sdk::explain::{Diagram, Explanation, Key, Map, Page, Readout, Tone};
use quarterstep_sdk::host::intern;
use quarterstep_sdk::{Error, Layer, Result};
use serde::{Deserialize, Serialize};

use super::notes::shortened;

const MOST_CELLS: usize = 16_384;
const MOST_MAPS: usize = 8;
/// In points.
const WIDTH: f32 = 190.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grid {
    pub title: String,
    pub columns: usize,
    /// Row by row from the top left. NaN is an empty cell.
    pub values: Vec<f32>,
    pub unit: String,
    /// The values at the two ends of the scale. Without them, the least and the greatest.
    pub range: Option<[f32; 2]>,
}

impl Grid {
    pub fn check_size(columns: usize, count: usize) -> Result<()> {
        if count == 0 || count > MOST_CELLS {
            return Err(Error::new(format!(
                "a map has from 1 to {MOST_CELLS} values, not {count}"
            )));
        }
        if !count.is_multiple_of(columns) {
            return Err(Error::new(format!("{count} values do not fill rows of {columns}")));
        }
        Ok(())
    }

    pub(super) fn add_to(self, out: &mut Explanation) {
        let count = self.values.len();
        if Self::check_size(self.columns, count).is_err() || out.diagrams.len() >= MOST_MAPS {
            let cause = format!("a tick shows {MOST_MAPS} maps");
            out.step("Map left out").summary(Tone::Orange, cause);
            return;
        }
        let finite = || self.values.iter().copied().filter(|value| value.is_finite());
        let found = [finite().reduce(f32::min), finite().reduce(f32::max)];
        let [least, greatest] = self.range.unwrap_or(found.map(Option::unwrap_or_default));
        let tone = |value: &f32| {
            let share = (value - least) / (greatest - least).max(f32::MIN_POSITIVE);
            if share.is_nan() { Tone::Dark } else { Tone::Scale(share.clamp(0.0, 1.0)) }
        };
        let tones = self.values.iter().map(tone).collect();

        let title = shortened(&self.title);
        let unit = intern::text(shortened(&self.unit));
        let rows = count / self.columns;
        let [low, high] = [least, greatest].map(|end| format!("{end:.2} {unit}").trim().to_owned());
        let step =
            out.step(title).summary(Tone::Blue, format!("{} by {rows}", self.columns)).index();

        let mut map = Map::new(self.columns, (0..count as u32).collect(), Vec3::ZERO, Vec::new());
        map.pages.push(Page::new("values", step, tones, Key::Scale(low, high)));
        map.readouts.push(Readout::new("value", unit, self.values));
        let height = (WIDTH * rows as f32 / self.columns as f32).clamp(20.0, WIDTH);
        let mut diagram = Diagram::new(title, Layer::SHAPES.name, vec2(WIDTH, height), Vec::new());
        diagram.map = Some(map);
        out.diagrams.push(diagram);
    }
}
