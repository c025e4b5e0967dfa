//! The system's file dialogs. Each blocks, and gives nothing if it is cancelled.

use std::path::{Path, PathBuf};

use quarterstep_sim::Document;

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

#[cfg(test)]
thread_local! {
    /// What the next dialog answers.
    pub static ANSWER: std::cell::Cell<Option<PathBuf>> = const { std::cell::Cell::new(None) };
}

fn ask(
    beside: Option<&Path>,
    show: impl FnOnce(rfd::FileDialog) -> Option<Vec<PathBuf>>,
) -> Vec<PathBuf> {
    #[cfg(test)]
    if cfg!(test) {
        return Vec::from_iter(ANSWER.take());
    }
    let file = beside.and_then(|path| std::path::absolute(path).ok());
    let dialog = match file.as_deref().and_then(Path::parent) {
        Some(folder) => rfd::FileDialog::new().set_directory(folder),
        None => rfd::FileDialog::new(),
    };
    show(dialog).unwrap_or_default()
}

fn ask_for_one(
    beside: Option<&Path>,
    show: impl FnOnce(rfd::FileDialog) -> Option<PathBuf>,
) -> Option<PathBuf> {
    ask(beside, |dialog| Some(vec![show(dialog)?])).pop()
}

pub fn file((name, extensions): Kind, beside: Option<&Path>) -> Option<PathBuf> {
    ask_for_one(beside, |dialog| dialog.add_filter(name, extensions).pick_file())
}

pub fn files((name, extensions): Kind, beside: Option<&Path>) -> Vec<PathBuf> {
    ask(beside, |dialog| dialog.add_filter(name, extensions).pick_files())
}

pub fn folder(beside: Option<&Path>) -> Option<PathBuf> {
    ask_for_one(beside, rfd::FileDialog::pick_folder)
}

/// A folder that need not exist yet.
pub fn new_folder(suggested: &str) -> Option<PathBuf> {
    ask_for_one(None, |dialog| {
        dialog.set_title("Name a new folder").set_file_name(suggested).save_file()
    })
}

/// A file to write. It gets the extension if it is given none.
pub fn destination(suggested: &str, extension: &str, beside: Option<&Path>) -> Option<PathBuf> {
    let name = Path::new(suggested).with_extension(extension);
    let path = ask_for_one(beside, |dialog| {
        let dialog = dialog.add_filter(extension.to_uppercase(), &[extension]);
        dialog.set_file_name(name.to_string_lossy()).save_file()
    })?;
    Some(if path.extension().is_none() { path.with_extension(extension) } else { path })
}

/// The same, beside a document and named after its scene.
pub fn named_after(document: &Document, extension: &str) -> Option<PathBuf> {
    destination(document.scene().name(), extension, document.path())
}
