//! The ghosts of other takes and of other times, and the zones that this take should reach.

use std::collections::BTreeSet;

use glam::Vec3;
use quarterstep_sim::explain::{Shape, Subject, Tone};

use super::callouts::draw_callouts;
use super::labels::Labels;
use super::marks::{flags, is_plain_picture};
use super::sketch::{Pen, Sketch};
use super::trail::Trail;
use super::trail_colors::TrailColors;
use crate::model::steps::Changes;
use crate::model::{Moment, Origin, Session};
use crate::theme;

/// Each ghost is `fan` further aside than the last.
pub fn draw(
    session: &Session,
    fan: Vec3,
    with_trails: bool,
    sketch: &mut Sketch,
    labels: &mut Labels,
) {
    let origin = session.shown().take.level().origin();
    let mut aside = Vec3::ZERO;
    for (ghost, _) in session.ghosts.visible() {
        let Some(moment) = &ghost.figure else { continue };
        let color = theme::color(ghost.tone);
        aside += fan;
        if with_trails {
            Trail::of(session, moment).moved(aside).draw(
                sketch,
                moment,
                &TrailColors::Plain(color),
            );
        }
        let mut callouts = Vec::new();
        if ghost.origin == Origin::Stored {
            callouts = moment.take.callouts(Some(&ghost.variant.name), moment.tick);
        }
        draw_callouts(&callouts, origin - aside.as_dvec3(), color, sketch, labels);
        let figure = &moment.explanation;
        // It has no position on this tick.
        if figure.marks.is_empty() {
            continue;
        }
        let offset = (moment.take.level().origin() - origin).as_vec3() + aside;
        sketch.ghost(moment, offset, Pen::new(color, 1.0, 1.0));
        let Subject { center, radius, .. } = figure.subject;
        if callouts.is_empty() {
            labels.add(
                center + offset + figure.subject.rotation * Vec3::Y * radius,
                &ghost.variant.name,
                color,
            );
        }
    }
    for verdict in session.verdicts() {
        let Some((center, radius)) = verdict.zone else { continue };
        let (center, color) = ((center - origin).as_vec3(), theme::color(Tone::Green));
        sketch.shape(&Shape::Sphere(center, radius as f32), Pen::new(color, 0.9, 1.6));
        let name = verdict.name.as_deref().unwrap_or("reaches the zone");
        let (tone, _) = theme::verdict(verdict.passed);
        let outcome = if verdict.passed { "check passes" } else { "check fails" };
        labels.add(
            center + Vec3::Y * radius as f32,
            &format!("{outcome}: {name}"),
            theme::color(tone),
        );
    }
}

/// The actor at other times. The further from the playhead, the fainter.
pub fn draw_poses(session: &Session, sketch: &mut Sketch) {
    let shown = session.shown();
    let distance = |pose: &Moment| pose.tick.abs_diff(shown.tick) as f32;
    let furthest = session.poses().iter().map(distance).fold(1.0, f32::max);
    let subject = shown.explanation.subject;
    for pose in session.poses() {
        // One that is where the actor is would only blur it.
        let is_on_actor =
            pose.explanation.subject.center.distance(subject.center) < 0.3 * subject.radius;
        if !is_on_actor {
            let pen = Pen::new(theme::TRAIL, 1.0 - 0.3 * distance(pose) / furthest, 1.0);
            sketch.ghost(pose, Vec3::ZERO, pen);
        }
    }
}

/// A step aside that leaves room for an actor, across the way that it mostly goes.
pub fn usual_fan(session: &Session) -> Vec3 {
    let points = Trail::of(session, session.shown()).points.into_iter().map(|(_, at)| (at, at));
    let (least, greatest) = points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let size = greatest - least;
    let across = if size.x < size.z { Vec3::NEG_X } else { Vec3::NEG_Z };
    across * 1.4 * session.explanation().subject.radius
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
