//! A suited figure that shows where a character faces and how it moves.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};
use quarterstep_mechanics::collision::Pose;
use quarterstep_mechanics::math::{across, turn_by};
use smart_default::SmartDefault;

use crate::Layer;
use crate::explain::{Emphasis, Explanation, Shape, Tone};

pub(super) const LAYER: Layer = Layer::shown(
    "figure",
    "Figure",
    Tone::White,
    "The character. The visor is its front. It plays no part in collision.",
);

/// The height that the measurements below are for.
const HEIGHT: f32 = 1.8;

#[derive(SmartDefault)]
pub(super) struct Figure {
    /// Its feet, and which way it stands.
    pub pose: Pose,
    #[default(HEIGHT)]
    pub height: f32,
    /// How far through its cycle of two steps the walk is.
    pub phase: f32,
    /// Where it walks, right and forward, as a share of a full stride.
    pub stride: Vec2,
    /// From 0 to 1: how far it crouches, and how much it floats.
    pub crouch: f32,
    pub afloat: f32,
    /// How far up it looks, in radians.
    pub nod: f32,
    /// Where its right hand points a tool, in its own frame.
    pub aim: Option<Vec3>,
    #[default(Tone::White)]
    pub suit: Tone,
    #[default(Tone::Grey)]
    pub boots: Tone,
}

impl Figure {
    pub fn draw(&self, out: &mut Explanation) {
        let sink = Vec3::NEG_Y * 0.28 * self.crouch;
        self.trunk(sink, out);
        for side in [-1.0, 1.0] {
            self.limbs(side, sink, out);
        }
    }

    fn limb(&self, tone: Tone, [a, b]: [Vec3; 2], radius: f32, out: &mut Explanation) {
        let scale = self.height / HEIGHT;
        let [a, b] = [a, b].map(|end| self.pose.world_from_body(end * scale));
        out.draw(LAYER.name, tone, Emphasis::Normal, Shape::Limb(a, b, radius * scale));
    }

    fn block(&self, tone: Tone, center: Vec3, half: Vec3, out: &mut Explanation) {
        let scale = self.height / HEIGHT;
        let block = Shape::Block(
            self.pose.world_from_body(center * scale),
            self.pose.rotation,
            half * scale,
        );
        out.draw(LAYER.name, tone, Emphasis::Normal, block);
    }

    fn trunk(&self, sink: Vec3, out: &mut Explanation) {
        let at = |x, y, z| vec3(x, y, z) + sink;
        self.limb(self.suit, [at(0.0, 1.0, 0.0), at(0.0, 1.3, 0.0)], 0.17, out);
        self.limb(self.suit, [at(-0.15, 1.38, 0.0), at(0.15, 1.38, 0.0)], 0.1, out);
        self.block(Tone::Orange, at(0.0, 1.27, -0.16), vec3(0.075, 0.05, 0.03), out);
        self.block(Tone::Grey, at(0.0, 1.22, 0.21), vec3(0.15, 0.21, 0.08), out);

        let (head, nod) = (at(0.0, 1.635, 0.0), turn_by(Vec3::X * 0.5 * self.nod));
        self.limb(Tone::White, [head; 2], 0.158, out);
        self.limb(Tone::Dark, [-0.035, 0.035].map(|x| head + nod * vec3(x, 0.0, -0.085)), 0.1, out);
    }

    fn limbs(&self, side: f32, sink: Vec3, out: &mut Explanation) {
        let (swing, lift) = libm::sincosf(TAU * self.phase);
        let reach = vec3(0.15 * self.stride.x, 0.0, -0.29 * self.stride.y) * swing * side;
        let raised = 0.13 * (lift * side).max(0.0) * self.stride.length_squared()
            + self.afloat * (0.08 + 0.04 * side);

        let hip = vec3(0.09 * side, 0.9, 0.0) + sink;
        let ankle = vec3(0.12 * side, 0.13 + raised, 0.1 * self.afloat) + reach;
        let knee = hip.midpoint(ankle) + Vec3::NEG_Z * (0.03 + raised - sink.y);
        self.limb(self.suit, [hip, knee], 0.09, out);
        self.limb(self.suit, [knee, ankle], 0.072, out);
        self.block(self.boots, ankle + vec3(0.0, -0.07, -0.045), vec3(0.07, 0.06, 0.14), out);

        let shoulder = vec3(0.23 * side, 1.38, 0.0) + sink;
        let swinging = vec3(0.06 * side, -0.48, -0.07 - 0.7 * reach.z);
        let mut hand = shoulder + swinging.lerp(vec3(0.1 * side, -0.3, -0.3), self.afloat);
        if let Some(aim) = self.aim.filter(|_| side > 0.0) {
            hand = vec3(0.0, 1.4, 0.0) + aim * 0.42;
            self.limb(Tone::Orange, [hand, hand + aim * 0.18], 0.035, out);
        }
        let bend = across(vec3(0.03 * side, -0.04, 0.06), (hand - shoulder).normalize_or_zero());
        let elbow = shoulder.midpoint(hand) + bend;
        self.limb(self.suit, [shoulder, elbow], 0.062, out);
        self.limb(self.suit, [elbow, hand], 0.054, out);
        self.limb(Tone::Grey, [hand; 2], 0.062, out);
    }
}
