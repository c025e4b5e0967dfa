//! How fast a drone may fly, so that its thrust can still make the stop or the turn ahead.

use glam::Vec3;

use super::{Ball, Body, Goal, Params};
use crate::collision::{Capsule, Collision, Filter};

/// The last of an approach eases in over this many seconds. Braking evenly to the very end would
/// overshoot by a part of a tick, and come back for ever.
const EASING: f32 = 0.15;
/// It asks for no more speed than it could gain in this many seconds. Asking for more would leave
/// no thrust to stop it drifting sideways.
const SPEEDING_UP: f32 = 0.3;

/// The fastest that its thrust allows along `heading`. `free` is how far off the maps saw a wall there.
pub(super) fn speed_limit(
    params: &Params,
    me: Ball,
    goal: Option<Goal>,
    heading: Vec3,
    mut free: Option<f32>,
    world: &impl Collision,
) -> f32 {
    let body = &params.body;
    let margin = params.steering.margin;
    let mut limit = me.velocity.dot(heading).max(0.0) + body.acceleration * SPEEDING_UP;

    // It must stop at the goal, or make the turn there.
    let mut distance = f32::INFINITY;
    if let Some(goal) = goal {
        distance = goal.point.distance(me.position);
        let at_goal = if goal.stops { 0.0 } else { goal.passing_speed };
        limit = limit.min(speed_before(body, distance, at_goal));
    }

    // A fast or weak drone must start to brake for a wall that the maps do not reach yet.
    let needed = room_to_stop(body, body.speed).min(distance);
    if free.is_none() && needed > params.steering.look_ahead {
        let ball = Capsule::sphere(me.position, me.radius + margin);
        free = world.sweep(ball, heading, needed, Filter::All).map(|hit| hit.distance);
    }
    if let Some(room) = free {
        limit = limit.min(speed_before(body, room, 0.0));
    }

    // Heading away from a wall does not yet stop it drifting into that wall.
    if let Some(drift) = me.velocity.try_normalize() {
        let ball = Capsule::sphere(me.position, me.radius + 0.5 * margin);
        let needed = room_to_stop(body, me.velocity.length());
        if let Some(hit) = world.sweep(ball, drift, needed, Filter::All) {
            limit = limit.min(speed_before(body, hit.distance, 0.0));
        }
    }
    limit
}

/// The speed from which it can slow to `end_speed` within `room`. It plans on half of its thrust,
/// and keeps the rest for steering.
pub(super) fn speed_before(body: &Body, room: f32, end_speed: f32) -> f32 {
    (end_speed * end_speed + body.acceleration * room.max(0.0)).sqrt()
}

/// The room that it plans to stop in.
pub(super) fn room_to_stop(body: &Body, speed: f32) -> f32 {
    speed * speed / body.acceleration
}

/// The speed with which it comes to rest after `room`, and not past it.
pub(super) fn speed_to_rest(body: &Body, room: f32, dt: f32) -> f32 {
    let eased = room.max(0.0) / EASING.max(2.0 * dt);
    eased.min(speed_before(body, room, 0.0))
}

/// How fast it may pass `corner`, coming from `from` and going on through `later`.
pub(super) fn passing_speed(
    body: &Body,
    from: Vec3,
    mut corner: Vec3,
    later: impl Iterator<Item = Vec3>,
    dt: f32,
) -> f32 {
    // One tick must not carry it right through the space that counts as the point.
    let mut allowed = body.arrival / dt;
    let mut way_in = (corner - from).normalize_or_zero();
    let mut distance = 0.0;
    for next in later {
        // A turn swings wide by more, the more that it changes the velocity. That must stay within
        // the distance that counts as reaching the point.
        let (way_out, leg) = (next - corner).normalize_and_length();
        if leg == 0.0 {
            continue;
        }
        let sharpness = 0.5 * way_in.distance(way_out);
        let at_corner = (body.acceleration * body.arrival / sharpness.max(1e-6)).sqrt();

        // A sharp turn after a short leg must be braked for already.
        allowed = allowed.min(speed_before(body, distance, at_corner));
        distance += leg;
        if distance > room_to_stop(body, body.speed) {
            break;
        }
        way_in = way_out;
        corner = next;
    }
    allowed
}
