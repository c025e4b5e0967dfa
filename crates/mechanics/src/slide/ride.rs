//! What moving bodies do to a capsule before it moves itself: carry it, push it or crush it.
//!
//! Queries see every body in its new pose. So each body is swept in its own frame, where it stands
//! still and only the capsule's motion *relative* to it counts. A fast, thin body then cannot pass
//! through the capsule, and two halves of one lift are not in each other's way.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Mover;
use super::planes::nearest_allowed;
use crate::collision::{BodyId, BodyMotion, Capsule, Collision, Filter, Hit};
use crate::polygon::HalfSpace;

/// A capsule that starts within this many metres above a body stands on it.
const UNDERFOOT: f32 = 0.05;
/// Surfaces that are nearly parallel would squirt the capsule out. Past this many times the speed
/// of the push, they crush it instead.
const MAX_SQUEEZE: f32 = 8.0;
/// How far the capsule looks for the far side of a body that has swallowed it, in metres.
const INSIDE_RANGE: f32 = 100.0;
const MAX_PUSHES: usize = 8;

/// What a character remembers of the moving bodies round it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Ride {
    /// The velocity of the ground that it stands on or, in the air, of the ground that it left.
    pub velocity: Vec3,
    crushes: Vec<Crush>,
}

/// A body that has left the capsule no room. It passes through the capsule until it has gone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Crush {
    body: BodyId,
    /// The way that it pushed.
    normal: Vec3,
    /// How far it has gone that way since.
    depth: f32,
}

/// A surface that the capsule must stay clear of.
#[derive(Clone, Copy)]
pub(crate) struct Push {
    pub hit: Hit,
    /// The least that the capsule must move along the hit's normal. Negative if there is room.
    distance: f32,
}

/// One tick of being carried and pushed.
#[derive(Default)]
pub(crate) struct Carried {
    /// What the ground alone would have done.
    pub wanted: Vec3,
    /// What all the bodies do together.
    pub motion: Vec3,
    pub pushes: Vec<Push>,
}

impl Ride {
    /// Whether a moving body has left it no room. It then stays where it is.
    pub fn is_crushed(&self) -> bool {
        !self.crushes.is_empty()
    }

    /// Finds how the bodies move `capsule` in this tick. `ground` is the one that it stands on.
    pub(crate) fn step<W: Collision + ?Sized>(
        &mut self,
        mover: &Mover<W>,
        capsule: Capsule,
        ground: Option<BodyId>,
        dt: f32,
    ) -> Carried {
        if let Some(ground) = ground {
            self.velocity = displacement(mover.world, ground, capsule.a) / dt;
        }
        if mover.world.moving_bodies().is_empty() && self.velocity == Vec3::ZERO {
            self.crushes.clear();
            return Carried::default();
        }
        for crush in &mut self.crushes {
            crush.depth += displacement(mover.world, crush.body, capsule.a).dot(crush.normal);
        }

        let carried = self.carry(mover, capsule, ground, dt);

        // In the air, a wall takes away the speed that goes into it. It adds none.
        if ground.is_none() {
            for push in &carried.pushes {
                let allowed = (push.distance / dt).min(0.0);
                let excess = allowed - self.velocity.dot(push.hit.normal);
                self.velocity += push.hit.normal * excess.max(0.0);
            }
        }
        let moved = capsule.moved(carried.motion);
        self.crushes.retain(|crush| crush.holds(mover.world, moved));
        carried
    }

    /// Where no move clears every body, the one that pushes hardest is let through, and so on.
    fn carry<W: Collision + ?Sized>(
        &mut self,
        mover: &Mover<W>,
        capsule: Capsule,
        ground: Option<BodyId>,
        dt: f32,
    ) -> Carried {
        loop {
            let ignored: Vec<_> = self.crushes.iter().map(|crush| crush.body).collect();
            if self.is_crushed() && ground.is_none_or(|body| ignored.contains(&body)) {
                self.velocity = Vec3::ZERO;
            }
            let wanted = self.velocity * dt;
            let mut pushes = Vec::new();
            if let Some(motion) = mover.make_way(capsule, wanted, &ignored, &mut pushes) {
                return Carried { wanted, motion, pushes };
            }

            pushes.retain(|push| motion_of(mover.world, push.hit.surface.body).is_some());
            let hardest = pushes.iter().max_by(|a, b| a.distance.total_cmp(&b.distance));
            let Some(Push { hit, distance }) = hardest.copied() else {
                return Carried { wanted, motion: Vec3::ZERO, pushes };
            };
            self.crushes.push(Crush {
                body: hit.surface.body,
                normal: hit.normal,
                depth: distance,
            });
        }
    }
}

impl Crush {
    fn holds<W: Collision + ?Sized>(&self, world: &W, capsule: Capsule) -> bool {
        let filter = Filter::Only(self.body);
        if !world.distinct_contacts(capsule, 0.0, filter).is_empty() {
            return true;
        }
        // A thick body can swallow the capsule whole, and then no triangle overlaps it.
        let is_ahead = world.ray(capsule.a, self.normal, INSIDE_RANGE, filter).is_some();
        let is_behind = world.ray(capsule.a, -self.normal, INSIDE_RANGE, filter).is_some();
        self.depth > 0.0 && is_ahead && is_behind
    }
}

impl<W: Collision + ?Sized> Mover<'_, W> {
    /// What was just under `capsule` when the tick began, as a hit on that body's new pose.
    pub(crate) fn ground_under(&self, capsule: Capsule, up: Vec3) -> Option<Hit> {
        let moving = moving_ids(self.world);
        let mut nearest = self.world.sweep(capsule, -up, UNDERFOOT, Filter::Ignore(&moving));
        for body in motions(self.world) {
            let in_frame = capsule.moved(body.displacement(capsule.a));
            let Some(hit) = self.world.sweep(in_frame, -up, UNDERFOOT, Filter::Only(body.body))
            else {
                continue;
            };
            if nearest.is_none_or(|nearest| hit.distance < nearest.distance) {
                nearest = Some(hit);
            }
        }
        nearest
    }

    /// The move nearest to `wanted` that no body is in the way of, if there is one.
    fn make_way(
        &self,
        capsule: Capsule,
        wanted: Vec3,
        ignored: &[BodyId],
        pushes: &mut Vec<Push>,
    ) -> Option<Vec3> {
        let mut motion = wanted;
        let mut planes = Vec::new();
        let mut deepest = 0.0_f32;
        for _ in 0..MAX_PUSHES {
            let Some(push) = self.first_push(capsule, motion, ignored) else {
                return Some(motion);
            };
            pushes.push(push);

            // A hair more than is needed, so that rounding does not find the same hit again.
            let distance = push.distance + 1e-6;
            deepest = deepest.max(distance - wanted.dot(push.hit.normal));
            planes.push(HalfSpace { normal: push.hit.normal.as_dvec3(), offset: distance.into() });
            motion = nearest_allowed(wanted.as_dvec3(), &planes, 1e-7)?.as_vec3();
            if motion.distance(wanted) > MAX_SQUEEZE * deepest {
                return None;
            }
        }
        None
    }

    /// A surface that is in the way of `motion`, on a moving body or else on the level.
    fn first_push(&self, capsule: Capsule, motion: Vec3, ignored: &[BodyId]) -> Option<Push> {
        for body in motions(self.world) {
            if ignored.contains(&body.body) {
                continue;
            }
            let shift = body.displacement(capsule.a);
            let mover = self.seeing(Filter::Only(body.body));
            let (free, hit) = mover.advance(capsule.moved(shift), motion - shift);
            if let Some(hit) = hit {
                return Some(Push { hit, distance: hit.normal.dot(shift + free) });
            }
        }
        let mut others = moving_ids(self.world);
        others.extend_from_slice(ignored);
        let (free, hit) = self.seeing(Filter::Ignore(&others)).advance(capsule, motion);
        hit.map(|hit| Push { hit, distance: hit.normal.dot(free) })
    }
}

/// How `body` moved in this tick, if it did.
fn motion_of<W: Collision + ?Sized>(world: &W, body: BodyId) -> Option<&BodyMotion> {
    motions(world).find(|it| it.body == body)
}

/// How far `body` took a point that is fixed to it.
fn displacement<W: Collision + ?Sized>(world: &W, body: BodyId, point: Vec3) -> Vec3 {
    motion_of(world, body).map_or(Vec3::ZERO, |motion| motion.displacement(point))
}

/// Of each body that moved in this tick.
fn motions<W: Collision + ?Sized>(world: &W) -> impl Iterator<Item = &BodyMotion> {
    world.moving_bodies().iter().filter(|it| it.before != it.after)
}

fn moving_ids<W: Collision + ?Sized>(world: &W) -> Vec<BodyId> {
    motions(world).map(|motion| motion.body).collect()
}
