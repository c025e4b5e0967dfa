//! Holds a command that needs the whole take until there is one, so that the window need not block.

use std::sync::Arc;

use quarterstep_sim::{Error, Result, Scene};

use crate::model::{Command, Session};

/// The command, and the scene that it was meant for.
#[derive(Default)]
pub struct Postponed(Option<(Command, Arc<Scene>)>);

fn is_early(command: &Command, session: &Session) -> bool {
    let shows_ghosts = matches!(command, Command::ExportPlots(_) | Command::Film(_));
    session.is_simulating() || shows_ghosts && session.ghosts.are_simulating()
}

impl Postponed {
    /// Gives the command back if it can be carried out now.
    pub fn hold_if_early(
        &mut self,
        command: Command,
        session: &mut Session,
    ) -> Result<Option<Command>> {
        use Command::{Export, ExportPlots, Film, Pin};
        if !matches!(command, Pin | Export(..) | ExportPlots(_) | Film(_)) {
            return Ok(Some(command));
        }
        // An edit from this same frame has not reached the simulator yet.
        session.refresh();
        if is_early(&command, session) {
            self.0 = Some((command, session.scene().clone()));
            return Ok(None);
        }
        match session.failure() {
            Some(error) => Err(error.clone()),
            None => Ok(Some(command)),
        }
    }

    /// An edit calls the command off, since it would then act on a take that was not meant.
    pub fn take_if_due(&mut self, session: &Session) -> Result<Option<Command>> {
        if self.0.take_if(|(_, scene)| !Arc::ptr_eq(scene, session.scene())).is_some() {
            return Err(Error::new("Not done: the scene changed before its take had finished."));
        }
        Ok(self.0.take_if(|(command, _)| !is_early(command, session)).map(|(command, _)| command))
    }
}
