//! The one way by which a file is written: checked before the work that makes it, and then whole or
//! not at all.

mod atomic;
mod temporary;

use std::fmt::Display;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use quarterstep_assets::import;
use quarterstep_guests::Kind;

use crate::text::Source;
use crate::{Error, Result};
use atomic::Staged;
pub use atomic::write_atomically;
pub use temporary::{TemporaryFolder, exit_cleanly, remove_temporaries};

/// What a file holds, which decides what it may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A scene. It may replace a scene or a preset.
    Scene,
    /// A preset. It may replace a preset.
    Preset,
    /// A pack. It may replace a pack.
    Pack,
    /// A table, a picture or the like. It replaces none of those three, and no script or library.
    Other,
    /// The code of a mechanic, or a file that goes with it. It replaces what `Other` does, and a script.
    Source,
    /// A `.qrec` file. It may replace another.
    Recording,
}

/// A place to write a file that has been found to be safe and writable.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    content: Content,
    inputs: Vec<PathBuf>,
}

impl Content {
    fn refusal(self, path: &Path, cause: impl Display) -> Error {
        let verb = match self {
            Self::Scene | Self::Preset | Self::Source => "save",
            Self::Pack => "pack",
            Self::Other | Self::Recording => "write",
        };
        Error::new(format!("cannot {verb}: {cause}")).in_source(path.display())
    }
}

/// Whether it is named as a pack is.
#[doc(hidden)]
pub fn is_pack(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("qstep"))
}

const PRESET_KEYS: [&str; 5] = ["format", "system", "params", "note", "others"];

/// Whether a file holds a designer's values. Any other preset could also be a bare scene.
#[doc(hidden)]
pub fn is_sent_preset(path: &Path) -> bool {
    let is_toml = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    let has_note = |values: serde_json::Value| values["note"].is_string();
    is_toml
        && content_of(path) == Content::Preset
        && Source::read(path).and_then(|source| source.values()).is_ok_and(has_note)
}

/// What an existing file holds.
fn content_of(path: &Path) -> Content {
    if is_pack(path) {
        return Content::Pack;
    }
    match Kind::of(path) {
        // `run --csv` writes over its own table.
        _ if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")) => {}
        Some(Kind::Recording) => return Content::Recording,
        Some(_) => return Content::Source,
        None => {}
    }
    let values = Source::read(path).and_then(|source| source.values()).unwrap_or_default();
    if let Some(table) = values.as_object()
        && table.contains_key("format")
        && table.contains_key("system")
    {
        let is_preset = table.keys().all(|key| PRESET_KEYS.contains(&key.as_str()));
        return if is_preset { Content::Preset } else { Content::Scene };
    }
    // A scene with a slip in it is still somebody's work.
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    if is_toml { Content::Scene } else { Content::Other }
}

impl Destination {
    /// Call it before the work starts. `inputs` are the files that the work reads, such as
    /// [`Scene::inputs`](crate::Scene::inputs). None of them is ever replaced, under any of its
    /// names, and nor is any level or rig.
    pub fn new(path: &Path, content: Content, inputs: &[PathBuf]) -> Result<Self> {
        let destination = Self { path: path.to_owned(), content, inputs: inputs.to_vec() };
        destination.check_what_it_replaces()?;
        atomic::probe(path).map_err(|error| destination.refusal(error))?;
        Ok(destination)
    }

    /// Checks that files can be put in a folder, which need not exist yet. It makes nothing.
    pub fn check_folder(folder: &Path) -> Result<()> {
        let absolute = std::path::absolute(Path::new(".").join(folder))
            .map_err(|error| Content::Other.refusal(folder, error))?;
        let nearest =
            absolute.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(&absolute);
        if !nearest.is_dir() {
            return Err(Content::Other
                .refusal(folder, format_args!("{} is not a folder", nearest.display())));
        }
        atomic::probe_folder(nearest).map_err(|error| Content::Other.refusal(folder, error))
    }

    fn refusal(&self, cause: impl Display) -> Error {
        self.content.refusal(&self.path, cause)
    }

    fn check_what_it_replaces(&self) -> Result<()> {
        let path = &self.path;
        let existing = match path.metadata() {
            Ok(metadata) if metadata.is_file() => metadata,
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(self.refusal(error)),
            _ => return Ok(()),
        };
        let is_same = |input: &PathBuf| {
            input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
        };
        if self.inputs.iter().any(is_same) {
            return Err(
                self.refusal("it is one of the files that are being read; choose another name")
            );
        }
        if existing.len() == 0 {
            return Ok(());
        }
        // A link may have a harmless name of its own.
        let real = std::fs::canonicalize(path).map_err(|error| self.refusal(error))?;
        let lost = match (content_of(&real), self.content) {
            _ if import::is_model(&real) => "a level or a rig",
            (Content::Other, _) | (Content::Preset, Content::Scene) => return Ok(()),
            (old, new) if old == new => return Ok(()),
            (Content::Scene, _) => "a scene",
            (Content::Preset, _) => "a preset",
            (Content::Pack, _) => "a pack",
            (Content::Recording, _) => "a recording",
            (Content::Source, _) => "a script or a library",
        };
        Err(self.refusal(format_args!(
            "that would replace {lost} with something else; choose another name"
        )))
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes it whole or not at all: a failure leaves what was there as it was.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        Self::write_together([(self, bytes)])
    }

    /// Writes several files, and replaces none until all have been written.
    pub(crate) fn write_together<'a>(
        files: impl IntoIterator<Item = (&'a Self, &'a [u8])>,
    ) -> Result<()> {
        let mut staged = Vec::new();
        for (destination, bytes) in files {
            // The work may have taken long enough for something else to be saved there.
            destination.check_what_it_replaces()?;
            let file = Staged::new(destination.path(), bytes);
            staged.push((destination, file.map_err(|error| destination.refusal(error))?));
        }
        for (destination, file) in staged {
            file.commit().map_err(|error| destination.refusal(error))?;
        }
        Ok(())
    }
}
