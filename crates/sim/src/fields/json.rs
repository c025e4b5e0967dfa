//! The same fields as a JSON Schema, for editors that complete and check TOML.

use serde_json::{Map, Value, json};

use super::{Field, Kind, MOST_CURVE_KEYS, Range};

fn number(range: Range) -> Value {
    let kind = if range.whole { "integer" } else { "number" };
    json!({ "type": kind, "minimum": range.min, "maximum": range.max })
}

pub(crate) fn describe(field: &Field) -> Value {
    let mut doc = field.doc.clone();
    let mut schema = match &field.kind {
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Text => json!({ "type": "string" }),
        Kind::Opaque => json!({}),
        Kind::Number(range) => number(*range),
        Kind::Choice(choices) => {
            doc.extend(choices.iter().map(|it| format!("\n\n`{}`: {}", it.name, it.doc)));
            json!({ "enum": choices.iter().map(|it| it.name.as_str()).collect::<Value>() })
        }
        Kind::Vector { len, min_len, range } => {
            json!({ "type": "array", "items": number(*range), "minItems": min_len, "maxItems": len })
        }
        Kind::Curve(range) => {
            doc += &format!(
                " Each key is [x, y]: x from 0 to 1, and y from {} to {}.",
                range.min, range.max
            );
            let key = json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 });
            json!({ "type": "array", "items": key, "minItems": 2, "maxItems": MOST_CURVE_KEYS })
        }
        Kind::List(item) => {
            json!({ "type": "array", "items": describe(item), "maxItems": field.most_items() })
        }
        Kind::Table(fields) => {
            let own: Map<_, _> = fields.iter().map(|it| (it.name.clone(), describe(it))).collect();
            let required = fields.iter().filter(|it| it.required).map(|it| it.name.as_str());
            let required: Value = required.collect();
            json!({ "type": "object", "properties": own, "required": required, "additionalProperties": false })
        }
    };
    if !field.unit.is_empty() {
        doc += &format!(" ({})", field.unit);
    }
    if !doc.is_empty() {
        schema["description"] = doc.into();
    }
    if !field.default.is_null() && !matches!(field.kind, Kind::Table(_) | Kind::List(_)) {
        schema["default"] = field.default.clone();
    }
    schema
}
