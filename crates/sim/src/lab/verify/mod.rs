//! Whether a take really is a pure function of its scene: the same ticks, reached in different ways.

mod mismatch;

use std::fmt;
use std::sync::Arc;

use quarterstep_sdk::host::Runner;

use super::Progress;
use crate::code::Kind;
use crate::history::Snapshot;
use crate::take::{Conditions, Replayer};
use crate::{Error, Finding, Result, Scene, Take};
pub use mismatch::Mismatch;
use mismatch::crashed;

/// At how many ticks a saved state is tried.
const RESTARTS: usize = 3;

/// One way of reaching a tick again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Check {
    /// Each step is made twice, from two copies of one state.
    SteppedTwice,
    /// The whole take is played again from the start.
    Played,
    /// Each tick is reached from the keyframe before it, last keyframe first, as scrubbing does.
    Sought,
    /// Each step is made with its explanation, and is then drawn.
    Explained,
    /// The take goes on from a saved state, as after "Start from here".
    Restored,
}

/// How each check came out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// The last tick that was compared.
    pub ticks: usize,
    /// Each check that was made, and where it first parted from the take, if it did.
    pub checks: Vec<(Check, Option<Mismatch>)>,
    /// Each that could not be made, and why.
    pub skipped: Vec<(Check, String)>,
    /// Why the take ends early, if it does. Nothing after that was checked.
    pub stop: Option<Finding>,
}

impl Verification {
    /// The mismatch at the earliest tick.
    pub fn first_mismatch(&self) -> Option<(Check, &Mismatch)> {
        let all =
            self.checks.iter().filter_map(|(check, mismatch)| Some((*check, mismatch.as_ref()?)));
        all.min_by_key(|(_, mismatch)| mismatch.tick)
    }
}

impl Check {
    /// What a mismatch in it most likely means.
    pub fn likely_cause(self) -> &'static str {
        match self {
            Self::SteppedTwice => {
                "A step reads something that a clone does not copy: a static, a thread-local, a shared Arc<Mutex>, \
                 the clock, or random numbers that do not come from `cx.random()`."
            }
            Self::Played => {
                "The start or a step reads something from outside the scene: a static, the clock, a file, \
                 or the order of a HashMap."
            }
            Self::Sought => {
                "Copies of the state share something that changes, so scrubbing shows ticks that were never played."
            }
            Self::Explained => {
                "Code that runs only while a tick is explained or drawn changes the state, or uses `cx.random()`."
            }
            Self::Restored => {
                "`save` leaves out part of the state, or `new` does not put all of it back."
            }
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SteppedTwice => "stepped twice from one state",
            Self::Played => "played again",
            Self::Sought => "sought from keyframes",
            Self::Explained => "explained",
            Self::Restored => "restored from a saved state",
        })
    }
}

/// Simulates a scene, and then makes every [`Check`] of it.
pub fn verify(scene: &Arc<Scene>, progress: &Progress) -> Result<Verification> {
    if let Some(cause) = scene.system().why_not_rerun() {
        return Err(Error::new(cause));
    }
    progress.expect(6);
    let take = Take::simulate_unless(scene, || progress.is_cancelled())?;
    progress.advance();
    let Replayer { conditions, run } = take.replayer();
    let verifier = Verifier { take: &take, conditions, last: run.last_sound_tick(), progress };
    let mut verification = Verification {
        ticks: verifier.last,
        checks: Vec::new(),
        skipped: Vec::new(),
        stop: take.stopped_by().cloned(),
    };
    for check in
        [Check::SteppedTwice, Check::Played, Check::Sought, Check::Explained, Check::Restored]
    {
        match verifier.why_not(check) {
            Some(reason) => verification.skipped.push((check, reason)),
            None => verification.checks.push((check, verifier.make(check)?)),
        }
        progress.advance();
    }
    Ok(verification)
}

struct Verifier<'a> {
    take: &'a Take,
    conditions: &'a Conditions,
    /// The last tick that has a state.
    last: usize,
    progress: &'a Progress,
}

impl Verifier<'_> {
    fn why_not(&self, check: Check) -> Option<String> {
        // A game's ticks are kept as it sent them, so these checks could not fail.
        let is_game = self.conditions.scene.system().guest() == Some(Kind::Game);
        let reason = match check {
            Check::SteppedTwice if is_game => "a game's state cannot be copied",
            Check::Sought if is_game => "scrubbing a game shows the ticks that it sent",
            Check::Explained if is_game => "a game sends its steps with every tick",
            Check::Restored if is_game => "a game can only be run from its start",
            Check::Restored => return self.why_not_restored(),
            Check::SteppedTwice | Check::Played | Check::Sought | Check::Explained => return None,
        };
        Some(reason.to_owned())
    }

    fn make(&self, check: Check) -> Result<Option<Mismatch>> {
        // A pointer in a library's state is good only in the process that made it.
        self.conditions.scene.factory().forget_processes();
        let made = match check {
            Check::SteppedTwice => self.step_twice(self.conditions.begin()?),
            Check::Played => {
                self.follow(self.conditions, self.conditions.begin()?, 0, 0..=self.last, false)
            }
            Check::Sought => self.seek(),
            Check::Explained => {
                self.follow(self.conditions, self.conditions.begin()?, 0, 0..=self.last, true)
            }
            Check::Restored => self.restore()?,
        };
        if self.progress.is_cancelled() {
            return Err(Error::new("it was cancelled"));
        }
        Ok(made.err())
    }

    fn step_twice(&self, mut runner: Box<dyn Runner>) -> Result<(), Mismatch> {
        let system = self.conditions.scene.system();
        for tick in (1..=self.last).take_while(|_| !self.progress.is_cancelled()) {
            let mut copy = self.conditions.fork(&*runner).map_err(|crash| crashed(tick, crash))?;
            let step = |runner: &mut dyn Runner| {
                let mut snapshot = Snapshot::default();
                self.conditions.advance(runner, tick, Some(&mut snapshot), None)?;
                let state = system.guard(|| runner.save())?.and_then(Result::ok);
                Ok((snapshot, state.unwrap_or_default()))
            };
            let (first, first_state) = step(&mut *runner).map_err(|crash| crashed(tick, crash))?;
            let (second, second_state) = step(&mut *copy).map_err(|crash| crashed(tick, crash))?;
            mismatch::snapshots(self.take, tick, &first, &second)?;
            // A library's state is bytes, some of which are padding that may hold anything.
            if system.guest() != Some(Kind::Library) {
                mismatch::states(tick, "state", &first_state, &second_state)?;
            }
        }
        Ok(())
    }

    /// Goes backwards, since state that copies share is then not what it was when they were made.
    fn seek(&self) -> Result<(), Mismatch> {
        let keyframes = &self.take.replayer().run.keyframes;
        let mut earliest = Ok(());
        let mut end = self.last;
        for from in keyframes.ticks().into_iter().rev() {
            let runner = self
                .conditions
                .fork(keyframes.before(from).1)
                .map_err(|crash| crashed(from, crash))?;
            earliest = self.follow(self.conditions, runner, 0, from + 1..=end, false).and(earliest);
            end = from;
        }
        earliest
    }

    fn restarts(&self) -> impl Iterator<Item = usize> {
        (1..=RESTARTS).map(|part| self.last * part / (RESTARTS + 1))
    }

    /// A state that can be saved at first may grow into one that cannot.
    fn why_not_restored(&self) -> Option<String> {
        let refusal = |tick| self.take.scene().with(self.take.start_from(tick)).err();
        self.restarts().find_map(refusal).map(|error| error.message)
    }

    fn restore(&self) -> Result<Result<(), Mismatch>> {
        for from in self.restarts() {
            let scene = self.take.scene().with(self.take.start_from(from))?;
            let conditions = Conditions::new(&scene, scene.level()?);
            let followed = match conditions.begin() {
                Ok(runner) => self.follow(&conditions, runner, from, 1..=self.last - from, false),
                Err(error) => Err(crashed(from, error.message)),
            };
            if followed.is_err() {
                return Ok(followed);
            }
        }
        Ok(Ok(()))
    }

    /// Makes `ticks`, and holds each against the take's own, which comes `offset` later.
    fn follow(
        &self,
        conditions: &Conditions,
        mut runner: Box<dyn Runner>,
        offset: usize,
        ticks: std::ops::RangeInclusive<usize>,
        is_explained: bool,
    ) -> Result<(), Mismatch> {
        for tick in ticks.take_while(|_| !self.progress.is_cancelled()) {
            let mut snapshot = Snapshot::default();
            let mut explanation =
                is_explained.then(|| conditions.empty_explanation(conditions.scene.view().focus));
            let mut made =
                conditions.advance(&mut *runner, tick, Some(&mut snapshot), explanation.as_mut());
            if let Some(out) = &mut explanation
                && made.is_ok()
            {
                made = conditions.draw(&*runner, tick, out);
            }
            made.map_err(|crash| crashed(offset + tick, crash))?;
            mismatch::with_take(self.take, offset + tick, &snapshot)?;
        }
        Ok(())
    }
}
