//! From magboots to zero-G.

use glam::{Vec2, Vec3};

use super::{Cause, Flight, Mode, Refusal, Transition, schemes};
use crate::Observer;
use crate::collision::Collision;
use crate::locomotion::ground::Ground;
use crate::locomotion::{Event, State, Tick};
use crate::math::{rotation_vector, smooth_step};

/// The sine of how far into the floor the look may point. A level look on uneven ground must pass.
const INTO_FLOOR: f32 = 0.1;

pub(super) fn begin(state: &mut State) -> Result<(), Refusal> {
    let floor = state.floor.ok_or(Refusal::NoFloor)?;
    if state.look_direction().dot(floor.normal) < -INTO_FLOOR {
        return Err(Refusal::LookingIntoFloor);
    }
    state.transition = Some(Transition { progress: 0.0, landing: None });
    Ok(())
}

/// The capsule holds still on its floor while the pivot slides up to its middle.
pub(super) fn step<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    progress: f32,
    tick: &mut Tick<W, O>,
) {
    let Tick { params, world, dt, .. } = *tick;
    let progress = (progress + dt / params.launch.time.max(1e-6)).min(1.0);
    (state.pivot, state.gait.stride, state.gait.start) = (smooth_step(progress), Vec2::ZERO, None);
    state.gait.lean_towards(Vec2::ZERO, dt);
    Ground::new(state, params, world, &mut tick.report, tick.observer).travel(
        state,
        Vec3::ZERO,
        dt,
    );
    let (capsule, velocity) =
        (state.capsule(&params.capsule), state.look_direction() * params.launch.speed);
    tick.observer.observe(|| Event::Launching {
        progress,
        pivot: state.pivot_of(capsule),
        velocity,
    });
    state.transition = (progress < 1.0).then_some(Transition { progress, landing: None });
    if progress < 1.0 {
        return;
    }

    // The look stays where it is in the world, and the body turns to it in the first moments.
    let pending_turn = rotation_vector(state.rotation.conjugate() * state.look_rotation());
    state.flight = Flight { velocity, pending_turn, ..Flight::default() };
    (state.mode, state.floor, state.look, state.gait.rate) = (Mode::ZeroG, None, Vec2::ZERO, 1.0);
    schemes::click(state, tick);
    tick.decide(Mode::Magboots, Mode::ZeroG, Ok(Cause::Finished));
}
