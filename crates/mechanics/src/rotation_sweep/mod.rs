//! Collision for a capsule that turns, which a translation sweep cannot see.
//!
//! The turn is split into steps and the capsule into spheres. Each sphere is cast in a straight
//! line from one step's pose to the next, which makes a rotation out of small translations.

mod reference;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::Observer;
use crate::collision::{Capsule, Collision, Filter, Hit};
use crate::math::{across, turn_about};
use crate::slide::GRAZING;
pub use reference::Reference;

/// With automatic counts, each of the two errors may use this much of the skin. The spheres are
/// cast half a skin fatter than the capsule, so together they still leave it clear.
const ERROR_IN_SKINS: f32 = 0.2;
const MAX_COUNT: f32 = 256.0;

/// How a turn is checked against the level.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "RotationSweepParams")]
#[non_exhaustive]
pub struct Params {
    /// Check turns against the level. Off, a capsule that turns on the spot passes through it.
    #[default = true]
    pub enabled: bool,
    /// Where the numbers of steps and spheres come from.
    pub counts: Counts,
    /// Straight steps in one tick's turn. Too few cut the corner of the arc.
    #[default = 4]
    #[schemars(range(min = 1, max = 32), extend("only_with" = {"counts": ["manual"]}))]
    pub steps: u32,
    /// Spheres along the capsule. Too few leave gaps that a spike can enter.
    #[default = 3]
    #[schemars(range(min = 2, max = 32), extend("only_with" = {"counts": ["manual"]}))]
    pub spheres: u32,
    /// Speed away from a surface that stops a turn in flight. Too little leaves the body jammed
    /// against it; too much kicks it across the room.
    #[default = 0.5]
    #[schemars(range(min = 0.0, max = 3.0), extend("unit" = "m/s"))]
    pub push_speed: f32,
}

/// Where the numbers of steps and spheres come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Counts {
    /// As many as keep both errors inside the skin.
    #[default]
    Automatic,
    /// The `steps` and `spheres` parameters.
    Manual,
}

/// A capsule turning about an axis through a pivot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// Before the turn.
    pub capsule: Capsule,
    /// The point that stays put.
    pub pivot: Vec3,
    /// A unit vector.
    pub axis: Vec3,
    /// In radians, and not negative.
    pub angle: f32,
}

/// The outcome of a sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swept {
    /// The turn that was asked for.
    pub wanted: Turn,
    /// How much of its angle is free.
    pub angle: f32,
    /// What stopped it short.
    pub hit: Option<Hit>,
    /// How many steps it was split into; 0 if it was not checked.
    pub steps: u32,
    /// How many spheres stood in for the capsule.
    pub spheres: u32,
}

/// What a sweep does, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The counts are chosen.
    #[non_exhaustive]
    Planned {
        /// The turn.
        turn: Turn,
        /// How many steps it is split into; 0 if the sweep is off.
        steps: u32,
        /// How many spheres stand in for the capsule.
        spheres: u32,
        /// How deep the notch between two spheres is.
        gap_error: f32,
        /// How far inside its arc a straight step passes.
        arc_error: f32,
    },
    /// A step begins. Its casts follow.
    #[non_exhaustive]
    Step {
        /// The pose that it aims for.
        to: Capsule,
    },
    /// One sphere's cast.
    #[non_exhaustive]
    Cast {
        /// The sphere's centre at the start of the step.
        from: Vec3,
        /// Its centre at the end of the step.
        to: Vec3,
        /// Its radius, with half a skin.
        radius: f32,
        /// What it met, and the share of the step that is free before that.
        hit: Option<(Hit, f32)>,
    },
    /// The sweep is over.
    Finished(Swept),
}

impl Turn {
    /// The capsule after `angle` of the turn.
    pub fn capsule_at(&self, angle: f32) -> Capsule {
        let rotation = turn_about(self.axis, angle);
        let turned = |end: Vec3| end + (rotation * (end - self.pivot) - (end - self.pivot));
        Capsule { a: turned(self.capsule.a), b: turned(self.capsule.b), ..self.capsule }
    }

    /// The radius of the widest arc that any point of the capsule's axis follows.
    fn arm(&self) -> f32 {
        let arm = |end: Vec3| across(end - self.pivot, self.axis).length();
        arm(self.capsule.a).max(arm(self.capsule.b))
    }

    /// Finds how much of the turn can be made while staying `skin` from the level.
    pub fn sweep<W: Collision + ?Sized, E: From<Event>>(
        self,
        params: &Params,
        skin: f32,
        world: &W,
        observer: &mut impl Observer<E>,
    ) -> Swept {
        let radius = self.capsule.radius + 0.5 * skin;
        let (steps, spheres) = self.counts(params, skin, radius);
        observer.observe(|| {
            let spacing = self.capsule.a.distance(self.capsule.b) / (spheres - 1) as f32;
            let gap_error = radius - (radius * radius - 0.25 * spacing * spacing).max(0.0).sqrt();
            let arc_error = self.arm() * (1.0 - libm::cosf(0.5 * self.angle / steps.max(1) as f32));
            Event::Planned { turn: self, steps, spheres, gap_error, arc_error }.into()
        });

        let mut swept = Swept { wanted: self, angle: self.angle, hit: None, steps, spheres };
        let angle_at = |step: f32| self.angle * step / steps as f32;
        for step in (0..steps).map(|step| step as f32) {
            let (start, end) =
                (self.capsule_at(angle_at(step)), self.capsule_at(angle_at(step + 1.0)));
            observer.observe(|| Event::Step { to: end }.into());
            let hits = (0..spheres).filter_map(|sphere| {
                let along = sphere as f32 / (spheres - 1) as f32;
                let (from, to) = (start.a.lerp(start.b, along), end.a.lerp(end.b, along));
                let hit = cast(Capsule::sphere(from, radius), to - from, 0.5 * skin, world);
                observer.observe(|| Event::Cast { from, to, radius, hit }.into());
                hit
            });
            if let Some((hit, free)) = hits.min_by(|a, b| a.1.total_cmp(&b.1)) {
                (swept.angle, swept.hit) = (angle_at(step + free), Some(hit));
                break;
            }
        }
        observer.observe(|| Event::Finished(swept).into());
        swept
    }

    fn counts(&self, params: &Params, skin: f32, radius: f32) -> (u32, u32) {
        let (steps, spheres) = match params.counts {
            Counts::Manual => (params.steps.max(1), params.spheres.max(2)),
            Counts::Automatic => {
                // A chord of a circle of radius r dips `error` below it when it is this long.
                let error = ERROR_IN_SKINS * skin;
                let chord = |r: f32| 2.0 * (error * (2.0 * r - error).max(error)).sqrt();
                let count =
                    |length: f32, each: f32| (length / each).ceil().clamp(1.0, MAX_COUNT) as u32;
                let gaps = count(self.capsule.a.distance(self.capsule.b), chord(radius));
                (count(self.angle * self.arm(), chord(self.arm())).max(1), gaps.max(1) + 1)
            }
        };
        (if params.enabled { steps } else { 0 }, spheres)
    }
}

/// The hit, and the share of `motion` that leaves the sphere `margin` short of it.
fn cast<W: Collision + ?Sized>(
    sphere: Capsule,
    motion: Vec3,
    margin: f32,
    world: &W,
) -> Option<(Hit, f32)> {
    let length = motion.length();
    // Less than this is rounding: the sphere is on the axis of the turn.
    let direction = (length > 1e-5).then(|| motion / length)?;
    let hit = world.sweep(sphere, direction, length + margin / GRAZING, Filter::All)?;
    let free = hit.distance - margin / (-direction.dot(hit.normal)).max(GRAZING);
    (free < length).then_some((hit, free.max(0.0) / length))
}
