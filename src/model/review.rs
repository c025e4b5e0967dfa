//! What is read off a take, kept so that it is not worked out on every frame.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use quarterstep_sim::{Result, Take, Verdict};

/// A condition, and the runs of ticks over which it holds.
pub struct Search {
    pub condition: String,
    pub found: Result<Vec<RangeInclusive<usize>>>,
}

impl Search {
    pub fn of(take: &Take, condition: String) -> Self {
        let is_blank = condition.trim().is_empty();
        let found = if is_blank { Ok(Vec::new()) } else { take.search(&condition) };
        Self { condition, found }
    }
}

pub struct Review {
    /// Those of the last take that was whole.
    pub verdicts: Vec<Verdict>,
    pub caveats: Vec<String>,
    pub search: Search,
    metrics: OnceCell<Vec<(String, f64)>>,
    to_pin: OnceCell<Vec<String>>,
    hash: OnceCell<u64>,
}

impl Review {
    pub fn of(take: &Take) -> Self {
        let mut review = Self {
            verdicts: Vec::new(),
            caveats: Vec::new(),
            search: Search::of(take, String::new()),
            metrics: OnceCell::new(),
            to_pin: OnceCell::new(),
            hash: OnceCell::new(),
        };
        review.update(take);
        review
    }

    pub fn update(&mut self, take: &Take) {
        if take.is_finished() {
            self.verdicts = take.check().unwrap_or_default();
        }
        self.caveats = take.caveats();
        self.metrics.take();
        self.to_pin.take();
        self.hash.take();
        self.search = Search::of(take, self.search.condition.clone());
    }

    pub fn metrics(&self, take: &Take) -> &[(String, f64)] {
        let measured = |metric: String| {
            let value = take.measure(&metric).unwrap_or(f64::NAN);
            (metric, value)
        };
        self.metrics.get_or_init(|| take.telling_metrics().into_iter().map(measured).collect())
    }

    pub fn metrics_to_pin(&self, take: &Take) -> &[String] {
        self.to_pin.get_or_init(|| take.metrics_to_pin())
    }

    pub fn hash(&self, take: &Take) -> u64 {
        *self.hash.get_or_init(|| take.hash())
    }
}
