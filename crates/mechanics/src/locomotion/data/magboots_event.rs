use glam::Vec3;

use crate::collision::{Capsule, Contact, Hit, Surface};

/// What the magboots do, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The sphere within which surfaces count.
    #[non_exhaustive]
    Probe {
        /// Its centre.
        center: Vec3,
        /// Its radius.
        range: f32,
    },
    /// One direction of a fan.
    #[non_exhaustive]
    Cast {
        /// Where the sphere starts.
        origin: Vec3,
        /// Where it heads.
        direction: Vec3,
        /// How far it may go.
        length: f32,
        /// Its radius.
        radius: f32,
        /// What it met.
        hit: Option<Hit>,
        /// 1 at the probe, 0 at the end of its range.
        nearness: f32,
        /// 1 for a surface that squarely faces the cast, 0 for one seen edge-on.
        alignment: f32,
        /// What it added to the sum, or why it added nothing.
        outcome: Result<Vote, Rejection>,
    },
    /// A whole fan was left out, because a surface lies between it and the feet.
    #[non_exhaustive]
    FanBuried {
        /// Where the fan would have been.
        origin: Vec3,
        /// The surface in the way.
        hit: Hit,
    },
    /// One triangle inside the probe sphere.
    #[non_exhaustive]
    Patch {
        /// Which triangle.
        surface: Surface,
        /// Convex outlines of the parts that counted or, if none did, of all that is in the sphere.
        outlines: Vec<Vec<Vec3>>,
        /// The area that counted.
        area: f32,
        /// What it added to the sum, or why it added nothing.
        outcome: Result<Vote, Rejection>,
    },
    /// The sum is complete.
    #[non_exhaustive]
    Averaged {
        /// The sum of normals times weights.
        sum: Vec3,
        /// The sum of weights.
        weight: f32,
        /// What was made of it.
        estimate: Estimate,
    },
    /// The body turned towards the estimate.
    #[non_exhaustive]
    Turned {
        /// The capsule before the turn.
        capsule: Capsule,
        /// Up before the turn.
        from: Vec3,
        /// The estimate.
        target: Vec3,
        /// Up after the turn.
        to: Vec3,
        /// Whether the turn rate limit, and not the half-life, set the angle.
        rate_limited: bool,
        /// What the head was already touching, and slid along.
        blocked_by: Option<Contact>,
        /// Whether a turn back was left out, because the body had been rocking.
        steadied: bool,
    },
    /// The normals disagreed, so that of the floor under the feet was added to their mean.
    #[non_exhaustive]
    FloorVoted {
        /// The centre of the foot sphere.
        feet: Vec3,
        /// The contact normal.
        normal: Vec3,
        /// How much it counts, where all the other votes together count 1.
        share: f32,
    },
}

/// One surface's say in the average.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vote {
    /// The direction that it votes for.
    pub normal: Vec3,
    /// How much it counts.
    pub weight: f32,
    /// The running sum, this vote included.
    pub sum: Vec3,
}

/// Why a cast or a triangle has no vote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// The cast met nothing.
    Missed,
    /// The cast points back through the shell, where another fan covers it, so it was not made.
    PointsInward,
    /// The hit is outside the probe sphere.
    OutOfRange,
    /// The surface is seen edge-on or from behind.
    EdgeOn,
    /// Other triangles cover all of it.
    Hidden,
}

/// What the nearby surfaces say that up should be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The average normal, or the body's present up if `held`.
    pub up: Vec3,
    /// Length of the weighted sum over the total weight: 1 when the normals agree, 0 when they
    /// cancel or there are none.
    pub confidence: f32,
    /// Whether the confidence was too low to trust.
    pub held: bool,
}
