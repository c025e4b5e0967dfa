//! A line down from an actor that is in the air, and a ring where that meets the ground.

use std::f32::consts::TAU;

use eframe::egui::Color32;
use glam::Vec3;
use quarterstep_sim::explain::Subject;

use super::sketch::{Pen, Sketch};
use crate::model::Session;
use crate::theme;

/// In radii of the actor: a surface nearer than the first is stood on, and ground beyond the second
/// is too far down to say anything.
const TOUCHING: f32 = 0.2;
const DEEPEST: f32 = 25.0;
const DASHES: u8 = 9;
const RING_SIDES: u8 = 28;

pub fn draw(session: &Session, subject: Subject, color: Color32, sketch: &mut Sketch) {
    let shown = session.shown();
    let level = shown.take.level();
    let time = shown.take.level_time(shown.tick);
    let footing = subject.base - subject.rotation * Vec3::Y * TOUCHING * subject.radius;
    if subject.radius <= 0.0 || level.pick(subject.center, footing, time, "").is_some() {
        return;
    }
    let far = subject.center - Vec3::Y * DEEPEST * subject.radius;
    let Some((_, ground)) = level.pick(subject.center, far, time, "") else { return };
    let top = subject.center.with_y(subject.base.y.min(subject.center.y));
    if top.y - ground.y < 2.0 * TOUCHING * subject.radius {
        return;
    }

    let pen = Pen::new(color.lerp_to_gamma(theme::DIM_TEXT, 0.5), 0.75, 1.1);
    for dash in (0..DASHES).map(f32::from) {
        let [from, to] =
            [dash, dash + 0.5].map(|along| ground.lerp(top, along / f32::from(DASHES)));
        sketch.line(from, to, pen);
    }
    let on_ring = |side: u8| {
        let (sin, cos) = (TAU * f32::from(side) / f32::from(RING_SIDES)).sin_cos();
        ground + Vec3::new(cos, 0.0, sin) * 0.4 * subject.radius
    };
    (0..RING_SIDES).for_each(|side| sketch.line(on_ring(side), on_ring(side + 1), pen));
}
