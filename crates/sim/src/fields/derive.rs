//! Builds fields from the JSON Schema of a Rust type. What it cannot make sense of is an error.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::check::under;
use super::{Choice, Field, Kind, Range, Role};
use crate::{Error, Result};

/// The bound on a number that declares none. Far beyond it, `f32` geometry means nothing.
pub(crate) const WIDEST: f64 = 1e7;

const OWN_KEYWORDS: [&str; 3] = ["unit", "role", "only_with"];
/// Those of JSON Schema that are read here, or that say nothing of what a field holds.
const STANDARD_KEYWORDS: [&str; 21] = [
    "$schema",
    "title",
    "description",
    "type",
    "format",
    "default",
    "minimum",
    "maximum",
    "properties",
    "required",
    "additionalProperties",
    "unevaluatedProperties",
    "items",
    "minItems",
    "maxItems",
    "enum",
    "oneOf",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
];
/// Those that come of types which a scene cannot hold.
const UNSUPPORTED_KEYWORDS: [&str; 6] =
    ["anyOf", "allOf", "prefixItems", "$ref", "$defs", "patternProperties"];

const ROLES: [(&str, Role); 20] = [
    ("point", Role::Point),
    ("offset", Role::Offset),
    ("direction", Role::Direction),
    ("bearing", Role::Bearing),
    ("axis", Role::Axis),
    ("path", Role::Path),
    ("paragraph", Role::Paragraph),
    ("target", Role::Target),
    ("rig", Role::Rig),
    ("joint", Role::Joint),
    ("motion", Role::Motion),
    ("motion_name", Role::MotionName),
    ("rotation", Role::Rotation),
    ("size", Role::Size),
    ("height", Role::Height),
    ("length", Role::Length),
    ("radius", Role::Radius),
    ("scale", Role::Scale),
    ("objects", Role::Objects),
    ("hidden_parts", Role::HiddenParts),
];

impl Field {
    pub(crate) fn of<T: JsonSchema>(name: &str) -> Result<Self> {
        let settings = SchemaSettings::draft2020_12().with(|s| s.inline_subschemas = true);
        field(name, settings.into_generator().into_root_schema_for::<T>().as_value())
    }

    /// The table that a struct's schema describes. Errors name keys under `name`.
    pub(crate) fn table_from(name: &str, schema: &Value) -> Result<Self> {
        // `()` and a struct with no fields.
        if schema["type"] == "null" {
            return Ok(Self::new(name, "", Kind::Table(Vec::new())));
        }
        let table = field(name, schema).map_err(|error| under(name, error))?;
        if !matches!(table.kind, Kind::Table(_)) {
            return Err(Error::new("this must be a struct with named fields, or `()`").at_key(name));
        }
        Ok(table)
    }
}

fn unsupported() -> Error {
    Error::new(
        "a scene cannot hold this type; use a number, a bool, a string, an array of numbers, \
         an enum with no data, a struct or a Vec",
    )
}

fn field(name: &str, schema: &Value) -> Result<Field> {
    if let Some(inner) = without_null(schema) {
        return field(name, &inner);
    }
    check_keywords(schema)?;
    let mut field = Field::new(name, &doc(schema), kind(schema)?);
    if !schema["unit"].is_null() {
        let unit = schema["unit"].as_str().ok_or(Error::new("its `unit` must be a string"))?;
        unit.clone_into(&mut field.unit);
    }
    if !matches!(field.kind, Kind::Table(_)) {
        let is_single = schema["format"] == "float" || matches!(field.kind, Kind::Curve(_));
        let default = &schema["default"];
        field.default = if is_single { as_written(default) } else { default.clone() };
    }
    if !schema["role"].is_null() {
        field.role = Some(role(&schema["role"], &field.kind)?);
    }
    if !schema["only_with"].is_null() {
        let only = schema["only_with"].as_object().filter(|only| only.len() == 1);
        let (sibling, choices) = only
            .and_then(|only| only.iter().next())
            .ok_or(Error::new("its `only_with` must be like { \"solver\": [\"ccd\"] }"))?;
        field.only_with = Some((sibling.clone(), texts(choices)));
    }
    Ok(field)
}

/// Widening an `f32` turns 0.4 into 0.4000000059. The shortest digits are what was written.
fn as_written(value: &Value) -> Value {
    if let Some(items) = value.as_array() {
        return items.iter().map(as_written).collect();
    }
    match value.as_f64() {
        Some(number) => (number as f32).to_string().parse().unwrap_or(number).into(),
        None => value.clone(),
    }
}

/// An `Option` of an enum is either that or null. A scene says null by leaving the key out.
fn without_null(schema: &Value) -> Option<Value> {
    let [inner, null] = &schema["anyOf"].as_array()?[..] else { return None };
    if null["type"] != "null" {
        return None;
    }
    let mut merged = inner.as_object()?.clone();
    merged.extend(schema.as_object()?.clone().into_iter().filter(|(key, _)| key != "anyOf"));
    Some(merged.into())
}

fn check_keywords(schema: &Value) -> Result<()> {
    for keyword in schema.as_object().into_iter().flatten().map(|(keyword, _)| keyword.as_str()) {
        if UNSUPPORTED_KEYWORDS.contains(&keyword) {
            return Err(unsupported());
        }
        if !OWN_KEYWORDS.contains(&keyword) && !STANDARD_KEYWORDS.contains(&keyword) {
            return Err(Error::unknown("keyword", keyword, OWN_KEYWORDS));
        }
    }
    Ok(())
}

fn role(written: &Value, kind: &Kind) -> Result<Role> {
    let name = written.as_str().ok_or(Error::new("its `role` must be a string"))?;
    let Some(&(_, role)) = ROLES.iter().find(|(known, _)| *known == name) else {
        return Err(Error::unknown("role", name, ROLES.map(|(known, _)| known)));
    };
    let one = if let Kind::List(item) = kind { &item.kind } else { kind };
    let (fits, wanted) = match role {
        Role::Point | Role::Offset | Role::Target => {
            (matches!(one, Kind::Vector { len: 3, .. }), "three numbers")
        }
        Role::Direction | Role::Bearing | Role::Axis | Role::Rotation => {
            (matches!(kind, Kind::Vector { len: 3, .. }), "three numbers")
        }
        Role::Size => (matches!(kind, Kind::Vector { len: 1..=3, .. }), "up to three numbers"),
        Role::Height | Role::Length | Role::Radius | Role::Scale => {
            (matches!(kind, Kind::Number(_)), "a number")
        }
        Role::Path | Role::Paragraph | Role::Rig | Role::MotionName => {
            (*kind == Kind::Text, "a string")
        }
        Role::Objects => (*one == Kind::Text && one != kind, "a list of strings"),
        Role::HiddenParts => {
            (*one == Kind::Text && matches!(kind, Kind::List(_)), "a list of strings")
        }
        Role::Strength => (*kind == Kind::Flag, "a bool"),
        Role::Joint | Role::Motion => (*one == Kind::Text, "a string"),
    };
    if !fits {
        return Err(Error::new(format!("the role `{name}` is for a field that holds {wanted}")));
    }
    Ok(role)
}

fn kind(schema: &Value) -> Result<Kind> {
    if schema["oneOf"].is_array() || schema["enum"].is_array() {
        return choices(schema).map(Kind::Choice);
    }
    Ok(match texts(&schema["type"]).first().map(String::as_str) {
        Some("boolean") => Kind::Flag,
        Some("number" | "integer") => Kind::Number(range(schema, [-WIDEST, WIDEST])?),
        Some("string") => Kind::Text,
        Some("array") if schema["format"] == "curve" => Kind::Curve(range(schema, [0.0, 1.0])?),
        Some("array") => {
            let item = field("", &schema["items"])?;
            match (schema["maxItems"].as_u64(), &item.kind) {
                (None, _) => Kind::List(Box::new(item)),
                (Some(len), &Kind::Number(range)) if schema["minItems"] == len && len > 0 => {
                    Kind::Vector { len: len as usize, min_len: len as usize, range }
                }
                (Some(_), _) => return Err(unsupported()),
            }
        }
        Some("object") if schema["additionalProperties"].is_object() => return Err(unsupported()),
        Some("object") => Kind::Table(fields(schema)?),
        _ => Kind::Opaque,
    })
}

/// Variants that have a doc comment come one by one, and those that have none come as one list.
fn choices(schema: &Value) -> Result<Vec<Choice>> {
    let groups = schema["oneOf"].as_array().map_or(std::slice::from_ref(schema), Vec::as_slice);
    let mut choices = Vec::new();
    for group in groups {
        if let Some(name) = group["const"].as_str() {
            choices.push(Choice { name: name.to_owned(), doc: doc(group) });
        } else if group["enum"][0].is_string() {
            let names = texts(&group["enum"]).into_iter();
            choices.extend(names.map(|name| Choice { name, doc: String::new() }));
        } else {
            return Err(unsupported());
        }
    }
    Ok(choices)
}

fn fields(schema: &Value) -> Result<Vec<Field>> {
    let required = texts(&schema["required"]);
    let mut fields = Vec::new();
    for (name, schema) in schema["properties"].as_object().into_iter().flatten() {
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        if !name.chars().all(is_word)
            || !name.starts_with(|letter: char| letter.is_ascii_alphabetic())
        {
            let cause = "a key must be a letter and then letters, digits and underscores, in ASCII";
            return Err(Error::new(cause).at_key(name));
        }
        let mut field = field(name, schema).map_err(|error| under(name, error))?;
        field.required = required.contains(name);
        fields.push(field);
    }
    for field in &fields {
        check_condition(field, &fields).map_err(|error| under(&field.name, error))?;
    }
    Ok(fields)
}

/// `only_with` must name a sibling, and values that it can have.
fn check_condition(field: &Field, siblings: &[Field]) -> Result<()> {
    let Some((name, wanted)) = &field.only_with else { return Ok(()) };
    let Some(sibling) = siblings.iter().find(|sibling| sibling.name == *name) else {
        return Err(Error::unknown(
            "`only_with` key",
            name,
            siblings.iter().map(|it| it.name.as_str()),
        ));
    };
    let Kind::Choice(choices) = &sibling.kind else {
        return Err(Error::new(format!("`only_with` names `{name}`, which is not a choice")));
    };
    let known = || choices.iter().map(|choice| choice.name.as_str());
    match wanted.iter().find(|wanted| known().all(|name| name != *wanted)) {
        Some(unknown) => Err(Error::unknown("`only_with` choice", unknown, known())),
        None => Ok(()),
    }
}

/// `usual` has the ends that the schema leaves out.
fn range(schema: &Value, usual: [f64; 2]) -> Result<Range> {
    let min = schema["minimum"].as_f64().unwrap_or(usual[0]);
    let max = schema["maximum"].as_f64().unwrap_or(usual[1]);
    if min >= max {
        return Err(Error::new(format!("its range, from {min} to {max}, is empty")));
    }
    Ok(Range { min, max, whole: texts(&schema["type"]).iter().any(|name| name == "integer") })
}

fn doc(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

/// One text or a list of them.
fn texts(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}
