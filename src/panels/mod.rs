//! The parts of the window round the viewport. They only read state and emit commands.

// A kind of field or channel that is added later must not be dropped here unseen.
#![warn(clippy::wildcard_enum_match_arm)]

pub mod code;
pub mod controls;
mod curve;
pub mod dialogs;
pub mod disk;
mod field;
pub mod files;
pub mod film;
pub mod import;
mod input_key;
pub mod inspector;
pub mod lab;
mod link;
pub mod menu;
mod mesh_objects;
mod outliner;
pub mod palette;
mod params;
mod picture_menu;
pub mod present;
mod presets;
mod scene_form;
pub mod scenes;
mod shortcuts;
mod skeleton;
pub mod steps;
pub mod timeline;
pub mod welcome;
