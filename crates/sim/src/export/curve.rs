//! A curve's keys, with the tangents that make an engine's own curve equal to ours.

use quarterstep_mechanics::curve::Curve;
use serde::Deserialize;
use serde_json::Value;

use super::text::{literal, rounded};

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub time: f64,
    pub value: f64,
    /// The same on both sides.
    pub tangent: f64,
}

impl Key {
    /// Its time, value and tangent, as source code has them.
    pub fn literals(self) -> [String; 3] {
        [self.time, self.value, self.tangent].map(|number| literal(&number.into(), false))
    }
}

/// `written` is a list of `[x, y]`.
pub(super) fn keys(written: &Value) -> Vec<Key> {
    let Ok(curve) = Curve::deserialize(written) else { return Vec::new() };
    let shortest = |number: f32| number.to_string().parse().unwrap_or(0.0);
    let key = |(index, &[time, value]): (usize, &[f32; 2])| Key {
        time: shortest(time),
        value: shortest(value),
        tangent: shortest(curve.tangent(index)),
    };
    curve.keys().iter().enumerate().map(key).collect()
}

/// The same list, with each y multiplied by `scale`.
pub(super) fn scaled(written: &Value, scale: f64) -> Value {
    let scaled = |key: Key| Value::from(vec![key.time, rounded(key.value * scale)]);
    keys(written).into_iter().map(scaled).collect()
}
