//! The command that looks for hidden state.

use std::io::Write;

use anyhow::Result;
use quarterstep_sim::code::Kind;
use quarterstep_sim::lab::{self, Mismatch, Verification};
use serde_json::{Value, json};

use super::progress::while_counting;
use super::{Format, SceneArgs, print_json};

const SCRIPT_CAUSE: &str = "The script depends on where its tables are in memory: it may loop over a table \
    whose keys are tables, or keep the `tostring` of one.";
const LIBRARY_CAUSE: &str = "Something that changes is outside the state, such as a static, the clock or `rand`; \
    or the state holds a pointer, or `save` leaves something out.";
const GAME_CAUSE: &str = "The game does not replay the same. It may read the clock, use a thread or a \
    `RandomNumberGenerator` with no seed, or depend on the order of objects in memory.";

/// Returns whether every tick of the scene was checked, and came out the same.
pub fn verify(scene: &SceneArgs, format: Format, out: &mut impl Write) -> Result<bool> {
    let document = scene.open()?;
    let verification =
        while_counting("passes", |progress| lab::verify(document.scene(), progress))?;
    let passed = verification.first_mismatch().is_none() && verification.stop.is_none();
    if format.json {
        print_json(out, &as_json(&verification, passed))?;
        return Ok(passed);
    }

    for (check, mismatch) in &verification.checks {
        match mismatch {
            None => writeln!(out, "same  {check}")?,
            Some(mismatch) => writeln!(out, "FAIL  {check}: {mismatch}")?,
        }
    }
    for (check, reason) in &verification.skipped {
        writeln!(out, "none  {check}: not checked, since {reason}")?;
    }
    if let Some(stop) = &verification.stop {
        writeln!(
            out,
            "FAIL  the take stops on tick {}, so the rest was not checked: {}",
            stop.tick, stop.message
        )?;
    }
    if let Some((check, mismatch)) = verification.first_mismatch() {
        writeln!(
            out,
            "\nThe take is not a pure function. It first differs on tick {}, in `{}`.",
            mismatch.tick, mismatch.value
        )?;
        let cause = match document.scene().system().guest() {
            Some(Kind::Script) => SCRIPT_CAUSE,
            Some(Kind::Library) => LIBRARY_CAUSE,
            Some(Kind::Game) => GAME_CAUSE,
            _ => check.likely_cause(),
        };
        writeln!(out, "{cause}")?;
    } else if passed {
        writeln!(out, "\nNo hidden state showed in {} ticks.", verification.ticks)?;
    }
    Ok(passed)
}

fn as_json(verification: &Verification, passed: bool) -> Value {
    let described = |it: &Mismatch| json!({ "tick": it.tick, "value": it.value, "first": it.first, "second": it.second });
    let checks = verification.checks.iter().map(|(check, mismatch)| {
        json!({ "check": check.to_string(), "mismatch": mismatch.as_ref().map(described) })
    });
    let skipped = verification
        .skipped
        .iter()
        .map(|(check, reason)| json!({ "check": check.to_string(), "reason": reason }));
    json!({
        "passed": passed,
        "ticks": verification.ticks,
        "first_mismatch": verification.first_mismatch().map(|(_, mismatch)| described(mismatch)),
        "checks": checks.collect::<Value>(),
        "not_checked": skipped.collect::<Value>(),
        "stop": verification.stop.as_ref().map(|stop| json!({ "tick": stop.tick, "message": stop.message })),
    })
}
