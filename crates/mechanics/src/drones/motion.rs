//! The last word on a move: whatever the maps chose, inertia must not carry a drone into anything.

use glam::Vec3;

use super::{Ball, Params, Source};
use crate::collision::{Capsule, Collision, Filter};

const SWEEPS: usize = 3;
/// A move that is turned along a wall leaves it by this share of its length, or it would catch.
const PARTING: f32 = 1e-3;

/// The part of `me.velocity` that keeps a third of the margin clear, and what it was cut for.
pub(super) fn safe_velocity(
    params: &Params,
    me: Ball,
    near: &[(Source, Ball)],
    world: &impl Collision,
    dt: f32,
) -> (Vec3, Option<Source>) {
    let (buffer, mut velocity, mut cause) = (params.steering.margin / 3.0, me.velocity, None);
    // Each of two drones may close half of their gap, so together they cannot close it all.
    // One that is further off than twice the move is no limit.
    let limit = |&(source, other): &(Source, Ball), speed: f32| {
        let offset = other.position - me.position;
        let out_of_reach = me.radius + other.radius + buffer + 2.02 * speed * dt + 1e-3;
        if offset.length_squared() > out_of_reach * out_of_reach {
            return None;
        }
        let gap = offset.length() - me.radius - other.radius - buffer;
        Some((source, offset.normalize_or_zero(), (0.5 * gap / dt).max(0.0)))
    };
    let speed = velocity.length();
    for (source, towards, most) in near.iter().filter_map(|other| limit(other, speed)) {
        let excess = velocity.dot(towards) - most;
        if excess > 0.0 {
            (velocity, cause) = (velocity - towards * excess * (1.0 + PARTING), Some(source));
        }
    }
    // Only a moving piece, or a start that is too close, gets this near.
    if let Some(contact) = world.closest_point(me.position, me.radius + 0.9 * buffer, Filter::All) {
        let away = (me.radius + buffer - contact.gap) / dt - velocity.dot(contact.normal);
        (velocity, cause) = (velocity + contact.normal * away.max(0.0), Some(Source::Level));
    }
    let ball = Capsule::sphere(me.position, me.radius + buffer);
    for sweeps_left in (0..SWEEPS).rev() {
        let (direction, speed) = velocity.normalize_and_length();
        let Some(hit) = world.sweep(ball, direction, speed * dt, Filter::All) else { break };
        let (free, rest) = (direction * hit.distance / dt, direction * (speed - hit.distance / dt));
        let along = rest - hit.normal * (rest.dot(hit.normal) - PARTING * speed);
        (velocity, cause) =
            (if sweeps_left > 0 { free + along } else { free }, Some(Source::Level));
    }
    // Turning away from one thing can turn it towards another. Slowing down never does.
    let speed = velocity.length();
    for (source, towards, most) in near.iter().filter_map(|other| limit(other, speed)) {
        if velocity.dot(towards) > most + 1e-5 {
            (velocity, cause) = (velocity * (most / velocity.dot(towards)), Some(source));
        }
    }
    (velocity, cause)
}
