//! Quarterstep client: records a game to a file, or streams it to the app.
//!
//! ```no_run
//! use quarterstep_link as qs;
//!
//! qs::record("run.qrec")?; // or qs::connect(), for the live link
//! qs::frame(0.0); // at the start of each frame
//! qs::position([0.0, 1.0, 0.0]);
//! qs::close()?;
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! Any thread may make any call at any time. A call that has nowhere to go does nothing, none
//! panics, and only [`record`], [`save`], [`flush`] and [`close`] ever wait for a disk or a socket.
//! A name is cut at 255 bytes, and other text at 4,000. A place or a direction is a `[f32; 3]`, or
//! anything that turns into one, such as glam's `Vec3`.
//!
//! With the cargo feature `disabled`, every call does nothing, and an optimised build has no trace
//! of it.
// SPDX-License-Identifier: MIT OR Apache-2.0
#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Each thread's `pen` writes its records to a lane of its own. The `session` joins the lanes into
// one frame, and copies it to each `sink`: the file, the link and the kept seconds. The file and
// the link each have a thread in `outlet` that empties their sink.
//
// The records that a stream cannot do without (names, meshes, sliders) go to the `book`, which only
// grows. A sink sends what is new in the book ahead of its frames, and all of it to a new listener.
//
// Locks are taken in this order: control, the frame, a lane, the book. Only the first is held
// during I/O.
mod book;
mod control;
mod outlet;
mod pen;
mod session;
mod shapes;
mod sink;
mod steps;
mod wire;

use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use book::SliderKind;
use pen::put;
use wire::Field::{Doubles, Floats, Name};
use wire::Tag;

pub use shapes::*;
pub use steps::*;

const ON: bool = !cfg!(feature = "disabled");

// ---- Where the frames go. Any of the first three can be on together. ----

/// Writes to a file, in place of any earlier one.
#[inline]
pub fn record(path: impl AsRef<Path>) -> io::Result<()> {
    if ON { control::record(path.as_ref()) } else { Ok(()) }
}

/// Streams to the app whenever it listens. It fails if `QUARTERSTEP_PORT` is set but is not a port.
#[inline]
pub fn connect() -> io::Result<()> {
    if ON { control::connect() } else { Ok(()) }
}

/// Keeps the last seconds in memory, as far as the buffer holds them.
#[inline]
pub fn keep_last(seconds: f64) -> io::Result<()> {
    if ON { control::keep_last(seconds) } else { Ok(()) }
}

/// Writes what [`keep_last`] has kept, and the frame so far.
#[inline]
pub fn save(path: impl AsRef<Path>) -> io::Result<()> {
    if ON { control::save(path.as_ref()) } else { Ok(()) }
}

/// Waits until the file has every finished frame. It fails if a write has.
#[inline]
pub fn flush() -> io::Result<()> {
    if ON { control::flush() } else { Ok(()) }
}

/// Finishes the last frame, stops, and forgets the sliders and meshes. It fails if a write did.
/// A game that ends without it loses its last few milliseconds.
#[inline]
pub fn close() -> io::Result<()> {
    if ON { control::close() } else { Ok(()) }
}

/// The size of each buffer that is made after this: 64 MB, unless you choose from 4 KB to 1 GB.
#[inline]
pub fn buffer(bytes: usize) {
    if ON {
        control::BUFFER_BYTES.store(bytes.clamp(4096, 1 << 30), Relaxed);
    }
}

/// Whether this frame goes anywhere. Test it before work that is only for Quarterstep.
#[inline]
pub fn listening() -> bool {
    ON && session::CAPTURING.load(Relaxed)
}

/// How many frames were lost, in whole or in part, since the client was opened.
#[inline]
pub fn dropped() -> u64 {
    if ON { session::DROPPED.load(Relaxed) } else { 0 }
}

#[inline]
fn is_open() -> bool {
    ON && session::OPEN.load(Relaxed) != 0
}

// ---- The game. Say these before the first frame or level; they outlast `close`. ----

/// The name that the app shows.
#[inline]
pub fn title(title: &str) {
    if ON {
        book::set_title(title);
    }
}

/// One of the game's axes, or its reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Axis {
    X = 1,
    Y = 2,
    Z = 3,
    MinusX = -1,
    MinusY = -2,
    MinusZ = -3,
}

/// The game's axes that become glTF's X, Y and Z, the axis that an unturned actor faces along, and
/// the metres in a unit. Bevy's are the default. It gives false if they make no sense.
#[inline]
pub fn axes(x: Axis, y: Axis, z: Axis, forward: Axis, metres: f64) -> bool {
    ON && book::set_axes([x as i8, y as i8, z as i8, forward as i8], metres)
}

// ---- Things that are said once, after opening ----

/// A mesh that the stream has been given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MeshId(u32);

/// Where a mesh's X, Y and Z axes go, which turns and scales it, and then its origin. It is what
/// glam's `Affine3A::to_cols_array_2d` gives.
pub type Placement = [[f32; 3]; 4];

/// The placement that leaves a mesh as it is.
pub const UNMOVED: Placement = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];

/// Three indices make a triangle, whose front is the side that (b − a) × (c − a) points to. A mesh
/// that is broken or too large is counted as dropped, and its id draws nothing.
#[inline]
pub fn mesh(points: &[[f32; 3]], triangles: &[u32]) -> MeshId {
    if is_open() { MeshId(book::add_mesh(points, triangles)) } else { MeshId(0) }
}

/// Adds a mesh to the level, as the object of that name.
#[inline]
pub fn level(mesh: MeshId, object: &str, placement: Placement) {
    if is_open() {
        book::lock().add_level(mesh.0, object, placement);
    }
}

/// The unit of every actor's channel of that name, such as "m/s".
#[inline]
pub fn unit(channel: &str, unit: &str) {
    if is_open() {
        book::lock().add_unit(channel, unit);
    }
}

// ---- Frames and sliders ----

/// Finishes the frame before, with any stages that are still open, and starts one at this time.
#[inline]
pub fn frame(seconds: f64) {
    if is_open() {
        session::lock().start_frame(seconds);
    }
}

/// Gives `initial` until the app moves the slider. A value changes only in [`frame`].
#[inline]
pub fn tune(key: &str, initial: f32, least: f32, greatest: f32) -> f32 {
    if !is_open() {
        return initial;
    }
    let range = [least.into(), greatest.into()];
    book::lock().tune(key, SliderKind::Number, initial.into(), range) as f32
}

/// The same for a whole number.
#[inline]
pub fn tune_int(key: &str, initial: i32, least: i32, greatest: i32) -> i32 {
    if !is_open() {
        return initial;
    }
    let range = [least.into(), greatest.into()];
    book::lock().tune(key, SliderKind::Whole, initial.into(), range) as i32
}

/// The same for a switch.
#[inline]
pub fn tune_bool(key: &str, initial: bool) -> bool {
    if !is_open() {
        return initial;
    }
    book::lock().tune(key, SliderKind::Switch, initial.into(), [0.0, 1.0]) > 0.0
}

/// A sentence for a slider's tooltip. Say it before the slider's first use.
#[inline]
pub fn describe(key: &str, doc: &str) {
    if is_open() {
        book::lock().describe(key, doc);
    }
}

// ---- Actors and their channels ----

/// Whose this thread's calls are, until it names another.
#[inline]
pub fn actor(name: &str) {
    if is_open() {
        pen::with(|pen| pen.set_actor(name));
    }
}

/// Where the actor is.
#[inline]
pub fn position(position: impl Into<[f32; 3]>) {
    place("", position);
}

/// How the actor is turned, as a quaternion: x, y, z, w.
#[inline]
pub fn rotation(rotation: impl Into<[f32; 4]>) {
    if listening() {
        put(Tag::Rotation, &[Floats(&rotation.into())]);
    }
}

/// Tells the detectors that the actor's jump on this frame is on purpose.
#[inline]
pub fn teleported() {
    number("teleported", 1.0);
}

/// A channel of numbers.
#[inline]
pub fn number(name: &str, value: f32) {
    if listening() {
        put(Tag::Number, &[Name(name), Floats(&[value])]);
    }
}

/// A channel of vectors.
#[inline]
pub fn vector(name: &str, value: impl Into<[f32; 3]>) {
    if listening() {
        put(Tag::Vector, &[Name(name), Floats(&value.into())]);
    }
}

/// A position other than the actor's own, such as its target's.
#[inline]
pub fn place(name: &str, place: impl Into<[f32; 3]>) {
    if listening() {
        precise_place(name, place.into().map(f64::from));
    }
}

/// The same, for a world too large for `f32`. The empty name is the actor's own position.
#[inline]
pub fn precise_place(name: &str, place: impl Into<[f64; 3]>) {
    if listening() {
        put(Tag::Position, &[Name(name), Doubles(&place.into())]);
    }
}

/// A channel of states.
#[inline]
pub fn state(name: &str, state: &str) {
    if listening() {
        put(Tag::State, &[Name(name), Name(state)]);
    }
}
