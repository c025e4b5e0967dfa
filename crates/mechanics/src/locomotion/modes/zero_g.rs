//! Free flight. The player sets the motion directly; thrusters are only inferred from it.

use glam::{Vec2, Vec3};

use super::{Flight, ZeroGParams, landing, schemes};
use crate::Observer;
use crate::collision::Collision;
use crate::locomotion::{Event, Stage, State, Tick};
use crate::math::{approach, turn_by};
use crate::rotation_sweep::{Swept, Turn};
use crate::slide::{Mover, Plane, clip_velocity};
use crate::thrusters::Motion;

pub(super) fn step<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    tick: &mut Tick<W, O>,
) {
    // A landing that was given up leaves the pivot at the feet.
    state.pivot = approach(state.pivot, 1.0, tick.params.landing.time, tick.dt);
    let Tick { params, dt, .. } = *tick;
    let rotation = state.rotation;
    let before = state.flight.clone();

    // The controls set the motion. The thrusters explain it as it is before any collision.
    schemes::steer(state, tick);
    let pending_step = advance_pending_turn(&mut state.flight, &params.zero_g, dt);
    let wanted_turn = rotation * (state.flight.spin * dt + pending_step);
    let rotations = [rotation, turn_by(wanted_turn) * rotation];
    let velocities = [before.velocity, state.flight.velocity];
    tick.report.flight =
        Some(Motion { rotations, velocities, spin_before: before.angular_velocity, dt });
    tick.observer.observe(|| {
        let center = state.pivot_of(state.capsule(&params.capsule));
        let destination = state.flight.destination;
        Event::Steered { center, velocities, spin: wanted_turn / dt, destination }
    });

    // A surface that stops the turn pushes the body off, which makes room for the next.
    state.flight.angular_velocity = wanted_turn / dt;
    if let Some(Swept { hit: Some(hit), .. }) = turn(state, wanted_turn, tick) {
        let flight = &mut state.flight;
        let push = hit.normal
            * (params.rotation_sweep.push_speed - flight.velocity.dot(hit.normal)).max(0.0);
        *flight = Flight {
            velocity: flight.velocity + push,
            destination: flight.destination,
            ..Flight::default()
        };
        tick.observer.observe(|| Event::PushedOff { point: hit.point, velocity: push });
    }

    // With no move there is no sweep, as in an engine. That is why a turn needs one of its own.
    let start = state.feet;
    let wanted = state.flight.velocity * dt;
    if wanted != Vec3::ZERO || !tick.world.moving_bodies().is_empty() {
        let planes = translate(state, wanted, tick);
        state.flight.velocity =
            clip_velocity(state.flight.velocity, planes.iter().map(|plane| plane.normal));
    }
    lean(state, wanted.length(), state.feet.distance(start), tick);
    landing::look_ahead(state, tick);
}

/// Speeds up and slows down so as to stop on the mark. Returns this tick's part of the turn.
fn advance_pending_turn(flight: &mut Flight, params: &ZeroGParams, dt: f32) -> Vec3 {
    let left = flight.pending_turn.length();
    let acceleration = params.turn_acceleration.to_radians();
    let can_stop_from =
        (2.0 * acceleration * left + 0.25 * (acceleration * dt) * (acceleration * dt)).sqrt()
            - 0.5 * acceleration * dt;
    flight.pending_speed = (flight.pending_speed + acceleration * dt)
        .min(params.turn_rate.to_radians())
        .min(can_stop_from);
    let step = if left < 1e-5 {
        flight.pending_turn
    } else {
        flight.pending_turn.clamp_length_max(flight.pending_speed.max(0.0) * dt)
    };
    flight.pending_turn -= step;
    step
}

/// Leans into the motion, and eases off by as much of it as a wall has stopped.
fn lean<W: ?Sized, O>(state: &mut State, wanted: f32, moved: f32, tick: &Tick<W, O>) {
    let params = tick.params;
    state.gait.feed_back(wanted, moved, &params.root_motion, tick.dt);
    let motion = state.rotation.conjugate() * state.flight.velocity / params.zero_g.speed;
    let effort = Vec2::new(motion.x, -motion.z)
        + 0.5 * schemes::thrust_stick(params.zero_g.scheme, tick.input).truncate();
    state
        .gait
        .lean_towards(effort.clamp_length_max(1.0) * params.zero_g.lean * state.gait.rate, tick.dt);
}

/// Turns about the pivot by as much of the world-space `wanted` as the rotation sweep allows.
pub(super) fn turn<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    wanted: Vec3,
    tick: &mut Tick<W, O>,
) -> Option<Swept> {
    let capsule = state.capsule(&tick.params.capsule);
    let turn = Turn {
        capsule,
        pivot: state.pivot_of(capsule),
        axis: wanted.try_normalize()?,
        angle: wanted.length(),
    };
    let swept =
        turn.sweep(&tick.params.rotation_sweep, tick.params.slide.skin, tick.world, tick.observer);
    state.make_turn(&swept);
    tick.report.turn = Some(swept);
    tick.report.turn_blocked = swept.hit.is_some();
    Some(swept)
}

/// Slides by `wanted`, and returns the planes that it ends against.
pub(super) fn translate<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    wanted: Vec3,
    tick: &mut Tick<W, O>,
) -> Vec<Plane> {
    let capsule = state.capsule(&tick.params.capsule);
    tick.observer.observe(|| Event::Begin(Stage::Fly));
    let slide = Mover::new(tick.world, &tick.params.slide).slide(capsule, wanted, tick.observer);
    tick.observer.observe(|| Event::End);
    state.feet += slide.capsule.a - capsule.a;
    tick.report.count(&slide);
    tick.report.walls = slide.planes.len() as u32;
    slide.planes
}
