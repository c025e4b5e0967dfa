use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::Take;
use super::run::MAX_NUMBERS;
use crate::scene::InputTrack;
use crate::{Edit, Error, InputKind, Result, Scene};

/// Live input is rounded to this many steps per unit: what is simulated is what is saved.
const STEPS: f32 = 100.0;

/// A take that is being driven live from some tick on.
#[derive(Clone)]
pub struct Recording {
    take: Take,
    first_tick: usize,
    /// The controls that held before the first tick.
    held: Vec<f32>,
    /// The scene as it was when driving began.
    base: Arc<Scene>,
    /// The `[[change]]` entries that have been made since.
    changes: Vec<Value>,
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
        let base = take.scene().clone();
        Self { take, first_tick: tick, held, base, changes: Vec::new() }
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

    /// Gives a parameter a new value from the newest tick on. The take so far is made again, and
    /// comes out the same. After an error nothing has changed.
    pub fn change(&mut self, key: &str, value: Value) -> Result<()> {
        if self.base.field(&format!("params.{key}")).is_err() {
            return Err(Error::new("only a parameter can change during a take").at_key(key));
        }
        let at = self.base.time_of(self.take.ticks());
        let mut changes = self.changes.clone();
        let mut entry = changes.pop_if(|last| last["at"] == at).unwrap_or(json!({ "at": at }));
        *key.split('.').fold(&mut entry, |table, part| &mut table[part]) = value;
        changes.push(entry);

        let mut take = Take::begin(&self.base.with(Edit::append("change", changes.clone()))?)?;
        take.conditions.input = self.take.conditions.input.clone();
        take.resume_from(&self.take);
        take.advance_to(self.take.ticks());
        self.take = take;
        self.changes = changes;
        Ok(())
    }

    /// The edit that replaces the scene's input from the first tick on with what was driven, lets
    /// go of the controls after it, and lengthens the scene if need be. It keeps each [change](Self::change).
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
        let mut edits = Vec::from_iter(input.into_iter().chain(longer));
        if !self.changes.is_empty() {
            edits.push(Edit::append("change", self.changes));
        }
        Edit::all(edits)
    }
}
