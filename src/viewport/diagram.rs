//! A system's 2D views, in the bottom right corner.

use std::collections::BTreeSet;

use eframe::egui::{Align2, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use quarterstep_sim::explain::{Diagram, Glyph};

use crate::app::Session;
use crate::theme;

const MARGIN: f32 = 8.0;
const TITLE_HEIGHT: f32 = 20.0;

/// Returns the part of the viewport that is to the left of them.
pub fn diagrams_ui(ui: &Ui, session: &Session, hidden_layers: &BTreeSet<&'static str>) -> Rect {
    let shown = session
        .explanation()
        .diagrams
        .iter()
        .filter(|diagram| !hidden_layers.contains(diagram.layer));
    shown.fold(ui.max_rect(), |free, diagram| {
        let size = vec2(diagram.size.x, diagram.size.y + TITLE_HEIGHT) + Vec2::splat(2.0 * MARGIN);
        let plate = Align2::RIGHT_BOTTOM.align_size_within_rect(size, free.shrink(MARGIN));
        ui.painter().rect_filled(plate, 4.0, theme::OVERLAY);
        let corner = plate.min + Vec2::splat(MARGIN);
        ui.painter().text(corner, Align2::LEFT_TOP, &diagram.title, theme::small(), theme::TEXT);
        glyphs_ui(ui, diagram, corner + vec2(0.0, TITLE_HEIGHT));
        free.with_max_x(plate.left())
    })
}

fn glyphs_ui(ui: &Ui, diagram: &Diagram, origin: Pos2) {
    let (painter, at) = (ui.painter(), |point: &glam::Vec2| origin + vec2(point.x, point.y));
    for glyph in &diagram.glyphs {
        match glyph {
            Glyph::Node(center, size, name, lit) => {
                let rect = Rect::from_center_size(at(center), vec2(size.x, size.y));
                let rim = lit.map_or(theme::DIM_TEXT.gamma_multiply(0.6), theme::color);
                let fill = theme::WELL.lerp_to_gamma(rim, if lit.is_some() { 0.45 } else { 0.0 });
                painter.rect(rect, 4.0, fill, Stroke::new(1.0, rim), StrokeKind::Inside);
                painter.text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    name,
                    theme::small(),
                    theme::TEXT,
                );
            }
            Glyph::Arrow(from, to, tone) => {
                let (stroke, back) =
                    (Stroke::new(1.4, theme::color(*tone)), (at(from) - at(to)).normalized() * 5.0);
                painter.line_segment([at(from), at(to)], stroke);
                painter.line(
                    vec![
                        at(to) + back + 0.55 * back.rot90(),
                        at(to),
                        at(to) + back - 0.55 * back.rot90(),
                    ],
                    stroke,
                );
            }
            Glyph::Text(corner, text, tone) => {
                painter.text(
                    at(corner),
                    Align2::LEFT_TOP,
                    text,
                    theme::small(),
                    theme::color(*tone),
                );
            }
            _ => {}
        }
    }
}
