//! The text of a scene or preset, and the way back from a key to its line.

use std::path::Path;

use quarterstep_assets::files::read_text;
use serde_json::Value;
use toml_edit::Item;

use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// What errors call it.
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path).map_err(|error| error.in_source(path.display()))?;
        Ok(Self { name: path.display().to_string(), text })
    }

    pub fn parse(&self) -> Result<toml_edit::Document<&str>> {
        toml_edit::Document::parse(self.text.as_str()).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start).min(self.text.len());
            // Word processors and web pages put in characters that look like the right ones.
            let line_start = self.text.as_bytes()[..offset]
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(0, |at| at + 1);
            let line = self.text[line_start..].lines().next().unwrap_or_default();
            let cause = match line.chars().find(|letter| "\u{a0}“”‘’−–".contains(*letter))
            {
                Some(letter) => format!(
                    "the line has the typographic character U+{:04X}; retype it",
                    u32::from(letter)
                ),
                None => error.message().trim().replace('\n', "; "),
            };
            let message = format!("not valid TOML: {cause}");
            Error::new(message).in_source(&self.name).at_offset(&self.text, offset)
        })
    }

    pub fn values(&self) -> Result<Value> {
        Ok(item_to_json(self.parse()?.as_item()))
    }

    /// Adds this source's name, and the line of the error's key or of the table that lacks it.
    pub fn locate(&self, error: Error) -> Error {
        let offset = self.parse().ok().and_then(|document| {
            let (mut item, mut offset) = (document.as_item(), 0);
            for part in error.key.as_ref()?.split('.') {
                let key = item.as_table_like().and_then(|table| table.key(part));
                let next = item.get(part).or_else(|| item.get(part.parse::<usize>().ok()?));
                let Some(next) = next else { break };
                item = next;
                offset = key
                    .and_then(|key| key.span())
                    .or(item.span())
                    .map_or(offset, |span| span.start);
            }
            Some(offset)
        });
        let error = error.in_source(&self.name);
        match offset {
            Some(offset) => error.at_offset(&self.text, offset),
            None => error,
        }
    }
}

fn item_to_json(item: &Item) -> Value {
    let table = |table: &toml_edit::Table| -> Value {
        table.iter().map(|(key, item)| (key, item_to_json(item))).collect()
    };
    match item {
        Item::None => Value::Null,
        Item::Value(value) => to_json(value),
        Item::Table(one) => table(one),
        Item::ArrayOfTables(many) => many.iter().map(table).collect(),
    }
}

/// `nan` and `inf` become null, which no field accepts.
pub(crate) fn to_json(value: &toml_edit::Value) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => text.value().as_str().into(),
        Toml::Integer(number) => (*number.value()).into(),
        Toml::Float(number) => (*number.value()).into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::Datetime(time) => time.value().to_string().into(),
        Toml::Array(items) => items.iter().map(to_json).collect(),
        Toml::InlineTable(table) => {
            table.iter().map(|(key, value)| (key, to_json(value))).collect()
        }
    }
}
