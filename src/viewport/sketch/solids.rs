//! The shapes that are lit surfaces.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3, vec3};

use super::{Rgba, Sketch};

impl Sketch {
    pub(super) fn limb(&mut self, a: Vec3, b: Vec3, radius: f32, tint: Rgba) {
        const SIDES: u8 = 16;
        const RINGS_PER_END: u8 = 5;
        let axis = (b - a).normalize_or(Vec3::Y);
        let (x, y) = axis.any_orthonormal_pair();
        let vertex = |ring: u8, side: u8| {
            // The two middle rings are both equators, one for each end.
            let (end, ring) = if ring <= RINGS_PER_END { (a, ring) } else { (b, ring - 1) };
            let (rise, spread) =
                (FRAC_PI_2 * (f32::from(ring) / f32::from(RINGS_PER_END) - 1.0)).sin_cos();
            let (sin, cos) = (TAU * f32::from(side) / f32::from(SIDES)).sin_cos();
            let normal = (x * cos + y * sin) * spread + axis * rise;
            (end + normal * radius, normal)
        };
        for (ring, side) in
            (0..=2 * RINGS_PER_END).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)))
        {
            let corners = [(ring, side), (ring, side + 1), (ring + 1, side + 1), (ring + 1, side)];
            self.solids.quad(corners.map(|(ring, side)| vertex(ring, side)), tint);
        }
    }

    /// Solids are opaque, so a faint one is darker.
    pub(super) fn block(
        &mut self,
        center: Vec3,
        rotation: Quat,
        half: Vec3,
        [r, g, b, alpha]: Rgba,
    ) {
        let shade = 0.4 + 0.6 * alpha;
        let tint = [r * shade, g * shade, b * shade, 1.0];
        faces(center, rotation, half).for_each(|face| self.solids.quad(face, tint));
    }

    /// The solid shader takes a tint's alpha above 1 as light given off. Shells make the halo.
    pub(super) fn lamp(
        &mut self,
        center: Vec3,
        rotation: Quat,
        half: Vec3,
        glow: f32,
        [r, g, b, _]: Rgba,
    ) {
        const SHELLS: u8 = 7;
        let tint = [0.72 * r, 0.72 * g, 0.72 * b, 1.0 + glow];
        faces(center, rotation, half).for_each(|face| self.solids.quad(face, tint));
        let lens = self.lens;
        let reach = (0.8 * half.element_sum() - 0.8 * half.max_element()).min(0.05);
        for shell in (1..=SHELLS).filter(|_| glow > 0.0) {
            let grown = half + reach * f32::from(shell) / f32::from(SHELLS);
            for face in faces(center, rotation, grown)
                .filter(|it| it[0].1.dot(lens.towards_eye(it[0].0)) > 0.0)
            {
                self.fills
                    .quad(face.map(|(corner, _)| (corner, Vec3::ZERO)), [r, g, b, 0.075 * glow]);
            }
        }
    }

    pub(super) fn membrane(&mut self, ring: usize, points: &[(Vec3, f32)], [r, g, b, _]: Rgba) {
        let last = (points.len() / ring.max(1)).saturating_sub(1);
        let point = |row: usize, side: usize| points[row.min(last) * ring + side % ring];
        for (row, side) in (0..last).flat_map(|row| (0..ring).map(move |side| (row, side))) {
            for (down, on) in [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)] {
                let (row, side) = (row + down, side + on);
                let (position, pressed) = point(row, side);
                let round = point(row, side + 1).0 - point(row, side + ring - 1).0;
                let along = point(row + 1, side).0 - point(row.saturating_sub(1), side).0;
                let is_pole = row == 0 || row == last;
                let normal =
                    if is_pole { point(0, 0).0 - point(last, 0).0 } else { round.cross(along) };
                let normal = normal.normalize_or(Vec3::Y) * if row == last { -1.0 } else { 1.0 };
                self.membranes.triangles.add([(position, normal)], [r, g, b, pressed]);

                let (across, up) = (PI * row as f32 / last as f32).sin_cos();
                let (sin, cos) = (TAU * side as f32 / ring as f32).sin_cos();
                self.membranes.places.push(vec3(across * cos, up, across * sin).to_array());
            }
        }
    }
}

/// The corners and normals of a box.
fn faces(center: Vec3, rotation: Quat, half: Vec3) -> impl Iterator<Item = [(Vec3, Vec3); 4]> {
    (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).map(move |(axis, sign)| {
        let [normal, u, v] = [0, 1, 2].map(|offset| Vec3::AXES[(axis + offset) % 3] * sign);
        let corners = [-u - v, u - v, u + v, v - u];
        corners.map(|offset| (center + rotation * ((normal + offset) * half), rotation * normal))
    })
}
