//! A program's own systems and samples, on their way to the window and the command line.

use std::process::ExitCode;

use quarterstep_sdk::System;
use quarterstep_sim::{Document, Result, SystemInfo, register};

use crate::cli;
use crate::samples::{self, Sample};

/// Quarterstep's window and command line, with your own systems and samples beside the built-in ones.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     quarterstep::App::new().run()
/// }
/// ```
#[derive(Debug, Default)]
#[must_use = "nothing happens until it is run"]
pub struct App {
    systems: Vec<fn() -> Result<&'static SystemInfo>>,
    samples: Vec<Sample>,
}

impl App {
    /// The app with only what is built in.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a system. If no sample of yours plays it, its starter scene becomes a sample with the
    /// system's name.
    pub fn system<S: System>(mut self) -> Self {
        self.systems.push(register::<S>);
        self
    }

    /// Adds the text of a scene file as a sample. Every command takes `name` in place of a file.
    /// Your first sample is what the window opens with.
    pub fn sample(mut self, name: &'static str, text: &'static str) -> Self {
        self.samples.push(Sample { name, text, thumbnail: &[] });
        self
    }

    /// Runs the command in the program's arguments or, if there is none, the window. A mistake in a
    /// system's declaration or in a sample is printed, and the exit code is 2.
    pub fn run(self) -> ExitCode {
        match self.install() {
            Ok(()) => cli::main(),
            Err(error) => cli::refuse(&error.into()),
        }
    }

    fn install(mut self) -> Result<()> {
        let systems: Vec<_> =
            self.systems.iter().map(|register| register()).collect::<Result<_>>()?;
        let mut played = Vec::new();
        for sample in &self.samples {
            played.push(sample.open()?.scene().system().name);
        }
        for system in systems {
            if !played.contains(&system.name)
                && self.samples.iter().all(|it| it.name != system.name)
            {
                let text = Document::starter(system)?.text().to_owned().leak();
                self.samples.push(Sample { name: system.name, text, thumbnail: &[] });
            }
        }
        samples::add_own(self.samples)
    }
}

/// The manual's code, which `cargo test` compiles.
#[cfg(doctest)]
#[doc = include_str!("../docs/your-own-mechanic.md")]
struct Manual;
