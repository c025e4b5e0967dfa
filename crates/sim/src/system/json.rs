use serde_json::{Value, json};

use super::info::SystemInfo;
use crate::fields::describe;
use crate::format::FORMAT;

/// A JSON Schema (draft 7) for scene files of these systems.
pub fn json_schema(systems: &[&SystemInfo]) -> Value {
    let guest_file =
        json!({ "type": "string", "pattern": "\\.(luau|so|dll|dylib|godot|qrec|csv)$" });
    let rule = |system: &&SystemInfo| {
        let is_guest = system.guest().is_some();
        let name = if is_guest { guest_file.clone() } else { json!({ "const": system.name }) };
        let applies = json!({ "properties": { "system": name }, "required": ["system"] });
        json!({ "if": applies, "then": describe(&system.schema) })
    };
    let names: Value = systems.iter().map(|system| system.name).collect();
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Quarterstep scene",
        "type": "object",
        "required": ["format", "system"],
        "properties": { "format": { "const": FORMAT }, "system": { "anyOf": [{ "enum": names }, guest_file] } },
        "allOf": systems.iter().map(rule).collect::<Value>(),
    })
}
