//! The character as plain data: its parameters, its state and its events.
//!
//! The stages of a tick all read these, and so need not import each other for them.

pub(super) mod event;
pub(super) mod gait;
pub(super) mod magboots_event;
pub(super) mod magboots_params;
pub(super) mod mode_params;
pub(super) mod modes;
pub(super) mod params;
pub(super) mod state;
