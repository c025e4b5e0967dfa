//! Measures between two points of the level or the trail.

use eframe::egui::{self, Pos2, Response, Stroke, Ui};
use glam::Vec3;
use quarterstep_sim::explain::Tone;

use super::camera::Lens;
use super::labels::Labels;
use super::trail::Trail;
use super::veil::Veil;
use crate::model::Session;
use crate::theme;

/// How near, in points, the pointer must be to snap to a corner or to the trail.
const SNAP: f32 = 9.0;
/// A rise or a run of less than this, in metres, is not worth a line of its own.
const SLIGHT: f32 = 0.02;

/// The ends that have been clicked, from the level's origin.
#[derive(Default)]
pub struct Ruler(Vec<Vec3>);

/// A corner of the piece under the pointer or a tick of the trail if one is near, or else the surface.
fn point_at(session: &Session, lens: &Lens, veil: &Veil, pointer: Pos2) -> Option<Vec3> {
    let shown = session.shown();
    let piece = veil.piece_at(session, lens, pointer, "");
    let time = shown.take.level_time(shown.tick);
    let edges = piece.map_or_else(Vec::new, |(key, _)| shown.take.level().outline(key, time));
    let trail = Trail::of(session, shown).points.into_iter().map(|(_, point)| point);
    let mut nearest = piece.map(|(_, point)| point);
    let mut least = SNAP;
    for point in edges.into_iter().flatten().chain(trail) {
        let distance = lens.project(point).map_or(f32::INFINITY, |at| at.distance(pointer));
        if distance < least {
            least = distance;
            nearest = Some(point);
        }
    }
    nearest
}

/// Such as "5.00 m: 4.00 across, 3.00 up, 36.9°".
fn in_words(span: Vec3) -> String {
    let across = span.with_y(0.0).length();
    let length = format!("{:.2} m", span.length());
    if across < SLIGHT || span.y.abs() < SLIGHT {
        return length;
    }
    let way = if span.y > 0.0 { "up" } else { "down" };
    let slope = span.y.abs().atan2(across).to_degrees();
    format!("{length}: {across:.2} across, {:.2} {way}, {slope:.1}°", span.y.abs())
}

impl Ruler {
    /// A click sets an end, and a third starts again. Returns what the status line should say.
    pub fn ui(
        &mut self,
        ui: &Ui,
        response: &Response,
        lens: &Lens,
        session: &Session,
        veil: &Veil,
        labels: &mut Labels,
    ) -> String {
        let pointed = response.hover_pos().and_then(|at| point_at(session, lens, veil, at));
        if response.hovered() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        }
        if let Some(point) = pointed.filter(|_| response.clicked()) {
            if self.0.len() == 2 {
                self.0.clear();
            }
            self.0.push(point);
        }

        let color = theme::color(Tone::Yellow);
        let ends: Vec<_> = self.0.iter().copied().chain(pointed).collect();
        for at in ends.iter().filter_map(|&end| lens.project(end)) {
            ui.painter().circle(at, 4.0, color, Stroke::new(1.5, theme::WELL));
        }
        let [from, to, ..] = ends[..] else {
            return "Click two points to measure between them. Escape stops.".to_owned();
        };
        let corner = if to.y > from.y { to.with_y(from.y) } else { from.with_y(to.y) };
        if let [Some(a), Some(b), Some(c)] = [from, corner, to].map(|it| lens.project(it)) {
            ui.painter().extend(egui::Shape::dashed_line(
                &[a, b, c],
                Stroke::new(1.0, color),
                4.0,
                4.0,
            ));
            ui.painter().line_segment([a, c], Stroke::new(2.0, color));
        }
        labels.add(from.midpoint(to), &format!("{:.2} m", from.distance(to)), color);
        in_words(to - from)
    }
}
