//! Hiding a mesh's objects, and leaving them out of collision, as an edit.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Edit, Scene};
use crate::level::{MeshObject, ObjectSwitch};

impl ObjectSwitch {
    /// The edit that sets it for some objects of the scene's mesh with this key. The scene then
    /// lists only those that differ from what their names imply.
    pub fn edit(self, scene: &Scene, key: &str, objects: &[&MeshObject], is_on: bool) -> Edit {
        let changed: BTreeSet<&str> = objects.iter().map(|object| &*object.name).collect();
        let edit_list = |(key, turns_on): (String, bool)| {
            let written = scene.written(&key).as_array().into_iter().flatten();
            let mut names: Vec<&str> = written.filter_map(Value::as_str).collect();
            names.retain(|name| !changed.contains(name));
            if turns_on == is_on {
                let unusual = objects.iter().filter(|object| self.is_usually_on(object) != is_on);
                names.extend(unusual.map(|object| &*object.name));
            }
            if names.is_empty() { Edit::remove(&key) } else { Edit::set(&key, names) }
        };
        Edit::all(self.keys(key).into_iter().zip([false, true]).map(edit_list))
    }
}
