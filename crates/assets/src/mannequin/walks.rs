//! Cycles of two steps, in which a planted foot stays where it is as the root moves on.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use quarterstep_mechanics::math::smooth_step;
use quarterstep_mechanics::skeleton::{Clip, Skeleton};

use super::SIDES;
use super::stance::{Arm, Foot, Stance, bake, turn, wave};

const SPANS: u16 = 24;

#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub name: &'static str,
    pub speed: f32,
    duration: f32,
    /// The share of the cycle that each foot is down for.
    duty: f32,
    /// How high a foot is lifted, how far the pelvis sinks, and how far out the feet are.
    lift: f32,
    sink: f32,
    pub width: f32,
    /// How much the root's speed swells and drops in each step.
    pulse: f32,
    /// In degrees: the lean of the chest, the swing of the arms and the bend of the elbows.
    upper: [f32; 3],
}

#[rustfmt::skip]
pub(super) const LIGHT: [Walk; 3] = [
    Walk { name: "walk", speed: 1.2, duration: 1.0, duty: 0.58, lift: 0.06, sink: 0.028, width: 0.085, pulse: 0.05, upper: [3.0, 18.0, 22.0] },
    Walk { name: "jog", speed: 3.0, duration: 0.633, duty: 0.36, lift: 0.17, sink: 0.06, width: 0.075, pulse: 0.08, upper: [9.0, 32.0, 78.0] },
    Walk { name: "run", speed: 6.0, duration: 0.448, duty: 0.26, lift: 0.3, sink: 0.08, width: 0.065, pulse: 0.05, upper: [16.0, 50.0, 88.0] },
];
/// In magboots, one foot is always down.
#[rustfmt::skip]
pub(super) const HEAVY: [Walk; 2] = [
    Walk { name: "boots", speed: 1.2, duration: 1.0, duty: 0.6, lift: 0.11, sink: 0.05, width: 0.12, pulse: 0.3, upper: [5.0, 14.0, 35.0] },
    Walk { name: "lunge", speed: 3.0, duration: 0.633, duty: 0.5, lift: 0.13, sink: 0.1, width: 0.11, pulse: 0.3, upper: [10.0, 26.0, 55.0] },
];

impl Walk {
    /// How far the root has gone at a phase.
    fn distance(&self, phase: f32) -> f32 {
        self.speed * self.duration * (phase + self.pulse * wave(2.0 * phase) / (2.0 * TAU))
    }

    /// `heading` is to the right of forward, in degrees. `change` has the last word on each pose.
    pub fn clip(
        &self,
        skeleton: &Skeleton,
        name: &str,
        heading: f32,
        change: impl Fn(&mut Stance),
    ) -> Clip {
        let mut clip = bake(skeleton, name, (self.duration, SPANS), |phase| {
            let mut stance = self.stance(phase, heading);
            change(&mut stance);
            stance
        });
        let at = |key| along(heading) * self.distance(f32::from(key) / f32::from(SPANS));
        clip.travel = (0..=SPANS).map(at).collect();
        clip
    }

    fn stance(&self, phase: f32, heading: f32) -> Stance {
        // The hips turn towards the travel, or away from it going backwards, so the legs can pass.
        let hips = 0.62
            * if heading.abs() <= 90.0 { heading } else { heading - 180_f32.copysign(heading) };
        let ahead = along(heading).dot(along(hips));
        let own_phases = [phase, (phase + 0.5).fract()];
        let feet = [0, 1].map(|side| {
            let (travel, lift, pitch) = self.step(own_phases[side]);
            let out = turn(Vec3::Y * hips) * Vec3::X * self.width * SIDES[side].sign;
            let at = out + along(heading) * travel + Vec3::Y * lift;
            Foot { at, pitch: pitch * ahead.max(0.25), yaw: hips + 5.0 * SIDES[side].sign }
        });
        let ([lean, swing, elbow], stride) = (self.upper, wave(phase + 0.25) * ahead);
        // A walk is highest over the planted foot, and a run is lowest there.
        let bob = wave(2.0 * (phase - 0.5 * self.duty) + 0.25)
            * if self.duty < 0.5 { -0.02 } else { 0.4 * self.sink };
        let arm = |sign: f32| {
            Arm::new(
                sign * stride * swing - 0.25 * elbow + 4.0,
                10.0,
                12.0,
                elbow + 0.3 * sign * stride * swing,
            )
        };
        Stance {
            shift: vec3(-0.015 * wave(phase), bob - self.sink, 0.0),
            hips: vec3(0.4 * lean * ahead, hips + 6.0 * stride, 0.0),
            chest: vec3(0.6 * lean, -0.85 * hips - 12.0 * stride, 0.0),
            head: vec3(-0.7 * lean, -0.15 * hips + 6.0 * stride, 0.0),
            feet,
            arms: SIDES.map(|side| arm(side.sign)),
            ..Stance::standing(0.0)
        }
    }

    /// A foot's distance ahead of the root, its height and its pitch. It lands at phase 0.
    fn step(&self, phase: f32) -> (f32, f32, f32) {
        let planted = self.distance(0.42 * self.duty) - self.distance(phase);
        if phase < self.duty {
            let through = phase / self.duty;
            let pitch = 38.0 * smooth_step((through - 0.55) / 0.5)
                - 14.0 * smooth_step(1.0 - 5.0 * through);
            return (planted, 0.0, pitch);
        }
        let through = (phase - self.duty) / (1.0 - self.duty);
        let swung = 0.7 * smooth_step(through) + 0.3 * through;
        let lift = self.lift * wave(0.5 * through * (1.4 - 0.4 * through));
        (planted + swung * self.distance(1.0), lift, 37.0 - 51.0 * smooth_step(through))
    }
}

pub(super) fn along(heading: f32) -> Vec3 {
    turn(Vec3::Y * heading) * Vec3::NEG_Z
}
