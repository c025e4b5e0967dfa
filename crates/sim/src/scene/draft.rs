//! A scene with unsaved edits, in a file that outlives a crash.

use std::path::{Path, PathBuf};

use quarterstep_assets::files::read_text;
use serde::{Deserialize, Serialize};

use super::files::absolute;
use super::{Scene, pack};
use crate::code::{Code, Texts, whole_path};
use crate::level::LevelCache;
use crate::text::Source;
use crate::{Error, Result, write_atomically};

#[derive(Serialize, Deserialize)]
pub(crate) struct Draft {
    pub name: String,
    folder: PathBuf,
    /// The document's own file.
    pub path: Option<PathBuf>,
    pack: Option<PathBuf>,
    text: String,
    /// What that file said when the edits began. Drafts that do not say are taken to be of another text.
    #[serde(default)]
    pub based_on: String,
    /// These three are scripts' texts, named from the folder: a sample's own, the last edits that
    /// loaded, and the edits as they stand.
    #[serde(default)]
    built_in: Texts,
    #[serde(default)]
    playing: Texts,
    #[serde(default)]
    typed: Texts,
}

fn named_from(folder: &Path, texts: &Texts) -> Texts {
    let folder = whole_path(folder, ".");
    let name = |file: &PathBuf| pathdiff::diff_paths(file, &folder).unwrap_or_else(|| file.clone());
    texts.iter().map(|(file, text)| (name(file), text.clone())).collect()
}

fn made_whole(folder: &Path, texts: &Texts) -> Texts {
    let whole = |name: &Path| whole_path(folder, &name.to_string_lossy());
    texts.iter().map(|(name, text)| (whole(name), text.clone())).collect()
}

impl Draft {
    pub fn of(scene: &Scene, path: Option<&Path>, based_on: &str, typed: &Texts) -> Self {
        Self {
            name: scene.source.name.clone(),
            folder: absolute(&scene.folder),
            path: path.map(absolute),
            pack: scene.unpacked.as_ref().map(|_| absolute(Path::new(&scene.source.name))),
            text: scene.source.text.clone(),
            based_on: based_on.to_owned(),
            built_in: named_from(&scene.folder, &scene.code.built_in),
            playing: named_from(&scene.folder, &scene.code.in_memory),
            typed: named_from(&scene.folder, typed),
        }
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        let bytes = serde_json::to_vec(self).map_err(std::io::Error::other);
        let written = bytes.and_then(|bytes| write_atomically(file, &bytes));
        written.map_err(|error| {
            Error::new(format!("cannot autosave: {error}")).in_source(file.display())
        })
    }

    pub fn read(file: &Path) -> Result<Self> {
        let draft = read_text(file).and_then(|text| {
            serde_json::from_str(&text).map_err(|error| Error::new(format!("not a draft: {error}")))
        });
        draft.map_err(|error| error.in_source(file.display()))
    }

    /// A pack that it came from is unpacked again, since its first folder went with the crash.
    /// Also returns the code that was typed and not saved.
    pub fn scene(&self) -> Result<(Scene, Texts)> {
        let unpacked = self
            .pack
            .as_ref()
            .and_then(|file| pack::unpack(file, LevelCache::default()).ok()?.unpacked);
        let folder = unpacked.as_ref().map_or(&*self.folder, |unpacked| unpacked.path());
        let source = Source { name: self.name.clone(), text: self.text.clone() };
        let playing = made_whole(folder, &self.playing);
        let typed = made_whole(folder, &self.typed);
        let code = match &self.pack {
            Some(_) => Code::of_pack(folder, &playing),
            None => Code::with_texts(made_whole(folder, &self.built_in), &playing),
        };
        let mut scene = Scene::parse(source, folder, LevelCache::default(), code)?;
        scene.unpacked = unpacked;
        scene.file = self.path.clone().or(self.pack.clone());
        Ok((scene, typed))
    }
}
