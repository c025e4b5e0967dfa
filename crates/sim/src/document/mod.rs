mod bare;
mod code;
mod new;
mod recording;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quarterstep_assets::files::read_text;
use quarterstep_assets::import;

use crate::code::{Code, Kind, Texts};
use crate::level::LevelCache;
use crate::output::{Content, Destination, is_pack};
use crate::scene::{Draft, Files, folder_of, keep_files, unpack};
use crate::text::Source;
use crate::{Edit, Error, Loading, Result, Scene, SystemInfo};

const MAX_UNDO_STEPS: usize = 500;

/// A scene file that is being edited. It always holds a valid scene.
#[derive(Clone, Debug)]
pub struct Document {
    scene: Arc<Scene>,
    path: Option<PathBuf>,
    saved_text: String,
    undo: Vec<Step>,
    redo: Vec<Step>,
    in_gesture: bool,
    /// Edits to its scripts and sources that are not saved. They need not be valid.
    typed: Texts,
}

/// A scene to go back or forward to.
#[derive(Clone, Debug)]
enum Step {
    Scene(Arc<Scene>),
    /// Its code has been reloaded since, so it is parsed when it is needed.
    Text(String),
}

impl Document {
    /// Opens a scene file or a pack. A bare level, rig, capture, script, game or recording gives a new scene that shows it.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_watched(path, &Loading::default())
    }

    /// The same. This and every later load of its level report to `loading`.
    pub fn open_watched(path: &Path, loading: &Loading) -> Result<Self> {
        let levels = LevelCache::reporting_to(loading);
        if is_pack(path) {
            Ok(Self::of(&Arc::new(unpack(path, levels)?)))
        } else if import::is_model(path) {
            let text = bare::scene_for_model(path, &levels);
            loading.finish();
            let source = Source { name: path.display().to_string(), text: text? };
            Self::new(source, path.parent(), levels, Code::default())
        } else if Kind::of(path).is_some() {
            let code = Code::default();
            let text = bare::scene_for_guest(path, &code)?;
            Self::new(
                Source { name: path.display().to_string(), text },
                path.parent(),
                levels,
                code,
            )
        } else {
            Self::read(path, levels, Code::default())
        }
    }

    fn read(path: &Path, levels: LevelCache, code: Code) -> Result<Self> {
        let mut scene = Scene::parse(Source::read(path)?, &folder_of(path), levels, code)?;
        scene.file = Some(path.to_owned());
        Ok(Self { path: Some(path.to_owned()), ..Self::of(&Arc::new(scene)) })
    }

    /// A new scene: a floor, and just enough of the system to see it work.
    pub fn starter(system: &SystemInfo) -> Result<Self> {
        Self::from_text("untitled", &(bare::header(system) + &system.starter()))
    }

    /// A scene that has no file yet. Errors call it `name`, and its paths start from the working folder.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Self::with_scripts(name, text, &[])
    }

    /// A scene that has no file yet. Its paths start from where they did.
    pub fn of(scene: &Arc<Scene>) -> Self {
        Self {
            scene: scene.clone(),
            path: None,
            saved_text: scene.source.text.clone(),
            typed: Texts::new(),
            undo: Vec::new(),
            redo: Vec::new(),
            in_gesture: false,
        }
    }

    fn new(source: Source, folder: Option<&Path>, levels: LevelCache, code: Code) -> Result<Self> {
        let scene = Scene::parse(source, folder.unwrap_or(Path::new("")), levels, code)?;
        Ok(Self::of(&Arc::new(scene)))
    }

    /// Writes all that [`Self::recover`] needs.
    pub fn save_draft(&self, draft_file: &Path) -> Result<()> {
        Draft::of(&self.scene, self.path(), &self.saved_text, &self.typed).write(draft_file)
    }

    /// Opens a draft as the document that it was of, with its edits still unsaved. If its file has
    /// been changed since those began, [`Self::has_changed_on_disk`] says so.
    pub fn recover(draft_file: &Path) -> Result<Self> {
        let draft = Draft::read(draft_file)?;
        let (scene, typed) = draft.scene()?;
        let document = Self::of(&Arc::new(scene));
        // With no file to go back to, all of it is unsaved.
        let has_file = draft.path.as_deref().is_some_and(Path::is_file);
        let saved_text = if has_file { draft.based_on } else { String::new() };
        Ok(Self { path: draft.path, saved_text, typed, ..document })
    }

    /// Writes the scene to `path`, whole or not at all. Its relative paths follow it to a new folder.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(format!("cannot save: {cause}")).in_source(path.display())
        };
        if import::is_model(path) {
            return Err(failed(&"that is the name of a model; a scene file ends in .toml"));
        }
        if is_pack(path) {
            return Err(failed(&"that is the name of a pack; a scene file ends in .toml"));
        }
        if let Some(kind) = Kind::of(path) {
            let noun = if kind.is_code() { "script or a library" } else { kind.noun() };
            return Err(failed(&format!(
                "that is the name of a {noun}; a scene file ends in .toml"
            )));
        }
        // Its own file is none of its meshes, which need not be read to know that.
        let is_own = self.path() == Some(path);
        let inputs = if is_own { Vec::new() } else { Files::of(&self.scene).with_sidecars() };
        let destination = Destination::new(path, Content::Scene, &inputs)?;
        let code = self.code_beside(path)?;
        let mut saved = self.clone();
        saved.write_typed()?;
        // A pack's own folder is temporary.
        let kept = self.scene.unpacked.as_ref().map(|folder| keep_files(folder.path(), path));
        let kept = kept.transpose().map_err(|error| failed(&error))?;
        if !is_own {
            let moved = |scene: &Scene| {
                let from = kept.as_deref().unwrap_or(&scene.folder);
                Files::of(scene).moved_to(from, path, &code).map(Arc::new)
            };
            saved.scene = moved(&self.scene)?;
            for steps in [&mut saved.undo, &mut saved.redo] {
                let scenes = steps.iter().filter_map(|step| self.scene_of(step));
                *steps =
                    scenes.map(|scene| moved(&scene).map(Step::Scene)).collect::<Result<_>>()?;
            }
            saved.typed.clear();
        }
        destination.write(saved.text().as_bytes())?;
        (saved.path, saved.saved_text) = (Some(path.to_owned()), saved.text().to_owned());
        saved.end_gesture();
        *self = saved;
        Ok(())
    }

    /// Whether its file now says something else than when it was opened or last saved.
    pub fn has_changed_on_disk(&self) -> bool {
        let is_other = |path: &Path| read_text(path).is_ok_and(|text| text != self.saved_text);
        self.path().is_some_and(is_other)
    }

    /// Takes what its file now says, as one undo step. If that is invalid, nothing changes.
    pub fn reload(&mut self) -> Result<()> {
        let Some(path) = self.path() else { return Ok(()) };
        let fresh = Self::read(path, self.scene.levels.clone(), self.scene.code.clone())?;
        self.end_gesture();
        self.advance(fresh.scene);
        self.end_gesture();
        self.saved_text = fresh.saved_text;
        Ok(())
    }

    /// The scene as it now stands. Each change makes a new `Arc`.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// The text that saving would write.
    pub fn text(&self) -> &str {
        &self.scene.source.text
    }

    /// The scene file that it was opened from or last saved to.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether it differs from what was opened or last saved.
    pub fn is_dirty(&self) -> bool {
        self.has_scene_edits() || !self.typed.is_empty()
    }

    /// Makes an edit as one undo step. If the result would be invalid, nothing changes.
    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        self.end_gesture();
        let result = self.apply_in_gesture(edit);
        self.end_gesture();
        result
    }

    /// Makes an edit that shares its undo step with the others before [`Self::end_gesture`].
    pub fn apply_in_gesture(&mut self, edit: Edit) -> Result<()> {
        self.advance(self.scene.with(edit)?);
        Ok(())
    }

    /// Takes back the edits since [`Self::end_gesture`], and leaves no step to redo.
    pub fn abandon_gesture(&mut self) {
        if std::mem::take(&mut self.in_gesture)
            && let Some(before) = self.undo.pop().and_then(|step| self.scene_of(&step))
        {
            self.scene = before;
        }
    }

    /// `None` if it sets something that its code no longer has.
    fn scene_of(&self, step: &Step) -> Option<Arc<Scene>> {
        match step {
            Step::Scene(scene) => Some(scene.clone()),
            Step::Text(text) => {
                self.scene.rewritten(text.clone(), &self.scene.code).ok().map(Arc::new)
            }
        }
    }

    fn advance(&mut self, scene: Arc<Scene>) {
        if scene.source.text == self.text() {
            return;
        }
        let before = std::mem::replace(&mut self.scene, scene);
        if !std::mem::replace(&mut self.in_gesture, true) {
            self.undo.push(Step::Scene(before));
            self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
        }
        self.redo.clear();
    }

    /// Closes the undo step of a drag.
    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Takes back the last step, if there is one.
    pub fn undo(&mut self) {
        self.end_gesture();
        while let Some(step) = self.undo.pop() {
            if let Some(scene) = self.scene_of(&step) {
                return self.redo.push(Step::Scene(std::mem::replace(&mut self.scene, scene)));
            }
        }
    }

    /// Makes the last undone step again, if there is one.
    pub fn redo(&mut self) {
        self.end_gesture();
        while let Some(step) = self.redo.pop() {
            if let Some(scene) = self.scene_of(&step) {
                return self.undo.push(Step::Scene(std::mem::replace(&mut self.scene, scene)));
            }
        }
    }
}
