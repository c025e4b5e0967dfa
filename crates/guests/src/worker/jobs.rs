//! Runs the library for each frame of a job.

use std::ffi::c_void;

use glam::Vec3;
use quarterstep_mechanics::collision::{BodyId, BodyMotion, Mesh, Pose, World};
use quarterstep_sdk::{Error, Result, Tick, host};

use super::api::{API, Call};
use super::describe::Mechanic;
use super::outbox::Outbox;
use super::{abi, system};
use crate::protocol::{Frame, Job, Reply, Work};

/// The state is sent after so many ticks, for a keyframe, and at the end of a job.
const STATE_INTERVAL: usize = 16;

/// It makes the block fit for any vector type.
#[repr(C, align(64))]
#[derive(Clone, Copy)]
struct Aligned([u8; 64]);

struct Running<'a> {
    mechanic: &'a Mechanic,
    job: &'a Job,
    block: Vec<Aligned>,
    outbox: &'a mut Outbox,
    /// The settings of the last frame that had any.
    settings: &'a [Vec3],
}

pub fn run(mechanic: &Mechanic, meshes: &[Mesh], job: &Job, outbox: &mut Outbox) -> Result<()> {
    let own = &mechanic.own;
    let block = vec![Aligned([0; 64]); own.state_size.div_ceil(size_of::<Aligned>())];
    let mut running = Running { mechanic, job, block, outbox, settings: &[] };
    for (index, frame) in job.frames.iter().enumerate() {
        let tick = host::tick(frame.tick, job.head_start, job.rate, job.seed, world(meshes, frame));
        running.set_variables(frame);
        if index == 0 && job.work != Work::Init {
            running.load()?;
        }
        running.work(&tick);

        let is_last = index + 1 == job.frames.len();
        let changes_the_state = matches!(job.work, Work::Init | Work::Step);
        if changes_the_state && (is_last || frame.tick.is_multiple_of(STATE_INTERVAL)) {
            running.save(&tick);
        }
        if is_last && let Some(destroy) = own.destroy {
            // SAFETY: the block holds a state, which is not used again.
            unsafe { destroy(running.state()) };
        }
        running.outbox.end();
    }
    Ok(())
}

fn world<'a>(meshes: &'a [Mesh], frame: &Frame) -> World<'a> {
    let mut world = World::new(&meshes[0]);
    for ((mesh, poses), id) in meshes[1..].iter().zip(&frame.poses).zip(1..) {
        let [before, after] = poses.map(|(position, rotation)| Pose { position, rotation });
        world.add_body(mesh, BodyMotion { body: BodyId(id), before, after });
    }
    world
}

impl<'a> Running<'a> {
    fn state(&mut self) -> *mut c_void {
        self.block.as_mut_ptr().cast()
    }

    /// All are set for every frame, so that one which the library changes cannot carry state.
    fn set_variables(&mut self, frame: &'a Frame) {
        if !frame.settings.is_empty() {
            self.settings = &frame.settings;
        }
        for (variable, value) in self.mechanic.settings.iter().zip(self.settings) {
            variable.set(*value);
        }
        let mut numbers = frame.input.iter();
        for variable in &self.mechanic.inputs {
            let mut value = Vec3::ZERO;
            for axis in 0..variable.controls() {
                value[axis] = numbers.next().copied().unwrap_or(0.0);
            }
            variable.set(value);
        }
    }

    fn load(&mut self) -> Result<()> {
        let bytes = &self.job.state;
        match self.mechanic.own.load {
            // SAFETY: the block is zeros of the size that the library asked for.
            Some(load) => unsafe { load(self.state(), bytes.as_ptr().cast(), bytes.len()) },
            // SAFETY: the block has room for this many bytes.
            None if bytes.len() == self.mechanic.own.state_size => unsafe {
                self.state().cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            },
            None => return Err(Error::new("the saved state is not of the size of the library's")),
        }
        Ok(())
    }

    fn work(&mut self, tick: &Tick) {
        let own = &self.mechanic.own;
        if self.job.waits_for_debugger {
            system::allow_debuggers();
            self.outbox.add(&Reply::Waiting);
            self.outbox.end();
            system::wait_for_debugger();
        }
        let function = match self.job.work {
            Work::Init => own.init,
            Work::Step => own.step,
            Work::Draw => own.draw,
            Work::Record => None,
        };
        self.call(function, tick, self.job.is_explained);
        if self.job.is_recorded {
            self.call(own.record, tick, false);
        }
    }

    fn save(&mut self, tick: &Tick) {
        let own = &self.mechanic.own;
        if own.save.is_some() {
            let kept = self.call(own.save, tick, false);
            return self.outbox.add(&Reply::State(&kept));
        }
        // SAFETY: the block has this many bytes, which began as zeros.
        let bytes = unsafe { std::slice::from_raw_parts(self.state().cast(), own.state_size) };
        self.outbox.add(&Reply::State(bytes));
    }

    /// Returns the bytes that it gave to `qsm_keep`.
    fn call(
        &mut self,
        function: Option<abi::Function>,
        tick: &Tick,
        is_explained: bool,
    ) -> Vec<u8> {
        let Some(function) = function else { return Vec::new() };
        let state = self.state();
        let mut call = Call {
            cx: host::context(tick, None, None),
            declaration: &self.mechanic.declaration,
            outbox: self.outbox,
            is_recorded: self.job.is_recorded,
            is_explained,
            explained: 0,
            kept: Vec::new(),
        };
        let mut cx = abi::Context {
            size: size_of::<abi::Context>() as u32,
            dt: tick.dt,
            time: tick.time,
            start: self.job.start.into(),
            line: 0,
            file: std::ptr::null(),
            layer: std::ptr::null(),
            api: &API,
            host: (&raw mut call).cast(),
        };
        // SAFETY: the state and the context are as the header describes them, and outlive the call.
        unsafe {
            match self.mechanic.own.guard {
                Some(guard) => guard(function, state, &raw mut cx),
                None => function(state, &raw mut cx),
            }
        }
        call.kept
    }
}
