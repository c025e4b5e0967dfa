//! A session whose script or library changes under it.

use quarterstep_sim::code::Code;
use quarterstep_sim::explain::SourceLine;
use quarterstep_sim::{Finding, Result};

use super::Session;

impl Session {
    /// Takes up a version of the code that has been read since the last call, and returns whether there was one.
    pub fn follow_code(&mut self) -> bool {
        let Some(code) = self.coding.poll(&self.document) else { return false };
        // While a script is being typed, the ghost stays the version that was last saved.
        let is_a_version = !self.scene().code().is_typed();
        self.use_code(code, is_a_version);
        true
    }

    /// With `leaves_a_ghost`, the version that it replaces plays on beside it.
    pub fn use_code(&mut self, code: Code, leaves_a_ghost: bool) {
        let outgoing = self.scene().code().clone();
        let is_new = !code.is_same(&outgoing);
        // A version that stopped early is no ghost: the one before it shows what should have happened.
        let is_good = self.failure().is_none() && self.take().stopped_by().is_none();
        let take = if self.is_current() && self.take().is_finished() {
            Some(self.shared_take())
        } else {
            None
        };
        if self.coding.take_up(&mut self.document, code) && is_new && is_good && leaves_a_ghost {
            // A game's files or a recording have been written over, so only the take is left of them.
            if self.has_code() {
                self.ghosts.keep_last_version(outgoing, take, self.document.scene());
            } else if let Some(take) = take {
                self.ghosts.keep_as_before(take);
            }
        }
    }

    /// A game takes a moment to run again, too long for the eye to hold the last take, so that stays as a ghost.
    pub(super) fn keep_take_before_slider(&mut self) {
        let take = &self.simulation.take;
        let is_about_to_go = self.is_a_game() && !self.is_current() && !self.is_simulating();
        if is_about_to_go
            && self.failure().is_none()
            && take.scene().written("params") != self.scene().written("params")
        {
            self.ghosts.keep_as_before(take.clone());
        }
    }

    /// Removes the values that the broken code no longer takes, and goes on with that code.
    pub fn remove_misfits(&mut self) -> Result<()> {
        if let Some(broken) = &self.coding.broken {
            self.document.use_code_without_misfits(&broken.code)?;
            self.coding.broken = None;
        }
        Ok(())
    }

    /// The line of a script or a library that made the selected step.
    pub fn step_source(&self) -> Option<&SourceLine> {
        self.explanation().steps.get(self.step()?)?.source.as_ref()
    }

    /// Why the newest code's take ends early, even if the last good take is shown in its place.
    pub fn stop_of_newest(&self) -> Option<&Finding> {
        self.simulation.held_back.as_ref().unwrap_or(self.take()).stopped_by()
    }

    /// Shows the newest code's take on the tick where it ends early.
    pub fn go_to_stop_of_newest(&mut self) {
        if self.simulation.show_held_back() {
            self.review_new_take();
        }
        let take = self.take();
        if let Some(index) = take.findings().iter().position(|it| Some(it) == take.stopped_by()) {
            self.go_to_finding(index);
        }
    }
}
