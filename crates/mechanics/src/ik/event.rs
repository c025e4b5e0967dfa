use glam::Vec3;

use super::{Bone, Outcome, Plant, Turn};

/// What a solve did. `bones` are the chain's, from base to tip, and a residual is in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// The pose as it came, and the target at the goal's weight.
    #[non_exhaustive]
    Began { bones: Vec<Bone>, target: Vec3 },
    /// The link `knee` was bent in closed form, and the one before it aimed.
    #[non_exhaustive]
    Seeded { knee: usize, bones: Vec<Bone>, residual: f32 },
    /// One link turned.
    #[non_exhaustive]
    Turned { link: usize, turn: Turn, bones: Vec<Bone>, residual: f32 },
    /// Every link has had its turn.
    #[non_exhaustive]
    Iterated { iteration: u32, residual: f32 },
    /// It began again from another allowed pose.
    #[non_exhaustive]
    Restarted { attempt: u32, bones: Vec<Bone>, residual: f32 },
    /// The end joint was turned to lie flat. `tilt` is the degrees by which it could not.
    #[non_exhaustive]
    Planted { at: Vec3, sole: Vec3, plant: Plant, tilt: f32 },
    /// The pose that was kept.
    #[non_exhaustive]
    Finished { bones: Vec<Bone>, outcome: Outcome },
    /// The limb was turned about the line from its hip to its tip. The pole `wanted` that many
    /// radians, and the last bend and the hip's limit changed that to `made`.
    #[non_exhaustive]
    Swivelled { knee: usize, bones: Vec<Bone>, pole: Option<Vec3>, wanted: f32, made: f32 },
}
