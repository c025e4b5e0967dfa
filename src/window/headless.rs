//! The whole window with no display, so that a benchmark can time its frames.

use std::path::Path;
use std::sync::Arc;

use eframe::egui;
use quarterstep_sim::{Document, Result, Take};

use super::MainWindow;
use crate::home::Home;
use crate::model::Session;

/// A window of 1920 by 1080, paused.
pub struct Headless(egui::Context, MainWindow);

impl Headless {
    /// Shows `tick`, with its steps' shapes repeated until `shapes` of them are drawn.
    pub fn new(document: Document, tick: usize, shapes: usize, home: &Path) -> Result<Self> {
        let ctx = egui::Context::default();
        let mut session = Session::open(document, Some(tick), Arc::new(|| ()))?;
        session.wait_for_take()?;
        let layers = session.scene().system().layers;
        let is_shown = |name| layers.iter().any(|layer| layer.name == name && layer.shown);
        let mut own = session.explanation().marks.clone();
        own.retain(|mark| mark.step.is_some() && !mark.only_when_selected && is_shown(mark.layer));
        session.explanation_mut().marks.extend(own.into_iter().cycle().take(shapes));
        let window = MainWindow::new(&ctx, session, Home::at(home.to_owned()));
        Ok(Self(ctx, window))
    }

    /// The take that the picture is of, if it is whole and of the newest scene and code.
    pub fn shown(&self) -> Option<&Take> {
        let session = &self.1.session;
        let shown = session.shown();
        let is_whole = shown.take.is_finished() && Arc::ptr_eq(shown.take.scene(), session.scene());
        if is_whole { Some(&shown.take) } else { None }
    }

    /// Builds a frame, up to the triangles that the GPU would be given.
    pub fn frame(&mut self) {
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0));
        let input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
        let mut output = self.0.run_ui(input, |ui| self.1.frame(ui, None));
        output.textures_delta.clear();
        std::hint::black_box(self.0.tessellate(output.shapes, output.pixels_per_point));
    }
}
