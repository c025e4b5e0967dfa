//! What may stand in a scene file, and the keys that name its parts.

mod check;
mod curve;
mod derive;
mod json;
mod key;

pub use curve::MOST_CURVE_KEYS;
pub(crate) use derive::WIDEST;
pub(crate) use json::describe;
pub(crate) use key::{Segment, join, lookup};
use serde_json::Value;

/// One key of a scene file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its name within its table.
    pub name: String,
    /// What it does, and what a bad value looks like.
    pub doc: String,
    /// Its unit, such as `m/s`; empty if it has none.
    pub unit: String,
    /// Its value when it is left out; null if it has none.
    pub default: Value,
    /// Whether it must be given.
    pub required: bool,
    /// What it holds.
    pub kind: Kind,
    /// What it stands for, where that changes how it is edited.
    pub role: Option<Role>,
    /// A sibling, and the choices of it with which this field has an effect.
    pub only_with: Option<(String, Vec<String>)>,
}

/// What a field holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// `true` or `false`.
    Flag,
    /// A number.
    Number(Range),
    /// One of some names.
    Choice(Vec<Choice>),
    /// Any text.
    Text,
    /// A short list of numbers.
    #[non_exhaustive]
    Vector {
        /// How many numbers it has.
        len: usize,
        /// How many must be given. The rest are zero.
        min_len: usize,
        /// What each may be.
        range: Range,
    },
    /// The keys of a curve, each as `[x, y]`. X rises from 0 to 1, and y is within the range.
    Curve(Range),
    /// Named fields.
    Table(Vec<Field>),
    /// Any number of one field.
    List(Box<Field>),
    /// Data that a system wrote for itself.
    Opaque,
}

/// The numbers that a field accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// Whether only whole numbers will do.
    pub whole: bool,
}

/// One of the names that a choice accepts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// As written in a file.
    pub name: String,
    /// What it means.
    pub doc: String,
}

/// What a field stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A place in the level, or a list of them, which get drag handles.
    Point,
    /// A place that is measured from something else, such as a body.
    Offset,
    /// A vector that may not be zero. If its table has a point, it gets a handle on that.
    Direction,
    /// A file, relative to the scene.
    Path,
    /// Text of several lines.
    Paragraph,
    /// A place whose handle is always shown, because dragging it is the point of the scene.
    Target,
    /// The file of the scene's character. Empty means the built-in one.
    Rig,
    /// The name of one of that character's joints, or a list of them.
    Joint,
    /// The name of one of its clips or blend spaces.
    Motion,
    /// The name of a clip or a blend space that the scene adds to that character's.
    MotionName,
    /// Turns about X, then Y, then Z, in degrees. The turn tool edits it.
    Rotation,
    /// An extent along each of its object's axes. The scale tool edits it, and the next four.
    Size,
    /// An extent along its object's Y.
    Height,
    /// An extent along its object's Z.
    Length,
    /// An extent along the axes that its object's height or length leaves.
    Radius,
    /// A number that grows with its object along any axis.
    Scale,
    /// The names of some of the objects in a mesh's file.
    Objects,
    /// The names of the character's parts that are hidden, as a list.
    HiddenParts,
    /// A button that may also be given a strength, from 0 to 1.
    Strength,
    /// A direction that gets no handle. An export turns it into the engine's axes.
    Bearing,
    /// The same, for the axis of a turn. An export keeps which way round a positive angle goes.
    Axis,
}

impl Field {
    pub(crate) fn new(name: &str, doc: &str, kind: Kind) -> Self {
        let (name, doc, unit) = (name.to_owned(), doc.to_owned(), String::new());
        Self {
            name,
            doc,
            unit,
            default: Value::Null,
            required: false,
            kind,
            role: None,
            only_with: None,
        }
    }

    /// Whether it names a file, relative to the scene.
    pub fn is_path(&self) -> bool {
        matches!(self.role, Some(Role::Path | Role::Rig))
    }

    /// Whether it is a place, or a list of them.
    pub(crate) fn is_place(&self) -> bool {
        matches!(self.role, Some(Role::Point | Role::Target | Role::Offset))
    }

    /// Whether what it holds are [`Object`](crate::Object)s, which have forms of their own.
    pub fn holds_objects(&self) -> bool {
        match &self.kind {
            Kind::List(item) => self.is_place() || !item.fields().is_empty(),
            Kind::Table(fields) => fields.iter().any(|it| it.is_place() || it.holds_objects()),
            _ => false,
        }
    }

    /// The first field of a table that has this role.
    pub(crate) fn with_role(&self, role: Role) -> Option<&Field> {
        self.fields().iter().find(|field| field.role == Some(role))
    }

    /// The fields of a table; none for any other kind.
    pub fn fields(&self) -> &[Field] {
        if let Kind::Table(fields) = &self.kind { fields } else { &[] }
    }

    /// The field of a table that has this name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields().iter().find(|field| field.name == name)
    }

    /// Every field below this table that is not a table itself, with its dotted key.
    pub fn leaves(&self) -> Vec<(String, &Field)> {
        let mut leaves = Vec::new();
        for field in self.fields() {
            if let Kind::Table(_) = field.kind {
                let nested = field.leaves().into_iter();
                leaves.extend(nested.map(|(key, leaf)| (format!("{}.{key}", field.name), leaf)));
            } else {
                leaves.push((field.name.clone(), field));
            }
        }
        leaves
    }
}

/// `2` is `2.0`, and a default that was an `f32` is the number that it was written as.
pub(crate) fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => {
            a.as_f64().map(|it| it as f32) == b.as_f64().map(|it| it as f32)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        _ => a == b,
    }
}
