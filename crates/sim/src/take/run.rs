//! Plays a take forwards, and keeps what is needed to come back to any tick.

use std::sync::Arc;
use std::time::{Duration, Instant};

use quarterstep_sdk::host::Runner;

use super::conditions::Conditions;
use super::keyframes::Keyframes;
use super::leader::{Led, with_leads};
use crate::detectors::{Detectors, Origin};
use crate::history::{Fault, History, Row};
use crate::{Error, Finding, Result};

/// Columns times ticks. At four bytes each, that is 2 GB.
pub(super) const MAX_NUMBERS: usize = 500_000_000;

#[derive(Clone)]
pub(crate) struct Run {
    pub keyframes: Keyframes,
    /// The state at the last tick, unless the take has stopped.
    head: Arc<dyn Runner>,
    pub ticks: usize,
    pub history: History,
    pub origin: Origin,
    detectors: Option<Arc<Detectors>>,
    pub stop: Option<Finding>,
}

/// Why a tick is the last.
enum Halt {
    NotFinite(Finding),
    /// In a sentence.
    Crash(String),
    /// The description or the scene does not fit the channels.
    Misfit(Error),
}

impl Run {
    /// Records tick 0. If channels can begin in a step it makes tick 1 too, since only then can the
    /// description be held against them.
    pub fn begin(conditions: &Conditions, start: Box<dyn Runner>, origin: Origin) -> Result<Self> {
        let mut runner = conditions.fork(&*start).map_err(Error::new)?;
        let head: Arc<dyn Runner> = start.into();
        let mut run = Self {
            keyframes: Keyframes::new(head.clone()),
            head,
            ticks: 0,
            history: History::default(),
            origin,
            detectors: None,
            stop: None,
        };
        let scene = &conditions.scene;
        let last =
            if scene.system().capabilities().channels_are_fixed { 0 } else { scene.ticks().min(1) };
        for tick in 0..=last {
            match run.make_tick(conditions, &mut *runner, tick, None) {
                Ok(()) => {}
                Err(Halt::Misfit(error)) => return Err(error),
                Err(Halt::Crash(message)) if tick == 0 => return Err(Error::new(message)),
                Err(halt) => {
                    run.halt(halt);
                    break;
                }
            }
        }
        run.head = runner.into();
        Ok(run)
    }

    pub fn advance_to(&mut self, conditions: &Conditions, last_tick: usize) {
        if self.ticks >= last_tick || self.stop.is_some() {
            return;
        }
        let mut runner = match conditions.fork(&*self.head) {
            Ok(runner) => runner,
            Err(message) => {
                self.ticks += 1;
                return self.halt(Halt::Crash(message));
            }
        };
        let ticks = self.ticks + 1..=last_tick;
        let head = self.head.clone();
        let made = with_leads(conditions, &*head, ticks.clone(), |leads| {
            for tick in ticks {
                self.ticks = tick;
                conditions.look_ahead(&mut *runner, tick..=last_tick, true).map_err(Halt::Crash)?;
                self.make_tick(conditions, &mut *runner, tick, leads.next())?;
            }
            Ok(())
        });
        match made {
            Ok(()) => self.head = runner.into(),
            Err(halt) => self.halt(halt),
        }
    }

    fn make_tick(
        &mut self,
        conditions: &Conditions,
        runner: &mut dyn Runner,
        tick: usize,
        led: Option<Led>,
    ) -> Result<(), Halt> {
        let system = conditions.scene.system();
        let origin = conditions.level.origin();
        self.ticks = tick;

        // A seek has no leader, so the leader's time counts towards the next keyframe too.
        let mut took = Duration::ZERO;
        if let Some((lead, time)) = led {
            runner.follow(lead);
            took = time;
        }

        let started = Instant::now();
        let mut row = Row::new(&mut self.history, system, tick, origin);
        conditions.advance(runner, tick, Some(&mut row), None).map_err(Halt::Crash)?;
        row.finish().map_err(|fault| match fault {
            Fault::NotFinite(finding) => Halt::NotFinite(finding),
            Fault::Mistake(message) => Halt::Crash(message),
        })?;
        took += started.elapsed();

        self.detect(conditions, tick).map_err(Halt::Misfit)?;
        if tick > 0 {
            system.guard(|| self.keyframes.offer(tick, took, runner)).map_err(Halt::Crash)?;
        }
        Ok(())
    }

    fn detect(&mut self, conditions: &Conditions, tick: usize) -> Result<()> {
        let scene = &conditions.scene;
        let has_its_channels = tick > 0 || scene.system().capabilities().channels_are_fixed;
        if !has_its_channels {
            return Ok(());
        }
        let detectors = match self.detectors.take() {
            Some(detectors) if !detectors.is_outdated(&self.history) => detectors,
            _ => {
                self.check_size(conditions)?;
                Arc::new(Detectors::bind(scene, &conditions.level, &self.history, self.origin)?)
            }
        };
        let level_time = |tick| conditions.level_time(tick);
        for finding in detectors.scan(&self.history, tick, &conditions.input, &level_time) {
            self.history.report(finding);
        }
        self.detectors = Some(detectors);
        Ok(())
    }

    fn check_size(&self, conditions: &Conditions) -> Result<()> {
        let columns = self.history.columns().count();
        let ticks = conditions.scene.ticks();
        if columns * ticks <= MAX_NUMBERS {
            return Ok(());
        }
        let message = format!(
            "{ticks} ticks of {columns} columns is over the limit of {MAX_NUMBERS} numbers"
        );
        Err(conditions.scene.error_at("duration", Error::new(message)))
    }

    fn halt(&mut self, halt: Halt) {
        self.stop = Some(match halt {
            Halt::NotFinite(finding) => finding,
            Halt::Crash(message) => self.history.crash(self.ticks, message),
            Halt::Misfit(error) => {
                self.history.crash(self.ticks, format!("The take cannot go on: {error}."))
            }
        });
    }

    /// The last tick that has a state.
    pub fn last_sound_tick(&self) -> usize {
        self.ticks.saturating_sub(self.stop.is_some().into())
    }

    /// Forgets all after `tick`, at which the state is `head`.
    pub fn rewind(&mut self, tick: usize, head: Box<dyn Runner>) {
        self.head = head.into();
        self.ticks = tick;
        self.stop.take_if(|stop| stop.tick > tick);
        self.keyframes.truncate(tick);
        self.history.truncate(tick);
        self.detectors = None;
    }
}
