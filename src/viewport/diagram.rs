//! What is in a system's 2D view.

use eframe::egui::{
    Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2,
};
use glam::Vec3;
use quarterstep_sim::explain::{Diagram, Glyph};

use super::map::map_ui;
use crate::model::{Command, Session};
use crate::theme;

/// Draws it to fill `picture`. Returns the ray of the map's cell that is under the pointer.
pub fn diagram_ui(
    ui: &Ui,
    diagram: &Diagram,
    picture: Rect,
    session: &Session,
    commands: &mut Vec<Command>,
) -> Option<(Vec3, Vec3)> {
    let scale = picture.width() / diagram.size.x.max(1.0);
    let mut ray = None;
    if let Some(map) = &diagram.map
        && let Some((page, cell)) = map_ui(ui, picture, map, session, commands)
    {
        glyphs_ui(ui, &page.glyphs, picture, scale);
        ray = cell.and_then(|cell| Some((map.origin, *map.ends.get(cell)?)));
    }
    glyphs_ui(ui, &diagram.glyphs, picture, scale);
    steps_ui(ui, diagram, picture, scale, session, commands);
    ray
}

/// Rings the selected step's place, and selects the step whose place is clicked.
fn steps_ui(
    ui: &Ui,
    diagram: &Diagram,
    area: Rect,
    scale: f32,
    session: &Session,
    commands: &mut Vec<Command>,
) {
    let places = diagram.glyphs.iter().filter_map(|glyph| {
        let Glyph::Step(at, step) = *glyph else { return None };
        Some((area.min + vec2(at.x, at.y) * scale, step))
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

fn glyphs_ui(ui: &Ui, glyphs: &[Glyph], area: Rect, scale: f32) {
    let painter = ui.painter();
    let at = |point: &glam::Vec2| area.min + vec2(point.x, point.y) * scale;
    let font = FontId::proportional(theme::small().size * scale.min(1.5));
    let ring = |glyph: &Glyph| {
        let Glyph::Marker(point, ..) = glyph else { return None };
        Some(Rect::from_center_size(at(point), Vec2::splat(12.0)))
    };
    let mut taken: Vec<_> = glyphs.iter().filter_map(ring).collect();
    for glyph in glyphs {
        match glyph {
            Glyph::Node(center, size, name, lit) => {
                let rect = Rect::from_center_size(at(center), vec2(size.x, size.y) * scale);
                let rim = lit.map_or(theme::DIM_TEXT.gamma_multiply(0.6), theme::color);
                let fill = theme::WELL.lerp_to_gamma(rim, if lit.is_some() { 0.45 } else { 0.0 });
                painter.rect(rect, 4.0, fill, Stroke::new(1.0, rim), StrokeKind::Inside);
                painter.text(rect.center(), Align2::CENTER_CENTER, name, font.clone(), theme::TEXT);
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
                painter.circle_filled(at(center), radius * scale, theme::color(*tone));
            }
            Glyph::Bar(corner, size, tone) => {
                let rect = Rect::from_min_size(at(corner), vec2(size.x, size.y) * scale);
                painter.rect_filled(rect, 2.0, theme::color(*tone));
            }
            Glyph::Marker(point, name, tone) => {
                marker_ui(ui, area, at(point), name, theme::color(*tone), &mut taken);
            }
            Glyph::Text(corner, text, tone) => {
                painter.text(at(corner), Align2::LEFT_TOP, text, font.clone(), theme::color(*tone));
            }
            // `steps_ui` draws it.
            Glyph::Step(..) => {}
            _ => {}
        }
    }
}
