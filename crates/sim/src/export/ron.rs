//! RON, in the shape that the mechanics' own `Params` types have.

use serde_json::Value;

use super::text::literal;
use super::{Export, Files, Set};

pub(super) fn files(export: &Export) -> Files {
    let file = |set: &Set| {
        let (mut text, mut open) = (format!("// {}\n(\n", export.heading()), Vec::new());
        let indent = |depth: usize| "    ".repeat(depth + 1);
        for (parameter, value) in export.of(set) {
            let mut path: Vec<_> = parameter.key.split('.').collect();
            let name = path.pop().unwrap_or_default();
            while !path.starts_with(&open) {
                open.pop();
                text += &format!("{}),\n", indent(open.len()));
            }
            for group in &path[open.len()..] {
                text += &format!("{}{group}: (\n", indent(open.len()));
                open.push(*group);
            }
            let number = |value: &Value| literal(value, parameter.is_whole());
            let tuple = |numbers: &Value| {
                let numbers = numbers.as_array().into_iter().flatten();
                format!("({})", numbers.map(number).collect::<Vec<_>>().join(", "))
            };
            let value = match value {
                Value::String(text) if parameter.is_text() => format!("{text:?}"),
                Value::String(choice) => choice.clone(),
                Value::Array(keys) if parameter.is_curve() => {
                    format!("[{}]", keys.iter().map(tuple).collect::<Vec<_>>().join(", "))
                }
                Value::Array(_) => tuple(value),
                _ => number(value),
            };
            text += &format!("{}{name}: {value},\n", indent(open.len()));
        }
        text.extend((0..open.len()).rev().map(|depth| format!("{}),\n", indent(depth))));
        (format!("{}_{}.ron", export.system, set.stem), text + ")\n")
    };
    export.sets.iter().map(file).collect()
}
