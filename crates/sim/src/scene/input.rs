use quarterstep_sdk::host::Held;
use serde_json::{Map, Value};

use super::Scene;
use crate::text::shortest;
use crate::{InputInfo, InputKind};

/// The controls over time. A frame has one number for each control of each input, in order.
#[derive(Clone, Debug)]
pub(crate) struct InputTrack {
    /// The tick from which each frame holds. The first is at tick 0.
    frames: Vec<(usize, Vec<f32>)>,
    inputs: &'static [InputInfo],
}

impl InputTrack {
    pub fn of(scene: &Scene) -> Self {
        let inputs = scene.system().inputs;
        let mut frame = vec![0.0; inputs.iter().map(|input| input.controls.len()).sum()];
        let mut track = Self { frames: vec![(0, frame.clone())], inputs };
        for (tick, index) in scene.entries_by_tick("input") {
            let mut numbers = frame.iter_mut();
            for input in inputs {
                let value = &scene.values["input"][index][input.name];
                for (control, number) in numbers.by_ref().take(input.controls.len()).enumerate() {
                    let given = value.as_bool().map(f64::from).or(value.as_f64());
                    let given = given.or(value[control].as_f64());
                    *number = given.map_or(*number, |given| given as f32);
                }
            }
            track.hold_from(tick, frame.clone());
        }
        track
    }

    /// The controls that drive the step from `tick` to the next.
    pub fn at(&self, tick: usize) -> &[f32] {
        &self.frames[self.frames.partition_point(|(from, _)| *from <= tick) - 1].1
    }

    /// The same, with their names.
    pub fn held(&self, tick: usize) -> Held<'_> {
        Held { inputs: self.inputs, numbers: self.at(tick) }
    }

    /// Replaces all from `tick` on with `frame`.
    pub fn hold_from(&mut self, tick: usize, frame: Vec<f32>) {
        self.frames.truncate(self.frames.partition_point(|(from, _)| *from < tick));
        if self.frames.last().is_none_or(|(_, last)| *last != frame) {
            self.frames.push((tick, frame));
        }
    }

    pub fn frames(&self) -> &[(usize, Vec<f32>)] {
        &self.frames
    }

    /// The keys of an `[[input]]` entry that turns `before` into `after`.
    pub fn difference(inputs: &[InputInfo], before: &[f32], after: &[f32]) -> Map<String, Value> {
        let (mut entry, mut start) = (Map::new(), 0);
        for input in inputs {
            let range = start..start + input.controls.len();
            start = range.end;
            let numbers = &after[range.clone()];
            if before.get(range) == Some(numbers) {
                continue;
            }
            let value = match input.kind {
                InputKind::Button => (numbers[0] != 0.0).into(),
                InputKind::Axes => {
                    let used = numbers.iter().rposition(|&number| number != 0.0).unwrap_or(0);
                    shortest(&&numbers[..=used])
                }
                _ => shortest(&numbers[0]),
            };
            entry.insert(input.name.to_owned(), value);
        }
        entry
    }
}
