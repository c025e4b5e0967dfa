//! The values that a game lets us tune, as parameters.

use super::names::{Text, Texts};
use super::wire::Fields;
use crate::declaration::{Field, Kind, shortest};

const MOST_SLIDERS: usize = 1000;
/// No parameter's range is wider than this each way.
const WIDEST: f64 = 9_999_999.0;
/// How many groups a slider can be inside.
const DEEPEST: usize = 4;
const WHOLE: u8 = 1;
const SWITCH: u8 = 2;
/// A key may leave out `params.`, so no parameter can be named like another part of a scene.
const RESERVED: [&str; 22] = [
    "about",
    "at",
    "bookmark",
    "build",
    "change",
    "detect",
    "duration",
    "expect",
    "format",
    "input",
    "level",
    "name",
    "params",
    "seed",
    "setup",
    "start",
    "system",
    "tick_rate",
    "title",
    "tune",
    "variant",
    "view",
];

#[derive(Clone, Debug)]
pub struct Slider {
    /// As the game spells it.
    pub name: String,
    /// As a scene does.
    pub key: String,
    pub default: f64,
    /// Each frame on which the game took up another value, with that value.
    pub changes: Vec<(usize, f64)>,
    text: Text,
    field: Field,
}

#[derive(Default)]
pub struct Sliders(pub Vec<Slider>);

/// A game's `float` arrives widened, as 0.4000000059.
fn as_typed(number: f64) -> f64 {
    let narrow = number as f32;
    if f64::from(narrow) == number { shortest(narrow) } else { number }
}

fn part_of_key(text: &str) -> String {
    let is_kept = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let words: Vec<_> = text.split(|it| !is_kept(it)).filter(|it| !it.is_empty()).collect();
    let part = words.join("_");
    if part.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        return part;
    }
    format!("value_{part}").trim_end_matches('_').to_owned()
}

impl Slider {
    pub fn value_at(&self, frame: usize) -> f64 {
        let count = self.changes.partition_point(|(from, _)| *from <= frame);
        self.changes[..count].last().map_or(self.default, |(_, value)| *value)
    }

    /// The newest value, as a scene writes it.
    pub fn last_value(&self) -> serde_json::Value {
        let value = self.value_at(usize::MAX);
        match self.field.kind {
            Kind::Whole(_, Some([least, greatest])) => (value.clamp(least, greatest) as i64).into(),
            Kind::Number(_, Some([least, greatest])) => value.clamp(least, greatest).into(),
            _ => (value != 0.0).into(),
        }
    }
}

impl Sliders {
    /// From a `TUNE` record.
    pub fn declare(&mut self, mut fields: Fields, texts: &Texts) -> Result<(), String> {
        let text = texts.find(fields.u32())?;
        let doc = texts.letters(texts.find(fields.u32())?);
        let kind = fields.u8();
        if self.0.iter().any(|slider| slider.text == text) {
            return Ok(());
        }
        if self.0.len() == MOST_SLIDERS {
            return Err(format!("the limit is {MOST_SLIDERS} sliders"));
        }

        // A slip in a range must not cost the recording, so the range is made to hold the default.
        let mut number = || {
            let number = as_typed(fields.f64()).clamp(-WIDEST, WIDEST - 1.0);
            let number = if kind == WHOLE { number.round() } else { number };
            if number.is_nan() { 0.0 } else { number }
        };
        let default = number();
        let ends = [number(), number()];
        let least = default.min(ends[0]).min(ends[1]);
        let mut greatest = default.max(ends[0]).max(ends[1]);
        if greatest == least {
            greatest += 1.0;
        }
        let kind = match kind {
            SWITCH => Kind::Switch(default != 0.0),
            WHOLE => Kind::Whole(default, Some([least, greatest])),
            _ => Kind::Number(default, Some([least, greatest])),
        };

        let name = texts.letters(text).to_string();
        let key = self.free_key(&name);
        let mut field = Field::new(key.rsplit('.').next().unwrap_or_default(), kind);
        field.doc = doc.to_string();
        self.0.push(Slider { name, key, default, changes: Vec::new(), text, field });
        Ok(())
    }

    /// One that is not another slider's, nor a group of others, nor inside one.
    fn free_key(&self, name: &str) -> String {
        let mut key = String::new();
        let mut parts = name.splitn(DEEPEST + 1, ['.', '/']).map(part_of_key).peekable();
        while let Some(part) = parts.next() {
            let is_leaf = parts.peek().is_none();
            let is_taken = |key: &str| {
                let group = format!("{key}.");
                let holds = |other: &Slider| is_leaf && other.key.starts_with(&group);
                RESERVED.contains(&key) || self.0.iter().any(|it| it.key == key || holds(it))
            };
            let mut own = format!("{key}{part}");
            let mut number = 2;
            while is_taken(&own) {
                own = format!("{key}{part}_{number}");
                number = number.max(self.0.len()) + 1;
            }
            key = if is_leaf { own } else { own + "." };
        }
        key
    }

    /// From a `TUNED` record. Returns the slider, if that is a change.
    pub fn tune(&mut self, text: Text, value: f64, frame: usize) -> Option<&Slider> {
        let slider = self.0.iter_mut().find(|slider| slider.text == text)?;
        let value = as_typed(value).clamp(-WIDEST, WIDEST);
        if value.is_nan() || value == slider.value_at(frame) {
            return None;
        }
        slider.changes.push((frame, value));
        Some(slider)
    }

    /// In groups, by the dots in their keys.
    pub fn fields(&self) -> Vec<Field> {
        let mut fields = Vec::new();
        for slider in &self.0 {
            let groups: Vec<_> = slider.key.split('.').collect();
            insert(&mut fields, &groups[..groups.len() - 1], &slider.field);
        }
        fields
    }
}

fn insert(fields: &mut Vec<Field>, groups: &[&str], leaf: &Field) {
    let Some((group, inner_groups)) = groups.split_first() else {
        return fields.push(leaf.clone());
    };
    if fields.iter().all(|field| field.name != *group) {
        fields.push(Field::new(group, Kind::Group(Vec::new())));
    }
    for field in fields.iter_mut().filter(|field| field.name == *group) {
        if let Kind::Group(inner) = &mut field.kind {
            insert(inner, inner_groups, leaf);
        }
    }
}
