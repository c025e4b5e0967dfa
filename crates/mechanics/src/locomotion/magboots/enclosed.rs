//! The estimator that needs no casts: it integrates the weight over the visible surface inside a
//! sphere. An integral does not care how the surface is cut into triangles, and it changes smoothly
//! as the sphere moves, which no finite set of casts can do.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use super::visibility::{Face, Visibility};
use super::{Event, NormalSum, Params, Probe, Rejection};
use crate::collision::{Collision, Filter};
use crate::polygon::{HalfSpace, Polygons, edges};
use crate::{Observer, locomotion};

/// Gauss-Legendre nodes and weights on 0..1. Exact for polynomials up to degree 7.
const QUADRATURE: [(f64, f64); 4] = [
    (0.069_431_844_202_973_71, 0.173_927_422_568_726_93),
    (0.330_009_478_207_571_87, 0.326_072_577_431_273_07),
    (0.669_990_521_792_428_1, 0.326_072_577_431_273_07),
    (0.930_568_155_797_026_3, 0.173_927_422_568_726_93),
];

/// Less area than this, in square metres, is none.
const NO_AREA: f64 = 1e-7;
/// A dense prop's shape is followed to this share of the probe's range.
const TOLERANCE: f32 = 1.0 / 90.0;
/// The weight hardly changes across a triangle that is under this share of its distance across.
const SMALL: f64 = 0.3;

pub(super) fn integrate<W: Collision + ?Sized>(
    probe: Probe,
    params: &Params,
    world: &W,
    observer: &mut impl Observer<locomotion::Event>,
) -> NormalSum {
    let Probe { center, range } = probe;
    observer.observe(|| Event::Probe { center, range }.into());
    let triangles = world.shape_in_sphere(center, range, TOLERANCE * range, Filter::All);
    let faces: Vec<_> = triangles.iter().map(|triangle| Face::new(triangle, center)).collect();
    let mut visibility = Visibility::new(&faces);
    let mut parts = Polygons::default();

    // Large faces go last. Many shadows fall on them, and by then those of hidden faces are left out.
    let mut order: Vec<_> = (0..faces.len()).collect();
    order.sort_by(|&a, &b| faces[a].furthest.total_cmp(&faces[b].furthest));

    let mut normals = NormalSum::default();
    for index in order {
        // A face counts for as much of it as is both in view and inside the sphere.
        let face = &faces[index];
        let disc = Disc::new(face, range.into(), params);
        let mut outcome = Err(Rejection::EdgeOn);
        let mut sums = Sums::default();
        if !face.is_edge_on() {
            let is_shaded = visibility.find(index, &mut parts);
            sums = disc.integrate(&parts);
            outcome = if sums.area > NO_AREA {
                Ok(normals.add(face.normal.as_vec3(), sums.weight.max(0.0) as f32))
            } else if is_shaded {
                Err(Rejection::Hidden)
            } else {
                Err(Rejection::OutOfRange)
            };
        }
        observer.observe(|| {
            let shown =
                if outcome.is_ok() { parts.iter().collect() } else { vec![&face.corners[..]] };
            let outlines =
                shown.into_iter().filter_map(|part| disc.outline(part, center)).collect();
            Event::Patch { surface: face.surface, outlines, area: sums.area as f32, outcome }.into()
        });
    }
    normals
}

/// An area, and the integral of the weight over it.
#[derive(Default)]
struct Sums {
    area: f64,
    weight: f64,
}

/// Where the probe sphere cuts the plane of a face.
struct Disc<'a> {
    face: &'a Face,
    center: DVec3,
    radius_squared: f64,
    range: f64,
    params: &'a Params,
}

impl<'a> Disc<'a> {
    fn new(face: &'a Face, range: f64, params: &'a Params) -> Self {
        let radius_squared = (range * range - face.height * face.height).max(0.0);
        Self { face, center: -face.normal * face.height, radius_squared, range, params }
    }

    /// At points of the face's plane that are so far from the probe.
    fn weights<const N: usize>(&self, distances: [f64; N]) -> [f64; N] {
        let per_metre = self.range.recip();
        let nearness = distances.map(|distance| 1.0 - distance * per_metre);
        self.params.weights(nearness, distances.map(|distance| self.face.height / distance))
    }

    /// Over what is inside the disc of some parts of the face.
    fn integrate(&self, parts: &Polygons) -> Sums {
        let [a, b, c] = self.face.corners;
        let size_squared =
            a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
        let small = SMALL * self.face.distance;
        if self.face.furthest < self.range && size_squared < small * small {
            return self.by_samples(parts);
        }
        self.by_wedges(parts)
    }

    /// Three samples in each triangle, which are exact if the weight is a quadratic across it.
    fn by_samples(&self, parts: &Polygons) -> Sums {
        let mut sums = Sums::default();
        for part in parts.iter() {
            for at in 2..part.len() {
                let corners @ [a, b, c] = [part[0], part[at - 1], part[at]];
                let area = 0.5 * (b - a).cross(c - a).dot(self.face.normal);
                let samples = corners.map(|corner| ((a + b + c) / 6.0 + corner * 0.5).length());
                sums.area += area;
                sums.weight += area * self.weights(samples).iter().sum::<f64>() / 3.0;
            }
        }
        sums
    }

    /// Each edge makes a signed wedge with the disc's centre. Where the edge is outside the disc,
    /// the wedge is a plain sector. Where it is inside, the wedge is integrated along the edge.
    fn by_wedges(&self, parts: &Polygons) -> Sums {
        let mut sums = Sums::default();
        // The angle that the sectors cover in all, in radians.
        let mut sectors = 0.0;
        for (from, to) in parts.iter().flat_map(edges) {
            // How far the edge's line passes from the centre. Its sign is the wedge's.
            let Some(along) = (to - from).try_normalize() else { continue };
            let offset = (from - self.center).cross(along).dot(self.face.normal);
            if offset.abs() < 1e-12 {
                continue;
            }

            // Where along that line the edge starts and ends, and enters and leaves the disc.
            let start = from.dot(along);
            let end = to.dot(along);
            let half_chord = (self.radius_squared - offset * offset).max(0.0).sqrt();
            let enter = (-half_chord).max(start).min(end);
            let leave = half_chord.max(start).min(end);

            let angle = |a: f64, b: f64| {
                if a < b { libm::atan2(offset * (b - a), offset * offset + a * b) } else { 0.0 }
            };
            if enter >= leave {
                sectors += angle(start, end);
                continue;
            }
            sectors += angle(start, enter) + angle(leave, end);
            sums.area += 0.5 * offset * (leave - enter);
            // The integrand peaks where the edge passes the centre, so split it there.
            let peak = 0.0_f64.max(enter).min(leave);
            sums.weight += self.wedge(offset, enter, peak) + self.wedge(offset, peak, leave);
        }
        if sectors != 0.0 {
            sums.area += 0.5 * self.radius_squared * sectors;
            sums.weight += self.per_radian([self.range])[0] * sectors;
        }
        sums
    }

    /// The weight of the wedge out to a stretch of a line that passes `offset` from the centre.
    fn wedge(&self, offset: f64, from: f64, to: f64) -> f64 {
        if from == to {
            return 0.0;
        }
        let positions = QUADRATURE.map(|(node, _)| from + (to - from) * node);
        let spokes_squared = positions.map(|position| offset * offset + position * position);
        let height_squared = self.face.height * self.face.height;
        let per_radian = self.per_radian(spokes_squared.map(|it| (height_squared + it).sqrt()));
        let mut sum = 0.0;
        for (at, (_, share)) in QUADRATURE.into_iter().enumerate() {
            sum += share * per_radian[at] / spokes_squared[at];
        }
        sum * offset * (to - from)
    }

    /// The weight for each radian of a wedge, out to each of some distances from the probe. Starting from
    /// the face's nearest point only drops a constant, which cancels when the wedges do not surround the centre.
    fn per_radian<const N: usize>(&self, ends: [f64; N]) -> [f64; N] {
        let nearest = self.face.distance;
        let mut sums = [0.0; N];
        for (node, share) in QUADRATURE {
            let distances = ends.map(|end| nearest + (end - nearest) * node);
            let weights = self.weights(distances);
            for at in 0..N {
                sums[at] += share * weights[at] * distances[at] * (ends[at] - nearest);
            }
        }
        sums
    }

    /// `part` cut to the disc, in world coordinates.
    fn outline(&self, part: &[DVec3], probe: Vec3) -> Option<Vec<Vec3>> {
        const SIDES: u32 = 48;
        let (x, y) = self.face.normal.any_orthonormal_pair();
        let mut cut = part.to_vec();
        if part.iter().any(|corner| corner.length() > self.range) {
            for side in 0..SIDES {
                let (sin, cos) = libm::sincos(TAU * f64::from(side) / f64::from(SIDES));
                HalfSpace { normal: x * cos + y * sin, offset: -self.radius_squared.sqrt() }
                    .clip(&mut cut);
            }
        }
        if cut.is_empty() {
            return None;
        }
        Some(cut.iter().map(|corner| probe + corner.as_vec3()).collect())
    }
}
