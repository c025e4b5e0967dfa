//! A capsule character that walks without a navmesh, on floors or, in magboots, on anything.
//!
//! Each tick it rides moving bodies, turns, finds its up (in magboots), proposes a move, slides it
//! along walls, sweeps to the floor and snaps down. Both modes share all but the finding of up.

mod bodies;
mod event;
mod floor;
mod ground;
mod ledge;
pub mod magboots;
mod params;
mod state;
mod stride;

use glam::Vec3;

use crate::Observer;
use crate::collision::Collision;
use crate::math::turn_about;
pub use event::{Event, Footing, Stage};
use ground::Ground;
pub use params::{CapsuleParams, LedgeGuardParams, Params, WalkParams};
pub use state::{Floor, Input, Mode, Report, State};

/// Advances `state` by one tick of `dt` seconds.
pub fn step<W: Collision + ?Sized>(
    state: &mut State,
    params: &Params,
    input: Input,
    world: &W,
    dt: f32,
    observer: &mut impl Observer<Event>,
) -> Report {
    let mut report = Report::default();
    let pivot = |state: &State| state.capsule(&params.capsule).a;
    let start = pivot(state);
    bodies::ride_and_make_way(state, params, world, observer);
    let carried_to = pivot(state);

    let yaw = input.yaw.clamp(-1.0, 1.0) * params.walk.turn_rate.to_radians() * dt;
    if yaw != 0.0 {
        state.rotation = (state.rotation * turn_about(Vec3::Y, -yaw)).normalize();
    }
    if state.mode == Mode::Magboots {
        let estimate = magboots::estimate_up(state, params, world, observer);
        report.turn_blocked =
            magboots::turn_towards(state, estimate.up, params, world, dt, observer);
        report.estimate = Some(estimate);
    }

    // Strafing: the stick moves the body in its own frame and never turns it.
    let stick = input.movement.clamp_length_max(1.0);
    let wanted = state.rotation * Vec3::new(stick.x, 0.0, -stick.y) * (params.walk.speed * dt);
    Ground::new(state, params, world, &mut report, observer).travel(state, wanted, dt);

    if state.floor.is_some() {
        state.distance_walked += pivot(state).distance(carried_to);
    }
    state.velocity = (pivot(state) - start) / dt;
    report
}
