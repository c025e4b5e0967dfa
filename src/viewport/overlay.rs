//! Banners and the compass, drawn over the picture.

use eframe::egui::{self, Align2, Color32, Rect, Stroke, Ui, vec2};
use glam::Vec3;

use super::camera::Lens;
use crate::theme;

/// A line or two of text on a dark plate, at one side or corner of `area`. Returns the plate.
pub fn banner(ui: &Ui, area: Rect, align: Align2, text: &str, color: Color32) -> Rect {
    let galley =
        ui.painter().layout(text.to_owned(), theme::body(), color, (area.width() - 18.0).max(60.0));
    let rect = align.align_size_within_rect(galley.size() + vec2(18.0, 10.0), area);
    ui.painter().rect_filled(rect, 4.0, theme::OVERLAY);
    ui.painter().galley(rect.min + vec2(9.0, 5.0), galley, color);
    rect
}

fn compass_center(lens: &Lens) -> egui::Pos2 {
    lens.rect.left_bottom() + vec2(34.0, -32.0)
}

/// The axis whose letter on the compass has been clicked.
pub fn clicked_axis(ui: &Ui, lens: &Lens) -> Option<usize> {
    let mut clicked = None;
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let seen = lens.rotation.conjugate() * Vec3::AXES[axis];
        let letter = compass_center(lens) + vec2(seen.x, -seen.y) * 24.0;
        let rect = Rect::from_center_size(letter, vec2(16.0, 16.0));
        let response = ui.interact(rect, ui.scope_id().with(("axis", axis)), egui::Sense::click());
        let words = format!("Look along {name}");
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &words));
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(words).clicked() {
            clicked = Some(axis);
        }
    }
    clicked
}

/// Which way the world's axes point.
pub fn compass(ui: &Ui, lens: &Lens) {
    let center = compass_center(lens);
    let mut axes = [0, 1, 2].map(|axis| (axis, lens.rotation.conjugate() * Vec3::AXES[axis]));
    axes.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
    for (axis, seen) in axes {
        let (color, tip) = (theme::color(theme::AXES[axis]), vec2(seen.x, -seen.y));
        ui.painter().line_segment([center, center + tip * 17.0], Stroke::new(1.6, color));
        ui.painter().text(
            center + tip * 24.0,
            Align2::CENTER_CENTER,
            ["x", "y", "z"][axis],
            egui::FontId::proportional(12.0),
            color,
        );
    }
}
