//! What a game has recorded, as a system: a `.qrec` or a CSV file, or what a live link has sent.
//!
//! A [`Reel`] holds the stream and an index of it. A [`Player`] turns any one frame into channels
//! or into steps, so a take stores no shapes however long it is.

mod axes;
mod channels;
mod columns;
mod figures;
mod index;
mod log;
mod meshes;
mod names;
mod player;
mod reel;
mod roster;
mod shapes;
mod sliders;
mod steps;
mod store;
pub mod table;
pub mod wire;

use std::sync::Arc;

use glam::Vec3;
use quarterstep_assets::import::Model;
use quarterstep_mechanics::collision::Capsule;
use quarterstep_sdk::explain::Tone;
use quarterstep_sdk::host::{self, Factory, Runner};
use quarterstep_sdk::{Description, Layer, Result, Start};
use serde_json::Value;

use crate::declaration::{Field, Kind, table_schema};
pub use axes::Axes;
pub use index::{Event, EventKind};
pub use player::Player;
pub use reel::Reel;
pub use sliders::Slider;

/// The name of every recording's system, so that a preset of one run fits the next.
const NAME: &str = "recording";

pub const GRID: Layer = Layer::shown(
    "grid",
    "Grid: 1 m",
    Tone::Grey,
    "With no level, a grid at the height where the main actor starts. Nothing collides with it.",
);

pub struct Recorded(pub Arc<Reel>);

impl Recorded {
    fn axes(&self, setup: &Value) -> Axes {
        setup["axes"].as_str().and_then(Axes::named).unwrap_or_else(|| self.0.axes())
    }
}

impl Factory for Recorded {
    fn describe(&self) -> Description {
        let choices = Axes::names().map(str::to_owned).collect();
        let mut axes = Field::new("axes", Kind::Choice(axes::AS_RECORDED.to_owned(), choices));
        axes.doc = "Whose units and axes it is in, if it does not say. Those that end in `_level` \
            line up with a glTF level, and the others with an exported trace."
            .to_owned();

        let params = table_schema(&self.0.with_index(|index| index.sliders.fields()));
        let mut it = host::description(NAME, params, table_schema(&[]), table_schema(&[axes]));
        it.title = "Recording";
        Player::describe(&self.0.trail(), &mut it);
        it.layers.push(GRID);
        it
    }

    fn begin(&self, _: &[(usize, Value)], start: &Start) -> Result<Box<dyn Runner>> {
        let axes = self.axes(host::given(start).setup);
        Ok(Box::new(Player::new(self.0.clone(), axes, start.origin)))
    }

    fn capsule(&self, _: &Value) -> Result<Capsule> {
        Ok(Capsule::sphere(Vec3::ZERO, 0.0))
    }

    fn level(&self, setup: &Value) -> Result<Option<Arc<Model>>> {
        Ok(self.0.level(self.axes(setup)))
    }
}
