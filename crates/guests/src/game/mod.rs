//! A Godot game, as a system.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quarterstep_sdk::host::Factory;
use quarterstep_sdk::{Error, Result};

/// A game as its files were at one moment.
pub struct Game {
    pub factory: Arc<dyn Factory>,
    /// A hash of those files.
    pub fingerprint: u64,
}

impl Game {
    /// Returns the files whose change makes a new version, and the game.
    pub fn load(project_file: &Path) -> (Vec<PathBuf>, Result<Self>) {
        (vec![project_file.to_owned()], Err(Error::new("a Godot game cannot be opened yet")))
    }
}
