//! A game's folder: its settings, its files, and whether it has the add-on.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use quarterstep_assets::files::read_text;
use quarterstep_sdk::{Error, Result};

use super::text;

const AUTOLOAD: &str = "Quarterstep";
const ADD_ON: &str = "addons/quarterstep/quarterstep.gd";
/// Files that Godot must import before a game can use them, and that may hold collision shapes.
pub const MODELS: [&str; 6] = ["glb", "gltf", "obj", "fbx", "blend", "dae"];
const SOURCES: [&str; 10] =
    ["godot", "gd", "cs", "tscn", "scn", "tres", "res", "meshlib", "cfg", "json"];
const MOST_FILES: usize = 20_000;

pub struct Project {
    pub folder: PathBuf,
    /// Its physics ticks in a second.
    pub rate: u32,
    has_main_scene: bool,
}

fn setting<'a>(settings: &'a str, section: &str, key: &str) -> Option<&'a str> {
    let mut sections = text::sections(settings).into_iter().filter(|it| it.kind() == section);
    sections.find_map(|section| section.place_of(key)).map(|place| &settings[place])
}

fn check_version(settings: &str) -> Result<()> {
    match setting(settings, "", "config_version") {
        Some("3" | "4") => Err(Error::new("this is a Godot 3 project, and only Godot 4's can run")),
        _ => Ok(()),
    }
}

/// The text of a `project.godot` with the add-on as its first autoload, so that others can call it.
pub fn with_autoload(settings: &str) -> Result<String> {
    check_version(settings)?;
    if setting(settings, "autoload", AUTOLOAD).is_some() {
        return Ok(settings.to_owned());
    }
    let line = format!("\n{AUTOLOAD}=\"*res://{ADD_ON}\"");
    let sections = text::sections(settings);
    Ok(match sections.iter().find(|section| section.kind() == "autoload") {
        Some(section) => text::insert_after(settings, section.heading_end, &line),
        None => {
            let end = settings.trim_end().len();
            text::insert_after(settings, end, &format!("\n[autoload]\n{line}"))
        }
    })
}

pub fn has_extension(file: &Path, among: &[&str]) -> bool {
    file.extension().is_some_and(|own| among.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The files whose change may change a take, and a hash of when each was written.
pub fn files_of(project_file: &Path) -> (Vec<PathBuf>, u64) {
    let mut files = vec![project_file.to_owned(), project_file.with_file_name(ADD_ON)];
    let mut folders = Vec::from_iter(project_file.parent().map(Path::to_owned));
    while let Some(folder) = folders.pop() {
        if folder.join(".gdignore").exists() || files.len() > MOST_FILES {
            continue;
        }
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type().is_ok_and(|it| it.is_dir()) {
                folders.push(path);
            } else if has_extension(&path, &SOURCES) || has_extension(&path, &MODELS) {
                files.push(path);
            }
        }
    }
    files.sort();
    files.dedup();

    let mut hasher = DefaultHasher::new();
    for file in &files {
        (file, file.metadata().ok().map(|it| (it.len(), it.modified().ok()))).hash(&mut hasher);
    }
    (files, hasher.finish())
}

impl Project {
    pub fn read(file: &Path) -> Result<Self> {
        if file.file_name().is_none_or(|name| name != "project.godot") {
            return Err(Error::new("Godot opens only a file that is named project.godot"));
        }
        let settings = read_text(file)?;
        check_version(&settings)?;
        let rate = setting(&settings, "physics", "common/physics_ticks_per_second");
        let main_scene = setting(&settings, "application", "run/main_scene");
        let project = Self {
            folder: file.with_file_name(""),
            rate: rate.and_then(|rate| rate.parse().ok()).unwrap_or(60).clamp(10, 1000),
            has_main_scene: main_scene.is_some_and(|scene| scene != "\"\""),
        };
        if !project.folder.join(ADD_ON).is_file() {
            return Err(project.needs_add_on("the game does not have Quarterstep's add-on"));
        }
        if setting(&settings, "autoload", AUTOLOAD).is_none() {
            return Err(project.needs_add_on("Quarterstep's add-on is not among its autoloads"));
        }
        Ok(project)
    }

    pub fn needs_add_on(&self, cause: &str) -> Error {
        let folder = self.folder.components().as_path().display();
        Error::new(format!("{cause}; run `quarterstep client godot --out \"{folder}\"`"))
    }

    /// What Godot is told to run, for a `setup.scene`. `None` is the main scene.
    pub fn scene(&self, wanted: &str) -> Result<Option<String>> {
        if wanted.is_empty() && self.has_main_scene {
            return Ok(None);
        }
        if wanted.is_empty() {
            return Err(Error::new("the game has no main scene; name one with `setup.scene`"));
        }
        let inside = wanted.trim_start_matches("res://").replace('\\', "/");
        let file = self.folder.join(&inside);
        if !file.is_file() || !has_extension(&file, &["tscn", "scn"]) {
            let cause = format!("the game's folder has no scene `{inside}`");
            return Err(Error::new(cause).at_key("setup.scene"));
        }
        Ok(Some(format!("res://{inside}")))
    }
}
