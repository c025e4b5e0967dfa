use glam::{DVec3, Vec3};
use quarterstep_mechanics::debris::Piece;
use quarterstep_mechanics::locomotion::{Mode, State};
use quarterstep_mechanics::thrusters::{Nozzle, Suit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::body::MotionsSetup;
use crate::rigged::clips::ClipSetup;
use quarterstep_sdk::{Error, Result};

const MAX_NOZZLES: usize = 128;
const MAX_DEBRIS: usize = 256;

/// Where the character starts, and what it wears.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Setup {
    /// Where the feet are.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    position: [f64; 3],
    /// From the feet to the head. In walk mode, gravity pulls the other way.
    #[default([0.0, 1.0, 0.0])]
    #[schemars(extend("role" = "direction"))]
    up: [f64; 3],
    /// Where the body faces. Any part of it along up is ignored.
    #[default([0.0, 0.0, -1.0])]
    #[schemars(extend("role" = "direction"))]
    forward: [f64; 3],
    /// How the character gets about.
    mode: Mode,
    /// How it is already moving, if it starts in zero-G.
    #[schemars(inner(range(min = -100.0, max = 100.0)), extend("unit" = "m/s"))]
    velocity: [f64; 3],
    /// The suit's thrusters. With none, it has sixteen, in pods at the shoulders and the thighs.
    nozzle: Vec<NozzleSetup>,
    /// Loose balls that drift. In zero-G, a hand pushes them out of the way.
    debris: Vec<DebrisSetup>,
    /// What the mannequin looks like.
    pub(super) figure: FigureSetup,
    /// Your own character: a glTF, GLB, FBX or BVH file. Without one, it is the mannequin.
    #[schemars(extend("role" = "rig"))]
    pub(super) rig: String,
    /// Metres in one of the file's units. Without it, that is guessed from the rig's height.
    #[schemars(range(min = 0.0001, max = 10000.0), extend("role" = "scale"))]
    pub(super) rig_scale: Option<f32>,
    /// Parts of the rig that are not drawn, by the names of their mesh nodes.
    #[schemars(extend("role" = "hidden_parts"))]
    pub(super) hide: Vec<String>,
    /// The rig's left hip, knee and ankle. Without them, they are guessed from its shape.
    #[schemars(extend("role" = "joint"))]
    pub(super) left_leg: Vec<String>,
    /// The same on its right.
    #[schemars(extend("role" = "joint"))]
    pub(super) right_leg: Vec<String>,
    /// Which of the rig's clips is played when. Any that is left out is guessed from their names.
    pub(super) motions: MotionsSetup,
    /// Clips that are cut from the rig's own, for `motions` to name.
    pub(super) clip: Vec<ClipSetup>,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct FigureSetup {
    /// Without the helmet and the backpack, it has a strand of hair.
    #[default = true]
    pub helmet: bool,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct DebrisSetup {
    /// Stands in for the piece's index in keys.
    name: String,
    /// Where its middle starts.
    #[default([0.3, 1.4, -2.0])]
    #[schemars(extend("unit" = "m", "role" = "point"))]
    position: [f64; 3],
    /// How it is already moving.
    #[schemars(inner(range(min = -100.0, max = 100.0)), extend("unit" = "m/s"))]
    velocity: [f32; 3],
    /// Its size.
    #[default = 0.16]
    #[schemars(range(min = 0.03, max = 2.0), extend("unit" = "m", "role" = "radius"))]
    radius: f32,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct NozzleSetup {
    /// Stands in for the nozzle's index in keys.
    name: String,
    /// Where it is on the body, from the feet: +X is right, +Y up and -Z forward.
    #[default([0.0, 1.25, 0.3])]
    #[schemars(inner(range(min = -5.0, max = 5.0)), extend("unit" = "m", "role" = "offset"))]
    position: [f64; 3],
    /// Which way the gas leaves, in the same frame. The force is the other way.
    #[default([0.0, 0.0, 1.0])]
    #[schemars(extend("role" = "direction"))]
    exhaust: [f64; 3],
}

fn unit(direction: [f64; 3]) -> Vec3 {
    DVec3::from(direction).normalize().as_vec3()
}

impl Setup {
    pub(super) fn character(&self, origin: DVec3) -> State {
        let feet = (DVec3::from(self.position) - origin).as_vec3();
        let mut state = State::new(feet, unit(self.up), unit(self.forward), self.mode);
        if self.mode == Mode::ZeroG {
            state.velocity = DVec3::from(self.velocity).as_vec3();
            state.flight.velocity = state.velocity;
        }
        state
    }

    pub(super) fn debris(&self, origin: DVec3) -> Result<Vec<Piece>> {
        if self.debris.len() > MAX_DEBRIS {
            return Err(
                Error::new(format!("the limit is {MAX_DEBRIS} pieces")).at_key("setup.debris")
            );
        }
        let piece = |given: &DebrisSetup| Piece {
            position: crate::local(given.position, origin),
            velocity: given.velocity.into(),
            radius: given.radius,
        };
        Ok(self.debris.iter().map(piece).collect())
    }

    pub(super) fn nozzles(&self) -> Result<Vec<Nozzle>> {
        let nozzle = |given: &NozzleSetup| Nozzle {
            position: DVec3::from(given.position).as_vec3(),
            exhaust: unit(given.exhaust),
        };
        match self.nozzle.len() {
            0 => Ok(Suit::standard_nozzles()),
            1..=MAX_NOZZLES => Ok(self.nozzle.iter().map(nozzle).collect()),
            count => Err(Error::new(format!(
                "there are {count} nozzles, and the limit is {MAX_NOZZLES}"
            ))
            .at_key("setup.nozzle")),
        }
    }
}
