//! The character that a scene names.

use quarterstep_assets::load_rig;

use super::Scene;
use crate::Result;
use crate::fields::{Field, Kind, Role};

/// What a scene's rig offers to pick from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// Each joint's name and depth in the tree. A joint is followed by its descendants.
    pub joints: Vec<(String, usize)>,
    /// The names of its clips and blend spaces.
    pub motions: Vec<String>,
    /// The names of its parts, which can be hidden.
    pub parts: Vec<String>,
}

/// The key of the setup that names the rig.
pub(super) fn field(scene: &Scene) -> Option<&Field> {
    scene.system().schema.field("setup")?.with_role(Role::Rig)
}

pub(super) fn outline(scene: &Scene) -> Option<Result<Outline>> {
    let name = scene.values["setup"][&field(scene)?.name].as_str().unwrap_or_default();
    Some(load_rig(&scene.folder, name).map(|rig| Outline {
        joints: rig.bones().map(|joint| (rig.name(joint).to_owned(), rig.depth(joint))).collect(),
        motions: rig.library.names().map(str::to_owned).collect(),
        parts: rig.parts().into_iter().map(str::to_owned).collect(),
    }))
}

pub(super) fn own_motions(scene: &Scene) -> Vec<&str> {
    let mut names = Vec::new();
    for list in scene.system().schema.field("setup").map_or(&[][..], Field::fields) {
        let Kind::List(item) = &list.kind else { continue };
        let Some(name) = item.with_role(Role::MotionName) else { continue };
        let items = scene.values["setup"][&list.name].as_array().into_iter().flatten();
        names.extend(items.filter_map(|item| item[&name.name].as_str()));
    }
    names
}
