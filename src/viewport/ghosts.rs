//! The ghosts of other takes, and the zones that this one should reach.

use glam::Vec3;
use quarterstep_sim::explain::{Shape, Tone};

use super::overlay::Labels;
use super::sketch::{Pen, Sketch};
use super::trail::Trail;
use crate::model::Session;
use crate::theme;

pub fn draw(session: &Session, with_trails: bool, sketch: &mut Sketch, labels: &mut Labels) {
    let origin = session.shown().take.level().origin();
    for (ghost, _) in session.ghosts.visible() {
        let Some(moment) = &ghost.figure else { continue };
        let color = theme::color(ghost.tone);
        if with_trails {
            Trail::of(session, moment).draw(sketch, moment, color);
        }
        let figure = &moment.explanation;
        // It has no position on this tick.
        if figure.marks.is_empty() {
            continue;
        }
        let offset = (moment.take.level().origin() - origin).as_vec3();
        sketch.ghost(
            figure.marks.iter().map(|mark| &mark.shape),
            offset,
            Pen::new(color, 1.0, 1.0),
        );
        let top = figure.subject.center + figure.subject.rotation * Vec3::Y * figure.subject.radius;
        labels.add(top + offset, &ghost.variant.name, color);
    }
    for verdict in session.verdicts() {
        let Some((center, radius)) = verdict.zone else { continue };
        let (center, color) = ((center - origin).as_vec3(), theme::color(Tone::Green));
        sketch.shape(&Shape::Sphere(center, radius as f32), Pen::new(color, 0.9, 1.6));
        let (name, (tone, word)) =
            (verdict.name.as_deref().unwrap_or("zone"), theme::verdict(verdict.passed));
        labels.add(
            center + Vec3::Y * radius as f32,
            &format!("{name}: {word}"),
            theme::color(tone),
        );
    }
}
