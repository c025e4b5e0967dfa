//! Takes down one tick's values by name, and adds them to the history when the tick is whole.

use glam::{DVec3, Vec3};
use quarterstep_sdk::findings::{CRASH, NON_FINITE};
use quarterstep_sdk::host::{Entry, Recorder, Sample};

use super::History;
use super::channel::{Channel, ChannelKind};
use super::column::Column;
use crate::{Error, Finding, SystemInfo, intern};

/// For a channel that lists its states as they come.
const MOST_STATES: usize = 256;
const MOST_CHANNELS: usize = 1_000_000;

/// Why a tick ends its take.
pub(crate) enum Fault {
    /// It is in the history, with this finding.
    NotFinite(Finding),
    /// The system misused its context, as this sentence says. The tick is half written.
    Mistake(String),
}

pub(crate) struct Row<'a> {
    history: &'a mut History,
    system: &'a SystemInfo,
    tick: usize,
    /// The level's.
    origin: DVec3,
    /// One for each channel. A number is in `x`.
    values: Vec<Option<Vec3>>,
    /// The channel after the one last written, which is most likely the next.
    next: usize,
    not_finite: Option<Finding>,
    mistake: Option<String>,
}

fn kind_of(sample: Sample) -> ChannelKind {
    match sample {
        Sample::Number(_) => ChannelKind::Number,
        Sample::Vector(_) => ChannelKind::Vector,
        Sample::Position(_) => ChannelKind::Position,
        Sample::State(names, _) => ChannelKind::State(names),
        Sample::Word(_) => ChannelKind::State(&[]),
    }
}

fn in_words(kind: ChannelKind, lists_as_they_come: bool) -> String {
    match kind {
        ChannelKind::Number => "a number".to_owned(),
        ChannelKind::Vector => "a vector".to_owned(),
        ChannelKind::Position => "a position".to_owned(),
        ChannelKind::State(_) if lists_as_they_come => "a word".to_owned(),
        ChannelKind::State(names) => format!("one of the states [{}]", names.join(", ")),
    }
}

impl<'a> Row<'a> {
    pub fn new(
        history: &'a mut History,
        system: &'a SystemInfo,
        tick: usize,
        origin: DVec3,
    ) -> Self {
        let values = vec![None; history.channels.len()];
        Self { history, system, tick, origin, values, next: 0, not_finite: None, mistake: None }
    }

    /// Adds the tick to every column, as a gap where nothing was written.
    pub fn finish(self) -> Result<(), Fault> {
        for (channel, value) in self.history.channels.iter_mut().zip(&self.values) {
            for (axis, column) in channel.columns.iter_mut().enumerate() {
                column.push(value.map(|value| value[axis]));
            }
        }
        if let Some(mistake) = self.mistake {
            return Err(Fault::Mistake(format!("The system `{}` {mistake}.", self.system.name)));
        }
        self.not_finite.map_or(Ok(()), |finding| Err(Fault::NotFinite(finding)))
    }

    fn index_of(&mut self, entry: &Entry) -> Result<usize, String> {
        if self.history.channels.get(self.next).is_some_and(|next| next.name == entry.name) {
            return Ok(self.next);
        }
        match self.history.index_of(entry.name) {
            Some(index) => Ok(index),
            None => self.begin_channel(entry),
        }
    }

    fn begin_channel(
        &mut self,
        &Entry { name, unit, doc, limit, sample }: &Entry,
    ) -> Result<usize, String> {
        if name.is_empty() {
            return Err("wrote a channel that has no name".to_owned());
        }
        if self.tick > 0 && self.system.capabilities().channels_are_fixed {
            return Err(format!(
                "says that its channels are fixed, and began `{name}` after tick 0"
            ));
        }
        if self.history.channels.len() >= MOST_CHANNELS {
            return Err(format!("wrote `{name}`, and the limit is {MOST_CHANNELS} channels"));
        }
        let kind = kind_of(sample);
        let columns = match kind {
            ChannelKind::Number | ChannelKind::State(_) => vec![Column::new(name, 0.0, self.tick)],
            ChannelKind::Vector | ChannelKind::Position => {
                let offset = if kind == ChannelKind::Position { self.origin } else { DVec3::ZERO };
                let axes = ["x", "y", "z"].into_iter().zip(offset.to_array());
                axes.map(|(axis, offset)| Column::new(&format!("{name}.{axis}"), offset, self.tick))
                    .collect()
            }
        };
        self.values.push(None);
        Ok(self.history.add(Channel {
            name: name.to_owned(),
            unit: intern::text(unit),
            doc: intern::text(doc),
            kind,
            columns,
            limit: limit.map(str::to_owned),
            first_tick: self.tick,
            states_since: matches!(sample, Sample::Word(_)).then(Vec::new),
        }))
    }

    /// The numbers that stand for a sample in its channel.
    fn value_in(&mut self, index: usize, sample: Sample) -> Result<Option<Vec3>, String> {
        let channel = &mut self.history.channels[index];
        let name = &channel.name;
        let number = match (sample, channel.kind, &mut channel.states_since) {
            (Sample::Vector(vector), ChannelKind::Vector, _)
            | (Sample::Position(vector), ChannelKind::Position, _) => return Ok(vector),
            (Sample::Number(number), ChannelKind::Number, _) => number,
            (Sample::State(names, state), ChannelKind::State(own), None)
                if std::ptr::eq(names, own) || names == own =>
            {
                if state >= names.len() {
                    return Err(format!(
                        "wrote state {state} to `{name}`, which has {}",
                        names.len()
                    ));
                }
                Some(state as f32)
            }
            (Sample::Word(None), ChannelKind::State(_), Some(_)) => None,
            (Sample::Word(Some(word)), ChannelKind::State(names), Some(since)) => {
                let known = names.iter().position(|name| *name == word);
                if known.is_none() {
                    if names.len() >= MOST_STATES {
                        return Err(format!(
                            "wrote over {MOST_STATES} different states to `{name}`"
                        ));
                    }
                    channel.kind =
                        ChannelKind::State(intern::names(&[names, &[intern::text(word)]].concat()));
                    since.push(self.tick);
                }
                Some(known.unwrap_or(names.len()) as f32)
            }
            (_, kind, since) => {
                let new = in_words(kind_of(sample), matches!(sample, Sample::Word(_)));
                let old = in_words(kind, since.is_some());
                return Err(format!("wrote {new} to the channel `{name}`, which holds {old}"));
            }
        };
        Ok(number.map(|number| Vec3::new(number, 0.0, 0.0)))
    }

    fn write(&mut self, entry: &Entry) -> Result<(), String> {
        let index = self.index_of(entry)?;
        let value = self.value_in(index, entry.sample)?;
        self.values[index] = value;
        self.next = index + 1;

        // One spreads to many channels at once, and they are all the same finding.
        if self.not_finite.is_none() && value.is_some_and(|value| !value.is_finite()) {
            let message =
                format!("`{}` is not a finite number, so the take stops here.", entry.name);
            let finding = self.finding_of(NON_FINITE, "", &message);
            self.history.report(finding.clone());
            self.not_finite = Some(finding);
        }
        Ok(())
    }

    fn finding_of(&self, kind: &'static str, channel: &str, message: &str) -> Finding {
        Finding {
            kind,
            tick: self.tick,
            last_tick: self.tick,
            message: message.to_owned(),
            channel: channel.to_owned(),
        }
    }
}

impl Recorder for Row<'_> {
    fn channel(&mut self, entry: &Entry) {
        if let Err(mistake) = self.write(entry) {
            self.mistake.get_or_insert(mistake);
        }
    }

    fn finding(&mut self, kind: &'static str, channel: &str, message: &str) {
        // These two mean that the take has stopped, which only the take can say.
        let allowed =
            || self.system.kinds_of_finding().filter(|kind| ![CRASH, NON_FINITE].contains(kind));
        if allowed().any(|known| known == kind) {
            self.history.report(self.finding_of(kind, channel, message));
        } else if self.mistake.is_none() {
            let error = Error::new(format!(
                "reported a finding of the kind `{kind}`, which is not in its description's `findings`"
            ));
            self.mistake = Some(error.or_suggest(kind, allowed()).to_string());
        }
    }
}
