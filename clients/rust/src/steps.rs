//! Quarterstep client: steps, which say how a frame was worked out.
// SPDX-License-Identifier: MIT OR Apache-2.0

use crate::listening;
use crate::pen::put;
use crate::wire::Field::{Byte, Floats, Name, Text};
use crate::wire::Tag;

/// The app's palette. `Usual` is each shape's own colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Colour {
    #[default]
    Usual,
    White,
    Grey,
    Dark,
    Blue,
    Green,
    Yellow,
    Orange,
    Red,
    Pink,
}

/// How much a log line matters. An error is a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Level {
    Note,
    Warning,
    Error,
}

/// What a [`cast`] met.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    object: &'a str,
    point: [f32; 3],
    normal: [f32; 3],
}

impl<'a> Hit<'a> {
    /// The name of what was hit, and where.
    #[inline]
    pub fn new(object: &'a str, point: impl Into<[f32; 3]>, normal: impl Into<[f32; 3]>) -> Self {
        Self { object, point: point.into(), normal: normal.into() }
    }
}

/// Opens a stage, which holds this thread's steps, values and shapes up to its [`pop`].
#[inline]
pub fn push(label: &str) {
    if listening() {
        put(Tag::Push, &[Name(label)]);
    }
}

/// Closes the innermost stage.
#[inline]
pub fn pop() {
    if listening() {
        put(Tag::Pop, &[]);
    }
}

/// A value of the open stage.
#[inline]
pub fn value(name: &str, value: f32) {
    if listening() {
        put(Tag::Value, &[Name(name), Floats(&[value])]);
    }
}

/// The same, for a vector.
#[inline]
pub fn vector_value(name: &str, value: impl Into<[f32; 3]>) {
    if listening() {
        put(Tag::VectorValue, &[Name(name), Floats(&value.into())]);
    }
}

/// The same, for words.
#[inline]
pub fn text_value(name: &str, text: &str) {
    if listening() {
        put(Tag::TextValue, &[Name(name), Text(text)]);
    }
}

/// How the open stage came out.
#[inline]
pub fn summary(colour: Colour, text: &str) {
    if listening() {
        put(Tag::Summary, &[Byte(colour as u8), Text(text)]);
    }
}

/// A ray, or a sweep if the radius is over 0.
#[inline]
pub fn cast(
    label: &str,
    from: impl Into<[f32; 3]>,
    to: impl Into<[f32; 3]>,
    radius: f32,
    hit: Option<Hit<'_>>,
) {
    if listening() {
        let met = hit.unwrap_or(Hit { object: "", point: [0.0; 3], normal: [0.0; 3] });
        let fields = [
            Name(label),
            Name(met.object),
            Floats(&from.into()),
            Floats(&to.into()),
            Floats(&[radius]),
            Byte(hit.is_some().into()),
            Floats(&met.point),
            Floats(&met.normal),
        ];
        put(Tag::Cast, &fields);
    }
}

/// A log line.
#[inline]
pub fn log(level: Level, text: &str) {
    if listening() {
        put(Tag::Log, &[Byte(level as u8), Text(text)]);
    }
}
