//! A native library as a system. None of its code runs in this process: see [`crate::worker`].

mod debugging;
mod printed;
mod process;
mod running;
mod watchdog;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;
use quarterstep_mechanics::collision::Capsule;
use quarterstep_sdk::host::{Factory, Runner};
use quarterstep_sdk::{Description, Error, Result, Start, Tick};
use serde_json::Value;

use crate::declaration::Declaration;
use process::Process;
pub(crate) use process::in_words;
pub(crate) use watchdog::Leash;

/// Where a library is.
pub struct Place {
    /// The file that the user builds.
    pub original: PathBuf,
    /// The copy that workers load. Windows locks a loaded file, and a build may replace it at any time.
    pub copy: PathBuf,
    /// Whatever keeps the copy on disk.
    pub keeper: Box<dyn Send + Sync>,
}

/// One build of a library, which has been seen to load.
pub struct Library {
    workers: Arc<Workers>,
    description: Description,
}

/// Each job takes an idle worker, or starts one. So there are as many as there are threads that ask.
struct Workers {
    /// It comes first, so that they end before the copy goes.
    idle: Mutex<Vec<Process>>,
    place: Place,
    declaration: Declaration,
    /// Its `state_size` and `state_version`.
    layout: (usize, u32),
}

impl Library {
    /// It runs the library's code, so the caller must know that the user trusts it.
    pub fn load(place: Place) -> Result<Self> {
        let (process, declaration, layout) = Process::start(&place)?;
        let description = declaration.description(&crate::system_name(&place.original))?;
        let workers = Workers { idle: Mutex::new(vec![process]), place, declaration, layout };
        Ok(Self { workers: Arc::new(workers), description })
    }
}

impl Workers {
    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A worker that holds the level with this number, which is that of `tick`.
    fn take(&self, level: u64, tick: &Tick) -> Result<Process> {
        let waiting = {
            let mut idle = self.idle();
            // One that was killed while it had nothing to do is no fault of the library's.
            idle.retain(Process::is_alive);
            let best = idle.iter().rposition(|process| process.holds(level));
            best.or(idle.len().checked_sub(1)).map(|index| idle.remove(index))
        };
        let mut process = match waiting {
            Some(process) => process,
            None => self.start()?,
        };
        process.hold(level, &tick.world)?;
        Ok(process)
    }

    fn start(&self) -> Result<Process> {
        let (process, _, layout) = Process::start(&self.place)?;
        if layout != self.layout {
            return Err(Error::new("it describes itself differently each time that it is loaded"));
        }
        Ok(process)
    }

    fn give_back(&self, process: Process) {
        self.idle().push(process);
    }
}

impl Factory for Library {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn begin(&self, params: &[(usize, Value)], start: &Start) -> Result<Box<dyn Runner>> {
        Ok(Box::new(running::Running::begin(&self.workers, params, start)?))
    }

    fn capsule(&self, _: &Value) -> Result<Capsule> {
        self.workers.declaration.body.capsule(Vec3::ZERO)
    }

    fn forget_processes(&self) {
        self.workers.idle().clear();
    }
}
