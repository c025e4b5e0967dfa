//! A first guess in closed form, because CCD cannot shorten a straight limb.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::Limit;
use super::limb::{Limb, angle_about, arc};
use crate::math::{axis_angle, project_on_plane};

/// Rolls that are tried on each side, round the line from the base to the target.
const ROLLS: u8 = 24;
const REFINEMENTS: u8 = 14;
/// What another way of bending must gain to be taken, as a share of the limb's length.
const REAL_GAIN: f32 = 2e-4;

/// Bends the knee until the limb is as long as the way to the target, and then aims it.
/// Returns the index of the knee. A hinge that can bend both ways goes towards `side`.
pub(super) fn seed(limb: &mut Limb, target: Vec3, side: Vec3) -> Option<usize> {
    let knee = limb.knee()?;
    let is_hinge = matches!(limb.bones[knee].limit, Limit::Hinge { .. });
    let gain = REAL_GAIN * limb.length();
    let mut best = None;
    let mut least_cost = f32::INFINITY;
    for turned in swivels(limb, knee, target) {
        let (axis, bends) = bends(&turned, knee, target)?;
        for bend in bends {
            let mut trial = turned.clone();
            trial.rotate(knee, axis, bend);
            aim(&mut trial, knee - 1, target);
            let mut cost = trial.tip().distance(target);
            if is_hinge && trial.knee_side(knee).is_some_and(|own| own.dot(side) < 0.0) {
                cost += 2.0 * gain;
            }
            if cost + gain < least_cost {
                least_cost = cost;
                best = Some(trial);
            }
        }
    }
    *limb = best?;
    Some(knee)
}

/// The limb as it is or, if its hip is a hinge on another hinge, with that other turned each way
/// that brings the target into the hip's plane.
fn swivels(limb: &Limb, knee: usize, target: Vec3) -> Vec<Limb> {
    let axis = |at: usize| match limb.bones[at].limit {
        Limit::Hinge { axis, .. } => Some(limb.bones[at].frame * axis),
        _ => None,
    };
    let axes = knee.checked_sub(2).and_then(axis).zip(axis(knee - 1));
    let Some(ahead) = axes.map(|(base, hip)| base.cross(hip)).filter(|it| it.length() > 0.1) else {
        return vec![limb.clone()];
    };
    let to_target = target - limb.bones[knee - 2].pivot;
    let turned = |ahead: Vec3| {
        let mut limb = limb.clone();
        limb.align(knee - 2, ahead, to_target, PI);
        limb
    };
    let nearer = ahead * ahead.dot(to_target).signum();
    vec![turned(nearer), turned(-nearer)]
}

/// The knee's axis, and the law of cosines' two turns about it, the more natural first.
fn bends(limb: &Limb, knee: usize, target: Vec3) -> Option<(Vec3, [f32; 2])> {
    let bone = limb.bones[knee];
    let hip = limb.bones[knee - 1].pivot;
    let upper = hip - bone.pivot;
    let lower = limb.tip() - bone.pivot;
    let axis = limb.bend_axis(knee);
    let lever = project_on_plane(upper, axis).length() * project_on_plane(lower, axis).length();
    if lever <= 1e-10 {
        return None;
    }
    let squares = upper.length_squared() + lower.length_squared() - hip.distance_squared(target);
    let cosine = (0.5 * squares - upper.dot(axis) * lower.dot(axis)) / lever;
    let wanted = libm::acosf(cosine.clamp(-1.0, 1.0));
    let now = angle_about(axis, upper, lower);
    let [forward, backward] =
        [wanted, -wanted].map(|angle| (angle - now + PI).rem_euclid(TAU) - PI);

    // A hinge takes the smaller turn. On a straight limb the two tie, and rounding must not decide.
    let is_hinge = matches!(bone.limit, Limit::Hinge { .. });
    if is_hinge && backward.abs() < forward.abs() - 1e-3 {
        return Some((axis, [backward, forward]));
    }
    Some((axis, [forward, backward]))
}

/// Points the limb at the target. A socket then rolls about that line, as little as it can, into
/// its limit: a freedom that CCD never uses.
fn aim(limb: &mut Limb, hip: usize, target: Vec3) {
    let bone = limb.bones[hip];
    if !matches!(bone.limit, Limit::Socket { .. }) {
        limb.point_at(hip, target, PI);
        return;
    }
    let [from, to] = [limb.tip(), target].map(|at| bone.frame.conjugate() * (at - bone.pivot));
    let (axis, angle) = arc(from, to);
    let pointed = axis_angle(axis, angle) * bone.turn;
    let line = to.normalize_or(Vec3::Y);
    let rolled = |roll: f32| -> Quat { axis_angle(line, roll) * pointed };
    limb.set(hip, rolled(least_roll(|roll| bone.limit.excess(rolled(roll)))));
}

/// The smallest roll with no excess or, if there is none, the one with the least.
fn least_roll(excess: impl Fn(f32) -> f32) -> f32 {
    let step = PI / f32::from(ROLLS);
    let mut best = (excess(0.0), 0.0);
    if best.0 <= 0.0 {
        return 0.0;
    }
    for roll in (1..=ROLLS).flat_map(|count| [step, -step].map(|step| step * f32::from(count))) {
        let here = excess(roll);
        if here <= 0.0 {
            let (mut outside, mut inside) = (roll - step * roll.signum(), roll);
            for _ in 0..REFINEMENTS {
                let middle = 0.5 * (outside + inside);
                *(if excess(middle) <= 0.0 { &mut inside } else { &mut outside }) = middle;
            }
            return inside;
        }
        if here < best.0 {
            best = (here, roll);
        }
    }
    let mut stride = step;
    for _ in 0..REFINEMENTS {
        stride *= 0.5;
        for roll in [best.1 - stride, best.1 + stride] {
            let here = excess(roll);
            if here < best.0 {
                best = (here, roll);
            }
        }
    }
    best.1
}
