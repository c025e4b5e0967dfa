//! A *guest* is a user's own work that is loaded while Quarterstep runs: a Luau script, a native
//! library, a Godot game or a recording. This crate makes a system of each.
//!
//! Programs reach it through `quarterstep-sim`. It is not part of the public API.

#![allow(missing_docs, reason = "no item here is on the manual's pages")]

mod declaration;
pub mod game;
pub mod kit;
mod library;
mod protocol;
pub mod recording;
mod script;
mod toolkit;
mod worker;

use std::path::Path;

pub use library::{Library, Place};
pub use script::{Script, Sources};

/// What kind of guest a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Script,
    Library,
    Game,
    Recording,
}

impl Kind {
    /// It goes by the extension.
    pub fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "luau" => Some(Self::Script),
            "so" | "dll" | "dylib" => Some(Self::Library),
            "godot" => Some(Self::Game),
            "qrec" | "csv" => Some(Self::Recording),
            _ => None,
        }
    }

    /// Whether it can do anything that its user can, and so runs only in a trusted folder.
    pub fn is_native(self) -> bool {
        self == Self::Library || self == Self::Game
    }

    /// Whether it has sources that the code pane shows.
    pub fn is_code(self) -> bool {
        self == Self::Script || self == Self::Library
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Script => "script",
            Self::Library => "library",
            Self::Game => "game",
            Self::Recording => "recording",
        }
    }
}

/// A system's name from a file's or a folder's: `Wall Run.luau` gives `wall_run`, and so does
/// `libwall_run.so`.
pub fn system_name(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let has_prefix = file.extension().is_some_and(|it| it == "so" || it == "dylib");
    let stem = if has_prefix { stem.strip_prefix("lib").unwrap_or(&stem) } else { &stem };
    let words = stem.split(|letter: char| !letter.is_ascii_alphanumeric());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if name.starts_with(|letter: char| letter.is_ascii_lowercase()) {
        return name;
    }
    format!("mechanic_{name}").trim_end_matches('_').to_owned()
}
