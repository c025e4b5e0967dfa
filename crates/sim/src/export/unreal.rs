//! A DataTable as JSON and as CSV, and its row struct.

use serde_json::{Value, json};

use super::text::{cell, literal, pascal, quoted};
use super::{Export, Files, Parameter, Set, curve, names};
use crate::Result;
use crate::fields::Kind;

/// A row's own columns.
const TAKEN: &str = "Name Title";

fn name(parameter: &Parameter) -> String {
    format!(
        "{}{}",
        if parameter.field.kind == Kind::Flag { "b" } else { "" },
        pascal(&parameter.key)
    )
}

/// An `FRuntimeFloatCurve`.
fn curve_json(written: &Value) -> Value {
    let rich_key = |key: curve::Key| {
        json!({
            "InterpMode": "RCIM_Cubic", "TangentMode": "RCTM_User", "Time": key.time, "Value": key.value,
            "ArriveTangent": key.tangent, "LeaveTangent": key.tangent,
        })
    };
    let keys: Value = curve::keys(written).into_iter().map(rich_key).collect();
    json!({ "EditorCurveData": { "Keys": keys } })
}

/// A struct as a table's CSV has it: `(Name=1,List=(2,3))`.
fn struct_text(value: &Value) -> String {
    let parts: Vec<_> = match value {
        Value::Object(members) => {
            members.iter().map(|(name, value)| format!("{name}={}", struct_text(value))).collect()
        }
        Value::Array(items) => items.iter().map(struct_text).collect(),
        Value::String(word) => return word.clone(),
        _ => return literal(value, false),
    };
    format!("({})", parts.join(","))
}

/// Unreal compares names without regard to case, and takes `None` for no name.
fn row_names(export: &Export) -> Vec<String> {
    let mut names = vec!["None".to_owned()];
    for set in &export.sets {
        let base = pascal(&set.stem);
        let mut tries =
            [base.clone()].into_iter().chain((2..).map(|number| format!("{base}_{number}")));
        let is_free = |name: &String| names.iter().all(|taken| !taken.eq_ignore_ascii_case(name));
        names.extend(tries.find(is_free));
    }
    names.split_off(1)
}

fn row(export: &Export, set: &Set, row_name: String) -> serde_json::Map<String, Value> {
    let own =
        [("Name".to_owned(), row_name.into()), ("Title".to_owned(), set.title.as_str().into())];
    let value = |parameter: &Parameter, value: &Value| match value.as_str() {
        Some(choice) if !parameter.is_text() => pascal(choice).into(),
        None if parameter.is_curve() => curve_json(value),
        _ => value.clone(),
    };
    own.into_iter()
        .chain(export.of(set).map(|(parameter, given)| (name(parameter), value(parameter, given))))
        .collect()
}

pub(super) fn files(export: &Export) -> Result<Files> {
    names::check(export, name, TAKEN)?;
    let stem = format!("{}Params", pascal(export.system));
    let rows = export.sets.iter().zip(row_names(export)).map(|(set, name)| row(export, set, name));
    let rows: Vec<_> = rows.collect();
    let text = |value: &Value| match value {
        Value::String(text) => cell(text),
        Value::Object(_) => cell(&struct_text(value)),
        _ => value.to_string(),
    };
    let lines = rows.iter().map(|row| row.values().map(text).collect::<Vec<_>>().join(",") + "\n");
    let csv =
        rows[0].keys().cloned().collect::<Vec<_>>().join(",") + "\n" + &lines.collect::<String>();
    let json = format!("{:#}\n", Value::from(rows));
    Ok(vec![
        (format!("{stem}.json"), json),
        (format!("{stem}.csv"), csv),
        (format!("{stem}.h"), header(export, &stem)),
    ])
}

fn header(export: &Export, stem: &str) -> String {
    let (mut enums, mut members) = (String::new(), String::new());
    for (parameter, value) in export.of(&export.sets[0]) {
        let (kind, default) = match value.as_str() {
            Some(text) if parameter.is_text() => {
                ("FString".to_owned(), format!("TEXT({})", quoted(text)))
            }
            Some(choice) => {
                let kind = format!("E{}{}", pascal(export.system), pascal(&parameter.key));
                let choices: String =
                    parameter.choices().iter().map(|it| format!("\t{},\n", pascal(it))).collect();
                enums += &format!(
                    "UENUM(BlueprintType)\nenum class {kind} : uint8\n{{\n{choices}}};\n\n"
                );
                (kind.clone(), format!("{kind}::{}", pascal(choice)))
            }
            // Its keys are in the table.
            None if parameter.is_curve() => ("FRuntimeFloatCurve".to_owned(), "{}".to_owned()),
            None if value.is_boolean() => ("bool".to_owned(), value.to_string()),
            None if parameter.is_whole() => ("int32".to_owned(), value.to_string()),
            None => ("float".to_owned(), literal(value, false) + "f"),
        };
        let category =
            pascal(parameter.key.rsplit_once('.').map_or(export.system, |(group, _)| group));
        members += &format!(
            "\n\t/** {} */\n\tUPROPERTY(EditAnywhere, BlueprintReadOnly, Category = \"{category}\")\n\t{kind} {} = {default};\n",
            // A doc comment must not end the comment that it is put in, or begin another.
            parameter.doc().replace("*/", "* /").replace("/*", "/ *"),
            name(parameter),
        );
    }
    format!(
        "// {}\n\n#pragma once\n\n#include \"CoreMinimal.h\"\n#include \"Curves/CurveFloat.h\"\n#include \"Engine/DataTable.h\"\n\
         #include \"{stem}.generated.h\"\n\n{enums}USTRUCT(BlueprintType)\nstruct F{stem} : public FTableRowBase\n{{\n\
         \tGENERATED_BODY()\n\n\tUPROPERTY(EditAnywhere, BlueprintReadOnly, Category = \"Source\")\n\tFString Title;\n{members}}};\n",
        export.heading(),
    )
}
