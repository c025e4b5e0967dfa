//! Many sphere casts from one point.
//!
//! Each triangle gets five bounding planes that rule out most directions, eight at a time. The
//! directions that are left take the same exact sweep as a single cast, so the answers are equal.

use glam::{DVec3, Vec3};

use super::cast::Cast;
use super::closest::LocalTriangle;
use super::placed::Placed;
use super::sieve::Sieve;
use super::sweep::{self, FirstHit};
use super::tree::Walk;
use super::{Capsule, Hit, Surface};
use crate::lanes::*;

/// Each triangle in reach costs the fan something, even one that is hidden. A cast by itself stops at
/// the first surface, so past this many leaves for each cast they are made one by one.
const LEAVES_FOR_A_CAST: usize = 1;
/// Widens every bound past the rounding of `f32`, as a share of the cast's length.
const SLACK: f32 = 1e-5;

pub(super) struct Fan<'a> {
    sphere: Capsule,
    directions: &'a [Vec3],
    length: f32,
    firsts: Vec<FirstHit>,
}

/// Eight directions, and how far each may still go.
#[derive(Clone, Default)]
struct Bundle {
    directions: Packed,
    reach: [f32; LANES],
    /// The place of each among the fan's directions.
    casts: [u32; LANES],
}

/// Planes round the triangles of one leaf, measured from the fan's origin. Normals are unit vectors.
struct Bounds {
    leaf: usize,
    /// Towards the nearest point, and how far the sphere can go that way.
    nearest: Packed,
    free: [f32; LANES],
    /// Towards the triangle's plane, and the least and the greatest depth of a corner.
    normal: Packed,
    depths: [[f32; LANES]; 2],
    /// In that plane and out of each edge, and how far the triangle reaches that way.
    sides: [Packed; 3],
    side_offsets: [[f32; LANES]; 3],
    /// The sphere's, with rounding.
    radius: [f32; LANES],
}

/// A triangle that may be hit.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    bounds: &'a Bounds,
    lane: usize,
}

/// One that is ready for the exact sweep.
struct Exact {
    triangle: LocalTriangle,
    surface: Surface,
    starts_clear: bool,
}

impl<'a> Fan<'a> {
    pub fn new(sphere: Capsule, directions: &'a [Vec3], length: f32) -> Self {
        Self {
            sphere,
            directions,
            length,
            firsts: vec![FirstHit::within(length); directions.len()],
        }
    }

    pub fn hits(self) -> Vec<Option<Hit>> {
        self.firsts.into_iter().map(|first| first.hit).collect()
    }

    /// Adds the hits on one mesh.
    pub fn through(&mut self, placed: &Placed) {
        if dispatch!(placed.instructions, simd => self.cast_together(simd, placed)) {
            return;
        }
        for (&direction, first) in self.directions.iter().zip(&mut self.firsts) {
            Cast { capsule: self.sphere, direction, is_ray: false }.through(placed, first);
        }
    }

    /// Returns false, having done nothing, if too much is in reach.
    #[inline(always)]
    fn cast_together<S: Simd>(&mut self, simd: S, placed: &Placed) -> bool {
        let sphere = placed.padded_in_body(self.sphere.grown(SLACK * self.length));
        let sieve = Sieve::new(simd, sphere);
        let mut leaves = smallvec::SmallVec::<[usize; 64]>::new();
        let mut walk = Walk::new(&placed.mesh.tree);
        while let Some(leaf) = walk.next(
            simd,
            #[inline(always)]
            |_, node| bits(sieve.box_gaps(node).simd_le(self.length)),
        ) {
            leaves.push(leaf);
            if leaves.len() > LEAVES_FOR_A_CAST * self.directions.len() {
                return false;
            }
        }

        // Near triangles go first: their hits shorten the casts, which rules out more of the rest.
        // The bits of a float that is not negative sort as it does.
        let mut all_bounds = Vec::with_capacity(leaves.len());
        let mut order = Vec::with_capacity(leaves.len() * LANES);
        for leaf in leaves {
            let Some((near, bounds)) = Bounds::new(simd, &sieve, placed, leaf, self.length) else {
                continue;
            };
            for lane in lanes_of(near) {
                let place = (all_bounds.len() * LANES + lane) as u64;
                order.push(u64::from(bounds.free[lane].abs().to_bits()) << 32 | place);
            }
            all_bounds.push(bounds);
        }
        if order.is_empty() {
            return true;
        }
        order.sort_unstable();
        let mut bundles = self.bundles(placed);

        // A cast that meets a face is tested at once. One that may only graze an edge is put off, since
        // most often the face next door stops it first.
        let mut grazes = Vec::with_capacity(2 * order.len());
        for key in order {
            let place = key as u32 as usize;
            let candidate = Candidate { bounds: &all_bounds[place / LANES], lane: place % LANES };
            let mut exact = None;
            for (group, bundles) in bundles.chunks_mut(u32::BITS as usize).enumerate() {
                let mut in_reach = candidate.in_reach(simd, bundles);
                while in_reach != 0 {
                    let index = in_reach.trailing_zeros() as usize;
                    in_reach &= in_reach - 1;
                    let number = group * u32::BITS as usize + index;
                    let (may_touch, meets_face) = candidate.may_touch(simd, &bundles[index]);
                    if meets_face != 0 {
                        let exact = exact.get_or_insert_with(|| self.exact(placed, candidate));
                        self.test(exact, &mut bundles[index], meets_face);
                    }
                    if may_touch != meets_face {
                        grazes.push((candidate, number, may_touch & !meets_face));
                    }
                }
            }
        }
        for (candidate, number, lanes) in grazes {
            let lanes = lanes & candidate.may_touch(simd, &bundles[number]).0;
            if lanes != 0 {
                self.test(&self.exact(placed, candidate), &mut bundles[number], lanes);
            }
        }
        true
    }

    fn bundles(&self, placed: &Placed) -> Vec<Bundle> {
        // A negative reach keeps the spare lanes of the last bundle out of every test.
        let spare = Bundle { reach: [-1.0; LANES], ..Bundle::default() };
        let mut bundles = vec![spare; self.directions.len().div_ceil(LANES)];

        // Casts that point into one octant go together, so that a triangle is in the way of few bundles.
        const NEXT_TO_THE_LAST: [usize; 8] = [0, 1, 3, 2, 7, 6, 4, 5];
        let octant =
            |direction: Vec3| NEXT_TO_THE_LAST[direction.is_negative_bitmask() as usize % 8];
        let mut counts = [0; 8];
        for &direction in self.directions {
            counts[octant(direction)] += 1;
        }
        let mut places = [0; 8];
        for at in 1..8 {
            places[at] = places[at - 1] + counts[at - 1];
        }
        for (cast, (&direction, first)) in self.directions.iter().zip(&self.firsts).enumerate() {
            let place = &mut places[octant(direction)];
            let bundle = &mut bundles[*place / LANES];
            let lane = *place % LANES;
            *place += 1;
            set_lane(&mut bundle.directions, lane, placed.direction_in_body(direction));
            bundle.reach[lane] = first.reach().min(1e30);
            bundle.casts[lane] = cast as u32;
        }
        bundles
    }

    fn exact(&self, placed: &Placed, candidate: Candidate) -> Exact {
        let triangle = placed.triangle(&placed.mesh.blocks[candidate.bounds.leaf], candidate.lane);
        Exact {
            triangle: LocalTriangle::new(triangle.corners, self.sphere.a),
            surface: triangle.surface,
            starts_clear: candidate.bounds.free[candidate.lane] > 0.0,
        }
    }

    /// Sweeps some lanes of a bundle.
    #[inline(never)]
    fn test(&mut self, exact: &Exact, bundle: &mut Bundle, lanes: u32) {
        let radius = f64::from(self.sphere.radius);
        for lane in lanes_of(lanes) {
            let cast = bundle.casts[lane] as usize;
            let direction = self.directions[cast].as_dvec3();
            let reach = f64::from(bundle.reach[lane]);
            if let Some(touch) = sweep::capsule(
                &exact.triangle,
                DVec3::ZERO,
                radius,
                direction,
                reach,
                exact.starts_clear,
            ) {
                self.firsts[cast].offer(touch, &exact.triangle, self.sphere.a, exact.surface);
                bundle.reach[lane] = self.firsts[cast].reach();
            }
        }
    }
}

impl Bounds {
    /// With a bit for each triangle that is within `length`, unless none is.
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        sieve: &Sieve<S>,
        placed: &Placed,
        leaf: usize,
        length: f32,
    ) -> Option<(u32, Self)> {
        let block = &placed.mesh.blocks[leaf];
        let triangles = sieve.triangles(block);
        let nearest = sieve.towards(&triangles, Vectors::splat(simd, Vec3::ZERO)).normalize();
        let free = (triangles.extent(nearest)[0] - triangles.radius).max(0.0);
        let near = bits(free.simd_le(length)) & block.used;
        if near == 0 {
            return None;
        }

        let wound = triangles.normal.normalize();
        let normal = wound * splat(simd, 1.0).copysign(wound.dot(triangles.corners[0]));
        let [shallowest, deepest] = triangles.extent(normal);
        let mut sides = [Packed::default(); 3];
        let mut side_offsets = [[0.0; LANES]; 3];
        for edge in 0..3 {
            let side = triangles.edges[edge].cross(wound).normalize();
            sides[edge] = side.pack();
            side_offsets[edge] = triangles.extent(side)[1].to_array();
        }
        let bounds = Self {
            leaf,
            nearest: nearest.pack(),
            free: free.to_array(),
            normal: normal.pack(),
            depths: [shallowest.to_array(), deepest.to_array()],
            sides,
            side_offsets,
            radius: triangles.radius.to_array(),
        };
        Some((near, bounds))
    }
}

impl Candidate<'_> {
    /// How fast each direction crosses a plane with one of these normals. It is never zero.
    #[inline(always)]
    fn rate<S: Simd>(self, directions: Vectors<S>, normals: &Packed) -> Floats<S> {
        directions.along(get_lane(normals, self.lane)).max(1e-7)
    }

    /// A bit for each of up to 32 bundles in which some cast gets as far as the nearest point's plane.
    #[inline(always)]
    fn in_reach<S: Simd>(self, simd: S, bundles: &[Bundle]) -> u32 {
        let mut in_reach = 0;
        for (index, bundle) in bundles.iter().enumerate() {
            let rate = self.rate(Vectors::load(simd, &bundle.directions), &self.bounds.nearest);
            let gets_there =
                (load(simd, &bundle.reach) * rate).simd_ge(self.bounds.free[self.lane]);
            in_reach |= u32::from(bits(gets_there) != 0) << index;
        }
        in_reach
    }

    /// A bit for each cast that may touch the triangle within its reach, and one for each of those
    /// that is over its face by then.
    #[inline(always)]
    fn may_touch<S: Simd>(self, simd: S, bundle: &Bundle) -> (u32, u32) {
        let Self { bounds, lane } = self;
        let directions = Vectors::load(simd, &bundle.directions);
        let radius = bounds.radius[lane];
        let depth = bounds.depths[0][lane];

        // The stretch of each cast on which the sphere is past both planes, and not right through.
        let closing = self.rate(directions, &bounds.normal);
        let per_depth = closing.recip();
        let to_nearest = splat(simd, bounds.free[lane]) / self.rate(directions, &bounds.nearest);
        let first = to_nearest.max(per_depth * (depth - radius));
        let last = load(simd, &bundle.reach).min(per_depth * (bounds.depths[1][lane] + radius));

        // On that stretch the sphere cuts a disc from the triangle's plane, which must reach over each edge.
        let height = (splat(simd, depth) - closing * last).max(0.0);
        let disc_squared = (splat(simd, radius) - height) * (height + radius);
        let mut outside = splat(simd, 0.0);
        let mut outside_at_first = splat(simd, 0.0);
        for edge in 0..3 {
            let outwards = directions.along(get_lane(&bounds.sides[edge], lane));
            let at_first = first * outwards - bounds.side_offsets[edge][lane];
            let at_last = last * outwards - bounds.side_offsets[edge][lane];
            outside = outside.max(at_first.min(at_last));
            outside_at_first = outside_at_first.max(at_first);
        }
        let may_touch = bits(first.simd_le(last) & (outside * outside).simd_le(disc_squared));
        (may_touch, may_touch & bits(outside_at_first.simd_le(0.0)))
    }
}
