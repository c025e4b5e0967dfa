//! Ends a worker that keeps the app waiting. The app's read then fails, as it does after a crash.

use std::process::{Child, ExitStatus};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

/// Waits are counted in these, and not by the clock, which runs on while a laptop sleeps.
const POLL: Duration = Duration::from_millis(100);

/// Lets any thread end a worker.
pub struct Leash {
    id: u32,
    child: Mutex<Child>,
    /// Once it has been waited for, its number may be another process's.
    has_ended: AtomicBool,
}

impl Leash {
    pub fn new(child: Child) -> Self {
        Self { id: child.id(), child: Mutex::new(child), has_ended: AtomicBool::new(false) }
    }

    pub fn process_id(&self) -> u32 {
        self.id
    }

    pub fn is_alive(&self) -> bool {
        let mut child = self.child.lock().unwrap_or_else(PoisonError::into_inner);
        let is_alive = matches!(child.try_wait(), Ok(None));
        self.has_ended.fetch_or(!is_alive, SeqCst);
        is_alive
    }

    /// Ends it without waiting, which a debugger that holds it could make long.
    pub fn kill(&self) {
        if self.has_ended.load(SeqCst) {
            return;
        }
        #[cfg(unix)]
        #[expect(unsafe_code, reason = "the standard library cannot signal a group")]
        // SAFETY: it takes no pointer, and the group is the worker's own.
        unsafe {
            libc::kill(-(self.id as i32), libc::SIGKILL);
        }
        if let Ok(mut child) = self.child.try_lock() {
            _ = child.kill();
        }
    }

    /// If it has ended already, this tells how.
    pub fn end(&self) -> Option<ExitStatus> {
        self.kill();
        let status = self.child.lock().unwrap_or_else(PoisonError::into_inner).wait();
        self.has_ended.store(true, SeqCst);
        status.ok()
    }
}

#[derive(Default)]
struct Shared {
    /// Counts the waits, so that two of one length are told apart.
    wait: AtomicU64,
    /// How many polls this wait may last, or 0 if nobody waits.
    allowed: AtomicU64,
    is_asleep: AtomicBool,
    has_bitten: AtomicBool,
    is_dropped: AtomicBool,
}

pub struct Watchdog {
    shared: Arc<Shared>,
    thread: Thread,
}

impl Watchdog {
    pub fn new(leash: Arc<Leash>) -> Self {
        let shared = Arc::new(Shared::default());
        let own = shared.clone();
        let thread = thread::spawn(move || watch(&own, &leash)).thread().clone();
        Self { shared, thread }
    }

    /// Begins a wait, or with `None` ends one. It is called for every tick, so it seldom wakes the thread.
    pub fn arm(&self, patience: Option<Duration>) {
        let polls = patience.map_or(0, |patience| patience.as_millis() / POLL.as_millis());
        self.shared.wait.fetch_add(1, SeqCst);
        self.shared.allowed.store(polls as u64, SeqCst);
        if polls > 0 && self.shared.is_asleep.swap(false, SeqCst) {
            self.thread.unpark();
        }
    }

    pub fn has_bitten(&self) -> bool {
        self.shared.has_bitten.load(SeqCst)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.shared.is_dropped.store(true, SeqCst);
        self.thread.unpark();
    }
}

fn watch(shared: &Shared, leash: &Leash) {
    let mut last_wait = 0;
    let mut polls = 0;
    while !shared.is_dropped.load(SeqCst) {
        thread::sleep(POLL);
        let wait = shared.wait.load(SeqCst);
        polls = if wait == last_wait { polls + 1 } else { 0 };
        last_wait = wait;

        // It says that it sleeps before it looks, so a wait that begins in between still wakes it.
        shared.is_asleep.store(true, SeqCst);
        let allowed = shared.allowed.load(SeqCst);
        if allowed == 0 {
            thread::park();
        } else if polls >= allowed && shared.wait.load(SeqCst) == wait {
            shared.has_bitten.store(true, SeqCst);
            return leash.kill();
        }
        shared.is_asleep.store(false, SeqCst);
    }
}
