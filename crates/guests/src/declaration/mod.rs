//! What a guest says of itself. Scripts and libraries both fill this in, and it becomes a description.

mod field;

use glam::Vec3;
use quarterstep_sdk::explain::Tone;
use quarterstep_sdk::findings::{CRASH, NON_FINITE};
use quarterstep_sdk::host::{self, RESERVED_FINDINGS, UNRESERVED_FINDINGS, intern};
use quarterstep_sdk::{Control, Description, Error, Layer, Result, Watched};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use smart_default::SmartDefault;

use crate::toolkit::Body;
pub use field::{Field, Kind, leaves, shortest, table_schema, written};

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize)]
pub struct Declaration {
    pub title: String,
    pub params: Vec<Field>,
    pub setup: Vec<Field>,
    pub inputs: Vec<Input>,
    pub layers: Vec<OwnLayer>,
    pub findings: Vec<String>,
    pub plots: Vec<String>,
    #[default = "position"]
    pub trail: String,
    pub watch: Watch,
    pub walks: bool,
    pub body: Body,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub doc: String,
    /// How many numbers from -1 to 1 it has. A button has none.
    pub axes: usize,
    /// A button's key, or two for each axis. With none, it is given free ones.
    pub keys: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnLayer {
    pub name: String,
    pub title: String,
    pub doc: String,
    pub tone: Tone,
    pub is_hidden: bool,
}

/// What the detectors look for besides shaking and pops. See [`Watched`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Watch {
    pub directions: Vec<String>,
    pub solid: Option<f64>,
    pub jumps_when: Option<String>,
    pub steered_by: Option<(String, String)>,
    pub falls_when: Option<String>,
    pub rides_when: Option<String>,
    pub steady_when: Option<String>,
    pub up: Option<String>,
    pub climbs: Option<(String, String)>,
    pub joints: Vec<String>,
}

fn interned(names: &[String]) -> Vec<&'static str> {
    names.iter().map(|name| intern::text(name)).collect()
}

impl Declaration {
    pub fn description(&self, name: &str) -> Result<Description> {
        let inputs: Value = self.inputs.iter().map(|it| (it.name.clone(), it.schema())).collect();
        let input = json!({ "type": "object", "properties": inputs });
        let params = field::table_schema(&self.params);
        let setup = field::table_schema(&self.setup_with_position());
        let mut it = host::description(intern::text(name), params, input, setup);

        it.title = intern::text(&self.title);
        it.trail = intern::text(&self.trail);
        it.findings = interned(&self.findings);
        it.plots = interned(&self.plots);
        it.watched.push(self.watched());
        it.capabilities.walks = self.walks;
        // A guest can read its setup on any tick, so a saved state replaces only the position.
        it.capabilities.saved_state_replaces_setup = self.setup.is_empty();

        for input in self.inputs.iter().filter(|input| !input.keys.is_empty()) {
            let controls = input.controls();
            let controls = controls.map_err(|error| error.at_key(format!("input.{}", input.name)));
            it.controls.insert(intern::text(&input.name), controls?);
        }
        for own in &self.layers {
            let [name, title, doc] = [&own.name, &own.title, &own.doc].map(|it| intern::text(it));
            let mut layer = Layer::shown(name, title, own.tone, doc);
            layer.shown = !own.is_hidden;
            // The trail stays last in the legend.
            it.layers.insert(it.layers.len() - 1, layer);
        }
        Ok(it)
    }

    /// Every guest has a place to start, which it need not declare.
    pub fn setup_with_position(&self) -> Vec<Field> {
        let mut fields = self.setup.clone();
        if fields.iter().all(|field| field.name != "position") {
            let mut position = Field::new("position", Kind::Vector(Vec3::ZERO, None));
            position.doc = "Where it starts.".to_owned();
            position.unit = "m".to_owned();
            position.role = "point".to_owned();
            fields.insert(0, position);
        }
        fields
    }

    fn watched(&self) -> Watched {
        let own = &self.watch;
        let text = |text: &Option<String>| text.as_deref().map(intern::text);
        let pair = |pair: &Option<(String, String)>| {
            pair.as_ref().map(|(first, second)| (intern::text(first), intern::text(second)))
        };
        let mut watched = Watched::at(intern::text(&self.trail));
        watched.directions = interned(&own.directions);
        watched.solid = own.solid;
        watched.jumps = text(&own.jumps_when);
        watched.steered = pair(&own.steered_by);
        watched.falls = text(&own.falls_when);
        watched.rides = text(&own.rides_when);
        watched.steady = text(&own.steady_when);
        watched.up = text(&own.up);
        watched.climbs = pair(&own.climbs);
        watched.joints = interned(&own.joints);
        watched
    }

    /// Refuses a layer that is neither declared nor one of those that every system has.
    pub fn tone_of_layer(&self, name: &str) -> Result<Tone> {
        let shared = [Layer::FIGURE, Layer::SHAPES, Layer::QUERIES].map(|it| (it.name, it.tone));
        let known = || self.layers.iter().map(|it| (it.name.as_str(), it.tone)).chain(shared);
        match known().find(|(own, _)| *own == name) {
            Some((_, tone)) => Ok(tone),
            None => Err(Error::unknown("layer", name, known().map(|(name, _)| name))),
        }
    }

    /// Refuses a kind of finding that is neither declared nor shared.
    pub fn check_finding(&self, kind: &str) -> Result<()> {
        // Those that end a take are only ever the host's to report.
        let shared = RESERVED_FINDINGS.into_iter().chain(UNRESERVED_FINDINGS);
        let shared = shared.filter(|kind| ![CRASH, NON_FINITE].contains(kind));
        let known = || self.findings.iter().map(String::as_str).chain(shared.clone());
        if known().any(|own| own == kind) {
            return Ok(());
        }
        let cause =
            format!("`{kind}` is not among the kinds of finding that the mechanic declares");
        Err(Error::new(cause).or_suggest(kind, known()))
    }
}

impl Input {
    fn schema(&self) -> Value {
        let mut schema = match self.axes {
            0 => json!({ "type": "boolean" }),
            1 => json!({ "type": "number" }),
            count => field::vector_schema(count, json!({ "type": "number" })),
        };
        schema["description"] = self.doc.as_str().into();
        schema
    }

    fn controls(&self) -> Result<Vec<Control>> {
        let keys = interned(&self.keys);
        let needed = (2 * self.axes).max(1);
        if keys.len() != needed {
            let cause = format!("it needs {needed} keys, and has {}", keys.len());
            return Err(Error::new(cause));
        }
        let name = intern::text(&self.name);
        match self.axes {
            0 => Ok(vec![Control::button(name, keys[0])]),
            1 => Ok(vec![Control::axis(name, keys[0], keys[1])]),
            _ => {
                let mut controls = Vec::new();
                for (pair, way) in keys.chunks(2).zip(["sideways", "forward", "up"]) {
                    let label = intern::text(&format!("{name} {way}"));
                    controls.push(Control::axis(label, pair[0], pair[1]));
                }
                Ok(controls)
            }
        }
    }
}
