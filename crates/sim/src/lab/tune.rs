//! A search for values that meet every expectation, by CMA-ES.

use std::sync::{Arc, Mutex, PoisonError};

use cmaes::{CMAESOptions, DVector};
use serde_json::Value;

use super::{Bench, Progress, tidy};
use crate::fields::Range;
use crate::scene::{assignment_lines, write_preset};
use crate::text::inline;
use crate::{Edit, Error, Freedom, Result, Scene, Verdict};

/// It is fixed, so that the search is the same on any number of cores.
const POPULATION: usize = 12;
/// A round with no gain for this many generations gives way to a wider one.
const PATIENCE: usize = 8;
/// The first step of each round, as a share of each range.
const STEPS: [f64; 3] = [0.15, 0.3, 0.5];
/// Values are rounded before they are tried, so what passed is what is written.
const FIGURES: usize = 4;
/// How much more a minimised metric counts than staying near.
const MINIMISING: f64 = 20.0;

/// What to search for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tune {
    /// All of one system. The present values are the first's.
    pub scenes: Vec<Arc<Scene>>,
    /// What may change. It starts as the scenes' own `[[tune]]` entries.
    pub freedoms: Vec<Freedom>,
    /// A metric to make small, summed over the scenes.
    pub minimise: Option<String>,
    /// The same seed gives the same answer.
    pub seed: u64,
    /// About how many sets of values to try.
    pub budget: usize,
}

/// The best that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuned {
    /// Each free parameter and its value.
    pub values: Vec<(String, Value)>,
    /// Whether every expectation holds with them. If not, they are the closest.
    pub passed: bool,
    /// How each scene's expectations come out.
    pub verdicts: Vec<Vec<Verdict>>,
    /// The metric that was minimised, or zero.
    pub minimised: f64,
    system: &'static str,
    cost: f64,
}

impl Tuned {
    /// The edit that gives a scene these values.
    pub fn edit(&self) -> Edit {
        Edit::all(self.values.iter().map(|(key, value)| Edit::set(key, value.clone())))
    }

    /// The same, each as `KEY=VALUE`.
    pub fn assignments(&self) -> Vec<String> {
        self.values.iter().map(|(key, value)| format!("{key}={}", inline(value))).collect()
    }

    /// Writes them as a preset, whole or not at all.
    pub fn save_preset(&self, path: &std::path::Path) -> Result<()> {
        let values = self.values.iter().map(|(key, value)| (key.as_str(), value));
        write_preset(path, self.system, &assignment_lines(values), &[])
    }
}

/// The search's own coordinates go from 0 to 1 over each freedom.
struct Search<'a> {
    tune: &'a Tune,
    benches: Vec<Bench<'a>>,
    ranges: Vec<Range>,
    present: Vec<f64>,
    /// The size of the minimised metric at the present values.
    scale: f64,
}

impl Search<'_> {
    fn try_out(&self, point: &[f64]) -> Result<Tuned> {
        let (tune, mut values, mut distance) = (self.tune, Vec::new(), 0.0);
        for (index, Freedom { key, min, max }) in tune.freedoms.iter().enumerate() {
            let (at, present, range) = (point[index], self.present[index], self.ranges[index]);
            let number = min + (max - min) * at.clamp(0.0, 1.0);
            let rounded = tidy(number, range, FIGURES).as_f64().unwrap_or(number).clamp(*min, *max);
            let value = tidy(if at == present { number } else { rounded }, range, 10);
            values.push((key.trim_start_matches("params.").to_owned(), value));
            distance += (at - present) * (at - present);
        }
        let system = tune.scenes[0].system().name;
        let mut tuned = Tuned {
            values,
            passed: false,
            verdicts: Vec::new(),
            minimised: 0.0,
            system,
            cost: 0.0,
        };
        for bench in &self.benches {
            let take = bench.run(tuned.edit())?;
            tuned.verdicts.push(take.check()?);
            if let Some(metric) = &tune.minimise {
                tuned.minimised +=
                    take.measure_if_written(metric).map_err(|error| error.at_key(metric))?;
            }
        }
        let shortfall: f64 = tuned.verdicts.iter().flatten().map(|verdict| verdict.shortfall).sum();
        let gain = if tuned.minimised.is_finite() { tuned.minimised / self.scale } else { 1e3 };
        // Any set that passes beats any that fails, so a passing cost is squeezed under 1.
        let cost = distance + MINIMISING * gain;
        tuned.passed = shortfall == 0.0;
        tuned.cost = if tuned.passed {
            cost / (100.0 + cost.abs())
        } else {
            1.0 + shortfall + 1e-4 * distance
        };
        Ok(tuned)
    }

    /// Returns the generations that it used.
    fn round(
        &self,
        round: usize,
        generations: usize,
        best: &mut (Vec<f64>, Tuned),
    ) -> Result<usize> {
        let tried = Mutex::new(Vec::new());
        let objective = |point: &DVector<f64>| {
            let result = self.try_out(point.as_slice());
            let cost = result.as_ref().map_or(f64::MAX, |tuned| tuned.cost);
            tried
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push((point.as_slice().to_vec(), result));
            cost
        };
        let options = CMAESOptions::new(best.0.clone(), STEPS[round % STEPS.len()])
            .population_size(POPULATION);
        let optimiser = options.seed(self.tune.seed.wrapping_add(round as u64)).build(objective);
        let mut optimiser =
            optimiser.map_err(|error| Error::new(format!("cannot search: {error:?}")))?;
        let (mut used, mut last_gain) = (0, 0);
        while used < generations && used - last_gain < PATIENCE {
            let has_ended = optimiser.next_parallel().is_some();
            let mut generation =
                std::mem::take(&mut *tried.lock().unwrap_or_else(PoisonError::into_inner));
            // The order in which they finished must not decide a tie.
            generation.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
            used += 1;
            for (point, result) in generation {
                let tuned = result?;
                if tuned.cost < best.1.cost {
                    (*best, last_gain) =
                        ((point.iter().map(|at| at.clamp(0.0, 1.0)).collect(), tuned), used);
                }
            }
            if has_ended {
                break;
            }
        }
        Ok(used)
    }
}

impl Tune {
    /// Takes its freedoms from the scenes. The first to name a key has its way.
    pub fn new(scenes: Vec<Arc<Scene>>) -> Self {
        let mut freedoms = Vec::<Freedom>::new();
        for freedom in scenes.iter().flat_map(|scene| scene.freedoms()) {
            freedoms
                .extend(freedoms.iter().all(|it| it.key != freedom.key).then(|| freedom.clone()));
        }
        Self { scenes, freedoms, minimise: None, seed: 1, budget: 360 }
    }

    fn ranges(&self) -> Result<Vec<Range>> {
        let first = self.scenes.first().ok_or(Error::new("there is no scene to tune"))?;
        if let Some(other) = self.scenes.iter().find(|it| it.system().name != first.system().name) {
            return Err(Error::new(format!("this is not a `{}` scene", first.system().name))
                .in_source(other.name()));
        }
        if self.freedoms.is_empty() {
            return Err(Error::new(
                "nothing may vary: name parameters and their ranges, or store them as [[tune]] entries",
            ));
        }
        if self.minimise.is_none() && self.scenes.iter().all(|scene| scene.common.expect.is_empty())
        {
            return Err(Error::new(
                "there is nothing to aim for: add [[expect]] entries, or a metric to minimise",
            ));
        }
        self.freedoms.iter().map(|freedom| freedom.range(first)).collect()
    }

    /// Searches. The present values are the answer if they pass and nothing is to be minimised.
    pub fn run(&self, progress: &Progress) -> Result<Tuned> {
        let (ranges, generations) = (self.ranges()?, self.budget.div_ceil(POPULATION));
        progress.expect((1 + generations * POPULATION + ranges.len()) * self.scenes.len());
        let benches =
            self.scenes.iter().map(|scene| Bench::new(scene, progress)).collect::<Result<_>>()?;
        let share = |it: &Freedom| {
            ((self.scenes[0].value(&it.key).as_f64().unwrap_or(it.min) - it.min)
                / (it.max - it.min))
                .clamp(0.0, 1.0)
        };
        let mut search = Search {
            tune: self,
            benches,
            ranges,
            present: self.freedoms.iter().map(share).collect(),
            scale: 1.0,
        };
        let mut now = search.try_out(&search.present)?;
        if now.passed && self.minimise.is_none() {
            return Ok(now);
        }
        if let Some(metric) = &self.minimise
            && now.minimised.is_nan()
        {
            // Other values may leave a channel out. If the present ones do, it is probably misspelt.
            for bench in &search.benches {
                bench
                    .simulate(bench.scene)?
                    .measure(metric)
                    .map_err(|error| error.at_key(metric))?;
            }
        }
        if now.minimised.is_normal() {
            search.scale = now.minimised.abs();
            now = search.try_out(&search.present)?;
        }
        let (mut best, mut used) = ((search.present.clone(), now), 0);
        for round in 0.. {
            if used >= generations {
                break;
            }
            used += search.round(round, generations - used, &mut best)?;
        }
        // A parameter that moved for nothing goes back.
        for index in 0..self.freedoms.len() {
            let mut point = best.0.clone();
            point[index] = search.present[index];
            let tuned = search.try_out(&point)?;
            if tuned.cost < best.1.cost {
                best = (point, tuned);
            }
        }
        Ok(best.1)
    }
}
