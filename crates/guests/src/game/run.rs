//! One run of a game, from its start. All the states of a take share it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use quarterstep_sdk::{Error, Result};
use serde_json::Value;

use super::launcher::Launcher;
use super::link::{Link, Message, START_PATIENCE, TICK_PATIENCE};
use crate::recording::Reel;

/// A take does not say when it is whole, so a process that has had no work for this long is ended.
const IDLE: Duration = Duration::from_secs(2);
/// With more input than this on its way, each side could end up waiting for the other to read.
const MOST_BYTES_AHEAD: usize = 16 << 10;

pub struct Run {
    pub reel: Arc<Reel>,
    /// Of each step so far, and of those that have been asked for.
    inputs: Mutex<Vec<Arc<[u8]>>>,
    game: Mutex<State>,
    job: Arc<Job>,
}

pub struct Job {
    pub launcher: Arc<Launcher>,
    pub rate: u32,
    pub facts: Value,
}

enum State {
    /// With how many inputs it has been sent.
    Running(Link, usize),
    Ended,
    Failed(Error),
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn end_when_idle(run: &Weak<Run>) {
    let mut last_seen = 0;
    loop {
        std::thread::sleep(IDLE);
        let Some(run) = run.upgrade() else { return };
        let mut game = lock(&run.game);
        let State::Running(..) = *game else { return };
        let frames = run.reel.frames();
        if frames == last_seen {
            *game = State::Ended;
        }
        last_seen = frames;
    }
}

fn as_bytes(held: &[f32]) -> Vec<u8> {
    held.iter().flat_map(|number| number.to_le_bytes()).collect()
}

impl Run {
    /// It has tick 0, and the ticks that `inputs` lead to.
    pub fn start(job: &Arc<Job>, inputs: Vec<Arc<[u8]>>) -> Result<Arc<Self>> {
        let (link, reel) = job.launcher.headless(job.rate, &job.facts)?;
        let last = inputs.len();
        let game = Mutex::new(State::Running(link, 0));
        let run = Arc::new(Self { reel, inputs: Mutex::new(inputs), game, job: job.clone() });
        run.wait_for(last)?;
        let weak = Arc::downgrade(&run);
        std::thread::spawn(move || end_when_idle(&weak));
        Ok(run)
    }

    /// The last tick whose input it has.
    pub fn planned(&self) -> usize {
        lock(&self.inputs).len()
    }

    /// Notes the input of the step to `tick`. Returns false if this run has had another there.
    pub fn plan(&self, tick: usize, held: &[f32]) -> bool {
        let held = as_bytes(held);
        let mut inputs = lock(&self.inputs);
        if tick == inputs.len() + 1 {
            let same = inputs.last().filter(|last| ***last == *held).cloned();
            inputs.push(same.unwrap_or_else(|| held.into()));
            return true;
        }
        inputs.get(tick - 1).is_some_and(|known| **known == *held)
    }

    /// Another run, on the same input up to `tick`. A game has no state that can be copied.
    pub fn again(&self, tick: usize) -> Result<Arc<Self>> {
        let inputs = lock(&self.inputs).iter().take(tick).cloned().collect();
        Self::start(&self.job, inputs)
    }

    /// Returns false if its process was ended before it got there.
    pub fn wait_for(&self, tick: usize) -> Result<bool> {
        // Scrubbing must not wait for the lock while a later tick is being made.
        if self.reel.frames() > tick {
            return Ok(true);
        }
        let mut game = lock(&self.game);
        while self.reel.frames() <= tick {
            match &mut *game {
                State::Ended => return Ok(false),
                State::Failed(error) => return Err(error.clone()),
                State::Running(link, sent) => {
                    if let Err(error) = self.next_frame(link, sent) {
                        *game = State::Failed(error);
                    }
                }
            }
        }
        Ok(true)
    }

    fn next_frame(&self, link: &mut Link, sent: &mut usize) -> Result<()> {
        let frames = self.reel.frames();
        if *sent <= frames {
            let inputs = lock(&self.inputs);
            let most = MOST_BYTES_AHEAD / (4 + inputs.first().map_or(0, |held| held.len())) + 1;
            let unsent: Vec<_> = inputs[*sent..].iter().take(most).cloned().collect();
            drop(inputs);
            *sent += unsent.len();
            link.send(unsent.iter().map(|held| &**held));
        }
        // The first frames may still be loading.
        let patience = if frames <= 1 { START_PATIENCE } else { TICK_PATIENCE };
        match link.receive(&self.reel, patience)? {
            Message::Quit => Err(Error::new("the game quit")),
            Message::Frame | Message::Survey(_) | Message::Held(_) => Ok(()),
        }
    }
}
