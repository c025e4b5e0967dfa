//! A session whose trail is being dragged.

use quarterstep_sim::Result;
use quarterstep_sim::lab::Pulled;

use super::Session;
use crate::model::pulling::{PullAction, Pulling};
use crate::model::task::Wake;

impl Session {
    /// Whether there is anything that a drag of the trail could change.
    pub fn can_pull(&self) -> bool {
        let scene = self.scene();
        let has_values =
            !scene.system().params().fields().is_empty() || !scene.freedoms().is_empty();
        has_values && scene.system().why_not_rerun().is_none() && self.failure().is_none()
    }

    pub fn pull(&mut self, action: PullAction, wake: &Wake) {
        match (action, &mut self.pulling) {
            (PullAction::Grab(spot), _) => {
                self.seek(self.tick());
                self.pulling = Some(Pulling::grab(&mut self.document, spot, wake));
            }
            (PullAction::MoveTo(goal), Some(pulling)) => pulling.move_to(goal),
            (PullAction::Release, Some(pulling)) => pulling.release(),
            _ => {}
        }
    }

    /// Applies what has been solved. Returns the last answer of a drag that has just ended.
    pub fn follow_pull(&mut self) -> Result<Option<Pulled>> {
        let Some(mut pulling) = self.pulling.take() else { return Ok(None) };
        if pulling.poll(&mut self.document)? {
            self.pulling = Some(pulling);
            return Ok(None);
        }
        Ok(pulling.latest)
    }
}
