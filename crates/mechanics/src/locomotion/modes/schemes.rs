//! The seven control schemes: each turns the sticks into a velocity and a spin.

use glam::{Vec3, vec3};

use super::Scheme;
use crate::collision::{Collision, Filter};
use crate::locomotion::{Input, State, Tick};
use crate::math::turn_by;

/// How far a click can pick a destination, in metres.
const CLICK_RANGE: f32 = 40.0;
/// A stick past this asks for a stepped turn.
const STEP_THRESHOLD: f32 = 0.5;

/// The part of the movement stick that a scheme treats as thrust.
pub(super) fn thrust_stick(scheme: Scheme, input: Input) -> Vec3 {
    match scheme {
        Scheme::SteppedTurns | Scheme::SixDof => input.movement.clamp_length_max(1.0),
        _ => Vec3::ZERO,
    }
}

pub(super) fn steer<W: Collision + ?Sized, O>(state: &mut State, tick: &Tick<W, O>) {
    let Tick { input, dt, .. } = *tick;
    let params = &tick.params.zero_g;
    if tick.pressed.launch {
        click(state, tick);
    }
    let look = state.look_rotation();
    let center = state.pivot_of(state.capsule(&tick.params.capsule));
    let boost = params.acceleration * dt;
    let flight = &mut state.flight;

    // As an axis in the body's frame: pitch about right, yaw about down, roll about forward.
    let turn = vec3(input.turn.y, -input.turn.x, -input.turn.z);
    let spin = match params.scheme {
        Scheme::StraightShot => Vec3::ZERO,
        Scheme::SteeredShot => {
            turn.with_z(0.0).clamp_length_max(1.0) * params.steer_rate.to_radians()
        }
        Scheme::SteppedTurns => {
            let axis = turn.abs().max_position();
            if flight.pending_turn == Vec3::ZERO && turn[axis].abs() > STEP_THRESHOLD {
                flight.pending_turn =
                    Vec3::AXES[axis] * params.turn_step.to_radians().copysign(turn[axis]);
            }
            Vec3::ZERO
        }
        _ => turn * params.turn_rate.to_radians(),
    };
    flight.spin = flight.spin.move_towards(spin, params.turn_acceleration.to_radians() * dt);

    let stick = thrust_stick(params.scheme, input);
    let pull = (-input.movement.y).max(0.0);
    let cruise =
        |slowest: f32| look * Vec3::NEG_Z * (params.speed + (slowest - params.speed) * pull);
    flight.velocity = match params.scheme {
        Scheme::SteppedTurns | Scheme::SixDof if stick == Vec3::ZERO => {
            flight.velocity.move_towards(Vec3::ZERO, params.drag * dt)
        }
        Scheme::SteppedTurns | Scheme::SixDof => {
            // A launch may be faster than the controls are. They cannot add to it, and need not brake it.
            let limit = params.speed.max(flight.velocity.length());
            (flight.velocity + look * vec3(stick.x, stick.z, -stick.y) * boost)
                .clamp_length_max(limit)
        }
        Scheme::StraightShot => flight.velocity,
        Scheme::SteeredShot => turn_by(look * flight.spin * dt) * flight.velocity,
        Scheme::PointAndClick => {
            let to_go = flight.destination.map_or(Vec3::ZERO, |destination| destination - center);
            // Half of what the brakes can do, so that it arrives without overshooting.
            let speed = params
                .speed
                .min((params.acceleration * to_go.length()).sqrt())
                .min(to_go.length() / dt);
            flight.velocity.move_towards(to_go.normalize_or_zero() * speed, boost)
        }
        Scheme::AlwaysForward => flight.velocity.move_towards(cruise(0.0), boost),
        Scheme::AlwaysForwardReverse => {
            flight.velocity.move_towards(cruise(-params.reverse_speed), boost)
        }
    };
}

/// In point-and-click flight, makes what is looked at the destination.
pub(super) fn click<W: Collision + ?Sized, O>(state: &mut State, tick: &Tick<W, O>) {
    if tick.params.zero_g.scheme == Scheme::PointAndClick {
        let from = state.pivot_of(state.capsule(&tick.params.capsule));
        let direction = state.look_direction();
        let hit = tick.world.ray(from, direction, CLICK_RANGE, Filter::All);
        let standing_off = |hit: crate::collision::Hit| {
            hit.point + hit.normal * (0.5 * tick.params.capsule.height)
        };
        state.flight.destination = Some(hit.map_or(from + direction * CLICK_RANGE, standing_off));
    }
}
