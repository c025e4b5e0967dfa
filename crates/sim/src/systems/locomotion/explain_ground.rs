//! Turns a tick's events into its tree of steps, and draws the moves over the ground.

use glam::Vec3;
use quarterstep_mechanics::locomotion::{Event, Footing, Stage};

use super::explain_slide::{self, describe_hit, millimetres, move_arrow, wire};
use super::explain_up::UpExplainer;
use super::layers::{FLOOR, LEDGE, MOVE, VOTES};
use crate::explain::Emphasis::{Faint, Normal, Strong};
use crate::explain::{Explanation, Shape, Tone};

pub(super) fn explain(events: &[Event], dt: f32, out: &mut Explanation) {
    let mut up = UpExplainer::new(events.iter().filter_map(|event| match event {
        Event::Magboots(event) => Some(event),
        _ => None,
    }));
    let (mut stages, mut fans, mut round) = (Vec::new(), 0, 0);
    for (index, event) in events.iter().enumerate() {
        let is_trial = stages.contains(&Stage::StepUp)
            || stages.contains(&Stage::Move) && is_overruled(&events[index..]);
        match event {
            Event::Begin(stage) => {
                stages.push(*stage);
                fans += u32::from(matches!(stage, Stage::Fan(_)));
                open(*stage, fans, out);
            }
            Event::End => {
                stages.pop();
                out.close();
            }
            Event::Magboots(event) => up.explain(event, out),
            Event::Slide(event) => explain_slide::explain(event, &mut round, is_trial, dt, out),
            Event::Foothold { .. } | Event::LedgeWall { .. } | Event::Refused { .. } => {
                ledge(event, out)
            }
            _ => stride(event, is_trial, dt, out),
        }
        if !matches!(event, Event::Slide(_)) {
            round = 0;
        }
    }
}

/// Whether the ledge guard goes on to replace the move that is being made.
fn is_overruled(rest: &[Event]) -> bool {
    let mut this_move = rest.iter().take_while(|event| **event != Event::Begin(Stage::Move));
    this_move.any(|event| matches!(event, Event::LedgeWall { .. } | Event::Refused { .. }))
}

fn open(stage: Stage, fans: u32, out: &mut Explanation) {
    let mut step = out.open(match stage {
        Stage::Ride(body) => format!("Ride body {}", body.0),
        Stage::Shove(body) => format!("Pushed by body {}", body.0),
        Stage::FindUp(_) => "Find up".into(),
        Stage::Fan(_) => format!("Fan {fans}"),
        Stage::Move => "Move".into(),
        Stage::StepUp => "Try a step up".into(),
        Stage::LedgeGuard => "Ledge guard".into(),
        Stage::Fall => "Fall".into(),
        other => format!("{other:?}"),
    });
    match stage {
        Stage::Fan(origin) => {
            step.point("origin", origin).draw(VOTES, Tone::White, Normal, Shape::Point(origin))
        }
        Stage::FindUp(estimator) => step
            .text("estimator", crate::document::shortest(&estimator).as_str().unwrap_or_default()),
        _ => return,
    };
}

fn stride(event: &Event, is_trial: bool, dt: f32, out: &mut Explanation) {
    match *event {
        Event::Proposed { capsule, motion, .. } => {
            let mut step = out.step("Propose");
            step.summary(Tone::Grey, format!("{} along the floor", millimetres(motion)))
                .vector("move", motion);
            step.detail(MOVE, Tone::Grey, wire(capsule));
            step.draw(MOVE, Tone::Grey, Strong, move_arrow(capsule, motion, dt));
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
                Footing::TooSteep => (Tone::Pink, "too steep"),
                _ => (Tone::Grey, "nothing"),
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
                if !is_trial {
                    step.draw(FLOOR, tone, Strong, Shape::Point(hit.point));
                }
            }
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

fn ledge(event: &Event, out: &mut Explanation) {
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
        Event::Refused { capsule, .. } => {
            let mut step = out.step("Stay");
            step.summary(Tone::Red, "no safe move").detail(LEDGE, Tone::Red, wire(capsule));
        }
        _ => {}
    }
}
