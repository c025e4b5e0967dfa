//! Each mode's animation set, and what drives it.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, vec3};
use quarterstep_mechanics::locomotion::Mode;
use quarterstep_mechanics::locomotion::gait::{
    AnimationSet, SpeedCurve, SpeedCurves, StartDirection,
};

use super::model::WALKS;
use super::{State, Wearer};
use quarterstep_sdk::character::mannequin::{self, FULL_LEAN, SIDES};

/// Falling faster than this, in metres a second, plays the fall and then the landing.
const FALLING: f32 = 1.5;
const STARTS: [(StartDirection, &str); 5] = [
    (StartDirection::Forward, "start_forward"),
    (StartDirection::Left, "start_left"),
    (StartDirection::Right, "start_right"),
    (StartDirection::BackLeft, "start_back_left"),
    (StartDirection::BackRight, "start_back_right"),
];

/// The root motion of the clips, which moves the capsule and which walls feed back on.
pub(in crate::locomotion) fn speed_curves() -> SpeedCurves {
    let (mut curves, rig) = (SpeedCurves::default(), mannequin::rig());
    let clips = ["jog_forward", "jog_forward", "lunge_forward"];
    for (curve, clip) in
        [&mut curves.strafe, &mut curves.turn_to_move, &mut curves.magboots].into_iter().zip(clips)
    {
        *curve = rig.clip(clip).map_or(curve.clone(), SpeedCurve::of);
    }
    curves
}

/// How fast the gait would go with nothing in its way, right and forward.
pub(super) fn full_velocity(wearer: &Wearer) -> Vec2 {
    let params = &wearer.params.character;
    let has_torch = wearer.character.mode == Mode::Blowtorch;
    wearer.character.gait.stride
        * if has_torch { params.blowtorch.speed } else { params.walk.speed }
}

/// The motion of the mode's set that is wanted now, and its control vector.
fn wanted(wearer: &Wearer, was_falling: bool) -> (&'static str, Vec3) {
    let state = wearer.character;
    let gait = &state.gait;
    let set = state.mode.animation_set(&wearer.params.character);
    let velocity = full_velocity(wearer) * gait.rate.sqrt();
    // The top of a jump is slow, and is still in the air.
    let is_falling = state.floor.is_none() && (was_falling || state.fall_speed.abs() > FALLING);
    match set {
        AnimationSet::ZeroG if state.transition.is_none() => {
            let (motion, spin) =
                (state.rotation.conjugate() * state.flight.velocity, state.flight.spin);
            let veer = 0.2 * motion.truncate() + 0.35 * Vec2::new(-spin.y, spin.x);
            ("zero_g", veer.extend(-motion.z) * gait.rate)
        }
        _ if is_falling => ("fall", Vec3::ZERO),
        _ if velocity == Vec2::ZERO && state.mode == Mode::Walk => ("idle", Vec3::ZERO),
        _ if velocity == Vec2::ZERO => ("boots_idle", Vec3::ZERO),
        AnimationSet::Strafe => ("strafe", velocity.extend(0.0)),
        AnimationSet::TurnToMove => {
            ("turn_to_move", vec3(gait.lean.x / FULL_LEAN, 0.0, velocity.y))
        }
        AnimationSet::Magboots | AnimationSet::ZeroG | AnimationSet::Blowtorch => {
            ("magboots", velocity.extend(0.0))
        }
        _ => ("idle", Vec3::ZERO),
    }
}

impl State {
    /// Plays on for a tick. Returns how many cycles of two steps the walk makes in a second.
    pub(super) fn animate(&mut self, wearer: &Wearer, dt: f32) -> f32 {
        let state = wearer.character;
        let params = &wearer.params.animation;
        let was_falling = self.mixer.queue.last().is_some_and(|playing| playing.motion == "fall");
        let (motion, mut control) = wanted(wearer, was_falling);

        let was_walking = self.mixer.queue.iter().any(|it| WALKS.contains(&it.motion.as_str()));
        let on_the_flat = self.face_the_way(wearer, motion, control, dt);
        self.feel_slope(wearer, dt);
        if WALKS.contains(&motion) {
            control = self.steadied(wearer, motion, on_the_flat * self.stride_share(wearer), dt);
        }
        self.mixer.play(motion, control, params);
        self.land(wearer, motion);
        if wearer.model.is_mannequin() {
            self.hold_overlays(wearer);
        }

        let timed = self.hold_timed(wearer);
        self.mixer.advance(&wearer.model.library, params, state.gait.rate, dt);
        for slot in &mut self.mixer.slots {
            if let Some(&(_, phase)) = timed.iter().find(|(motion, _)| *motion == slot.motion) {
                slot.phase = phase;
            }
        }
        let cadence = self.cadence(wearer, on_the_flat, dt);
        self.keep_step(wearer, was_walking, cadence, dt);
        cadence
    }

    fn land(&mut self, wearer: &Wearer, motion: &str) {
        let is_aloft = wearer.character.mode == Mode::ZeroG || motion == "fall";
        let has_landed = self.was_aloft && !is_aloft && wearer.character.floor.is_some();
        self.was_aloft = is_aloft;
        if has_landed && wearer.model.library.motion("land").is_some() {
            self.mixer.fire("land", "");
        }
        // A user's landing may be long, and would slide along the floor if it played to its end.
        if !wearer.model.is_mannequin() && (is_aloft || WALKS.contains(&motion)) {
            for slot in self.mixer.slots.iter_mut().filter(|slot| slot.motion == "land") {
                slot.leaving = true;
            }
        }
    }

    fn hold_overlays(&mut self, wearer: &Wearer) {
        let state = wearer.character;
        let mut aim = None;
        if state.mode == Mode::Blowtorch {
            aim = Some((state.look / FRAC_PI_2).extend(0.0));
        }
        self.mixer.hold("torch", "spine", aim);
        for ((side, hand), push) in SIDES.iter().zip(&self.hands).zip(["push_l", "push_r"]) {
            let clavicle = mannequin::rig().name(side.arm[0] - 1);
            self.mixer.hold(push, clavicle, if hand.is_out { Some(Vec3::ZERO) } else { None });
        }
    }

    /// The launch and the starts keep time with the movement, whatever the length of their clips.
    /// Returns the phase that each is to have.
    fn hold_timed(&mut self, wearer: &Wearer) -> Vec<(&'static str, f32)> {
        let state = wearer.character;
        let mut timed = Vec::new();
        if wearer.model.library.motion("launch").is_some() {
            let launch = state.transition.filter(|transition| transition.landing.is_none());
            timed.push(("launch", "", launch.map(|launch| launch.progress)));
        }
        if wearer.model.is_mannequin() {
            for (way, motion) in STARTS {
                let start = state.gait.start.filter(|start| start.direction == way);
                timed.push((motion, "spine", start.map(|start| start.progress)));
            }
        }

        let mut phases = Vec::new();
        for (motion, mask, progress) in timed {
            self.mixer.hold(motion, mask, progress.map(|_| Vec3::ZERO));
            // One that is fading out stays where it stopped.
            if let Some(slot) = self.mixer.slots.iter().find(|slot| slot.motion == motion) {
                phases.push((motion, progress.unwrap_or(slot.phase)));
            }
        }
        phases
    }
}
