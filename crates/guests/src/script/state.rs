//! A script's state as plain data, which can be copied and sent to another thread.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::Arc;

use glam::{Quat, Vec3};
use mlua::{IntoLua, Lua, Table, Value};
use quarterstep_sdk::{Error, Result};

use super::args::{in_words, internal, vec3, vector};
use super::constants::Constants;
use super::quaternion::Rotation;

/// A string counts as one more for each so many bytes.
const BYTES_IN_A_VALUE: usize = 16;
const MOST_VALUES: usize = 100_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// The first is the state itself. They refer to each other by index, so two may share a third.
    pub tables: Vec<Entries>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entries {
    /// In the order of their keys.
    pub pairs: Vec<(Item, Item)>,
    pub metatable: Option<Item>,
    /// The table in which it was first met, and its key there.
    pub parent: Option<(usize, Item)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Switch(bool),
    Number(f64),
    Vector(Vec3),
    Rotation(Quat),
    Text(Arc<[u8]>),
    Table(usize),
    /// A table or a function that loading made, by its number.
    Constant(u32),
}

impl Item {
    pub fn text(&self) -> Option<&str> {
        let Self::Text(bytes) = self else { return None };
        str::from_utf8(bytes).ok()
    }

    /// The order of keys: numbers first, so that a list is rebuilt as one.
    pub fn compare(&self, other: &Self) -> Ordering {
        let rank = |item: &Self| match item {
            Self::Number(_) => 0,
            Self::Text(_) => 1,
            Self::Switch(_) => 2,
            _ => 3,
        };
        let bits = |vector: &Vec3| vector.to_array().map(f32::to_bits);
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Switch(a), Self::Switch(b)) => a.cmp(b),
            (Self::Vector(a), Self::Vector(b)) => bits(a).cmp(&bits(b)),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

struct Capture<'a> {
    constants: &'a Constants,
    state: State,
    /// One for each of the state's.
    tables: Vec<Table>,
    indices: HashMap<*const c_void, usize>,
    count: usize,
}

impl State {
    pub fn capture(root: Table, constants: &Constants) -> Result<Self> {
        let mut capture = Capture {
            constants,
            state: Self { tables: vec![Entries::default()] },
            tables: vec![root],
            indices: HashMap::new(),
            count: 0,
        };
        let mut index = 0;
        while index < capture.tables.len() {
            capture.table(index)?;
            index += 1;
        }
        Ok(capture.state)
    }

    pub fn rebuild(&self, lua: &Lua, constants: &Constants) -> mlua::Result<Table> {
        let mut tables = Vec::with_capacity(self.tables.len());
        for entries in &self.tables {
            let places = entries.pairs.iter().zip(1..);
            let listed = places.take_while(|((key, _), at)| *key == Item::Number(f64::from(*at)));
            let listed = listed.count();
            tables.push(lua.create_table_with_capacity(listed, entries.pairs.len() - listed)?);
        }
        let value_of = |item: &Item| match item {
            Item::Switch(is_on) => Ok(Value::Boolean(*is_on)),
            Item::Number(number) => Ok(Value::Number(*number)),
            Item::Vector(it) => Ok(Value::Vector(vector(*it))),
            Item::Rotation(quat) => Rotation(*quat).into_lua(lua),
            Item::Text(bytes) => lua.create_string(bytes).map(Value::String),
            Item::Table(index) => Ok(Value::Table(tables[*index].clone())),
            Item::Constant(number) => Ok(constants.value(*number)),
        };
        for (entries, table) in self.tables.iter().zip(&tables) {
            for (key, item) in &entries.pairs {
                table.raw_set(value_of(key)?, value_of(item)?)?;
            }
            if let Some(metatable) = &entries.metatable {
                table.set_metatable(value_of(metatable)?.as_table().cloned())?;
            }
        }
        Ok(tables.swap_remove(0))
    }

    /// Such as `state.balls[2].owner`.
    pub fn path(&self, table: usize, key: &Item) -> String {
        let mut parts = Vec::new();
        let mut place = Some((table, key));
        while let Some((table, key)) = place {
            parts.push(match key {
                Item::Number(number) => format!("[{number}]"),
                other => format!(".{}", other.text().unwrap_or("?")),
            });
            place = self.tables[table].parent.as_ref().map(|(table, key)| (*table, key));
        }
        parts.push("state".to_owned());
        parts.into_iter().rev().take(12).collect()
    }

    /// Roughly its bytes.
    pub fn weight(&self) -> usize {
        self.tables.iter().map(|entries| 100 + 80 * entries.pairs.len()).sum()
    }
}

impl Capture<'_> {
    fn table(&mut self, index: usize) -> Result<()> {
        let table = self.tables[index].clone();

        // Keys are sorted before values are looked at, so that the tables are numbered in one order.
        let mut found = Vec::with_capacity(16);
        let mut bad_key = None;
        let walked = table.for_each(|key: Value, value: Value| {
            match self.plain(&key) {
                Some(Item::Rotation(_)) | None => bad_key = Some(in_words(&key)),
                Some(key) => found.push((key, value)),
            }
            self.count += 1;
            if self.count > MOST_VALUES { Err(mlua::Error::runtime("")) } else { Ok(()) }
        });
        self.check_size()?;
        walked.map_err(internal)?;
        if let Some(key) = bad_key {
            let cause = format!("the state has {key} as a key; use numbers or strings");
            return Err(Error::new(cause));
        }
        found.sort_unstable_by(|a, b| a.0.compare(&b.0));

        let mut pairs = Vec::with_capacity(found.len());
        for (key, value) in found {
            let item = self.item(index, &key, value)?;
            pairs.push((key, item));
        }
        self.state.tables[index].pairs = pairs;
        if let Some(metatable) = table.metatable() {
            let key = Item::Text(b"metatable"[..].into());
            let metatable = self.item(index, &key, Value::Table(metatable))?;
            self.state.tables[index].metatable = Some(metatable);
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        if self.count <= MOST_VALUES {
            return Ok(());
        }
        Err(Error::new(format!("the state has grown past its limit of {MOST_VALUES} values")))
    }

    fn plain(&mut self, value: &Value) -> Option<Item> {
        Some(match value {
            Value::Boolean(is_on) => Item::Switch(*is_on),
            Value::Integer(number) => Item::Number(*number as f64),
            Value::Number(number) => Item::Number(*number),
            Value::Vector(it) => Item::Vector(vec3(*it)),
            Value::UserData(data) => Item::Rotation(Rotation::of(data)?),
            Value::String(text) => {
                let bytes = text.as_bytes();
                self.count += bytes.len() / BYTES_IN_A_VALUE;
                Item::Text(Arc::from(&*bytes))
            }
            _ => return None,
        })
    }

    fn item(&mut self, parent: usize, key: &Item, value: Value) -> Result<Item> {
        if let Some(item) = self.plain(&value) {
            self.check_size()?;
            return Ok(item);
        }
        if let Some(number) = self.constants.number_of(&value) {
            return Ok(Item::Constant(number));
        }
        let Value::Table(table) = value else {
            return Err(Error::new(format!(
                "`{}` is {} that was made during the take, which cannot be kept; \
                 define functions at the top of the file",
                self.state.path(parent, key),
                in_words(&value)
            )));
        };
        if table == self.tables[0] {
            return Ok(Item::Table(0));
        }
        let index = *self.indices.entry(table.to_pointer()).or_insert(self.tables.len());
        if index == self.tables.len() {
            self.tables.push(table);
            let parent = Some((parent, key.clone()));
            self.state.tables.push(Entries { parent, ..Entries::default() });
        }
        Ok(Item::Table(index))
    }
}
