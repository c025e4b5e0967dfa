//! Lower bounds on how far a capsule is from eight boxes or triangles, and on how far it can go before
//! it meets them. They rule out nearly all that the exact tests would, and never change an answer.
//!
//! Every bound comes from a *separating axis*: a direction along which the two lie apart. Any direction
//! gives a true bound, so rounding in the choice of one can only make the bound weaker. The best is
//! the direction between their nearest points.

use glam::Vec3;

use super::Capsule;
use super::mesh::Block;
use super::tree::Node;
use crate::lanes::*;

/// Covers the rounding of `f32`, as a share of the largest coordinate.
const ROUNDING: f32 = 2e-6;
/// Boxes in a node that is under this many times the capsule's size are tested against its round
/// shape too. Its own box would take in much of a dense mesh that the capsule only comes near.
const SMALL_NODE: f32 = 1.0;
/// Further than any query goes.
const NEVER: f32 = f32::INFINITY;

/// A capsule, the same in each lane. Points are measured from its `start`.
#[derive(Clone, Copy)]
pub(super) struct Sieve<S: Simd> {
    simd: S,
    start: Vectors<S>,
    axis: Vectors<S>,
    axis_squared: f32,
    radius: f32,
    /// The box round the axis.
    least: Vectors<S>,
    greatest: Vectors<S>,
    small_node: f32,
}

/// Eight triangles, measured from a capsule's start.
pub(super) struct Triangles<S: Simd> {
    pub corners: [Vectors<S>; 3],
    /// From each corner to the next.
    pub edges: [Vectors<S>; 3],
    /// Not of unit length.
    pub normal: Vectors<S>,
    /// The capsule's radius, and the rounding in each triangle's coordinates.
    pub radius: Floats<S>,
}

impl<S: Simd> Triangles<S> {
    /// The least and the greatest that they reach along a direction.
    #[inline(always)]
    pub fn extent(&self, direction: Vectors<S>) -> [Floats<S>; 2] {
        let a = self.corners[0].dot(direction);
        let b = self.corners[1].dot(direction);
        let c = self.corners[2].dot(direction);
        [a.min(b).min(c), a.max(b).max(c)]
    }
}

#[inline(always)]
fn share<S: Simd>(number: Floats<S>) -> Floats<S> {
    number.max(0.0).min(1.0)
}

impl<S: Simd> Sieve<S> {
    #[inline(always)]
    pub fn new(simd: S, Capsule { a, b, radius }: Capsule) -> Self {
        let axis = b - a;
        Self {
            simd,
            start: Vectors::splat(simd, a),
            axis: Vectors::splat(simd, axis),
            axis_squared: axis.length_squared(),
            radius,
            least: Vectors::splat(simd, a.min(b)),
            greatest: Vectors::splat(simd, a.max(b)),
            small_node: SMALL_NODE * (2.0 * radius + axis.abs().max_element()),
        }
    }

    #[inline(always)]
    pub fn triangles(&self, block: &Block) -> Triangles<S> {
        let a = Vectors::load(self.simd, &block.corners[0]) - self.start;
        let b = Vectors::load(self.simd, &block.corners[1]) - self.start;
        let c = Vectors::load(self.simd, &block.corners[2]) - self.start;
        let size = a.abs().max(b.abs()).max(c.abs()).max_element();
        let edges = [b - a, c - b, a - c];
        let normal = edges[0].cross(edges[1]);
        Triangles { corners: [a, b, c], edges, normal, radius: size * ROUNDING + self.radius }
    }

    /// The space between the capsule and each box is at least this.
    #[inline(always)]
    pub fn box_gaps(&self, node: &Node) -> Floats<S> {
        let least = Vectors::load(self.simd, &node.least);
        let greatest = Vectors::load(self.simd, &node.greatest);
        let zero = Vectors::splat(self.simd, Vec3::ZERO);
        let mut distance = (least - self.greatest).max(self.least - greatest).max(zero).length();
        if node.size < self.small_node && self.axis_squared > 0.0 {
            let (direction, apart) = self.part_from_boxes(node, zero);
            distance = distance.max(apart / (direction.length() + 1e-18));
        }
        distance - self.radius
    }

    /// For a capsule that has moved by `offset`: a direction to each box, and how far the box lies
    /// along that from where the axis began.
    #[inline(always)]
    fn part_from_boxes(&self, node: &Node, offset: Vectors<S>) -> (Vectors<S>, Floats<S>) {
        let least = Vectors::load(self.simd, &node.least) - self.start;
        let greatest = Vectors::load(self.simd, &node.greatest) - self.start;
        let middle = (least + greatest) * splat(self.simd, 0.5);
        let along = share((middle - offset).dot(self.axis) * self.axis_squared.max(1e-18).recip());
        let on_axis = offset + self.axis * along;
        let direction = on_axis.max(least).min(greatest) - on_axis;
        let nearest = direction.scaled(least).min(direction.scaled(greatest)).element_sum();
        (direction, nearest - direction.dot(self.axis).max(0.0))
    }

    /// The space between the capsule and each triangle is at least this, unless its axis pierces one.
    #[inline(always)]
    pub fn triangle_gaps(&self, triangles: &Triangles<S>) -> Floats<S> {
        let direction = self.towards(triangles, Vectors::splat(self.simd, Vec3::ZERO));
        let apart = triangles.extent(direction)[0] - direction.dot(self.axis).max(0.0);
        apart.max(0.0) / (direction.length() + 1e-18) - triangles.radius
    }

    /// From the axis, moved by `offset`, towards the nearest point of each triangle.
    #[inline(always)]
    pub fn towards(&self, triangles: &Triangles<S>, offset: Vectors<S>) -> Vectors<S> {
        let Triangles { corners, edges, normal, .. } = *triangles;
        let from = [corners[0] - offset, corners[1] - offset, corners[2] - offset];

        let mut nearest = self.towards_edge(from[0], edges[0]);
        let mut least_squared = nearest.dot(nearest);
        for edge in 1..3 {
            let other = self.towards_edge(from[edge], edges[edge]);
            nearest = Vectors::select(other.dot(other).simd_lt(least_squared), other, nearest);
            least_squared = least_squared.min(other.dot(other));
        }

        // The face is nearer still if the end that is nearer to its plane is over it.
        let depth = normal.dot(from[0]);
        let mut end = Vectors::splat(self.simd, Vec3::ZERO);
        if self.axis_squared > 0.0 {
            let is_nearer = (depth * normal.dot(self.axis)).simd_gt(0.0);
            end = Vectors::select(is_nearer, self.axis, end);
        }
        let mut inside = (from[0] - end).cross(edges[0]).dot(normal);
        for edge in 1..3 {
            inside = inside.min((from[edge] - end).cross(edges[edge]).dot(normal));
        }
        let to_face = normal * splat(self.simd, 1.0).copysign(depth);
        Vectors::select(inside.simd_gt(0.0), to_face, nearest)
    }

    #[inline(always)]
    fn towards_edge(&self, from: Vectors<S>, edge: Vectors<S>) -> Vectors<S> {
        let edge_squared = edge.dot(edge) + 1e-18;
        let from_on_edge = from.dot(edge);
        if self.axis_squared == 0.0 {
            return from + edge * share(-from_on_edge / edge_squared);
        }
        // Where their lines are nearest, held to the axis, then to the edge, and to the axis again.
        let axis_on_edge = self.axis.dot(edge);
        let from_on_axis = from.dot(self.axis);
        let skew = (edge_squared * self.axis_squared - axis_on_edge * axis_on_edge).max(1e-18);
        let guess = share((from_on_axis * edge_squared - from_on_edge * axis_on_edge) / skew);
        let along_edge = share((guess * axis_on_edge - from_on_edge) / edge_squared);
        let along_axis =
            share((from_on_axis + along_edge * axis_on_edge) * self.axis_squared.recip());
        from + edge * along_edge - self.axis * along_axis
    }
}

/// A capsule on its way along a line.
pub(super) struct SweptSieve<S: Simd> {
    capsule: Sieve<S>,
    direction: Vectors<S>,
    inverse_direction: Vectors<S>,
    /// The box round the capsule.
    least: Vectors<S>,
    greatest: Vectors<S>,
}

impl<S: Simd> SweptSieve<S> {
    #[inline(always)]
    pub fn new(simd: S, capsule: Capsule, direction: Vec3) -> Self {
        // Finite, because zero times infinity would be NaN.
        let inverse = direction.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        Self {
            capsule: Sieve::new(simd, capsule),
            direction: Vectors::splat(simd, direction),
            inverse_direction: Vectors::splat(simd, inverse),
            least: Vectors::splat(simd, capsule.a.min(capsule.b) - capsule.radius),
            greatest: Vectors::splat(simd, capsule.a.max(capsule.b) + capsule.radius),
        }
    }

    /// It goes at least this far before it meets each box.
    #[inline(always)]
    pub fn box_distances(&self, node: &Node) -> Floats<S> {
        let simd = self.capsule.simd;
        let low = (Vectors::load(simd, &node.least) - self.greatest).scaled(self.inverse_direction);
        let high =
            (Vectors::load(simd, &node.greatest) - self.least).scaled(self.inverse_direction);
        let mut first = low.min(high).max_element().max(0.0) * (1.0 - ROUNDING);
        let last = low.max(high).min_element();
        if node.size < self.capsule.small_node {
            let (axis, apart) = self.capsule.part_from_boxes(node, self.direction * first);
            first = self.advance(first, axis, apart - axis.length() * self.capsule.radius);
        }
        first.simd_le(last).select(first, splat(simd, NEVER))
    }

    /// From `distance` on to where a gap along `axis` has closed, which was `gap` at the start.
    #[inline(always)]
    fn advance(&self, distance: Floats<S>, axis: Vectors<S>, gap: Floats<S>) -> Floats<S> {
        let closing = axis.dot(self.direction) + axis.abs().max_element() * ROUNDING;
        let is_apart = gap.simd_gt(distance * closing);
        let closed = closing.simd_gt(0.0).select(gap / closing, splat(self.capsule.simd, NEVER));
        is_apart.select(closed, distance)
    }

    /// A bit for each triangle that it may meet from `after` to `reach`, and how far it goes at least.
    #[inline(always)]
    pub fn triangle_distances(&self, block: &Block, after: f32, reach: f32) -> (u32, Floats<S>) {
        let capsule = &self.capsule;
        let triangles = capsule.triangles(block);
        let mut distances = splat(capsule.simd, after);

        // First it must get to the triangle's plane.
        let depth = triangles.normal.dot(triangles.corners[0] - self.direction * distances);
        let mut axis = triangles.normal * splat(capsule.simd, 1.0).copysign(depth);
        let mut left = block.used;

        // Each further round moves it up to the plane that faces it at the triangle's nearest point.
        for round in 0..3 {
            if round > 0 {
                axis = capsule.towards(&triangles, self.direction * distances.min(reach));
            }
            let own = axis.dot(capsule.axis).max(0.0) + axis.length() * triangles.radius;
            let before = distances;
            distances = self.advance(before, axis, triangles.extent(axis)[0] - own);
            left &= bits(distances.simd_le(reach));

            // A round that got no further has found the touch.
            let mut unsettled = left;
            if round > 0 {
                unsettled &= bits(distances.simd_gt(before + 1e-4));
            }
            if unsettled == 0 {
                break;
            }
        }
        (left, distances)
    }
}
