//! The closed form as a construction with compass and ruler.

use glam::{Vec3, vec3};
use quarterstep_mechanics::turret::{Angles, Event, Params, Reach, Solution, Status};

use super::Turret;
use super::layers::{AIM, LOOK_AT, PITCH, YAW};
use crate::circle;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

// The ids of the steps that a finding can open on.
pub(super) const REACH: &str = "reach";
pub(super) const MOTORS: &str = "motors";

/// Why the target is not hit, unless it is or the motors are only on their way.
pub(super) fn failure(status: Status) -> Option<&'static str> {
    match status {
        Status::OnTarget | Status::Turning => None,
        Status::Missing => Some("missed by this solver"),
        Status::OutOfReach(reach) => Some(reason(reach)),
        _ => None,
    }
}

pub(super) fn reason(reach: Reach) -> &'static str {
    match reach {
        Reach::Reachable => "the target can be hit",
        Reach::InsideSideOffset => "nearer the yaw axis than the barrel is",
        Reach::InsideRise => "nearer the pitch axis than the barrel is",
        Reach::BehindMuzzle => "behind the muzzle",
        Reach::YawLimit => "beyond the yaw limit",
        Reach::PitchLimit => "beyond the pitch limit",
        _ => "out of reach",
    }
}

pub(super) fn explain(turret: &Turret, params: &Params, events: &[Event], out: &mut Explanation) {
    for event in events {
        match event {
            &Event::Compared { facing, over_the_back, .. } => {
                let nearer = if over_the_back < facing { "over the back" } else { "facing" };
                out.step("Two solutions")
                    .summary(Tone::Green, format!("both hit, and {nearer} is nearer"))
                    .number("turn to face it", facing, "s")
                    .number("turn over the back", over_the_back, "s");
            }
            Event::Solved(solution) => {
                yaw(turret, params, solution, out);
                pitch(turret, params, solution, out);
                let tone = if solution.reach == Reach::Reachable { Tone::Green } else { Tone::Red };
                out.step("Reach").id(REACH).summary(tone, reason(solution.reach)).text(
                    "solution",
                    if solution.over_the_back { "over the back" } else { "facing" },
                );
                look_at(turret, params, out);
            }
            Event::Turned { wanted, allowed, reached, .. } => {
                let (tone, summary) = match (wanted == allowed, allowed == reached) {
                    (_, false) => (Tone::Orange, "held back by the turn rate"),
                    (false, _) => (Tone::Red, "at a limit"),
                    _ => (Tone::Green, "there"),
                };
                let muzzle = turret.base + allowed.muzzle(params);
                out.step("Motors")
                    .id(MOTORS)
                    .summary(tone, summary)
                    .choice("solver", &params.solver)
                    .number("wanted yaw", wanted.yaw, "deg")
                    .number("wanted pitch", wanted.pitch, "deg")
                    .number("yaw", reached.yaw, "deg")
                    .number("pitch", reached.pitch, "deg")
                    .detail(AIM, Tone::Orange, Shape::Arrow(muzzle, allowed.aim()));
            }
            _ => {}
        }
    }
}

fn yaw(turret: &Turret, params: &Params, solution: &Solution, out: &mut Explanation) {
    let (tangent, tone) = (solution.yaw, Tone::Blue);
    let axis = turret.base + Vec3::Y * 0.02;
    let (target, below) =
        (turret.base + turret.state.target, axis + turret.state.target.with_y(0.0));
    let touch = axis + solution.angles.head() * Vec3::X * params.barrel.side;
    out.open("Yaw").summary(tone, format!("{:.2}°", solution.angles.yaw));
    out.step("Bearing")
        .summary(tone, format!("{:.2}° to the target, seen from above", tangent.bearing))
        .number("range", tangent.distance, "m")
        .draw(YAW, tone, Faint, Shape::Line(target, below))
        .draw(YAW, tone, Faint, Shape::Line(axis, below))
        .detail(
            YAW,
            tone,
            Shape::Label(axis.midpoint(below), format!("range {:.2} m", tangent.distance)),
        );
    let mut step = out.step("Side circle");
    step.summary(tone, "the barrel's line touches it at any yaw").number(
        "side",
        params.barrel.side,
        "m",
    );
    for line in circle(axis, Vec3::X * params.barrel.side, Vec3::Z * params.barrel.side) {
        step.draw(YAW, tone, Strong, line);
    }
    out.step("Tangent")
        .summary(tone, format!("{:+.2}° = asin(side / range)", tangent.correction))
        .number("length", tangent.length, "m")
        .draw(YAW, tone, Normal, Shape::Polygon(vec![axis, touch, below]))
        .draw(YAW, tone, Normal, Shape::Line(touch, below))
        .draw(
            YAW,
            tone,
            Normal,
            Shape::Label(below, format!("yaw corrected by {:+.1}°", tangent.correction)),
        );
    out.close();
}

fn pitch(turret: &Turret, params: &Params, solution: &Solution, out: &mut Explanation) {
    let (tangent, tone, head) = (solution.pitch, Tone::Yellow, solution.angles.head());
    let axis = turret.base + solution.angles.pivot(params) + head * Vec3::X * params.barrel.side;
    let (target, touch) =
        (turret.base + turret.state.target, turret.base + solution.angles.breech(params));
    let rise = params.barrel.rise;
    out.open("Pitch").summary(tone, format!("{:.2}°", solution.angles.pitch));
    out.step("Elevation")
        .summary(tone, format!("{:.2}° to the target, seen from the side", tangent.bearing))
        .number("distance", tangent.distance, "m")
        .draw(PITCH, tone, Faint, Shape::Line(axis, target))
        .detail(PITCH, tone, Shape::Line(axis, target.with_y(axis.y)))
        .detail(
            PITCH,
            tone,
            Shape::Label(axis.midpoint(target), format!("distance {:.2} m", tangent.distance)),
        );
    let mut step = out.step("Rise circle");
    step.summary(tone, "the barrel's line touches it at any pitch").number("rise", rise, "m");
    for line in circle(axis, Vec3::Y * rise, head * vec3(0.0, 0.0, rise)) {
        step.draw(PITCH, tone, Strong, line);
    }
    out.step("Tangent")
        .summary(tone, format!("{:+.2}° = -asin(rise / distance)", tangent.correction))
        .number("length", tangent.length, "m")
        .draw(PITCH, tone, Normal, Shape::Polygon(vec![axis, touch, target]))
        .draw(
            PITCH,
            tone,
            Normal,
            Shape::Label(
                axis.lerp(target, 0.45),
                format!("pitch corrected by {:+.1}°", tangent.correction),
            ),
        );
    out.close();
}

fn look_at(turret: &Turret, params: &Params, out: &mut Explanation) {
    let (target, tone) = (turret.state.target, Tone::Pink);
    let angles: Angles = params.look_at(target);
    let (pass, miss) =
        (turret.base + angles.nearest_pass(params, target), turret.state.miss(params, angles));
    out.step("Plain look-at")
        .summary(tone, format!("would miss by {miss:.3} m"))
        .number("yaw", angles.yaw, "deg")
        .number("pitch", angles.pitch, "deg")
        .draw(LOOK_AT, tone, Normal, Shape::Line(turret.base + angles.breech(params), pass))
        .draw(LOOK_AT, tone, Normal, Shape::Arrow(pass, angles.aim() * 0.8))
        .draw(LOOK_AT, tone, Strong, Shape::Line(pass, turret.base + target))
        .draw(LOOK_AT, tone, Normal, Shape::Label(pass, format!("look-at misses by {miss:.2} m")));
}
