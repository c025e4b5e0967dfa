//! Follows a step through a whole take. Every tick has to be explained, so it is done on other threads.

use std::sync::Arc;

use quarterstep_sim::explain::Step;
use quarterstep_sim::lab::Progress;
use quarterstep_sim::{Channel, Error, Result, Take};
use rayon::prelude::*;

use super::{Filter, StepPath};
use crate::model::task::{Task, Wake};

/// A step of one actor.
#[derive(Clone)]
struct Followed {
    path: StepPath,
    focus: usize,
}

/// One of a step's values, as a channel.
struct Traced {
    name: String,
    step: Followed,
    value: &'static str,
    /// The take that it is of, or is being made for.
    take: Option<Arc<Take>>,
    channel: Option<Channel>,
    task: Task<Channel>,
}

pub struct Tracing {
    traced: Vec<Traced>,
    search: Task<usize>,
    wake: Wake,
}

impl Followed {
    fn read<T>(
        &self,
        take: &Take,
        tick: usize,
        progress: &Progress,
        read: impl Fn(&Step) -> Option<T>,
    ) -> Option<T> {
        if progress.is_cancelled() {
            return None;
        }
        let explanation = take.explain_actor(tick, self.focus);
        read(&explanation.steps[self.path.find(&explanation)?])
    }
}

impl Tracing {
    pub fn new(wake: Wake) -> Self {
        Self { traced: Vec::new(), search: Task::default(), wake }
    }

    pub fn plot(&mut self, path: StepPath, focus: usize, label: &str, value: &'static str) {
        let is_it =
            |it: &Traced| it.step.path == path && it.step.focus == focus && it.value == value;
        if self.traced.iter().any(is_it) {
            return;
        }
        let plain = format!("{label}: {value}");
        let mut names =
            [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain} ({number})")));
        let name = names.find(|name| self.names().all(|own| own != name)).unwrap_or_default();
        let step = Followed { path, focus };
        self.traced.push(Traced {
            name,
            step,
            value,
            take: None,
            channel: None,
            task: Task::default(),
        });
    }

    pub fn forget(&mut self, name: &str) {
        self.traced.retain(|traced| traced.name != name);
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.traced.iter().map(|traced| traced.name.as_str())
    }

    /// `None` while it is being made for the newest take.
    pub fn channel(&self, name: &str) -> Option<&Channel> {
        self.traced.iter().find(|traced| traced.name == name)?.channel.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.search.is_running() || self.traced.iter().any(|traced| traced.task.is_running())
    }

    /// Looks from the tick after `from` to the end, and then from the start.
    pub fn find_next(
        &mut self,
        path: StepPath,
        focus: usize,
        condition: &str,
        take: Arc<Take>,
        from: usize,
    ) {
        let step = Followed { path, focus };
        let filter = Filter::parse(condition);
        let refusal =
            Error::new(format!("On no other tick does this step have \"{}\".", condition.trim()));
        self.search = Task::spawn(&self.wake, move |progress| {
            let admits = |step: &Step| Some(filter.admits(step));
            let mut ticks = (from + 1..=take.ticks()).chain(0..from);
            ticks
                .find(|&tick| step.read(&take, tick, progress, admits) == Some(true))
                .ok_or(refusal)
        });
    }

    /// The tick that a search has just found.
    pub fn found(&mut self) -> Option<Result<usize>> {
        self.search.collect()
    }

    /// Keeps the plots up with the take, once that has stopped changing.
    pub fn follow(&mut self, take: &Arc<Take>, is_settled: bool) {
        for traced in &mut self.traced {
            if !traced.take.as_ref().is_some_and(|own| Arc::ptr_eq(own, take)) {
                traced.channel = None;
                traced.task.stop();
                traced.take = None;
                if is_settled {
                    traced.begin(take.clone(), &self.wake);
                }
            }
            if let Some(result) = traced.task.collect() {
                traced.channel = result.ok();
            }
        }
    }
}

impl Traced {
    fn begin(&mut self, take: Arc<Take>, wake: &Wake) {
        self.take = Some(take.clone());
        let step = self.step.clone();
        let name = self.name.clone();
        let value = self.value;
        self.task = Task::spawn(wake, move |progress| {
            let number = |tick| step.read(&take, tick, progress, |it| Filter::number_of(it, value));
            let numbers: Vec<_> = (0..=take.ticks()).into_par_iter().map(number).collect();
            Ok(Channel::of_numbers(&name, &numbers))
        });
    }
}
