//! A document's scripts and sources: their unsaved edits, and taking up a new version of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quarterstep_assets::files::read_text;

use super::recording::write_beside;
use super::{Document, Step};
use crate::code::{Code, Kind, Texts, TrustRequest, whole_path};
use crate::level::LevelCache;
use crate::output::{Content, Destination, is_pack};
use crate::scene::{Draft, folder_of, trust_request};
use crate::text::Source;
use crate::{Edit, Error, Result, Scene};

/// The parts of a scene that speak of its system's parameters, inputs, setup and layers.
const DEPENDENT: [&str; 7] = ["params", "setup", "input", "change", "view", "tune", "bookmark"];
const MOST_REMOVED: usize = 1000;

#[doc(hidden)]
impl Document {
    /// A scene that has no file, and nor have these scripts that it names.
    pub fn with_scripts(name: &str, text: &str, scripts: &[(&str, &str)]) -> Result<Self> {
        let script =
            |&(name, text): &(&str, &str)| (whole_path(Path::new(""), name), text.to_owned());
        let code = Code::with_texts(scripts.iter().map(script).collect(), &Texts::new());
        let source = Source { name: name.to_owned(), text: text.to_owned() };
        Self::new(source, None, LevelCache::default(), code)
    }

    /// What opening a file would run that its folder must be trusted for, unless it is already.
    pub fn trust_needed(path: &Path) -> Option<TrustRequest> {
        if Kind::of(path).is_some_and(Kind::is_native) {
            let name = path.file_name()?.to_string_lossy();
            return TrustRequest::new(path.parent()?, &name, Vec::new());
        }
        let is_scene = !is_pack(path)
            && Kind::of(path).is_none()
            && !quarterstep_assets::import::is_model(path);
        let values = if is_scene { Source::read(path).ok()?.values().ok()? } else { return None };
        trust_request(&values, &folder_of(path))
    }

    /// The name of a draft's scene. Unlike recovering it, this builds and runs nothing.
    pub fn name_of_draft(draft_file: &Path) -> Result<String> {
        Ok(Draft::read(draft_file)?.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned())
    }

    /// Whether the scene itself differs from what was opened or last saved.
    pub fn has_scene_edits(&self) -> bool {
        self.text() != self.saved_text
    }

    pub fn typed(&self) -> &Texts {
        &self.typed
    }

    /// Keeps a text for one of the [code's files](Code::files) until it is saved. `None` discards it.
    pub fn type_code(&mut self, file: &Path, text: Option<String>) {
        match text {
            Some(text) => _ = self.typed.insert(file.to_owned(), text),
            None => _ = self.typed.remove(file),
        }
    }

    /// Writes each typed text that has a file. Those of a sample or a pack have none until the scene is saved.
    pub fn save_code(&mut self) -> Result<()> {
        if self.scene.unpacked.is_some() { Ok(()) } else { self.write_typed() }
    }

    pub(super) fn write_typed(&mut self) -> Result<()> {
        let mut files: Vec<PathBuf> = self.typed.keys().cloned().collect();
        files.retain(|file| self.scene.code.built_in_text(file).is_none());
        for file in files {
            Destination::new(&file, Content::Source, &[])?.write(self.typed[&file].as_bytes())?;
            self.typed.remove(&file);
        }
        Ok(())
    }

    /// The code of the scene once it has been saved at `path`. A sample's scripts are written there.
    pub(super) fn code_beside(&self, path: &Path) -> Result<Code> {
        let code = &self.scene.code;
        if self.scene.unpacked.is_some() {
            return Ok(Code::default());
        }
        if let Some((name, reel)) = code.built_in_reel() {
            write_beside(path, name, reel)?;
            return Ok(Code::default());
        }
        let mut scripts = code.files();
        scripts.retain(|file| code.built_in_text(file).is_some());
        if scripts.is_empty() {
            return Ok(code.clone());
        }
        let mut playing = Texts::new();
        for script in scripts {
            let name = script.file_name().unwrap_or_default().to_string_lossy();
            let file = whole_path(&folder_of(path), &name);
            let text = self.typed.get(&script).unwrap_or(&code.in_memory[&script]);
            if file.exists() && read_text(&file).ok().as_ref() != Some(text) {
                let cause =
                    format!("cannot save: its script would replace {name}; choose another folder");
                return Err(Error::new(cause).in_source(path.display()));
            }
            Destination::new(&file, Content::Source, &[])?.write(text.as_bytes())?;
            // What was typed may not load, and must be saved all the same.
            if *text != code.in_memory[&script] {
                playing.insert(file, code.in_memory[&script].clone());
            }
        }
        Ok(Code::with_texts(Texts::new(), &playing))
    }

    /// Goes on with another version of its code. It is no undo step. If that fails, nothing changes.
    pub fn use_code(&mut self, code: &Code) -> Result<()> {
        // The scene's file may have been changed to match, and so not have fitted the version before.
        if let Some(path) = self.path()
            && !self.has_scene_edits()
            && self.has_changed_on_disk()
            && let Ok(fresh) = Self::read(path, self.scene.levels.clone(), code.clone())
        {
            self.end_gesture();
            self.advance(fresh.scene);
            self.end_gesture();
            self.saved_text = fresh.saved_text;
        } else {
            self.scene = self.scene.with_code(code)?;
        }
        self.outdate_steps();
        Ok(())
    }

    /// Has each undo step parsed again when it is needed, with the code of that time.
    pub(super) fn outdate_steps(&mut self) {
        for step in self.undo.iter_mut().chain(&mut self.redo) {
            if let Step::Scene(scene) = step {
                *step = Step::Text(scene.source.text.clone());
            }
        }
    }

    /// If all that keeps it from using `code` is values which that no longer takes, their keys.
    pub fn misfits(&self, code: &Code) -> Option<Vec<String>> {
        self.without_misfits(code).map(|(_, keys)| keys)
    }

    /// Removes those values, and uses the code.
    pub fn use_code_without_misfits(&mut self, code: &Code) -> Result<()> {
        if let Some((scene, _)) = self.without_misfits(code) {
            self.scene = scene;
        }
        self.use_code(code)
    }

    fn without_misfits(&self, code: &Code) -> Option<(Arc<Scene>, Vec<String>)> {
        let mut scene = self.scene.clone();
        let mut keys = Vec::new();
        while keys.len() < MOST_REMOVED {
            let Err(error) = scene.with_code(code) else { return Some((scene, keys)) };
            let is_in_the_scene = error.source.as_ref() == Some(&scene.source.name);
            let key = error.key?;
            if !is_in_the_scene || !DEPENDENT.contains(&key.split('.').next()?) {
                return None;
            }
            scene = scene.with(Edit::remove(&key)).ok()?;
            keys.push(key);
        }
        None
    }
}
