//! Text and the compass, drawn over the picture.

use eframe::egui::{self, Align2, Color32, Pos2, Rect, Stroke, Ui, Vec2, vec2};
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

    /// Each goes in the nearest place that covers no other, and nothing in `covered`. One that has
    /// to stand off gets a line to its point.
    pub fn paint(self, ui: &Ui, lens: &Lens, covered: &[Rect]) {
        let mut taken = covered.to_vec();
        let points = self.0.iter().filter_map(|(at, ..)| lens.project(*at));
        taken.extend(points.map(|at| Rect::from_center_size(at, vec2(6.0, 6.0))));
        for (at, text, color) in self.0 {
            let is_in_view =
                |at: &Pos2| lens.rect.contains(*at) && covered.iter().all(|it| !it.contains(*at));
            let Some(at) = lens.project(at).filter(is_in_view) else { continue };
            let galley = ui.painter().layout_no_wrap(text, theme::small(), color);
            let size = galley.size() + vec2(8.0, 4.0);
            let is_free = |rect: &Rect| {
                lens.rect.contains_rect(*rect) && taken.iter().all(|it| !it.intersects(*rect))
            };
            let Some(rect) = places(at, size).find(is_free) else { continue };
            if rect.distance_to_pos(at) > 12.0 {
                ui.painter().line_segment(
                    [at, rect.clamp(at)],
                    Stroke::new(1.0, color.gamma_multiply(0.8)),
                );
            }
            ui.painter().rect_filled(rect, 3.0, theme::OVERLAY);
            ui.painter().galley(rect.min + vec2(4.0, 2.0), galley, color);
            taken.push(rect.expand(1.0));
        }
    }
}

/// Where a label of this size could go, nearest to its point first.
fn places(at: Pos2, size: Vec2) -> impl Iterator<Item = Rect> {
    const WAYS: [(f32, f32); 8] = [
        (1.0, -0.6),
        (-1.0, -0.6),
        (1.0, 0.6),
        (-1.0, 0.6),
        (0.0, -1.0),
        (1.0, 0.0),
        (-1.0, 0.0),
        (0.0, 1.0),
    ];
    [7.0, 20.0, 36.0, 56.0, 80.0, 110.0, 150.0, 200.0].into_iter().flat_map(move |distance| {
        WAYS.map(|(x, y)| {
            let side = |way: f32| if way == 0.0 { 0.0 } else { 0.5 * way.signum() };
            Rect::from_center_size(at + vec2(x, y) * distance + vec2(side(x), side(y)) * size, size)
        })
    })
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
