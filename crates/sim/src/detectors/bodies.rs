//! Finds the channels that a description names. One that is not there is an error, never a body
//! that goes unwatched.

use quarterstep_sdk::Watched;

use crate::clock::Clock;
use crate::history::{History, Query};
use crate::{ChannelKind, Error, Result, SystemInfo};

/// A watched body, by the indices of its channels.
#[derive(Clone, Debug)]
pub(super) struct Body {
    pub position: usize,
    pub directions: Vec<usize>,
    pub solid: Option<f64>,
    pub jumps: Option<Query>,
    /// The name of its stick, and when that should move it.
    pub steered: Option<(&'static str, Query)>,
    /// `position`, unless it has feet of its own.
    pub feet: usize,
    pub up: Option<usize>,
    pub falls: Option<Query>,
    pub rides: Option<Query>,
    pub steady: Option<Query>,
    /// The velocity that it tries to walk at, and its step height.
    pub climbs: Option<(usize, Query)>,
    pub joints: Vec<usize>,
    pub is_joint: bool,
}

impl Body {
    /// Whether a detector asks what its capsule touches.
    pub fn needs_capsule(&self) -> bool {
        self.falls.is_some() || self.rides.is_some() || self.climbs.is_some()
    }
}

pub(super) fn bind(system: &SystemInfo, history: &History, clock: &Clock) -> Result<Vec<Body>> {
    find(history, system.trail, ChannelKind::Position).map_err(|error| error.at_key("trail"))?;
    // With fixed channels, what is not there now never will be.
    if system.capabilities().channels_are_fixed {
        let limits = history.channels.iter().filter_map(|channel| channel.limit.as_deref());
        let mut shown = system.bands.iter().chain(system.plots).copied().chain(limits);
        if let Some(name) = shown.find(|name| history.channel(name).is_none()) {
            return Err(
                Error::unknown("channel", name, history.names()).at_key("bands, plots or a limit")
            );
        }
    }
    let mut bodies = Vec::new();
    for (index, watched) in system.description.watched.iter().enumerate() {
        let own = bodies_of(watched, history, clock);
        bodies.extend(own.map_err(|error| error.at_key(format!("watched.{index}")))?);
    }
    Ok(bodies)
}

fn find(history: &History, name: &str, kind: ChannelKind) -> Result<usize> {
    let call = if kind == ChannelKind::Position { "cx.position" } else { "cx.channel" };
    let Some(index) = history.index_of(name) else {
        let cause = format!(
            "the first step wrote no channel `{name}`; write it with `{call}` on every tick"
        );
        return Err(Error::new(cause).or_suggest(name, history.names()));
    };
    if history.channels[index].kind != kind {
        return Err(Error::new(format!(
            "the channel `{name}` must be a `Vec3` that is written with `{call}`"
        )));
    }
    Ok(index)
}

pub(super) fn bodies_of(watched: &Watched, history: &History, clock: &Clock) -> Result<Vec<Body>> {
    let condition = |text: &str| {
        Query::parse(text, &history.channels, clock).map_err(|misread| {
            let mut error = misread.error;
            error.message = format!("in the condition `{text}`: {}", error.message);
            error
        })
    };
    let vector = |name: &str| find(history, name, ChannelKind::Vector);

    let mut joints = Vec::new();
    for pattern in &watched.joints {
        joints.extend(positions(history, pattern)?);
    }
    let mut steered = None;
    if let Some((stick, text)) = watched.steered {
        steered = Some((stick, condition(text)?));
    }
    let mut climbs = None;
    if let Some((wanted, step_height)) = watched.climbs {
        climbs = Some((vector(wanted)?, condition(step_height)?));
    }
    if watched.steady.is_some() && watched.up.is_none() {
        return Err(Error::new("`steady_when` needs the channel of its up, from `with_up`"));
    }
    let feet = watched.feet.map(|name| find(history, name, ChannelKind::Position)).transpose()?;
    let like = Body {
        position: 0,
        directions: watched.directions.iter().map(|name| vector(name)).collect::<Result<_>>()?,
        solid: watched.solid,
        jumps: None,
        steered,
        feet: 0,
        up: watched.up.map(vector).transpose()?,
        falls: watched.falls.map(condition).transpose()?,
        rides: watched.rides.map(condition).transpose()?,
        steady: watched.steady.map(condition).transpose()?,
        climbs,
        joints,
        is_joint: watched.is_joint,
    };
    let mut bodies = Vec::new();
    for position in positions(history, watched.position)? {
        let mut jumps = watched.jumps.map(str::to_owned);
        // `*teleported` is each body's own channel of that name, if it has one.
        if let Some(flag) = watched.jumps.and_then(|text| text.strip_prefix('*')) {
            let name = &history.channels[position].name;
            let owner = &name[..name.rfind('.').map_or(0, |dot| dot + 1)];
            jumps = Some(format!("{owner}{flag}")).filter(|name| history.channel(name).is_some());
        }
        let jumps = jumps.as_deref().map(condition).transpose()?;
        bodies.push(Body { position, feet: feet.unwrap_or(position), jumps, ..like.clone() });
    }
    Ok(bodies)
}

/// The one position with this name or, if it has a `*`, all that match.
fn positions(history: &History, pattern: &str) -> Result<Vec<usize>> {
    let Some((start, end)) = pattern.split_once('*') else {
        return Ok(vec![find(history, pattern, ChannelKind::Position)?]);
    };
    let matching = history.channels.iter().enumerate().filter(|(_, channel)| {
        channel.kind == ChannelKind::Position
            && channel.name.starts_with(start)
            && channel.name.ends_with(end)
    });
    Ok(matching.map(|(index, _)| index).collect())
}
