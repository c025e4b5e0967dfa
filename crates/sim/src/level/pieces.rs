//! The `[level]` table of a scene.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::rock::{Boulder, Cave};

/// The geometry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Pieces {
    /// A solid block.
    pub r#box: Vec<Piece<Block>>,
    /// A wedge that rises towards -Z.
    pub ramp: Vec<Piece<Block>>,
    /// A solid flight that rises towards -Z.
    pub stairs: Vec<Piece<Stairs>>,
    /// A solid ball.
    pub sphere: Vec<Piece<Sphere>>,
    /// A solid column along Y.
    pub cylinder: Vec<Piece<Cylinder>>,
    /// A pipe along Z with open ends, to be inside of.
    pub tube: Vec<Piece<Tube>>,
    /// A floor, four walls and a ceiling, to be inside of.
    pub room: Vec<Piece<Block>>,
    /// A rough block of stone.
    pub rock: Vec<Piece<Boulder>>,
    /// A tunnel or a canyon through rock, to be inside of. Caves that meet are joined.
    pub cave: Vec<Cave>,
    /// An OBJ, glTF, GLB or FBX file.
    pub mesh: Vec<Piece<MeshFile>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Piece<Shape> {
    #[serde(flatten)]
    pub placement: Placement,
    #[serde(flatten)]
    pub shape: Shape,
    /// Makes the piece a moving body.
    #[serde(default)]
    pub motion: Motion,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Placement {
    /// Stands in for the piece's index in keys.
    pub name: String,
    /// The middle of the piece. For a mesh, where the file's origin goes.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub center: [f64; 3],
    /// Turns about X, then Y, then Z.
    #[schemars(inner(range(min = -360.0, max = 360.0)), extend("unit" = "deg", "role" = "rotation"))]
    pub rotation: [f64; 3],
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Motion {
    /// The piece eases this far from its centre and back.
    #[schemars(inner(range(min = -1000.0, max = 1000.0)), extend("unit" = "m"))]
    pub travel: [f64; 3],
    /// Time for one trip there and back.
    #[default = 4.0]
    #[schemars(range(min = 0.1, max = 600.0), extend("unit" = "s"))]
    pub period: f64,
    /// Steady spin about the centre: the vector is the axis, and its length the rate.
    #[schemars(inner(range(min = -720.0, max = 720.0)), extend("unit" = "deg/s"))]
    pub spin: [f64; 3],
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Block {
    /// Full extent along X, Y and Z.
    #[default([2.0, 2.0, 2.0])]
    #[schemars(inner(range(min = 0.001, max = 10000.0)), extend("unit" = "m", "role" = "size"))]
    pub size: [f64; 3],
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Stairs {
    /// Width, total rise and total run.
    #[default([2.0, 1.2, 2.0])]
    #[schemars(inner(range(min = 0.001, max = 10000.0)), extend("unit" = "m", "role" = "size"))]
    pub size: [f64; 3],
    /// How many steps share the rise.
    #[default = 6]
    #[schemars(range(min = 1, max = 200))]
    pub steps: u32,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Sphere {
    /// From the centre to the corners of the facets.
    #[default = 1.0]
    #[schemars(range(min = 0.001, max = 10000.0), extend("unit" = "m", "role" = "radius"))]
    pub radius: f64,
    /// Facets round the equator.
    #[default = 32]
    #[schemars(range(min = 4, max = 256))]
    pub sides: u32,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Cylinder {
    /// From the axis to the corners of the facets.
    #[default = 1.0]
    #[schemars(range(min = 0.001, max = 10000.0), extend("unit" = "m", "role" = "radius"))]
    pub radius: f64,
    /// Full length along Y.
    #[default = 2.0]
    #[schemars(range(min = 0.001, max = 10000.0), extend("unit" = "m", "role" = "height"))]
    pub height: f64,
    /// Facets round the axis.
    #[default = 32]
    #[schemars(range(min = 3, max = 256))]
    pub sides: u32,
    /// How much the top narrows: 0 is a column and 1 is a cone.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub taper: f64,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Tube {
    /// From the axis to the corners of the facets.
    #[default = 3.0]
    #[schemars(range(min = 0.001, max = 10000.0), extend("unit" = "m", "role" = "radius"))]
    pub radius: f64,
    /// Full length along Z.
    #[default = 8.0]
    #[schemars(range(min = 0.001, max = 10000.0), extend("unit" = "m", "role" = "length"))]
    pub length: f64,
    /// Facets round the axis.
    #[default = 48]
    #[schemars(range(min = 3, max = 256))]
    pub sides: u32,
    /// Of the wall, outside the radius. At 0 it is a shell that is only meant to be seen from inside.
    #[schemars(range(min = 0.0, max = 100.0), extend("unit" = "m"))]
    pub thickness: f64,
    /// How much the -Z end narrows: 0 is a pipe and 1 is a closed funnel.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub taper: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct MeshFile {
    /// The file, relative to the scene.
    #[schemars(extend("role" = "path"))]
    pub path: String,
    /// Metres in one unit of the file: 0.01 for centimetres.
    #[serde(default = "one")]
    #[schemars(range(min = 0.00001, max = 10000.0), extend("role" = "scale"))]
    pub scale: f64,
    /// The axis of the file that points up.
    #[serde(default)]
    pub up: UpAxis,
    #[serde(flatten)]
    pub objects: ObjectChoices,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ObjectChoices {
    /// Reads objects' names as engines do: `-colonly` and `UCX_` only collide, and `-noimp`,
    /// `-navmesh` and `_LOD1` are left out.
    pub conventions: bool,
    /// The objects that are not drawn. They still collide.
    #[schemars(extend("role" = "objects"))]
    pub hide: Vec<String>,
    /// The objects that are drawn, whatever the conventions say.
    #[schemars(extend("role" = "objects"))]
    pub show: Vec<String>,
    /// The objects that nothing collides with. They are still drawn.
    #[schemars(extend("role" = "objects"))]
    pub collision_off: Vec<String>,
    /// The objects that collide, whatever the conventions say.
    #[schemars(extend("role" = "objects"))]
    pub collision_on: Vec<String>,
}

fn one() -> f64 {
    1.0
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum UpAxis {
    /// As in glTF, Godot and Unity.
    #[default]
    Y,
    /// As in Blender, 3ds Max and Unreal.
    Z,
}
