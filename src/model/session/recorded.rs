//! A session that plays a recording, which may still be arriving.

use std::collections::BTreeMap;

use quarterstep_sim::Result;
use quarterstep_sim::link::Run;

use super::Session;

impl Session {
    /// Shows a running game in place of the recording that it has, which stays as a ghost.
    pub fn follow_run(&mut self, run: &Run, sliders: &BTreeMap<String, f64>) -> Result<()> {
        let before = self.shared_take();
        let is_same_run =
            self.scene().reel().is_some_and(|own| std::sync::Arc::ptr_eq(own, &run.reel));
        self.document.follow_run(run, sliders)?;
        if !is_same_run {
            self.ghosts.keep_last_run(before);
            self.transport.tick = 0;
            self.go_live();
        }
        Ok(())
    }

    /// Whether a game is still adding to its take.
    pub fn is_arriving(&self) -> bool {
        self.scene().reel().is_some_and(|reel| !reel.is_finished())
    }

    /// Keeps the playhead on the newest frame from now on.
    pub fn go_live(&mut self) {
        self.select_step(None);
        self.transport.playing = true;
        self.transport.is_live = true;
    }

    /// Why a slider would do nothing.
    pub fn why_not_tune(&self) -> Option<&'static str> {
        let is_linked = self.is_listening && !self.scene().plays_a_sample_recording();
        if self.scene().reel().is_some() && !is_linked {
            return Some(
                "These are the values that the game had. To change them in a running game, use File > Listen for a game.",
            );
        }
        None
    }

    /// Plays each frame for as long as the game took over it, and waits at the newest for more.
    pub(super) fn play_recording_for(&mut self, seconds: f64) {
        let take = self.shared_take();
        let scene = take.scene();
        let length = |tick: usize| scene.seconds_at(tick + 1) - scene.seconds_at(tick);
        let ticks = self.transport.uneven_ticks_due(seconds, length);
        let is_arriving = self.is_arriving() || self.is_simulating() || !take.is_finished();
        self.transport.is_live |= self.is_arriving() && self.transport.tick + ticks >= take.ticks();
        if !self.transport.is_live {
            return self.transport.play(ticks, take.ticks(), self.last_tick());
        }
        self.transport.tick = take.ticks();
        // The game has gone, and its last frame stays in view.
        if !is_arriving {
            self.transport.playing = false;
        }
    }
}
