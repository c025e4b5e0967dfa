//! The scripts, libraries, games and recordings that scenes name, and their versions.
//!
//! The window uses this to reload them. It is not part of the public API, apart from [`trust`].
#![allow(missing_docs, reason = "it is hidden from the manual's pages")]

mod build;
mod guest;
mod lines;
mod trust;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quarterstep_assets::files::read_text;
pub use quarterstep_guests::Kind;
pub(crate) use quarterstep_guests::game::Choice;
pub use quarterstep_guests::kit::Language;
pub use quarterstep_guests::recording::{Event, EventKind, Reel};
pub use quarterstep_sdk::host::Debuggee;

use crate::{Error, Result};
pub(crate) use build::Recipe;
pub(crate) use guest::Guest;
pub use lines::{file_named, line_named_in};
pub use trust::{TrustRequest, trust};

/// Texts by the [whole path](whole_path) of the file that each stands in for.
pub type Texts = BTreeMap<PathBuf, String>;

/// The code of a scene, and of all that are edited from it, as it was at one moment. Each script or
/// library is loaded once, so a slider reads no file, and an earlier version can still be played.
#[derive(Clone, Default)]
pub struct Code {
    loaded: Arc<Mutex<Vec<Loaded>>>,
    /// A sample's scripts, which have no files.
    pub(crate) built_in: Arc<Texts>,
    /// Those, and edits that are not saved.
    pub(crate) in_memory: Arc<Texts>,
    /// A recording that is not read from its file, and that file: a sample's, or one that is arriving.
    pub(crate) given_reel: Option<(PathBuf, Arc<Reel>)>,
    /// Whether that is a sample's.
    pub(crate) is_a_sample: bool,
    /// A pack's folder. Nothing outside it is read, and nothing native is run.
    pack: Option<PathBuf>,
    /// The version before, while this one is being read.
    earlier: Option<Arc<Mutex<Vec<Loaded>>>>,
}

#[derive(Clone)]
struct Loaded {
    wanted: Wanted,
    /// Every file that was read or looked for. A change to one may change the result.
    files: Vec<PathBuf>,
    result: Result<Arc<Guest>>,
}

/// A script or a library, as a scene names it.
#[derive(Clone, PartialEq)]
pub(crate) struct Wanted {
    pub kind: Kind,
    pub file: PathBuf,
    pub recipe: Option<Recipe>,
    /// Which scene and player of a game.
    pub choice: Choice,
}

/// The one spelling of a file that is named from a folder, whether or not it exists yet.
pub fn whole_path(folder: &Path, name: &str) -> PathBuf {
    let folder = Path::new(".").join(folder);
    let mut path = folder.canonicalize().unwrap_or(folder);
    for part in Path::new(&name.replace('\\', "/")).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = path.pop(),
            other => path.push(other),
        }
    }
    path
}

fn lock(list: &Mutex<Vec<Loaded>>) -> MutexGuard<'_, Vec<Loaded>> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Code {
    pub(crate) fn with_texts(built_in: Texts, typed: &Texts) -> Self {
        Self { built_in: Arc::new(built_in), ..Self::default() }.next(typed)
    }

    pub(crate) fn with_reel(file: PathBuf, reel: Arc<Reel>) -> Self {
        Self { given_reel: Some((file, reel)), ..Self::default() }
    }

    pub(crate) fn of_pack(folder: &Path, typed: &Texts) -> Self {
        Self { pack: Some(whole_path(folder, ".")), ..Self::default() }.next(typed)
    }

    /// A version with nothing loaded yet, in which `typed` stands in for files.
    pub(crate) fn next(&self, typed: &Texts) -> Self {
        let mut in_memory = Texts::clone(&self.built_in);
        in_memory.extend(typed.clone());
        Self {
            loaded: Arc::default(),
            built_in: self.built_in.clone(),
            in_memory: Arc::new(in_memory),
            given_reel: self.given_reel.clone(),
            is_a_sample: self.is_a_sample,
            pack: self.pack.clone(),
            earlier: Some(self.loaded.clone()),
        }
    }

    /// Lets go of the version before, and so of its workers.
    pub(crate) fn settled(self) -> Self {
        Self { earlier: None, ..self }
    }

    /// `folder` and `scene_file` are those of the scene that wants it.
    pub(crate) fn load(
        &self,
        wanted: &Wanted,
        folder: &Path,
        scene_file: &Path,
    ) -> Result<Arc<Guest>> {
        let find = |list: &Mutex<_>| lock(list).iter().find(|it| it.wanted == *wanted).cloned();
        if let Some(loaded) = find(&self.loaded) {
            return loaded.result;
        }
        self.check_is_allowed(wanted, folder)?;

        // The list is not locked during a build, so that no other thread waits for it.
        let earlier = self.earlier.as_deref().and_then(find).and_then(|it| it.result.ok());
        let (files, result) = match wanted.kind {
            Kind::Script => Guest::script(&wanted.file, &self.in_memory),
            Kind::Library => Guest::library(wanted, scene_file, earlier),
            Kind::Game => Guest::game(wanted, earlier),
            Kind::Recording => {
                let given = self.given_reel.clone().filter(|(file, _)| *file == wanted.file);
                Guest::recording(&wanted.file, given.map(|(_, reel)| reel))
            }
        };
        lock(&self.loaded).push(Loaded { wanted: wanted.clone(), files, result: result.clone() });
        result
    }

    fn check_is_allowed(&self, wanted: &Wanted, folder: &Path) -> Result<()> {
        let noun = wanted.kind.noun();
        let is_native = wanted.kind.is_native();
        let refusal = match &self.pack {
            Some(_) if is_native => Error::new(format!("a {noun} never runs from a pack")),
            Some(pack) if !wanted.file.starts_with(pack) => {
                Error::new(format!("a pack's {noun} must be inside it"))
            }
            None if is_native && !trust::is_trusted(folder) => trust::refusal(folder, noun),
            _ => return Ok(()),
        };
        Err(refusal.at_key("system"))
    }

    /// The files whose change makes a new version. A sample's scripts are among them.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for file in lock(&self.loaded).iter().flat_map(|loaded| &loaded.files) {
            if !files.contains(file) {
                files.push(file.clone());
            }
        }
        files
    }

    /// One of its files as it is saved now.
    pub fn saved_text(&self, file: &Path) -> Result<String> {
        self.built_in_text(file).map_or_else(|| read_text(file), |text| Ok(text.to_owned()))
    }

    /// The text of a sample's script, which has no file.
    pub fn built_in_text(&self, file: &Path) -> Option<&str> {
        self.built_in.get(file).map(String::as_str)
    }

    /// A sample's recording, which has no file.
    pub(crate) fn built_in_reel(&self) -> Option<&(PathBuf, Arc<Reel>)> {
        self.given_reel.as_ref().filter(|_| self.is_a_sample)
    }

    /// Whether it has edits that were not saved when it was read.
    pub fn is_typed(&self) -> bool {
        self.in_memory != self.built_in
    }

    /// Whether all that it has loaded is the same in `other`.
    pub fn is_same(&self, other: &Self) -> bool {
        let others = lock(&other.loaded).clone();
        lock(&self.loaded).iter().all(|own| {
            let other = others.iter().find(|other| other.wanted == own.wanted);
            match (&own.result, other.map(|other| &other.result)) {
                (Ok(own), Some(Ok(other))) => own.fingerprint == other.fingerprint,
                (Err(own), Some(Err(other))) => own == other,
                _ => false,
            }
        })
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Code").finish_non_exhaustive()
    }
}
