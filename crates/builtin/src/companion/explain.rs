//! The companion's steps, and its status panel.

use glam::vec2;
use quarterstep_mechanics::companion::{DropCause, Event, State};

use super::layers::{CHECKPOINTS, COMPANION, EVENTS, NODES, ROUTE, STATUS, TRIGGERS};
use super::{ACTIVITY_NAMES, Companion, Layout, Params, activity_index};
use quarterstep_sdk::explain::{Diagram, Explanation, Glyph, Shape, Tone};

pub(super) fn why(cause: DropCause) -> &'static str {
    match cause {
        DropCause::Behind => "it was behind",
        DropCause::Cleared => "a trigger cleared it",
        DropCause::Respawned => "the player respawned",
        _ => "of an unknown cause",
    }
}

pub(super) fn explain(events: &[Event], layout: &Layout, state: &State, out: &mut Explanation) {
    let course = &layout.course;
    for &event in events {
        let node = |node: usize| {
            course.route.nodes().get(node).map(|node| (NODES, Shape::Sphere(node.position, 0.3)))
        };
        let volume = |event: usize| {
            course
                .events
                .get(event)
                .map(|e| (EVENTS, Shape::Sphere(e.volume.center, e.volume.radius)))
        };
        let perch = |index: usize| {
            course.checkpoints.get(index).map(|c| (CHECKPOINTS, Shape::Sphere(c.perch, 0.3)))
        };
        let name = |event: usize| layout.event_name(event);
        let (label, tone, summary, shape) = match event {
            Event::Triggered(index, is_taken) => {
                let (trigger, verdict) = (
                    course.triggers[index],
                    if is_taken { "new goal" } else { "ignored: not past the goal," },
                );
                let shape = (TRIGGERS, Shape::Sphere(trigger.volume.center, trigger.volume.radius));
                (
                    "Player trigger",
                    Tone::Blue,
                    format!("{verdict} {}", layout.node_name(trigger.goal)),
                    Some(shape),
                )
            }
            Event::FellBehind(goal) => (
                "Fall behind",
                Tone::Orange,
                format!("until {}", layout.node_name(goal)),
                node(goal),
            ),
            Event::CaughtUp => ("Catch up", Tone::Green, "events count again".into(), None),
            Event::Travelled(from, to, boost) => {
                let shape = (ROUTE, Shape::Line(course.route.at(from), course.route.at(to)));
                (
                    "Travel",
                    Tone::Yellow,
                    format!("{:.0} mm at ×{boost:.1}", (to - from) * 1e3),
                    Some(shape),
                )
            }
            Event::Reached(index) => {
                ("Reach a node", Tone::White, layout.node_name(index), node(index))
            }
            Event::Queued(event) => {
                ("Queue an event", Tone::Pink, name(event).into(), volume(event))
            }
            Event::Dropped(event, cause) => (
                "Drop an event",
                Tone::Red,
                format!("{}: {}", name(event), why(cause)),
                volume(event),
            ),
            Event::Started(event) => {
                ("Start an event", Tone::Pink, name(event).into(), volume(event))
            }
            Event::Finished(event) => {
                ("Finish an event", Tone::Pink, name(event).into(), volume(event))
            }
            Event::Flew(from, to) => (
                "Fly off the route",
                Tone::Pink,
                format!("{:.0} mm", from.distance(to) * 1e3),
                Some((ROUTE, Shape::Line(from, to))),
            ),
            Event::Saved(saved) => (
                "Store the goal",
                Tone::Green,
                layout.node_name(saved.goal),
                perch(saved.checkpoint),
            ),
            Event::Respawned(saved) => (
                "Respawn",
                Tone::Green,
                format!("goal {}", layout.node_name(saved.goal)),
                perch(saved.checkpoint),
            ),
            _ => continue,
        };
        let mut step = out.step(label);
        step.summary(tone, &summary).text("outcome", summary);
        if let Some((layer, shape)) = shape {
            step.detail(layer, tone, shape);
        }
    }
    let mut step = out.step("State record");
    step.summary(Tone::Yellow, ACTIVITY_NAMES[activity_index(state.status.activity)])
        .choice("activity", &state.status.activity);
    step.vector("facing", state.status.facing)
        .number("speed", state.status.speed, "m/s")
        .point("position", state.position);
    step.detail(COMPANION, Tone::White, Shape::Arrow(state.position, state.status.facing));
}

pub(super) fn status_panel(system: &Companion, params: &Params) -> Diagram {
    const LINE: f32 = 15.0;
    let (state, layout) = (&system.state.companion, &system.layout);
    let lag = match state.behind_until {
        Some(until) => {
            let boost = state.boost(&params.companion);
            (
                Tone::Orange,
                format!("{} nodes to {}, speed ×{boost:.1}", state.lag(), layout.node_name(until)),
            )
        }
        None => (Tone::Grey, "none".into()),
    };
    let playing = state.playing.map(|playing| {
        let spec = layout.course.events.get(playing.event).map(|event| &event.spec);
        let left = spec.and_then(|spec| Some(spec.start_time + spec.duration? - playing.elapsed));
        format!(
            "{}, {}",
            layout.event_name(playing.event),
            left.map_or("until cleared".into(), |left| format!("{left:.1} s left"))
        )
    });
    let queue: Vec<_> = state.queue.iter().map(|&event| layout.event_name(event)).collect();
    let or_none =
        |tone, text: Option<String>| text.map_or((Tone::Grey, "none".into()), |text| (tone, text));
    let dropped = system
        .state
        .dropped
        .last()
        .map(|&(event, cause)| format!("{}: {}", layout.event_name(event), why(cause)));
    let rows = [
        ("goal", (Tone::Yellow, layout.node_name(state.goal))),
        ("lag", lag),
        ("event", or_none(Tone::Pink, playing)),
        ("queue", or_none(Tone::Pink, (!queue.is_empty()).then(|| queue.join(", ")))),
        ("dropped", or_none(Tone::Red, dropped)),
        (
            "stored",
            or_none(
                Tone::Green,
                state.checkpoint.map(|saved| format!("goal {}", layout.node_name(saved.goal))),
            ),
        ),
    ];
    let size = vec2(210.0, LINE * rows.len() as f32);
    let glyphs = rows.into_iter().zip(0_u8..).flat_map(|((name, (tone, text)), row)| {
        let y = LINE * f32::from(row);
        [Glyph::Text(vec2(0.0, y), name.into(), Tone::Grey), Glyph::Text(vec2(52.0, y), text, tone)]
    });
    let title = format!("Companion  ·  {}", ACTIVITY_NAMES[activity_index(state.status.activity)]);
    Diagram::new(title, STATUS, size, glyphs.collect())
}
