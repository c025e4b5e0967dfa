//! The methods of `cx` that explain a tick. They are called only on the tick that is being explained.

use glam::{Quat, Vec3};
use mlua::{Function, Table, Value};
use quarterstep_sdk::explain::{Emphasis, Shape, Tone};
use quarterstep_sdk::{Error, Result};

use super::args::{Args, Options, Read, in_words, named};
use super::context::{Call, Methods};
use super::faults;
use crate::toolkit::{Grid, Mannequin, Note, Style, Valued};

type ReadShape = fn(&mut Args) -> Result<Shape>;
type ReadNote = fn(&mut Call) -> Result<Note>;

const SHAPES: [(&str, ReadShape); 13] = [
    ("point", |args| Ok(Shape::Point(args.next("at")?))),
    ("line", |args| Ok(Shape::Line(args.next("from")?, args.next("to")?))),
    ("arrow", |args| Ok(Shape::Arrow(args.next("from")?, args.next("along")?))),
    ("sphere", |args| Ok(Shape::Sphere(args.next("center")?, args.next("radius")?))),
    ("capsule", |args| Ok(Shape::Capsule(args.next("a")?, args.next("b")?, args.next("radius")?))),
    ("polygon", |args| Ok(Shape::Polygon(args.next("corners")?))),
    ("tile", tile),
    ("plume", |args| {
        Ok(Shape::Plume(args.next("from")?, args.next("along")?, args.next("radius")?))
    }),
    ("label", |args| Ok(Shape::Label(args.next("at")?, words(&args.next("text")?)))),
    ("limb", |args| Ok(Shape::Limb(args.next("a")?, args.next("b")?, args.next("radius")?))),
    ("block", |args| placed_box(args).map(|(at, rotation, half)| Shape::Block(at, rotation, half))),
    ("lamp", |args| {
        let (center, rotation, half) = placed_box(args)?;
        Ok(Shape::Lamp(center, rotation, half, args.next::<f32>("glow")?.clamp(0.0, 1.0)))
    }),
    ("membrane", membrane),
];
const OTHERS: [(&str, ReadNote); 6] = [
    ("summary", summary),
    ("follow", |call| Ok(Note::Follow(call.args.next("center")?, call.args.next("radius")?))),
    ("value", value),
    ("mannequin", mannequin),
    ("camera", camera),
    ("map", map),
];
const EMPHASES: [(&str, Emphasis); 4] = [
    ("trace", Emphasis::Trace),
    ("faint", Emphasis::Faint),
    ("normal", Emphasis::Normal),
    ("strong", Emphasis::Strong),
];

/// `tick` is the table whose `is_explained` says whether they are to do anything.
pub fn add(methods: &Methods, tick: &Table) -> mlua::Result<()> {
    let open = note_function(methods, "stage", |call| Ok(Note::Open(call.args.next("label")?)))?;
    let close = note_function(methods, "stage", |_| Ok(Note::Close))?;
    let prelude = methods.lua.load(include_str!("prelude.luau")).set_name(faults::PRELUDE);
    let (only_to_explain, stage): (Function, Function) =
        prelude.call::<Function>(())?.call((tick, open, close))?;
    methods.table.raw_set("stage", stage)?;

    let add = |name: &str, function: Function| {
        methods.table.raw_set(name, only_to_explain.call::<Function>(function)?)
    };
    for (name, read) in SHAPES {
        let shape = move |call: &mut Call| Ok(Note::Shape(read(&mut call.args)?, style(call)?));
        add(name, note_function(methods, name, shape)?)?;
    }
    for (name, read) in OTHERS {
        add(name, note_function(methods, name, read)?)?;
    }
    Ok(())
}

fn note_function(
    methods: &Methods,
    name: &'static str,
    read: impl Fn(&mut Call) -> Result<Note> + 'static,
) -> mlua::Result<Function> {
    methods.function(name, move |call| read(call).map(|note| call.note(note)))
}

fn summary(call: &mut Call) -> Result<Note> {
    let text = words(&call.args.next("text")?);
    let tone: Option<Tone> = call.args.next("color")?;
    Ok(Note::Summary(text, tone.unwrap_or(Tone::White)))
}

/// It runs none of the script's code, as a `__tostring` would.
fn words(value: &Value) -> String {
    match value {
        Value::Table(_) | Value::Function(_) => in_words(value),
        other => other.to_string().unwrap_or_default(),
    }
}

/// A colour alone, or a table.
fn style(call: &mut Call) -> Result<Style> {
    let given: Value = call.args.next("style")?;
    let Value::Table(table) = given else {
        return Ok(Style { tone: named("style", &given)?, ..Style::default() });
    };
    let options = Options::new(Some(&table), &["color", "layer", "emphasis"])?;
    let mut style =
        Style { tone: options.get("color")?, layer: options.get("layer")?, emphasis: None };
    if let Some(layer) = &style.layer {
        let usual = call.program.declaration.tone_of_layer(layer)?;
        style.tone = style.tone.or(Some(usual));
    }
    if let Some(name) = options.get::<Option<String>>("emphasis")? {
        let unknown = || Error::unknown("emphasis", &name, EMPHASES.map(|(known, _)| known));
        let found = EMPHASES.iter().find(|(known, _)| *known == name);
        style.emphasis = Some(found.ok_or_else(unknown)?.1);
    }
    Ok(style)
}

fn tile(args: &mut Args) -> Result<Shape> {
    let corners = <[Vec3; 4]>::try_from(args.next::<Vec<Vec3>>("corners")?);
    corners.map(Shape::Tile).map_err(|_| Error::new("a tile has four corners"))
}

/// Its centre, its rotation and half its size.
fn placed_box(args: &mut Args) -> Result<(Vec3, Quat, Vec3)> {
    let center = args.next("center")?;
    let size: Vec3 = args.next("size")?;
    let rotation = if args.skip_nil() { Quat::IDENTITY } else { args.rotation("rotation")? };
    Ok((center, rotation, 0.5 * size))
}

fn membrane(args: &mut Args) -> Result<Shape> {
    let ring = args.next("ring")?;
    let points: Vec<Vec3> = args.next("points")?;
    let glows: Option<Vec<f32>> = args.next("glows")?;
    let glows = glows.unwrap_or_default().into_iter().chain(std::iter::repeat(0.0));
    Ok(Shape::Membrane(ring, points.into_iter().zip(glows).collect()))
}

fn value(call: &mut Call) -> Result<Note> {
    let name = call.args.next("name")?;
    let given: Value = call.args.next("value")?;
    let unit: Option<String> = call.args.next("unit")?;
    let value = match given {
        Value::Integer(_) | Value::Number(_) => Valued::Number(f64::read(&given)?),
        Value::Vector(_) => Valued::Vector(Vec3::read(&given)?),
        _ => Valued::Text(words(&given)),
    };
    Ok(Note::Value(name, value, unit.unwrap_or_default()))
}

fn mannequin(call: &mut Call) -> Result<Note> {
    let feet = call.args.next("position")?;
    let pose: Option<Table> = call.args.next("pose")?;
    let pose = Options::new(pose.as_ref(), &["forward", "up", "motion", "speed", "phase"])?;
    let usual = Mannequin::default();
    let mannequin = Mannequin {
        feet,
        forward: pose.get_or("forward", usual.forward)?,
        up: pose.get_or("up", usual.up)?,
        motion: pose.get_or("motion", usual.motion)?,
        speed: pose.get_or("speed", usual.speed)?,
        phase: pose.get_or("phase", usual.phase)?,
    };
    mannequin.own_motion()?;
    Ok(Note::Mannequin(mannequin))
}

fn camera(call: &mut Call) -> Result<Note> {
    let position = call.args.next("position")?;
    let target = call.args.next("target")?;
    let lens: Option<Table> = call.args.next("lens")?;
    let lens = Options::new(lens.as_ref(), &["up", "field_of_view"])?;
    let up = lens.get_or("up", Vec3::Y)?;
    Ok(Note::Camera(position, target, up, lens.get_or("field_of_view", 60.0)?))
}

fn map(call: &mut Call) -> Result<Note> {
    let title = call.args.next("title")?;
    let columns = call.args.next("columns")?;
    let values: Vec<f32> = call.args.next("values")?;
    Grid::check_size(columns, values.len())?;
    let scale: Option<Table> = call.args.next("scale")?;
    let scale = Options::new(scale.as_ref(), &["min", "max", "unit"])?;
    let range = match scale.get::<Option<f32>>("max")? {
        Some(greatest) => Some([scale.get_or("min", 0.0)?, greatest]),
        None => None,
    };
    Ok(Note::Map(Grid {
        title,
        columns,
        values,
        unit: scale.get_or("unit", String::new())?,
        range,
    }))
}
