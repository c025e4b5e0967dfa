//! The ways to see a tick other than the free camera: through the game's own, and in 2D.

use glam::{Quat, Vec2, Vec3};

use super::marks::Tone;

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
    /// A picture behind them.
    pub map: Option<Map>,
}

/// Something to draw in a diagram.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Glyph {
    /// A box with a name: its centre, its size, and its colour if it is lit.
    Node(Vec2, Vec2, String, Option<Tone>),
    /// From one point to another.
    Arrow(Vec2, Vec2, Tone),
    /// A plain line between two points.
    Line(Vec2, Vec2, Tone),
    /// A ring round a point, with a name beside it.
    Marker(Vec2, &'static str, Tone),
    /// One line of words, from its top left.
    Text(Vec2, String, Tone),
    /// A filled circle: its centre and its radius.
    Dot(Vec2, f32, Tone),
    /// A filled box: its top left and its size.
    Bar(Vec2, Vec2, Tone),
    /// A place that selects a step when it is clicked, and is ringed while that step is selected.
    Step(Vec2, usize),
}

/// A picture with one cell for each ray of a fan or a camera, and a page for each stage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// Pixels across. The picture fills the diagram.
    pub columns: usize,
    /// The cell that each pixel belongs to, row by row from the top left.
    pub pixels: Vec<u32>,
    /// Where the rays start.
    pub origin: Vec3,
    /// Where each cell's ray ends.
    pub ends: Vec<Vec3>,
    /// What there is to know about each cell. NaN is a value that a cell does not have.
    pub readouts: Vec<Readout>,
    /// The step of the first cell, if each has one. The others follow it in order.
    pub first_step: Option<usize>,
    /// In the order that they were computed.
    pub pages: Vec<Page>,
}

/// A number for each cell of a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Readout {
    /// What it is.
    pub name: &'static str,
    /// Such as `m`; empty if it has none.
    pub unit: &'static str,
    /// The numbers.
    pub values: Vec<f32>,
}

/// A map as one stage left it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Page {
    /// A word for its tab.
    pub name: &'static str,
    /// The stage.
    pub step: usize,
    /// The colour of each cell.
    pub tones: Vec<Tone>,
    /// What the colours mean.
    pub key: Key,
    /// Drawn over it.
    pub glyphs: Vec<Glyph>,
}

/// What the colours of a page mean.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Key {
    /// Words for the two ends of [`Tone::Scale`].
    Scale(String, String),
    /// Words for each colour.
    Swatches(Vec<(Tone, String)>),
}

impl Shot {
    /// A camera that no layer pictures.
    pub fn new(position: Vec3, rotation: Quat, field_of_view: f32, dither: Dither) -> Self {
        Self { position, rotation, field_of_view, dither, layer: None }
    }
}

impl Diagram {
    /// A diagram with no map behind it.
    pub fn new(
        title: impl Into<String>,
        layer: &'static str,
        size: Vec2,
        glyphs: Vec<Glyph>,
    ) -> Self {
        Self { title: title.into(), layer, size, glyphs, map: None }
    }
}

impl Page {
    /// A page with nothing drawn over it.
    pub fn new(name: &'static str, step: usize, tones: Vec<Tone>, key: Key) -> Self {
        Self { name, step, tones, key, glyphs: Vec::new() }
    }
}

impl Map {
    /// A map that has no readouts or pages yet.
    pub fn new(columns: usize, pixels: Vec<u32>, origin: Vec3, ends: Vec<Vec3>) -> Self {
        Self {
            columns,
            pixels,
            origin,
            ends,
            readouts: Vec::new(),
            first_step: None,
            pages: Vec::new(),
        }
    }

    /// The page that shows the tick as it stood at the selected step, or at its end.
    pub fn page(&self, selected: Option<usize>) -> Option<&Page> {
        let reached = |page: &&Page| selected.is_none_or(|step| page.step <= step);
        self.pages.iter().rfind(reached).or(self.pages.first())
    }
}

impl Readout {
    /// `values` has one number for each cell.
    pub fn new(name: &'static str, unit: &'static str, values: Vec<f32>) -> Self {
        Self { name, unit, values }
    }
}

/// One of several actors, any of which can be the one that is explained.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actor {
    /// What its channels' names start with, up to the dot.
    pub name: String,
    /// Its middle.
    pub center: Vec3,
    /// The radius of a sphere round it.
    pub radius: f32,
    /// Whether it is there on this tick. One that comes and goes keeps its place in the list.
    pub is_present: bool,
}

impl Actor {
    /// An actor that fits in a sphere.
    pub fn new(name: impl Into<String>, center: Vec3, radius: f32) -> Self {
        Self { name: name.into(), center, radius, is_present: true }
    }

    /// One that is not there on this tick.
    pub fn absent(name: impl Into<String>) -> Self {
        Self { is_present: false, ..Self::new(name, Vec3::ZERO, 0.0) }
    }
}
