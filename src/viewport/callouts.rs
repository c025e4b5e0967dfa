//! What is pinned to a take: its scene's callouts and dimension lines, and its findings.

use eframe::egui::Color32;
use glam::{DVec3, Vec3};
use quarterstep_sim::Callout;
use quarterstep_sim::explain::{Shape, Tone};

use super::labels::Labels;
use super::sketch::{Pen, Sketch};
use crate::model::Session;
use crate::theme;

/// Half the length of the bar at each end of a dimension line, in points.
const BAR: f32 = 6.0;
const MOST_FINDINGS: usize = 50;

pub fn draw_callouts(
    callouts: &[Callout],
    origin: DVec3,
    color: Color32,
    sketch: &mut Sketch,
    labels: &mut Labels,
) {
    let pen = Pen { on_top: true, ..Pen::new(color, 1.0, 1.4) };
    for callout in callouts {
        let at = (callout.place - origin).as_vec3();
        if let Some(end) = callout.line_to.map(|end| (end - origin).as_vec3()) {
            sketch.line(at, end, pen);
            for tip in [at, end] {
                let across = (end - at).cross(sketch.lens.towards_eye(tip)).normalize_or(Vec3::X);
                let bar = across * BAR * sketch.lens.metres_per_point(tip);
                sketch.line(tip - bar, tip + bar, pen);
            }
        } else {
            sketch.shape(&Shape::Point(at), Pen { width: 2.6, ..pen });
        }
        match &callout.text {
            Ok(text) => labels.add_callout(at, text, color),
            Err(error) => labels.add_callout(at, &error.to_string(), theme::color(Tone::Red)),
        }
    }
}

/// A red dot where each began.
pub fn draw_findings(session: &Session, sketch: &mut Sketch) {
    let take = &session.shown().take;
    for finding in take.findings().iter().take(MOST_FINDINGS) {
        let at = (take.place_of(finding) - take.level().origin()).as_vec3();
        sketch.shape(&Shape::Point(at), Pen::new(theme::color(Tone::Red), 1.0, 2.6));
    }
}
