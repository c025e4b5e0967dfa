use glam::{Quat, Vec3, Vec4};

use super::{Blend, RootMotion, Share};
use crate::math::axis_angle;
use crate::skeleton::{Clip, Skeleton, Transform};

/// All that a [`Mixer`](super::Mixer) can play on one skeleton.
#[derive(Clone, Debug)]
pub struct Library {
    skeleton: Skeleton,
    clips: Vec<Clip>,
    motions: Vec<(String, Blend)>,
}

impl Library {
    /// Each clip is a motion under its own name.
    pub fn new(skeleton: Skeleton, clips: Vec<Clip>) -> Self {
        let alone = |(index, clip): (usize, &Clip)| {
            Some((clip.name.clone(), Blend::new([(index, Vec3::ZERO)])?))
        };
        Self { motions: clips.iter().enumerate().filter_map(alone).collect(), skeleton, clips }
    }

    /// Adds a motion, in place of any of that name. Returns false if it names a missing clip.
    pub fn add(&mut self, name: &str, blend: Blend) -> bool {
        let mut samples = blend.layers().iter().flat_map(|layer| &layer.samples);
        let is_whole = samples.all(|&(clip, _)| clip < self.clips.len());
        if is_whole {
            self.motions.retain(|(other, _)| other != name);
            self.motions.push((name.to_owned(), blend));
        }
        is_whole
    }

    /// The skeleton that it moves.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Its clips.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The names of its motions.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.motions.iter().map(|(name, _)| name.as_str())
    }

    /// The motion with this name.
    pub fn motion(&self, name: &str) -> Option<&Blend> {
        self.motions.iter().rfind(|(other, _)| other == name).map(|(_, blend)| blend)
    }

    /// The clips that a motion plays at `control`; none if there is no such motion.
    pub fn shares(&self, motion: &str, control: Vec3) -> Vec<Share> {
        self.motion(motion).map_or_else(Vec::new, |blend| blend.shares(control))
    }

    /// The clips of a blend keep in step, so it lasts for the weighted mean of their lengths.
    pub(super) fn duration(&self, shares: &[Share]) -> f32 {
        shares.iter().map(|it| self.clips[it.clip].duration * it.weight).sum::<f32>().max(1e-3)
    }

    pub(super) fn root_motion(&self, shares: &[Share], from: f32, to: f32) -> RootMotion {
        let mut sum = RootMotion::default();
        for share in shares {
            let clip = &self.clips[share.clip];
            // The actor has made the clip's turn so far, so the way is seen from there.
            let unturned = axis_angle(Vec3::Y, -clip.turn * from);
            sum.travel += unturned * (clip.travelled(to) - clip.travelled(from)) * share.weight;
            sum.turn += clip.turn * (to - from) * share.weight;
        }
        sum
    }

    /// The weighted mean of some clips, each given as its index, its phase and its weight.
    pub fn mean_pose(&self, parts: impl IntoIterator<Item = (usize, f32, f32)>) -> Vec<Transform> {
        let (rest, mut total) = (self.skeleton.rest(), 0.0);
        let (mut sums, mut one) = (vec![(Vec3::ZERO, Vec4::ZERO, Vec3::ZERO); rest.len()], vec![]);
        for (clip, phase, weight) in parts {
            let Some(clip) = self.clips.get(clip).filter(|_| weight > 0.0) else { continue };
            one.clone_from(&rest);
            clip.sample(phase * clip.duration, &mut one);
            for (sum, joint) in sums.iter_mut().zip(&one) {
                let rotation = Vec4::from(joint.rotation);
                sum.0 += joint.position * weight;
                sum.1 += rotation * if sum.1.dot(rotation) < 0.0 { -weight } else { weight };
                sum.2 += joint.scale * weight;
            }
            total += weight;
        }
        let mean = |(position, rotation, scale): (Vec3, Vec4, Vec3)| Transform {
            position: position / total,
            rotation: Quat::from_vec4(rotation.normalize_or(Vec4::W)),
            scale: scale / total,
        };
        if total > 1e-6 { sums.into_iter().map(mean).collect() } else { rest }
    }
}
