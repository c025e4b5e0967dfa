//! A plait that lies over the mannequin's right shoulder.

use glam::{Vec3, vec3};
use quarterstep_mechanics::collision::Capsule;
use quarterstep_mechanics::locomotion::Mode;
use quarterstep_mechanics::skeleton::Transform;

use super::{State, Wearer};
use quarterstep_sdk::character::mannequin::{CHEST, HEAD, NECK, SIDES, carried};

/// Where it lies at rest, from the scalp down. There is a point between each two, as well.
const GUIDE: [Vec3; 8] = [
    vec3(0.068, 1.655, 0.075),
    vec3(0.112, 1.605, 0.05),
    vec3(0.125, 1.555, 0.005),
    vec3(0.125, 1.525, -0.06),
    vec3(0.12, 1.47, -0.12),
    vec3(0.11, 1.4, -0.155),
    vec3(0.1, 1.33, -0.162),
    vec3(0.095, 1.26, -0.16),
];
/// Capsules that wrap the upper body: the joint of each, the ends of its axis, and its radius.
const BODY: [(usize, Vec3, Vec3, f32); 6] = [
    (HEAD, vec3(0.0, 1.645, -0.008), vec3(0.0, 1.7, 0.005), 0.092),
    (NECK, vec3(0.0, 1.5, 0.003), vec3(0.0, 1.6, 0.0), 0.056),
    (CHEST, vec3(-0.115, 1.405, 0.0), vec3(0.115, 1.405, 0.0), 0.105),
    (CHEST, vec3(0.065, 1.15, 0.0), vec3(0.07, 1.36, -0.008), 0.124),
    (CHEST, vec3(-0.035, 1.15, 0.0), vec3(-0.03, 1.36, -0.008), 0.124),
    (SIDES[1].arm[0], vec3(0.205, 1.44, 0.0), vec3(0.205, 1.17, 0.0), 0.064),
];

pub(super) fn body(world: &[Transform]) -> [Capsule; 6] {
    BODY.map(|(joint, a, b, radius)| {
        let [a, b] = [a, b].map(|end| carried(world, joint, end));
        Capsule { a, b, radius: radius * world[joint].scale.x }
    })
}

impl State {
    pub(super) fn swing_hair(&mut self, wearer: &Wearer, world: &[Transform], dt: f32) {
        let state = wearer.character;
        // Only its top follows the head, or a glance would drag it off the shoulder.
        let place = |point: usize| {
            let rest = GUIDE[point / 2].midpoint(GUIDE[point.div_ceil(2)]);
            let [head, chest] = [HEAD, CHEST].map(|joint| carried(world, joint, rest));
            head.lerp(chest, (point as f32 / 5.0).min(1.0))
        };
        let guide: Vec<_> = (0..2 * GUIDE.len() - 1).map(place).collect();
        let gravity =
            if state.mode == Mode::Walk { wearer.params.character.walk.gravity } else { 0.0 };
        self.hair.step(&wearer.params.hair, &guide, &body(world), -state.up() * gravity, dt);
    }
}
