//! What the user drives with: a gamepad's state, and which key or button is which control.

pub mod bindings;
pub mod pad;
