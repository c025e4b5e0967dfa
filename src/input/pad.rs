//! A gamepad, as it is at one moment, and what its sticks and buttons come to.

use glam::Vec2;
use quarterstep_sdk::mechanics::curve::Curve;
use serde::{Deserialize, Serialize};

/// By their places, since their letters differ from pad to pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    Start,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pad {
    pub name: String,
    /// The left and the right, each from -1 to 1, with up as +y.
    pub sticks: [Vec2; 2],
    /// The left and the right, each from 0 to 1.
    pub triggers: [f32; 2],
    pub cross: Vec2,
    pub held: Vec<Button>,
}

/// What of a pad can drive a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    LeftStickX,
    LeftStickY,
    RightStickX,
    RightStickY,
    Triggers,
    Bumpers,
    CrossX,
    CrossY,
    South,
    East,
    West,
    North,
    RightBumper,
    LeftBumper,
    RightTrigger,
    LeftTrigger,
}

/// The parts that go both ways, and those that are only pressed, each with its name.
pub const AXES: [(Part, &str); 8] = [
    (Part::LeftStickX, "Left stick, across"),
    (Part::LeftStickY, "Left stick, up"),
    (Part::RightStickX, "Right stick, across"),
    (Part::RightStickY, "Right stick, up"),
    (Part::Triggers, "Triggers"),
    (Part::Bumpers, "Bumpers"),
    (Part::CrossX, "D-pad, across"),
    (Part::CrossY, "D-pad, up"),
];
pub const BUTTONS: [(Part, &str); 8] = [
    (Part::South, "Bottom button"),
    (Part::East, "Right button"),
    (Part::West, "Left button"),
    (Part::North, "Top button"),
    (Part::RightBumper, "Right bumper"),
    (Part::LeftBumper, "Left bumper"),
    (Part::RightTrigger, "Right trigger"),
    (Part::LeftTrigger, "Left trigger"),
];

/// How a stick's push becomes a number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Feel {
    /// A push of less than this share is none.
    pub dead_zone: f32,
    /// For the rest of the push.
    pub response: Curve,
}

impl Default for Feel {
    fn default() -> Self {
        Self { dead_zone: 0.15, response: Curve::default() }
    }
}

impl Feel {
    pub const MOST_DEAD_ZONE: f32 = 0.6;

    /// The dead zone is round, so that a slight diagonal does not snap to an axis.
    fn stick(&self, raw: Vec2) -> Vec2 {
        let live = self.beyond_dead_zone(raw.length());
        if live == 0.0 {
            return Vec2::ZERO;
        }
        raw.normalize() * self.response.at(live)
    }

    /// It starts from 0 at the dead zone's edge, so that the slowest speeds can be reached.
    fn beyond_dead_zone(&self, push: f32) -> f32 {
        let dead_zone = self.dead_zone.clamp(0.0, Self::MOST_DEAD_ZONE);
        ((push - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
    }
}

impl Pad {
    /// From -1 to 1.
    pub fn read(&self, part: Part, feel: &Feel) -> f32 {
        let button = |button: Button| f32::from(self.held.contains(&button));
        let [left_trigger, right_trigger] = self.triggers.map(|push| feel.beyond_dead_zone(push));
        match part {
            Part::LeftStickX => feel.stick(self.sticks[0]).x,
            Part::LeftStickY => feel.stick(self.sticks[0]).y,
            Part::RightStickX => feel.stick(self.sticks[1]).x,
            Part::RightStickY => feel.stick(self.sticks[1]).y,
            Part::Triggers => right_trigger - left_trigger,
            Part::Bumpers => button(Button::RightBumper) - button(Button::LeftBumper),
            Part::CrossX => self.cross.x,
            Part::CrossY => self.cross.y,
            Part::South => button(Button::South),
            Part::East => button(Button::East),
            Part::West => button(Button::West),
            Part::North => button(Button::North),
            Part::RightBumper => button(Button::RightBumper),
            Part::LeftBumper => button(Button::LeftBumper),
            Part::RightTrigger => right_trigger,
            Part::LeftTrigger => left_trigger,
        }
    }
}
