//! Reads the table that a script returns. An error has the key at fault.

use glam::Vec3;
use mlua::{Table, Value};
use quarterstep_sdk::explain::Tone;
use quarterstep_sdk::{Error, Result};

use super::args::{Options, Read, in_words, named};
use super::channels::{Channels, Declared};
use super::sources::Sources;
use crate::declaration::{Declaration, Field, Input, Kind, OwnLayer, Watch};
use crate::toolkit::Body;

const KEYS: [&str; 15] = [
    "title", "params", "inputs", "setup", "channels", "layers", "findings", "plots", "trail",
    "watch", "walks", "body", "init", "step", "draw",
];
const FIELD_KEYS: [&str; 9] =
    ["default", "min", "max", "whole", "choices", "unit", "doc", "role", "only_with"];
/// Each kind of input, and how many axes it has.
const INPUT_KINDS: [(&str, usize); 4] = [("button", 0), ("axis", 1), ("axes", 2), ("axes3", 3)];
const MOST_DEPTH: usize = 6;
const MOST_ENTRIES: usize = 2000;

/// Gives an error the key of the table that it is in, unless it has a whole key already.
fn within<T>(key: &str, result: Result<T>) -> Result<T> {
    result.map_err(|error| match &error.key {
        Some(whole) if whole.starts_with(key) => error,
        Some(last) => {
            let whole = format!("{key}.{last}");
            error.at_key(whole)
        }
        None => error.at_key(key),
    })
}

pub fn read(module: &Table, sources: &Sources) -> Result<(Declaration, Channels)> {
    let options = Options::new(Some(module), &KEYS)?;
    for name in ["init", "step", "draw"] {
        let value: Value = options.get(name)?;
        let is_left_out = name == "draw" && value.is_nil();
        if !value.is_function() && !is_left_out {
            let cause = format!("it must be a function, and is {}", in_words(&value));
            return Err(Error::new(cause).at_key(name));
        }
    }
    let mut reader = Reader { sources, count: 0 };
    let declaration = Declaration {
        title: within("title", options.get_or("title", String::new()))?,
        params: reader.section(&options, "params", Reader::field)?,
        setup: reader.section(&options, "setup", Reader::field)?,
        inputs: reader.section(&options, "inputs", |_, _, name, value| input(name, value))?,
        layers: reader.section(&options, "layers", |_, _, name, value| layer(name, value))?,
        findings: within("findings", options.get_or("findings", Vec::new()))?,
        plots: within("plots", options.get_or("plots", Vec::new()))?,
        trail: within("trail", options.get_or("trail", "position".to_owned()))?,
        watch: within("watch", options.get("watch").and_then(watch))?,
        walks: within("walks", options.get_or("walks", false))?,
        body: within("body", options.get("body").and_then(|it| body(it, Body::default())))?,
    };
    let declared =
        reader.section(&options, "channels", |_, _, name, value| channel(name, value))?;
    let trail = declaration.trail.clone();
    Ok((declaration, Channels { declared, trail }))
}

struct Reader<'a> {
    sources: &'a Sources,
    count: usize,
}

/// Reads one entry from its whole key, its name and its value.
type ReadEntry<'a, T> = fn(&mut Reader<'a>, &str, &str, &Value) -> Result<T>;

impl<'a> Reader<'a> {
    fn section<T>(
        &mut self,
        module: &Options,
        key: &str,
        read: ReadEntry<'a, T>,
    ) -> Result<Vec<T>> {
        let Some(table) = within(key, module.get::<Option<Table>>(key))? else {
            return Ok(Vec::new());
        };
        self.each(key, within(key, Options::entries(&table))?, read)
    }

    /// Reads them in the order that they are written in.
    fn each<T>(
        &mut self,
        key: &str,
        mut entries: Vec<(String, Value)>,
        read: ReadEntry<'a, T>,
    ) -> Result<Vec<T>> {
        self.count += entries.len();
        if self.count > MOST_ENTRIES {
            return Err(
                Error::new(format!("a script can declare {MOST_ENTRIES} things")).at_key(key)
            );
        }
        entries.sort_by_cached_key(|(name, _)| self.sources.find(&format!("{key}.{name}")));
        let mut all = Vec::new();
        for (name, value) in entries {
            let key = format!("{key}.{name}");
            all.push(within(&key, read(self, &key, &name, &value))?);
        }
        Ok(all)
    }

    fn field(&mut self, key: &str, name: &str, value: &Value) -> Result<Field> {
        let example = "write it as `{ default = 5, min = 0, max = 10 }`";
        let Some(table) = value.as_table() else {
            return Err(Error::new(format!("it is {}; {example}", in_words(value))));
        };
        if key.matches('.').count() > MOST_DEPTH {
            return Err(Error::new(format!("groups can be nested {MOST_DEPTH} deep")));
        }
        let mut entries = Options::entries(table)?;
        if entries.iter().any(|(name, _)| name == "default") {
            return leaf(key, name, table);
        }

        // Anything else holds other fields, and may have a `doc` of its own.
        let mut doc = String::new();
        if let Some(at) = entries.iter().position(|(name, it)| name == "doc" && it.is_string()) {
            doc = String::read(&entries.remove(at).1)?;
        }
        if entries.iter().any(|(name, it)| FIELD_KEYS.contains(&name.as_str()) && !it.is_table()) {
            return Err(Error::new(format!("it has no `default`; {example}")));
        }
        let mut field = match &entries[..] {
            [(only, item)] if only == "list" => self.list(&format!("{key}.list"), name, item)?,
            _ => Field::new(name, Kind::Group(self.each(key, entries, Self::field)?)),
        };
        field.doc = doc;
        Ok(field)
    }

    fn list(&mut self, key: &str, name: &str, item: &Value) -> Result<Field> {
        let mut item = within(key, self.field(key, "", item))?;
        // The window lists objects by name.
        if let Kind::Group(fields) = &mut item.kind
            && fields.iter().all(|field| field.name != "name")
        {
            fields.insert(0, Field::new("name", Kind::Text(String::new())));
        }
        // A scene gives the role of a list of points to the list.
        let role = item.role.clone();
        Ok(Field { role, ..Field::new(name, Kind::List(Box::new(item))) })
    }
}

fn leaf(key: &str, name: &str, table: &Table) -> Result<Field> {
    let options = Options::new(Some(table), &FIELD_KEYS)?;
    let range = match (options.get::<Option<f64>>("min")?, options.get::<Option<f64>>("max")?) {
        (Some(least), Some(greatest)) if least.is_finite() && greatest.is_finite() => {
            Some([least, greatest])
        }
        (None, None) => None,
        _ => return Err(Error::new("it needs both `min` and `max`, and they must be finite")),
    };
    let default: Value = options.get("default")?;
    let kind = match (&default, options.get::<Option<Vec<String>>>("choices")?) {
        (Value::String(_), Some(choices)) if !choices.is_empty() => {
            Kind::Choice(String::read(&default)?, choices)
        }
        (_, Some(_)) => return Err(Error::new("with `choices`, the default must be one of them")),
        (Value::String(_), None) => Kind::Text(String::read(&default)?),
        (Value::Boolean(is_on), None) => Kind::Switch(*is_on),
        (Value::Vector(_), None) => Kind::Vector(Vec3::read(&default)?, range),
        (Value::Table(_), None) => Kind::Curve(curve_keys(&default)?, range),
        (Value::Integer(_) | Value::Number(_), None) => number(key, &options, range)?,
        (other, None) => {
            let kinds = "a number, a boolean, a vector, a string or a curve";
            return Err(Error::new(format!(
                "its default is {}, and must be {kinds}",
                in_words(other)
            )));
        }
    };
    let role: String = options.get_or("role", String::new())?;
    if role == "path" || role == "rig" {
        return Err(Error::new("a script reads no files, so it has no use for this role"));
    }
    Ok(Field {
        doc: options.get_or("doc", String::new())?,
        unit: options.get_or("unit", String::new())?,
        role,
        only_with: options.get::<Option<Table>>("only_with")?.map(only_with).transpose()?,
        ..Field::new(name, kind)
    })
}

fn curve_keys(default: &Value) -> Result<Vec<[f64; 2]>> {
    let wrong = || Error::new("write a curve's default as `{ { 0, 1 }, { 0.5, 0.8 }, { 1, 0 } }`");
    let keys = Vec::<Vec<f64>>::read(default).map_err(|_| wrong())?;
    keys.into_iter().map(|key| key.try_into().map_err(|_| wrong())).collect()
}

fn number(key: &str, options: &Options, range: Option<[f64; 2]>) -> Result<Kind> {
    let default: f64 = options.get("default")?;
    if !default.is_finite() {
        return Err(Error::new("its default must be finite"));
    }
    if range.is_none() && key.starts_with("params.") {
        return Err(Error::new("a slider needs a range; add `min` and `max`"));
    }
    if options.get_or("whole", false)? {
        return Ok(Kind::Whole(default, range));
    }
    Ok(Kind::Number(default, range))
}

fn only_with(table: Table) -> Result<(String, Vec<String>)> {
    match &Options::entries(&table)?[..] {
        [(sibling, choices)] => Ok((sibling.clone(), named("only_with", choices)?)),
        _ => Err(Error::new("write `only_with` as `{ solver = { \"ccd\" } }`")),
    }
}

fn input(name: &str, value: &Value) -> Result<Input> {
    let options = Options::new(value.as_table(), &["kind", "keys", "doc"])?;
    let kind: String = if value.is_table() { options.get("kind")? } else { named(name, value)? };
    let Some(&(_, axes)) = INPUT_KINDS.iter().find(|(known, _)| *known == kind) else {
        return Err(Error::unknown("kind of input", &kind, INPUT_KINDS.map(|(known, _)| known)));
    };
    Ok(Input {
        name: name.to_owned(),
        doc: options.get_or("doc", String::new())?,
        axes,
        keys: options.get_or("keys", Vec::new())?,
    })
}

fn layer(name: &str, value: &Value) -> Result<OwnLayer> {
    let options = Options::new(Some(&named(name, value)?), &["title", "color", "doc", "hidden"])?;
    Ok(OwnLayer {
        name: name.to_owned(),
        title: options.get_or("title", name.to_owned())?,
        doc: options.get_or("doc", String::new())?,
        tone: options.get_or("color", Tone::Orange)?,
        is_hidden: options.get_or("hidden", false)?,
    })
}

fn channel(name: &str, value: &Value) -> Result<Declared> {
    let known = ["unit", "doc", "limit", "place", "states"];
    let options = Options::new(Some(&named(name, value)?), &known)?;
    Ok(Declared {
        name: name.to_owned(),
        unit: options.get_or("unit", String::new())?,
        doc: options.get_or("doc", String::new())?,
        limit: options.get("limit")?,
        is_place: options.get_or("place", false)?,
        states: options.get_or("states", Vec::new())?,
    })
}

fn watch(table: Option<Table>) -> Result<Watch> {
    let known = [
        "directions",
        "solid",
        "jumps_when",
        "steered_by",
        "falls_when",
        "rides_when",
        "steady_when",
        "up",
        "climbs",
        "joints",
    ];
    let options = Options::new(table.as_ref(), &known)?;
    let pair =
        |name: &str, example: &str| match options.get::<Option<Vec<String>>>(name)?.as_deref() {
            Some([first, second]) => Ok(Some((first.clone(), second.clone()))),
            Some(_) => Err(Error::new(format!("write `{name}` as `{example}`"))),
            None => Ok(None),
        };
    let solid: Option<f64> = options.get("solid")?;
    if solid.is_some_and(|height| !(0.0..=1000.0).contains(&height)) {
        return Err(Error::new("`solid` must be a height from 0 to 1000 m"));
    }
    Ok(Watch {
        directions: options.get_or("directions", Vec::new())?,
        solid,
        jumps_when: options.get("jumps_when")?,
        steered_by: pair("steered_by", r#"{ "move", "grounded" }"#)?,
        falls_when: options.get("falls_when")?,
        rides_when: options.get("rides_when")?,
        steady_when: options.get("steady_when")?,
        up: options.get("up")?,
        climbs: pair("climbs", r#"{ "wanted", "0.3" }"#)?,
        joints: options.get_or("joints", Vec::new())?,
    })
}

/// What the table leaves out is as in `usual`.
pub fn body(table: Option<Table>, usual: Body) -> Result<Body> {
    let Some(table) = table else { return Ok(usual) };
    body_of(&Options::new(Some(&table), &BODY_KEYS)?, usual)
}

pub const BODY_KEYS: [&str; 4] = ["radius", "height", "up", "max_slope"];

pub fn body_of(options: &Options, usual: Body) -> Result<Body> {
    let body = Body {
        radius: options.get_or("radius", usual.radius)?,
        height: options.get_or("height", usual.height)?,
        up: options.get_or("up", usual.up)?,
        max_slope: options.get_or("max_slope", usual.max_slope)?,
    };
    body.capsule(Vec3::ZERO)?;
    Ok(body)
}
