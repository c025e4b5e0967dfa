//! A copy of the state that runs ahead on another core, through the part of each step that the rest
//! cannot affect. The take's own thread is left with the figure, the channels and the detectors.

use std::ops::RangeInclusive;
use std::sync::mpsc::sync_channel;
use std::time::{Duration, Instant};

use quarterstep_sdk::Lead;
use quarterstep_sdk::host::Runner;

use super::conditions::Conditions;

/// Fewer ticks than this are not worth a thread.
const FEWEST_TICKS: usize = 24;
/// Ticks are handed over so many at a time, since waking a thread costs as much as a tick.
const BATCH: usize = 8;
const MOST_BATCHES_AHEAD: usize = 32;

/// One tick's lead, and how long it took to make.
pub(super) type Led = (Lead, Duration);

/// Calls `follow` with a lead for each of `ticks` in turn. They may end early or not begin at all, and
/// the steps then do the work themselves.
pub(super) fn with_leads<T>(
    conditions: &Conditions,
    head: &dyn Runner,
    mut ticks: RangeInclusive<usize>,
    follow: impl FnOnce(&mut dyn Iterator<Item = Led>) -> T,
) -> T {
    // The lab's jobs keep every core busy as it is.
    let is_worth_it =
        ticks.clone().count() >= FEWEST_TICKS && rayon::current_thread_index().is_none();
    let system = conditions.scene.system();
    if !is_worth_it || system.guest().is_some() {
        return follow(&mut std::iter::empty());
    }

    // A crash ends the leads. The step then meets it too, and reports it.
    let mut leader = conditions.fork(head);
    let mut lead = move |tick: usize| {
        let leader = leader.as_mut().ok()?;
        let started = Instant::now();
        let lead =
            system.guard(|| leader.lead(&conditions.tick(tick), conditions.input.held(tick - 1)));
        Some((lead.ok()??, started.elapsed()))
    };
    let Some(first) = ticks.next().and_then(&mut lead) else {
        return follow(&mut std::iter::empty());
    };

    std::thread::scope(|scope| {
        let (sender, batches) = sync_channel::<Vec<Led>>(MOST_BATCHES_AHEAD);
        let mut leads = ticks.map_while(lead);
        let run_ahead = move || {
            loop {
                let batch: Vec<_> = leads.by_ref().take(BATCH).collect();
                let is_last = batch.len() < BATCH;
                if sender.send(batch).is_err() || is_last {
                    return;
                }
            }
        };
        // With no thread to be had, there are just no leads.
        _ = std::thread::Builder::new().spawn_scoped(scope, run_ahead);
        follow(&mut [first].into_iter().chain(batches.into_iter().flatten()))
    })
}
