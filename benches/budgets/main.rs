//! How long and how large the things are that a user waits for, each beside its budget.
//!
//! Arguments pick parts by name: `cargo bench --bench budgets -- slider seek`.

mod dense;
mod game;
mod guests;
mod level;
mod memory;
mod pulls;
mod recording;
#[path = "../../crates/sim/tests/guests/runner.rs"]
mod runner;
mod takes;

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use quarterstep::Headless;
use quarterstep_sim::{Document, Edit};
use serde_json::Value;

fn report(name: &str, figure: f64, unit: &str, budget: f64) {
    let verdict = if figure <= budget { "" } else { "  MISSED" };
    println!("{name:<44} {figure:>8.2} {unit:<5} budget {budget}{verdict}");
}

/// The milliseconds that it takes, and its result.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64() * 1e3, result)
}

/// The median milliseconds of some runs.
fn median<T>(runs: usize, mut work: impl FnMut(usize) -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    for run in 0..runs {
        let (time, result) = timed(|| work(run));
        times.push(result.map(|_| time)?);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}

fn samples_folder() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_scenes")
}

/// A sample at another length, with its input played over and over.
fn sample(name: &str, seconds: f64) -> Result<Document> {
    let mut document = Document::open(&samples_folder().join(format!("{name}.toml")))?;
    let scene = document.scene().clone();
    let (period, mut entries) = (scene.time_of(scene.ticks()), Vec::<Value>::new());
    for round in 1..(seconds / period).ceil() as u32 {
        for mut entry in scene.value("input").as_array().cloned().unwrap_or_default() {
            let at = entry["at"].as_f64().unwrap_or(0.0) + f64::from(round) * period;
            entry["at"] = at.into();
            entry.as_object_mut().and_then(|entry| entry.remove("name"));
            entries.extend((at < seconds).then_some(entry));
        }
    }
    let edits =
        [Edit::set("duration", seconds), Edit::append("input", entries), Edit::remove("variant")];
    document.apply(Edit::all(edits))?;
    Ok(document)
}

fn frame() -> Result<()> {
    let (mut document, home) = (sample("magboots_room", 600.0)?, tempfile::tempdir()?);
    document.apply(Edit::set("magboots.estimator", "feet_shell"))?;
    let mut window = Headless::new(Document::of(document.scene()), 200, 20_000, home.path())?;
    let time = median(301, |_| {
        window.frame();
        Ok(())
    })?;
    report("frame: 20,000 shapes, 10-minute plots", time, "ms", 4.0);
    Ok(())
}

fn main() -> Result<()> {
    let parts = [
        ("slider", takes::sliders as fn() -> Result<()>),
        ("late", takes::late_edit),
        ("scripts", guests::scripts),
        ("seek", takes::seeks),
        ("history", takes::history),
        ("recording", recording::an_hour),
        ("pull", pulls::drags),
        ("frame", frame),
        ("level", level::million_triangles),
        ("dense", dense::ball),
        ("moving", dense::moving_pieces),
        ("swarm", takes::swarm),
        ("scaling", takes::scaling),
        ("game", game::slider),
        // Last, since it registers a system, which a bare level then opens in.
        ("library", guests::library),
    ];
    let wanted: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|it| it == name);
    parts.into_iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, part)| part())
}
