//! How far a joint may turn from its rest pose.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use crate::math::{axis_angle, rotation_vector};

/// The turns that a joint allows. Axes are unit vectors in its own frame, and angles are radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Limit {
    /// Any turn.
    #[default]
    Free,
    /// A turn about one axis.
    Hinge {
        /// The turn is right-handed about it.
        axis: Vec3,
        /// The least and greatest angle. It may cross half a turn.
        range: [f32; 2],
    },
    /// A swing within a cone, and a twist about the bone.
    Socket {
        /// Along the bone.
        axis: Vec3,
        /// The turn from rest that puts the bone in the middle of the cone, untwisted.
        middle: Quat,
        /// From the cone's middle to its rim.
        swing: f32,
        /// The least and greatest twist.
        twist: [f32; 2],
    },
}

/// The angle of `range` that is nearest to `angle` round the circle.
pub fn nearest_angle(angle: f32, [least, greatest]: [f32; 2]) -> f32 {
    if (least..=greatest).contains(&angle) {
        return angle;
    }
    let middle = 0.5 * (least + greatest);
    ((angle - middle + PI).rem_euclid(TAU) - PI + middle).min(greatest).max(least)
}

/// Splits `turn` into a twist about `axis`, and the swing that follows it, as a rotation vector.
pub(super) fn swing_and_twist(turn: Quat, axis: Vec3) -> (Vec3, f32) {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    let twist = 2.0 * libm::atan2f(turn.xyz().dot(axis), turn.w);
    (rotation_vector(turn * axis_angle(axis, -twist)), twist)
}

impl Limit {
    /// The allowed turn that is nearest to `turn`.
    pub fn clamp(self, turn: Quat) -> Quat {
        match self {
            Self::Free => turn,
            Self::Hinge { axis, range } => {
                axis_angle(axis, nearest_angle(swing_and_twist(turn, axis).1, range))
            }
            Self::Socket { axis, middle, swing, twist } => {
                let (swung, twisted) = swing_and_twist(middle.conjugate() * turn, axis);
                let swing = axis_angle(swung.normalize_or(axis), swung.length().min(swing));
                middle * swing * axis_angle(axis, nearest_angle(twisted, twist))
            }
        }
    }

    /// How far `turn` is past the limit, in radians. Zero or less if it is allowed.
    pub fn excess(self, turn: Quat) -> f32 {
        let beyond = |angle: f32, [least, greatest]: [f32; 2]| {
            let off_middle = (angle - 0.5 * (least + greatest) + PI).rem_euclid(TAU) - PI;
            off_middle.abs() - 0.5 * (greatest - least)
        };
        match self {
            Self::Free => -PI,
            Self::Hinge { axis, range } => {
                let (swung, angle) = swing_and_twist(turn, axis);
                swung.length().max(beyond(angle, range))
            }
            Self::Socket { axis, middle, swing, twist } => {
                let (swung, twisted) = swing_and_twist(middle.conjugate() * turn, axis);
                (swung.length() - swing).max(beyond(twisted, twist))
            }
        }
    }

    /// An allowed turn, picked by three numbers from 0 to 1.
    pub(super) fn pick(self, [a, b, c]: [f32; 3]) -> Quat {
        let within = |[least, greatest]: [f32; 2]| least + (greatest - least) * a;
        let swung = |axis: Vec3, most: f32| {
            axis_angle(axis_angle(axis, TAU * b) * axis.any_orthonormal_vector(), most * c.sqrt())
        };
        match self {
            Self::Free => swung(Vec3::Y, 0.5 * PI) * axis_angle(Vec3::Y, within([-PI, PI])),
            Self::Hinge { axis, range } => axis_angle(axis, within(range)),
            Self::Socket { axis, middle, swing, twist } => {
                middle * swung(axis, swing) * axis_angle(axis, within(twist))
            }
        }
    }
}
