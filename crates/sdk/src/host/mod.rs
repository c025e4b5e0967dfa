//! The other side of the SDK: what `quarterstep-sim` runs a system through.
//!
//! Systems have no use for it. It is not part of the public API, and may change in any release.

mod findings;
mod guest;
mod input;
mod running;

use std::any::Any;
use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_assets::import::Model;
use quarterstep_assets::{Error, Result, Rig};
use quarterstep_mechanics::collision::{Capsule, World};
use serde::Deserialize;
use serde_json::Value;

pub use crate::context::{Entry, Recorder, Sample};
use crate::description::Description;
use crate::explain::Explanation;
pub use crate::explain::names::Named;
pub use crate::intern;
use crate::lead::Lead;
use crate::start::Start;
use crate::tick::Tick;
pub use findings::{RESERVED_FINDINGS, UNRESERVED_FINDINGS};
pub use guest::*;
pub use input::{Held, InputInfo, InputKind};
pub use running::RustSystem;

/// A kind of system, with its types erased.
pub trait Factory: Send + Sync {
    fn describe(&self) -> Description;
    /// `params` has each set of parameters with the tick from which it holds, the first at tick 0.
    fn begin(&self, params: &[(usize, Value)], start: &Start) -> Result<Box<dyn Runner>>;
    fn capsule(&self, params: &Value) -> Result<Capsule>;

    fn scene_for_rig(&self, _file: &str, _rig: &Rig) -> Option<String> {
        None
    }

    /// The geometry that it brings with it for this `[setup]`, which is added to the scene's. It must
    /// be the same `Arc` for as long as that geometry is the same.
    fn level(&self, _setup: &Value) -> Result<Option<Arc<Model>>> {
        Ok(None)
    }

    /// If it runs in other processes, the next steps are made by new ones.
    fn forget_processes(&self) {}
}

/// A system's state at one tick, with its parameters attached.
pub trait Runner: Any + Send + Sync {
    fn fork(&self) -> Box<dyn Runner>;
    fn step(
        &mut self,
        tick: &Tick,
        held: Held,
        recorder: Option<&mut dyn Recorder>,
        explanation: Option<&mut Explanation>,
    ) -> Result<()>;
    fn record(&self, tick: &Tick, recorder: &mut dyn Recorder);
    fn draw(&self, tick: &Tick, explanation: &mut Explanation) -> Result<()>;
    /// `None` if the system saves no state, and otherwise the state or why it cannot be saved.
    fn save(&self) -> Option<Result<Value, String>>;

    /// The same state with the parameters of `other`, which is of the same system, if it can make that.
    fn with_params_of(&self, _other: &dyn Runner) -> Option<Box<dyn Runner>> {
        None
    }

    /// Makes the leading part of a step, if it has one. After that it is fit only to lead.
    fn lead(&mut self, _tick: &Tick, _held: Held) -> Option<Lead> {
        None
    }

    /// Gives its next step what a copy that ran ahead has made.
    fn follow(&mut self, _lead: Lead) {}

    /// Roughly the bytes of its state, if it knows.
    fn weight(&self) -> Option<usize> {
        None
    }

    /// Tells it the steps that it is about to be asked for, none of them explained. One that runs in
    /// another process can then have them all made with one request.
    fn look_ahead(
        &mut self,
        _coming: &mut dyn Iterator<Item = (Tick, Held)>,
        _is_recorded: bool,
    ) -> Result<()> {
        Ok(())
    }

    /// It may be false only before the last of the steps that it was told of.
    fn can_fork(&self) -> bool {
        true
    }

    /// Has a process wait for a debugger and then make the next step or, with no input, tick 0.
    fn debug(&self, _tick: &Tick, _held: Option<Held>) -> Result<Box<dyn Debuggee>> {
        Err(Error::new("only a library's tick can be replayed for a debugger"))
    }
}

/// A process that waits for a debugger.
pub trait Debuggee: Send + Sync {
    fn process_id(&self) -> u32;
    /// Blocks until it has made its tick, or has ended.
    fn wait(&self) -> Result<()>;
    fn stop(&self);
}

/// The parts of a description that come from a system's types.
pub struct Declared<'a> {
    pub name: &'static str,
    pub params: &'a Value,
    pub input: &'a Value,
    pub setup: &'a Value,
}

pub fn declared(description: &Description) -> Declared<'_> {
    let Description { name, params, input, setup, .. } = description;
    Declared { name, params, input, setup }
}

/// The step that arrives at tick `index` of a take whose clock began at `first`.
pub fn tick(index: usize, first: usize, rate: u32, seed: u32, world: World<'_>) -> Tick<'_> {
    let clock = first + index;
    let time = clock as f64 / f64::from(rate);
    Tick { dt: 1.0 / rate as f32, time, seed, world, index, clock }
}

/// What a scene says of the start.
pub struct Scene<'a> {
    pub folder: &'a Path,
    pub setup: &'a Value,
    /// `setup.position` or its default, if there is such a key.
    pub position: &'a Value,
    /// Null unless it starts from a saved state.
    pub saved: &'a Value,
    /// No two levels of one program have the same number.
    pub level: u64,
}

pub fn start<'a>(
    description: &Description,
    scene: Scene<'a>,
    origin: DVec3,
    tick: &'a Tick<'a>,
) -> Start<'a> {
    let position = DVec3::deserialize(scene.position);
    Start {
        position: position.map_or(Vec3::ZERO, |position| (position - origin).as_vec3()),
        origin,
        tick,
        folder: scene.folder,
        setup: scene.setup,
        setup_type: description.setup_type,
        saved: scene.saved,
        level: scene.level,
        saved_was_read: Cell::new(false),
    }
}

/// An empty explanation, for a level with this origin and these names, and with this actor in focus.
pub fn explanation(origin: DVec3, focus: usize, names: Arc<[Named]>) -> Explanation {
    Explanation::new(origin, focus, names)
}
