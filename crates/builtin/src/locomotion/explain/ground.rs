//! The moves over the ground, and the ledge guard.

use glam::Vec3;
use quarterstep_mechanics::locomotion::{Event, Footing};

use super::slide::{MoveStyle, describe_hit, millimetres, wire};
use crate::locomotion::layers::{FLOOR, LEDGE, MOVE};
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "the caller lists every event, and hands on only these"
)]
pub(super) fn stride(event: &Event, style: MoveStyle, out: &mut Explanation) {
    match *event {
        Event::Proposed { capsule, motion, .. } => {
            let mut step = out.step("Propose");
            step.summary(Tone::Grey, format!("{} along the floor", millimetres(motion)))
                .vector("move", motion);
            step.detail(MOVE, Tone::Grey, wire(capsule));
            step.draw(MOVE, Tone::Grey, Strong, style.arrow(capsule, motion));
        }
        Event::Lifted { capsule, lift, .. } => {
            let mut step = out.step("Lift");
            step.summary(Tone::Grey, millimetres(lift)).vector("lift", lift);
            step.detail(MOVE, Tone::Grey, wire(capsule.moved(lift)));
            step.detail(MOVE, Tone::White, Shape::Arrow(capsule.a, lift));
        }
        Event::FloorSweep { capsule, reach, moved, hit, footing, .. } => {
            let (tone, found) = match footing {
                Footing::Floor => (Tone::Blue, "floor"),
                Footing::Step => (Tone::Blue, "a step's edge"),
                Footing::Valley => (Tone::Blue, "steep faces that hold it together"),
                Footing::TooSteep => (Tone::Pink, "too steep"),
                Footing::Nothing => (Tone::Grey, "nothing"),
                _ => (Tone::Grey, "unknown"),
            };
            let mut step = out.step("Floor sweep");
            step.summary(tone, format!("{found} after {}", millimetres(moved))).number(
                "reach",
                reach.length(),
                "m",
            );
            step.detail(FLOOR, tone, wire(capsule.moved(moved))).detail(
                FLOOR,
                tone,
                Shape::Arrow(capsule.a, reach),
            );
            if let Some(hit) = hit {
                describe_hit(&mut step, hit);
                step.detail(FLOOR, tone, Shape::Arrow(hit.point, hit.normal * 0.3));
                if !style.is_trial {
                    step.draw(FLOOR, tone, Strong, Shape::Point(hit.point));
                }
            }
        }
        Event::ClearanceCast { from, to, hit, .. } => {
            let mut step = out.step("Look over the obstacle");
            let tone = if hit.is_some() { Tone::Pink } else { Tone::Blue };
            step.detail(FLOOR, tone, Shape::Arrow(from, to - from));
            if let Some(hit) = hit {
                step.summary(tone, "taller than a step");
                describe_hit(&mut step, hit);
            } else {
                step.summary(tone, "low enough");
            }
        }
        Event::Jumped { feet, velocity, .. } => {
            let mut step = out.step("Jump");
            step.summary(Tone::Green, format!("{:.1} m/s", velocity.length()));
            step.vector("velocity", velocity);
            step.draw(MOVE, Tone::Green, Strong, Shape::Arrow(feet, velocity * 0.25));
        }
        Event::TreadRay { from, to, hit, found, .. } => {
            let (tone, summary) =
                if found { (Tone::Blue, "a tread") } else { (Tone::Grey, "no tread") };
            let mut step = out.step("Look past the edge");
            step.summary(tone, summary).detail(FLOOR, tone, Shape::Arrow(from, to - from));
            if let Some(hit) = hit {
                describe_hit(&mut step, hit);
            }
        }
        Event::StepChosen { gain, taken, .. } => {
            if let Some(mut stage) = out.stage() {
                let (tone, summary) =
                    if taken { (Tone::Green, "taken") } else { (Tone::Grey, "no better") };
                stage.summary(tone, summary).number("gain", gain, "m");
            }
        }
        _ => {}
    }
}

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "the caller lists every event, and hands on only these"
)]
pub(super) fn ledge(event: &Event, out: &mut Explanation) {
    match *event {
        Event::Foothold { feet, ref patches, inwards, .. } => {
            let mut step = out.step("Find a foothold");
            match inwards {
                Some(Vec3::ZERO) => step.summary(Tone::Yellow, "under the feet"),
                Some(inwards) => {
                    step.summary(Tone::Yellow, format!("{} away", millimetres(inwards)))
                }
                None => step.summary(Tone::Red, "none"),
            };
            step.point("feet", feet).detail(LEDGE, Tone::White, Shape::Point(feet));
            if let Some(inwards) = inwards {
                step.vector("to the floor", inwards).detail(
                    LEDGE,
                    Tone::White,
                    Shape::Line(feet, feet + inwards),
                );
            }
            for patch in patches {
                step.draw(LEDGE, Tone::Yellow, Faint, Shape::Polygon(patch.clone()));
            }
        }
        Event::LedgeWall { point, normal, up, allowed, .. } => {
            let mut step = out.step("Treat the edge as a wall");
            step.summary(Tone::Yellow, "move pulled back").vector("normal", normal);
            step.number("overhang allowed", allowed, "m");
            let (along, rise) = (normal.cross(up) * 0.8, up * 1.0);
            let corners =
                vec![point - along, point + along, point + along + rise, point - along + rise];
            step.draw(LEDGE, Tone::Yellow, Normal, Shape::Polygon(corners));
            step.draw(LEDGE, Tone::Yellow, Strong, Shape::Arrow(point, normal * 0.5));
            step.draw(
                LEDGE,
                Tone::Yellow,
                Normal,
                Shape::Label(point + along + rise, "the edge acts as a wall".into()),
            );
        }
        Event::Settled { capsule, moved, kept, .. } => {
            let words = match kept.length() {
                0.0 => "stays, since it would be thrown back".to_owned(),
                part => format!("{:.0} of {:.0} mm now", part * 1e3, moved.length() * 1e3),
            };
            out.step("Settle").summary(Tone::Yellow, words).detail(
                FLOOR,
                Tone::Grey,
                Shape::Arrow(capsule.a, moved),
            );
        }
        Event::Refused { capsule, .. } => {
            let mut step = out.step("Stay");
            step.summary(Tone::Red, "no safe move").detail(LEDGE, Tone::Red, wire(capsule));
        }
        _ => {}
    }
}
