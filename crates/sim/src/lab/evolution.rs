//! CMA-ES, a search that needs no slopes. It draws points from a cloud, and moves and stretches the
//! cloud towards the best of them.
//!
//! This is the variant that learns the cloud's shape as a plain matrix (Beyer and Sendhoff's MA-ES),
//! and so needs no decomposition.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

/// It is fixed, so that the search is the same on any number of cores.
pub(super) const POPULATION: usize = 12;
const PARENTS: usize = POPULATION / 2;
/// A cloud that is smaller than this finds nothing new.
const LEAST_STEP: f64 = 1e-9;

pub(super) struct Cloud {
    mean: Vec<f64>,
    step: f64,
    /// Turns a round cloud into this one. Each is a row.
    shape: Vec<Vec<f64>>,
    /// Where the recent moves have led. If it is long they agree, and the step should grow.
    path: Vec<f64>,
    /// The round cloud's points, of the generation that was drawn last.
    draws: Vec<Vec<f64>>,
    rng: Pcg64,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// By Box and Muller's method.
fn normal(rng: &mut Pcg64) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - rng.random::<f64>())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * rng.random::<f64>())
}

impl Cloud {
    pub fn new(mean: Vec<f64>, step: f64, seed: u64) -> Self {
        let size = mean.len();
        let row = |own: usize| (0..size).map(|column| f64::from(column == own)).collect();
        let shape = (0..size).map(row).collect();
        Self {
            mean,
            step,
            shape,
            path: vec![0.0; size],
            draws: Vec::new(),
            rng: Pcg64::seed_from_u64(seed),
        }
    }

    pub fn has_collapsed(&self) -> bool {
        !(LEAST_STEP..1.0 / LEAST_STEP).contains(&self.step)
    }

    fn stretched(&self, draw: &[f64]) -> Vec<f64> {
        self.shape.iter().map(|row| dot(row, draw)).collect()
    }

    fn point_of(&self, draw: &[f64]) -> Vec<f64> {
        self.mean
            .iter()
            .zip(self.stretched(draw))
            .map(|(mean, offset)| mean + self.step * offset)
            .collect()
    }

    /// The next generation's points.
    pub fn draw(&mut self) -> Vec<Vec<f64>> {
        self.draws.clear();
        for _ in 0..POPULATION {
            self.draws.push(self.mean.iter().map(|_| normal(&mut self.rng)).collect());
        }
        self.draws.iter().map(|draw| self.point_of(draw)).collect()
    }

    /// Takes a cost for each of those points. Only their order matters.
    pub fn learn(&mut self, costs: &[f64]) {
        let mut order: Vec<usize> = (0..POPULATION).collect();
        order.sort_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        let merit = |rank: usize| libm::log((PARENTS as f64 + 0.5) / (rank + 1) as f64);
        let total: f64 = (0..PARENTS).map(merit).sum();
        let weights: Vec<f64> = (0..PARENTS).map(|rank| merit(rank) / total).collect();

        // The usual learning rates, from the size of the problem and of the selection.
        let size = self.mean.len() as f64;
        let selected = 1.0 / dot(&weights, &weights);
        let path_rate = (selected + 2.0) / (selected + size + 5.0);
        let trend_rate = 2.0 / ((size + 1.3) * (size + 1.3) + selected);
        let spread =
            2.0 * (selected + 1.0 / selected - 2.0) / ((size + 2.0) * (size + 2.0) + selected);
        let spread_rate = spread.min(1.0 - trend_rate);

        // The cloud moves to the weighted middle of its best points.
        let mut middle = vec![0.0; self.mean.len()];
        for (weight, &parent) in weights.iter().zip(&order) {
            middle
                .iter_mut()
                .zip(&self.draws[parent])
                .for_each(|(sum, part)| *sum += weight * part);
        }
        self.mean = self.point_of(&middle);
        let gain = (selected * path_rate * (2.0 - path_rate)).sqrt();
        for (path, moved) in self.path.iter_mut().zip(&middle) {
            *path = (1.0 - path_rate) * *path + gain * moved;
        }

        // It stretches along the path, and along each of those points.
        let mut pulls = vec![(trend_rate, &self.path)];
        pulls.extend(
            weights
                .iter()
                .zip(&order)
                .map(|(weight, &parent)| (spread_rate * weight, &self.draws[parent])),
        );
        for row in &mut self.shape {
            let before = row.clone();
            row.iter_mut().for_each(|cell| *cell *= 1.0 - 0.5 * (trend_rate + spread_rate));
            for (rate, along) in &pulls {
                let pull = 0.5 * rate * dot(&before, along);
                row.iter_mut().zip(*along).for_each(|(cell, part)| *cell += pull * part);
            }
        }

        // A path that is longer than chance would make it calls for a longer step.
        let by_chance = size.sqrt() * (1.0 - 0.25 / size + 1.0 / (21.0 * size * size));
        let length = dot(&self.path, &self.path).sqrt();
        self.step *= libm::exp(path_rate / (1.0 + path_rate) * (length / by_chance - 1.0));
    }
}

#[cfg(test)]
mod tests {
    use super::Cloud;

    #[test]
    fn it_finds_the_bottom_of_a_narrow_curved_valley() {
        let rosenbrock = |at: &Vec<f64>| {
            let term = |it: &[f64]| {
                100.0 * (it[1] - it[0] * it[0]) * (it[1] - it[0] * it[0])
                    + (1.0 - it[0]) * (1.0 - it[0])
            };
            at.windows(2).map(term).sum::<f64>()
        };
        for seed in 0..5 {
            let mut cloud = Cloud::new(vec![0.0; 3], 0.3, seed);
            for _ in 0..150 {
                let costs: Vec<_> = cloud.draw().iter().map(rosenbrock).collect();
                cloud.learn(&costs);
            }
            assert!(cloud.mean.iter().all(|it| (it - 1.0).abs() < 1e-3), "{:?}", cloud.mean);
        }
    }
}
