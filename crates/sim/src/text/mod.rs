//! The TOML text of a scene or a preset: reading it, writing values, and editing it in place.

mod source;
mod splice;
mod toml_text;

pub(crate) use source::{Source, to_json};
pub(crate) use splice::Patch;
pub(crate) use toml_text::{assignments, inline, shortest};
