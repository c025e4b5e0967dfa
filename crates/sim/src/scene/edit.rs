use std::path::Path;

use serde_json::{Value, json};

use super::Scene;
use crate::fields::{Kind, Segment, is_same, lookup};
use crate::text::{Patch, Source, to_json};
use crate::{Error, Result};

/// A change to a scene. Keys are as in `walk.speed`, `level.box.floor.size` or `input.0.at`.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit(Vec<Operation>);

#[derive(Clone, Debug, PartialEq)]
enum Operation {
    Set(String, Value),
    Remove(Vec<String>),
    Append(String, Vec<Value>),
    /// Fails the whole edit, for this cause.
    Refuse(String),
}

impl Edit {
    /// Sets a value. A table sets each of its own keys and leaves the others.
    pub fn set(key: &str, value: impl Into<Value>) -> Self {
        match value.into() {
            Value::Object(table) => Self::all(
                table.into_iter().map(|(name, value)| Self::set(&format!("{key}.{name}"), value)),
            ),
            Value::Null => Self(Vec::new()),
            value => Self(vec![Operation::Set(key.to_owned(), value)]),
        }
    }

    /// Removes a value, which restores its default, or a table, or an item of a list.
    pub fn remove(key: &str) -> Self {
        Self(vec![Operation::Remove(vec![key.to_owned()])])
    }

    /// Removes several items of a list, all named by the index they have now.
    pub fn remove_items(list: &str, indices: impl IntoIterator<Item = usize>) -> Self {
        Self(vec![Operation::Remove(
            indices.into_iter().map(|index| format!("{list}.{index}")).collect(),
        )])
    }

    /// Adds items to the end of a list such as `level.box` or `input`.
    pub fn append(key: &str, items: impl IntoIterator<Item = Value>) -> Self {
        Self(vec![Operation::Append(key.to_owned(), items.into_iter().collect())])
    }

    /// Several edits as one, in order. Their keys name things as they were before the first.
    pub fn all(edits: impl IntoIterator<Item = Self>) -> Self {
        Self(edits.into_iter().flat_map(|edit| edit.0).collect())
    }

    /// Gives a parameter a new value from `tick` on, in that tick's `[[change]]` entry.
    pub fn change_from(scene: &Scene, tick: usize, key: &str, value: impl Into<Value>) -> Self {
        match scene.entries_by_tick("change").into_iter().rfind(|(at, _)| *at == tick) {
            Some((_, index)) => Self::set(&format!("change.{index}.{key}"), value),
            None => {
                let mut entry = json!({ "at": scene.time_of(tick) });
                *key.split('.').fold(&mut entry, |table, part| &mut table[part]) = value.into();
                Self::append("change", [entry])
            }
        }
    }

    /// Reads `KEY=VALUE`. Text needs no quotes, and a vector needs no brackets.
    pub fn parse(scene: &Scene, assignment: &str) -> Result<Self> {
        let (key, text) =
            assignment.split_once('=').ok_or_else(|| Error::new("expected KEY=VALUE"))?;
        let (key, text) = (key.trim(), text.trim());
        let parse = |text: &str| text.parse().ok().map(|value| to_json(&value));
        let place = scene.system().schema.resolve(&scene.values, key)?;
        let value = match place.field.kind {
            Kind::Text | Kind::Choice(_) => parse(text).filter(Value::is_string),
            Kind::Vector { .. } if place.component.is_none() && !text.starts_with('[') => {
                parse(&format!("[{text}]"))
            }
            Kind::Flag => parse(&text.to_lowercase()),
            // TOML has no `.5` or `5.`, but people type them.
            _ => parse(text).or_else(|| text.parse::<f64>().ok().map(Value::from)),
        };
        Ok(Self::set(key, value.filter(|value| !value.is_null()).unwrap_or_else(|| text.into())))
    }

    /// Gives a scene the values of a preset file: `format`, `system` and `[params]`.
    pub fn preset(scene: &Scene, path: &Path) -> Result<Self> {
        Ok(Self::all(scene.read_preset(path)?.into_iter().map(|(key, value)| {
            let parameter = format!("params.{key}");
            let key = if scene.field(&parameter).is_ok() { parameter } else { key };
            match scene.field(&key) {
                Ok(field) if key.starts_with("params.") && is_same(&value, &field.default) => {
                    Self::remove(&key)
                }
                _ => Self::set(&key, value),
            }
        })))
    }

    pub(crate) fn applied_to(self, scene: &Scene) -> Result<Source> {
        let resolve = |key: &str| scene.system().schema.resolve(&scene.values, key);
        let mut source = scene.source.clone();
        let mut operations = self.0.into_iter().peekable();
        while operations.peek().is_some() {
            let mut patch = Patch::new(&source)?;
            // Values that are only replaced cannot disturb each other, so they share one parse.
            for operation in operations.by_ref() {
                let in_place = match operation {
                    Operation::Set(key, mut value) => {
                        let place = resolve(&key)?;
                        if let Some(component) = place.component {
                            let written = lookup(&source.values()?, &place.path).clone();
                            let whole = if written.is_null() {
                                place.field.default.clone()
                            } else {
                                written
                            };
                            value = with_component(whole, &place.field.kind, component, value);
                        }
                        place
                            .field
                            .check(&mut value.clone())
                            .map_err(|error| error.at_key(&key))?;
                        if matches!(&place.field.kind, Kind::List(item) if !item.fields().is_empty())
                        {
                            return Err(
                                Error::new("set the items of this list one at a time").at_key(key)
                            );
                        }
                        patch.set(&place.path, &value) && place.component.is_none()
                    }
                    Operation::Remove(keys) => {
                        for key in keys {
                            patch.remove(&resolve(&key)?.path);
                        }
                        false
                    }
                    Operation::Refuse(cause) => return Err(Error::new(cause)),
                    Operation::Append(key, items) => {
                        patch.append(&resolve(&key)?.path, &items);
                        false
                    }
                };
                if !in_place {
                    break;
                }
            }
            source.text = patch.finish();
        }
        Ok(source)
    }

    /// An edit that cannot be made. Applying it gives the cause.
    pub(crate) fn refused(cause: String) -> Self {
        Self(vec![Operation::Refuse(cause)])
    }

    pub(crate) fn set_path(path: &[Segment], value: impl Into<Value>) -> Self {
        Self::set(&crate::fields::join(path), value)
    }
}

fn with_component(vector: Value, kind: &Kind, component: usize, number: Value) -> Value {
    let mut numbers = vector.as_array().cloned().unwrap_or_default();
    let needed = if let Kind::Vector { min_len, .. } = kind { *min_len } else { 0 };
    numbers.resize(numbers.len().max(needed).max(component + 1), 0.into());
    numbers[component] = number;
    numbers.into()
}
