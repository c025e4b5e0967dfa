use std::ops::RangeInclusive;
use std::sync::Arc;

use quarterstep_sdk::Tick;
use quarterstep_sdk::explain::Explanation;
use quarterstep_sdk::host::{self, Recorder, Runner};

use crate::scene::InputTrack;
use crate::{Error, Level, Result, Scene};

/// All that a take is a function of. Every tick, played or replayed, is made from these.
#[derive(Clone)]
pub(crate) struct Conditions {
    pub scene: Arc<Scene>,
    pub level: Arc<Level>,
    pub input: InputTrack,
}

impl Conditions {
    pub fn new(scene: &Arc<Scene>, level: Arc<Level>) -> Self {
        Self { scene: scene.clone(), level, input: InputTrack::of(scene) }
    }

    /// The system's state at tick 0.
    pub fn begin(&self) -> Result<Box<dyn Runner>> {
        let scene = &self.scene;
        let system = scene.system();
        let given = host::Scene {
            folder: &scene.folder,
            setup: &scene.table("setup"),
            position: scene.value("setup.position"),
            saved: &scene.common.start.state,
            level: self.level.number,
        };
        let tick = self.tick(0);
        let start = host::start(&system.description, given, self.level.origin(), &tick);
        system.guard_or_error(|| {
            let runner = scene.factory().begin(&scene.params_by_tick(), &start);
            // An error in a script has its own line.
            let is_in_code = |error: &Error| scene.guest.is_some() && error.source.is_some();
            runner.map_err(
                |error| if is_in_code(&error) { error } else { scene.source.locate(error) },
            )
        })
    }

    /// How long the level's clock had been running at tick 0, in ticks.
    fn head_start(&self) -> usize {
        self.scene.tick_at(self.scene.common.start.time)
    }

    pub fn level_time(&self, tick: usize) -> f64 {
        self.scene.seconds_at(self.head_start() + tick)
    }

    /// The clock and the level for the step that arrives at `tick`.
    pub fn tick(&self, tick: usize) -> Tick<'_> {
        let world =
            self.level.world(self.level_time(tick.saturating_sub(1)), self.level_time(tick));
        host::tick(tick, self.head_start(), self.scene.tick_rate(), self.scene.common.seed, world)
    }

    /// Takes `runner` from the tick before `tick` to it, and has it record there if there is a
    /// `recorder`. Tick 0 has no step. An error is a sentence, after which `runner` must be dropped.
    pub fn advance(
        &self,
        runner: &mut dyn Runner,
        tick: usize,
        mut recorder: Option<&mut dyn Recorder>,
        explanation: Option<&mut Explanation>,
    ) -> Result<(), String> {
        let now = self.tick(tick);
        let made = self.scene.system().guard(|| {
            if tick > 0 {
                let recorder = recorder.as_mut().map(|it| &mut **it as &mut dyn Recorder);
                runner.step(&now, self.input.held(tick - 1), recorder, explanation)?;
            }
            if let Some(recorder) = recorder {
                runner.record(&now, recorder);
            }
            Ok(())
        });
        made?.map_err(|error| self.failure(&error))
    }

    /// Call it before each step of a run of them that is not explained. `ticks` are those still to come.
    pub fn look_ahead(
        &self,
        runner: &mut dyn Runner,
        ticks: RangeInclusive<usize>,
        is_recorded: bool,
    ) -> Result<(), String> {
        let mut coming = ticks.map(|tick| (self.tick(tick), self.input.held(tick - 1)));
        runner.look_ahead(&mut coming, is_recorded).map_err(|error| self.failure(&error))
    }

    pub fn draw(
        &self,
        runner: &dyn Runner,
        tick: usize,
        out: &mut Explanation,
    ) -> Result<(), String> {
        let drawn = self.scene.system().guard(|| runner.draw(&self.tick(tick), out))?;
        drawn.map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &Error) -> String {
        let cause = error.to_string();
        let stop = if cause.ends_with(['.', '?', '!']) { "" } else { "." };
        format!("The system `{}` failed: {cause}{stop}", self.scene.system().name)
    }

    /// A copy of a state. Cloning is the system's own code too.
    pub fn fork(&self, runner: &dyn Runner) -> Result<Box<dyn Runner>, String> {
        self.scene.system().guard(|| runner.fork())
    }

    pub fn empty_explanation(&self, focus: usize) -> Explanation {
        host::explanation(self.level.origin(), focus, self.level.names())
    }
}
