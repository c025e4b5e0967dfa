//! `hunt`: random input, and a short scene for each thing that goes wrong.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use quarterstep_sim::lab::Hunt;
use quarterstep_sim::output::Destination;
use serde_json::json;

use super::lab::Cores;
use super::shards::Shards;
use super::{Format, SceneArgs, print_json};

#[derive(Args)]
pub struct HuntArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// How many takes to try
    #[arg(long, value_name = "N", default_value_t = 100)]
    runs: usize,
    /// How long each is
    #[arg(long, value_name = "S", default_value_t = 20.0)]
    seconds: f64,
    /// The same seed gives the same catches
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Save a scene for each catch in this folder; no file in it is replaced
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    cores: Cores,
    #[command(flatten)]
    shards: Shards,
    #[command(flatten)]
    format: Format,
}

pub fn hunt(args: &HuntArgs, out: &mut impl Write) -> Result<()> {
    if let Some(folder) = &args.out {
        Destination::check_folder(folder)?;
    }
    let mut hunt = Hunt::new(args.scene.open()?.scene(), args.runs);
    hunt.seconds = args.seconds;
    hunt.seed = args.seed;
    let part_file = args.shards.destination(&args.scene, &hunt.scene)?;
    let parts = args.shards.parts()?;
    let mut runs = args.runs;
    let catches = if let Some(shard) = args.shards.shard {
        let (catches, part) = args.cores.run(|progress| hunt.run_shard(shard, progress))?;
        part_file.map(|file| file.write(part.to_text().as_bytes())).transpose()?;
        runs = shard.takes(args.runs).len();
        catches
    } else if parts.is_empty() {
        args.cores.run(|progress| hunt.run(progress))?
    } else {
        args.cores.run(|progress| hunt.join(&parts, progress))?
    };

    let mut rows = Vec::new();
    if let Some(folder) = &args.out {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
    }
    let files = catches
        .iter()
        .map(|catch| args.out.as_deref().map(|folder| catch.save_in(folder)).transpose());
    for (catch, file) in catches.iter().zip(files.collect::<Result<Vec<_>, _>>()?) {
        let finding = &catch.finding;
        let file = file.map(|path| path.display().to_string());
        rows.push(json!({ "kind": finding.kind, "tick": finding.tick, "place": catch.place, "sightings": catch.sightings, "message": finding.message, "file": file }));
        if !args.format.json {
            let file = file.map(|file| format!("  {file}")).unwrap_or_default();
            writeln!(
                out,
                "{:>4} x {} at {:.1}: {}{file}",
                catch.sightings, finding.kind, catch.place, finding.message
            )?;
        }
    }
    if args.format.json {
        return print_json(out, &json!({ "runs": runs, "catches": rows }));
    }
    Ok(writeln!(out, "{runs} runs, {} distinct findings", catches.len())?)
}
