//! The estimator that needs no casts: it integrates the weight over the visible surface inside a
//! sphere. An integral does not care how the surface is cut into triangles, and it changes smoothly
//! as the sphere moves, which no finite set of casts can do.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use super::visibility::{self, Face};
use super::{Event, NormalSum, Params, Probe, Rejection};
use crate::collision::{Collision, Filter};
use crate::polygon::{HalfSpace, edges};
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

pub(super) fn integrate<W: Collision + ?Sized>(
    probe: Probe,
    params: &Params,
    world: &W,
    observer: &mut impl Observer<locomotion::Event>,
) -> NormalSum {
    let Probe { center, range } = probe;
    observer.observe(|| Event::Probe { center, range }.into());
    let triangles = world.triangles_in_sphere(center, range, Filter::All);
    let faces: Vec<_> = triangles.iter().map(|triangle| Face::new(triangle, center)).collect();
    let blockers = visibility::blockers(&faces);
    let range = f64::from(range);

    let mut normals = NormalSum::default();
    for face in &faces {
        // A face counts for as much of it as is both in view and inside the sphere.
        let disc = Disc::new(face, range);
        let parts = if face.is_edge_on() { Vec::new() } else { face.visible_parts(&blockers) };
        let weight_at =
            |distance: f64| params.weight(1.0 - distance / range, face.height / distance);
        let (area, weight) = disc.integrate(&parts, weight_at);

        let outcome = if area > NO_AREA {
            Ok(normals.add(face.normal.as_vec3(), weight.max(0.0) as f32))
        } else if face.is_edge_on() {
            Err(Rejection::EdgeOn)
        } else if parts.len() == 1 && parts[0] == face.corners {
            Err(Rejection::OutOfRange)
        } else {
            Err(Rejection::Hidden)
        };
        observer.observe(|| {
            let shown = if outcome.is_ok() { parts } else { vec![face.corners.to_vec()] };
            let outlines =
                shown.into_iter().filter_map(|part| disc.outline(part, center)).collect();
            Event::Patch { surface: face.surface, outlines, area: area as f32, outcome }.into()
        });
    }
    normals
}

/// Where the probe sphere cuts the plane of a face.
struct Disc<'a> {
    face: &'a Face,
    center: DVec3,
    radius_squared: f64,
    range: f64,
}

impl<'a> Disc<'a> {
    fn new(face: &'a Face, range: f64) -> Self {
        let radius_squared = (range * range - face.height * face.height).max(0.0);
        Self { face, center: -face.normal * face.height, radius_squared, range }
    }

    /// The area of `parts` inside the disc, and the integral over it of a weight that depends only
    /// on distance from the probe.
    ///
    /// Each edge makes a signed wedge with the disc's centre. Where the edge is outside the disc,
    /// the wedge is a plain sector. Where it is inside, the wedge is integrated along the edge.
    fn integrate(&self, parts: &[Vec<DVec3>], weight_at: impl Fn(f64) -> f64) -> (f64, f64) {
        // Weight per radian of wedge, out to `distance`. Starting from the face's nearest point
        // only drops a constant, which cancels when the wedges do not surround the centre.
        let nearest = self.face.distance;
        let per_radian = |distance: f64| quadrature(nearest, distance, |d| weight_at(d) * d);
        let height_squared = self.face.height * self.face.height;

        let mut area = 0.0;
        let mut weight = 0.0;
        // The angle that the sectors cover in all, in radians.
        let mut sectors = 0.0;
        for (from, to) in parts.iter().flat_map(|part| edges(part)) {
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
            sectors += angle(start, enter) + angle(leave, end);
            if enter < leave {
                area += 0.5 * offset * (leave - enter);
                let wedge = |position: f64| {
                    let spoke_squared = offset * offset + position * position;
                    per_radian((height_squared + spoke_squared).sqrt()) * offset / spoke_squared
                };
                // The integrand peaks where the edge passes the centre, so split it there.
                let peak = 0.0_f64.max(enter).min(leave);
                weight += quadrature(enter, peak, wedge) + quadrature(peak, leave, wedge);
            }
        }
        area += 0.5 * self.radius_squared * sectors;
        weight += per_radian(self.range) * sectors;
        (area, weight)
    }

    /// `part` cut to the disc, in world coordinates.
    fn outline(&self, part: Vec<DVec3>, probe: Vec3) -> Option<Vec<Vec3>> {
        const SIDES: u32 = 48;
        let (x, y) = self.face.normal.any_orthonormal_pair();
        let mut cut = part;
        for side in 0..SIDES {
            let (sin, cos) = libm::sincos(TAU * f64::from(side) / f64::from(SIDES));
            let rim = HalfSpace { normal: x * cos + y * sin, offset: -self.radius_squared.sqrt() };
            cut = rim.clip(&cut);
        }
        if cut.is_empty() {
            return None;
        }
        Some(cut.iter().map(|corner| probe + corner.as_vec3()).collect())
    }
}

fn quadrature(from: f64, to: f64, function: impl Fn(f64) -> f64) -> f64 {
    if from == to {
        return 0.0;
    }
    let terms =
        QUADRATURE.iter().map(|(node, weight)| weight * function(from + (to - from) * node));
    terms.sum::<f64>() * (to - from)
}
