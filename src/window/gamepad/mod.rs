//! Reads the first gamepad that is plugged in.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod others;

use crate::input::pad::Pad;

/// Where a pad's state comes from.
pub trait Device {
    /// It never waits. `None` means that no pad is plugged in just now.
    fn read(&mut self) -> Option<Pad>;
}

/// The machine's own pads. Nothing is opened until the first read.
pub fn plugged_in() -> Box<dyn Device> {
    #[cfg(target_os = "linux")]
    return Box::new(linux::Pads::default());
    #[cfg(not(target_os = "linux"))]
    return Box::new(others::Pads::default());
}
