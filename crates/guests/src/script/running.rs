//! A script's state at one tick.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use mlua::{Table, Value};
use quarterstep_sdk::explain::Explanation;
use quarterstep_sdk::host::{self, Held, Recorder, Runner};
use quarterstep_sdk::{Context, Error, Result, Start, Tick};
use serde_json::Value as Json;

use super::args::{in_words, internal, vector};
use super::capture::capture;
use super::machine::Machine;
use super::state::State;
use super::{Program, given, saved};

#[derive(Clone)]
pub struct Running {
    program: Arc<Program>,
    scene: Arc<Scene>,
    state: Arc<State>,
    /// What `init` gave, even if the take starts from a saved state.
    first: Arc<State>,
}

/// What a take gives its script, apart from the input.
struct Scene {
    /// Each set of parameters, with the tick from which it holds.
    params: Vec<(usize, Json)>,
    setup: Json,
    start: Vec3,
    origin: DVec3,
}

/// The tables that a machine last made, each with what it was made from.
#[derive(Default)]
pub struct Tables {
    scene: Option<Arc<Scene>>,
    params: Option<(usize, Table)>,
    input: Option<(Vec<u32>, Table)>,
}

impl Scene {
    fn init(
        self: &Arc<Self>,
        program: &Arc<Program>,
        tick: &Tick,
        recorder: Option<&mut dyn Recorder>,
        explanation: Option<&mut Explanation>,
    ) -> Result<State> {
        Machine::with(program, |machine| {
            let params = self.enter(machine, program, tick)?;
            let args = [&machine.cx, &params];
            let state =
                with_context(tick, recorder, explanation, |cx| machine.call("init", &args, cx))?;
            let captured = match state {
                Value::Table(state) => capture(&machine.lua, &state, &machine.constants),
                other => Err(Error::new(format!(
                    "`init` must return the state as a table, and returns {}",
                    in_words(&other)
                ))),
            };
            captured.map_err(|error| machine.blame("init", error))
        })
    }

    /// Brings `cx` up to this take and tick, and returns the parameters.
    fn enter(
        self: &Arc<Self>,
        machine: &mut Machine,
        program: &Program,
        tick: &Tick,
    ) -> Result<Table> {
        machine.cx.set_readonly(false);
        let params = self.fill_in(machine, program, tick);
        machine.cx.set_readonly(true);
        params.map_err(internal)
    }

    fn fill_in(
        self: &Arc<Self>,
        machine: &mut Machine,
        program: &Program,
        tick: &Tick,
    ) -> mlua::Result<Table> {
        let Machine { lua, cx, tables, .. } = machine;
        let declaration = &program.declaration;
        if !tables.scene.as_ref().is_some_and(|scene| Arc::ptr_eq(scene, self)) {
            *tables = Tables { scene: Some(self.clone()), ..Tables::default() };
            let fields = declaration.setup_with_position();
            cx.raw_set("setup", given::table_of(lua, &fields, &self.setup, self.origin)?)?;
            cx.raw_set("start", vector(self.start))?;
            // A script counts in `f64`, so it is given the tick's length to that precision.
            cx.raw_set("dt", 1.0 / f64::from(host::rate_of(tick)))?;
        }
        cx.raw_set("time", tick.time)?;

        let in_force = host::in_force(&self.params, tick);
        if let Some((index, table)) = &tables.params
            && *index == in_force
        {
            return Ok(table.clone());
        }
        let table =
            given::table_of(lua, &declaration.params, &self.params[in_force].1, self.origin)?;
        tables.params = Some((in_force, table.clone()));
        Ok(table)
    }
}

fn input_of(machine: &mut Machine, held: Held) -> Result<Table> {
    let bits = || held.numbers.iter().map(|number| number.to_bits());
    if let Some((last, table)) = &machine.tables.input
        && last.iter().copied().eq(bits())
    {
        return Ok(table.clone());
    }
    let table = given::input_of(&machine.lua, held).map_err(internal)?;
    machine.tables.input = Some((bits().collect(), table.clone()));
    Ok(table)
}

/// Runs `work` with a context, and leaves the explanation fit for steps that are not the script's.
fn with_context<T>(
    tick: &Tick,
    recorder: Option<&mut dyn Recorder>,
    mut explanation: Option<&mut Explanation>,
    work: impl FnOnce(&mut Context) -> Result<T>,
) -> Result<T> {
    let recorder = recorder.map(|recorder| recorder as &mut dyn Recorder);
    let result = work(&mut host::context(tick, recorder, explanation.as_deref_mut()));
    if let Some(explanation) = explanation {
        host::end_guest_steps(explanation);
    }
    result
}

impl Running {
    pub fn begin(program: &Arc<Program>, params: &[(usize, Json)], start: &Start) -> Result<Self> {
        let given = host::given(start);
        let scene = Arc::new(Scene {
            params: params.to_vec(),
            setup: given.setup.clone(),
            start: start.position,
            origin: start.origin,
        });
        let first = scene.init(program, start.tick, None, None)?;
        let first = Arc::new(first);
        let mut running = Self { program: program.clone(), scene, state: first.clone(), first };
        if !given.saved.is_null() {
            running.restore(given.saved).map_err(|error| error.at_key("start.state"))?;
        }
        Ok(running)
    }

    /// Tick 0 has no step. Its channels and its explanation come of running `init` again.
    fn is_as_init_left_it(&self) -> bool {
        Arc::ptr_eq(&self.state, &self.first)
    }

    fn restore(&mut self, saved: &Json) -> Result<()> {
        let rough =
            saved::restore(saved, &self.first, &self.program.constants).map_err(Error::new)?;
        // Going through a table puts it in order.
        self.state = Arc::new(Machine::with(&self.program, |machine| {
            let table = rough.rebuild(&machine.lua, &machine.constants).map_err(internal)?;
            capture(&machine.lua, &table, &machine.constants)
        })?);
        Ok(())
    }
}

impl Runner for Running {
    fn fork(&self) -> Box<dyn Runner> {
        Box::new(self.clone())
    }

    fn step(
        &mut self,
        tick: &Tick,
        held: Held,
        recorder: Option<&mut dyn Recorder>,
        explanation: Option<&mut Explanation>,
    ) -> Result<()> {
        self.state = Arc::new(Machine::with(&self.program, |machine| {
            let params = self.scene.enter(machine, &self.program, tick)?;
            let input = input_of(machine, held)?;
            let state = self.state.rebuild(&machine.lua, &machine.constants).map_err(internal)?;
            let args = [&state, &params, &input, &machine.cx];
            let returned =
                with_context(tick, recorder, explanation, |cx| machine.call("step", &args, cx))?;
            // Ignoring a new state would leave the mechanic standing still, with no word of why.
            if returned.as_table().is_some_and(|other| *other != state) {
                let cause = "`step` returns a table; it must change `state` in place";
                return Err(machine.blame("step", Error::new(cause)));
            }
            capture(&machine.lua, &state, &machine.constants)
                .map_err(|error| machine.blame("step", error))
        })?);
        Ok(())
    }

    fn record(&self, tick: &Tick, recorder: &mut dyn Recorder) {
        if host::index_of(tick) == 0 {
            self.program.channels.begin(recorder);
        }
        if self.is_as_init_left_it() {
            // It has succeeded once, and is a pure function.
            _ = self.scene.init(&self.program, tick, Some(recorder), None);
        }
        self.program.channels.record(&self.state, recorder);
    }

    fn draw(&self, tick: &Tick, explanation: &mut Explanation) -> Result<()> {
        // A take that stops on tick 1 is drawn there in this state too.
        if self.is_as_init_left_it() && host::index_of(tick) == 0 {
            self.scene.init(&self.program, tick, None, Some(explanation))?;
        }
        Machine::with(&self.program, |machine| {
            let params = self.scene.enter(machine, &self.program, tick)?;
            // It is given a copy, so nothing that it does can change the take.
            let state = self.state.rebuild(&machine.lua, &machine.constants).map_err(internal)?;
            let args = [&state, &params, &machine.cx];
            with_context(tick, None, Some(explanation), |cx| machine.call("draw", &args, cx))?;
            Ok(())
        })
    }

    fn save(&self) -> Option<Result<Json, String>> {
        Some(saved::save(&self.state, &self.first, &self.program.constants))
    }

    fn weight(&self) -> Option<usize> {
        Some(self.state.weight())
    }
}
