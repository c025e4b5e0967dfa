//! The route, what is placed along it, and the companion itself.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec3, vec3};
use quarterstep_mechanics::companion::{Activity, EventKind, Route, Status};
use quarterstep_mechanics::math::facing;

use super::Companion;
use super::explain::why;
use super::layers::{CHECKPOINTS, COMPANION, EVENTS, NODES, ROUTE, TRIGGERS};
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong, Trace};
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, Tone};

pub(super) fn draw(system: &Companion, out: &mut Explanation) {
    route(system, out);
    triggers(system, out);
    events(system, out);
    let state = &system.state.companion;
    bug(state.position, state.status, system.seconds, out);
}

fn curve(
    route: &Route,
    span: Range<f64>,
    layer: &'static str,
    tone: Tone,
    emphasis: Emphasis,
    out: &mut Explanation,
) {
    let segments = ((span.end - span.start) / 0.2).ceil().min(1500.0);
    let at = |segment: u16| {
        route.at(span.start + (span.end - span.start) * f64::from(segment) / segments)
    };
    (0..segments as u16).for_each(|segment| {
        out.draw(layer, tone, emphasis, Shape::Line(at(segment), at(segment + 1)))
    });
}

fn route(system: &Companion, out: &mut Explanation) {
    let (state, route) = (&system.state.companion, &system.layout.course.route);
    let distance_of = |node: Option<usize>| {
        node.and_then(|node| route.nodes().get(node)).map_or(state.distance, |node| node.distance)
    };
    let (behind, goal) = (distance_of(state.behind_until), distance_of(Some(state.goal)));
    curve(route, 0.0..route.length(), ROUTE, Tone::Grey, Faint, out);
    curve(route, state.distance..behind, ROUTE, Tone::Orange, Strong, out);
    curve(route, behind..goal, ROUTE, Tone::Yellow, Normal, out);
    for (index, node) in route.nodes().iter().enumerate() {
        let name = system.layout.node_name(index);
        let (layer, tone, name) = if index == state.goal {
            (ROUTE, Tone::Yellow, format!("goal {name}"))
        } else {
            (NODES, Tone::Grey, name)
        };
        out.draw(layer, tone, Strong, Shape::Point(node.position));
        out.draw(layer, tone, Normal, Shape::Label(node.position, name));
    }
}

fn triggers(system: &Companion, out: &mut Explanation) {
    let (state, layout) = (&system.state.companion, &system.layout);
    for (index, trigger) in layout.course.triggers.iter().enumerate() {
        let (center, has_fired) = (trigger.volume.center, state.fired.contains(&index));
        out.draw(
            TRIGGERS,
            Tone::Blue,
            if has_fired { Trace } else { Normal },
            Shape::Sphere(center, trigger.volume.radius),
        );
        if !has_fired {
            let clears = if trigger.clears_events { ", clear" } else { "" };
            out.draw(
                TRIGGERS,
                Tone::Blue,
                Normal,
                Shape::Label(center, format!("to {}{clears}", layout.node_name(trigger.goal))),
            );
        }
    }
    for (index, checkpoint) in layout.course.checkpoints.iter().enumerate() {
        let (center, orb) = (checkpoint.volume.center, checkpoint.perch - Vec3::Y * 0.3);
        let saved = state.checkpoint.filter(|saved| saved.checkpoint == index);
        let words = saved.map_or("checkpoint".into(), |saved| {
            format!("checkpoint: goal {}", layout.node_name(saved.goal))
        });
        out.draw(CHECKPOINTS, Tone::Grey, Normal, Shape::Limb(orb.with_y(center.y), orb, 0.06));
        out.draw(
            CHECKPOINTS,
            if saved.is_some() { Tone::Green } else { Tone::Grey },
            Normal,
            Shape::Limb(orb, orb, 0.17),
        );
        out.draw(CHECKPOINTS, Tone::Green, Faint, Shape::Sphere(center, checkpoint.volume.radius));
        out.draw(
            CHECKPOINTS,
            Tone::Green,
            Normal,
            Shape::Label(center - Vec3::Y * 0.5 * checkpoint.volume.radius, words),
        );
    }
}

fn events(system: &Companion, out: &mut Explanation) {
    let (state, layout) = (&system.state.companion, &system.layout);
    for (index, event) in layout.course.events.iter().enumerate() {
        let is_live = state.queue.contains(&index)
            || state.playing.is_some_and(|playing| playing.event == index);
        let dropped = system
            .state
            .dropped
            .iter()
            .rfind(|(dropped, _)| *dropped == index)
            .filter(|_| !is_live);
        let (tone, note) = match (dropped, event.entered_at) {
            (Some((_, cause)), _) => (Tone::Red, format!(" dropped: {}", why(*cause))),
            (_, None) => (Tone::Red, " is not on the route".into()),
            _ => (Tone::Pink, String::new()),
        };
        let (center, radius, emphasis) =
            (event.volume.center, event.volume.radius, if is_live { Normal } else { Faint });
        out.draw(EVENTS, tone, emphasis, Shape::Sphere(center, radius));
        out.draw(
            EVENTS,
            tone,
            Normal,
            Shape::Label(center + Vec3::Y * radius, format!("{}{note}", layout.event_name(index))),
        );
        event
            .spec
            .targets
            .iter()
            .for_each(|&target| out.draw(EVENTS, Tone::Pink, emphasis, Shape::Point(target)));
        if event.spec.kind == EventKind::Wander {
            curve(&event.lap, 0.0..event.lap.length(), EVENTS, Tone::Pink, emphasis, out);
        }
    }
}

/// A firefly. Only the state record picks its lamp and its wings, as it would an animation.
fn bug(position: Vec3, status: Status, seconds: f32, out: &mut Explanation) {
    let (lamp, beats_per_second) = match status.activity {
        Activity::CatchUp => (Tone::Orange, 13.0),
        Activity::Perch if status.speed < 0.01 => (Tone::Pink, 0.0),
        Activity::Checkpoint => (Tone::Green, 0.0),
        Activity::Wander | Activity::Hover | Activity::Perch => (Tone::Pink, 6.0),
        Activity::Wait => (Tone::Yellow, 3.0),
        Activity::Travel | Activity::Return => (Tone::Yellow, 8.0),
        _ => (Tone::Grey, 8.0),
    };
    let rotation = facing(Vec3::Y, status.facing);
    let at = |x, y, z| position + rotation * vec3(x, y, z);
    let mut limb =
        |tone, a, b, radius| out.draw(COMPANION, tone, Normal, Shape::Limb(a, b, radius));
    limb(lamp, at(0.0, 0.0, 0.1), at(0.0, 0.0, 0.24), 0.2);
    limb(Tone::Grey, at(0.0, 0.03, -0.14), at(0.0, 0.03, -0.2), 0.15);
    let beat = libm::sinf(TAU * (seconds * beats_per_second).fract());
    for side in [-1.0, 1.0] {
        let tip = if beats_per_second == 0.0 {
            at(0.14 * side, 0.18, 0.4)
        } else {
            at(0.5 * side, 0.25 + 0.2 * beat, 0.12)
        };
        limb(Tone::White, at(0.08 * side, 0.14, -0.02), tip, 0.045);
        limb(Tone::Dark, at(0.07 * side, 0.07, -0.31), at(0.07 * side, 0.07, -0.31), 0.05);
    }
}
