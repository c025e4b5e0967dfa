//! What moving bodies do to the character before it moves itself.

use super::{Event, Params, Stage, State};
use crate::Observer;
use crate::collision::{BodyMotion, Capsule, Collision, Filter};
use crate::math::facing;
use crate::slide::Mover;

pub(super) fn ride_and_make_way<W: Collision + ?Sized>(
    state: &mut State,
    params: &Params,
    world: &W,
    observer: &mut impl Observer<Event>,
) {
    let mover = Mover::new(world, &params.slide);
    for motion in world.moving_bodies() {
        let capsule = state.capsule(&params.capsule);
        let (stage, push) =
            if let Some(floor) = state.floor.as_mut().filter(|f| f.body == motion.body) {
                floor.point += motion.displacement(floor.point);
                // Only the heading follows. Tilting is the magboots' job, and needs a clearance check.
                let turn = motion.after.rotation * motion.before.rotation.conjugate();
                if motion.after.rotation != motion.before.rotation {
                    state.rotation = facing(state.up(), turn * state.forward());
                }
                (Stage::Ride(motion.body), motion.displacement(capsule.a))
            } else if let Some(push) = shove(&mover, capsule, motion) {
                (Stage::Shove(motion.body), push)
            } else {
                continue;
            };
        observer.observe(|| Event::Begin(stage));
        let others = [motion.body];
        let slide = mover.seeing(Filter::Ignore(&others)).slide(capsule, push, observer);
        state.feet += slide.capsule.a - capsule.a;
        observer.observe(|| Event::End);
    }
}

/// How far a body pushes the capsule. The sweep is made in the body's frame, where the capsule is
/// what moves, so that a body too fast for an overlap test still cannot pass through.
fn shove<W: Collision + ?Sized>(
    mover: &Mover<W>,
    capsule: Capsule,
    motion: &BodyMotion,
) -> Option<glam::Vec3> {
    let carried = motion.displacement(capsule.a.midpoint(capsule.b));
    let (free, hit) =
        mover.seeing(Filter::Only(motion.body)).advance(capsule.moved(carried), -carried);
    hit.map(|hit| hit.normal * hit.normal.dot(carried + free))
}
