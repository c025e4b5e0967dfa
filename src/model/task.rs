//! One piece of work on another thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use quarterstep_sim::lab::Progress;
use quarterstep_sim::{Error, Result};

/// Called from another thread when it has something new for the window.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// It is idle, running or finished. Dropping it tells the work to stop.
pub struct Task<T> {
    running: Option<Running<T>>,
    outcome: Option<Result<T>>,
}

struct Running<T> {
    progress: Arc<Progress>,
    result: Receiver<Result<T>>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self { running: None, outcome: None }
    }
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Runs `work`, and turns a panic in it into an error.
pub(super) fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::new(format!("it crashed, which is a bug in Quarterstep: {cause}")))
    })
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(wake: &Wake, work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let (sender, result) = channel();
        let shared = progress.clone();
        let wake = wake.clone();
        std::thread::spawn(move || {
            if sender.send(contain(|| work(&shared))).is_ok() {
                wake();
            }
        });
        Self { running: Some(Running { progress, result }), outcome: None }
    }
}

impl<T> Task<T> {
    /// Work that could not even start.
    pub fn failed(error: Error) -> Self {
        Self { running: None, outcome: Some(Err(error)) }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// While it runs: how many takes are done, and the most that there will be.
    pub fn progress(&self) -> Option<(usize, usize)> {
        self.running.as_ref().map(|running| running.progress.count())
    }

    /// It is idle at once, whether or not the work is in a state to notice.
    pub fn stop(&mut self) {
        self.running = None;
    }

    pub fn answer(&self) -> Option<&T> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    pub fn error(&self) -> Option<&Error> {
        self.outcome.as_ref()?.as_ref().err()
    }

    /// Returns whether it has only now finished.
    pub fn poll(&mut self) -> bool {
        let Some(running) = &self.running else { return false };
        let Ok(outcome) = running.result.try_recv() else { return false };
        self.outcome = Some(outcome);
        self.running = None;
        true
    }

    /// Hands over the result once there is one, and is then idle.
    pub fn collect(&mut self) -> Option<Result<T>> {
        self.poll();
        self.outcome.take()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    #[test]
    fn a_panic_wakes_the_window_with_its_message() {
        let (woken, alarm) = channel();
        let wake: Wake = Arc::new(move || woken.send(()).unwrap());
        let mut task = Task::<()>::spawn(&wake, |_| panic!("out of cheese"));
        alarm.recv_timeout(PATIENCE).unwrap();
        let message = task.collect().unwrap().unwrap_err().to_string();
        assert!(message.contains("out of cheese"), "{message}");
        assert!(!task.is_running());
    }

    #[test]
    fn stopping_tells_the_work_and_leaves_no_outcome() {
        let (ended, end) = channel();
        let wake: Wake = Arc::new(|| ());
        let mut task = Task::spawn(&wake, move |progress| {
            while !progress.is_cancelled() {
                std::thread::sleep(Duration::from_millis(1));
            }
            ended.send(()).unwrap();
            Ok(())
        });
        task.stop();
        end.recv_timeout(PATIENCE).unwrap();
        assert!(task.collect().is_none());
    }
}
