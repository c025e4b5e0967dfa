//! Parameters and the setup in an engine's own format and units, and traces to and from it.

mod curve;
mod engine;
mod godot;
mod names;
mod ron;
mod setup;
mod text;
mod trace;
mod unity;
mod unreal;

use std::path::{Path, PathBuf};

use glam::{DVec3, Quat};
use serde::Deserialize;
use serde_json::Value;

use crate::fields::{Field, Kind, Role};
use crate::outcome::Outcome;
use crate::output::{Content, Destination};
use crate::{Error, Result, Scene};
pub use engine::{Axes, Engine};
pub(crate) use trace::{Log, Logged, read_log};

/// One parameter, with its unit as the engine has it.
struct Parameter {
    key: String,
    field: &'static Field,
    /// Which number of a vector it is, in an engine that is given each by itself.
    component: Option<usize>,
    unit: String,
}

/// A complete set of values: the scene's own, or one of its variants'.
struct Set {
    /// Safe as an identifier and as a file's name.
    stem: String,
    title: String,
    /// One for each parameter.
    values: Vec<Value>,
}

struct Export {
    system: &'static str,
    parameters: Vec<Parameter>,
    sets: Vec<Set>,
}

/// Each file's name and text.
type Files = Vec<(String, String)>;

impl Parameter {
    fn choices(&self) -> Vec<&str> {
        let Kind::Choice(choices) = &self.field.kind else { return Vec::new() };
        choices.iter().map(|choice| choice.name.as_str()).collect()
    }

    fn is_whole(&self) -> bool {
        matches!(self.field.kind, Kind::Number(range) | Kind::Vector { range, .. } if range.whole)
    }

    fn is_curve(&self) -> bool {
        matches!(self.field.kind, Kind::Curve(_))
    }

    fn is_text(&self) -> bool {
        self.field.kind == Kind::Text
    }

    /// One for a single value. A vector is one for each of its numbers, unless the engine reads it
    /// back into the very type that declared it.
    fn all_of(key: String, field: &'static Field, engine: Engine) -> Vec<Self> {
        let parameter =
            |key, component| Self { key, field, component, unit: engine.unit(&field.unit) };
        match field.kind {
            Kind::Vector { len, .. } if engine != Engine::Bevy => {
                let name = |axis: usize| {
                    if len <= 3 { ["x", "y", "z"][axis].to_owned() } else { axis.to_string() }
                };
                (0..len)
                    .map(|axis| parameter(format!("{key}.{}", name(axis)), Some(axis)))
                    .collect()
            }
            _ => vec![parameter(key, None)],
        }
    }

    /// Its value in a scene, in the engine's units and axes.
    fn value_in(&self, scene: &Scene, engine: Engine, axes: Axes) -> Value {
        let number = |number: f64| {
            if self.is_whole() {
                (number as i64).into()
            } else {
                text::rounded(number * engine.scale(&self.field.unit)).into()
            }
        };
        let Some(component) = self.component else {
            let value = scene.value(&format!("params.{}", self.key));
            if self.is_curve() {
                return curve::scaled(value, engine.scale(&self.field.unit));
            }
            return value.as_f64().map_or(value.clone(), number);
        };
        let (vector_key, _) = self.key.rsplit_once('.').unwrap_or_default();
        let vector = scene.value(&format!("params.{vector_key}"));
        // Only a role says that three numbers are in space, and are not a colour or three gains.
        let is_in_space = self.field.is_place()
            || matches!(self.field.role, Some(Role::Direction | Role::Bearing));
        match DVec3::deserialize(vector) {
            Ok(vector) if is_in_space => number((engine.axes(axes) * vector)[component]),
            _ => number(vector[component].as_f64().unwrap_or(0.0)),
        }
    }

    fn doc(&self) -> String {
        if self.unit.is_empty() {
            self.field.doc.clone()
        } else {
            format!("{} In {}.", self.field.doc, self.unit)
        }
    }
}

impl Export {
    fn new(scene: &Scene, engine: Engine, axes: Axes) -> Result<Self> {
        let leaves = scene.system().params().leaves().into_iter();
        let parameters = leaves.flat_map(|(key, field)| Parameter::all_of(key, field, engine));
        let mut export = Self {
            system: scene.system().name,
            parameters: parameters.collect(),
            sets: Vec::new(),
        };
        export.add("default", scene.title(), scene, engine, axes);
        for variant in scene.variants() {
            let varied = scene.varied(variant)?;
            // Another system's values are no set of this one's parameters.
            if varied.system().name == export.system {
                export.add(&variant.name, &variant.name, &varied, engine, axes);
            }
        }
        Ok(export)
    }

    fn add(&mut self, name: &str, title: &str, scene: &Scene, engine: Engine, axes: Axes) {
        let base = text::identifier(name);
        let mut stems =
            [base.clone()].into_iter().chain((2..).map(|number| format!("{base}_{number}")));
        let stem =
            stems.find(|stem| self.sets.iter().all(|set| set.stem != *stem)).unwrap_or_default();
        self.sets.push(Set {
            stem,
            title: title.to_owned(),
            values: self.parameters.iter().map(|it| it.value_in(scene, engine, axes)).collect(),
        });
    }

    /// Each parameter with its value in a set.
    fn of<'a>(&'a self, set: &'a Set) -> impl Iterator<Item = (&'a Parameter, &'a Value)> {
        self.parameters.iter().zip(&set.values)
    }

    /// The first line of a source file, after its comment mark.
    fn heading(&self) -> String {
        format!("Exported by Quarterstep from {}.", text::quoted(&self.sets[0].title))
    }
}

/// Each file of an export but for its trace, and the trace's name.
fn files(scene: &Scene, engine: Engine, axes: Axes) -> Result<(Files, String)> {
    let export = Export::new(scene, engine, axes)?;
    let mut files = match engine {
        Engine::Unreal => unreal::files(&export)?,
        Engine::Unity => unity::files(&export)?,
        Engine::Godot => godot::files(&export)?,
        Engine::Bevy => ron::files(&export),
    };
    files.extend(setup::file(scene, engine, axes));
    let trace = format!("{}_trace.csv", export.system);
    if engine == Engine::Godot {
        // Godot would take the trace for a table of translations, and write a file for each column.
        files.push((format!("{trace}.import"), "[remap]\n\nimporter=\"keep\"\n".to_owned()));
    }
    Ok((files, trace))
}

/// Fails as [`Take::export`](crate::Take::export) would, without simulating or writing anything.
/// `also_read` are the files, besides the scene's own inputs, that it must not replace.
pub fn check(scene: &Scene, engine: Engine, folder: &Path, also_read: &[PathBuf]) -> Result<()> {
    let (files, trace) = files(scene, engine, Axes::Actor)?;
    Destination::check_folder(folder)?;
    if !folder.is_dir() {
        return Ok(());
    }
    let inputs = [&scene.inputs(), also_read].concat();
    let mut names = files.iter().map(|(name, _)| name).chain([&trace]);
    names.try_for_each(|name| {
        Destination::new(&folder.join(name), Content::Other, &inputs).map(drop)
    })
}

/// `rotations` is how the actor is turned at each tick.
pub(crate) fn write(
    outcome: Outcome,
    rotations: &[Quat],
    engine: Engine,
    axes: Axes,
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    let (mut files, trace) = files(outcome.scene, engine, axes)?;
    files.push((trace, trace::write(outcome, rotations, engine, axes)));
    Destination::check_folder(folder)?;
    std::fs::create_dir_all(folder).map_err(|error| {
        Error::new(format!("cannot write: {error}")).in_source(folder.display())
    })?;
    let inputs = outcome.scene.inputs();
    let destinations =
        files.iter().map(|(name, _)| Destination::new(&folder.join(name), Content::Other, &inputs));
    let destinations = destinations.collect::<Result<Vec<_>>>()?;
    Destination::write_together(
        destinations.iter().zip(files.iter().map(|(_, text)| text.as_bytes())),
    )?;
    Ok(destinations.iter().map(|destination| destination.path().to_owned()).collect())
}
