//! A chain while it is being solved: rigid bones, with the helper bones folded into them.

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::limit::{nearest_angle, swing_and_twist};
use super::{Chain, Limit};
use crate::math::{angle_between, axis_angle, least, project_on_plane, rotation_vector};
use crate::skeleton::{Skeleton, Transform};

/// A smaller turn, in radians, is not worth making.
const LEAST_TURN: f32 = 1e-5;

/// One joint of a chain, as it stands in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// Where the joint is.
    pub pivot: Vec3,
    /// How it would be turned at rest, given its parent. Its limit is in this frame.
    pub frame: Quat,
    /// Its turn from there.
    pub turn: Quat,
    /// What it allows.
    pub limit: Limit,
    /// To the next joint, in its own frame. Zero at the tip.
    pub reach: Vec3,
    /// From its own frame to the next joint's rest frame.
    onward: Quat,
    /// A hinge keeps its angle, which a quaternion could give back only up to a whole turn.
    angle: f32,
    /// What it bends about as a knee when the pose does not say, in `frame`.
    pub(super) rest_axis: Vec3,
}

/// One joint's part of an iteration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// The joint, before it turned.
    pub bone: Bone,
    /// From the joint to the tip, before it turned.
    pub to_tip: Vec3,
    /// From the joint to the target.
    pub to_target: Vec3,
    /// The turn that would line the two up, or do so in a hinge's plane: axis times radians.
    pub wanted: Vec3,
    /// The turn that was made.
    pub made: Vec3,
}

#[derive(Clone)]
pub(super) struct Limb {
    pub bones: Vec<Bone>,
}

impl Limb {
    pub fn new(chain: &Chain, skeleton: &Skeleton, pose: &[Transform], actor: Transform) -> Self {
        // Only the joints from the root down to the tip matter.
        let tip = chain.links[chain.links.len() - 1].0;
        let lineage: SmallVec<[usize; 16]> = skeleton.lineage(tip).collect();
        let mut bones: Vec<Bone> = Vec::with_capacity(chain.links.len());
        let mut world = actor;
        for &index in lineage.iter().rev() {
            let parent = world;
            world = parent * pose[index];
            let (link, limit) = chain.links[bones.len()];
            if index != link {
                continue;
            }
            let rest_axis = chain.rest_axes[bones.len()];
            let joint = &skeleton.joints()[index];
            let pivot = world.position;
            let frame = parent.rotation * joint.rest.rotation;
            if let Some(before) = bones.last_mut() {
                let back = (before.frame * before.turn).conjugate();
                before.reach = back * (pivot - before.pivot);
                before.onward = back * frame;
            }
            let turn = joint.rest.rotation.conjugate() * pose[index].rotation;
            let (reach, onward) = (Vec3::ZERO, Quat::IDENTITY);
            bones.push(Bone { pivot, frame, turn, limit, reach, onward, angle: 0.0, rest_axis });
        }
        Self { bones }
    }

    pub fn last(&self) -> usize {
        self.bones.len() - 1
    }

    pub fn tip(&self) -> Vec3 {
        self.bones[self.last()].pivot
    }

    pub fn length(&self) -> f32 {
        self.bones.iter().map(|bone| bone.reach.length()).sum()
    }

    /// The last hinge between base and tip, or else the joint nearest to the middle.
    pub fn knee(&self) -> Option<usize> {
        let is_hinge = |at: &usize| matches!(self.bones[*at].limit, Limit::Hinge { .. });
        if let Some(hinge) = (1..self.last()).rfind(is_hinge) {
            return Some(hinge);
        }
        // Where two joints are as near, rounding must not pick one in one tick and one in the next.
        let middle = 0.501 * self.length();
        let along =
            |at: usize| self.bones[..at].iter().map(|bone| bone.reach.length()).sum::<f32>();
        least((1..self.last()).map(|at| (along(at) - middle).abs())).map(|at| at + 1)
    }

    /// Gives a joint the allowed turn that is nearest to `turn`.
    pub fn set(&mut self, index: usize, turn: Quat) {
        let bone = &mut self.bones[index];
        match bone.limit {
            Limit::Hinge { axis, .. } => self.set_angle(index, swing_and_twist(turn, axis).1),
            limit => {
                bone.turn = limit.clamp(turn.normalize());
                self.follow(index);
            }
        }
    }

    fn set_angle(&mut self, index: usize, angle: f32) {
        let bone = &mut self.bones[index];
        if let Limit::Hinge { axis, range } = bone.limit {
            bone.angle = nearest_angle(angle, range);
            bone.turn = axis_angle(axis, bone.angle);
        }
        self.follow(index);
    }

    /// Turns a joint about an axis of the world, as far as it allows.
    pub fn rotate(&mut self, index: usize, axis: Vec3, radians: f32) {
        let bone = self.bones[index];
        let local = bone.frame.conjugate() * axis;
        match bone.limit {
            Limit::Hinge { axis, .. } => {
                self.set_angle(index, bone.angle + radians * local.dot(axis).signum());
            }
            _ => self.set(index, axis_angle(local, radians) * bone.turn),
        }
    }

    fn follow(&mut self, from: usize) {
        for index in from..self.last() {
            let Bone { pivot, frame, turn, reach, onward, .. } = self.bones[index];
            let (turned, next) = (frame * turn, &mut self.bones[index + 1]);
            (next.pivot, next.frame) = (pivot + turned * reach, (turned * onward).normalize());
        }
    }

    /// Turns a joint so that `from` points along `to`, by no more than `most` radians.
    pub fn align(&mut self, index: usize, from: Vec3, to: Vec3, most: f32) -> Turn {
        let bone = self.bones[index];
        let (axis, angle) = match bone.limit {
            Limit::Hinge { axis, .. } => {
                let axis = bone.frame * axis;
                (axis, angle_about(axis, from, to))
            }
            _ => arc(from, to),
        };
        if angle.abs() >= LEAST_TURN {
            self.rotate(index, axis, angle.clamp(-most, most));
        }
        let made = bone.frame * rotation_vector(self.bones[index].turn * bone.turn.conjugate());
        Turn { bone, to_tip: from, to_target: to, wanted: axis * angle, made }
    }

    /// The step of cyclic coordinate descent.
    pub fn point_at(&mut self, index: usize, target: Vec3, most: f32) -> Turn {
        let pivot = self.bones[index].pivot;
        self.align(index, self.tip() - pivot, target - pivot, most)
    }
}

/// The signed angle between two vectors as seen along `axis`, or zero if either is along it.
pub(super) fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    let from = project_on_plane(from, axis);
    let to = project_on_plane(to, axis);
    if from.length().min(to.length()) < 1e-6 {
        return 0.0;
    }
    libm::atan2f(axis.dot(from.cross(to)), from.dot(to))
}

/// The axis and angle of the shortest turn from one vector to another.
pub(super) fn arc(from: Vec3, to: Vec3) -> (Vec3, f32) {
    let any = from.normalize_or(Vec3::Y).any_orthonormal_vector();
    (from.cross(to).normalize_or(any), angle_between(from, to))
}
