//! A depth image of triangles, rasterised on the CPU. Eight triangles are set up at once, and eight
//! pixels are filled at once.
//!
//! The tree is drawn from front to back. A box is left out if it is hidden or falls between the
//! pixels, so the work follows the image's size and not the number of triangles in view.

use glam::{Mat3, Vec2, Vec3};

use super::Frustum;
use super::mesh::Block;
use super::placed::Placed;
use super::tree::{Child, Node};
use crate::lanes::*;

/// Triangles are cut here, in metres in front of the eye, to find their extent on the screen.
const NEAR: f32 = 1e-3;

pub(super) struct Raster {
    view: Frustum,
    /// Numbers from one row to the next. Each has spare ones, so that eight can start at any pixel.
    stride: usize,
    /// The horizontal slope of each column.
    across: Vec<f32>,
    /// The vertical slope of each row.
    up: Vec<f32>,
    /// One over the depth, which is linear across a triangle. Zero is nothing.
    nearness: Vec<f32>,
}

/// The eye, in a mesh's own coordinates.
struct Eye {
    position: Vec3,
    /// Its right, up and back.
    axes: Mat3,
}

/// The pixels whose middles something could cover. The last column and row are one past them.
#[derive(Clone, Copy)]
struct Rectangle {
    columns: [usize; 2],
    rows: [usize; 2],
}

/// Eight of those.
struct Rectangles {
    /// Left, right, top and bottom.
    sides: [[i32; LANES]; 4],
    /// A bit for each that has a pixel.
    filled: u32,
}

/// A box that is still to be drawn.
#[derive(Clone, Copy)]
struct Pending {
    child: Child,
    pixels: Rectangle,
    /// Of its nearest corner.
    nearness: f32,
}

impl Eye {
    #[inline(always)]
    fn sees<S: Simd>(&self, simd: S, points: Vectors<S>) -> Vectors<S> {
        let offsets = points - Vectors::splat(simd, self.position);
        let Mat3 { x_axis, y_axis, z_axis } = self.axes;
        Vectors { x: offsets.along(x_axis), y: offsets.along(y_axis), z: offsets.along(z_axis) }
    }
}

impl Rectangles {
    #[inline(always)]
    fn get(&self, lane: usize) -> Rectangle {
        let [left, right, top, bottom] = &self.sides;
        Rectangle {
            columns: [left[lane] as usize, right[lane] as usize],
            rows: [top[lane] as usize, bottom[lane] as usize],
        }
    }
}

impl Raster {
    pub fn new(view: Frustum) -> Self {
        let slope = |place: usize| view.slope_at(Vec2::splat(place as f32 + 0.5));
        let stride = view.columns + LANES;
        Self {
            view,
            stride,
            across: (0..stride).map(|column| slope(column).x).collect(),
            up: (0..view.rows).map(|row| slope(row).y).collect(),
            nearness: vec![0.0; stride * view.rows],
        }
    }

    pub fn draw(&mut self, placed: &Placed) {
        dispatch!(placed.instructions, simd => self.draw_tree(simd, placed));
    }

    #[inline(always)]
    fn draw_tree<S: Simd>(&mut self, simd: S, placed: &Placed) {
        let pose = self.view.pose;
        let rotation =
            placed.pose.map_or(pose.rotation, |body| body.rotation.conjugate() * pose.rotation);
        let eye =
            Eye { position: placed.point_in_body(pose.position), axes: Mat3::from_quat(rotation) };
        let mut pending = Vec::with_capacity(64);
        self.open(simd, &eye, placed.mesh.tree.node(Child::ROOT), &mut pending);
        while let Some(next) = pending.pop() {
            if self.hides(simd, next) {
                continue;
            }
            match next.child.leaf() {
                Some(leaf) => self.draw_block(simd, &eye, &placed.mesh.blocks[leaf]),
                None => self.open(simd, &eye, placed.mesh.tree.node(next.child), &mut pending),
            }
        }
    }

    /// Adds the node's boxes that are in view, with the nearest last.
    #[inline(always)]
    fn open<S: Simd>(&self, simd: S, eye: &Eye, node: &Node, pending: &mut Vec<Pending>) {
        let least = Vectors::load(simd, &node.least);
        let greatest = Vectors::load(simd, &node.greatest);
        let position = Vectors::splat(simd, eye.position);
        let outside =
            (least - position).max(position - greatest).max(Vectors::splat(simd, Vec3::ZERO));
        let in_range = outside.length().simd_le(self.view.range);

        // A box round each, along the eye's axes and grown past rounding.
        let half = splat(simd, 0.5);
        let middle = eye.sees(simd, (least + greatest) * half);
        let size = (greatest - least) * half;
        let rounding = least.abs().max(greatest.abs()).max_element() * 1e-6 + 1e-4;
        let width = size.along(eye.axes.x_axis.abs()) + rounding;
        let height = size.along(eye.axes.y_axis.abs()) + rounding;
        let length = size.along(eye.axes.z_axis.abs()) + rounding;
        let far = length - middle.z;
        let nearness = (-middle.z - length).max(1e-9).recip();
        let least_nearness = far.max(1e-9).recip();
        let left = middle.x - width;
        let right = middle.x + width;
        let low = middle.y - height;
        let high = middle.y + height;
        let rectangles = self.rectangles(
            simd,
            [
                (left * nearness).min(left * least_nearness),
                (right * nearness).max(right * least_nearness),
                (low * nearness).min(low * least_nearness),
                (high * nearness).max(high * least_nearness),
            ],
        );

        let first = pending.len();
        for lane in lanes_of(bits(in_range & far.simd_gt(0.0)) & rectangles.filled & node.used) {
            let child = node.child(lane);
            let fresh = Pending { child, pixels: rectangles.get(lane), nearness: nearness[lane] };
            pending.push(fresh);
            let mut at = pending.len() - 1;
            while at > first && pending[at - 1].nearness > fresh.nearness {
                pending[at] = pending[at - 1];
                at -= 1;
            }
            pending[at] = fresh;
        }
    }

    /// Whether something nearer than the box is in each of its pixels already.
    #[inline(always)]
    fn hides<S: Simd>(&self, simd: S, Pending { pixels, nearness, .. }: Pending) -> bool {
        let [left, right] = pixels.columns;
        for row in pixels.rows[0]..pixels.rows[1] {
            for column in (left..right).step_by(LANES) {
                let drawn =
                    Floats::from_slice(simd, &self.nearness[row * self.stride + column..][..LANES]);
                if bits(drawn.simd_le(nearness)) & first_lanes(right - column) != 0 {
                    return false;
                }
            }
        }
        true
    }

    #[inline(always)]
    fn draw_block<S: Simd>(&mut self, simd: S, eye: &Eye, block: &Block) {
        let a = eye.sees(simd, Vectors::load(simd, &block.corners[0]));
        let b = eye.sees(simd, Vectors::load(simd, &block.corners[1]));
        let c = eye.sees(simd, Vectors::load(simd, &block.corners[2]));
        let rectangles = self.rectangles(simd, slopes_of(simd, [a, b, c], block.used));
        let normal = (b - a).cross(c - a);
        let volume = normal.dot(a);
        let shown = rectangles.filled & block.used & bits(volume.simd_ne(0.0));
        if shown == 0 {
            return;
        }

        // Neighbours compute a shared edge's plane with opposite signs exactly, so no pixel is lost.
        let side = splat(simd, 1.0).copysign(volume);
        let edges =
            [(b.cross(c) * side).pack(), (c.cross(a) * side).pack(), (a.cross(b) * side).pack()];
        let planes = (normal * volume.recip()).pack();
        for lane in lanes_of(shown) {
            let edges =
                [get_lane(&edges[0], lane), get_lane(&edges[1], lane), get_lane(&edges[2], lane)];
            self.fill(simd, rectangles.get(lane), edges, get_lane(&planes, lane));
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, pixels: Rectangle, [e, f, g]: [Vec3; 3], plane: Vec3) {
        for column in (pixels.columns[0]..pixels.columns[1]).step_by(LANES) {
            let x = Floats::from_slice(simd, &self.across[column..][..LANES]);
            let across = [x * e.x - e.z, x * f.x - f.z, x * g.x - g.z, x * plane.x - plane.z];
            for row in pixels.rows[0]..pixels.rows[1] {
                let up = splat(simd, self.up[row]);
                let inside =
                    (across[0] + up * e.y).min(across[1] + up * f.y).min(across[2] + up * g.y);
                let nearness = across[3] + up * plane.y;
                let stored = &mut self.nearness[row * self.stride + column..][..LANES];
                let drawn = Floats::from_slice(simd, stored);
                (inside.simd_ge(0.0) & nearness.simd_gt(drawn))
                    .select(nearness, drawn)
                    .store_slice(stored);
            }
        }
    }

    /// From the least and greatest slopes to the right, and the same upwards.
    #[inline(always)]
    fn rectangles<S: Simd>(&self, simd: S, [left, right, low, high]: [Floats<S>; 4]) -> Rectangles {
        let scale = self.view.pixel.recip();
        let columns = self.view.columns as f32;
        let rows = self.view.rows as f32;
        let left = whole_pixels(simd, left * scale + (0.5 * columns + 0.49), columns);
        let right = whole_pixels(simd, right * scale + (0.5 * columns + 0.51), columns);
        let top = whole_pixels(simd, high * -scale + (0.5 * rows + 0.49), rows);
        let bottom = whole_pixels(simd, low * -scale + (0.5 * rows + 0.51), rows);
        let filled = bits(left.simd_lt(right) & top.simd_lt(bottom));
        Rectangles {
            sides: [left.to_array(), right.to_array(), top.to_array(), bottom.to_array()],
            filled,
        }
    }

    /// Depth is measured along the view's axis, and distance along each pixel's own ray.
    pub fn distances(self, instructions: Instructions) -> Vec<f32> {
        let columns = self.view.columns;
        let mut distances = vec![0.0; columns * self.view.rows + LANES];
        dispatch!(instructions, simd => {
            for (row, up) in self.up.iter().enumerate() {
                for column in (0..columns).step_by(LANES) {
                    let x = Floats::from_slice(simd, &self.across[column..][..LANES]);
                    let nearness = Floats::from_slice(simd, &self.nearness[row * self.stride + column..][..LANES]);
                    let distance = (x * x + (1.0 + up * up)).sqrt() / nearness;
                    let distance = distance.simd_lt(self.view.range).select(distance, splat(simd, self.view.range));
                    distance.store_slice(&mut distances[row * columns + column..][..LANES]);
                }
            }
        });
        distances.truncate(columns * self.view.rows);
        distances
    }
}

/// Rounded down, from 0 to `most`. What is not a number is 0.
#[inline(always)]
fn whole_pixels<S: Simd>(simd: S, place: Floats<S>, most: f32) -> fearless_simd::i32x8<S> {
    place.simd_gt(0.0).select(place, splat(simd, 0.0)).min(most).to_int()
}

/// The least and greatest slopes of each triangle to the right, and the same upwards.
#[inline(always)]
fn slopes_of<S: Simd>(simd: S, [a, b, c]: [Vectors<S>; 3], used: u32) -> [Floats<S>; 4] {
    let on_screen = [a * (-a.z).recip(), b * (-b.z).recip(), c * (-c.z).recip()];
    let least = on_screen[0].min(on_screen[1]).min(on_screen[2]);
    let greatest = on_screen[0].max(on_screen[1]).max(on_screen[2]);
    let reaches_back = bits(a.z.max(b.z).max(c.z).simd_gt(-NEAR)) & used;
    if reaches_back == 0 {
        return [least.x, greatest.x, least.y, greatest.y];
    }
    let corners = [a.pack(), b.pack(), c.pack()];
    let [mut left, mut low, _] = least.pack();
    let [mut right, mut high, _] = greatest.pack();
    for lane in lanes_of(reaches_back) {
        let (least, greatest) = slopes_in_front(corners.each_ref().map(|it| get_lane(it, lane)));
        left[lane] = least.x;
        right[lane] = greatest.x;
        low[lane] = least.y;
        high[lane] = greatest.y;
    }
    [load(simd, &left), load(simd, &right), load(simd, &low), load(simd, &high)]
}

/// The least and the greatest slope of the part of a triangle that is in front of the eye.
fn slopes_in_front([a, b, c]: [Vec3; 3]) -> (Vec2, Vec2) {
    let (mut least, mut greatest) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    let mut include = |slope: Vec2| (least, greatest) = (least.min(slope), greatest.max(slope));
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.z <= -NEAR {
            include(from.truncate() / -from.z);
        }
        if (from.z <= -NEAR) != (to.z <= -NEAR) {
            include(from.lerp(to, (from.z + NEAR) / (from.z - to.z)).truncate() / NEAR);
        }
    }
    (least, greatest)
}
