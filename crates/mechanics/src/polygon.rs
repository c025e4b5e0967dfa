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

    /// Cuts off the part of `polygon` that is outside this half-space. It is left empty if that is all.
    pub fn clip(self, polygon: &mut Vec<DVec3>) {
        if polygon.iter().all(|&corner| self.depth(corner) >= 0.0) {
            return;
        }
        let mut inside = Vec::with_capacity(polygon.len() + 1);
        self.split(polygon, &mut inside, |_| {});
        *polygon = inside;
    }

    /// Makes `inside` the part of `polygon` in this half-space, and gives `outside` each corner of the rest.
    #[inline]
    pub fn split(self, polygon: &[DVec3], inside: &mut Vec<DVec3>, mut outside: impl FnMut(DVec3)) {
        inside.clear();
        let Some(&last) = polygon.last() else { return };
        let mut from = last;
        let mut from_depth = self.depth(from);
        for &to in polygon {
            let to_depth = self.depth(to);
            if from_depth * to_depth < 0.0 {
                let crossing = from + (to - from) * (from_depth / (from_depth - to_depth));
                inside.push(crossing);
                outside(crossing);
            }
            if to_depth >= 0.0 {
                inside.push(to);
            }
            if to_depth <= 0.0 {
                outside(to);
            }
            from = to;
            from_depth = to_depth;
        }
        if inside.len() < 3 {
            inside.clear();
        }
    }
}

pub(crate) fn edges(polygon: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> + '_ {
    (0..polygon.len()).map(|at| (polygon[at], *polygon.get(at + 1).unwrap_or(&polygon[0])))
}

/// Along its normal, and twice as long as its area.
pub(crate) fn area_vector(polygon: &[DVec3]) -> DVec3 {
    let mut sum = DVec3::ZERO;
    for at in 2..polygon.len() {
        sum += (polygon[at - 1] - polygon[0]).cross(polygon[at] - polygon[0]);
    }
    sum
}

/// Many polygons in one list, so that making one needs no memory of its own.
#[derive(Default)]
pub(crate) struct Polygons {
    /// Those of each polygon, and then those of one that is being made.
    pub corners: Vec<DVec3>,
    /// Where each ends.
    ends: Vec<usize>,
}

impl Polygons {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn start_of(&self, index: usize) -> usize {
        if index == 0 { 0 } else { self.ends[index - 1] }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[DVec3]> {
        (0..self.len()).map(|index| &self.corners[self.start_of(index)..self.ends[index]])
    }

    pub fn push(&mut self, polygon: &[DVec3]) {
        self.corners.extend_from_slice(polygon);
        self.ends.push(self.corners.len());
    }

    /// Ends the one that is being made, or drops it if it has less than this area.
    pub fn finish(&mut self, least_area: f64) {
        let start = self.start_of(self.len());
        if area_vector(&self.corners[start..]).length_squared() >= 4.0 * least_area * least_area {
            self.ends.push(self.corners.len());
        } else {
            self.corners.truncate(start);
        }
    }

    /// Moves the last into `polygon`.
    pub fn pop_into(&mut self, polygon: &mut Vec<DVec3>) {
        polygon.clear();
        polygon.extend_from_slice(&self.corners[self.start_of(self.len() - 1)..]);
        self.truncate(self.len() - 1);
    }

    pub fn truncate(&mut self, count: usize) {
        self.corners.truncate(self.start_of(count));
        self.ends.truncate(count);
    }
}
