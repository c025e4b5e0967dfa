//! A search for values that meet every expectation, by CMA-ES.

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::evolution::{Cloud, POPULATION};
use super::margin::{Dial, Margin};
use super::{Bench, Progress, tidy};
use crate::code::Kind;
use crate::fields::Range;
use crate::scene::{assignment_lines, write_preset};
use crate::text::inline;
use crate::{Edit, Error, Freedom, Result, Scene, Verdict};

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
    /// It prefers values that still pass when any one is nudged by this share: of itself for a
    /// parameter, and otherwise of its range. With 0, as at first, or with a metric to
    /// minimise, they may only just pass.
    pub margin: f64,
}

/// The best that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuned {
    /// Each free key and its value.
    pub values: Vec<(String, Value)>,
    /// Whether every expectation holds with them. If not, they are the closest.
    pub passed: bool,
    /// How each scene's expectations come out.
    pub verdicts: Vec<Vec<Verdict>>,
    /// The metric that was minimised, or zero.
    pub minimised: f64,
    /// If they pass a check: for each value, how low and how high it was seen to pass, with the others as they are.
    pub room: Vec<[f64; 2]>,
    system: &'static str,
    /// The first key that is no parameter.
    unfit_for_preset: Option<String>,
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

    /// Writes them as a preset, whole or not at all. It is refused unless they are all parameters.
    pub fn save_preset(&self, path: &std::path::Path) -> Result<()> {
        if let Some(key) = &self.unfit_for_preset {
            return Err(Error::new("a preset holds only parameters; save the scene").at_key(key));
        }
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
        self.judge(values, distance)
    }

    fn judge_numbers(&self, numbers: &[f64]) -> Result<Tuned> {
        let keys =
            self.tune.freedoms.iter().map(|it| it.key.trim_start_matches("params.").to_owned());
        let values =
            numbers.iter().zip(&self.ranges).map(|(number, range)| tidy(*number, *range, 10));
        self.judge(keys.zip(values).collect(), 0.0)
    }

    /// Moves an answer that passes away from the edge, and measures its room.
    fn with_margin(&self, answer: Tuned) -> Result<Tuned> {
        let tune = self.tune;
        if !answer.passed || answer.verdicts.iter().all(Vec::is_empty) {
            return Ok(answer);
        }
        let dial = |(freedom, range): (&Freedom, &Range)| Dial {
            freedom: [freedom.min, freedom.max],
            range: *range,
            is_parameter: freedom.is_parameter_of(&tune.scenes[0]),
        };
        let dials: Vec<_> = tune.freedoms.iter().zip(&self.ranges).map(dial).collect();
        let passes = |numbers: &[f64]| Ok(self.judge_numbers(numbers)?.passed);
        let share = if tune.margin > 0.0 { tune.margin } else { Tune::USUAL_MARGIN };
        let margin = Margin { dials: &dials, share, passes: &passes };

        let mut numbers: Vec<_> = answer.values.iter().filter_map(|(_, it)| it.as_f64()).collect();
        if tune.margin > 0.0 && tune.minimise.is_none() {
            numbers = margin.widen(&numbers)?;
        }
        Ok(Tuned { room: margin.room(&numbers)?, ..self.judge_numbers(&numbers)? })
    }

    /// `distance` is how far the values are from the present ones, squared.
    fn judge(&self, values: Vec<(String, Value)>, distance: f64) -> Result<Tuned> {
        let tune = self.tune;
        let system = tune.scenes[0].system().name;
        let mut tuned = Tuned {
            values,
            passed: false,
            verdicts: Vec::new(),
            minimised: 0.0,
            room: Vec::new(),
            system,
            unfit_for_preset: tune.first_that_is_no_parameter().map(str::to_owned),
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
        let seed = self.tune.seed.wrapping_add(round as u64);
        let mut cloud = Cloud::new(best.0.clone(), STEPS[round % STEPS.len()], seed);
        let mut used = 0;
        let mut last_gain = 0;
        while used < generations && used - last_gain < PATIENCE && !cloud.has_collapsed() {
            let points = cloud.draw();
            let tried: Vec<_> = points.par_iter().map(|point| self.try_out(point)).collect();
            used += 1;
            let mut costs = Vec::new();
            for (point, tuned) in points.iter().zip(tried) {
                let tuned = tuned?;
                costs.push(tuned.cost);
                if tuned.cost < best.1.cost {
                    *best = (point.iter().map(|at| at.clamp(0.0, 1.0)).collect(), tuned);
                    last_gain = used;
                }
            }
            cloud.learn(&costs);
        }
        Ok(used)
    }
}

impl Tune {
    /// The margin that the window and the command line ask for.
    pub const USUAL_MARGIN: f64 = 0.03;

    /// Takes its freedoms from the scenes. The first to name a key has its way.
    pub fn new(scenes: Vec<Arc<Scene>>) -> Self {
        let mut freedoms = Vec::<Freedom>::new();
        for freedom in scenes.iter().flat_map(|scene| scene.freedoms()) {
            freedoms
                .extend(freedoms.iter().all(|it| it.key != freedom.key).then(|| freedom.clone()));
        }
        // A game's take costs a hundred of a script's.
        let is_a_game = scenes.iter().any(|scene| scene.system().guest() == Some(Kind::Game));
        let budget = if is_a_game { 48 } else { 360 };
        Self { scenes, freedoms, minimise: None, seed: 1, budget, margin: 0.0 }
    }

    /// The first key that may change and is no parameter. With one, a preset cannot hold the answer.
    pub fn first_that_is_no_parameter(&self) -> Option<&str> {
        let scene = self.scenes.first()?;
        self.freedoms.iter().find(|it| !it.is_parameter_of(scene)).map(|it| it.key.as_str())
    }

    fn ranges(&self) -> Result<Vec<Range>> {
        let first = self.scenes.first().ok_or(Error::new("there is no scene to tune"))?;
        if let Some(other) = self.scenes.iter().find(|it| it.system().name != first.system().name) {
            return Err(Error::new(format!("this is not a `{}` scene", first.system().name))
                .in_source(other.name()));
        }
        if self.freedoms.is_empty() {
            return Err(Error::new(
                "nothing may vary: name keys and their ranges, or store them as [[tune]] entries",
            ));
        }
        if self.minimise.is_none() && self.scenes.iter().all(|scene| scene.common.expect.is_empty())
        {
            return Err(Error::new(
                "there is nothing to aim for: add [[expect]] entries, or a metric to minimise",
            ));
        }
        if !(0.0..=1.0).contains(&self.margin) {
            return Err(Error::new("the margin must be from 0 to 1"));
        }
        self.freedoms.iter().map(|freedom| freedom.range(first)).collect()
    }

    /// Searches. The present values are the answer if they pass with the margin, and nothing is to be minimised.
    pub fn run(&self, progress: &Progress) -> Result<Tuned> {
        let (ranges, generations) = (self.ranges()?, self.budget.div_ceil(POPULATION));
        let tries = 2 + generations * POPULATION + ranges.len() + Margin::most_tries(ranges.len());
        progress.expect(tries * self.scenes.len());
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
            return search.with_margin(now);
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
        search.with_margin(best.1)
    }
}
