//! Holds two makings of one tick against each other.

use std::fmt;

use serde_json::Value;

use crate::history::{Snapshot, Written};
use crate::{Channel, ChannelKind, Take};

/// The first value in which a check parted from the take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The tick.
    pub tick: usize,
    /// A column such as `position.y`, a key of the saved state such as `state.velocity.0`, or what
    /// else differs.
    pub value: String,
    /// What it was the first time, with every digit.
    pub first: String,
    /// What it was the second time.
    pub second: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "on tick {}, `{}` is {} and then {}",
            self.tick, self.value, self.first, self.second
        )
    }
}

pub(super) fn crashed(tick: usize, message: String) -> Mismatch {
    Mismatch {
        tick,
        value: "the tick".to_owned(),
        first: "sound".to_owned(),
        second: format!("a crash ({message})"),
    }
}

pub(super) fn with_take(take: &Take, tick: usize, again: &Snapshot) -> Result<(), Mismatch> {
    for channel in take.channels() {
        values(
            take,
            tick,
            &channel.name,
            stored(channel, tick).as_ref(),
            again.get(&channel.name),
        )?;
    }
    match again.names().into_iter().find(|name| take.channel(name).is_none()) {
        Some(name) => values(take, tick, name, None, again.get(name)),
        None => Ok(()),
    }
}

pub(super) fn snapshots(
    take: &Take,
    tick: usize,
    first: &Snapshot,
    second: &Snapshot,
) -> Result<(), Mismatch> {
    for name in first.names().into_iter().chain(second.names()) {
        values(take, tick, name, first.get(name), second.get(name))?;
    }
    if first.findings == second.findings {
        return Ok(());
    }
    let [first, second] = [first, second]
        .map(|it| format!("{:?}", it.findings.iter().map(|it| it.0).collect::<Vec<_>>()));
    Err(Mismatch { tick, value: "the findings".to_owned(), first, second })
}

fn values(
    take: &Take,
    tick: usize,
    name: &str,
    first: Option<&Written>,
    second: Option<&Written>,
) -> Result<(), Mismatch> {
    // NaN equals NaN here, and -0 equals 0, as in a take's hash.
    let is_same = |a: f32, b: f32| a == b || a.is_nan() && b.is_nan();
    let mismatch =
        |value: String, first: String, second: String| Err(Mismatch { tick, value, first, second });
    match (first, second) {
        (None, None) => Ok(()),
        (Some(Written::State(a)), Some(Written::State(b))) if a == b => Ok(()),
        (Some(&Written::Number(a)), Some(&Written::Number(b))) if is_same(a, b) => Ok(()),
        (Some(Written::Vector(a)), Some(Written::Vector(b))) => {
            let Some(axis) = (0..3).find(|&axis| !is_same(a[axis], b[axis])) else { return Ok(()) };
            let column = take.channel(name).and_then(|channel| channel.columns.get(axis));
            let [first, second] = [a, b]
                .map(|it| column.map_or(it[axis].to_string(), |column| column.text_of(it[axis])));
            mismatch(format!("{name}.{}", ["x", "y", "z"][axis]), first, second)
        }
        _ => mismatch(name.to_owned(), in_words(first), in_words(second)),
    }
}

fn in_words(written: Option<&Written>) -> String {
    match written {
        None => "not written".to_owned(),
        Some(Written::Number(number)) => number.to_string(),
        Some(Written::Vector(vector)) => format!("{vector:?}"),
        Some(Written::State(state)) => state.clone(),
    }
}

/// What the system wrote when the take was played.
fn stored(channel: &Channel, tick: usize) -> Option<Written> {
    if !channel.has_value(tick) {
        return None;
    }
    let number = |axis: usize| channel.columns[axis].stored(tick);
    Some(match channel.kind {
        ChannelKind::Number => Written::Number(number(0)),
        ChannelKind::Vector | ChannelKind::Position => Written::Vector([0, 1, 2].map(number)),
        ChannelKind::State(_) => Written::State(channel.state_at(tick)?.to_owned()),
    })
}

/// A saved state can show a difference long before a channel does.
pub(super) fn states(
    tick: usize,
    key: &str,
    first: &Value,
    second: &Value,
) -> Result<(), Mismatch> {
    match (first, second) {
        _ if first == second => Ok(()),
        (Value::Object(table), Value::Object(other)) if table.len() == other.len() => {
            table.iter().try_for_each(|(name, value)| {
                states(tick, &format!("{key}.{name}"), value, &second[name])
            })
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            (0..items.len()).try_for_each(|index| {
                states(tick, &format!("{key}.{index}"), &items[index], &others[index])
            })
        }
        _ => Err(Mismatch {
            tick,
            value: key.to_owned(),
            first: first.to_string(),
            second: second.to_string(),
        }),
    }
}
