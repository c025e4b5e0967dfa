//! A system's inputs, from the fields of its input type and the keys in its description.

use std::collections::BTreeMap;

use crate::fields::{Field, Kind};
use crate::{Control, Error, InputInfo, InputKind, Result, intern};

/// What an `[[input]]` entry has besides the inputs.
const ENTRY_KEYS: [&str; 2] = ["at", "name"];
const NAMED_KEYS: [&str; 6] = ["Space", "Enter", "Left", "Right", "Up", "Down"];
/// It ends driving.
const TAKEN_KEY: &str = "R";

/// The keys that are handed out, in order, for the numbers of sticks, for lone axes and for buttons.
const STICK_KEYS: [[(&str, &str); 3]; 3] = [
    [("A", "D"), ("S", "W"), ("Q", "E")],
    [("Left", "Right"), ("Down", "Up"), ("Z", "X")],
    [("J", "L"), ("K", "I"), ("U", "O")],
];
const AXIS_KEYS: [(&str, &str); 6] =
    [("Q", "E"), ("Left", "Right"), ("Down", "Up"), ("Z", "X"), ("J", "L"), ("K", "I")];
const BUTTON_KEYS: [&str; 12] = ["Space", "F", "G", "T", "C", "V", "B", "1", "2", "3", "4", "5"];
const STICK_AXES: [&str; 3] = ["sideways", "forward", "up"];

pub(super) fn of(table: &Field, given: &BTreeMap<&str, Vec<Control>>) -> Result<Vec<InputInfo>> {
    let names = || table.fields().iter().map(|field| field.name.as_str());
    if let Some(unknown) = given.keys().find(|name| table.field(name).is_none()) {
        return Err(Error::unknown("input", unknown, names()).at_key("controls"));
    }
    let mut keyboard = Keyboard::default();
    for (name, controls) in given {
        let keys = controls.iter().flat_map(|it| [it.negative, it.positive]).flatten();
        for key in keys {
            check_key(key).map_err(|error| error.at_key(format!("controls.{name}")))?;
            keyboard.used.push(key);
        }
    }

    // Sticks choose their keys first, since they need whole groups.
    let mut fields: Vec<_> = table.fields().iter().enumerate().collect();
    fields.sort_by_key(|(_, field)| !matches!(field.kind, Kind::Vector { .. }));
    let mut inputs = BTreeMap::new();
    for (place, field) in fields {
        let input = input(field, given.get(field.name.as_str()), &mut keyboard);
        inputs.insert(place, input.map_err(|error| error.at_key(format!("input.{}", field.name)))?);
    }
    Ok(inputs.into_values().collect())
}

fn check_key(key: &str) -> Result<()> {
    if key == TAKEN_KEY {
        return Err(Error::new("the key R ends driving, so it cannot be a control"));
    }
    let is_letter_or_digit = matches!(key.as_bytes(), [b'A'..=b'Z' | b'0'..=b'9']);
    if is_letter_or_digit || NAMED_KEYS.contains(&key) {
        return Ok(());
    }
    let named = NAMED_KEYS.join(", ");
    Err(Error::new(format!(
        "unknown key `{key}`; use a capital letter, a digit, or one of {named}"
    )))
}

fn input(
    field: &Field,
    given: Option<&Vec<Control>>,
    keyboard: &mut Keyboard,
) -> Result<InputInfo> {
    if ENTRY_KEYS.contains(&field.name.as_str()) {
        return Err(Error::new("every [[input]] entry has a key of this name already"));
    }
    let (kind, count) = match field.kind {
        Kind::Flag => (InputKind::Button, 1),
        Kind::Number(range) if !range.whole => (InputKind::Axis, 1),
        Kind::Vector { len: len @ 2..=3, range, .. } if !range.whole => (InputKind::Axes, len),
        _ => return Err(Error::new("an input must be a bool, an f32, an [f32; 2] or an [f32; 3]")),
    };
    let name = intern::text(&field.name);
    let controls = match given {
        Some(controls) if controls.len() != count => {
            let cause =
                format!("it needs {count} controls, and the description gives {}", controls.len());
            return Err(Error::new(cause));
        }
        Some(controls) => controls.clone(),
        None if kind == InputKind::Button => vec![keyboard.button(name)],
        None if kind == InputKind::Axis => vec![keyboard.axis(name)],
        None => keyboard.stick(name, count),
    };
    Ok(InputInfo::new(name, intern::text(&field.doc), kind, controls.leak()))
}

/// Hands out keys that are still free. Once they run out, only a scene can set an input.
#[derive(Default)]
struct Keyboard {
    used: Vec<&'static str>,
}

impl Keyboard {
    fn are_free(&self, (negative, positive): (&str, &str)) -> bool {
        !self.used.contains(&negative) && !self.used.contains(&positive)
    }

    fn take(&mut self, label: &'static str, pair: Option<(&'static str, &'static str)>) -> Control {
        let Some((negative, positive)) = pair else { return Control::unbound(label) };
        self.used.extend([negative, positive]);
        Control::axis(label, negative, positive)
    }

    fn stick(&mut self, name: &str, count: usize) -> Vec<Control> {
        let group = STICK_KEYS
            .into_iter()
            .find(|group| group[..count].iter().all(|&pair| self.are_free(pair)));
        let control = |axis: usize| {
            let label = intern::text(&format!("{name} {}", STICK_AXES[axis]));
            self.take(label, group.map(|group| group[axis]))
        };
        (0..count).map(control).collect()
    }

    fn axis(&mut self, name: &'static str) -> Control {
        self.take(name, AXIS_KEYS.into_iter().find(|&pair| self.are_free(pair)))
    }

    fn button(&mut self, name: &'static str) -> Control {
        let Some(key) = BUTTON_KEYS.into_iter().find(|key| !self.used.contains(key)) else {
            return Control::unbound(name);
        };
        self.used.push(key);
        Control::button(name, key)
    }
}
