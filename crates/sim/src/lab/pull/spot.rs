//! A point of the trail that can be found again in another take.

use glam::DVec3;

use crate::Take;

/// A peak is at least this many metres above the trail a moment before and after it, ...
const LEAST_RISE: f64 = 0.02;
/// ... and a moment is this many seconds.
const MOMENT: f64 = 0.15;
/// A landing ends a fall of at least this many m/s, ...
const LEAST_FALL: f64 = 1.5;
/// ... and leaves under this share of it.
const STOPPED: f64 = 0.3;

/// A point of a take's trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spot {
    /// Wherever it is on this tick.
    Tick(usize),
    /// The top of a jump, counted from 0, whenever that comes.
    Peak(usize),
    /// The end of a fall, counted from 0, whenever that comes.
    Landing(usize),
}

impl Spot {
    /// The take's peaks and landings in order, each with its tick and its place in file coordinates.
    pub fn landmarks(take: &Take) -> Vec<(Self, usize, DVec3)> {
        let mut found = Vec::new();
        let Some(trail) = take.channel(take.scene().system().trail) else { return found };
        let moment = take.scene().tick_at(MOMENT).max(1);
        let least_fall = LEAST_FALL / f64::from(take.scene().tick_rate());
        let height = |tick: usize| trail.vector_at(tick).y;
        let drop = |tick: usize| height(tick - 1) - height(tick);
        let mut peaks = 0;
        let mut landings = 0;
        let mut last_landing = 0;
        for tick in 3..take.ticks() {
            let is_top = drop(tick) < 0.0 && drop(tick + 1) >= 0.0;
            let sides = [tick.saturating_sub(moment), tick + moment];
            if is_top && sides.iter().all(|side| height(tick) - height(*side) > LEAST_RISE) {
                found.push((Self::Peak(peaks), tick, trail.vector_at(tick)));
                peaks += 1;
            }

            let fall = drop(tick - 1);
            if fall < least_fall || drop(tick + 1) > STOPPED * fall || tick <= last_landing + 1 {
                continue;
            }
            // It touches down part of the way through a tick. Taking the whole tick would make the
            // place jump as a slider moves.
            let free_drop = (2.0 * fall - drop(tick - 2)).max(fall);
            let share = (drop(tick) / free_drop).clamp(0.0, 1.0);
            let place = trail.vector_at(tick - 1).lerp(trail.vector_at(tick), share);
            let ground = height(tick).min(height(tick - 1));
            found.push((Self::Landing(landings), tick, place.with_y(ground)));
            landings += 1;
            last_landing = tick;
        }
        found
    }

    /// Where it is in a take, in file coordinates. `None` if the take has no such point, or not yet.
    pub fn place_in(self, take: &Take) -> Option<DVec3> {
        let Self::Tick(tick) = self else {
            let own = Self::landmarks(take).into_iter().find(|(spot, ..)| *spot == self);
            return own.map(|(.., place)| place);
        };
        let trail = take.channel(take.scene().system().trail)?;
        if tick > take.ticks() || !trail.has_value(tick) {
            return None;
        }
        Some(trail.vector_at(tick))
    }
}
