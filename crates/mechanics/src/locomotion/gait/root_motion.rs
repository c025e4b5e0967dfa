//! Root motion, and the feedback that stops a character walking on the spot against a wall.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{AnimationSet, Gait};

/// Letting the animation drive the movement.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RootMotionParams {
    /// Take the speed from the animation's curve and rate. Off, the speed is constant, and the
    /// legs walk on the spot against a wall.
    pub enabled: bool,
    /// The lowest that a wall can turn the animation's rate. Too much shuffles visibly; at 0 the
    /// character can never walk away.
    #[default = 0.05]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub min_rate: f32,
    /// Time for the rate to go from 1 to 0 or back. Too little freezes in mid-step; too much
    /// walks on the spot, and is slow to leave.
    #[default = 0.3]
    #[schemars(range(min = 0.0, max = 2.0), extend("unit" = "s"))]
    pub response_time: f32,
    /// Distance covered in two steps. Too little scurries; too much glides.
    #[default = 1.9]
    #[schemars(range(min = 0.4, max = 5.0), extend("unit" = "m"))]
    pub cycle_length: f32,
    /// The speed curves. They come from clips, so they are not saved with the parameters.
    #[serde(skip)]
    pub curves: SpeedCurves,
}

/// The root's speed over one step, as evenly spaced shares of its mean. It loops.
#[derive(Clone, Debug, PartialEq)]
pub struct SpeedCurve(pub Vec<f32>);

/// A speed curve for each animation set that walks.
#[derive(Clone, Debug, PartialEq, SmartDefault)]
#[non_exhaustive]
pub struct SpeedCurves {
    /// A light pulse at each push-off.
    #[default(SpeedCurve(vec![0.92, 1.0, 1.08, 1.0]))]
    pub strafe: SpeedCurve,
    /// A relaxed walk, nearly even.
    #[default(SpeedCurve(vec![0.95, 1.0, 1.05, 1.0]))]
    pub turn_to_move: SpeedCurve,
    /// A drag as each boot is peeled off, and a lunge to the next hold.
    #[default(SpeedCurve(vec![1.15, 1.25, 1.0, 0.6, 0.85, 1.15]))]
    pub magboots: SpeedCurve,
}

impl SpeedCurve {
    /// The speed at `phase` of a cycle of two steps.
    fn at(&self, phase: f32) -> f32 {
        let place = (2.0 * phase).rem_euclid(1.0) * self.0.len() as f32;
        let key = |index: usize| self.0.get(index % self.0.len().max(1)).copied().unwrap_or(1.0);
        key(place as usize) + (key(place as usize + 1) - key(place as usize)) * place.fract()
    }
}

impl Gait {
    /// Plays the animation for a tick in which it would cover `distance` at its mean speed and
    /// full rate. Returns how far the root moves.
    pub(in crate::locomotion) fn play(
        &mut self,
        set: AnimationSet,
        distance: f32,
        params: &RootMotionParams,
    ) -> f32 {
        if !params.enabled {
            self.rate = 1.0;
        }
        let speed = match set {
            _ if !params.enabled => 1.0,
            AnimationSet::Strafe => params.curves.strafe.at(self.phase),
            AnimationSet::TurnToMove => params.curves.turn_to_move.at(self.phase),
            _ => params.curves.magboots.at(self.phase),
        };
        self.rate = self.rate.max(params.min_rate);
        self.phase = (self.phase + distance * self.rate / params.cycle_length).fract();
        distance * self.rate * speed
    }

    /// Turns the rate towards the share of the move that the level allowed.
    ///
    /// Only a move can tell whether the way is clear. At a rate of zero none is made, so the rate
    /// never recovers: that is why it has a minimum.
    pub(in crate::locomotion) fn feed_back(
        &mut self,
        wanted: f32,
        moved: f32,
        params: &RootMotionParams,
        dt: f32,
    ) {
        if wanted > 0.0 {
            // Rounding in the move must not show as a flutter in the rate.
            let share = if moved > 0.99 * wanted { 1.0 } else { moved / wanted };
            let step = dt / params.response_time.max(1e-6);
            self.rate = share.max(params.min_rate).clamp(self.rate - step, self.rate + step);
        }
    }
}
