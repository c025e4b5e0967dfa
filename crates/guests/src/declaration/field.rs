//! A parameter or a part of the setup, and its JSON Schema.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub doc: String,
    pub unit: String,
    /// Such as `point`, or empty.
    pub role: String,
    /// A sibling, and the choices of it with which this has an effect.
    pub only_with: Option<(String, Vec<String>)>,
    pub kind: Kind,
}

/// The first value of each is the default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Kind {
    Number(f64, Option<Range>),
    Whole(f64, Option<Range>),
    Switch(bool),
    Vector(Vec3, Option<Range>),
    /// Its keys, and the range of their values.
    Curve(Vec<[f64; 2]>, Option<Range>),
    Choice(String, Vec<String>),
    Text(String),
    Group(Vec<Field>),
    List(Box<Field>),
}

/// The least and the greatest.
pub type Range = [f64; 2];

/// Widening turns 0.4 into 0.4000000059. The shortest digits are what was typed.
pub fn shortest(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}

pub fn table_schema(fields: &[Field]) -> Value {
    let properties: Value = fields.iter().map(|it| (it.name.clone(), it.schema())).collect();
    json!({ "type": "object", "properties": properties })
}

pub(super) fn vector_schema(count: usize, items: Value) -> Value {
    json!({ "type": "array", "items": items, "minItems": count, "maxItems": count })
}

fn number_schema(kind: &str, range: Option<Range>) -> Value {
    match range {
        Some([least, greatest]) => json!({ "type": kind, "minimum": least, "maximum": greatest }),
        None => json!({ "type": kind }),
    }
}

/// Every field that is not a group, with its dotted key, in the order of the sliders.
pub fn leaves(fields: &[Field]) -> Vec<(String, &Field)> {
    let mut found = Vec::new();
    for field in fields {
        let Kind::Group(inner) = &field.kind else {
            found.push((field.name.clone(), field));
            continue;
        };
        for (key, leaf) in leaves(inner) {
            found.push((format!("{}.{key}", field.name), leaf));
        }
    }
    found
}

/// What a table of a scene says at a dotted key, or null.
pub fn written<'a>(table: &'a Value, key: &str) -> &'a Value {
    key.split('.').fold(table, |table, part| &table[part])
}

impl Field {
    pub fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: name.to_owned(),
            doc: String::new(),
            unit: String::new(),
            role: String::new(),
            only_with: None,
            kind,
        }
    }

    /// Whether it is in file coordinates in a scene, and relative to the level's origin in a guest.
    pub fn is_place(&self) -> bool {
        self.role == "point" || self.role == "target"
    }

    /// As a scene would write it. A group has none of its own.
    pub fn default(&self) -> Value {
        match &self.kind {
            Kind::Whole(number, _) if number.fract() == 0.0 => json!(*number as i64),
            Kind::Number(number, _) | Kind::Whole(number, _) => json!(number),
            Kind::Switch(is_on) => json!(is_on),
            Kind::Vector(vector, _) => json!(vector.to_array().map(shortest)),
            Kind::Choice(text, _) | Kind::Text(text) => json!(text),
            Kind::Curve(keys, _) => json!(keys),
            Kind::Group(_) => Value::Null,
            Kind::List(_) => json!([]),
        }
    }

    fn schema(&self) -> Value {
        let mut schema = match &self.kind {
            Kind::Number(_, range) => number_schema("number", *range),
            Kind::Whole(_, range) => number_schema("integer", *range),
            Kind::Switch(_) => json!({ "type": "boolean" }),
            Kind::Vector(_, range) => vector_schema(3, number_schema("number", *range)),
            Kind::Choice(_, choices) => json!({ "type": "string", "enum": choices }),
            Kind::Curve(_, range) => {
                let [least, greatest] = range.unwrap_or([0.0, 1.0]);
                json!({ "type": "array", "format": "curve", "minimum": least, "maximum": greatest })
            }
            Kind::Text(_) => json!({ "type": "string" }),
            Kind::Group(fields) => table_schema(fields),
            Kind::List(item) => json!({ "type": "array", "items": item.schema() }),
        };
        schema["description"] = self.doc.as_str().into();
        schema["unit"] = self.unit.as_str().into();
        schema["default"] = self.default();
        if !self.role.is_empty() {
            schema["role"] = self.role.as_str().into();
        }
        if let Some((sibling, choices)) = &self.only_with {
            schema["only_with"] = json!({ sibling: choices });
        }
        schema
    }
}
