//! Quarterstep as a library: implement [`System`] for your own mechanic, hand it to [`App`], and it
//! has the window and every command.
//!
//! All of `quarterstep-sdk` is re-exported here, so this is the only dependency that you need.

mod cli;
mod designers_copy;
mod figures;
mod film;
mod home;
mod input;
mod launch;
mod listing;
mod model;
mod panels;
mod samples;
mod table;
#[cfg(test)]
mod test_systems;
mod theme;
mod viewport;
mod widgets;
mod window;

#[doc(hidden)]
pub use cli::main;
pub use launch::App;
pub use quarterstep_sdk::{
    Capabilities, ChannelEntry, ChannelValue, Context, Control, Description, Error, Layer, Mouse,
    Queries, Result, Saved, Start, System, Tick, Watched, character, explain, findings, glam,
    mechanics, prelude, schemars, serde, smart_default,
};
/// Scenes, takes and the lab, for testing a system with no window.
pub use quarterstep_sim as sim;
#[doc(hidden)]
pub use window::Headless;
