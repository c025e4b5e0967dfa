//! The two ways that a stick can steer a walk.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::locomotion::{Params, State};
use crate::math::{smooth_step, turn_about};

/// How the stick steers a walk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Style {
    /// The body faces where the player looks, and steps any way.
    #[default]
    Strafe,
    /// The body turns to face where it goes, and the look is free.
    TurnToMove,
}

/// Facing the direction of travel.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TurnToMoveParams {
    /// How fast the body turns while walking. Too little swings wide; too much pivots like a doll.
    #[default = 240.0]
    #[schemars(range(min = 30.0, max = 1080.0), extend("unit" = "deg/s"))]
    pub turn_rate: f32,
    /// Length of a sideways start; a forward one takes half, and a backward one half as long
    /// again. Too little pops; too much feels clunky and slow.
    #[default = 0.35]
    #[schemars(range(min = 0.0, max = 1.5), extend("unit" = "s"))]
    pub start_time: f32,
    /// Lean into a turn at full rate and speed. Too much looks like skating.
    #[default = 14.0]
    #[schemars(range(min = 0.0, max = 40.0), extend("unit" = "deg"))]
    pub lean: f32,
}

/// A start from standing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Start {
    /// Which clip was picked.
    pub direction: StartDirection,
    /// From 0 to 1.
    pub progress: f32,
}

/// Where a start steps off to, from the way that the body faced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum StartDirection {
    Forward,
    Left,
    Right,
    BackLeft,
    BackRight,
}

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
