//! What a take keeps of every tick: columns of numbers, and findings.

mod channel;
mod column;
mod query;
mod row;
mod snapshot;

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::sync::Arc;

use quarterstep_sdk::findings::CRASH;

use crate::{Finding, intern};
pub use channel::{Channel, ChannelKind};
pub use column::Column;
pub(crate) use query::{Misread, Query};
pub(crate) use row::{Fault, Row};
pub(crate) use snapshot::{Snapshot, Written};

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// In the order that they were first written.
    pub channels: Vec<Channel>,
    pub findings: Vec<Finding>,
    /// Each channel's index, by its name.
    indices: Arc<BTreeMap<String, usize>>,
}

impl History {
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub fn channel(&self, name: &str) -> Option<&Channel> {
        Some(&self.channels[self.index_of(name)?])
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.channels.iter().map(|channel| channel.name.as_str())
    }

    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.channels.iter().flat_map(|channel| &channel.columns)
    }

    fn add(&mut self, channel: Channel) -> usize {
        let index = self.channels.len();
        Arc::make_mut(&mut self.indices).insert(channel.name.clone(), index);
        self.channels.push(channel);
        index
    }

    /// A finding that goes on from one like it lengthens that one. They stay in order of first tick.
    pub fn report(&mut self, new: Finding) {
        let is_alike = |old: &&mut Finding| old.kind == new.kind && old.channel == new.channel;
        if let Some(old) = self.findings.iter_mut().rfind(is_alike)
            && old.last_tick + 1 >= new.tick
        {
            old.last_tick = new.last_tick;
            return;
        }
        self.findings.insert(self.findings.partition_point(|old| old.tick <= new.tick), new);
    }

    /// Ends on `tick`, which is not 0, with the values of the tick before.
    pub fn crash(&mut self, tick: usize, message: String) -> Finding {
        self.truncate(tick - 1);
        self.channels.iter_mut().flat_map(|it| &mut it.columns).for_each(Column::repeat_last);
        let crash = Finding { kind: CRASH, tick, last_tick: tick, message, channel: String::new() };
        self.report(crash.clone());
        crash
    }

    /// Makes it what it was after `last_tick`: later channels, states and findings go too.
    pub fn truncate(&mut self, last_tick: usize) {
        let count = self.channels.partition_point(|channel| channel.first_tick <= last_tick);
        for late in self.channels.drain(count..) {
            Arc::make_mut(&mut self.indices).remove(&late.name);
        }
        for channel in &mut self.channels {
            channel.columns.iter_mut().for_each(|column| column.truncate(last_tick));
            if let (Some(since), ChannelKind::State(names)) =
                (&mut channel.states_since, channel.kind)
            {
                since.retain(|&tick| tick <= last_tick);
                channel.kind = ChannelKind::State(intern::names(&names[..since.len()]));
            }
        }
        self.findings.retain(|finding| finding.tick <= last_tick);
        for finding in &mut self.findings {
            finding.last_tick = finding.last_tick.min(last_tick);
        }
    }

    pub fn hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        self.columns().for_each(|column| column.hash(&mut hasher));
        hasher.finish()
    }
}
