//! Moves values that only just pass away from the edge, and measures how much room they then have.

use rayon::prelude::*;

use super::tidy;
use crate::Result;
use crate::fields::Range;

/// How many times the values may be moved.
const MOST_MOVES: usize = 10;
/// Room is tried out to these many nudges.
const REACHES: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 3.0, 5.0, 8.0];
const FIGURES: usize = 4;

/// One value that may change.
pub(super) struct Dial {
    /// What the search may choose.
    pub freedom: [f64; 2],
    /// What the key can be at all. A nudge may leave the freedom.
    pub range: Range,
    /// A nudge is a share of a parameter's value. A place or a time has no true zero, so it is then
    /// a share of the freedom.
    pub is_parameter: bool,
}

pub(super) struct Margin<'a> {
    pub dials: &'a [Dial],
    pub share: f64,
    pub passes: &'a (dyn Fn(&[f64]) -> Result<bool> + Sync),
}

impl Dial {
    fn nudge(&self, value: f64, share: f64) -> f64 {
        let span = self.freedom[1] - self.freedom[0];
        let size = if self.is_parameter && value != 0.0 { value.abs() } else { span };
        (share * size).max(if self.range.whole { 1.0 } else { 0.0 })
    }

    fn moved(&self, value: f64, by: f64) -> f64 {
        let moved = tidy(value + by, self.range, FIGURES + 2).as_f64().unwrap_or(value);
        moved.clamp(self.range.min, self.range.max)
    }
}

impl Margin<'_> {
    /// The most sets of values that [`Self::widen`] and [`Self::room`] try.
    pub fn most_tries(dials: usize) -> usize {
        (2 * dials + 1) * (MOST_MOVES + 1) + 2 * dials * REACHES.len()
    }

    /// Each dial with each of the two ways.
    fn ways(&self) -> Vec<(usize, f64)> {
        (0..self.dials.len()).flat_map(|index| [(index, -1.0), (index, 1.0)]).collect()
    }

    fn nudged(&self, values: &[f64], index: usize, nudges: f64) -> Vec<f64> {
        let dial = &self.dials[index];
        let mut nudged = values.to_vec();
        nudged[index] = dial.moved(values[index], nudges * dial.nudge(values[index], self.share));
        nudged
    }

    /// The nudges that fail.
    fn failures(&self, values: &[f64]) -> Result<Vec<(usize, f64)>> {
        let ways = self.ways();
        let passes = |&(index, way): &(usize, f64)| (self.passes)(&self.nudged(values, index, way));
        let passed: Vec<_> = ways.par_iter().with_max_len(1).map(passes).collect::<Result<_>>()?;
        Ok(ways.into_iter().zip(passed).filter(|(_, passed)| !passed).map(|(way, _)| way).collect())
    }

    /// From values that pass, nearby ones that pass as many nudges as can be found.
    pub fn widen(&self, values: &[f64]) -> Result<Vec<f64>> {
        let mut here = values.to_vec();
        let mut failures = self.failures(&here)?;
        let mut best = here.clone();
        let mut fewest = failures.len();
        let mut stride = 0.6;
        for _ in 0..MOST_MOVES {
            // Away from every nudge that fails. Two that are opposed cancel.
            let mut next = here.clone();
            for &(index, way) in &failures {
                let Dial { freedom: [least, greatest], range, .. } = self.dials[index];
                let by = -way * stride * self.dials[index].nudge(here[index], self.share);
                if !failures.contains(&(index, -way)) {
                    let moved =
                        tidy(here[index] + by, range, FIGURES).as_f64().unwrap_or(here[index]);
                    next[index] = moved.clamp(least, greatest);
                }
            }
            if next == here {
                break;
            }
            if !(self.passes)(&next)? {
                stride *= 0.5;
                continue;
            }
            here = next;
            failures = self.failures(&here)?;
            if failures.len() < fewest {
                fewest = failures.len();
                best.clone_from(&here);
            }
        }
        Ok(best)
    }

    /// For each value by itself, the least and the greatest that were tried before one failed.
    pub fn room(&self, values: &[f64]) -> Result<Vec<[f64; 2]>> {
        let furthest = |&(index, way): &(usize, f64)| {
            let mut furthest = values[index];
            for reach in REACHES {
                let nudged = self.nudged(values, index, way * reach);
                if nudged[index] != furthest && !(self.passes)(&nudged)? {
                    break;
                }
                furthest = nudged[index];
            }
            Ok(furthest)
        };
        let ends: Vec<_> =
            self.ways().par_iter().with_max_len(1).map(furthest).collect::<Result<_>>()?;
        Ok(ends.as_chunks().0.to_vec())
    }
}
