//! What the window shows and what can be asked of it, with nothing of how it is drawn.
//!
//! Panels and the viewport read a [`Session`] and emit [`Command`]s, which the window carries out.

mod coding;
mod command;
mod explainer;
mod ghosts;
mod inspection;
pub mod keys;
pub mod lab;
mod live;
pub mod order;
mod presets;
mod pulling;
mod review;
mod selection;
mod session;
mod simulation;
pub mod steps;
mod task;
mod tour;
pub mod transport;

pub use coding::{Broken, OpenFile};
pub use command::{Caught, CodeAction, Command, Linked, Shared, Side, Source, Tool};
pub use explainer::{Moment, Solids};
pub use ghosts::{Ghost, GhostAction, Origin};
pub use live::Live;
pub use presets::{Preset, PresetAction, PresetShelf};
pub use pulling::PullAction;
pub use session::Session;
pub use task::{Task, Wake};
