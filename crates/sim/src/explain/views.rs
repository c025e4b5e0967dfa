//! The ways to see a tick other than the free camera: through the game's own, and in 2D.

use glam::{Quat, Vec2, Vec3};

use super::Tone;

/// A camera that the system simulates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The lens.
    pub position: Vec3,
    /// Turns -Z to where it points, and +Y to the top of its picture.
    pub rotation: Quat,
    /// Vertical, in degrees.
    pub field_of_view: f32,
    /// How it sees through what is in front of the subject.
    pub dither: Dither,
    /// The layer that pictures it from outside, which is left out when looking through it.
    pub layer: Option<&'static str>,
}

/// A hole in whatever is between a camera and its subject.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dither {
    /// At the subject's distance, in metres.
    pub radius: f32,
    /// The share of the radius over which it fades.
    pub softness: f32,
    /// The share of pixels removed in its middle.
    pub strength: f32,
}

/// A 2D picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagram {
    /// Its heading.
    pub title: String,
    /// The layer that shows or hides it.
    pub layer: &'static str,
    /// In points. The origin is at the top left, and +Y is down.
    pub size: Vec2,
    /// What is in it, from back to front.
    pub glyphs: Vec<Glyph>,
}

/// Something to draw in a diagram.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Glyph {
    /// A box with a name: its centre, its size, and its colour if it is lit.
    Node(Vec2, Vec2, String, Option<Tone>),
    /// From one point to another.
    Arrow(Vec2, Vec2, Tone),
    /// One line of words, from its top left.
    Text(Vec2, String, Tone),
}
