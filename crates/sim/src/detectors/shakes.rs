//! Motion to and fro: a fast oscillation, and a slow wobble of up.

use glam::{DVec3, Vec3};
use quarterstep_sdk::findings::{OSCILLATION, WOBBLE};

use super::bodies::Body;
use super::evidence::{Evidence, Measure, chord, stride};
use crate::{Channel, Finding};

/// A swing that lasts over this many times as long as most is what led up to a shake, not a part of it.
const OUT_OF_STEP: f64 = 3.0;
/// A stick that moves further than this is not held still.
const HELD: f32 = 0.2;
/// A path that leaves a straight line by more than this along up, in metres, is not level.
const LEVEL: f32 = 0.05;

pub(super) fn oscillation(seen: &Evidence, channel: &Channel, measure: Measure) -> Option<Finding> {
    let least = match measure {
        Measure::Distance => seen.limits.shake_distance,
        Measure::Angle => chord(seen.limits.shake_angle),
    };
    shake(seen, channel, measure, least, None)
}

/// A body that shakes from side to side while it runs never turns back, so that is looked for by
/// itself. Up and down is not, since stairs would count.
pub(super) fn sideways_oscillation(seen: &Evidence, channel: &Channel) -> Option<Finding> {
    let first = seen.ago(seen.limits.shake_window).unwrap_or(0);
    let way = channel.vector_at(seen.tick) - channel.vector_at(first);
    let side = way.cross(DVec3::Y).try_normalize()?;
    shake(seen, channel, Measure::Distance, seen.limits.shake_distance, Some(side))
}

/// With an `axis`, only motion along it counts.
fn shake(
    seen: &Evidence,
    channel: &Channel,
    measure: Measure,
    least: f64,
    axis: Option<DVec3>,
) -> Option<Finding> {
    let mut turns = reversals(seen, channel, least, axis);
    if turns.len() < seen.limits.shake_reversals {
        return None;
    }

    // An earlier turn that happens to be in the window is not where the shaking starts. Once it
    // has started, though, a pause in it does not start it anew.
    if !was_shaking(seen, channel, turns.last()?.saturating_sub(1)) {
        let swing_ticks = |pair: &[usize]| (pair[0] - pair[1]) as f64;
        let longest = OUT_OF_STEP * median(turns.windows(2).map(swing_ticks));
        let fewest = (seen.limits.shake_reversals / 2).max(2);
        if let Some(stray) =
            (fewest..turns.len()).find(|&it| swing_ticks(&turns[it - 1..]) > longest)
        {
            turns.truncate(stray);
        }
    }

    // Each turn's furthest point is on the tick before it.
    let furthest: Vec<_> = turns.iter().map(|tick| tick - 1).collect();
    let size = measure.in_words(usual_swing(channel, &furthest, axis));
    let message = format!("`{}` shakes to and fro, by about {size}.", channel.name);
    Some(seen.finding(OSCILLATION, channel, *turns.last()?, message))
}

/// Whether an oscillation of this channel has been found that lasts to `since` or later.
fn was_shaking(seen: &Evidence, channel: &Channel, since: usize) -> bool {
    let is_alike = |old: &&Finding| old.kind == OSCILLATION && old.channel == channel.name;
    seen.findings.iter().rfind(is_alike).is_some_and(|old| old.last_tick >= since)
}

/// The ticks in the window on which a channel turned back, newest first. There are none unless
/// the newest tick is one.
fn reversals(seen: &Evidence, channel: &Channel, least: f64, axis: Option<DVec3>) -> Vec<usize> {
    let mut turns = Vec::new();
    let mut later = along(axis, stride(channel, seen.tick));
    if later.length() <= least {
        return turns;
    }
    let mut later_tick = seen.tick;
    for tick in (seen.ago(seen.limits.shake_window).unwrap_or(0)..seen.tick).rev() {
        let earlier = along(axis, stride(channel, tick));
        if earlier.length() <= least {
            continue;
        }
        if earlier.dot(later) < 0.0 {
            turns.push(later_tick);
        } else if turns.is_empty() {
            break;
        }
        later = earlier;
        later_tick = tick;
    }
    turns
}

fn along(axis: Option<DVec3>, change: DVec3) -> DVec3 {
    axis.map_or(change, |axis| change.project_onto_normalized(axis))
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// How far it usually is from one furthest point to the next.
fn usual_swing(channel: &Channel, furthest: &[usize], axis: Option<DVec3>) -> f64 {
    let swing = |pair: &[usize]| {
        along(axis, channel.vector_at(pair[0]) - channel.vector_at(pair[1])).length()
    };
    median(furthest.windows(2).map(swing))
}

pub(super) fn wobble(seen: &Evidence, body: &Body) -> Option<Finding> {
    let up = &seen.channels[body.up?];
    if stride(up, seen.tick) == DVec3::ZERO || !seen.holds(&body.steady, seen.tick) {
        return None;
    }
    let mut furthest = swings(seen, up);
    // With one more turn than an oscillation needs, that is always found first.
    let needed = seen.limits.shake_reversals + 1;
    furthest.truncate(needed);
    if furthest.len() < needed {
        return None;
    }
    let first = *furthest.last()?;

    // What shakes fast enough is an oscillation, and is not reported twice.
    if was_shaking(seen, up, first) {
        return None;
    }
    // Up should turn for a player who steers to and fro, and for ground that rises and falls.
    let stick = seen.stick(body, seen.tick);
    if (first..seen.tick).any(|tick| seen.stick(body, tick).distance(stick) > HELD) {
        return None;
    }
    if !seen.has_held(body, &body.steady, first) || !is_path_level(seen, body, first) {
        return None;
    }

    let size = Measure::Angle.in_words(usual_swing(up, &furthest, None));
    let cycles = 0.5 * (furthest.len() - 1) as f64;
    let frequency = cycles * seen.rate / (furthest[0] - first) as f64;
    let message = format!(
        "`{}` rocks by about {size}, {frequency:.1} times a second, on a level path.",
        up.name
    );
    Some(seen.finding(WOBBLE, up, first, message))
}

/// The ticks in the wobble's window at which a direction was furthest over before it swung back by
/// the wobble's angle, newest first. Whole swings are measured, so the tick rate does not matter.
fn swings(seen: &Evidence, direction: &Channel) -> Vec<usize> {
    let least = chord(seen.limits.wobble_angle);
    let mut furthest = Vec::new();
    let mut start = direction.vector_at(seen.tick);
    let mut end = start;
    let mut end_tick = seen.tick;
    for tick in (seen.ago(seen.limits.wobble_window).unwrap_or(0)..seen.tick).rev() {
        let here = direction.vector_at(tick);
        let is_further = here.distance_squared(start) >= end.distance_squared(start);
        if !is_further {
            let way = (end - start).normalize_or_zero();
            if (end - here).dot(way) <= least {
                continue;
            }
            furthest.push(end_tick);
            start = end;
        }
        end = here;
        end_tick = tick;
    }
    furthest
}

fn is_path_level(seen: &Evidence, body: &Body, first: usize) -> bool {
    let ticks = first..=seen.tick;
    let up = ticks.clone().map(|tick| seen.up(body, tick)).sum::<Vec3>().normalize_or_zero();
    let start = seen.place(body.position, first);
    let way = (seen.place(body.position, seen.tick) - start).normalize_or_zero();
    ticks.into_iter().all(|tick| {
        let moved = seen.place(body.position, tick) - start;
        let off_line = moved - way * moved.dot(way);
        off_line.dot(up).abs() <= LEVEL
    })
}
