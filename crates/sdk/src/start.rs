use std::any::type_name;
use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_assets::{Error, Result, Rig, load_rig};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::tick::Tick;

/// What a system is given to begin with.
///
/// A scene's places are in file coordinates. A system's are relative to [`Self::origin`], which
/// keeps `f32` precise in a level that is far from its file's origin.
#[derive(Debug)]
pub struct Start<'a> {
    /// The scene's `setup.position`, relative to the origin. Zero if the setup has no such key.
    pub position: Vec3,
    /// The point, in file coordinates, that the simulation measures from.
    pub origin: DVec3,
    /// Tick 0, for a system that must look at the level to have a first pose.
    pub tick: &'a Tick<'a>,
    pub(crate) folder: &'a Path,
    pub(crate) setup: &'a Value,
    pub(crate) setup_type: &'a str,
    pub(crate) saved: &'a Value,
    pub(crate) level: u64,
    pub(crate) saved_was_read: Cell<bool>,
}

impl Start<'_> {
    /// The scene's `[setup]`, as the type given to
    /// [`Description::set_setup`](crate::Description::set_setup).
    pub fn setup<T: DeserializeOwned>(&self) -> Result<T> {
        let wanted = type_name::<T>();
        if wanted != self.setup_type {
            let fix = format!("call `set_setup::<{wanted}>()` in `describe`");
            return Err(Error::new(format!(
                "the system reads a setup that it does not declare; {fix}"
            )));
        }
        T::deserialize(self.setup).map_err(|error| Error::new(error.to_string()).at_key("setup"))
    }

    /// The state that [`System::save`](crate::System::save) gave, if the scene starts from one.
    pub fn saved<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        self.saved_was_read.set(true);
        Option::deserialize(self.saved)
            .map_err(|error| Error::new(error.to_string()).at_key("start.state"))
    }

    /// A place of the setup, relative to the origin.
    pub fn local(&self, point: [f64; 3]) -> Vec3 {
        (DVec3::from(point) - self.origin).as_vec3()
    }

    /// The rig in a file that is named relative to the scene, or the mannequin for an empty name.
    pub fn rig(&self, file: &str) -> Result<Arc<Rig>> {
        load_rig(self.folder, file)
    }
}
