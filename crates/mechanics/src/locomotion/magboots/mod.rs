//! Finds up as a weighted average of the nearby normals, and turns the body to it.

mod enclosed;
mod fans;
mod rocking;
mod turn;
mod visibility;

use glam::{Quat, Vec3};

pub use super::data::magboots_event::{Estimate, Event, Rejection, Vote};
pub use super::data::magboots_params::{Estimator, NormalSource, Params};
use super::{Stage, State, Tick};
use crate::Observer;
use crate::collision::{Capsule, Collision};

/// Under this confidence, the floor that is stood on has a vote of its own.
const DOUBTFUL: f32 = 0.3;

/// One tick of the boots, before the body moves.
pub(super) fn step<W: Collision + ?Sized, O: Observer<super::Event>>(
    state: &mut State,
    tick: &mut Tick<W, O>,
) {
    let estimate = estimate_up(state, tick.params, tick.world, tick.observer);
    tick.report.estimate = Some(estimate);
    turn::turn_towards(state, estimate, tick);
}

/// [`average_normals`] round a character. Where they disagree, its floor has a say too.
pub fn estimate_up<W: Collision + ?Sized>(
    state: &State,
    params: &super::Params,
    world: &W,
    observer: &mut impl Observer<super::Event>,
) -> Estimate {
    let capsule = state.capsule(&params.capsule);
    let floor = state.floor.map(|floor| floor.normal);
    average_on_floor(capsule, state.rotation, floor, &params.magboots, world, observer)
}

/// Averages the normals round a body with the chosen [`Estimator`].
///
/// `capsule.a` is at the feet, and `world_from_body` turns +Y to the body's up.
pub fn average_normals<W: Collision + ?Sized>(
    capsule: Capsule,
    world_from_body: Quat,
    params: &Params,
    world: &W,
    observer: &mut impl Observer<super::Event>,
) -> Estimate {
    average_on_floor(capsule, world_from_body, None, params, world, observer)
}

/// `floor` is the normal where the feet touch.
fn average_on_floor<W: Collision + ?Sized>(
    capsule: Capsule,
    world_from_body: Quat,
    floor: Option<Vec3>,
    params: &Params,
    world: &W,
    observer: &mut impl Observer<super::Event>,
) -> Estimate {
    observer.observe(|| super::Event::Begin(Stage::FindUp(params.estimator)));
    let body_up = world_from_body * Vec3::Y;

    // The hip swings when the body turns. The centre of the foot sphere is the pivot, and does not.
    let body_height = capsule.a.distance(capsule.b) + 2.0 * capsule.radius;
    let hip_height = params.hip_height.min(body_height);
    let hip = Probe {
        center: capsule.a + body_up * (hip_height - capsule.radius),
        range: hip_height + params.reach,
    };
    let feet = Probe { center: capsule.a, range: capsule.radius + params.reach };

    let normals = match params.estimator {
        Estimator::HipLocal => fans::one_fan(hip, world_from_body, params, world, observer),
        Estimator::HipWorld => fans::one_fan(hip, Quat::IDENTITY, params, world, observer),
        Estimator::FeetShell => fans::shell_of_fans(feet, params, world, observer),
        Estimator::Enclosed => enclosed::integrate(feet, params, world, observer),
    };

    let mut mean = Vec3::ZERO;
    if normals.weight > 1e-12 {
        mean = normals.sum / normals.weight;
    }
    let confidence = mean.length();

    // On the rim of a thin sheet, the surface is seen edge-on and says little. The contact under the
    // feet is added until the mean is long enough to trust.
    if let Some(normal) = floor
        && params.estimator == Estimator::Enclosed
        && confidence < DOUBTFUL
    {
        let along = mean.dot(normal);
        let share = (along * along + DOUBTFUL * DOUBTFUL - confidence * confidence).sqrt() - along;
        mean += normal * share;
        observer.observe(|| Event::FloorVoted { feet: capsule.a, normal, share }.into());
    }

    // Normals that cancel say nothing about up, so it is held.
    let mut estimate = Estimate { up: body_up, confidence, held: true };
    if mean.length() >= params.min_confidence.max(1e-4) {
        estimate.up = mean.normalize_or(body_up);
        estimate.held = false;
    }
    let NormalSum { sum, weight } = normals;
    observer.observe(|| Event::Averaged { sum, weight, estimate }.into());
    observer.observe(|| super::Event::End);
    estimate
}

/// The sphere within which surfaces count.
#[derive(Clone, Copy)]
struct Probe {
    center: Vec3,
    range: f32,
}

/// The weighted sum of normals, as it builds up.
#[derive(Default)]
struct NormalSum {
    sum: Vec3,
    weight: f32,
}

impl NormalSum {
    fn add(&mut self, normal: Vec3, weight: f32) -> Vote {
        self.sum += normal * weight;
        self.weight += weight;
        Vote { normal, weight, sum: self.sum }
    }
}
