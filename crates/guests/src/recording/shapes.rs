//! A frame's shapes and casts, in our axes.

use glam::{DAffine3, Quat, Vec3};
use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, Tone};

use super::index::Index;
use super::meshes::basis;
use super::player::Space;
use super::wire::{self, Fields};
use crate::toolkit::COLORS;

/// How long a normal is drawn, in metres.
const NORMAL_LENGTH: f32 = 0.35;

/// 0 is the usual colour, and so is one that this version does not know.
pub fn tone(colour: u8) -> Option<Tone> {
    Some(COLORS.get(usize::from(colour).checked_sub(1)?)?.1)
}

/// What draws a record from `POINT` to `LABEL`.
pub fn of(tag: u8, mut fields: Fields, is_solid: bool, space: Space) -> Vec<Shape> {
    let at = space.place(fields.vec());
    let shape = match tag {
        wire::LINE => Shape::Line(at, space.place(fields.vec())),
        wire::ARROW => Shape::Arrow(at, space.offset(fields.vec())),
        wire::SPHERE if is_solid => Shape::Limb(at, at, space.length(fields.f32())),
        wire::SPHERE => Shape::Sphere(at, space.length(fields.f32())),
        wire::CAPSULE => {
            let end = space.place(fields.vec());
            let radius = space.length(fields.f32());
            if is_solid { Shape::Limb(at, end, radius) } else { Shape::Capsule(at, end, radius) }
        }
        wire::BOX => {
            let rotation = space.axes.rotation(fields.quat());
            let half = space.offset(fields.vec()).abs();
            if !is_solid {
                return edges(at, rotation, half);
            }
            Shape::Block(at, rotation, half)
        }
        wire::LABEL => Shape::Label(at, fields.text().into_owned()),
        _ => Shape::Point(at),
    };
    vec![shape]
}

fn edges(center: Vec3, rotation: Quat, half: Vec3) -> Vec<Shape> {
    // Bits 0, 1 and 2 of a corner's number pick its side.
    let corner = |number: u8| {
        let sides = Vec3::from([1, 2, 4].map(|bit| if number & bit == 0 { -1.0 } else { 1.0 }));
        center + rotation * (sides * half)
    };
    let mut lines = Vec::new();
    for from in 0..8 {
        for bit in [1, 2, 4].into_iter().filter(|bit| from & bit == 0) {
            lines.push(Shape::Line(corner(from), corner(from | bit)));
        }
    }
    lines
}

/// Up to `most` of the triangles of a `SHOW_MESH` record.
pub fn mesh(index: &Index, mut fields: Fields, space: Space, most: usize) -> Vec<[Vec3; 3]> {
    let id = fields.u32();
    let game_from_mesh = DAffine3::from_mat3_translation(basis(&mut fields), fields.vec());
    let triangles = index.meshes.placed(id, game_from_mesh, space.axes).take(most);
    triangles.map(|corners| corners.map(|corner| (corner - space.origin).as_vec3())).collect()
}

/// Adds the step of a `CAST` record.
pub fn add_cast(index: &Index, mut fields: Fields, space: Space, out: &mut Explanation) {
    let mut label = index.texts.of(fields.u32());
    let object = index.texts.of(fields.u32());
    let from = space.place(fields.vec());
    let to = space.place(fields.vec());
    let radius = space.length(fields.f32());
    let has_hit = fields.u8() != 0;
    let point = space.place(fields.vec());
    let normal = space.direction(fields.vec());
    if label.is_empty() {
        label = if radius > 0.0 { "Sweep" } else { "Ray" };
    }

    let mut step = out.step(label);
    let length = from.distance(to);
    step.point("from", from).point("to", to).number("length", length, "m");
    if !length.is_finite() || !radius.is_finite() || has_hit && !(point + normal).is_finite() {
        step.summary(Tone::Red, "one of its numbers is not finite");
        return;
    }
    let layer = Layer::QUERIES.name;
    if radius > 0.0 {
        step.number("radius", radius, "m").detail(layer, Tone::Grey, Shape::Sphere(from, radius));
    }
    if !has_hit {
        step.summary(Tone::Grey, format!("clear for {length:.2} m"));
        step.draw(layer, Tone::Grey, Emphasis::Faint, Shape::Line(from, to));
        return;
    }

    // The stream gives where it touched, which for a sweep is not on its path.
    let what = if object.is_empty() { String::new() } else { format!(" {object}") };
    if radius > 0.0 {
        step.summary(Tone::Green, format!("hits{what}"));
        step.draw(layer, Tone::Green, Emphasis::Normal, Shape::Line(from, to));
    } else {
        step.summary(Tone::Green, format!("hits{what} at {:.2} m", from.distance(point)));
        step.draw(layer, Tone::Green, Emphasis::Normal, Shape::Line(from, point));
    }
    step.point("point", point).vector("normal", normal);
    if !object.is_empty() {
        step.text("surface", object);
    }
    step.draw(layer, Tone::Green, Emphasis::Normal, Shape::Point(point));
    let arrow = Shape::Arrow(point, normal.normalize_or_zero() * NORMAL_LENGTH);
    step.draw(layer, Tone::Green, Emphasis::Normal, arrow);
}
