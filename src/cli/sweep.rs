//! `sweep`: a grid of takes, as CSV.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use quarterstep_sim::lab::{Axis, Sweep};
use quarterstep_sim::output::Content;

use super::SceneArgs;
use super::lab::Cores;
use super::shards::Shards;
use crate::figures::plain;
use crate::table::csv_error;

#[derive(Args)]
pub struct SweepArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// KEY=LO:HI:N, KEY=A,B,C, or a bare KEY for all its choices (repeatable)
    #[arg(long, value_name = "KEY=LO:HI:N", required = true)]
    vary: Vec<String>,
    /// Such as max(speed) (repeatable) [default: passed]
    #[arg(long, value_name = "METRIC")]
    metric: Vec<String>,
    /// Write the cells to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    cores: Cores,
    #[command(flatten)]
    shards: Shards,
}

pub fn sweep(args: &SweepArgs, out: &mut impl Write) -> Result<()> {
    let scene = args.scene.open()?.scene().clone();
    let part_file = args.shards.destination(&args.scene, &scene)?;
    let mut csv = None;
    if let Some(path) = args.csv.as_deref().filter(|path| *path != Path::new("-")) {
        csv = Some(args.scene.destination(&scene, path, Content::Other)?);
        args.shards.keep_clear_of(path)?;
    }
    let axis = |text: &String| {
        Axis::parse(&scene, text).map_err(|it| it.in_source(format_args!("--vary {text}")))
    };
    let metrics =
        if args.metric.is_empty() { vec!["passed".to_owned()] } else { args.metric.clone() };
    let sweep = Sweep::new(&scene, args.vary.iter().map(axis).collect::<Result<_, _>>()?, metrics)?;
    let parts = args.shards.parts()?;
    if let Some(shard) = args.shards.shard {
        let part = args.cores.run(|progress| sweep.run_shard(shard, progress))?;
        part_file.map(|file| file.write(part.to_text().as_bytes())).transpose()?;
    } else if parts.is_empty() {
        args.cores.run(|progress| sweep.run(progress))?;
    } else {
        args.cores.run(|progress| sweep.join(&parts, progress))?;
    }

    // A shard cannot tell where a window ends.
    let mut windows = String::new();
    if args.shards.shard.is_none() {
        windows.extend(sweep.windows().iter().map(|it| format!("{} {it}\n", sweep.axes()[0].key)));
    }
    match csv {
        Some(csv) => {
            let mut text = Vec::new();
            write_cells(&sweep, &mut text)?;
            csv.write(&text)?;
            write!(out, "{} cells\n{windows}", sweep.cells().iter().flatten().count())?;
        }
        None => {
            write_cells(&sweep, &mut *out)?;
            out.flush()?;
            write!(io::stderr(), "{windows}").unwrap_or(());
        }
    }
    Ok(())
}

fn write_cells(sweep: &Sweep, out: impl Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer
        .write_record(sweep.axes().iter().map(|axis| &axis.key).chain(sweep.metrics()))
        .map_err(csv_error)?;
    for (index, cell) in sweep.cells().into_iter().enumerate() {
        let Some(cell) = cell else { continue };
        let metrics = cell.metrics.iter().map(f64::to_string);
        writer
            .write_record(sweep.values(index).into_iter().map(plain).chain(metrics))
            .map_err(csv_error)?;
    }
    writer.flush()
}
