//! Validates values against fields, and brings them to one spelling.

use serde_json::{Map, Value};

use super::derive::WIDEST;
use super::{Field, Kind, Range, Role, curve};
use crate::{Error, Result};

/// Of timed entries: one for each tick of the longest take.
const MOST_INPUTS: usize = 1_000_000;
const MOST_ITEMS: usize = 10_000;

impl Field {
    /// The error's key is relative to this field.
    pub(crate) fn check(&self, value: &mut Value) -> Result<()> {
        match (&self.kind, &mut *value) {
            (Kind::Text, Value::String(path)) if self.is_path() => {
                *path = path.replace('\\', "/");
            }
            (Kind::Flag, Value::Bool(_)) | (Kind::Text, Value::String(_)) => {}
            (Kind::Flag, Value::Number(_)) if self.role == Some(Role::Strength) => {
                Range { min: 0.0, max: 1.0, whole: false }.check(value, "")?;
            }
            (Kind::Number(range), _) => range.check(value, &self.unit)?,
            (Kind::Choice(choices), Value::String(text)) => {
                let names = || choices.iter().map(|choice| choice.name.as_str());
                let found = names().find(|name| name.eq_ignore_ascii_case(text));
                *text = found.ok_or_else(|| Error::unknown("choice", text, names()))?.to_owned();
            }
            (&Kind::Vector { len, min_len, range }, Value::Array(items))
                if (min_len..=len).contains(&items.len()) =>
            {
                items.iter_mut().try_for_each(|item| range.check(item, &self.unit))?;
                items.resize(len, 0.into());
                let is_zero = |item: &Value| item.as_f64().is_some_and(|x| x.abs() < 1e-6);
                if self.role == Some(Role::Direction) && items.iter().all(is_zero) {
                    return Err(Error::new("a direction cannot be zero"));
                }
            }
            (Kind::Curve(range), Value::Array(keys)) => curve::check(keys, *range)?,
            (Kind::Table(_), Value::Object(table)) => self.check_table(table)?,
            (Kind::List(item), Value::Array(items)) => {
                let (count, most) = (items.len(), self.most_items());
                if count > most {
                    return Err(Error::new(format!(
                        "it has {count} entries, and the limit is {most}"
                    )));
                }
                for (index, value) in items.iter_mut().enumerate() {
                    item.check(value).map_err(|error| under(&index.to_string(), error))?;
                }
                check_names(items)?;
            }
            (Kind::Opaque, _) => check_opaque(value)?,
            _ => return Err(mismatch(&self.expectation(), value)),
        }
        Ok(())
    }

    pub(super) fn most_items(&self) -> usize {
        if self.name == "input" { MOST_INPUTS } else { MOST_ITEMS }
    }

    fn check_table(&self, table: &mut Map<String, Value>) -> Result<()> {
        for (name, value) in table.iter_mut() {
            let field = self.field(name).ok_or_else(|| self.unknown_key(name));
            field.and_then(|field| field.check(value)).map_err(|error| under(name, error))?;
        }
        match self.fields().iter().find(|field| field.required && !table.contains_key(&field.name))
        {
            Some(field) => Err(Error::new(format!("`{}` is missing. {}", field.name, field.doc))),
            None => Ok(()),
        }
    }

    /// Suggests a key of this table or, failing that, one nested in it.
    pub(super) fn unknown_key(&self, name: &str) -> Error {
        let error = Error::unknown("key", name, self.fields().iter().map(|f| f.name.as_str()));
        error.or_suggest(name, self.leaves().iter().map(|(key, _)| key.as_str()))
    }

    fn expectation(&self) -> String {
        match &self.kind {
            Kind::Flag => "true or false".into(),
            Kind::Choice(choices) => {
                let names: Vec<_> = choices.iter().map(|choice| choice.name.as_str()).collect();
                format!("one of {}", names.join(", "))
            }
            Kind::Vector { len, min_len, .. } if len == min_len => {
                format!("a list of {len} numbers")
            }
            Kind::Vector { len, min_len, .. } => format!("a list of {min_len} to {len} numbers"),
            Kind::Table(_) | Kind::Opaque => "a table".into(),
            Kind::List(item) if !item.fields().is_empty() => {
                format!("a list of tables, each headed with double brackets: [[{}]]", self.name)
            }
            Kind::List(_) => "a list".into(),
            Kind::Curve(_) => curve::EXAMPLE.into(),
            Kind::Number(_) => "a number".into(),
            Kind::Text => "text in quotes".into(),
        }
    }
}

impl Range {
    fn check(self, value: &mut Value, unit: &str) -> Result<()> {
        let number = value.as_f64().ok_or_else(|| mismatch("a number", value))?;
        if !(self.min..=self.max).contains(&number) {
            let message =
                format!("{value} is outside the range {} to {} {unit}", self.min, self.max);
            return Err(Error::new(message.trim_end()));
        }
        if self.whole && value.is_f64() {
            if number.fract() != 0.0 {
                return Err(mismatch("a whole number", value));
            }
            *value = (number as i64).into();
        }
        Ok(())
    }
}

/// A name stands in for an index in a key, so it must not be mistaken for anything else.
fn check_names(items: &[Value]) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    for (index, item) in items.iter().enumerate() {
        let Some(name) = item["name"].as_str().filter(|name| !name.is_empty()) else { continue };
        let problem = if name.contains('.') || name.parse::<usize>().is_ok() {
            "cannot be a number or contain a dot"
        } else if !seen.insert(name) {
            "is used twice in this list"
        } else {
            continue;
        };
        return Err(
            Error::new(format!("the name `{name}` {problem}")).at_key(format!("{index}.name"))
        );
    }
    Ok(())
}

fn check_opaque(value: &mut Value) -> Result<()> {
    match value {
        Value::Object(table) => (table.iter_mut())
            .try_for_each(|(name, value)| check_opaque(value).map_err(|error| under(name, error))),
        Value::Array(items) => items.iter_mut().try_for_each(check_opaque),
        Value::Bool(_) | Value::String(_) => Ok(()),
        _ => Range { min: -100.0 * WIDEST, max: 100.0 * WIDEST, whole: false }.check(value, ""),
    }
}

fn mismatch(expected: &str, found: &Value) -> Error {
    let found = match found {
        Value::Null => "a value that is not finite".into(),
        Value::Object(_) => "a table".into(),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::String(text) => format!("the text {text:?}"),
        other => other.to_string(),
    };
    Error::new(format!("expected {expected}, found {found}"))
}

pub(super) fn under(name: &str, error: Error) -> Error {
    let key = error.key.as_ref().map_or_else(|| name.to_owned(), |key| format!("{name}.{key}"));
    error.at_key(key)
}
