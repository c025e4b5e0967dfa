//! Writes beside a file and then renames, so that the file is always whole.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::temporary::TemporaryFile;

/// How long to wait before each further try at a rename: about two and a half seconds in all.
const PAUSES_MS: [u64; 8] = [10, 20, 40, 80, 160, 320, 640, 1280];
/// Windows's codes for access denied, a sharing violation and a lock violation.
const WINDOWS_BUSY_CODES: [i32; 3] = [5, 32, 33];

enum Target {
    /// A pipe or a device, which has no old contents to keep and must not be replaced by a file.
    Stream,
    /// Its path with no links in it, so that a link stays one, and its permissions if it exists.
    File(PathBuf, Option<Permissions>),
}

fn target_of(path: &Path) -> io::Result<Target> {
    let existing = match fs::metadata(path) {
        Ok(metadata) => metadata,
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Ok(Target::File(std::path::absolute(path)?, None));
        }
        Err(error) => return Err(error),
    };
    if existing.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    if !existing.is_file() {
        return Ok(Target::Stream);
    }
    if existing.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    Ok(Target::File(fs::canonicalize(path)?, Some(existing.permissions())))
}

fn create_in(folder: &Path) -> io::Result<(File, TemporaryFile)> {
    if !folder.is_dir() {
        return Err(io::Error::new(
            ErrorKind::NotFound,
            format!("there is no folder {}", folder.display()),
        ));
    }
    TemporaryFile::create_in(folder)
}

/// Fails as writing would, short of a full disk, and leaves nothing behind.
pub(super) fn probe(path: &Path) -> io::Result<()> {
    match target_of(path)? {
        Target::Stream => Ok(()),
        Target::File(path, _) => probe_folder(path.parent().unwrap_or(&path)),
    }
}

pub(super) fn probe_folder(folder: &Path) -> io::Result<()> {
    create_in(folder).map(drop)
}

/// A file that has been written, and is not yet in its place. Dropping it removes it.
pub(super) struct Staged(Option<(TemporaryFile, PathBuf)>);

impl Staged {
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let Target::File(real, permissions) = target_of(path)? else {
            return fs::write(path, bytes).map(|()| Self(None));
        };
        let (mut file, temporary) = create_in(real.parent().unwrap_or(&real))?;
        file.write_all(bytes)?;
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        file.sync_all()?;
        Ok(Self(Some((temporary, real))))
    }

    pub fn commit(self) -> io::Result<()> {
        let Some((temporary, path)) = self.0 else { return Ok(()) };
        let rename = || fs::rename(temporary.path(), &path);
        if cfg!(windows) { retry_while_busy(rename, std::thread::sleep) } else { rename() }
    }
}

/// On Windows a virus scanner or the indexer opens each new file, and blocks its rename for a moment.
fn retry_while_busy(
    mut attempt: impl FnMut() -> io::Result<()>,
    mut wait: impl FnMut(Duration),
) -> io::Result<()> {
    for pause in PAUSES_MS {
        match attempt() {
            Err(error)
                if error.raw_os_error().is_some_and(|code| WINDOWS_BUSY_CODES.contains(&code)) =>
            {
                wait(Duration::from_millis(pause));
            }
            result => return result,
        }
    }
    attempt()
}

/// Writes a file whole or not at all: a failure leaves the old one as it was. Unlike a
/// [`Destination`](super::Destination), it replaces whatever is there.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Staged::new(path, bytes)?.commit()
}

#[cfg(test)]
mod tests {
    use std::io::Error;

    use super::retry_while_busy;

    #[test]
    fn a_blocked_rename_is_tried_again_and_any_other_failure_is_not() {
        // The error's code, how many tries it lasts, whether it then succeeds, and the tries made.
        for (code, lasts, succeeds, expected) in
            [(32, 3, true, 4), (5, 8, true, 9), (33, 99, false, 9), (2, 3, false, 1)]
        {
            let mut tries = 0;
            let attempt = || {
                tries += 1;
                if tries <= lasts { Err(Error::from_raw_os_error(code)) } else { Ok(()) }
            };
            assert_eq!(retry_while_busy(attempt, |_| ()).is_ok(), succeeds, "code {code}");
            assert_eq!(tries, expected, "code {code}");
        }
    }
}
