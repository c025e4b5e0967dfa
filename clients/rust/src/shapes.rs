//! Quarterstep client: shapes, which last one frame.
// SPDX-License-Identifier: MIT OR Apache-2.0

use crate::pen::{self, put};
use crate::wire::Field::{Floats, Mesh, Text};
use crate::wire::Tag;
use crate::{Colour, MeshId, Placement, is_open, listening};

/// For this thread's shapes, until it is changed.
#[inline]
pub fn colour(colour: Colour) {
    if is_open() {
        pen::with(|pen| pen.set_colour(colour as u8));
    }
}

/// Likewise. A solid sphere, capsule, box or mesh is lit, and is part of the actor's figure.
#[inline]
pub fn solid(solid: bool) {
    if is_open() {
        pen::with(|pen| pen.set_solid(solid));
    }
}

/// A dot.
#[inline]
pub fn point(at: impl Into<[f32; 3]>) {
    if listening() {
        put(Tag::Point, &[Floats(&at.into())]);
    }
}

/// A line between two places.
#[inline]
pub fn line(from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) {
    if listening() {
        put(Tag::Line, &[Floats([from.into(), to.into()].as_flattened())]);
    }
}

/// A vector, drawn from a place.
#[inline]
pub fn arrow(from: impl Into<[f32; 3]>, along: impl Into<[f32; 3]>) {
    if listening() {
        put(Tag::Arrow, &[Floats(&from.into()), Floats(&along.into())]);
    }
}

/// A sphere.
#[inline]
pub fn sphere(centre: impl Into<[f32; 3]>, radius: f32) {
    if listening() {
        put(Tag::Sphere, &[Floats(&centre.into()), Floats(&[radius])]);
    }
}

/// A capsule, by the two ends of its axis.
#[inline]
pub fn capsule(a: impl Into<[f32; 3]>, b: impl Into<[f32; 3]>, radius: f32) {
    if listening() {
        put(Tag::Capsule, &[Floats(&a.into()), Floats(&b.into()), Floats(&[radius])]);
    }
}

/// A box, turned about its centre by a quaternion.
#[inline]
pub fn cuboid(
    centre: impl Into<[f32; 3]>,
    half_size: impl Into<[f32; 3]>,
    rotation: impl Into<[f32; 4]>,
) {
    if listening() {
        put(
            Tag::Box,
            &[Floats(&centre.into()), Floats(&rotation.into()), Floats(&half_size.into())],
        );
    }
}

/// Words at a place.
#[inline]
pub fn label(at: impl Into<[f32; 3]>, text: &str) {
    if listening() {
        put(Tag::Label, &[Floats(&at.into()), Text(text)]);
    }
}

/// A mesh that is not part of the level, such as a lift.
#[inline]
pub fn show_mesh(mesh: MeshId, placement: Placement) {
    if listening() {
        put(Tag::ShowMesh, &[Mesh(mesh.0), Floats(placement.as_flattened())]);
    }
}
