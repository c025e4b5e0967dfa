//! A capsule character that walks without a navmesh, clings to any surface, and flies in zero-G.
//!
//! Each [`Mode`] owns its movement, its collision handling, its animation set and its rules for
//! leaving. The modes that have a floor share one grounded base.
//!
//! To port walking, read `modes/walking.rs` and then `ground/`, from its `mod.rs`. Magboots add only
//! `magboots/`, which turns up before each move. Every `observe` call can be left out.

mod bodies;
mod data;
pub mod gait;
mod ground;
pub mod magboots;
pub mod modes;

use crate::Observer;
use crate::collision::Collision;
pub use data::event::{Event, Footing, Stage};
pub use data::modes::Mode;
pub use data::params::{CapsuleParams, LedgeGuardParams, Params, WalkParams};
pub use data::state::{Buttons, Floor, Input, Report, State};

/// Advances `state` by one tick of `dt` seconds.
pub fn step<W: Collision + ?Sized>(
    state: &mut State,
    params: &Params,
    input: Input,
    world: &W,
    dt: f32,
    observer: &mut impl Observer<Event>,
) -> Report {
    let start = state.capsule(&params.capsule);
    let pressed = input.buttons.pressed_since(state.held);
    state.held = input.buttons;
    let mut tick = Tick {
        params,
        world,
        input: input.clamped(),
        pressed,
        dt,
        report: Report::default(),
        observer,
    };

    // The level moves first. A character that it has crushed can do nothing until it is let go.
    bodies::ride_and_make_way(state, &mut tick);
    if !state.ride.is_crushed() {
        modes::step(state, &mut tick);
    }

    // One and the same point of the body at both ends, so that moving the pivot is not motion.
    let end = state.capsule(&params.capsule);
    state.velocity = (state.pivot_of(end) - state.pivot_of(start)) / dt;
    tick.report
}

/// All that one tick works with, besides the state.
struct Tick<'a, W: ?Sized, O> {
    params: &'a Params,
    world: &'a W,
    input: Input,
    /// The buttons that went down in this tick.
    pressed: Buttons,
    dt: f32,
    report: Report,
    observer: &'a mut O,
}
