//! From ticks to seconds and back.

use std::fmt;
use std::sync::Arc;

use quarterstep_guests::recording::Reel;

#[derive(Clone)]
pub(crate) enum Clock {
    /// So many ticks in a second.
    Fixed(u32),
    /// A tick for each of a game's frames, however long that took.
    Recorded(Arc<Reel>),
}

impl Clock {
    /// The usual ticks in a second.
    pub fn rate(&self) -> u32 {
        match self {
            Self::Fixed(rate) => *rate,
            Self::Recorded(reel) => reel.rate().round().max(1.0) as u32,
        }
    }

    pub fn seconds_at(&self, tick: usize) -> f64 {
        self.seconds_of(0, tick)
    }

    /// From one tick to a later one.
    pub fn seconds_of(&self, from: usize, to: usize) -> f64 {
        match self {
            Self::Fixed(rate) => (to - from) as f64 / f64::from(*rate),
            Self::Recorded(reel) => reel.seconds_at(to) - reel.seconds_at(from),
        }
    }

    /// The nearest.
    pub fn tick_at(&self, seconds: f64) -> usize {
        match self {
            Self::Fixed(rate) => (seconds * f64::from(*rate)).round() as usize,
            Self::Recorded(reel) => reel.frame_at(seconds),
        }
    }

    /// How long the steps that arrived at these ticks took together. Tick 0 counts like the next.
    pub fn total(&self, ticks: impl Iterator<Item = usize>) -> f64 {
        match self {
            Self::Fixed(_) => self.seconds_at(ticks.count()),
            Self::Recorded(_) => {
                ticks.map(|tick| self.seconds_of(tick.max(1) - 1, tick.max(1))).sum::<f64>() + 0.0
            }
        }
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clock").field("rate", &self.rate()).finish_non_exhaustive()
    }
}
