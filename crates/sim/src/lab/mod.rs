//! Questions that take many takes to answer. They run on all cores, and no answer depends on how
//! many there are.

mod evolution;
mod hunt;
mod margin;
mod pull;
mod sensitivity;
mod shard;
mod sweep;
mod tune;
mod verify;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use serde_json::Value;

use crate::fields::Range;
pub use crate::scene::Difference;
pub use crate::take::Comparison;
use crate::{Edit, Error, Level, Result, Scene, Take};
pub use hunt::{Catch, Hunt};
pub use pull::{Goal, Pull, Pulled, Spot};
pub use sensitivity::{Influence, sensitivity};
pub use shard::{Part, Shard};
pub use sweep::{Axis, Cell, Sweep};
pub use tune::{Tune, Tuned};
pub use verify::{Check, Mismatch, Verification, verify};

/// Shared between a job and whoever watches it.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    /// How many takes are done, and the most that there will be.
    pub fn count(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// Makes the job stop soon, with an error.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether it has been told to.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    fn expect(&self, takes: usize) {
        self.total.fetch_add(takes, Relaxed);
    }
}

/// A scene whose level is built once, for all the takes that leave it alone.
struct Bench<'a> {
    scene: &'a Arc<Scene>,
    level: Arc<Level>,
    progress: &'a Progress,
}

impl<'a> Bench<'a> {
    fn new(scene: &'a Arc<Scene>, progress: &'a Progress) -> Result<Self> {
        if let Some(cause) = scene.system().why_not_rerun() {
            return Err(Error::new(cause));
        }
        Ok(Self { scene, level: scene.level()?, progress })
    }

    fn run(&self, edit: Edit) -> Result<Take> {
        self.simulate(&self.scene.with(edit)?)
    }

    fn simulate(&self, scene: &Arc<Scene>) -> Result<Take> {
        let take = Take::simulate_unless(scene, || self.progress.is_cancelled());
        self.progress.advance();
        take
    }
}

/// A number as a person would type it: whole if it must be, and else to so many figures.
fn tidy(number: f64, range: Range, figures: usize) -> Value {
    let rounded = format!("{number:.*e}", figures - 1).parse().unwrap_or(number) + 0.0;
    if range.whole { (number.round() as i64).into() } else { rounded.into() }
}
