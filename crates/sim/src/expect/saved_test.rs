//! "Save as test": the expectations that hold a scene to its present take.

use serde_json::{Value, json};

use super::metric::{self, ANY_FINDING};
use super::{Judge, Verdict};
use crate::format::Expectation;
use crate::{ChannelKind, Edit, Error, Result};

/// How near a saved test must end to where its take did, in metres.
const SAME_PLACE: f64 = 0.05;
/// How far a pinned metric may move, as a share of its value, ...
const SAME_VALUE: f64 = 0.02;
/// ... or at least by this much, so that rounding does not fail one that is zero.
const LEAST_SLACK: f64 = 0.001;

fn no_finding(kind: &str) -> Value {
    json!({ "name": format!("no {kind}"), "metric": format!("count({kind})"), "max": 0 })
}

/// An entry with only the keys that it needs.
fn written(entry: &Expectation) -> Value {
    let mut value = json!(entry);
    if let Some(keys) = value.as_object_mut() {
        keys.retain(|_, given| !given.is_null() && *given != false);
    }
    value
}

impl Judge<'_> {
    pub fn metrics_to_pin(&self) -> Vec<String> {
        if !self.outcome.history.findings.is_empty() {
            return Vec::new();
        }
        let mut metrics = Vec::new();
        for (index, entry) in self.scene.common.expect.iter().enumerate() {
            let Some(metric) = entry.metric.as_ref().filter(|it| !metric::is_count(it)) else {
                continue;
            };
            if entry.from.or(entry.to).is_none() {
                metrics.push(metric.clone());
            } else {
                metrics.push(format!("expect.{}", entry.name.clone().unwrap_or(index.to_string())));
            }
        }
        for name in self.outcome.plots() {
            if self.outcome.history.channel(&name).is_some_and(|it| it.kind == ChannelKind::Number)
            {
                metrics.push(format!("max({name})"));
            }
        }
        let mut distinct = Vec::new();
        for metric in metrics {
            if !distinct.contains(&metric) && self.measure(&metric).is_ok_and(f64::is_finite) {
                distinct.push(metric);
            }
        }
        distinct
    }

    pub fn as_test(&self, metrics: &[String]) -> Result<Edit> {
        let mut kinds: Vec<_> = self.outcome.history.findings.iter().map(|it| it.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let mut entries: Vec<_> = kinds.iter().map(|kind| no_finding(kind)).collect();
        if kinds.is_empty() {
            entries.push(no_finding(ANY_FINDING));
            entries.extend(self.end_point());
        }
        for metric in metrics {
            let pin = self.pin(metric).map_err(|error| error.in_source(metric))?;
            let is_there = |old: &Expectation| written(old) == pin;
            if !entries.contains(&pin) && !self.scene.common.expect.iter().any(is_there) {
                entries.push(pin);
            }
        }

        let is_outdated = |verdict: &Verdict| {
            let wants_a_finding =
                kinds.iter().any(|kind| verdict.claim.contains(&format!("count({kind})")));
            let is_replaced = verdict
                .name
                .as_ref()
                .is_some_and(|name| entries.iter().any(|it| it["name"] == *name));
            !verdict.passed || verdict.shows_flaw || wants_a_finding || is_replaced
        };
        let verdicts = self.check()?;
        let outdated = (0..verdicts.len()).filter(|&index| is_outdated(&verdicts[index]));
        let removal = Edit::remove_items("expect", outdated);
        Ok(Edit::all([removal, Edit::append("expect", entries), Edit::remove("variant")]))
    }

    fn end_point(&self) -> Option<Value> {
        let last = self.outcome.ticks;
        let trail = self.outcome.trail().filter(|trail| trail.has_value(last))?;
        let end = (trail.vector_at(last) * 1e3).round() / 1e3 + 0.0;
        let from = self.scene.time_of(last);
        Some(
            json!({ "name": "ends in the same place", "reach": end, "within": SAME_PLACE, "from": from }),
        )
    }

    /// The entry that holds a metric near its present value.
    fn pin(&self, metric: &str) -> Result<Value> {
        let metric = metric.trim();
        if metric == "passed" {
            return Err(Error::new("it needs no pin, since the checks that pass are kept"));
        }
        let value = self.measure(metric).map_err(|misread| misread.error)?;
        if !value.is_finite() {
            return Err(Error::new("it has no value in this take, so it cannot be pinned"));
        }
        // `expect.NAME` is that entry's own metric or zone, over its own span.
        let plain = Expectation { metric: Some(metric.to_owned()), ..Expectation::default() };
        let source =
            metric.strip_prefix("expect.").and_then(|key| self.entry(key)).unwrap_or(&plain);

        let slack = match source.metric.as_deref().map(metric::function_of) {
            Some("count") => 0.0,
            // A time is a whole number of ticks.
            Some("first" | "seconds") => (SAME_VALUE * value).max(1.5 * self.scene.time_of(1)),
            _ => (SAME_VALUE * value.abs()).max(LEAST_SLACK),
        };
        let [min, max] = [value - slack, value + slack].map(|end| rounded(end, slack));
        let unnamed =
            Expectation { name: None, known_failure: false, flaw: None, ..source.clone() };
        if source.reach.is_some() {
            return Ok(written(&Expectation { within: Some(max), ..unnamed }));
        }
        Ok(written(&Expectation { min: Some(min), max: Some(max), ..unnamed }))
    }

    /// By its name or its index.
    fn entry(&self, key: &str) -> Option<&Expectation> {
        let entries = &self.scene.common.expect;
        let by_name = entries.iter().find(|entry| entry.name.as_deref() == Some(key));
        by_name.or_else(|| entries.get(key.parse::<usize>().ok()?))
    }
}

/// With no more decimals than the slack calls for.
fn rounded(bound: f64, slack: f64) -> f64 {
    let decimals = (1.0 - libm::log10(slack).floor()).clamp(0.0, 9.0);
    let scale = libm::pow(10.0, decimals);
    (bound * scale).round() / scale + 0.0
}
