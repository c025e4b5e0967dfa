//! A session's selected step, across ticks.

use quarterstep_sim::{Channel, Error, Result};

use super::Session;
use crate::model::steps::{Changes, StepAction, StepPath, StepView};

impl Session {
    pub fn step_view(&self) -> StepView {
        self.inspection.view
    }

    /// What has changed in the steps that are shown, while that is how they are listed.
    pub fn step_changes(&self) -> Option<&Changes> {
        self.inspection
            .changes
            .as_ref()
            .filter(|_| matches!(self.step_view(), StepView::Changes(_)))
    }

    pub fn is_pinned(&self) -> bool {
        self.inspection.pinned.is_some()
    }

    /// One of the take's, or a step's value that is being plotted.
    pub fn channel(&self, name: &str) -> Option<&Channel> {
        self.take().channel(name).or_else(|| self.tracing.channel(name))
    }

    pub fn act_on_step(&mut self, action: StepAction) -> Result<()> {
        let focus = self.inspection.focus;
        let selected = self.step().ok_or_else(|| Error::new("Select a step first."));
        let path = selected.clone().map(|step| StepPath::of(self.explanation(), step));
        match action {
            StepAction::Show(view) => self.inspection.view = view,
            StepAction::TogglePin if self.is_pinned() => self.inspection.pinned = None,
            StepAction::TogglePin => self.inspection.pinned = Some(path?),
            StepAction::Plot(value) => {
                let label = self.explanation().steps[selected?].label.clone();
                self.tracing.plot(path?, focus, &label, value);
            }
            StepAction::FindNext(condition) => {
                let path = path?;
                self.inspection.pinned = Some(path.clone());
                self.tracing.find_next(path, focus, &condition, self.shared_take(), self.tick());
            }
        }
        Ok(())
    }

    /// Goes to the tick that a search for a step has found.
    pub fn follow_step_search(&mut self) -> Result<()> {
        if let Some(tick) = self.tracing.found().transpose()? {
            self.seek(tick);
        }
        Ok(())
    }
}
