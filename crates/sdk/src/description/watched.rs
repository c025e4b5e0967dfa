use serde::{Deserialize, Serialize};

/// A body of a system, as the detectors see it. They look for shaking and for pops in its position
/// and its directions, and the more that it declares, the more else they can tell.
///
/// The detectors that look at the ground take its shape from [`System::capsule`](crate::System::capsule).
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
    /// The position channel of its capsule's lowest point, if `position` is not that.
    #[serde(default)]
    pub feet: Option<&'static str>,
    /// The channel of the unit vector from its feet to its head, if that is not +Y.
    #[serde(default)]
    pub up: Option<&'static str>,
    /// When it is in the air, with nothing to hold it up.
    #[serde(default)]
    pub falls: Option<&'static str>,
    /// When it should keep its place on the ground under it.
    #[serde(default)]
    pub rides: Option<&'static str>,
    /// When its up should not rock.
    #[serde(default)]
    pub steady: Option<&'static str>,
    /// The channel of the velocity that it tries to walk at, and its step height, as a number or a
    /// channel.
    #[serde(default)]
    pub climbs: Option<(&'static str, &'static str)>,
    /// The position channels of its joints. A `*` stands for any text.
    #[serde(default)]
    pub joints: Vec<&'static str>,
    /// Whether it is only a joint, of no body.
    #[serde(default)]
    pub is_joint: bool,
}

impl Watched {
    /// The body whose position is in this channel.
    pub fn at(position: &'static str) -> Self {
        Self {
            position,
            directions: Vec::new(),
            solid: None,
            jumps: None,
            steered: None,
            feet: None,
            up: None,
            falls: None,
            rides: None,
            steady: None,
            climbs: None,
            joints: Vec::new(),
            is_joint: false,
        }
    }

    /// A joint of a figure that stays in one place. It is watched only for a `joint_pop`.
    pub fn joint(position: &'static str) -> Self {
        Self { is_joint: true, ..Self::at(position) }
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

    /// Names the position channel of its capsule's lowest point, if its position is not that.
    #[must_use]
    pub fn with_feet(self, channel: &'static str) -> Self {
        Self { feet: Some(channel), ..self }
    }

    /// Names the channel of the unit vector from its feet to its head, if that is not +Y.
    #[must_use]
    pub fn with_up(self, channel: &'static str) -> Self {
        Self { up: Some(channel), ..self }
    }

    /// Also looks for a `joint_pop` in these position channels. A `*` stands for any text.
    #[must_use]
    pub fn with_joints(self, channels: &[&'static str]) -> Self {
        Self { joints: channels.to_vec(), ..self }
    }

    /// Says when it is in the air with nothing to hold it up, such as `mode == air`. Resting on
    /// something then is `not_grounded`, and leaving the level behind is `fell_out`.
    ///
    /// Without this, `fell_out` is told from its speeding up downwards. Give `0` for a body that flies.
    #[must_use]
    pub fn falls_when(self, condition: &'static str) -> Self {
        Self { falls: Some(condition), ..self }
    }

    /// Also looks for `slipping` on a moving piece, while a condition such as `mode == ground`
    /// holds and its [stick](Self::steered_by), if it has one, is let go.
    #[must_use]
    pub fn rides_when(self, condition: &'static str) -> Self {
        Self { rides: Some(condition), ..self }
    }

    /// Also looks for a `wobble` of its [up](Self::with_up), while a condition holds and its
    /// [stick](Self::steered_by), if it has one, is held still.
    #[must_use]
    pub fn steady_when(self, condition: &'static str) -> Self {
        Self { steady: Some(condition), ..self }
    }

    /// Also looks for being `blocked_by_step`. `wanted` is the channel of the velocity that it tries
    /// to walk at, which is zero while it does not. `step_height` is a channel, or a number such as `0.3`.
    #[must_use]
    pub fn climbs_steps(self, wanted: &'static str, step_height: &'static str) -> Self {
        Self { climbs: Some((wanted, step_height)), ..self }
    }
}
