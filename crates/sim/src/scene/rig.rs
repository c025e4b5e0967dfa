//! The character that a scene names.

use quarterstep_assets::{Rig, load_rig};
use serde_json::{Map, Value};

use super::{Edit, Scene};
use crate::fields::{Field, Kind, Role};
use crate::format::FORMAT;
use crate::{Error, Result, SystemInfo};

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

/// The text of a scene in which `system` shows the rig in the file `name`, if it can.
pub(crate) fn scene_text(system: &SystemInfo, name: &str, rig: &Rig) -> Result<Option<String>> {
    let shown = system.guard(|| system.factory()?.scene_for_rig(name, rig)).map_err(Error::new)?;
    Ok(shown.map(|text| format!("format = {FORMAT}\nsystem = \"{}\"\n{text}", system.name)))
}

/// The values of every field with this role, in `field` or below it.
fn values_with<'a>(role: Role, field: &Field, value: &'a Value, found: &mut Vec<&'a Value>) {
    if field.role == Some(role) {
        found.push(value);
    } else if let Kind::List(item) = &field.kind {
        for value in value.as_array().into_iter().flatten() {
            values_with(role, item, value, found);
        }
    } else {
        for part in field.fields() {
            values_with(role, part, &value[&part.name], found);
        }
    }
}

/// What each of a field's joint fields names: one joint, or a chain.
fn named_joints<'a>(field: &Field, value: &'a Value) -> Vec<Vec<&'a str>> {
    let mut values = Vec::new();
    values_with(Role::Joint, field, value, &mut values);
    let names = |value: &'a Value| {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        items.iter().filter_map(Value::as_str).filter(|name| !name.is_empty()).collect()
    };
    values.into_iter().map(names).collect()
}

/// Joints for a new item of a list, so that it works as soon as it is added. `siblings` are the
/// items that are there.
pub(super) fn first_joints(
    scene: &Scene,
    fields: &[Field],
    siblings: &[Value],
) -> Map<String, Value> {
    let mut joints = Map::new();
    // An item that plays a motion is whole without joints, and one would change what it does.
    if fields.iter().any(|it| matches!(it.role, Some(Role::Motion | Role::MotionName))) {
        return joints;
    }
    let Some(Ok(outline)) = outline(scene) else { return joints };
    let setup = scene.setup_in_use();
    let chains = named_joints(&setup, &scene.values["setup"]);
    for field in fields.iter().filter(|field| field.role == Some(Role::Joint)) {
        let of_siblings = siblings.iter().flat_map(|it| named_joints(field, &it[&field.name]));
        let taken: Vec<&str> = of_siblings.flatten().collect();
        if let Kind::List(_) = field.kind {
            if let Some(chain) = free_chain(&outline, &taken) {
                joints.insert(field.name.clone(), chain.into());
            }
            continue;
        }
        // The middle of a chain comes first, since that is the knee or the elbow.
        let middles = chains.iter().filter(|it| it.len() > 2).map(|it| it[it.len() / 2]);
        let others = chains.iter().flatten().copied();
        let all = outline.joints.iter().map(|(name, _)| name.as_str());
        if let Some(name) = middles.chain(others).chain(all).find(|name| !taken.contains(name)) {
            joints.insert(field.name.clone(), name.into());
        }
    }
    joints
}

/// The first three joints in a row of which none is taken, and none but the last has a second child.
fn free_chain<'a>(outline: &'a Outline, taken: &[&str]) -> Option<Vec<&'a str>> {
    let joints = &outline.joints;
    let children = |at: usize| {
        let below = joints[at + 1..].iter().take_while(|it| it.1 > joints[at].1);
        below.filter(|it| it.1 == joints[at].1 + 1).count()
    };
    (0..joints.len().saturating_sub(2)).find_map(|first| {
        let names: Vec<&str> = joints[first..first + 3].iter().map(|it| it.0.as_str()).collect();
        let is_free = names.iter().all(|name| !taken.contains(name));
        let is_limb = children(first) == 1 && children(first + 1) == 1;
        if is_free && is_limb { Some(names) } else { None }
    })
}

impl Scene {
    /// The systems other than its own that can show its rig.
    #[doc(hidden)]
    pub fn other_systems_for_rig(&self) -> Vec<&'static SystemInfo> {
        let name = self.rig_name();
        let Ok(rig) = load_rig(&self.folder, name) else { return Vec::new() };
        let others = crate::systems().iter().filter(|it| it.name != self.system().name);
        others.filter(|it| matches!(scene_text(it, name, &rig), Ok(Some(_)))).collect()
    }

    fn rig_name(&self) -> &str {
        field(self).and_then(|it| self.values["setup"][&it.name].as_str()).unwrap_or_default()
    }

    /// A new scene beside this one, in which `system` shows the same rig.
    #[doc(hidden)]
    pub fn of_its_rig(&self, system: &SystemInfo) -> Result<Self> {
        let rig = load_rig(&self.folder, self.rig_name())?;
        let text = scene_text(system, self.rig_name(), &rig)?;
        let refusal = || Error::new(format!("{} cannot show this rig by itself", system.title));
        self.rewritten(text.ok_or_else(refusal)?, &self.code)
    }

    /// The edit that gives it the rig in the file `name`. If the setup names a joint that the rig
    /// lacks, it is replaced by the system's own for that rig, and the second result is true.
    #[doc(hidden)]
    pub fn rig_change(&self, name: &str) -> Result<(Edit, bool)> {
        let own = field(self).ok_or(Error::new("this system has no rig"))?;
        let plain = Edit::set(&format!("setup.{}", own.name), name);
        let rig = load_rig(&self.folder, name)?;
        let setup = self.setup_in_use();
        let named = named_joints(&setup, &self.values["setup"]);
        if named.iter().flatten().all(|joint| rig.joint(joint).is_ok()) {
            return Ok((plain, false));
        }
        let Some(text) = scene_text(self.system(), name, &rig)? else { return Ok((plain, false)) };
        let fitted = self.rewritten(text, &self.code)?;

        let mut edits = Vec::new();
        for field in setup.fields() {
            let key = format!("setup.{}", field.name);
            let value = fitted.written(&key).clone();
            if !self.written(&key).is_null() {
                edits.push(Edit::remove(&key));
            }
            edits.push(match value {
                Value::Array(items) if field.holds_objects() => Edit::append(&key, items),
                value => Edit::set(&key, value),
            });
        }
        Ok((Edit::all(edits), true))
    }
}
