use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Expectation {
    /// What it means. It also stands in for the entry's index in keys.
    pub name: Option<String>,
    /// Such as `max(speed)`, `count(oscillation)` or `first(feet.y > 2)`.
    pub metric: Option<String>,
    /// The least value that passes.
    pub min: Option<f64>,
    /// The greatest value that passes.
    pub max: Option<f64>,
    /// In place of a metric: the middle of a zone that must be entered.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub reach: Option<[f64; 3]>,
    /// The zone's radius. Without it, half a metre.
    #[schemars(range(min = 0.0, max = 1000.0))]
    #[schemars(extend("unit" = "m", "role" = "radius", "default" = 0.5))]
    pub within: Option<f64>,
    /// The position that must enter it. Without it, the one that leaves the trail.
    pub channel: Option<String>,
    /// Measure from this time on.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub from: Option<f64>,
    /// Measure up to this time.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub to: Option<f64>,
    /// Marks it as one that is known to fail. It still does.
    pub known_failure: bool,
    /// Whether it holds because of a flaw that the scene demonstrates. Without it, an entry that
    /// needs a finding does.
    pub flaw: Option<bool>,
}
