//! A ScriptableObject class, and JSON that `JsonUtility` reads into it.

use serde_json::{Value, json};

use super::text::{literal, pascal, quoted};
use super::{Export, Files, Parameter, Set, curve, names};
use crate::Result;

/// The keywords of C#, and what the class has already.
const TAKEN: &str = "title name hideFlags abstract as base bool break byte case catch char checked class \
    const continue decimal default delegate do double else enum event explicit extern false finally \
    fixed float for foreach goto if implicit in int interface internal is lock long namespace new null \
    object operator out override params private protected public readonly ref return sbyte sealed \
    short sizeof stackalloc static string struct switch this throw true try typeof uint ulong \
    unchecked unsafe ushort using virtual void volatile while";

fn name(parameter: &Parameter) -> String {
    let name = pascal(&parameter.key);
    name[..1].to_lowercase() + &name[1..]
}

/// An `AnimationCurve`, as `JsonUtility` writes one. The wrap mode 2 holds the end's value.
fn curve_json(written: &Value) -> Value {
    let keyframe = |key: curve::Key| {
        json!({
            "serializedVersion": "3", "time": key.time, "value": key.value,
            "inSlope": key.tangent, "outSlope": key.tangent,
            "tangentMode": 0, "weightedMode": 0, "inWeight": 0.0, "outWeight": 0.0,
        })
    };
    let keys: Value = curve::keys(written).into_iter().map(keyframe).collect();
    json!({ "serializedVersion": "2", "m_Curve": keys, "m_PreInfinity": 2, "m_PostInfinity": 2, "m_RotationOrder": 4 })
}

fn curve_source(written: &Value) -> String {
    let keyframe = |key: curve::Key| {
        let [time, value, tangent] = key.literals();
        format!("new Keyframe({time}f, {value}f, {tangent}f, {tangent}f)")
    };
    let keys: Vec<_> = curve::keys(written).into_iter().map(keyframe).collect();
    format!("new AnimationCurve({})", keys.join(", "))
}

pub(super) fn files(export: &Export) -> Result<Files> {
    names::check(export, name, TAKEN)?;
    let class = format!("{}Params", pascal(export.system));
    // `JsonUtility` has an enum as its number.
    let member = |(parameter, value): (&Parameter, &Value)| {
        if parameter.is_curve() {
            return (name(parameter), curve_json(value));
        }
        let number = parameter.choices().iter().position(|choice| value == choice);
        (name(parameter), number.map_or(value.clone(), Value::from))
    };
    let json = |set: &Set| {
        let members = [("title".to_owned(), set.title.as_str().into())]
            .into_iter()
            .chain(export.of(set).map(member));
        (format!("{class}.{}.json", set.stem), format!("{:#}\n", members.collect::<Value>()))
    };
    Ok(export
        .sets
        .iter()
        .map(json)
        .chain([(format!("{class}.cs"), source(export, &class))])
        .collect())
}

fn source(export: &Export, class: &str) -> String {
    let mut members = String::new();
    for (parameter, value) in export.of(&export.sets[0]) {
        members.push('\n');
        let (kind, default) = match value.as_str() {
            Some(text) if parameter.is_text() => ("string".to_owned(), quoted(text)),
            Some(choice) => {
                let (kind, choices) =
                    (pascal(&parameter.key), parameter.choices().into_iter().map(pascal));
                members += &format!(
                    "    public enum {kind} {{ {} }}\n",
                    choices.collect::<Vec<_>>().join(", ")
                );
                (kind.clone(), format!("{kind}.{}", pascal(choice)))
            }
            None if parameter.is_curve() => ("AnimationCurve".to_owned(), curve_source(value)),
            None if value.is_boolean() => ("bool".to_owned(), value.to_string()),
            None if parameter.is_whole() => ("int".to_owned(), value.to_string()),
            None => ("float".to_owned(), literal(value, false) + "f"),
        };
        members += &format!(
            "    [Tooltip({})]\n    public {kind} {} = {default};\n",
            quoted(&parameter.doc()),
            name(parameter)
        );
    }
    format!(
        "// {}\n\nusing UnityEngine;\n\n[CreateAssetMenu(menuName = \"Quarterstep/{class}\")]\n\
         public class {class} : ScriptableObject\n{{\n    public string title;\n{members}\n\
         \x20   public void Load(TextAsset json) => JsonUtility.FromJsonOverwrite(json.text, this);\n}}\n",
        export.heading(),
    )
}
