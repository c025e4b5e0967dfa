//! Lowers the pelvis for the feet, without a jolt.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Params, Stance};
use crate::math::{easing, project_on_plane};

/// How fast the pelvis may rise or sink, in metres a second, on top of the character's speed.
const PELVIS_SPEED: f32 = 1.0;
/// The most that it accelerates up or down, in metres a second squared.
const PELVIS_ACCELERATION: f32 = 40.0;
/// How many times longer it takes to rise than to sink.
const RISE_TIME: f32 = 2.0;
/// The most that it lags below where the feet want it, in metres.
const MOST_CROUCH: f32 = 0.1;
/// A tick's move that differs from the last by more than this many metres shows as a jolt.
const JOLT: f32 = 0.04;

/// What moved the hips in one tick, besides the drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Carriage {
    /// The capsule's move over the ground.
    pub capsule: Vec3,
    /// Their own move on the body.
    pub sway: Vec3,
}

impl Stance {
    /// Eases the drop towards what the feet want, and to no less than they need.
    pub(super) fn move_pelvis(
        &mut self,
        params: &Params,
        wanted: f32,
        needed: f32,
        carriage: Carriage,
        up: Vec3,
        dt: f32,
    ) {
        // The pelvis goes on as the character has been going, and not with the capsule's jolts.
        let unmoved = self.drop + carriage.capsule.dot(up) * params.weight;
        let coasting = unmoved - self.velocity.dot(up) * dt * params.weight;

        // It rises more slowly than it sinks, or it would bob up between any two steps.
        let half_life = params.half_life * if wanted < coasting { RISE_TIME } else { 1.0 };
        let eased = coasting + (wanted - coasting) * easing(half_life, dt);
        let eased = eased.min(wanted + MOST_CROUCH);

        // A foot that is out of reach for a moment shows less than a pelvis that jumps.
        let capsule_jolt = carriage.capsule - self.carriage.capsule;
        let sway_jolt = carriage.sway - self.carriage.sway;
        let clip_gain = sway_jolt.dot(up) / dt;
        let speed = (unmoved - eased.max(needed)) / dt;
        let mut speed =
            limit_gain(speed, self.pelvis_speed, PELVIS_ACCELERATION * dt, clip_gain, dt);

        // A jolt to the side cannot be hidden. Hiding only its upward part would tear the pelvis
        // from the body, so the two go together.
        if project_on_plane(capsule_jolt + sway_jolt, up).length() > JOLT {
            let with_body = self.pelvis_speed + capsule_jolt.dot(up) * params.weight / dt;
            speed = limit_gain(speed, with_body, JOLT / dt, clip_gain, dt);
        }
        let fastest = PELVIS_SPEED + self.velocity.length();
        let speed = speed.max(-fastest).min(fastest);

        self.drop = (unmoved - speed * dt).max(-params.max_drop).min(params.max_drop);
        self.pelvis_speed = (unmoved - self.drop) / dt;
        self.carriage = carriage;
    }
}

/// Keeps `speed` within `most` of the speed `before`, and within what the clip leaves of a jolt.
/// A dip for a foot and the clip's own dip could otherwise add up to a pop.
fn limit_gain(speed: f32, before: f32, most: f32, clip_gain: f32, dt: f32) -> f32 {
    let together = most.max(JOLT / dt);
    let upwards = (together - clip_gain.max(0.0)).max(0.0).min(most);
    let downwards = (together + clip_gain.min(0.0)).max(0.0).min(most);
    speed.max(before - downwards).min(before + upwards)
}
