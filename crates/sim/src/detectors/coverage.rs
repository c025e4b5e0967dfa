//! What the detectors can tell of a take that a game logged. It has only places to go by.

use quarterstep_sdk::Watched;
use quarterstep_sdk::findings::{
    CRASH, FELL_OUT, NON_FINITE, OSCILLATION, PENETRATION, POP, TUNNELLING,
};

use crate::history::{History, Query};
use crate::{Channel, ChannelKind, Level, Scene};

/// A pop is told from this many ticks in a row.
const FEWEST_TICKS: usize = 4;
/// How many channels a caveat names.
const MOST_NAMED: usize = 3;

/// Where a take's channels came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A system that was run, with all that it declares.
    Simulated,
    Recording,
    /// A log of a port of the scene's system, which has only some of that system's channels.
    Trace,
}

/// A trace's one body: the system's trail, with what of its declaration needs no other channel.
pub(super) fn body_of_trace(scene: &Scene, history: &History) -> Watched {
    let system = scene.system();
    let own = system.description.watched.iter().find(|it| it.position == system.trail);
    let mut body = Watched::at(system.trail);
    body.solid = own.and_then(|own| own.solid);
    let can_be_told = |text: &&str| Query::parse(text, &history.channels, &scene.clock).is_ok();
    body.jumps = own.and_then(|own| own.jumps).filter(can_be_told);
    body
}

/// What was looked at in one take.
#[derive(Clone, Copy)]
pub(crate) struct Coverage<'a> {
    pub origin: Origin,
    pub scene: &'a Scene,
    pub level: &'a Level,
    pub history: &'a History,
    /// The last.
    pub ticks: usize,
}

impl Coverage<'_> {
    fn has_motion(self, channel: &Channel) -> bool {
        let mut from = 0;
        for gap in channel.columns[0].gaps() {
            if gap.start - from >= FEWEST_TICKS {
                return true;
            }
            from = gap.end;
        }
        (self.ticks + 1).saturating_sub(from) >= FEWEST_TICKS
    }

    fn bodies(&self) -> impl Iterator<Item = &Channel> {
        let trail = self.scene.system().trail;
        let is_body = move |it: &&Channel| it.name == trail || it.name.ends_with(".position");
        self.history.channels.iter().filter(|it| it.kind == ChannelKind::Position).filter(is_body)
    }

    /// Whether there being no finding of this kind means that it did not happen.
    pub fn includes(self, kind: &str) -> bool {
        if self.origin == Origin::Simulated {
            return true;
        }
        let moves = || self.bodies().any(|body| self.has_motion(body));
        let is_solid = || {
            self.origin == Origin::Recording
                || body_of_trace(self.scene, self.history).solid.is_some()
        };
        match kind {
            CRASH | NON_FINITE => true,
            OSCILLATION | POP => moves(),
            FELL_OUT => moves() && !self.level.is_empty(),
            TUNNELLING => moves() && !self.level.is_empty() && is_solid(),
            PENETRATION => self.history.channel(PENETRATION).is_some(),
            _ => self.origin == Origin::Recording && self.scene.system().findings.contains(&kind),
        }
    }

    /// What was not checked, each in a sentence.
    pub fn caveats(self) -> Vec<String> {
        let mut caveats = Vec::new();
        if self.origin == Origin::Simulated {
            return caveats;
        }
        if self.origin == Origin::Trace {
            let kinds = self.scene.system().kinds_of_finding();
            let kinds =
                kinds.filter(|kind| ![CRASH, NON_FINITE].contains(kind) && self.includes(kind));
            let kinds = kinds.collect::<Vec<_>>().join(", ").replace('_', " ");
            caveats.push(if kinds.is_empty() {
                "The trace is not checked.".to_owned()
            } else {
                format!("A trace has no states or input, so it is checked only for: {kinds}.")
            });
            return caveats;
        }

        let is_fleeting = |body: &&Channel| !self.has_motion(body);
        let is_ever_there =
            |body: &&Channel| body.columns[0].gaps().first() != Some(&(0..self.ticks + 1));
        let fleeting: Vec<_> = self.bodies().filter(is_fleeting).filter(is_ever_there).collect();
        if !fleeting.is_empty() {
            let named = fleeting.iter().take(MOST_NAMED).map(|body| format!("`{}`", body.name));
            let mut names = named.collect::<Vec<_>>().join(", ");
            if fleeting.len() > MOST_NAMED {
                names += &format!(" and {} more", fleeting.len() - MOST_NAMED);
            }
            caveats.push(format!(
                "Not checked, having no value on {FEWEST_TICKS} frames in a row: {names}."
            ));
        }
        if self.includes(POP) && self.level.is_empty() {
            caveats.push("Tunnelling and falls are not checked: there is no level.".to_owned());
        }
        caveats
    }
}
