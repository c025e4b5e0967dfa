//! How fast a drone may fly, so that its thrust can still make the stop or the turn ahead.

use glam::Vec3;

use super::Body;

/// The last of an approach eases in over this many seconds. Braking evenly to the very end would
/// overshoot by a part of a tick, and come back for ever.
const EASING: f32 = 0.15;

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
