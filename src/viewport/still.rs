//! Draws the viewport to pixels, by the same code as the window.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use eframe::egui::{self, Align2, vec2};
use eframe::{egui_glow, glow};
use three_d::{ClearState, CoreError, Texture2D};

use super::caption::caption_ui;
use super::labels::Labels;
use super::overlay::banner;
use super::status::status_ui;
use super::{Excerpt, Viewport, gpu};
use crate::model::Session;
use crate::theme;

/// Text keeps its share of a picture that is taller than this.
const PLAIN_HEIGHT: f32 = 800.0;
/// The share of a tour's picture that its caption takes.
const CAPTION_SHARE: f32 = 0.15;
/// The share of its width that code takes.
const EXCERPT_SHARE: f32 = 0.44;

/// Draws any number of frames of one size. Drop it while its GL context is current.
pub struct Studio {
    painter: egui_glow::Painter,
    ctx: egui::Context,
    texture: Texture2D,
    size: [u32; 2],
    viewport: Viewport,
    /// Code to show to the left of the picture.
    pub excerpt: Option<Excerpt>,
    pub has_title: bool,
}

/// Gives `work` a studio that needs no window.
pub fn with_studio<T>(
    size: [u32; 2],
    viewport: Viewport,
    work: impl FnOnce(&mut Studio) -> Result<T>,
) -> Result<T> {
    gpu::with_offscreen_context(|gl| {
        let result = work(&mut Studio::new(gl, size, viewport)?);
        gpu::release();
        result
    })
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}

impl Studio {
    pub fn new(gl: Arc<glow::Context>, size: [u32; 2], viewport: Viewport) -> Result<Self> {
        let texture =
            gpu::color_texture(&three_d::Context::from_gl_context(gl.clone())?, size[0], size[1]);
        let painter =
            egui_glow::Painter::new(gl, "", None, false).map_err(|error| anyhow!("{error}"))?;
        let ctx = egui::Context::default();
        theme::install(&ctx);
        Ok(Self { painter, ctx, texture, size, viewport, excerpt: None, has_title: true })
    }

    /// Cuts to the camera and the layers of the session's stop.
    pub fn show_stop(&mut self, session: &Session) {
        let Viewport { materials, shadows, .. } = self.viewport;
        self.viewport = Viewport { materials, shadows, ..Viewport::new(session) };
    }

    /// A picture waits for its materials, where the window would draw without them meanwhile.
    fn read_materials(&mut self, session: &Session) {
        self.viewport.find_material_files(session);
        for file in self.viewport.material_files() {
            let is_first = file.claim();
            let warnings = &file.read().warnings;
            if is_first {
                for warning in warnings {
                    _ = writeln!(std::io::stderr(), "warning: {warning}");
                }
            }
        }
    }

    /// Returns rows of RGB bytes, from the top.
    pub fn draw(&mut self, session: &Session) -> Result<Vec<u8>> {
        let ([width, height], scale) = (self.size, (self.size[1] as f32 / PLAIN_HEIGHT).max(1.0));
        let screen =
            egui::Rect::from_min_size(egui::Pos2::ZERO, vec2(width as f32, height as f32) / scale);
        let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(scale);
        self.viewport.track(session, true);
        self.read_materials(session);
        let mut output = self.ctx.run_ui(input, |ui| {
            let mut rest = screen;
            if let Some(excerpt) = &self.excerpt {
                let left;
                (left, rest) =
                    screen.split_left_right_at_x((EXCERPT_SHARE * screen.width()).round());
                excerpt.ui(ui, left);
            }
            frame_ui(ui, rest, &mut self.viewport, session, self.has_title);
        });
        let primitives = self.ctx.tessellate(std::mem::take(&mut output.shapes), scale);

        let target = self.texture.as_color_target(None);
        target.clear(ClearState::color(0.0, 0.0, 0.0, 1.0)).write::<CoreError>(|| {
            self.painter.paint_and_update_textures(
                self.size,
                scale,
                &primitives,
                &mut output.textures_delta,
            );
            Ok(())
        })?;
        if let Some(error) = gpu::failure() {
            bail!("cannot draw: {error}");
        }
        Ok(target.read::<[u8; 4]>().into_iter().flat_map(|[r, g, b, _]| [r, g, b]).collect())
    }
}

fn frame_ui(
    ui: &mut egui::Ui,
    screen: egui::Rect,
    viewport: &mut Viewport,
    session: &Session,
    has_title: bool,
) {
    // A thumbnail has no room for words.
    let has_words = screen.width() >= 480.0 && screen.height() >= 270.0;
    let mut picture = screen;
    if has_words && session.stop().is_some() {
        let band;
        (picture, band) = screen.split_top_bottom_at_fraction(1.0 - CAPTION_SHARE);
        caption_ui(ui, band, session);
    }
    let ui = &ui.new_child(egui::UiBuilder::new().max_rect(picture));
    let (lens, mut labels) = (viewport.lens(session, picture), Labels::default());
    let mut drawn = super::legend::Drawn::default();
    viewport.picture_ui(ui, session, lens, &mut labels, &mut drawn, None);
    if has_words {
        super::overlay::compass(ui, &lens);
        let covered =
            viewport.plates.ui(ui, session, &viewport.legend.hidden, false, &mut Vec::new());
        let mut taken = covered.plates;
        taken.push(viewport.legend.ui(ui, session, drawn, false));
        let scene = session.scene();
        let tick = session.tick();
        let mut caption = format!("tick {tick}  ·  {:.2} s", scene.time_of(tick));
        if has_title {
            caption = format!("{}  ·  {caption}", scene.title());
        }
        taken.push(banner(ui, screen.shrink(8.0), Align2::LEFT_TOP, &caption, theme::TEXT));
        if session.stop().is_none() {
            taken.extend(status_ui(ui, covered.free, session));
        }
        labels.paint(ui, &lens, &taken);
    }
}
