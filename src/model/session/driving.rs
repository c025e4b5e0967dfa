//! A take that the user is driving.

use quarterstep_sim::{Recording, Result};
use serde_json::Value;

use super::Session;

impl Session {
    /// Why the scene can have no input, driven or keyed.
    pub fn why_no_input(&self) -> Option<&'static str> {
        if self.scene().reel().is_some() {
            Some("A recording cannot be given other input.")
        } else if self.scene().system().inputs.is_empty() {
            Some("This system has no inputs.")
        } else {
            None
        }
    }

    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    pub fn is_driving(&self) -> bool {
        self.recording.is_some()
    }

    pub fn start_driving(&mut self, recording: Recording) {
        self.transport.tick = recording.take().ticks();
        self.transport.playing = false;
        self.recording = Some(recording);
        self.driven.take();
        self.select_step(None);
    }

    /// Simulates one tick live. Returns false if the take can be no longer.
    pub fn drive(&mut self, controls: &[f32]) -> bool {
        let advanced = self.recording.as_mut().is_some_and(|recording| recording.advance(controls));
        self.transport.tick = self.take().ticks();
        self.driven.take();
        advanced
    }

    /// The value takes effect at the next [`Self::apply_retuning`].
    pub fn retune(&mut self, key: String, value: Value) {
        self.retuning.insert(key, value);
    }

    /// What a slider has been set to, if the take does not have that yet.
    pub fn retuned(&self, key: &str) -> Option<&Value> {
        self.retuning.get(key)
    }

    pub fn apply_retuning(&mut self) -> Result<()> {
        for (key, value) in std::mem::take(&mut self.retuning) {
            if let Some(recording) = &mut self.recording {
                self.driven.take();
                recording.change(&key, value)?;
            }
        }
        Ok(())
    }

    /// Writes what was driven into the document, as one undo step.
    pub fn stop_driving(&mut self) -> Result<()> {
        let retuned = self.apply_retuning();
        let driven = self.shared_take();
        let Some(recording) = self.recording.take() else { return Ok(()) };
        self.driven.take();
        self.document.apply(recording.finish())?;
        if !self.is_current() {
            // Shown until the edited scene has been simulated, which gives the same ticks.
            self.simulation.take = driven;
        }
        retuned
    }
}
