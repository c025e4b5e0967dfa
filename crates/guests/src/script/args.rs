//! Reads what a script passes. An error names the argument or the key, and what it should be.

use std::borrow::Cow;
use std::ffi::c_int;

use glam::{Quat, Vec3};
use mlua::{Table, Value, Vector};
use quarterstep_sdk::explain::Tone;
use quarterstep_sdk::{Error, Result};

use super::stack::{Datum, Stack};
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

fn mismatch(wanted: &str, value: &Value) -> Error {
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
pub struct Args<'a> {
    stack: Stack<'a>,
    /// How many have been read.
    taken: c_int,
}

impl<'a> Args<'a> {
    pub fn new(stack: Stack<'a>) -> Self {
        Self { stack, taken: 0 }
    }

    /// The next, whatever it is.
    #[inline]
    pub fn datum(&mut self) -> Datum<'a> {
        self.taken += 1;
        self.stack.get(self.taken)
    }

    pub fn next<T: Read>(&mut self, name: &str) -> Result<T> {
        let datum = self.datum();
        named(name, &self.value(datum, self.taken)?)
    }

    pub fn rotation(&mut self, name: &str) -> Result<Quat> {
        match self.datum() {
            Datum::Rotation(quat) => Ok(quat),
            other => Err(self.mismatch(name, "a quat", other)),
        }
    }

    /// A string, without a copy.
    pub fn text(&mut self, name: &str) -> Result<Cow<'a, str>> {
        match self.datum() {
            Datum::Text(bytes) => Ok(String::from_utf8_lossy(bytes)),
            other => Err(self.mismatch(name, "a string", other)),
        }
    }

    /// Passes over the next if it is nil, and says whether it was.
    pub fn skip_nil(&mut self) -> bool {
        let is_nil = matches!(self.stack.get(self.taken + 1), Datum::Nil);
        self.taken += c_int::from(is_nil);
        is_nil
    }

    /// The last argument, as a table with some of a few keys.
    pub fn options(&mut self, name: &str, known: &[&str]) -> Result<Options> {
        let table = match self.datum() {
            Datum::Table(table) => table,
            other => return Err(self.mismatch(name, "a table", other)),
        };
        let mut entries = Vec::with_capacity(known.len());
        for (key, value) in self.stack.pairs(table) {
            let is_key = |own: &&&str| matches!(key, Datum::Text(key) if key == own.as_bytes());
            let Some(key) = known.iter().find(is_key) else {
                // The slower way words the error.
                let table = self.stack.value(self.taken).map_err(internal)?;
                return Options::new(table.as_table(), known);
            };
            entries.push(((*key).to_owned(), self.value(value, self.stack.count())?));
        }
        Ok(Options(entries))
    }

    pub fn mismatch(&self, name: &str, wanted: &str, datum: Datum) -> Error {
        Error::new(format!("`{name}` must be {wanted}, and is {}", self.stack.in_words(datum)))
    }

    /// `datum` is what the slot `index` holds.
    #[inline]
    fn value(&self, datum: Datum, index: c_int) -> Result<Value> {
        match datum {
            Datum::Nil => Ok(Value::Nil),
            Datum::Switch(is_on) => Ok(Value::Boolean(is_on)),
            Datum::Number(number) => Ok(Value::Number(number)),
            Datum::Vector(it) => Ok(Value::Vector(vector(it))),
            _ => self.stack.value(index).map_err(internal),
        }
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
