//! A Luau script as a system.
//!
//! Between ticks the state is plain Rust data, and each step rebuilds the script's table from it. So
//! a tick that is reached from a keyframe cannot differ from one that is played, even in the order of
//! a `for` loop, and any thread's machine can make it.

mod args;
mod capture;
mod channels;
mod constants;
mod context;
mod declare;
mod drawing;
mod faults;
mod given;
mod limits;
mod machine;
mod mathematics;
mod native;
mod quaternion;
mod queries;
mod running;
mod saved;
mod sources;
mod stack;
mod state;

use std::sync::Arc;

use glam::Vec3;
use quarterstep_mechanics::collision::Capsule;
use quarterstep_sdk::host::{Factory, Runner};
use quarterstep_sdk::{Description, Error, Result, Start};
use serde_json::Value;

use crate::declaration::Declaration;
use channels::Channels;
use machine::Machine;
pub use sources::Sources;

/// One version of a script, which has been seen to load.
pub struct Script {
    program: Arc<Program>,
    description: Description,
}

/// What the machines of one script share.
struct Program {
    sources: Arc<Sources>,
    declaration: Declaration,
    channels: Channels,
    /// The name of each table and function that loading makes, by its number.
    constants: Vec<String>,
}

impl Script {
    pub fn load(sources: &Arc<Sources>) -> Result<Self> {
        let program = Machine::first(sources)?;
        let name = crate::system_name(sources.main().as_ref());
        let description = program.declaration.description(&name);
        Ok(Self { description: description.map_err(|error| sources.locate(error))?, program })
    }

    /// Gives a mistake in its description the file and the line of its key.
    pub fn locate(&self, error: Error) -> Error {
        self.program.sources.locate(error)
    }
}

impl Factory for Script {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn begin(&self, params: &[(usize, Value)], start: &Start) -> Result<Box<dyn Runner>> {
        Ok(Box::new(running::Running::begin(&self.program, params, start)?))
    }

    fn capsule(&self, _: &Value) -> Result<Capsule> {
        self.program.declaration.body.capsule(Vec3::ZERO)
    }
}
