//! The bytes of a stream: its tags, and how records and fields are cut from it. See `docs/stream.md`.

use std::borrow::Cow;

use glam::{DVec3, Quat, Vec3};

pub const MAGIC: &[u8; 4] = b"QREC";
pub const VERSION: u32 = 1;
/// The magic and the version.
pub const OPENING_BYTES: usize = 8;
pub const MOST_RECORD_BYTES: usize = 64 << 20;
/// In place of a length, it says that the length follows as a `u32`.
const LONG: u8 = 255;

pub const GAME: u8 = 1;
pub const TEXT: u8 = 2;
pub const MESH: u8 = 3;
pub const LEVEL: u8 = 4;
pub const TUNE: u8 = 5;
pub const UNIT: u8 = 6;
pub const FRAME: u8 = 7;

pub const SECTION: u8 = 16;
pub const ACTOR: u8 = 17;
pub const POSITION: u8 = 18;
pub const ROTATION: u8 = 19;
pub const NUMBER: u8 = 20;
pub const VECTOR: u8 = 21;
pub const STATE: u8 = 22;

pub const PUSH: u8 = 32;
pub const POP: u8 = 33;
pub const VALUE: u8 = 34;
pub const VECTOR_VALUE: u8 = 35;
pub const TEXT_VALUE: u8 = 36;
pub const SUMMARY: u8 = 37;
pub const CAST: u8 = 38;
pub const LOG: u8 = 39;

pub const STYLE: u8 = 48;
pub const POINT: u8 = 49;
pub const LINE: u8 = 50;
pub const ARROW: u8 = 51;
pub const SPHERE: u8 = 52;
pub const CAPSULE: u8 = 53;
pub const BOX: u8 = 54;
pub const LABEL: u8 = 55;
pub const SHOW_MESH: u8 = 56;

pub const TUNED: u8 = 64;
pub const DROPPED: u8 = 65;
pub const SET: u8 = 128;

/// The level of a `LOG` that is a warning, and of one that is an error.
pub const WARNING: u8 = 1;
pub const ERROR: u8 = 2;

/// How a record begins.
#[derive(Clone, Copy)]
pub struct Head {
    pub tag: u8,
    /// Where its body starts, from the start of the record.
    pub body: usize,
    pub length: usize,
}

impl Head {
    /// `None` if the bytes end first.
    #[inline]
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let (&[tag, length], rest) = bytes.split_first_chunk()?;
        if length != LONG {
            return Some(Self { tag, body: 2, length: length.into() });
        }
        let length = u32::from_le_bytes(*rest.first_chunk()?);
        Some(Self { tag, body: 6, length: length as usize })
    }
}

/// The fewest bytes that a record inside a frame has. With fewer, the frame is damaged.
#[inline]
pub fn least_length(tag: u8) -> usize {
    match tag {
        SUMMARY | LOG => 1,
        STYLE => 2,
        ACTOR | PUSH | TEXT_VALUE => 4,
        NUMBER | STATE | VALUE | DROPPED => 8,
        POINT | LABEL | TUNED => 12,
        ROTATION | VECTOR | VECTOR_VALUE | SPHERE => 16,
        LINE | ARROW => 24,
        POSITION | CAPSULE => 28,
        BOX => 40,
        SHOW_MESH => 52,
        CAST => 61,
        _ => 0,
    }
}

/// The fields of a record's body, in order. Past its end they read as zero, so check its length first.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    fn take<const COUNT: usize>(&mut self) -> [u8; COUNT] {
        let (own, rest) = self.0.split_first_chunk().unwrap_or((&[0; COUNT], &[]));
        self.0 = rest;
        *own
    }

    pub fn u8(&mut self) -> u8 {
        u8::from_le_bytes(self.take())
    }

    pub fn i8(&mut self) -> i8 {
        i8::from_le_bytes(self.take())
    }

    pub fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.take())
    }

    pub fn f32(&mut self) -> f32 {
        f32::from_le_bytes(self.take())
    }

    pub fn f64(&mut self) -> f64 {
        f64::from_le_bytes(self.take())
    }

    pub fn vec(&mut self) -> DVec3 {
        Vec3::new(self.f32(), self.f32(), self.f32()).as_dvec3()
    }

    pub fn wide_vec(&mut self) -> DVec3 {
        DVec3::new(self.f64(), self.f64(), self.f64())
    }

    pub fn quat(&mut self) -> Quat {
        Quat::from_xyzw(self.f32(), self.f32(), self.f32(), self.f32())
    }

    pub fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.0)
    }

    /// The next of the records that a frame holds. `None` if no whole one is left.
    #[inline]
    pub fn record(&mut self) -> Option<(u8, Self)> {
        let head = Head::of(self.0)?;
        let (body, rest) = self.0[head.body..].split_at_checked(head.length)?;
        self.0 = rest;
        Some((head.tag, Self(body)))
    }
}

pub fn opening() -> Vec<u8> {
    [*MAGIC, VERSION.to_le_bytes()].concat()
}

/// Adds a record whose body is these fields.
pub fn write(out: &mut Vec<u8>, tag: u8, fields: &[&[u8]]) {
    let length: usize = fields.iter().map(|field| field.len()).sum();
    out.push(tag);
    if length < usize::from(LONG) {
        out.push(length as u8);
    } else {
        out.push(LONG);
        out.extend((length as u32).to_le_bytes());
    }
    for field in fields {
        out.extend_from_slice(field);
    }
}
