//! Each magnet's working, as labelled arrows.

use glam::Vec3;
use quarterstep_mechanics::magnets::{Event, Influence, Magnet, Polarity, Visit};
use quarterstep_mechanics::slide;

use super::layers::{DIRECT, FACES, FORCES, TOTAL};
use super::{Layout, tone};
use quarterstep_sdk::explain::Emphasis::{Normal, Strong};
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, StepBuilder, Tone};

// The ids of the steps that a finding can open on.
pub(super) const SLIDE_STEP: &str = "slide";
pub(super) const TOTAL_STEP: &str = "total";

/// The length of an arrow for each m/s².
const METRES_PER_FORCE: f32 = 0.11;

fn arrow(
    step: &mut StepBuilder,
    layer: &'static str,
    style: (Tone, Emphasis),
    from: Vec3,
    vector: Vec3,
    label: String,
) {
    if vector.length() > 0.02 {
        step.draw(layer, style.0, style.1, Shape::Arrow(from, vector));
        step.draw(layer, style.0, style.1, Shape::Label(from + vector, label));
    }
}

pub(super) fn explain(
    events: &[Event],
    layout: &Layout,
    polarity: Polarity,
    out: &mut Explanation,
) {
    let player = events.iter().find_map(|event| {
        if let Event::Totalled { position, .. } = event { Some(*position) } else { None }
    });
    let player = player.unwrap_or_default();
    // With one force, the total would only be the same arrow again.
    let parts = events.iter().map(|event| {
        let Event::Influenced { influence, .. } = event else { return 0 };
        influence.direct.len() + usize::from(influence.summed != Vec3::ZERO)
    });
    let has_parts = parts.sum::<usize>() > 1;

    for event in events {
        match *event {
            Event::Influenced { visit, ref influence, weight, .. } => {
                magnet(
                    out,
                    &layout.names[visit.magnet],
                    visit,
                    influence,
                    weight,
                    (player, polarity),
                );
            }
            Event::Compensated { speeds: [before, after], .. } => {
                let mut step = out.step("Make up for the jump");
                step.summary(Tone::Green, format!("{before:.1} to {after:.1} m/s")).number(
                    "upward speed",
                    after,
                    "m/s",
                );
                arrow(
                    &mut step,
                    DIRECT,
                    (Tone::Green, Strong),
                    player,
                    Vec3::Y * 0.2 * (after - before),
                    "speed given back".into(),
                );
            }
            Event::Totalled { push, .. } => {
                let size = push.acceleration.length();
                let mut step = out.step("Total");
                step.id(TOTAL_STEP);
                step.summary(Tone::Orange, format!("{size:.1} m/s²"))
                    .vector("force", push.acceleration);
                if let Some(cap) = push.speed_cap {
                    step.number("speed cap", cap, "m/s").draw(
                        DIRECT,
                        Tone::Green,
                        Normal,
                        Shape::Label(player - Vec3::Y, format!("speed cap {cap} m/s")),
                    );
                }
                let drawn = push.acceleration * METRES_PER_FORCE;
                if has_parts {
                    arrow(
                        &mut step,
                        TOTAL,
                        (Tone::Orange, Strong),
                        player,
                        drawn,
                        format!("total {size:.0} m/s²"),
                    );
                } else {
                    step.detail(TOTAL, Tone::Orange, Shape::Arrow(player, drawn));
                }
            }
            Event::Slide(ref event) => slide_step(event, out),
            _ => {}
        }
    }
}

fn magnet(
    out: &mut Explanation,
    name: &str,
    visit: Visit,
    influence: &Influence,
    weight: f32,
    (player, polarity): (Vec3, Polarity),
) {
    let is_acting = influence.falloff > 0.0;
    let mut stage = out.open(name);
    stage.summary(
        tone(polarity),
        if is_acting {
            format!("{:.1} m/s² × {weight:.2}", influence.total().length())
        } else {
            "in range, idle".into()
        },
    );
    stage
        .number("distance", influence.distance, "m")
        .number("time in range", visit.seconds, "s")
        .number("priority weight", weight, "");

    for ((face, amount), (side, _)) in influence.terms.iter().zip(Magnet::SIDES) {
        let mut step = out.step(format!("Face: {side}"));
        step.point("position", face.position).vector("normal", face.normal);
        step.detail(FACES, Tone::Grey, Shape::Arrow(face.position, face.normal * 0.6));
        if *amount == 0.0 {
            step.summary(Tone::Grey, "the player is behind it");
            continue;
        }
        step.summary(Tone::Yellow, format!("{amount:.2} m"));
        if is_acting && influence.summed != Vec3::ZERO {
            arrow(
                &mut step,
                FACES,
                (Tone::Yellow, Normal),
                face.position,
                face.normal * amount,
                format!("{amount:.1} m from the {side} face"),
            );
        }
    }

    let times_weight =
        if weight < 1.0 { format!(", at {:.0}% priority", 100.0 * weight) } else { String::new() };
    let mut step = out.step("Summed force");
    step.summary(tone(polarity), format!("{:.1} m/s²", influence.summed.length()))
        .vector("sum of normals", influence.sum);
    step.number("falloff", influence.falloff, "")
        .number("shaping", influence.shaping, "")
        .vector("force", influence.summed);
    let verb = if polarity == Polarity::Repel { "pushes" } else { "pulls" };
    let label = format!("{name} {verb}: {:.0} m/s²{times_weight}", influence.summed.length());
    arrow(
        &mut step,
        FORCES,
        (tone(polarity), Strong),
        player,
        influence.summed * weight * METRES_PER_FORCE,
        label,
    );

    for (cause, force) in &influence.direct {
        let cause = format!("{cause:?}").to_lowercase();
        let mut step = out.step(format!("Direct: {cause}"));
        step.summary(Tone::Green, format!("{:.1} m/s²", force.length())).vector("force", *force);
        let label = format!("{cause} force: {:.0} m/s²{times_weight}", force.length());
        arrow(
            &mut step,
            DIRECT,
            (Tone::Green, Strong),
            player,
            force * weight * METRES_PER_FORCE,
            label,
        );
    }
    out.close();
}

fn slide_step(event: &slide::Event, out: &mut Explanation) {
    match *event {
        slide::Event::Iteration { capsule, wanted, ref planes, moved, .. } => {
            let mut step = out.step("Slide");
            step.id(SLIDE_STEP);
            step.summary(
                Tone::Grey,
                format!("{} touching, {:.0} mm", planes.len(), moved.length() * 1e3),
            );
            step.vector("wanted", wanted).vector("moved", moved).detail(
                TOTAL,
                Tone::Grey,
                Shape::Capsule(capsule.a, capsule.b, capsule.radius),
            );
        }
        // The slide has its own system to be seen in, so only its rounds are listed here.
        slide::Event::PushedOut { .. } | slide::Event::Dropped { .. } => {}
        _ => {}
    }
}
