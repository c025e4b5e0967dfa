//! The global `quat`, and the rotations that it makes.

use glam::{Quat, Vec3};
use mlua::{Function, Lua, Table};
use quarterstep_mechanics::math::{
    facing, rotation_vector, turn_about, turn_between, turn_towards,
};
use quarterstep_sdk::{Error, Result};

use super::args::Args;
use super::native::{self, Returned};
use super::stack::{self, Datum, Kept};

const FIELDS: [&str; 4] = ["x", "y", "z", "w"];

pub fn install(lua: &Lua) -> mlua::Result<()> {
    stack::install(lua, metatable(lua)?)?;

    let library = lua.create_table()?;
    let identity: mlua::Value = stack::protected(lua, (), |_| Datum::Rotation(Quat::IDENTITY))?;
    library.set("identity", identity)?;
    library.set("create", function(lua, "quat.create", create)?)?;
    library.set("axis_angle", function(lua, "quat.axis_angle", from_axis_angle)?)?;
    library.set("between", function(lua, "quat.between", between)?)?;
    library.set("look", function(lua, "quat.look", look)?)?;
    lua.globals().set("quat", library)
}

/// An error begins with `label`.
fn function<R: Returned>(
    lua: &Lua,
    label: &'static str,
    work: impl Fn(&mut Args) -> Result<R> + 'static,
) -> mlua::Result<Function> {
    native::function(lua, move |stack| {
        work(&mut Args::new(stack)).map_err(|error| format!("{label}: {error}"))
    })
}

fn metatable(lua: &Lua) -> mlua::Result<Table> {
    let inverse = |args: &mut Args| Ok(args.rotation("self")?.conjugate());
    let methods = [
        ("inverse", Kept::new(lua, function(lua, "quat:inverse", inverse)?)?),
        ("slerp", Kept::new(lua, function(lua, "quat:slerp", slerp)?)?),
        ("axis_angle", Kept::new(lua, function(lua, "quat:axis_angle", to_axis_angle)?)?),
    ];
    let equal = |args: &mut Args| Ok(Datum::Switch(args.rotation("a")? == args.rotation("b")?));
    let in_words = |args: &mut Args| Ok(args.rotation("self")?.to_string());

    let metatable = lua.create_table()?;
    metatable.set("__type", "quat")?;
    // It is shared, so a script must not reach it.
    metatable.set("__metatable", false)?;
    metatable.set("__index", function(lua, "quat", move |args| member(args, &methods))?)?;
    metatable.set("__mul", function(lua, "multiplying with a quat", multiply)?)?;
    metatable.set("__eq", function(lua, "quat", equal)?)?;
    metatable.set("__tostring", function(lua, "quat", in_words)?)?;
    Ok(metatable)
}

fn member(args: &mut Args, methods: &[(&str, Kept)]) -> Result<Datum<'static>> {
    let it = args.rotation("self")?;
    let key = args.text("key")?;
    if let Some((_, method)) = methods.iter().find(|(name, _)| *name == key) {
        return Ok(Datum::Kept(*method));
    }
    if let Some(index) = FIELDS.iter().position(|name| *name == key) {
        return Ok(Datum::Number(it.to_array()[index].into()));
    }
    let known = FIELDS.into_iter().chain(methods.iter().map(|(name, _)| *name));
    Err(Error::unknown("key", &key, known))
}

fn multiply(args: &mut Args) -> Result<Datum<'static>> {
    let left = args.rotation("left")?;
    match args.datum() {
        Datum::Vector(right) => Ok(Datum::Vector(left * right)),
        // Products are normalised, so that one which is kept in the state does not drift.
        Datum::Rotation(right) => Ok(Datum::Rotation((left * right).normalize())),
        other => Err(args.mismatch("right", "a quat or a vector", other)),
    }
}

fn slerp(args: &mut Args) -> Result<Quat> {
    let from = args.rotation("self")?;
    let to = args.rotation("to")?;
    Ok(turn_towards(from, to, args.next("share")?).normalize())
}

fn to_axis_angle(args: &mut Args) -> Result<(Vec3, f32)> {
    let turn = rotation_vector(args.rotation("self")?);
    Ok((turn.normalize_or(Vec3::Y), turn.length()))
}

fn create(args: &mut Args) -> Result<Quat> {
    let numbers = [args.next("x")?, args.next("y")?, args.next("z")?, args.next("w")?];
    Ok(Quat::from_array(numbers).normalize())
}

fn from_axis_angle(args: &mut Args) -> Result<Quat> {
    let axis: Vec3 = args.next("axis")?;
    let radians = args.next("radians")?;
    Ok(axis.try_normalize().map_or(Quat::IDENTITY, |axis| turn_about(axis, radians)))
}

fn between(args: &mut Args) -> Result<Quat> {
    Ok(turn_between(args.next("from")?, args.next("to")?))
}

fn look(args: &mut Args) -> Result<Quat> {
    let forward = args.next::<Vec3>("forward")?.normalize_or(Vec3::NEG_Z);
    let up: Option<Vec3> = args.next("up")?;
    let top = up.unwrap_or(Vec3::Y).reject_from_normalized(forward);
    Ok(facing(top.normalize_or(forward.any_orthonormal_vector()), forward))
}
