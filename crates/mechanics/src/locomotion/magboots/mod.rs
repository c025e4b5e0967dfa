//! Finds up as a weighted average of the nearby normals, and turns the body to it.

mod enclosed;
mod fans;
mod turn;
mod visibility;

use glam::Vec3;

pub use super::data::magboots_event::{Estimate, Event, Rejection, Vote};
pub use super::data::magboots_params::{Estimator, NormalSource, Params};
use super::{Stage, State};
use crate::Observer;
use crate::collision::Collision;
pub(super) use turn::turn_towards;

/// Averages the normals round the character with the chosen [`Estimator`].
pub fn estimate_up<W: Collision + ?Sized>(
    state: &State,
    params: &super::Params,
    world: &W,
    observer: &mut impl Observer<super::Event>,
) -> Estimate {
    let boots = &params.magboots;
    observer.observe(|| super::Event::Begin(Stage::FindUp(boots.estimator)));
    // The centre of the foot sphere is the pivot for turning, so turning does not move it.
    let center = state.capsule(&params.capsule).a;
    let range = params.capsule.radius + boots.reach;
    let tally = match boots.estimator {
        Estimator::HipLocal | Estimator::HipWorld => fans::from_hip(state, params, world, observer),
        Estimator::FeetShell => fans::from_shell(center, range, boots, world, observer),
        Estimator::Enclosed => enclosed::survey(center, range, boots, world, observer),
    };

    let confidence = if tally.weight > 1e-12 { tally.sum.length() / tally.weight } else { 0.0 };
    let held = confidence < boots.min_confidence.max(1e-4);
    let up = if held { state.up() } else { (tally.sum / tally.weight).normalize_or(state.up()) };
    let estimate = Estimate { up, confidence, held };
    observer.observe(|| Event::Averaged { sum: tally.sum, weight: tally.weight, estimate }.into());
    observer.observe(|| super::Event::End);
    estimate
}

/// The weighted sum of normals, as it builds up.
#[derive(Default)]
struct Tally {
    sum: Vec3,
    weight: f32,
}

impl Tally {
    fn add(&mut self, normal: Vec3, weight: f32) -> Vote {
        self.sum += normal * weight;
        self.weight += weight;
        Vote { normal, weight, sum: self.sum }
    }
}
