//! The methods of `cx` that ask about the level.

use glam::Vec3;
use mlua::{Lua, Value};
use quarterstep_sdk::{Error, Result};

use super::args::{named, vector};
use super::context::{Call, Methods};
use super::declare;
use super::native::Make;
use super::stack::{Datum, Kept, Stack, TableSlot};
use crate::toolkit::{Body, MOST_RAYS, Rod, Touch, even_directions};

pub fn add(methods: &Methods) -> mlua::Result<()> {
    let form = HitForm::new(methods.lua)?;
    methods.add("ray", move |call| {
        let origin = call.args.next("origin")?;
        Ok(One(form, cast(call, Rod::sphere(origin, 0.0))?))
    })?;
    methods.add("sweep_sphere", move |call| {
        let rod = sphere(call)?;
        Ok(One(form, cast(call, rod)?))
    })?;
    methods.add("sweep_capsule", move |call| {
        let rod = capsule(call)?;
        Ok(One(form, cast(call, rod)?))
    })?;
    methods.add("overlap_sphere", move |call| Ok(List(form, sphere(call)?.overlap(call.cx)?)))?;
    methods.add("overlap_capsule", move |call| Ok(List(form, capsule(call)?.overlap(call.cx)?)))?;
    methods.add("closest", move |call| {
        let point = call.args.next("point")?;
        let range = call.args.next("range")?;
        Ok(One(form, Rod::closest(call.cx, point, range)?))
    })?;
    methods.add("fan", move |call| Ok(List(form, fan(call)?)))?;
    methods.add("slide", slide)?;
    methods.add("snap", move |call| {
        let feet = call.args.next("position")?;
        let depth = call.args.next("depth")?;
        let (feet, floor) = body(call)?.snap(call.cx, feet, depth)?;
        Ok((feet, One(form, floor)))
    })
}

fn sphere(call: &mut Call) -> Result<Rod> {
    Ok(Rod::sphere(call.args.next("center")?, call.args.next("radius")?))
}

fn capsule(call: &mut Call) -> Result<Rod> {
    Ok(Rod { a: call.args.next("a")?, b: call.args.next("b")?, radius: call.args.next("radius")? })
}

fn body(call: &mut Call) -> Result<Body> {
    let usual = call.program.declaration.body;
    if call.args.skip_nil() {
        return Ok(usual);
    }
    declare::body_of(&call.args.options("body", &declare::BODY_KEYS)?, usual)
}

fn cast(call: &mut Call, rod: Rod) -> Result<Option<Touch>> {
    let direction = call.args.next("direction")?;
    let length = call.args.next("length")?;
    rod.cast(call.cx, direction, length)
}

fn fan(call: &mut Call) -> Result<Vec<Touch>> {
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
    rod.fan(call.cx, &directions, length)
}

fn slide(call: &mut Call) -> Result<(Vec3, Vec3, Touched)> {
    let feet = call.args.next("position")?;
    let velocity = call.args.next("velocity")?;
    let slid = body(call)?.slide(call.cx, feet, velocity)?;
    let touched = [("floor", slid.floor), ("wall", slid.wall), ("ceiling", slid.ceiling)];
    Ok((slid.feet, slid.velocity, Touched(touched)))
}

/// The normal of each kind of surface that stopped a slide.
struct Touched([(&'static str, Option<Vec3>); 3]);

/// A hit's table, or nil.
struct One(HitForm, Option<Touch>);

/// A list of hits' tables.
struct List(HitForm, Vec<Touch>);

/// A fan makes dozens of tables a tick, so each is a copy of a blank one, with its keys at hand.
#[derive(Clone, Copy)]
struct HitForm {
    blank: Kept,
    keys: [Kept; HIT_KEYS.len()],
}

const HIT_KEYS: [&str; 6] = ["point", "normal", "face_normal", "velocity", "distance", "index"];

impl HitForm {
    fn new(lua: &Lua) -> mlua::Result<Self> {
        let table = lua.create_table_with_capacity(0, HIT_KEYS.len())?;
        let blank = Kept::new(lua, &table)?;
        let mut keys = [blank; HIT_KEYS.len()];
        for (key, name) in keys.iter_mut().zip(HIT_KEYS) {
            *key = Kept::new(lua, name)?;
            table.raw_set(name, vector(Vec3::ZERO))?;
        }
        table.raw_set("index", 1.0)?;
        Ok(Self { blank, keys })
    }
}

#[inline(always)]
fn fill<'a>(stack: Stack<'a>, blank: TableSlot<'a>, keys: [Datum; 6], touch: &Touch) -> Datum<'a> {
    let [point, normal, face_normal, velocity, distance, index] = keys;
    let table = stack.copy_of(blank);
    stack.set(table, point, Datum::Vector(touch.point));
    stack.set(table, normal, Datum::Vector(touch.normal));
    stack.set(table, face_normal, Datum::Vector(touch.face_normal));
    stack.set(table, distance, Datum::Number(touch.distance.into()));

    // These two are most often as the blank has them.
    if touch.velocity != Vec3::ZERO {
        stack.set(table, velocity, Datum::Vector(touch.velocity));
    }
    if touch.index != 0 {
        stack.set(table, index, Datum::Number(touch.index as f64 + 1.0));
    }
    Datum::Table(table)
}

impl Make for Touched {
    fn make(self, stack: Stack<'_>) -> Datum<'_> {
        let table = stack.new_table(0, 0);
        for (name, normal) in self.0 {
            if let Some(normal) = normal {
                stack.set(table, Datum::Text(name.as_bytes()), Datum::Vector(normal));
            }
        }
        Datum::Table(table)
    }
}

impl Make for One {
    fn make(self, stack: Stack<'_>) -> Datum<'_> {
        let Self(form, Some(touch)) = self else { return Datum::Nil };
        let Datum::Table(blank) = stack.fetch(form.blank) else { return Datum::Nil };
        fill(stack, blank, form.keys.map(Datum::Kept), &touch)
    }
}

impl Make for List {
    fn make(self, stack: Stack<'_>) -> Datum<'_> {
        let Self(form, touches) = self;
        let Datum::Table(blank) = stack.fetch(form.blank) else { return Datum::Nil };
        let keys = form.keys.map(|key| stack.hold(Datum::Kept(key)));
        let list = stack.new_table(touches.len(), 0);
        for (touch, place) in touches.iter().zip(1..) {
            stack.set(list, Datum::Number(f64::from(place)), fill(stack, blank, keys, touch));
        }
        Datum::Table(list)
    }
}
