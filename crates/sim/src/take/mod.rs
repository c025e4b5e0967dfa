//! A take, and what can be asked of it. Each larger job has a type of its own.

mod compare;
mod conditions;
mod grid;
mod keyframes;
mod leader;
mod playback;
mod recording;
mod replay;
mod restart;
mod resume;
mod run;
mod simulator;
mod stride;
#[cfg(test)]
mod tests;
mod trace;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;
use quarterstep_sdk::explain::Explanation;

use crate::code::Debuggee;
use crate::detectors::Origin;
use crate::expect::Judge;
use crate::export::{self, Axes, Engine};
use crate::history::Misread;
use crate::level::MAX_EXTENT;
use crate::outcome::Outcome;
use crate::system::{catch_panic, our_bug};
use crate::{Channel, Column, Edit, Error, Finding, Level, Result, Scene, Verdict};
pub use compare::Comparison;
pub(crate) use conditions::Conditions;
pub use recording::Recording;
pub(crate) use replay::Replayer;
use run::Run;
pub use simulator::Simulator;
use stride::Stride;

/// A simulated scene: its input, sparse keyframes and channels. It stores no shapes.
#[derive(Clone)]
pub struct Take {
    conditions: Conditions,
    run: Run,
    /// What a trace's reader noticed.
    remark: Option<String>,
}

impl Take {
    /// Loads the scene's level and simulates it to the end, or until it [stops](Self::stopped_by).
    pub fn simulate(scene: &Arc<Scene>) -> Result<Self> {
        Self::simulate_unless(scene, || false)
    }

    pub(crate) fn simulate_unless(
        scene: &Arc<Scene>,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Self> {
        let mut take = Self::begin(scene)?;
        let mut stride = Stride::new();
        while !is_cancelled() {
            stride.advance(&mut take);
            if take.is_finished() {
                return Ok(take);
            }
        }
        Err(Error::new("it was cancelled"))
    }

    /// Simulates only until the take so far is enough.
    pub(crate) fn simulate_until(
        scene: &Arc<Scene>,
        is_enough: impl Fn(&Self) -> bool,
    ) -> Result<Self> {
        let mut take = Self::begin(scene)?;
        while !take.is_finished() && !is_enough(&take) {
            let stride = (take.ticks() / 4).max(24);
            take.advance_to(scene.ticks().min(take.ticks() + stride));
        }
        Ok(take)
    }

    /// A take that has only just started.
    fn begin(scene: &Arc<Scene>) -> Result<Self> {
        let level = catch_panic(|| scene.level())
            .map_err(|cause| Error::new(our_bug("Loading the level", &cause)))??;
        let conditions = Conditions::new(scene, level);
        let origin = if scene.reel().is_some() { Origin::Recording } else { Origin::Simulated };
        let run = Run::begin(&conditions, conditions.begin()?, origin)?;
        let take = Self { conditions, run, remark: None };

        // Channels can depend on the setup, so the scene's use of them can be checked only now.
        if !take.outcome().channels_may_be_absent() {
            let mut plots = scene.view().plots.iter().flatten();
            if let Some(name) = plots.find(|name| take.channel(name).is_none()) {
                let unknown = Error::unknown("channel", name, take.run.history.names());
                return Err(scene.error_at("view.plots", unknown));
            }
        }
        take.check_start()?;
        take.check()?;
        Ok(take)
    }

    /// As far from the level as its own triangles may be, `f32` is too coarse for a mechanic.
    fn check_start(&self) -> Result<()> {
        let scene = self.scene();
        // A saved state is wherever its take had got to.
        let Some(trail) = self.outcome().trail().filter(|_| !scene.has_stored_start()) else {
            return Ok(());
        };
        let distance = (trail.vector_at(0) - self.level().origin()).abs().max_element();
        if !trail.has_value(self.ticks()) || !distance.is_finite() || distance <= MAX_EXTENT {
            return Ok(());
        }
        let key = if scene.field("setup.position").is_ok() { "setup.position" } else { "setup" };
        let cause = format!(
            "the start is {distance:.0} m from the level's middle, and the limit is {MAX_EXTENT} m"
        );
        Err(scene.error_at(key, Error::new(cause)))
    }

    fn advance_to(&mut self, last_tick: usize) {
        self.run.advance_to(&self.conditions, last_tick);
    }

    fn outcome(&self) -> Outcome<'_> {
        Outcome {
            scene: self.scene(),
            history: &self.run.history,
            ticks: self.ticks(),
            has_stopped: self.run.stop.is_some(),
            origin: self.run.origin,
            level: self.level(),
        }
    }

    fn judge<'a>(&'a self, scene: &'a Scene) -> Judge<'a> {
        Judge { outcome: self.outcome(), scene }
    }

    pub(crate) fn replayer(&self) -> Replayer<'_> {
        Replayer { conditions: &self.conditions, run: &self.run }
    }

    /// Why it ends at its last tick, if that is a number that is not finite or a crash.
    pub fn stopped_by(&self) -> Option<&Finding> {
        self.run.stop.as_ref()
    }

    /// Whether it has reached the scene's end, or stopped.
    pub fn is_finished(&self) -> bool {
        self.ticks() >= self.scene().ticks() || self.run.stop.is_some()
    }

    /// The scene that it is a take of.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.conditions.scene
    }

    /// Its geometry. Takes share one `Arc` for as long as the geometry stays the same.
    pub fn level(&self) -> &Arc<Level> {
        &self.conditions.level
    }

    /// The last tick that has been simulated.
    pub fn ticks(&self) -> usize {
        self.run.ticks
    }

    /// The clock of the level's moving bodies at a tick.
    pub fn level_time(&self, tick: usize) -> f64 {
        self.conditions.level_time(tick)
    }

    /// The controls over time: each tick at which they change, and one number for each control.
    pub fn input(&self) -> &[(usize, Vec<f32>)] {
        self.conditions.input.frames()
    }

    /// Every channel, in the order that they were first written.
    pub fn channels(&self) -> &[Channel] {
        &self.run.history.channels
    }

    /// The channel with this name.
    pub fn channel(&self, name: &str) -> Option<&Channel> {
        self.run.history.channel(name)
    }

    /// Every column of every channel.
    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.run.history.columns()
    }

    /// The column with this name, such as `speed` or `feet.y`.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns().find(|column| column.name() == name)
    }

    /// The channels to draw as bands: the system's choice, or else its first few of states.
    pub fn bands(&self) -> Vec<String> {
        self.outcome().bands()
    }

    /// The channels to plot: the scene's choice, or the system's, or else its first few numbers.
    /// It may never have written one that is chosen.
    pub fn plots(&self) -> Vec<String> {
        self.outcome().plots()
    }

    /// What went wrong, in order of first tick.
    pub fn findings(&self) -> &[Finding] {
        &self.run.history.findings
    }

    /// What a reader of its findings must know, each in a sentence: what was not checked or was left
    /// out. Only a recording or a trace has any.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::from_iter(self.remark.clone());
        if let Some(reel) = self.scene().reel().filter(|_| self.run.origin == Origin::Recording) {
            caveats.extend(reel.omissions());
        }
        caveats.extend(self.outcome().coverage().caveats());
        caveats
    }

    /// The same take as one of `scene`, with up to `most` of the frames that have arrived since.
    /// `None` unless `scene` plays the same recording, and differs only in its sliders.
    #[doc(hidden)]
    pub fn continued(&self, scene: &Arc<Scene>, most: usize) -> Option<Self> {
        if !Arc::ptr_eq(self.scene(), scene) && !self.scene().is_same_recording(scene) {
            return None;
        }
        let mut take = self.clone();
        take.conditions.scene = scene.clone();
        take.advance_to(scene.ticks().min(self.ticks() + most));
        Some(take)
    }

    /// Its scene's callouts, with the playhead on `tick`: those for the ghost of `variant`, or its own.
    #[doc(hidden)]
    pub fn callouts(&self, variant: Option<&str>, tick: usize) -> Vec<crate::Callout> {
        crate::expect::callouts(self.outcome(), variant, tick.min(self.ticks()))
    }

    /// Where a finding began, in file coordinates.
    pub fn place_of(&self, finding: &Finding) -> DVec3 {
        self.outcome().place_of(finding)
    }

    /// A hash of every bit of every channel. It can change from one version to the next.
    pub fn hash(&self) -> u64 {
        self.run.history.hash()
    }

    /// The steps that led from the tick before to `tick`, made by replaying with the observer on.
    ///
    /// On the tick at which a take [stopped](Self::stopped_by), they are those that ran, and the
    /// actor is drawn as it was the tick before.
    pub fn explain(&self, tick: usize) -> Explanation {
        self.explain_actor(tick, self.scene().view().focus)
    }

    /// The same for one of [`Explanation::actors`], or the last if there are not so many. The
    /// choice never affects the take.
    pub fn explain_actor(&self, tick: usize, focus: usize) -> Explanation {
        self.replayer().explain(tick.min(self.ticks()), focus)
    }

    /// The shapes of the actor alone at `tick`, which is all that a ghost needs.
    pub fn figure(&self, tick: usize) -> Explanation {
        self.replayer().figure(tick.min(self.ticks()))
    }

    /// Every column's value at `tick`, computed afresh by the same replay as [`Self::explain`].
    /// If the system is deterministic, these equal the stored ones. If it crashes, there are none.
    pub fn replay(&self, tick: usize) -> Vec<f64> {
        self.replayer().values(tick.min(self.ticks())).unwrap_or_default()
    }

    /// Starts a worker that waits for a debugger, and then makes `tick` of a library's take.
    #[doc(hidden)]
    pub fn debug(&self, tick: usize) -> Result<Box<dyn Debuggee>> {
        self.replayer().debug(tick.min(self.ticks())).map_err(Error::new)
    }

    /// Whether its system saves its state, which [`Self::start_from`] needs.
    pub fn can_start_from(&self) -> bool {
        let (_, start) = self.run.keyframes.before(0);
        self.scene().system().guard(|| start.save()).is_ok_and(|saved| matches!(saved, Some(Ok(_))))
    }

    /// The edit that makes `tick` the scene's tick 0: it stores the state there, and trims the input,
    /// the parameter changes and the expectations to match. The rest of the take stays bit for bit.
    ///
    /// If the state [cannot be saved](Self::can_start_from), applying the edit fails and says why.
    pub fn start_from(&self, tick: usize) -> Edit {
        let tick = tick.min(self.run.last_sound_tick());
        let system = self.scene().system();
        let saved = self.replayer().seek(tick).and_then(|runner| system.guard(|| runner.save()));
        match saved {
            Ok(Some(Ok(state))) => restart::edit(&self.conditions, tick, state),
            Ok(Some(Err(cause))) => {
                Edit::refused(format!("the state of `{}` cannot be saved: {cause}", system.name))
            }
            Ok(None) => Edit::refused(format!(
                "`{}` does not save its state; implement `System::save`",
                system.name
            )),
            Err(crash) => Edit::refused(crash),
        }
    }

    /// Every run of ticks over which a condition such as `speed > 20 and mode == zero_g` holds.
    pub fn search(&self, condition: &str) -> Result<Vec<RangeInclusive<usize>>> {
        self.outcome().search(condition)
    }

    /// Evaluates a metric such as `max(speed)`, `count(oscillation)` or `first(feet.y > 2)`.
    /// `passed` is 1 if every expectation holds, and `expect.NAME` is that entry's own value.
    pub fn measure(&self, metric: &str) -> Result<f64> {
        self.measure_against(self.scene(), metric)
    }

    /// The same, with the expectations of another scene.
    pub fn measure_against(&self, scene: &Scene, metric: &str) -> Result<f64> {
        self.judge(scene).measure(metric).map_err(|misread| misread.error)
    }

    /// The same, but NaN if the metric names a channel that this take never wrote and another might.
    pub(crate) fn measure_if_written(&self, metric: &str) -> Result<f64> {
        match self.judge(self.scene()).measure(metric) {
            Err(Misread { may_be_absent: true, .. }) => Ok(f64::NAN),
            measured => measured.map_err(|misread| misread.error),
        }
    }

    /// The metrics that sum it up: its findings, what it is expected to do, and what it plots.
    pub fn telling_metrics(&self) -> Vec<String> {
        self.judge(self.scene()).telling_metrics()
    }

    /// Evaluates each of the scene's `[[expect]]` entries.
    pub fn check(&self) -> Result<Vec<Verdict>> {
        self.check_against(self.scene())
    }

    /// The same, with the entries of another scene.
    pub fn check_against(&self, scene: &Scene) -> Result<Vec<Verdict>> {
        self.judge(scene).check()
    }

    /// The edit that makes its scene a regression test.
    ///
    /// With findings, the test is that they go away, so it fails until they do. With none, it is
    /// that there stay none, that the take ends where it does now, and that its
    /// [own metrics](Self::metrics_to_pin) keep their values. Entries that do not hold of this take
    /// are dropped, as are the variants.
    pub fn as_test(&self) -> Result<Edit> {
        self.as_test_of(&self.metrics_to_pin())
    }

    /// The same, with these metrics held to within 2% of their present values.
    pub fn as_test_of(&self, metrics: &[String]) -> Result<Edit> {
        self.judge(self.scene()).as_test(metrics)
    }

    /// What its scene is about: the metrics of its expectations, and the peaks of the numbers that
    /// it plots. With findings there are none, since mending those would move them.
    pub fn metrics_to_pin(&self) -> Vec<String> {
        self.judge(self.scene()).metrics_to_pin()
    }

    /// Its tick at the time of another take's, or its last.
    pub fn tick_beside(&self, other: &Self, tick: usize) -> usize {
        self.outcome().tick_beside(other.outcome(), tick)
    }

    /// Compares their trails and the channels that both have, at the same times.
    pub fn compare(&self, other: &Self) -> Comparison {
        compare::compare(self.outcome(), other.outcome())
    }

    /// Writes its parameters as they are at the start, those of each stored variant, and a
    /// reference trace. Returns the files, which replace any of the same names.
    pub fn export(&self, engine: Engine, folder: &Path) -> Result<Vec<PathBuf>> {
        self.export_in(engine, Axes::Actor, folder)
    }

    /// The same, in either of the engine's axes.
    pub fn export_in(&self, engine: Engine, axes: Axes, folder: &Path) -> Result<Vec<PathBuf>> {
        let rotations = self.replayer().rotations().map_err(Error::new)?;
        export::write(self.outcome(), &rotations, engine, axes, folder)
    }

    /// Reads a CSV file that a game logged, as a take on this one's level and clock.
    ///
    /// It needs the columns `time`, `x`, `y` and `z`. It may have `qx`, `qy`, `qz` and `qw`, and any of
    /// this take's own. Its first row is tick 0.
    pub fn read_trace(&self, path: &Path, engine: Engine) -> Result<Self> {
        self.read_trace_in(path, engine, Axes::Actor)
    }

    /// The same, in either of the engine's axes. If the other fits far better, the trace's
    /// [caveats](Self::caveats) say so.
    pub fn read_trace_in(&self, path: &Path, engine: Engine, axes: Axes) -> Result<Self> {
        trace::read(self, path, engine, axes).map_err(|error| error.in_source(path.display()))
    }
}
