//! What a system needs that is loaded at run time, and so cannot implement [`System`](crate::System).

use serde_json::Value;

use crate::context::{Context, Entry, Recorder};
use crate::description::Description;
use crate::explain::{Explanation, SourceLine};
use crate::start::Start;
use crate::tick::Tick;

/// The defaults, for a system whose three tables have these JSON Schemas.
pub fn description(name: &'static str, params: Value, input: Value, setup: Value) -> Description {
    Description { setup, ..Description::new(name, params, input) }
}

/// What a [`Start`] holds for a system that has no types to read it with.
pub struct Given<'a> {
    pub setup: &'a Value,
    pub saved: &'a Value,
    pub level: u64,
}

pub fn given<'a>(start: &Start<'a>) -> Given<'a> {
    Given { setup: start.setup, saved: start.saved, level: start.level }
}

pub fn context<'a>(
    tick: &'a Tick<'a>,
    recorder: Option<&'a mut dyn Recorder>,
    explanation: Option<&'a mut Explanation>,
) -> Context<'a> {
    Context::new(tick, recorder, explanation)
}

/// Writes a channel whose unit and words are not static.
pub fn write(cx: &mut Context, entry: &Entry) {
    cx.write(entry);
}

/// The tick of its take that a step arrives at.
pub fn index_of(tick: &Tick) -> usize {
    tick.index
}

/// What the clock read at tick 0, in ticks.
pub fn head_start_of(tick: &Tick) -> usize {
    tick.clock - tick.index
}

pub fn rate_of(tick: &Tick) -> u32 {
    (1.0 / tick.dt).round() as u32
}

/// Which set of parameters a step uses: that of the tick that it leaves.
pub fn in_force<P>(params: &[(usize, P)], tick: &Tick) -> usize {
    let leaving = tick.index.saturating_sub(1);
    params.partition_point(|(from, _)| *from <= leaving) - 1
}

/// The line of the steps that are added from now on.
pub fn set_source(explanation: &mut Explanation, source: Option<SourceLine>) {
    explanation.source = source;
}

/// Closes any stage that a guest has left open, and forgets its line.
pub fn end_guest_steps(explanation: &mut Explanation) {
    explanation.source = None;
    while explanation.stage().is_some() {
        explanation.close();
    }
}
