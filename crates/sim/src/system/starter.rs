//! The first scene of a system that brings none of its own.

use serde_json::{Map, Value, json};

use crate::text::{assignments, inline};
use crate::{InputInfo, InputKind};

const YARD: &str = r#"about = """
A floor, a few obstacles and some input. Move a slider and watch the whole trail change, or press \
Drive to play it yourself."""
duration = 8

[view]
distance = 11

[[level.box]]
name = "floor"
center = [0, -0.5, -6]
size = [40, 1, 40]

[[level.box]]
name = "wall"
center = [0, 1.5, -12]
size = [14, 3, 1]

[[level.box]]
name = "crate"
center = [4, 0.6, -7]
size = [1.2, 1.2, 1.2]

[[level.ramp]]
name = "ramp"
center = [-4.5, 0.6, -5]
size = [3, 1.2, 4]
"#;

/// A lap: at each time, where the first stick points, and whether the other inputs are held.
const LAP: [(f64, [i8; 2], bool); 6] = [
    (0.3, [0, 1], false),
    (1.5, [0, 1], true),
    (2.5, [1, 0], false),
    (3.5, [0, -1], false),
    (5.0, [-1, 0], false),
    (6.0, [0, 0], false),
];

pub(super) fn yard(title: &str, inputs: &[InputInfo]) -> String {
    let mut text = format!("title = {}\n{YARD}", inline(&title.into()));
    if inputs.is_empty() {
        return text;
    }
    let first_stick =
        inputs.iter().find(|input| input.kind == InputKind::Axes).map(|input| input.name);
    for (at, stick, is_held) in LAP {
        let mut entry = Map::from_iter([("at".to_owned(), at.into())]);
        for input in inputs {
            let value = match input.kind {
                InputKind::Button => is_held.into(),
                InputKind::Axis => u8::from(is_held).into(),
                _ if Some(input.name) == first_stick => json!(stick),
                _ => continue,
            };
            entry.insert(input.name.to_owned(), value);
        }
        text += &format!("\n[[input]]\n{}\n", assignments(&Value::Object(entry)).join("\n"));
    }
    text
}
