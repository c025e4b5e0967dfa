//! The legend, whose rows are also the switches of the layers.

use std::collections::BTreeSet;

use eframe::egui::{self, Align2, Rect, Sense, Stroke, Ui, vec2};
use quarterstep_sim::Layer;
use quarterstep_sim::explain::Tone;

use crate::app::Session;
use crate::panels::widgets::Icon;
use crate::theme;

const WIDTH: f32 = 152.0;
const ROW_HEIGHT: f32 = 17.0;

pub struct Legend {
    pub hidden: BTreeSet<&'static str>,
    /// Layers that have had something on them. The others would only be clutter.
    used: BTreeSet<&'static str>,
    folded: bool,
}

impl Legend {
    pub fn new(session: &Session) -> Self {
        let view = session.scene().view();
        let listed = |list: &[String], name| list.iter().any(|listed| listed == name);
        let layers = session.scene().system().layers.iter();
        let hidden = layers
            .filter(|l| listed(&view.hide, l.name) || !l.shown && !listed(&view.show, l.name));
        Self {
            hidden: hidden.map(|layer| layer.name).collect(),
            used: BTreeSet::from([Layer::TRAIL.name]),
            folded: false,
        }
    }

    /// Returns the area that it covers. If it is not `interactive`, it lists only what can be seen.
    pub fn ui(&mut self, ui: &Ui, session: &Session, interactive: bool) -> Rect {
        self.used.extend(
            session
                .explanation()
                .marks
                .iter()
                .filter(|mark| !mark.only_when_selected)
                .map(|mark| mark.layer),
        );
        self.used.extend(session.explanation().diagrams.iter().map(|diagram| diagram.layer));
        let layers = session.scene().system().layers.iter();
        let rows: Vec<_> = layers
            .filter(|row| {
                !self.folded
                    && self.used.contains(row.name)
                    && (interactive || !self.hidden.contains(row.name))
            })
            .collect();

        let size = vec2(WIDTH, ROW_HEIGHT * (rows.len() + usize::from(interactive)) as f32 + 8.0);
        let plate =
            Align2::RIGHT_TOP.anchor_size(ui.max_rect().right_top() + vec2(-8.0, 8.0), size);
        ui.painter().rect_filled(plate, 4.0, theme::OVERLAY);
        let mut rect =
            Rect::from_min_size(plate.min + vec2(4.0, 4.0), vec2(WIDTH - 8.0, ROW_HEIGHT));
        if interactive {
            self.folded ^= switch(ui, rect, "Layers", !self.folded).clicked();
            ui.painter().text(
                rect.left_center() + vec2(4.0, 0.0),
                Align2::LEFT_CENTER,
                "LAYERS",
                theme::small(),
                theme::DIM_TEXT,
            );
            let icon = if self.folded { Icon::Down } else { Icon::Up };
            icon.paint(ui.painter(), rect.right_center() - vec2(9.0, 0.0), theme::DIM_TEXT);
            rect = rect.translate(vec2(0.0, ROW_HEIGHT));
        }
        for row in rows {
            let shown = !self.hidden.contains(row.name);
            if switch(ui, rect, row.title, shown).on_hover_text(row.doc).clicked()
                && !self.hidden.remove(row.name)
            {
                self.hidden.insert(row.name);
            }
            swatch(
                ui,
                Rect::from_center_size(rect.left_center() + vec2(14.0, 0.0), vec2(20.0, 8.0)),
                row,
                shown,
            );
            let color = if shown { theme::TEXT } else { theme::DIM_TEXT.gamma_multiply(0.75) };
            ui.painter().text(
                rect.left_center() + vec2(31.0, 0.0),
                Align2::LEFT_CENTER,
                row.title,
                theme::small(),
                color,
            );
            rect = rect.translate(vec2(0.0, ROW_HEIGHT));
        }
        plate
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
