//! The large words under a presented scene.

use eframe::egui::{self, Color32, FontId, Rect, Ui, vec2};

use crate::model::Session;
use crate::theme;

/// The stop's own words or, before the tour, the first of the scene's.
fn words(session: &Session) -> (String, &str) {
    let scene = session.scene();
    match session.stop() {
        Some((index, stop)) => (
            format!("{} of {}  ·  {}", index + 1, scene.bookmarks().len(), stop.title),
            stop.note.trim(),
        ),
        None => (scene.title().to_owned(), scene.about().split("\n\n").next().unwrap_or_default()),
    }
}

pub fn caption_ui(ui: &Ui, band: Rect, session: &Session) {
    let (painter, (title, text)) = (ui.painter_at(band), words(session));
    painter.rect_filled(band, 0.0, theme::WELL);
    let room = band.shrink2(vec2(22.0, 6.0));
    let lay_out = |size: f32| {
        [(&*title, 0.85 * size, theme::ACCENT), (text, size, Color32::WHITE)].map(
            |(text, size, color)| {
                painter.layout(
                    text.to_owned(),
                    FontId::proportional(size.round()),
                    color,
                    room.width(),
                )
            },
        )
    };
    let height =
        |lines: &[std::sync::Arc<egui::Galley>; 2]| lines[0].size().y + lines[1].size().y + 2.0;
    let largest = (12..=(0.24 * band.height()).min(23.0) as u8)
        .rev()
        .map(|size| lay_out(size.into()))
        .find(|it| height(it) <= room.height());
    let lines = largest.unwrap_or_else(|| lay_out(11.0));
    let mut at = room.left_top() + vec2(0.0, 0.5 * (room.height() - height(&lines)).max(0.0));
    for line in lines {
        let below = at + vec2(0.0, line.size().y + 2.0);
        painter.galley(std::mem::replace(&mut at, below), line, Color32::WHITE);
    }
    let response = ui.interact(band, ui.scope_id().with("caption"), egui::Sense::hover());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{title}: {text}"))
    });
}
