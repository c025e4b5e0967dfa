//! Validates the keys of a curve.

use serde::Deserialize;
use serde_json::Value;

use super::Range;
use crate::{Error, Result};

/// How many keys a curve may have.
pub const MOST_CURVE_KEYS: usize = 32;
/// Keys that are closer in x than this would make a slope that no engine's editor can show.
const LEAST_GAP: f64 = 1e-4;

pub(super) const EXAMPLE: &str = "a curve, such as [[0, 1], [0.5, 0.8], [1, 0]]";

pub(super) fn check(keys: &[Value], range: Range) -> Result<()> {
    let count = keys.len();
    if !(2..=MOST_CURVE_KEYS).contains(&count) {
        return Err(Error::new(format!(
            "a curve has 2 to {MOST_CURVE_KEYS} keys, and this has {count}; expected {EXAMPLE}"
        )));
    }
    let mut before = f64::NEG_INFINITY;
    for (number, key) in (1..).zip(keys) {
        let refuse = |cause: String| Err(Error::new(format!("key {number} of the curve {cause}")));
        let Ok([x, y]) = <[f64; 2]>::deserialize(key) else {
            return refuse(format!("is not two finite numbers; expected {EXAMPLE}"));
        };
        if !(0.0..=1.0).contains(&x) {
            return refuse(format!("is at {x}, and a curve runs from 0 to 1"));
        }
        if x < before + 0.99 * LEAST_GAP {
            return refuse(format!(
                "is at {x}, and must be at least {LEAST_GAP} after the one at {before}"
            ));
        }
        if !(range.min..=range.max).contains(&y) {
            let Range { min, max, .. } = range;
            return refuse(format!("has the value {y}, which is outside the range {min} to {max}"));
        }
        before = x;
    }
    Ok(())
}
