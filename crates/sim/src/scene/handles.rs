//! What can be moved, turned and scaled in the viewport, and the edits that do it.

use glam::{DQuat, DVec3, EulerRot, Quat};
use serde::Deserialize;
use serde_json::Value;

use quarterstep_mechanics::math::rotation_matrix;
use quarterstep_sdk::explain::{Explanation, Frame};

use super::edit::Edit;
use super::objects::ObjectTree;
use crate::fields::{Field, Kind, Range, Role};

/// How far from its point a direction's handle sits.
const DIRECTION_REACH: f64 = 1.0;

/// A point of the level or the setup that can be dragged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Handle {
    /// The key that it edits.
    pub key: String,
    /// The key of the [`Object`](super::Object) that it belongs to.
    pub object: String,
    /// The [owner](super::Object::owner) of that object.
    pub owner: String,
    /// Where it is, in file coordinates.
    pub position: DVec3,
    /// The object's own axes, along which it scales.
    pub axes: Quat,
    /// For a direction, the point that it is drawn from.
    pub anchor: Option<DVec3>,
    /// Whether it is shown even while the scene is not being edited.
    pub is_target: bool,
    frame: Frame,
    /// The key of its object's rotation, and that rotation.
    rotation: Option<(String, DQuat)>,
    directions: Vec<(String, DVec3)>,
    sizes: Vec<Size>,
}

/// A value that grows with its object.
#[derive(Clone, Debug, PartialEq)]
struct Size {
    key: String,
    /// Each of its numbers, and the axes that stretch it.
    numbers: Vec<(f64, Vec<usize>)>,
    range: Range,
    is_length: bool,
}

fn rounded(vector: DVec3, steps: f64) -> Vec<f64> {
    ((vector * steps).round() / steps + 0.0).to_array().to_vec()
}

/// Of the two sets of angles that give a rotation, the smaller: a half turn about Y stays one.
fn degrees(rotation: DQuat) -> DVec3 {
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    let first = DVec3::new(x, y, z).map(f64::to_degrees);
    let second = DVec3::new(first.x + 180.0, 180.0 - first.y, first.z + 180.0)
        .map(|angle| (angle + 180.0).rem_euclid(360.0) - 180.0);
    if second.abs().element_sum() < first.abs().element_sum() - 1e-6 { second } else { first }
}

impl Handle {
    /// The edit that moves it to `position`, rounded to the millimetre.
    pub fn dragged_to(&self, position: DVec3) -> Edit {
        let vector = self.anchor.map_or(position - self.frame.origin, |anchor| {
            (position - anchor).normalize_or(DVec3::Y)
        });
        Edit::set(&self.key, rounded(self.frame.rotation.conjugate() * vector, 1e3))
    }

    /// Whether its object has a rotation or a direction.
    pub fn can_turn(&self) -> bool {
        self.rotation.is_some() || !self.directions.is_empty()
    }

    /// The edit that turns its object about an axis of the level.
    pub fn turned(&self, axis: DVec3, degrees_turned: f64) -> Edit {
        let axis = self.frame.rotation.conjugate() * axis;
        let turn = DQuat::from_axis_angle(axis, degrees_turned.to_radians());
        let rotation = self
            .rotation
            .as_ref()
            .map(|(key, rotation)| Edit::set(key, rounded(degrees(turn * *rotation), 1e2)));
        let moved = self.directions.iter().filter(|(_, it)| it.cross(axis).length() > 1e-6);
        Edit::all(moved.map(|(key, it)| Edit::set(key, rounded(turn * *it, 1e3))).chain(rotation))
    }

    /// Whether its object has a size.
    pub fn can_scale(&self) -> bool {
        !self.sizes.is_empty()
    }

    /// The edit that stretches its object along one of [`Self::axes`], or along all. With a
    /// `grid`, lengths become multiples of it.
    pub fn scaled(&self, axis: Option<usize>, factor: f64, grid: Option<f64>) -> Edit {
        Edit::all(self.sizes.iter().filter_map(|size| {
            let stretches = |axes: &[usize]| axis.is_none_or(|axis| axes.contains(&axis));
            let grown = |(number, axes): &(f64, Vec<usize>)| {
                let grown = match grid.filter(|_| size.is_length) {
                    _ if !stretches(axes) => return *number,
                    Some(grid) => (number * factor / grid).round().max(1.0) * grid,
                    None => number * factor,
                };
                let steps = if size.is_length { 1e3 } else { 1e5 };
                ((grown * steps).round() / steps).clamp(size.range.min, size.range.max)
            };
            size.numbers.iter().any(|(_, axes)| stretches(axes)).then(|| match &size.numbers[..] {
                [one] => Edit::set(&size.key, grown(one)),
                many => Edit::set(&size.key, many.iter().map(grown).collect::<Vec<_>>()),
            })
        }))
    }
}

pub(super) fn of(objects: &ObjectTree, explanation: &Explanation) -> Vec<Handle> {
    let mut handles = Vec::new();
    objects.visit(&mut |object, field, values| {
        let frame = explanation.frame_of(&object.key);
        let bare = |key: String, local: DVec3| {
            let frame = frame.unwrap_or_default();
            Handle {
                key,
                object: object.key.clone(),
                owner: object.owner.clone(),
                position: frame.origin + frame.rotation * local,
                axes: frame.rotation.as_quat(),
                anchor: None,
                is_target: false,
                frame,
                rotation: None,
                directions: Vec::new(),
                sizes: Vec::new(),
            }
        };
        if let Ok(point) = DVec3::deserialize(values) {
            return handles.push(bare(object.key.clone(), point));
        }
        let key = |part: &Field| format!("{}.{}", object.key, part.name);
        let vector = |part: &Field| DVec3::deserialize(value_of(part, values)).ok();
        let mut points = field
            .fields()
            .iter()
            .filter(|part| part.is_place() && (part.role != Some(Role::Offset) || frame.is_some()));
        let Some((point, at)) = points.find_map(|part| Some((part, vector(part)?))) else {
            return;
        };
        let mut handle = bare(key(point), at);
        handle.is_target = point.role == Some(Role::Target);
        if let Some(part) = field.with_role(Role::Rotation)
            && let Some(angles) = vector(part)
        {
            let rotation = DQuat::from_mat3(&rotation_matrix(angles.into()));
            handle.rotation = Some((key(part), rotation));
            handle.axes *= rotation.as_quat();
        }
        handle.sizes = sizes(field, values, &object.key);
        for part in field.fields().iter().filter(|part| part.role == Some(Role::Direction)) {
            let direction = vector(part).map(DVec3::normalize_or_zero);
            handle.directions.push((key(part), direction.unwrap_or(DVec3::NEG_Z)));
            handles.extend(direction.map(|direction| Handle {
                anchor: Some(handle.position),
                ..bare(key(part), at + direction * DIRECTION_REACH)
            }));
        }
        handles.push(handle);
        // A further target, such as a chain's pole, is not carried with its object.
        for part in points.filter(|part| part.role == Some(Role::Target)) {
            handles.extend(vector(part).map(|position| Handle {
                position,
                is_target: true,
                frame: Frame::default(),
                ..bare(key(part), position)
            }));
        }
    });
    handles
}

fn value_of<'a>(field: &'a Field, table: &'a Value) -> &'a Value {
    Some(&table[&field.name]).filter(|value| !value.is_null()).unwrap_or(&field.default)
}

/// A radius takes the axes that a height or a length leaves.
fn sizes(table: &Field, values: &Value, key: &str) -> Vec<Size> {
    let taken = [(Role::Height, 1), (Role::Length, 2)]
        .map(|(role, axis)| table.with_role(role).map(|_| axis));
    let size = |field: &Field| {
        let value = value_of(field, values);
        let one = |axes: Vec<usize>| Some(vec![(value.as_f64()?, axes)]);
        let numbers = match (field.role?, &field.kind) {
            (Role::Size, &Kind::Vector { len, .. }) => {
                (0..len).map(|axis| Some((value[axis].as_f64()?, vec![axis]))).collect()
            }
            (Role::Height, _) => one(vec![1]),
            (Role::Length, _) => one(vec![2]),
            (Role::Radius, _) => one((0..3).filter(|&axis| !taken.contains(&Some(axis))).collect()),
            (Role::Scale, _) => one(vec![0, 1, 2]),
            _ => None,
        }?;
        let (Kind::Number(range) | Kind::Vector { range, .. }) = field.kind else { return None };
        let key = format!("{key}.{}", field.name);
        Some(Size { key, numbers, range, is_length: field.unit == "m" })
    };
    table.fields().iter().filter_map(size).collect()
}
