//! The user's named presets, as they were when they were last read from disk.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quarterstep_sim::{Result, Scene};
use serde_json::Value;

use crate::home::Home;

/// Another window can add a preset, so the folder is read again on any frame after this long.
const SHELF_LIFE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
pub enum PresetAction {
    /// Saves the present values under a name.
    Keep(String),
    Apply(PathBuf),
    Compare(PathBuf),
    Delete(PathBuf),
    LoadFile,
    SaveFile,
    /// Saves the text of a designer's values.
    SaveSent(String),
}

pub struct Preset {
    pub path: PathBuf,
    pub name: String,
    /// The values that it would change in the scene.
    pub changes: Result<Vec<(String, Value)>>,
}

#[derive(Default)]
pub struct PresetShelf {
    pub presets: Vec<Preset>,
    /// The scene that they were read for, and when.
    read: Option<(Arc<Scene>, Instant)>,
}

impl PresetShelf {
    pub fn follow(&mut self, home: &Home, scene: &Arc<Scene>) {
        if let Some((read_for, when)) = &self.read
            && Arc::ptr_eq(read_for, scene)
            && when.elapsed() < SHELF_LIFE
        {
            return;
        }
        let preset = |path: PathBuf| Preset {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            changes: scene.read_preset(&path),
            path,
        };
        self.presets = home.presets(scene.system()).into_iter().map(preset).collect();
        self.read = Some((scene.clone(), Instant::now()));
    }

    /// Call it when the folder has changed.
    pub fn forget(&mut self) {
        self.read = None;
    }
}
