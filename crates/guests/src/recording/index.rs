//! What is known of a stream after one pass over it: where its frames are, and all that they refer to.

use std::collections::{BTreeMap, HashMap};

use super::axes::Axes;
use super::meshes::Meshes;
use super::names::{Text, Texts, shortened};
use super::roster::Roster;
use super::sliders::Sliders;
use super::wire::{self, Fields};

pub const MOST_FRAMES: usize = 1_000_000;
/// Log lines past this many are still steps, and are not marked on the timeline.
const MOST_EVENTS: usize = 20_000;
/// Frames are at least this many seconds apart, so that a time in a scene file can name each one.
const SHORTEST_FRAME: f64 = 0.000_2;
/// A clock that jumps further ahead than this many seconds has been set, and has not run.
const LONGEST_FRAME: f64 = 86_400.0;
/// How many of the first frames tell the usual rate.
const RATE_FRAMES: usize = 256;

#[derive(Clone, Copy)]
pub struct Frame {
    /// Where its body is in the stream. A frame that stands for a [`Break`] has none.
    pub offset: u64,
    pub length: u32,
    /// Since the first frame.
    pub seconds: f64,
    /// What the game's own clock read.
    pub clock: f64,
}

/// Why the frames on each side of an empty one do not follow on. Nothing is detected across it.
#[derive(Clone, Copy)]
pub enum Break {
    Dropped(u32),
    ClockWasSet,
}

/// Something that is marked on the timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub frame: usize,
    pub kind: EventKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Note,
    Warning,
    Error,
    Tuned,
}

#[derive(Default)]
pub struct Index {
    pub title: String,
    pub axes: Axes,
    pub texts: Texts,
    pub meshes: Meshes,
    pub sliders: Sliders,
    pub roster: Roster,
    pub units: HashMap<Text, Text>,
    pub frames: Vec<Frame>,
    pub breaks: BTreeMap<usize, Break>,
    pub events: Vec<Event>,
    pub has_logs: bool,
    /// The usual seconds from one frame to the next. It is zero until there are two.
    usual_step: f64,
    /// A frame's seconds, less the game's clock.
    clock_shift: f64,
    /// How many records had a tag that this version does not know.
    pub unknown_records: usize,
    /// Why nothing after the last frame can be read.
    pub damage: Option<String>,
}

fn too_short(tag: u8) -> String {
    format!("a record with the tag {tag} is too short")
}

impl Index {
    /// Takes in a record that is between frames, whose body is at `offset`. An error is its damage.
    pub fn add(&mut self, tag: u8, mut fields: Fields, offset: u64) -> Result<(), String> {
        let least = match tag {
            wire::TEXT => 4,
            wire::UNIT | wire::FRAME => 8,
            wire::GAME | wire::MESH => 12,
            wire::TUNE => 33,
            wire::LEVEL => 68,
            _ => 0,
        };
        if fields.0.len() < least {
            return Err(too_short(tag));
        }
        match tag {
            wire::GAME => {
                let numbers = [fields.i8(), fields.i8(), fields.i8(), fields.i8()];
                let axes = Axes::new(numbers, fields.f64());
                self.axes = axes.ok_or("the game's axes or its unit make no sense")?;
                self.title = shortened(&fields.text()).to_owned();
            }
            wire::TEXT => self.texts.define(fields.u32(), &fields.text())?,
            wire::MESH => self.meshes.define(fields)?,
            wire::LEVEL => self.meshes.add_to_level(fields, &self.texts)?,
            wire::TUNE => self.sliders.declare(fields, &self.texts)?,
            wire::UNIT => {
                self.units.insert(self.texts.find(fields.u32())?, self.texts.find(fields.u32())?);
            }
            wire::FRAME => self.add_frame(fields, offset)?,
            // No version uses it, and it is what a file that was never filled in holds.
            0 => return Err("there are zeros in place of a record".to_owned()),
            _ => self.unknown_records += 1,
        }
        Ok(())
    }

    fn add_frame(&mut self, mut fields: Fields, offset: u64) -> Result<(), String> {
        let length = fields.0.len() as u32;
        let clock = fields.f64();
        if !clock.is_finite() {
            return Err("a frame's time is not a finite number".to_owned());
        }
        if self.frames.len() >= MOST_FRAMES {
            return Err(format!("the limit is {MOST_FRAMES} frames"));
        }
        let mut happenings = Vec::new();
        let dropped = self.survey(fields, &mut happenings)?;

        // A game's clock may start anywhere, stand still in a pause, or be reset by a new level.
        let mut seconds = 0.0;
        if let Some(&last) = self.frames.last() {
            let was_set = !(0.0..=LONGEST_FRAME).contains(&(clock - last.clock));
            if was_set {
                self.clock_shift = last.seconds + 2.0 * self.usual_step() - clock;
            }
            let cause = if was_set { Break::ClockWasSet } else { Break::Dropped(dropped) };
            let is_break = was_set || dropped > 0;
            let soonest = last.seconds + SHORTEST_FRAME * if is_break { 2.0 } else { 1.0 };
            seconds = soonest.max(clock + self.clock_shift);
            if is_break {
                self.breaks.insert(self.frames.len(), cause);
                let seconds = last.seconds.midpoint(seconds);
                self.frames.push(Frame { offset, length: 0, seconds, clock });
            }
        } else {
            self.clock_shift = -clock;
        }

        for (tag, fields) in happenings {
            self.add_event(tag, fields);
        }
        self.frames.push(Frame { offset, length, seconds, clock });
        if self.frames.len() <= RATE_FRAMES {
            self.find_usual_step();
        }
        Ok(())
    }

    /// Checks a frame's records, and meets its channels. Returns how many frames were lost before it.
    fn survey<'a>(
        &mut self,
        mut records: Fields<'a>,
        happenings: &mut Vec<(u8, Fields<'a>)>,
    ) -> Result<u32, String> {
        let mut actor = Text::default();
        let mut dropped = 0_u32;
        while let Some((tag, mut fields)) = records.record() {
            if fields.0.len() < wire::least_length(tag) {
                return Err(too_short(tag));
            }
            match tag {
                wire::STYLE..=wire::SHOW_MESH | wire::PUSH..=wire::CAST | wire::ROTATION => {}
                wire::SECTION => actor = Text::default(),
                wire::ACTOR => actor = self.texts.find(fields.u32())?,
                wire::POSITION | wire::NUMBER | wire::VECTOR | wire::STATE => {
                    let name = self.texts.find(fields.u32())?;
                    let state =
                        self.texts.find(if tag == wire::STATE { fields.u32() } else { 0 })?;
                    self.roster.meet((actor, name, tag), state, &self.texts, self.frames.len());
                }
                wire::LOG | wire::TUNED => happenings.push((tag, fields)),
                wire::DROPPED => dropped = dropped.saturating_add(fields.u32()),
                _ => self.unknown_records += 1,
            }
        }
        if !records.0.is_empty() {
            return Err("a record runs past the end of its frame".to_owned());
        }
        Ok(dropped)
    }

    fn add_event(&mut self, tag: u8, mut fields: Fields) {
        let frame = self.frames.len();
        self.has_logs |= tag == wire::LOG;
        if tag == wire::TUNED {
            let key = self.texts.find(fields.u32()).unwrap_or_default();
            if let Some(slider) = self.sliders.tune(key, fields.f64(), frame)
                && self.events.len() < 2 * MOST_EVENTS
            {
                let text = format!("{} = {}", slider.key, slider.value_at(frame));
                self.events.push(Event { frame, kind: EventKind::Tuned, text });
            }
        } else if self.events.len() < MOST_EVENTS {
            let kind = match fields.u8() {
                wire::ERROR => EventKind::Error,
                wire::WARNING => EventKind::Warning,
                _ => EventKind::Note,
            };
            self.events.push(Event { frame, kind, text: shortened(&fields.text()).to_owned() });
        }
    }

    /// The mean of those near the median, which neither a hitch nor a coarse clock throws off.
    fn find_usual_step(&mut self) {
        let step = |pair: &[Frame]| pair[1].seconds - pair[0].seconds;
        let mut steps: Vec<_> = self.frames.windows(2).map(step).collect();
        steps.sort_by(f64::total_cmp);
        let Some(&median) = steps.get(steps.len() / 2) else { return };
        steps.retain(|step| (0.5 * median..=1.5 * median).contains(step));
        self.usual_step = steps.iter().sum::<f64>() / steps.len() as f64;
    }

    /// For a stream that is whole before any of it is played.
    pub fn fit(&mut self) {
        self.roster.fit(self.frames.len());
    }

    pub fn usual_step(&self) -> f64 {
        if self.usual_step > 0.0 { self.usual_step } else { 1.0 / 60.0 }
    }
}
