//! Reads what a script passes. An error names the argument or the key, and what it should be.

use glam::{Quat, Vec3};
use mlua::{MultiValue, Table, Value, Vector};
use quarterstep_sdk::explain::Tone;
use quarterstep_sdk::{Error, Result};

use super::quaternion::Rotation;
use crate::toolkit;

const MOST_ITEMS: usize = 100_000;

pub fn vec3(vector: Vector) -> Vec3 {
    Vec3::new(vector.x(), vector.y(), vector.z())
}

pub fn vector(vector: Vec3) -> Vector {
    Vector::new(vector.x, vector.y, vector.z)
}

/// For what only mlua itself can fail at, which is finding memory.
pub fn internal(error: mlua::Error) -> Error {
    Error::new(error.to_string())
}

/// Such as "a number" or "nil".
pub fn in_words(value: &Value) -> String {
    match value {
        Value::Nil => "nil".to_owned(),
        Value::Integer(_) => "a number".to_owned(),
        Value::UserData(_) => "a quat".to_owned(),
        Value::Error(_) => "an error".to_owned(),
        other => format!("a {}", other.type_name()),
    }
}

/// A Rust value that a script's can be read as. An error goes on from the value's name.
pub trait Read: Sized {
    fn read(value: &Value) -> Result<Self>;
}

pub fn mismatch(wanted: &str, value: &Value) -> Error {
    Error::new(format!("must be {wanted}, and is {}", in_words(value)))
}

pub fn named<T: Read>(name: &str, value: &Value) -> Result<T> {
    T::read(value).map_err(|mut error| {
        error.message = format!("`{name}` {}", error.message);
        error
    })
}

impl Read for f64 {
    fn read(value: &Value) -> Result<Self> {
        match *value {
            Value::Number(number) => Ok(number),
            Value::Integer(number) => Ok(number as f64),
            _ => Err(mismatch("a number", value)),
        }
    }
}

impl Read for f32 {
    fn read(value: &Value) -> Result<Self> {
        Ok(f64::read(value)? as f32)
    }
}

impl Read for usize {
    fn read(value: &Value) -> Result<Self> {
        let number = f64::read(value)?;
        if number < 0.0 || number.fract() != 0.0 {
            return Err(Error::new(format!("must be a whole number, 0 or more, and is {number}")));
        }
        Ok(number as usize)
    }
}

impl Read for bool {
    fn read(value: &Value) -> Result<Self> {
        value.as_boolean().ok_or_else(|| mismatch("true or false", value))
    }
}

impl Read for String {
    fn read(value: &Value) -> Result<Self> {
        Ok(value.as_string().ok_or_else(|| mismatch("a string", value))?.to_string_lossy())
    }
}

impl Read for Vec3 {
    fn read(value: &Value) -> Result<Self> {
        match *value {
            Value::Vector(vector) => Ok(vec3(vector)),
            _ => Err(mismatch("a vector", value)),
        }
    }
}

impl Read for Quat {
    fn read(value: &Value) -> Result<Self> {
        value.as_userdata().and_then(Rotation::of).ok_or_else(|| mismatch("a quat", value))
    }
}

/// A colour's name, or a place from 0 to 1 on the scale.
impl Read for Tone {
    fn read(value: &Value) -> Result<Self> {
        if let Ok(share) = f32::read(value) {
            return Ok(if share.is_nan() {
                Self::Dark
            } else {
                Self::Scale(share.clamp(0.0, 1.0))
            });
        }
        let name = value.as_string().ok_or_else(|| mismatch("a color", value))?;
        toolkit::color(&name.to_string_lossy()).map_err(|mut error| {
            error.message = format!("is an {}", error.message);
            error
        })
    }
}

impl Read for Table {
    fn read(value: &Value) -> Result<Self> {
        value.as_table().cloned().ok_or_else(|| mismatch("a table", value))
    }
}

impl Read for Value {
    fn read(value: &Value) -> Result<Self> {
        Ok(value.clone())
    }
}

impl<T: Read> Read for Option<T> {
    fn read(value: &Value) -> Result<Self> {
        if value.is_nil() { Ok(None) } else { T::read(value).map(Some) }
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(value: &Value) -> Result<Self> {
        let list = value.as_table().ok_or_else(|| mismatch("a list", value))?;
        if list.raw_len() > MOST_ITEMS {
            return Err(Error::new(format!("can have {MOST_ITEMS} items")));
        }
        let mut items = Vec::with_capacity(list.raw_len());
        for item in list.sequence_values::<Value>() {
            items.push(T::read(&item.map_err(internal)?).map_err(|mut error| {
                error.message = format!("has an item that {}", error.message);
                error
            })?);
        }
        Ok(items)
    }
}

/// The arguments of one call, in order.
pub struct Args(pub MultiValue);

impl Args {
    pub fn next<T: Read>(&mut self, name: &str) -> Result<T> {
        named(name, &self.0.pop_front().unwrap_or(Value::Nil))
    }
}

/// A table of named values, in which a misspelt name is an error.
pub struct Options(Vec<(String, Value)>);

impl Options {
    /// In the order of their names.
    pub fn entries(table: &Table) -> Result<Vec<(String, Value)>> {
        let mut entries = Vec::new();
        let mut is_named = true;
        let walked = table.for_each(|key: Value, value: Value| {
            match key.as_string() {
                Some(name) => entries.push((name.to_string_lossy(), value)),
                None => is_named = false,
            }
            Ok(())
        });
        walked.map_err(internal)?;
        if !is_named {
            return Err(Error::new("each entry needs a name, as in `{ name = value }`"));
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }

    /// No table is the same as an empty one.
    pub fn new(table: Option<&Table>, known: &[&str]) -> Result<Self> {
        let entries = table.map(Self::entries).transpose()?.unwrap_or_default();
        match entries.iter().find(|(name, _)| !known.contains(&name.as_str())) {
            Some((name, _)) => Err(Error::unknown("key", name, known.iter().copied()).at_key(name)),
            None => Ok(Self(entries)),
        }
    }

    pub fn get<T: Read>(&self, name: &str) -> Result<T> {
        let entry = self.0.iter().find(|(key, _)| key == name);
        named(name, entry.map_or(&Value::Nil, |(_, value)| value))
    }

    pub fn get_or<T: Read>(&self, name: &str, default: T) -> Result<T> {
        Ok(self.get::<Option<T>>(name)?.unwrap_or(default))
    }
}
