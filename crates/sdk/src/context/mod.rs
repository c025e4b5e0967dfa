//! What a system is given to make one tick.

mod channels;
mod queries;
mod query_steps;

use std::cell::RefCell;

use glam::{IVec3, Vec3};
use quarterstep_mechanics::collision::{Capsule, Collision, Contact, Filter, Hit};
use quarterstep_mechanics::noise;
use quarterstep_mechanics::slide::{self, Mover, Slide};

use crate::description::Layer;
use crate::explain::{Emphasis, Explanation, Shape, StepBuilder, Tone};
use crate::lead::Lead;
use crate::tick::Tick;
pub use channels::{ChannelEntry, ChannelValue, Entry, Recorder, Sample};
pub use queries::Queries;

/// A system's way to the clock, the level, its channels and the tick's explanation.
///
/// A take is simulated without explanations. The one tick in view is then stepped again with them.
/// So steps and shapes cost next to nothing on every other tick.
pub struct Context<'a> {
    /// The tick's length in seconds.
    pub dt: f32,
    tick: &'a Tick<'a>,
    /// A query takes `&self`, as mechanics expect, and yet adds a step.
    explanation: Option<RefCell<&'a mut Explanation>>,
    recorder: Option<&'a mut dyn Recorder>,
    /// How many random numbers this tick has used.
    draws: i32,
    pub(crate) lead: Option<Lead>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        tick: &'a Tick<'a>,
        recorder: Option<&'a mut dyn Recorder>,
        explanation: Option<&'a mut Explanation>,
    ) -> Self {
        Self {
            dt: tick.dt,
            tick,
            explanation: explanation.map(RefCell::new),
            recorder,
            draws: 0,
            lead: None,
        }
    }

    /// The clock, the seed, and the level for queries that should add no steps.
    pub fn tick(&self) -> &'a Tick<'a> {
        self.tick
    }

    /// What [`System::lead`](crate::System::lead) made for this tick, if it ran ahead and gave this type.
    #[doc(hidden)]
    pub fn lead<T: 'static>(&mut self) -> Option<T> {
        self.lead.take()?.0.downcast().ok().map(|value| *value)
    }

    /// The time at the end of this tick, in seconds.
    pub fn time(&self) -> f64 {
        self.tick.time
    }

    /// A number from 0 up to but not including 1. It depends only on the scene's seed, the tick and
    /// how many this tick has used, so the system keeps no generator.
    pub fn random(&mut self) -> f32 {
        self.draws = self.draws.wrapping_add(1);
        let place = IVec3::new(self.tick.clock as i32, self.draws, 0);
        0.5 * noise::white(self.tick.seed, place) + 0.5
    }

    /// The level, for mechanics that take a [`Collision`] and for queries with a [`Filter`]. Each
    /// query made through it is a step.
    pub fn collision(&self) -> Queries<'_, 'a> {
        Queries::new(&self.tick.world, self.explanation.as_ref())
    }

    /// The first surface within `length` of `origin` along `direction`, which need not be a unit
    /// vector. A direction of zero hits nothing.
    pub fn ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<Hit> {
        self.collision().ray(origin, direction.try_normalize()?, length, Filter::All)
    }

    /// The same for a capsule or a [sphere](Capsule::sphere).
    pub fn sweep(&self, capsule: Capsule, direction: Vec3, length: f32) -> Option<Hit> {
        self.collision().sweep(capsule, direction.try_normalize()?, length, Filter::All)
    }

    /// One contact for each triangle within `margin` of a capsule, nearest first.
    pub fn overlap(&self, capsule: Capsule, margin: f32) -> Vec<Contact> {
        self.collision().overlap(capsule, margin, Filter::All)
    }

    /// Moves a capsule by as much of `motion` as the level allows, sliding along what it meets.
    /// Clip a velocity against the planes that it returns with
    /// [`clip_velocity`](slide::clip_velocity).
    pub fn slide(&mut self, capsule: Capsule, motion: Vec3) -> Slide {
        self.stage("Slide", |cx| {
            let params = slide::Params::default();
            let slide = Mover::new(&cx.collision(), &params).slide::<slide::Event>(
                capsule,
                motion,
                &mut (),
            );
            if let Some(mut stage) = cx.explanation().and_then(Explanation::stage) {
                query_steps::slide(&mut stage, capsule, motion, &slide);
            }
            slide
        })
    }

    /// Moves a capsule down onto a floor within `depth` below it, and returns it with that floor. A
    /// floor leans at most `max_slope` degrees from the unit vector `up`.
    pub fn snap(
        &mut self,
        capsule: Capsule,
        up: Vec3,
        depth: f32,
        max_slope: f32,
    ) -> Option<(Capsule, Hit)> {
        self.stage("Snap to the floor", |cx| {
            let params = slide::Params::default();
            let landed = Mover::new(&cx.collision(), &params).snap(capsule, up, depth, max_slope);
            if let Some(mut stage) = cx.explanation().and_then(Explanation::stage) {
                query_steps::snap(&mut stage, capsule, landed);
            }
            landed
        })
    }

    /// Writes this tick's value of a channel: a number, a flag, a vector, or a `&str` that names a
    /// state. `None`, like a tick on which it is not written, leaves a gap. If it is written twice
    /// in a tick, the later value counts.
    pub fn channel<'b>(
        &'b mut self,
        name: &'b str,
        value: impl ChannelValue<'b>,
    ) -> ChannelEntry<'b, 'a> {
        self.entry(name, "", value.sample())
    }

    /// The same for a place in the level. The one named `position` leaves the trail.
    pub fn position<'b>(
        &'b mut self,
        name: &'b str,
        value: impl Into<Option<Vec3>>,
    ) -> ChannelEntry<'b, 'a> {
        self.entry(name, "m", Sample::Position(value.into()))
    }

    /// The same for one of a fixed list of states. Searches then know them all, in any take.
    pub fn state<'b>(
        &'b mut self,
        name: &'b str,
        states: &'static [&'static str],
        index: usize,
    ) -> ChannelEntry<'b, 'a> {
        self.entry(name, "", Sample::State(states, index))
    }

    pub(crate) fn write(&mut self, entry: &Entry) {
        if let Some(recorder) = &mut self.recorder {
            recorder.channel(entry);
        }
    }

    fn entry<'b>(
        &'b mut self,
        name: &'b str,
        unit: &'static str,
        sample: Sample<'b>,
    ) -> ChannelEntry<'b, 'a> {
        let entry = Entry { name, unit, doc: "", limit: None, sample };
        ChannelEntry::new(self.recorder.as_deref_mut(), entry)
    }

    /// Reports that something is wrong on this tick. `kind` is one of the shared
    /// [`findings`](crate::findings), or is listed in the description. `channel` is the one in which
    /// it shows, or empty. The same kind and channel on the next tick lengthen the finding.
    pub fn finding(&mut self, kind: &'static str, channel: &str, message: &str) {
        if let Some(recorder) = &mut self.recorder {
            recorder.finding(kind, channel, message);
        }
        self.step("Finding").id(kind).summary(Tone::Red, message);
    }

    /// Adds a step to the tick's tree, to be given values and shapes.
    pub fn step(&mut self, label: impl Into<String>) -> StepBuilder<'_> {
        match self.explanation() {
            Some(explanation) => explanation.step(label),
            None => StepBuilder::idle(),
        }
    }

    /// Runs `work`, and puts the steps and queries that it makes inside one step.
    pub fn stage<T>(&mut self, label: impl Into<String>, work: impl FnOnce(&mut Self) -> T) -> T {
        if let Some(explanation) = self.explanation() {
            explanation.open(label);
        }
        let result = work(self);
        if let Some(explanation) = self.explanation() {
            explanation.close();
        }
        result
    }

    /// The step of the innermost [stage](Self::stage) that is running, to say how it came out.
    pub fn this_stage(&mut self) -> StepBuilder<'_> {
        self.explanation().and_then(Explanation::stage).unwrap_or_else(StepBuilder::idle)
    }

    /// Draws a shape on [`Layer::SHAPES`].
    pub fn draw(&mut self, tone: Tone, shape: Shape) {
        if let Some(explanation) = self.explanation() {
            explanation.draw(Layer::SHAPES.name, tone, Emphasis::Normal, shape);
        }
    }

    /// The explanation, if this tick is being explained. Use it to skip work that only explains.
    pub fn explanation(&mut self) -> Option<&mut Explanation> {
        self.explanation.as_mut().map(|cell| &mut **cell.get_mut())
    }
}
