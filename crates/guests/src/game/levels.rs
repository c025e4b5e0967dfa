//! Finds a scene to run, for a game whose main scene is only a menu.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::project::has_extension;
use super::text;

const BODIES: [&str; 3] = ["CharacterBody3D", "VehicleBody3D", "RigidBody3D"];
/// How many scenes deep a body is looked for.
const DEEPEST: usize = 4;

/// What the text of a scene shows.
struct Outline {
    /// The types of its own nodes, the root first. An instance has none.
    types: Vec<String>,
    /// The scenes that it uses.
    uses: Vec<String>,
}

fn outline(file: &Path) -> Outline {
    let mut outline = Outline { types: Vec::new(), uses: Vec::new() };
    for section in text::sections(&std::fs::read_to_string(file).unwrap_or_default()) {
        if section.kind() == "node" {
            outline.types.push(section.attribute("type").to_owned());
        } else if section.has("type", "PackedScene") {
            outline.uses.push(section.attribute("path").to_owned());
        }
    }
    outline
}

fn holds(scenes: &BTreeMap<String, Outline>, name: &str, body: &str, depth: usize) -> bool {
    let Some(scene) = scenes.get(name) else { return false };
    let has_own = scene.types.iter().any(|own| own == body);
    has_own || depth > 0 && scene.uses.iter().any(|it| holds(scenes, it, body, depth - 1))
}

/// The first scene, by name, that holds a body and is no part of another that does.
pub fn guess(folder: &Path, files: &[PathBuf]) -> Option<String> {
    let mut scenes = BTreeMap::new();
    for file in files.iter().filter(|file| has_extension(file, &["tscn"])) {
        let inside = file.strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/");
        if !inside.starts_with("addons/") {
            scenes.insert(format!("res://{inside}"), outline(file));
        }
    }
    BODIES.iter().find_map(|body| {
        let mut levels: Vec<_> = scenes.iter().collect();
        levels.retain(|(name, scene)| {
            let root = scene.types.first().map_or("", String::as_str);
            (root == "Node3D" || root == "Node") && holds(&scenes, name, body, DEEPEST)
        });
        let is_part = |name: &String| levels.iter().any(|(_, scene)| scene.uses.contains(name));
        levels.iter().map(|(name, _)| *name).find(|name| !is_part(name)).cloned()
    })
}
