//! A take that is read from a log, and not simulated.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_mechanics::math::turn_towards;
use quarterstep_sdk::Tick;
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, Subject, Tone};
use quarterstep_sdk::host::{self, Entry, Held, Recorder, Runner, Sample};
use serde_json::Value;

use super::replay::MARKER_RADIUS;
use crate::clock::Clock;
use crate::export::{Log, Logged};
use crate::{ChannelKind, Layer, Result};

#[derive(Clone)]
pub(super) struct Playback {
    log: Arc<Log>,
    trail: &'static str,
    /// The level's.
    origin: DVec3,
    clock: Clock,
}

impl Playback {
    pub fn new(log: Log, trail: &'static str, origin: DVec3, clock: Clock) -> Self {
        Self { log: Arc::new(log), trail, origin, clock }
    }

    /// The rows on each side of now, and how far it is between them.
    fn between(&self, tick: &Tick) -> (usize, usize, f64) {
        let times = &self.log.times;
        let now = times[0] + self.clock.seconds_at(host::index_of(tick));
        let next = times.partition_point(|&time| time <= now);
        let before = next.saturating_sub(1);
        let after = next.min(times.len() - 1);
        let span = times[after] - times[before];
        (before, after, if span > 0.0 { (now - times[before]) / span } else { 0.0 })
    }

    fn value(&self, channel: &Logged, tick: &Tick) -> Option<Vec3> {
        let (before, after, share) = self.between(tick);
        let value = match (channel.values[before], channel.values[after]) {
            (Some(before), Some(after)) => before.lerp(after, share),
            // Beside a gap, the nearer row decides.
            (before, after) => {
                if share < 0.5 {
                    before?
                } else {
                    after?
                }
            }
        };
        let origin = if channel.kind == ChannelKind::Position { self.origin } else { DVec3::ZERO };
        Some((value - origin).as_vec3())
    }
}

impl Runner for Playback {
    fn fork(&self) -> Box<dyn Runner> {
        Box::new(self.clone())
    }

    fn step(
        &mut self,
        _: &Tick,
        _: Held,
        _: Option<&mut dyn Recorder>,
        _: Option<&mut Explanation>,
    ) -> Result<()> {
        Ok(())
    }

    fn record(&self, tick: &Tick, recorder: &mut dyn Recorder) {
        for channel in &self.log.channels {
            let value = self.value(channel, tick);
            let sample = match channel.kind {
                ChannelKind::Position => Sample::Position(value),
                ChannelKind::Vector => Sample::Vector(value),
                _ => Sample::Number(value.map(|value| value.x)),
            };
            recorder.channel(&Entry {
                name: &channel.name,
                unit: channel.unit,
                doc: channel.doc,
                limit: None,
                sample,
            });
        }
    }

    /// A ball where it is and, if it has a rotation, a body along its up and a nose along its forward.
    fn draw(&self, tick: &Tick, out: &mut Explanation) -> Result<()> {
        let trail = self.log.channels.iter().find(|it| it.name == self.trail);
        let center = trail.and_then(|trail| self.value(trail, tick)).unwrap_or_default();
        let (before, after, share) = self.between(tick);
        let rotation = self
            .log
            .rotations
            .as_ref()
            .map(|all| turn_towards(all[before], all[after], share as f32));
        let mut limb = |along: Vec3, radius: f32| {
            out.draw(
                Layer::FIGURE.name,
                Tone::White,
                Emphasis::Normal,
                Shape::Limb(center, center + along, radius),
            );
        };
        limb(Vec3::ZERO, MARKER_RADIUS);
        if let Some(rotation) = rotation {
            limb(rotation * Vec3::Y, 0.09);
            limb(rotation * Vec3::NEG_Z * 0.6, 0.05);
        }
        out.subject = Subject::new(center, rotation.unwrap_or_default(), MARKER_RADIUS, center);
        Ok(())
    }

    fn save(&self) -> Option<Result<Value, String>> {
        None
    }
}
