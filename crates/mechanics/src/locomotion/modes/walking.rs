//! Walk and magboots. They differ only in whether up follows the surfaces, and in the jump.

use glam::{Vec2, Vec3};

use super::Mode;
use crate::Observer;
use crate::collision::Collision;
use crate::locomotion::gait::{self, Start, Style};
use crate::locomotion::{Event, State, Tick, ground, magboots};
use crate::math::easing;

/// How far up or down the player can look, in degrees.
const MAX_PITCH: f32 = 85.0;
/// A strafing body that faces away from the look closes half of the angle in this many seconds.
const CATCH_UP_HALF_LIFE: f32 = 0.08;
/// It makes the last of that turn at once, from this many radians.
const CAUGHT_UP: f32 = 1e-3;

pub(super) fn step<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    tick: &mut Tick<W, O>,
) {
    steer(state, tick);
    if state.mode == Mode::Walk && tick.pressed.jump {
        jump(state, tick);
    }
    advance(state, tick.params.walk.speed, tick);
}

/// Turns the look and the body, and sets the gait's stride from the stick.
fn steer<W: ?Sized, O: Observer<Event>>(state: &mut State, tick: &mut Tick<W, O>) {
    let walk = &tick.params.walk;

    // The torch leaves the look off to one side. The body turns to it over several ticks.
    let mut turn_for_later = 0.0;
    if walk.style == Style::Strafe && state.look.x.abs() > CAUGHT_UP {
        turn_for_later = state.look.x * (1.0 - easing(CATCH_UP_HALF_LIFE, tick.dt));
    }

    state.look += tick.input.turn.truncate() * (walk.turn_rate.to_radians() * tick.dt);
    state.look.y = state.look.y.clamp(-MAX_PITCH.to_radians(), MAX_PITCH.to_radians());

    let pushed = tick.input.movement.truncate().clamp_length_max(1.0);
    let stick = tick.params.walk.stick_response.reshape(pushed);
    let start_before = state.gait.start;
    state.look.x -= turn_for_later;
    gait::steer(state, stick, tick.params, tick.dt);
    state.look.x += turn_for_later;

    if walk.style == Style::TurnToMove && stick != Vec2::ZERO {
        tick.observer.observe(|| faced(state, stick, start_before));
    }
}

fn faced(state: &State, stick: Vec2, start_before: Option<Start>) -> Event {
    let (sin, cos) = libm::sincosf(state.look.x + libm::atan2f(stick.x, stick.y));
    Event::Faced {
        feet: state.feet,
        wanted: state.rotation * Vec3::new(sin, 0.0, -cos),
        forward: state.forward(),
        start: state.gait.start.or(start_before),
        lean: state.gait.lean.x,
    }
}

/// Leaves the floor at the speed that gravity takes `walk.jump_height` to use up.
fn jump<W: ?Sized, O: Observer<Event>>(state: &mut State, tick: &mut Tick<W, O>) {
    let walk = &tick.params.walk;
    let speed = (2.0 * walk.gravity * walk.jump_height).sqrt();
    if speed == 0.0 || state.floor.is_none() {
        return;
    }
    state.floor = None;
    state.fall_speed = -speed;
    tick.observer.observe(|| Event::Jumped { feet: state.feet, velocity: state.up() * speed });
}

/// Finds up if the boots are on, and then moves by the gait's stride.
pub(super) fn advance<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    speed: f32,
    tick: &mut Tick<W, O>,
) {
    let params = tick.params;
    if state.mode != Mode::Walk {
        magboots::step(state, tick);
    }

    // The animation says how far to go, and the stick which way.
    let stride = state.gait.stride;
    let set = state.mode.animation_set(params);
    let wanted = state.gait.play(set, stride.length() * speed, &params.root_motion, tick.dt);
    let heading = state.rotation * Vec3::new(stride.x, 0.0, -stride.y).normalize_or_zero();

    let start = state.capsule(&params.capsule).a;
    ground::travel(state, heading * wanted, tick);
    let moved = state.capsule(&params.capsule).a.distance(start);
    if state.floor.is_some() {
        state.gait.distance += moved;
    }

    // A wall that takes away from the move slows the animation by as much.
    if params.root_motion.enabled && stride != Vec2::ZERO {
        state.gait.feed_back(wanted, moved, &params.root_motion, tick.dt);
        tick.report.stuck = wanted == 0.0 && speed > 0.0;
        let rate = state.gait.rate;
        tick.observer.observe(|| Event::FedBack { wanted, moved, rate, stick: heading });
    }
}
