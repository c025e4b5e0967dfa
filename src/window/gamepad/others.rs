//! Gamepads on Windows and macOS.

use gilrs::{Axis, Button as Own, Gilrs};
use glam::vec2;

use super::Device;
use crate::input::pad::{Button, Pad};

const BUTTONS: [(Own, Button); 7] = [
    (Own::South, Button::South),
    (Own::East, Button::East),
    (Own::West, Button::West),
    (Own::North, Button::North),
    (Own::LeftTrigger, Button::LeftBumper),
    (Own::RightTrigger, Button::RightBumper),
    (Own::Start, Button::Start),
];

/// The inner `None` is a machine that has no support for pads.
#[derive(Default)]
pub struct Pads(Option<Option<Gilrs>>);

impl Device for Pads {
    fn read(&mut self) -> Option<Pad> {
        // Its own filters would add a dead zone before ours.
        let open = || gilrs::GilrsBuilder::new().with_default_filters(false).build().ok();
        let gilrs = self.0.get_or_insert_with(open).as_mut()?;
        // Taking the events is what updates the state, and finds a pad that has been plugged in.
        while gilrs.next_event().is_some() {}
        let (_, pad) = gilrs.gamepads().next()?;
        let push = |button: Own| pad.button_data(button).map_or(0.0, |data| data.value());
        let cross_keys = vec2(
            push(Own::DPadRight) - push(Own::DPadLeft),
            push(Own::DPadUp) - push(Own::DPadDown),
        );
        Some(Pad {
            name: pad.name().to_owned(),
            sticks: [
                vec2(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY)),
                vec2(pad.value(Axis::RightStickX), pad.value(Axis::RightStickY)),
            ],
            triggers: [push(Own::LeftTrigger2), push(Own::RightTrigger2)],
            cross: cross_keys + vec2(pad.value(Axis::DPadX), pad.value(Axis::DPadY)),
            held: BUTTONS.iter().filter(|(own, _)| pad.is_pressed(*own)).map(|it| it.1).collect(),
        })
    }
}
