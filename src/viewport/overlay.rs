//! Text and the compass, drawn over the picture.

use eframe::egui::{self, Align2, Color32, Rect, Stroke, Ui, vec2};
use glam::Vec3;

use super::camera::Lens;
use crate::theme;

/// Words at points of the level, kept from covering each other.
#[derive(Default)]
pub struct Labels(Vec<(Vec3, String, Color32)>);

impl Labels {
    pub fn add(&mut self, at: Vec3, text: &str, color: Color32) {
        if self.0.iter().all(|(other, same, _)| same != text || other.distance(at) > 0.5) {
            self.0.push((at, text.to_owned(), color));
        }
    }

    pub fn paint(self, ui: &Ui, lens: &Lens, legend: Rect, plates: &[Rect]) {
        let mut taken: Vec<Rect> = Vec::new();
        for (at, text, color) in self.0 {
            let Some(at) = lens.project(at).filter(|&at| lens.rect.contains(at)) else { continue };
            let galley = ui.painter().layout_no_wrap(text, theme::small(), color);
            let mut rect = Align2::LEFT_BOTTOM
                .anchor_size(at + vec2(8.0, -4.0), galley.size() + vec2(8.0, 4.0));
            rect = rect.translate(vec2(
                (lens.rect.right() - rect.right()).min(0.0),
                (lens.rect.top() - rect.top()).max(0.0),
            ));
            if legend.intersects(rect) {
                rect = rect.translate(vec2(legend.left() - 2.0 - rect.right(), 0.0));
            }
            while taken.iter().any(|other| other.intersects(rect)) {
                rect = rect.translate(vec2(0.0, rect.height() + 1.0));
            }
            if plates.iter().any(|plate| plate.intersects(rect)) {
                continue;
            }
            ui.painter().rect_filled(rect, 3.0, theme::OVERLAY);
            ui.painter().galley(rect.min + vec2(4.0, 2.0), galley, color);
            taken.push(rect);
        }
    }
}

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
