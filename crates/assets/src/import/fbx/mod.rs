//! Reads FBX, binary or text, through ufbx. Everything arrives in metres, with +Y up.

mod clips;
mod level;
mod materials;
mod mesh;
mod rig;
mod scene;

use std::path::Path;

use super::model::Model;
use super::rig_file::RigFile;
use crate::Result;
use crate::materials::Draft;
use scene::Content;

pub(super) fn model(path: &Path, draft: &mut Option<Draft>) -> Result<Model> {
    // A level uses ufbx's own world matrices, which follow every way of inheriting scale.
    level::read(&*scene::load(path, ufbx::InheritModeHandling::Preserve, content(draft))?, draft)
}

pub(super) fn rig(path: &Path, draft: &mut Option<Draft>) -> Result<RigFile> {
    // A skeleton has only one way, so the others (such as Maya's segment scale compensation) are
    // rewritten in terms of it.
    rig::read(&*scene::load(path, ufbx::InheritModeHandling::Compensate, content(draft))?, draft)
}

pub(super) fn sidecars(path: &Path) -> Result<Vec<String>> {
    let scene = scene::load(path, ufbx::InheritModeHandling::Preserve, Content::Names)?;
    Ok(materials::sidecars(&scene, path))
}

fn content(draft: &Option<Draft>) -> Content {
    if draft.is_some() { Content::WithImages } else { Content::WithoutImages }
}
