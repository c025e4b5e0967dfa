//! The desktop's file dialogs. Each blocks, and gives nothing if it is cancelled.
//!
//! On a desktop that has none, each gives nothing and leaves its request [unmet](take_unmet). The
//! window then shows a dialog of its own, [answers](answer) with what was chosen, and asks again.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use quarterstep_sim::Document;

use crate::panels::files::{Request, Wanted};

/// What the files are called, and their extensions.
pub type Kind<'a> = (&'a str, &'a [&'a str]);

pub const ANYTHING: Kind = (
    "Scenes, scripts, games, recordings, levels and rigs",
    &["toml", "luau", "godot", "qrec", "csv", "obj", "gltf", "glb", "fbx", "bvh", "qstep"],
);
pub const SCENES: Kind = ("Scenes", &["toml"]);
pub const TRACES: Kind = ("Traces", &["csv"]);
pub const LEVELS: Kind = ("Levels", &["obj", "gltf", "glb", "fbx"]);
pub const MODELS: Kind = ("Levels and rigs", &["obj", "gltf", "glb", "fbx", "bvh"]);
pub const PRESETS: Kind = ("Presets", &["toml"]);

/// A dialog that fails looks like one that was cancelled, but nobody cancels as fast as this.
const UNSEEN: Duration = Duration::from_millis(400);

thread_local! {
    /// What the next dialog gives, without being shown.
    static ANSWER: Cell<Option<PathBuf>> = const { Cell::new(None) };
    static UNMET: Cell<Option<Request>> = const { Cell::new(None) };
}

pub fn answer(path: Option<PathBuf>) {
    ANSWER.set(path);
}

pub fn take_unmet() -> Option<Request> {
    UNMET.take()
}

fn show(request: &Request) -> Option<Vec<PathBuf>> {
    let mut dialog = rfd::FileDialog::new().set_title(&request.title);
    if let Some(folder) = &request.folder {
        dialog = dialog.set_directory(folder);
    }
    if !request.extensions.is_empty() {
        dialog = dialog.add_filter(&request.title, &request.extensions);
    }
    let one = match request.wanted {
        Wanted::Files => return dialog.pick_files(),
        Wanted::File => dialog.pick_file(),
        Wanted::Folder => dialog.pick_folder(),
        Wanted::New => dialog.set_file_name(&request.suggested).save_file(),
    };
    Some(vec![one?])
}

fn ask(
    wanted: Wanted,
    (title, extensions): Kind,
    beside: Option<&Path>,
    suggested: &str,
) -> Vec<PathBuf> {
    if let Some(path) = ANSWER.take() {
        return vec![path];
    }
    let file = beside.and_then(|path| std::path::absolute(path).ok());
    let request = Request {
        wanted,
        title: title.to_owned(),
        extensions: extensions.iter().map(|&it| it.to_owned()).collect(),
        folder: file.as_deref().and_then(Path::parent).map(Path::to_owned),
        suggested: suggested.to_owned(),
    };
    let start = Instant::now();
    // A test has no desktop.
    let chosen = if cfg!(test) { None } else { show(&request) };
    if chosen.is_none() && start.elapsed() < UNSEEN {
        UNMET.set(Some(request));
    }
    chosen.unwrap_or_default()
}

pub fn file(kind: Kind, beside: Option<&Path>) -> Option<PathBuf> {
    ask(Wanted::File, kind, beside, "").pop()
}

pub fn files(kind: Kind, beside: Option<&Path>) -> Vec<PathBuf> {
    ask(Wanted::Files, kind, beside, "")
}

pub fn folder(beside: Option<&Path>) -> Option<PathBuf> {
    ask(Wanted::Folder, ("Choose a folder", &[]), beside, "").pop()
}

/// A folder that need not exist yet.
pub fn new_folder(suggested: &str) -> Option<PathBuf> {
    ask(Wanted::New, ("Name a new folder", &[]), None, suggested).pop()
}

/// A file to write. It gets the extension if it is given none.
pub fn destination(suggested: &str, extension: &str, beside: Option<&Path>) -> Option<PathBuf> {
    let name = Path::new(suggested).with_extension(extension);
    let title = format!("Save as {}", extension.to_uppercase());
    let path = ask(Wanted::New, (&title, &[extension]), beside, &name.to_string_lossy()).pop()?;
    Some(if path.extension().is_none() { path.with_extension(extension) } else { path })
}

/// The same, beside a document and named after its scene.
pub fn named_after(document: &Document, extension: &str) -> Option<PathBuf> {
    destination(document.scene().name(), extension, document.path())
}
