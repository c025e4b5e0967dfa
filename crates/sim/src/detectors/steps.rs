//! A walker that a low step holds back. The step is measured with rays, so the answer does not
//! rest on how the walker itself climbs.

use glam::Vec3;
use quarterstep_mechanics::collision::{Collision, Filter};
use quarterstep_sdk::findings::BLOCKED_BY_STEP;

use super::bodies::Body;
use super::evidence::{Evidence, Measure, stride};
use crate::Finding;

/// A move that differs from the wanted one by less than this share was not held back.
const UNHINDERED: f32 = 0.03;
/// The walker must have asked to go this far onto the step, in metres, ...
const LEAST_ASKED: f32 = 0.03;
/// ... and have gone less than this share of that.
const BLOCKED: f32 = 0.1;
/// The cosine of the steepest surface that is surely a tread.
const FLAT: f32 = 0.94;
/// A step within this of the step height, in metres, may go either way. It also covers a skin.
const MARGIN: f32 = 0.02;
/// How far apart the rays that measure the ground are, in metres.
const SPACING: f32 = 0.04;
/// How far past the edge the walker must be able to stand, in metres.
const FOOTHOLD: f32 = 0.1;

pub(super) fn blocked_by_step(seen: &Evidence, body: &Body) -> Option<Finding> {
    let (wanted, step_height) = body.climbs.as_ref()?;
    let first = seen.ago(seen.limits.stuck_time)?;
    let wanted_move = |tick| (seen.channels[*wanted].vector_at(tick) / seen.rate).as_vec3();

    // Most ticks end here: it stands, or goes where it wants to.
    let made = stride(&seen.channels[body.feet], seen.tick).as_vec3();
    let latest = wanted_move(seen.tick);
    if latest == Vec3::ZERO || made.distance(latest) < UNHINDERED * latest.length() {
        return None;
    }

    let up = seen.up(body, seen.tick);
    let step_height = step_height.at(seen.channels, seen.tick)? as f32;
    let feet = seen.place(body.feet, seen.tick);
    let mut obstacles = seen.contacts(body, seen.tick);
    obstacles.retain(|contact| contact.normal.dot(up) < FLAT && contact.normal.dot(latest) < 0.0);
    // With a true wall in the way too, there is no telling which of them stops it.
    if obstacles.iter().any(|contact| (contact.point - feet).dot(up) > step_height) {
        return None;
    }
    let obstacle = obstacles.first()?;
    let onto = (-obstacle.normal).reject_from_normalized(up).try_normalize()?;

    // It must have pressed on all along, and got nowhere.
    let mut asked = 0.0;
    for tick in first + 1..=seen.tick {
        let pressing = wanted_move(tick).dot(onto);
        if pressing <= 0.0 || !seen.channels[*wanted].has_value(tick) {
            return None;
        }
        asked += pressing;
    }
    let gained = seen.moved_over(obstacle.surface.body, body, first).dot(onto);
    if asked < LEAST_ASKED || gained.abs() > BLOCKED * asked {
        return None;
    }

    // A kerb that it slides along may have been taller where it began.
    step_ahead(seen, body, first, onto, step_height)?;
    let rise = step_ahead(seen, body, seen.tick, onto, step_height)?;
    let [rise, step_height] = [rise, step_height].map(|it| Measure::Distance.in_words(it.into()));
    let message = format!("A step of {rise} stops it, though its step height is {step_height}.");
    Some(seen.finding(BLOCKED_BY_STEP, &seen.channels[body.position], first, message))
}

/// The height of the step that is next to the walker, if it has room to climb it and stand there.
fn step_ahead(
    seen: &Evidence,
    body: &Body,
    tick: usize,
    onto: Vec3,
    step_height: f32,
) -> Option<f32> {
    let world = seen.world_at(tick);
    let capsule = seen.capsule_of(body, tick);
    let feet = seen.place(body.feet, tick);
    let up = seen.up(body, tick);
    let most_rise = step_height - MARGIN;
    let standing = capsule.radius + FOOTHOLD;

    // Follow the ground out to the front of the capsule as it would stand there. Heights are from
    // the feet.
    let mut ground = 0.0;
    let mut highest = 0.0_f32;
    let mut first_rise = None;
    let mut last_origin = feet + up * most_rise;
    for sample in 1..=((standing + capsule.radius) / SPACING) as usize {
        let distance = sample as f32 * SPACING;
        // Until the first step is met, nothing higher than one above the feet is in reach.
        let base = if first_rise.is_some() { ground } else { 0.0 };
        let origin = feet + onto * distance + up * (base + most_rise);
        let (way, length) = (origin - last_origin).normalize_and_length();
        let is_walled = world.ray(last_origin, way, length, Filter::All).is_some();
        let hit = world.ray(origin, -up, 2.0 * most_rise, Filter::All);
        let Some(tread) = hit.filter(|hit| !is_walled && hit.face_normal.dot(up) > FLAT) else {
            if distance <= standing {
                return None;
            }
            break;
        };
        let height = (tread.point - feet).dot(up);
        if first_rise.is_none() && height > MARGIN && height - ground > MARGIN {
            first_rise = Some(height - ground);
        }
        ground = height;
        highest = highest.max(height);
        last_origin = origin;
    }
    // To a body that leans back, the ground falls away, so a wall's top can be within reach of its feet.
    let first_rise = first_rise?;
    if first_rise > most_rise {
        return None;
    }

    // There must be room for the whole body, above it and on the way.
    let lift = highest + MARGIN;
    if world.sweep(capsule, up, lift, Filter::All).is_some() {
        return None;
    }
    if world.sweep(capsule.moved(up * lift), onto, standing, Filter::All).is_some() {
        return None;
    }
    Some(first_rise)
}
