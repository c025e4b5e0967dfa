//! Reads FBX, binary or text, through ufbx. Everything arrives in metres, with +Y up.

mod clips;
mod level;
mod mesh;
mod rig;
mod scene;

use std::path::Path;

use super::model::Model;
use super::rig_file::RigFile;
use crate::Result;

pub(super) fn model(path: &Path) -> Result<Model> {
    // A level uses ufbx's own world matrices, which follow every way of inheriting scale.
    level::read(&*scene::load(path, ufbx::InheritModeHandling::Preserve)?)
}

pub(super) fn rig(path: &Path) -> Result<RigFile> {
    // A skeleton has only one way, so the others (such as Maya's segment scale compensation) are
    // rewritten in terms of it.
    rig::read(&*scene::load(path, ufbx::InheritModeHandling::Compensate)?)
}
