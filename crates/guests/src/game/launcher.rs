//! Starts a game's processes. Loading is most of a short take's time, so one is kept ready.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quarterstep_sdk::{Error, Result};
use serde_json::Value;

use super::link::{self, Link, Started};
use super::process::godot;
use super::project::Project;
use crate::recording::{Reel, wire};

/// A folder that a game may fill.
pub struct Scratch {
    pub folder: PathBuf,
    /// Whatever removes it when it is dropped.
    pub keeper: Box<dyn Send + Sync>,
}

pub struct Launcher {
    pub project: Project,
    /// `None` is the main scene.
    pub scene: Option<String>,
    pub scratch: Scratch,
}

struct Spare {
    /// Its launcher's scratch folder, which no other has, and its scene and its rate.
    purpose: (PathBuf, Option<String>, u32),
    started: Started,
}

/// There is one for the whole program, since undo and ghosts keep many versions of a game.
fn spare() -> MutexGuard<'static, Option<Spare>> {
    static SPARE: Mutex<Option<Spare>> = Mutex::new(None);
    SPARE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Launcher {
    /// Gives a job to a process with no window, and starts another for the next job.
    pub fn headless(&self, rate: u32, job: &Value) -> Result<(Link, Arc<Reel>)> {
        let purpose = (self.scratch.folder.clone(), self.scene.clone(), rate);
        let fits = |it: &Spare| it.purpose == purpose && it.started.is_alive();
        let ready = spare().take().filter(fits);
        let started = match ready {
            Some(spare) => spare.started,
            None => self.start(rate, false)?,
        };
        *spare() = Some(Spare { purpose, started: self.start(rate, false)? });
        self.begin(started, job)
    }

    pub fn in_window(&self, rate: u32, job: &Value) -> Result<(Link, Arc<Reel>)> {
        self.begin(self.start(rate, true)?, job)
    }

    fn start(&self, rate: u32, has_window: bool) -> Result<Started> {
        let mut command = godot();
        command.arg("--path").arg(&self.project.folder);
        command.args(["--disable-crash-handler", "--fixed-fps", &rate.to_string()]);
        if !has_window {
            command.arg("--headless");
        }
        command.args(&self.scene);
        Started::new(command, &self.scratch.folder)
    }

    fn begin(&self, started: Started, job: &Value) -> Result<(Link, Arc<Reel>)> {
        let (mut link, version) = started.connect()?;
        if version < link::VERSION {
            return Err(self.project.needs_add_on("the game's add-on is out of date"));
        }
        if version > link::VERSION {
            return Err(Error::new("the game's add-on needs a newer Quarterstep"));
        }
        link.send([job.to_string().as_bytes()]);
        let reel = Reel::in_memory();
        reel.append(&wire::opening())?;
        Ok((link, Arc::new(reel)))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        spare().take_if(|spare| spare.purpose.0 == self.scratch.folder);
    }
}
