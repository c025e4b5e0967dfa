//! Breaks shapes down into the two things that the GPU draws: strokes and triangles.

mod coated;
mod solids;

use std::cell::Cell;
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Quat, Vec3};
use quarterstep_sim::explain::Shape;

use super::camera::Lens;
use crate::model::{Moment, Solids};
use coated::Coated;

/// Shapes are pulled this share of the way to the eye, so that those on a surface show on it.
pub const DEPTH_BIAS: f32 = 0.006;

thread_local! {
    /// The last frame's buffers. Growing new ones on every frame is slow.
    static SPARE: Cell<Option<Sketch>> = const { Cell::new(None) };
}

pub type Rgba = [f32; 4];

/// How to draw a shape.
#[derive(Clone, Copy)]
pub struct Pen {
    pub color: Rgba,
    /// In points.
    pub width: f32,
    /// Whether it is drawn at full strength through whatever is in front.
    pub on_top: bool,
}

impl Pen {
    #[inline]
    pub fn new(color: eframe::egui::Color32, alpha: f32, width: f32) -> Self {
        let [r, g, b, _] = color.to_array().map(|part| f32::from(part) * (1.0 / 255.0));
        Self { color: [r, g, b, alpha], width, on_top: false }
    }

    fn faded(self, factor: f32) -> Self {
        let [r, g, b, alpha] = self.color;
        Self { color: [r, g, b, alpha * factor], ..self }
    }
}

/// Instances of the stroke shader. An end is a position and a width.
#[derive(Default, PartialEq)]
pub struct Strokes {
    pub starts: Vec<[f32; 4]>,
    pub ends: Vec<[f32; 4]>,
    pub tints: Vec<Rgba>,
}

impl Strokes {
    fn append_moved(&mut self, other: Self, offset: Vec3) {
        let moved = |[x, y, z, width]: [f32; 4]| [x + offset.x, y + offset.y, z + offset.z, width];
        self.starts.extend(other.starts.into_iter().map(moved));
        self.ends.extend(other.ends.into_iter().map(moved));
        self.tints.extend(other.tints);
    }
}

/// Vertices of the solid shader, three to a triangle.
#[derive(Default, PartialEq)]
pub struct Triangles {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tints: Vec<Rgba>,
}

impl Triangles {
    #[inline]
    fn add<const N: usize>(&mut self, corners: [(Vec3, Vec3); N], tint: Rgba) {
        self.positions.extend_from_slice(&corners.map(|(position, _)| position.to_array()));
        self.normals.extend_from_slice(&corners.map(|(_, normal)| normal.to_array()));
        self.tints.extend_from_slice(&[tint; N]);
    }

    fn quad(&mut self, [a, b, c, d]: [(Vec3, Vec3); 4], tint: Rgba) {
        self.add([a, b, c, a, c, d], tint);
    }
}

/// A figure of another take or time. Its triangles are made once, and the GPU moves and tints them.
pub struct Ghost {
    pub solids: Arc<Solids>,
    pub offset: Vec3,
    pub tint: Rgba,
}

impl PartialEq for Ghost {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.solids, &other.solids)
            && self.offset == other.offset
            && self.tint == other.tint
    }
}

/// Vertices of the membrane shader. A tint's last number is how far the skin is pressed in.
#[derive(Default, PartialEq)]
pub struct Membranes {
    pub triangles: Triangles,
    pub places: Vec<[f32; 3]>,
}

#[derive(PartialEq)]
pub struct Sketch {
    pub lens: Lens,
    pub solids: Triangles,
    /// The solids of the actor, which also show through the level.
    pub figure: Triangles,
    pub coated: Vec<Coated>,
    pub ghosts: Vec<Ghost>,
    pub fills: Triangles,
    pub membranes: Membranes,
    pub strokes: Strokes,
    pub strokes_on_top: Strokes,
}

impl Sketch {
    fn new(lens: Lens) -> Self {
        Self {
            lens,
            solids: Triangles::default(),
            figure: Triangles::default(),
            coated: Vec::new(),
            ghosts: Vec::new(),
            fills: Triangles::default(),
            membranes: Membranes::default(),
            strokes: Strokes::default(),
            strokes_on_top: Strokes::default(),
        }
    }

    /// An empty sketch, in the memory of the last one to [retire](Self::retire).
    pub fn recycled(lens: Lens) -> Self {
        let Some(mut it) = SPARE.take() else { return Self::new(lens) };
        for all in [&mut it.solids, &mut it.figure, &mut it.fills, &mut it.membranes.triangles] {
            [&mut all.positions, &mut all.normals].into_iter().for_each(Vec::clear);
            all.tints.clear();
        }
        for all in [&mut it.strokes, &mut it.strokes_on_top] {
            [&mut all.starts, &mut all.ends, &mut all.tints].into_iter().for_each(Vec::clear);
        }
        it.membranes.places.clear();
        Self { lens, ..it }
    }

    pub fn retire(&mut self) {
        // A spare sketch must not keep pictures alive.
        self.coated.clear();
        self.ghosts.clear();
        // It fails only as the thread ends.
        _ = SPARE.try_with(|spare| spare.set(Some(std::mem::replace(self, Self::new(self.lens)))));
    }

    pub fn figure_shape(&mut self, shape: &Shape, pen: Pen) {
        std::mem::swap(&mut self.solids, &mut self.figure);
        self.shape(shape, pen);
        std::mem::swap(&mut self.solids, &mut self.figure);
    }

    /// Most shapes are points and lines, which are not worth a call.
    #[inline]
    pub fn shape(&mut self, shape: &Shape, pen: Pen) {
        if let Shape::Line(from, to) = *shape {
            self.line(from, to, pen);
        } else if let Shape::Point(at) = *shape {
            self.line(at, at, Pen { width: 2.4 + 1.7 * pen.width, ..pen });
        } else {
            self.larger_shape(shape, pen);
        }
    }

    fn larger_shape(&mut self, shape: &Shape, pen: Pen) {
        match *shape {
            Shape::Arrow(from, vector) => self.arrow(from, vector, pen),
            Shape::Plume(from, vector, radius) => self.plume(from, vector, radius, pen),
            Shape::Sphere(center, radius) => self.sphere(center, radius, pen),
            Shape::Capsule(a, b, radius) => self.wire_capsule(a, b, radius, pen),
            Shape::Tile(ref corners) => self.fill(corners, pen.faded(0.3)),
            Shape::Polygon(ref corners) => self.polygon(corners, pen),
            Shape::Limb(a, b, radius) => self.limb(a, b, radius, pen.color),
            Shape::Block(center, rotation, half) => self.block(center, rotation, half, pen.color),
            Shape::Membrane(ring, ref points) => self.membrane(ring, points, pen.color),
            Shape::Lamp(center, rotation, half, glow) => {
                self.lamp(center, rotation, half, glow, pen.color)
            }
            Shape::Skin(ref skin) => skin.triangles().for_each(|it| self.solids.add(it, pen.color)),
            Shape::Mesh(ref triangles) => {
                for &[a, b, c] in triangles {
                    let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
                    self.solids.add([(a, normal), (b, normal), (c, normal)], pen.color);
                }
            }
            Shape::Halo(center, rotation, half, reach) => {
                self.halo(center, rotation, half, reach, pen)
            }
            // Words are laid over the picture, and not drawn in it.
            Shape::Label(..) => {}
            Shape::Point(_) | Shape::Line(..) => self.shape(shape, pen),
            _ => {}
        }
    }

    /// A figure's solids, see-through and in one colour. One with no solids is drawn as its lines.
    pub fn ghost(&mut self, figure: &Moment, offset: Vec3, pen: Pen) {
        let lens = self.lens;
        let sketched = || {
            let mut own = Self::new(lens);
            figure.explanation.marks.iter().for_each(|mark| own.shape(&mark.shape, pen));
            own
        };
        let solids = figure.solids.get_or_init(|| {
            let Triangles { positions, normals, .. } = sketched().solids;
            Arc::new(Solids { positions, normals })
        });
        if !solids.positions.is_empty() {
            return self.ghosts.push(Ghost { solids: solids.clone(), offset, tint: pen.color });
        }
        let own = sketched();
        self.strokes.append_moved(own.strokes, offset);
        self.strokes.append_moved(own.strokes_on_top, offset);
    }

    #[inline]
    fn lifted(&self, point: Vec3) -> Vec3 {
        point + self.lens.towards_eye(point) * DEPTH_BIAS
    }

    #[inline(always)]
    fn taper(&mut self, from: Vec3, to: Vec3, widths: [f32; 2], pen: Pen) {
        let (start, end) = (self.lifted(from).extend(widths[0]), self.lifted(to).extend(widths[1]));
        let strokes = if pen.on_top { &mut self.strokes_on_top } else { &mut self.strokes };
        strokes.starts.push(start.to_array());
        strokes.ends.push(end.to_array());
        strokes.tints.push(pen.color);
    }

    #[inline]
    pub fn line(&mut self, from: Vec3, to: Vec3, pen: Pen) {
        self.taper(from, to, [pen.width; 2], pen);
    }

    fn arrow(&mut self, from: Vec3, vector: Vec3, pen: Pen) {
        let (tip, head_width) = (from + vector, 3.0 + 2.6 * pen.width);
        let head = 1.3 * head_width * self.lens.metres_per_point(tip);
        let Some(direction) = vector.try_normalize() else { return };
        let shrink = (0.6 * vector.length() / head).min(1.0);
        let neck = tip - direction * head * shrink;
        self.line(from, neck, pen);
        self.taper(neck, tip, [head_width * shrink, 0.0], pen);
    }

    /// A soft jet round a bright core.
    fn plume(&mut self, from: Vec3, vector: Vec3, radius: f32, pen: Pen) {
        let width = 2.0 * radius / self.lens.metres_per_point(from);
        let core = Pen { color: [1.0, 1.0, 1.0, 0.9 * pen.color[3]], ..pen };
        for (length, width, pen) in [(1.0, width, pen.faded(0.7)), (0.55, 0.5 * width, core)] {
            let widest = from + vector * length * 0.2;
            self.taper(from, widest, [0.3 * width, width], pen);
            self.taper(widest, from + vector * length, [width, 0.0], pen);
        }
    }

    /// From `x` towards `y`, through `angle`.
    fn arc(&mut self, center: Vec3, x: Vec3, y: Vec3, angle: f32, pen: Pen) {
        let radius_in_points = x.length() / self.lens.metres_per_point(center);
        let segments = (angle * radius_in_points.sqrt()).clamp(6.0, 72.0).ceil();
        let at = |segment: f32| {
            let (sin, cos) = (angle * segment / segments).sin_cos();
            center + x * cos + y * sin
        };
        (0..segments as u8)
            .map(f32::from)
            .for_each(|segment| self.line(at(segment), at(segment + 1.0), pen));
    }

    /// Its outline as the eye sees it, round a faint disc.
    fn sphere(&mut self, center: Vec3, radius: f32, pen: Pen) {
        let to_eye = self.lens.towards_eye(center);
        let ratio = if self.lens.flat_depth.is_some() { 0.0 } else { radius / to_eye.length() };
        if ratio < 1.0 {
            let rim_center = center + to_eye * ratio * ratio;
            let (x, y) = to_eye.normalize().any_orthonormal_pair();
            let rim = radius * (1.0 - ratio * ratio).sqrt();
            self.arc(rim_center, x * rim, y * rim, TAU, Pen { on_top: true, ..pen });
            let corner = |step: u8| {
                rim_center
                    + (x * (TAU * f32::from(step) / 40.0).cos()
                        + y * (TAU * f32::from(step) / 40.0).sin())
                        * rim
            };
            self.fill(&(0..40).map(corner).collect::<Vec<_>>(), pen.faded(0.08));
        }
    }

    /// The outline, as the eye sees it, of all that is within `reach` of a box.
    fn halo(&mut self, center: Vec3, rotation: Quat, half: Vec3, reach: f32, pen: Pen) {
        const SIDES: u8 = 72;
        let to_eye = self.lens.towards_eye(center);
        let is_flat = self.lens.flat_depth.is_some();
        // The point of the surface that has this normal.
        let surface = |normal: Vec3| {
            rotation * ((rotation.conjugate() * normal).signum() * half) + normal * reach
        };
        let from_box = ((rotation.conjugate() * to_eye).abs() - half).max(Vec3::ZERO);
        if !is_flat && from_box.length() <= reach {
            return;
        }
        let facing = if is_flat {
            to_eye
        } else {
            rotation * (from_box * (rotation.conjugate() * to_eye).signum())
        };
        let facing = facing.normalize_or(Vec3::Z);
        let (x, y) = facing.any_orthonormal_pair();
        let on_outline = |side: u8| {
            let (sin, cos) = (TAU * (f32::from(side) + 0.5) / f32::from(SIDES)).sin_cos();
            let normal = |tilt: f32| (x * cos + y * sin) * tilt.cos() + facing * tilt.sin();
            // On the outline, the line of sight grazes the surface. Halving finds that tilt.
            let mut tilts = [-0.5 * PI, 0.5 * PI];
            for _ in 0..14 {
                let middle = 0.5 * (tilts[0] + tilts[1]);
                let is_seen = normal(middle)
                    .dot(self.lens.towards_eye(center + surface(normal(middle))))
                    > 0.0;
                tilts[usize::from(is_seen)] = middle;
            }
            center + surface(normal(tilts[0]))
        };
        let outline: Vec<_> = (0..SIDES).map(on_outline).collect();
        self.fill(&outline, pen.faded(0.14));
        for (index, &corner) in outline.iter().enumerate() {
            self.line(
                corner,
                outline[(index + 1) % outline.len()],
                Pen { width: 1.3 * pen.width, ..pen },
            );
        }
    }

    fn wire_capsule(&mut self, a: Vec3, b: Vec3, radius: f32, pen: Pen) {
        let axis = (b - a).normalize_or(Vec3::Y);
        let side = axis.cross(self.lens.towards_eye(a)).normalize_or(axis.any_orthonormal_vector())
            * radius;
        for (end, outward) in [(a, -axis), (b, axis)] {
            self.arc(end, side, axis.cross(side), TAU, pen.faded(0.45));
            self.arc(end, side, outward * radius, PI, pen);
        }
        [side, -side].into_iter().for_each(|side| self.line(a + side, b + side, pen));
    }

    fn fill(&mut self, corners: &[Vec3], pen: Pen) {
        for edge in corners.windows(2).skip(1) {
            let triangle =
                [corners[0], edge[0], edge[1]].map(|corner| (self.lifted(corner), Vec3::ZERO));
            self.fills.add(triangle, pen.color);
        }
    }

    fn polygon(&mut self, corners: &[Vec3], pen: Pen) {
        self.fill(corners, pen.faded(0.34));
        let outline = Pen { width: 0.65 * pen.width, ..pen.faded(0.8) };
        for (index, &corner) in corners.iter().enumerate() {
            self.line(corner, corners[(index + 1) % corners.len()], outline);
        }
    }
}
