//! Goals that carry a walk made for flat ground onto steps, slopes, walls and ceilings.

mod foot;
mod pelvis;
mod probe;
mod swing;

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::Goal;
use crate::Observer;
use crate::collision::{BodyId, Collision, Hit};
use crate::math::{easing, project_on_plane};
use foot::{Body, Foot};
use pelvis::Carriage;
use probe::Probe;

/// A leg is never asked to be straighter than this share of its length.
const STRAIGHTEST: f32 = 0.998;
/// Time for half of a change of the character's velocity to be believed. One step's jolt is not.
const VELOCITY_HALF_LIFE: f32 = 0.1;
/// The least cosine between up and a sole's normal.
const MOST_TILTED: f32 = 0.5;

/// Putting the feet on the ground.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Params {
    /// How much of the correction is made. At 0 the feet walk on the capsule's flat floor.
    #[default = 1.0]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub weight: f32,
    /// How far above and below the capsule's floor a foot looks. Too much steps onto tables.
    #[default = 0.5]
    #[schemars(range(min = 0.05, max = 1.0), extend("unit" = "m"))]
    pub reach: f32,
    /// The most that the pelvis sinks for the lower foot. Too little leaves it dangling.
    #[default = 0.45]
    #[schemars(range(min = 0.0, max = 0.7), extend("unit" = "m"))]
    pub max_drop: f32,
    /// Time for the pelvis to sink by half of what is wanted. Too little jolts on stairs; too much
    /// crouches.
    #[default = 0.06]
    #[schemars(range(min = 0.0, max = 0.5), extend("unit" = "s"))]
    pub half_life: f32,
    /// Lay the sole against the ground. Off, a toe or a heel digs into a slope.
    #[default = true]
    pub plant: bool,
    /// Raise the ankle on a slope, as far as the tilted sole needs. Off, the sole sinks in.
    #[default = true]
    pub slope_correction: bool,
    /// How far from the clip's place a foot is moved, to stay planted or to fit on a step. At 0 it
    /// slides whenever the clip and the capsule disagree. Too much stretches the legs.
    #[default = 0.25]
    #[schemars(range(min = 0.0, max = 0.6), extend("unit" = "m"))]
    pub hold: f32,
}

/// A leg as the animation has it, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    /// The first joint.
    pub hip: Vec3,
    /// The last.
    pub ankle: Vec3,
    /// How the foot is turned.
    pub rotation: Quat,
    /// From hip to ankle when it is straight.
    pub length: f32,
    /// From the sole up to the ankle.
    pub ankle_height: f32,
    /// The heel and the toe.
    pub ends: [Vec3; 2],
}

/// What the animation is doing with a foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Phase {
    /// It is not walking. The foot follows the clip.
    #[default]
    Standing,
    /// It is down, in a walk, so it is held still.
    Planted,
    /// It is on its way to be put down.
    Swinging(Footfall),
}

/// Where the animation will next put a foot down, if the character stays where it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footfall {
    /// The ankle.
    pub ankle: Vec3,
    /// The heel and the toe, once the sole is flat.
    pub ends: [Vec3; 2],
    /// How long that is after the start of this tick.
    pub seconds: f32,
}

impl Footfall {
    /// Takes its fields.
    pub fn new(ankle: Vec3, ends: [Vec3; 2], seconds: f32) -> Self {
        Self { ankle, ends, seconds: seconds.max(1e-6) }
    }

    fn moved(self, offset: Vec3) -> Self {
        Self { ankle: self.ankle + offset, ends: self.ends.map(|end| end + offset), ..self }
    }
}

/// The flat floor that the animation walks on, under the character's capsule.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floor {
    /// The point under the character.
    pub point: Vec3,
    /// Its normal.
    pub up: Vec3,
    /// What the character stands on, or `None` in the air.
    pub body: Option<BodyId>,
}

impl Floor {
    /// Takes its fields.
    pub fn new(point: Vec3, up: Vec3, body: Option<BodyId>) -> Self {
        Self { point, up, body }
    }

    fn height(self, point: Vec3) -> f32 {
        (point - self.point).dot(self.up)
    }

    fn project(self, point: Vec3) -> Vec3 {
        point - self.up * self.height(point)
    }
}

/// What is remembered from one tick to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Stance {
    /// How far the pelvis is to be lowered. It is negative while the pelvis trails a capsule that
    /// has stepped down.
    pub drop: f32,
    feet: Vec<Foot>,
    /// The floor's point, and whether the character stood on anything.
    base: Vec3,
    was_grounded: bool,
    /// The character's velocity over the ground, smoothed.
    velocity: Vec3,
    /// How fast the pelvis rose over the ground in the last tick.
    pelvis_speed: f32,
    /// From the floor's point to the middle of the lowered hips.
    hips: Vec3,
    /// What moved the hips in the last tick, besides the drop.
    carriage: Carriage,
    /// States that were saved in format 1 have this key. The feet find their ground again.
    #[serde(rename = "grounds", skip_serializing)]
    _grounds: Vec<Vec3>,
}

/// What placing the feet did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// A foot looked for the ground.
    #[non_exhaustive]
    Ray { leg: usize, from: Vec3, to: Vec3, hit: Option<Hit> },
    /// A foot's goal, and how far that is above and beside where the animation has it.
    #[non_exhaustive]
    Placed { leg: usize, ankle: Vec3, rise: f32, shift: Vec3, phase: Phase },
    /// The pelvis sank for the lowest foot.
    #[non_exhaustive]
    Lowered { wanted: f32, drop: f32 },
    /// Where a swinging foot's heel and toe are to land, and how far they were moved to fit there.
    #[non_exhaustive]
    Foothold { leg: usize, ends: [Vec3; 2], shift: Vec3 },
}

impl Stance {
    /// [`Self::step`], for a character on the static level whose feet are all
    /// [standing](Phase::Standing). `floor` is a point of the flat floor, and its normal.
    pub fn place<W: Collision + ?Sized>(
        &mut self,
        params: &Params,
        legs: &[Leg],
        (base, up): (Vec3, Vec3),
        world: &W,
        dt: f32,
        observer: &mut impl Observer<Event>,
    ) -> Vec<Goal> {
        let legs: Vec<_> = legs.iter().map(|&leg| (leg, Phase::Standing)).collect();
        self.step(params, &legs, Floor::new(base, up, Some(BodyId::LEVEL)), world, dt, observer)
    }

    /// A goal for each leg. Lower the pelvis by [`Self::drop`] before solving.
    pub fn step<W: Collision + ?Sized>(
        &mut self,
        params: &Params,
        legs: &[(Leg, Phase)],
        floor: Floor,
        world: &W,
        dt: f32,
        observer: &mut impl Observer<Event>,
    ) -> Vec<Goal> {
        // In the air, the pelvis's speed is measured from the character, and not from the ground.
        if self.was_grounded != floor.body.is_some() {
            self.pelvis_speed = 0.0;
        }
        let moved = self.follow(floor, world);
        self.velocity += (moved / dt - self.velocity) * easing(VELOCITY_HALF_LIFE, dt);

        // The clip and the turn of up move the hips on the body.
        let sum: Vec3 = legs.iter().map(|(leg, _)| leg.hip - floor.point).sum();
        let clip_hips = sum / legs.len().max(1) as f32;
        let mut carriage = Carriage { capsule: moved, sway: Vec3::ZERO };
        if !self.feet.is_empty() {
            carriage.sway = clip_hips - floor.up * self.drop - self.hips;
        }

        let body = Body { velocity: self.velocity, drop: self.drop };
        let mut goals = Vec::new();
        let mut wanted = 0.0_f32;
        let mut needed = f32::MIN;
        for (index, phased @ (leg, phase)) in legs.iter().enumerate() {
            let mut probe = Probe { world, floor, reach: params.reach, leg: index, observer };
            if index == self.feet.len() {
                self.feet.push(Foot::new(leg, &mut probe));
            } else if floor.body.is_some() {
                let sink = self.feet[index].step(phased, body, params, &mut probe, dt);
                wanted = wanted.max(sink * params.weight);
            } else {
                self.feet[index].let_go(leg, floor, params, dt);
            }

            let foot = self.feet[index];
            let goal = goal(leg, &foot, floor, params);
            let rise = (goal.position - leg.ankle).dot(floor.up);
            observer.observe(|| Event::Placed {
                leg: index,
                ankle: goal.position,
                rise,
                shift: foot.shift,
                phase: *phase,
            });
            goals.push(goal);

            // The pelvis goes down with a foot that is below the floor, and must let it be reached.
            let sole_height = rise + leg.lowest(floor).max(0.0);
            wanted = wanted.max(-sole_height * params.weight);
            let ankle = leg.ankle.lerp(goal.position, params.weight);
            needed = needed.max(drop_to_reach(leg, ankle, floor.up));
        }

        self.move_pelvis(params, wanted, needed, carriage, floor.up, dt);
        self.hips = clip_hips - floor.up * self.drop;
        observer.observe(|| Event::Lowered { wanted, drop: self.drop });
        goals
    }

    /// The character's velocity over the ground that it stands on, smoothed.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Lets the pelvis back up, for a tick in which the legs are not solved.
    pub fn release(&mut self, params: &Params, dt: f32) {
        let drop = self.drop * (1.0 - easing(params.half_life, dt));
        *self = Self::default();
        if drop.abs() > 1e-5 {
            self.drop = drop;
        }
    }

    /// Carries the feet with the ground or, in the air, with the character. Returns how far the
    /// character moved over the ground.
    fn follow<W: Collision + ?Sized>(&mut self, floor: Floor, world: &W) -> Vec3 {
        let stayed_down = self.was_grounded && floor.body.is_some();
        let ground = world.moving_bodies().iter().find(|motion| Some(motion.body) == floor.body);
        let last_base = self.base;
        let carry = |point: Vec3| {
            if !stayed_down {
                return point + (floor.point - last_base);
            }
            ground.map_or(point, |motion| point + motion.displacement(point))
        };
        for foot in &mut self.feet {
            foot.ground = carry(foot.ground);
            foot.ends = foot.ends.map(carry);
        }
        self.base = floor.point;
        self.was_grounded = floor.body.is_some();
        if stayed_down { floor.point - carry(last_base) } else { Vec3::ZERO }
    }
}

/// The clip's foot, moved from the flat floor onto the ground that `foot` has.
fn goal(leg: &Leg, foot: &Foot, floor: Floor, params: &Params) -> Goal {
    let lowest = leg.lowest(floor);
    let lift = lowest.max(0.0);
    let mut rise = floor.height(foot.ground) + (lift - lowest);

    // The foot tilts about the ground under the ankle, so it keeps its clearance.
    if params.plant && params.slope_correction {
        let above_sole = leg.ankle_height.max(floor.height(leg.ankle) - lift);
        rise += above_sole * (1.0 / foot.normal.dot(floor.up).max(MOST_TILTED) - 1.0);
    }
    let sole = leg.rotation.conjugate() * -floor.up;
    let normal = if params.plant { foot.normal } else { floor.up };
    let ankle = leg.ankle + foot.shift + floor.up * rise;
    Goal::at(ankle).weighted(params.weight).planted(sole, normal)
}

/// How far the hip must sink for the leg to reach `ankle`. It is negative if there is slack.
fn drop_to_reach(leg: &Leg, ankle: Vec3, up: Vec3) -> f32 {
    let to_hip = leg.hip - ankle;
    let longest = (STRAIGHTEST * leg.length).max(leg.hip.distance(leg.ankle));
    let spare = longest * longest - project_on_plane(to_hip, up).length_squared();
    to_hip.dot(up) - spare.max(0.0).sqrt()
}
