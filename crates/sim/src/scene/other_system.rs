//! The same level and input, played by another system.

use serde_json::{Map, Value};

use super::{Scene, without_place};
use crate::fields::{Field, Kind};
use crate::text::{Source, assignments};
use crate::{Error, Result, system};

/// The parts of a scene that a take depends on. The rest speak of one system's layers and channels.
const KEPT: [&str; 11] = [
    "format",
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
        match assignment.split_once('=') {
            Some((key, name)) if key.trim() == "system" => {
                other = played_by(scene, name.trim().trim_matches(['"', '\'']))
                    .map_err(without_place)?;
            }
            _ => rest.push(assignment.as_str()),
        }
    }
    Ok((other, rest))
}

/// `None` if that is the scene's own system.
fn played_by(scene: &Scene, name: &str) -> Result<Option<Scene>> {
    let other = system(name)?;
    if other.name == scene.system().name {
        return Ok(None);
    }
    if scene.has_stored_start() {
        return Err(Error::new(
            "the scene starts from a saved state, which another system cannot read",
        ));
    }
    let mut values = Map::from_iter([("system".to_owned(), other.name.into())]);
    for field in KEPT.iter().filter_map(|name| other.schema.field(name)) {
        values.insert(field.name.clone(), known_part(field, &scene.values[&field.name]));
    }
    let text = assignments(&values.into()).join("\n") + "\n";
    let source = Source { name: scene.source.name.clone(), text };
    let mut played = Scene::parse(source, &scene.folder, scene.levels.clone())?;
    played.unpacked.clone_from(&scene.unpacked);
    played.file.clone_from(&scene.file);
    Ok(Some(played))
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
