//! Quarterstep client: one thread's actor and style, and its lane in the open frame.
// SPDX-License-Identifier: MIT OR Apache-2.0

use std::cell::RefCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use crate::wire::{self, Field, NAME_BYTES, TEXT_BYTES, Tag, cut, hold};
use crate::{book, session};

const FRAME_BYTES: usize = 16 << 20;
/// A lane takes this much of the frame's allowance at a time.
const GRANT: usize = 16 << 10;
/// With an actor and a style before it.
const LARGEST_RECORD: usize = TEXT_BYTES + 96;

/// How much of the open frame's allowance the lanes have taken.
pub static GRANTED: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static PEN: RefCell<Pen> = RefCell::default();
}

/// One thread's part of one frame. The session knows it for no longer than that frame, so a thread
/// that ends leaves nothing behind.
#[derive(Default)]
pub struct Lane {
    pub bytes: Vec<u8>,
    pub records: u32,
    pub lost: u32,
    joined: bool,
    /// Once one record does not fit, none is taken, or stages would not pair up.
    full: bool,
    granted: usize,
}

impl Lane {
    pub fn leave(&mut self) {
        let mut bytes = std::mem::take(&mut self.bytes);
        bytes.clear();
        *self = Self { bytes, ..Self::default() };
    }

    fn make_room(&mut self) -> bool {
        if !self.full && self.bytes.len() + LARGEST_RECORD > self.granted {
            self.full = GRANTED.fetch_add(GRANT, Relaxed) + GRANT > FRAME_BYTES;
            self.granted += GRANT;
        }
        !self.full
    }
}

#[derive(Default)]
pub struct Pen {
    lane: Arc<Mutex<Lane>>,
    session: u32,
    manner: Manner,
}

#[derive(Default)]
struct Manner {
    actor: String,
    colour: u8,
    solid: bool,
    /// Whether the lane has yet to be told.
    actor_due: bool,
    style_due: bool,
}

/// Does nothing in a thread that is already ending.
pub fn with(work: impl FnOnce(&mut Pen)) {
    let _ = PEN.try_with(|pen| {
        let Ok(mut pen) = pen.try_borrow_mut() else { return };
        // The actor and the style do not outlast `close`.
        let session = session::OPEN.load(Relaxed);
        if pen.session != session {
            pen.session = session;
            pen.manner = Manner::default();
        }
        work(&mut pen);
    });
}

pub fn put(tag: Tag, fields: &[Field<'_>]) {
    with(|pen| pen.put(tag, fields));
}

impl Pen {
    pub fn set_actor(&mut self, name: &str) {
        self.manner.actor.clear();
        self.manner.actor.push_str(cut(name, NAME_BYTES));
        self.manner.actor_due = true;
    }

    pub fn set_colour(&mut self, colour: u8) {
        self.manner.style_due |= self.manner.colour != colour;
        self.manner.colour = colour;
    }

    pub fn set_solid(&mut self, solid: bool) {
        self.manner.style_due |= self.manner.solid != solid;
        self.manner.solid = solid;
    }

    fn put(&mut self, tag: Tag, fields: &[Field<'_>]) {
        let manner = &mut self.manner;
        let mut lane = hold(&self.lane);

        // Its first record of the frame joins it.
        if !lane.joined {
            drop(lane);
            let mut session = session::lock();
            if !session.join(&self.lane) {
                return;
            }
            lane = hold(&self.lane);
            lane.joined = true;
            manner.actor_due = !manner.actor.is_empty();
            manner.style_due = manner.colour != 0 || manner.solid;
        }

        let start = lane.bytes.len();
        if lane.make_room() && manner.write(&mut lane.bytes, tag, fields).is_some() {
            lane.records += 1;
        } else {
            lane.bytes.truncate(start);
            lane.lost = lane.lost.saturating_add(1);
        }
    }
}

impl Manner {
    /// Gives up if it needs a name or a mesh that the stream does not have. A push or a pop goes on
    /// regardless, so that they still pair up.
    fn write(&mut self, out: &mut Vec<u8>, tag: Tag, fields: &[Field<'_>]) -> Option<()> {
        let is_stage = tag == Tag::Push || tag == Tag::Pop;

        // An actor is named only ahead of a record, so it is not in a frame in which it does nothing.
        let mut actor_due = self.actor_due;
        if actor_due {
            if let Some(id) = book::lock().intern(&self.actor) {
                wire::record(out, Tag::Actor, &[&id.to_le_bytes()]);
                actor_due = false;
            } else if !is_stage {
                return None;
            }
        }
        if self.style_due {
            wire::record(out, Tag::Style, &[&[self.colour, self.solid.into()]]);
        }

        wire::head(out, tag, fields.iter().map(|field| field.size()).sum());
        for &field in fields {
            match field {
                Field::Name(name) => {
                    let id = book::lock().intern(name);
                    let id = if is_stage { id.unwrap_or(0) } else { id? };
                    out.extend_from_slice(&id.to_le_bytes());
                }
                Field::Mesh(mesh) if !book::lock().has_mesh(mesh) => return None,
                Field::Mesh(mesh) => out.extend_from_slice(&mesh.to_le_bytes()),
                Field::Text(text) => out.extend_from_slice(cut(text, TEXT_BYTES).as_bytes()),
                Field::Byte(byte) => out.push(byte),
                Field::Floats(values) => wire::floats(out, values),
                Field::Doubles(values) => wire::doubles(out, values),
            }
        }
        self.actor_due = actor_due;
        self.style_due = false;
        Some(())
    }
}
