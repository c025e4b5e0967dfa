//! The methods of `cx` that ask about the level.

use std::ffi::{CStr, c_int};

use glam::Vec3;
use mlua::{Lua, Table, Value, ffi};
use quarterstep_sdk::{Error, Result};

use super::args::{internal, named, vector};
use super::context::{Call, Methods};
use super::declare;
use crate::toolkit::{Body, MOST_RAYS, Rod, Touch, even_directions};

pub fn add(methods: &Methods) -> mlua::Result<()> {
    methods.add("ray", |call| {
        let origin = call.args.next("origin")?;
        cast(call, Rod::sphere(origin, 0.0))
    })?;
    methods.add("sweep_sphere", |call| sphere(call).and_then(|rod| cast(call, rod)))?;
    methods.add("sweep_capsule", |call| capsule(call).and_then(|rod| cast(call, rod)))?;
    methods.add("overlap_sphere", |call| list(call.lua, &sphere(call)?.overlap(call.cx)?))?;
    methods.add("overlap_capsule", |call| list(call.lua, &capsule(call)?.overlap(call.cx)?))?;
    methods.add("closest", |call| {
        let point = call.args.next("point")?;
        let range = call.args.next("range")?;
        one(call.lua, Rod::closest(call.cx, point, range)?)
    })?;
    methods.add("fan", fan)?;
    methods.add("slide", slide)?;
    methods.add("snap", |call| {
        let feet = call.args.next("position")?;
        let depth = call.args.next("depth")?;
        let (feet, floor) = body(call)?.snap(call.cx, feet, depth)?;
        Ok((vector(feet), one(call.lua, floor)?))
    })
}

fn sphere(call: &mut Call) -> Result<Rod> {
    Ok(Rod::sphere(call.args.next("center")?, call.args.next("radius")?))
}

fn capsule(call: &mut Call) -> Result<Rod> {
    Ok(Rod { a: call.args.next("a")?, b: call.args.next("b")?, radius: call.args.next("radius")? })
}

fn body(call: &mut Call) -> Result<Body> {
    declare::body(call.args.next("body")?, call.program.declaration.body)
}

fn cast(call: &mut Call, rod: Rod) -> Result<Option<Table>> {
    let direction = call.args.next("direction")?;
    let length = call.args.next("length")?;
    one(call.lua, rod.cast(call.cx, direction, length)?)
}

fn fan(call: &mut Call) -> Result<Table> {
    let rod = sphere(call)?;
    let given: Value = call.args.next("directions")?;
    let directions = if given.is_table() {
        named::<Vec<Vec3>>("directions", &given)?.into()
    } else {
        let count: usize = named("directions", &given)?;
        if count > MOST_RAYS {
            return Err(Error::new(format!("a fan can have {MOST_RAYS} directions")));
        }
        even_directions(count as u32)
    };
    let length = call.args.next("length")?;
    list(call.lua, &rod.fan(call.cx, &directions, length)?)
}

fn slide(call: &mut Call) -> Result<(mlua::Vector, mlua::Vector, Table)> {
    let feet = call.args.next("position")?;
    let velocity = call.args.next("velocity")?;
    let slid = body(call)?.slide(call.cx, feet, velocity)?;
    let touched = call.lua.create_table().map_err(internal)?;
    for (name, normal) in [("floor", slid.floor), ("wall", slid.wall), ("ceiling", slid.ceiling)] {
        if let Some(normal) = normal {
            touched.raw_set(name, vector(normal)).map_err(internal)?;
        }
    }
    Ok((vector(slid.feet), vector(slid.velocity), touched))
}

// A fan makes dozens of tables a tick. Through mlua each field would cost about as much as its cast, so
// these use Luau's own interface.

const FIELDS: [&CStr; 6] =
    [c"point", c"normal", c"face_normal", c"velocity", c"distance", c"index"];

fn one(lua: &Lua, touch: Option<Touch>) -> Result<Option<Table>> {
    let Some(touch) = touch else { return Ok(None) };
    make(lua, &[touch], false).map(Some)
}

fn list(lua: &Lua, touches: &[Touch]) -> Result<Table> {
    make(lua, touches, true)
}

/// A list with a table for each, or else the first one's table alone.
#[expect(unsafe_code, reason = "see above")]
fn make(lua: &Lua, touches: &[Touch], is_list: bool) -> Result<Table> {
    // SAFETY: the call is protected, and has room for 20 values. The names take the places 1 to 6, and
    // above them are at most the list, a table, a key and a value. Only the top is left.
    let made = unsafe {
        lua.exec_raw((), |state| {
            for name in FIELDS {
                ffi::lua_pushstring_(state, name.as_ptr());
            }
            if is_list {
                ffi::lua_createtable(state, touches.len() as c_int, 0);
            }
            for (touch, place) in touches.iter().zip(1..) {
                ffi::lua_createtable(state, 0, FIELDS.len() as c_int);
                let vectors = [touch.point, touch.normal, touch.face_normal, touch.velocity];
                for (vector, name) in vectors.into_iter().zip(1..) {
                    ffi::lua_pushvalue(state, name);
                    ffi::lua_pushvector(state, vector.x, vector.y, vector.z);
                    ffi::lua_rawset(state, -3);
                }
                let numbers = [f64::from(touch.distance), touch.index as f64 + 1.0];
                for (number, name) in numbers.into_iter().zip(5..) {
                    ffi::lua_pushvalue(state, name);
                    ffi::lua_pushnumber(state, number);
                    ffi::lua_rawset(state, -3);
                }
                if is_list {
                    ffi::lua_rawseti_(state, -2, place);
                }
            }
            ffi::lua_replace(state, 1);
            ffi::lua_settop(state, 1);
        })
    };
    made.map_err(internal)
}
