//! Tuned values, as edits to the game's own scenes and resources.

use std::collections::BTreeMap;
use std::path::PathBuf;

use quarterstep_sdk::{Error, Result};
use serde_json::Value;

use super::Game;
use super::project::has_extension;
use super::text::{self, Section, quoted};
use super::variable::{Home, Variable};
use crate::declaration::written;

/// One value that differs from the game's. Both are as Godot writes them.
#[derive(Clone, Debug)]
pub struct Change {
    pub key: String,
    pub old: String,
    pub new: String,
    /// The file that gets it, or why none can.
    pub file: Result<PathBuf, String>,
}

#[derive(Default)]
pub struct WriteBack {
    pub changes: Vec<Change>,
    /// The new text of each file.
    pub texts: BTreeMap<PathBuf, String>,
}

fn is_home(section: &Section, home: &Home) -> bool {
    match (home.node.as_deref(), home.resource.as_deref()) {
        (Some("."), _) => section.kind() == "node" && !section.heading.contains(" parent=\""),
        (Some(path), _) => {
            let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
            section.kind() == "node" && section.has("name", name) && section.has("parent", parent)
        }
        (None, Some("") | None) => section.kind() == "resource",
        (None, Some(id)) => section.kind() == "sub_resource" && section.has("id", id),
    }
}

/// A node inside an instance of another scene has no section until something of it is overridden.
fn with_override(file: &str, home: &Home, line: &str) -> Option<String> {
    let path = home.node.as_deref()?;
    let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
    let sections = text::sections(file);
    let last_node = sections.iter().rfind(|section| section.kind() == "node")?;
    let heading = format!("[node name={} parent={}]", quoted(name), quoted(parent));
    let mut file = text::insert_after(file, last_node.end, &format!("\n{heading}\n{line}"));

    // Without these, the editor would drop the override when it next saves the scene.
    for instance in &home.editable {
        if !sections.iter().any(|it| it.kind() == "editable" && it.has("path", instance)) {
            let heading = format!("\n[editable path={}]", quoted(instance));
            file = text::insert_after(&file, file.trim_end().len(), &heading);
        }
    }
    Some(file)
}

impl Game {
    /// Works out what would be written, and writes nothing.
    pub fn write_back(&self, params: &Value) -> Result<WriteBack> {
        let mut plan = WriteBack::default();
        for (key, node, variable) in self.survey.variables() {
            let old = variable.in_godot(&Value::Null);
            let new = variable.in_godot(written(params, &key));
            if new == old {
                continue;
            }
            let file = if node.is_empty() {
                Err("a script declares it with `Quarterstep.tune`".to_owned())
            } else {
                self.write(variable, &new, &mut plan.texts)?
            };
            plan.changes.push(Change { key, old, new, file });
        }
        Ok(plan)
    }

    fn write(
        &self,
        variable: &Variable,
        value: &str,
        texts: &mut BTreeMap<PathBuf, String>,
    ) -> Result<Result<PathBuf, String>> {
        let property = variable.property.rsplit(':').next().unwrap_or_default();

        // An outer scene's value overrides an inner one's. And a scene that has several instances
        // will not do, since the take changed only one of them.
        let mut best = None;
        for home in &variable.homes {
            let path = self.launcher.project.folder.join(home.file.trim_start_matches("res://"));
            if !has_extension(&path, &["tscn", "tres"]) {
                continue;
            }
            let unreadable = |error| Error::new(format!("cannot read {}: {error}", path.display()));
            let file = match texts.get(&path) {
                Some(file) => file.clone(),
                None => std::fs::read_to_string(&path).map_err(unreadable)?,
            };
            let sections = text::sections(&file);
            let section = sections.iter().find(|section| is_home(section, home));
            let has_value = section.is_some_and(|section| section.place_of(property).is_some());
            if has_value {
                best = None;
            }
            let copies = self.survey.copies_of_scene.get(&home.file).copied().unwrap_or(1);
            if best.is_none() && (copies == 1 || home.node.is_none()) {
                let changed = match section {
                    Some(section) => Some(section.with_value(&file, property, value)),
                    None => with_override(&file, home, &format!("{property} = {value}")),
                };
                best = changed.map(|changed| (path, changed));
            }
        }
        let Some((path, changed)) = best else {
            return Ok(Err("no .tscn or .tres file holds it alone".to_owned()));
        };
        texts.insert(path.clone(), changed);
        Ok(Ok(path))
    }
}
