//! The whole states that a seek replays from.

use std::sync::Arc;
use std::time::Duration;

use quarterstep_sdk::host::Runner;
use serde_json::Value;

/// Past about this many bytes, every other keyframe goes. Seeks get slower, and nothing is lost.
const BUDGET: usize = 256 << 20;
/// The most ticks from one to the next.
const INTERVAL: usize = 64;
/// Where ticks are dear, they come sooner: once replaying would take this long. The clock decides
/// only where they are, which no result depends on.
const REPLAY_TIME: Duration = Duration::from_millis(3);
/// A state of more bytes than this waits longer in proportion, or a crowd would keep one a tick.
const LIGHT: usize = 2048;

#[derive(Clone)]
pub(crate) struct Keyframes {
    /// Each with its tick. The first is tick 0.
    states: Vec<(usize, Arc<dyn Runner>)>,
    pub interval: usize,
    pub budget: usize,
    replay_time: Duration,
    /// What the ticks since the last one took.
    spent: Duration,
    /// Bytes in each, as last weighed.
    weight: usize,
}

/// Roughly the bytes of the state that this is the stored form of.
fn weigh(state: &Value) -> usize {
    match state {
        Value::Array(items) => 8 + items.iter().map(weigh).sum::<usize>(),
        Value::Object(fields) => fields.values().map(weigh).sum(),
        _ => 4,
    }
}

impl Keyframes {
    pub fn new(start: Arc<dyn Runner>) -> Self {
        let (states, spent) = (vec![(0, start)], Duration::ZERO);
        Self {
            states,
            interval: INTERVAL,
            budget: BUDGET,
            replay_time: REPLAY_TIME,
            spent,
            weight: 0,
        }
    }

    /// Keeps the state at `tick`, whose step `took` so long, if one is due.
    pub fn offer(&mut self, tick: usize, took: Duration, state: &dyn Runner) {
        self.spent += took;
        let last = self.states.last().map_or(0, |(tick, _)| *tick);
        let allowance = self.replay_time * (self.weight / LIGHT).max(1) as u32;
        if tick < last + self.interval && self.spent < allowance || !state.can_fork() {
            return;
        }
        self.spent = Duration::ZERO;
        self.states.push((tick, state.fork().into()));
        // Weighing is slow, so it is done ever more rarely.
        if self.states.len().is_power_of_two() {
            self.weight = state.weight().unwrap_or_else(|| match state.save() {
                Some(Ok(saved)) => weigh(&saved),
                _ => size_of_val(state).max(LIGHT),
            });
        }
        if self.states.len() > 2 && self.states.len() * self.weight > self.budget {
            self.states = self.states.iter().step_by(2).cloned().collect();
            (self.interval, self.replay_time) = (2 * self.interval, 2 * self.replay_time);
        }
    }

    fn count_up_to(&self, tick: usize) -> usize {
        self.states.partition_point(|(own, _)| *own <= tick)
    }

    /// The last one that is not after `tick`, and its own tick.
    pub fn before(&self, tick: usize) -> (usize, &dyn Runner) {
        let (own, state) = &self.states[self.count_up_to(tick) - 1];
        (*own, &**state)
    }

    /// The tick of each.
    pub fn ticks(&self) -> Vec<usize> {
        self.states.iter().map(|(tick, _)| *tick).collect()
    }

    /// Gives each the parameters of `other`. Returns whether the system can do that.
    pub fn take_params_of(&mut self, other: &dyn Runner) -> bool {
        for (_, state) in &mut self.states {
            let Some(retuned) = state.with_params_of(other) else { return false };
            *state = retuned.into();
        }
        true
    }

    pub fn truncate(&mut self, last_tick: usize) {
        self.states.truncate(self.count_up_to(last_tick));
    }
}
