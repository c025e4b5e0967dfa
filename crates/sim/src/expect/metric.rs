//! One number for a whole take, or for a part of one.

use std::ops::RangeInclusive;

use crate::Error;
use crate::history::Misread;
use crate::outcome::Outcome;

pub(super) const FUNCTIONS: [&str; 8] =
    ["min", "max", "mean", "rms", "final", "first", "seconds", "count"];
/// In `count`, this stands for every kind.
pub(super) const ANY_FINDING: &str = "findings";

/// The word before the bracket, such as `max`.
pub(super) fn function_of(metric: &str) -> &str {
    metric.split('(').next().unwrap_or_default().trim()
}

pub(super) fn is_count(metric: &str) -> bool {
    function_of(metric) == "count"
}

/// Gaps are passed over. It is NaN if no tick has a value.
pub(super) fn measure(
    outcome: Outcome,
    metric: &str,
    ticks: RangeInclusive<usize>,
) -> Result<f64, Misread> {
    let call = metric.trim().strip_suffix(')').and_then(|call| call.split_once('('));
    let (function, inside) = call.ok_or(Error::new("expected something like `max(speed)`"))?;
    let function = function.trim();
    if !FUNCTIONS.contains(&function) {
        return Err(Error::unknown("metric", function, FUNCTIONS).into());
    }
    if function == "count" {
        return count(outcome, inside.trim(), ticks);
    }
    let query = outcome.query(inside)?;
    let channels = outcome.channels();
    let clock = &outcome.scene.clock;
    let values = || ticks.clone().filter_map(|tick| query.at(channels, tick));
    let holding = || ticks.clone().filter(|&tick| query.holds(channels, tick));
    let mean = |sum: f64| sum / values().count() as f64;
    Ok(match function {
        _ if ticks.is_empty() => f64::NAN,
        "final" => query.at(channels, *ticks.end()).unwrap_or(f64::NAN),
        // `f64::min` and `max` skip NaN, which must not pass unseen.
        _ if values().any(f64::is_nan) => f64::NAN,
        "min" => values().fold(f64::NAN, f64::min),
        "max" => values().fold(f64::NAN, f64::max),
        "mean" => mean(values().sum()),
        "rms" => mean(values().map(|value| value * value).sum()).sqrt(),
        "first" => holding().next().map_or(f64::NAN, |tick| clock.seconds_at(tick)),
        _ => clock.total(holding()),
    })
}

fn count(outcome: Outcome, kind: &str, ticks: RangeInclusive<usize>) -> Result<f64, Misread> {
    let kinds = || outcome.scene.system().kinds_of_finding().chain([ANY_FINDING]);
    if kinds().all(|known| known != kind) {
        return Err(Error::unknown("kind of finding", kind, kinds()).into());
    }
    if kind != ANY_FINDING && !outcome.coverage().includes(kind) {
        let error = Error::new(format!("this take is not checked for `{kind}`"));
        return Err(Misread { error, may_be_absent: true });
    }
    if ticks.is_empty() {
        return Ok(f64::NAN);
    }
    let findings = outcome.history.findings.iter();
    let within = findings.filter(|it| it.tick <= *ticks.end() && it.last_tick >= *ticks.start());
    Ok(within.filter(|it| it.kind == kind || kind == ANY_FINDING).count() as f64)
}
