//! The systems that this program has, each checked and turned into data.

mod declaration;
mod guard;
mod guests;
mod info;
mod inputs;
mod json;
mod registry;
mod starter;

pub(crate) use guard::{catch_panic, our_bug};
pub(crate) use guests::guest_system;
pub use info::SystemInfo;
pub use json::json_schema;
pub(crate) use registry::system_for_bare_levels;
pub use registry::{register, system, systems};
