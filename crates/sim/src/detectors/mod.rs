//! Detectors that know a system only by its channels. Each looks back from the newest tick.

mod bodies;
mod coverage;
mod escapes;
mod evidence;
mod footing;
mod pops;
mod shakes;
mod steps;
mod stuck;

use std::sync::Arc;

use quarterstep_mechanics::collision::Capsule;
use quarterstep_sdk::findings::PENETRATION;

use crate::clock::Clock;
use crate::format::Thresholds;
use crate::history::History;
use crate::scene::InputTrack;
use crate::{Finding, Level, Result, Scene};
use bodies::Body;
pub(crate) use coverage::{Coverage, Origin};
use evidence::{Evidence, Measure};

/// A system's watched bodies, bound to the channels of one take.
#[derive(Clone, Debug)]
pub(crate) struct Detectors {
    bodies: Vec<Body>,
    penetration: Option<usize>,
    /// The kinds of finding that the system reports itself, and that no detector adds to.
    own_kinds: &'static [&'static str],
    /// Whether it is a recording or a trace, of which the path is all that there is to go by.
    is_logged: bool,
    limits: Thresholds,
    rate: f64,
    clock: Clock,
    level: Arc<Level>,
    piece_radii: Vec<f32>,
    capsule: Capsule,
    /// How many channels there were to bind to.
    channels: usize,
}

impl Detectors {
    /// An error names what the system's description gets wrong about its channels.
    pub fn bind(
        scene: &Scene,
        level: &Arc<Level>,
        history: &History,
        origin: Origin,
    ) -> Result<Self> {
        let system = scene.system();
        let bodies = if origin == Origin::Trace {
            bodies::bodies_of(&coverage::body_of_trace(scene, history), history, &scene.clock)
        } else {
            bodies::bind(system, history, &scene.clock)
        };
        let bodies =
            bodies.map_err(|error| error.in_source(format_args!("system `{}`", system.name)))?;
        let mut capsule = Capsule::sphere(glam::Vec3::ZERO, 0.0);
        if bodies.iter().any(Body::needs_capsule) {
            capsule = scene.capsule()?;
        }
        Ok(Self {
            bodies,
            penetration: history.index_of(PENETRATION),
            own_kinds: system.findings,
            is_logged: origin != Origin::Simulated,
            limits: scene.common.detect.clone(),
            rate: scene.tick_rate().into(),
            clock: scene.clock.clone(),
            level: level.clone(),
            piece_radii: level.bodies().iter().map(escapes::radius_of).collect(),
            capsule,
            channels: history.channels.len(),
        })
    }

    /// Whether channels have begun since it was bound.
    pub fn is_outdated(&self, history: &History) -> bool {
        self.channels != history.channels.len()
    }

    /// What can be told once `tick` is known. `level_time` is the moving pieces' clock at a tick.
    pub fn scan(
        &self,
        history: &History,
        tick: usize,
        input: &InputTrack,
        level_time: &dyn Fn(usize) -> f64,
    ) -> Vec<Finding> {
        let seen = Evidence {
            channels: &history.channels,
            findings: &history.findings,
            tick,
            rate: self.rate,
            clock: &self.clock,
            limits: &self.limits,
            input,
            level: &self.level,
            level_time,
            world: self.level.world(level_time(tick.saturating_sub(1)), level_time(tick)),
            piece_radii: &self.piece_radii,
            capsule: self.capsule,
        };
        let mut found = Vec::new();
        found.extend(self.penetration.and_then(|channel| penetration(&seen, channel)));
        for body in &self.bodies {
            if body.is_joint {
                found.extend(pops::of_lone_joint(&seen, body));
                continue;
            }
            let position = &seen.channels[body.position];
            // Most of a recording's actors are absent at any one time.
            if self.is_logged && !position.has_value(tick) {
                continue;
            }
            let mut shake = shakes::oscillation(&seen, position, Measure::Distance);
            if shake.is_none() && self.is_logged {
                shake = shakes::sideways_oscillation(&seen, position);
            }
            found.extend(shake);
            found.extend(pops::pop(&seen, body, position, Measure::Distance));

            // One turn shows in all of a body's directions, and is one finding.
            let directions = || body.directions.iter().map(|&index| &seen.channels[index]);
            found
                .extend(directions().find_map(|it| shakes::oscillation(&seen, it, Measure::Angle)));
            found.extend(directions().find_map(|it| pops::pop(&seen, body, it, Measure::Angle)));

            found.extend(body.joints.iter().filter_map(|&it| pops::of_joint(&seen, body, it)));
            found.extend(shakes::wobble(&seen, body));
            found.extend(escapes::tunnelling(&seen, body));
            found.extend(escapes::fell_out(&seen, body));
            found.extend(stuck::stuck(&seen, body));
            found.extend(steps::blocked_by_step(&seen, body));
            found.extend(footing::not_grounded(&seen, body));
            found.extend(footing::slipping(&seen, body));
        }
        found.retain(|finding| !self.own_kinds.contains(&finding.kind));
        found
    }
}

fn penetration(seen: &Evidence, channel: usize) -> Option<Finding> {
    let channel = &seen.channels[channel];
    let depth = channel.columns[0].at(seen.tick);
    if channel.has_value(seen.tick) && depth > seen.limits.penetration {
        let message = format!("It is {} into a surface.", Measure::Distance.in_words(depth));
        return Some(seen.finding(PENETRATION, channel, seen.tick, message));
    }
    None
}
