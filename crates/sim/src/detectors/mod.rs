//! Detectors that know a system only by its channels. Each looks back from the newest tick.

mod bodies;

use glam::{DVec3, Vec2};
use quarterstep_mechanics::collision::{BodyId, Collision, Filter, World};
use quarterstep_sdk::findings::{OSCILLATION, PENETRATION, POP, STUCK, TUNNELLING};

use crate::format::Thresholds;
use crate::history::History;
use crate::scene::InputTrack;
use crate::{Channel, Finding, Result, Scene};
use bodies::Body;

/// Within this many metres, a body has not moved.
const STILL: f64 = 0.01;
/// How far back, in seconds, being stuck looks for the other way that it was steered.
const STUCK_MEMORY: f64 = 10.0;

/// A system's watched bodies, bound to the channels of one take.
#[derive(Clone, Debug)]
pub(crate) struct Detectors {
    bodies: Vec<Body>,
    penetration: Option<usize>,
    limits: Thresholds,
    rate: f64,
    /// How many channels there were to bind to.
    channels: usize,
}

fn finding(
    kind: &'static str,
    channel: &Channel,
    [tick, last_tick]: [usize; 2],
    message: String,
) -> Finding {
    Finding { kind, tick, last_tick, message, channel: channel.name.clone() }
}

/// How a channel changed on the way to `tick`. Across a gap, nothing is known to have.
fn stride(channel: &Channel, tick: usize) -> DVec3 {
    if !channel.has_value(tick) || !channel.has_value(tick.saturating_sub(1)) {
        return DVec3::ZERO;
    }
    channel.vector_at(tick) - channel.vector_at(tick.saturating_sub(1))
}

/// How far apart two unit vectors are at this angle, and back.
fn chord(degrees: f64) -> f64 {
    2.0 * libm::sin(0.5 * degrees.to_radians())
}

fn in_words(length: f64, is_direction: bool) -> String {
    match is_direction {
        true => format!("{:.1}°", 2.0 * libm::asin((0.5 * length).min(1.0)).to_degrees()),
        false if length < 0.1 => format!("{:.1} mm", length * 1e3),
        false => format!("{length:.2} m"),
    }
}

impl Detectors {
    /// An error names what the system's description gets wrong about its channels.
    pub fn bind(scene: &Scene, history: &History) -> Result<Self> {
        let system = scene.system();
        let bodies = bodies::bind(system, history, scene.tick_rate());
        Ok(Self {
            bodies: bodies
                .map_err(|error| error.in_source(format_args!("system `{}`", system.name)))?,
            penetration: history.index_of(PENETRATION),
            limits: scene.common.detect.clone(),
            rate: scene.tick_rate().into(),
            channels: history.channels.len(),
        })
    }

    /// Whether channels have begun since it was bound.
    pub fn is_outdated(&self, history: &History) -> bool {
        self.channels != history.channels.len()
    }

    /// What can be told once `tick` is known. `origin` is the level's.
    pub fn scan(
        &self,
        channels: &[Channel],
        tick: usize,
        (world, origin): (&World, DVec3),
        input: &InputTrack,
    ) -> Vec<Finding> {
        let mut found = Vec::new();
        let penetration = self.penetration.map(|index| &channels[index]);
        if let Some(channel) = penetration
            .filter(|it| it.has_value(tick) && it.columns[0].at(tick) > self.limits.penetration)
        {
            let message =
                format!("It is {} into a surface.", in_words(channel.columns[0].at(tick), false));
            found.push(finding(PENETRATION, channel, [tick; 2], message));
        }
        for body in &self.bodies {
            let position = &channels[body.position];
            let jumps = |tick| body.jumps.as_ref().is_some_and(|query| query.holds(channels, tick));
            let pop = |channel, is_direction| {
                self.pop(channel, is_direction, tick).filter(|pop| !jumps(pop.tick))
            };
            found.extend(
                self.oscillation(position, false, tick).into_iter().chain(pop(position, false)),
            );
            // One turn shows in all of a body's directions, and is one finding.
            let directions = || body.directions.iter().map(|&index| &channels[index]);
            found.extend(directions().find_map(|channel| self.oscillation(channel, true, tick)));
            found.extend(directions().find_map(|channel| pop(channel, true)));
            if let Some(lift) = body.solid.filter(|_| !jumps(tick)) {
                found.extend(tunnelling(position, tick, world, origin - DVec3::Y * lift));
            }
            if let Some((name, steered)) = &body.steered {
                let stick = |tick: usize| {
                    let held = input.held(tick).by_input().find(|(input, _)| input.name == *name);
                    held.map_or(Vec2::ZERO, |(_, numbers)| Vec2::from_slice(numbers))
                };
                found.extend(
                    self.stuck(position, tick, stick, |tick| steered.holds(channels, tick)),
                );
            }
        }
        found
    }

    fn oscillation(&self, channel: &Channel, is_direction: bool, tick: usize) -> Option<Finding> {
        let limits = &self.limits;
        let least = if is_direction { chord(limits.shake_angle) } else { limits.shake_distance };
        let mut later = Some(stride(channel, tick)).filter(|stride| stride.length() > least)?;
        let (mut reversals, mut first, mut widest, mut turned_at) = (0, tick, later.length(), tick);
        for earlier in (tick.saturating_sub((limits.shake_window * self.rate) as usize)..tick).rev()
        {
            let stride = stride(channel, earlier);
            if stride.length() <= least {
                continue;
            }
            if stride.dot(later) < 0.0 {
                (reversals, first, widest) =
                    (reversals + 1, turned_at, widest.max(stride.length()));
            } else if reversals == 0 {
                return None;
            }
            (later, turned_at) = (stride, earlier);
        }
        (reversals >= limits.shake_reversals).then(|| {
            let (name, size) = (&channel.name, in_words(widest, is_direction));
            finding(
                OSCILLATION,
                channel,
                [first, tick],
                format!("`{name}` shakes to and fro, by up to {size} a tick."),
            )
        })
    }

    /// A tick is judged one tick later, since a start or a stop is no pop.
    fn pop(&self, channel: &Channel, is_direction: bool, now: usize) -> Option<Finding> {
        let tick = now.checked_sub(1).filter(|&tick| tick > 1)?;
        if (tick - 2..=now).any(|tick| !channel.has_value(tick)) {
            return None;
        }
        let [before, during, after] =
            [tick - 1, tick, now].map(|tick| stride(channel, tick).length());
        let most =
            if is_direction { chord(self.limits.pop_angle) } else { self.limits.pop_distance };
        (during - before.max(after) > most).then(|| {
            let message = format!(
                "`{}` jumps by {} in one tick.",
                channel.name,
                in_words(during, is_direction)
            );
            finding(POP, channel, [tick; 2], message)
        })
    }

    /// Walking into a wall is not being stuck. Failing to walk away from it as well is.
    fn stuck(
        &self,
        position: &Channel,
        tick: usize,
        stick_from: impl Fn(usize) -> Vec2,
        is_steered: impl Fn(usize) -> bool,
    ) -> Option<Finding> {
        let stick = |tick: usize| {
            let held = stick_from(tick - 1);
            if held.length() > 0.5 { Some(held) } else { None }
        };
        let (now, here) = (stick(tick.max(1))?.normalize(), position.vector_at(tick));
        let (needed, mut along, mut against) =
            ((self.limits.stuck_time * self.rate).max(1.0) as usize, 0, 0);
        for earlier in (tick.saturating_sub((STUCK_MEMORY * self.rate) as usize) + 1..=tick).rev() {
            let has_moved = position.vector_at(earlier - 1).distance(here) > STILL;
            if has_moved || !position.has_value(earlier) || !is_steered(earlier) {
                return None;
            }
            let agreement = stick(earlier).map_or(0.0, |then| then.normalize().dot(now));
            along += usize::from(agreement > 0.9);
            against += usize::from(agreement < -0.9);
            if along.min(against) >= needed {
                let message = "It is steered one way and then the opposite, and moves neither way.";
                return Some(finding(STUCK, position, [tick; 2], message.to_owned()));
            }
        }
        None
    }
}

/// Moving pieces are left out, since the ground that they have swept is no longer where it was.
fn tunnelling(position: &Channel, tick: usize, world: &World, origin: DVec3) -> Option<Finding> {
    let (moved, to) =
        (stride(position, tick).as_vec3(), (position.vector_at(tick) - origin).as_vec3());
    world.ray(to - moved, moved.try_normalize()?, moved.length(), Filter::Only(BodyId::LEVEL))?;
    Some(finding(
        TUNNELLING,
        position,
        [tick; 2],
        format!("`{}` passes through a surface.", position.name),
    ))
}
