//! What two scenes do not share.

use serde_json::Value;

use super::Scene;
use crate::fields::{Field, Kind};
use crate::text::inline;

/// The parts of a scene that its take depends on.
const CAUSES: [&str; 9] =
    ["params", "setup", "input", "change", "level", "start", "duration", "tick_rate", "seed"];

/// A value that two scenes do not share.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// Such as `walk.speed`.
    pub key: String,
    /// What the one has, as it is written in a file.
    pub ours: String,
    /// What the other has.
    pub theirs: String,
    /// Whether `KEY=THEIRS` would close it. It would not for lists of different lengths.
    pub is_settable: bool,
}

pub(super) fn between(ours: &Scene, theirs: &Scene) -> Vec<Difference> {
    // Two systems' keys cannot be set side by side.
    let [own, other] = [ours, theirs].map(|scene| scene.guest.as_ref());
    let [own_file, other_file] = [own, other].map(|it| it.map(|guest| guest.file.file_name()));
    if ours.system().name != theirs.system().name || own_file != other_file {
        let [ours, theirs] = [ours, theirs].map(|scene| scene.system_as_written().to_owned());
        return vec![Difference { key: "system".to_owned(), ours, theirs, is_settable: true }];
    }
    let mut found = Vec::new();
    if own.map(|it| it.fingerprint) != other.map(|it| it.fingerprint) {
        let [key, ours, theirs] = ["code", "this version", "another"].map(str::to_owned);
        found.push(Difference { key, ours, theirs, is_settable: false });
    }
    for field in CAUSES.iter().filter_map(|name| ours.system().schema.field(name)) {
        differ(field, &field.name, [ours, theirs].map(|it| &it.values[&field.name]), &mut found);
    }
    found
}

fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        _ => a == b || a.as_f64().is_some_and(|a| Some(a) == b.as_f64()),
    }
}

fn differ(field: &Field, key: &str, values: [&Value; 2], found: &mut Vec<Difference>) {
    let lengths = values.map(|value| value.as_array().map_or(0, Vec::len));
    let given = values.map(|value| if value.is_null() { &field.default } else { value });
    let ([ours, theirs], is_settable) = match &field.kind {
        Kind::Table(fields) => {
            for field in fields.iter().filter(|field| field.name != "name") {
                differ(
                    field,
                    &format!("{key}.{}", field.name),
                    values.map(|it| &it[&field.name]),
                    found,
                );
            }
            return;
        }
        Kind::List(item) if !item.fields().is_empty() && lengths[0] == lengths[1] => {
            return (0..lengths[0]).for_each(|at| {
                differ(item, &format!("{key}.{at}"), values.map(|it| &it[at]), found)
            });
        }
        Kind::List(item) if !item.fields().is_empty() => {
            (lengths.map(|count| format!("{count} items")), false)
        }
        _ if is_same(given[0], given[1]) => return,
        Kind::Opaque => (["one state", "another"].map(str::to_owned), false),
        _ => {
            let text = |value: &Value| match value {
                Value::Null => "nothing".to_owned(),
                Value::String(choice) if matches!(field.kind, Kind::Choice(_)) => choice.clone(),
                _ => inline(value),
            };
            (given.map(text), !given[1].is_null())
        }
    };
    found.push(Difference {
        key: key.trim_start_matches("params.").to_owned(),
        ours,
        theirs,
        is_settable,
    });
}
