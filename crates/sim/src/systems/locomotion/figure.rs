//! A suited figure that shows where the character faces and how it moves.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, vec3};
use quarterstep_mechanics::locomotion::{Mode, State};
use quarterstep_mechanics::math::{across, turn_by};

use super::layers::{CAPSULE, FIGURE, LOOK};
use super::{Locomotion, Params};
use crate::explain::{Emphasis, Explanation, Shape, Subject, Tone};

/// The height that the measurements below are for.
const HEIGHT: f32 = 1.8;

/// Where the figure is. It leans about the pivot, and the capsule does not.
pub(super) struct Placement {
    feet: Vec3,
    rotation: Quat,
}

impl Placement {
    pub fn of(state: &State, params: &Params) -> Self {
        let lean = state.gait.lean * 1_f32.to_radians();
        let rotation = state.rotation * turn_by(vec3(-lean.y, 0.0, -lean.x));
        let pivot = Vec3::Y * 0.5 * params.character.capsule.height * state.pivot;
        Self { feet: state.feet + state.rotation * pivot - rotation * pivot, rotation }
    }

    pub fn world_from_body(&self, point: Vec3) -> Vec3 {
        self.feet + self.rotation * point
    }
}

pub(super) fn draw(system: &Locomotion, params: &Params, out: &mut Explanation) {
    let state = &system.state.character;
    let capsule = state.capsule(&params.character.capsule);
    let height = capsule.a.distance(capsule.b) + 2.0 * capsule.radius;
    let center = capsule.a.midpoint(capsule.b);
    out.subject =
        Subject { center, rotation: state.rotation, radius: height * 0.5, base: state.feet };
    out.draw(
        CAPSULE,
        Tone::Blue,
        Emphasis::Normal,
        Shape::Capsule(capsule.a, capsule.b, capsule.radius),
    );

    let (placement, scale) = (Placement::of(state, params), height / HEIGHT);
    if state.look != Vec2::ZERO && state.mode != Mode::Blowtorch {
        let eyes = placement.world_from_body(Vec3::Y * 1.63 * scale);
        out.draw(
            LOOK,
            Tone::White,
            Emphasis::Normal,
            Shape::Arrow(eyes, state.look_direction() * 1.4),
        );
        out.draw(
            LOOK,
            Tone::White,
            Emphasis::Normal,
            Shape::Label(eyes + state.look_direction() * 1.4, "look".into()),
        );
    }
    let mut figure = Figure { placement, scale, out };
    let crouch = 0.28
        * state.transition.map_or(0.0, |transition| {
            let is_launch = transition.landing.is_none();
            if is_launch { libm::sinf(PI * transition.progress * transition.progress) } else { 0.0 }
        });
    figure.trunk(state, Vec3::NEG_Y * crouch);
    for side in [-1.0, 1.0] {
        figure.limbs(state, side, Vec3::NEG_Y * crouch);
    }
}

struct Figure<'a> {
    placement: Placement,
    scale: f32,
    out: &'a mut Explanation,
}

impl Figure<'_> {
    fn limb(&mut self, tone: Tone, a: Vec3, b: Vec3, radius: f32) {
        let [a, b] = [a, b].map(|end| self.placement.world_from_body(end * self.scale));
        self.out.draw(FIGURE, tone, Emphasis::Normal, Shape::Limb(a, b, radius * self.scale));
    }

    fn block(&mut self, tone: Tone, center: Vec3, half: Vec3) {
        let center = self.placement.world_from_body(center * self.scale);
        self.out.draw(
            FIGURE,
            tone,
            Emphasis::Normal,
            Shape::Block(center, self.placement.rotation, half * self.scale),
        );
    }

    fn trunk(&mut self, state: &State, sink: Vec3) {
        let at = |x, y, z| vec3(x, y, z) + sink;
        self.limb(Tone::White, at(0.0, 1.0, 0.0), at(0.0, 1.3, 0.0), 0.17);
        self.limb(Tone::White, at(-0.15, 1.38, 0.0), at(0.15, 1.38, 0.0), 0.1);
        self.block(Tone::Orange, at(0.0, 1.27, -0.16), vec3(0.075, 0.05, 0.03));
        self.block(Tone::Grey, at(0.0, 1.22, 0.21), vec3(0.15, 0.21, 0.08));

        let (head, nod) = (at(0.0, 1.635, 0.0), turn_by(Vec3::X * 0.5 * state.look.y));
        self.limb(Tone::White, head, head, 0.158);
        self.limb(
            Tone::Dark,
            head + nod * vec3(-0.035, 0.0, -0.085),
            head + nod * vec3(0.035, 0.0, -0.085),
            0.1,
        );
    }

    /// The legs follow the animation and not the ground, so they can be seen to walk on the spot.
    fn limbs(&mut self, state: &State, side: f32, sink: Vec3) {
        let (gait, afloat) =
            (&state.gait, if state.mode == Mode::ZeroG { state.pivot } else { 0.0 });
        let stride = vec3(0.15 * gait.stride.x, 0.0, -0.29 * gait.stride.y) * gait.rate.sqrt();
        let (swing, lift) = libm::sincosf(TAU * gait.phase);
        let reach = stride * swing * side;
        let raised = 0.13 * (lift * side).max(0.0) * gait.stride.length() * gait.rate
            + afloat * (0.08 + 0.04 * side);

        let (hip, ankle) = (
            vec3(0.09 * side, 0.9, 0.0) + sink,
            vec3(0.12 * side, 0.13 + raised, 0.1 * afloat) + reach,
        );
        let knee = hip.midpoint(ankle) + Vec3::NEG_Z * (0.03 + raised - sink.y);
        self.limb(Tone::White, hip, knee, 0.09);
        self.limb(Tone::White, knee, ankle, 0.072);
        let is_magnetic = matches!(state.mode, Mode::Magboots | Mode::Blowtorch);
        let boot = ankle + vec3(0.0, -0.07, -0.045);
        self.block(if is_magnetic { Tone::Blue } else { Tone::Grey }, boot, vec3(0.07, 0.06, 0.14));

        let shoulder = vec3(0.23 * side, 1.38, 0.0) + sink;
        let mut hand = shoulder
            + vec3(0.06 * side, -0.48, -0.07 - 0.7 * reach.z)
                .lerp(vec3(0.1 * side, -0.3, -0.3), afloat);
        if state.mode == Mode::Blowtorch && side > 0.0 {
            let aim = state.rotation.conjugate() * state.look_direction();
            hand = vec3(0.0, 1.4, 0.0) + aim * 0.42;
            self.limb(Tone::Orange, hand, hand + aim * 0.18, 0.035);
        }
        let elbow = shoulder.midpoint(hand)
            + across(vec3(0.03 * side, -0.04, 0.06), (hand - shoulder).normalize_or_zero());
        self.limb(Tone::White, shoulder, elbow, 0.062);
        self.limb(Tone::White, elbow, hand, 0.054);
        self.limb(Tone::Grey, hand, hand, 0.062);
    }
}
