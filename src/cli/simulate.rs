//! The commands that report on a take.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use quarterstep_sim::explain::{Explanation, Reading};
use quarterstep_sim::output::{Content, Destination};
use quarterstep_sim::{Document, Finding, Take, Verdict};
use serde_json::{Value, json};

use super::junit::{self, Case, Outcome};
use super::{Format, Overrides, SceneArgs, existing_tick, print_json, take_of};
use crate::table;

pub fn run(
    scene: &SceneArgs,
    csv: Option<&Path>,
    test: Option<&Path>,
    metrics: &[String],
    format: Format,
    out: &mut impl Write,
) -> Result<()> {
    let to_stdout = csv == Some(Path::new("-"));
    if to_stdout && format.json {
        bail!("--csv - and --json would both write to stdout; give --csv a file");
    }
    let document = scene.open()?;
    let destination = |path: Option<&Path>, content| {
        path.map(|path| scene.destination(document.scene(), path, content)).transpose()
    };
    let csv = destination(csv.filter(|_| !to_stdout), Content::Other)?;
    let test = destination(test, Content::Scene)?;
    if let (Some(csv), Some(test)) = (&csv, &test)
        && std::path::absolute(csv.path())? == std::path::absolute(test.path())?
    {
        bail!("--csv and --save-test name the same file");
    }

    let take = take_of(document.scene())?;
    if let Some(test) = test {
        let edit = if metrics.is_empty() { take.as_test() } else { take.as_test_of(metrics) };
        Document::of(&take.scene().with(edit?)?).save_as(test.path())?;
    }
    if to_stdout {
        return Ok(table::write(&take, None, &[], out)?);
    }
    if let Some(csv) = csv {
        let mut text = Vec::new();
        table::write(&take, None, &[], &mut text)?;
        csv.write(&text)?;
    }

    let hash = format!("{:016x}", take.hash());
    if format.json {
        let findings = findings_json(&take);
        return print_json(
            out,
            &json!({ "ticks": take.ticks(), "hash": hash, "findings": findings, "caveats": take.caveats() }),
        );
    }
    writeln!(out, "{} ticks, hash {hash}, {} findings", take.ticks(), take.findings().len())?;
    print_findings(&take, out)
}

pub fn findings_json(take: &Take) -> Value {
    let finding = |it: &Finding| json!({ "kind": it.kind, "tick": it.tick, "last_tick": it.last_tick, "channel": it.channel, "message": it.message });
    take.findings().iter().map(finding).collect()
}

/// With what was not checked.
pub fn print_findings(take: &Take, out: &mut impl Write) -> Result<()> {
    for finding in take.findings() {
        writeln!(
            out,
            "  ticks {}-{}  {}: {}",
            finding.tick, finding.last_tick, finding.kind, finding.message
        )?;
    }
    for caveat in take.caveats() {
        writeln!(out, "  note: {caveat}")?;
    }
    Ok(())
}

pub fn explain(scene: &SceneArgs, tick: usize, format: Format, out: &mut impl Write) -> Result<()> {
    let take = scene.simulate()?;
    if let Some(stop) = take.stopped_by().filter(|stop| stop.tick < tick) {
        bail!("--tick {tick} is past the end: on tick {}, {}", stop.tick, stop.message);
    }
    let explanation = take.explain(existing_tick(take.scene(), tick)?);
    if format.json {
        return print_json(out, &json!({ "tick": tick, "steps": steps_json(&explanation, None) }));
    }
    let is_start = tick == 0 && take.scene().reel().is_none();
    let remark = if is_start { " is the start state, so no steps lead to it" } else { "" };
    writeln!(out, "tick {tick}{remark}")?;
    for (index, step) in explanation.steps.iter().enumerate() {
        let indent = "  ".repeat(explanation.depth(index));
        let separator = if step.summary.is_empty() { "" } else { ": " };
        let source = step.source.as_ref().map_or(String::new(), |source| format!("  ({source})"));
        writeln!(
            out,
            "{:>4} {indent}{}{separator}{}{source}",
            index + 1,
            step.label,
            step.summary
        )?;
        for (name, reading) in &step.values {
            writeln!(out, "       {indent}  {name} = {reading}")?;
        }
    }
    Ok(())
}

#[warn(clippy::wildcard_enum_match_arm)]
fn steps_json(explanation: &Explanation, parent: Option<usize>) -> Value {
    let reading_json = |reading: &Reading| match reading {
        Reading::Number(number, _) => json!(number),
        Reading::Vector(vector) => json!(vector),
        Reading::Text(text) => json!(text),
        _ => json!(reading.to_string()),
    };
    let span =
        parent.map_or(0..explanation.steps.len(), |parent| explanation.steps[parent].span.clone());
    span.filter(|&index| explanation.steps[index].parent == parent)
        .map(|index| {
            let step = &explanation.steps[index];
            let values: Value = step.values.iter().map(|(name, reading)| (*name, reading_json(reading))).collect();
            let children = steps_json(explanation, Some(index));
            let source = step.source.as_ref().map(|it| json!({ "file": it.file, "line": it.line }));
            json!({ "label": step.label, "source": source, "summary": step.summary, "values": values, "children": children })
        })
        .collect()
}

/// Returns whether every expectation held.
pub fn check(
    scenes: &[PathBuf],
    overrides: &Overrides,
    report: Option<&Path>,
    out: &mut impl Write,
) -> Result<bool> {
    let report = report.map(|path| Destination::new(path, Content::Other, scenes)).transpose()?;
    let mut cases = Vec::new();
    let mut refusal = Ok(());
    for scene in scenes {
        refusal = check_one(scene, overrides, &mut cases, out);
        if let Err(error) = &refusal {
            let outcome = Outcome::Broken(format!("{error:#}"));
            cases.push(Case { scene: scene.display().to_string(), name: "opens".into(), outcome });
            break;
        }
    }
    // An old report must not be left to stand for this run.
    if let Some(report) = report {
        report.write(&junit::report(&cases)?)?;
    }
    refusal?;
    Ok(!cases.iter().any(|case| matches!(case.outcome, Outcome::Failed(_))))
}

fn check_one(
    scene: &Path,
    overrides: &Overrides,
    cases: &mut Vec<Case>,
    out: &mut impl Write,
) -> Result<()> {
    let mut add = |name: &str, outcome| {
        cases.push(Case { scene: scene.display().to_string(), name: name.to_owned(), outcome });
    };
    let take = take_of(overrides.open(scene)?.scene())?;
    let verdicts = take.check()?;
    if let Some(stop) = take.stopped_by() {
        let cause = format!("tick {}: {}", stop.tick, stop.message);
        writeln!(out, "FAIL  {}: {cause}", scene.display())?;
        add("runs to its end", Outcome::Failed(cause));
    } else if verdicts.is_empty() {
        writeln!(out, "none  {}: it has no [[expect]] entries", scene.display())?;
        add("has checks", Outcome::Skipped("it has no [[expect]] entries".into()));
    }
    for verdict in verdicts {
        let line = verdict_line(scene, &verdict);
        writeln!(out, "{line}")?;
        let name = verdict.name.as_ref().unwrap_or(&verdict.claim);
        add(name, if verdict.passed { Outcome::Passed } else { Outcome::Failed(line) });
    }
    for caveat in take.caveats() {
        writeln!(out, "note  {}: {caveat}", scene.display())?;
        add("was checked in full", Outcome::Skipped(caveat.to_string()));
    }
    Ok(())
}

pub fn verdict_line(scene: &Path, verdict: &Verdict) -> String {
    let word = if verdict.passed { "pass" } else { "FAIL" };
    let remark = match verdict.passed {
        true if verdict.shows_flaw => "; a flaw that the scene demonstrates",
        false if verdict.known_failure => "; a known failure",
        false if verdict.shows_flaw => "; the flaw does not show",
        _ => "",
    };
    format!(
        "{word}  {}: {} (it is {}{remark})",
        scene.display(),
        verdict.claim,
        verdict.value as f32
    )
}

pub fn find(
    scene: &SceneArgs,
    condition: &str,
    format: Format,
    out: &mut impl Write,
) -> Result<()> {
    let take = scene.simulate()?;
    let runs = take.search(condition).map_err(|error| error.in_source(condition))?;
    if format.json {
        return print_json(
            out,
            &runs.iter().map(|it| json!({ "tick": it.start(), "last_tick": it.end() })).collect(),
        );
    }
    for run in &runs {
        let [from, to] = [run.start(), run.end()].map(|&tick| take.scene().time_of(tick));
        writeln!(out, "ticks {}-{}  {from} to {to} s", run.start(), run.end())?;
    }
    Ok(writeln!(out, "{} ranges", runs.len())?)
}
