//! Keeps a scene's script or library in step with its edits, and holds the file that the code pane shows.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use quarterstep_sim::code::{self, Code, Kind};
use quarterstep_sim::{Document, Error};

use super::task::{Task, Wake};

/// A script that is being typed is played once the keys have been still for so long.
const TYPING_PAUSE: Duration = Duration::from_millis(250);

/// The newest version of the code, which cannot be played.
pub struct Broken {
    pub error: Error,
    pub code: Code,
    /// If it is sound, and the scene sets values that it no longer takes: their keys.
    pub misfits: Option<Vec<String>>,
}

impl Broken {
    /// One line of what may be pages from a compiler.
    pub fn headline(&self) -> String {
        let message = self.error.to_string();
        let first_error = message.lines().find(|line| line.contains("error"));
        first_error.or(message.lines().next()).unwrap_or_default().to_owned()
    }
}

pub struct OpenFile {
    pub path: PathBuf,
    /// With its unsaved edits. Its lines end in a line feed, whatever the file's do.
    pub text: quarterstep_sim::Result<String>,
    saved: String,
}

pub struct Coding {
    pub broken: Option<Broken>,
    pub open: Option<OpenFile>,
    /// A file that has changed on disk while it has unsaved edits.
    pub conflict: Option<PathBuf>,
    /// When to read the code again.
    due: Option<Instant>,
    reading: Task<Code>,
    wake: Wake,
}

impl Coding {
    pub fn new(document: &Document, wake: Wake) -> Self {
        let mut coding = Self {
            broken: None,
            open: None,
            conflict: None,
            due: None,
            reading: Task::default(),
            wake,
        };
        coding.open_first(document);
        // A recovered draft may have edits that were never played.
        if !document.typed().is_empty() || document.scene().code().is_typed() {
            coding.reload();
        }
        coding
    }

    /// Every file that the code is made from, in this version and in a broken newer one.
    pub fn files(&self, document: &Document) -> Vec<PathBuf> {
        let mut files = document.scene().code().files();
        for file in self.broken.iter().flat_map(|broken| broken.code.files()) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }

    /// Those that are text.
    pub fn sources(&self, document: &Document) -> Vec<PathBuf> {
        let mut files = self.files(document);
        files.retain(|file| Kind::of(file).is_none_or(|kind| kind == Kind::Script));
        files.retain(|_| document.scene().system().guest().is_some_and(Kind::is_code));
        files
    }

    /// Opens the mechanic's own file, and not a header that came with it.
    fn open_first(&mut self, document: &Document) {
        let sources = self.sources(document);
        let name = document.scene().system().name;
        let is_own = |file: &&PathBuf| file.file_stem().is_some_and(|it| it == name || it == "lib");
        if let Some(file) = sources.iter().find(is_own).or(sources.first()) {
            self.open(document, file);
        }
    }

    pub fn open(&mut self, document: &Document, path: &Path) {
        let saved = document.scene().code().saved_text(path);
        let text = document.typed().get(path).cloned().map_or_else(|| saved.clone(), Ok);
        let text = text.map(|text| text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
        self.open =
            Some(OpenFile { path: path.to_owned(), text, saved: saved.unwrap_or_default() });
    }

    /// Opens the file that a step or a message names, if it is one of the code's.
    pub fn open_named(&mut self, document: &Document, name: &str) {
        if let Some(file) = code::file_named(name, &self.sources(document))
            && self.open.as_ref().is_none_or(|open| open.path != *file)
        {
            self.open(document, file);
        }
    }

    /// The open file's text has been edited in the pane.
    pub fn type_in(&mut self, document: &mut Document, text: String) {
        let Some(open) = &mut self.open else { return };
        // It is saved as it was found: with or without a byte order mark and carriage returns.
        let mark = if open.saved.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let ending = if open.saved.contains("\r\n") { "\r\n" } else { "\n" };
        let as_saved = mark.to_owned() + &text.replace("\r\n", "\n").replace('\n', ending);
        document.type_code(&open.path, if as_saved == open.saved { None } else { Some(as_saved) });
        open.text = Ok(text);
        // A compiler reads only files, so a library waits until they are saved.
        if Kind::of(&open.path) == Some(Kind::Script) {
            self.due = Some(Instant::now() + TYPING_PAUSE);
        }
    }

    /// One of [`Self::files`] has been written, by us or by another program.
    pub fn file_changed(&mut self, document: &mut Document, file: &Path) {
        if let Some(typed) = document.typed().get(file) {
            if document.scene().code().saved_text(file).is_ok_and(|saved| saved == *typed) {
                document.type_code(file, None);
            } else {
                self.conflict = Some(file.to_owned());
            }
        }
        if self.open.as_ref().is_some_and(|open| open.path == file) {
            self.open(document, file);
        }
        self.reload();
    }

    /// Gives up the edits to the file that is in conflict, for what is on disk.
    pub fn discard_conflicting_edits(&mut self, document: &mut Document) {
        if let Some(file) = self.conflict.take() {
            document.type_code(&file, None);
            self.file_changed(document, &file);
        }
    }

    pub fn reload(&mut self) {
        self.due = Some(Instant::now());
    }

    pub fn is_reading(&self) -> bool {
        self.reading.is_running()
    }

    /// How long it is until a reload begins, if one is due.
    pub fn time_to_reload(&self) -> Option<Duration> {
        Some(self.due?.saturating_duration_since(Instant::now()))
    }

    /// Starts a reload that is due, and returns the version that one has finished reading.
    pub(super) fn poll(&mut self, document: &Document) -> Option<Code> {
        let read = self.reading.collect().and_then(Result::ok);
        // Two builds must not write one library, so the next waits for the last.
        if self.time_to_reload() == Some(Duration::ZERO) && !self.is_reading() && read.is_none() {
            self.due = None;
            let scene = document.scene().clone();
            let typed = document.typed().clone();
            self.reading = Task::spawn(&self.wake, move |_| Ok(scene.reread_code(&typed)));
        }
        // After "Save as", a sample's script is another file.
        let is_stale = |open: &OpenFile| !self.files(document).contains(&open.path);
        if self.open.as_ref().is_none_or(is_stale) {
            self.open = None;
            self.open_first(document);
        }
        read
    }

    /// Returns whether the document now plays `code`.
    pub(super) fn take_up(&mut self, document: &mut Document, code: Code) -> bool {
        self.broken = None;
        let Err(error) = document.use_code(&code) else { return true };
        let message = error.to_string();
        self.broken = Some(Broken { error, misfits: document.misfits(&code), code });
        // The pane turns to the error, unless that would take the file from under the user's hands.
        if let Some(place) = code::line_named_in(&message, &self.sources(document))
            && document.typed().is_empty()
        {
            self.open_named(document, &place.file);
        }
        false
    }
}
