//! Moves a capsule through a level, sliding along whatever it meets.
//!
//! The capsule rests one *skin* away from surfaces, and is swept half a skin fatter than it is.
//! That half-skin of daylight is why a move along a floor or a wall does not catch on its seams.

mod any_walls;
mod planes;
mod push_out;
mod snap;
mod two_walls;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::Observer;
use crate::collision::{Capsule, Collision, Contact, Filter, Hit};
use crate::math::across;
pub use planes::clip_velocity;

/// A move shorter than this is no move.
const NEGLIGIBLE: f32 = 1e-6;
/// A hit that closes slower than this, per metre travelled, is backed off from as if it did not.
pub(crate) const GRAZING: f32 = 0.1;

/// How a blocked move is turned along the walls.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Params {
    /// How many walls one move can slide along.
    pub solver: Solver,
    /// Most sweeps in one move. Too few, and the rest of a move is dropped in tight places.
    #[default = 10]
    #[schemars(range(min = 1, max = 32), extend("only_with" = {"solver": ["any_walls"]}))]
    pub max_iterations: u32,
    /// Gap kept between the capsule and the level. Too little catches on seams; too much hovers.
    #[default = 0.01]
    #[schemars(range(min = 0.002, max = 0.05), extend("unit" = "m"))]
    pub skin: f32,
}

/// The algorithm that slides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Solver {
    /// Finds the nearest move that every touching wall allows, and repeats at each new wall.
    #[default]
    AnyWalls,
    /// The stock engine slide: turns at a first and a second hit, and gives up at a third.
    TwoWalls,
}

/// What a slide does, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The capsule was closer than the skin to something, and was pushed clear.
    #[non_exhaustive]
    PushedOut {
        /// Where it was.
        capsule: Capsule,
        /// What it was too close to.
        contacts: Vec<Contact>,
        /// How it was moved, or `None` if it is wedged with no way out.
        push: Option<Vec3>,
    },
    /// One round of turning the move and sweeping it.
    #[non_exhaustive]
    Iteration {
        /// Where the round began.
        capsule: Capsule,
        /// What was left of the move.
        wanted: Vec3,
        /// The planes that the solver took into account.
        planes: Vec<Plane>,
        /// The move after turning it along those planes.
        allowed: Vec3,
        /// How far the capsule got.
        moved: Vec3,
        /// What stopped it short.
        hit: Option<Hit>,
    },
    /// The solver had no sweeps left.
    #[non_exhaustive]
    Dropped {
        /// Where the capsule stays.
        capsule: Capsule,
        /// The part of the move that was given up.
        motion: Vec3,
    },
}

/// A surface that the capsule may not move into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plane {
    /// Where it touches.
    pub point: Vec3,
    /// The direction that is free.
    pub normal: Vec3,
}

/// The outcome of a slide.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// Where the capsule ended.
    pub capsule: Capsule,
    /// The planes that held in the last round. Clip a velocity against them.
    pub planes: Vec<Plane>,
    /// Rounds used.
    pub iterations: u32,
    /// Whether part of the move was given up for lack of sweeps.
    pub dropped: bool,
}

/// Moves capsules through one world.
#[derive(Debug)]
pub struct Mover<'a, W: ?Sized> {
    world: &'a W,
    params: &'a Params,
    filter: Filter<'a>,
    /// Up, and the cosine of the steepest slope that may be climbed.
    slope_limit: Option<(Vec3, f32)>,
}

impl<'a, W: Collision + ?Sized> Mover<'a, W> {
    /// A mover that sees every body and slides up any slope.
    pub fn new(world: &'a W, params: &'a Params) -> Self {
        Self { world, params, filter: Filter::All, slope_limit: None }
    }

    /// Limits which bodies it sees.
    #[must_use]
    pub fn seeing(&self, filter: Filter<'a>) -> Self {
        Self { filter, ..*self }
    }

    /// Makes slopes steeper than `max_slope` degrees from `up` act as upright walls.
    #[must_use]
    pub fn climbing_up_to(&self, up: Vec3, max_slope: f32) -> Self {
        Self { slope_limit: Some((up, libm::cosf(max_slope.to_radians()))), ..*self }
    }

    /// Moves `capsule` by as much of `wanted` as the level allows.
    pub fn slide<E: From<Event>>(
        &self,
        capsule: Capsule,
        wanted: Vec3,
        observer: &mut impl Observer<E>,
    ) -> Slide {
        let mut slide = match self.params.solver {
            Solver::AnyWalls => any_walls::slide(self, capsule, wanted, observer),
            Solver::TwoWalls => two_walls::slide(self, capsule, wanted, observer),
        };
        slide.capsule = self.push_out(slide.capsule, observer).0;
        slide
    }

    /// Sweeps `motion`. Returns how much of it is free, stopping a skin short of what is hit.
    pub(crate) fn advance(&self, capsule: Capsule, motion: Vec3) -> (Vec3, Option<Hit>) {
        let length = motion.length();
        if length < NEGLIGIBLE {
            return (Vec3::ZERO, None);
        }
        let (direction, margin) = (motion / length, self.params.skin * 0.5);
        let hit = self.world.sweep(capsule.grown(margin), direction, length + margin, self.filter);
        let Some(hit) = hit else { return (motion, None) };
        // At a grazing angle the exact back-off is huge; the next push-out restores the rest.
        let free = hit.distance - margin / (-direction.dot(hit.normal)).max(GRAZING);
        if free >= length { (motion, None) } else { (direction * free.max(0.0), Some(hit)) }
    }

    /// The upright wall that stands in for a slope too steep to climb.
    fn upright(&self, normal: Vec3) -> Option<Vec3> {
        let (up, min_cos) = self.slope_limit?;
        let cos = normal.dot(up);
        (cos > 1e-4 && cos < min_cos - 1e-5).then(|| across(normal, up).normalize_or(normal))
    }
}
