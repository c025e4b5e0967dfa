//! Grows the obstacles of the depth buffer by the ship's size.

use glam::Vec2;

use crate::collision::Frustum;
use crate::lanes::*;

/// How far a ball of `radius` can go along each pixel's ray, at least, before it meets a point
/// that the buffer saw. Each point covers the rectangle round its ball: a pass down, then across.
pub(super) fn grow(view: &Frustum, distances: &[f32], radius: f32) -> Vec<f32> {
    dispatch!(Instructions::new(), simd => grow_with(simd, view, distances, radius))
}

/// Numbers in rows. Each row is filled up to a whole number of lanes.
struct Image {
    width: usize,
    height: usize,
    stride: usize,
    numbers: Vec<f32>,
}

impl Image {
    /// With nothing in view.
    fn new(width: usize, height: usize) -> Self {
        let stride = width.next_multiple_of(LANES);
        Self { width, height, stride, numbers: vec![f32::INFINITY; stride * height] }
    }

    fn transposed(&self) -> Self {
        let mut other = Self::new(self.height, self.width);
        for (row, numbers) in self.numbers.chunks_exact(self.stride).enumerate() {
            for (column, &number) in other.numbers.chunks_exact_mut(other.stride).zip(numbers) {
                column[row] = number;
            }
        }
        other
    }
}

#[inline(always)]
fn grow_with<S: Simd>(simd: S, view: &Frustum, distances: &[f32], mut radius: f32) -> Vec<f32> {
    // A ray is longer than its depth by the secant of its angle to the view's axis.
    let across: Vec<_> =
        (0..view.columns).map(|it| view.slope_at(Vec2::splat(it as f32 + 0.5)).x).collect();
    let mut secants = vec![0.0; distances.len()];
    let mut depths = Image::new(view.columns, view.rows);
    for row in 0..view.rows {
        let up = view.slope_at(Vec2::splat(row as f32 + 0.5)).y;
        let secants = &mut secants[row * view.columns..][..view.columns];
        let distances = &distances[row * view.columns..][..view.columns];
        let depths = &mut depths.numbers[row * depths.stride..][..view.columns];
        for at in 0..view.columns {
            secants[at] = (1.0 + (across[at] * across[at] + up * up)).sqrt();
            depths[at] = if distances[at] < view.range {
                distances[at] / secants[at]
            } else {
                f32::INFINITY
            };
        }
    }

    // A ball that reached behind the eye would hide the whole view, and the way out with it.
    let mut nearest = splat(simd, f32::INFINITY);
    for depths in depths.numbers.as_chunks().0 {
        nearest = nearest.min(load(simd, depths));
    }
    radius = radius.min(0.9 * nearest.reduce_min());

    let down = spread(simd, &depths, view.pixel, radius).transposed();
    let both_ways = spread(simd, &down, view.pixel, radius).transposed();
    let mut grown = secants;
    for (grown, depths) in
        grown.chunks_mut(view.columns).zip(both_ways.numbers.chunks(both_ways.stride))
    {
        for (secant, depth) in grown.iter_mut().zip(depths) {
            let distance = (depth - radius) * *secant;
            *secant = if distance < view.range { distance } else { view.range };
        }
    }
    grown
}

/// Spreads each depth up and down its column, eight columns at once.
#[inline(always)]
fn spread<S: Simd>(simd: S, depths: &Image, pixel: f32, radius: f32) -> Image {
    let height = depths.height;
    let slopes: Vec<_> =
        (0..height).map(|row| (row as f32 + 0.5 - 0.5 * height as f32) * pixel).collect();
    let mut spread = Image::new(depths.width, height);
    let mut strip = vec![[0.0; LANES]; height];
    for column in (0..depths.stride).step_by(LANES) {
        strip.fill([f32::INFINITY; LANES]);
        for (row, &slope) in slopes.iter().enumerate() {
            // The slopes of the two tangents from the eye to the ball.
            let depth =
                Floats::from_slice(simd, &depths.numbers[row * depths.stride + column..][..LANES]);
            let size = splat(simd, radius) / depth;
            let half = size * (splat(simd, 1.0 + slope * slope) - size * size).sqrt();
            let scale = splat(simd, 1.0) - size * size;
            let low = (splat(simd, slope) - half) / scale;
            let high = (half + slope) / scale;

            let row_at = |slope: f32| (slope / pixel + 0.5 * height as f32) as usize;
            let first = row_at(low.reduce_min()).min(row);
            let last = row_at(high.reduce_max()).clamp(row, height - 1);
            for (least, &other) in strip[first..=last].iter_mut().zip(&slopes[first..=last]) {
                let covers = low.simd_le(other) & high.simd_ge(other);
                let before = load(simd, least);
                *least = covers.select(depth.min(before), before).to_array();
            }
            strip[row] = depth.min(load(simd, &strip[row])).to_array();
        }
        for (row, least) in strip.iter().enumerate() {
            spread.numbers[row * depths.stride + column..][..LANES].copy_from_slice(least);
        }
    }
    spread
}
