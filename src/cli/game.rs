//! The commands that are only for Godot games.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use clap::Args;

use super::SceneArgs;

#[derive(Args)]
pub struct PlayArgs {
    #[command(flatten)]
    scene: SceneArgs,
}

#[derive(Args)]
pub struct ApplyArgs {
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn install(_project: &Path, _out: &mut impl Write) -> Result<()> {
    bail!("the add-on is not written yet")
}

pub fn play(args: &PlayArgs, _out: &mut impl Write) -> Result<()> {
    args.scene.open()?;
    bail!("`play` is not written yet")
}

pub fn apply(args: &ApplyArgs, _out: &mut impl Write) -> Result<()> {
    args.scene.open()?;
    bail!("`apply` is not written yet")
}
