use glam::{DQuat, DVec3, Quat, Vec3};
use quarterstep_mechanics::collision::Pose;
use quarterstep_mechanics::magnets::{Kind, Magnet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use quarterstep_mechanics::math::rotation_matrix;

/// Where the player starts, and the magnets.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Setup {
    /// Where the player's feet are.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub position: [f64; 3],
    /// The plane on which the force field is drawn. It never affects the take.
    pub slice: Slice,
    /// A solid box that attracts and repels.
    pub magnet: Vec<MagnetSetup>,
}

#[derive(Clone, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Slice {
    /// Its middle.
    #[default([0.0, 3.0, 0.0])]
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub center: [f64; 3],
    /// At right angles to it.
    #[default([1.0, 0.0, 0.0])]
    #[schemars(extend("role" = "direction"))]
    pub normal: [f64; 3],
    /// Its width and height.
    #[default([18.0, 12.0])]
    #[schemars(inner(range(min = 0.5, max = 200.0)), extend("unit" = "m", "role" = "size"))]
    pub size: [f32; 2],
    /// Show the field of repel, and not of attract, while the player is doing neither.
    pub repel: bool,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct MagnetSetup {
    /// Stands in for the magnet's index in keys.
    pub name: String,
    /// How it behaves.
    kind: Kind,
    /// Its middle.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    center: [f64; 3],
    /// Its full extent.
    #[default([2.0, 1.0, 2.0])]
    #[schemars(inner(range(min = 0.01, max = 200.0)), extend("unit" = "m", "role" = "size"))]
    size: [f64; 3],
    /// Turns about X, then Y, then Z. Unturned, its forward is -Z.
    #[schemars(inner(range(min = -360.0, max = 360.0)), extend("unit" = "deg", "role" = "rotation"))]
    rotation: [f64; 3],
    /// How far from its surface it is felt.
    #[default = 5.0]
    #[schemars(range(min = 0.1, max = 30.0), extend("unit" = "m"))]
    range: f32,
    /// Multiplies its summed force.
    #[default = 1.0]
    #[schemars(range(min = 0.0, max = 10.0))]
    strength: f32,
    /// Moves and turns each normal from where the kind puts it.
    faces: Faces,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Faces {
    /// The +X normal.
    right: FaceSetup,
    /// The -X normal.
    left: FaceSetup,
    /// The +Y normal.
    top: FaceSetup,
    /// The -Y normal.
    bottom: FaceSetup,
    /// The +Z normal.
    back: FaceSetup,
    /// The -Z normal.
    front: FaceSetup,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct FaceSetup {
    /// Shifts its position, in the magnet's frame.
    #[schemars(inner(range(min = -100.0, max = 100.0)), extend("unit" = "m", "role" = "offset"))]
    offset: [f64; 3],
    /// Turns its direction about X, then Y, then Z.
    #[schemars(inner(range(min = -360.0, max = 360.0)), extend("unit" = "deg", "role" = "rotation"))]
    rotation: [f64; 3],
}

fn quaternion(degrees: [f64; 3]) -> Quat {
    DQuat::from_mat3(&rotation_matrix(degrees)).as_quat()
}

impl MagnetSetup {
    pub fn build(&self, origin: DVec3) -> Magnet {
        let vector = |vector: [f64; 3]| -> Vec3 { DVec3::from(vector).as_vec3() };
        let pose = Pose {
            position: (DVec3::from(self.center) - origin).as_vec3(),
            rotation: quaternion(self.rotation),
        };
        let Faces { right, left, top, bottom, back, front } = &self.faces;
        let mut magnet = Magnet::new(self.kind, pose, vector(self.size), self.range);
        magnet.strength = self.strength;
        magnet.adjustments = [right, left, top, bottom, back, front]
            .map(|face| (vector(face.offset), quaternion(face.rotation)));
        magnet
    }
}
