//! The commands that are only for scripts and libraries.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use quarterstep_sim::Document;
use quarterstep_sim::code::{Kind, Language};

use super::{SceneArgs, existing_tick};

#[derive(Args)]
pub struct NewArgs {
    /// The folder, after which the mechanic is named
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Its language. A script needs nothing installed, and the others need their compiler
    #[arg(long, default_value = "luau", ignore_case = true, value_parser = language())]
    lang: Language,
}

fn language() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new(Language::ALL.map(Language::name)).try_map(|name| {
        let mut all = Language::ALL.into_iter();
        all.find(|it| it.name().eq_ignore_ascii_case(&name)).ok_or("there is no such language")
    })
}

pub fn new(args: &NewArgs, out: &mut impl Write) -> Result<()> {
    for file in Document::write_new_mechanic(&args.folder, args.lang)? {
        writeln!(out, "{}", file.display())?;
    }
    Ok(())
}

/// Returns whether the tick was finished.
pub fn debug(scene: &SceneArgs, tick: usize, out: &mut impl Write) -> Result<bool> {
    let take = scene.simulate()?;
    if take.scene().system().guest() != Some(Kind::Library) {
        bail!("only a library's tick can be replayed for a debugger; try `explain`");
    }
    if existing_tick(take.scene(), tick)? > take.ticks() {
        bail!("--tick {tick} is never reached: the take stops on tick {}", take.ticks());
    }
    let worker = take.debug(tick)?;
    let process = worker.process_id();
    writeln!(out, "Process {process} waits for a debugger, and will then make tick {tick}.")?;
    writeln!(out, "Attach, as with `gdb -p {process}`, set a breakpoint and continue.")?;
    out.flush()?;
    let outcome = worker.wait();
    match &outcome {
        Ok(()) => writeln!(out, "Tick {tick} has been made.")?,
        Err(error) => writeln!(out, "Tick {tick} did not finish: {error}.")?,
    }
    Ok(outcome.is_ok())
}
