//! One frame's channels and findings.

use glam::{DVec3, Vec3};
use quarterstep_sdk::host::{Entry, Recorder, Sample};

use super::index::{Break, Index};
use super::names::{Text, shortened};
use super::player::Space;
use super::wire::{self, Fields};

/// The client lost frames or records, which were therefore not checked.
pub const DROPPED: &str = "dropped";
/// The stream cannot be read past this frame.
pub const DAMAGED: &str = "damaged";
/// The game logged an error.
pub const LOGGED_ERROR: &str = "logged_error";
/// The game recorded a number that is not finite. It went on, so the take does too.
pub const BAD_NUMBER: &str = "bad_number";

/// What a channel's states are called after it has had too many.
const OTHER_STATE: &str = "other";

fn plain<'a>(name: &'a str, unit: &'a str, doc: &'a str, sample: Sample<'a>) -> Entry<'a> {
    Entry { name, unit, doc, limit: None, sample }
}

pub fn record(
    index: &Index,
    frame: usize,
    mut records: Fields,
    space: Space,
    out: &mut dyn Recorder,
) {
    // A take needs its trail from the start, even if that actor comes later.
    out.channel(&plain(index.roster.trail(), "m", "", Sample::Position(None)));

    let mut actor = Text::default();
    let mut log_lines = 0;
    while let Some((tag, mut fields)) = records.record() {
        match tag {
            wire::SECTION => actor = Text::default(),
            wire::ACTOR => actor = index.texts.find(fields.u32()).unwrap_or_default(),
            wire::POSITION | wire::NUMBER | wire::VECTOR | wire::STATE => {
                record_channel(index, actor, tag, fields, space, out);
            }
            wire::LOG => {
                log_lines += 1;
                if fields.u8() == wire::ERROR {
                    let message = format!("The game logged: {}", shortened(&fields.text()));
                    out.finding(LOGGED_ERROR, "", &message);
                }
            }
            wire::DROPPED => {
                let _frames = fields.u32();
                let count = fields.u32();
                if count > 0 {
                    let message = format!(
                        "The game's client lost {count} of this frame's records. Its buffer may have been full."
                    );
                    out.finding(DROPPED, "", &message);
                }
            }
            _ => {}
        }
    }

    if let Some(Break::Dropped(count)) = index.breaks.get(&frame) {
        let frames = if *count == 1 { "1 frame was" } else { &format!("{count} frames were") };
        out.finding(DROPPED, "", &format!("The game's buffer was full, and {frames} lost here."));
    }
    if frame + 1 == index.frames.len()
        && let Some(damage) = &index.damage
    {
        out.finding(DAMAGED, "", &format!("The recording {damage}."));
    }
    record_our_own(index, frame, log_lines, out);
}

fn record_channel(
    index: &Index,
    actor: Text,
    tag: u8,
    mut fields: Fields,
    space: Space,
    out: &mut dyn Recorder,
) {
    let name = index.texts.find(fields.u32()).unwrap_or_default();
    let Some(channel) = index.roster.channel((actor, name, tag)) else { return };
    let mut finite = |value: Vec3| {
        if value.is_finite() {
            return Some(value);
        }
        let message = format!("`{}` is not a finite number.", channel.name);
        out.finding(BAD_NUMBER, &channel.name, &message);
        None
    };
    let sample = match tag {
        wire::POSITION => Sample::Position(finite(space.place(fields.wide_vec()))),
        wire::VECTOR => Sample::Vector(finite(space.direction(fields.vec()))),
        wire::NUMBER => Sample::Number(finite(Vec3::splat(fields.f32())).map(|it| it.x)),
        _ => {
            let state = index.texts.find(fields.u32()).unwrap_or_default();
            let is_listed = channel.states.contains(&state);
            Sample::Word(Some(if is_listed { index.texts.letters(state) } else { OTHER_STATE }))
        }
    };
    let unit = match index.units.get(&channel.text) {
        _ if tag == wire::POSITION => "m",
        Some(unit) => index.texts.letters(*unit),
        None => "",
    };
    out.channel(&plain(&channel.name, unit, "", sample));
}

/// The channels that every recording has, unless the game has taken their names.
fn record_our_own(index: &Index, frame: usize, log_lines: u32, out: &mut dyn Recorder) {
    let mut write = |name: &str, unit: &str, doc: &str, value: Option<f64>| {
        if !index.roster.has_channel(name) {
            out.channel(&plain(name, unit, doc, Sample::Number(value.map(|it| it as f32))));
        }
    };
    let seconds_at = |frame: usize| index.frames[frame].seconds;
    let took = frame.checked_sub(1).map(|before| 1e3 * (seconds_at(frame) - seconds_at(before)));
    write("frame_time", "ms", "The game's time since the frame before.", took);
    if index.has_logs {
        write("log", "", "How many lines the game logged on this frame.", Some(log_lines.into()));
    }
    for slider in index.sliders.0.iter().filter(|slider| !slider.changes.is_empty()) {
        let doc = "The value of a slider that the game used on this frame.";
        write(&format!("tune.{}", slider.key), "", doc, Some(slider.value_at(frame)));
    }
}

/// Where the main actor is on a frame, in file coordinates.
pub fn main_position(index: &Index, mut records: Fields, space: Space) -> Option<DVec3> {
    let main = index.roster.placed.first()?.0;
    let mut actor = Text::default();
    while let Some((tag, mut fields)) = records.record() {
        match tag {
            wire::SECTION => actor = Text::default(),
            wire::ACTOR => actor = index.texts.find(fields.u32()).ok()?,
            wire::POSITION if actor == main => {
                let key = (actor, index.texts.find(fields.u32()).ok()?, tag);
                if index.roster.channel(key)?.is_own_position {
                    return Some(space.axes.place(fields.wide_vec()));
                }
            }
            _ => {}
        }
    }
    None
}
