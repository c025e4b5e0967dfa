//! A script's state in a scene file. Keys that begin with two underscores stand for what TOML lacks.

use glam::{Quat, Vec3};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::channels::is_identifier;
use super::state::{Entries, Item, State};
use crate::declaration::shortest;

const NUMBER: &str = "__number";
const VECTOR: &str = "__vector";
const QUAT: &str = "__quat";
const CONSTANT: &str = "__constant";
const PAIRS: &str = "__pairs";
const METATABLE: &str = "__metatable";
/// The keys that `init` sets, and that have been set to nil since.
const REMOVED: &str = "__nil";
const MOST_DEPTH: usize = 16;
/// A scene holds no larger number.
const LARGEST: f64 = 1e9;

/// `first` is the state that `init` gave, and `constants` the names of the script's.
pub fn save(state: &State, first: &State, constants: &[String]) -> Result<Value, String> {
    let mut saver = Saver { state, constants, is_saved: vec![false; state.tables.len()] };
    let mut saved = saver.keyed(0, 0)?;
    let has = |key: &Item| state.tables[0].pairs.iter().any(|(own, _)| own == key);
    let removed = first.tables[0].pairs.iter().filter(|(key, _)| !has(key));
    saved.insert(REMOVED.to_owned(), removed.filter_map(|(key, _)| key.text()).collect());
    Ok(saved.into())
}

struct Saver<'a> {
    state: &'a State,
    constants: &'a [String],
    is_saved: Vec<bool>,
}

impl Saver<'_> {
    fn item(&mut self, item: &Item, depth: usize) -> Result<Value, String> {
        Ok(match item {
            Item::Switch(is_on) => json!(is_on),
            Item::Number(number) if number.abs() <= LARGEST => json!(number),
            Item::Number(number) => json!({ NUMBER: number.to_string() }),
            Item::Vector(vector) => json!({ VECTOR: numbers(&vector.to_array())? }),
            Item::Rotation(quat) => json!({ QUAT: numbers(&quat.to_array())? }),
            Item::Text(_) => json!(item.text().ok_or("one of its strings is not text")?),
            Item::Constant(number) => json!({ CONSTANT: self.constants[*number as usize] }),
            Item::Table(index) => self.table(*index, depth + 1)?,
        })
    }

    fn table(&mut self, index: usize, depth: usize) -> Result<Value, String> {
        if index == 0 || std::mem::replace(&mut self.is_saved[index], true) {
            return Err("one table is in two places in it".to_owned());
        }
        if depth > MOST_DEPTH {
            return Err(format!("its tables are nested over {MOST_DEPTH} deep"));
        }
        let Entries { pairs, metatable, .. } = &self.state.tables[index];
        let is_list =
            pairs.iter().zip(1..).all(|((key, _), at)| *key == Item::Number(f64::from(at)));
        if is_list && metatable.is_none() {
            return pairs.iter().map(|(_, item)| self.item(item, depth)).collect();
        }
        Ok(self.keyed(index, depth)?.into())
    }

    fn keyed(&mut self, index: usize, depth: usize) -> Result<Map<String, Value>, String> {
        let Entries { pairs, metatable, .. } = &self.state.tables[index];
        let mut saved = Map::new();
        let mut others = Vec::new();
        for (key, item) in pairs {
            let value = self.item(item, depth)?;
            match key.text().filter(|name| is_identifier(name) && !name.starts_with("__")) {
                Some(name) => _ = saved.insert(name.to_owned(), value),
                None => others.push(json!([self.item(key, depth)?, value])),
            }
        }
        if !others.is_empty() {
            saved.insert(PAIRS.to_owned(), others.into());
        }
        if let Some(metatable) = metatable {
            saved.insert(METATABLE.to_owned(), self.item(metatable, depth)?);
        }
        Ok(saved)
    }
}

fn numbers(numbers: &[f32]) -> Result<Vec<f64>, String> {
    if numbers.iter().all(|number| f64::from(number.abs()) <= LARGEST) {
        return Ok(numbers.iter().map(|number| shortest(*number)).collect());
    }
    Err("one of its vectors is not finite, or is too large".to_owned())
}

/// The saved state. A key that the script has gained since it was saved is as `init` gave it in
/// `first`, so that a saved bug still plays once it has been fixed.
pub fn restore(saved: &Value, first: &State, constants: &[String]) -> Result<State, String> {
    let mut restorer = Restorer { state: first.clone(), constants };
    let saved = saved.as_object().ok_or("it must be a table")?;
    let mut root = restorer.keyed(saved)?;
    let removed = saved.get(REMOVED).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    for (key, item) in &first.tables[0].pairs {
        let is_removed = removed.iter().any(|name| name.as_str() == key.text());
        if key.text().is_some() && !is_removed && root.pairs.iter().all(|(own, _)| own != key) {
            root.pairs.push((key.clone(), item.clone()));
        }
    }
    restorer.state.tables[0] = root;
    Ok(restorer.state)
}

/// What it makes is fit only to rebuild a table from: it is in no order, and has tables that nothing uses.
struct Restorer<'a> {
    state: State,
    constants: &'a [String],
}

impl Restorer<'_> {
    fn item(&mut self, value: &Value) -> Result<Item, String> {
        let misread = |_| format!("`{value}` is not as it was saved");
        let entries = match value {
            Value::Null => return Err("it has a number that is not finite".to_owned()),
            Value::Bool(is_on) => return Ok(Item::Switch(*is_on)),
            Value::Number(number) => return Ok(Item::Number(number.as_f64().unwrap_or_default())),
            Value::String(text) => return Ok(Item::Text(text.as_bytes().into())),
            Value::Array(items) => {
                let mut entries = Entries::default();
                for (item, at) in items.iter().zip(1..) {
                    entries.pairs.push((Item::Number(f64::from(at)), self.item(item)?));
                }
                entries
            }
            Value::Object(table) => match table.iter().next() {
                Some((key, Value::String(digits))) if key == NUMBER => {
                    return digits.parse().map(Item::Number).map_err(|error| format!("{error}"));
                }
                Some((key, numbers)) if key == VECTOR => {
                    return Vec3::deserialize(numbers).map(Item::Vector).map_err(misread);
                }
                Some((key, numbers)) if key == QUAT => {
                    return Quat::deserialize(numbers).map(Item::Rotation).map_err(misread);
                }
                Some((key, Value::String(name))) if key == CONSTANT => return self.constant(name),
                _ => self.keyed(table)?,
            },
        };
        self.state.tables.push(entries);
        Ok(Item::Table(self.state.tables.len() - 1))
    }

    fn constant(&self, name: &str) -> Result<Item, String> {
        let mut alike = self.constants.iter().zip(0..).filter(|(own, _)| *own == name);
        match (alike.next(), alike.next()) {
            (Some((_, number)), None) => Ok(Item::Constant(number)),
            _ => Err(format!("it refers to `{name}`, which the script no longer has just one of")),
        }
    }

    fn keyed(&mut self, table: &Map<String, Value>) -> Result<Entries, String> {
        let mut entries = Entries::default();
        for (key, value) in table {
            match key.as_str() {
                REMOVED => {}
                METATABLE => entries.metatable = Some(self.item(value)?),
                PAIRS => {
                    for pair in value.as_array().into_iter().flatten() {
                        entries.pairs.push((self.item(&pair[0])?, self.item(&pair[1])?));
                    }
                }
                name => entries.pairs.push((Item::Text(name.as_bytes().into()), self.item(value)?)),
            }
        }
        Ok(entries)
    }
}
