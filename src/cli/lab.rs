//! `sensitivity` and `tune`, and the cores that they share with `sweep` and `hunt`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use quarterstep_sim::lab::{Progress, Tune, sensitivity};
use quarterstep_sim::output::{Content, Destination};
use quarterstep_sim::{Freedom, Scene};
use serde_json::{Value, json};

use super::progress::while_counting;
use super::simulate::verdict_line;
use super::{Format, Overrides, SceneArgs, print_json};
use crate::figures::{figure, room_in_words};

#[derive(Args, Clone, Copy)]
pub struct Cores {
    /// How many takes to run at once; the answer is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Cores {
    /// Runs a job, with its progress on stderr if someone is watching.
    pub fn run<T: Send>(
        self,
        job: impl FnOnce(&Progress) -> quarterstep_sim::Result<T> + Send,
    ) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0).into())
            .build()?;
        Ok(while_counting("takes", |progress| pool.install(|| job(progress)))?)
    }
}

#[derive(Args)]
pub struct SensitivityArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// Such as max(speed)
    #[arg(long, value_name = "METRIC")]
    metric: String,
    #[command(flatten)]
    cores: Cores,
    #[command(flatten)]
    format: Format,
}

pub fn rank(args: &SensitivityArgs, out: &mut impl Write) -> Result<()> {
    let scene = args.scene.open()?.scene().clone();
    let (now, ranking) = args.cores.run(|progress| sensitivity(&scene, &args.metric, progress))?;
    if args.format.json {
        let rows: Value = ranking
            .iter()
            .map(|it| json!({ "key": it.key, "values": it.values, "changes": it.changes }))
            .collect();
        return print_json(
            out,
            &json!({ "metric": args.metric, "value": now, "parameters": rows }),
        );
    }
    writeln!(
        out,
        "{} is {}\n{:<32}{:>14}{:>14}",
        args.metric,
        figure(now),
        "",
        "a tenth less",
        "a tenth more"
    )?;
    for influence in ranking.iter().filter(|influence| influence.size() > 0.0) {
        let [down, up] = influence.changes.map(figure);
        writeln!(out, "{:<32}{down:>14}{up:>14}", influence.key)?;
    }
    Ok(writeln!(
        out,
        "{} others do not move it",
        ranking.iter().filter(|it| it.size() == 0.0).count()
    )?)
}

#[derive(Args)]
pub struct TuneArgs {
    /// Scene files or samples, all of one system
    #[arg(required = true)]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    /// A number that may change, by its key (repeatable) [default: the scenes' [[tune]] entries]
    #[arg(long, value_name = "KEY=LO:HI")]
    vary: Vec<String>,
    /// Also make this metric small
    #[arg(long, visible_alias = "minimize", value_name = "METRIC")]
    minimise: Option<String>,
    /// Prefer values that still pass when one is nudged by this many percent; 0 for the nearest
    #[arg(long, value_name = "PERCENT", default_value_t = 3, value_parser = clap::value_parser!(u8).range(0..=100))]
    margin: u8,
    /// Write the values if they pass: a preset or, if one is no parameter, a copy of the scene
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// About how many sets of values to try [default: 360, or 48 for a Godot game]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    budget: Option<u32>,
    /// The same seed gives the same answer
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

/// Returns whether it found values that pass.
pub fn tune(args: &TuneArgs, out: &mut impl Write) -> Result<bool> {
    let scenes = args.scenes.iter().map(|path| Ok(args.overrides.open(path)?.scene().clone()));
    let mut tune = Tune::new(scenes.collect::<Result<_>>()?);
    let freedom = |text: &String| {
        Freedom::parse(&tune.scenes[0], text)
            .map_err(|it| it.in_source(format_args!("--vary {text}")))
    };
    if !args.vary.is_empty() {
        tune.freedoms = args.vary.iter().map(freedom).collect::<Result<_, _>>()?;
    }
    tune.minimise.clone_from(&args.minimise);
    tune.seed = args.seed;
    tune.budget = args.budget.map_or(tune.budget, |budget| budget as usize);
    tune.margin = f64::from(args.margin) / 100.0;
    let other_key = tune.first_that_is_no_parameter();
    if let Some(path) = &args.out {
        if let Some(key) = other_key.filter(|_| tune.scenes.len() > 1) {
            anyhow::bail!(
                "--out: `{key}` is no parameter, so the answer is a copy of a scene, and there are several"
            );
        }
        let inputs = tune.scenes.iter().flat_map(|scene| args.overrides.inputs(scene));
        let content = if other_key.is_some() { Content::Scene } else { Content::Preset };
        Destination::new(path, content, &inputs.collect::<Vec<_>>())?;
    }
    let tuned = args.cores.run(|progress| tune.run(progress))?;
    let file = args.out.as_deref().filter(|_| tuned.passed);
    if let Some(path) = file.filter(|_| other_key.is_some()) {
        quarterstep_sim::Document::of(&tune.scenes[0].with(tuned.edit())?).save_as(path)?;
    } else if let Some(path) = file {
        // The values passed along with the overrides, so the preset must hold those too.
        let mut whole = tuned.clone();
        for (key, value) in overridden(&args.scenes, &tune.scenes)? {
            if whole.values.iter().all(|(known, _)| *known != key) {
                whole.values.push((key, value));
            }
        }
        whole.save_preset(path)?;
    }
    if !tuned.passed {
        writeln!(out, "Nothing passes. The closest is:")?;
    } else if tuned.verdicts.iter().all(Vec::is_empty) {
        writeln!(out, "There are no checks to pass. The best values are:")?;
    } else {
        writeln!(out, "These values pass:")?;
    }
    for (index, (key, value)) in tuned.values.iter().enumerate() {
        let room = tuned
            .room
            .get(index)
            .map_or(String::new(), |room| format!("  {}", room_in_words(*room)));
        writeln!(out, "  {key} = {value}  (was {}){room}", tune.scenes[0].value(key))?;
    }
    for (path, verdicts) in args.scenes.iter().zip(&tuned.verdicts) {
        verdicts.iter().try_for_each(|verdict| writeln!(out, "{}", verdict_line(path, verdict)))?;
    }
    args.minimise
        .iter()
        .try_for_each(|metric| writeln!(out, "{metric} is {}", figure(tuned.minimised)))?;
    Ok(tuned.passed)
}

/// The parameters in which scenes differ from their files. It warns of what a preset cannot hold.
fn overridden(files: &[PathBuf], scenes: &[Arc<Scene>]) -> Result<Vec<(String, Value)>> {
    let mut values = Vec::new();
    for (file, scene) in files.iter().zip(scenes) {
        let params = scene.system().params().leaves();
        for difference in scene.differences(super::open(file, false)?.scene()) {
            let key = difference.key;
            if params.iter().any(|(known, _)| *known == key) {
                values.push((key.clone(), scene.value(&key).clone()));
            } else {
                writeln!(
                    io::stderr(),
                    "warning: `{key}` is no parameter, so it is not in the preset"
                )?;
            }
        }
    }
    Ok(values)
}
