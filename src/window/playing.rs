//! A Godot game that is being played in its own window, and tuned values on their way back into it.

use std::sync::Arc;

use quarterstep_sim::game::{self, Played};
use quarterstep_sim::lab::Progress;
use quarterstep_sim::{Error, Result, Scene};

use super::messages::Messages;
use crate::model::{Session, Task, Wake};
use crate::panels::dialogs::Dialog;

#[derive(Default)]
pub struct Playing {
    task: Task<Played>,
    /// Cancelling it closes the game, and keeps what was played.
    stop: Arc<Progress>,
    /// What was played and the scene that it made, until that scene's take can be held against it.
    to_check: Option<(Played, Arc<Scene>)>,
}

impl Drop for Playing {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

impl Playing {
    /// Opens the game, or closes it if it is open.
    pub fn toggle(&mut self, session: &mut Session, wake: &Wake) {
        if self.task.is_running() {
            return self.stop.cancel();
        }
        self.stop = Arc::default();
        let stop = self.stop.clone();
        let scene = session.scene().clone();
        self.task = Task::spawn(wake, move |_| game::play(&scene, None, &stop));
        session.seek(session.tick());
    }

    pub fn poll(&mut self, session: &mut Session, messages: &mut Messages) -> Result<()> {
        let finished = self.task.collect();
        session.is_played_elsewhere = self.task.is_running();
        if let Some(played) = finished.transpose()? {
            session.document.apply(played.edit.clone())?;
            session.transport.tick = 0;
            session.transport.playing = true;
            self.to_check = Some((played, session.scene().clone()));
        }

        self.to_check.take_if(|(_, scene)| !Arc::ptr_eq(scene, session.scene()));
        let is_ready = session.is_current() && session.take().is_finished();
        let Some((played, _)) = self.to_check.take_if(|_| is_ready) else { return Ok(()) };
        if let Some(failure) = &played.failure {
            return Err(Error::new(format!("The game did not end well: {failure}")));
        }
        if let Some(tick) = played.parts_from(session.take()) {
            return Err(Error::new(format!(
                "The replay parts from what you played on tick {tick}. The game may read the clock."
            )));
        }
        messages.notice = Some(Ok("The replay goes where you went.".to_owned()));
        Ok(())
    }
}

/// Shows what would be written, for the user to agree to.
pub fn ask_to_write_back(session: &Session, messages: &mut Messages) -> Result<()> {
    let changes = game::changes(session.scene())?;
    if changes.is_empty() {
        return Err(Error::new("The game has these values already."));
    }
    messages.dialog = Some(Dialog::WriteBack(changes));
    Ok(())
}

pub fn write_back(session: &Session, messages: &mut Messages) -> Result<()> {
    let changes = game::write_back(session.scene())?;
    let count = changes.iter().filter(|change| change.file.is_ok()).count();
    let values = if count == 1 { "1 value" } else { &format!("{count} values") };
    messages.notice = Some(Ok(format!("Wrote {values} into the game.")));
    Ok(())
}
