//! Context steering: from a goal and what is around, to a heading and a speed.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::close_quarters::{CloseQuarters, Manoeuvre};
use super::traffic::Traffic;
use super::{Ball, Goal, Params, Source, Surroundings, braking};
use crate::collision::{Capsule, Collision, Filter, Hit};
use crate::math::{easing, least};

/// A slot this dangerous is masked even if it is the safest.
const HOPELESS: f32 = 0.97;
/// Even a goal straight behind a slot leaves it this much interest, so that there is a way out.
const BASE_INTEREST: f32 = 0.1;

/// One direction's values, in the order that the stages write them. All are from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Slot {
    /// How well it leads to the goal.
    pub interest: f32,
    /// Danger from the level: 1 at the body, and 0 at the look-ahead.
    pub level: f32,
    /// Danger from drones and the ship: 1 for a meeting now, and 0 at the foresight.
    pub traffic: f32,
    /// The greater of the two.
    pub merged: f32,
    /// That, raised towards its neighbours' mean.
    pub blurred: f32,
    /// That, or what is left of the last tick's if it is more.
    pub danger: f32,
    /// How near it is to the last heading.
    pub continuity: f32,
    /// The mean of interest and continuity, in which continuity weighs as much as the commitment.
    pub keenness: f32,
    /// Keenness times one minus danger, unless the slot is masked.
    pub score: Option<f32>,
    /// What wrote the danger.
    pub source: Option<Source>,
    /// Where the level is touched along it.
    pub wall: Option<Vec3>,
}

/// Everything that context steering computed for one drone in one tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Maps {
    /// Where the drone was.
    pub center: Vec3,
    /// One for each direction.
    pub slots: Vec<Slot>,
    /// The most danger that is not masked.
    pub threshold: f32,
    /// The slot with the best score.
    pub best: Option<usize>,
    /// Between it and its neighbours.
    pub interpolated: Vec3,
    /// What the safety cast along that touched.
    pub blocker: Option<Vec3>,
    /// Whether the cast made it fall back to the slot.
    pub fell_back: bool,
    /// A unit vector, or zero if it brakes.
    pub heading: Vec3,
    /// Along the heading.
    pub speed: f32,
    /// What set the heading and the speed, if the maps did not.
    pub manoeuvre: Option<Manoeuvre>,
}

/// What context steering keeps from one tick to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Hysteresis {
    pub heading: Vec3,
    danger: Vec<f32>,
    /// Whether it is threading a narrow way, or passing in one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_squeezing: bool,
}

impl Hysteresis {
    pub fn steer<W: Collision>(
        &mut self,
        params: &Params,
        me: Ball,
        goal: Option<Goal>,
        near: &[(Source, Ball)],
        around: &Surroundings<W>,
    ) -> Maps {
        let (steering, directions) = (&params.steering, around.slots.directions());
        let (to_goal, distance) = goal.map_or((Vec3::ZERO, f32::INFINITY), |goal| {
            let offset = goal.point - me.position;
            (offset.normalize_or_zero(), offset.length())
        });
        // What is beyond the goal is no danger, or a point near a wall could not be reached.
        let (reach, radius) =
            (steering.look_ahead.min(distance.max(me.radius)), me.radius + steering.margin);
        let pace = params.body.speed * goal.map_or(1.0, |goal| goal.pace);
        let traffic = Traffic { me: Ball { radius, ..me }, near, foresight: steering.foresight };

        let hits = around.world.fan(me.position, radius, directions, reach, Filter::All);
        let write = |((direction, hit), (traffic, met)): ((&Vec3, &Option<Hit>), (f32, _))| {
            let level = hit.map_or(0.0, |hit| 1.0 - hit.distance / reach);
            let facing = 0.5 + 0.5 * direction.dot(to_goal);
            Slot {
                interest: BASE_INTEREST + (1.0 - BASE_INTEREST) * facing,
                level,
                traffic,
                merged: level.max(traffic),
                source: if level > traffic { Some(Source::Level) } else { met },
                wall: hit.map(|hit| hit.point),
                ..Slot::default()
            }
        };
        let mut slots: Vec<_> = directions
            .iter()
            .zip(&hits)
            .zip(traffic.dangers(directions, pace))
            .map(write)
            .collect();
        self.blur_and_hold(&mut slots, params, around);

        let safest = slots.iter().map(|slot| slot.danger).fold(1.0, f32::min);
        let threshold = (safest + steering.tolerance).min(HOPELESS);
        for slot in slots.iter_mut().filter(|slot| slot.danger <= threshold) {
            slot.score = Some(slot.keenness * (1.0 - slot.danger));
        }
        let best = least(slots.iter().map(|slot| -slot.score.unwrap_or(-1.0)));
        let best = best.filter(|&best| slots[best].score.is_some());
        let mut maps = Maps { center: me.position, slots, threshold, best, ..Maps::default() };

        if let Some(best) = best {
            let mut free = hits[best].map(|hit| hit.distance);
            maps.interpolated = match steering.interpolate {
                true => around.slots.peak(best, |slot| maps.slots[slot].score),
                false => directions[best],
            };
            if steering.safety_cast {
                let ball = Capsule::sphere(me.position, radius);
                let hit = around.world.sweep(ball, maps.interpolated, reach, Filter::All);
                let wall = hit.map_or(0.0, |hit| 1.0 - hit.distance / reach);
                let met = traffic.danger(maps.interpolated * pace);
                maps.blocker = hit.map(|hit| hit.point);
                maps.fell_back = wall.max(met) > threshold;
                free = if maps.fell_back { free } else { hit.map(|hit| hit.distance) };
            }
            maps.heading = if maps.fell_back { directions[best] } else { maps.interpolated };
            let wanted = match goal {
                Some(_) => pace * (0.75 + 0.25 * maps.heading.dot(to_goal)),
                // With nowhere to go, it moves only to get out of the way.
                None => pace * traffic.danger(Vec3::ZERO),
            };
            let allowed = braking::speed_limit(params, me, goal, maps.heading, free, around.world);
            maps.speed = (wanted * (1.0 - maps.slots[best].traffic)).min(allowed);
        }

        if let Some(goal) = goal {
            let close = CloseQuarters { params, me, goal, near, around };
            if let Some((manoeuvre, velocity)) = close.choose(&maps, self.is_squeezing) {
                maps.manoeuvre = Some(manoeuvre);
                maps.heading = velocity.normalize_or_zero();
                maps.speed = velocity.length();
            }
        }
        self.is_squeezing =
            matches!(maps.manoeuvre, Some(Manoeuvre::Threading | Manoeuvre::Passing(_)));
        self.heading = maps.heading;
        maps
    }

    fn blur_and_hold<W>(&mut self, slots: &mut [Slot], params: &Params, around: &Surroundings<W>) {
        let steering = &params.steering;
        let kept = 1.0 - easing(steering.danger_memory, around.dt);
        if self.danger.len() != slots.len() {
            self.danger = vec![0.0; slots.len()];
        }
        for (index, direction) in around.slots.directions().iter().enumerate() {
            let neighbours = around.slots.neighbours(index);
            let mean = neighbours.iter().map(|&other| slots[other].merged).sum::<f32>()
                / neighbours.len() as f32;
            let slot = &mut slots[index];
            slot.blurred = slot.merged + steering.blur * (mean - slot.merged).max(0.0);
            let remembered = Some(self.danger[index] * kept).filter(|&danger| danger > 0.01);
            slot.danger = slot.blurred.max(remembered.unwrap_or(0.0));
            if slot.source.is_none() && slot.danger > 0.0 {
                let is_fresh = slot.danger == slot.blurred;
                slot.source = Some(if is_fresh { Source::Neighbours } else { Source::Memory });
            }
            self.danger[index] = slot.danger;
            slot.continuity = 0.5 + 0.5 * direction.dot(self.heading);
            let bonus = steering.commitment * slot.continuity;
            slot.keenness = (slot.interest + bonus) / (1.0 + steering.commitment);
        }
    }
}
