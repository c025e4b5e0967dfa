//! Commands that need the system's state at the playhead. Getting it replays the system, which is
//! done on another thread.

use std::sync::Arc;

use quarterstep_sim::{Edit, Error, Recording, Result, Scene};

use crate::model::{Session, Task, Wake};

/// Each result comes with the scene that it holds for.
#[derive(Default)]
pub struct Replays {
    restart: Task<(Arc<Scene>, Edit)>,
    drive: Task<Recording>,
}

impl Replays {
    pub fn start_from_playhead(&mut self, session: &Session, wake: &Wake) {
        let take = session.shared_take();
        let tick = session.tick();
        self.restart =
            Task::spawn(wake, move |_| Ok((take.scene().clone(), take.start_from(tick))));
    }

    pub fn drive_from_playhead(&mut self, session: &mut Session, wake: &Wake) {
        let take = session.shared_take();
        let tick = session.tick();
        session.seek(tick);
        self.drive = Task::spawn(wake, move |_| Ok(Recording::begin(&take, tick)));
    }

    /// Returns whether a drive was about to begin.
    pub fn cancel_drive(&mut self) -> bool {
        std::mem::take(&mut self.drive).is_running()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.restart.is_running() || self.drive.is_running()
    }

    /// Applies what has finished.
    pub fn poll(&mut self, session: &mut Session) -> Result<()> {
        if let Some(result) = self.restart.collect() {
            let (scene, edit) = result?;
            ensure_unchanged(&scene, session)?;
            session.document.apply(edit)?;
            session.transport.tick = 0;
        }
        if let Some(result) = self.drive.collect() {
            let recording = result?;
            ensure_unchanged(recording.take().scene(), session)?;
            session.start_driving(recording);
        }
        Ok(())
    }
}

fn ensure_unchanged(scene: &Arc<Scene>, session: &Session) -> Result<()> {
    if !Arc::ptr_eq(scene, session.scene()) {
        return Err(Error::new("Not done: the scene changed while the system was being replayed."));
    }
    Ok(())
}
