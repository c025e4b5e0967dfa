//! A suited figure that shows where the character faces and how it moves.

use glam::{Vec3, vec3};
use quarterstep_mechanics::locomotion::{Mode, Params, State};

use super::layers::{CAPSULE, FIGURE};
use crate::explain::{Emphasis, Explanation, Shape, Subject, Tone};

/// The height that the measurements below are for.
const HEIGHT: f32 = 1.8;
/// Metres walked in one cycle of two steps.
const STRIDE: f32 = 1.9;

pub(super) fn draw(state: &State, params: &Params, out: &mut Explanation) {
    let capsule = state.capsule(&params.capsule);
    let height = capsule.a.distance(capsule.b) + 2.0 * capsule.radius;
    let (center, rotation) = (capsule.a.midpoint(capsule.b), state.rotation);
    out.subject = Subject { center, rotation, radius: height * 0.5, base: state.feet };
    out.draw(
        CAPSULE,
        Tone::Blue,
        Emphasis::Normal,
        Shape::Capsule(capsule.a, capsule.b, capsule.radius),
    );

    let scale = height / HEIGHT;
    let place = |point: Vec3| state.feet + rotation * point * scale;
    let limb = |a, b, radius: f32| Shape::Limb(place(a), place(b), radius * scale);
    let block = |center, half: Vec3| Shape::Block(place(center), rotation, half * scale);
    let mut add = |tone, shape| out.draw(FIGURE, tone, Emphasis::Normal, shape);

    add(Tone::White, limb(vec3(0.0, 1.0, 0.0), vec3(0.0, 1.3, 0.0), 0.17));
    add(Tone::White, limb(vec3(-0.15, 1.38, 0.0), vec3(0.15, 1.38, 0.0), 0.1));
    add(Tone::White, limb(vec3(0.0, 1.63, 0.0), vec3(0.0, 1.64, 0.0), 0.155));
    add(Tone::Dark, limb(vec3(-0.035, 1.635, -0.085), vec3(0.035, 1.635, -0.085), 0.1));
    add(Tone::Orange, block(vec3(0.0, 1.27, -0.16), vec3(0.075, 0.05, 0.03)));
    add(Tone::Grey, block(vec3(0.0, 1.22, 0.21), vec3(0.15, 0.21, 0.08)));

    // The legs swing along the way the body travels, which in a strafe is not the way it faces.
    let walking = if state.floor.is_some() {
        (rotation.conjugate() * state.velocity).with_y(0.0)
    } else {
        Vec3::ZERO
    };
    let travel = (walking / 2.5).clamp_length_max(1.0);
    let (swing, lift) =
        libm::sincosf(std::f32::consts::TAU * (state.distance_walked / (STRIDE * scale)).fract());
    let boot_tone = if state.mode == Mode::Magboots { Tone::Blue } else { Tone::Grey };
    for side in [-1.0, 1.0] {
        let reach = travel * vec3(0.15, 0.0, 0.29) * swing * side;
        let raised = 0.13 * (lift * side).max(0.0) * travel.length();
        let (hip, ankle) =
            (vec3(0.09 * side, 0.9, 0.0), vec3(0.12 * side, 0.13 + raised, 0.0) + reach);
        let knee = hip.midpoint(ankle) + vec3(0.0, 0.0, -0.03 - raised);
        add(Tone::White, limb(hip, knee, 0.09));
        add(Tone::White, limb(knee, ankle, 0.072));
        add(boot_tone, block(ankle + vec3(0.0, -0.07, -0.045), vec3(0.07, 0.06, 0.14)));

        let (shoulder, hand) =
            (vec3(0.23 * side, 1.38, 0.0), vec3(0.29 * side, 0.9, -0.07 - 0.7 * reach.z));
        let elbow = shoulder.midpoint(hand) + vec3(0.02 * side, -0.01, 0.06);
        add(Tone::White, limb(shoulder, elbow, 0.062));
        add(Tone::White, limb(elbow, hand, 0.054));
        add(Tone::Grey, limb(hand, hand, 0.062));
    }
}
