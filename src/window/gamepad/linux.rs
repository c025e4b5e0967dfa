//! Gamepads on Linux, straight from the kernel. Going through udev would need its headers to build.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use evdev::{AbsoluteAxisCode as Axis, KeyCode};
use glam::vec2;

use super::Device;
use crate::input::pad::{Button, Pad};

const BETWEEN_SEARCHES: Duration = Duration::from_secs(1);
const BUTTONS: [(KeyCode, Button); 7] = [
    (KeyCode::BTN_SOUTH, Button::South),
    (KeyCode::BTN_EAST, Button::East),
    (KeyCode::BTN_WEST, Button::West),
    (KeyCode::BTN_NORTH, Button::North),
    (KeyCode::BTN_TL, Button::LeftBumper),
    (KeyCode::BTN_TR, Button::RightBumper),
    (KeyCode::BTN_START, Button::Start),
];

#[derive(Default)]
pub struct Pads {
    open: Option<evdev::Device>,
    /// Opening every input device takes too long for a frame.
    search: Option<JoinHandle<Option<evdev::Device>>>,
    last_search: Option<Instant>,
}

fn find() -> Option<evdev::Device> {
    let is_pad = |it: &evdev::Device| {
        it.supported_keys().is_some_and(|keys| keys.contains(KeyCode::BTN_SOUTH))
    };
    evdev::enumerate().map(|(_, device)| device).find(is_pad)
}

fn state(device: &evdev::Device) -> std::io::Result<Pad> {
    let keys = device.get_key_state()?;
    let axes: Vec<_> = device.get_absinfo()?.collect();
    // From 0 to 1, whatever the pad's own range.
    let share = |axis: Axis| {
        let (_, info) =
            axes.iter().find(|(code, info)| *code == axis && info.maximum() > info.minimum())?;
        let least = info.minimum() as f32;
        Some((info.value() as f32 - least) / (info.maximum() as f32 - least))
    };
    let centred = |axis: Axis| share(axis).map_or(0.0, |share| 2.0 * share - 1.0);
    let key = |code: KeyCode| f32::from(keys.contains(code));
    // Some pads report the cross and the triggers as buttons.
    let cross_keys = vec2(
        key(KeyCode::BTN_DPAD_RIGHT) - key(KeyCode::BTN_DPAD_LEFT),
        key(KeyCode::BTN_DPAD_UP) - key(KeyCode::BTN_DPAD_DOWN),
    );
    Ok(Pad {
        name: device.name().unwrap_or("A gamepad").to_owned(),
        sticks: [
            vec2(centred(Axis::ABS_X), -centred(Axis::ABS_Y)),
            vec2(centred(Axis::ABS_RX), -centred(Axis::ABS_RY)),
        ],
        triggers: [
            share(Axis::ABS_Z).unwrap_or(key(KeyCode::BTN_TL2)),
            share(Axis::ABS_RZ).unwrap_or(key(KeyCode::BTN_TR2)),
        ],
        cross: cross_keys + vec2(centred(Axis::ABS_HAT0X), -centred(Axis::ABS_HAT0Y)),
        held: BUTTONS.iter().filter(|(code, _)| keys.contains(*code)).map(|it| it.1).collect(),
    })
}

impl Device for Pads {
    fn read(&mut self) -> Option<Pad> {
        if let Some(search) = self.search.take_if(|search| search.is_finished()) {
            self.open = search.join().unwrap_or(None);
        }
        if let Some(device) = &self.open {
            match state(device) {
                Ok(pad) => return Some(pad),
                // It has been unplugged.
                Err(_) => self.open = None,
            }
        }
        let is_due = self.last_search.is_none_or(|last| last.elapsed() >= BETWEEN_SEARCHES);
        if is_due && self.search.is_none() {
            self.last_search = Some(Instant::now());
            self.search = std::thread::Builder::new().spawn(find).ok();
        }
        None
    }
}
