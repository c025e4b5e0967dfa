//! The user's own folder: settings, trusted folders, named presets and drafts.

use std::path::{Path, PathBuf};

use quarterstep_sim::{Error, Result, SystemInfo};
use serde::{Deserialize, Serialize};

use crate::input::bindings::Bindings;
use crate::samples;
use crate::theme::Theme;

const MOST_RECENT: usize = 10;
const TRUSTED: &str = "trusted.json";

#[derive(Clone)]
pub struct Home(PathBuf);

/// What the window keeps from one run to the next. Sizes are in points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub recent: Vec<PathBuf>,
    pub theme: Theme,
    pub zoom: f32,
    pub window: [f32; 2],
    pub maximized: bool,
    pub lab_is_open: bool,
    pub scenes_width: f32,
    pub lab_width: f32,
    pub code_width: f32,
    pub details_width: f32,
    pub steps_height: Option<f32>,
    /// Beyond what the lanes need.
    pub timeline_extra: f32,
    pub bindings: Bindings,
    pub shadows: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            theme: Theme::Dark,
            zoom: 1.0,
            window: [1500.0, 880.0],
            maximized: false,
            lab_is_open: false,
            scenes_width: 240.0,
            lab_width: 350.0,
            code_width: 590.0,
            details_width: 330.0,
            steps_height: None,
            timeline_extra: 30.0,
            bindings: Bindings::default(),
            shadows: true,
        }
    }
}

impl Settings {
    pub fn remember(&mut self, file: &Path) {
        let file = std::fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
        self.recent.retain(|other| *other != file);
        // JSON cannot hold any other name.
        self.recent.splice(..0, file.to_str().is_some().then_some(file));
        self.recent.truncate(MOST_RECENT);
    }
}

impl Home {
    pub fn find() -> Self {
        let usual =
            || dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("quarterstep");
        Self::at(std::env::var_os("QUARTERSTEP_HOME").map_or_else(usual, PathBuf::from))
    }

    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub fn drafts(&self) -> PathBuf {
        // Another program could not open a draft of this one's own system, so they are kept apart.
        let drafts = self.0.join("drafts");
        let own = quarterstep_sim::systems().iter().find(|system| !system.is_built_in());
        match own {
            Some(system) if samples::has_own() => drafts.join(system.name),
            _ => drafts,
        }
    }

    /// Where the live link keeps each run of a game.
    pub fn recordings(&self) -> PathBuf {
        self.0.join("recordings")
    }

    /// Settings that cannot be read are no reason not to start.
    pub fn settings(&self) -> Settings {
        let bytes = std::fs::read(self.0.join("settings.json")).unwrap_or_default();
        let mut settings: Settings = serde_json::from_slice(&bytes).unwrap_or_default();
        settings.zoom = settings.zoom.clamp(0.5, 3.0);
        settings.window = settings.window.map(|side| side.clamp(400.0, 8192.0));
        settings
    }

    pub fn keep(&self, settings: &Settings) -> std::io::Result<()> {
        std::fs::create_dir_all(&self.0)?;
        quarterstep_sim::write_atomically(
            &self.0.join("settings.json"),
            &serde_json::to_vec_pretty(settings)?,
        )
    }

    fn trusted(&self) -> Vec<PathBuf> {
        let bytes = std::fs::read(self.0.join(TRUSTED)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Trusts the folders that the user has said yes to before.
    pub fn restore_trust(&self) {
        for folder in self.trusted().iter().filter(|folder| folder.is_absolute()) {
            quarterstep_sim::trust(folder);
        }
    }

    /// Trusts a folder now, and in every later run.
    pub fn trust(&self, folder: &Path) -> Result<()> {
        quarterstep_sim::trust(folder);
        let write = || {
            let folders = [self.trusted(), vec![folder.to_owned()]].concat();
            std::fs::create_dir_all(&self.0)?;
            quarterstep_sim::write_atomically(
                &self.0.join(TRUSTED),
                &serde_json::to_vec_pretty(&folders)?,
            )
        };
        write().map_err(|error| Error::new(format!("Your answer cannot be remembered: {error}")))
    }

    fn preset_folder(&self, system: &SystemInfo) -> PathBuf {
        // A script may be named like a built-in system, whose presets would not fit it.
        let kind = if system.guest().is_some() { "presets/code" } else { "presets" };
        self.0.join(kind).join(system.name)
    }

    /// In order of name.
    pub fn presets(&self, system: &SystemInfo) -> Vec<PathBuf> {
        let mut files = files_in(&self.preset_folder(system), "toml");
        files.sort();
        files
    }

    /// Where a new preset of this name goes.
    pub fn new_preset(&self, system: &SystemInfo, name: &str) -> Result<PathBuf> {
        let (folder, name) = (self.preset_folder(system), name.trim());
        if name.is_empty() || !name.chars().all(|it| it.is_alphanumeric() || " -_()".contains(it)) {
            return Err(Error::new(
                "A preset's name may have letters, digits, spaces and - _ ( ).",
            ));
        }
        let path = folder.join(format!("{name}.toml"));
        if path.exists() {
            return Err(Error::new(format!("There is a preset called `{name}` already.")));
        }
        let made = std::fs::create_dir_all(&folder);
        made.map(|()| path)
            .map_err(|error| Error::new(error.to_string()).in_source(folder.display()))
    }
}

pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}
