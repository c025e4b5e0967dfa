//! Quarterstep client: the bytes of a record.
// SPDX-License-Identifier: MIT OR Apache-2.0

use std::sync::{Mutex, MutexGuard, PoisonError};

pub const OPENING: &[u8] = b"QREC\x01\0\0\0";
pub const NAME_BYTES: usize = 255;
pub const TEXT_BYTES: usize = 4000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    Game = 1,
    Text,
    Mesh,
    Level,
    Tune,
    Unit,
    Frame,
    Section = 16,
    Actor,
    Position,
    Rotation,
    Number,
    Vector,
    State,
    Push = 32,
    Pop,
    Value,
    VectorValue,
    TextValue,
    Summary,
    Cast,
    Log,
    Style = 48,
    Point,
    Line,
    Arrow,
    Sphere,
    Capsule,
    Box,
    Label,
    ShowMesh,
    Tuned = 64,
    Dropped,
    Set = 128,
}

/// A part of a record in a frame.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    Name(&'a str),
    Text(&'a str),
    Byte(u8),
    Mesh(u32),
    Floats(&'a [f32]),
    Doubles(&'a [f64]),
}

impl Field<'_> {
    pub fn size(self) -> usize {
        match self {
            Self::Name(_) | Self::Mesh(_) => 4,
            Self::Text(text) => cut(text, TEXT_BYTES).len(),
            Self::Byte(_) => 1,
            Self::Floats(values) => size_of_val(values),
            Self::Doubles(values) => size_of_val(values),
        }
    }
}

pub fn head(out: &mut Vec<u8>, tag: Tag, length: usize) {
    if length < 255 {
        out.extend_from_slice(&[tag as u8, length as u8]);
    } else {
        out.extend_from_slice(&[tag as u8, 255]);
        out.extend_from_slice(&(length as u32).to_le_bytes());
    }
}

pub fn record(out: &mut Vec<u8>, tag: Tag, parts: &[&[u8]]) {
    head(out, tag, parts.iter().map(|part| part.len()).sum());
    for part in parts {
        out.extend_from_slice(part);
    }
}

pub fn floats(out: &mut Vec<u8>, values: &[f32]) {
    out.extend(values.iter().flat_map(|value| value.to_le_bytes()));
}

pub fn doubles(out: &mut Vec<u8>, values: &[f64]) {
    out.extend(values.iter().flat_map(|value| value.to_le_bytes()));
}

/// As much of a text as fits, without splitting a character.
pub fn cut(text: &str, limit: usize) -> &str {
    let mut end = text.len().min(limit);
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    &text[..end]
}

/// Takes a lock even if a thread panicked with it, since a second panic would help nobody.
pub fn hold<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
