//! Source code on screen: its colours, its line numbers and the marks beside them. The code pane and
//! movies both draw it with this.

mod highlight;

use std::path::Path;
use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Align2, Color32, FontId, Galley, Pos2, Rangef, Rect, Shape, Ui, pos2};
use quarterstep_sim::explain::Tone;

use crate::theme;
use highlight::{Syntax, Token};

/// The room for the numbers and the marks, in points.
pub const GUTTER: f32 = 40.0;

pub fn font() -> FontId {
    FontId::monospace(11.5)
}

fn color(token: Token) -> Color32 {
    match token {
        Token::Plain => theme::text(),
        Token::Comment => theme::dim_text(),
        Token::Text => theme::ink(Tone::Green),
        Token::Number => theme::ink(Tone::Yellow),
        Token::Keyword => theme::ink(Tone::Pink),
        Token::Ours => theme::ink(Tone::Blue),
    }
}

/// No line is wrapped.
pub fn lay_out(ui: &Ui, file: &Path, text: &str) -> Arc<Galley> {
    let mut job = LayoutJob::default();
    for (range, token) in Syntax::of(file).tokens(text) {
        job.append(&text[range], 0.0, TextFormat::simple(font(), color(token)));
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(font(), theme::text()));
    }
    ui.painter().layout_job(job)
}

/// Where each line of a laid-out text is.
pub struct Lines {
    heights: Vec<Rangef>,
    /// From the gutter's left to the text's right.
    across: Rangef,
}

impl Lines {
    pub fn of(galley: &Galley, corner: Pos2, right: f32) -> Self {
        let height = |row: Rect| Rangef::new(corner.y + row.top(), corner.y + row.bottom());
        let heights = galley.rows.iter().map(|row| height(row.rect())).collect();
        Self { heights, across: Rangef::new(corner.x - GUTTER, right) }
    }

    /// `line` is from 1. One past the end, which is where a missing `end` is reported, is the last.
    pub fn rect(&self, line: usize) -> Rect {
        let height = self.heights.get(line.saturating_sub(1)).or(self.heights.last());
        Rect::from_x_y_ranges(self.across, height.copied().unwrap_or(Rangef::point(0.0)))
    }

    /// It goes behind the text.
    pub fn band(&self, line: usize, color: Color32) -> Shape {
        Shape::rect_filled(self.rect(line), 0.0, color)
    }

    pub fn numbers_ui(&self, ui: &Ui) {
        let seen =
            self.heights.iter().zip(1..).filter(|(it, _)| it.intersects(ui.clip_rect().y_range()));
        for (height, number) in seen {
            let at = pos2(self.across.min + GUTTER - 13.0, height.min);
            let color = theme::dim_text().gamma_multiply(0.7);
            ui.painter().text(at, Align2::RIGHT_TOP, number, font(), color);
        }
    }

    /// Between a line's number and its text.
    pub fn mark_ui(&self, ui: &Ui, line: usize, color: Color32) {
        let center = pos2(self.across.min + GUTTER - 6.5, self.rect(line).top() + 7.0);
        ui.painter().circle_filled(center, 2.8, color);
    }
}
