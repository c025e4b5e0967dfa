//! A scene as a tree of things that can be selected, added, copied and removed.

use glam::DVec3;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::edit::Edit;
use super::{Scene, rig};
use crate::fields::{Field, Kind, Role};
use crate::{Error, Result};

/// The list whose entries are zones, if they have a place to reach.
const CHECKS: &str = "expect";

/// The setup, a piece of the level, a part of one of them, or a zone to reach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// Such as `level.box.2`.
    pub key: String,
    /// What to call it, such as `box 2` or `box: crate`.
    pub label: String,
    /// The key of the object that it is part of.
    pub parent: Option<String>,
    /// The key of the outermost object that it is part of, or its own.
    pub owner: String,
}

type Visitor<'a> = &'a mut dyn FnMut(&Object, &Field, &Value);

fn visit_parts(table: &Field, values: &Value, key: &str, parent: Option<&Object>, visit: Visitor) {
    for field in table.fields().iter().filter(|field| field.holds_objects()) {
        let (key, value) = (format!("{key}.{}", field.name), &values[&field.name]);
        let mut object = |key: String, label: String, field: &Field, value: &Value| {
            let owner = parent.map_or(&key, |parent| &parent.owner).clone();
            let object =
                Object { key, label, parent: parent.map(|parent| parent.key.clone()), owner };
            visit(&object, field, value);
            visit_parts(field, value, &object.key, Some(&object), visit);
        };
        if let Kind::List(item) = &field.kind {
            let kind =
                if field.name == "stairs" { "stairs" } else { field.name.trim_end_matches('s') };
            for (index, value) in value.as_array().into_iter().flatten().enumerate() {
                let file = value["path"].as_str().and_then(|path| path.rsplit('/').next());
                let name = value["name"].as_str().filter(|name| !name.is_empty()).or(file);
                let label =
                    name.map_or(format!("{kind} {index}"), |name| format!("{kind}: {name}"));
                object(format!("{key}.{index}"), label, item, value);
            }
        } else if field.fields().iter().any(Field::is_place) {
            object(key, field.name.clone(), field, value);
        } else {
            visit_parts(field, value, &key, parent, visit);
        }
    }
}

fn millimetres(point: DVec3) -> Value {
    ((point * 1e3).round() / 1e3 + 0.0).to_array().to_vec().into()
}

/// A scene's objects.
pub(crate) struct ObjectTree<'a> {
    scene: &'a Scene,
}

impl<'a> ObjectTree<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        Self { scene }
    }

    pub fn visit(&self, visit: Visitor) {
        let (setup, values) = (self.scene.setup_in_use(), &self.scene.values["setup"]);
        let start = Object {
            key: "setup".into(),
            label: "start".into(),
            parent: None,
            owner: "setup".into(),
        };
        visit(&start, &setup, values);
        visit_parts(&setup, values, "setup", None, visit);
        if let Some(level) = self.scene.system().schema.field("level") {
            visit_parts(level, &self.scene.values["level"], "level", None, visit);
        }
        self.visit_zones(visit);
    }

    fn visit_zones(&self, visit: Visitor) {
        let checks = self.scene.values[CHECKS].as_array().into_iter().flatten().enumerate();
        for (index, check) in checks.filter(|(_, check)| !check["reach"].is_null()) {
            let key = format!("{CHECKS}.{index}");
            let Ok(field) = self.scene.field(&key) else { continue };
            let name = check["name"].as_str();
            let label = name.map_or(format!("zone {index}"), |name| format!("zone: {name}"));
            visit(&Object { owner: key.clone(), key, label, parent: None }, field, check);
        }
    }

    pub fn objects(&self) -> Vec<Object> {
        let mut objects = Vec::new();
        self.visit(&mut |object, _, _| objects.push(object.clone()));
        objects
    }

    pub fn addition(&self, list: &str, near: DVec3) -> Result<(Edit, String)> {
        let field = self.scene.field(list)?;
        let Kind::List(item) = &field.kind else {
            return Err(Error::new("this is not a list").at_key(list));
        };
        let items = self.scene.value(list).as_array().map_or(&[][..], Vec::as_slice);
        let new = match &item.kind {
            Kind::Table(_) if list == CHECKS => json!({ "reach": millimetres(near) }),
            Kind::Table(fields) => {
                let mut table = plain_table(fields, near);
                table.extend(rig::first_joints(self.scene, fields, items));
                Value::Object(table)
            }
            // A metre on from the last, where its handle can be told apart.
            Kind::Vector { len: 3, .. } => {
                let last = items.last().and_then(|last| DVec3::deserialize(last).ok());
                millimetres(last.map_or(near, |last| last + DVec3::X))
            }
            &Kind::Vector { len, .. } => vec![0; len].into(),
            Kind::Choice(choices) => choices.first().map(|it| it.name.as_str()).into(),
            _ => items.last().cloned().unwrap_or("".into()),
        };
        // A list that is left out may still have items by default, and they must stay.
        let unwritten = if self.scene.written(list).is_null() { items } else { &[] };
        let edit = Edit::append(list, unwritten.iter().cloned().chain([new]));
        Ok((edit, format!("{list}.{}", items.len())))
    }

    pub fn duplication(&self, key: &str) -> Result<(Edit, String)> {
        let lone = || Error::new("only an item of a list can be duplicated").at_key(key);
        let (list, index) = key.rsplit_once('.').ok_or_else(lone)?;
        let mut items = self.scene.written(list).as_array().cloned().ok_or_else(lone)?;
        let index: usize = index.parse().ok().filter(|&it| it < items.len()).ok_or_else(lone)?;
        if let Ok(point) = DVec3::deserialize(&items[index]) {
            let next = items.get(index + 1).and_then(|next| DVec3::deserialize(next).ok());
            let place = next.map_or(point + DVec3::X, |next| point.midpoint(next));
            items.insert(index + 1, millimetres(place));
            return Ok((Edit::set(list, items), format!("{list}.{}", index + 1)));
        }
        let mut copy = items[index].clone();
        if let Some(name) = copy["name"].as_str().filter(|name| !name.is_empty()) {
            let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
            let mut names = (2_u32..).map(|number| format!("{stem}{number}"));
            copy["name"] = names.find(|name| items.iter().all(|it| it["name"] != **name)).into();
        }
        let place = self.scene.field(key)?.fields().iter().find(|field| field.is_place());
        if let Some(field) = place.filter(|field| field.role != Some(Role::Offset))
            && let Ok(point) =
                DVec3::deserialize(self.scene.value(&format!("{key}.{}", field.name)))
        {
            copy[&field.name] = millimetres(point + DVec3::X);
        }
        Ok((Edit::append(list, [copy]), format!("{list}.{}", items.len())))
    }
}

/// What must be given, and where it is.
fn plain_table(fields: &[Field], near: DVec3) -> Map<String, Value> {
    let place = fields.iter().find(|field| field.role == Some(Role::Point));
    let place = place.and_then(|field| {
        let value = match (&field.kind, field.default.as_array()) {
            (Kind::List(_), Some(points)) if !points.is_empty() => {
                let points = points.iter().filter_map(|point| DVec3::deserialize(point).ok());
                points.map(|point| millimetres(near + point)).collect()
            }
            (Kind::List(_), _) => [near, near + 2.0 * DVec3::NEG_Z].map(millimetres).into(),
            _ if field.default.is_null() => return None,
            _ => millimetres(near),
        };
        Some((field.name.clone(), value))
    });
    let required = fields.iter().filter(|field| field.required);
    required.map(|field| (field.name.clone(), field.default.clone())).chain(place).collect()
}
