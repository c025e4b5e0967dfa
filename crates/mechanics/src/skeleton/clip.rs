use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

use super::Transform;
use crate::math::{axis_angle, turn_towards};

/// Keys over time for some of a skeleton's joints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// What scenes call it.
    pub name: String,
    /// The time of its keys at which it begins, in seconds.
    pub start: f32,
    /// How long it plays, in seconds.
    pub duration: f32,
    /// Its keys.
    pub tracks: Arc<[Track]>,
    /// Its root motion: where the actor is at evenly spaced times, first to last. Empty in place.
    pub travel: Vec<Vec3>,
    /// How far the actor turns to the left in one play, at an even rate, in radians.
    pub turn: f32,
}

/// The keys of one property of one joint.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    joint: usize,
    property: Property,
    interpolation: Interpolation,
    times: Arc<[f32]>,
    values: Vec<Vec4>,
}

/// The part of a [`Transform`] that a track sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Property {
    Position,
    Rotation,
    Scale,
}

/// What happens between two keys, as glTF defines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// The earlier key holds.
    Step,
    /// A straight line, or the shortest arc.
    Linear,
    /// A Hermite spline. Each key has three values: slope in, value, and slope out.
    Cubic,
}

impl Track {
    /// `None` unless there are keys, their times never fall, and each has its finite values.
    pub fn new(
        joint: usize,
        property: Property,
        interpolation: Interpolation,
        times: Arc<[f32]>,
        mut values: Vec<Vec4>,
    ) -> Option<Self> {
        let per_key = if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let is_whole = !times.is_empty() && values.len() == per_key * times.len();
        let is_finite = times.iter().all(|t| t.is_finite()) && values.iter().all(|v| v.is_finite());
        if interpolation == Interpolation::Linear && property == Property::Rotation {
            values.iter_mut().for_each(|value| *value = unit(*value).into());
        }
        (is_whole && is_finite && times.is_sorted()).then_some(Self {
            joint,
            property,
            interpolation,
            times,
            values,
        })
    }

    fn at(&self, time: f32) -> Vec4 {
        let (next, last) = (self.times.partition_point(|&key| key <= time), self.times.len() - 1);
        let (before, after) = (next.saturating_sub(1), next.min(last));
        let span = self.times[after] - self.times[before];
        let t = if span > 0.0 { (time - self.times[before]) / span } else { 0.0 };
        let values = &self.values;
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => values[before],
            (Interpolation::Linear, Property::Rotation) => {
                turn_towards(Quat::from_vec4(values[before]), Quat::from_vec4(values[after]), t)
                    .into()
            }
            (Interpolation::Linear, _) => values[before] + (values[after] - values[before]) * t,
            (Interpolation::Cubic, _) => {
                let (from, to) = (values[3 * before + 1], values[3 * after + 1]);
                let (leaving, arriving) = (values[3 * before + 2], values[3 * after]);
                let slopes = (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t));
                from + (to - from) * (t * t * (3.0 - 2.0 * t)) + slopes
            }
        }
    }
}

fn unit(quaternion: Vec4) -> Quat {
    Quat::from_vec4(quaternion.normalize_or(Vec4::W))
}

impl Clip {
    /// A clip that plays in place, from time zero.
    pub fn new(name: &str, duration: f32, tracks: Vec<Track>) -> Self {
        let (name, tracks) = (name.to_owned(), tracks.into());
        Self { name, start: 0.0, duration, tracks, travel: Vec::new(), turn: 0.0 }
    }

    /// Writes its values at `time` into `pose`. Its first and last keys hold beyond its ends.
    pub fn sample(&self, time: f32, pose: &mut [Transform]) {
        for track in self.tracks.iter() {
            let Some(joint) = pose.get_mut(track.joint) else { continue };
            let value = track.at(self.start + time);
            match track.property {
                Property::Position => joint.position = value.truncate(),
                // The arc between two unit keys is of unit length already.
                Property::Rotation if track.interpolation == Interpolation::Linear => {
                    joint.rotation = Quat::from_vec4(value)
                }
                Property::Rotation => joint.rotation = unit(value),
                Property::Scale => joint.scale = value.truncate(),
            }
        }
    }

    /// Where the actor has got to after this many plays, whole and part, as it faced at first.
    pub fn travelled(&self, plays: f32) -> Vec3 {
        let [first, .., last] = self.travel[..] else { return Vec3::ZERO };
        let place = (plays - plays.floor()) * (self.travel.len() - 1) as f32;
        let index = (place as usize).min(self.travel.len() - 2);
        let within = self.travel[index].lerp(self.travel[index + 1], place - index as f32);
        let whole = plays.floor();
        if self.turn == 0.0 {
            return (last - first) * whole + within - first;
        }

        // The whole plays are equal chords of one circle, and add up to a longer chord of it.
        let half_turn = libm::remainderf(self.turn, TAU) * 0.5;
        let mut chords = whole;
        if half_turn.abs() > 1e-4 {
            chords = libm::sinf(whole * half_turn) / libm::sinf(half_turn);
        }
        let chord = axis_angle(Vec3::Y, (whole - 1.0) * half_turn) * (last - first);
        let level = (chord * chords).with_y(chord.y * whole);
        level + axis_angle(Vec3::Y, whole * self.turn) * (within - first)
    }
}
