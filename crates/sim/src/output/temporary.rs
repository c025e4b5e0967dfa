//! Temporary files and folders, which are listed so that an interrupted program can remove them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const PREFIX: &str = ".quarterstep-";

fn listed() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static LISTED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    LISTED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove(path: &Path) {
    // Another thread may be adding a file to a folder, which fails one pass.
    for _ in 0..5 {
        let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        if removed.is_ok() || !path.exists() {
            return;
        }
    }
}

/// Removes every temporary file and folder, when the program has no more use for any.
#[doc(hidden)]
pub fn remove_temporaries() {
    listed().iter().for_each(|path| remove(path));
}

/// Removes every temporary file and folder, and ends the program. It is for a Ctrl+C handler.
pub fn exit_cleanly(code: i32) -> ! {
    // The list stays locked, so that no other thread makes a new one meanwhile.
    let listed = listed();
    listed.iter().for_each(|path| remove(path));
    std::process::exit(code)
}

#[derive(Debug)]
struct Entry(PathBuf);

impl Drop for Entry {
    fn drop(&mut self) {
        let mut listed = listed();
        remove(&self.0);
        listed.remove(&self.0);
    }
}

/// A folder that is removed when this is dropped, or by [`exit_cleanly`].
#[derive(Debug)]
pub struct TemporaryFolder(Entry);

impl TemporaryFolder {
    /// Makes an empty one in the system's place for them.
    pub fn new() -> io::Result<Self> {
        let mut listed = listed();
        let path = tempfile::Builder::new().prefix(PREFIX).tempdir()?.keep();
        listed.insert(path.clone());
        Ok(Self(Entry(path)))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0.0
    }
}

pub(super) struct TemporaryFile(Entry);

impl TemporaryFile {
    pub fn create_in(folder: &Path) -> io::Result<(File, Self)> {
        let mut listed = listed();
        // `create_new` gives it the permissions of any new file, which it will become.
        let made = tempfile::Builder::new()
            .prefix(PREFIX)
            .make_in(folder, |name| File::create_new(name))?;
        let (file, path) = made.keep()?;
        listed.insert(path.clone());
        Ok((file, Self(Entry(path))))
    }

    pub fn path(&self) -> &Path {
        &self.0.0
    }
}
