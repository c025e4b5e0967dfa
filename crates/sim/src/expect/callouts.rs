//! Where a scene's callouts fall in a take, and what they then say.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::metric;
use crate::format::CalloutEntry;
use crate::history::Misread;
use crate::outcome::Outcome;
use crate::{ChannelKind, Error};

/// More pins than this for one entry could not be read.
const MOST_PINS: usize = 12;

/// Words at a place, in file coordinates.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Callout {
    /// With its numbers filled in or, if the entry has a mistake, the error.
    pub text: Result<String, Error>,
    /// What it points at.
    pub place: DVec3,
    /// The other end of its dimension line.
    pub line_to: Option<DVec3>,
}

/// Those for the ghost of `variant`, or for the scene's own take.
pub(crate) fn callouts(outcome: Outcome, variant: Option<&str>, playhead: usize) -> Vec<Callout> {
    let mut all = Vec::new();
    let entries = outcome.scene.common.callout.iter().enumerate();
    for (index, entry) in entries.filter(|(_, it)| it.variant.as_deref() == variant) {
        match pins(outcome, entry, playhead) {
            Ok(pins) => all.extend(pins),
            Err(Misread { error, .. }) => all.push(Callout {
                text: Err(error.at_key(format!("callout.{index}"))),
                place: outcome.trail().map_or(DVec3::ZERO, |it| it.vector_at(playhead)),
                line_to: None,
            }),
        }
    }
    all
}

fn pins(outcome: Outcome, entry: &CalloutEntry, playhead: usize) -> Result<Vec<Callout>, Misread> {
    let scene = outcome.scene;
    let first = entry.from.map_or(0, |from| scene.tick_at(from));
    let last = entry.to.map_or(usize::MAX, |to| scene.tick_at(to)).min(outcome.ticks);
    let name = entry.channel.as_deref().unwrap_or(scene.system().trail);
    let positions = || outcome.channels().iter().filter(|it| it.kind == ChannelKind::Position);
    let channel = positions().find(|it| it.name == name);

    let mut pins = Vec::new();
    for tick in ticks(outcome, entry, first..=last, playhead)? {
        let place = match (entry.place, channel) {
            (Some(place), _) => DVec3::from(place),
            (None, Some(channel)) if channel.has_value(tick) => channel.vector_at(tick),
            (None, Some(_)) => continue,
            (None, None) => {
                return Err(
                    Error::unknown("position", name, positions().map(|it| &*it.name)).into()
                );
            }
        };
        let line_to = entry.line_to.map(DVec3::from).or(entry.height_over.map(|y| place.with_y(y)));
        let length = line_to.map(|end| end.distance(place));
        let text =
            filled(&entry.text, |inside| value(outcome, inside, first..=last, tick, length))?;
        pins.push(Callout { text: Ok(text), place, line_to });
    }
    Ok(pins)
}

fn ticks(
    outcome: Outcome,
    entry: &CalloutEntry,
    span: RangeInclusive<usize>,
    playhead: usize,
) -> Result<Vec<usize>, Misread> {
    let channels = outcome.channels();
    let mut ticks = match (entry.at, &entry.when, &entry.peak) {
        (None, None, None) => vec![playhead],
        (Some(at), None, None) => vec![outcome.scene.tick_at(at)],
        (None, Some(when), None) => {
            let query = outcome.query(when)?;
            let holds = |tick: usize| query.holds(channels, tick);
            let begins = |&tick: &usize| holds(tick) && (tick == *span.start() || !holds(tick - 1));
            span.clone().filter(begins).take(MOST_PINS).collect()
        }
        (None, None, Some(peak)) => {
            let query = outcome.query(peak)?;
            let values =
                span.clone().rev().filter_map(|tick| Some((tick, query.at(channels, tick)?)));
            Vec::from_iter(values.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(tick, _)| tick))
        }
        _ => return Err(Error::new("give only one of `at`, `when` and `peak`").into()),
    };
    ticks.retain(|tick| span.contains(tick));
    Ok(ticks)
}

/// What stands in one pair of braces.
fn value(
    outcome: Outcome,
    inside: &str,
    span: RangeInclusive<usize>,
    tick: usize,
    length: Option<f64>,
) -> Result<String, Misread> {
    if let Some(length) = length.filter(|_| inside == "length") {
        return Ok(in_figures(length));
    }
    if let Some(state) = outcome.history.channel(inside).and_then(|it| it.state_at(tick)) {
        return Ok(state.replace('_', " "));
    }
    let number = if inside.contains('(') && metric::FUNCTIONS.contains(&metric::function_of(inside))
    {
        metric::measure(outcome, inside, span)?
    } else {
        outcome.query(inside)?.at(outcome.channels(), tick).unwrap_or(f64::NAN)
    };
    Ok(in_figures(number))
}

fn filled(text: &str, value: impl Fn(&str) -> Result<String, Misread>) -> Result<String, Misread> {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{') {
        let (inside, after) = after.split_once('}').ok_or(Error::new("a brace is not closed"))?;
        filled += before;
        filled += &value(inside.trim())?;
        rest = after;
    }
    Ok(filled + rest)
}

/// About three figures, and no more than two after the point.
fn in_figures(number: f64) -> String {
    if !number.is_finite() {
        return "–".to_owned();
    }
    let steps = match number.abs() {
        ..10.0 => 100.0,
        ..100.0 => 10.0,
        _ => 1.0,
    };
    ((number * steps).round() / steps + 0.0).to_string()
}
