//! Parameters in an engine's own format and units, and traces to and from it.

mod engine;
mod godot;
mod ron;
mod text;
mod trace;
mod unity;
mod unreal;

use std::path::{Path, PathBuf};

use glam::Quat;
use serde_json::Value;

use crate::fields::{Field, Kind};
use crate::outcome::Outcome;
use crate::{Error, Result, Scene, write_atomically};
pub use engine::Engine;
pub(crate) use trace::{Log, Logged, read_log};

/// One parameter, with its unit as the engine has it.
struct Parameter {
    key: String,
    field: &'static Field,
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
        matches!(self.field.kind, Kind::Number(range) if range.whole)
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
    fn new(scene: &Scene, engine: Engine) -> Result<Self> {
        let leaves = scene.system().params().leaves().into_iter();
        let parameter = |(key, field): (String, &'static Field)| Parameter {
            key,
            field,
            unit: engine.unit(&field.unit),
        };
        let mut export = Self {
            system: scene.system().name,
            parameters: leaves.map(parameter).collect(),
            sets: Vec::new(),
        };
        export.add("default", scene.title(), scene, engine);
        for variant in scene.variants() {
            let varied = scene.varied(variant)?;
            // Another system's values are no set of this one's parameters.
            if varied.system().name == export.system {
                export.add(&variant.name, &variant.name, &varied, engine);
            }
        }
        Ok(export)
    }

    fn add(&mut self, name: &str, title: &str, scene: &Scene, engine: Engine) {
        let value = |parameter: &Parameter| match scene.value(&format!("params.{}", parameter.key))
        {
            value if parameter.is_whole() => value.clone(),
            value => value.as_f64().map_or(value.clone(), |it| {
                text::rounded(it * engine.scale(&parameter.field.unit)).into()
            }),
        };
        let base = text::identifier(name);
        let mut stems =
            [base.clone()].into_iter().chain((2..).map(|number| format!("{base}_{number}")));
        let stem =
            stems.find(|stem| self.sets.iter().all(|set| set.stem != *stem)).unwrap_or_default();
        self.sets.push(Set {
            stem,
            title: title.to_owned(),
            values: self.parameters.iter().map(value).collect(),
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

/// `rotations` is how the actor is turned at each tick.
pub(crate) fn write(
    outcome: Outcome,
    rotations: &[Quat],
    engine: Engine,
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    let export = Export::new(outcome.scene, engine)?;
    let mut files = match engine {
        Engine::Unreal => unreal::files(&export),
        Engine::Unity => unity::files(&export),
        Engine::Godot => godot::files(&export),
        Engine::Bevy => ron::files(&export),
    };
    files.push((format!("{}_trace.csv", export.system), trace::write(outcome, rotations, engine)));
    let failed =
        |path: &Path, error| Error::new(format!("cannot write: {error}")).in_source(path.display());
    std::fs::create_dir_all(folder).map_err(|error| failed(folder, error))?;
    let write = |(name, text): (String, String)| {
        let path = folder.join(name);
        write_atomically(&path, text.as_bytes())
            .map_err(|error| failed(&path, error))
            .map(|()| path)
    };
    files.into_iter().map(write).collect()
}
