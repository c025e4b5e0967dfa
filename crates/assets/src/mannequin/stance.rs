//! A pose in an animator's terms, and the baking of those into clips. Angles are in degrees.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec4, vec3};
use quarterstep_mechanics::math::{facing, turn_about};
use quarterstep_mechanics::skeleton::{Clip, Interpolation, Property, Skeleton, Track, Transform};

use super::{ANKLE_HEIGHT, CHEST, HEAD, LEG_LENGTH, NECK, PELVIS, SIDES, SOLE, SPINE};

/// Pitch forward, yaw to the right and roll to the right.
pub(super) fn turn(degrees: Vec3) -> Quat {
    let about = |axis: usize| turn_about(Vec3::AXES[axis], -degrees[axis].to_radians());
    about(1) * about(0) * about(2)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Foot {
    /// The point under the ankle, were the foot flat.
    pub at: Vec3,
    /// Above zero it rolls onto the toe, and below onto the heel.
    pub pitch: f32,
    pub yaw: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub forward: f32,
    pub out: f32,
    /// Turns the forearm across the body.
    pub inward: f32,
    pub elbow: f32,
}

impl Arm {
    pub const fn new(forward: f32, out: f32, inward: f32, elbow: f32) -> Self {
        Self { forward, out, inward, elbow }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// How far the pelvis is from its rest. It sinks further if a foot is out of reach.
    pub shift: Vec3,
    /// Each as for [`turn`], from the one before.
    pub hips: Vec3,
    pub chest: Vec3,
    pub head: Vec3,
    pub feet: [Foot; 2],
    pub arms: [Arm; 2],
    /// Moves the whole body afterwards.
    pub whole: Transform,
}

impl Stance {
    /// At ease, with the feet this far to each side.
    pub fn standing(width: f32) -> Self {
        let foot = |sign: f32| Foot { at: Vec3::X * width * sign, pitch: 0.0, yaw: 7.0 * sign };
        Self {
            shift: Vec3::NEG_Y * 0.012,
            hips: Vec3::ZERO,
            chest: Vec3::ZERO,
            head: Vec3::ZERO,
            feet: SIDES.map(|side| foot(side.sign)),
            arms: [Arm::new(-2.0, 9.0, 8.0, 16.0); 2],
            whole: Transform::IDENTITY,
        }
    }

    fn pose(&self, skeleton: &Skeleton) -> Vec<Transform> {
        let mut pose = skeleton.rest();
        let mut pelvis = Transform::new(pose[PELVIS].position + self.shift, turn(self.hips));
        let ankles = self.feet.map(|foot| {
            let (pivot, heading) = (SOLE[usize::from(foot.pitch > 0.0)], turn(Vec3::Y * foot.yaw));
            let rotation = heading * turn(Vec3::X * foot.pitch);
            Transform::new(
                foot.at + heading * (pivot + Vec3::Y * ANKLE_HEIGHT) - rotation * pivot,
                rotation,
            )
        });
        for (side, ankle) in SIDES.iter().zip(ankles) {
            let span = pelvis.point(pose[side.leg[0]].position) - ankle.position;
            let spare = 0.99 * LEG_LENGTH * LEG_LENGTH - span.with_y(0.0).length_squared();
            pelvis.position.y -= (span.y - spare.max(0.0).sqrt()).max(0.0);
        }
        for (index, side) in SIDES.iter().enumerate() {
            let ([hip, knee, ankle], end) = (side.leg, ankles[index]);
            let span = pelvis.point(pose[hip].position) - end.position;
            let half_bend = libm::acosf((span.length() / LEG_LENGTH).min(1.0));
            let sideways = turn(Vec3::Y * self.feet[index].yaw) * Vec3::X;
            let thigh = facing(span, span.cross(sideways)) * turn_about(Vec3::X, half_bend);
            pose[hip].rotation = pelvis.rotation.conjugate() * thigh;
            pose[knee].rotation = turn_about(Vec3::X, -2.0 * half_bend);
            pose[ankle].rotation = (thigh * pose[knee].rotation).conjugate() * end.rotation;

            let ([shoulder, elbow, _], arm) = (side.arm, self.arms[index]);
            pose[shoulder].rotation = turn(vec3(-arm.forward, 0.0, -arm.out * side.sign))
                * turn(Vec3::NEG_Y * arm.inward * side.sign);
            pose[elbow].rotation = turn(Vec3::NEG_X * arm.elbow);
        }
        pose[PELVIS] = self.whole * pelvis;
        for (joint, whole) in
            [(SPINE, self.chest), (CHEST, self.chest), (NECK, self.head), (HEAD, self.head)]
        {
            pose[joint].rotation = turn(0.5 * whole);
        }
        pose
    }
}

/// A clip of `stance` as its phase goes from 0 to 1, in `spans` even steps.
pub(super) fn bake(
    skeleton: &Skeleton,
    name: &str,
    (duration, spans): (f32, u16),
    stance: impl Fn(f32) -> Stance,
) -> Clip {
    let phases = (0..=spans).map(|key| f32::from(key) / f32::from(spans));
    let poses: Vec<_> = phases.clone().map(|phase| stance(phase).pose(skeleton)).collect();
    let times: Arc<[f32]> = phases.map(|phase| phase * duration).collect();
    let track = |joint: usize, property, value: fn(Transform) -> Vec4| {
        let values: Vec<_> = poses.iter().map(|pose| value(pose[joint])).collect();
        let moves = values.iter().any(|&key| key != value(skeleton.joints()[joint].rest));
        Track::new(joint, property, Interpolation::Linear, times.clone(), values).filter(|_| moves)
    };
    let rotations = (0..skeleton.joints().len())
        .filter_map(|joint| track(joint, Property::Rotation, |it| it.rotation.into()));
    let position = track(PELVIS, Property::Position, |it| it.position.extend(0.0));
    Clip::new(name, duration, rotations.chain(position).collect())
}

/// The sine of a phase, which is in whole turns.
pub(super) fn wave(phase: f32) -> f32 {
    libm::sinf(std::f32::consts::TAU * phase)
}
