//! The turret itself, its line of fire, and where it cannot fire.

use glam::{Quat, Vec3, vec3};
use quarterstep_mechanics::turret::{Angles, Params, Reach, Status};

use super::Turret;
use super::explain::reason;
use super::layers::{AIM, LIMITS, UNREACHABLE};
use crate::circle;
use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong, Trace};
use quarterstep_sdk::explain::{Explanation, Shape, Subject, Tone};

/// How far the lines of fire at the limits are drawn.
const LIMIT_REACH: f32 = 2.5;

pub(super) fn draw(turret: &Turret, params: &Params, out: &mut Explanation) {
    let (base, angles) = (turret.base, turret.state.angles);
    let (pivot, target) = (base + angles.pivot(params), base + turret.state.target);
    let (breech, muzzle) = (base + angles.breech(params), base + angles.muzzle(params));
    let (top, elbow) = (
        base + Vec3::Y * params.pivot.height,
        pivot + angles.head() * Vec3::X * params.barrel.side,
    );
    let parts = [
        (Tone::Grey, Shape::Block(base + Vec3::Y * 0.06, Quat::IDENTITY, vec3(0.28, 0.06, 0.28))),
        (Tone::Grey, Shape::Limb(base + Vec3::Y * 0.13, top, 0.12)),
        (Tone::White, Shape::Block(top, angles.head(), vec3(0.2, 0.17, 0.24))),
        (Tone::White, Shape::Limb(top, pivot, 0.08)),
        (Tone::Blue, Shape::Limb(pivot, elbow, 0.06)),
        (Tone::Yellow, Shape::Limb(elbow, breech, 0.055)),
        (Tone::White, Shape::Block(breech, angles.barrel(), vec3(0.1, 0.1, 0.26))),
        (Tone::White, Shape::Limb(breech, muzzle, 0.05)),
    ];
    parts.into_iter().for_each(|(tone, shape)| out.draw(Layer::FIGURE.name, tone, Normal, shape));

    let reach = params.solve(turret.state.target).reach;
    let tone = match (turret.state.status(params), reach) {
        (Status::OnTarget, _) => Tone::Green,
        (_, Reach::Reachable) => Tone::Orange,
        _ => Tone::Red,
    };
    let pass = base + angles.nearest_pass(params, turret.state.target);
    out.draw(AIM, tone, Strong, Shape::Line(muzzle, pass));
    out.draw(AIM, tone, Faint, Shape::Line(pass, pass + angles.aim() * 1.5));
    out.draw(AIM, tone, Normal, Shape::Limb(target, target, 0.11));
    if reach != Reach::Reachable {
        out.draw(AIM, tone, Normal, Shape::Label(target, reason(reach).to_owned()));
    }
    unreachable(turret, params, out);
    limits(turret, params, out);
    let radius = params.pivot.height.max(muzzle.distance(top)).max(0.5);
    out.subject = Subject::new(top, angles.head(), radius, base);
}

fn unreachable(turret: &Turret, params: &Params, out: &mut Explanation) {
    let (base, side) = (turret.base, params.barrel.side.abs());
    let height = Vec3::Y * (turret.state.target.y.max(params.pivot.height + 2.0) + 0.5);
    for line in circle(base, Vec3::X * side, Vec3::Z * side) {
        if let Shape::Line(a, b) = line {
            out.draw(UNREACHABLE, Tone::Red, Trace, Shape::Tile([a, b, b + height, a + height]));
            out.draw(UNREACHABLE, Tone::Red, Normal, Shape::Line(a + height, b + height));
        }
    }
    out.draw(UNREACHABLE, Tone::Red, Normal, Shape::Label(base + height, "unreachable".into()));
    // The muzzle's own reach: a ring for each pitch, swept by the yaw.
    for pitch in (-3..=3).map(|band| 25.0 * band as f32) {
        let muzzle = Angles { yaw: 0.0, pitch }.muzzle(params);
        let (center, radius) = (base + Vec3::Y * muzzle.y, muzzle.with_y(0.0).length());
        for line in circle(center, Vec3::X * radius, Vec3::Z * radius) {
            out.draw(UNREACHABLE, Tone::Red, Trace, line);
        }
    }
}

fn limits(turret: &Turret, params: &Params, out: &mut Explanation) {
    const STEPS: u8 = 24;
    let motors = &params.motors;
    let (left, right) = (motors.yaw_limit, -motors.yaw_limit);
    let corner = |yaw, pitch| Angles { yaw, pitch };
    let mut edges = vec![
        [corner(left, motors.min_pitch), corner(right, motors.min_pitch)],
        [corner(left, motors.max_pitch), corner(right, motors.max_pitch)],
    ];
    if motors.yaw_limit < 180.0 {
        edges.extend(
            [left, right].map(|yaw| [corner(yaw, motors.min_pitch), corner(yaw, motors.max_pitch)]),
        );
    }
    for [from, to] in edges {
        let line = |step: u8| {
            let mix = |a: f32, b: f32| a + (b - a) * f32::from(step) / f32::from(STEPS);
            let angles = corner(mix(from.yaw, to.yaw), mix(from.pitch, to.pitch));
            let muzzle = turret.base + angles.muzzle(params);
            (muzzle, muzzle + angles.aim() * LIMIT_REACH)
        };
        for ((a, b), (d, c)) in (0..STEPS).map(|step| (line(step), line(step + 1))) {
            out.draw(LIMITS, Tone::Orange, Faint, Shape::Tile([a, b, c, d]));
            out.draw(LIMITS, Tone::Orange, Faint, Shape::Line(b, c));
        }
    }
}
