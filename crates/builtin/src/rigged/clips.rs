//! Clips that a scene cuts from its rig's own, and their root motion.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use quarterstep_mechanics::math::axis_angle;
use quarterstep_mechanics::skeleton::{Clip, Interpolation, Property, Track, Transform};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use quarterstep_sdk::character::Rig;
use quarterstep_sdk::{Error, Result};

/// A clip that is sampled anew gets this many keys a second, between the two counts below.
const KEY_RATE: f32 = 60.0;
const FEWEST_SPANS: f32 = 24.0;
const MOST_SPANS: f32 = 3600.0;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ClipSetup {
    /// What to call it. Without one, it replaces the clip that it is made of.
    #[schemars(extend("role" = "motion_name"))]
    name: String,
    /// The rig's clip that it is made of.
    #[schemars(extend("role" = "motion"))]
    of: String,
    /// The part to use. Without it, the whole.
    #[schemars(inner(range(min = 0.0, max = 3600.0)), extend("unit" = "s"))]
    range: Option<[f32; 2]>,
    /// The joint whose level travel, from first frame to last, is taken out as root motion.
    #[schemars(extend("role" = "joint"))]
    root: String,
    /// Also take out that joint's turn about the vertical, so that the actor follows a curve.
    turns: bool,
    /// Root motion to add, right and forward, for a clip that walks on the spot.
    #[schemars(inner(range(min = -50.0, max = 50.0)), extend("unit" = "m/s"))]
    velocity: [f32; 2],
}

/// The rig's clips, with the scene's own. `facing` takes the file's space into the actor's.
pub(crate) fn with_own(rig: &Rig, own: &[ClipSetup], facing: Transform) -> Result<Vec<Clip>> {
    let mut clips = rig.library.clips().to_vec();
    for (index, given) in own.iter().enumerate() {
        let clip = given.build(rig, facing, &format!("setup.clip.{index}"))?;
        match clips.iter_mut().find(|other| other.name == clip.name) {
            Some(other) => *other = clip,
            None => clips.push(clip),
        }
    }
    Ok(clips)
}

/// The pose of a clip at a time.
pub(crate) fn pose_at(rig: &Rig, clip: &Clip, time: f32) -> Vec<Transform> {
    let mut pose = rig.skeleton().rest();
    clip.sample(time, &mut pose);
    pose
}

/// Evenly spaced shares from 0 to 1, enough to sample so many seconds with.
pub(crate) fn key_shares(seconds: f32) -> Vec<f32> {
    let spans = (seconds * KEY_RATE).round().clamp(FEWEST_SPANS, MOST_SPANS);
    (0..=spans as u16).map(|key| f32::from(key) / spans).collect()
}

/// The tracks that take a joint through `keys`, at `times`.
pub(crate) fn tracks(joint: usize, times: &Arc<[f32]>, keys: &[Transform]) -> Vec<Track> {
    let track = |property, value: fn(&Transform) -> Vec4| {
        let values = keys.iter().map(value).collect();
        Track::new(joint, property, Interpolation::Linear, times.clone(), values)
    };
    let position = track(Property::Position, |key| key.position.extend(0.0));
    let rotation = track(Property::Rotation, |key| key.rotation.into());
    let scale = track(Property::Scale, |key| key.scale.extend(0.0));
    [position, rotation, scale].into_iter().flatten().collect()
}

impl ClipSetup {
    fn build(&self, rig: &Rig, facing: Transform, key: &str) -> Result<Clip> {
        let source = rig.clip(&self.of).map_err(|error| error.at_key(format!("{key}.of")))?;
        let [from, to] = self.range.unwrap_or([0.0, source.duration]);
        if self.range.is_some() && (from >= to || from >= source.duration) {
            let message = format!("this is no part of a clip of {:.3} s", source.duration);
            return Err(Error::new(message).at_key(format!("{key}.range")));
        }
        let mut clip = source.clone();
        clip.start = from;
        clip.duration = to.min(source.duration) - from;
        if !self.name.is_empty() {
            clip.name.clone_from(&self.name);
        }

        // What the actor travels besides the root's way: the source's own root motion, and `velocity`.
        let travelled = |time: f32| source.travelled(time / source.duration.max(1e-6));
        let velocity = Vec3::new(self.velocity[0], 0.0, -self.velocity[1]);
        let added = travelled(from + clip.duration) - travelled(from) + velocity * clip.duration;

        if self.root.is_empty() {
            if self.turns {
                let message = "name the joint that turns in `root`, such as the hips";
                return Err(Error::new(message).at_key(format!("{key}.turns")));
            }
            clip.travel = vec![Vec3::ZERO, added];
            return Ok(clip);
        }
        let root = rig.joint(&self.root).map_err(|error| error.at_key(format!("{key}.root")))?;
        if self.turns {
            take_out_curve(&mut clip, rig, root, facing, added);
        } else {
            take_out_line(&mut clip, rig, root, facing, added);
        }
        Ok(clip)
    }
}

/// The origin backs away at an even speed, which leaves the sway in the pose.
fn take_out_line(clip: &mut Clip, rig: &Rig, root: usize, facing: Transform, added: Vec3) {
    let ends = [0.0, clip.duration].map(|time| {
        let world = rig.skeleton().world(&pose_at(rig, clip, time), Transform::IDENTITY);
        world[root].position.with_y(0.0)
    });
    let times = [clip.start, clip.start + clip.duration].into();
    let keys = ends.map(|end| Vec4::from((-end, 0.0)));
    let counter = Track::new(0, Property::Position, Interpolation::Linear, times, keys.into());
    clip.tracks = clip.tracks.iter().cloned().chain(counter).collect();
    clip.travel = vec![Vec3::ZERO, added + facing.point(ends[1] - ends[0])];
}

/// The actor follows the root's path and turns at an even rate, and the root is keyed to make up
/// the rest. Turning the origin back instead would swing the body wide in a blend.
fn take_out_curve(clip: &mut Clip, rig: &Rig, root: usize, facing: Transform, added: Vec3) {
    let shares = key_shares(clip.duration);
    let world_at = |share: f32| {
        rig.skeleton().world(&pose_at(rig, clip, share * clip.duration), Transform::IDENTITY)
    };

    // The turn is followed key by key, since its ends cannot tell 270 degrees from -90.
    let first = world_at(0.0)[root];
    let mut turn = 0.0;
    for &share in &shares {
        let yaw = yaw(world_at(share)[root].rotation * first.rotation.conjugate());
        turn += (yaw - turn + PI).rem_euclid(TAU) - PI;
    }

    // Bones beside the root, such as feet that do not hang from the legs, go with it.
    let parent = rig.parent(root);
    let is_beside = |joint: &usize| *joint != root && rig.parent(*joint) == parent;
    let moved: Vec<usize> = rig.bones().filter(is_beside).chain([root]).collect();

    let mut keys = vec![Vec::new(); moved.len()];
    let mut travel = Vec::new();
    let mut drift = Vec3::ZERO;
    let mut last_share = 0.0;
    for &share in &shares {
        let world = world_at(share);
        let place = world[root].position.with_y(0.0);
        let actor_from_file = Transform::new(place, axis_angle(Vec3::Y, turn * share)).inverse();
        let parent_from_actor = parent.map_or(Transform::IDENTITY, |it| world[it].inverse());
        for (keys, &joint) in keys.iter_mut().zip(&moved) {
            keys.push(parent_from_actor * (actor_from_file * world[joint]));
        }
        let heading = axis_angle(Vec3::Y, turn * 0.5 * (share + last_share));
        drift += heading * added * (share - last_share);
        last_share = share;
        travel.push(facing.point(place - first.position.with_y(0.0)) + drift);
    }

    let times = shares.iter().map(|share| clip.start + share * clip.duration).collect();
    let counters = moved.iter().zip(&keys).flat_map(|(&joint, keys)| tracks(joint, &times, keys));
    clip.tracks = clip.tracks.iter().cloned().chain(counters).collect();
    clip.travel = travel;
    clip.turn = turn;
}

/// The part of a rotation that is about +Y, in radians.
fn yaw(rotation: Quat) -> f32 {
    2.0 * libm::atan2f(rotation.y, rotation.w)
}
