//! The system's file dialogs. Each blocks, and gives nothing if it is cancelled.

use std::path::{Path, PathBuf};

/// What the files are called, and their extensions.
pub type Kind<'a> = (&'a str, &'a [&'a str]);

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
    show: impl FnOnce(rfd::FileDialog) -> Option<PathBuf>,
) -> Option<PathBuf> {
    #[cfg(test)]
    if cfg!(test) {
        return ANSWER.take();
    }
    let file = beside.and_then(|path| std::path::absolute(path).ok());
    show(match file.as_deref().and_then(Path::parent) {
        Some(folder) => rfd::FileDialog::new().set_directory(folder),
        None => rfd::FileDialog::new(),
    })
}

pub fn file((name, extensions): Kind, beside: Option<&Path>) -> Option<PathBuf> {
    ask(beside, |dialog| dialog.add_filter(name, extensions).pick_file())
}

pub fn folder(beside: Option<&Path>) -> Option<PathBuf> {
    ask(beside, rfd::FileDialog::pick_folder)
}

/// A file to write. It gets the extension if it is given none.
pub fn destination(suggested: &str, extension: &str, beside: Option<&Path>) -> Option<PathBuf> {
    let name = Path::new(suggested).with_extension(extension);
    let path = ask(beside, |dialog| {
        let dialog = dialog.add_filter(extension.to_uppercase(), &[extension]);
        dialog.set_file_name(name.to_string_lossy()).save_file()
    })?;
    Some(if path.extension().is_none() { path.with_extension(extension) } else { path })
}
