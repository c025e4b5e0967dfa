//! Base colours and textures. They are only ever drawn, so no take depends on them, and no fault in
//! them is more than a warning.

mod coat;
mod draft;
mod picture;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use crate::Result;
pub use coat::{Coat, Corner, Finish, Materials, Sampler, Wrap};
pub(crate) use draft::{Draft, Image, Paint, find_file};
pub use picture::Picture;

/// Reads a file's triangles again, in the same order, and this time their materials too.
type Reader = fn(&Path, &mut Option<Draft>) -> Result<()>;

/// The materials of a level's or a rig's file. They cost nothing until they are asked for.
pub struct MaterialFile {
    path: PathBuf,
    /// When the file was last changed, and its length, as its triangles were read.
    version: Option<(SystemTime, u64)>,
    reader: Reader,
    is_claimed: AtomicBool,
    materials: OnceLock<Materials>,
}

impl MaterialFile {
    pub(crate) fn new(path: &Path, reader: Reader) -> Arc<Self> {
        Arc::new(Self {
            path: path.to_owned(),
            version: version(path),
            reader,
            is_claimed: AtomicBool::new(false),
            materials: OnceLock::new(),
        })
    }

    /// Its materials, if they have been read.
    pub fn get(&self) -> Option<&Materials> {
        self.materials.get()
    }

    /// True for the first caller alone, who must then [read](Self::read) it.
    pub fn claim(&self) -> bool {
        !self.is_claimed.swap(true, Ordering::Relaxed)
    }

    /// The first call reads the file and decodes its images, which can take seconds.
    pub fn read(&self) -> &Materials {
        self.materials.get_or_init(|| {
            // A decoder that panics must not end a render, or leave the window waiting.
            let read = || self.read_draft().map(Draft::finish);
            let failed = |_| Err(crate::Error::new("an image could not be decoded"));
            let mut materials = match catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(failed) {
                Ok(materials) => materials,
                Err(error) => {
                    let warnings = vec![format!("its materials are not shown: {}", error.message)];
                    Materials { warnings, ..Materials::default() }
                }
            };
            let name = self.path.file_name().unwrap_or_default().display();
            for warning in &mut materials.warnings {
                *warning = format!("{name}: {warning}");
            }
            materials
        })
    }

    fn read_draft(&self) -> Result<Draft> {
        let mut draft = Some(Draft::new(&self.path));
        (self.reader)(&self.path, &mut draft)?;
        // The coats of a newer file would land on the wrong triangles.
        match draft {
            Some(draft) if version(&self.path) == self.version => Ok(draft),
            _ => Err(crate::Error::new("the file has changed since it was opened")),
        }
    }
}

impl fmt::Debug for MaterialFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MaterialFile").finish_non_exhaustive()
    }
}

impl PartialEq for MaterialFile {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.version == other.version
    }
}

fn version(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
