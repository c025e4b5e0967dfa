//! A small picture of what a layer has drawn, for its row of the legend.

use eframe::egui::{self, Color32, Rect, Stroke, StrokeKind, Ui, vec2};
use quarterstep_sim::explain::{Mark, Shape, Tone};

use crate::theme;

const MOST_COLORS: usize = 3;

/// The later of two is the one that a layer with both is known by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    #[default]
    Words,
    Dot,
    Line,
    Outline,
    Arrow,
    Patch,
    Solid,
    Trail,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Swatch {
    pub form: Form,
    pub colors: Vec<Color32>,
    /// Whether its colours are places on the scale, and too many to list.
    has_scale: bool,
}

fn form_of(shape: &Shape) -> Form {
    match shape {
        Shape::Label(..) => Form::Words,
        Shape::Point(_) => Form::Dot,
        Shape::Line(..) => Form::Line,
        Shape::Arrow(..) | Shape::Plume(..) => Form::Arrow,
        Shape::Sphere(..) | Shape::Capsule(..) | Shape::Halo(..) | Shape::Membrane(..) => {
            Form::Outline
        }
        Shape::Polygon(_) | Shape::Tile(_) => Form::Patch,
        Shape::Limb(..) | Shape::Block(..) | Shape::Skin(_) | Shape::Lamp(..) | Shape::Mesh(_) => {
            Form::Solid
        }
        _ => Form::Line,
    }
}

impl Swatch {
    pub fn new(form: Form, colors: Vec<Color32>) -> Self {
        Self { form, colors, has_scale: false }
    }

    #[inline]
    pub fn add(&mut self, mark: &Mark) {
        let form = form_of(&mark.shape);
        // Both are wire, so a layer with both shows the colours of both.
        let is_wire = |form| matches!(form, Form::Line | Form::Outline);
        if is_wire(form) && is_wire(self.form) {
            self.form = self.form.max(form);
        } else if form < self.form {
            return;
        } else if form > self.form {
            *self = Self::new(form, Vec::new());
        }
        if let Tone::Scale(_) = mark.tone {
            self.has_scale = true;
        } else if self.colors.len() < MOST_COLORS && !self.colors.contains(&theme::color(mark.tone))
        {
            self.colors.push(theme::color(mark.tone));
        }
    }

    /// Each colour has a slice of it.
    pub fn paint(&self, ui: &Ui, rect: Rect, opacity: f32) {
        let ramp = [0.0, 0.33, 0.67, 1.0].map(|place| theme::color(Tone::Scale(place)));
        let colors = if self.has_scale { &ramp[..] } else { &self.colors };
        let whole = if self.form == Form::Dot { rect.shrink2(vec2(6.5, 0.0)) } else { rect };
        let width = whole.width() / colors.len().max(1) as f32;
        for (index, color) in colors.iter().enumerate() {
            let left = whole.left() + width * index as f32;
            let slice = Rect::from_x_y_ranges(left..=left + width, rect.y_range().expand(2.0));
            self.form.paint(&ui.painter_at(slice), rect, color.gamma_multiply(opacity));
        }
    }
}

impl Form {
    fn paint(self, painter: &egui::Painter, rect: Rect, color: Color32) {
        let stroke = Stroke::new(1.6, color);
        let middle = rect.center();
        match self {
            Self::Words => {
                _ = painter.text(middle, egui::Align2::CENTER_CENTER, "Aa", theme::small(), color)
            }
            Self::Dot => _ = painter.circle_filled(middle, 3.2, color),
            Self::Line => _ = painter.hline(rect.x_range(), middle.y, stroke),
            Self::Outline => {
                _ = painter.rect_stroke(
                    rect.shrink2(vec2(2.0, 0.0)),
                    5.0,
                    Stroke::new(1.3, color),
                    StrokeKind::Inside,
                )
            }
            Self::Arrow => {
                let tip = rect.right_center();
                painter.hline(rect.left()..=tip.x - 4.0, middle.y, stroke);
                let head = vec![tip, tip + vec2(-7.0, 3.8), tip + vec2(-7.0, -3.8)];
                painter.add(egui::Shape::convex_polygon(head, color, Stroke::NONE));
            }
            Self::Patch => {
                let slant = vec2(4.0, 0.0);
                let corners = vec![
                    rect.left_top() + slant,
                    rect.right_top(),
                    rect.right_bottom() - slant,
                    rect.left_bottom(),
                ];
                painter.add(egui::Shape::convex_polygon(
                    corners,
                    color.gamma_multiply(0.5),
                    Stroke::new(1.0, color),
                ));
            }
            Self::Solid => _ = painter.rect_filled(rect, 3.0, color),
            Self::Trail => {
                for (from, to) in [(0.0, 9.0), (11.5, 14.5), (17.0, 20.0)] {
                    painter.hline(rect.left() + from..=rect.left() + to, middle.y, stroke);
                }
                painter.circle_filled(rect.left_center() + vec2(4.5, 0.0), 2.2, color);
            }
        }
    }
}
