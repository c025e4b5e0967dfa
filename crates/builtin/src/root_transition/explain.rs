use glam::Vec3;
use quarterstep_mechanics::root_transition::{Event, Floor};
use quarterstep_mechanics::skeleton::Transform;

use super::params::{Method, Params};
use super::{ACTOR, COUNTER, Instant, Layout, SOURCE, TARGET};
use crate::circle;
use crate::rigged::length;
use quarterstep_sdk::Layer;
use quarterstep_sdk::character::Figure;
use quarterstep_sdk::explain::Emphasis::{self, Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, StepBuilder, Tone};

// The ids of the steps that a finding can open on.
pub(super) const FIND_TARGET: &str = "find_target";
pub(super) const PELVIS: &str = "pelvis_drift_check";

/// A ring on the floor, with an arrow for its heading and one for its up.
fn root(
    step: &mut StepBuilder,
    (layer, tone, emphasis): (&'static str, Tone, Emphasis),
    at: Transform,
    radius: f32,
) {
    let [x, y, z] = Vec3::AXES.map(|axis| at.rotation * axis * radius);
    let arrows = [Shape::Arrow(at.position, -1.7 * z), Shape::Arrow(at.position, y)];
    circle(at.position, x, z)
        .chain(arrows)
        .for_each(|shape| _ = step.draw(layer, tone, emphasis, shape));
}

pub(super) fn explain(
    layout: &Layout,
    params: &Params,
    now: &Instant,
    events: &[Event],
    out: &mut Explanation,
) {
    target(now, events, out);
    let (actor, method) = (now.hand_over.actor, params.transition.method);
    let words = match method {
        Method::PlainBlend => "a plain blend leaves it at the origin".to_owned(),
        Method::Baked | Method::Dynamic => format!("{:.0}% of the way", 100.0 * now.weight),
    };
    let mut step = out.step("Move the actor");
    step.summary(Tone::Orange, words).choice("method", &method).point("actor", actor.position);
    root(&mut step, (ACTOR, Tone::Orange, Strong), actor, 0.34);
    let beside = |at: Transform, side: f32| at.point(Vec3::X * 0.45 * side);
    step.draw(ACTOR, Tone::Orange, Normal, Shape::Label(beside(actor, 1.0), "actor".into()));
    step.stand_in(Layer::FIGURE.name, Figure::new(&layout.rig, actor).shapes(&now.source));
    let stale = now.destination.position.distance(now.target.root.position);
    if method == Method::Baked && stale > 1e-3 {
        let words = format!("baked target: {} stale", length(stale));
        root(&mut step, (TARGET, Tone::Yellow, Normal), now.destination, 0.42);
        step.draw(TARGET, Tone::Yellow, Normal, Shape::Label(beside(now.destination, -1.0), words));
    }

    let (bone, mut step) = (actor * now.hand_over.counter, out.step("Counter the root bone"));
    step.summary(Tone::Pink, format!("by {}", length(now.hand_over.counter.position.length())));
    step.vector("offset", now.hand_over.counter.position);
    root(&mut step, (COUNTER, Tone::Pink, Normal), bone, 0.22);
    step.draw(
        COUNTER,
        Tone::Pink,
        Strong,
        Shape::Arrow(actor.position, bone.position - actor.position),
    );
    step.draw(COUNTER, Tone::Pink, Normal, Shape::Label(beside(bone, -1.0), "root bone".into()));
    let (pelvis, source) = (
        layout.pelvis(&now.pose, actor).position,
        layout.pelvis(&now.source, layout.start).position,
    );
    step.draw(COUNTER, Tone::Pink, Faint, Shape::Line(bone.position, pelvis));

    let drift = pelvis.distance(source);
    let mut step = out.step("Pelvis");
    step.id(PELVIS);
    step.point("drawn", pelvis).point("source", source);
    if drift < 1e-4 {
        step.summary(Tone::Green, format!("stays put, within {:.3} mm", drift * 1e3));
        return;
    }
    let words = format!("slid {}", length(drift));
    step.summary(Tone::Red, &words).draw(
        SOURCE,
        Tone::Red,
        Strong,
        Shape::Arrow(source, pelvis - source),
    );
    step.draw(SOURCE, Tone::Red, Normal, Shape::Label(source.midpoint(pelvis), words));
    for line in Figure::new(&layout.rig, layout.start).sticks(&now.source) {
        step.draw(SOURCE, Tone::Red, Normal, line);
    }
}

fn target(now: &Instant, events: &[Event], out: &mut Explanation) {
    let (tone, words) = match now.target.floor {
        Floor::UnderHip => (Tone::Green, "on the floor under the hip"),
        Floor::UnderActor => (Tone::Yellow, "the hip's down missed, so along the actor's"),
        Floor::Assumed => (Tone::Red, "no floor, so on the capture's own plane"),
        _ => (Tone::Grey, "on an unknown kind of floor"),
    };
    out.open("Find the target").id(FIND_TARGET).summary(tone, words);
    for event in events {
        if let Event::Cast { from, to, hit, .. } = *event {
            let tone = if hit.is_some() { Tone::Green } else { Tone::Red };
            out.step("Cast from the hip")
                .summary(
                    tone,
                    hit.map_or("missed".to_owned(), |hit| {
                        format!("floor at {:.3} m", hit.distance)
                    }),
                )
                .point("from", from)
                .draw(TARGET, tone, Normal, Shape::Arrow(from, to - from))
                .draw(TARGET, tone, Normal, Shape::Point(from));
        }
    }
    let (target, mut step) = (now.target.root, out.step("Average the floor"));
    step.summary(Tone::Green, "gives up").vector("up", target.rotation * Vec3::Y);
    for event in events {
        if let Event::Sampled { point, normal, .. } = *event {
            step.draw(TARGET, Tone::Green, Faint, Shape::Arrow(point, normal * 0.2));
        }
    }
    let mut step = out.step("Heading");
    step.summary(Tone::Green, "the pelvis's forward, laid on that floor")
        .vector("forward", target.rotation * Vec3::NEG_Z);
    root(&mut step, (TARGET, Tone::Green, Normal), target, 0.42);
    step.draw(
        TARGET,
        Tone::Green,
        Normal,
        Shape::Label(target.point(Vec3::NEG_Z * 0.75), "target".into()),
    );
    out.close();
}
