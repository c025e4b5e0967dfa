//! The commands that are only for Godot games.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use quarterstep_sim::game;
use quarterstep_sim::lab::Progress;
use quarterstep_sim::output::{Content, Destination};

use super::{SceneArgs, take_of};

macro_rules! add_on {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../clients/godot/addons/quarterstep/", $name))),)*]
    };
}

const ADD_ON: &[(&str, &str)] = add_on![
    "plugin.cfg",
    "plugin.gd",
    "quarterstep.gd",
    "replay/controls.gd",
    "replay/host.gd",
    "replay/replay.gd",
    "replay/sources.gd",
    "replay/stand_ins.gd",
    "replay/survey.gd",
    "scene/actor.gd",
    "scene/areas.gd",
    "scene/casts.gd",
    "scene/exports.gd",
    "scene/figure.gd",
    "scene/level.gd",
    "scene/live.gd",
    "scene/meshes.gd",
    "scene/names.gd",
    "scene/parts.gd",
    "scene/player.gd",
    "scene/printed.gd",
    "scene/variables.gd",
    "scene/watcher.gd",
    "stream/catalog.gd",
    "stream/file_outlet.gd",
    "stream/frame.gd",
    "stream/link_outlet.gd",
    "stream/outlet.gd",
    "stream/outlets.gd",
    "stream/recorder.gd",
    "stream/section.gd",
    "stream/sliders.gd",
    "stream/wire.gd",
];

#[derive(Args)]
pub struct PlayArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// The scene file to save. Without it, the scene's own, or a new one beside a project.godot
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Close the game after this long
    #[arg(long, value_name = "N")]
    seconds: Option<f64>,
}

#[derive(Args)]
pub struct ApplyArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn install(project: &Path, out: &mut impl Write) -> Result<()> {
    let is_file = project.ends_with("project.godot");
    let folder = if is_file { project.parent().unwrap_or(project) } else { project };
    let files: Vec<_> =
        ADD_ON.iter().map(|(name, text)| (format!("addons/quarterstep/{name}"), *text)).collect();
    game::install(folder, &files)?;
    writeln!(out, "{}", folder.join("addons/quarterstep").display())?;
    writeln!(out, "{}", folder.join("project.godot").display())?;
    Ok(())
}

/// The first of played.toml, played_2.toml and so on that is not there yet.
fn new_file_beside(project: &Path) -> PathBuf {
    let numbered = (2..u32::MAX).map(|number| format!("played_{number}.toml"));
    let names = ["played.toml".to_owned()].into_iter().chain(numbered);
    let mut paths = names.map(|name| project.with_file_name(name));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

pub fn play(args: &PlayArgs, out: &mut impl Write) -> Result<()> {
    if args.seconds.is_some_and(|seconds| seconds.is_nan() || seconds <= 0.0) {
        bail!("--seconds must be more than 0");
    }
    let mut document = args.scene.open()?;
    let file = args.out.as_deref().or(document.path());
    let file = file.map_or_else(|| new_file_beside(&args.scene.scene), Path::to_owned);
    Destination::new(&file, Content::Scene, &[])?;

    let played = game::play(document.scene(), args.seconds, &Progress::default())?;
    document.apply(played.edit.clone())?;
    document.save_as(&file)?;
    let scene = document.scene();
    let seconds = scene.time_of(played.ticks);
    writeln!(out, "Saved {seconds:.1} s of input in {}.", file.display())?;
    if let Some(failure) = &played.failure {
        writeln!(out, "The game did not end well: {failure}.")?;
    }
    match played.parts_from(&take_of(scene)?) {
        None => writeln!(out, "Its replay goes where you went.")?,
        Some(tick) => writeln!(
            out,
            "Its replay parts from what you played on tick {tick}. The game may read the clock, or \
             input that is not recorded, such as a click on a menu."
        )?,
    }
    Ok(())
}

pub fn apply(args: &ApplyArgs, out: &mut impl Write) -> Result<()> {
    let document = args.scene.open()?;
    let scene = document.scene();
    let changes = if args.dry_run { game::changes(scene)? } else { game::write_back(scene)? };
    if changes.is_empty() {
        writeln!(out, "The game has these values already.")?;
    }
    let mut left_out = Vec::new();
    for game::Change { key, old, new, file } in &changes {
        match file {
            Ok(file) => writeln!(out, "{}: {key} = {new} (was {old})", file.display())?,
            Err(cause) => left_out.push(format!("{key} = {new} is not written, since {cause}")),
        }
    }
    if !left_out.is_empty() {
        bail!("{}", left_out.join("; "));
    }
    Ok(())
}
