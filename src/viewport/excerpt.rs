//! The part of a script that a movie of edits shows beside its picture.

use std::ops::Range;
use std::path::PathBuf;

use eframe::egui::{Align2, Rect, Ui, UiBuilder, pos2, vec2};

use crate::listing::{self, GUTTER, Lines};
use crate::theme;

const HEADER_HEIGHT: f32 = 30.0;

pub struct Excerpt {
    pub file: PathBuf,
    pub text: String,
    /// The line to bring to the middle, and those that the last edit changed.
    pub middle: usize,
    pub marked: Range<usize>,
}

impl Excerpt {
    pub(super) fn ui(&self, ui: &mut Ui, rect: Rect) {
        let (header, body) = rect.split_top_bottom_at_y(rect.top() + HEADER_HEIGHT);
        ui.painter().rect_filled(header, 0.0, theme::PANEL);
        ui.painter().rect_filled(body, 0.0, theme::WELL);
        let name = self.file.file_name().unwrap_or_default().display();
        ui.painter().text(
            header.left_center() + vec2(10.0, 0.0),
            Align2::LEFT_CENTER,
            name,
            theme::body(),
            theme::TEXT,
        );
        if !self.marked.is_empty() {
            let at = header.right_center() - vec2(10.0, 0.0);
            ui.painter().text(
                at,
                Align2::RIGHT_CENTER,
                "edited and saved",
                theme::body(),
                theme::ACCENT,
            );
        }

        let galley = listing::lay_out(ui, &self.file, &self.text);
        let unscrolled = Lines::of(&galley, pos2(0.0, 0.0), 0.0).rect(self.middle).center().y;
        let scroll =
            (unscrolled - 0.5 * body.height()).min(galley.size().y - body.height()).max(0.0);
        let corner = body.min + vec2(GUTTER, -scroll.round());

        let mut ui = ui.new_child(UiBuilder::new().max_rect(body));
        ui.set_clip_rect(body);
        let lines = Lines::of(&galley, corner, body.right());
        ui.painter().extend(self.marked.clone().map(|line| lines.band(line, theme::SELECTED)));
        lines.numbers_ui(&ui);
        ui.painter().galley(corner, galley, theme::TEXT);
    }
}
