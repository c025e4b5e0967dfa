use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Words that are pinned to the take. With no `at`, `when` or `peak`, they go with the playhead.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct CalloutEntry {
    /// In braces, `{max(speed)}` is a metric, `{speed}` a value at its tick, and `{length}` its line's.
    pub text: String,
    /// Pin it at this time.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub at: Option<f64>,
    /// Or pin it each time that this condition begins to hold.
    pub when: Option<String>,
    /// Or pin it where this value is greatest.
    pub peak: Option<String>,
    /// Leave out the take before this time.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub from: Option<f64>,
    /// Leave out the take after this time.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub to: Option<f64>,
    /// The position that it points at. Without it, the one that leaves the trail.
    pub channel: Option<String>,
    /// A fixed point to point at instead.
    #[schemars(extend("unit" = "m"))]
    pub place: Option<[f64; 3]>,
    /// Draws a dimension line straight up or down to this height.
    #[schemars(extend("unit" = "m"))]
    pub height_over: Option<f64>,
    /// Or draws one to this point.
    #[schemars(extend("unit" = "m"))]
    pub line_to: Option<[f64; 3]>,
    /// The name of the variant whose ghost it is about. Without it, the scene's own take.
    pub variant: Option<String>,
}
