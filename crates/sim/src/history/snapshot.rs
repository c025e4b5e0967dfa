//! One tick's values by themselves, for setting a second run of that tick against the first.

use std::collections::BTreeMap;

use quarterstep_sdk::host::{Entry, Recorder, Sample};

/// What one channel was given.
#[derive(Clone, Debug)]
pub(crate) enum Written {
    Number(f32),
    Vector([f32; 3]),
    State(String),
}

/// Channels that were left as gaps are not in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    /// Each with its place in the order of writing.
    values: BTreeMap<String, (usize, Written)>,
    writes: usize,
    /// The kind and the channel of each finding that the system reported.
    pub findings: Vec<(&'static str, String)>,
}

impl Snapshot {
    pub fn get(&self, name: &str) -> Option<&Written> {
        self.values.get(name).map(|(_, value)| value)
    }

    /// In the order that they were written.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> =
            self.values.iter().map(|(name, (place, _))| (*place, name.as_str())).collect();
        names.sort_unstable();
        names.into_iter().map(|(_, name)| name).collect()
    }
}

impl Recorder for Snapshot {
    fn channel(&mut self, entry: &Entry) {
        let value = match entry.sample {
            Sample::Number(number) => number.map(Written::Number),
            Sample::Vector(vector) | Sample::Position(vector) => {
                vector.map(|it| Written::Vector(it.to_array()))
            }
            Sample::State(names, state) => {
                names.get(state).map(|&name| Written::State(name.to_owned()))
            }
            Sample::Word(word) => word.map(|word| Written::State(word.to_owned())),
        };
        self.writes += 1;
        match value {
            Some(value) => _ = self.values.insert(entry.name.to_owned(), (self.writes, value)),
            None => _ = self.values.remove(entry.name),
        }
    }

    fn finding(&mut self, kind: &'static str, channel: &str, _: &str) {
        self.findings.push((kind, channel.to_owned()));
    }
}
