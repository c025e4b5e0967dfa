//! The command that makes a pack, or a designer's copy.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use quarterstep_sim::Edit;
use quarterstep_sim::output::{Content, Destination};

use super::{Overrides, existing_tick};
use crate::designers_copy;

#[derive(Args)]
pub struct PackArgs {
    /// A scene file or a sample's name. With --app, several
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    /// The tick that it opens at
    #[arg(long, value_name = "N")]
    tick: Option<usize>,
    /// Write a folder that holds this program too, and presents the scenes on a double-click
    #[arg(long)]
    app: bool,
    /// The .qstep file to write or, with --app, the folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

pub fn pack(args: &PackArgs, out: &mut impl Write) -> Result<()> {
    if args.scenes.len() > 1 && !args.app {
        bail!("a pack holds one scene; --app makes a folder of several");
    }
    let mut scenes = Vec::new();
    for path in &args.scenes {
        let scene = args.overrides.open(path)?.scene().clone();
        let tick = args.tick.map(|tick| existing_tick(&scene, tick)).transpose()?;
        scenes.push(scene.with(Edit::set("view.tick", tick))?);
    }
    if args.app {
        return Ok(writeln!(out, "{}", designers_copy::write(&args.out, &scenes)?.display())?);
    }
    Destination::new(&args.out, Content::Pack, &args.overrides.inputs(&scenes[0]))?;
    Ok(scenes[0].pack(&args.out)?)
}
