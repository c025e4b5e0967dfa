use quarterstep_mechanics::root_transition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// The performance, and the event on it.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Setup {
    /// A BVH, glTF, GLB or FBX file. Without one, the mannequin performs.
    #[schemars(extend("role" = "rig"))]
    pub clip: String,
    /// Metres in one of the file's units.
    #[default = 1.0]
    #[schemars(range(min = 0.0001, max = 10000.0), extend("role" = "scale"))]
    pub clip_scale: f32,
    /// Parts of the rig that are not drawn, by the names of their mesh nodes.
    #[schemars(extend("role" = "hidden_parts"))]
    pub hide: Vec<String>,
    /// Which of the file's clips. Without one, it is the first.
    #[schemars(extend("role" = "motion"))]
    pub motion: String,
    /// The hip joint. Without one, it is the joint that is named like one, or else the first fork.
    #[schemars(extend("role" = "joint"))]
    pub pelvis: String,
    /// When the hand-over begins and ends.
    #[default([1.0, 2.0])]
    #[schemars(inner(range(min = 0.0, max = 3600.0)), extend("unit" = "s"))]
    pub range: [f32; 2],
    /// Which way it goes.
    pub direction: Direction,
    /// Where the capture's origin is.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub position: [f64; 3],
    /// How the capture is turned: about X, then Y, then Z.
    #[schemars(inner(range(min = -360.0, max = 360.0)), extend("unit" = "deg", "role" = "rotation"))]
    pub rotation: [f64; 3],
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Direction {
    /// The actor leaves the capture's origin, and ends under the pelvis.
    #[default]
    ToGameplay,
    /// It starts under the pelvis, and ends at the capture's origin.
    ToCinematic,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// How the actor and the mesh are brought together.
    pub transition: Transition,
    /// The edit: how the performance is timed against the event.
    pub timing: Timing,
    /// The timing as it was at the last bake. Make the two the same to bake again.
    pub bake: Timing,
    /// Finding the floor.
    pub target: root_transition::Params,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Transition {
    /// Where the actor is sent, and so whether the mesh holds still.
    pub method: Method,
    /// The moment of the performance that the target is found from.
    pub found_at: Moment,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Method {
    /// The actor stays at the origin, so the mesh slides back to it.
    PlainBlend,
    /// The actor goes to where the target was at the last bake. Change the timing and it slides.
    Baked,
    /// The target is found from the performance as it is now, and the root bone counters the move.
    #[default]
    Dynamic,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Moment {
    /// The end of the range that gameplay has, so the actor is under the pelvis just then.
    #[default]
    GameplayEnd,
    /// The start of the range, as in the source. A performer who walks on leaves the actor behind.
    RangeStart,
}

#[derive(Clone, Copy, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Timing {
    /// How much later the performance begins, as when a shot is slipped in the edit.
    #[schemars(range(min = -5.0, max = 5.0), extend("unit" = "s"))]
    pub delay: f32,
    /// How fast the performance plays, as when a shot is retimed.
    #[default = 1.0]
    #[schemars(range(min = 0.25, max = 4.0))]
    pub rate: f32,
}
