//! A library, a game or a build command can do anything that its user can. So they run only in a trusted folder.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::whole_path;
use crate::Error;

/// What opening a scene would run, for the user to decide on.
#[derive(Clone, Debug, PartialEq)]
pub struct TrustRequest {
    pub folder: PathBuf,
    pub library: String,
    pub command: Vec<String>,
}

fn trusted() -> MutexGuard<'static, Vec<PathBuf>> {
    static TRUSTED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    TRUSTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets the scenes in a folder, and in the folders inside it, load libraries and run games and build commands
/// for as long as this program runs. A pack never may.
pub fn trust(folder: &Path) {
    trusted().push(whole_path(folder, "."));
}

pub(super) fn is_trusted(folder: &Path) -> bool {
    let folder = whole_path(folder, ".");
    trusted().iter().any(|known| folder.starts_with(known))
}

pub(super) fn refusal(folder: &Path, noun: &str) -> Error {
    Error::new(format!(
        "a {noun} runs only in a folder that you trust, and {} is not one; if you do, \
         pass --trust, or open the scene in the window, which asks",
        whole_path(folder, ".").display()
    ))
}

impl TrustRequest {
    /// `None` if the folder is trusted already.
    pub(crate) fn new(folder: &Path, library: &str, command: Vec<String>) -> Option<Self> {
        if is_trusted(folder) {
            return None;
        }
        Some(Self { folder: whole_path(folder, "."), library: library.to_owned(), command })
    }
}
