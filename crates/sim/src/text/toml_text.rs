//! Writes values as TOML text.

use serde::Serialize;
use serde_json::Value;

use crate::fields::Segment;

/// Converts to JSON with the shortest digits that give each `f32` back exactly.
pub(crate) fn shortest(value: &impl Serialize) -> Value {
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// A dotted key. Indices are left out, as they are in a table's header.
pub(super) fn dotted(path: &[Segment]) -> String {
    let names = path.iter().filter_map(|segment| match segment {
        Segment::Name(name) => Some(key(name)),
        Segment::Index(_) => None,
    });
    names.collect::<Vec<_>>().join(".")
}

fn key(name: &str) -> String {
    toml_edit::Key::new(name).display_repr().into_owned()
}

pub(crate) fn inline(value: &Value) -> String {
    match value {
        Value::Null => "nan".into(),
        Value::String(text) => toml_edit::Value::from(text).to_string(),
        Value::Array(items) => {
            let item = |item: &Value| {
                let text = inline(item);
                text.strip_suffix(".0")
                    .filter(|&whole| whole != "-0")
                    .map_or(text.clone(), str::to_owned)
            };
            format!("[{}]", items.iter().map(item).collect::<Vec<_>>().join(", "))
        }
        Value::Object(_) => format!("{{ {} }}", assignments(value).join(", ")),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// A `key = value` for each value of a table, with nested tables as dotted keys.
pub(crate) fn assignments(table: &Value) -> Vec<String> {
    let entries = table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    entries
        .flat_map(|(name, value)| match value {
            Value::Object(_) => {
                assignments(value).iter().map(|line| format!("{}.{line}", key(name))).collect()
            }
            _ => vec![format!("{} = {}", key(name), inline(value))],
        })
        .collect()
}
