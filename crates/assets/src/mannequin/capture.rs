//! A performance as a capture stage gives it: the root stays put, and the hips walk off.
//!
//! The performer curves to the right, onto a ramp that rises along +X, and stops there.

use glam::{Vec3, vec3};
use quarterstep_mechanics::math::smooth_step;

use super::SIDES;
use super::stance::{Arm, Foot, Stance, turn, wave};

pub(super) const DURATION: f32 = 8.0;
const RADIUS: f32 = 1.6;
const STEP: f32 = 0.6;
const STEPS: u8 = 8;
const RAMP_START: f32 = 2.0;
const RAMP_DEGREES: f32 = 12.0;

/// The ground and the heading, this far along the path and this far to its right.
fn path(distance: f32, aside: f32) -> (Vec3, f32) {
    let heading = (distance / RADIUS).to_degrees().min(90.0);
    let (facing, straight) = (turn(Vec3::Y * heading), distance - heading.to_radians() * RADIUS);
    let point = Vec3::X * RADIUS + facing * vec3(aside - RADIUS, 0.0, -straight);
    (point.with_y((point.x - RAMP_START).max(0.0) * libm::tanf(RAMP_DEGREES.to_radians())), heading)
}

/// How far along the path a foot is, and how far through a step.
fn footfall(side: usize, time: f32) -> (f32, f32) {
    let steps = (side as u8..STEPS).step_by(2).map(f32::from);
    steps.fold((0.0, 0.0), |(distance, swing), step| {
        let through = ((time - 0.4 - 0.5 * step) / 0.44).clamp(0.0, 1.0);
        let end = STEP * (step + 1.0).min(f32::from(STEPS - 1));
        (distance + (end - distance) * smooth_step(through), swing + through.fract())
    })
}

pub(super) fn stance(phase: f32) -> Stance {
    let time = phase * DURATION;
    let moments = (-4_i8..4).map(|offset| time + (f32::from(offset) + 0.5) / 16.0);
    let body = moments.map(|time| footfall(0, time).0 + footfall(1, time).0).sum::<f32>() / 16.0;
    let feet = [0, 1].map(|side| {
        let ((distance, swing), sign) = (footfall(side, time), SIDES[side].sign);
        let (ground, heading) = path(distance, 0.1 * sign);
        let on_ramp = smooth_step((ground.x - RAMP_START) / 0.1 + 0.5);
        let heel_off = 30.0 * smooth_step((body - distance - 0.12) / 0.25);
        let at = ground + Vec3::Y * (0.07 * wave(0.5 * swing) - 0.016 * on_ramp);
        Foot { at, pitch: heel_off - RAMP_DEGREES * on_ramp, yaw: heading + 5.0 * sign }
    });
    let ((ground, heading), stride) =
        (path(body, 0.0), (footfall(0, time).0 - footfall(1, time).0) / STEP);
    let glance = smooth_step(time - 4.6) * wave((time - 4.6) / 3.4);
    Stance {
        shift: ground + Vec3::NEG_Y * 0.03,
        hips: Vec3::Y * (heading + 5.0 * stride),
        chest: vec3(3.0, 8.0 * glance - 10.0 * stride, 0.0),
        head: Vec3::Y * (35.0 * glance + 5.0 * stride),
        feet,
        arms: SIDES.map(|side| Arm::new(16.0 * stride * side.sign - 2.0, 9.0, 8.0, 20.0)),
        ..Stance::standing(0.0)
    }
}
