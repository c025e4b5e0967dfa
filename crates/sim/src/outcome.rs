//! What came of a scene, for the code that only reads it.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::detectors::{Coverage, Origin};
use crate::history::{History, Misread, Query};
use crate::{Channel, ChannelKind, Finding, Level, Result, Scene};

/// How many channels are drawn as bands, and how many plotted, where nothing says which.
const DEFAULT_BANDS: usize = 3;
const DEFAULT_PLOTS: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct Outcome<'a> {
    pub scene: &'a Scene,
    pub history: &'a History,
    /// The last tick that has been simulated.
    pub ticks: usize,
    /// Whether a crash or a number that is not finite ended it there.
    pub has_stopped: bool,
    pub origin: Origin,
    pub level: &'a Level,
}

impl<'a> Outcome<'a> {
    pub fn channels(self) -> &'a [Channel] {
        &self.history.channels
    }

    pub fn coverage(self) -> Coverage<'a> {
        let Self { origin, scene, level, history, ticks, .. } = self;
        Coverage { origin, scene, level, history, ticks }
    }

    pub fn trail(self) -> Option<&'a Channel> {
        self.history.channel(self.scene.system().trail)
    }

    pub fn query(self, text: &str) -> Result<Query, Misread> {
        let mut parsed = Query::parse(text, self.channels(), &self.scene.clock);
        if let Err(misread) = &mut parsed {
            misread.may_be_absent &= self.channels_may_be_absent();
        }
        parsed
    }

    /// Whether another take of its system could have channels that it does not.
    pub fn channels_may_be_absent(self) -> bool {
        !self.scene.system().capabilities().channels_are_fixed
    }

    pub fn search(self, condition: &str) -> Result<Vec<RangeInclusive<usize>>> {
        let query = self.query(condition).map_err(|misread| misread.error)?;
        let mut runs = Vec::<RangeInclusive<usize>>::new();
        for tick in (0..=self.ticks).filter(|&tick| query.holds(self.channels(), tick)) {
            let earlier = runs.pop_if(|run| run.end() + 1 == tick);
            runs.push(earlier.map_or(tick, |run| *run.start())..=tick);
        }
        Ok(runs)
    }

    pub fn place_of(self, finding: &Finding) -> DVec3 {
        let own =
            self.history.channel(&finding.channel).filter(|it| it.kind == ChannelKind::Position);
        let owners = || self.history.channel(&format!("{}.position", finding.owner()));
        let channel = own.or_else(owners).or_else(|| self.trail());
        channel.map_or(DVec3::ZERO, |channel| channel.vector_at(finding.tick))
    }

    pub fn bands(self) -> Vec<String> {
        self.named_or_first(self.scene.system().bands, DEFAULT_BANDS, |kind| {
            matches!(kind, ChannelKind::State(_))
        })
    }

    pub fn plots(self) -> Vec<String> {
        let of_system = || {
            self.named_or_first(self.scene.system().plots, DEFAULT_PLOTS, |kind| {
                kind == ChannelKind::Number
            })
        };
        self.scene.view().plots.clone().unwrap_or_else(of_system)
    }

    fn named_or_first(
        self,
        named: &[&str],
        count: usize,
        is_wanted: fn(ChannelKind) -> bool,
    ) -> Vec<String> {
        if !named.is_empty() {
            return named.iter().map(|&name| name.to_owned()).collect();
        }
        let wanted = self.channels().iter().filter(|channel| is_wanted(channel.kind));
        wanted.take(count).map(|channel| channel.name.clone()).collect()
    }

    /// Its tick at the time of another's, or its last.
    pub fn tick_beside(self, other: Self, tick: usize) -> usize {
        self.scene.tick_at(other.scene.seconds_at(tick)).min(self.ticks)
    }
}
