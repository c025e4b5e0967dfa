//! A library's state at one tick, and the job that is making the next ones.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_mechanics::collision::Collision;
use quarterstep_sdk::explain::{Explanation, SourceLine};
use quarterstep_sdk::host::{self, Debuggee, Entry, Held, Recorder, Runner, Sample, intern};
use quarterstep_sdk::{Context, Error, Result, Start, Tick};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Workers;
use super::debugging::Waiting;
use super::process::{Process, TICK_PATIENCE};
use crate::declaration::{Field, Kind, leaves, written};
use crate::protocol::{Frame, Job, Reply, Request, Work, Written};

/// In one job, over all its frames. It bounds a request on a level with very many moving bodies.
const MOST_POSES: usize = 100_000;

pub struct Running {
    scene: Arc<Scene>,
    /// `None` between the ticks at which the worker sends it.
    state: Option<Arc<[u8]>>,
    /// The worker that is making the next ticks, and which those are.
    flight: Option<(Process, RangeInclusive<usize>)>,
    /// What the library wrote at tick 0.
    first_records: Arc<[Vec<u8>]>,
}

/// What a take gives its library, apart from the input.
struct Scene {
    workers: Arc<Workers>,
    /// Each set of a frame's settings, with the tick from which it holds.
    settings: Vec<(usize, Vec<Vec3>)>,
    start: Vec3,
    level: u64,
    /// Whether it starts from a saved state.
    is_restored: bool,
}

/// The value of each field that is no group. A single number is in `x`.
fn settings_of(fields: &[Field], table: &Value, origin: DVec3) -> Vec<Vec3> {
    let setting = |(key, field): (String, &Field)| {
        let default = field.default();
        let value = written(table, &key);
        let value = if value.is_null() { &default } else { value };
        let number = match &field.kind {
            Kind::Vector(..) => {
                let in_file = DVec3::deserialize(value).unwrap_or_default();
                return if field.is_place() { in_file - origin } else { in_file }.as_vec3();
            }
            Kind::Switch(_) => f64::from(*value == true),
            Kind::Choice(_, choices) => {
                choices.iter().position(|it| value == it).unwrap_or(0) as f64
            }
            _ => value.as_f64().unwrap_or_default(),
        };
        Vec3::new(number as f32, 0.0, 0.0)
    };
    leaves(fields).into_iter().map(setting).collect()
}

impl Scene {
    fn frame(&self, tick: &Tick, input: &[f32]) -> Frame {
        let motions = tick.world.moving_bodies().iter();
        let poses =
            motions.map(|it| [it.before, it.after].map(|pose| (pose.position, pose.rotation)));
        Frame {
            tick: host::index_of(tick),
            settings: Vec::new(),
            input: input.to_vec(),
            poses: poses.collect(),
        }
    }

    /// A job of one frame, which is neither recorded nor explained.
    fn job(&self, work: Work, state: &[u8], tick: &Tick, input: &[f32]) -> Job {
        let settings = self.settings[host::in_force(&self.settings, tick)].1.clone();
        Job {
            work,
            state: state.to_vec(),
            start: self.start,
            rate: host::rate_of(tick),
            seed: tick.seed,
            head_start: host::head_start_of(tick),
            frames: vec![Frame { settings, ..self.frame(tick, input) }],
            is_recorded: false,
            is_explained: false,
            waits_for_debugger: false,
        }
    }

    fn launch(&self, job: Job, tick: &Tick) -> Result<Process> {
        let mut process = self.workers.take(self.level, tick)?;
        process.send(&Request::Job(job))?;
        Ok(process)
    }

    /// Does some work for the sake of its steps and shapes.
    fn explain(
        &self,
        work: Work,
        state: &[u8],
        tick: &Tick,
        explanation: &mut Explanation,
    ) -> Result<()> {
        let job = Job { is_explained: true, ..self.job(work, state, tick, &[]) };
        let mut process = self.launch(job, tick)?;
        let mut cx = host::context(tick, None, Some(explanation));
        let received = process.receive(Some(TICK_PATIENCE), |reply| apply(reply, &mut cx));
        host::end_guest_steps(explanation);
        received.map(|()| self.workers.give_back(process))
    }
}

/// Does to the app's context what the library did to the worker's.
fn apply(reply: Reply, cx: &mut Context) -> Result<()> {
    match (reply, cx.explanation()) {
        (Reply::Channel { name, unit, value }, _) => {
            let sample = match value {
                Written::Number(number) => Sample::Number(Some(number)),
                // However it is written, this one is the trail.
                Written::Vector(vector) if name != "position" => Sample::Vector(Some(vector)),
                Written::Vector(place) | Written::Position(place) => Sample::Position(Some(place)),
                Written::Word(word) => Sample::Word(Some(word)),
            };
            host::write(cx, &Entry { name, unit, doc: "", limit: None, sample });
        }
        (Reply::Finding { kind, channel, message }, _) => {
            cx.finding(intern::text(kind), channel, message);
        }
        (Reply::At(file, line @ 1..), Some(out)) => {
            host::set_source(out, Some(SourceLine::new(file, line)));
        }
        (Reply::Note(note), Some(out)) => note.add_to(out),
        (Reply::Query(query), Some(_)) => query.explain(cx)?,
        _ => {}
    }
    Ok(())
}

impl Running {
    pub fn begin(workers: &Arc<Workers>, params: &[(usize, Value)], start: &Start) -> Result<Self> {
        let given = host::given(start);
        let declaration = &workers.declaration;
        let setup = settings_of(&declaration.setup, given.setup, start.origin);
        let settings = params.iter().map(|(tick, params)| {
            (
                *tick,
                [settings_of(&declaration.params, params, start.origin), setup.clone()].concat(),
            )
        });
        let scene = Arc::new(Scene {
            workers: workers.clone(),
            settings: settings.collect(),
            start: start.position,
            level: given.level,
            is_restored: !given.saved.is_null(),
        });

        let mut state = None;
        if !given.saved.is_null() {
            state =
                Some(restore(given.saved, workers.layout).map_err(|it| it.at_key("start.state"))?);
        }
        let work = if state.is_some() { Work::Record } else { Work::Init };
        let job = scene.job(work, state.as_deref().unwrap_or_default(), start.tick, &[]);
        let mut records = Vec::new();
        let in_init = |error: Error| Error::new(format!("the library failed at tick 0: {error}"));
        let mut process = scene.launch(Job { is_recorded: true, ..job }, start.tick)?;
        let received = process.receive(Some(TICK_PATIENCE), |reply| {
            match reply {
                Reply::State(bytes) => state = Some(bytes.into()),
                other => records.extend(postcard::to_stdvec(&other)),
            }
            Ok(())
        });
        received.map_err(|error| in_init(error).at_key("system"))?;
        workers.give_back(process);
        Ok(Self { scene, state, flight: None, first_records: records.into() })
    }

    fn state(&self) -> Result<&[u8]> {
        self.state.as_deref().ok_or_else(|| Error::new("its worker did not send the state"))
    }
}

fn restore(saved: &Value, (size, version): (usize, u32)) -> Result<Arc<[u8]>> {
    if saved["size"] != size || saved["version"] != version {
        return Err(Error::new(
            "it was saved by a build with another `state_size` or `state_version`; remove [start]",
        ));
    }
    let bytes = hex::decode(saved["bytes"].as_str().unwrap_or("?"));
    bytes.map(Arc::from).map_err(|error| Error::new(format!("its `bytes` are damaged: {error}")))
}

impl Runner for Running {
    fn fork(&self) -> Box<dyn Runner> {
        Box::new(Self {
            scene: self.scene.clone(),
            state: self.state.clone(),
            flight: None,
            first_records: self.first_records.clone(),
        })
    }

    fn can_fork(&self) -> bool {
        self.state.is_some()
    }

    fn look_ahead(
        &mut self,
        coming: &mut dyn Iterator<Item = (Tick, Held)>,
        is_recorded: bool,
    ) -> Result<()> {
        if self.flight.is_some() {
            return Ok(());
        }
        let Some((first, held)) = coming.next() else { return Ok(()) };
        let scene = &self.scene;
        let mut job =
            Job { is_recorded, ..scene.job(Work::Step, self.state()?, &first, held.numbers) };
        let mut in_force = host::in_force(&scene.settings, &first);
        for (tick, held) in coming.take(MOST_POSES / job.frames[0].poses.len().max(1)) {
            let mut frame = scene.frame(&tick, held.numbers);
            if host::in_force(&scene.settings, &tick) != in_force {
                in_force = host::in_force(&scene.settings, &tick);
                frame.settings.clone_from(&scene.settings[in_force].1);
            }
            job.frames.push(frame);
        }
        let ticks = job.frames[0].tick..=job.frames[job.frames.len() - 1].tick;
        self.flight = Some((scene.launch(job, &first)?, ticks));
        Ok(())
    }

    fn step(
        &mut self,
        tick: &Tick,
        held: Held,
        recorder: Option<&mut dyn Recorder>,
        mut explanation: Option<&mut Explanation>,
    ) -> Result<()> {
        let index = host::index_of(tick);
        let (mut process, ticks) = match self.flight.take() {
            Some(flight) => flight,
            None => {
                let mut job = self.scene.job(Work::Step, self.state()?, tick, held.numbers);
                job.is_recorded = recorder.is_some();
                job.is_explained = explanation.is_some();
                (self.scene.launch(job, tick)?, index..=index)
            }
        };
        self.state = None;
        let recorder = recorder.map(|recorder| recorder as &mut dyn Recorder);
        let mut cx = host::context(tick, recorder, explanation.as_deref_mut());
        let received = process.receive(Some(TICK_PATIENCE), |reply| match reply {
            Reply::State(bytes) => {
                self.state = Some(bytes.into());
                Ok(())
            }
            other => apply(other, &mut cx),
        });
        if let Some(explanation) = explanation {
            host::end_guest_steps(explanation);
        }
        received?;
        if index == *ticks.end() {
            self.scene.workers.give_back(process);
        } else {
            self.flight = Some((process, ticks));
        }
        Ok(())
    }

    /// After a step, the worker has called the library's `record` already.
    fn record(&self, tick: &Tick, recorder: &mut dyn Recorder) {
        if host::index_of(tick) > 0 {
            return;
        }
        let mut cx = host::context(tick, Some(recorder), None);
        cx.position("position", None);
        for reply in self.first_records.iter().filter_map(|bytes| postcard::from_bytes(bytes).ok())
        {
            // Only a query can fail, and none is among these.
            _ = apply(reply, &mut cx);
        }
    }

    fn draw(&self, tick: &Tick, explanation: &mut Explanation) -> Result<()> {
        // Tick 0 has no step. Its explanation comes of running `init` again.
        if host::index_of(tick) == 0 && !self.scene.is_restored {
            self.scene.explain(Work::Init, &[], tick, explanation)?;
        }
        self.scene.explain(Work::Draw, self.state()?, tick, explanation)
    }

    fn save(&self) -> Option<Result<Value, String>> {
        let (size, version) = self.scene.workers.layout;
        let saved =
            |bytes| json!({ "size": size, "version": version, "bytes": hex::encode(bytes) });
        Some(self.state().map(saved).map_err(|error| error.message))
    }

    fn weight(&self) -> Option<usize> {
        self.state.as_ref().map(|bytes| bytes.len())
    }

    fn debug(&self, tick: &Tick, held: Option<Held>) -> Result<Box<dyn Debuggee>> {
        let job = match held {
            Some(held) => self.scene.job(Work::Step, self.state()?, tick, held.numbers),
            None => self.scene.job(Work::Init, &[], tick, &[]),
        };
        // It is a worker of its own, so that no other job meets its breakpoints.
        let mut process = self.scene.workers.start()?;
        process.hold(self.scene.level, &tick.world)?;
        Ok(Box::new(Waiting::begin(process, job, &self.scene.workers)?))
    }
}
