//! A worker that replays one tick once a debugger has attached.

use std::sync::{Arc, Mutex, PoisonError};

use quarterstep_sdk::Result;
use quarterstep_sdk::host::Debuggee;

use super::Workers;
use super::process::{Process, TICK_PATIENCE};
use super::watchdog::Leash;
use crate::protocol::{Job, Request};

pub(super) struct Waiting {
    process: Mutex<Process>,
    leash: Arc<Leash>,
    /// It keeps the copy of the library on disk, where the debugger reads its symbols.
    _workers: Arc<Workers>,
}

impl Waiting {
    /// Returns once the worker has loaded the state, and has nothing left to do but the tick itself.
    pub fn begin(mut process: Process, job: Job, workers: &Arc<Workers>) -> Result<Self> {
        process.send(&Request::Job(Job { waits_for_debugger: true, ..job }))?;
        process.receive(Some(TICK_PATIENCE), |_| Ok(()))?;
        let leash = process.leash.clone();
        Ok(Self { process: Mutex::new(process), leash, _workers: workers.clone() })
    }
}

impl Debuggee for Waiting {
    fn process_id(&self) -> u32 {
        self.leash.process_id()
    }

    fn wait(&self) -> Result<()> {
        let mut process = self.process.lock().unwrap_or_else(PoisonError::into_inner);
        process.receive(None, |_| Ok(()))
    }

    fn stop(&self) {
        self.leash.kill();
    }
}
