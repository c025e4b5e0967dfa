//! Root motion, and the feedback that stops a character walking on the spot against a wall.

use super::{AnimationSet, Gait, RootMotionParams, SpeedCurve};
use crate::math::approach;
use crate::skeleton::Clip;

/// Below this speed, steps get shorter but no slower.
const WALK: f32 = 1.2;
/// The speed at which the cycle length is given.
const JOG: f32 = 3.0;

impl SpeedCurve {
    /// Measures the first step of a clip of two. One that plays in place gives an even speed.
    pub fn of(clip: &Clip) -> Self {
        let (keys, whole) = (clip.travel.len() / 2, clip.travelled(1.0).length());
        let spans = clip.travel.windows(2).take(keys).filter(|_| whole > 0.0);
        let shares: Vec<_> =
            spans.map(|it| it[0].distance(it[1]) * 2.0 * keys as f32 / whole).collect();
        // A key's speed is the mean of the spans on its two sides.
        let before = shares.iter().cycle().skip(keys.saturating_sub(1));
        Self(shares.iter().zip(before).map(|(a, b)| 0.5 * (a + b)).collect())
    }

    /// The speed at `phase` of a cycle of two steps.
    fn at(&self, phase: f32) -> f32 {
        let place = (2.0 * phase).rem_euclid(1.0) * self.0.len() as f32;
        let key = |index: usize| self.0.get(index % self.0.len().max(1)).copied().unwrap_or(1.0);
        key(place as usize) + (key(place as usize + 1) - key(place as usize)) * place.fract()
    }
}

impl Gait {
    /// Plays the animation for a tick, at a `mean_speed` for its full rate. Returns how far the
    /// root moves.
    pub(in crate::locomotion) fn play(
        &mut self,
        set: AnimationSet,
        mean_speed: f32,
        params: &RootMotionParams,
        dt: f32,
    ) -> f32 {
        if !params.enabled {
            self.rate = 1.0;
        }
        let mut speed = match set {
            _ if !params.enabled => 1.0,
            AnimationSet::Strafe => params.curves.strafe.at(self.phase),
            AnimationSet::TurnToMove => params.curves.turn_to_move.at(self.phase),
            _ => params.curves.magboots.at(self.phase),
        };
        if params.enabled {
            speed *= params.speed_shape.at((2.0 * self.phase).rem_euclid(1.0));
        }
        self.rate = self.rate.max(params.min_rate);
        if mean_speed > 0.0 {
            // Going faster, people lengthen and quicken their steps about equally.
            let cadence = (JOG * mean_speed.max(WALK)).sqrt() / params.cycle_length;
            self.phase = (self.phase + cadence * self.rate * dt).fract();
        }
        mean_speed * dt * self.rate * speed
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
        self.rate = fed_back(self.rate, wanted, moved, (params.min_rate, params.response_time), dt);
    }
}

/// The animation's next rate, after the level let it move `moved` of the `wanted` distance.
pub fn fed_back(rate: f32, wanted: f32, moved: f32, (least, time): (f32, f32), dt: f32) -> f32 {
    if wanted <= 0.0 {
        return rate;
    }
    // Rounding in the move must not show as a flutter in the rate.
    let share = if moved > 0.99 * wanted { 1.0 } else { moved / wanted };
    approach(rate, share.max(least), time, dt)
}
