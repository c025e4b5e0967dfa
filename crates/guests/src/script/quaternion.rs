//! `quat`: rotations, as values that never change.

use glam::{Quat, Vec3};
use mlua::{
    AnyUserData, FromLua, IntoLua, Lua, MetaMethod, UserData, UserDataFields, UserDataMethods,
    Value, Vector,
};
use quarterstep_mechanics::math::{
    facing, rotation_vector, turn_about, turn_between, turn_towards,
};

use super::args::{vec3, vector};

#[derive(Clone, Copy)]
pub struct Rotation(pub Quat);

impl Rotation {
    pub fn of(data: &AnyUserData) -> Option<Quat> {
        Some(data.borrow::<Self>().ok()?.0)
    }
}

impl FromLua for Rotation {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let quat = value.as_userdata().and_then(Self::of);
        let cause = || format!("expected a quat, found {}", value.type_name());
        quat.map(Self).ok_or_else(|| mlua::Error::runtime(cause()))
    }
}

impl UserData for Rotation {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field(MetaMethod::Type, "quat");
        for (index, name) in ["x", "y", "z", "w"].into_iter().enumerate() {
            fields.add_field_method_get(name, move |_, it| Ok(it.0.to_array()[index]));
        }
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("inverse", |_, it, ()| Ok(Self(it.0.conjugate())));
        methods.add_method("slerp", |_, it, (other, share): (Self, f32)| {
            Ok(Self(turn_towards(it.0, other.0, share).normalize()))
        });
        methods.add_method("axis_angle", |_, it, ()| {
            let turn = rotation_vector(it.0);
            Ok((vector(turn.normalize_or(Vec3::Y)), turn.length()))
        });
        methods.add_meta_method(MetaMethod::Mul, |lua, it, other: Value| match other {
            Value::Vector(other) => Ok(Value::Vector(vector(it.0 * vec3(other)))),
            // Products are normalised, so that one which is kept in the state does not drift.
            other => Self((it.0 * Self::from_lua(other, lua)?.0).normalize()).into_lua(lua),
        });
        methods.add_meta_method(MetaMethod::Eq, |_, it, other: Self| Ok(it.0 == other.0));
        methods.add_meta_method(MetaMethod::ToString, |_, it, ()| Ok(it.0.to_string()));
    }
}

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let create = |_: &Lua, (x, y, z, w): (f32, f32, f32, f32)| {
        Ok(Rotation(Quat::from_xyzw(x, y, z, w).normalize()))
    };
    let axis_angle = |_: &Lua, (axis, radians): (Vector, f32)| {
        let axis = vec3(axis).try_normalize();
        Ok(Rotation(axis.map_or(Quat::IDENTITY, |axis| turn_about(axis, radians))))
    };
    let between =
        |_: &Lua, (from, to): (Vector, Vector)| Ok(Rotation(turn_between(vec3(from), vec3(to))));
    let look = |_: &Lua, (forward, up): (Vector, Option<Vector>)| {
        let forward = vec3(forward).normalize_or(Vec3::NEG_Z);
        let top = up.map_or(Vec3::Y, vec3).reject_from_normalized(forward);
        Ok(Rotation(facing(top.normalize_or(forward.any_orthonormal_vector()), forward)))
    };

    let library = lua.create_table()?;
    library.set("identity", Rotation(Quat::IDENTITY))?;
    library.set("create", lua.create_function(create)?)?;
    library.set("axis_angle", lua.create_function(axis_angle)?)?;
    library.set("between", lua.create_function(between)?)?;
    library.set("look", lua.create_function(look)?)?;
    lua.globals().set("quat", library)
}
