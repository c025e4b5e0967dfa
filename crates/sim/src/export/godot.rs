//! A Resource script for Godot 4, and a `.tres` file of it for each set.

use super::text::{literal, pascal, quoted};
use super::{Export, Files, Parameter, Set, curve, names};
use crate::Result;
use crate::fields::Kind;

/// The keywords of GDScript, and what the class has already.
const TAKEN: &str = "title script resource_name resource_path and as assert await break breakpoint class \
    class_name const continue elif else enum extends false for func if in is match namespace not null \
    or pass preload return self signal static super trait true var void when while yield";

fn literal_of(parameter: &Parameter, value: &serde_json::Value) -> String {
    if parameter.is_curve() {
        return format!("SubResource(\"{}\")", name(parameter));
    }
    value.as_str().map_or_else(|| literal(value, parameter.is_whole()), quoted)
}

fn name(parameter: &Parameter) -> String {
    parameter.key.replace('.', "_")
}

/// Nothing, unless it is a curve.
fn sub_resource(parameter: &Parameter, value: &serde_json::Value) -> String {
    let Kind::Curve(range) = parameter.field.kind else { return String::new() };
    let keys = curve::keys(value);
    // The two zeros say that the tangents are as given, and not Godot's own.
    let point = |key: &curve::Key| {
        let [time, value, tangent] = key.literals();
        format!("Vector2({time}, {value}), {tangent}, {tangent}, 0, 0")
    };
    let [least, greatest] = [range.min, range.max].map(|end| literal(&end.into(), false));
    format!(
        "[sub_resource type=\"Curve\" id=\"{}\"]\n_limits = [{least}, {greatest}, 0.0, 1.0]\n\
         _data = [{}]\npoint_count = {}\n\n",
        name(parameter),
        keys.iter().map(point).collect::<Vec<_>>().join(", "),
        keys.len(),
    )
}

pub(super) fn files(export: &Export) -> Result<Files> {
    names::check(export, name, TAKEN)?;
    let (class, script) =
        (format!("{}Params", pascal(export.system)), format!("{}_params.gd", export.system));
    let resource = |set: &Set| {
        let lines: String = export
            .of(set)
            .map(|(it, value)| format!("{} = {}\n", name(it), literal_of(it, value)))
            .collect();
        let curves: String = export.of(set).map(|(it, value)| sub_resource(it, value)).collect();
        let text = format!(
            "[gd_resource type=\"Resource\" script_class=\"{class}\" load_steps=2 format=3]\n\n\
             [ext_resource type=\"Script\" path=\"{script}\" id=\"1\"]\n\n{curves}[resource]\nscript = ExtResource(\"1\")\ntitle = {}\n{lines}",
            quoted(&set.title),
        );
        (format!("{}_{}.tres", export.system, set.stem), text)
    };
    let member = |(parameter, value): (&Parameter, &serde_json::Value)| {
        if parameter.is_curve() {
            return format!("## {}\n@export var {}: Curve\n", parameter.doc(), name(parameter));
        }
        let choices: Vec<_> = parameter.choices().into_iter().map(quoted).collect();
        let (annotation, kind) = match value {
            _ if parameter.is_text() => ("@export".to_owned(), "String"),
            _ if value.is_string() => (format!("@export_enum({})", choices.join(", ")), "String"),
            _ if value.is_boolean() => ("@export".to_owned(), "bool"),
            _ => ("@export".to_owned(), if parameter.is_whole() { "int" } else { "float" }),
        };
        format!(
            "## {}\n{annotation} var {}: {kind} = {}\n",
            parameter.doc(),
            name(parameter),
            literal_of(parameter, value)
        )
    };
    let members: String = export.of(&export.sets[0]).map(member).collect();
    let source = format!(
        "# {}\nclass_name {class}\nextends Resource\n\n@export var title: String = \"\"\n{members}",
        export.heading()
    );
    Ok(export.sets.iter().map(resource).chain([(script.clone(), source)]).collect())
}
