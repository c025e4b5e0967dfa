//! "Debug this tick": a worker that waits for the user's debugger, while the window goes on.

use std::sync::Arc;

use quarterstep_sim::code::Debuggee;

use crate::model::{Session, Task, Wake};
use crate::panels::code::DebugNews;

#[derive(Default)]
pub struct Debugging {
    pub news: Option<DebugNews>,
    tick: usize,
    starting: Task<Arc<dyn Debuggee>>,
    waiting: Task<()>,
    worker: Option<Arc<dyn Debuggee>>,
}

impl Debugging {
    pub fn start(&mut self, session: &mut Session, wake: &Wake) {
        self.stop();
        let take = session.shared_take();
        let tick = session.tick();
        session.seek(tick);
        self.tick = tick;
        self.starting = Task::spawn(wake, move |_| take.debug(tick).map(Arc::from));
        self.news = Some(DebugNews::Starting);
    }

    pub fn stop(&mut self) {
        if let Some(worker) = self.worker.take() {
            worker.stop();
        }
        self.starting.stop();
        self.waiting.stop();
        self.news = None;
    }

    pub fn poll(&mut self, wake: &Wake) {
        let tick = self.tick;
        match self.starting.collect() {
            Some(Ok(worker)) => {
                self.news = Some(DebugNews::Waiting { process: worker.process_id(), tick });
                self.worker = Some(worker.clone());
                self.waiting = Task::spawn(wake, move |_| worker.wait());
            }
            Some(Err(error)) => {
                self.news = Some(DebugNews::Ended(format!("Not started: {error}.")))
            }
            None => {}
        }
        if let Some(outcome) = self.waiting.collect() {
            // Dropping a worker waits for its end, which a debugger that still holds it can put off.
            let worker = self.worker.take();
            std::thread::spawn(move || drop(worker));
            self.news = Some(DebugNews::Ended(match outcome {
                Ok(()) => format!("Tick {tick} has been made under the debugger."),
                Err(error) => format!("Tick {tick} did not finish: {error}."),
            }));
        }
    }
}

impl Drop for Debugging {
    fn drop(&mut self) {
        self.stop();
    }
}
