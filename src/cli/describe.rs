//! The commands that simulate nothing.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use quarterstep_sim::SystemInfo;
use quarterstep_sim::schema::{Field, Kind};
use serde_json::{Value, json};

use super::{Format, print_json};
use crate::samples;

pub fn list(format: Format, out: &mut impl Write) -> Result<()> {
    let mut entries = Vec::new();
    for sample in samples::all() {
        let document = sample.open()?;
        let (name, system, title) =
            (sample.name, document.scene().system().name, document.scene().title());
        entries.push(json!({ "name": name, "system": system, "title": title }));
        if !format.json {
            writeln!(out, "{name:<24} {system:<14} {title}")?;
        }
    }
    if format.json { print_json(out, &entries.into()) } else { Ok(()) }
}

/// The system with this name, or else that of a file or a sample.
fn system_named(name: &str, is_trusted: bool) -> Result<&'static SystemInfo> {
    let is_sample = samples::all().iter().any(|sample| sample.name == name);
    match quarterstep_sim::system(name) {
        Err(_) if is_sample || Path::new(name).extension().is_some() => {
            Ok(super::open(Path::new(name), is_trusted)?.scene().system())
        }
        found => Ok(found?),
    }
}

pub fn params(system: &str, is_trusted: bool, format: Format, out: &mut impl Write) -> Result<()> {
    let leaves = system_named(system, is_trusted)?.params().leaves();
    if format.json {
        return print_json(
            out,
            &leaves.iter().map(|(key, field)| param_json(key, field)).collect(),
        );
    }
    for (key, field) in leaves {
        let range = match &field.kind {
            Kind::Number(range) => {
                format!("  ({} to {} {}", range.min, range.max, field.unit).trim_end().to_owned()
                    + ")"
            }
            _ => String::new(),
        };
        writeln!(out, "{key} = {}{range}\n    {}", field.default, field.doc)?;
        if let Kind::Choice(choices) = &field.kind {
            choices
                .iter()
                .try_for_each(|choice| writeln!(out, "      {}: {}", choice.name, choice.doc))?;
        }
    }
    Ok(())
}

fn param_json(key: &str, field: &Field) -> Value {
    let (mut min, mut max, mut choices) = (Value::Null, Value::Null, Value::Null);
    match &field.kind {
        Kind::Number(range) | Kind::Vector { range, .. } | Kind::Curve(range) => {
            [min, max] = [range.min, range.max]
                .map(|end| if range.whole { json!(end as i64) } else { json!(end) });
        }
        Kind::Choice(all) => choices = all.iter().map(|choice| choice.name.as_str()).collect(),
        _ => {}
    }
    let Field { default, unit, doc, .. } = field;
    json!({ "key": key, "default": default, "min": min, "max": max, "unit": unit, "doc": doc, "choices": choices })
}

pub fn schema(system: Option<&str>, is_trusted: bool, out: &mut impl Write) -> Result<()> {
    let systems = match system {
        Some(name) => vec![system_named(name, is_trusted)?],
        None => quarterstep_sim::systems().iter().collect(),
    };
    print_json(out, &quarterstep_sim::schema::json_schema(&systems))
}

pub fn inspect(file: &Path, format: Format, out: &mut impl Write) -> Result<()> {
    let model = quarterstep_sim::import::load(file)?;
    let (triangles, joints, (min, max)) =
        (model.triangles.len(), model.joints, model.bounds().unzip());
    if format.json {
        let clips: Value =
            model.clips.iter().map(|c| json!({ "name": c.name, "duration": c.duration })).collect();
        let report = json!({ "triangles": triangles, "min": min, "max": max, "joints": joints, "clips": clips, "warnings": model.warnings });
        return print_json(out, &report);
    }
    model.warnings.iter().try_for_each(|warning| writeln!(out, "warning    {warning}"))?;
    writeln!(out, "triangles  {triangles}")?;
    if let (Some(min), Some(max)) = (min, max) {
        writeln!(out, "min        {min:.4}\nmax        {max:.4}\nsize       {:.4}", max - min)?;
    }
    writeln!(out, "joints     {joints}\nclips      {}", model.clips.len())?;
    Ok(model
        .clips
        .iter()
        .try_for_each(|clip| writeln!(out, "  {:?}  {:.3} s", clip.name, clip.duration))?)
}
