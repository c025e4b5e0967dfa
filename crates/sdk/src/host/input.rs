use serde_json::Value;

use crate::description::Control;

/// One key of an `[[input]]` entry.
#[derive(Debug)]
#[non_exhaustive]
pub struct InputInfo {
    /// The key.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// How it is written.
    pub kind: InputKind,
    /// One for each of its numbers.
    pub controls: &'static [Control],
}

/// How an input is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// Numbers from -1 to 1. Trailing ones may be left out.
    Axes,
    /// One number from -1 to 1.
    Axis,
    /// True or false.
    Button,
}

impl InputInfo {
    #[doc(hidden)]
    pub fn new(
        name: &'static str,
        doc: &'static str,
        kind: InputKind,
        controls: &'static [Control],
    ) -> Self {
        Self { name, doc, kind, controls }
    }
}

/// What the player holds during one tick.
#[derive(Clone, Copy, Debug)]
pub struct Held<'a> {
    pub inputs: &'a [InputInfo],
    /// One for each control of each input, in order.
    pub numbers: &'a [f32],
}

impl<'a> Held<'a> {
    /// Each input with its own numbers.
    pub fn by_input(self) -> impl Iterator<Item = (&'a InputInfo, &'a [f32])> {
        let mut rest = self.numbers;
        self.inputs.iter().map(move |input| {
            let (own, later) = rest.split_at(input.controls.len());
            rest = later;
            (input, own)
        })
    }

    /// A table with a value for each input's name, or null if there are no inputs.
    pub fn to_value(self) -> Value {
        if self.inputs.is_empty() {
            return Value::Null;
        }
        let named = self.by_input().map(|(input, numbers)| {
            let value = match input.kind {
                InputKind::Button => Value::from(numbers[0] > 0.0),
                InputKind::Axis => Value::from(numbers[0]),
                InputKind::Axes => Value::from(numbers),
            };
            (input.name, value)
        });
        named.collect()
    }
}
