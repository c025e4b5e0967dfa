//! The same level and input, played by another system.

use serde_json::{Map, Value};

use super::Scene;
use super::code::resolve;
use crate::fields::{Field, Kind};
use crate::text::assignments;
use crate::{Error, Result};

/// The parts of a scene that a take depends on. The rest speak of one system's layers and channels.
const KEPT: [&str; 12] = [
    "format",
    "build",
    "title",
    "duration",
    "tick_rate",
    "seed",
    "level",
    "detect",
    "setup",
    "params",
    "input",
    "change",
];

/// If one of a variant's assignments is `system=NAME`, the scene for that system. And the others.
pub(super) fn split<'a>(
    scene: &Scene,
    assignments: &'a [String],
) -> Result<(Option<Scene>, Vec<&'a str>)> {
    let mut other = None;
    let mut rest = Vec::new();
    for assignment in assignments {
        match named_in(assignment) {
            Some(name) => other = played_by(scene, name).map_err(|it| scene.without_place(it))?,
            None => rest.push(assignment.as_str()),
        }
    }
    Ok((other, rest))
}

/// The system that an assignment sets, if that is what it does.
pub(super) fn named_in(assignment: &str) -> Option<&str> {
    let (key, name) = assignment.split_once('=')?;
    if key.trim() == "system" { Some(name.trim().trim_matches(['"', '\''])) } else { None }
}

/// `None` if that is the scene's own system.
fn played_by(scene: &Scene, name: &str) -> Result<Option<Scene>> {
    let (other, _, guest) =
        resolve(&scene.source, &scene.values, name, &scene.folder, &scene.code)?;
    let [own_file, file] = [&scene.guest, &guest].map(|it| it.as_ref().map(|guest| &guest.file));
    if other.name == scene.system().name && own_file == file {
        return Ok(None);
    }
    if scene.has_stored_start() {
        return Err(Error::new(
            "the scene starts from a saved state, which another system cannot read",
        ));
    }
    let mut values = Map::from_iter([("system".to_owned(), name.into())]);
    for field in KEPT.iter().filter_map(|name| other.schema.field(name)) {
        values.insert(field.name.clone(), known_part(field, &scene.values[&field.name]));
    }
    let text = assignments(&values.into()).join("\n") + "\n";
    scene.rewritten(text, &scene.code).map(Some)
}

/// Leaves out the keys that `field` does not have. A value that it has, and cannot take, stays,
/// to be refused by name.
fn known_part(field: &Field, value: &Value) -> Value {
    match (&field.kind, value) {
        (Kind::Table(_), Value::Object(table)) => {
            let known = table
                .iter()
                .filter_map(|(name, value)| Some((name, known_part(field.field(name)?, value))));
            known.collect()
        }
        (Kind::List(item), Value::Array(items)) => {
            items.iter().map(|value| known_part(item, value)).collect()
        }
        // A stick's last numbers were filled in as zeros, and the other system's may have fewer.
        (&Kind::Vector { len, min_len, .. }, Value::Array(numbers)) if min_len < len => {
            let is_padding = numbers.iter().skip(len).all(|number| number.as_f64() == Some(0.0));
            if is_padding { numbers.iter().take(len).cloned().collect() } else { value.clone() }
        }
        _ => value.clone(),
    }
}
