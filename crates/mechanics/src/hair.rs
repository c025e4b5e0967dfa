//! A strand of hair that swings, but stays near a guide curve and outside the body.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::collision::Capsule;
use crate::math::easing;

/// How a strand moves.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Params {
    /// How far the tip may stray from its place over the shoulder. Too much lets it slip behind.
    #[default = 0.12]
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "m"))]
    pub leash: f32,
    /// Pull back towards that place, for each metre away. Too much looks like wire.
    #[default = 12.0]
    #[schemars(range(min = 0.0, max = 100.0), extend("unit" = "1/s^2"))]
    pub stiffness: f32,
    /// Time for half of a swing to die away. Too little looks wet; too much flails.
    #[default = 0.15]
    #[schemars(range(min = 0.01, max = 2.0), extend("unit" = "s"))]
    pub half_life: f32,
    /// Keep it outside the head, the shoulders and the chest. Off, it clips.
    #[default = true]
    pub collide: bool,
    /// Half its thickness, which is how far from the body it is kept.
    #[default = 0.02]
    #[schemars(range(min = 0.005, max = 0.04), extend("unit" = "m"))]
    pub radius: f32,
    /// Passes over the lengths and the body. Too few stretches it.
    #[default = 4]
    #[schemars(range(min = 1, max = 16))]
    pub iterations: u32,
}

/// One point of a strand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Point {
    /// Where it is.
    pub position: Vec3,
    /// How it moves.
    pub velocity: Vec3,
    /// Its place on the guide.
    pub guide: Vec3,
    /// How far the leash pulled it in the last tick.
    #[serde(skip)]
    pub leashed: Vec3,
    /// How far the body pushed it.
    #[serde(skip)]
    pub pushed: Vec3,
}

/// Points from the scalp to the tip.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Strand {
    /// Its points.
    pub points: Vec<Point>,
}

impl Params {
    /// The leash of the point `index` of `count`, which grows from nothing at the scalp.
    pub fn leash_at(&self, index: usize, count: usize) -> f32 {
        self.leash * index as f32 / count.saturating_sub(1).max(1) as f32
    }
}

impl Strand {
    /// Advances by `dt` seconds. `guide` has a place for each point, and gives their spacing.
    pub fn step(
        &mut self,
        params: &Params,
        guide: &[Vec3],
        body: &[Capsule],
        gravity: Vec3,
        dt: f32,
    ) {
        if self.points.len() != guide.len() {
            let at_rest = |&guide| Point { position: guide, guide, ..Point::default() };
            self.points = guide.iter().map(at_rest).collect();
        }
        let before: Vec<_> = self.points.iter().map(|point| point.position).collect();
        let drag = easing(params.half_life, dt);
        for (point, &guide) in self.points.iter_mut().zip(guide) {
            // Drag is against the body and not the air, so that a steady run does not stream it.
            let carried = (guide - point.guide) / dt;
            point.velocity += (gravity + (point.guide - point.position) * params.stiffness) * dt;
            point.velocity += (carried - point.velocity) * drag;
            let position = point.position + point.velocity * dt;
            *point = Point { position, guide, ..Point::default() };
        }
        for _ in 0..params.iterations {
            (0..guide.len()).for_each(|index| self.constrain(index, params, body));
        }
        for (point, before) in self.points.iter_mut().zip(before) {
            point.velocity = (point.position - before) / dt;
        }
    }

    /// The body has the last word, so the strand may stretch a little but not clip.
    fn constrain(&mut self, index: usize, params: &Params, body: &[Capsule]) {
        let leash = params.leash_at(index, self.points.len());
        let (parent, point) = (self.points[index.saturating_sub(1)], &mut self.points[index]);
        let along = (point.position - parent.position).normalize_or_zero();
        let spaced = parent.position + along * point.guide.distance(parent.guide);
        point.position = point.guide + (spaced - point.guide).clamp_length_max(leash);
        point.leashed += if index > 0 { point.position - spaced } else { Vec3::ZERO };
        for capsule in body.iter().filter(|_| params.collide && index > 0) {
            let axis = capsule.b - capsule.a;
            let offset = point.position - capsule.a;
            let along = (offset.dot(axis) / axis.length_squared().max(1e-12)).clamp(0.0, 1.0);
            let away = offset - axis * along;
            let clear = capsule.radius + params.radius;
            if away.length_squared() < clear * clear {
                let push = away.normalize_or(Vec3::Y) * (clear - away.length());
                point.position += push;
                point.pushed += push;
            }
        }
    }
}
