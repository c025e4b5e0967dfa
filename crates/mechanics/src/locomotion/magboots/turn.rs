//! Turns the body towards a new up, without swinging its head into anything.

use glam::Vec3;

use super::Event;
use crate::Observer;
use crate::collision::Collision;
use crate::locomotion::{self, State, Tick};
use crate::math::{across, angle_between, easing};
use crate::rotation_sweep::Turn;
use crate::slide::{Mover, clip_velocity};

/// Less than this many radians is rounding, and following it would never let the body rest.
const SETTLED: f32 = 2e-6;

/// Turns about the centre of the foot sphere, which therefore keeps its place on the floor.
///
/// The turn is the shortest arc from the present up, applied to the present pose. No world axis is
/// involved, so walls and ceilings are not special and the heading carries over.
pub(in crate::locomotion) fn turn_towards<W: Collision + ?Sized, O: Observer<locomotion::Event>>(
    state: &mut State,
    target: Vec3,
    tick: &mut Tick<W, O>,
) {
    let Tick { params, world, dt, .. } = *tick;
    let (capsule, from) = (state.capsule(&params.capsule), state.up());
    let eased = angle_between(from, target) * easing(params.magboots.half_life, dt);
    let limit = params.magboots.max_turn_rate.to_radians() * dt;
    // A half turn has no shortest arc, so pitch backwards.
    let towards = across(target, from);
    let towards = if towards.length() > 1e-7 { towards.normalize() } else { -state.forward() };
    let mut swing = towards * eased.min(limit);

    // Other surfaces may outvote the one that is stood on, but may not tip the boots off it.
    let steepest = params.magboots.max_slope.to_radians() - swing.length();
    let slipping = state.floor.filter(|floor| angle_between(from, floor.normal) > steepest);
    let mut limits: Vec<_> = slipping.map(|floor| floor.normal).into_iter().collect();

    // A head that is touching something slides along it, where the sweep alone would stop it dead.
    let mut blocked_by = None;
    if params.rotation_sweep.enabled && swing.length() > SETTLED {
        let touching = Mover::new(world, &params.slide).touching(capsule);
        let obstacles =
            || touching.iter().filter(|contact| (contact.point - capsule.a).dot(from) > 0.01);
        blocked_by = obstacles().find(|contact| contact.normal.dot(swing) < -SETTLED).copied();
        limits.extend(obstacles().map(|contact| contact.normal));
    }
    swing = clip_velocity(
        swing,
        limits.into_iter().filter_map(|normal| across(normal, from).try_normalize()),
    );

    if swing.length() > SETTLED {
        let turn = Turn {
            capsule,
            pivot: capsule.a,
            axis: from.cross(swing).normalize_or(Vec3::X),
            angle: swing.length(),
        };
        let swept = turn.sweep(&params.rotation_sweep, params.slide.skin, world, tick.observer);
        state.make_turn(&swept);
        tick.report.turn = Some(swept);
    }
    tick.report.turn_blocked =
        blocked_by.is_some() || tick.report.turn.is_some_and(|swept| swept.hit.is_some());
    tick.observer.observe(|| {
        Event::Turned {
            capsule,
            from,
            target,
            to: state.up(),
            rate_limited: eased > limit,
            blocked_by,
        }
        .into()
    });
}
