use serde_json::{Map, Value};

use super::Take;
use super::run::MAX_NUMBERS;
use crate::scene::InputTrack;
use crate::{Edit, InputKind};

/// Live input is rounded to this many steps per unit: what is simulated is what is saved.
const STEPS: f32 = 100.0;

/// A take that is being driven live from some tick on.
#[derive(Clone)]
pub struct Recording {
    take: Take,
    first_tick: usize,
    /// The controls that held before the first tick.
    held: Vec<f32>,
}

impl Recording {
    /// Keeps `take` up to `tick`, and discards the rest.
    pub fn begin(take: &Take, tick: usize) -> Self {
        let mut take = take.clone();
        let mut tick = tick.min(take.run.last_sound_tick());
        match take.replayer().seek(tick) {
            Ok(state) => take.run.rewind(tick, state),
            // Only a system with hidden state can crash on a tick that it once played. Driving then goes on
            // from the take's end.
            Err(_) => tick = take.ticks(),
        }
        let held = tick
            .checked_sub(1)
            .map(|before| take.conditions.input.at(before).to_vec())
            .unwrap_or_default();
        Self { take, first_tick: tick, held }
    }

    /// The take so far.
    pub fn take(&self) -> &Take {
        &self.take
    }

    /// Simulates one more tick with one number for each control. Missing ones are zero.
    /// Returns false, and does nothing, once the take has stopped or is as long as can be.
    pub fn advance(&mut self, controls: &[f32]) -> bool {
        let columns = self.take.columns().count().max(1);
        let longest = self.take.scene().max_ticks().min(MAX_NUMBERS / columns);
        if self.take.ticks() >= longest || self.take.stopped_by().is_some() {
            return false;
        }
        let inputs = self.take.scene().system().inputs.iter();
        let kinds = inputs.flat_map(|input| input.controls.iter().map(|_| input.kind));
        let quantised = |(index, kind)| {
            let number =
                controls.get(index).copied().filter(|n: &f32| n.is_finite()).unwrap_or(0.0);
            if kind == InputKind::Button {
                return f32::from(number > 0.0);
            }
            (number.clamp(-1.0, 1.0) * STEPS).round() / STEPS + 0.0
        };
        let frame = kinds.enumerate().map(quantised).collect();
        self.take.conditions.input.hold_from(self.take.ticks(), frame);
        self.take.advance_to(self.take.ticks() + 1);
        true
    }

    /// The edit that replaces the scene's input from the first tick on with what was driven, lets
    /// go of the controls after it, and lengthens the scene if need be.
    pub fn finish(mut self) -> Edit {
        let (scene, last_tick) = (self.take.scene().clone(), self.take.ticks());
        if last_tick == self.first_tick {
            return Edit::all([]);
        }
        self.take
            .conditions
            .input
            .hold_from(last_tick, vec![0.0; self.take.conditions.input.at(0).len()]);

        let mut entries = Vec::new();
        for (tick, frame) in
            self.take.conditions.input.frames().iter().filter(|(tick, _)| *tick >= self.first_tick)
        {
            let mut entry = Map::from_iter([("at".to_owned(), scene.time_of(*tick).into())]);
            entry.extend(InputTrack::difference(scene.system().inputs, &self.held, frame));
            entries.push(Value::Object(entry));
            self.held.clone_from(frame);
        }
        let replaced =
            scene.entries_by_tick("input").into_iter().filter(|(tick, _)| *tick >= self.first_tick);
        let longer =
            (last_tick > scene.ticks()).then(|| Edit::set("duration", scene.time_of(last_tick)));
        let input = [
            Edit::remove_items("input", replaced.map(|(_, index)| index)),
            Edit::append("input", entries),
        ];
        Edit::all(input.into_iter().chain(longer))
    }
}
