//! The mannequin's skin, lofted through level rings.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Affine3A, Vec3, vec3};
use quarterstep_mechanics::skeleton::{Skeleton, Transform};

use super::{CHEST, HEAD, NECK, PELVIS, SIDES, SPINE, Side};
use crate::skin::Material::{self, *};
use crate::skin::{Part, Vertex};

const SIDES_OF_A_RING: usize = 20;
/// Powers of the superellipse: 2 is round, and more is squarer.
const ROUND: f32 = 2.0;
const SOFT: f32 = 2.5;
const BOXY: f32 = 5.0;

/// Height, half width, half depth, and how far back its middle is.
type Ring = [f32; 4];

#[rustfmt::skip]
mod rings {
    use super::Ring;
    pub const TORSO: &[Ring] = &[
        [0.835, 0.0, 0.0, 0.0], [0.85, 0.09, 0.07, 0.0], [0.9, 0.16, 0.105, 0.005],
        [0.98, 0.165, 0.112, 0.005], [1.06, 0.146, 0.1, 0.0], [1.14, 0.143, 0.1, 0.0],
        [1.24, 0.16, 0.114, -0.006], [1.34, 0.175, 0.12, -0.008], [1.42, 0.18, 0.104, 0.0],
        [1.47, 0.15, 0.078, 0.004], [1.503, 0.07, 0.058, 0.005], [1.505, 0.0, 0.0, 0.0],
    ];
    pub const BELT: &[Ring] = &[
        [1.0, 0.14, 0.1, 0.0], [1.005, 0.167, 0.116, 0.003], [1.05, 0.156, 0.109, 0.0],
        [1.055, 0.13, 0.09, 0.0],
    ];
    pub const NECK: &[Ring] = &[[1.48, 0.058, 0.055, 0.005], [1.55, 0.047, 0.048, 0.003], [1.62, 0.047, 0.05, 0.0]];
    pub const PACK: &[Ring] = &[
        [1.1, 0.0, 0.0, 0.17], [1.1, 0.125, 0.055, 0.17], [1.125, 0.15, 0.075, 0.17],
        [1.16, 0.15, 0.075, 0.17], [1.43, 0.15, 0.075, 0.17], [1.465, 0.15, 0.075, 0.17],
        [1.49, 0.125, 0.055, 0.17], [1.49, 0.0, 0.0, 0.17],
    ];
    pub const BADGE: &[Ring] = &[
        [1.27, 0.0, 0.0, -0.12], [1.27, 0.06, 0.018, -0.12], [1.28, 0.068, 0.024, -0.12],
        [1.345, 0.068, 0.024, -0.12], [1.355, 0.06, 0.018, -0.12], [1.355, 0.0, 0.0, -0.12],
    ];
    pub const ARM: &[Ring] = &[
        [0.9, 0.033, 0.035, 0.0], [1.0, 0.04, 0.042, 0.0], [1.09, 0.047, 0.049, 0.0],
        [1.13, 0.046, 0.047, 0.0], [1.17, 0.046, 0.047, 0.0], [1.21, 0.048, 0.05, 0.0],
        [1.3, 0.053, 0.057, 0.0], [1.39, 0.06, 0.063, 0.0], [1.45, 0.06, 0.062, 0.0],
        [1.485, 0.04, 0.043, 0.0], [1.498, 0.0, 0.0, 0.0],
    ];
    pub const GLOVE: &[Ring] = &[
        [0.715, 0.0, 0.0, 0.0], [0.73, 0.013, 0.034, 0.0], [0.79, 0.02, 0.045, 0.0],
        [0.85, 0.022, 0.045, 0.0], [0.89, 0.028, 0.034, 0.0], [0.93, 0.04, 0.042, 0.0],
        [0.935, 0.03, 0.03, 0.0],
    ];
    pub const THUMB: &[Ring] = &[
        [0.785, 0.0, 0.0, -0.07], [0.8, 0.012, 0.013, -0.066], [0.84, 0.016, 0.018, -0.048],
        [0.885, 0.012, 0.014, -0.02],
    ];
    pub const LEG: &[Ring] = &[
        [0.18, 0.043, 0.046, 0.0], [0.27, 0.049, 0.054, 0.004], [0.38, 0.059, 0.067, 0.008],
        [0.45, 0.057, 0.062, 0.003], [0.49, 0.057, 0.06, 0.0], [0.53, 0.059, 0.062, 0.0],
        [0.58, 0.063, 0.067, 0.0], [0.72, 0.078, 0.085, 0.0], [0.86, 0.086, 0.095, 0.0],
        [0.95, 0.07, 0.085, 0.0], [0.99, 0.0, 0.0, 0.0],
    ];
    pub const BOOT: &[Ring] = &[
        [0.0, 0.0, 0.0, -0.055], [0.0, 0.052, 0.128, -0.055], [0.004, 0.057, 0.133, -0.055],
        [0.045, 0.056, 0.131, -0.055], [0.08, 0.051, 0.102, -0.032], [0.12, 0.05, 0.062, 0.0],
        [0.17, 0.051, 0.056, 0.0], [0.25, 0.056, 0.062, 0.003], [0.255, 0.04, 0.04, 0.003],
    ];
}

#[derive(Default)]
struct Lofts(Vec<(Material, Vec<Vertex>, Vec<[usize; 3]>)>);

impl Lofts {
    /// `joints` go from the bottom up, each with the height at which it alone holds the skin.
    fn add(
        &mut self,
        material: Material,
        x: f32,
        rings: &[Ring],
        power: f32,
        joints: &[(f32, usize)],
    ) {
        let at = self.0.iter().position(|part| part.0 == material).unwrap_or(self.0.len());
        self.0.extend((at == self.0.len()).then(|| (material, Vec::new(), Vec::new())));
        let (_, vertices, triangles) = &mut self.0[at];
        let first = vertices.len();
        let squared = |value: f32| libm::powf(value.abs(), 2.0 / power).copysign(value);
        for (row, &[y, width, depth, back]) in rings.iter().enumerate() {
            for side in 0..SIDES_OF_A_RING {
                let (sin, cos) = libm::sincosf(TAU * side as f32 / SIDES_OF_A_RING as f32);
                let position = vec3(x + width * squared(sin), y, back + depth * squared(cos));
                vertices.push(Vertex { position, normal: Vec3::ZERO, weights: weights(joints, y) });
                if row > 0 {
                    let [a, b] = [side, (side + 1) % SIDES_OF_A_RING]
                        .map(|it| first + row * SIDES_OF_A_RING + it);
                    let [c, d] = [a, b].map(|corner| corner - SIDES_OF_A_RING);
                    triangles.extend([[c, d, b], [c, b, a]]);
                }
            }
        }
    }

    fn ball(&mut self, material: Material, center: Vec3, radii: Vec3, joint: usize) {
        let ring = |row: u8| {
            let (sin, cos) = libm::sincosf(PI * f32::from(row) / 14.0);
            [center.y - radii.y * cos, radii.x * sin, radii.z * sin, center.z]
        };
        self.add(
            material,
            center.x,
            &(0..=14).map(ring).collect::<Vec<_>>(),
            ROUND,
            &[(0.0, joint)],
        );
    }

    fn limbs(&mut self, Side { sign, arm, leg, .. }: Side) {
        let ([shoulder, elbow, wrist], [hip, knee, ankle]) = (arm, leg);
        let sleeve = [(1.0, elbow + 1), (1.11, elbow), (1.19, shoulder + 1), (1.4, shoulder)];
        self.add(Suit, 0.205 * sign, rings::ARM, ROUND, &sleeve);
        self.add(Trim, 0.205 * sign, rings::GLOVE, SOFT, &[(0.87, wrist), (0.93, elbow + 1)]);
        self.add(Trim, 0.2 * sign, rings::THUMB, ROUND, &[(0.0, wrist)]);
        self.ball(Trim, vec3(0.205 * sign, 1.14, 0.014), vec3(0.042, 0.05, 0.042), elbow);
        let trousers = [(0.3, knee + 1), (0.46, knee), (0.56, hip + 1), (0.86, hip)];
        self.add(Suit, 0.095 * sign, rings::LEG, ROUND, &trousers);
        self.ball(Trim, vec3(0.095 * sign, 0.5, -0.022), vec3(0.05, 0.062, 0.05), knee);
        self.add(Boots, 0.095 * sign, rings::BOOT, 2.8, &[(0.09, ankle), (0.17, knee + 1)]);
        self.ball(Eyes, vec3(0.033 * sign, 1.69, -0.092), vec3(0.013, 0.009, 0.01), HEAD);
    }
}

fn weights(joints: &[(f32, usize)], y: f32) -> Vec<(usize, f32)> {
    let above = joints.partition_point(|joint| joint.0 <= y);
    let (low, high) = (joints[above.saturating_sub(1)], joints[above.min(joints.len() - 1)]);
    let share = if high.0 > low.0 { (y - low.0) / (high.0 - low.0) } else { 0.0 };
    [(low.1, 1.0 - share), (high.1, share)].into_iter().filter(|it| it.1 > 0.0).collect()
}

pub(super) fn parts(skeleton: &Skeleton) -> Vec<Arc<Part>> {
    let (mut lofts, trunk) = (Lofts::default(), [(1.0, PELVIS), (1.14, SPINE), (1.28, CHEST)]);
    lofts.add(Suit, 0.0, rings::TORSO, SOFT, &trunk);
    lofts.add(Trim, 0.0, rings::BELT, SOFT, &trunk);
    lofts.add(Trim, 0.0, rings::NECK, ROUND, &[(1.48, CHEST), (1.55, NECK), (1.62, HEAD)]);
    lofts.add(Pack, 0.0, rings::PACK, BOXY, &[(0.0, CHEST)]);
    lofts.add(Badge, 0.0, rings::BADGE, BOXY, &[(0.0, CHEST)]);
    lofts.ball(Helmet, vec3(0.0, 1.665, -0.005), vec3(0.118, 0.135, 0.13), HEAD);
    lofts.ball(Visor, vec3(0.0, 1.665, -0.066), vec3(0.1, 0.078, 0.086), HEAD);
    lofts.ball(Face, vec3(0.0, 1.675, -0.01), vec3(0.08, 0.113, 0.094), HEAD);
    lofts.ball(Face, vec3(0.0, 1.662, -0.1), vec3(0.012, 0.022, 0.016), HEAD);
    lofts.ball(Hair, vec3(0.0, 1.706, 0.014), vec3(0.092, 0.096, 0.1), HEAD);
    SIDES.into_iter().for_each(|side| lofts.limbs(side));

    let rest = skeleton.world(&skeleton.rest(), Transform::IDENTITY);
    let binds = rest.iter().map(|joint| Affine3A::from_translation(-joint.position)).enumerate();
    let part = |(material, vertices, triangles)| {
        Arc::new(Part::new(material, vertices, triangles, binds.clone().collect()))
    };
    lofts.0.into_iter().map(part).collect()
}
