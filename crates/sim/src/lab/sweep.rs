//! A grid of takes.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::shard::job_name;
use super::{Bench, Part, Progress, Shard, tidy};
use crate::fields::Kind;
use crate::{Edit, Error, Result, Scene};

const MOST_CELLS: usize = 100_000;

/// A key, and the values that a sweep gives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Axis {
    /// Such as `walk.speed`, `tick_rate` or `input.jump.at`.
    pub key: String,
    /// In order.
    pub values: Vec<Value>,
}

impl Axis {
    /// `count` values, evenly spaced from `from` to `to`. Whole numbers are not repeated.
    pub fn between(scene: &Scene, key: &str, [from, to]: [f64; 2], count: usize) -> Result<Self> {
        let range = scene.range_of(key)?;
        if !(1..=MOST_CELLS).contains(&count) {
            return Err(Error::new(format!("the count must be from 1 to {MOST_CELLS}")).at_key(key));
        }
        let at = |index: usize| from + (to - from) * index as f64 / (count - 1).max(1) as f64;
        // Rounding must not leave -2e-16 where a zero is meant.
        let value = |index| {
            tidy(
                if at(index).abs() < 1e-12 * (to - from).abs() { 0.0 } else { at(index) },
                range,
                10,
            )
        };
        let mut values: Vec<_> = (0..count).map(value).collect();
        values.dedup();
        Self::of(scene, key, values)
    }

    /// Every choice of a key, or false and true.
    pub fn choices(scene: &Scene, key: &str) -> Result<Self> {
        let values = match &scene.field(key)?.kind {
            Kind::Choice(choices) => choices.iter().map(|it| it.name.as_str().into()).collect(),
            Kind::Flag => vec![false.into(), true.into()],
            _ => return Err(Error::new("expected KEY=LO:HI:N, as in walk.speed=1:5:9").at_key(key)),
        };
        Ok(Self { key: key.to_owned(), values })
    }

    /// Reads `KEY=LO:HI:N`, `KEY=A,B,C`, or a bare `KEY` for all of its choices.
    pub fn parse(scene: &Scene, text: &str) -> Result<Self> {
        let Some((key, values)) = text.split_once('=') else {
            return Self::choices(scene, text.trim());
        };
        let (key, parts) = (key.trim(), values.split(':').map(str::trim).collect::<Vec<_>>());
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        match parts[..] {
            [list] => {
                let value = |text: &str| {
                    Ok(scene
                        .with(Edit::parse(scene, &format!("{key}={text}"))?)?
                        .value(key)
                        .clone())
                };
                Self::of(scene, key, list.split(',').map(value).collect::<Result<_>>()?)
            }
            [from, to, count]
                if let (Some(from), Some(to), Ok(count)) =
                    (number(from), number(to), count.parse()) =>
            {
                Self::between(scene, key, [from, to], count)
            }
            _ => Err(Error::new("expected KEY=LO:HI:N, as in walk.speed=1:5:9")),
        }
    }

    fn of(scene: &Scene, key: &str, values: Vec<Value>) -> Result<Self> {
        for end in values.first().into_iter().chain(values.last()) {
            scene.with(Edit::set(key, end.clone()))?;
        }
        Ok(Self { key: key.to_owned(), values })
    }
}

/// What one take of a sweep came to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// One number for each of the sweep's metrics.
    pub metrics: Vec<f64>,
    /// Whether every expectation held.
    pub passed: bool,
    /// The take's [hash](crate::Take::hash).
    pub hash: u64,
}

/// A cell in a part. Its metrics are their bits, since JSON cannot hold every number.
type Stored = (Vec<u64>, bool, u64);

/// Every combination of some axes' values. Its cells can be read while it runs.
#[derive(Debug)]
pub struct Sweep {
    scene: Arc<Scene>,
    axes: Vec<Axis>,
    metrics: Vec<String>,
    cells: Vec<OnceLock<Cell>>,
}

impl Sweep {
    /// Cells are numbered with the last axis changing fastest.
    pub fn new(scene: &Arc<Scene>, axes: Vec<Axis>, metrics: Vec<String>) -> Result<Self> {
        let count =
            axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.values.len()));
        if count > MOST_CELLS {
            return Err(Error::new(format!(
                "that is {count} cells, and the limit is {MOST_CELLS}"
            )));
        }
        let place = |axis: &Axis| {
            scene
                .system()
                .schema
                .resolve(&scene.values, &axis.key)
                .map(|it| (it.path, it.component))
                .ok()
        };
        if let Some(at) =
            (1..axes.len()).find(|&at| axes[..at].iter().any(|it| place(it) == place(&axes[at])))
        {
            return Err(Error::new("this is varied twice").at_key(&axes[at].key));
        }
        Ok(Self { scene: scene.clone(), axes, metrics, cells: vec![OnceLock::new(); count] })
    }

    /// Fills the cells.
    pub fn run(&self, progress: &Progress) -> Result<()> {
        let bench = Bench::new(&self.scene, progress)?;
        self.fill(&bench, Shard::WHOLE)?;
        self.check_metrics(&bench)
    }

    /// Fills one shard's cells, and returns what [`Self::join`] needs of them.
    pub fn run_shard(&self, shard: Shard, progress: &Progress) -> Result<Part> {
        let bench = Bench::new(&self.scene, progress)?;
        self.fill(&bench, shard)?;
        let own =
            shard.takes(self.cells.len()).into_iter().filter_map(|index| self.cells[index].get());
        let stored = |cell: &Cell| {
            (Vec::from_iter(cell.metrics.iter().map(|it| it.to_bits())), cell.passed, cell.hash)
        };
        Ok(Part::new(self.job_name(&bench)?, shard, &own.map(stored).collect::<Vec<Stored>>()))
    }

    /// Fills the cells as [`Self::run`] would, from the part of each shard.
    pub fn join(&self, parts: &[Part], progress: &Progress) -> Result<()> {
        let bench = Bench::new(&self.scene, progress)?;
        let stored: Vec<Stored> = Part::join(parts, &self.job_name(&bench)?, self.cells.len())?;
        for (cell, (metrics, passed, hash)) in self.cells.iter().zip(stored) {
            if metrics.len() != self.metrics.len() {
                return Err(Error::new("a part is damaged: a cell lacks a metric"));
            }
            cell.get_or_init(|| Cell {
                metrics: metrics.into_iter().map(f64::from_bits).collect(),
                passed,
                hash,
            });
        }
        self.check_metrics(&bench)
    }

    fn job_name(&self, bench: &Bench) -> Result<String> {
        let axes: Vec<_> = self.axes.iter().map(|axis| json!([axis.key, axis.values])).collect();
        let first = if self.cells.is_empty() { Edit::all([]) } else { self.edit(0) };
        bench.progress.expect(1);
        Ok(job_name(&json!(["sweep", axes, self.metrics]), &bench.run(first)?))
    }

    fn fill(&self, bench: &Bench, shard: Shard) -> Result<()> {
        let own = shard.takes(self.cells.len());
        bench.progress.expect(own.len());
        let fill = |index: usize| -> Result<()> {
            let take = bench.run(self.edit(index))?;
            let measure = |metric: &String| {
                take.measure_if_written(metric).map_err(|error| error.at_key(metric))
            };
            let metrics = self.metrics.iter().map(measure).collect::<Result<_>>()?;
            let passed = take.check()?.iter().all(|verdict| verdict.passed);
            self.cells[index].get_or_init(|| Cell { metrics, passed, hash: take.hash() });
            Ok(())
        };
        // One at a time, so that no core is left with a long tail of slow cells.
        own.into_iter().par_bridge().try_for_each(fill)
    }

    /// One cell may lack a channel. If all do, its name is probably misspelt.
    fn check_metrics(&self, bench: &Bench) -> Result<()> {
        for (index, metric) in self.metrics.iter().enumerate() {
            let has_value = |cell: &Cell| !cell.metrics[index].is_nan();
            if !self.cells.is_empty() && !self.cells.iter().filter_map(OnceLock::get).any(has_value)
            {
                bench.progress.expect(1);
                bench.run(self.edit(0))?.measure(metric).map_err(|error| error.at_key(metric))?;
            }
        }
        Ok(())
    }

    /// The scene that it varies.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// What it varies.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// What it measures.
    pub fn metrics(&self) -> &[String] {
        &self.metrics
    }

    /// Each cell, if it is done.
    pub fn cells(&self) -> Vec<Option<&Cell>> {
        self.cells.iter().map(OnceLock::get).collect()
    }

    /// A cell's value on each axis.
    pub fn values(&self, cell: usize) -> Vec<&Value> {
        let later =
            |axis: usize| self.axes[axis + 1..].iter().map(|it| it.values.len()).product::<usize>();
        let value = |(index, axis): (usize, &'_ Axis)| cell / later(index) % axis.values.len();
        self.axes.iter().enumerate().map(|it| &it.1.values[value(it)]).collect()
    }

    /// The edit that makes its scene into a cell's.
    pub fn edit(&self, cell: usize) -> Edit {
        Edit::all(
            self.axes
                .iter()
                .zip(self.values(cell))
                .map(|(axis, value)| Edit::set(&axis.key, value.clone())),
        )
    }

    /// For one axis of numbers, each run of cells that pass, in words. A run is taken to reach
    /// halfway to the cell that fails on each side.
    pub fn windows(&self) -> Vec<String> {
        let [Axis { key, values }] = &self.axes[..] else { return Vec::new() };
        let Some(numbers) = values.iter().map(Value::as_f64).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let (cells, last) = (self.cells(), numbers.len().saturating_sub(1));
        let (passes, indices): (_, Vec<_>) =
            (|at: usize| cells[at].is_some_and(|it| it.passed), (0..numbers.len()).collect());
        let unit = self.scene.field(key).map_or("", |field| &field.unit);
        let runs = indices.chunk_by(|&a, &b| passes(a) == passes(b)).filter(|run| passes(run[0]));
        let describe = |run: &[usize]| {
            let (from, to) = (run[0], run[run.len() - 1]);
            let edges = [(from, from.saturating_sub(1)), (to, (to + 1).min(last))]
                .map(|(a, b)| 0.5 * (numbers[a] + numbers[b]));
            let (width, open) = (
                (edges[1] - edges[0]).abs(),
                if from == 0 || to == last { "at least " } else { "" },
            );
            let width = if unit == "s" {
                format!("{:.0} ms", width * 1e3)
            } else {
                format!("{} {unit}", width as f32)
            };
            let [from, to] = [from, to].map(|at| (numbers[at] * 1e4).round() / 1e4);
            format!("passes from {from} to {to}: a window of {open}{}", width.trim_end())
        };
        runs.filter(|_| !self.scene.common.expect.is_empty()).map(describe).collect()
    }
}
