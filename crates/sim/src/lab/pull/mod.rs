//! Pulls a point of the trail to a place, by solving for the values that take it there.
//!
//! It takes damped Gauss-Newton steps, which are quick while the trail bends smoothly. A wall or an
//! edge stops those, so it then tries values far and wide, and goes on from the best.

mod knobs;
mod spot;

use std::sync::Arc;

use glam::{DMat3, DVec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use serde_json::Value;

use super::{Bench, Progress, tidy};
use crate::{Edit, Error, Result, Scene, Take};
use knobs::Knob;
pub use spot::Spot;

/// Within this many metres, the point is at its goal.
const THERE: f64 = 0.01;
/// How much a miss along the line of sight counts, which the user neither sees nor chose.
const DEPTH_WEIGHT: f64 = 0.03;
/// A slope is measured over this share of a knob's scale.
const SLOPE_STEP: f64 = 0.01;
/// No step is longer than this, in knobs' scales.
const LONGEST_STEP: f64 = 0.5;
/// The shares of a step that are tried.
const STEP_SHARES: [f64; 2] = [1.0, 0.3];
/// A step that leaves more than this share of the miss has stalled.
const STALLED: f64 = 0.9;
const STEPS_IN_A_ROUND: usize = 4;
/// How many far values are tried after a stall.
const SCOUTS: usize = 8;
/// After this many rounds on one goal, the nearest so far is the answer.
const MOST_ROUNDS: usize = 12;
const FIGURES: usize = 4;

/// Where a point should be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    /// In file coordinates. For a [peak](Spot::Peak), only its height counts.
    pub place: DVec3,
    /// If it was picked on a screen, the unit vector along the line of sight. Any place on that line will do.
    pub sight: Option<DVec3>,
}

/// The nearest that a point has been brought to its goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pulled {
    /// Each value that has changed, by its key.
    pub values: Vec<(String, Value)>,
    /// Where the point then is, in file coordinates.
    pub place: DVec3,
    /// How many metres that is from the goal.
    pub miss: f64,
    /// Whether it is there, or no further round would bring it nearer.
    pub is_settled: bool,
}

/// A point of the trail that has been grabbed.
pub struct Pull {
    probe: Probe,
    knobs: Vec<Knob>,
    /// Every set of values so far. The goal moves, and any of them may be the nearest to the next.
    tried: Vec<Trial>,
    goal: Option<Goal>,
    rounds: usize,
    rng: Pcg64,
}

#[derive(Clone)]
struct Trial {
    values: Vec<f64>,
    place: DVec3,
}

struct Probe {
    scene: Arc<Scene>,
    spot: Spot,
}

impl Goal {
    /// Exactly this place.
    pub fn at(place: DVec3) -> Self {
        Self { place, sight: None }
    }

    /// Any place on the line of sight through this one.
    pub fn seen_along(place: DVec3, sight: DVec3) -> Self {
        Self { place, sight: sight.try_normalize() }
    }

    /// The part of an offset that counts. That along the line of sight has this weight.
    fn weigh(self, spot: Spot, offset: DVec3, depth_weight: f64) -> DVec3 {
        match (spot, self.sight) {
            (Spot::Peak(_), _) => DVec3::Y * offset.y,
            (_, Some(sight)) => offset - sight * offset.dot(sight) * (1.0 - depth_weight),
            _ => offset,
        }
    }
}

impl Pulled {
    /// The edit that gives the grabbed scene these values.
    pub fn edit(&self) -> Edit {
        Edit::all(self.values.iter().map(|(key, value)| Edit::set(key, value.clone())))
    }
}

impl Probe {
    /// Where the point is with these values. It simulates no further than it must.
    fn place(&self, knobs: &[Knob], values: &[f64]) -> Option<DVec3> {
        let edits = knobs
            .iter()
            .zip(values)
            .map(|(knob, value)| Edit::set(&knob.key, tidy(*value, knob.range, 10)));
        let scene = self.scene.with(Edit::all(edits)).ok()?;
        let take = Take::simulate_until(&scene, |take| self.spot.place_in(take).is_some()).ok()?;
        self.spot.place_in(&take).filter(|place| place.is_finite())
    }
}

impl Pull {
    /// Chooses what may change: the scene's `[[tune]]` entries or, if it has none, the three
    /// parameters that move the point most.
    pub fn grab(scene: &Arc<Scene>, spot: Spot) -> Result<Self> {
        Bench::new(scene, &Progress::default())?;
        let probe = Probe { scene: scene.clone(), spot };
        let place = probe.place(&[], &[]).ok_or(Error::new("the trail has no such point"))?;
        let knobs = knobs::choose(&probe, place)?;
        let start = Trial { values: knobs.iter().map(|knob| knob.start).collect(), place };
        let rng = Pcg64::seed_from_u64(1);
        Ok(Self { probe, knobs, tried: vec![start], goal: None, rounds: 0, rng })
    }

    /// The keys that it may change.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.knobs.iter().map(|knob| knob.key.as_str())
    }

    /// Makes rounds until the point is settled.
    pub fn solve(&mut self, goal: Goal) -> Pulled {
        loop {
            let pulled = self.round(goal);
            if pulled.is_settled {
                return pulled;
            }
        }
    }

    /// Brings the point nearer, with a few dozen takes at most. The goal may differ from the last.
    pub fn round(&mut self, goal: Goal) -> Pulled {
        let is_new = self.goal.replace(goal) != Some(goal);
        self.rounds = if is_new { 1 } else { self.rounds + 1 };

        let start = if is_new { Some(self.nearest(goal, &self.tried)) } else { self.scout(goal) };
        if let Some(start) = start {
            self.descend(goal, start);
        }

        let Trial { values, place } = self.nearest(goal, &self.tried);
        let miss = goal.weigh(self.probe.spot, place - goal.place, 0.0).length();
        let changed = self.knobs.iter().zip(values).filter(|(knob, value)| knob.start != *value);
        let values = changed.map(|(knob, value)| (knob.key.clone(), tidy(value, knob.range, 10)));
        let is_settled = miss <= THERE || self.rounds >= MOST_ROUNDS;
        Pulled { values: values.collect(), place, miss, is_settled }
    }

    fn error(&self, goal: Goal, trial: &Trial) -> DVec3 {
        goal.weigh(self.probe.spot, trial.place - goal.place, DEPTH_WEIGHT)
    }

    /// Of those that are as near, it takes the one that changes least. `trials` is not empty.
    fn nearest(&self, goal: Goal, trials: &[Trial]) -> Trial {
        let cost = |trial: &Trial| {
            let changes = self.knobs.iter().zip(&trial.values);
            let change: f64 =
                changes.map(|(knob, value)| (value - knob.start).abs() / knob.scale).sum();
            self.error(goal, trial).length() + 0.5 * THERE * change.min(1.0)
        };
        trials.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(&self.tried[0]).clone()
    }

    /// Values are rounded before they are tried, so that what is written is what was seen.
    fn try_all(&mut self, sets: Vec<Vec<f64>>) -> Vec<Option<Trial>> {
        let round = |(knob, value): (&Knob, f64)| {
            let rounded = tidy(value, knob.range, FIGURES).as_f64().unwrap_or(value);
            if value == knob.start { value } else { knob.clamp(rounded) }
        };
        let trial = |set: Vec<f64>| {
            let values: Vec<_> = self.knobs.iter().zip(set).map(round).collect();
            Some(Trial { place: self.probe.place(&self.knobs, &values)?, values })
        };
        let trials: Vec<_> = sets.into_par_iter().with_max_len(1).map(trial).collect();
        self.tried.extend(trials.iter().flatten().cloned());
        trials
    }

    /// The best of some far values. They reach further with each round, and every other round
    /// they are round the nearest so far, which may only be caught on a small step.
    fn scout(&mut self, goal: Goal) -> Option<Trial> {
        let is_wide = self.rounds.is_multiple_of(2);
        let middle = if is_wide { self.tried[0].clone() } else { self.nearest(goal, &self.tried) };
        let reach = self.rounds as f64 * if is_wide { 0.3 } else { 0.02 };
        let mut sets = vec![middle.values; SCOUTS];
        for set in &mut sets {
            for (knob, value) in self.knobs.iter().zip(set) {
                let least = knob.clamp(*value - reach * knob.scale);
                let greatest = knob.clamp(*value + reach * knob.scale);
                *value = self.rng.random_range(least..=greatest);
            }
        }
        let trials: Vec<_> = self.try_all(sets).into_iter().flatten().collect();
        if trials.is_empty() { None } else { Some(self.nearest(goal, &trials)) }
    }

    fn descend(&mut self, goal: Goal, mut here: Trial) {
        for _ in 0..STEPS_IN_A_ROUND {
            let error = self.error(goal, &here);
            if goal.weigh(self.probe.spot, here.place - goal.place, 0.0).length() <= THERE {
                return;
            }
            let slopes = self.slopes(goal, &here);
            let step = self.step(&here, slopes, error);
            let stepped = |share: f64| {
                let moves = self.knobs.iter().zip(&here.values).zip(&step);
                moves.map(|((knob, value), step)| value + share * step * knob.scale).collect()
            };
            let sets = STEP_SHARES.map(stepped).to_vec();
            let trials: Vec<_> = self.try_all(sets).into_iter().flatten().collect();
            if trials.is_empty() {
                return;
            }
            here = self.nearest(goal, &trials);
            if self.error(goal, &here).length() > STALLED * error.length() {
                return;
            }
        }
    }

    /// How the error changes with each knob, for one of its scales.
    fn slopes(&mut self, goal: Goal, here: &Trial) -> Vec<DVec3> {
        let mut sets = vec![here.values.clone(); self.knobs.len()];
        for (index, knob) in self.knobs.iter().enumerate() {
            let step = (SLOPE_STEP * knob.scale).max(if knob.range.whole { 1.0 } else { 0.0 });
            let has_room = here.values[index] + step <= knob.range.max;
            sets[index][index] += if has_room { step } else { -step };
        }
        let mut slopes = Vec::new();
        for (index, trial) in self.try_all(sets).into_iter().enumerate() {
            let slope = trial.map(|trial| {
                let step = (trial.values[index] - here.values[index]) / self.knobs[index].scale;
                goal.weigh(self.probe.spot, trial.place - here.place, DEPTH_WEIGHT) / step
            });
            slopes.push(slope.filter(|slope| slope.is_finite()).unwrap_or_default());
        }
        slopes
    }

    /// The shortest step, in knobs' scales, that would cancel the error if the slopes held.
    fn step(&self, here: &Trial, mut slopes: Vec<DVec3>, error: DVec3) -> Vec<f64> {
        loop {
            // The damping keeps a direction that no knob gives from asking for a huge step.
            let strength: f64 = slopes.iter().map(|slope| slope.length_squared()).sum();
            let mut gram = DMat3::from_diagonal(DVec3::splat(1e-4 * strength + 1e-12));
            for &slope in &slopes {
                gram += DMat3::from_cols(slope * slope.x, slope * slope.y, slope * slope.z);
            }
            let pull =
                Some(gram.inverse() * -error).filter(|it| it.is_finite()).unwrap_or_default();
            let step: Vec<_> = slopes.iter().map(|slope| slope.dot(pull)).collect();

            // A knob that is at its end and is asked for more leaves the work to the others.
            let is_pinned = |&index: &usize| {
                let range = self.knobs[index].range;
                let end = if step[index] > 0.0 { range.max } else { range.min };
                step[index] != 0.0 && here.values[index] == end
            };
            if let Some(index) = (0..step.len()).find(is_pinned) {
                slopes[index] = DVec3::ZERO;
                continue;
            }
            let length = step.iter().map(|part| part * part).sum::<f64>().sqrt();
            return step.iter().map(|part| part * (LONGEST_STEP / length).min(1.0)).collect();
        }
    }
}
