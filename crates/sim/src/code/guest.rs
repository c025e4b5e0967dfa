//! One version of one script, library, game or recording.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use quarterstep_assets::files::read_bytes;
use quarterstep_guests::game::{self, Game, Scratch};
use quarterstep_guests::recording::{Recorded, Reel};
use quarterstep_guests::{Kind, Library, Place, Script, Sources};
use quarterstep_sdk::host::Factory;

use super::build::Stamps;
use super::{Texts, Wanted};
use crate::output::TemporaryFolder;
use crate::system::guest_system;
use crate::{Error, Result, SystemInfo};

pub(crate) struct Guest {
    pub file: PathBuf,
    pub system: &'static SystemInfo,
    pub factory: Arc<dyn Factory>,
    /// A script's files as they were loaded, named from its folder. Its own comes first.
    pub texts: Vec<(String, Arc<str>)>,
    /// A hash of those, or of the library.
    pub fingerprint: u64,
    /// A recording's stream.
    pub reel: Option<Arc<Reel>>,
    pub game: Option<Arc<Game>>,
    /// A library's sources, as they were before it was built.
    stamps: Stamps,
}

/// The files that were read or looked for, and the result.
type Attempt = (Vec<PathBuf>, Result<Arc<Guest>>);

fn fingerprint(content: &impl Hash) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

impl Guest {
    pub fn script(file: &Path, in_memory: &Arc<Texts>) -> Attempt {
        let sources = Arc::new(Sources::new(file, in_memory.clone()));
        let script = Script::load(&sources);
        let texts = sources.texts();
        let files = texts.iter().map(|(name, _)| file.with_file_name(name)).collect();
        let guest = script.and_then(|script| {
            Ok(Arc::new(Self {
                file: file.to_owned(),
                system: guest_system(&script, Kind::Script)
                    .map_err(|error| script.locate(error))?,
                factory: Arc::new(script),
                fingerprint: fingerprint(&texts),
                texts,
                reel: None,
                game: None,
                stamps: Stamps::default(),
            }))
        });
        (files, guest)
    }

    /// Builds it if need be. `earlier` is the last version, which is used again if it is the same.
    pub fn library(wanted: &Wanted, scene_file: &Path, earlier: Option<Arc<Self>>) -> Attempt {
        let file = &wanted.file;
        let Some(recipe) = &wanted.recipe else {
            return (vec![file.clone()], Self::load_library(file, Stamps::default(), earlier));
        };
        let stamps = match recipe.stamps() {
            Ok(stamps) => stamps,
            Err(error) => return (recipe.named_sources(), Err(error)),
        };
        // A source that was saved during the last build is older than the library, and not in it.
        let has_changed = earlier.as_ref().is_some_and(|earlier| earlier.stamps != stamps);
        let built = if has_changed || stamps.are_newer_than(file, scene_file) {
            recipe.run()
        } else {
            Ok(())
        };
        (stamps.files(), built.and_then(|()| Self::load_library(file, stamps, earlier)))
    }

    fn load_library(file: &Path, stamps: Stamps, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let name = file.file_name().unwrap_or_default();
        let named = |error: Error| error.in_source(name.display());
        let bytes = read_bytes(file).map_err(named)?;
        let fingerprint = fingerprint(&bytes);

        let factory: Arc<dyn Factory> = match earlier {
            Some(earlier) if earlier.fingerprint == fingerprint => earlier.factory.clone(),
            _ => {
                let uncopied = |error| named(Error::new(format!("it cannot be copied: {error}")));
                let folder = TemporaryFolder::new().map_err(uncopied)?;
                let copy = folder.path().join(name);
                std::fs::write(&copy, bytes).map_err(uncopied)?;
                let place = Place { original: file.to_owned(), copy, keeper: Box::new(folder) };
                Arc::new(Library::load(place).map_err(named)?)
            }
        };
        Ok(Arc::new(Self {
            file: file.to_owned(),
            system: guest_system(&*factory, Kind::Library).map_err(named)?,
            factory,
            texts: Vec::new(),
            fingerprint,
            reel: None,
            game: None,
            stamps,
        }))
    }

    /// `earlier` is the last version, which is used again if none of its files has changed.
    pub fn game(wanted: &Wanted, earlier: Option<Arc<Self>>) -> Attempt {
        let file = &wanted.file;
        let (files, fingerprint) = game::files_of(file);
        if let Some(earlier) = earlier.filter(|earlier| earlier.fingerprint == fingerprint) {
            return (files, Ok(earlier));
        }
        let load = || {
            let unmade = |error| Error::new(format!("it has no temporary folder: {error}"));
            let folder = TemporaryFolder::new().map_err(unmade)?;
            let scratch = Scratch { folder: folder.path().to_owned(), keeper: Box::new(folder) };
            let game = Arc::new(Game::load(file, &files, &wanted.choice, scratch)?);
            let guest = Self::plain(file, Kind::Game, game.clone(), fingerprint)?;
            Ok(Arc::new(Self { game: Some(game), ..guest }))
        };
        let is_the_scenes =
            |error: &Error| error.key.as_ref().is_some_and(|it| it.starts_with("setup."));
        let named = |it: Error| if is_the_scenes(&it) { it } else { it.in_source(file.display()) };
        let guest = load().map_err(named);
        (files, guest)
    }

    /// `given` stands in for the file.
    pub fn recording(file: &Path, given: Option<Arc<Reel>>) -> Attempt {
        let files = if given.is_some() { Vec::new() } else { vec![file.to_owned()] };
        let load = || {
            // A file may be too large to hash. What a live link has sent stays one version as it grows.
            let stamp = file.metadata().ok().map(|it| (it.len(), it.modified().ok()));
            let fingerprint = fingerprint(&(file, stamp.filter(|_| given.is_none())));
            let reel = given.map_or_else(|| Reel::open(file).map(Arc::new), Ok)?;
            let factory = Arc::new(Recorded(reel.clone()));
            let guest = Self::plain(file, Kind::Recording, factory, fingerprint)?;
            Ok(Arc::new(Self { reel: Some(reel), ..guest }))
        };
        let name = file.file_name().unwrap_or_default();
        (files, load().map_err(|error: Error| error.in_source(name.display())))
    }

    fn plain(file: &Path, kind: Kind, factory: Arc<dyn Factory>, fingerprint: u64) -> Result<Self> {
        Ok(Self {
            file: file.to_owned(),
            system: guest_system(&*factory, kind)?,
            factory,
            texts: Vec::new(),
            fingerprint,
            reel: None,
            game: None,
            stamps: Stamps::default(),
        })
    }
}

impl fmt::Debug for Guest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guest").field("file", &self.file).finish_non_exhaustive()
    }
}
