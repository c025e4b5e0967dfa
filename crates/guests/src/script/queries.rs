//! The methods of `cx` that ask about the level.

use std::ffi::{CStr, c_int};

use glam::Vec3;
use mlua::{Lua, Table, Value, ffi};
use quarterstep_mechanics::math::sphere_directions;
use quarterstep_sdk::{Error, Result};

use super::args::{internal, named, vector};
use super::context::{Call, Methods};
use super::declare;
use crate::toolkit::{Body, MOST_RAYS, Rod, Touch};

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
        named("directions", &given)?
    } else {
        let count: usize = named("directions", &given)?;
        if count > MOST_RAYS {
            return Err(Error::new(format!("a fan can have {MOST_RAYS} directions")));
        }
        sphere_directions(count as u32)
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

// A fan makes dozens of tables a tick. mlua would guard each field with a protected call of its own,
// which costs more than the cast, so these fill in all of them under one.

#[expect(unsafe_code, reason = "see above")]
fn one(lua: &Lua, touch: Option<Touch>) -> Result<Option<Table>> {
    let Some(touch) = touch else { return Ok(None) };
    // SAFETY: the call is protected, and its stack is empty.
    unsafe { lua.exec_raw((), |state| push(state, &touch)) }.map_err(internal)
}

#[expect(unsafe_code, reason = "see above")]
fn list(lua: &Lua, touches: &[Touch]) -> Result<Table> {
    // SAFETY: the call is protected, and its stack never holds more than the list, a table and a field.
    let made = unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_createtable(state, touches.len() as c_int, 0);
            for (touch, place) in touches.iter().zip(1..) {
                push(state, touch);
                ffi::lua_rawseti_(state, -2, place);
            }
        })
    };
    made.map_err(internal)
}

/// # Safety
/// `state` must be in a protected call, with room for two more values.
#[expect(unsafe_code, reason = "see above")]
unsafe fn push(state: *mut ffi::lua_State, touch: &Touch) {
    let vectors: [(&CStr, Vec3); 4] = [
        (c"point", touch.point),
        (c"normal", touch.normal),
        (c"face_normal", touch.face_normal),
        (c"velocity", touch.velocity),
    ];
    let numbers = [(c"distance", f64::from(touch.distance)), (c"index", touch.index as f64 + 1.0)];
    // SAFETY: each field is pushed, and then popped into the table below it.
    unsafe {
        ffi::lua_createtable(state, 0, 6);
        for (name, vector) in vectors {
            ffi::lua_pushvector(state, vector.x, vector.y, vector.z);
            ffi::lua_rawsetfield(state, -2, name.as_ptr());
        }
        for (name, number) in numbers {
            ffi::lua_pushnumber(state, number);
            ffi::lua_rawsetfield(state, -2, name.as_ptr());
        }
    }
}
