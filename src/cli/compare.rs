//! `compare`: a baseline against another scene, its overrides, or its stored variants.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use quarterstep_sim::export::{Axes, Engine};
use quarterstep_sim::{Document, Take};
use serde_json::{Value, json};

use super::simulate::{findings_json, print_findings};
use super::{Format, Overrides, open, print_json, take_of};
use crate::figures::figure;

#[derive(Args)]
pub struct CompareArgs {
    /// The baseline, to which the overrides do not apply
    scene: PathBuf,
    /// The other scene, or a trace in a .csv file [default: the baseline again or, with no overrides, its stored variants]
    other: Option<PathBuf>,
    /// Whose units and axes the trace is in: unreal, unity, godot or bevy
    #[arg(long, default_value = "bevy")]
    engine: Engine,
    /// actor, as `export` writes by default, or level, for a game on the same glTF level
    #[arg(long, default_value = "actor")]
    axes: Axes,
    #[command(flatten)]
    overrides: Overrides,
    /// Such as max(speed) (repeatable) [default: what the scene expects and plots]
    #[arg(long, value_name = "METRIC")]
    metric: Vec<String>,
    #[command(flatten)]
    format: Format,
}

/// The baseline, and each take to set against it, by name.
fn takes(args: &CompareArgs) -> Result<(Take, Vec<(String, Take)>)> {
    let is_trace =
        |path: &&PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
    let scene = open(&args.scene, args.overrides.trust)?.scene().clone();
    // Beside a recording, a CSV file is another recording, unless it is said to be an engine's.
    let is_recording = scene.reel().is_some() && args.engine == Engine::Bevy;
    if let Some(path) = args.other.as_ref().filter(is_trace).filter(|_| !is_recording) {
        // Nothing can be set in a trace, so the overrides are the scene's.
        let baseline = take_of(args.overrides.apply(Document::of(&scene))?.scene())?;
        let trace = baseline.read_trace_in(path, args.engine, args.axes)?;
        return Ok((baseline, vec![("trace".to_owned(), trace)]));
    }
    let other = args.overrides.open(args.other.as_ref().unwrap_or(&args.scene))?;
    let (ours, theirs) = (scene.system().name, other.scene().system().name);
    // Setting a script against its port is what two systems are compared for.
    let has_guest = [&scene, other.scene()].iter().any(|it| it.system().guest().is_some());
    anyhow::ensure!(
        ours == theirs || has_guest,
        "a `{ours}` scene cannot be compared with a `{theirs}` one"
    );
    let others =
        if args.other.is_none() && args.overrides.is_empty() && !scene.variants().is_empty() {
            scene
                .variants()
                .iter()
                .map(|it| Ok((it.name.clone(), take_of(&scene.varied(it)?)?)))
                .collect::<Result<_>>()?
        } else {
            vec![("other".to_owned(), take_of(other.scene())?)]
        };
    Ok((take_of(&scene)?, others))
}

pub fn compare(args: &CompareArgs, out: &mut impl Write) -> Result<()> {
    let (baseline, others) = takes(args)?;
    let scene = baseline.scene();
    let metrics =
        if args.metric.is_empty() { baseline.telling_metrics() } else { args.metric.clone() };
    let own =
        metrics.iter().map(|metric| baseline.measure(metric)).collect::<Result<Vec<_>, _>>()?;

    let mut reports = Vec::new();
    for (name, take) in others {
        let differences = scene.differences(take.scene());
        let comparison = baseline.compare(&take);
        let rows = metrics.iter().zip(&own).map(|(metric, own)| {
            (metric, *own, take.measure_against(scene, metric).unwrap_or(f64::NAN))
        });
        reports.push(json!({
            "name": name,
            "first_divergence": comparison.first_divergence,
            "paths_part": comparison.paths_part,
            "widest_gap": comparison.widest_gap,
            "findings": findings_json(&take),
            "caveats": take.caveats(),
            "differences": differences.iter().map(|it| json!({ "key": it.key, "baseline": it.ours, "other": it.theirs })).collect::<Value>(),
            "metrics": rows.clone().map(|(metric, a, b)| json!({ "metric": metric, "baseline": a, "other": b })).collect::<Value>(),
        }));
        if !args.format.json {
            writeln!(out, "{:<44}{:>14}{name:>14}", "", "baseline")?;
            let differing = differences.into_iter().map(|it| (it.key, it.ours, it.theirs));
            for (key, a, b) in
                differing.chain(rows.map(|(metric, a, b)| (metric.clone(), figure(a), figure(b))))
            {
                writeln!(out, "{key:<43} {a:>14} {b:>13}")?;
            }
            match (comparison.first_divergence, comparison.paths_part) {
                (None, _) => writeln!(out, "The takes are the same.")?,
                (Some(first), None) => {
                    writeln!(out, "They first differ at tick {first}. Their paths never part.")?
                }
                (Some(first), Some(part)) => {
                    let gap = figure(comparison.widest_gap);
                    writeln!(
                        out,
                        "They first differ at tick {first}. Their paths part at tick {part}, by up to {gap} m."
                    )?;
                }
            }
            // A logged take has no other command that would show these beside its scene.
            if name == "trace" {
                writeln!(out, "The trace has {} findings.", take.findings().len())?;
                print_findings(&take, out)?;
            }
        }
    }
    if args.format.json {
        let mut report = reports[0].clone();
        report["takes"] = reports.into();
        print_json(out, &report)?;
    }
    Ok(())
}
