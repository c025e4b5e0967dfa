//! The ghosts of other takes, and the zones that this one should reach.

use std::collections::BTreeSet;

use glam::Vec3;
use quarterstep_sim::explain::{Shape, Tone};

use super::marks::{flags, is_plain_picture};
use super::overlay::Labels;
use super::sketch::{Pen, Sketch};
use super::trail::Trail;
use crate::model::Session;
use crate::model::steps::Changes;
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

/// The steps that have changed, as they were in the explanation that they are set against.
pub fn draw_steps_before(changes: &Changes, hidden: &BTreeSet<&'static str>, sketch: &mut Sketch) {
    let changed =
        flags(&changes.before, changes.salient().iter().filter_map(|change| change.before));
    let pen = Pen::new(theme::color(Tone::Pink), 0.8, 1.4);
    for mark in &changes.before.marks {
        let has_changed = mark.step.is_some_and(|step| changed[step]);
        if has_changed && is_plain_picture(mark) && !hidden.contains(mark.layer) {
            sketch.shape(&mark.shape, pen);
        }
    }
}
