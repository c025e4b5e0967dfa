//! Braced against a surface, aiming a torch at it.

use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Mode, Refusal, walking};
use crate::Observer;
use crate::collision::{Collision, Filter, Hit};
use crate::locomotion::{Event, State, Tick};

/// Working with the torch.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BlowtorchParams {
    /// How far from the chest the flame reaches. Too little has to stand against the wall.
    #[default = 1.6]
    #[schemars(range(min = 0.5, max = 4.0), extend("unit" = "m"))]
    pub reach: f32,
    /// How far the aim can turn from the body's forward. Too much twists the arm.
    #[default = 45.0]
    #[schemars(range(min = 5.0, max = 80.0), extend("unit" = "deg"))]
    pub aim_limit: f32,
    /// How fast the aim moves at full stick. Too much cannot follow a seam.
    #[default = 40.0]
    #[schemars(range(min = 5.0, max = 180.0), extend("unit" = "deg/s"))]
    pub aim_rate: f32,
    /// How fast the feet can shuffle. Too much stops it feeling braced.
    #[default = 0.5]
    #[schemars(range(min = 0.0, max = 3.0), extend("unit" = "m/s"))]
    pub speed: f32,
}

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
    (state.gait.stride, state.gait.start) =
        (tick.input.movement.truncate().clamp_length_max(1.0), None);
    state.gait.lean_towards(Vec2::ZERO, tick.dt);
    walking::stride(state, torch.speed, tick);
    tick.report.torch = aim(state, tick);
}

fn aim<W: Collision + ?Sized, O: Observer<Event>>(
    state: &State,
    tick: &mut Tick<W, O>,
) -> Option<Hit> {
    let (from, reach) = (state.capsule(&tick.params.capsule).b, tick.params.blowtorch.reach);
    let direction = state.look_direction();
    let hit = tick.world.ray(from, direction, reach, Filter::All);
    tick.observer.observe(|| Event::TorchRay {
        from,
        to: from + direction * hit.map_or(reach, |hit| hit.distance),
        hit,
    });
    hit
}
