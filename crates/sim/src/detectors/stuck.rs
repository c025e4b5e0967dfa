//! Walking into a wall is not being stuck. Failing to walk away from it as well is.

use quarterstep_sdk::findings::STUCK;

use super::bodies::Body;
use super::evidence::{Evidence, STILL};
use crate::Finding;

/// How far back, in seconds, it looks for the other way that the body was steered.
const MEMORY: f64 = 10.0;
/// A stick that is pushed less far than this is not steering.
const PUSHED: f32 = 0.5;
/// The cosine between two sticks that point the same way.
const SAME_WAY: f32 = 0.9;

pub(super) fn stuck(seen: &Evidence, body: &Body) -> Option<Finding> {
    let (_, should_move) = body.steered.as_ref()?;
    let now = seen.stick(body, seen.tick);
    if now.length() <= PUSHED {
        return None;
    }
    let position = &seen.channels[body.position];
    let here = position.vector_at(seen.tick);
    let needed = seen.ticks_in(seen.limits.stuck_time);

    // Most ticks end here: it has not stood still for long enough to have been steered both ways.
    let earliest = seen.tick.checked_sub(2 * needed)?;
    if position.vector_at(earliest).distance(here) > STILL {
        return None;
    }
    let mut along = 0;
    let mut against = 0;
    for tick in (seen.ago(MEMORY).unwrap_or(0) + 1..=seen.tick).rev() {
        let has_moved = position.vector_at(tick - 1).distance(here) > STILL;
        if has_moved || !position.has_value(tick) || !should_move.holds(seen.channels, tick) {
            return None;
        }
        let then = seen.stick(body, tick);
        if then.length() <= PUSHED {
            continue;
        }
        let agreement = then.normalize().dot(now.normalize());
        along += usize::from(agreement > SAME_WAY);
        against += usize::from(agreement < -SAME_WAY);
        if along.min(against) >= needed {
            let message = "It is steered one way and then the opposite, and moves neither way.";
            return Some(seen.finding(STUCK, position, seen.tick, message.to_owned()));
        }
    }
    None
}
