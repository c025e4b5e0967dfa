//! Quarterstep without a window. A take is a pure function of scene, parameters and input.
//!
//! A [`Document`] is a scene file being edited, a [`Scene`] is what it says, and a [`Take`] is the
//! result of simulating it. Any tick of a take opens into an [`Explanation`](explain::Explanation).
//!
//! ```
//! use quarterstep_sim::{Document, Edit, Take};
//!
//! let text = "format = 1\nsystem = 'locomotion'\nduration = 1\n\
//!     [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [20, 1, 20]\n\
//!     [[input]]\nat = 0\nmove = [0, 1]\n";
//! let mut document = Document::from_text("example", text)?;
//! document.apply(Edit::set("walk.speed", 2.0))?;
//! let take = Take::simulate(document.scene())?;
//! let z = take.column("feet.z").map(|column| column.at(take.ticks()));
//! assert!(z.is_some_and(|z| (z + 2.0).abs() < 0.001));
//! # Ok::<(), quarterstep_sim::Error>(())
//! ```

mod clock;
#[doc(hidden)]
pub mod code;
mod detectors;
mod document;
mod expect;
pub mod export;
mod fields;
mod finding;
mod format;
#[doc(hidden)]
pub mod game;
mod history;
pub mod lab;
mod level;
mod level_file;
#[doc(hidden)]
pub mod link;
mod outcome;
pub mod output;
mod scene;
mod system;
mod take;
mod text;

#[doc(inline)]
pub use code::trust;
pub use document::Document;
pub use expect::{Callout, Verdict};
pub use finding::Finding;
pub use format::{Bookmark, Freedom, StopView, Variant, View};
pub use history::{Channel, ChannelKind, Column};
pub use level::{Body, Drawn, Level, MeshObject, ObjectSwitch};
pub use level_file::{Fit, LevelFile};
pub use output::write_atomically;
pub use quarterstep_assets::{Error, Loading, Result};
pub use quarterstep_sdk::host::{InputInfo, InputKind};
use quarterstep_sdk::intern;
pub use quarterstep_sdk::{Control, Layer, Mouse, explain};
pub use scene::{Edit, Handle, Object, Outline, Scene, Sent};
pub use system::{SystemInfo, register, system, systems};
pub use take::{Recording, Simulator, Take};

/// Reads OBJ, glTF, GLB, FBX and BVH files.
pub mod import {
    pub use quarterstep_assets::import::{Clip, Model, Section, load, sidecars};
    #[doc(hidden)]
    pub use quarterstep_assets::materials;
}

/// What may stand in a scene file. Validation, sliders, the inspector and `params` all read this.
///
/// A field is declared once, on a Rust struct, and arrives here through its JSON Schema. Besides
/// the standard keywords these are understood: `unit`; `only_with`, the choices of a sibling with
/// which the field matters; and `role`, a [`Role`](schema::Role) in snake case.
pub mod schema {
    pub use serde_json::Value;

    #[doc(hidden)]
    pub use crate::fields::MOST_CURVE_KEYS;
    pub use crate::fields::{Choice, Field, Kind, Range, Role};
    pub use crate::system::json_schema;
}
