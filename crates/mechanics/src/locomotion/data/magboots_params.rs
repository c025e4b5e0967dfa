use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::curve::Curve;

/// How up is found and followed.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MagbootParams")]
#[non_exhaustive]
pub struct Params {
    /// How the nearby normals are gathered.
    pub estimator: Estimator,
    /// How far past the feet a surface is felt. Too little turns late and sharply; too much leans
    /// away from distant walls.
    #[default = 0.8]
    #[schemars(range(min = 0.1, max = 3.0), extend("unit" = "m"))]
    pub reach: f32,
    /// Exponent on nearness. At 0 a surface pops in at the edge of the reach; too much feels
    /// only what is touched.
    #[default = 2]
    #[schemars(range(min = 0, max = 4))]
    pub nearness_power: u32,
    /// Exponent on how squarely a surface faces the probe. At 0 a face pops in as it comes round
    /// an edge; too much ignores all but the nearest spot.
    #[default = 1]
    #[schemars(range(min = 0, max = 4))]
    pub alignment_power: u32,
    /// Multiplies a surface's weight, from touching on the left to the edge of the reach on the
    /// right. A steep part makes up turn suddenly.
    #[default(Curve::flat(1.0))]
    #[schemars(extend("minimum" = 0.0, "maximum" = 2.0))]
    pub weight_shape: Curve,
    /// Time for up to close half the angle to the estimate. Too little shows every twitch; too
    /// much lags round corners.
    #[default = 0.05]
    #[schemars(range(min = 0.0, max = 0.5), extend("unit" = "s"))]
    pub half_life: f32,
    /// Fastest that up may turn. Too little stalls at edges; too much whips the head round.
    #[default = 540.0]
    #[schemars(range(min = 10.0, max = 1440.0), extend("unit" = "deg/s"))]
    pub max_turn_rate: f32,
    /// How fast the turn of up may speed up. Too little is late at corners; too much jerks the
    /// body just after a landing.
    #[default = 5400.0]
    #[schemars(range(min = 500.0, max = 50000.0), extend("unit" = "deg/s^2"))]
    #[schemars(extend("only_with" = {"estimator": ["enclosed"]}))]
    pub max_turn_acceleration: f32,
    /// Where the normals disagree, up lets the estimate stray this far before it follows. Too
    /// little wobbles over a grate; too much stands askew on rough ground.
    #[default = 12.0]
    #[schemars(range(min = 0.0, max = 30.0), extend("unit" = "deg"))]
    #[schemars(extend("only_with" = {"estimator": ["enclosed"]}))]
    pub dead_zone: f32,
    /// Up is held while the normals agree less than this. Too little flips between facing walls;
    /// too much freezes in corners.
    #[default = 0.15]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub min_confidence: f32,
    /// Steepest surface, from the present up, that the boots grip. Too little cannot start up a
    /// wall; too much climbs before the body has turned.
    #[default = 75.0]
    #[schemars(range(min = 30.0, max = 85.0), extend("unit" = "deg"))]
    pub max_slope: f32,
    /// Directions in each fan. Too few make up twitch as casts cross edges; each costs time.
    #[default = 64]
    #[schemars(range(min = 6, max = 512))]
    #[schemars(extend("only_with" = {"estimator": ["hip_local", "hip_world", "feet_shell"]}))]
    pub fan_size: u32,
    /// Radius of each cast sphere. Too little slips through gratings; too much starts inside walls.
    #[default = 0.15]
    #[schemars(range(min = 0.01, max = 0.5), extend("unit" = "m"))]
    #[schemars(extend("only_with" = {"estimator": ["hip_local", "hip_world", "feet_shell"]}))]
    pub cast_radius: f32,
    /// Which vector each hit adds to the sum.
    #[schemars(extend("only_with" = {"estimator": ["hip_local", "hip_world", "feet_shell"]}))]
    pub normal_source: NormalSource,
    /// Height of the fan above the feet, within the capsule. The higher it is, the more each turn
    /// moves it and changes the next estimate.
    #[default = 0.9]
    #[schemars(range(min = 0.1, max = 2.0), extend("unit" = "m"))]
    #[schemars(extend("only_with" = {"estimator": ["hip_local", "hip_world"]}))]
    pub hip_height: f32,
    /// Fans on the shell. Too few favour one side; each costs half a fan of casts.
    #[default = 8]
    #[schemars(range(min = 2, max = 32), extend("only_with" = {"estimator": ["feet_shell"]}))]
    pub shell_points: u32,
    /// Radius of the shell. Too little is one fan; too much buries fans in the floor.
    #[default = 0.2]
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "m"))]
    #[schemars(extend("only_with" = {"estimator": ["feet_shell"]}))]
    pub shell_radius: f32,
}

impl Params {
    /// The weight of each of some surfaces, given its nearness and its alignment, each from 0 to 1.
    #[inline]
    pub(in crate::locomotion) fn weights<const N: usize>(
        &self,
        nearness: [f64; N],
        alignment: [f64; N],
    ) -> [f64; N] {
        let mut weights = match self.weight_shape.level() {
            Some(level) => [f64::from(level); N],
            None => nearness.map(|it| f64::from(self.weight_shape.at(1.0 - it as f32))),
        };
        for (factors, power) in [(nearness, self.nearness_power), (alignment, self.alignment_power)]
        {
            for _ in 0..power {
                for at in 0..N {
                    weights[at] *= factors[at];
                }
            }
        }
        weights
    }
}

/// A way to gather the nearby normals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Estimator {
    /// One fan of sphere casts from the hip, turning with the body.
    HipLocal,
    /// One fan of sphere casts from the hip, fixed to the world.
    HipWorld,
    /// World-fixed fans from several points on a sphere round the feet.
    FeetShell,
    /// The visible surface inside a sphere round the feet, by area, with no casts.
    #[default]
    Enclosed,
}

/// The vector that a hit adds to the sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NormalSource {
    /// The triangle's normal. It jumps as a cast crosses an edge.
    #[default]
    Face,
    /// The contact normal, which rolls round edges.
    Contact,
    /// The cast's own direction, reversed. Smooth, but slightly tilted even on a flat floor.
    ReversedCast,
}
