//! A scene for a level, a rig, a capture, a script, a game or a recording that was opened by itself.

use std::path::Path;

use quarterstep_assets::load_rig;

use super::recording;
use crate::code::Code;
use crate::format::FORMAT;
use crate::level::{LevelCache, Objects};
use crate::system::system_for_bare_levels;
use crate::text::{Source, inline};
use crate::{Error, Result, Scene, SystemInfo, systems};

const ABOUT: &str = "\
Your level. Press Drive to play it yourself.

If it is the wrong size or lies on its side, set the mesh's scale and up axis under Scene, \
then drag the start position onto a floor.";

pub(super) fn header(system: &SystemInfo) -> String {
    format!("format = {FORMAT}\nsystem = \"{}\"\n", system.name)
}

/// The text of a scene beside the file at `path`.
pub(super) fn scene_for_model(path: &Path, levels: &LevelCache) -> Result<String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let folder = path.parent().unwrap_or(Path::new(""));
    let model = levels.model(path)?;
    if model.is_rig() {
        return scene_for_rig(&name, folder);
    }
    model.check_is_level(path)?;

    // The scene is made without a start first, so that its level can be searched for one.
    let system = system_for_bare_levels();
    let (about, rest) = system.description.bare_level.unwrap_or((ABOUT, ""));
    let file = inline(&name.into());
    let about = inline(&about.into());
    let mut text = header(system);
    text += &format!("title = {file}\nabout = {about}\n\n[[level.mesh]]\npath = {file}\n");
    if Objects::of(&model, true).marked() > 0 {
        text += "conventions = true\n";
    }
    let source = Source { name: path.display().to_string(), text: text.clone() };
    let scene = Scene::parse(source, folder, levels.clone(), Code::default())?;
    let level =
        scene.level().map_err(|error| Error::new(error.message).in_source(path.display()))?;

    levels.loading.report("Finding a floor", 0.9);
    text += "\n[setup]\n";
    for (key, vector) in scene.start_on_floor_of(&level)? {
        text += &format!("{key} = {:?}\n", vector.to_array());
    }
    Ok(text + rest)
}

/// The text of a scene beside a script or a library: a floor, a few obstacles and some input.
pub(super) fn scene_for_guest(path: &Path, code: &Code) -> Result<String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let header = format!("format = {FORMAT}\nsystem = {}\n", inline(&name.as_ref().into()));
    let source = Source { name: path.display().to_string(), text: header.clone() };
    let folder = path.parent().unwrap_or(Path::new(""));
    let scene = Scene::parse(source, folder, LevelCache::default(), code.clone()).map_err(
        |mut error| {
            // A line of this scene would be taken for one of the file's.
            if error.key.as_deref() == Some("system") {
                error.line = None;
            }
            error
        },
    )?;
    match scene.reel() {
        Some(reel) => Ok(header + &recording::starter(&name, reel)),
        None => Ok(header + &scene.system().starter()),
    }
}

/// This program's own systems come last in the list, and are asked first.
fn scene_for_rig(name: &str, folder: &Path) -> Result<String> {
    let rig = load_rig(folder, name)?;
    for system in systems().iter().rev() {
        if let Some(text) = crate::scene::rig::scene_text(system, name, &rig)? {
            return Ok(text);
        }
    }
    Err(Error::new("no system can show a rig by itself").in_source(name))
}
