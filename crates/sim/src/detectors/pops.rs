//! Jumps of one tick. A tick is judged one tick later, since a start or a stop is no pop.

use glam::DVec3;
use quarterstep_sdk::findings::{JOINT_POP, POP};

use super::bodies::Body;
use super::evidence::{Evidence, Measure, chord, stride};
use crate::{Channel, Finding};

/// A joint's pop is at least this many times as long as the moves beside it. A swinging limb's
/// fastest tick is not.
const ABRUPT: f64 = 2.0;

/// A channel's moves before, during and after the tick that is judged.
fn strides(seen: &Evidence, body: &Body, channel: &Channel) -> Option<[DVec3; 3]> {
    let now = seen.tick;
    let first = now.checked_sub(3)?;
    if (first..=now).any(|tick| !channel.has_value(tick)) || seen.holds(&body.jumps, now - 1) {
        return None;
    }
    Some([now - 2, now - 1, now].map(|tick| stride(channel, tick)))
}

fn finding(seen: &Evidence, kind: &'static str, channel: &Channel, size: String) -> Finding {
    let message = format!("`{}` jumps by {size} in one tick.", channel.name);
    let tick = seen.tick - 1;
    Finding { last_tick: tick, ..seen.finding(kind, channel, tick, message) }
}

pub(super) fn pop(
    seen: &Evidence,
    body: &Body,
    channel: &Channel,
    measure: Measure,
) -> Option<Finding> {
    let [before, during, after] = strides(seen, body, channel)?.map(DVec3::length);
    let most = match measure {
        Measure::Distance => seen.limits.pop_distance,
        Measure::Angle => chord(seen.limits.pop_angle),
    };
    if during - before.max(after) <= most {
        return None;
    }
    // A recorded frame that took long covers more ground, at the same speed.
    let [earlier, judged, later] = [2, 1, 0].map(|ago| seen.step_seconds(seen.tick - ago));
    if during - (before * (judged / earlier)).max(after * (judged / later)) <= most {
        return None;
    }
    Some(finding(seen, POP, channel, measure.in_words(during)))
}

/// How far the middle one of three moves is from any blend of the other two.
fn spike([before, during, after]: [DVec3; 3]) -> f64 {
    let change = after - before;
    let share = (during - before).dot(change) / change.length_squared().max(1e-12);
    during.distance(before + change * share.clamp(0.0, 1.0))
}

fn is_joint_pop(seen: &Evidence, moves: [DVec3; 3]) -> bool {
    let [before, during, after] = moves.map(DVec3::length);
    spike(moves) > seen.limits.joint_pop_distance && during > ABRUPT * before.max(after)
}

pub(super) fn of_lone_joint(seen: &Evidence, joint: &Body) -> Option<Finding> {
    let channel = &seen.channels[joint.position];
    let moves = strides(seen, joint, channel)?;
    if !is_joint_pop(seen, moves) {
        return None;
    }
    Some(finding(seen, JOINT_POP, channel, Measure::Distance.in_words(moves[1].length())))
}

pub(super) fn of_joint(seen: &Evidence, body: &Body, joint: usize) -> Option<Finding> {
    let channel = &seen.channels[joint];
    let in_world = strides(seen, body, channel)?;
    // A joint that hides its body's jolt jumps on the body, and looks smooth.
    if spike(in_world) <= seen.limits.joint_pop_distance {
        return None;
    }
    // One that only shares the jolt is not to blame for it.
    let of_body = strides(seen, body, &seen.channels[body.position])?;
    let on_body = [0, 1, 2].map(|index| in_world[index] - of_body[index]);
    if !is_joint_pop(seen, on_body) {
        return None;
    }
    Some(finding(seen, JOINT_POP, channel, Measure::Distance.in_words(on_body[1].length())))
}
