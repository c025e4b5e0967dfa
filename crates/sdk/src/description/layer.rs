use serde::{Deserialize, Serialize};

use crate::explain::{self, Tone};

/// A group of shapes that is shown or hidden together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Layer {
    /// As written in `[view]`.
    pub name: &'static str,
    /// As shown in the legend.
    pub title: &'static str,
    /// How to read it.
    pub doc: &'static str,
    /// Its colour in the legend.
    pub tone: Tone,
    /// Whether it is shown at first.
    pub shown: bool,
}

impl Layer {
    /// The actor. A ghost is drawn from this layer alone.
    pub const FIGURE: Self = Self::shown(
        "figure",
        "Figure",
        Tone::White,
        "The character. It plays no part in collision.",
    );

    /// What [`Context::draw`](crate::Context::draw) and [`StepBuilder::shape`](explain::StepBuilder::shape) draw.
    pub const SHAPES: Self =
        Self::shown(explain::SHAPES, "Shapes", Tone::Orange, "What the mechanic draws.");

    /// The queries that are made through a [`Context`](crate::Context).
    pub const QUERIES: Self = Self::shown(
        "queries",
        "Casts: green hits",
        Tone::Green,
        "Every ray, sweep and overlap of this tick: green where it meets the level, and grey where it does not.",
    );

    /// Every system has this layer. The viewport draws it, from [`Description::trail`](crate::Description::trail).
    pub const TRAIL: Self = Self::shown(
        "trail",
        "Trail: past, future",
        Tone::White,
        "The path of the whole take: solid up to the playhead and dashed after it. Click it to go there.",
    );

    /// A layer that is shown at first.
    pub const fn shown(
        name: &'static str,
        title: &'static str,
        tone: Tone,
        doc: &'static str,
    ) -> Self {
        Self { name, title, doc, tone, shown: true }
    }

    /// A layer that waits until it is switched on in the legend.
    pub const fn hidden(
        name: &'static str,
        title: &'static str,
        tone: Tone,
        doc: &'static str,
    ) -> Self {
        Self { name, title, doc, tone, shown: false }
    }
}
