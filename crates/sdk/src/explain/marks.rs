//! Shapes, and how they are to be drawn.

use glam::{Quat, Vec3};
use quarterstep_assets::Skin;
use serde::{Deserialize, Serialize};

/// A shape on a layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// What to draw.
    pub shape: Shape,
    /// The name of one of the system's layers.
    pub layer: &'static str,
    /// Its colour.
    pub tone: Tone,
    /// How much it stands out.
    pub emphasis: Emphasis,
    /// The step that it pictures.
    pub step: Option<usize>,
    /// Whether it is drawn only while that very step is selected.
    pub only_when_selected: bool,
    /// Whether it then takes the place of the shapes on its layer that belong to no step.
    pub stands_in: bool,
}

/// Something to draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A dot of fixed size on the screen.
    Point(Vec3),
    /// A segment.
    Line(Vec3, Vec3),
    /// From a point, along a vector.
    Arrow(Vec3, Vec3),
    /// A see-through sphere: centre and radius.
    Sphere(Vec3, f32),
    /// A wire capsule: the ends of its axis, and its radius.
    Capsule(Vec3, Vec3, f32),
    /// A see-through convex polygon.
    Polygon(Vec<Vec3>),
    /// A see-through cell of a map, with no outline.
    Tile([Vec3; 4]),
    /// A jet: from a point, along a vector, with this radius at its base.
    Plume(Vec3, Vec3, f32),
    /// Words at a point.
    Label(Vec3, String),
    /// A lit, solid capsule: the ends of its axis, and its radius.
    Limb(Vec3, Vec3, f32),
    /// A lit, solid box: centre, rotation and half its size.
    Block(Vec3, Quat, Vec3),
    /// A glowing skin: how many points make a ring, and ring after ring from pole to
    /// pole, each point and how brightly it is lit, from 0 to 1.
    Membrane(usize, Vec<(Vec3, f32)>),
    /// A lit, solid mesh that a skeleton bends. It is the one shape that cannot be serialised.
    #[serde(serialize_with = "refuse_to_write", deserialize_with = "refuse_to_read")]
    Skin(Skin),
    /// A [`Self::Block`] that gives off light, and how much, from 0 to 1.
    Lamp(Vec3, Quat, Vec3, f32),
    /// Lit, solid triangles.
    Mesh(Vec<[Vec3; 3]>),
    /// A soft outline round all that is near a box: its centre, rotation and half its size, and how near.
    Halo(Vec3, Quat, Vec3, f32),
}

// Skipping the variant would number those after it differently for reading and for writing.
fn refuse_to_write<S: serde::Serializer>(_: &Skin, _: S) -> Result<S::Ok, S::Error> {
    Err(serde::ser::Error::custom("a skin cannot be serialised"))
}

fn refuse_to_read<'de, D: serde::Deserializer<'de>>(_: D) -> Result<Skin, D::Error> {
    Err(serde::de::Error::custom("a skin cannot be serialised"))
}

/// A colour of the one palette.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Tone {
    White,
    Grey,
    Dark,
    Blue,
    Green,
    Yellow,
    Orange,
    Red,
    Pink,
    /// A place on the scale from least (0) to most (1).
    Scale(f32),
    /// A grey from dark (0) to light (1), for what is only background.
    Shade(f32),
    /// The colour of a material, in sRGB. It means nothing.
    Paint([u8; 3]),
}

/// How much a shape stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Emphasis {
    /// Barely there: one of very many.
    Trace,
    /// Thin and see-through: context.
    Faint,
    /// Plain.
    Normal,
    /// Thick, and never dimmed by what is in front: a result.
    Strong,
}

impl Mark {
    pub(super) fn new(layer: &'static str, tone: Tone, emphasis: Emphasis, shape: Shape) -> Self {
        Self {
            shape,
            layer,
            tone,
            emphasis,
            step: None,
            only_when_selected: false,
            stands_in: false,
        }
    }
}
