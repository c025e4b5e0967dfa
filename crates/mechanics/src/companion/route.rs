//! An ordered list of splines, measured by distance along all of them.

use glam::{DVec3, Vec3};

/// Samples on each span between two nodes. The path is the line through the samples, so speed along
/// it is exact, and this many keep it within a millimetre or so of the curve.
const SAMPLES: u8 = 128;
/// Points closer together than this are one point.
const SAME: f64 = 1e-4;

/// A path through numbered nodes. A gap between one spline and the next is crossed in a line.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Each sample's distance along the route, and its place. There is at least one.
    samples: Vec<(f64, DVec3)>,
    nodes: Vec<Node>,
}

/// One authored point of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Which spline it is on.
    pub spline: usize,
    /// Its number on that spline.
    pub number: usize,
    /// How far along the route it is.
    pub distance: f64,
    /// Where it is.
    pub position: Vec3,
}

impl Route {
    /// Centripetal Catmull-Rom splines through these points. With no points, it is the origin.
    pub fn new(splines: &[Vec<Vec3>]) -> Self {
        let mut route = Self { samples: Vec::new(), nodes: Vec::new() };
        for (spline, points) in splines.iter().enumerate() {
            let mut distinct: Vec<_> = points.iter().map(|point| point.as_dvec3()).collect();
            distinct.dedup_by(|a, b| a.distance(*b) < SAME);
            // Duplicates keep their numbers, and share the distance of the point that they repeat.
            let mut reached = 0;
            for (number, &position) in points.iter().enumerate() {
                if number == 0 {
                    route.push(distinct[0]);
                } else if position.as_dvec3().distance(distinct[reached]) >= SAME {
                    (1..=SAMPLES).for_each(|i| {
                        route.push(span_at(&distinct, reached, f64::from(i) / f64::from(SAMPLES)))
                    });
                    reached += 1;
                }
                route.nodes.push(Node { spline, number, distance: route.length(), position });
            }
        }
        if route.nodes.is_empty() { Self::new(&[vec![Vec3::ZERO]]) } else { route }
    }

    fn push(&mut self, point: DVec3) {
        self.samples.push((
            self.samples.last().map_or(0.0, |(distance, last)| distance + last.distance(point)),
            point,
        ));
    }

    /// Its whole length.
    pub fn length(&self) -> f64 {
        self.samples.last().map_or(0.0, |(distance, _)| *distance)
    }

    /// Every node of every spline, in order. There is at least one.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The index in [`Self::nodes`] of a spline's node.
    pub fn find(&self, spline: usize, number: usize) -> Option<usize> {
        self.nodes.iter().position(|node| (node.spline, node.number) == (spline, number))
    }

    /// The point at a distance along it. Past an end, that end.
    pub fn at(&self, distance: f64) -> Vec3 {
        let after = self.samples.partition_point(|(along, _)| *along <= distance);
        let ((start, from), next) =
            (self.samples[after.saturating_sub(1)], self.samples.get(after).filter(|_| after > 0));
        next.map_or(from, |&(end, to)| from.lerp(to, (distance - start) / (end - start))).as_vec3()
    }

    /// The distance at which it first comes within `radius` of `center`.
    pub(super) fn enters(&self, center: Vec3, radius: f32) -> Option<f64> {
        let (center, radius) = (center.as_dvec3(), f64::from(radius));
        self.samples.windows(2).find_map(|pair| {
            let (length, offset) = (pair[1].0 - pair[0].0, center - pair[0].1);
            let closest = offset.dot((pair[1].1 - pair[0].1).normalize_or_zero());
            let half_chord = (radius * radius - offset.length_squared() + closest * closest).sqrt();
            (closest + half_chord >= 0.0 && closest - half_chord <= length)
                .then(|| pair[0].0 + (closest - half_chord).max(0.0))
        })
    }

    /// The distance at which it is nearest to `point`.
    pub(super) fn nearest(&self, point: Vec3) -> f64 {
        let gap = |sample: &(f64, DVec3)| sample.1.distance_squared(point.as_dvec3());
        self.samples
            .iter()
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .map_or(0.0, |(distance, _)| *distance)
    }
}

/// The point `share` of the way from `points[span]` to the next, by Barry and Goldman's pyramid.
/// The ends are mirrored to give the outer spans their neighbours.
fn span_at(points: &[DVec3], span: usize, share: f64) -> DVec3 {
    let (b, c) = (points[span], points[span + 1]);
    let a = span.checked_sub(1).map_or(2.0 * b - c, |before| points[before]);
    let d = points.get(span + 2).copied().unwrap_or(2.0 * c - b);
    // Knots a square root of the distance apart are what rule out cusps and loops.
    let [ab, bc, cd] = [a.distance(b), b.distance(c), c.distance(d)].map(f64::sqrt);
    let t = share * bc;
    let (first, second, third) =
        (a.lerp(b, (t + ab) / ab), b.lerp(c, share), c.lerp(d, (t - bc) / cd));
    first.lerp(second, (t + ab) / (ab + bc)).lerp(second.lerp(third, t / (bc + cd)), share)
}
