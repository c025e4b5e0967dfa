use glam::{Quat, Vec3};

use super::gait::Start;
use super::magboots_event;
use super::magboots_params::Estimator;
use super::modes::{Decision, Landing};
use crate::collision::{BodyId, Capsule, Hit};
use crate::{rotation_sweep, slide};

/// What the character does during a tick, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The events up to the matching [`Event::End`] belong to this stage.
    Begin(Stage),
    /// The innermost open stage is over.
    End,
    /// Part of a slide.
    Slide(slide::Event),
    /// Part of finding up or turning to it.
    Magboots(magboots_event::Event),
    /// Part of checking a turn against the level.
    Sweep(rotation_sweep::Event),
    /// A change of mode was taken or refused.
    Decided(Decision),
    /// A launch is winding up.
    #[non_exhaustive]
    Launching {
        /// From 0 to 1.
        progress: f32,
        /// Where the pivot has got to.
        pivot: Vec3,
        /// What it will leave with.
        velocity: Vec3,
    },
    /// The flight controls were applied.
    #[non_exhaustive]
    Steered {
        /// The body's middle.
        center: Vec3,
        /// Its velocity before and after.
        velocities: [Vec3; 2],
        /// The turn that is wanted, in radians a second.
        spin: Vec3,
        /// Where a point-and-click flight is going.
        destination: Option<Vec3>,
    },
    /// A turn was stopped, and the body was given a velocity away from what stopped it.
    #[non_exhaustive]
    PushedOff {
        /// Where it touched.
        point: Vec3,
        /// What was added.
        velocity: Vec3,
    },
    /// The present course leads to a surface.
    #[non_exhaustive]
    Forecast {
        /// The body's middle.
        from: Vec3,
        /// The body's rotation.
        rotation: Quat,
        /// The pose that it would land in.
        landing: Landing,
        /// The capsule in that pose.
        capsule: Capsule,
        /// How far it can fly first.
        distance: f32,
    },
    /// A landing is under way.
    #[non_exhaustive]
    Landing {
        /// From 0 to 1, and more if it is held up.
        progress: f32,
        /// Where the pivot has got to.
        pivot: Vec3,
        /// The pose that it is making for.
        landing: Landing,
        /// The capsule in that pose.
        capsule: Capsule,
    },
    /// The torch was aimed.
    #[non_exhaustive]
    TorchRay {
        /// The chest.
        from: Vec3,
        /// Where the ray ended.
        to: Vec3,
        /// What it met.
        hit: Option<Hit>,
    },
    /// The body turned towards its direction of travel.
    #[non_exhaustive]
    Faced {
        /// Where it stands.
        feet: Vec3,
        /// Where the stick points.
        wanted: Vec3,
        /// Where it now faces.
        forward: Vec3,
        /// The start that is playing.
        start: Option<Start>,
        /// How far it leans to the right, in degrees.
        lean: f32,
    },
    /// The move that was made set the animation's rate.
    #[non_exhaustive]
    FedBack {
        /// How far the animation tried to go.
        wanted: f32,
        /// How far it got.
        moved: f32,
        /// The new rate.
        rate: f32,
        /// The unit vector that the stick asks for.
        stick: Vec3,
    },
    /// The ground carried the capsule, or it kept the speed of the ground that it left.
    #[non_exhaustive]
    Carried {
        /// Where it was.
        capsule: Capsule,
        /// How far the ground would take it.
        motion: Vec3,
    },
    /// A body moved into the capsule, or the capsule was carried into one.
    #[non_exhaustive]
    Shoved {
        /// Where they met.
        hit: Hit,
        /// The capsule's whole move, once every body has had its say.
        motion: Vec3,
    },
    /// A body has left the capsule no room, so the capsule stays until the body has gone.
    #[non_exhaustive]
    Crushed {
        /// Where it stays.
        capsule: Capsule,
    },
    /// It jumped.
    #[non_exhaustive]
    Jumped {
        /// Where it left the floor.
        feet: Vec3,
        /// What it left with.
        velocity: Vec3,
    },
    /// The wanted move was laid along the floor.
    #[non_exhaustive]
    Proposed {
        /// Where the move starts.
        capsule: Capsule,
        /// The move, on the slope.
        motion: Vec3,
    },
    /// The capsule was moved up the side of a step.
    #[non_exhaustive]
    Lifted {
        /// Where it was.
        capsule: Capsule,
        /// How far it could rise.
        lift: Vec3,
    },
    /// The capsule was swept towards the floor.
    #[non_exhaustive]
    FloorSweep {
        /// Where the sweep began.
        capsule: Capsule,
        /// How far it could have gone.
        reach: Vec3,
        /// How far it went.
        moved: Vec3,
        /// What it met.
        hit: Option<Hit>,
        /// Whether that can be stood on.
        footing: Footing,
    },
    /// A cast at the height of the tallest step looked for room above a steep contact.
    #[non_exhaustive]
    ClearanceCast {
        /// Its start, on the capsule's axis.
        from: Vec3,
        /// Its end, over where the tread would be.
        to: Vec3,
        /// What it met, which makes the contact a wall.
        hit: Option<Hit>,
    },
    /// A ray looked for a tread just beyond a steep contact.
    #[non_exhaustive]
    TreadRay {
        /// Its start, at the height of the tallest step.
        from: Vec3,
        /// Its end, just below the contact.
        to: Vec3,
        /// What it met.
        hit: Option<Hit>,
        /// Whether that is flat enough to be a tread.
        found: bool,
    },
    /// The move over the step was compared with the move along the ground.
    #[non_exhaustive]
    StepChosen {
        /// How much further the step gets.
        gain: f32,
        /// Whether it was taken.
        taken: bool,
    },
    /// The ledge guard looked for floor under the feet.
    #[non_exhaustive]
    Foothold {
        /// Where the feet would be.
        feet: Vec3,
        /// The body's up.
        up: Vec3,
        /// The parts of nearby triangles that could be stood on from there.
        patches: Vec<Vec<Vec3>>,
        /// From the feet to the nearest of them, seen from above.
        inwards: Option<Vec3>,
    },
    /// The ledge guard pulled the move back, as a wall would.
    #[non_exhaustive]
    LedgeWall {
        /// Where the wall stands: the furthest that the feet may go.
        point: Vec3,
        /// From there back to the floor.
        normal: Vec3,
        /// The body's up.
        up: Vec3,
        /// How far past the edge the feet may go.
        allowed: f32,
    },
    /// A snap to a lower floor was spread over several ticks, or refused for throwing the body back.
    #[non_exhaustive]
    Settled {
        /// Where the move began.
        capsule: Capsule,
        /// What the snap would have made of it.
        moved: Vec3,
        /// What was made of it.
        kept: Vec3,
    },
    /// No safe move was found, so the character stays.
    #[non_exhaustive]
    Refused {
        /// Where it stays.
        capsule: Capsule,
    },
}

/// A part of the tick that has events of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stage {
    /// Moving with the body that is stood on.
    Ride(BodyId),
    /// Being pushed by a moving body.
    Shove(BodyId),
    /// Averaging the nearby normals.
    FindUp(Estimator),
    /// One fan of casts, from this point.
    Fan(Vec3),
    /// A move along the ground. A long one is made in several.
    Move,
    /// Turning the blocked part of a move up a step.
    StepUp,
    /// Keeping the feet over the floor.
    LedgeGuard,
    /// Moving under gravity.
    Fall,
    /// A move in zero-G.
    Fly,
}

/// What a floor sweep found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Footing {
    /// A surface within the slope limit.
    Floor,
    /// A steep contact with a tread just beyond it.
    Step,
    /// A surface that cannot be stood on.
    TooSteep,
    /// Nothing within reach.
    Nothing,
    /// Surfaces that are each too steep, but that hold the body up together.
    Valley,
}

impl From<slide::Event> for Event {
    fn from(event: slide::Event) -> Self {
        Self::Slide(event)
    }
}

impl From<magboots_event::Event> for Event {
    fn from(event: magboots_event::Event) -> Self {
        Self::Magboots(event)
    }
}

impl From<rotation_sweep::Event> for Event {
    fn from(event: rotation_sweep::Event) -> Self {
        Self::Sweep(event)
    }
}
