//! What a guest can ask of its context, whatever its language.
//!
//! A *query* has an answer, so it runs on every tick. A *note* only adds to the explanation.

mod figure;
mod map;
mod notes;
mod queries;

use glam::Vec3;
use quarterstep_sdk::explain::Tone;
use quarterstep_sdk::{Error, Result};

pub use figure::Mannequin;
pub use map::Grid;
pub use notes::{Note, Style, Valued};
pub use queries::{Body, MOST_RAYS, Query, Rod, Touch, even_directions};

/// Past this many metres from the level's origin, `f32` geometry means nothing.
const FURTHEST: f32 = 1e7;

pub const COLORS: [(&str, Tone); 9] = [
    ("white", Tone::White),
    ("grey", Tone::Grey),
    ("dark", Tone::Dark),
    ("blue", Tone::Blue),
    ("green", Tone::Green),
    ("yellow", Tone::Yellow),
    ("orange", Tone::Orange),
    ("red", Tone::Red),
    ("pink", Tone::Pink),
];

pub fn color(name: &str) -> Result<Tone> {
    let name = if name == "gray" { "grey" } else { name };
    match COLORS.iter().find(|(known, _)| *known == name) {
        Some((_, tone)) => Ok(*tone),
        None => Err(Error::unknown("color", name, COLORS.map(|(known, _)| known))),
    }
}

/// NaN fails the comparison too.
fn is_sane(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(FURTHEST)).all()
}

fn is_sane_size(size: f32) -> bool {
    (0.0..=FURTHEST).contains(&size)
}
