//! Makes a user's clips fit to blend: on the spot, on the floor, and all in step with each other.

use glam::{Quat, Vec3};
use quarterstep_mechanics::animation::Library;
use quarterstep_mechanics::math::{angle_between, turn_between, turn_towards};
use quarterstep_mechanics::skeleton::{Clip, Transform};

use super::stride::median;
use super::{Leg, Stride};
use crate::rigged::clips::{key_shares, pose_at, tracks};
use quarterstep_sdk::character::Rig;

/// In every cycle, the left foot is halfway through its contact at this phase.
const LEFT_DOWN: f32 = 0.25;
/// A walk within this many degrees of the way that its hips face goes forward.
const FORWARD: f32 = 25.0;

/// A walk of two steps that plays on the spot.
pub(super) struct Cycle {
    pub clip: Clip,
    /// How fast it must travel for its feet not to slide, in the rig's space.
    pub velocity: Vec3,
}

pub(super) struct Cutter<'a> {
    pub rig: &'a Rig,
    pub legs: &'a [Leg; 2],
}

impl Cutter<'_> {
    /// `None` if the clip takes no steps.
    pub fn cycle(&self, source: &Clip) -> Option<Cycle> {
        let [from, to] = self.one_cycle(source);
        let duration = to - from;
        let shares = key_shares(duration);
        let pose = |share: &f32| pose_at(self.rig, source, from + share * duration);
        let mut poses: Vec<_> = shares.iter().map(pose).collect();
        self.keep_on_the_spot(&mut poses);
        close_loop(&mut poses);

        let stride = Stride::measure(self.rig, &self.bake(source, duration, &poses), self.legs);
        let mut velocity = stride.travel()? / duration.max(1e-3);
        lower(&mut poses, stride.floor());

        // A capture walks across its studio in any direction.
        if angle_between(velocity, self.facing(&poses)) < FORWARD.to_radians() {
            let turn = turn_between(velocity, self.rig.forward);
            move_origin(&mut poses, Transform::new(Vec3::ZERO, turn));
            velocity = turn * velocity;
        }

        // The last key is the first again.
        poses.pop();
        let late = (stride.left_contact()?.middle - LEFT_DOWN).rem_euclid(1.0);
        let keys = (late * poses.len() as f32).round() as usize % poses.len();
        poses.rotate_left(keys);
        poses.push(poses[0].clone());
        Some(Cycle { clip: self.bake(source, duration, &poses), velocity })
    }

    /// A clip that stands, moved onto the floor and over the origin.
    pub fn idle(&self, source: &Clip) -> Clip {
        let pose = |share: &f32| pose_at(self.rig, source, share * source.duration);
        let mut poses: Vec<_> = key_shares(source.duration).iter().map(pose).collect();
        self.keep_on_the_spot(&mut poses);
        self.put_on_floor(&mut poses);
        self.bake(source, source.duration, &poses)
    }

    /// A clip of one pose: the first of `idle`, or else the mean of `walk`, or else the rest pose.
    pub fn stand(&self, idle: Option<&Clip>, walk: Option<&Clip>) -> Clip {
        let mut pose = self.rig.skeleton().rest();
        if let Some(idle) = idle {
            idle.sample(0.0, &mut pose);
        } else if let Some(walk) = walk {
            let library = Library::new(self.rig.skeleton().clone(), vec![walk.clone()]);
            pose = library.mean_pose((0..8_u8).map(|eighth| (0, f32::from(eighth) / 8.0, 1.0)));
        }
        let mut poses = [pose.clone(), pose];
        self.put_on_floor(&mut poses);
        self.bake(&Clip::new("(standing)", 1.0, Vec::new()), 1.0, &poses)
    }

    fn world(&self, pose: &[Transform]) -> Vec<Transform> {
        self.rig.skeleton().world(pose, Transform::IDENTITY)
    }

    /// The middle between the hips.
    fn middle(&self, pose: &[Transform]) -> Vec3 {
        let world = self.world(pose);
        let [left, right] = self.legs.each_ref().map(|leg| world[leg.joints[0]].position);
        left.midpoint(right)
    }

    /// The way that the hips face, on average.
    fn facing(&self, poses: &[Vec<Transform>]) -> Vec3 {
        let mut leftward = Vec3::ZERO;
        for pose in poses {
            let world = self.world(pose);
            leftward += world[self.legs[0].joints[0]].position;
            leftward -= world[self.legs[1].joints[0]].position;
        }
        leftward.cross(Vec3::Y)
    }

    /// The times between which a clip takes two steps. That is all of it, unless the left foot
    /// passes the right more than once.
    fn one_cycle(&self, clip: &Clip) -> [f32; 2] {
        let shares = key_shares(clip.duration);
        let apart = |share: &f32| {
            let world = self.world(&pose_at(self.rig, clip, share * clip.duration));
            let [left, right] = self.legs.each_ref().map(|leg| world[leg.joints[2]].position);
            (left - right).with_y(0.0)
        };
        let aparts: Vec<Vec3> = shares.iter().map(apart).collect();
        let mean = aparts.iter().sum::<Vec3>() / aparts.len() as f32;
        let offsets = aparts.iter().map(|apart| apart - mean);
        let widest = offsets.clone().max_by(|a, b| a.length().total_cmp(&b.length()));
        let widest = widest.unwrap_or_default();

        // A pass counts only after the foot has been well behind.
        let mut passes = Vec::new();
        let mut was_behind = false;
        for (offset, share) in offsets.zip(shares) {
            let ahead = offset.dot(widest);
            if ahead < -0.3 * widest.length_squared() {
                was_behind = true;
            } else if was_behind && ahead >= 0.0 {
                was_behind = false;
                passes.push(share * clip.duration);
            }
        }
        if passes.len() < 2 {
            return [0.0, clip.duration];
        }
        let middle = passes.len() / 2;
        [passes[middle - 1], passes[middle]]
    }

    /// Takes out the hips' travel at an even speed, which leaves their sway.
    fn keep_on_the_spot(&self, poses: &mut [Vec<Transform>]) {
        let last = poses.len() - 1;
        let first = self.middle(&poses[0]);
        let travel = self.middle(&poses[last]) - first;
        let mut start = first.with_y(0.0);
        // An animator's own small offset from the origin is part of the pose.
        if start.length() < 0.25 * self.legs[0].length {
            start = Vec3::ZERO;
        }
        for (key, pose) in poses.iter_mut().enumerate() {
            pose[0].position -= start + travel * (key as f32 / last as f32);
        }
    }

    fn put_on_floor(&self, poses: &mut [Vec<Transform>]) {
        let lowest = |pose: &Vec<Transform>| {
            let world = self.world(pose);
            self.legs.iter().flat_map(|leg| leg.ends(&world)).fold(f32::MAX, |a, b| a.min(b.y))
        };
        let floor = median(poses.iter().map(lowest));
        lower(poses, floor);
    }

    /// A clip of evenly spaced poses, with the name of `source`.
    fn bake(&self, source: &Clip, duration: f32, poses: &[Vec<Transform>]) -> Clip {
        let spans = (poses.len() - 1) as f32;
        let times = (0..poses.len()).map(|key| duration * key as f32 / spans).collect();
        let mut all = Vec::new();
        for (index, joint) in self.rig.skeleton().joints().iter().enumerate() {
            let keys: Vec<Transform> = poses.iter().map(|pose| pose[index]).collect();
            if keys.iter().any(|key| *key != joint.rest) {
                all.extend(tracks(index, &times, &keys));
            }
        }
        Clip::new(&source.name, duration, all)
    }
}

fn lower(poses: &mut [Vec<Transform>], by: f32) {
    move_origin(poses, Transform::new(Vec3::NEG_Y * by, Quat::IDENTITY));
}

fn move_origin(poses: &mut [Vec<Transform>], by: Transform) {
    for pose in poses {
        pose[0] = by * pose[0];
    }
}

/// Spreads the difference between the last pose and the first over the whole cycle. Positions are
/// left alone, since the travel is in them.
fn close_loop(poses: &mut [Vec<Transform>]) {
    let last = poses.len() - 1;
    for joint in 0..poses[0].len() {
        let gap = poses[last][joint].rotation.conjugate() * poses[0][joint].rotation;
        if gap.is_near_identity() {
            continue;
        }
        for (key, pose) in poses.iter_mut().enumerate() {
            pose[joint].rotation *= turn_towards(Quat::IDENTITY, gap, key as f32 / last as f32);
        }
    }
}
