//! A body that is wrong about the ground under it.

use glam::Vec2;
use quarterstep_mechanics::collision::BodyId;
use quarterstep_sdk::findings::{NOT_GROUNDED, SLIPPING};

use super::bodies::Body;
use super::evidence::{Evidence, Measure, STILL};
use crate::Finding;

/// A contact whose normal rises less than this holds nothing up.
const SUPPORTS: f32 = 0.05;
/// How many seconds a rider has to come to a stop, after a walk or a landing.
const SETTLING: f64 = 0.5;
/// Over how many seconds a slip is measured.
const SLIP_SPAN: f64 = 0.3;
/// Pieces that part by less than this in that time, in metres, move as one.
const AS_ONE: f32 = 0.001;

pub(super) fn not_grounded(seen: &Evidence, body: &Body) -> Option<Finding> {
    let first = seen.ago(seen.limits.stuck_time)?;
    if !seen.has_held(body, &body.falls, first) {
        return None;
    }
    let up = seen.up(body, seen.tick);
    let contacts = seen.contacts(body, seen.tick);
    let support = contacts.iter().find(|contact| contact.normal.dot(up) > SUPPORTS)?;

    // A jump on the spot ends where it began, so every tick between must be looked at.
    let has_moved =
        |tick| seen.moved_over(support.surface.body, body, tick).length() > STILL as f32;
    if (first..seen.tick).any(has_moved) {
        return None;
    }
    let message = "It rests on something, but counts as in the air.".to_owned();
    Some(seen.finding(NOT_GROUNDED, &seen.channels[body.position], first, message))
}

pub(super) fn slipping(seen: &Evidence, body: &Body) -> Option<Finding> {
    if seen.level.bodies().is_empty() {
        return None;
    }
    let first = seen.ago(SLIP_SPAN)?;
    let idle_since = seen.ago(SLIP_SPAN + SETTLING)?;
    if !seen.has_held(body, &body.rides, idle_since) {
        return None;
    }
    if (idle_since..=seen.tick).any(|tick| seen.stick(body, tick) != Vec2::ZERO) {
        return None;
    }

    let up = seen.up(body, seen.tick);
    let contacts = seen.contacts(body, seen.tick);
    let ground = contacts.iter().find(|contact| contact.normal.dot(up) > SUPPORTS)?.surface.body;
    if ground == BodyId::LEVEL {
        return None;
    }
    let speed_since = |tick: usize| {
        let seconds = (seen.tick - tick) as f64 / seen.rate;
        f64::from(seen.moved_over(ground, body, tick).length()) / seconds
    };
    // It must be slipping still, or a shove that is over would count.
    let speed = speed_since(first);
    if speed.min(speed_since(seen.tick - 1)) <= seen.limits.slip_speed {
        return None;
    }

    // A piece that has only just come by was not being ridden.
    let earlier = seen.contacts(body, first);
    if earlier.is_empty() {
        return None;
    }
    // Whatever else it touches may be pushing it along.
    for contact in contacts.iter().chain(&earlier) {
        let with_ground = seen.carried(ground, contact.point, first);
        let with_own_piece = seen.carried(contact.surface.body, contact.point, first);
        let is_wall = contact.normal.dot(up) <= SUPPORTS;
        let is_crushing = f64::from(-contact.gap) > STILL;
        if is_wall || is_crushing || with_ground.distance(with_own_piece) > AS_ONE {
            return None;
        }
    }
    let message = format!(
        "It stands still on a moving piece, and slides over it by {} a second.",
        Measure::Distance.in_words(speed)
    );
    Some(seen.finding(SLIPPING, &seen.channels[body.position], first, message))
}
