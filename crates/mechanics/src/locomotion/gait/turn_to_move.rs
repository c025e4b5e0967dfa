//! The two ways that a stick can steer a walk.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use glam::{Vec2, Vec3};

use super::{Start, StartDirection, Style};
use crate::locomotion::{Params, State};
use crate::math::{smooth_step, turn_about};

impl StartDirection {
    /// `angle` is to the right, in radians.
    fn towards(angle: f32) -> Self {
        match (angle.abs() / FRAC_PI_4, angle > 0.0) {
            (..=1.0, _) => Self::Forward,
            (..=3.0, true) => Self::Right,
            (..=3.0, false) => Self::Left,
            (_, true) => Self::BackRight,
            (_, false) => Self::BackLeft,
        }
    }

    fn length(self) -> f32 {
        match self {
            Self::Forward => 0.5,
            Self::Left | Self::Right => 1.0,
            Self::BackLeft | Self::BackRight => 1.5,
        }
    }
}

fn wrapped(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}

/// Turns the body, and sets the gait's stride and lean. `stick` is relative to the look.
pub(in crate::locomotion) fn steer(state: &mut State, stick: Vec2, params: &Params, dt: f32) {
    let tuning = &params.turn_to_move;
    let most = tuning.turn_rate.to_radians() * dt;
    let (turn, stride, lean) = if params.walk.style == Style::Strafe || stick == Vec2::ZERO {
        state.gait.start = None;
        // A strafing body keeps up with the look, and catches up if it was left facing elsewhere.
        let most = most + params.walk.turn_rate.to_radians() * dt;
        (
            if params.walk.style == Style::Strafe { state.look.x.clamp(-most, most) } else { 0.0 },
            stick,
            0.0,
        )
    } else {
        let error = wrapped(state.look.x + libm::atan2f(stick.x, stick.y));
        if state.gait.stride == Vec2::ZERO && state.gait.start.is_none() {
            state.gait.start =
                Some(Start { direction: StartDirection::towards(error), progress: 0.0 });
        }
        // A start clip turns the whole way in its own time, while it gathers speed.
        let (turn, pace) = match &mut state.gait.start {
            Some(start) => {
                let step = dt / (tuning.start_time * start.direction.length()).max(1e-6);
                let share = step / (1.0 - start.progress).max(step);
                start.progress += step;
                (error * share, smooth_step(start.progress))
            }
            None => (error.clamp(-most, most), 1.0),
        };
        state.gait.start.take_if(|start| start.progress >= 1.0);
        // Never quite zero, which would read as standing and begin another start.
        let pace = (pace * stick.length() * libm::cosf(error - turn)).max(0.01);
        (turn, Vec2::Y * pace, tuning.lean * pace * (turn / most).clamp(-1.0, 1.0))
    };
    if turn != 0.0 {
        state.rotation = (state.rotation * turn_about(Vec3::Y, -turn)).normalize();
    }
    state.look.x = wrapped(state.look.x - turn);
    state.gait.stride = stride;
    state.gait.lean_towards(Vec2::X * lean, dt);
}
