//! Changes of mode, launches, steering and landings.

use glam::Vec3;
use quarterstep_mechanics::collision::Capsule;
use quarterstep_mechanics::locomotion::Event;
use quarterstep_mechanics::locomotion::modes::{HeadingSource, Landing};

use super::slide::{disc, wire};
use crate::locomotion::channels::mode_name;
use crate::locomotion::layers::{LANDING, LOOK, MOVE, WALLS};
use crate::locomotion::mode_graph::verdict;
use crate::locomotion::step_ids;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, StepBuilder, Tone};

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "the caller lists every event, and hands on only these"
)]
pub(super) fn explain(event: &Event, out: &mut Explanation) {
    match *event {
        Event::Decided(decision) => {
            let (tone, reason) = verdict(decision);
            out.step(format!("To {}", mode_name(decision.to)))
                .summary(tone, reason)
                .text("from", mode_name(decision.from))
                .text("outcome", reason);
        }
        Event::Launching { progress, pivot, velocity, .. } => {
            let mut step = transition(out, "Launch", progress, pivot);
            step.vector("will leave at", velocity).draw(
                MOVE,
                Tone::Green,
                Strong,
                Shape::Arrow(pivot, velocity * 0.5),
            );
        }
        Event::Landing { progress, pivot, landing, capsule, .. } => {
            pose(&mut transition(out, "Land", progress, pivot), landing, capsule);
        }
        Event::Steered { center, velocities: [before, after], spin, destination, .. } => {
            let mut step = out.step("Steer");
            step.id(step_ids::STEER);
            step.summary(
                Tone::Grey,
                format!("{:.2} m/s, {:.0}°/s", after.length(), spin.length().to_degrees()),
            );
            step.vector("velocity before", before)
                .vector("velocity after", after)
                .vector("spin, deg/s", spin * 1_f32.to_degrees());
            step.detail(MOVE, Tone::Grey, Shape::Arrow(center, before * 0.5)).detail(
                MOVE,
                Tone::White,
                Shape::Arrow(center, after * 0.5),
            );
            if let Some(destination) = destination {
                step.point("destination", destination).draw(
                    LOOK,
                    Tone::White,
                    Faint,
                    Shape::Line(center, destination),
                );
                step.draw(LOOK, Tone::White, Strong, Shape::Point(destination));
                step.draw(
                    LOOK,
                    Tone::White,
                    Normal,
                    Shape::Label(destination, "destination".into()),
                );
            }
        }
        Event::PushedOff { point, velocity, .. } => {
            let mut step = out.step("Push off");
            step.id(step_ids::PUSH);
            step.summary(Tone::Pink, format!("{:.2} m/s", velocity.length()))
                .vector("added velocity", velocity);
            step.draw(WALLS, Tone::Pink, Strong, Shape::Arrow(point, velocity));
            step.draw(
                WALLS,
                Tone::Pink,
                Strong,
                Shape::Label(point, "turn stopped: push off".into()),
            );
        }
        Event::Forecast { from, rotation, landing, capsule, distance, .. } => {
            let mut step = out.step("Predict the landing");
            let (tone, room) =
                if landing.fits { (Tone::Orange, "") } else { (Tone::Red, ", no room") };
            step.summary(tone, format!("{distance:.1} m ahead{room}"));
            step.draw(LANDING, tone, Faint, Shape::Line(from, capsule.a));
            let axis =
                if landing.heading_from == HeadingSource::Up { Vec3::Y } else { Vec3::NEG_Z };
            step.detail(LANDING, Tone::White, Shape::Arrow(from, rotation * axis * 1.3));
            step.detail(
                LANDING,
                Tone::White,
                Shape::Label(from + rotation * axis * 1.3, "this is projected".into()),
            );
            pose(&mut step, landing, capsule);
        }
        _ => {}
    }
}

fn transition<'a>(
    out: &'a mut Explanation,
    name: &str,
    progress: f32,
    pivot: Vec3,
) -> StepBuilder<'a> {
    let mut step = out.step(name);
    step.summary(Tone::White, format!("{:.0}%", 100.0 * progress)).point("pivot", pivot);
    step.draw(LOOK, Tone::White, Strong, Shape::Point(pivot)).draw(
        LOOK,
        Tone::White,
        Strong,
        Shape::Label(pivot, "pivot".into()),
    );
    step
}

fn pose(step: &mut StepBuilder, landing: Landing, capsule: Capsule) {
    let (floor, heading) = (landing.floor, landing.rotation * Vec3::NEG_Z);
    let (tone, label) =
        if landing.fits { (Tone::Orange, "landing pose") } else { (Tone::Red, "no room to land") };
    step.point("feet", floor.point)
        .vector("up", floor.normal)
        .vector("heading", heading)
        .choice("heading from", &landing.heading_from);
    step.draw(LANDING, tone, Normal, wire(capsule)).draw(
        LANDING,
        tone,
        Faint,
        disc(floor.point, floor.normal, capsule.radius),
    );
    step.draw(LANDING, tone, Strong, Shape::Arrow(capsule.b, heading * 0.9));
    step.draw(LANDING, tone, Normal, Shape::Label(capsule.b + heading * 0.9, label.into()));
}
