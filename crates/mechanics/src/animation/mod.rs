//! The locomotion node: a queue of cross-fading motions, with one-offs and overlays on top.
//!
//! A motion is a [`Blend`] of clips in a [`Library`], driven by a 3D control vector.

mod blend;
mod library;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::math::{easing, smooth_step};
use crate::skeleton::Transform;
pub use blend::{Blend, Layer, Share};
pub use library::Library;

/// The most one-offs and overlays that play at once.
const MOST_SLOTTED: usize = 8;

/// How motions give way to each other.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Params {
    /// Time for a queued motion to take over. Too little pops; too much feels mushy.
    #[default = 0.25]
    #[schemars(range(min = 0.0, max = 3.0), extend("unit" = "s"))]
    pub fade_time: f32,
    /// How many motions can fade at once. At 2, a third pushes the oldest out with a pop.
    #[default = 16]
    #[schemars(range(min = 1, max = 32))]
    pub queue_length: u32,
    /// Start a queued motion at the phase of the one before it. Off, the legs cross in the fade.
    #[default = true]
    pub keep_phase: bool,
    /// Time for half of a change in the control vector to arrive. Too little snaps between poses.
    #[default = 0.06]
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "s"))]
    pub control_half_life: f32,
    /// Time for a one-off or an overlay to fade in or out. Too much swallows a short clip.
    #[default = 0.15]
    #[schemars(range(min = 0.0, max = 2.0), extend("unit" = "s"))]
    pub slot_fade_time: f32,
    /// Over how many joints an overlay's mask reaches full weight. At 1 the body kinks there.
    #[default = 2]
    #[schemars(range(min = 1, max = 8))]
    pub mask_feather: u32,
}

/// How the animation moves the actor in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RootMotion {
    /// The move, in the actor's frame as the tick began.
    pub travel: Vec3,
    /// The turn to the left after it, in radians.
    pub turn: f32,
}

/// A motion in the queue or in a slot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Playing {
    /// Its name in the library.
    pub motion: String,
    /// How far through it is, from 0 to 1.
    pub phase: f32,
    /// How far it has faded in, from 0 to 1.
    pub fade: f32,
    /// Where it is sampled.
    pub control: Vec3,
    /// Where the control vector is easing to.
    pub wanted: Vec3,
    /// In a slot, the joint from which it applies. Empty for the whole body.
    pub mask: String,
    /// In a slot, whether it loops until it is let go, or plays once.
    pub held: bool,
    /// In a slot, whether it is fading out.
    pub leaving: bool,
}

impl Playing {
    fn new(motion: &str, control: Vec3) -> Self {
        Self { motion: motion.to_owned(), control, wanted: control, ..Self::default() }
    }

    /// How much of what is under it it hides.
    pub fn cover(&self) -> f32 {
        smooth_step(self.fade)
    }

    /// Plays for `seconds`. Returns the root motion, and how long a whole play lasts.
    fn advance(&mut self, library: &Library, seconds: f32, loops: bool) -> (RootMotion, f32) {
        let shares = library.shares(&self.motion, self.control);
        let (from, duration) = (self.phase, library.duration(&shares));
        let to = from + seconds / duration;
        let to = if loops { to } else { to.min(1.0) };
        self.phase = if loops { to.fract() } else { to };
        (library.root_motion(&shares, from, to), duration)
    }

    fn parts(&self, library: &Library, weight: f32) -> impl Iterator<Item = (usize, f32, f32)> {
        let shares = library.shares(&self.motion, self.control).into_iter();
        shares.map(move |share| (share.clip, self.phase, share.weight * weight))
    }

    /// How much of it each joint takes at full fade.
    pub fn mask_weights(&self, library: &Library, params: &Params) -> Vec<f32> {
        let (joints, step) = (library.skeleton().joints(), 1.0 / params.mask_feather.max(1) as f32);
        let mut weights = vec![f32::from(self.mask.is_empty()); joints.len()];
        for (index, joint) in joints.iter().enumerate() {
            let above = joint.parent.map_or(weights[index], |parent| weights[parent]);
            if above > 0.0 || joint.name == self.mask {
                weights[index] = (above + step).min(1.0);
            }
        }
        weights
    }
}

/// What is playing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Mixer {
    /// Oldest first. Each fades in over all before it.
    pub queue: Vec<Playing>,
    /// One-offs and overlays, in the order that they are applied.
    pub slots: Vec<Playing>,
}

impl Mixer {
    /// Queues `motion`, unless it is the newest already, and steers it.
    pub fn play(&mut self, motion: &str, control: Vec3, params: &Params) {
        match self.queue.last_mut() {
            Some(newest) if newest.motion == motion => newest.wanted = control,
            newest => {
                let fade = f32::from(newest.is_none());
                let phase = newest.filter(|_| params.keep_phase).map_or(0.0, |it| it.phase);
                self.queue.push(Playing { phase, fade, ..Playing::new(motion, control) });
            }
        }
    }

    /// Plays `motion` once, on the joint `mask` and all below it, or on the whole body.
    pub fn fire(&mut self, motion: &str, mask: &str) {
        self.slot(Playing { mask: mask.to_owned(), ..Playing::new(motion, Vec3::ZERO) });
    }

    /// Loops `motion` in a slot for as long as it is given a control vector.
    pub fn hold(&mut self, motion: &str, mask: &str, control: Option<Vec3>) {
        let playing = self.slots.iter_mut().find(|slot| slot.held && slot.motion == motion);
        match (playing, control) {
            (Some(slot), Some(control)) => (slot.wanted, slot.leaving) = (control, false),
            (Some(slot), None) => slot.leaving = true,
            (None, Some(control)) => {
                let mask = mask.to_owned();
                self.slot(Playing { mask, held: true, ..Playing::new(motion, control) });
            }
            (None, None) => {}
        }
    }

    fn slot(&mut self, playing: Playing) {
        self.slots.drain(..(self.slots.len() + 1).saturating_sub(MOST_SLOTTED));
        self.slots.push(playing);
        // Overlays go on top of one-offs, whichever came first.
        self.slots.sort_by_key(|slot| !slot.mask.is_empty());
    }

    /// The weight of each motion of the queue, under the slots. They add up to 1.
    pub fn weights(&self) -> Vec<f32> {
        let (mut weights, mut left) = (vec![0.0; self.queue.len()], 1.0);
        for (index, playing) in self.queue.iter().enumerate().rev() {
            weights[index] = if index == 0 { left } else { left * playing.cover() };
            left -= weights[index];
        }
        weights
    }

    /// [`Self::step`], for clips that do not turn the actor. Returns the travel.
    pub fn advance(&mut self, library: &Library, params: &Params, rate: f32, dt: f32) -> Vec3 {
        self.step(library, params, rate, dt).travel
    }

    /// Plays on for `dt` seconds, the queue at `rate`.
    pub fn step(&mut self, library: &Library, params: &Params, rate: f32, dt: f32) -> RootMotion {
        let ease = easing(params.control_half_life, dt);
        for playing in self.queue.iter_mut().chain(&mut self.slots) {
            playing.control += (playing.wanted - playing.control) * ease;
        }
        for playing in &mut self.queue {
            playing.fade = (playing.fade + dt / params.fade_time.max(1e-6)).min(1.0);
        }
        let hidden = self.queue.iter().rposition(|playing| playing.fade >= 1.0).unwrap_or(0);
        let over = self.queue.len().saturating_sub(params.queue_length.max(1) as usize);
        self.queue.drain(..hidden.max(over));

        let mut motion = RootMotion::default();
        for (weight, playing) in self.weights().into_iter().zip(&mut self.queue) {
            let own = playing.advance(library, rate * dt, true).0;
            motion.travel += own.travel * weight;
            motion.turn += own.turn * weight;
        }
        for slot in &mut self.slots {
            let (own, duration) = slot.advance(library, dt, slot.held);
            slot.leaving |= !slot.held && (1.0 - slot.phase) * duration <= params.slot_fade_time;
            let step = dt / params.slot_fade_time.max(1e-6);
            slot.fade = (slot.fade + if slot.leaving { -step } else { step }).clamp(0.0, 1.0);
            if slot.mask.is_empty() {
                motion.travel = motion.travel.lerp(own.travel, slot.cover());
                motion.turn += (own.turn - motion.turn) * slot.cover();
            }
        }
        self.slots.retain(|slot| !slot.leaving || slot.fade > 0.0);
        motion
    }

    /// The pose that it all comes to.
    pub fn pose(&self, library: &Library, params: &Params) -> Vec<Transform> {
        let weighted = self.queue.iter().zip(self.weights());
        let mut pose = library.mean_pose(weighted.flat_map(|(it, share)| it.parts(library, share)));
        for slot in &self.slots {
            let own = library.mean_pose(slot.parts(library, 1.0));
            let masked = pose.iter_mut().zip(own).zip(slot.mask_weights(library, params));
            for ((joint, own), weight) in masked.filter(|(_, weight)| *weight > 0.0) {
                *joint = joint.towards(own, weight * slot.cover());
            }
        }
        pose
    }
}
