//! The checks on a scene that its fields alone cannot make.

use serde_json::Value;

use super::{MAX_TICKS, Scene};
use crate::format::FORMAT;
use crate::text::Source;
use crate::{Error, Result, systems};

/// Each is worked out again for every picture.
const MOST_CALLOUTS: usize = 64;

/// Checks the two keys that say how to read all the others, and returns what `system` says.
pub(super) fn header<'a>(source: &Source, values: &'a Value) -> Result<&'a str> {
    let refuse = |key: &str, message: String| Err(source.locate(Error::new(message).at_key(key)));
    match values["format"].as_f64() {
        Some(format) if format == f64::from(FORMAT) => {}
        Some(format) if format > f64::from(FORMAT) => {
            return refuse(
                "format",
                format!("format {format} needs a newer Quarterstep; this one reads up to {FORMAT}"),
            );
        }
        _ => {
            return refuse(
                "format",
                format!("the file must begin with `format = {FORMAT}`, with no quotes"),
            );
        }
    }
    let Some(name) = values["system"].as_str() else {
        let example = systems()[0].name;
        return refuse(
            "system",
            format!("the file must name its system, as in `system = \"{example}\"`"),
        );
    };
    Ok(name)
}

/// Checks its limits, and that each layer and key that it names exists.
pub(super) fn references(scene: &Scene) -> Result<()> {
    if scene.ticks() > MAX_TICKS {
        let message = format!("that is {} ticks, and the limit is {MAX_TICKS}", scene.ticks());
        return Err(scene.error_at("duration", Error::new(message)));
    }
    for (index, bookmark) in scene.bookmarks().iter().enumerate() {
        layers(scene, &format!("bookmark.{index}.view.show"), &bookmark.view.show)?;
        layers(scene, &format!("bookmark.{index}.view.hide"), &bookmark.view.hide)?;
    }
    layers(scene, "view.show", &scene.view().show)?;
    layers(scene, "view.hide", &scene.view().hide)?;
    for key in &scene.view().featured {
        if !may_outlive_its_item(key) {
            scene.field(key).map_err(|error| scene.error_at("view.featured", error))?;
        }
    }
    for (index, freedom) in scene.freedoms().iter().enumerate() {
        if may_outlive_its_item(&freedom.key) && scene.field(&freedom.key).is_err() {
            continue;
        }
        if let Err(mut error) = freedom.range(scene) {
            error.message = format!("`{}`: {}", freedom.key, error.message);
            return Err(scene.error_at(&format!("tune.{index}"), error));
        }
    }
    if scene.common.callout.len() > MOST_CALLOUTS {
        let message = format!("the limit is {MOST_CALLOUTS} callouts");
        return Err(scene.error_at("callout", Error::new(message)));
    }
    if scene.variants().len() > Scene::MOST_VARIANTS {
        let message = format!("the limit is {} variants", Scene::MOST_VARIANTS);
        return Err(scene.error_at("variant", Error::new(message)));
    }
    Ok(())
}

/// A key into a list must not stop its item from being removed.
fn may_outlive_its_item(key: &str) -> bool {
    ["level.", "setup.", "input.", "expect.", "bookmark."].iter().any(|list| key.starts_with(list))
}

fn layers(scene: &Scene, key: &str, names: &[String]) -> Result<()> {
    let known = || scene.system().layers.iter().map(|layer| layer.name);
    match names.iter().find(|name| known().all(|layer| layer != *name)) {
        Some(name) => Err(scene.error_at(key, Error::unknown("layer", name, known()))),
        None => Ok(()),
    }
}
