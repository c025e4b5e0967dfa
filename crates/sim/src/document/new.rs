//! A new mechanic, in a folder of its own.

use std::path::{Path, PathBuf};

use quarterstep_guests::kit;

use super::Document;
use crate::code::{Language, whole_path};
use crate::output::{Content, Destination};
use crate::{Error, Result};

impl Document {
    /// Writes a small working mechanic that is named after `folder`, and returns its files. The scene
    /// comes first. It replaces nothing.
    #[doc(hidden)]
    pub fn write_new_mechanic(folder: &Path, language: Language) -> Result<Vec<PathBuf>> {
        Destination::check_folder(folder)?;
        let name = quarterstep_guests::system_name(&whole_path(folder, "."));
        let files = kit::starter(language, &name);
        let paths: Vec<_> = files.iter().map(|(name, _)| folder.join(name)).collect();
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            let cause = "it is there already, and is left as it is; choose another folder";
            return Err(Error::new(cause).in_source(taken.display()));
        }
        let mut destinations = Vec::new();
        for path in &paths {
            let made = std::fs::create_dir_all(path.parent().unwrap_or(folder));
            made.map_err(|error| {
                Error::new(format!("cannot write: {error}")).in_source(path.display())
            })?;
            destinations.push(Destination::new(path, Content::Source, &[])?);
        }
        let texts = files.iter().map(|(_, text)| text.as_bytes());
        Destination::write_together(destinations.iter().zip(texts))?;
        Ok(paths)
    }
}
