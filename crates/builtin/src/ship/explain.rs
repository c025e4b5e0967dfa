//! The steps of the pilot and of the forcefield.

use glam::{Vec2, Vec3};
use quarterstep_mechanics::flight::forcefield::{self, Dent, Probes, Prototype};
use quarterstep_mechanics::flight::pilot::Decision;
use quarterstep_mechanics::flight::{Event, Params};

use super::{Craft, PART_A, PART_B, PROBES, ROUTE};
use crate::counted;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

// The ids of the steps that a finding can open on.
pub(crate) const HANDLING: &str = "handling";
pub(crate) const FORCEFIELD: &str = "forcefield_stage";

pub(crate) fn steering(steer: Vec2) -> String {
    // Adding zero turns the -0 that rounding can leave into 0.
    let steer = (steer * 100.0).round() / 100.0 + 0.0;
    format!("{:+.2} right, {:+.2} up", steer.x, steer.y)
}

pub(super) fn pilot(craft: &Craft, decision: &Decision, out: &mut Explanation) {
    let mut step = out.step("Pilot");
    let Some(waypoint) = decision.waypoint else {
        step.summary(Tone::Grey, "past the last waypoint: braking");
        return;
    };
    step.summary(Tone::Grey, steering(decision.controls.steer))
        .number("waypoint", craft.pilot.passed as f32, "")
        .text("called for now", steering(decision.seen))
        .text("one delay ago", steering(decision.late))
        .text("wander", steering(decision.wander))
        .detail(ROUTE.name, Tone::White, Shape::Line(craft.ship.position, waypoint));
}

pub(super) fn flight(
    craft: &Craft,
    params: &Params,
    events: &[Event],
    dt: f32,
    out: &mut Explanation,
) {
    let last_cast = events
        .iter()
        .rposition(|event| matches!(event, Event::Forcefield(forcefield::Event::Pressed { .. })));
    let (mut casts, mut is_open) = (0, false);
    for (index, event) in events.iter().enumerate() {
        if is_open != matches!(event, Event::Forcefield(_)) {
            is_open ^= true;
            if is_open {
                _ = out.open("Forcefield").id(FORCEFIELD)
            } else {
                finish(craft, params, dt, out)
            }
        }
        match event {
            Event::Steered { controls, change, .. } => {
                out.step("Handling")
                    .id(HANDLING)
                    .summary(Tone::White, steering(controls.steer))
                    .number("throttle", controls.throttle, "")
                    .vector("acceleration", *change / dt);
            }
            Event::Forcefield(event) => match event {
                &forcefield::Event::Swept { from, to, .. } => {
                    out.step("Sweep")
                        .summary(Tone::Grey, format!("{:.2} m of open space", from.distance(to)))
                        .detail(
                            PROBES.name,
                            Tone::Blue,
                            Shape::Capsule(from, to, params.outer_radius()),
                        );
                }
                forcefield::Event::Pressed { probes, dents, seconds, .. } => {
                    casts += 1;
                    cast(casts, probes, Some(index) == last_cast, *seconds, out);
                    dents.iter().for_each(|dent| self::dent(dent, *seconds, out));
                    out.close();
                }
                _ => {}
            },
            &Event::Stopped { point, change, .. } => {
                out.step("Backstop")
                    .summary(Tone::Red, format!("the hull hit at {:.1} m/s", change.length()))
                    .draw(PROBES.name, Tone::Red, Strong, Shape::Label(point, "hull hit".into()));
            }
            _ => {}
        }
    }
    if is_open {
        finish(craft, params, dt, out);
    }
}

/// An arrow for an acceleration, which may be anything from 1 to 30,000 m/s^2.
fn arrow(from: Vec3, acceleration: Vec3) -> Shape {
    Shape::Arrow(from, acceleration.normalize_or_zero() * libm::log1pf(acceleration.length() / 2.0))
}

fn cast(number: u32, probes: &Probes, is_last: bool, seconds: f32, out: &mut Explanation) {
    let mut step = out.open(format!("Cast {number}"));
    let pressed = probes.pressed().count();
    step.summary(Tone::Yellow, format!("{} pressed", counted(pressed, "probe")))
        .number("lasts", seconds * 1e3, "ms")
        .point("from", probes.center);
    for probe in probes.fixed.iter().chain(&probes.nearest) {
        let end = probes.center + probe.direction * probes.radius;
        let stop = end - probe.direction * probe.depth;
        let mut show = |tone, emphasis, shape| match is_last {
            true => _ = step.draw(PROBES.name, tone, emphasis, shape),
            false => _ = step.detail(PROBES.name, tone, shape),
        };
        if probe.depth > 0.0 {
            show(Tone::Yellow, Normal, Shape::Line(stop, end));
            show(Tone::Yellow, Normal, Shape::Point(stop));
            step.detail(PROBES.name, Tone::Grey, Shape::Line(probes.center, stop));
        } else {
            show(Tone::Grey, Faint, Shape::Point(end));
        }
    }
}

fn dent(dent: &Dent, seconds: f32, out: &mut Explanation) {
    out.step(if dent.shot.is_some() { "Dent from a shot" } else { "Dent" })
        .summary(
            Tone::Orange,
            format!("{:.2} m deep, closing at {:.1} m/s", dent.depth, dent.approach),
        )
        .number("A", dent.a, "m/s")
        .number("B", dent.b, "m/s")
        .vector("normal", dent.normal)
        .detail(PART_A.name, PART_A.tone, arrow(dent.point, dent.normal * dent.a / seconds))
        .detail(PART_B.name, PART_B.tone, arrow(dent.point, dent.normal * dent.b / seconds));
}

fn finish(craft: &Craft, params: &Params, dt: f32, out: &mut Explanation) {
    let (push, ship) = (craft.push, craft.ship);
    if push.depth > 0.0 {
        let mut step = out.step("Push");
        step.summary(Tone::Orange, format!("{:.2} m/s this tick", (push.a + push.b).length()));
        let name = if params.forcefield.prototype == Prototype::Force { "force" } else { "A" };
        for (layer, name, part, lift) in [(PART_A, name, push.a, 0.2), (PART_B, "B", push.b, -0.2)]
        {
            let shape = arrow(ship.position + ship.rotation * Vec3::Y * lift, part / dt);
            step.vector(name, part);
            if let (Shape::Arrow(from, along), true) = (&shape, part != Vec3::ZERO) {
                let words = format!("{name} {:.1} m/s²", part.length() / dt);
                step.draw(layer.name, layer.tone, Normal, Shape::Label(from + along, words));
                step.draw(layer.name, layer.tone, Strong, shape);
            }
        }
    }
    if let Some(mut stage) = out.stage() {
        match push.depth > 0.0 {
            true => stage.summary(Tone::Orange, format!("pressed {:.2} m in", push.depth)),
            false => stage
                .summary(Tone::Grey, if params.forcefield.enabled { "untouched" } else { "off" }),
        };
    }
    out.close();
}
