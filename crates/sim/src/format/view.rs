//! How the window shows a scene, at first and at each stop of its tour.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// How the window first shows a scene. It has no effect on the take.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct View {
    /// The camera's bearing from its target: 0 is on the +Z side, 90 on the +X side.
    #[default = 35.0]
    #[schemars(range(min = -360.0, max = 360.0), extend("unit" = "deg"))]
    pub yaw: f32,
    /// The camera's height above its target.
    #[default = 22.0]
    #[schemars(range(min = -89.0, max = 89.0), extend("unit" = "deg"))]
    pub pitch: f32,
    /// The camera's distance from its target.
    #[default = 8.0]
    #[schemars(range(min = 0.2, max = 10000.0), extend("unit" = "m"))]
    pub distance: f32,
    /// What the camera looks at. Without it, the camera follows the actor.
    pub target: Option<[f64; 3]>,
    /// Look through the game's own camera, if the system has one.
    pub game_camera: bool,
    /// Draw with no perspective, as in a plan.
    pub orthographic: bool,
    /// Cut the level open at this coordinate, and leave out what is above it or on the camera's side.
    #[schemars(extend("unit" = "m"))]
    pub section: Option<f64>,
    /// The axis that the cut is across: 0 for x, 1 for y and 2 for z.
    #[default = 1]
    #[schemars(range(max = 2))]
    pub section_axis: usize,
    /// Show the base colours and textures of the meshes and rigs that come from files.
    pub materials: bool,
    /// The tick to open paused at. Without it, the take plays.
    #[schemars(range(max = 1_000_000))]
    pub tick: Option<usize>,
    /// The time of the picture that makes the scene's point. `render` takes it unless given a tick.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub moment: Option<f64>,
    /// Times at which the actor is also drawn, faintly, while the take is paused. Up to 16 are.
    #[schemars(inner(range(min = 0.0, max = 3600.0)), extend("unit" = "s"))]
    pub poses: Vec<f64>,
    /// The channel that colours the trail.
    pub trail_color: Option<String>,
    /// A channel to plot in a corner of the picture, for this take and its ghosts.
    pub inset: Option<String>,
    /// Each ghost is drawn this much further aside than the last, so that none hides another.
    #[schemars(inner(range(min = -1000.0, max = 1000.0)), extend("unit" = "m"))]
    pub fan: [f32; 3],
    /// The index of the actor that is explained, in a scene with several.
    #[schemars(range(max = 100_000))]
    pub focus: usize,
    /// The channels to plot. Without it, the system chooses.
    pub plots: Option<Vec<String>>,
    /// Keys whose sliders go at the top of the parameters.
    pub featured: Vec<String>,
    /// Layers to show that are hidden by default.
    pub show: Vec<String>,
    /// Layers to hide.
    pub hide: Vec<String>,
}

/// How a stop of a tour is shown. What it leaves out is as in the scene's `[view]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct StopView {
    /// The camera's bearing from its target.
    #[schemars(range(min = -360.0, max = 360.0), extend("unit" = "deg"))]
    pub yaw: Option<f32>,
    /// The camera's height above its target.
    #[schemars(range(min = -89.0, max = 89.0), extend("unit" = "deg"))]
    pub pitch: Option<f32>,
    /// The camera's distance from its target.
    #[schemars(range(min = 0.2, max = 10000.0), extend("unit" = "m"))]
    pub distance: Option<f32>,
    /// What the camera looks at.
    pub target: Option<[f64; 3]>,
    /// Follow the actor, whatever the target.
    pub follow: bool,
    /// Look through the game's own camera.
    pub game_camera: Option<bool>,
    /// Draw with no perspective.
    pub orthographic: Option<bool>,
    /// The index of the actor that is explained.
    #[schemars(range(max = 100_000))]
    pub focus: Option<usize>,
    /// More layers to show.
    pub show: Vec<String>,
    /// More layers to hide.
    pub hide: Vec<String>,
}

impl View {
    /// The same, with what a stop changes.
    pub(crate) fn at_stop(&self, stop: &StopView) -> Self {
        let layers = |own: &[String], more: &[String], but: &[String]| {
            own.iter().filter(|layer| !but.contains(layer)).chain(more).cloned().collect()
        };
        Self {
            yaw: stop.yaw.unwrap_or(self.yaw),
            pitch: stop.pitch.unwrap_or(self.pitch),
            distance: stop.distance.unwrap_or(self.distance),
            target: if stop.follow { None } else { stop.target.or(self.target) },
            game_camera: stop.game_camera.unwrap_or(self.game_camera),
            orthographic: stop.orthographic.unwrap_or(self.orthographic),
            focus: stop.focus.unwrap_or(self.focus),
            show: layers(&self.show, &stop.show, &stop.hide),
            hide: layers(&self.hide, &stop.hide, &stop.show),
            ..self.clone()
        }
    }
}
