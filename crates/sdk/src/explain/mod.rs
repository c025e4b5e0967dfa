//! One tick opened up: a tree of steps, and the shapes that picture them.
//!
//! Shapes are relative to the level's origin. Values are in file coordinates.

mod builder;
mod marks;
pub(crate) mod names;
mod views;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use glam::{DQuat, DVec3, Quat, Vec3};

pub use builder::StepBuilder;
pub use marks::{Emphasis, Mark, Shape, Tone};
pub use quarterstep_assets::Skin;
pub use views::{Actor, Diagram, Dither, Glyph, Key, Map, Page, Readout, Shot};

/// The name of the layer for shapes that name none.
pub(crate) const SHAPES: &str = "shapes";

/// How many stages a step can be nested in.
const DEEPEST: usize = 48;

/// What happened on the way to one tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The tree in the order that it ran: each step is followed by its descendants.
    pub steps: Vec<Step>,
    /// What to draw.
    pub marks: Vec<Mark>,
    /// What a camera follows.
    pub subject: Subject,
    /// The game's own camera, if the system has one.
    pub shot: Option<Shot>,
    /// Its 2D views.
    pub diagrams: Vec<Diagram>,
    /// Those that can be explained, if there is a choice.
    pub actors: Vec<Actor>,
    /// The index of the one that is.
    pub focus: usize,
    /// The name and place of each joint of the scene's rig.
    pub joints: Vec<(String, Vec3)>,
    /// What the values of some objects are relative to on this tick, by the object's key.
    frames: Vec<(String, Frame)>,
    origin: DVec3,
    names: Arc<[names::Named]>,
    open: Vec<usize>,
    /// Of the steps that are being added.
    pub(crate) source: Option<SourceLine>,
}

/// What an object's values are relative to, in file coordinates.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    pub origin: DVec3,
    pub rotation: DQuat,
}

/// The actor, as a camera sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Subject {
    /// Its middle.
    pub center: Vec3,
    /// Turns +Y to its up and -Z to its forward.
    pub rotation: Quat,
    /// The radius of a sphere round it.
    pub radius: f32,
    /// Where it touches the ground, or would.
    pub base: Vec3,
}

/// A stage, a cast or an iteration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// What findings know it by, so that its label can be reworded. It may be empty.
    pub id: String,
    /// What it is.
    pub label: String,
    /// How it came out, in a few words.
    pub summary: String,
    /// Its colour in a list.
    pub tone: Option<Tone>,
    /// What it computed, by name.
    pub values: Vec<(&'static str, Reading)>,
    /// The step that it is part of.
    pub parent: Option<usize>,
    /// Its own index and those of its descendants.
    pub span: Range<usize>,
    /// The line of a script or a library that made it.
    pub source: Option<SourceLine>,
}

/// A line of a user's code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// As the script or the compiler names it.
    pub file: String,
    /// From 1.
    pub line: usize,
}

impl SourceLine {
    #[doc(hidden)]
    pub fn new(file: &str, line: usize) -> Self {
        Self { file: file.to_owned(), line }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A value that a step computed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reading {
    /// A number and its unit.
    Number(f64, &'static str),
    /// A point or a vector.
    Vector(DVec3),
    /// Words.
    Text(String),
}

impl Subject {
    /// An actor that fits in a sphere, and stands on `base`.
    pub fn new(center: Vec3, rotation: Quat, radius: f32, base: Vec3) -> Self {
        Self { center, rotation, radius, base }
    }
}

impl Explanation {
    pub(crate) fn new(origin: DVec3, focus: usize, names: Arc<[names::Named]>) -> Self {
        Self { origin, focus, names, ..Self::default() }
    }

    /// Adds a step inside the open stage.
    pub fn step(&mut self, label: impl Into<String>) -> StepBuilder<'_> {
        let index = self.steps.len();
        for &stage in self.open.iter().take(DEEPEST) {
            self.steps[stage].span.end = index + 1;
        }
        self.steps.push(Step {
            id: String::new(),
            label: label.into(),
            summary: String::new(),
            tone: None,
            values: Vec::new(),
            parent: self.open.last().copied(),
            span: index..index + 1,
            source: self.source.clone(),
        });
        self.amend(index)
    }

    /// Adds a stage: a step that holds all those up to the matching [`Self::close`].
    pub fn open(&mut self, label: impl Into<String>) -> StepBuilder<'_> {
        let index = self.step(label).index();
        // Runaway recursion must not make a tree too deep to walk, so past a limit stages lie flat.
        let stage = self.open.get(DEEPEST - 1).copied().unwrap_or(index);
        self.open.push(stage);
        self.amend(index)
    }

    /// Ends the innermost open stage.
    pub fn close(&mut self) {
        self.open.pop();
    }

    /// The innermost open stage, to add what became known after it began.
    pub fn stage(&mut self) -> Option<StepBuilder<'_>> {
        let index = *self.open.last()?;
        Some(self.amend(index))
    }

    /// Adds to a step that was made earlier, by its [index](StepBuilder::index).
    pub fn amend(&mut self, index: usize) -> StepBuilder<'_> {
        StepBuilder::of(self, index)
    }

    /// Adds a shape that belongs to no step.
    pub fn draw(&mut self, layer: &'static str, tone: Tone, emphasis: Emphasis, shape: Shape) {
        self.marks.push(Mark::new(layer, tone, emphasis, shape));
    }

    /// Says that the take has moved an object of the setup, such as `setup.target.0`, from where the
    /// scene puts it. Its handles move with it.
    pub fn carry(&mut self, object: String, by: Vec3) {
        self.frames.push((object, Frame { origin: by.as_dvec3(), ..Frame::default() }));
    }

    /// Says what an object's `offset` is measured from, which gives that offset a handle.
    pub fn attach(&mut self, object: String, at: Vec3, rotation: Quat) {
        let frame = Frame { origin: self.origin + at.as_dvec3(), rotation: rotation.as_dquat() };
        self.frames.push((object, frame));
    }

    #[doc(hidden)]
    pub fn frame_of(&self, object: &str) -> Option<Frame> {
        self.frames.iter().find(|(key, _)| key == object).map(|(_, frame)| *frame)
    }

    /// How many steps a step is nested in.
    pub fn depth(&self, step: usize) -> usize {
        std::iter::successors(self.steps.get(step), |step| self.steps.get(step.parent?))
            .skip(1)
            .count()
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns the -0 that rounding can leave into 0.
        let round = |number: f64| (number * 1e4).round() / 1e4 + 0.0;
        match self {
            Self::Number(number, "") => write!(f, "{}", round(*number)),
            Self::Number(number, unit) => write!(f, "{} {unit}", round(*number)),
            Self::Vector(v) => write!(f, "({}, {}, {})", round(v.x), round(v.y), round(v.z)),
            Self::Text(text) => f.write_str(text),
        }
    }
}
