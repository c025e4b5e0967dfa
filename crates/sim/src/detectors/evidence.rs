//! What a detector may look at.

use glam::{DVec3, Quat, Vec2, Vec3};
use quarterstep_mechanics::collision::{BodyId, Capsule, Collision, Contact, Filter, World};

use super::bodies::Body;
use crate::clock::Clock;
use crate::format::Thresholds;
use crate::history::Query;
use crate::scene::InputTrack;
use crate::{Channel, Finding, Level};

/// Within this many metres, a body has not moved.
pub(super) const STILL: f64 = 0.01;
/// Within this many metres, a capsule touches a surface. Controllers keep a skin of less.
const TOUCHING: f32 = 0.04;

pub(super) struct Evidence<'a> {
    pub channels: &'a [Channel],
    /// Those of earlier ticks.
    pub findings: &'a [Finding],
    /// The newest.
    pub tick: usize,
    /// The usual one. A recording's ticks are uneven.
    pub rate: f64,
    pub clock: &'a Clock,
    pub limits: &'a Thresholds,
    pub input: &'a InputTrack,
    pub level: &'a Level,
    pub level_time: &'a dyn Fn(usize) -> f64,
    /// The level during the newest tick.
    pub world: World<'a>,
    /// How far each moving piece reaches from its centre.
    pub piece_radii: &'a [f32],
    /// The system's, standing on the origin.
    pub capsule: Capsule,
}

/// What the gap between two values of a channel is.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    Distance,
    /// The chord between two unit vectors.
    Angle,
}

impl Measure {
    pub fn in_words(self, gap: f64) -> String {
        match self {
            Self::Angle => format!("{:.1}°", 2.0 * libm::asin((0.5 * gap).min(1.0)).to_degrees()),
            Self::Distance if gap < 0.1 => format!("{:.1} mm", gap * 1e3),
            Self::Distance => format!("{gap:.2} m"),
        }
    }
}

/// How far apart two unit vectors are at this angle.
pub(super) fn chord(degrees: f64) -> f64 {
    2.0 * libm::sin(0.5 * degrees.to_radians())
}

/// How a channel changed on the way to `tick`. Across a gap, nothing is known to have.
pub(super) fn stride(channel: &Channel, tick: usize) -> DVec3 {
    if !channel.has_value(tick) || !channel.has_value(tick.saturating_sub(1)) {
        return DVec3::ZERO;
    }
    channel.vector_at(tick) - channel.vector_at(tick.saturating_sub(1))
}

impl Evidence<'_> {
    /// One that lasts from `first` to now.
    pub fn finding(
        &self,
        kind: &'static str,
        channel: &Channel,
        first: usize,
        message: String,
    ) -> Finding {
        Finding { kind, tick: first, last_tick: self.tick, message, channel: channel.name.clone() }
    }

    /// How long the step that arrived at a tick took.
    pub fn step_seconds(&self, tick: usize) -> f64 {
        self.clock.total(std::iter::once(tick))
    }

    /// At least one.
    pub fn ticks_in(&self, seconds: f64) -> usize {
        (seconds * self.rate).max(1.0) as usize
    }

    /// The tick that many seconds ago, if the take is that old.
    pub fn ago(&self, seconds: f64) -> Option<usize> {
        self.tick.checked_sub(self.ticks_in(seconds))
    }

    /// A condition that was not declared never does.
    pub fn holds(&self, condition: &Option<Query>, tick: usize) -> bool {
        condition.as_ref().is_some_and(|query| query.holds(self.channels, tick))
    }

    /// Whether it has on every tick from `first` on, with the body in view and never jumping on purpose.
    pub fn has_held(&self, body: &Body, condition: &Option<Query>, first: usize) -> bool {
        let feet = &self.channels[body.feet];
        (first..=self.tick).rev().all(|tick| {
            self.holds(condition, tick) && feet.has_value(tick) && !self.holds(&body.jumps, tick)
        })
    }

    /// The body's stick during the step that arrived at `tick`. Zero if it has none.
    pub fn stick(&self, body: &Body, tick: usize) -> Vec2 {
        let Some((name, _)) = &body.steered else { return Vec2::ZERO };
        let held = self.input.held(tick.saturating_sub(1));
        let stick = held.by_input().find(|(input, _)| input.name == *name);
        stick.map_or(Vec2::ZERO, |(_, numbers)| Vec2::from_slice(numbers))
    }

    /// A position, from the level's origin.
    pub fn place(&self, channel: usize, tick: usize) -> Vec3 {
        (self.channels[channel].vector_at(tick) - self.level.origin()).as_vec3()
    }

    pub fn up(&self, body: &Body, tick: usize) -> Vec3 {
        let Some(up) = body.up else { return Vec3::Y };
        self.channels[up].vector_at(tick).as_vec3().normalize_or(Vec3::Y)
    }

    pub fn capsule_of(&self, body: &Body, tick: usize) -> Capsule {
        let feet = self.place(body.feet, tick);
        let tilt = Quat::from_rotation_arc(Vec3::Y, self.up(body, tick));
        Capsule { a: feet + tilt * self.capsule.a, b: feet + tilt * self.capsule.b, ..self.capsule }
    }

    /// The level as it was at a tick.
    pub fn world_at(&self, tick: usize) -> World<'_> {
        let time = (self.level_time)(tick);
        self.level.world(time, time)
    }

    /// What the body touches at a tick, nearest first.
    pub fn contacts(&self, body: &Body, tick: usize) -> Vec<Contact> {
        self.world_at(tick).distinct_contacts(self.capsule_of(body, tick), TOUCHING, Filter::All)
    }

    /// Where a point would be now, had it been fixed to a piece of the level since `tick`.
    pub fn carried(&self, piece: BodyId, point: Vec3, tick: usize) -> Vec3 {
        // The level is body 0, and its moving pieces follow.
        let Some(index) = (piece.0 as usize).checked_sub(1) else { return point };
        let piece = &self.level.bodies()[index];
        let (center_then, rotation_then) = piece.pose((self.level_time)(tick));
        let (center_now, rotation_now) = piece.pose((self.level_time)(self.tick));
        center_now + rotation_now * (rotation_then.conjugate() * (point - center_then))
    }

    /// How the middle of the body's foot sphere has moved over a piece of the level since `tick`.
    pub fn moved_over(&self, piece: BodyId, body: &Body, tick: usize) -> Vec3 {
        let then = self.capsule_of(body, tick).a;
        self.capsule_of(body, self.tick).a - self.carried(piece, then, tick)
    }
}
