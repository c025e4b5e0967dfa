//! Runs a scene's build command, and knows when that is needed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use super::whole_path;
use crate::format::Build;
use crate::{Error, Result};

/// What counts as a source in a folder that is named as one.
const EXTENSIONS: [&str; 13] =
    ["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inl", "m", "mm", "rs", "zig"];
/// Builds write into these, and must not set themselves off.
const OUTPUT_FOLDERS: [&str; 3] = ["build", "out", "target"];
const MOST_ENTRIES: usize = 20_000;
const MOST_LINES: usize = 60;

/// A scene's `[build]`, with its paths made whole.
#[derive(Clone, PartialEq)]
pub(crate) struct Recipe {
    pub folder: PathBuf,
    command: Vec<String>,
    sources: Vec<PathBuf>,
}

/// When each source was last changed, and its length.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Stamps(BTreeMap<PathBuf, (SystemTime, u64)>);

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

impl Stamps {
    pub fn files(&self) -> Vec<PathBuf> {
        self.0.keys().cloned().collect()
    }

    /// The scene counts as a source, since it holds the command.
    pub fn are_newer_than(&self, library: &Path, scene_file: &Path) -> bool {
        let Some(built) = modified(library) else { return true };
        let mut changes = self.0.values().map(|(time, _)| *time).chain(modified(scene_file));
        changes.any(|changed| changed >= built)
    }

    fn add(&mut self, file: PathBuf) {
        if let Ok(metadata) = file.metadata() {
            self.0.insert(
                file,
                (metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH), metadata.len()),
            );
        }
    }
}

impl Recipe {
    /// `None` if it has no command. `folder` is the scene's.
    pub fn new(build: &Build, folder: &Path) -> Option<Self> {
        if build.command.is_empty() {
            return None;
        }
        let folder = whole_path(folder, &build.folder);
        let sources = build.sources.iter().map(|name| whole_path(&folder, name)).collect();
        Some(Self { folder, command: build.command.clone(), sources })
    }

    pub(super) fn named_sources(&self) -> Vec<PathBuf> {
        self.sources.clone()
    }

    pub(super) fn stamps(&self) -> Result<Stamps> {
        let refuse = |cause: String| Err(Error::new(cause).at_key("build.sources"));
        let mut stamps = Stamps::default();
        let mut folders = Vec::new();
        for source in &self.sources {
            if source.is_dir() {
                folders.push(source.clone());
            } else if source.is_file() {
                stamps.add(source.clone());
            } else {
                return refuse(format!("there is no file or folder {}", source.display()));
            }
        }

        let mut seen = 0;
        while let Some(folder) = folders.pop() {
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                seen += 1;
                if seen > MOST_ENTRIES {
                    return refuse(format!("they hold over {MOST_ENTRIES} files; name fewer"));
                }
                let path = entry.path();
                let name = entry.file_name().to_string_lossy().to_lowercase();
                if name.starts_with('.') || OUTPUT_FOLDERS.contains(&name.as_str()) {
                    continue;
                }
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path);
                } else if name.rsplit_once('.').is_some_and(|(_, it)| EXTENSIONS.contains(&it)) {
                    stamps.add(path);
                }
            }
        }
        Ok(stamps)
    }

    /// An error holds what the compiler said.
    pub(super) fn run(&self) -> Result<()> {
        let Some((program, arguments)) = self.command.split_first() else { return Ok(()) };
        // Systems differ on which folder `./build.sh` would be looked for in.
        let is_path = program.contains(['/', '\\']);
        let mut command =
            Command::new(if is_path { self.folder.join(program) } else { program.into() });
        command.args(arguments).current_dir(&self.folder).stdin(Stdio::null());
        let output = command.output().map_err(|error| {
            let hint =
                if program.contains(' ') { "; give each argument its own string" } else { "" };
            Error::new(format!("`{program}` cannot be run: {error}{hint}")).at_key("build.command")
        })?;
        if output.status.success() {
            return Ok(());
        }
        let said = [output.stdout, output.stderr].concat();
        let said = String::from_utf8_lossy(&said);
        let lines: Vec<_> = said.lines().collect();
        // Progress and warnings may come first, and there may be pages of them.
        let first_error =
            lines.iter().position(|line| line.contains("error")).unwrap_or(lines.len());
        let from = first_error.saturating_sub(2).min(lines.len().saturating_sub(MOST_LINES));
        let shown = lines[from..].iter().take(MOST_LINES).copied().collect::<Vec<_>>().join("\n");
        Err(Error::new(format!("the build failed ({})\n{shown}", output.status).trim_end()))
    }
}
