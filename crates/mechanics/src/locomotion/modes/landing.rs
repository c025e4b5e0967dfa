//! From zero-G to magboots.

use glam::{Vec2, Vec3};

use super::{Cause, Flight, HeadingSource, Landing, Mode, Refusal, Transition, zero_g};
use crate::Observer;
use crate::collision::{Capsule, Collision, Filter};
use crate::locomotion::{Event, Floor, State, Tick};
use crate::math::{across, facing, rotation_vector, smooth_step};

/// How far ahead a landing is predicted, in metres.
const LOOKAHEAD: f32 = 40.0;
/// Drifting towards a surface slower than this, in m/s, is not an approach.
const LEAST_APPROACH: f32 = 0.2;
/// A landing is over when it is this near its pose, in metres and radians. The boots do the rest.
const NEAR_ENOUGH: (f32, f32) = (0.1, 0.35);
/// A landing that is held up may take this many times its length before it is given up.
const OVERTIME: f32 = 2.0;
/// Keeps a turn that was held up from snapping round once it is free, in radians a second.
const MAX_TURN_RATE: f32 = 16.0;

impl Landing {
    /// The capsule in this pose.
    pub fn capsule(&self, params: &crate::locomotion::Params) -> Capsule {
        let feet = self.floor.point + self.floor.normal * params.slide.skin;
        State { feet, rotation: self.rotation, ..State::default() }.capsule(&params.capsule)
    }

    fn on<W: Collision + ?Sized, O>(floor: Floor, state: &State, tick: &Tick<W, O>) -> Self {
        let ahead = across(state.forward(), floor.normal);
        let head_on = ahead.length() < libm::sinf(tick.params.landing.head_on_angle.to_radians());
        // Pitching back to get the feet onto a wall ahead turns forward to where up was.
        let (heading, heading_from) = match state.forward().dot(floor.normal) {
            _ if !head_on => (ahead, HeadingSource::Forward),
            ..0.0 => (state.up(), HeadingSource::Up),
            _ => (-state.up(), HeadingSource::Up),
        };
        let pose =
            Self { floor, rotation: facing(floor.normal, heading), heading_from, fits: false };
        Self {
            fits: tick.world.overlap(pose.capsule(tick.params), 0.0, Filter::All).is_empty(),
            ..pose
        }
    }
}

/// Casts the foot sphere from the body's middle along its course. Also returns how far it gets.
fn forecast<W: Collision + ?Sized, O: Observer<Event>>(
    state: &State,
    tick: &mut Tick<W, O>,
) -> Option<(Landing, f32)> {
    let capsule = state.capsule(&tick.params.capsule);
    let sphere =
        Capsule::sphere(state.pivot_of(capsule), capsule.radius + 0.5 * tick.params.slide.skin);
    let hit =
        tick.world.sweep(sphere, state.flight.velocity.try_normalize()?, LOOKAHEAD, Filter::All)?;
    let landing = Landing::on(
        Floor { point: hit.point, normal: hit.normal, body: hit.surface.body },
        state,
        tick,
    );
    tick.report.landing = Some(landing);
    tick.observer.observe(|| {
        let to = landing.capsule(tick.params);
        Event::Forecast {
            from: sphere.a,
            rotation: state.rotation,
            landing,
            capsule: to,
            distance: hit.distance,
        }
    });
    Some((landing, hit.distance))
}

/// The distance at which a landing, slowing evenly, would just use up its time.
fn trigger_distance<W: ?Sized, O>(state: &State, tick: &Tick<W, O>) -> f32 {
    let tuning = &tick.params.landing;
    let half_axis = (0.5 * tick.params.capsule.height - tick.params.capsule.radius).max(0.0);
    tuning.reach.max(half_axis + 0.5 * state.flight.velocity.length() * tuning.time)
}

fn begin(state: &mut State, landing: Landing) -> Result<(), Refusal> {
    if !landing.fits {
        return Err(Refusal::NoRoom);
    }
    state.transition = Some(Transition { progress: 0.0, landing: Some(landing) });
    Ok(())
}

/// Predicts the landing, and begins it if that is automatic and it is time.
pub(super) fn look_ahead<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    tick: &mut Tick<W, O>,
) {
    let Some((landing, distance)) = forecast(state, tick) else { return };
    let approaching = -state.flight.velocity.dot(landing.floor.normal) > LEAST_APPROACH;
    if tick.params.zero_g.auto_land && approaching && distance <= trigger_distance(state, tick) {
        let outcome = begin(state, landing).map(|()| Cause::Approaching);
        tick.decide(Mode::ZeroG, Mode::Magboots, outcome);
    }
}

/// Lands on the surface ahead if it is near, and otherwise on the nearest one.
pub(super) fn begin_on_request<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    tick: &mut Tick<W, O>,
) -> Result<(), Refusal> {
    let ahead =
        forecast(state, tick).filter(|(_, distance)| *distance <= trigger_distance(state, tick));
    let nearest = || {
        let capsule = state.capsule(&tick.params.capsule);
        let range = capsule.radius + tick.params.landing.reach;
        let contact = tick.world.closest_point(state.pivot_of(capsule), range, Filter::All)?;
        Some(Landing::on(
            Floor { point: contact.point, normal: contact.normal, body: contact.surface.body },
            state,
            tick,
        ))
    };
    let landing =
        ahead.map(|(landing, _)| landing).or_else(nearest).ok_or(Refusal::NothingInReach)?;
    begin(state, landing)
}

/// Turns and slides towards the pose, with collision, while the pivot returns to the feet.
pub(super) fn step<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    before: f32,
    mut landing: Landing,
    tick: &mut Tick<W, O>,
) {
    let Tick { params, world, dt, .. } = *tick;
    if let Some(motion) =
        world.moving_bodies().iter().find(|motion| motion.body == landing.floor.body)
    {
        landing.floor.point += motion.displacement(landing.floor.point);
        landing.rotation =
            (motion.after.rotation * motion.before.rotation.conjugate() * landing.rotation)
                .normalize();
        landing.floor.normal = landing.rotation * Vec3::Y;
    }
    let progress = before + dt / params.landing.time.max(1e-6);
    // The share of what is left that this tick must cover to stay on a curve from 0 to 1.
    let share = |curve: fn(f32) -> f32| {
        if progress >= 1.0 {
            1.0
        } else {
            (curve(progress) - curve(before)) / (1.0 - curve(before)).max(1e-6)
        }
    };
    let goal = landing.capsule(params);
    state.pivot = state.pivot.min(1.0 - smooth_step(progress));
    (state.gait.stride, state.flight.pending_turn) =
        (Vec2::ZERO, state.flight.pending_turn * (1.0 - share(smooth_step)));
    state.gait.lean_towards(Vec2::ZERO, dt);
    tick.observer.observe(|| Event::Landing {
        progress,
        pivot: state.pivot_of(state.capsule(&params.capsule)),
        landing,
        capsule: goal,
    });

    // The middle leads, so that the feet reach the surface last and are not swung into it.
    let middle =
        |state: &State| state.capsule(&params.capsule).a.midpoint(state.capsule(&params.capsule).b);
    let next =
        middle(state).lerp(goal.a.midpoint(goal.b), share(|progress| progress * (2.0 - progress)));
    let to_turn = |state: &State| rotation_vector(landing.rotation * state.rotation.conjugate());
    zero_g::turn(
        state,
        (to_turn(state) * share(smooth_step)).clamp_length_max(MAX_TURN_RATE * dt),
        tick,
    );
    zero_g::translate(state, next - middle(state), tick);

    let miss = state.capsule(&params.capsule).a.distance(goal.a);
    let arrived =
        progress >= 1.0 && miss <= NEAR_ENOUGH.0 && to_turn(state).length() <= NEAR_ENOUGH.1;
    state.transition = (!arrived && progress < OVERTIME)
        .then_some(Transition { progress, landing: Some(landing) });
    tick.report.landing = state.transition.map(|_| landing);
    if state.transition.is_none() {
        (state.flight, state.gait.rate) = (Flight::default(), 1.0);
        if arrived {
            (state.mode, state.floor, state.fall_speed) =
                (Mode::Magboots, Some(landing.floor), 0.0);
        }
        tick.decide(
            Mode::ZeroG,
            Mode::Magboots,
            if arrived { Ok(Cause::Finished) } else { Err(Refusal::Obstructed) },
        );
    }
}
