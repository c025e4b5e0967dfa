//! The scripts and libraries that a scene names.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use quarterstep_sdk::host;
use serde::Deserialize;
use serde_json::Value;

use super::{Edit, Scene, other_system};
use crate::code::{
    Choice, Code, Guest, Kind, Recipe, Reel, Texts, TrustRequest, Wanted, whole_path,
};
use crate::fields::Field;
use crate::format::Build;
use crate::text::Source;
use crate::{Error, Result, SystemInfo, system};

#[derive(Clone)]
pub(super) struct Factory(pub Arc<dyn host::Factory>);

impl fmt::Debug for Factory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Factory")
    }
}

/// A place where a scene names a script or a library.
pub(crate) struct GuestName {
    pub kind: Kind,
    /// As it is written.
    pub name: String,
    /// The variant that names it, and which of its assignments does.
    variant: Option<(usize, usize)>,
}

impl GuestName {
    /// The scene's own system comes first.
    pub fn all_in(values: &Value) -> Vec<Self> {
        let mut names = Vec::from_iter(values["system"].as_str().map(|name| (name, None)));
        for (variant, entry) in values["variant"].as_array().into_iter().flatten().enumerate() {
            for (index, assignment) in entry["set"].as_array().into_iter().flatten().enumerate() {
                let name = assignment.as_str().and_then(other_system::named_in);
                names.extend(name.map(|name| (name, Some((variant, index)))));
            }
        }
        let guest = |(name, variant): (&str, _)| {
            Some(Self { kind: Kind::of(Path::new(name))?, name: name.to_owned(), variant })
        };
        names.into_iter().filter_map(guest).collect()
    }

    pub fn renamed(&self, name: &str) -> Edit {
        match self.variant {
            Some((variant, index)) => {
                Edit::set(&format!("variant.{variant}.set.{index}"), format!("system={name}"))
            }
            None => Edit::set("system", name),
        }
    }
}

/// A scene's `[build]` is needed before its system is known, so it is checked by itself.
fn recipe(values: &Value, folder: &Path) -> Result<Option<Recipe>> {
    if values["build"].is_null() {
        return Ok(None);
    }
    let mut table = values["build"].clone();
    if table["command"].is_string() {
        let cause = "write the program and each argument as a list, as in [\"make\", \"-j4\"]";
        return Err(Error::new(cause).at_key("build.command"));
    }
    Field::of::<Build>("build")?.check(&mut table).map_err(|error| {
        let key = error.key.as_ref().map_or("build".to_owned(), |key| format!("build.{key}"));
        error.at_key(key)
    })?;
    let build = Build::deserialize(&table).map_err(|error| Error::new(error.to_string()))?;
    Ok(Recipe::new(&build, folder))
}

/// The system that a scene's text names, what runs it, and its script or library if it is one.
pub(super) fn resolve(
    source: &Source,
    values: &Value,
    name: &str,
    folder: &Path,
    code: &Code,
) -> Result<(&'static SystemInfo, Factory, Option<Arc<Guest>>)> {
    let Some(kind) = Kind::of(Path::new(name)) else {
        let mut found = system(name).map_err(|error| error.at_key("system"));
        if found.is_err() && name.contains('.') {
            let cause = format!(
                "`{name}` is no .luau script, no .so, .dll or .dylib library, no project.godot, and no .qrec or .csv recording"
            );
            found = Err(Error::new(cause).at_key("system"));
        }
        let system = found.map_err(|error| source.locate(error))?;
        let factory = system.factory().ok_or_else(|| Error::new("the system has no code"))?;
        return Ok((system, Factory(factory.clone()), None));
    };
    let load = || {
        let recipe = if kind == Kind::Library { recipe(values, folder)? } else { None };
        let choice =
            Choice::in_setup(if kind == Kind::Game { &values["setup"] } else { &Value::Null });
        let wanted = Wanted { kind, file: whole_path(folder, name), recipe, choice };
        code.load(&wanted, folder, Path::new(&source.name))
    };
    // An error in the code has its own place.
    let is_the_scenes = |error: &Error| error.source.is_none() && error.key.is_some();
    let guest = load().map_err(|it| if is_the_scenes(&it) { source.locate(it) } else { it })?;
    Ok((guest.system, Factory(guest.factory.clone()), Some(guest)))
}

/// A game has two defaults of its own: the rate of its physics, and a short fall, since most put a
/// player back soon after one.
pub(super) fn add_defaults(values: &mut Value, guest: Option<&Guest>) {
    let Some(game) = guest.and_then(|guest| guest.game.as_ref()) else { return };
    if values["tick_rate"].is_null() {
        values["tick_rate"] = game.rate().into();
    }
    if values["detect"]["fall_distance"].is_null() {
        values["detect"]["fall_distance"] = 1.0.into();
    }
}

/// What a scene would run that its folder must be trusted for, unless it is already.
pub(crate) fn trust_request(values: &Value, folder: &Path) -> Option<TrustRequest> {
    let library = GuestName::all_in(values).into_iter().find(|it| it.kind.is_native())?;
    let command = Vec::deserialize(&values["build"]["command"]).unwrap_or_default();
    TrustRequest::new(folder, &library.name, command)
}

impl Scene {
    pub(crate) fn factory(&self) -> &dyn host::Factory {
        &*self.factory.0
    }

    /// The stream that it plays, if it is a recording.
    #[doc(hidden)]
    pub fn reel(&self) -> Option<&Arc<Reel>> {
        self.guest.as_ref()?.reel.as_ref()
    }

    /// Whether it plays a recording that is built into the program.
    #[doc(hidden)]
    pub fn plays_a_sample_recording(&self) -> bool {
        self.code.is_a_sample
    }

    /// Whether both play one version of one recording, and differ in no more than their sliders.
    pub(crate) fn is_same_recording(&self, other: &Self) -> bool {
        let guests = self.guest.as_ref().zip(other.guest.as_ref());
        let is_alike = |field: &Field| self.values[&field.name] == other.values[&field.name];
        let mut parts = self.system.schema.fields().iter().filter(|field| field.name != "params");
        guests.is_some_and(|(own, other)| own.reel.is_some() && Arc::ptr_eq(own, other))
            && parts.all(is_alike)
    }

    /// The version of its scripts and libraries.
    #[doc(hidden)]
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// Reads its scripts again, and builds and loads its libraries, which may take long. `typed`
    /// stands in for files. Whatever fails is reported by [`Self::with_code`].
    #[doc(hidden)]
    pub fn reread_code(&self, typed: &Texts) -> Code {
        let code = self.code.next(typed);
        for guest in GuestName::all_in(&self.values) {
            _ = resolve(&self.source, &self.values, &guest.name, &self.folder, &code);
        }
        code.settled()
    }

    /// The same text, played by another version of its code.
    #[doc(hidden)]
    pub fn with_code(&self, code: &Code) -> Result<Arc<Self>> {
        self.rewritten(self.source.text.clone(), code).map(Arc::new)
    }

    pub(crate) fn guest_named(&self, name: &str) -> Result<Option<Arc<Guest>>> {
        Ok(resolve(&self.source, &self.values, name, &self.folder, &self.code)?.2)
    }

    pub(super) fn code_inputs(&self) -> Vec<PathBuf> {
        let named = GuestName::all_in(&self.values).into_iter();
        let mut files = self.code.files();
        files.extend(named.map(|guest| whole_path(&self.folder, &guest.name)));
        files.retain(|file| self.code.built_in_text(file).is_none());
        files
    }

    /// The edits that keep its code where it is, when its folder changes from `from` to `to`.
    pub(super) fn code_moved(&self, from: &Path, to: &Path) -> Vec<Edit> {
        let moved = |name: &str| {
            let target = whole_path(from, name);
            let relative = pathdiff::diff_paths(&target, to).unwrap_or(target);
            relative.to_string_lossy().replace('\\', "/")
        };
        // A sample's scripts or its recording are written beside its new file.
        let stays = |name: &str| {
            let file = whole_path(&self.folder, name);
            let is_built_in = self.code.built_in_text(&file).is_some()
                || self.code.built_in_reel().is_some_and(|(own, _)| *own == file);
            is_built_in || Path::new(name).is_absolute()
        };
        let mut edits = Vec::new();
        for guest in GuestName::all_in(&self.values).iter().filter(|it| !stays(&it.name)) {
            edits.push(guest.renamed(&moved(&guest.name)));
        }
        if let Some(folder) = self.value("build.folder").as_str()
            && !self.values["build"].is_null()
            && !stays(folder)
        {
            let folder = moved(folder);
            edits.push(Edit::set("build.folder", if folder.is_empty() { "." } else { &folder }));
        }
        edits
    }

    /// What it says after `system =`.
    pub(super) fn system_as_written(&self) -> &str {
        if self.guest.is_some() { &self.common.system } else { self.system.name }
    }
}
