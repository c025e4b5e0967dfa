//! Inverse kinematics by cyclic coordinate descent, with limits, planting and weights.
//!
//! A [`Chain`] names only the joints that turn. Any helper bones between them ride along. To solve
//! several, solve one after another on the same pose, those nearest to the root first.

mod bend;
mod event;
pub mod feet;
mod limb;
mod limit;
mod seed;
mod solve;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::skeleton::Skeleton;
pub use bend::Bend;
pub use event::Event;
pub use limb::{Bone, Turn};
pub use limit::{Limit, nearest_angle};

/// How hard the solver tries.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Params {
    /// The most passes from tip to base in one attempt. Too few leaves the tip short.
    #[default = 16]
    #[schemars(range(min = 0, max = 100))]
    pub iterations: u32,
    /// How near the tip must come to have reached. Too much shows as a gap, or as jitter.
    #[default = 0.0005]
    #[schemars(range(min = 0.0, max = 0.05), extend("unit" = "m"))]
    pub tolerance: f32,
    /// Bend the knee by the law of cosines first. Off, it is plain CCD, which locks on a straight
    /// limb and crawls near full reach.
    #[default = true]
    pub seed: bool,
    /// The most that one joint turns in one pass. Less spreads the bend, and needs more passes.
    #[default = 180.0]
    #[schemars(range(min = 0.5, max = 180.0), extend("unit" = "deg"))]
    pub max_turn: f32,
    /// Further attempts from other poses, when the first is stuck on a limit. One is kept only if
    /// it reaches, which can flip the limb over.
    #[default = 4]
    #[schemars(range(min = 0, max = 8))]
    pub restarts: u32,
}

/// The joints that turn, from base to tip, each with its limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    links: Vec<(usize, Limit)>,
    /// For each link, what it bends about when the pose does not say.
    rest_axes: Vec<Vec3>,
}

/// Why some joints are not a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Break {
    /// There are fewer than two.
    TooShort,
    /// The link with this index is not below the one before it.
    NotBelow(usize),
}

impl Chain {
    /// Takes each joint's index and limit. The last is the tip, which turns only to plant.
    pub fn new(skeleton: &Skeleton, links: Vec<(usize, Limit)>) -> Result<Self, Break> {
        let is_below =
            |at: usize| skeleton.lineage(links[at].0).skip(1).any(|j| j == links[at - 1].0);
        match (1..links.len()).find(|&at| !is_below(at)) {
            Some(link) => Err(Break::NotBelow(link)),
            None if links.len() < 2 => Err(Break::TooShort),
            None => Ok(Self { rest_axes: bend::rest_axes(skeleton, &links, Vec3::NEG_Z), links }),
        }
    }

    /// Says which way the knee goes, as seen in the rest pose, if the limb is straight there and
    /// no hinge decides. Without this, it goes towards -Z.
    #[must_use]
    pub fn bending_towards(self, skeleton: &Skeleton, side: Vec3) -> Self {
        Self { rest_axes: bend::rest_axes(skeleton, &self.links, side), ..self }
    }

    /// Each joint's index and limit.
    pub fn links(&self) -> &[(usize, Limit)] {
        &self.links
    }
}

/// What a chain is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    /// Where the tip should be.
    pub position: Vec3,
    /// How much of the way from the animation to go, from 0 to 1.
    pub weight: f32,
    /// How the end joint should lie.
    pub plant: Option<Plant>,
    /// A point for the knee to point at. Without one, the limb bends as its pose does.
    pub pole: Option<Vec3>,
    /// How the last solve left the limb, or all zero.
    pub last_bend: Bend,
    /// How far the knee may swivel from there, in radians.
    pub max_swivel: f32,
}

impl Goal {
    /// At full weight, with the end joint left alone.
    pub fn at(position: Vec3) -> Self {
        let last_bend = Bend::default();
        Self { position, weight: 1.0, plant: None, pole: None, last_bend, max_swivel: 0.0 }
    }

    /// Also points the knee at `pole`, as far as the hip's limit allows.
    #[must_use]
    pub fn with_pole(self, pole: Vec3) -> Self {
        Self { pole: Some(pole), ..self }
    }

    /// Also keeps the knee within `max_swivel` radians of the last solve's [`Outcome::bend`].
    #[must_use]
    pub fn keeping(self, last_bend: Bend, max_swivel: f32) -> Self {
        Self { last_bend, max_swivel, ..self }
    }

    /// Also lays the end joint's `sole` against a surface with this `normal`.
    #[must_use]
    pub fn planted(self, sole: Vec3, normal: Vec3) -> Self {
        Self { plant: Some(Plant { sole, normal, keeps_heading: true, weight: 1.0 }), ..self }
    }

    /// The same, but the end joint turns as little as it can from where the limb carried it, and
    /// does not keep the animation's heading. That suits a palm better than a sole.
    #[must_use]
    pub fn rested(self, sole: Vec3, normal: Vec3) -> Self {
        Self { plant: Some(Plant { sole, normal, keeps_heading: false, weight: 1.0 }), ..self }
    }

    /// The same at another weight.
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}

/// A sole or a palm against a surface. Both are unit vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plant {
    /// Out of the sole, in the end joint's frame.
    pub sole: Vec3,
    /// Out of the surface, in the world.
    pub normal: Vec3,
    /// Whether the end joint keeps the heading that the animation gave it.
    pub keeps_heading: bool,
    /// How much of the turn is made, from 0 to 1, on top of the goal's own weight.
    pub weight: f32,
}

/// How a solve came out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Where the first joint is.
    pub base: Vec3,
    /// Where the last is.
    pub tip: Vec3,
    /// Where it was sent, at the goal's weight.
    pub target: Vec3,
    /// How far short it fell, in metres.
    pub residual: f32,
    /// Whether that is within the tolerance.
    pub reached: bool,
    /// Passes made, over all attempts.
    pub iterations: u32,
    /// Whether it fell short while it was still closing in, so that more passes would help.
    pub is_capped: bool,
    /// How far the end joint's limit keeps its sole from lying as asked, in degrees.
    pub tilt: f32,
    /// Which link is the knee, if there is one between base and tip.
    pub knee: Option<usize>,
    /// How it is bent, for the next goal to [keep](Goal::keeping).
    pub bend: Bend,
}
