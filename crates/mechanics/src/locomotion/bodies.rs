//! What moving bodies do to the character before it moves itself.

use super::{Event, Floor, Mode, Stage, State, Tick};
use crate::Observer;
use crate::collision::{BodyId, BodyMotion, Capsule, Collision};
use crate::math::facing;
use crate::slide::{Carried, Mover};

pub(super) fn ride_and_make_way<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    tick: &mut Tick<W, O>,
) {
    let mover = Mover::new(tick.world, &tick.params.slide);
    let capsule = state.capsule(&tick.params.capsule);

    if let Some(floor) = &mut state.floor {
        // The place where it stands goes with the body.
        if let Some(motion) = motion_of(tick.world, floor.body) {
            floor.point += motion.displacement(floor.point);
        }
    } else if state.mode != Mode::ZeroG && state.fall_speed == 0.0 {
        // A character that has just been placed rides from its first tick.
        state.floor = moving_floor_under(&mover, tick.world, capsule, state);
    }

    let was_crushed = state.ride.is_crushed();
    let ground = state.floor.map(|floor| floor.body);
    let carried = state.ride.step(&mover, capsule, ground, tick.dt);
    state.feet += carried.motion;
    report(&carried, capsule, ground, tick.observer);

    if state.ride.is_crushed() {
        tick.observer.observe(|| Event::Crushed { capsule: capsule.moved(carried.motion) });
        return;
    }
    if was_crushed {
        // Its floor may be the body that has just passed through it, so it looks again.
        state.floor = None;
        state.fall_speed = 0.0;
        return;
    }
    if let Some(motion) = ground.and_then(|body| motion_of(tick.world, body)) {
        turn_with(motion, state);
    }
}

fn motion_of<W: Collision + ?Sized>(world: &W, body: BodyId) -> Option<&BodyMotion> {
    world.moving_bodies().iter().find(|motion| motion.body == body)
}

fn moving_floor_under<W: Collision + ?Sized>(
    mover: &Mover<W>,
    world: &W,
    capsule: Capsule,
    state: &State,
) -> Option<Floor> {
    if world.moving_bodies().is_empty() {
        return None;
    }
    let hit = mover.ground_under(capsule, state.up())?;
    motion_of(world, hit.surface.body)?;
    Some(Floor::new(hit.point, hit.normal, hit.surface.body))
}

/// Only the heading follows. Tilting is the magboots' job, and needs a clearance check.
fn turn_with(motion: &BodyMotion, state: &mut State) {
    if motion.after.rotation == motion.before.rotation {
        return;
    }
    let turn = motion.after.rotation * motion.before.rotation.conjugate();
    state.rotation = facing(state.up(), turn * state.forward());
}

fn report(
    carried: &Carried,
    capsule: Capsule,
    ground: Option<BodyId>,
    observer: &mut impl Observer<Event>,
) {
    if carried.wanted != glam::Vec3::ZERO {
        let event = Event::Carried { capsule, motion: carried.wanted };
        if let Some(body) = ground {
            observer.observe(|| Event::Begin(Stage::Ride(body)));
            observer.observe(|| event);
            observer.observe(|| Event::End);
        } else {
            observer.observe(|| event);
        }
    }
    for push in &carried.pushes {
        observer.observe(|| Event::Begin(Stage::Shove(push.hit.surface.body)));
        observer.observe(|| Event::Shoved { hit: push.hit, motion: carried.motion });
        observer.observe(|| Event::End);
    }
}
