//! An exported variable: as a parameter, and as Godot writes its values.

use glam::Vec3;
use serde::Deserialize;
use serde_json::Value;

use crate::declaration::{Field, Kind, shortest};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Variable {
    /// Under its node's name.
    pub key: String,
    /// From its node, such as `stats:speed`.
    pub property: String,
    /// `number`, `whole`, `switch`, `choice`, or a type such as `Vector3`.
    kind: String,
    /// Its default. A choice has its index.
    numbers: Vec<f64>,
    least: f64,
    greatest: f64,
    /// Each choice's name, and its value as Godot writes it.
    choices: Vec<(String, String)>,
    unit: String,
    doc: String,
    /// Where a value of it can be saved, from the innermost scene outwards.
    pub homes: Vec<Home>,
}

#[derive(Deserialize)]
pub struct Home {
    /// It begins with `res://`.
    pub file: String,
    /// A node's path in that scene, or else the id of a resource in that file, which is empty if it
    /// is the whole file.
    pub node: Option<String>,
    pub resource: Option<String>,
    /// The instances of other scenes that the node is inside.
    #[serde(default)]
    pub editable: Vec<String>,
}

impl Variable {
    pub fn is_number(&self) -> bool {
        self.kind == "number" || self.kind == "whole"
    }

    fn number(&self, index: usize) -> f64 {
        self.numbers.get(index).copied().unwrap_or_default()
    }

    fn choice_names(&self) -> Vec<String> {
        self.choices.iter().map(|(name, _)| name.to_lowercase()).collect()
    }

    pub fn field(&self, name: &str) -> Field {
        let range = Some([self.least, self.greatest]);
        // Godot holds a vector as `f32`, whose shortest digits may lie a hair outside its range.
        let part = |index: usize| shortest(self.number(index) as f32);
        let parts = (0..self.numbers.len()).map(part);
        let wider =
            Some([parts.clone().fold(self.least, f64::min), parts.fold(self.greatest, f64::max)]);
        let axis = |(index, name)| {
            let is_whole = self.kind.ends_with('i');
            let kind = if is_whole { Kind::Whole } else { Kind::Number };
            self.described(Field::new(name, kind(part(index), wider)))
        };
        let kind = match self.kind.as_str() {
            "number" => Kind::Number(self.number(0), range),
            "whole" => Kind::Whole(self.number(0), range),
            "switch" => Kind::Switch(self.number(0) != 0.0),
            "choice" => {
                let names = self.choice_names();
                Kind::Choice(names.get(self.number(0) as usize).cloned().unwrap_or_default(), names)
            }
            "Vector3" => Kind::Vector(Vec3::from_array([0, 1, 2].map(|it| part(it) as f32)), wider),
            _ => {
                let axes = ["x", "y", "z"].into_iter().take(self.numbers.len());
                Kind::Group(axes.enumerate().map(axis).collect())
            }
        };
        self.described(Field::new(name, kind))
    }

    fn described(&self, field: Field) -> Field {
        Field { doc: self.doc.clone(), unit: self.unit.clone(), ..field }
    }

    /// What a scene gives for it, as a `.tscn` file would hold that. Null gives the default.
    pub fn in_godot(&self, value: &Value) -> String {
        let number = value.as_f64().unwrap_or(self.number(0));
        match self.kind.as_str() {
            "number" => format!("{number:?}"),
            "whole" => format!("{number:.0}"),
            "switch" => value.as_bool().unwrap_or(number != 0.0).to_string(),
            "choice" => {
                let named = self.choice_names().iter().position(|name| value == name);
                let choice = self.choices.get(named.unwrap_or(number as usize));
                choice.map(|(_, text)| text.clone()).unwrap_or_default()
            }
            vector => {
                let mut parts = Vec::new();
                for (index, axis) in ["x", "y", "z"].iter().take(self.numbers.len()).enumerate() {
                    let given = value[index].as_f64().or(value[axis].as_f64());
                    parts.push((given.unwrap_or(self.number(index)) as f32).to_string());
                }
                format!("{vector}({})", parts.join(", "))
            }
        }
    }
}
