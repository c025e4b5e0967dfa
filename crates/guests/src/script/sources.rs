//! The files of one version of a script. Each is read and compiled once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mlua::chunk::Compiler;
use quarterstep_assets::files::read_text;
use quarterstep_sdk::{Error, Result};

use super::mathematics;

const MOST_BYTES: usize = 1 << 20;
const MOST_FILES: usize = 256;

/// Names are relative to the folder of the main file, with `/` between their parts.
pub struct Sources {
    folder: PathBuf,
    main: String,
    /// Texts that stand in for files, by path.
    in_memory: Arc<BTreeMap<PathBuf, String>>,
    /// In the order that they were asked for.
    files: Mutex<Vec<File>>,
}

struct File {
    name: String,
    /// Empty if it could not be read.
    text: Arc<str>,
    bytecode: Result<Arc<[u8]>>,
}

pub(super) fn at_line(error: Error, file: &str, line: Option<usize>) -> Error {
    let mut error = error.in_source(file);
    error.line = line;
    error
}

/// Splits `12: cause` into its line and its cause.
pub(super) fn split_line(message: &str) -> Option<(usize, &str)> {
    let (line, cause) = message.split_once(": ")?;
    Some((line.parse().ok()?, cause))
}

impl Sources {
    pub fn new(main: &Path, in_memory: Arc<BTreeMap<PathBuf, String>>) -> Self {
        Self {
            folder: main.parent().unwrap_or(Path::new("")).to_owned(),
            main: main.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            in_memory,
            files: Mutex::default(),
        }
    }

    pub fn main(&self) -> &str {
        &self.main
    }

    fn files(&self) -> MutexGuard<'_, Vec<File>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The name and the text of each file that loading asked for, whether or not it succeeded.
    pub fn texts(&self) -> Vec<(String, Arc<str>)> {
        self.files().iter().map(|file| (file.name.clone(), file.text.clone())).collect()
    }

    pub(super) fn bytecode(&self, name: &str) -> Result<Arc<[u8]>> {
        let mut files = self.files();
        if let Some(file) = files.iter().find(|file| file.name == name) {
            return file.bytecode.clone();
        }
        if files.len() >= MOST_FILES {
            return Err(Error::new(format!("a script can have {MOST_FILES} files")));
        }
        let text = self.read(name).map_err(|error| error.in_source(name));
        let bytecode = text.clone().and_then(|text| compile(name, &text));
        let text = text.unwrap_or_default().into();
        files.push(File { name: name.to_owned(), text, bytecode: bytecode.clone() });
        bytecode
    }

    fn read(&self, name: &str) -> Result<String> {
        let path = self.folder.join(name);
        let too_long = || Error::new(format!("a script's file can have {MOST_BYTES} bytes"));
        if let Some(text) = self.in_memory.get(&path) {
            return if text.len() > MOST_BYTES { Err(too_long()) } else { Ok(text.clone()) };
        }
        if path.metadata().is_ok_and(|it| it.len() > MOST_BYTES as u64) {
            return Err(too_long());
        }
        // The main file is the user's choice. One that it asks for may not be a link to elsewhere.
        if name != self.main
            && let Ok(real) = path.canonicalize()
            && let Ok(folder) = Path::new(".").join(&self.folder).canonicalize()
            && !real.starts_with(folder)
        {
            return Err(Error::new("it is a link to a file outside the script's folder"));
        }
        read_text(&path)
    }

    /// The file that `require(wanted)` means in the file `from`.
    pub(super) fn resolve(from: &str, wanted: &str) -> Result<String> {
        let outside = || {
            Error::new(format!(
                "`{wanted}` is outside the script's folder; `require` reads no other"
            ))
        };
        if wanted.starts_with('/') || wanted.contains([':', '\\', '@', '\0']) {
            return Err(outside());
        }
        let mut parts: Vec<_> = from.split('/').collect();
        parts.pop();
        for part in wanted.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop().ok_or_else(outside)?,
                name => parts.push(name),
            }
        }
        let name = parts.join("/");
        Ok(if name.ends_with(".luau") { name } else { name + ".luau" })
    }

    /// Where a key such as `params.air.drag` is written: a file's place in [`Self::texts`], and a
    /// byte of it. A table keeps no order, so this is also what puts the sliders in theirs.
    pub(super) fn find(&self, key: &str) -> Option<(usize, usize)> {
        let files = self.files();
        let mut found = None;
        for part in key.split('.') {
            // A key is most likely in its table, but that may be built from others.
            let (file, from) = found.unwrap_or((0, 0));
            let within = find_assignment(&files[file].text, part, from).map(|at| (file, at));
            let mut others = files.iter().enumerate();
            let anywhere =
                || others.find_map(|(file, it)| Some((file, find_assignment(&it.text, part, 0)?)));
            found = within.or_else(anywhere).or(found);
        }
        found
    }

    /// Gives an error in the declaration the file and the line of its key.
    pub(super) fn locate(&self, mut error: Error) -> Error {
        if let Some(rest) = error.key.as_ref().and_then(|key| key.split_once('.'))
            && ["input", "controls"].contains(&rest.0)
        {
            error.key = Some(format!("inputs.{}", rest.1));
        }
        match error.key.as_ref().and_then(|key| self.find(key)) {
            Some((file, at)) => {
                let file = &self.files()[file];
                error.in_source(&file.name).at_offset(&file.text, at)
            }
            None => error.in_source(&self.main),
        }
    }
}

/// The byte of each place where `name` stands as a whole word, and what follows it there.
pub(super) fn uses<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '.';
    text.match_indices(name).filter_map(move |(at, _)| {
        let after = &text[at + name.len()..];
        let is_whole = !text[..at].ends_with(is_word) && !after.starts_with(is_word);
        if is_whole { Some((at, after.trim_start())) } else { None }
    })
}

/// The first `name = {` from a byte on or, failing that, the first `name =`.
fn find_assignment(text: &str, name: &str, from: usize) -> Option<usize> {
    let mut first = None;
    for (at, after) in uses(&text[from..], name) {
        let Some(value) = after.strip_prefix('=') else { continue };
        if value.trim_start().starts_with('{') {
            return Some(from + at);
        }
        if !value.starts_with('=') {
            first = first.or(Some(from + at));
        }
    }
    first
}

fn compile(name: &str, text: &str) -> Result<Arc<[u8]>> {
    // Luau takes a NUL for the end of the file, and would drop the rest without a word.
    if let Some(index) = text.lines().position(|line| line.contains('\0')) {
        return Err(at_line(Error::new("the line has a NUL character"), name, Some(index + 1)));
    }

    // Level 1 inlines nothing, so every step has its own line. Debug level 2 names the upvalues.
    let compiler = Compiler::new().set_optimization_level(1).set_debug_level(2);
    let compiler = compiler.set_disabled_builtins(mathematics::replaced_builtins());
    match compiler.compile(text.trim_start_matches('\u{feff}')) {
        Ok(bytecode) => Ok(bytecode.into()),
        Err(mlua::Error::SyntaxError { message, .. }) => {
            Err(match split_line(message.trim_start_matches(':')) {
                Some((line, cause)) => at_line(Error::new(cause), name, Some(line)),
                None => Error::new(message).in_source(name),
            })
        }
        Err(other) => Err(Error::new(other.to_string()).in_source(name)),
    }
}
