//! How long a slider takes to give a finished ten-second take, with each magboot estimator.
//!
//! It runs `magboots_room`, and then the level that `QUARTERSTEP_BENCH_LEVEL` names, if any.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use quarterstep_sim::{Document, Edit, Simulator};

const ROUNDS: usize = 9;

fn main() -> Result<()> {
    let room = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("sample_scenes/magboots_room.toml");
    for path in
        [room].into_iter().chain(std::env::var_os("QUARTERSTEP_BENCH_LEVEL").map(PathBuf::from))
    {
        let (mut document, mut simulator) = (Document::open(&path)?, Simulator::new(|| ()));
        for estimator in ["enclosed", "feet_shell", "hip_world", "hip_local"] {
            let (mut milliseconds, mut finished) = (Vec::new(), None);
            for round in 0..ROUNDS {
                // From the edit to the whole take, as the window does it. The seed forces a new text.
                let start = Instant::now();
                document.apply(Edit::all([
                    Edit::set("magboots.estimator", estimator),
                    Edit::set("seed", round),
                ]))?;
                simulator.request(document.scene(), 0);
                while let Some(take) = simulator.wait() {
                    finished = Some(take?);
                }
                milliseconds.push(start.elapsed().as_secs_f64() * 1e3);
            }
            milliseconds.sort_by(f64::total_cmp);
            let take = finished.context("no take")?;
            let mean = |name| {
                let column = take.column(name).context("no such channel")?;
                anyhow::Ok(
                    (1..=take.ticks()).map(|tick| column.at(tick)).sum::<f64>()
                        / take.ticks() as f64,
                )
            };
            println!(
                "{} {estimator}: {:.1} ms for {} ticks, {:.1} casts and {:.1} overlaps a tick",
                take.scene().name(),
                milliseconds[ROUNDS / 2],
                take.ticks(),
                mean("casts")?,
                mean("overlaps")?,
            );
        }
    }
    Ok(())
}
