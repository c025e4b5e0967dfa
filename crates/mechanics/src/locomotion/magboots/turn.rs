//! Turns the body towards a new up, without swinging its head into anything.

use glam::Vec3;

use super::Event;
use crate::Observer;
use crate::collision::{Capsule, Collision, Contact, Filter};
use crate::locomotion::{self, Params, State};
use crate::math::{across, angle_between, turn_about};
use crate::slide::{Mover, clip_velocity};

/// Less than this many radians is rounding, and following it would never let the body rest.
const SETTLED: f32 = 2e-6;
const HALVINGS: u32 = 6;

/// Turns about the centre of the foot sphere, which therefore keeps its place on the floor.
/// Returns whether something was in the way.
///
/// The turn is the shortest arc from the present up, applied to the present pose. No world axis is
/// involved, so walls and ceilings are not special and the heading carries over.
pub(in crate::locomotion) fn turn_towards<W: Collision + ?Sized>(
    state: &mut State,
    target: Vec3,
    params: &Params,
    world: &W,
    dt: f32,
    observer: &mut impl Observer<locomotion::Event>,
) -> bool {
    let (capsule, from) = (state.capsule(&params.capsule), state.up());
    let boots = &params.magboots;
    let eased = angle_between(from, target) * (1.0 - libm::exp2f(-dt / boots.half_life.max(1e-6)));
    let limit = boots.max_turn_rate.to_radians() * dt;
    // A half turn has no shortest arc, so pitch backwards.
    let towards = across(target, from);
    let towards = if towards.length() > 1e-7 { towards.normalize() } else { -state.forward() };
    let mut swing = towards * eased.min(limit);

    // A head that is touching something slides along it.
    let mut blocked_by = None;
    let touching = Mover::new(world, &params.slide).touching(capsule);
    let above_feet = |contact: &&Contact| (contact.point - capsule.a).dot(from) > 0.01;
    let obstacles = || touching.iter().filter(above_feet);
    if let Some(contact) = obstacles().find(|contact| contact.normal.dot(swing) < -SETTLED) {
        blocked_by = Some(*contact);
        swing = clip_velocity(
            swing,
            obstacles().filter_map(|c| across(c.normal, from).try_normalize()),
        );
    }

    if swing.length() > SETTLED {
        let skin = params.slide.skin;
        let clearance =
            touching.first().map_or(skin, |nearest| nearest.gap.min(skin)) - 0.005 * skin;
        let axis = from.cross(swing).normalize_or_zero();
        let (angle, obstacle) = free_angle(capsule, axis, swing.length(), clearance, world);
        blocked_by = obstacle.or(blocked_by);
        state.rotation = (turn_about(axis, angle) * state.rotation).normalize();
        state.feet += (from - state.up()) * capsule.radius;
    }
    observer.observe(|| {
        let rate_limited = eased > limit;
        Event::Turned { capsule, from, target, to: state.up(), rate_limited, blocked_by }.into()
    });
    blocked_by.is_some()
}

/// How much of `angle` the capsule can turn about `a` while keeping `clearance`, and what stops it.
fn free_angle<W: Collision + ?Sized>(
    capsule: Capsule,
    axis: Vec3,
    angle: f32,
    clearance: f32,
    world: &W,
) -> (f32, Option<Contact>) {
    let body = capsule.b - capsule.a;
    let obstacle_at = |angle: f32| {
        let turned = Capsule { b: capsule.a + turn_about(axis, angle) * body, ..capsule };
        world.overlap(turned, clearance, Filter::All).first().copied()
    };
    // Poses a quarter of a radius apart overlap almost wholly, so nothing fits between them.
    let steps = (angle * body.length() / (0.25 * capsule.radius)).ceil().max(1.0);
    let mut free = 0.0;
    for step in 1..=steps as u32 {
        let mut blocked = angle * (step as f32 / steps);
        let Some(obstacle) = obstacle_at(blocked) else {
            free = blocked;
            continue;
        };
        for _ in 0..HALVINGS {
            let middle = 0.5 * (free + blocked);
            if obstacle_at(middle).is_some() { blocked = middle } else { free = middle }
        }
        return (free, Some(obstacle));
    }
    (free, None)
}
