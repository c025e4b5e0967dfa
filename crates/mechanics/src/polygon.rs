//! Convex polygons in space, as lists of corners.

use glam::DVec3;

/// The points where `normal . point >= offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace {
    pub normal: DVec3,
    pub offset: f64,
}

impl HalfSpace {
    pub fn depth(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// The part of `polygon` inside this half-space; empty if there is none.
    pub fn clip(self, polygon: &[DVec3]) -> Vec<DVec3> {
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (from, to) in edges(polygon) {
            let (from_depth, to_depth) = (self.depth(from), self.depth(to));
            if from_depth >= 0.0 {
                kept.push(from);
            }
            if from_depth * to_depth < 0.0 {
                kept.push(from + (to - from) * (from_depth / (from_depth - to_depth)));
            }
        }
        if kept.len() < 3 {
            kept.clear();
        }
        kept
    }
}

pub(crate) fn edges(polygon: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> + '_ {
    let next = polygon.iter().skip(1).chain(polygon.first());
    polygon.iter().copied().zip(next.copied())
}

pub(crate) fn area(polygon: &[DVec3]) -> f64 {
    let Some(&first) = polygon.first() else { return 0.0 };
    edges(polygon).map(|(from, to)| (from - first).cross(to - first)).sum::<DVec3>().length() * 0.5
}
