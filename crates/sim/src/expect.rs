use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::take::NON_FINITE;
use crate::{Column, Error, Result, Take};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Expectation {
    /// Stands in for the entry's index in keys.
    pub name: Option<String>,
    /// `min`, `max`, `mean`, `rms` or `final` of a channel, or `count` of a kind of finding.
    pub metric: String,
    /// The least value that passes.
    pub min: Option<f64>,
    /// The greatest value that passes.
    pub max: Option<f64>,
    /// Measure from this time on.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub from: Option<f64>,
    /// Measure up to this time.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub to: Option<f64>,
}

/// How one `[[expect]]` entry came out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The entry in words.
    pub claim: String,
    /// The metric; NaN if the entry's times hold no tick of the take.
    pub value: f64,
    /// Whether it is within the bounds.
    pub passed: bool,
}

impl Take {
    /// Evaluates each of the scene's `[[expect]]` entries.
    pub fn check(&self) -> Result<Vec<Verdict>> {
        let entries = self.scene().common.expect.iter().enumerate();
        let located =
            |index, error| self.scene().error_at(&format!("expect.{index}.metric"), error);
        entries
            .map(|(index, entry)| self.judge(entry).map_err(|error| located(index, error)))
            .collect()
    }

    fn judge(&self, entry: &Expectation) -> Result<Verdict> {
        let mut claim = match (entry.min, entry.max) {
            (Some(min), Some(max)) => format!("{min} <= {} <= {max}", entry.metric),
            (Some(min), None) => format!("{} >= {min}", entry.metric),
            (None, Some(max)) => format!("{} <= {max}", entry.metric),
            (None, None) => return Err(Error::new("the entry needs a `min`, a `max` or both")),
        };
        claim.extend(entry.from.map(|from| format!(" from {from} s")));
        claim.extend(entry.to.map(|to| format!(" to {to} s")));

        let first = entry.from.map_or(0, |from| self.scene().tick_at(from));
        let last = entry.to.map_or(usize::MAX, |to| self.scene().tick_at(to)).min(self.ticks());
        let value = self.measure(&entry.metric, first, last)?;
        let passed =
            entry.min.is_none_or(|min| value >= min) && entry.max.is_none_or(|max| value <= max);
        Ok(Verdict { claim, value, passed })
    }

    fn measure(&self, metric: &str, first: usize, last: usize) -> Result<f64> {
        let call = metric.trim().strip_suffix(')').and_then(|call| call.split_once('('));
        let (function, name) =
            call.ok_or_else(|| Error::new("expected something like `max(speed)`"))?;
        let (function, name) = (function.trim(), name.trim());
        let value = if function == "count" {
            let kinds = || self.scene().system().findings.iter().copied().chain([NON_FINITE]);
            if kinds().all(|kind| kind != name) {
                return Err(Error::unknown("kind of finding", name, kinds()));
            }
            let findings = self.findings().iter();
            findings.filter(|f| f.kind == name && f.tick <= last && f.last_tick >= first).count()
                as f64
        } else {
            let unknown = || Error::unknown("channel", name, self.columns().map(Column::name));
            let column = self.column(name).ok_or_else(unknown)?;
            let values = || (first..=last).map(|tick| column.at(tick));
            let mean = |sum: f64| sum / values().count() as f64;
            match function {
                // `f64::min` and `max` skip NaN, which must not pass unseen.
                "min" | "max" if values().any(f64::is_nan) => f64::NAN,
                "min" => values().fold(f64::INFINITY, f64::min),
                "max" => values().fold(f64::NEG_INFINITY, f64::max),
                "mean" => mean(values().sum()),
                "rms" => mean(values().map(|value| value * value).sum()).sqrt(),
                "final" => column.at(last),
                _ => {
                    return Err(Error::unknown(
                        "metric",
                        function,
                        ["min", "max", "mean", "rms", "final", "count"],
                    ));
                }
            }
        };
        Ok(if first <= last { value } else { f64::NAN })
    }
}
