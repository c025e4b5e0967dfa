//! Fits a walk's steps to the ground: which way they go, how long they are and how fast they come.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use quarterstep_mechanics::locomotion::Mode;

use super::animate::full_velocity;
use super::model::WALKS;
use super::{State, Wearer};

/// A figure turns to face its way by half in this time, at no more than this many radians a second.
const HEADING_HALF_LIFE: f32 = 0.06;
const HEADING_SPEED: f32 = 10.0;
/// Time for half of a change of slope to be felt. One kerb should not change the stride.
const SLOPE_HALF_LIFE: f32 = 0.2;
/// Slower than this, in metres a second, a rise says little about the slope.
const CREEP: f32 = 0.3;
/// The least share of its stride that a walk keeps on a slope.
const SHORTEST_STRIDE: f32 = 0.55;
/// The most that a walk's control vector is moved in one of its half-lives, in metres a second.
const CONTROL_STEP: f32 = 1.2;
/// The most cycles of two steps in a second.
const MOST_CADENCE: f32 = 4.0;

fn wrapped(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

fn easing(half_life: f32, dt: f32) -> f32 {
    1.0 - libm::exp2f(-dt / half_life)
}

impl Wearer<'_> {
    /// Whether the capsule moves by the figure's own steps, which must then stay as they are.
    fn moves_by_its_steps(&self) -> bool {
        self.model.is_mannequin() && self.params.character.root_motion.enabled
    }
}

impl State {
    /// With only forward clips, the figure turns to face its way, and stays so when it stops.
    /// Returns the control vector as the figure sees it.
    pub(super) fn face_the_way(
        &mut self,
        wearer: &Wearer,
        motion: &str,
        control: Vec3,
        dt: f32,
    ) -> Vec3 {
        let mut wanted = self.heading;
        let mut seen = control;
        if wearer.model.forward_only.contains(&motion) {
            wanted = libm::atan2f(-control.x, control.y);
            seen = Vec3::Y * control.length();
        } else if WALKS.contains(&motion)
            || matches!(wearer.character.mode, Mode::ZeroG | Mode::Blowtorch)
        {
            wanted = 0.0;
        }
        let turn = wrapped(wanted - self.heading) * easing(HEADING_HALF_LIFE, dt);
        if turn.abs() > 1e-6 {
            let most = HEADING_SPEED * dt;
            self.heading = wrapped(self.heading + turn.clamp(-most, most));
        }
        seen
    }

    /// A flick of the stick would throw the feet across the blend space in a tick or two, so the
    /// control vector's goal moves at a limited speed.
    pub(super) fn steadied(&self, wearer: &Wearer, motion: &str, control: Vec3, dt: f32) -> Vec3 {
        let Some(playing) = self.mixer.queue.last() else { return control };
        if playing.motion != motion {
            return control;
        }
        let most = CONTROL_STEP * dt / wearer.params.animation.control_half_life.max(1e-6);
        playing.wanted.move_towards(control, most)
    }

    pub(super) fn feel_slope(&mut self, wearer: &Wearer, dt: f32) {
        let velocity = self.stance.velocity();
        let slope = velocity.dot(wearer.character.up()) / velocity.length().max(CREEP);
        self.slope += (slope - self.slope) * easing(SLOPE_HALF_LIFE, dt);
    }

    /// People shorten their steps on stairs and slopes. A full stride there is a lunge.
    pub(super) fn stride_share(&self, wearer: &Wearer) -> f32 {
        if wearer.moves_by_its_steps() {
            return 1.0;
        }
        (1.0 - 2.0 * self.slope * self.slope * wearer.params.feet.weight).max(SHORTEST_STRIDE)
    }

    /// Cycles of two steps in a second. `on_the_flat` is the control vector of a full stride.
    pub(super) fn cadence(&self, wearer: &Wearer, on_the_flat: Vec3, dt: f32) -> f32 {
        let gait = &wearer.character.gait;
        let Some(playing) = self.mixer.queue.last() else { return 0.0 };
        let length = |control| wearer.model.stride(&playing.motion, control).map(|it| it.length());

        // The gait sets the mannequin's pace, and shorter steps must come faster.
        if wearer.model.is_mannequin() {
            let cadence = (gait.phase - self.gait_phase).rem_euclid(1.0) / dt;
            let share = self.stride_share(wearer);
            if share < 0.999
                && let Some(full) = length(on_the_flat)
                && let Some(short) = length(on_the_flat * share)
            {
                return cadence * (full / short.max(1e-6)).clamp(1.0, 1.0 / SHORTEST_STRIDE);
            }
            return cadence;
        }

        // A user's clips play as fast as it takes for their feet to keep up with the ground.
        let Some(length) = length(playing.control) else { return 0.0 };
        let speed = full_velocity(wearer).length() * gait.rate;
        (speed / (length * wearer.model.facing.scale.y).max(1e-6)).min(MOST_CADENCE)
    }

    /// Gives every walk in the queue one phase.
    pub(super) fn keep_step(&mut self, wearer: &Wearer, was_walking: bool, cadence: f32, dt: f32) {
        self.gait_phase = wearer.character.gait.phase;
        self.phase = (self.phase + cadence * dt).rem_euclid(1.0);
        if wearer.moves_by_its_steps() {
            self.phase = self.gait_phase;
        } else if !was_walking
            && let Some(playing) = self.mixer.queue.last()
            && let Some(stride) = wearer.model.stride(&playing.motion, playing.control)
        {
            // A standing foot is under the body, as a planted one is halfway through its contact.
            self.phase = stride.contacts[0].middle;
        }
        for playing in &mut self.mixer.queue {
            if WALKS.contains(&playing.motion.as_str()) {
                playing.phase = self.phase;
            }
        }
    }
}
