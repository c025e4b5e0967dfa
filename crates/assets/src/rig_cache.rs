//! Keeps the latest rigs loaded, so that a slider does not read one again.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use glam::Vec3;
use quarterstep_mechanics::animation::Library;

use crate::{Error, Result, Rig, import, mannequin};

const KEPT_FILES: usize = 4;

/// A file, with when it was last changed and its length.
type Stamp = (PathBuf, Option<(SystemTime, u64)>);

static KEPT: Mutex<Vec<(Stamp, Arc<Rig>)>> = Mutex::new(Vec::new());

/// The file `name` in `folder`, or the mannequin if the name is empty.
pub fn load_rig(folder: &Path, name: &str) -> Result<Arc<Rig>> {
    if name.is_empty() {
        return Ok(mannequin::rig().clone());
    }
    let path = folder.join(name);
    let version = path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
    let stamp = (path, version);
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, rig)) = kept.iter().find(|(other, _)| *other == stamp) {
        return Ok(rig.clone());
    }
    let file = import::load_rig(&stamp.0).map_err(|error| Error::new(error.to_string()))?;
    let rig = Arc::new(Rig {
        library: Library::new(file.skeleton, file.clips),
        // glTF, FBX and BVH all have their characters face +Z.
        forward: Vec3::Z,
        parts: file.parts.into_iter().map(Arc::new).collect(),
        is_bone: file.is_bone,
        is_mannequin: false,
        warnings: file.warnings,
        rest_size: OnceLock::new(),
    });
    kept.insert(0, (stamp, rig.clone()));
    kept.truncate(KEPT_FILES);
    Ok(rig)
}
