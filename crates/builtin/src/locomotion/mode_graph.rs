//! The 2D view of the modes, with the last change that was taken or refused.

use glam::{Vec2, vec2};
use quarterstep_mechanics::locomotion::Mode;
use quarterstep_mechanics::locomotion::modes::{Cause, Decision, Refusal};

use super::channels::{MODES, mode_name, set_name};
use super::layers::MODE_GRAPH;
use super::{Locomotion, Params};
use quarterstep_sdk::explain::{Diagram, Explanation, Glyph, Tone};

const SIZE: Vec2 = vec2(236.0, 94.0);
const NODE: Vec2 = vec2(64.0, 19.0);

fn place(mode: Mode) -> Vec2 {
    match mode {
        Mode::Magboots => vec2(100.0, 29.0),
        Mode::ZeroG => vec2(204.0, 10.0),
        Mode::Blowtorch => vec2(204.0, 48.0),
        Mode::Walk => vec2(20.0, 29.0),
        _ => Vec2::ZERO,
    }
}

fn size(mode: Mode) -> Vec2 {
    if mode == Mode::Walk { NODE.with_x(40.0) } else { NODE }
}

/// From the rim of one node to the rim of the other, off centre so that the way back has room.
fn route(from: Mode, to: Mode, tone: Tone) -> Glyph {
    let along = (place(to) - place(from)).normalize_or(Vec2::X);
    let to_rim = |mode: Mode| along * ((0.5 * size(mode) + 3.0) / along.abs()).min_element();
    let aside = along.perp() * 3.0;
    Glyph::Arrow(place(from) + to_rim(from) + aside, place(to) - to_rim(to) + aside, tone)
}

/// The colour of a decision, and its outcome in words.
pub(super) fn verdict(decision: Decision) -> (Tone, &'static str) {
    match decision.outcome {
        Ok(Cause::Pressed) => (Tone::Green, "taken: the button was pressed"),
        Ok(Cause::Approaching) => (Tone::Green, "taken: a surface is coming up"),
        Ok(_) => (Tone::Green, "done: the transition has ended"),
        Err(Refusal::NoRoute) => (Tone::Red, "refused: this mode does not lead there"),
        Err(Refusal::Busy) => (Tone::Red, "refused: a transition is under way"),
        Err(Refusal::NoFloor) => (Tone::Red, "refused: there is no floor"),
        Err(Refusal::LookingIntoFloor) => (Tone::Red, "refused: the look points into the floor"),
        Err(Refusal::NothingInReach) => (Tone::Red, "refused: no surface is within reach"),
        Err(Refusal::NoRoom) => (Tone::Red, "refused: there is no room to stand"),
        Err(_) => (Tone::Red, "given up: something was in the way"),
    }
}

pub(super) fn draw(system: &Locomotion, params: &Params, out: &mut Explanation) {
    let mode = system.state.character.mode;
    let routes = MODES
        .into_iter()
        .flat_map(|from| from.exits().iter().map(move |&to| route(from, to, Tone::Grey)));
    let mut glyphs: Vec<_> = routes.collect();
    let (heading, (tone, reason)) = match system.decision {
        Some((decision, age)) => {
            glyphs.push(route(decision.from, decision.to, verdict(decision).0));
            (
                format!(
                    "{} to {}, {age:.1} s ago",
                    mode_name(decision.from),
                    mode_name(decision.to)
                ),
                verdict(decision),
            )
        }
        None => ("No change of mode has been asked for.".to_owned(), (Tone::Grey, "")),
    };
    glyphs.extend(MODES.map(|node| {
        Glyph::Node(
            place(node),
            size(node),
            mode_name(node).into(),
            (node == mode).then_some(Tone::Blue),
        )
    }));
    glyphs.extend([
        Glyph::Text(vec2(0.0, 65.0), heading, Tone::Grey),
        Glyph::Text(vec2(0.0, 80.0), reason.into(), tone),
    ]);
    let title =
        format!("Mode  ·  animation set: {}", set_name(mode.animation_set(&params.character)));
    out.diagrams.push(Diagram::new(title, MODE_GRAPH, SIZE, glyphs));
}
