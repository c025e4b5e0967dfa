//! All that touches OpenGL.

mod depths;
mod level;
mod level_mesh;
mod offscreen;
mod props;
mod renderer;
mod textures;
mod uniforms;

use std::cell::RefCell;
use std::sync::Arc;

use eframe::{egui, egui_glow};
use quarterstep_sim::Level;
use quarterstep_sim::explain::{Dither, Subject};
use three_d::{Context, Interpolation, Texture2D, Wrapping};

use super::sketch::Sketch;
use super::veil::Hidden;
pub use offscreen::with_offscreen_context;
use renderer::Renderer;

/// Everything that one picture depends on.
pub struct Frame {
    pub sketch: Sketch,
    pub level: Arc<Level>,
    pub level_time: f64,
    pub subject: Subject,
    /// The hole round the actor, unless the cutaway is off.
    pub cutaway: Option<Dither>,
    /// A game's camera gets its own dither and nothing more: no cut edge, and no actor seen through walls.
    pub is_game_camera: bool,
    pub has_shadows: bool,
    /// How many of the level's files have had their materials read. It is 0 while they are off.
    pub read_materials: usize,
    /// A plane's normal and its distance from the origin. What is in front of it is left out.
    pub section: Option<glam::Vec4>,
    pub hidden: Hidden,
    /// 0 for the main view, and 1 for the one beside it. Each keeps its own picture.
    pub view: usize,
}

impl Drop for Frame {
    fn drop(&mut self) {
        self.sketch.retire();
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.level, &other.level)
            && (self.level_time, self.subject, self.cutaway)
                == (other.level_time, other.subject, other.cutaway)
            && self.read_materials == other.read_materials
            && self.is_game_camera == other.is_game_camera
            && self.has_shadows == other.has_shadows
            && self.section == other.section
            && self.hidden == other.hidden
            && self.sketch == other.sketch
    }
}

thread_local! {
    /// A paint callback must be `Send` and GL objects are not, so it finds them here.
    static RENDERER: RefCell<Option<Result<Renderer, String>>> = const { RefCell::new(None) };
}

/// Has `frame` drawn when egui paints.
pub fn paint(ui: &egui::Ui, frame: Frame) {
    let (rect, frame) = (frame.sketch.lens.rect, Arc::new(frame));
    let callback = egui_glow::CallbackFn::new(move |info, painter| {
        RENDERER.with_borrow_mut(|slot| {
            let create = || Renderer::new(painter.gl().clone()).map_err(|error| error.to_string());
            if let Ok(renderer) = slot.get_or_insert_with(create)
                && let Err(error) = renderer.paint(&frame, &info)
            {
                *slot = Some(Err(error.to_string()));
            }
        });
    });
    ui.painter().add(egui::PaintCallback { rect, callback: Arc::new(callback) });
}

/// Why nothing can be drawn, if that is so.
pub fn failure() -> Option<String> {
    RENDERER.with_borrow(|slot| slot.as_ref()?.as_ref().err().cloned())
}

/// Frees the GL objects. Call it while their context is still current.
pub fn release() {
    RENDERER.take();
}

pub fn color_texture(context: &Context, width: u32, height: u32) -> Texture2D {
    let (filter, wrap) = (Interpolation::Nearest, Wrapping::ClampToEdge);
    Texture2D::new_empty::<[u8; 4]>(context, width, height, filter, filter, None, wrap, wrap)
}
