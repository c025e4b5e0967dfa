//! The actors and the channels that a stream has had so far.

use std::collections::HashMap;

use super::names::{Taken, Text, Texts, word};
use super::wire::{POSITION, STATE, VECTOR};

/// Columns times frames. Channels that come after that are explained and drawn, but not charted.
const MOST_NUMBERS: usize = 300_000_000;
const MOST_CHANNELS: usize = 20_000;
/// A take's channel holds one more, which stands for all the rest.
const MOST_STATES: usize = 255;
/// Past this many in all, a channel gets no more than [`FEW_STATES`].
const MOST_STATES_IN_ALL: usize = 20_000;
const FEW_STATES: usize = 16;
/// What an actor's own place is called.
pub const OWN_POSITION: &str = "position";

/// A channel as the stream names it: its actor, its name and the tag of its records.
pub type Key = (Text, Text, u8);

pub struct Channel {
    pub name: String,
    /// Without its actor.
    pub text: Text,
    /// Whether it is where its actor is.
    pub is_own_position: bool,
    pub states: Vec<Text>,
    columns: usize,
}

#[derive(Default)]
pub struct Roster {
    channels: Vec<Channel>,
    by_key: HashMap<Key, usize>,
    channel_names: Taken,
    actor_names: HashMap<Text, String>,
    taken_by_actors: Taken,
    /// The actors that have a position, each with the index of that channel. The main one is first.
    pub placed: Vec<(Text, usize)>,
    columns: usize,
    states: usize,
    /// How many of the first channels a take holds.
    charted: usize,
    /// Whether there were more.
    pub is_full: bool,
}

fn is_player(name: &str) -> bool {
    name.to_ascii_lowercase().contains("player")
}

impl Roster {
    /// Notes that a frame has this channel and, if it is one of states, this state.
    pub fn meet(&mut self, key: Key, state: Text, texts: &Texts, frames: usize) {
        let Some(index) = self.by_key.get(&key).copied().or_else(|| self.add(key, texts, frames))
        else {
            return;
        };
        let states = &mut self.channels[index].states;
        let most = if self.states < MOST_STATES_IN_ALL { MOST_STATES } else { FEW_STATES };
        if key.2 == STATE && states.len() < most && !states.contains(&state) {
            states.push(state);
            self.states += 1;
        }
    }

    fn add(&mut self, key: Key, texts: &Texts, frames: usize) -> Option<usize> {
        let (actor, text, tag) = key;
        let columns = if tag == POSITION || tag == VECTOR { 3 } else { 1 };
        self.is_full |= self.channels.len() == MOST_CHANNELS;
        self.is_full |= (self.columns + columns) * frames > MOST_NUMBERS;
        if self.is_full {
            return None;
        }

        let letters = &**texts.letters(text);
        let is_own_position = tag == POSITION && (letters.is_empty() || letters == OWN_POSITION);
        let mut name = if is_own_position { OWN_POSITION.to_owned() } else { word(letters, true) };
        // The trail and the detectors need this name to be a place.
        if tag != POSITION && name == OWN_POSITION {
            name += "_2";
        }
        if actor != Text::default() {
            let claim = || self.taken_by_actors.claim(&word(texts.letters(actor), false));
            name = format!("{}.{name}", self.actor_names.entry(actor).or_insert_with(claim));
        }

        let is_placed = || self.placed.iter().find(|(own, _)| *own == actor);
        if is_own_position && let Some(&(_, index)) = is_placed() {
            self.by_key.insert(key, index);
            return Some(index);
        }
        let index = self.channels.len();
        if is_own_position {
            self.place(actor, index);
        }
        let name = self.channel_names.claim(&name);
        self.channels.push(Channel { name, text, is_own_position, states: Vec::new(), columns });
        self.by_key.insert(key, index);
        self.columns += columns;
        self.charted += 1;
        Some(index)
    }

    /// The main actor is the first that is called a player, or else the first.
    fn place(&mut self, actor: Text, channel: usize) {
        let has_player = self.placed.first().is_some_and(|it| is_player(self.actor_name(it.0)));
        if !has_player && is_player(self.actor_name(actor)) {
            self.placed.insert(0, (actor, channel));
        } else {
            self.placed.push((actor, channel));
        }
    }

    /// Leaves out the channels that a take of the whole stream has no room for.
    pub fn fit(&mut self, frames: usize) {
        while self.columns * frames > MOST_NUMBERS {
            self.charted -= 1;
            self.columns -= self.channels[self.charted].columns;
            self.is_full = true;
        }
    }

    pub fn channel(&self, key: Key) -> Option<&Channel> {
        self.charted().get(*self.by_key.get(&key)?)
    }

    pub fn charted(&self) -> &[Channel] {
        &self.channels[..self.charted]
    }

    pub fn has_channel(&self, name: &str) -> bool {
        self.channel_names.has(name)
    }

    /// What its channels' names start with. It is empty if it has none.
    pub fn actor_name(&self, actor: Text) -> &str {
        self.actor_names.get(&actor).map_or("", String::as_str)
    }

    /// The channel of the main actor's position.
    pub fn trail(&self) -> &str {
        self.placed.first().map_or(OWN_POSITION, |(_, channel)| &self.channels[*channel].name)
    }
}
