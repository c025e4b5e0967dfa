//! The legend, whose rows are also the switches of the layers.

use std::collections::BTreeSet;

use eframe::egui::{self, Align2, Rect, Sense, Stroke, Ui, vec2};
use quarterstep_sim::explain::Tone;
use quarterstep_sim::{Layer, SystemInfo, View};

use crate::model::Session;
use crate::theme;
use crate::widgets::Icon;

const WIDTH: f32 = 152.0;
const ROW_HEIGHT: f32 = 16.0;

#[derive(Clone)]
pub struct Legend {
    pub hidden: BTreeSet<&'static str>,
    /// Layers that have been seen with something on them. The others would only be clutter.
    used: BTreeSet<&'static str>,
    lists_all: bool,
}

impl Legend {
    pub fn new(system: &SystemInfo, view: &View) -> Self {
        let listed = |list: &[String], name| list.iter().any(|listed| listed == name);
        let layers = system.layers.iter();
        let hidden = layers
            .filter(|l| listed(&view.hide, l.name) || !l.shown && !listed(&view.show, l.name));
        Self {
            hidden: hidden.map(|layer| layer.name).collect(),
            used: BTreeSet::new(),
            lists_all: false,
        }
    }

    /// Returns the area that it covers.
    pub fn ui(&mut self, ui: &Ui, session: &Session, interactive: bool) -> Rect {
        let explanation = session.explanation();
        let marks = explanation.marks.iter().filter(|mark| !mark.only_when_selected);
        let diagrams = explanation.diagrams.iter().map(|diagram| diagram.layer);
        let mut in_view: Vec<_> = diagrams.chain([Layer::TRAIL.name]).collect();
        for mark in marks {
            // Comparing addresses is much faster, and a name that gets in twice does no harm.
            if !in_view.iter().rev().any(|layer| std::ptr::eq(*layer, mark.layer)) {
                in_view.push(mark.layer);
            }
        }
        self.used.extend(in_view.into_iter().filter(|layer| !self.hidden.contains(layer)));
        let layers = session.scene().system().layers.iter();
        let rows: Vec<_> =
            layers.filter(|layer| self.lists_all || self.used.contains(layer.name)).collect();

        let size = vec2(WIDTH, ROW_HEIGHT * (rows.len() + usize::from(interactive)) as f32 + 8.0);
        let plate = Align2::RIGHT_TOP.align_size_within_rect(size, ui.max_rect().shrink(8.0));
        ui.painter().rect_filled(plate, 4.0, theme::OVERLAY);
        let first = Rect::from_min_size(plate.min + vec2(4.0, 4.0), vec2(WIDTH - 8.0, ROW_HEIGHT));
        let mut slots = (0_u8..).map(|row| first.translate(vec2(0.0, ROW_HEIGHT * f32::from(row))));
        if let Some(rect) = interactive.then(|| slots.next()).flatten() {
            self.heading_ui(ui, rect);
        }
        rows.into_iter().zip(slots).for_each(|(layer, rect)| self.row_ui(ui, rect, layer));
        plate
    }

    fn heading_ui(&mut self, ui: &Ui, rect: Rect) {
        let response = switch(ui, rect, "All layers", self.lists_all);
        self.lists_all ^=
            response.on_hover_text("List every layer, or only those in use").clicked();
        let (words, icon) = if self.lists_all { ("fewer", Icon::Up) } else { ("more", Icon::Down) };
        let (left, right) =
            (rect.left_center() + vec2(4.0, 0.0), rect.right_center() - vec2(9.0, 0.0));
        ui.painter().text(left, Align2::LEFT_CENTER, "LAYERS", theme::small(), theme::DIM_TEXT);
        ui.painter().text(
            right - vec2(9.0, 0.0),
            Align2::RIGHT_CENTER,
            words,
            theme::small(),
            theme::DIM_TEXT,
        );
        icon.paint(ui.painter(), right, theme::DIM_TEXT);
    }

    fn row_ui(&mut self, ui: &Ui, rect: Rect, layer: &Layer) {
        let shown = !self.hidden.contains(layer.name);
        if switch(ui, rect, layer.title, shown).on_hover_text(layer.doc).clicked()
            && !self.hidden.remove(layer.name)
        {
            self.hidden.insert(layer.name);
        }
        let at = |x: f32| rect.left_center() + vec2(x, 0.0);
        swatch(ui, Rect::from_center_size(at(14.0), vec2(20.0, 8.0)), layer, shown);
        let color = if shown { theme::TEXT } else { theme::DIM_TEXT.gamma_multiply(0.75) };
        ui.painter().text(at(31.0), Align2::LEFT_CENTER, layer.title, theme::small(), color);
    }
}

fn switch(ui: &Ui, rect: Rect, title: &str, on: bool) -> egui::Response {
    let response = ui.interact(rect, ui.scope_id().with(("layer", title)), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::CheckBox, true, on, title));
    if response.hovered() {
        ui.painter().rect_filled(rect, 3.0, theme::RULE);
    }
    response
}

fn swatch(ui: &Ui, rect: Rect, row: &Layer, shown: bool) {
    let (painter, color) = (ui.painter(), theme::color(row.tone));
    if !shown {
        painter.rect_stroke(
            rect,
            2.0,
            Stroke::new(1.0, color.gamma_multiply(0.5)),
            egui::StrokeKind::Inside,
        );
    } else if row.name == Layer::TRAIL.name {
        for (from, to) in [(0.0, 9.0), (11.5, 14.5), (17.0, 20.0)] {
            painter.hline(
                rect.left() + from..=rect.left() + to,
                rect.center().y,
                Stroke::new(1.6, color),
            );
        }
    } else if let Tone::Scale(_) = row.tone {
        for step in (0..10_u8).map(f32::from) {
            let slice =
                Rect::from_min_size(rect.min + vec2(2.0 * step, 0.0), vec2(2.0, rect.height()));
            painter.rect_filled(slice, 0.0, theme::color(Tone::Scale(step / 9.0)));
        }
    } else {
        painter.rect_filled(rect, 2.0, color);
    }
}
