//! A body that goes through the level, or falls out of it.

use glam::Vec3;
use quarterstep_mechanics::collision::{BodyId, Collision, Filter};
use quarterstep_sdk::findings::{FELL_OUT, TUNNELLING};

use super::bodies::Body;
use super::evidence::{Evidence, stride};
use crate::{Finding, level};

/// How far back, in seconds, the start of a fall is looked for.
const LONGEST_FALL: f64 = 10.0;
/// A body that does not say when it falls must speed up downwards by this much, in m/s², ...
const LEAST_GRAVITY: f64 = 1.0;
/// ... in each of the last two spans of this many seconds, ...
const FALL_SPAN: f64 = 0.2;
/// ... and equally in both, to within this share.
const STEADY: f64 = 0.1;

/// How far a moving piece reaches from its centre.
pub(super) fn radius_of(piece: &level::Body) -> f32 {
    piece.triangles().iter().flatten().map(|corner| corner.length()).fold(0.0, f32::max)
}

pub(super) fn tunnelling(seen: &Evidence, body: &Body) -> Option<Finding> {
    let lift = Vec3::Y * body.solid? as f32;
    let position = &seen.channels[body.position];
    let before = seen.tick.checked_sub(1)?;
    let is_in_view = position.has_value(before) && position.has_value(seen.tick);
    if !is_in_view || seen.holds(&body.jumps, seen.tick) {
        return None;
    }
    let from = seen.place(body.position, before) + lift;
    let to = seen.place(body.position, seen.tick) + lift;
    let report = |what: &str| {
        let message = format!("`{}` passes through {what}.", position.name);
        Some(seen.finding(TUNNELLING, position, seen.tick, message))
    };
    if crosses(seen, BodyId::LEVEL, from, to) {
        return report("a surface");
    }
    // A moving piece is tested in its own frame, where it stands still and the path starts from
    // wherever it would have carried the body.
    for (motion, radius) in seen.world.moving_bodies().iter().zip(seen.piece_radii) {
        let from = from + motion.displacement(from);
        let is_near = to.distance(motion.after.position) <= radius + from.distance(to);
        if is_near && crosses(seen, motion.body, from, to) {
            return report("a moving piece");
        }
    }
    None
}

fn crosses(seen: &Evidence, piece: BodyId, from: Vec3, to: Vec3) -> bool {
    let Some(direction) = (to - from).try_normalize() else { return false };
    seen.world.ray(from, direction, from.distance(to), Filter::Only(piece)).is_some()
}

pub(super) fn fell_out(seen: &Evidence, body: &Body) -> Option<Finding> {
    if !is_falling(seen, body, seen.tick) {
        return None;
    }
    // A scene with no level has nothing to fall out of.
    if seen.level.is_empty() {
        return None;
    }
    let down = -seen.up(body, seen.tick);
    let past = seen.place(body.position, seen.tick).dot(down) - end_of_level(seen, down);
    if f64::from(past) <= seen.limits.fall_distance {
        return None;
    }

    // What matters is where the fall began.
    let position = &seen.channels[body.position];
    let is_known = |old: &Finding| old.kind == FELL_OUT && old.channel == position.name;
    let known_until = seen.findings.iter().rfind(|old| is_known(old)).map(|old| old.last_tick);
    let earliest = seen.ago(LONGEST_FALL).unwrap_or(0).max(known_until.unwrap_or(0));
    let mut first = seen.tick;
    while first > earliest && was_in_the_air(seen, body, first - 1) {
        first -= 1;
    }
    let message = format!("`{}` falls out of the world from here.", position.name);
    Some(seen.finding(FELL_OUT, position, first, message))
}

fn is_falling(seen: &Evidence, body: &Body, tick: usize) -> bool {
    if body.falls.is_some() {
        return seen.holds(&body.falls, tick);
    }
    // Free fall can be told from the path alone.
    let position = &seen.channels[body.position];
    let span = seen.ticks_in(FALL_SPAN);
    let tick_of = |spans_ago: usize| tick.saturating_sub(spans_ago * span);
    let sinking =
        |spans_ago| -stride(position, tick_of(spans_ago)).y / seen.step_seconds(tick_of(spans_ago));
    if sinking(0) <= 0.0 {
        return false;
    }
    let gain = |spans_ago: usize| {
        let from = tick_of(spans_ago + 1);
        (sinking(spans_ago) - sinking(spans_ago + 1)) / seen.clock.seconds_of(from, from + span)
    };
    let lately = gain(0);
    let earlier = gain(1);
    lately > LEAST_GRAVITY && (lately - earlier).abs() < STEADY * lately
}

fn was_in_the_air(seen: &Evidence, body: &Body, tick: usize) -> bool {
    if body.falls.is_some() {
        return seen.holds(&body.falls, tick);
    }
    stride(&seen.channels[body.position], tick).y < 0.0
}

/// How far along `down` there is anything to land on.
fn end_of_level(seen: &Evidence, down: Vec3) -> f32 {
    let (least, greatest) = seen.level.bounds();
    let mut end = (least * down).max(greatest * down).element_sum();
    for (motion, radius) in seen.world.moving_bodies().iter().zip(seen.piece_radii) {
        // The bounds hold a piece where it starts. One that has left them counts as a ball.
        let center = motion.after.position;
        let has_left = center.clamp(least, greatest) != center;
        if has_left {
            end = end.max(center.dot(down) + radius);
        }
    }
    end
}
