//! The table of functions that a library calls.
//!
//! Each trusts its pointers to be as the header says. If one is not, the worker crashes, and that is
//! reported like any other crash of the library's.
#![expect(
    clippy::undocumented_unsafe_blocks,
    reason = "they all rest on the header, as said above"
)]

use std::borrow::Cow;
use std::ffi::{CStr, c_void};

use glam::{Quat, Vec3};
use quarterstep_sdk::explain::{Shape, Tone};
use quarterstep_sdk::{Context, Error, Result};

use super::abi::{self, Hit, Text};
use super::describe::declare;
use super::outbox::Outbox;
use crate::declaration::Declaration;
use crate::protocol::{MOST_STATE_BYTES, Reply, Written};
use crate::toolkit::{
    Body, COLORS, Grid, MOST_RAYS, Mannequin, Note, Query, Rod, Style, Touch, Valued,
    even_directions,
};

/// More than a tick's explanation can hold.
const MOST_EXPLAINED: usize = 50_000;
const MOST_CORNERS: u32 = 100_000;

pub static API: abi::Api = abi::Api {
    size: size_of::<abi::Api>() as u32,
    declare,
    cast,
    fan,
    overlap,
    closest,
    slide,
    snap,
    random,
    channel,
    finding,
    value,
    note,
    shape,
    mannequin,
    camera,
    map,
    keep,
};

type Cx = *mut abi::Context;
type V3 = abi::Vec3;

/// What a context's `host` points to.
pub struct Call<'a> {
    pub cx: Context<'a>,
    pub declaration: &'a Declaration,
    pub outbox: &'a mut Outbox,
    pub is_recorded: bool,
    pub is_explained: bool,
    /// How many queries and notes have been sent.
    pub explained: usize,
    pub kept: Vec<u8>,
}

impl Call<'_> {
    /// It is sent at once, so that a crash later in the tick leaves it to be seen.
    fn explain(&mut self, reply: impl FnOnce() -> Reply<'static>) {
        if self.is_explained {
            self.outbox.add(&reply());
            self.outbox.send();
        }
    }

    fn query(&mut self, query: impl FnOnce() -> Query) {
        self.explain(|| Reply::Query(query()));
    }

    fn note(&mut self, note: impl FnOnce() -> Note) {
        self.explain(|| Reply::Note(note()));
    }
}

impl From<V3> for Vec3 {
    fn from(it: V3) -> Self {
        Self::new(it.x, it.y, it.z)
    }
}

impl From<Vec3> for V3 {
    fn from(it: Vec3) -> Self {
        Self { x: it.x, y: it.y, z: it.z }
    }
}

/// # Safety
/// It must be a C string, or null.
pub unsafe fn text<'a>(text: Text) -> Cow<'a, str> {
    if text.is_null() {
        Cow::Borrowed("")
    } else {
        unsafe { CStr::from_ptr(text) }.to_string_lossy()
    }
}

unsafe fn items<'a, T>(first: *const T, count: usize) -> Result<&'a [T]> {
    match (first.is_null(), count) {
        (_, 0) => Ok(&[]),
        (true, _) => Err(Error::new("it was given NULL for an array")),
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

pub fn tone_of(color: i32) -> Result<Tone> {
    let known = usize::try_from(color).ok().and_then(|index| COLORS.get(index));
    known.map(|(_, tone)| *tone).ok_or_else(|| Error::new(format!("{color} is not a color")))
}

/// Runs one call of the library's. A mistake in it is reported with its line, and ends the worker.
unsafe fn serve<T>(cx: Cx, work: impl FnOnce(&mut Call) -> Result<T>) -> T {
    let own = unsafe { &*cx };
    let call = unsafe { &mut *own.host.cast::<Call>() };
    let line = own.line.max(0) as usize;
    if call.is_explained {
        call.outbox.add(&Reply::At(&unsafe { text(own.file) }, line));
        call.explained += 1;
        call.is_explained = call.explained < MOST_EXPLAINED;
    }
    work(call).unwrap_or_else(|mut error| {
        if line > 0 {
            error = error.in_source(unsafe { text(own.file) });
            error.line = Some(line);
        }
        call.outbox.fail(&error)
    })
}

/// Writes as many as there is room for, and returns how many that is.
unsafe fn give(touches: &[Touch], hits: *mut Hit, room: usize) -> u32 {
    let given = &touches[..touches.len().min(room)];
    if !hits.is_null() {
        for (place, touch) in given.iter().enumerate() {
            let hit = Hit {
                distance: touch.distance,
                point: touch.point.into(),
                normal: touch.normal.into(),
                face_normal: touch.face_normal.into(),
                velocity: touch.velocity.into(),
                index: touch.index as u32,
            };
            unsafe { hits.add(place).write(hit) };
        }
    }
    given.len() as u32
}

unsafe fn body_of(body: *const abi::Body) -> Body {
    let Some(&abi::Body { radius, height, up, max_slope }) = (unsafe { body.as_ref() }) else {
        return Body::default();
    };
    Body { radius, height, up: up.into(), max_slope }
}

unsafe extern "C" fn cast(
    cx: Cx,
    a: V3,
    b: V3,
    radius: f32,
    way: V3,
    length: f32,
    hit: *mut Hit,
) -> bool {
    let rod = Rod { a: a.into(), b: b.into(), radius };
    unsafe {
        serve(cx, |call| {
            let touch = rod.cast(&call.cx, way.into(), length)?;
            call.query(|| Query::Cast(rod, way.into(), length));
            Ok(give(touch.as_slice(), hit, 1) > 0)
        })
    }
}

unsafe extern "C" fn fan(
    cx: Cx,
    center: V3,
    radius: f32,
    ways: *const V3,
    count: u32,
    length: f32,
    hits: *mut Hit,
) -> u32 {
    let rod = Rod::sphere(center.into(), radius);
    // One more than the limit is enough to be refused.
    let count = count.min(MOST_RAYS as u32 + 1);
    unsafe {
        serve(cx, |call| {
            let ways = match ways.is_null() {
                true => even_directions(count).to_vec(),
                false => items(ways, count as usize)?.iter().map(|&way| way.into()).collect(),
            };
            let touches = rod.fan(&call.cx, &ways, length)?;
            call.query(|| Query::Fan(rod, ways, length));
            Ok(give(&touches, hits, count as usize))
        })
    }
}

unsafe extern "C" fn overlap(cx: Cx, a: V3, b: V3, radius: f32, hits: *mut Hit, room: u32) -> u32 {
    let rod = Rod { a: a.into(), b: b.into(), radius };
    unsafe {
        serve(cx, |call| {
            let touches = rod.overlap(&call.cx)?;
            call.query(|| Query::Overlap(rod));
            Ok(give(&touches, hits, room as usize))
        })
    }
}

unsafe extern "C" fn closest(cx: Cx, point: V3, range: f32, hit: *mut Hit) -> bool {
    unsafe {
        serve(cx, |call| {
            let touch = Rod::closest(&call.cx, point.into(), range)?;
            call.query(|| Query::Closest(point.into(), range));
            Ok(give(touch.as_slice(), hit, 1) > 0)
        })
    }
}

unsafe extern "C" fn slide(
    cx: Cx,
    body: *const abi::Body,
    position: *mut V3,
    velocity: *mut V3,
    touched: *mut abi::Touched,
) {
    unsafe {
        serve(cx, |call| {
            let body = body_of(body);
            let feet = items(position, 1)?[0].into();
            let wanted = items(velocity, 1)?[0].into();
            let slid = body.slide(&mut call.cx, feet, wanted)?;
            call.query(|| Query::Slide(body, feet, wanted));
            position.write(slid.feet.into());
            velocity.write(slid.velocity.into());
            let normals = [slid.floor, slid.wall, slid.ceiling];
            let [floor, wall, ceiling] = normals.map(|normal| normal.unwrap_or_default().into());
            touched.write(abi::Touched { floor, wall, ceiling });
            Ok(())
        })
    }
}

unsafe extern "C" fn snap(
    cx: Cx,
    body: *const abi::Body,
    position: *mut V3,
    depth: f32,
    hit: *mut Hit,
) -> bool {
    unsafe {
        serve(cx, |call| {
            let body = body_of(body);
            let feet = items(position, 1)?[0].into();
            let (landed, floor) = body.snap(&mut call.cx, feet, depth)?;
            call.query(|| Query::Snap(body, feet, depth));
            position.write(landed.into());
            Ok(give(floor.as_slice(), hit, 1) > 0)
        })
    }
}

unsafe extern "C" fn random(cx: Cx) -> f32 {
    unsafe { serve(cx, |call| Ok(call.cx.random())) }
}

unsafe extern "C" fn channel(cx: Cx, kind: i32, name: Text, numbers: V3, words: Text) {
    unsafe {
        serve(cx, |call| {
            if !call.is_recorded {
                return Ok(());
            }
            let words = text(words);
            let (value, unit) = match kind {
                abi::VALUE_NUMBER => (Written::Number(numbers.x), &*words),
                abi::VALUE_VECTOR => (Written::Vector(numbers.into()), &*words),
                abi::VALUE_POSITION => (Written::Position(numbers.into()), "m"),
                abi::VALUE_WORD => (Written::Word(&words), ""),
                other => return Err(Error::new(format!("{other} is no kind of channel"))),
            };
            call.outbox.add(&Reply::Channel { name: &text(name), unit, value });
            Ok(())
        })
    }
}

unsafe extern "C" fn finding(cx: Cx, kind: Text, message: Text, channel: Text) {
    unsafe {
        serve(cx, |call| {
            let [kind, message, channel] = [kind, message, channel].map(|it| text(it));
            call.declaration.check_finding(&kind)?;
            call.outbox.add(&Reply::Finding { kind: &kind, channel: &channel, message: &message });
            Ok(())
        })
    }
}

unsafe extern "C" fn value(cx: Cx, kind: i32, name: Text, numbers: V3, unit: Text) {
    let value = match kind {
        abi::VALUE_NUMBER => Valued::Number(numbers.x.into()),
        _ => Valued::Vector(numbers.into()),
    };
    unsafe {
        serve(cx, |call| {
            call.note(|| Note::Value(text(name).into_owned(), value, text(unit).into_owned()));
            Ok(())
        })
    }
}

unsafe extern "C" fn note(cx: Cx, kind: i32, words: Text, color: i32) {
    unsafe {
        serve(cx, |call| {
            let tone = tone_of(color)?;
            let words = || text(words).into_owned();
            match kind {
                abi::NOTE_PUSH => call.note(|| Note::Open(words())),
                abi::NOTE_POP => call.note(|| Note::Close),
                abi::NOTE_SUMMARY => call.note(|| Note::Summary(words(), tone)),
                abi::NOTE_PRINT => call.note(|| Note::Print(words().trim_end().to_owned())),
                other => return Err(Error::new(format!("{other} is no kind of note"))),
            }
            Ok(())
        })
    }
}

unsafe extern "C" fn shape(cx: Cx, given: *const abi::Shape) {
    unsafe {
        let layer = (*cx).layer;
        serve(cx, |call| {
            let given = &*given;
            let mut style = Style { tone: Some(tone_of(given.color)?), ..Style::default() };
            if !layer.is_null() {
                call.declaration.tone_of_layer(&text(layer))?;
                style.layer = Some(text(layer).into_owned());
            }
            if call.is_explained {
                let points = items(given.points, given.count.min(MOST_CORNERS) as usize)?;
                let shape = shape_of(given, points, &text(given.text))?;
                call.note(|| Note::Shape(shape, style));
            }
            Ok(())
        })
    }
}

fn shape_of(given: &abi::Shape, points: &[V3], words: &str) -> Result<Shape> {
    let [a, b] = [0, 1].map(|index| points.get(index).copied().unwrap_or_default().into());
    Ok(match given.kind {
        abi::SHAPE_POINT => Shape::Point(a),
        abi::SHAPE_LINE => Shape::Line(a, b),
        abi::SHAPE_ARROW => Shape::Arrow(a, b),
        abi::SHAPE_SPHERE => Shape::Sphere(a, given.radius),
        abi::SHAPE_CAPSULE => Shape::Capsule(a, b, given.radius),
        abi::SHAPE_POLYGON => Shape::Polygon(points.iter().map(|&point| point.into()).collect()),
        abi::SHAPE_LABEL => Shape::Label(a, words.to_owned()),
        abi::SHAPE_LIMB => Shape::Limb(a, b, given.radius),
        abi::SHAPE_BLOCK => Shape::Block(a, Quat::from_array(given.rotation), 0.5 * b),
        other => return Err(Error::new(format!("{other} is no kind of shape"))),
    })
}

unsafe extern "C" fn mannequin(
    cx: Cx,
    feet: V3,
    forward: V3,
    up: V3,
    motion: Text,
    speed: f32,
    phase: f32,
) {
    let [feet, forward, up] = [feet, forward, up].map(Vec3::from);
    unsafe {
        serve(cx, |call| {
            let mannequin =
                Mannequin { feet, forward, up, motion: text(motion).into_owned(), speed, phase };
            mannequin.own_motion()?;
            call.note(|| Note::Mannequin(mannequin));
            Ok(())
        })
    }
}

unsafe extern "C" fn camera(cx: Cx, position: V3, target: V3, up: V3, degrees: f32) {
    unsafe {
        serve(cx, |call| {
            call.note(|| Note::Camera(position.into(), target.into(), up.into(), degrees));
            Ok(())
        })
    }
}

unsafe extern "C" fn map(
    cx: Cx,
    title: Text,
    values: *const f32,
    columns: u32,
    rows: u32,
    unit: Text,
) {
    let columns = columns as usize;
    let count = columns.saturating_mul(rows as usize);
    unsafe {
        serve(cx, |call| {
            Grid::check_size(columns, count)?;
            let values = items(values, count)?;
            call.note(|| {
                let [title, unit] = [title, unit].map(|it| text(it).into_owned());
                Note::Map(Grid { title, columns, values: values.to_vec(), unit, range: None })
            });
            Ok(())
        })
    }
}

unsafe extern "C" fn keep(cx: Cx, bytes: *const c_void, count: usize) {
    unsafe {
        serve(cx, |call| {
            if call.kept.len().saturating_add(count) > MOST_STATE_BYTES {
                return Err(Error::new(format!("a saved state can have {MOST_STATE_BYTES} bytes")));
            }
            call.kept.extend(items(bytes.cast::<u8>(), count)?);
            Ok(())
        })
    }
}
