//! Plays any frame of a reel. It keeps no state, since a frame needs none of those before it.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_sdk::explain::Explanation;
use quarterstep_sdk::host::{self, Held, Recorder, Runner, intern};
use quarterstep_sdk::{Description, Result, Tick, Watched};
use serde_json::Value;

use super::axes::Axes;
use super::channels::{self, BAD_NUMBER, DAMAGED, DROPPED, LOGGED_ERROR};
use super::figures::NAMES;
use super::reel::Reel;
use super::steps;

/// A position may be a pair of feet, so tunnelling is looked for this many metres above it.
const INSIDE: f64 = 0.3;

/// From a game's places to a take's.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub axes: Axes,
    /// The level's.
    pub origin: DVec3,
}

impl Space {
    pub fn place(self, point: DVec3) -> Vec3 {
        (self.axes.place(point) - self.origin).as_vec3()
    }

    pub fn offset(self, vector: DVec3) -> Vec3 {
        self.axes.place(vector).as_vec3()
    }

    pub fn direction(self, vector: DVec3) -> Vec3 {
        self.axes.direction(vector).as_vec3()
    }

    pub fn length(self, length: f32) -> f32 {
        (f64::from(length) * self.axes.metres) as f32
    }
}

#[derive(Clone)]
pub struct Player {
    reel: Arc<Reel>,
    space: Space,
}

impl Player {
    /// `origin` is the level's.
    pub fn new(reel: Arc<Reel>, axes: Axes, origin: DVec3) -> Self {
        Self { reel, space: Space { axes, origin } }
    }

    /// Adds what any system needs that plays a stream: its findings, its layer and its watched bodies.
    pub fn describe(trail: &str, description: &mut Description) {
        description.trail = intern::text(trail);
        description.findings.extend([DROPPED, DAMAGED, LOGGED_ERROR, BAD_NUMBER]);
        description.layers.insert(description.layers.len() - 1, NAMES);
        let body = |position| Watched::at(position).solid(INSIDE).jumps_when("*teleported");
        description.watched = vec![body("*.position")];
        if !trail.contains('.') {
            description.watched.push(body(description.trail));
        }
    }

    /// Writes a frame's channels and findings.
    pub fn record_frame(&self, frame: usize, recorder: &mut dyn Recorder) -> Result<()> {
        self.reel.with_frame(frame, |index, records| {
            channels::record(index, frame, records, self.space, recorder);
        })
    }

    /// Adds a frame's steps, shapes and actors.
    pub fn explain_frame(&self, frame: usize, out: &mut Explanation) -> Result<()> {
        self.reel.with_frame(frame, |index, records| {
            steps::explain(index, frame, records, self.space, out);
        })
    }

    /// Where the main actor is on a frame, in file coordinates.
    pub fn main_position(&self, frame: usize) -> Option<DVec3> {
        let mut position = None;
        let read = self.reel.with_frame(frame, |index, records| {
            position = channels::main_position(index, records, self.space);
        });
        read.ok().and(position)
    }
}

impl Runner for Player {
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
        if let Err(error) = self.record_frame(host::index_of(tick), recorder) {
            recorder.finding(DAMAGED, "", &format!("This frame cannot be read: {error}."));
        }
    }

    fn draw(&self, tick: &Tick, out: &mut Explanation) -> Result<()> {
        self.explain_frame(host::index_of(tick), out)
    }

    fn save(&self) -> Option<Result<Value, String>> {
        None
    }

    fn weight(&self) -> Option<usize> {
        Some(size_of::<Self>())
    }
}
