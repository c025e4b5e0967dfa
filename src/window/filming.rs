//! A film that is being drawn, a few frames at a time, with the window's camera and layers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use eframe::{egui, glow};
use quarterstep_sim::Error;

use super::choose;
use super::messages::Messages;
use crate::film::{Film, FilmFiles};
use crate::model::Session;
use crate::model::order::Order;
use crate::panels::dialogs::Dialog;
use crate::panels::film::progress_ui;
use crate::viewport::{Studio, Viewport};

/// How long frames are drawn, or waited for, before the window gets a turn.
const STINT: Duration = Duration::from_millis(250);

pub struct Filming {
    film: Film,
    /// Made on the first turn, when the window's GL context is at hand.
    studio: Option<Studio>,
    /// Where the playhead goes back to.
    playhead: usize,
}

impl Filming {
    /// Asks where to write it. The session's take must be whole.
    pub fn ask(order: &Order, session: &Session, messages: &mut Messages) -> Option<Self> {
        let path = choose::named_after(&session.document, order.format.extension())?;
        let files = FilmFiles::new(&path, order, session.scene().inputs());
        match files.and_then(|files| Film::new(order, session, files)) {
            Ok(film) => Some(Self { film, studio: None, playhead: session.tick() }),
            Err(error) => {
                messages.dialog = Some(failure(&error));
                None
            }
        }
    }

    /// Shows the progress and draws the next few frames. Returns whether it is over.
    pub fn ui(
        &mut self,
        ctx: &egui::Context,
        gl: Option<&Arc<glow::Context>>,
        session: &mut Session,
        viewport: &Viewport,
        messages: &mut Messages,
    ) -> bool {
        ctx.request_repaint();
        let is_stopped = progress_ui(ctx, self.film.progress());
        if !is_stopped {
            match self.stint(gl, session, viewport) {
                Ok(false) => return false,
                Ok(true) => messages.wrote(self.film.path()),
                Err(error) => messages.dialog = Some(failure(&error)),
            }
        }
        session.go_to_stop(None);
        session.seek(self.playhead);
        true
    }

    /// Returns whether the film is written.
    fn stint(
        &mut self,
        gl: Option<&Arc<glow::Context>>,
        session: &mut Session,
        viewport: &Viewport,
    ) -> Result<bool> {
        let studio = match &mut self.studio {
            Some(studio) => studio,
            none => {
                let gl = gl.context("this window has no OpenGL context")?;
                none.insert(Studio::new(gl.clone(), self.film.size(), viewport.copy())?)
            }
        };
        let start = Instant::now();
        while let Some(left) = STINT.checked_sub(start.elapsed()) {
            if self.film.advance(studio, session, left)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn failure(error: &anyhow::Error) -> Dialog {
    Dialog::Error("Could not render it", Error::new(format!("{error:#}")))
}
