//! The built-in mannequin as a guest's body.

use glam::Vec3;
use quarterstep_mechanics::math::facing;
use quarterstep_mechanics::skeleton::Transform;
use quarterstep_sdk::character::{Figure, mannequin};
use quarterstep_sdk::explain::{Explanation, Subject};
use quarterstep_sdk::{Error, Result};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::notes::refuse;
use super::{is_sane, is_sane_size};

/// Each motion that a guest may name, and the mannequin's own name for it.
const MOTIONS: [(&str, &str); 7] = [
    ("run", "speed"),
    ("idle", "idle"),
    ("fall", "fall"),
    ("launch", "launch"),
    ("land", "land"),
    ("wave", "wave"),
    ("float", "zero_g"),
];
/// Of a sphere round it, in metres.
const RADIUS: f32 = 1.0;

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize)]
pub struct Mannequin {
    pub feet: Vec3,
    #[default(Vec3::NEG_Z)]
    pub forward: Vec3,
    #[default(Vec3::Y)]
    pub up: Vec3,
    #[default = "run"]
    pub motion: String,
    /// In m/s. It blends `run` from standing, through walking, to sprinting.
    pub speed: f32,
    /// How many times the motion has played.
    pub phase: f32,
}

impl Mannequin {
    pub fn own_motion(&self) -> Result<&'static str> {
        match MOTIONS.iter().find(|(name, _)| *name == self.motion) {
            Some((_, own)) => Ok(own),
            None => Err(Error::unknown("motion", &self.motion, MOTIONS.map(|(name, _)| name))),
        }
    }

    pub(super) fn add_to(&self, out: &mut Explanation) {
        let is_usable = is_sane(self.feet) && is_sane_size(self.speed) && self.phase.is_finite();
        let motion = match self.own_motion() {
            Ok(motion) if is_usable => motion,
            _ => return refuse(out, "Mannequin"),
        };
        let up = self.up.normalize_or(Vec3::Y);
        let rotation = facing(up, self.forward.normalize_or(Vec3::NEG_Z));
        let figure = Figure::new(mannequin::rig(), Transform::new(self.feet, rotation));
        figure.draw(&figure.pose(motion, Vec3::Z * self.speed, self.phase.rem_euclid(1.0)), out);
        if out.subject == Subject::default() {
            out.subject = Subject::new(self.feet + up * RADIUS, rotation, RADIUS, self.feet);
        }
    }
}
