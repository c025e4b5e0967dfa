use std::fmt;
use std::sync::Arc;

use quarterstep_guests::Kind;
use quarterstep_sdk::host::{self, Factory, RESERVED_FINDINGS, UNRESERVED_FINDINGS};
use quarterstep_sdk::{Capabilities, Description, Watched};

use super::guard::{catch_panic, our_bug};
use super::{declaration, inputs, starter};
use crate::fields::{self, Field};
use crate::format::{Build, scene_schema};
use crate::{Error, InputInfo, Layer, Result, intern};

/// A system, as data.
#[derive(Clone)]
#[non_exhaustive]
pub struct SystemInfo {
    /// As written after `system =`.
    pub name: &'static str,
    /// As shown to people.
    pub title: &'static str,
    /// What an `[[input]]` entry can set.
    pub inputs: &'static [InputInfo],
    /// The layers that its shapes are on.
    pub layers: &'static [Layer],
    /// The position channel that the viewport draws on the layer [`Layer::TRAIL`].
    pub trail: &'static str,
    /// The channels of states that the timeline draws as bands: the first always, and the others
    /// in a take where they change. If it names none, see [`Take::bands`](crate::Take::bands).
    pub bands: &'static [&'static str],
    /// The channels to plot where a scene names none. If it names none either, see
    /// [`Take::plots`](crate::Take::plots).
    pub plots: &'static [&'static str],
    /// The kinds of finding that are its own. See also [`Self::kinds_of_finding`].
    pub findings: &'static [&'static str],
    /// The fields of a whole scene file for it.
    pub schema: Field,
    pub(crate) description: Description,
    origin: Origin,
}

#[derive(Clone)]
pub(super) enum Origin {
    BuiltIn(Arc<dyn Factory>),
    Registered(Arc<dyn Factory>),
    /// Its code changes as it is edited, so each scene holds its own version.
    Guest(Kind),
}

impl SystemInfo {
    /// An error is a mistake in the system's declaration, and names the key at fault.
    pub(super) fn new(factory: Arc<dyn Factory>, is_built_in: bool) -> Result<Self> {
        let described = catch_panic(|| factory.describe());
        let description =
            described.map_err(|cause| Error::new(format!("`describe` crashed: {cause}")))?;
        let origin =
            if is_built_in { Origin::BuiltIn(factory) } else { Origin::Registered(factory) };
        Self::described(description, origin)
    }

    pub(super) fn described(mut description: Description, origin: Origin) -> Result<Self> {
        if description.layers.iter().all(|layer| layer.name != Layer::TRAIL.name) {
            description.layers.push(Layer::TRAIL);
        }
        if description.watched.is_empty() {
            description.watched.push(Watched::at(description.trail));
        }

        let declared = host::declared(&description);
        let params = Field::table_from("params", declared.params)?;
        let setup = Field::table_from("setup", declared.setup)?;
        let inputs =
            inputs::of(&Field::table_from("input", declared.input)?, &description.controls)?;
        let is_game = matches!(origin, Origin::Guest(Kind::Game));
        let button_role = if is_game { Some(fields::Role::Strength) } else { None };
        let mut schema = scene_schema(setup, params, &inputs, button_role)?;
        if let (Origin::Guest(_), fields::Kind::Table(fields)) = (&origin, &mut schema.kind) {
            fields.push(Field::of::<Build>("build")?);
        }
        declaration::check(&description, &schema, &inputs, &RESERVED_FINDINGS)?;
        Ok(Self {
            name: declared.name,
            title: if description.title.is_empty() {
                title_of(declared.name)
            } else {
                description.title
            },
            inputs: inputs.leak(),
            layers: description.layers.clone().leak(),
            trail: description.trail,
            bands: intern::names(&description.bands),
            plots: intern::names(&description.plots),
            findings: intern::names(&description.findings),
            schema,
            description,
            origin,
        })
    }

    /// The table of its parameters.
    pub fn params(&self) -> &Field {
        self.schema.field("params").unwrap_or(&self.schema)
    }

    /// Every kind of finding that its takes can have.
    pub fn kinds_of_finding(&self) -> impl Iterator<Item = &'static str> {
        let own = self.findings;
        let unclaimed = UNRESERVED_FINDINGS.into_iter().filter(|kind| !own.contains(kind));
        RESERVED_FINDINGS.into_iter().chain(unclaimed).chain(own.iter().copied())
    }

    /// Whether it comes with Quarterstep, and was not [registered](crate::register) by this program
    /// or loaded from a file.
    pub fn is_built_in(&self) -> bool {
        matches!(self.origin, Origin::BuiltIn(_))
    }

    #[doc(hidden)]
    pub fn guest(&self) -> Option<Kind> {
        if let Origin::Guest(kind) = self.origin { Some(kind) } else { None }
    }

    /// Why other parameters or input cannot give another take, as the lab needs them to.
    pub fn why_not_rerun(&self) -> Option<&'static str> {
        if self.guest() == Some(Kind::Recording) {
            return Some("a recording cannot be run again with other values");
        }
        None
    }

    /// A guest's is its scene's.
    pub(crate) fn factory(&self) -> Option<&Arc<dyn Factory>> {
        match &self.origin {
            Origin::BuiltIn(factory) | Origin::Registered(factory) => Some(factory),
            Origin::Guest(_) => None,
        }
    }

    pub(crate) fn capabilities(&self) -> Capabilities {
        self.description.capabilities
    }

    /// What a new scene has after `format` and `system`.
    pub(crate) fn starter(&self) -> String {
        self.description
            .starter
            .map_or_else(|| starter::yard(self.title, self.inputs), str::to_owned)
    }

    /// Runs the system's own code, or says in a sentence that it crashed. What that code was
    /// changing must then be dropped.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T, String> {
        catch_panic(work).map_err(|cause| {
            if self.is_built_in() {
                return our_bug(&format!("The system `{}`", self.name), &cause);
            }
            format!("The system `{}` crashed: {cause}.", self.name)
        })
    }

    /// The same, for work that has no tick to report a crash on.
    pub(crate) fn guard_or_error<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.guard(work).map_err(Error::new)?
    }
}

/// `wall_run` as "Wall run".
fn title_of(name: &str) -> &'static str {
    let mut words = name.replace('_', " ");
    if let Some(initial) = words.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    intern::text(&words)
}

impl fmt::Debug for SystemInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SystemInfo").field("name", &self.name).finish_non_exhaustive()
    }
}
