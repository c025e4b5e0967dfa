//! Minimises |B u - w|² + ε |u|² for throttles u from 0 to 1.
//!
//! At the optimum, each throttle is its nozzle's effect dotted with the residual, over ε, clamped.
//! So the unknown is really the six numbers of the residual, however many nozzles there are, and
//! Newton's method finds those. Mirrored nozzles get equal throttles, whatever their order.

use std::array::from_fn;

use super::Wrench;

/// The price of fuel. Without it, opposed nozzles could fire against each other for free.
const EPSILON: f64 = 1e-4;
const MAX_ITERATIONS: usize = 40;

type Six = [f64; 6];

fn dot(a: &Six, b: &Six) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `arm` is the length at which a torque counts as much as a force.
pub(super) fn allocate(effects: &[Wrench], wanted: Wrench, thrust: f32, arm: f32) -> Vec<f32> {
    let scaled = |wrench: &Wrench| -> Six {
        let parts = [wrench.force / thrust, wrench.torque / (thrust * arm)];
        from_fn(|index| parts[index / 3][index % 3].into())
    };
    let (columns, wanted): (Vec<_>, _) = (effects.iter().map(scaled).collect(), scaled(&wanted));
    let throttle = |column: &Six, residual: &Six| (dot(column, residual) / EPSILON).clamp(0.0, 1.0);
    // Zero at the optimum, and the gradient of a convex function, so a line search always helps.
    let mismatch = |residual: &Six| -> Six {
        columns.iter().fold(from_fn(|row| residual[row] - wanted[row]), |sum, column| {
            let throttle = throttle(column, residual);
            from_fn(|row| sum[row] + column[row] * throttle)
        })
    };

    let mut residual = [0.0; 6];
    for _ in 0..MAX_ITERATIONS {
        let gradient = mismatch(&residual);
        if dot(&gradient, &gradient) < 1e-16 {
            break;
        }
        let mut hessian: [Six; 6] = from_fn(|row| from_fn(|column| f64::from(row == column)));
        for column in
            columns.iter().filter(|column| (0.0..EPSILON).contains(&dot(column, &residual)))
        {
            hessian = from_fn(|i| from_fn(|j| hessian[i][j] + column[i] * column[j] / EPSILON));
        }
        let step = solve(hessian, gradient);
        let after = |length: f64| from_fn(|row| residual[row] - length * step[row]);
        let is_downhill = |length: f64| dot(&mismatch(&after(length)), &step) >= -1e-18;
        let (mut low, mut high) = (if is_downhill(1.0) { 1.0 } else { 0.0 }, 1.0);
        while high - low > 1e-9 {
            let middle = 0.5 * (low + high);
            if is_downhill(middle) { low = middle } else { high = middle }
        }
        residual = after(high);
    }
    columns.iter().map(|column| throttle(column, &residual) as f32).collect()
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: [Six; 6], mut right: Six) -> Six {
    for pivot in 0..6 {
        for row in (0..6).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / matrix[pivot][pivot];
            matrix[row] = from_fn(|column| matrix[row][column] - factor * matrix[pivot][column]);
            right[row] -= factor * right[pivot];
        }
    }
    from_fn(|row| right[row] / matrix[row][row])
}
