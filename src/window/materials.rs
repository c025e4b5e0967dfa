//! Reads materials off the window's thread, since decoding their images can take seconds.

use eframe::egui;

use crate::viewport::Viewport;

/// Starts on each file that the viewport needs and that nothing has started on.
pub fn start_reading(ctx: &egui::Context, viewport: &Viewport) {
    for file in viewport.material_files() {
        if file.claim() {
            let file = file.clone();
            let ctx = ctx.clone();
            std::thread::spawn(move || {
                file.read();
                ctx.request_repaint();
            });
        }
    }
}
