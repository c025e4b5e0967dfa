//! Moves a capsule through a level, sliding along whatever it meets.
//!
//! The capsule rests one *skin* away from surfaces, and is swept half a skin fatter than it is.
//! That half-skin of daylight is why a move along a floor or a wall does not catch on its seams.

mod any_walls;
mod planes;
mod push_out;
mod ride;
mod snap;
mod two_walls;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::Observer;
use crate::collision::{Capsule, Collision, Contact, Filter, Hit};
use crate::math::project_on_plane;
pub use planes::clip_velocity;
pub(crate) use planes::{nearest_allowed, support_normal};
pub(crate) use push_out::RecentContacts;
pub(crate) use ride::Carried;
pub use ride::Ride;

/// A move shorter than this is no move.
const NEGLIGIBLE: f32 = 1e-6;
/// A hit that closes slower than this, per metre travelled, is backed off from as if it did not.
pub(crate) const GRAZING: f32 = 0.1;
/// A contact whose normal rises by less than this is upright, and bears no weight.
pub(crate) const UPRIGHT: f32 = 0.05;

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
    slope_limit: Option<SlopeLimit>,
    recent: Option<&'a RecentContacts>,
}

/// Which slopes a move may climb.
#[derive(Clone, Copy, Debug)]
struct SlopeLimit {
    up: Vec3,
    /// The cosine of the steepest slope that may be climbed.
    min_cos: f32,
    /// The normal of the floor that the move runs along.
    floor_normal: Vec3,
}

impl<'a, W: Collision + ?Sized> Mover<'a, W> {
    /// A mover that sees every body and slides up any slope.
    pub fn new(world: &'a W, params: &'a Params) -> Self {
        Self { world, params, filter: Filter::All, slope_limit: None, recent: None }
    }

    /// Limits which bodies it sees.
    #[must_use]
    pub fn seeing(&self, filter: Filter<'a>) -> Self {
        Self { filter, recent: None, ..*self }
    }

    /// Has it keep its last contacts in `recent`, which must be for this world and filter alone.
    pub(crate) fn remembering(&self, recent: &'a RecentContacts) -> Self {
        Self { recent: Some(recent), ..*self }
    }

    /// Makes slopes steeper than `max_slope` degrees from `up` act as upright walls.
    #[must_use]
    pub fn climbing_up_to(&self, up: Vec3, max_slope: f32) -> Self {
        self.on_floor(up, max_slope, up)
    }

    /// The same for a move along a sloping floor, on which those walls stand at right angles.
    pub(crate) fn on_floor(&self, up: Vec3, max_slope: f32, floor_normal: Vec3) -> Self {
        let min_cos = libm::cosf(max_slope.to_radians());
        Self { slope_limit: Some(SlopeLimit { up, min_cos, floor_normal }), ..*self }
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
        let direction = motion / length;
        let margin = self.params.skin * 0.5;
        let hit = self.world.sweep(capsule.grown(margin), direction, length + margin, self.filter);
        let Some(hit) = hit else { return (motion, None) };

        // At a grazing angle the exact back-off is huge; the next push-out restores the rest.
        let closing = -direction.dot(hit.normal);
        let free = hit.distance - margin / closing.max(GRAZING);
        if free >= length {
            return (motion, None);
        }
        (direction * free.max(0.0), Some(hit))
    }

    /// Lowers `capsule` by up to `depth` along `down`. Returns how far it gets and what it rests on.
    ///
    /// [`Self::advance`] would slip past the nose of a step that the capsule is less than half a
    /// skin over, and a slow walker never gets further than that in a tick.
    pub(crate) fn sink(&self, capsule: Capsule, down: Vec3, depth: f32) -> (f32, Option<Hit>) {
        let skin = self.params.skin;
        let margin = skin * 0.1;
        let mut free = depth;
        let mut rests_on = None;

        let fat = capsule.grown(skin - margin);
        if let Some(hit) = self.world.sweep(fat, down, depth + margin, self.filter) {
            let closing = -down.dot(hit.normal);
            let distance = hit.distance - margin / closing.max(GRAZING);
            if distance < free {
                free = distance;
                rests_on = Some(hit);
            }
        }

        // What it touches already holds it up, however slight the overlap seen from above.
        for contact in self.touching(capsule) {
            let closing = -down.dot(contact.normal);
            if closing < UPRIGHT {
                continue;
            }
            let distance = ((contact.gap - skin) / closing).max(0.0);
            if distance < free {
                let Contact { point, normal, face_normal, surface, .. } = contact;
                free = distance;
                rests_on = Some(Hit::new(distance, point, normal, face_normal, surface));
            }
        }
        if free < NEGLIGIBLE {
            free = 0.0;
        }
        (free, rests_on)
    }

    /// The normal of the wall that stands in for a surface too steep to climb. It is at right
    /// angles to the floor, so that sliding along it does not lift the capsule off the floor.
    fn wall_for(&self, normal: Vec3) -> Option<Vec3> {
        let limit = self.slope_limit?;
        let cos = normal.dot(limit.up);
        if cos >= limit.min_cos - 1e-5 {
            return None;
        }
        // A surface that is upright on the floor, or leans over it, lifts nothing.
        if normal.dot(limit.floor_normal) <= 1e-4 {
            return None;
        }
        // The step that is being climbed is the floor itself, and no wall.
        let wall = project_on_plane(normal, limit.floor_normal);
        if wall.length() < 0.01 {
            return None;
        }
        Some(wall.normalize())
    }
}
