//! Two takes side by side.

use crate::outcome::Outcome;
use crate::{Channel, ChannelKind};

/// Paths that are further apart than this, in metres, have parted.
const APART: f64 = 0.001;

/// How another take differs from a baseline. Ticks are the baseline's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The first tick at which any channel differs, or that only one take has.
    pub first_divergence: Option<usize>,
    /// The first at which their trails are more than a millimetre apart.
    pub paths_part: Option<usize>,
    /// The furthest apart that the trails are, in metres.
    pub widest_gap: f64,
}

fn is_same(ours: &Channel, tick: usize, theirs: &Channel, beside: usize) -> bool {
    if !ours.has_value(tick) || !theirs.has_value(beside) {
        return ours.has_value(tick) == theirs.has_value(beside);
    }
    // Two takes may have met their states in different orders.
    if matches!(ours.kind, ChannelKind::State(_)) {
        return ours.state_at(tick) == theirs.state_at(beside);
    }
    let bits = |channel: &Channel, tick| channel.vector_at(tick).to_array().map(f64::to_bits);
    bits(ours, tick) == bits(theirs, beside)
}

pub(super) fn compare(ours: Outcome, theirs: Outcome) -> Comparison {
    let shared = ours.ticks.min(ours.tick_beside(theirs, theirs.ticks));
    let beside = |tick: usize| theirs.tick_beside(ours, tick);
    let ends = [ours, theirs].map(|it| it.scene.time_of(it.ticks));
    let mut first_divergence = (ends[0] != ends[1]).then_some(shared + 1);
    for own in ours.channels() {
        let Some(other) = theirs.history.channel(&own.name) else { continue };
        let mut earlier = 0..first_divergence.unwrap_or(shared + 1);
        first_divergence =
            earlier.find(|&tick| !is_same(own, tick, other, beside(tick))).or(first_divergence);
    }
    let gap = |tick: usize| match (ours.trail(), theirs.trail()) {
        (Some(own), Some(other)) if own.has_value(tick) && other.has_value(beside(tick)) => {
            own.vector_at(tick).distance(other.vector_at(beside(tick)))
        }
        _ => 0.0,
    };
    let paths_part = (0..=shared).find(|&tick| gap(tick) > APART);
    Comparison {
        // Two systems may share no channel, and their trails still part.
        first_divergence: first_divergence.into_iter().chain(paths_part).min(),
        paths_part,
        widest_gap: (0..=shared).map(gap).fold(0.0, f64::max),
    }
}
