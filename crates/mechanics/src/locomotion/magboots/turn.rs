//! Turns the body towards a new up, without swinging its head into anything.
//!
//! A turn is worked out as a *swing*: a vector at right angles to up, which points the way that the
//! head goes and is as long as the angle in radians. Limits on it are then planes, as in a slide.

use glam::Vec3;

use super::{Estimate, Estimator, Event, Params};
use crate::Observer;
use crate::collision::{Capsule, Collision, Contact, Filter};
use crate::locomotion::{self, State, Tick};
use crate::math::{angle_between, easing, project_on_plane};
use crate::polygon::HalfSpace;
use crate::rotation_sweep::Turn;
use crate::slide::nearest_allowed;

/// Less than this many radians is rounding, and following it would never let the body rest.
const SETTLED: f32 = 2e-6;
/// The body stays this many radians short of the slope at which it would lose its floor.
const GRIP: f32 = 0.01;
/// The head stops this many skins from a surface, which is short of where the sweep would stop it.
const CLEARANCE: f32 = 1.1;
/// While the head is blocked, its swing closes half of any change in this many seconds.
const BLOCKED_HALF_LIFE: f32 = 0.12;
/// Radians of dead zone for each unit of confidence that is missing. Upright faces with a small
/// share of the weight tilt the estimate by a little more than that share, and cost as much confidence.
const DEAD_ZONE_PER_DOUBT: f32 = 1.6;

/// A swing may pass a limit by this share of its length.
const ROUNDING: f64 = 5e-7;

/// How many radians are left to swing against a direction.
#[derive(Clone, Copy)]
struct Limit {
    normal: Vec3,
    room: f32,
}

/// Turns about the centre of the foot sphere, which therefore keeps its place on the floor.
///
/// The turn is the shortest arc from the present up, applied to the present pose. No world axis is
/// involved, so walls and ceilings are not special and the heading carries over.
pub(super) fn turn_towards<W: Collision + ?Sized, O: Observer<locomotion::Event>>(
    state: &mut State,
    estimate: Estimate,
    tick: &mut Tick<W, O>,
) {
    let params = tick.params;
    let capsule = state.capsule(&params.capsule);
    let from = state.up();
    let target = estimate.up;

    // Close a share of the angle, but no faster than the body may turn.
    let error = angle_between(from, target) - dead_zone(&params.magboots, estimate.confidence);
    let eased = error.max(0.0) * easing(params.magboots.half_life, tick.dt);
    let most = fastest_turn(&params.magboots, state.turn_velocity.length(), tick.dt) * tick.dt;

    // A half turn has no shortest arc, so pitch backwards.
    let mut direction = project_on_plane(target, from);
    if direction.length() <= 1e-7 {
        direction = -state.forward();
    }
    let wanted = direction.normalize() * eased.min(most);

    // Other surfaces may outvote the one that is stood on, but may not tip the boots off it.
    let mut limits = Vec::new();
    if let Some(floor) = state.floor {
        let steepest = params.magboots.max_slope.to_radians() - GRIP;
        add_limit(&mut limits, from, floor.normal, steepest - angle_between(from, floor.normal));
    }

    // A body that keeps turning back may go on or rest, but must wait to turn back again.
    let pose_before = state.rotation;
    let mut steadied = false;
    if params.magboots.estimator == Estimator::Enclosed {
        for way in state.rocking.ways_to_keep(pose_before) {
            add_limit(&mut limits, from, way, 0.0);
            steadied |= wanted.dot(way) < -SETTLED;
        }
    }

    // A head that meets something slides along it, where the sweep alone would stop it dead.
    let mut blocked_by = None;
    if params.rotation_sweep.enabled && wanted.length() > SETTLED {
        blocked_by = limit_head(&mut limits, capsule, from, wanted, params.slide.skin, tick.world);
    }
    tick.report.turn_blocked = blocked_by.is_some();

    let mut swing = clip_swing(wanted, &limits);

    // In a tight place, each move opens room on another side. Taking it all at once would shake.
    if blocked_by.is_some() && params.magboots.estimator == Estimator::Enclosed {
        let last_swing = state.turn_velocity.cross(from) * tick.dt;
        let smoothed = last_swing.lerp(swing, easing(BLOCKED_HALF_LIFE, tick.dt));
        swing = clip_swing(smoothed, &limits);
    }

    // The sweep has the last word on what is left.
    state.turn_velocity = Vec3::ZERO;
    if swing.length() > SETTLED {
        let axis = from.cross(swing).normalize_or(Vec3::X);
        let turn = Turn { capsule, pivot: capsule.a, axis, angle: swing.length() };
        let swept =
            turn.sweep(&params.rotation_sweep, params.slide.skin, tick.world, tick.observer);
        state.make_turn(&swept);
        state.turn_velocity = axis * (swept.angle / tick.dt);
        tick.report.turn = Some(swept);
        tick.report.turn_blocked |= swept.hit.is_some();
    }

    let to = state.up();
    state.rocking.remember(to - from, pose_before, tick.dt);

    let rate_limited = eased > most;
    tick.observer.observe(|| {
        Event::Turned { capsule, from, target, to, rate_limited, blocked_by, steadied }.into()
    });
}

/// How far the estimate may stray from up before the body follows, in radians.
///
/// The sides of a grate's bars tilt the estimate to and fro as the feet pass over them. They lower
/// the confidence too, so a dead zone that grows with the doubt hides them, and is zero on a plane.
fn dead_zone(params: &Params, confidence: f32) -> f32 {
    if params.estimator != Estimator::Enclosed {
        return 0.0;
    }
    let doubt = (1.0 - confidence).max(0.0);
    (DEAD_ZONE_PER_DOUBT * doubt).min(params.dead_zone.to_radians())
}

/// In radians a second. A turn builds up, or the first tick after a landing would be a jerk.
fn fastest_turn(params: &Params, speed_before: f32, dt: f32) -> f32 {
    let fastest = params.max_turn_rate.to_radians();
    if params.estimator != Estimator::Enclosed {
        return fastest;
    }
    fastest.min(speed_before + params.max_turn_acceleration.to_radians() * dt)
}

fn add_limit(limits: &mut Vec<Limit>, up: Vec3, surface_normal: Vec3, room: f32) {
    if let Some(normal) = project_on_plane(surface_normal, up).try_normalize() {
        limits.push(Limit { normal, room: room.max(0.0) });
    }
}

/// Adds a limit for each surface that `swing` could reach, and returns one that is in its way.
/// A limit that only switched on at contact would chatter.
fn limit_head<W: Collision + ?Sized>(
    limits: &mut Vec<Limit>,
    capsule: Capsule,
    up: Vec3,
    swing: Vec3,
    skin: f32,
    world: &W,
) -> Option<Contact> {
    let reach = 2.0 * skin + swing.length() * capsule.a.distance(capsule.b);
    let mut in_the_way = None;

    // A wall that the feet are nearest to may still be in the way of the head.
    let mut contacts = world.distinct_contacts(capsule, reach, Filter::All);
    contacts.extend(world.distinct_contacts(
        Capsule::sphere(capsule.b, capsule.radius),
        reach,
        Filter::All,
    ));
    for contact in contacts {
        // The foot sphere turns on the spot, so what only it touches is no limit.
        let height = (contact.point - capsule.a).dot(up);
        let lever = height + capsule.radius * contact.normal.dot(up);
        if height <= 0.01 || lever <= 0.01 {
            continue;
        }
        let sideways = project_on_plane(contact.normal, up);
        let room = (contact.gap - CLEARANCE * skin) / (lever * sideways.length()).max(1e-3);
        add_limit(limits, up, contact.normal, room);

        let needed = -sideways.normalize_or_zero().dot(swing);
        if in_the_way.is_none() && needed > room.max(SETTLED) {
            in_the_way = Some(contact);
        }
    }
    in_the_way
}

/// The swing nearest to `wanted` that every limit allows.
///
/// Sliding from one limit on to the next would not do. Between two that are nearly parallel, that
/// runs past the corner that they make, and back again in the next tick.
fn clip_swing(wanted: Vec3, limits: &[Limit]) -> Vec3 {
    let mut planes = Vec::new();
    for limit in limits {
        if limit.room < wanted.length() {
            planes.push(HalfSpace {
                normal: limit.normal.as_dvec3(),
                offset: -f64::from(limit.room),
            });
        }
    }
    let wanted = wanted.as_dvec3();
    let nearest = nearest_allowed(wanted, &planes, ROUNDING * wanted.length());
    nearest.unwrap_or_default().as_vec3()
}
