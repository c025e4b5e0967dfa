//! Braced against a surface, aiming a torch at it.

use glam::Vec2;

use super::{Mode, Refusal, walking};
use crate::Observer;
use crate::collision::{Collision, Filter, Hit};
use crate::locomotion::{Event, State, Tick};

pub(super) fn light<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    tick: &mut Tick<W, O>,
) -> Result<(), Refusal> {
    state.floor.ok_or(Refusal::NoFloor)?;
    aim(state, tick).ok_or(Refusal::NothingInReach)?;
    state.mode = Mode::Blowtorch;
    Ok(())
}

pub(super) fn put_out(state: &mut State) -> Result<(), Refusal> {
    state.mode = Mode::Magboots;
    Ok(())
}

/// The turn stick aims the torch and not the body, and the feet only shuffle.
pub(super) fn step<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    tick: &mut Tick<W, O>,
) {
    let torch = &tick.params.blowtorch;
    let aimed = state.look + tick.input.turn.truncate() * (torch.aim_rate.to_radians() * tick.dt);
    // A look that began outside the limit may come in, but is not pulled in.
    state.look = aimed.clamp_length_max(torch.aim_limit.to_radians().max(state.look.length()));
    state.gait.stride = tick.input.movement.truncate().clamp_length_max(1.0);
    state.gait.start = None;
    state.gait.lean_towards(Vec2::ZERO, tick.dt);
    walking::advance(state, torch.speed, tick);
    tick.report.torch = aim(state, tick);
}

fn aim<W: Collision + ?Sized, O: Observer<Event>>(
    state: &State,
    tick: &mut Tick<W, O>,
) -> Option<Hit> {
    let from = state.capsule(&tick.params.capsule).b;
    let reach = tick.params.blowtorch.reach;
    let direction = state.look_direction();
    let hit = tick.world.ray(from, direction, reach, Filter::All);
    tick.observer.observe(|| Event::TorchRay {
        from,
        to: from + direction * hit.map_or(reach, |hit| hit.distance),
        hit,
    });
    hit
}
