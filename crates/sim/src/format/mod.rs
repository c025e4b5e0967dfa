//! The keys of a scene file that every system shares.

mod build;
mod callout;
mod expectation;
mod notes;
mod thresholds;
mod view;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use smart_default::SmartDefault;

use crate::fields::{Field, Kind, Range, Role};
use crate::level::Pieces;
use crate::{InputInfo, InputKind, Result};
pub(crate) use build::Build;
pub(crate) use callout::CalloutEntry;
pub(crate) use expectation::Expectation;
pub use notes::{Bookmark, Freedom, Variant};
pub(crate) use thresholds::Thresholds;
pub use view::{StopView, View};

/// The longest take, in seconds.
pub(crate) const MAX_SECONDS: f64 = 3600.0;
/// The newest scene format that this build reads, and the one it writes.
pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Common {
    /// The version of the file format.
    pub format: u32,
    /// The system that is simulated.
    pub system: String,
    /// The name shown in the window.
    pub title: String,
    /// What to look for, and what to try.
    #[schemars(extend("role" = "paragraph"))]
    pub about: String,
    /// Length of the take.
    #[default = 10.0]
    #[schemars(range(min = 0.0, max = MAX_SECONDS), extend("unit" = "s"))]
    pub duration: f64,
    /// Ticks in a second.
    #[default = 60]
    #[schemars(range(min = 10, max = 1000), extend("unit" = "Hz"))]
    pub tick_rate: u32,
    /// Seeds the random numbers of systems that use any.
    #[default = 1]
    #[schemars(range(max = 4_294_967_295_u32))]
    pub seed: u32,
    /// The geometry.
    pub level: Pieces,
    /// How the window first shows the scene.
    pub view: View,
    /// A state from the middle of another take, used in place of the setup.
    pub start: Start,
    /// Bounds that `check` tests.
    pub expect: Vec<Expectation>,
    /// How bad a thing must be to be a finding.
    pub detect: Thresholds,
    /// Moments and ranges, with notes.
    pub bookmark: Vec<Bookmark>,
    /// Words and dimension lines in the picture, whose numbers come from the take.
    pub callout: Vec<CalloutEntry>,
    /// The same scene with some values changed, which play beside it as ghosts.
    pub variant: Vec<Variant>,
    /// What auto-tune and a drag of the trail may change.
    pub tune: Vec<Freedom>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Start {
    /// How long the level's moving pieces had been moving.
    #[schemars(range(min = 0.0), extend("unit" = "s"))]
    pub time: f64,
    /// The point that the state's positions are measured from.
    pub origin: Option<[f64; 3]>,
    /// The system's own state.
    pub state: Value,
}

/// The whole file's fields, for a system with this setup, these parameters and these inputs.
pub(crate) fn scene_schema(
    setup: Field,
    params: Field,
    inputs: &[InputInfo],
    button_role: Option<Role>,
) -> Result<Field> {
    let input_fields = inputs.iter().map(|input| {
        let range = Range { min: -1.0, max: 1.0, whole: false };
        let kind = match input.kind {
            InputKind::Axes => Kind::Vector { len: input.controls.len(), min_len: 1, range },
            InputKind::Button => Kind::Flag,
            _ => Kind::Number(range),
        };
        let role = if input.kind == InputKind::Button { button_role } else { None };
        Field { role, ..Field::new(input.name, input.doc, kind) }
    });
    let input =
        timed_list("input", "Each value holds until a later entry changes it.", input_fields);
    let change =
        timed_list("change", "Parameters that change during the take.", params.fields().to_vec());

    let mut fields = Field::of::<Common>("")?.fields().to_vec();
    fields.extend([setup, params, input, change]);
    Ok(Field::new("", "", Kind::Table(fields)))
}

fn timed_list(name: &str, doc: &str, fields: impl IntoIterator<Item = Field>) -> Field {
    let seconds = Kind::Number(Range { min: 0.0, max: MAX_SECONDS, whole: false });
    let at = Field::new("at", "The time in seconds from which the entry holds.", seconds);
    let own = [
        Field::new("name", "Stands in for the entry's index in keys.", Kind::Text),
        Field { required: true, unit: "s".into(), ..at },
    ];
    let item = Field::new("", "", Kind::Table(own.into_iter().chain(fields).collect()));
    Field::new(name, doc, Kind::List(Box::new(item)))
}
