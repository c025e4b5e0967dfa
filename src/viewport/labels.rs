//! Words at points of the level, kept off each other and off what they are about.

use eframe::egui::{Color32, FontId, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use glam::Vec3;

use super::camera::Lens;
use super::crowding::Crowding;
use super::sketch::Sketch;
use crate::theme;

/// Past this width in points, a label goes on in another line.
const WIDEST: f32 = 320.0;

struct Label {
    at: Vec3,
    text: String,
    color: Color32,
    /// A callout is the scene's point, so it is larger and chooses its place first.
    is_callout: bool,
}

#[derive(Default)]
pub struct Labels {
    all: Vec<Label>,
    crowding: Crowding,
}

impl Labels {
    pub fn add(&mut self, at: Vec3, text: &str, color: Color32) {
        if self.all.iter().all(|it| it.text != text || it.at.distance(at) > 0.5) {
            self.all.push(Label { at, text: text.to_owned(), color, is_callout: false });
        }
    }

    pub fn add_callout(&mut self, at: Vec3, text: &str, color: Color32) {
        if self.all.iter().all(|it| it.text != text || it.at.distance(at) > 1.0) {
            self.all.push(Label { at, text: text.to_owned(), color, is_callout: true });
        }
    }

    /// Call it when all else has been drawn.
    pub fn keep_clear_of(&mut self, sketch: &Sketch) {
        if !self.all.is_empty() {
            self.crowding = Crowding::of(sketch);
        }
    }

    /// Each goes near its point, where it covers no other, nothing in `covered` and little of the
    /// picture. One that has to stand off gets a line to its point.
    pub fn paint(mut self, ui: &Ui, lens: &Lens, covered: &[Rect]) {
        // No label may cover the point of another.
        let mut taken = covered.to_vec();
        let points = self.all.iter().filter_map(|label| lens.project(label.at));
        taken.extend(points.map(|point| Rect::from_center_size(point, Vec2::splat(6.0))));

        self.all.sort_by_key(|it| !it.is_callout);
        let mut placed = Vec::new();
        for Label { at, text, color, is_callout } in std::mem::take(&mut self.all) {
            let is_in_view =
                |at: &Pos2| lens.rect.contains(*at) && covered.iter().all(|it| !it.contains(*at));
            let Some(at) = lens.project(at).filter(is_in_view) else { continue };
            let font = if is_callout { FontId::proportional(14.5) } else { theme::small() };
            // A number on a piece says which piece it is only while it lies there.
            let is_tag = text.chars().count() <= 2;
            let galley = ui.painter().layout(with_units_attached(&text), font, color, WIDEST);
            let padding = if is_callout { vec2(7.0, 4.0) } else { vec2(4.0, 2.0) };
            let is_free = |rect: &Rect| {
                lens.rect.contains_rect(*rect) && taken.iter().all(|it| !it.intersects(*rect))
            };
            let cost = |rect: &Rect| {
                let covering = if is_tag { 0 } else { self.crowding.under(*rect) };
                covering + rect.distance_to_pos(at) as u32
            };
            let free = places(at, galley.size() + 2.0 * padding, is_callout).filter(is_free);
            let Some(rect) = free.min_by_key(cost) else { continue };
            if rect.distance_to_pos(at) > 12.0 {
                ui.painter().line_segment(
                    [at, rect.clamp(at)],
                    Stroke::new(1.0, color.gamma_multiply(0.8)),
                );
            }
            taken.push(rect.expand(1.5));
            placed.push((rect, padding, galley, color, is_callout));
        }

        // The words go over every leader line.
        for (rect, padding, galley, color, is_callout) in placed {
            let rim =
                if is_callout { Stroke::new(1.0, color.gamma_multiply(0.8)) } else { Stroke::NONE };
            ui.painter().rect(rect, 3.0, theme::OVERLAY, rim, StrokeKind::Inside);
            ui.painter().galley(rect.min + padding, galley, color);
        }
    }
}

/// So that no line ends between a number and its unit.
fn with_units_attached(text: &str) -> String {
    let mut attached = String::new();
    for letter in text.chars() {
        let follows_digit = attached.ends_with(|last: char| last.is_ascii_digit());
        attached.push(if letter == ' ' && follows_digit { '\u{a0}' } else { letter });
    }
    attached
}

/// Where a label of this size could go, nearest to its point first.
fn places(at: Pos2, size: Vec2, stands_off: bool) -> impl Iterator<Item = Rect> {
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
    const DISTANCES: [f32; 9] = [7.0, 22.0, 38.0, 56.0, 80.0, 110.0, 150.0, 200.0, 260.0];
    DISTANCES.into_iter().skip(stands_off.into()).flat_map(move |distance| {
        WAYS.map(|(x, y)| {
            let side = |way: f32| if way == 0.0 { 0.0 } else { 0.5 * way.signum() };
            Rect::from_center_size(at + vec2(x, y) * distance + vec2(side(x), side(y)) * size, size)
        })
    })
}
