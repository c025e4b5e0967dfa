//! A follow camera that works on any up vector. It never collides: what is in the way dithers out.

use glam::{Quat, Vec3, vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::curve::Curve;
use crate::math::{easing, rotation_vector, turn_by};

/// How the camera follows.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "CameraParams")]
#[non_exhaustive]
pub struct Params {
    /// Length of the boom. Too little fills the view with the body; too much is often in a wall.
    #[default = 3.8]
    #[schemars(range(min = 0.5, max = 12.0), extend("unit" = "m"))]
    pub distance: f32,
    /// How far the boom's end is above the body's middle. Too little hides what is ahead.
    #[default = 0.7]
    #[schemars(range(min = -1.0, max = 3.0), extend("unit" = "m"))]
    pub height: f32,
    /// How far it is to the right. At 0 the body covers the aim.
    #[default = 0.6]
    #[schemars(range(min = -2.0, max = 2.0), extend("unit" = "m"))]
    pub shoulder: f32,
    /// Vertical field of view. Too little hides the walls; too much distorts.
    #[default = 55.0]
    #[schemars(range(min = 20.0, max = 110.0), extend("unit" = "deg"))]
    pub field_of_view: f32,
    /// Time to close half the distance to the body. Too little shows every step; too much loses it.
    #[default = 0.06]
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "s"))]
    pub follow_lag: f32,
    /// Time to close half the angle to the look. Too little whips round corners; too much makes
    /// aiming late.
    #[default = 0.1]
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "s"))]
    pub turn_lag: f32,
    /// Radius of the hole round the body. Too little shows only the body; too much erases the room.
    #[default = 1.6]
    #[schemars(range(min = 0.0, max = 6.0), extend("unit" = "m"))]
    pub dither_radius: f32,
    /// The share of that radius over which it fades. At 0 the hole has a hard rim.
    #[default = 0.5]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub dither_softness: f32,
    /// The share of pixels removed in the middle. Too little veils the body; at 1 a wall gives no
    /// hint that it is there.
    #[default = 0.9]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub dither_strength: f32,
    /// Size of the kick on launch. Too much causes motion sickness.
    #[default = 2.5]
    #[schemars(range(min = 0.0, max = 15.0), extend("unit" = "deg"))]
    pub launch_shake: f32,
    /// How long the kick on launch lasts. Too little is a twitch; too much is a sway.
    #[default = 0.7]
    #[schemars(range(min = 0.05, max = 3.0), extend("unit" = "s"))]
    pub launch_shake_time: f32,
    /// Multiplies the kick on launch, from its start to its end. A steep part is a second kick.
    #[default(Curve::flat(1.0))]
    #[schemars(extend("minimum" = 0.0, "maximum" = 2.0))]
    pub launch_shake_shape: Curve,
    /// Size of the jolt on landing. Too much causes motion sickness.
    #[default = 3.0]
    #[schemars(range(min = 0.0, max = 15.0), extend("unit" = "deg"))]
    pub landing_shake: f32,
    /// How long the jolt on landing lasts. Too little is a twitch; too much is a sway.
    #[default = 0.45]
    #[schemars(range(min = 0.05, max = 3.0), extend("unit" = "s"))]
    pub landing_shake_time: f32,
    /// Multiplies the jolt on landing, from its start to its end. A high end rings on.
    #[default(Curve::flat(1.0))]
    #[schemars(extend("minimum" = 0.0, "maximum" = 2.0))]
    pub landing_shake_shape: Curve,
}

/// A moment that has a shake of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cue {
    /// The boots let go.
    Launch,
    /// The boots take hold.
    Landing,
}

/// Pitch, yaw and roll, as evenly spaced keys. A slow heave upwards, that settles.
const LAUNCH_KEYS: [Vec3; 6] = [
    Vec3::ZERO,
    vec3(1.0, 0.1, 0.25),
    vec3(0.45, -0.15, -0.3),
    vec3(-0.25, 0.1, 0.15),
    vec3(0.08, 0.0, -0.05),
    Vec3::ZERO,
];
/// A sharp dip, that rings.
const LANDING_KEYS: [Vec3; 8] = [
    Vec3::ZERO,
    vec3(-1.0, 0.1, 0.3),
    vec3(0.55, -0.15, -0.35),
    vec3(-0.35, 0.1, 0.2),
    vec3(0.2, -0.05, -0.1),
    vec3(-0.1, 0.0, 0.05),
    vec3(0.04, 0.0, 0.0),
    Vec3::ZERO,
];

/// What the camera follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// The body's middle.
    pub center: Vec3,
    /// Turns -Z to where the player looks, and +Y to the up of that view.
    pub look: Quat,
}

/// All that the camera remembers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct State {
    /// The target's centre, lagging.
    pub anchor: Vec3,
    /// The target's look, lagging.
    pub rotation: Quat,
    /// The shakes that are playing.
    pub shakes: Vec<Shake>,
}

/// A shake that is playing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shake {
    /// What began it.
    pub cue: Cue,
    /// From 0 to 1.
    pub progress: f32,
}

/// Where the camera is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The lens.
    pub position: Vec3,
    /// Turns -Z to where it points, shake included.
    pub rotation: Quat,
    /// The shake alone: pitch, yaw and roll in degrees.
    pub shake: Vec3,
}

impl Cue {
    /// Its keys, its size in degrees and its length in seconds.
    fn shake(self, params: &Params) -> (&'static [Vec3], f32, f32) {
        match self {
            Self::Launch => (&LAUNCH_KEYS, params.launch_shake, params.launch_shake_time),
            Self::Landing => (&LANDING_KEYS, params.landing_shake, params.landing_shake_time),
        }
    }

    fn envelope(self, params: &Params) -> &Curve {
        match self {
            Self::Launch => &params.launch_shake_shape,
            Self::Landing => &params.landing_shake_shape,
        }
    }
}

impl State {
    /// A camera at rest behind `target`.
    pub fn new(target: Target) -> Self {
        Self { anchor: target.center, rotation: target.look, shakes: Vec::new() }
    }

    /// Follows `target` for one tick, and starts the shake of `cue`.
    pub fn step(&mut self, params: &Params, target: Target, cue: Option<Cue>, dt: f32) {
        self.anchor += (target.center - self.anchor) * easing(params.follow_lag, dt);
        // The shortest turn from the present pose, with no world up, so a ceiling is not special.
        let lag = rotation_vector(target.look * self.rotation.conjugate());
        self.rotation = (turn_by(lag * easing(params.turn_lag, dt)) * self.rotation).normalize();

        self.shakes.extend(cue.map(|cue| Shake { cue, progress: 0.0 }));
        self.shakes.iter_mut().for_each(|shake| shake.progress += dt / shake.cue.shake(params).2);
        self.shakes.retain(|shake| shake.progress < 1.0);
    }

    /// Where the camera is now.
    pub fn shot(&self, params: &Params) -> Shot {
        let sample = |shake: &Shake| {
            let (keys, size, _) = shake.cue.shake(params);
            let size = size * shake.cue.envelope(params).at(shake.progress);
            let place = shake.progress.clamp(0.0, 1.0) * (keys.len() - 1) as f32;
            let key = (place as usize).min(keys.len() - 2);
            keys[key].lerp(keys[key + 1], crate::math::smooth_step(place - key as f32)) * size
        };
        let shake: Vec3 = self.shakes.iter().map(sample).sum();
        Shot {
            position: self.anchor
                + self.rotation * vec3(params.shoulder, params.height, params.distance),
            rotation: self.rotation * turn_by(shake * 1_f32.to_radians()),
            shake,
        }
    }
}
