//! From magboots to zero-G.

use glam::{Vec2, Vec3};

use super::{Cause, Flight, Mode, Refusal, Transition, schemes};
use crate::Observer;
use crate::collision::Collision;
use crate::locomotion::magboots::{self, Estimator};
use crate::locomotion::{Event, State, Tick, ground};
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

/// The feet hold still on their floor while the pivot slides up to its middle.
pub(super) fn step<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    progress: f32,
    tick: &mut Tick<W, O>,
) {
    let params = tick.params;
    let progress = (progress + tick.dt / params.launch.time.max(1e-6)).min(1.0);
    state.pivot = smooth_step(progress);
    state.gait.stride = Vec2::ZERO;
    state.gait.start = None;
    state.gait.lean_towards(Vec2::ZERO, tick.dt);

    // The boots are on until it leaves. A turn of up that stopped dead would jolt the body.
    if params.magboots.estimator == Estimator::Enclosed {
        magboots::step(state, tick);
    }
    ground::travel(state, Vec3::ZERO, tick);

    // It leaves along the look, with the speed of its floor as well.
    let velocity = state.look_direction() * params.launch.speed + state.ride.velocity;
    let pivot = state.pivot_of(state.capsule(&params.capsule));
    tick.observer.observe(|| Event::Launching { progress, pivot, velocity });
    if progress < 1.0 {
        state.transition = Some(Transition { progress, landing: None });
        return;
    }

    // The look stays where it is in the world, and the body turns to it in the first moments.
    let pending_turn = rotation_vector(state.rotation.conjugate() * state.look_rotation());
    state.flight = Flight { velocity, pending_turn, ..Flight::default() };
    state.look = Vec2::ZERO;
    state.mode = Mode::ZeroG;
    state.transition = None;
    state.floor = None;
    state.ride.velocity = Vec3::ZERO;
    state.turn_velocity = Vec3::ZERO;
    state.gait.rate = 1.0;
    schemes::click(state, tick);
    tick.decide(Mode::Magboots, Mode::ZeroG, Ok(Cause::Finished));
}
