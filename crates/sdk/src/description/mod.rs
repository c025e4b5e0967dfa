//! A system as data.

mod control;
mod layer;
mod watched;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use smart_default::SmartDefault;

pub use control::{Control, Mouse};
pub use layer::Layer;
pub use watched::Watched;

/// All that Quarterstep knows of a system before it runs. [`System::describe`](crate::System::describe)
/// is handed the defaults. A mistake in it is an error when the system is registered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// Its name as it is shown to people. If it is empty, it is made from the system's name.
    pub title: &'static str,
    /// The keys that drive each field of the input, one control for each of its numbers. A field
    /// that is left out is given keys that are still free.
    pub controls: BTreeMap<&'static str, Vec<Control>>,
    /// Every layer that it draws on, in the legend's order. It starts with the four that
    /// [`Layer`] names.
    pub layers: Vec<Layer>,
    /// The position channel that leaves the trail: at first `position`.
    pub trail: &'static str,
    /// The channels of states that the timeline draws as bands. If it is empty, the first three.
    pub bands: Vec<&'static str>,
    /// The channels to plot where a scene names none. If it is empty, the first two numbers.
    pub plots: Vec<&'static str>,
    /// The kinds of finding that it reports, besides those in [`findings`](crate::findings).
    pub findings: Vec<&'static str>,
    /// The bodies that the detectors watch. If it is empty, they watch the trail's position.
    pub watched: Vec<Watched>,
    /// Which steps a finding opens on. Each entry is a kind of finding or the last word of a
    /// channel's name, and the [ids](crate::explain::StepBuilder::id) of steps, the likeliest first.
    pub suspects: Vec<(&'static str, Vec<&'static str>)>,
    /// What the tools may assume of it.
    pub capabilities: Capabilities,
    /// What a new scene has after `format` and `system`. Without it, a yard with some input.
    pub starter: Option<&'static str>,
    /// For a level that is opened with no scene: that scene's `about`, and the text that follows
    /// its `[setup]` and start position.
    pub bare_level: Option<(&'static str, &'static str)>,
    pub(crate) name: &'static str,
    /// These three are JSON Schemas.
    pub(crate) params: Value,
    pub(crate) input: Value,
    pub(crate) setup: Value,
    pub(crate) setup_type: &'static str,
}

/// What the tools may assume of a system.
#[derive(Clone, Copy, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Capabilities {
    /// `setup.position` is a pair of feet, which a hunt may put on any floor with room for the
    /// system's [capsule](crate::System::capsule).
    pub walks: bool,
    /// How far above the floor of an imported level `setup.position` is put, in metres.
    pub start_height: f32,
    /// The setup's single values are only the start, so a saved state leaves them without effect
    /// and the window hides them. It is true at first.
    #[default = true]
    pub saved_state_replaces_setup: bool,
    /// Every channel is written at tick 0. A scene that misspells one is then refused at once, and
    /// a channel that begins later is a mistake.
    pub channels_are_fixed: bool,
}

/// Where it starts.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct PlainSetup {
    /// Where it starts.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    position: [f64; 3],
}

pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

impl Description {
    pub(crate) fn new(name: &'static str, params: Value, input: Value) -> Self {
        Self {
            title: "",
            controls: BTreeMap::new(),
            layers: vec![Layer::FIGURE, Layer::SHAPES, Layer::QUERIES, Layer::TRAIL],
            trail: "position",
            bands: Vec::new(),
            plots: Vec::new(),
            findings: Vec::new(),
            watched: Vec::new(),
            suspects: Vec::new(),
            capabilities: Capabilities::default(),
            starter: None,
            bare_level: None,
            name,
            params,
            input,
            setup: schema_of::<PlainSetup>(),
            setup_type: "",
        }
    }

    /// Gives scenes a `[setup]` of this type, in place of one that has only `position`. Read it
    /// with [`Start::setup`](crate::Start::setup).
    pub fn set_setup<T: JsonSchema>(&mut self) {
        self.setup = schema_of::<T>();
        self.setup_type = std::any::type_name::<T>();
    }
}
