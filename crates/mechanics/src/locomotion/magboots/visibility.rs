//! Which parts of some triangles can be seen from the origin, found by clipping and not by casts.
//!
//! A triangle's *shadow* is what lies behind its plane and inside the three planes through the origin
//! and its edges. What is left of a face after every shadow is cut from it is in view.

use glam::{DVec3, Vec3};

use crate::collision::{Surface, Triangle, nearest_on_triangle};
use crate::lanes::*;
use crate::polygon::{HalfSpace, Polygons, area_vector, edges};

/// Surfaces closer together than this are one surface, which the earlier triangle stands for.
const COPLANAR: f64 = 1e-4;
/// Scraps smaller than this, in square metres, are rounding.
const SLIVER: f64 = 1e-9;
/// A polygon that is no further than this into a shadow, in metres, only borders on it.
const BORDERING: f32 = 1e-6;

/// A triangle relative to the origin, wound counter-clockwise as seen from there.
pub(super) struct Face {
    pub surface: Surface,
    pub corners: [DVec3; 3],
    /// Towards the origin.
    pub normal: DVec3,
    /// From the origin to the triangle's plane.
    pub height: f64,
    /// From the origin to the triangle's nearest point.
    pub distance: f64,
    /// From the origin to its furthest corner.
    pub furthest: f64,
    /// The normals of the three planes through the origin and an edge, facing inwards.
    sides: [DVec3; 3],
}

impl Face {
    pub fn new(triangle: &Triangle, origin: Vec3) -> Self {
        let [a, mut b, mut c] =
            triangle.corners.map(|corner| corner.as_dvec3() - origin.as_dvec3());
        if (b - a).cross(c - a).dot(a) > 0.0 {
            std::mem::swap(&mut b, &mut c);
        }
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
        let side = |from: DVec3, to: DVec3| to.cross(from).normalize_or_zero();
        Self {
            surface: triangle.surface,
            corners: [a, b, c],
            normal,
            height: -normal.dot(a),
            distance: nearest_on_triangle(triangle.corners, origin).length(),
            furthest: a.length_squared().max(b.length_squared()).max(c.length_squared()).sqrt(),
            sides: [side(a, b), side(b, c), side(c, a)],
        }
    }

    pub fn is_edge_on(&self) -> bool {
        self.height <= 2.0 * COPLANAR
    }

    /// `bias` moves the back of the shadow away.
    fn shadow(&self, bias: f64) -> [HalfSpace; 4] {
        let [ab, bc, ca] = self.sides.map(|normal| HalfSpace { normal, offset: 0.0 });
        [HalfSpace { normal: -self.normal, offset: self.height + bias }, ab, bc, ca]
    }
}

/// The shadows of eight faces, in `f32`, to tell quickly which could fall on a polygon.
#[derive(Clone, Default)]
struct Shadows {
    faces: [u32; LANES],
    /// A bit for each that is not known to be hidden itself. A hidden face hides nothing new.
    shown: u32,
    /// The least distance of any.
    distance: f64,
    normals: Packed,
    heights: [f32; LANES],
    sides: [Packed; 3],
    corners: [Packed; 3],
}

pub(super) struct Visibility<'a> {
    faces: &'a [Face],
    /// Nearest first.
    shadows: Vec<Shadows>,
    /// Each face's place among them.
    places: Vec<usize>,
    /// The shadows that fall on the face in hand: a group's index, and a bit for each in it.
    falling: Vec<(usize, u32)>,
    /// Pieces of that face, each with the first place in `falling` that has not been cut from it.
    /// There are eight places for each entry.
    pieces: Polygons,
    next_places: Vec<usize>,
    /// Room to work in.
    polygon: Vec<DVec3>,
    outline: Outline,
    rest: [Vec<DVec3>; 2],
}

/// A polygon in `f32`.
#[derive(Default)]
struct Outline {
    corners: Vec<Vec3>,
    /// The normal of the plane through the origin and each edge, facing inwards, and its length.
    sides: Vec<(Vec3, f32)>,
}

impl Outline {
    #[inline(always)]
    fn set(&mut self, polygon: &[DVec3]) {
        self.corners.clear();
        self.sides.clear();
        for (from, to) in edges(polygon) {
            self.corners.push(from.as_vec3());
            let inwards = to.cross(from).as_vec3();
            let size = inwards.abs().element_sum();
            // An edge of no length has no side.
            if size > 1e-9 {
                self.sides.push((inwards, size));
            }
        }
    }
}

impl<'a> Visibility<'a> {
    pub fn new(faces: &'a [Face]) -> Self {
        let mut order: Vec<_> = (0..faces.len()).collect();
        order.sort_by(|&a, &b| faces[a].distance.total_cmp(&faces[b].distance));
        let mut shadows = vec![Shadows::default(); faces.len().div_ceil(LANES)];
        let mut places = vec![0; faces.len()];
        for (place, index) in order.into_iter().enumerate() {
            let face = &faces[index];
            let own = &mut shadows[place / LANES];
            let lane = place % LANES;
            places[index] = place;
            if lane == 0 {
                own.distance = face.distance;
            }
            own.faces[lane] = index as u32;
            own.shown |= u32::from(!face.is_edge_on()) << lane;
            own.heights[lane] = face.height as f32;
            set_lane(&mut own.normals, lane, -face.normal.as_vec3());
            for at in 0..3 {
                set_lane(&mut own.sides[at], lane, face.sides[at].as_vec3());
                set_lane(&mut own.corners[at], lane, face.corners[at].as_vec3());
            }
        }
        Self {
            faces,
            shadows,
            places,
            pieces: Polygons::default(),
            next_places: Vec::new(),
            falling: Vec::new(),
            polygon: Vec::new(),
            outline: Outline::default(),
            rest: Default::default(),
        }
    }

    /// Makes `parts` the convex parts of a face that are in view. Returns whether a shadow fell on it.
    pub fn find(&mut self, index: usize, parts: &mut Polygons) -> bool {
        parts.truncate(0);
        let is_shaded = dispatch!(Instructions::new(), simd => {
            self.find_shadows(simd, index);
            self.cut_shadows(simd, index, parts)
        });
        if parts.len() == 0 {
            let place = self.places[index];
            self.shadows[place / LANES].shown &= !(1 << (place % LANES));
        }
        is_shaded
    }

    #[inline(always)]
    fn find_shadows<S: Simd>(&mut self, simd: S, index: usize) {
        let face = &self.faces[index];
        let own = self.places[index];
        self.outline.set(&face.corners);
        self.falling.clear();
        for (group, shadows) in self.shadows.iter().enumerate() {
            if shadows.distance > face.furthest + COPLANAR {
                break;
            }
            let mut wanted = shadows.shown;
            if group == own / LANES {
                wanted &= !(1 << (own % LANES));
            }
            wanted = shadows.in_front_of(simd, &self.outline, face.furthest as f32, wanted);
            wanted = shadows.overlapping(simd, &self.outline, wanted);
            if wanted != 0 {
                self.falling.push((group, wanted));
            }
        }
    }

    /// Each cut leaves pieces, which the later shadows are cut from in turn.
    #[inline(always)]
    fn cut_shadows<S: Simd>(&mut self, simd: S, index: usize, parts: &mut Polygons) -> bool {
        let mut is_shaded = false;
        self.pieces.push(&self.faces[index].corners);
        self.next_places.push(0);
        'pieces: while let Some(next) = self.next_places.pop() {
            self.pieces.pop_into(&mut self.polygon);
            self.outline.set(&self.polygon);
            let mut uncut = u32::MAX << (next % LANES);
            for entry in next / LANES..self.falling.len() {
                let (group, falling) = self.falling[entry];
                for lane in
                    lanes_of(self.shadows[group].overlapping(simd, &self.outline, falling & uncut))
                {
                    let blocker = self.shadows[group].faces[lane] as usize;
                    if self.cut(index, blocker, entry * LANES + lane + 1) {
                        is_shaded = true;
                        continue 'pieces;
                    }
                }
                uncut = u32::MAX;
            }
            parts.push(&self.polygon);
        }
        is_shaded
    }

    /// Adds the convex pieces of the polygon that are outside a blocker's shadow, if that falls on it.
    #[inline(never)]
    fn cut(&mut self, index: usize, blocker: usize, next: usize) -> bool {
        let shadow = self.faces[blocker].shadow(if blocker < index { -COPLANAR } else { COPLANAR });
        if self.polygon.iter().all(|&corner| shadow[0].depth(corner) <= 1e-9) {
            return false;
        }
        let count = self.pieces.len();
        let [rest, inside] = &mut self.rest;
        rest.clone_from(&self.polygon);
        for plane in shadow {
            if rest
                .iter()
                .fold(true, |is_inside, &corner| is_inside & (plane.depth(corner) >= -1e-9))
            {
                continue;
            }
            plane.split(rest, inside, |corner| self.pieces.corners.push(corner));
            self.pieces.finish(SLIVER);
            std::mem::swap(rest, inside);
        }
        // A shadow that only grazes it is not worth the pieces.
        if area_vector(rest).length_squared() < 4.0 * SLIVER * SLIVER {
            self.pieces.truncate(count);
            return false;
        }
        self.next_places.resize(self.pieces.len(), next);
        true
    }
}

impl Shadows {
    /// Of the lanes that are `wanted`, those that have some of the polygon on or behind their plane.
    #[inline(always)]
    fn in_front_of<S: Simd>(&self, simd: S, polygon: &Outline, furthest: f32, wanted: u32) -> u32 {
        let back = load(simd, &self.heights) - (COPLANAR as f32 + 1e-6 * furthest);
        wanted & bits(deepest(simd, &self.normals, &polygon.corners).simd_gt(back))
    }

    /// Of the lanes that are `wanted`, those that overlap the polygon as seen from the origin. Two
    /// convex shapes do, unless one is all outside a side of the other.
    #[inline(always)]
    fn overlapping<S: Simd>(&self, simd: S, polygon: &Outline, mut wanted: u32) -> u32 {
        if wanted == 0 {
            return 0;
        }
        let a = Vectors::load(simd, &self.corners[0]);
        let b = Vectors::load(simd, &self.corners[1]);
        let c = Vectors::load(simd, &self.corners[2]);
        for &(inwards, size) in &polygon.sides {
            let deepest = a.along(inwards).max(b.along(inwards)).max(c.along(inwards));
            wanted &= bits(deepest.simd_gt(BORDERING * size));
        }
        if wanted == 0 {
            return 0;
        }
        for side in &self.sides {
            wanted &= bits(deepest(simd, side, &polygon.corners).simd_gt(BORDERING));
        }
        wanted
    }
}

/// How far a polygon reaches along each of eight normals.
#[inline(always)]
fn deepest<S: Simd>(simd: S, normals: &Packed, polygon: &[Vec3]) -> Floats<S> {
    let normals = Vectors::load(simd, normals);
    let mut deepest = splat(simd, f32::MIN);
    for &corner in polygon {
        deepest = deepest.max(normals.along(corner));
    }
    deepest
}
