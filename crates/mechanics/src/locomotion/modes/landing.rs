//! From zero-G to magboots.

use glam::{Vec2, Vec3};

use super::{Cause, Flight, HeadingSource, Landing, Mode, Refusal, Transition, zero_g};
use crate::Observer;
use crate::collision::{BodyMotion, Capsule, Collision, Filter};
use crate::locomotion::{Event, Floor, State, Tick};
use crate::math::{facing, project_on_plane, rotation_vector, smooth_step};

/// How far ahead a landing is predicted, in metres.
const LOOKAHEAD: f32 = 40.0;
/// Drifting towards a surface slower than this, in m/s, is not an approach.
const LEAST_APPROACH: f32 = 0.2;
/// A landing is over when it is this near its pose, in metres and radians. The boots do the rest.
const NEAR_DISTANCE: f32 = 0.1;
const NEAR_ANGLE: f32 = 0.35;
/// A landing that is held up may take this many times its length before it is given up.
const OVERTIME: f32 = 2.0;
/// The fastest that a landing turns, in radians a second.
const MAX_TURN_RATE: f32 = 16.0;
/// A turn that was held up speeds up again by at most this many radians over the square of the
/// landing's time. A free half turn needs 19.
const MAX_TURN_ACCELERATION: f32 = 32.0;
/// The same for its move, in metres.
const MAX_ACCELERATION: f32 = 24.0;

impl Landing {
    /// The capsule in this pose.
    pub fn capsule(&self, params: &crate::locomotion::Params) -> Capsule {
        let feet = self.floor.point + self.floor.normal * params.slide.skin;
        State { feet, rotation: self.rotation, ..State::default() }.capsule(&params.capsule)
    }

    fn on<W: Collision + ?Sized, O>(floor: Floor, state: &State, tick: &Tick<W, O>) -> Self {
        let ahead = project_on_plane(state.forward(), floor.normal);
        let head_on = ahead.length() < libm::sinf(tick.params.landing.head_on_angle.to_radians());
        // Pitching back to get the feet onto a wall ahead turns forward to where up was.
        let mut heading = ahead;
        let mut heading_from = HeadingSource::Forward;
        if head_on {
            let faces_it = state.forward().dot(floor.normal) < 0.0;
            heading = if faces_it { state.up() } else { -state.up() };
            heading_from = HeadingSource::Up;
        }
        let rotation = facing(floor.normal, heading);
        let mut landing = Self { floor, rotation, heading_from, fits: false };
        landing.fits =
            tick.world.distinct_contacts(landing.capsule(tick.params), 0.0, Filter::All).is_empty();
        landing
    }

    /// Keeps the pose on a surface that moves.
    fn follow(&mut self, motion: &BodyMotion) {
        let turn = motion.after.rotation * motion.before.rotation.conjugate();
        self.floor.point += motion.displacement(self.floor.point);
        self.rotation = (turn * self.rotation).normalize();
        self.floor.normal = self.rotation * Vec3::Y;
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
    let landing = Landing::on(Floor::new(hit.point, hit.normal, hit.surface.body), state, tick);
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
    if let Some((landing, distance)) = forecast(state, tick)
        && distance <= trigger_distance(state, tick)
    {
        return begin(state, landing);
    }
    let capsule = state.capsule(&tick.params.capsule);
    let range = capsule.radius + tick.params.landing.reach;
    let nearest = tick.world.closest_point(state.pivot_of(capsule), range, Filter::All);
    let contact = nearest.ok_or(Refusal::NothingInReach)?;
    let floor = Floor::new(contact.point, contact.normal, contact.surface.body);
    begin(state, Landing::on(floor, state, tick))
}

/// Turns and slides towards the pose, with collision, while the pivot returns to the feet.
pub(super) fn step<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    before: f32,
    mut landing: Landing,
    tick: &mut Tick<W, O>,
) {
    let params = tick.params;
    let dt = tick.dt;
    for motion in tick.world.moving_bodies() {
        if motion.body == landing.floor.body {
            landing.follow(motion);
        }
    }
    let goal = landing.capsule(params);
    let time = params.landing.time.max(1e-6);
    let progress = before + dt / time;
    let turn_share = share_of_rest(smooth_step, before, progress);
    // The middle leads, so that the feet reach the surface last and are not swung into it.
    let move_share = share_of_rest(|progress| progress * (2.0 - progress), before, progress);

    state.pivot = state.pivot.min(1.0 - smooth_step(progress));
    state.flight.pending_turn *= 1.0 - turn_share;
    state.gait.stride = Vec2::ZERO;
    state.gait.lean_towards(Vec2::ZERO, dt);
    let capsule = state.capsule(&params.capsule);
    let pivot = state.pivot_of(capsule);
    tick.observer.observe(|| Event::Landing { progress, pivot, landing, capsule: goal });

    // A turn that was held up must not snap round once it is free.
    let to_turn = rotation_vector(landing.rotation * state.rotation.conjugate());
    let sped_up = state.turn_velocity.length() + MAX_TURN_ACCELERATION / (time * time) * dt;
    let turn = (to_turn * turn_share).clamp_length_max(sped_up.min(MAX_TURN_RATE) * dt);
    let swept = zero_g::turn(state, turn, tick);
    state.turn_velocity = swept.map_or(Vec3::ZERO, |swept| swept.wanted.axis * swept.angle / dt);

    // Nor may the move.
    let fastest = state.velocity.length() + MAX_ACCELERATION / (time * time) * dt;
    let next_middle = middle(capsule).lerp(middle(goal), move_share);
    let turned_middle = middle(state.capsule(&params.capsule));
    zero_g::translate(state, (next_middle - turned_middle).clamp_length_max(fastest * dt), tick);

    // It goes on until it arrives, or runs out of time.
    let distance_left = state.capsule(&params.capsule).a.distance(goal.a);
    let angle_left = rotation_vector(landing.rotation * state.rotation.conjugate()).length();
    let arrived = progress >= 1.0 && distance_left <= NEAR_DISTANCE && angle_left <= NEAR_ANGLE;
    if !arrived && progress < OVERTIME {
        state.transition = Some(Transition { progress, landing: Some(landing) });
        tick.report.landing = Some(landing);
        return;
    }

    state.transition = None;
    state.flight = Flight::default();
    state.gait.rate = 1.0;
    state.turn_velocity = Vec3::ZERO;
    tick.report.landing = None;
    if !arrived {
        tick.decide(Mode::ZeroG, Mode::Magboots, Err(Refusal::Obstructed));
        return;
    }
    state.mode = Mode::Magboots;
    state.floor = Some(landing.floor);
    state.fall_speed = 0.0;
    tick.decide(Mode::ZeroG, Mode::Magboots, Ok(Cause::Finished));
}

/// The share of what is left that this tick must cover, to stay on a `curve` from 0 to 1.
fn share_of_rest(curve: fn(f32) -> f32, before: f32, progress: f32) -> f32 {
    if progress >= 1.0 {
        return 1.0;
    }
    (curve(progress) - curve(before)) / (1.0 - curve(before)).max(1e-6)
}

fn middle(capsule: Capsule) -> Vec3 {
    capsule.a.midpoint(capsule.b)
}
