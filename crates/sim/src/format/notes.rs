//! What a scene keeps for the lab: bookmarks, variants and ranges to tune in. None affects the take.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::view::StopView;

/// A moment or a range of the take, with a note. Each is a stop of the scene's tour.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Bookmark {
    /// What the timeline calls it.
    pub title: String,
    /// When it is.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub at: f64,
    /// When it ends, if it is a range.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub to: Option<f64>,
    /// What there is to say about it.
    #[schemars(extend("role" = "paragraph"))]
    pub note: String,
    /// How fast a tour plays the range. Without it, at full speed.
    #[schemars(range(min = 0.05, max = 8.0))]
    pub speed: Option<f64>,
    /// How a tour shows it.
    pub view: StopView,
}

/// The same scene with some values changed, which plays beside it as a ghost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Variant {
    /// What the legend calls it.
    pub name: String,
    /// Its changes, each as KEY=VALUE.
    pub set: Vec<String>,
}

impl Variant {
    /// `set` holds its changes, each as `KEY=VALUE`.
    pub fn new(name: &str, set: Vec<String>) -> Self {
        Self { name: name.to_owned(), set }
    }
}

/// A parameter that auto-tune may change, and how far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Freedom {
    /// The parameter, such as `walk.speed`.
    pub key: String,
    /// The least that it may become.
    pub min: f64,
    /// The greatest.
    pub max: f64,
}

impl Freedom {
    /// Lets `key` be anything from `min` to `max`.
    pub fn new(key: &str, min: f64, max: f64) -> Self {
        Self { key: key.to_owned(), min, max }
    }
}
