use serde::{Deserialize, Serialize};

/// A body of a system, as the detectors see it. They look for shaking and for pops in its position
/// and its directions.
///
/// Each channel that it names must have been written by the end of the first step. Write `None`
/// while one has no value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Watched {
    /// Its position's channel. A `*` stands for any text, so that one entry covers any number of
    /// bodies, whenever they appear.
    pub position: &'static str,
    /// The channels of its unit vectors.
    pub directions: Vec<&'static str>,
    /// If the level should stop it: how far above its position a point inside it is.
    pub solid: Option<f64>,
    /// When it jumps on purpose, as a search's condition.
    pub jumps: Option<&'static str>,
    /// The stick that should move it, and the condition under which it should.
    pub steered: Option<(&'static str, &'static str)>,
}

impl Watched {
    /// The body whose position is in this channel.
    pub fn at(position: &'static str) -> Self {
        Self { position, directions: Vec::new(), solid: None, jumps: None, steered: None }
    }

    /// Also watches these channels of unit vectors.
    #[must_use]
    pub fn with_directions(self, channels: &[&'static str]) -> Self {
        Self { directions: channels.to_vec(), ..self }
    }

    /// Also looks for tunnelling, along the path of the point `height` above its position.
    #[must_use]
    pub fn solid(self, height: f64) -> Self {
        Self { solid: Some(height), ..self }
    }

    /// Excuses the ticks on which a condition such as `respawned` holds.
    #[must_use]
    pub fn jumps_when(self, condition: &'static str) -> Self {
        Self { jumps: Some(condition), ..self }
    }

    /// Also looks for being stuck: not moving under the input `stick`, while a condition such as
    /// `mode == ground` holds.
    #[must_use]
    pub fn steered_by(self, stick: &'static str, condition: &'static str) -> Self {
        Self { steered: Some((stick, condition)), ..self }
    }
}
