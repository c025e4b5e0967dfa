//! A script's channels: the values of its state, and those that it writes itself.

use glam::Vec3;
use quarterstep_sdk::host::{Entry, Recorder, Sample};

use super::state::{Item, State};

/// A table that is nested deeper than this in the state has no channels.
const MOST_DOTS: usize = 3;

/// What the script says of one.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub name: String,
    pub unit: String,
    pub doc: String,
    pub limit: Option<String>,
    /// Whether it is a place in the level, which is shown in file coordinates.
    pub is_place: bool,
    pub states: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Channels {
    pub declared: Vec<Declared>,
    pub trail: String,
}

pub fn is_identifier(name: &str) -> bool {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    name.bytes().all(is_word) && name.bytes().next().is_some_and(|first| !first.is_ascii_digit())
}

impl Channels {
    /// A unit that is given here counts if none is declared.
    pub fn entry<'a>(&'a self, name: &'a str, unit: &'a str, sample: Sample<'a>) -> Entry<'a> {
        let mut entry = Entry { name, unit, doc: "", limit: None, sample };
        let mut is_place = name == self.trail || name == "position" || name.ends_with(".position");
        if let Some(declared) = self.declared.iter().find(|it| it.name == name) {
            entry.doc = &declared.doc;
            entry.limit = declared.limit.as_deref();
            is_place |= declared.is_place;
            if !declared.unit.is_empty() {
                entry.unit = &declared.unit;
            }
        }
        if is_place && let Sample::Vector(vector) = sample {
            entry.sample = Sample::Position(vector);
            entry.unit = "m";
        }
        entry
    }

    /// Begins the trail and each list of states, so that every take has them.
    pub fn begin(&self, recorder: &mut dyn Recorder) {
        recorder.channel(&self.entry(&self.trail, "", Sample::Vector(None::<Vec3>)));
        for declared in self.declared.iter().filter(|it| !it.states.is_empty()) {
            for state in declared.states.iter().map(|it| Some(it.as_str())).chain([None]) {
                recorder.channel(&self.entry(&declared.name, "", Sample::Word(state)));
            }
        }
    }

    /// Writes each plain value whose key is a name, in the state and in the tables that it names.
    pub fn record(&self, state: &State, recorder: &mut dyn Recorder) {
        self.record_table(state, 0, &mut String::new(), recorder);
    }

    fn record_table(&self, state: &State, index: usize, name: &mut String, out: &mut dyn Recorder) {
        let prefix = name.len();
        for (key, item) in &state.tables[index].pairs {
            let Some(word) = key.text().filter(|it| is_identifier(it) && !it.starts_with('_'))
            else {
                continue;
            };
            name.truncate(prefix);
            name.push_str(word);
            let sample = match *item {
                Item::Switch(is_on) => Sample::Number(Some(f32::from(is_on))),
                // `math.huge` is how scripts say "never", so it is a gap. NaN still ends the take.
                Item::Number(number) if (number as f32).is_infinite() => Sample::Number(None),
                Item::Number(number) => Sample::Number(Some(number as f32)),
                Item::Vector(vector) => Sample::Vector(Some(vector)),
                Item::Text(_) => Sample::Word(item.text()),
                Item::Table(inner) => {
                    let parent = state.tables[inner].parent.as_ref();
                    let is_own = parent.is_some_and(|(table, own)| *table == index && own == key);
                    if is_own && name.matches('.').count() < MOST_DOTS {
                        name.push('.');
                        self.record_table(state, inner, name, out);
                    }
                    continue;
                }
                Item::Rotation(_) | Item::Constant(_) => continue,
            };
            out.channel(&self.entry(name, "", sample));
        }
    }
}
