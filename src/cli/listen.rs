//! `listen`: records one run of a game over the live link, with no window.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc::channel;

use anyhow::{Context, Result, bail};
use clap::Args;
use quarterstep_sim::link::{Listener, usual_port};
use quarterstep_sim::output::{Content, Destination};

#[derive(Args)]
pub struct ListenArgs {
    /// The file to write
    #[arg(long, value_name = "FILE.qrec")]
    out: PathBuf,
    /// The port, or 0 for any free one [default: QUARTERSTEP_PORT, or else 47611]
    #[arg(long)]
    port: Option<u16>,
    /// Set one of the game's sliders, such as walk.speed=7 (repeatable)
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

fn key_and_value(assignment: &str) -> Option<(String, f64)> {
    let (key, value) = assignment.split_once('=')?;
    let value = match value.trim() {
        "true" => 1.0,
        "false" => 0.0,
        number => number.parse().ok().filter(|number: &f64| number.is_finite())?,
    };
    let key = key.trim();
    Some((key.strip_prefix("params.").unwrap_or(key).to_owned(), value))
}

pub fn listen(args: &ListenArgs, out: &mut impl Write) -> Result<()> {
    if !args.out.extension().is_some_and(|it| it.eq_ignore_ascii_case("qrec")) {
        bail!("--out {}: a recording's name ends in .qrec", args.out.display());
    }
    Destination::new(&args.out, Content::Recording, &[])?;
    let mut values = BTreeMap::new();
    for assignment in &args.set {
        let cause =
            || format!("--set {assignment}: expected KEY=VALUE, with a number, true or false");
        values.extend([key_and_value(assignment).with_context(cause)?]);
    }

    let (wake, woken) = channel();
    let file = args.out.clone();
    let file_for = move |run| if run == 0 { Some(file.clone()) } else { None };
    let port = args.port.map_or_else(usual_port, Ok)?;
    let listener = Listener::start(port, file_for, move || _ = wake.send(()))?;
    listener.set(values.clone());
    writeln!(out, "Listening on port {}.", listener.port())?;
    out.flush()?;

    // Whatever connects and is no game is passed over, and said.
    while woken.recv().is_ok() && !listener.has_had_a_game() {
        if let Some(trouble) = listener.trouble() {
            writeln!(std::io::stderr(), "warning: {trouble}")?;
        }
    }
    let Some(run) = listener.run() else {
        listener.trouble().map_or(Ok(()), Err)?;
        bail!("the game went before it had sent a whole frame");
    };
    let frames = run.reel.frames();
    let seconds = run.reel.seconds_at(frames - 1);
    writeln!(out, "Recorded {frames} frames, {seconds:.1} s, in {}.", run.file.display())?;
    listener.trouble().map_or(Ok(()), Err)?;

    let sliders = run.reel.sliders();
    let known = || sliders.iter().map(|slider| slider.key.as_str());
    match values.keys().find(|key| known().all(|own| own != *key)) {
        Some(key) => {
            Err(quarterstep_sim::Error::unknown("slider", key, known()).in_source("--set").into())
        }
        None => Ok(()),
    }
}
