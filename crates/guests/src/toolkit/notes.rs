//! What a guest adds to the explanation of the tick in view.

use glam::{Quat, Vec3};
use quarterstep_mechanics::math::facing;
use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::{
    Dither, Emphasis, Explanation, Reading, Shape, Shot, Subject, Tone,
};
use quarterstep_sdk::host::intern;
use serde::{Deserialize, Serialize};

use super::{Grid, Mannequin, is_sane, is_sane_size};

/// In one tick. Past either, further notes are left out.
const MOST_STEPS: usize = 10_000;
const MOST_MARKS: usize = 200_000;
const LEFT_OUT: &str = "notes_left_out";
/// A longer text is cut to this many letters.
const MOST_LETTERS: usize = 400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Note {
    /// Begins a stage, with this label.
    Open(String),
    Close,
    /// How the innermost stage came out.
    Summary(String, Tone),
    /// A name, a value and a unit.
    Value(String, Valued, String),
    Print(String),
    Shape(Shape, Style),
    Mannequin(Mannequin),
    /// The game's camera: its lens, what it looks at, its up, and its field of view in degrees.
    Camera(Vec3, Vec3, Vec3, f32),
    /// What the viewport follows: a centre and a radius.
    Follow(Vec3, f32),
    Map(Grid),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Valued {
    Number(f64),
    Vector(Vec3),
    Text(String),
}

/// What is left out follows from the shape.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Style {
    pub tone: Option<Tone>,
    pub emphasis: Option<Emphasis>,
    pub layer: Option<String>,
}

pub(super) fn shortened(text: &str) -> &str {
    text.char_indices().nth(MOST_LETTERS).map_or(text, |(end, _)| &text[..end])
}

/// A NaN in a debug line is no reason to end a take, but it must not pass unseen.
pub(super) fn refuse(out: &mut Explanation, what: &str) {
    let cause = "one of its numbers is not finite, or is out of range";
    out.step(format!("{what} left out")).summary(Tone::Red, cause);
}

impl Note {
    pub fn add_to(self, out: &mut Explanation) {
        let is_full = out.steps.len() >= MOST_STEPS || out.marks.len() >= MOST_MARKS;
        if is_full {
            if out.steps.iter().rev().take(4).all(|step| step.id != LEFT_OUT) {
                let cause = format!("a tick shows {MOST_STEPS} steps and {MOST_MARKS} shapes");
                out.step("The rest is left out").id(LEFT_OUT).summary(Tone::Orange, cause);
            }
            return;
        }
        match self {
            Self::Open(label) => _ = out.open(shortened(&label)),
            Self::Close => out.close(),
            Self::Summary(text, tone) => match out.stage() {
                Some(mut stage) => _ = stage.summary(tone, shortened(&text)),
                None => _ = out.step("Summary").summary(tone, shortened(&text)),
            },
            Self::Value(name, value, unit) => add_value(out, &name, value, &unit),
            Self::Print(text) => {
                let text = shortened(&text);
                out.step("print").summary(Tone::White, text).text("text", text);
            }
            Self::Shape(shape, style) => add_shape(out, shape, &style),
            Self::Mannequin(mannequin) => mannequin.add_to(out),
            Self::Camera(lens, target, up, degrees) => add_camera(out, lens, target, up, degrees),
            Self::Follow(center, radius) if is_sane(center) && is_sane_size(radius) => {
                let radius = radius.max(0.01);
                let base = center - Vec3::Y * radius;
                out.subject = Subject::new(center, Quat::IDENTITY, radius, base);
            }
            Self::Follow(..) => refuse(out, "Subject"),
            Self::Map(grid) => grid.add_to(out),
        }
    }
}

/// Inside a stage it is one of that stage's values. Outside any, it is a step of its own.
fn add_value(out: &mut Explanation, name: &str, value: Valued, unit: &str) {
    let name = intern::text(shortened(name));
    let reading = match value {
        Valued::Number(number) => Reading::Number(number, intern::text(shortened(unit))),
        Valued::Vector(vector) => Reading::Vector(vector.as_dvec3()),
        Valued::Text(text) => Reading::Text(shortened(&text).to_owned()),
    };
    let index = match out.stage() {
        Some(stage) => stage.index(),
        None => out.step(name).summary(Tone::White, reading.to_string()).index(),
    };
    let values = &mut out.steps[index].values;
    if values.len() < MOST_STEPS {
        values.push((name, reading));
    }
}

fn add_shape(out: &mut Explanation, mut shape: Shape, style: &Style) {
    if !make_drawable(&mut shape) {
        return refuse(out, "Shape");
    }
    // Solids make up the actor, which ghosts show too.
    let is_solid = matches!(shape, Shape::Limb(..) | Shape::Block(..) | Shape::Lamp(..));
    let usual = if is_solid { Layer::FIGURE } else { Layer::SHAPES };
    let layer = style.layer.as_deref().map_or(usual.name, intern::text);
    let tone = style.tone.unwrap_or(usual.tone);
    let emphasis = style.emphasis.unwrap_or(Emphasis::Normal);
    match out.stage() {
        Some(mut stage) => _ = stage.draw(layer, tone, emphasis, shape),
        None => out.draw(layer, tone, emphasis, shape),
    }
}

/// Tidies what can be tidied. Returns false if the viewport could make no sense of it.
fn make_drawable(shape: &mut Shape) -> bool {
    match shape {
        Shape::Point(at) => is_sane(*at),
        Shape::Label(at, text) => {
            text.truncate(shortened(text).len());
            is_sane(*at)
        }
        Shape::Line(a, b) | Shape::Arrow(a, b) => is_sane(*a) && is_sane(*b),
        Shape::Sphere(center, radius) => is_sane(*center) && is_sane_size(*radius),
        Shape::Capsule(a, b, radius) | Shape::Plume(a, b, radius) | Shape::Limb(a, b, radius) => {
            is_sane(*a) && is_sane(*b) && is_sane_size(*radius)
        }
        Shape::Polygon(corners) => corners.len() >= 3 && corners.iter().all(|it| is_sane(*it)),
        Shape::Tile(corners) => corners.iter().all(|it| is_sane(*it)),
        Shape::Block(center, rotation, half) | Shape::Lamp(center, rotation, half, _) => {
            *rotation = rotation.normalize();
            is_sane(*center) && is_sane(*half) && rotation.is_finite()
        }
        Shape::Membrane(ring, points) => {
            let is_whole = *ring >= 3 && points.len() >= 2 * *ring && points.len() % *ring == 0;
            is_whole && points.iter().all(|(at, glow)| is_sane(*at) && glow.is_finite())
        }
        _ => false,
    }
}

fn add_camera(out: &mut Explanation, lens: Vec3, target: Vec3, up: Vec3, degrees: f32) {
    let is_usable = is_sane(lens) && is_sane(target) && (1.0..=170.0).contains(&degrees);
    if !is_usable {
        return refuse(out, "Camera");
    }
    // The picture's top is the part of `up` that is square to the line of sight.
    let forward = (target - lens).normalize_or(Vec3::NEG_Z);
    let top = up.reject_from_normalized(forward).normalize_or(forward.any_orthonormal_vector());
    let clear = Dither { radius: 0.0, softness: 0.5, strength: 0.0 };
    let mut shot = Shot::new(lens, facing(top, forward), degrees, clear);
    shot.layer = Some(Layer::SHAPES.name);
    out.shot = Some(shot);
}
