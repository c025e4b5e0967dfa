//! The parameters, the setup and the input, as tables that a script cannot change.

use glam::{DVec3, Vec3};
use mlua::{IntoLua, Lua, Table, Value};
use quarterstep_mechanics::curve::Curve;
use quarterstep_sdk::Error;
use quarterstep_sdk::host::{Held, InputKind};
use serde::Deserialize;
use serde_json::Value as Json;

use super::args::{Args, vector};
use super::native;
use crate::declaration::{Field, Kind};

/// What a scene says of some fields, with defaults for the rest. `origin` is the level's.
pub fn table_of(lua: &Lua, fields: &[Field], written: &Json, origin: DVec3) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    for field in fields {
        table.raw_set(field.name.as_str(), value_of(lua, field, &written[&field.name], origin)?)?;
    }
    seal(lua, table)
}

fn value_of(lua: &Lua, field: &Field, written: &Json, origin: DVec3) -> mlua::Result<Value> {
    let default = field.default();
    let value = if written.is_null() { &default } else { written };
    match &field.kind {
        Kind::Number(..) | Kind::Whole(..) => Ok(Value::Number(value.as_f64().unwrap_or_default())),
        Kind::Switch(_) => Ok(Value::Boolean(*value == true)),
        Kind::Choice(..) | Kind::Text(_) => value.as_str().unwrap_or_default().into_lua(lua),
        Kind::Vector(..) => {
            let in_file = DVec3::deserialize(value).unwrap_or_default();
            let local = if field.is_place() { in_file - origin } else { in_file };
            Ok(Value::Vector(vector(local.as_vec3())))
        }
        Kind::Curve(..) => {
            let curve = Curve::deserialize(value).unwrap_or_default();
            let name = field.name.clone();
            let sample = native::function(lua, move |stack| {
                let x = Args::new(stack).next::<f32>("x");
                x.map(|x| curve.at(x)).map_err(|error| format!("the curve `{name}`: {error}"))
            });
            sample.map(Value::Function)
        }
        Kind::Group(fields) => table_of(lua, fields, written, origin).map(Value::Table),
        Kind::List(item) => {
            let list = lua.create_table()?;
            for written in value.as_array().into_iter().flatten() {
                list.raw_push(value_of(lua, item, written, origin)?)?;
            }
            list.set_readonly(true);
            Ok(Value::Table(list))
        }
    }
}

/// A stick's numbers are a vector's x, y and z, in that order.
pub fn input_of(lua: &Lua, held: Held) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    for (input, numbers) in held.by_input() {
        let value = match input.kind {
            InputKind::Button => Value::Boolean(numbers[0] > 0.0),
            InputKind::Axis => Value::Number(numbers[0].into()),
            _ => {
                let third = numbers.get(2).copied().unwrap_or(0.0);
                Value::Vector(vector(Vec3::new(numbers[0], numbers[1], third)))
            }
        };
        table.raw_set(input.name, value)?;
    }
    seal(lua, table)
}

/// The metatable under which a misspelt key is an error, and not a nil that fails further on.
pub fn strict_metatable(lua: &Lua) -> mlua::Result<Table> {
    let refuse = |_: &Lua, (table, key): (Table, Value)| -> mlua::Result<()> {
        let mut known = Vec::new();
        table.for_each(|name: Value, _: Value| name.to_string().map(|name| known.push(name)))?;
        known.sort();
        let error = Error::unknown("key", &key.to_string()?, known.iter().map(String::as_str));
        Err(mlua::Error::runtime(error))
    };
    let metatable = lua.create_table()?;
    metatable.raw_set("__index", lua.create_function(refuse)?)?;
    lua.set_named_registry_value(STRICT, &metatable)?;
    Ok(metatable)
}

const STRICT: &str = "strict";

fn seal(lua: &Lua, table: Table) -> mlua::Result<Table> {
    table.set_metatable(Some(lua.named_registry_value(STRICT)?))?;
    table.set_readonly(true);
    Ok(table)
}
