//! A stream's texts, and the names that conditions and scenes know its channels and sliders by.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub const MOST_IDS: usize = 1_000_000;
/// A longer text is cut to this many letters.
const MOST_LETTERS: usize = 400;

/// A text of the stream. Two ids with the same letters have one `Text`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(u32);

pub struct Texts {
    by_id: Vec<Option<Text>>,
    letters: Vec<Arc<str>>,
    by_letters: HashMap<Arc<str>, Text>,
}

pub fn shortened(text: &str) -> &str {
    text.char_indices().nth(MOST_LETTERS).map_or(text, |(end, _)| &text[..end])
}

impl Default for Texts {
    fn default() -> Self {
        let empty = Text::default();
        let by_letters = HashMap::from([("".into(), empty)]);
        Self { by_id: vec![Some(empty)], letters: vec!["".into()], by_letters }
    }
}

impl Texts {
    pub fn define(&mut self, id: u32, letters: &str) -> Result<(), String> {
        let id = id as usize;
        if id > MOST_IDS {
            return Err(format!("a text has the id {id}, and the limit is {MOST_IDS}"));
        }
        let text = self.add(shortened(letters));
        self.by_id.resize(self.by_id.len().max(id + 1), None);
        if *self.by_id[id].get_or_insert(text) != text {
            return Err(format!("two texts have the id {id}"));
        }
        Ok(())
    }

    fn add(&mut self, letters: &str) -> Text {
        if let Some(known) = self.by_letters.get(letters) {
            return *known;
        }
        let text = Text(self.letters.len() as u32);
        let letters = Arc::<str>::from(letters);
        self.letters.push(letters.clone());
        self.by_letters.insert(letters, text);
        text
    }

    pub fn find(&self, id: u32) -> Result<Text, String> {
        let text = self.by_id.get(id as usize).copied().flatten();
        text.ok_or_else(|| format!("no text has the id {id}"))
    }

    pub fn letters(&self, text: Text) -> &Arc<str> {
        &self.letters[text.0 as usize]
    }

    /// The letters for an id. An unknown one has none.
    pub fn of(&self, id: u32) -> &str {
        self.letters(self.find(id).unwrap_or_default())
    }
}

/// A text as one word of a condition: `Rope length` gives `Rope_length`. Dots are kept if `dots`.
pub fn word(text: &str, dots: bool) -> String {
    let is_kept = |letter: char| letter.is_alphanumeric() || letter == '_' || dots && letter == '.';
    let parts = text.split(|letter| !is_kept(letter)).filter(|part| !part.is_empty());
    let word = parts.collect::<Vec<_>>().join("_");
    if word.is_empty() || word.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.')
    {
        return format!("_{word}");
    }
    word
}

/// The names that have been handed out.
#[derive(Default)]
pub struct Taken(HashSet<String>);

impl Taken {
    /// `wanted` or, if something else has that name, `wanted_2` and so on.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        // Starting from the count finds a free number at once, however many texts give one word.
        let mut number = if self.has(&format!("{wanted}_9")) { self.0.len() } else { 2 };
        while !self.0.insert(name.clone()) {
            name = format!("{wanted}_{number}");
            number += 1;
        }
        name
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}
