//! Levels, rigs and clips: bytes in, data out.
//!
//! Programs reach this crate through `quarterstep-sdk` and `quarterstep-sim`. What those two do not
//! re-export is hidden from these pages, and may change.

mod error;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod fit;
pub mod import;
mod loading;
pub mod mannequin;
#[doc(hidden)]
pub mod materials;
mod rig;
mod rig_cache;
mod skin;

pub use error::{Error, Result};
pub use loading::Loading;
pub use rig::Rig;
#[doc(hidden)]
pub use rig_cache::load_rig;
#[doc(hidden)]
pub use skin::Material;
pub use skin::Skin;
