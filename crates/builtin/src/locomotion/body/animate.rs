//! Each mode's animation set, and what drives it.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, vec3};
use quarterstep_mechanics::locomotion::Mode;
use quarterstep_mechanics::locomotion::gait::{
    AnimationSet, SpeedCurve, SpeedCurves, StartDirection,
};

use super::{State, Wearer};
use quarterstep_sdk::character::mannequin::{self, FULL_LEAN, SIDES};

/// Falling faster than this, in metres a second, plays the fall and then the landing.
const FALLING: f32 = 1.5;
const WALKS: [&str; 3] = ["strafe", "turn_to_move", "magboots"];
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

/// The motion of the mode's set that is wanted now, and its control vector.
fn wanted(wearer: &Wearer) -> (&'static str, Vec3) {
    let (state, params) = (wearer.character, &wearer.params.character);
    let (set, gait) = (state.mode.animation_set(params), &state.gait);
    let top_speed =
        if set == AnimationSet::Blowtorch { params.blowtorch.speed } else { params.walk.speed };
    let velocity = gait.stride * top_speed * gait.rate.sqrt();
    match set {
        AnimationSet::ZeroG if state.transition.is_none() => {
            let (motion, spin) =
                (state.rotation.conjugate() * state.flight.velocity, state.flight.spin);
            let veer = 0.2 * motion.truncate() + 0.35 * Vec2::new(-spin.y, spin.x);
            ("zero_g", veer.extend(-motion.z) * gait.rate)
        }
        _ if state.floor.is_none() && state.fall_speed > FALLING => ("fall", Vec3::ZERO),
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
    pub(super) fn animate(&mut self, wearer: &Wearer, dt: f32) {
        let (state, params, mixer) = (wearer.character, &wearer.params.animation, &mut self.mixer);
        let (motion, control) = wanted(wearer);
        mixer.play(motion, control, params);

        let is_aloft = state.mode == Mode::ZeroG || motion == "fall";
        if std::mem::replace(&mut self.was_aloft, is_aloft) && state.floor.is_some() && !is_aloft {
            mixer.fire("land", "");
        }
        let has_torch = state.mode == Mode::Blowtorch;
        mixer.hold("torch", "spine", has_torch.then_some((state.look / FRAC_PI_2).extend(0.0)));
        for ((side, hand), push) in SIDES.iter().zip(&self.hands).zip(["push_l", "push_r"]) {
            mixer.hold(
                push,
                mannequin::rig().name(side.arm[0] - 1),
                hand.is_out.then_some(Vec3::ZERO),
            );
        }
        // These keep time with the movement, whatever the length of their clips.
        let launch = state.transition.filter(|it| it.landing.is_none()).map(|it| it.progress);
        let progress =
            |way| state.gait.start.filter(|it| it.direction == way).map(|it| it.progress);
        let starts = STARTS.map(|(way, motion)| (motion, "spine", progress(way)));
        let timed = [("launch", "", launch)].into_iter().chain(starts);
        timed.clone().for_each(|(motion, mask, progress)| {
            mixer.hold(motion, mask, progress.map(|_| Vec3::ZERO))
        });
        let phases: Vec<_> =
            mixer.slots.iter().map(|slot| (slot.motion.clone(), slot.phase)).collect();

        mixer.advance(&mannequin::rig().library, params, state.gait.rate, dt);
        for playing in
            mixer.queue.iter_mut().filter(|playing| WALKS.contains(&playing.motion.as_str()))
        {
            playing.phase = state.gait.phase;
        }
        for (motion, _, progress) in timed {
            let last = phases.iter().find(|(name, _)| name == motion).map(|&(_, phase)| phase);
            let slots = mixer.slots.iter_mut().filter(|slot| slot.motion == motion);
            slots.for_each(|slot| slot.phase = progress.or(last).unwrap_or(0.0));
        }
    }
}
