//! Presets: parameters in a file of their own.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Edit, Scene, validate};
use crate::code::Kind;
use crate::fields::{Field, is_same};
use crate::format::FORMAT;
use crate::output::{Content, Destination};
use crate::text::{Source, inline};
use crate::{Error, Result};

pub(crate) fn assignment_lines<'a>(values: impl Iterator<Item = (&'a str, &'a Value)>) -> String {
    values.map(|(key, value)| format!("{key} = {}\n", inline(value))).collect()
}

pub(crate) fn write_preset(
    path: &Path,
    system: &str,
    params: &str,
    inputs: &[PathBuf],
) -> Result<()> {
    let text = format!("format = {FORMAT}\nsystem = \"{system}\"\n\n[params]\n{params}");
    Destination::new(path, Content::Preset, inputs)?.write(text.as_bytes())
}

/// A scene's parameters, on their way to or from a preset.
pub(crate) struct Presets<'a> {
    scene: &'a Scene,
}

impl<'a> Presets<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        Self { scene }
    }

    pub fn changed(&self) -> Vec<(String, &'static Field)> {
        let mut leaves = self.scene.system().params().leaves();
        leaves.retain(|(key, field)| {
            !is_same(self.scene.value(&format!("params.{key}")), &field.default)
        });
        leaves
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let (changed, mut rest) = (self.changed(), self.scene.system().params().leaves());
        rest.retain(|leaf| changed.iter().all(|other| other.0 != leaf.0));
        let lines = |leaves: &[(String, &Field)]| {
            let values =
                leaves.iter().map(|(key, _)| (&**key, self.scene.value(&format!("params.{key}"))));
            assignment_lines(values.filter(|(_, value)| !value.is_null()))
        };
        let params =
            format!("{}\n# These were at their defaults.\n{}", lines(&changed), lines(&rest));
        write_preset(path, self.scene.system().name, &params, &self.scene.inputs())
    }

    /// Its parameters that differ from the scene's, and then its other values, each by its whole key.
    pub fn read(&self, source: &Source) -> Result<Vec<(String, Value)>> {
        let mut values = source.values()?;
        let others = values["others"].as_object().cloned().unwrap_or_default();
        if let Some(table) = values.as_object_mut() {
            table.retain(|key, value| {
                !(key == "note" && value.is_string() || key == "others" && value.is_object())
            });
        }
        let system = self.scene.system();
        let name = validate::header(source, &values)?;
        // A script's values fit the library that it was ported to, if that has the same name.
        let name = match Kind::of(Path::new(name)) {
            Some(_) => quarterstep_guests::system_name(Path::new(name)),
            None => name.to_ascii_lowercase(),
        };
        if name != system.name {
            let message =
                format!("this preset is for `{name}`, and the scene is `{}`", system.name);
            return Err(source.locate(Error::new(message).at_key("system")));
        }
        system.schema.check(&mut values).map_err(|error| source.locate(error))?;
        let differing = system.params().leaves().into_iter().filter_map(|(key, _)| {
            let value = key.split('.').fold(&values["params"], |table, part| &table[part]);
            let differs =
                !value.is_null() && !is_same(value, self.scene.value(&format!("params.{key}")));
            differs.then(|| (key, value.clone()))
        });
        let mut differing: Vec<_> = differing.collect();
        for (key, value) in others {
            let checked = self
                .scene
                .field(&key)
                .and_then(|_| self.scene.with(Edit::set(&key, value.clone())));
            checked.map_err(|error| error.in_source(&source.name))?;
            if !is_same(&value, self.scene.value(&key)) {
                differing.push((key, value));
            }
        }
        Ok(differing)
    }
}
