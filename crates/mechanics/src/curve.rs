//! A shape that a designer draws: a smooth line through a few keys.

use std::borrow::Cow;

use glam::Vec2;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// A function of a number from 0 to 1. It passes through each key, never overshoots one, and is level
/// beyond the first and the last.
///
/// As a parameter it gets a curve editor. Its values run from 0 to 1, unless the field gives others:
///
/// ```
/// # use quarterstep_mechanics::curve::Curve;
/// # #[derive(schemars::JsonSchema)]
/// struct Params {
///     /// Multiplies the pull, from the surface to the edge of the range.
///     #[schemars(extend("minimum" = 0.0, "maximum" = 2.0))]
///     pull: Curve,
/// }
/// let pull = Curve::new([[0.0, 2.0], [1.0, 0.0]]);
/// assert_eq!(pull.at(0.25), 1.5);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<[f32; 2]>", into = "Vec<[f32; 2]>")]
pub struct Curve(Vec<[f32; 2]>);

impl Curve {
    /// Each key is an x and a y. They are put in order of x, and of two at one x the first is kept.
    pub fn new(keys: impl Into<Vec<[f32; 2]>>) -> Self {
        let mut keys = keys.into();
        keys.sort_by(|a, b| a[0].total_cmp(&b[0]));
        keys.dedup_by_key(|key| key[0]);
        Self(keys)
    }

    /// The same value everywhere.
    pub fn flat(value: f32) -> Self {
        Self(vec![[0.0, value], [1.0, value]])
    }

    /// In order of x.
    pub fn keys(&self) -> &[[f32; 2]] {
        &self.0
    }

    /// Its value at `x`. With no keys, that is 0.
    pub fn at(&self, x: f32) -> f32 {
        let Some(next) = self.0.iter().position(|key| key[0] > x) else {
            return self.0.last().map_or(0.0, |key| key[1]);
        };
        let [x1, y1] = self.0[next];
        if next == 0 {
            return y1;
        }
        let [x0, y0] = self.0[next - 1];
        if y0 == y1 {
            return y0;
        }

        // A cubic Hermite span, as every engine's curves have.
        let width = x1 - x0;
        let rise = y1 - y0;
        let leaving = self.tangent(next - 1) * width;
        let arriving = self.tangent(next) * width;
        let squared = 3.0 * rise - 2.0 * leaving - arriving;
        let cubed = leaving + arriving - 2.0 * rise;
        let t = (x - x0) / width;
        y0 + t * (leaving + t * (squared + t * cubed))
    }

    /// Its one value, if it is flat.
    #[inline]
    pub(crate) fn level(&self) -> Option<f32> {
        let [[_, first], rest @ ..] = &self.0[..] else { return None };
        if rest.iter().all(|[_, y]| y == first) { Some(*first) } else { None }
    }

    /// Its slope at the key with this index, or 0 if there is no such key.
    pub fn tangent(&self, key: usize) -> f32 {
        let count = self.0.len();
        if count < 2 || key >= count {
            return 0.0;
        }
        if key == 0 {
            return self.slope_after(0);
        }
        let before = self.slope_after(key - 1);
        if key == count - 1 {
            return before;
        }
        let after = self.slope_after(key);
        if before * after <= 0.0 {
            return 0.0;
        }
        // The harmonic mean is at most twice the lesser slope, which is too little to overshoot.
        2.0 * before * after / (before + after)
    }

    /// Of the straight line from a key to the next.
    fn slope_after(&self, key: usize) -> f32 {
        let [x0, y0] = self.0[key];
        let [x1, y1] = self.0[key + 1];
        (y1 - y0) / (x1 - x0)
    }

    /// A stick that points the same way, with how far it is pushed put through the curve.
    pub fn reshape(&self, stick: Vec2) -> Vec2 {
        let push = stick.length().min(1.0);
        if push == 0.0 {
            return stick;
        }
        stick * (self.at(push) / push)
    }
}

/// The straight line from (0, 0) to (1, 1), which changes nothing that is put through it.
impl Default for Curve {
    fn default() -> Self {
        Self(vec![[0.0, 0.0], [1.0, 1.0]])
    }
}

impl From<Vec<[f32; 2]>> for Curve {
    fn from(keys: Vec<[f32; 2]>) -> Self {
        Self::new(keys)
    }
}

impl From<Curve> for Vec<[f32; 2]> {
    fn from(curve: Curve) -> Self {
        curve.0
    }
}

impl JsonSchema for Curve {
    fn schema_name() -> Cow<'static, str> {
        "Curve".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "format": "curve" })
    }
}
