//! A system's 2D views, along the bottom from the right.

use std::collections::BTreeSet;

use eframe::egui::{Align2, Color32, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use glam::Vec3;
use quarterstep_sim::explain::{Diagram, Glyph};

use super::map::{KEY_HEIGHT, TABS_HEIGHT, map_ui};
use crate::model::{Command, Session};
use crate::theme;

const MARGIN: f32 = 8.0;
const TITLE_HEIGHT: f32 = 18.0;
/// With less room than this beside the plates, the status line goes to the top.
const LEAST_FREE_WIDTH: f32 = 320.0;

pub struct Plates {
    /// What they cover.
    pub covered: Vec<Rect>,
    /// Where the status line can go.
    pub free: Rect,
    /// The ray of the map's cell that is under the pointer.
    pub ray: Option<(Vec3, Vec3)>,
}

pub fn diagrams_ui(
    ui: &Ui,
    session: &Session,
    hidden_layers: &BTreeSet<&'static str>,
    commands: &mut Vec<Command>,
) -> Plates {
    let whole = ui.max_rect();
    let mut plates = Plates { covered: Vec::new(), free: whole, ray: None };
    let (mut row, mut top) = (whole, whole.bottom());
    let diagrams = session.explanation().diagrams.iter();
    for diagram in diagrams.filter(|diagram| !hidden_layers.contains(diagram.layer)) {
        let (above, below) = diagram.map.as_ref().map_or((0.0, 0.0), |_| (TABS_HEIGHT, KEY_HEIGHT));
        let size = vec2(diagram.size.x, diagram.size.y);
        let outer = size + vec2(0.0, TITLE_HEIGHT + above + below) + Vec2::splat(2.0 * MARGIN);
        if row.width() < outer.x + MARGIN {
            row = whole.with_max_y(top);
        }
        let plate = Align2::RIGHT_BOTTOM.align_size_within_rect(outer, row.shrink(MARGIN));
        (row, top) = (row.with_max_x(plate.left()), top.min(plate.top()));
        plates.covered.push(plate);
        // A click on a plate is not one on the level behind it.
        ui.interact(plate, ui.scope_id().with(diagram.layer), Sense::click());
        ui.painter().rect_filled(plate, 4.0, theme::OVERLAY);
        let corner = plate.min + Vec2::splat(MARGIN);
        ui.painter().text(corner, Align2::LEFT_TOP, &diagram.title, theme::small(), theme::TEXT);

        let picture = Rect::from_min_size(corner + vec2(0.0, TITLE_HEIGHT + above), size);
        if let Some(map) = &diagram.map
            && let Some((page, cell)) = map_ui(ui, picture, map, session, commands)
        {
            glyphs_ui(ui, &page.glyphs, picture);
            plates.ray =
                plates.ray.or(cell.and_then(|cell| Some((map.origin, *map.ends.get(cell)?))));
        }
        glyphs_ui(ui, &diagram.glyphs, picture);
        steps_ui(ui, diagram, picture, session, commands);
    }
    let under_the_toolbar = Rect::from_min_size(whole.min, vec2(whole.width() - 170.0, 76.0));
    plates.free = if row.width() < LEAST_FREE_WIDTH { under_the_toolbar } else { row };
    plates
}

/// Rings the selected step's place, and selects the step whose place is clicked.
fn steps_ui(
    ui: &Ui,
    diagram: &Diagram,
    area: Rect,
    session: &Session,
    commands: &mut Vec<Command>,
) {
    let places = diagram.glyphs.iter().filter_map(|glyph| {
        let Glyph::Step(at, step) = *glyph else { return None };
        Some((area.min + vec2(at.x, at.y), step))
    });
    if places.clone().next().is_none() {
        return;
    }
    for (at, _) in places.clone().filter(|&(_, step)| Some(step) == session.step()) {
        ui.painter().circle_stroke(at, 5.0, Stroke::new(2.0, Color32::WHITE));
    }
    let response = ui.interact(area, ui.scope_id().with(&diagram.title), Sense::click_and_drag());
    response.widget_info(|| {
        eframe::egui::WidgetInfo::labeled(eframe::egui::Role::Canvas, true, &diagram.title)
    });
    if let Some(pointer) = response.interact_pointer_pos() {
        let nearest = places.min_by(|a, b| a.0.distance(pointer).total_cmp(&b.0.distance(pointer)));
        commands.push(Command::SelectStep(nearest.map(|(_, step)| step)));
    }
}

/// A ring that shows on any colour, with its name on the side where it covers no other.
fn marker_ui(ui: &Ui, area: Rect, at: Pos2, name: &str, color: Color32, taken: &mut Vec<Rect>) {
    let painter = ui.painter();
    painter.circle_stroke(at, 4.5, Stroke::new(4.0, Color32::BLACK));
    painter.circle_stroke(at, 4.5, Stroke::new(2.0, color));
    if name.is_empty() {
        return;
    }
    let galley = painter.layout_no_wrap(name.to_owned(), theme::small(), color);
    let size = galley.size() + vec2(6.0, 0.0);
    let [above, below] = [-15.0, 15.0].map(|rise| {
        let room = area.shrink2(0.5 * size);
        Rect::from_center_size((at + vec2(0.0, rise)).max(room.min).min(room.max), size)
    });
    let rect = if taken.iter().any(|other| other.intersects(above)) { below } else { above };
    painter.rect_filled(rect, 3.0, theme::OVERLAY);
    painter.galley(rect.min + vec2(3.0, 0.0), galley, color);
    taken.push(rect);
}

fn glyphs_ui(ui: &Ui, glyphs: &[Glyph], area: Rect) {
    let (painter, at) = (ui.painter(), |point: &glam::Vec2| area.min + vec2(point.x, point.y));
    let ring = |glyph: &Glyph| {
        let Glyph::Marker(point, ..) = glyph else { return None };
        Some(Rect::from_center_size(at(point), Vec2::splat(12.0)))
    };
    let mut taken: Vec<_> = glyphs.iter().filter_map(ring).collect();
    for glyph in glyphs {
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
                let back = (at(from) - at(to)).normalized() * 5.0;
                let head = [0.55, -0.55].map(|side| at(to) + back + side * back.rot90());
                for stroke in [Stroke::new(3.4, theme::WELL), Stroke::new(1.6, theme::color(*tone))]
                {
                    painter.line_segment([at(from), at(to)], stroke);
                    painter.line(vec![head[0], at(to), head[1]], stroke);
                }
            }
            Glyph::Line(from, to, tone) => {
                painter.line_segment([at(from), at(to)], Stroke::new(1.2, theme::color(*tone)));
            }
            Glyph::Dot(center, radius, tone) => {
                painter.circle_filled(at(center), *radius, theme::color(*tone));
            }
            Glyph::Bar(corner, size, tone) => {
                let rect = Rect::from_min_size(at(corner), vec2(size.x, size.y));
                painter.rect_filled(rect, 2.0, theme::color(*tone));
            }
            Glyph::Marker(point, name, tone) => {
                marker_ui(ui, area, at(point), name, theme::color(*tone), &mut taken);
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
            // `steps_ui` draws it.
            Glyph::Step(..) => {}
            _ => {}
        }
    }
}
