//! What a scene says should hold of its take.

mod callouts;
mod metric;
mod saved_test;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::DVec3;

use crate::format::Expectation;
use crate::history::Misread;
use crate::outcome::Outcome;
use crate::{ChannelKind, Error, Result, Scene};
pub use callouts::Callout;
pub(crate) use callouts::callouts;
use metric::ANY_FINDING;

/// The radius of a zone that gives none, in metres.
const WITHIN: f64 = 0.5;

/// How one `[[expect]]` entry came out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The entry's name, if it has one.
    pub name: Option<String>,
    /// The entry in words.
    pub claim: String,
    /// The metric, or the nearest that it came to a zone's middle. NaN if it has no value.
    pub value: f64,
    /// Whether it is within the bounds.
    pub passed: bool,
    /// Whether the scene marks it as known to fail.
    pub known_failure: bool,
    /// Whether passing means that a flaw is there, which the scene demonstrates.
    pub shows_flaw: bool,
    /// A zone's middle, in file coordinates, and its radius.
    pub zone: Option<(DVec3, f64)>,
    /// How far outside the bounds it is, from 0 to 1, on a scale that the bounds set.
    pub(crate) shortfall: f64,
}

/// Measures a take, and holds it to a scene's expectations.
pub(crate) struct Judge<'a> {
    pub outcome: Outcome<'a>,
    /// The take's own, or another.
    pub scene: &'a Scene,
}

impl Judge<'_> {
    pub fn check(&self) -> Result<Vec<Verdict>> {
        let judge = |(index, entry): (usize, &Expectation)| {
            let key = if entry.reach.is_some() { "reach" } else { "metric" };
            self.judge(entry)
                .map_err(|error| self.scene.error_at(&format!("expect.{index}.{key}"), error))
        };
        self.scene.common.expect.iter().enumerate().map(judge).collect()
    }

    pub fn measure(&self, metric: &str) -> Result<f64, Misread> {
        if metric.trim() == "passed" {
            return Ok(self.check()?.iter().all(|verdict| verdict.passed).into());
        }
        let Some(name) = metric.trim().strip_prefix("expect.") else {
            return metric::measure(self.outcome, metric, 0..=self.outcome.ticks);
        };
        let verdicts = self.check()?;
        let by_name = verdicts.iter().find(|verdict| verdict.name.as_deref() == Some(name));
        let found = by_name.or_else(|| verdicts.get(name.parse::<usize>().ok()?));
        let names = verdicts.iter().filter_map(|verdict| verdict.name.as_deref());
        Ok(found.ok_or_else(|| Error::unknown("expectation", name, names))?.value)
    }

    /// How near a position comes to a point.
    fn nearest(
        &self,
        name: &str,
        center: DVec3,
        ticks: RangeInclusive<usize>,
    ) -> Result<f64, Misread> {
        let positions =
            || self.outcome.channels().iter().filter(|it| it.kind == ChannelKind::Position);
        let Some(channel) = positions().find(|channel| channel.name == name) else {
            let error = Error::unknown("position", name, positions().map(|it| it.name.as_str()));
            return Err(Misread { error, may_be_absent: self.outcome.channels_may_be_absent() });
        };
        let written = ticks.filter(|&tick| channel.has_value(tick));
        Ok(written.map(|tick| channel.vector_at(tick).distance(center)).fold(f64::NAN, f64::min))
    }

    fn judge(&self, entry: &Expectation) -> Result<Verdict> {
        let own = self.outcome.scene;
        let first = entry.from.map_or(0, |from| own.tick_at(from));
        let last = entry.to.map_or(usize::MAX, |to| own.tick_at(to)).min(self.outcome.ticks);
        let zone = entry.reach.map(|center| (DVec3::from(center), entry.within.unwrap_or(WITHIN)));
        let (min, max) = zone.map_or((entry.min, entry.max), |(_, radius)| (None, Some(radius)));
        let (mut claim, measured) = match (entry.metric.as_deref(), zone) {
            (Some(metric), None) => {
                let claim = match (min, max) {
                    (Some(min), Some(max)) => format!("{min} <= {metric} <= {max}"),
                    (Some(min), None) => format!("{metric} >= {min}"),
                    (None, Some(max)) => format!("{metric} <= {max}"),
                    (None, None) => {
                        return Err(Error::new("the entry needs a `min`, a `max` or both"));
                    }
                };
                (claim, metric::measure(self.outcome, metric, first..=last))
            }
            (None, Some((center, radius))) if entry.min.or(entry.max).is_none() => {
                let name = entry.channel.as_deref().unwrap_or(own.system().trail);
                (
                    format!("{name} comes within {radius} m of {center}"),
                    self.nearest(name, center, first..=last),
                )
            }
            _ => {
                return Err(Error::new(
                    "the entry needs either a `metric` with bounds, or a zone to `reach`",
                ));
            }
        };
        claim.extend(entry.from.map(|from| format!(" from {from} s")));
        claim.extend(entry.to.map(|to| format!(" to {to} s")));

        // A channel that this take never wrote fails the entry, and does not refuse the scene,
        // since a slider may bring it back.
        let value = match measured {
            Ok(value) => value,
            Err(Misread { error, may_be_absent: true }) => {
                claim += &format!(" [not measured: {error}]");
                f64::NAN
            }
            Err(misread) => return Err(misread.error),
        };

        // A channel that holds 0.05 in `f32` meets a bound of 0.05.
        let past = |by: f64, bound: f64| {
            if by <= 0.0 || value as f32 == bound as f32 {
                0.0
            } else {
                by / (by + bound.abs().max(0.1))
            }
        };
        let outside = min.map_or(0.0, |min| past(min - value, min))
            + max.map_or(0.0, |max| past(value - max, max));
        // What would have happened after a stop is not known.
        let is_cut_short = self.outcome.has_stopped && last == self.outcome.ticks;
        let shortfall = if outside.is_nan() || is_cut_short { 1.0 } else { outside };
        Ok(Verdict {
            name: entry.name.clone(),
            claim,
            value,
            passed: shortfall == 0.0,
            known_failure: entry.known_failure,
            shows_flaw: entry.flaw.unwrap_or_else(|| needs_a_finding(entry)),
            zone,
            shortfall,
        })
    }

    pub fn telling_metrics(&self) -> Vec<String> {
        let mut metrics = Vec::new();
        for (index, entry) in self.scene.common.expect.iter().enumerate() {
            let is_plain = entry.name.is_none() && entry.from.or(entry.to).is_none();
            metrics.push(match &entry.metric {
                Some(metric) if is_plain => metric.clone(),
                _ => format!("expect.{}", entry.name.clone().unwrap_or(index.to_string())),
            });
        }
        metrics.push(format!("count({ANY_FINDING})"));
        for name in self.outcome.plots() {
            if self.outcome.history.channel(&name).is_some_and(|it| it.kind == ChannelKind::Number)
            {
                metrics.extend([format!("max({name})"), format!("mean({name})")]);
            }
        }
        let mut seen = BTreeSet::new();
        metrics.retain(|metric| seen.insert(metric.clone()));
        metrics
    }
}

fn needs_a_finding(entry: &Expectation) -> bool {
    entry.metric.as_deref().is_some_and(metric::is_count) && entry.min.is_some_and(|min| min > 0.0)
}
