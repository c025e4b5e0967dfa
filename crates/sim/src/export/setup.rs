//! The setup's objects, such as magnets and IK chains, as JSON in an engine's units and axes.

use glam::{DMat3, DQuat, DVec3};
use quarterstep_mechanics::math::rotation_matrix;
use serde::Deserialize;
use serde_json::{Value, json};

use super::text::rounded;
use super::{Axes, Engine};
use crate::Scene;
use crate::fields::{Field, Kind, Role};

#[derive(Clone, Copy)]
struct Conversion {
    engine: Engine,
    axes: Axes,
}

/// Its name and text, unless the system has no setup.
pub(super) fn file(scene: &Scene, engine: Engine, axes: Axes) -> Option<(String, String)> {
    let field = scene.field("setup").ok().filter(|it| !it.fields().is_empty())?;
    let setup = Conversion { engine, axes }.value(field, field.role, scene.written("setup"));
    Some((format!("{}_setup.json", scene.system().name), format!("{setup:#}\n")))
}

impl Conversion {
    /// What is not written gets its default. The items of a list have the list's `role`.
    fn value(self, field: &Field, role: Option<Role>, written: &Value) -> Value {
        let value = if written.is_null() { &field.default } else { written };
        match &field.kind {
            Kind::Table(fields) => {
                let member =
                    |it: &Field| (it.name.clone(), self.value(it, it.role, &value[&it.name]));
                fields.iter().map(member).filter(|(_, value)| !value.is_null()).collect()
            }
            Kind::List(item) => {
                let mut item = Field::clone(item);
                if item.unit.is_empty() {
                    item.unit.clone_from(&field.unit);
                }
                let items = value.as_array().into_iter().flatten();
                items.map(|it| self.value(&item, item.role.or(role), it)).collect()
            }
            Kind::Vector { .. } => match DVec3::deserialize(value) {
                Ok(vector) => self.vector(vector, role, &field.unit),
                Err(_) => self.numbers(value, &field.unit),
            },
            Kind::Number(range) if !range.whole => self.numbers(value, &field.unit),
            Kind::Curve(_) => super::curve::scaled(value, self.engine.scale(&field.unit)),
            Kind::Number(_) | Kind::Flag | Kind::Choice(_) | Kind::Text | Kind::Opaque => {
                value.clone()
            }
        }
    }

    fn numbers(self, value: &Value, unit: &str) -> Value {
        if let Some(items) = value.as_array() {
            return items.iter().map(|item| self.numbers(item, unit)).collect();
        }
        value.as_f64().map(|number| rounded(number * self.engine.scale(unit))).into()
    }

    fn vector(self, vector: DVec3, role: Option<Role>, unit: &str) -> Value {
        let [world, body] = [self.axes, Axes::Actor].map(|axes| self.engine.axes(axes));
        if role == Some(Role::Rotation) {
            let ours = DQuat::from_mat3(&rotation_matrix(vector.to_array()));
            let turn = self.engine.rotation_from_ours(ours, self.axes);
            let [x, y, z, w] = turn.to_array().map(rounded);
            return json!({ "x": x, "y": y, "z": z, "w": w });
        }
        let is_spatial =
            [Role::Point, Role::Target, Role::Direction, Role::Bearing].map(Some).contains(&role);
        let into_engine = match role {
            // These two are along their object's own axes.
            Some(Role::Size) => body.abs(),
            Some(Role::Offset) => body,
            // In mirrored axes, the same turn is about the opposite direction.
            Some(Role::Axis) => world * world.determinant(),
            _ if is_spatial || ["m", "m/s", "m/s^2"].contains(&unit) => world,
            _ => DMat3::IDENTITY,
        };
        let [x, y, z] = (into_engine * vector * self.engine.scale(unit)).to_array().map(rounded);
        json!({ "x": x, "y": y, "z": z })
    }
}
