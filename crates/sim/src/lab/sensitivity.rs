//! Which slider matters.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Bench, Progress, tidy};
use crate::fields::{Kind, Range};
use crate::{Edit, Result, Scene};

/// Each parameter is nudged by this share of its value.
const NUDGE: f64 = 0.1;
/// One that is zero is nudged by this share of its range.
const NUDGE_FROM_ZERO: f64 = 0.02;

/// What nudging one parameter does to a metric.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// The parameter.
    pub key: String,
    /// The values that it was given: a tenth less, and a tenth more.
    pub values: [f64; 2],
    /// How far the metric moved at each. NaN if it then had no value.
    pub changes: [f64; 2],
}

impl Influence {
    /// The greater of the two changes. Taking the metric's value away counts as the most of all.
    pub fn size(&self) -> f64 {
        let [down, up] = self.changes.map(|it| if it.is_nan() { f64::INFINITY } else { it.abs() });
        down.max(up)
    }
}

/// The metric as it is, and each number among the parameters, those that move it most first.
pub fn sensitivity(
    scene: &Arc<Scene>,
    metric: &str,
    progress: &Progress,
) -> Result<(f64, Vec<Influence>)> {
    let leaves = scene.system().params().leaves().into_iter();
    let numbers = leaves.filter_map(|(key, field)| {
        if let Kind::Number(range) = field.kind { Some((key, range)) } else { None }
    });
    let numbers: Vec<_> = numbers.collect();
    progress.expect(1 + 2 * numbers.len());
    let bench = Bench::new(scene, progress)?;
    let now = bench.simulate(scene)?.measure(metric).map_err(|error| error.at_key(metric))?;
    let influence = |(key, range): (String, Range)| {
        let value = scene.value(&key).as_f64().unwrap_or(range.min);
        let nudge = if value == 0.0 {
            NUDGE_FROM_ZERO * (range.max - range.min)
        } else {
            NUDGE * value.abs()
        };
        let nudge = if range.whole { nudge.max(1.0) } else { nudge };
        let values =
            [-nudge, nudge].map(|by| tidy((value + by).clamp(range.min, range.max), range, 6));
        let [down, up] = values
            .each_ref()
            .map(|value| bench.run(Edit::set(&key, value.clone()))?.measure_if_written(metric));
        let changes =
            [down?, up?].map(|then| if then.to_bits() == now.to_bits() { 0.0 } else { then - now });
        Ok(Influence { key, values: values.map(|it| it.as_f64().unwrap_or(value)), changes })
    };
    let mut ranking =
        numbers.into_par_iter().with_max_len(1).map(influence).collect::<Result<Vec<_>>>()?;
    ranking.sort_by(|a, b| b.size().total_cmp(&a.size()));
    Ok((now, ranking))
}
