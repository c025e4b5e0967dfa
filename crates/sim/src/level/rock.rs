//! Generated rock: caves and canyons carved along paths, and boulders.

use glam::{DVec3, Vec3Swizzles, dvec3};
use quarterstep_mechanics::noise;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::primitives::Soup;
use super::surface_net::SurfaceNet;
use crate::{Error, Result};

/// How far a canyon's rim reaches from its path, in radii.
const SHOULDER: f64 = 3.4;
/// How much a canyon widens for each metre up.
const FLARE: f64 = 0.22;
const PIECES_PER_SPAN: u32 = 4;

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Cave {
    /// Stands in for the cave's index in keys.
    pub name: String,
    /// Points that its middle curves through. Both ends are closed.
    #[default(vec![[0.0, 0.0, 0.0], [0.0, 0.0, -40.0]])]
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub path: Vec<[f64; 3]>,
    /// From the path to the wall, on average.
    #[default = 7.0]
    #[schemars(range(min = 0.5, max = 100.0), extend("unit" = "m", "role" = "radius"))]
    pub radius: f64,
    /// Above 0 it is a canyon, open to the sky, with its rim this far above the path's mean height.
    #[schemars(range(min = 0.0, max = 200.0), extend("unit" = "m"))]
    pub rim: f64,
    #[serde(flatten)]
    pub stone: Stone,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Boulder {
    /// Full extent along X, Y and Z, before it is roughened.
    #[default([6.0, 6.0, 6.0])]
    #[schemars(inner(range(min = 0.5, max = 1000.0)), extend("unit" = "m", "role" = "size"))]
    pub size: [f64; 3],
    #[serde(flatten)]
    pub stone: Stone,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Stone {
    /// About how far the surface strays in and out.
    #[default = 1.2]
    #[schemars(range(min = 0.0, max = 20.0), extend("unit" = "m"))]
    pub roughness: f64,
    /// The width of the largest bumps.
    #[default = 7.0]
    #[schemars(range(min = 0.2, max = 200.0), extend("unit" = "m"))]
    pub grain: f64,
    /// The width of a triangle. Smaller is finer and slower.
    #[default = 1.4]
    #[schemars(range(min = 0.1, max = 20.0), extend("unit" = "m"))]
    pub facet: f64,
    /// Picks the bumps.
    #[schemars(range(max = 1_000_000))]
    pub seed: u32,
}

impl Stone {
    /// Ridges at three sizes, flattened into beds.
    fn relief(&self, at: DVec3) -> f64 {
        let place = (at * dvec3(1.0, 1.5, 1.0) / self.grain).as_vec3();
        let layer = |size: f32, salt: u32| {
            f64::from(noise::smooth(
                self.seed.wrapping_mul(3).wrapping_add(salt),
                place / size + 0.4,
            ))
        };
        self.roughness * (layer(1.0, 0) + (0.9 * layer(0.5, 1).abs() - 0.3) + 0.3 * layer(0.23, 2))
    }
}

struct Passage<'a> {
    cave: &'a Cave,
    curve: Vec<DVec3>,
    /// The height of a canyon's rim.
    rim: Option<f64>,
}

impl<'a> Passage<'a> {
    fn new(cave: &'a Cave) -> Self {
        let point = |index: usize| DVec3::from(cave.path[index.min(cave.path.len() - 1)]);
        let catmull_rom = |step: u32| {
            let span = (step / PIECES_PER_SPAN) as usize;
            let t = f64::from(step % PIECES_PER_SPAN) / f64::from(PIECES_PER_SPAN);
            let [a, b, c, d] = [span.saturating_sub(1), span, span + 1, span + 2].map(point);
            let cubic = (2.0 * a - 5.0 * b + 4.0 * c - d) + t * (3.0 * (b - c) + d - a);
            b + 0.5 * t * ((c - a) + t * cubic)
        };
        let steps = PIECES_PER_SPAN * (cave.path.len() as u32 - 1).max(1);
        let curve: Vec<_> = (0..=steps).map(catmull_rom).collect();
        let height = curve.iter().map(|point| point.y).sum::<f64>() / curve.len() as f64;
        Self { cave, curve, rim: (cave.rim > 0.0).then_some(height + cave.rim) }
    }

    /// From the nearest point of the path to `at`. For a canyon, nearest as seen from above.
    fn offset(&self, at: DVec3) -> DVec3 {
        let counts = if self.rim.is_some() { dvec3(1.0, 0.0, 1.0) } else { DVec3::ONE };
        let from_segment = |ends: &[DVec3]| {
            let (offset, along) = (at - ends[0], ends[1] - ends[0]);
            let share = offset.dot(along * counts) / along.dot(along * counts).max(1e-12);
            let offset = offset - along * share.clamp(0.0, 1.0);
            (offset.dot(offset * counts), offset)
        };
        let nearest = self.curve.windows(2).map(from_segment).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.unwrap_or_default().1
    }

    fn solidity(&self, at: DVec3) -> f64 {
        let (offset, relief) = (self.offset(at), self.cave.stone.relief(at));
        let Some(rim) = self.rim else { return offset.length() - self.cave.radius + relief };
        let wall = offset.with_y(offset.y.min(0.0)).length() - FLARE * offset.y.max(0.0);
        (wall - self.cave.radius + relief).min(rim - at.y + 0.6 * relief)
    }

    fn covers(&self, at: DVec3) -> bool {
        let reach = SHOULDER * self.cave.radius + FLARE * self.cave.rim;
        self.offset(at).xz().length()
            < reach + 2.0 * (self.cave.stone.roughness + self.cave.stone.facet)
    }
}

/// All the caves as one, so that where two meet they open into each other.
pub(super) fn caves(caves: &[Cave]) -> Result<Soup> {
    if let Some(index) = caves.iter().position(|cave| cave.path.is_empty()) {
        let error = Error::new("a cave's path needs at least one point");
        return Err(error.at_key(format!("level.cave.{index}.path")));
    }
    let passages: Vec<_> = caves.iter().map(Passage::new).collect();
    let solidity = |at| passages.iter().map(|one| one.solidity(at)).fold(f64::INFINITY, f64::min);
    let facet = caves.iter().map(|cave| cave.stone.facet.min(cave.radius)).fold(20.0, f64::min);
    let starts: Vec<_> = passages.iter().flat_map(|one| one.curve.iter().copied()).collect();
    let is_closed = passages.iter().all(|one| one.rim.is_none());
    let wanted = |at| is_closed || passages.iter().any(|one| one.covers(at));
    SurfaceNet::new(solidity, facet).trace(&starts, wanted).map_err(|it| it.at_key("level.cave"))
}

/// A box with rounded edges and a rough skin.
pub(super) fn boulder(shape: &Boulder) -> Result<Soup> {
    let half = 0.5 * DVec3::from(shape.size);
    let rounding = 0.7 * half.min_element();
    let solidity = |at: DVec3| {
        let beyond = at.abs() - half + rounding;
        let distance = beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0) - rounding;
        shape.stone.relief(at) - distance
    };
    let facet = shape.stone.facet.min(half.min_element());
    let above = DVec3::Y * (half.y + 2.0 * shape.stone.roughness + facet);
    SurfaceNet::new(solidity, facet).trace(&[above, DVec3::ZERO], |_| true)
}
