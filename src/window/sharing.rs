//! What the window trades with other programs: packs, exports, traces and tables.

use std::path::PathBuf;

use quarterstep_sim::export::{self, Axes, Engine};
use quarterstep_sim::output::{Content, Destination};
use quarterstep_sim::{Edit, Error, Result};

use super::choose;
use super::messages::Messages;
use crate::model::{Session, Task, Wake};
use crate::{designers_copy, table};

/// An export replays the whole take for its trace, so it runs on another thread.
#[derive(Default)]
pub struct Exporter(Task<PathBuf>);

impl Exporter {
    pub fn ask(
        &mut self,
        engine: Engine,
        axes: Axes,
        session: &Session,
        wake: &Wake,
        messages: &mut Messages,
    ) {
        if self.0.is_running() {
            messages.notice = Some(Err("The last export is still being written.".into()));
            return;
        }
        let Some(folder) = choose::folder(session.document.path()) else { return };
        let take = session.shared_take();
        self.0 = Task::spawn(wake, move |_| {
            export::check(take.scene(), engine, &folder, &[])?;
            take.export_in(engine, axes, &folder).map(|_| folder)
        });
        messages.notice = Some(Ok("Exporting…".into()));
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.0.is_running()
    }

    pub fn poll(&mut self, messages: &mut Messages) {
        match self.0.collect() {
            Some(Ok(folder)) => messages.wrote(&folder),
            Some(Err(error)) => messages.report(Err(error)),
            None => {}
        }
    }
}

/// The pack opens at the playhead, with the camera that `store_view` gives it.
pub fn pack(session: &Session, store_view: Edit, messages: &mut Messages) -> Result<()> {
    let Some(path) = choose::named_after(&session.document, "qstep") else { return Ok(()) };
    let view = Edit::all([store_view, Edit::set("view.tick", session.tick())]);
    session.scene().with(view)?.pack(&path)?;
    messages.wrote(&path);
    Ok(())
}

pub fn pack_app(session: &Session, store_view: Edit, messages: &mut Messages) -> Result<()> {
    let Some(folder) = choose::folder(session.document.path()) else { return Ok(()) };
    let copy = folder.join("For the designer");
    designers_copy::write(&copy, &[session.scene().with(store_view)?])?;
    messages.wrote(&copy);
    Ok(())
}

/// Returns whether a trace was chosen, and is now a ghost.
pub fn load_trace(session: &mut Session, engine: Engine, axes: Axes) -> Result<bool> {
    let Some(path) = choose::file(choose::TRACES, session.document.path()) else {
        return Ok(false);
    };
    let trace = session.take().read_trace_in(&path, engine, axes)?;
    session.ghosts.add_trace(&path.file_name().unwrap_or_default().to_string_lossy(), trace);
    Ok(true)
}

pub fn export_plots(session: &Session, channels: &[String], messages: &mut Messages) -> Result<()> {
    let Some(path) = choose::named_after(&session.document, "csv") else { return Ok(()) };
    let destination = Destination::new(&path, Content::Other, &session.scene().inputs())?;
    let ghosts: Vec<_> =
        session.ghosts.visible().map(|(ghost, take)| (ghost.variant.name.as_str(), take)).collect();
    let mut bytes = Vec::new();
    table::write(session.take(), Some(channels), &ghosts, &mut bytes)
        .map_err(|error| Error::new(format!("cannot write: {error}")).in_source(path.display()))?;
    destination.write(&bytes)?;
    messages.wrote(&path);
    Ok(())
}
