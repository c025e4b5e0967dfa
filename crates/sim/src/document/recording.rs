//! Documents that play a recording: one that is opened by itself, a sample's, or a running game's.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;
use quarterstep_guests::recording::{Player, Reel};
use serde_json::Value;

use super::Document;
use crate::code::{Code, whole_path};
use crate::fields::Kind;
use crate::format::FORMAT;
use crate::level::LevelCache;
use crate::link::Run;
use crate::output::{Content, Destination};
use crate::scene::folder_of;
use crate::text::{Source, inline};
use crate::{Edit, Error, Result, Scene};

const ABOUT: &str = "Your game, with a tick for each of its frames. Step through them, or press J for the next finding.";
const ADD_A_LEVEL: &str = "\n\nTo see it on its level, use File > Import a level.";
/// In metres from the origin.
const FAR: f64 = 1000.0;

/// What a scene that only plays a recording has after `format` and `system`.
pub(super) fn starter(file: &str, reel: &Arc<Reel>) -> String {
    let title = Some(reel.title()).filter(|title| !title.is_empty()).unwrap_or(file.to_owned());
    let mut text = format!("title = {}\n", inline(&title.into()));
    let has_level = reel.level(reel.axes()).is_some();
    let about = if has_level { ABOUT } else { &format!("{ABOUT}{ADD_A_LEVEL}") };
    text += &format!("about = {}\n\n[view]\ndistance = 11\n", inline(&about.into()));

    // With no level to measure from, a game that is far from its origin would lose its millimetres.
    let player = Player::new(reel.clone(), reel.axes(), DVec3::ZERO);
    let start = (0..reel.frames().min(1000)).find_map(|frame| player.main_position(frame));
    if let Some(start) = start.filter(|it| !has_level && (FAR..1e7).contains(&it.length())) {
        text += &format!("\n[start]\norigin = {:?}\n", start.round().to_array());
    }

    // The sliders are where the game last had them, ready to be saved as a preset.
    let mut changed = reel.sliders();
    changed.retain(|slider| slider.value_at(usize::MAX) != slider.default);
    if !changed.is_empty() {
        text += "\n[params]\n";
    }
    for slider in changed {
        text += &format!("{} = {}\n", slider.key, inline(&slider.last_value()));
    }
    text
}

/// Gives a sample's recording a file, beside the scene that is being saved at `path`.
pub(super) fn write_beside(path: &Path, name: &Path, reel: &Reel) -> Result<()> {
    let name = name.file_name().unwrap_or_default().to_string_lossy();
    let file = whole_path(&folder_of(path), &name);
    let mut bytes = Vec::new();
    reel.write_to(&mut bytes).map_err(|error| Error::new(error.to_string()))?;
    if file.exists() && std::fs::read(&file).ok().as_ref() != Some(&bytes) {
        let cause =
            format!("cannot save: its recording would replace {name}; choose another folder");
        return Err(Error::new(cause).in_source(path.display()));
    }
    Destination::new(&file, Content::Recording, &[])?.write(&bytes)
}

/// The name that a scene in any folder has for a run's file, and the code that plays it as it arrives.
fn name_and_code(run: &Run) -> (String, Code) {
    let folder = run.file.parent().unwrap_or(Path::new(""));
    let file = whole_path(folder, &run.file.file_name().unwrap_or_default().to_string_lossy());
    let name = file.to_string_lossy().into_owned();
    (name.clone(), Code::with_reel(whole_path(folder, &name), run.reel.clone()))
}

/// A slider's number as a scene writes it.
fn as_written(scene: &Scene, key: &str, number: f64) -> Option<Value> {
    Some(match scene.field(key).ok()?.kind {
        Kind::Number(range) if range.whole => (number.clamp(range.min, range.max) as i64).into(),
        Kind::Number(range) => number.clamp(range.min, range.max).into(),
        _ => (number != 0.0).into(),
    })
}

#[doc(hidden)]
impl Document {
    /// A scene that has no file, and nor has the recording that it calls `file`.
    pub fn with_recording(name: &str, text: &str, file: &str, bytes: &[u8]) -> Result<Self> {
        let reel = Arc::new(Reel::of_bytes(bytes)?);
        let mut code = Code::with_reel(whole_path(Path::new(""), file), reel);
        code.is_a_sample = true;
        let source = Source { name: name.to_owned(), text: text.to_owned() };
        Self::new(source, None, LevelCache::default(), code)
    }

    /// A new scene of a running game. Unless the game brings its own, it has the level of `on`.
    pub fn of_run(run: &Run, on: Option<&Scene>) -> Result<Self> {
        let (file, code) = name_and_code(run);
        let on = on.filter(|_| run.reel.level(run.reel.axes()).is_none());
        let mut text = format!("format = {FORMAT}\nsystem = {}\n", inline(&file.into()));
        text += &starter("Live", &run.reel);
        let source = Source { name: "live".to_owned(), text };
        let Some(on) = on else { return Self::new(source, None, LevelCache::default(), code) };

        let mut scene = Scene::parse(source, &on.folder, on.levels.clone(), code)?;
        scene.unpacked.clone_from(&on.unpacked);
        let mut edits = vec![Edit::set("about", ABOUT), Edit::remove("start")];
        for (kind, pieces) in on.values["level"].as_object().into_iter().flatten() {
            edits.push(Edit::append(
                &format!("level.{kind}"),
                pieces.as_array().cloned().unwrap_or_default(),
            ));
        }
        Ok(Self::of(&scene.with(Edit::all(edits))?))
    }

    /// Goes on with what a run has declared by now, and with these values for those of its sliders
    /// that have one. The scene must be a recording's. It is no undo step.
    pub fn follow_run(&mut self, run: &Run, sliders: &BTreeMap<String, f64>) -> Result<()> {
        let (file, code) = name_and_code(run);
        // The game may not have declared its sliders yet, so nothing can name them.
        let dropped = ["params", "view.featured", "duration"].map(Edit::remove);
        let edits = Edit::all(dropped.into_iter().chain([Edit::set("system", file)]));
        let scene = self.scene.rewritten(edits.applied_to(&self.scene)?.text, &code)?;
        let set = |(key, number): (&String, &f64)| {
            Some(Edit::set(key, as_written(&scene, key, *number)?))
        };
        let scene = scene.with(Edit::all(sliders.iter().filter_map(set)))?;

        let is_same_run = self.scene.reel().is_some_and(|own| Arc::ptr_eq(own, &run.reel));
        if !is_same_run {
            self.undo.clear();
            self.redo.clear();
        }
        if self.path.is_none() && !self.has_scene_edits() {
            self.saved_text.clone_from(&scene.source.text);
        }
        self.scene = scene;
        self.outdate_steps();
        Ok(())
    }
}
