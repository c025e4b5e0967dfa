//! How many ticks are made between looks at whether a run is still wanted.

use std::time::{Duration, Instant};

use super::Take;

/// A stride that is quicker than this grows, since each one costs a library a trip to its worker.
const SHORT: Duration = Duration::from_millis(5);
/// One that is slower than this shrinks, so that a slow system can still be cancelled soon.
const LONG: Duration = Duration::from_millis(50);
const MOST_TICKS: usize = 1024;

/// The clock decides only where a run pauses, which no result depends on.
pub(super) struct Stride(usize);

impl Stride {
    pub fn new() -> Self {
        Self(8)
    }

    pub fn advance(&mut self, take: &mut Take) {
        let started = Instant::now();
        take.advance_to(take.scene().ticks().min(take.ticks() + self.0));
        let took = started.elapsed();
        if took < SHORT {
            self.0 = (4 * self.0).min(MOST_TICKS);
        } else if took > LONG {
            self.0 = (self.0 / 4).max(1);
        }
    }
}
