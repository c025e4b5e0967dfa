//! Scripts and libraries, on a real level.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use quarterstep::Headless;
use quarterstep_sim::code::Language;
use quarterstep_sim::{Document, Edit, Take, Variant};
use serde_json::json;

use crate::runner::Runner;
use crate::takes::slider;
use crate::{median, report, sample, samples_folder};

const SCRIPTS: [&str; 4] = ["script_jump", "script_hook", "script_camera", "script_wall_walker"];

fn level_file() -> Result<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    let corpus = std::env::var_os("QUARTERSTEP_CORPUS").map_or_else(beside, PathBuf::from);
    corpus.join("levels/zdm2.glb").canonicalize().context("these lines need the corpus")
}

/// The same input on the corpus's largest map, from where that would start a walker.
fn on_the_map(document: &Document) -> Result<Document> {
    let file = level_file()?;
    let start: DVec3 =
        serde_json::from_value(Document::open(&file)?.scene().value("setup.position").clone())?;
    let mut edits = vec![
        Edit::remove("level"),
        Edit::remove("expect"),
        Edit::append("level.mesh", [json!({ "path": file })]),
        Edit::set("setup.position", json!(start)),
    ];
    if document.scene().field("setup.anchors").is_ok() {
        let anchors = [3.0, 7.0, 11.0].map(|ahead| start + DVec3::new(ahead, 4.0, 0.0));
        edits.push(Edit::set("setup.anchors", json!(anchors)));
    }
    let mut scene = document.scene().clone();
    for edit in edits {
        scene = scene.with(edit)?;
    }
    let take = Take::simulate(&scene)?;
    ensure!(take.ticks() == 600, "it stops early: {:?}", take.stopped_by());
    // In the void it would have nothing to collide with, and be quick for no good reason.
    ensure!(take.measure("min(position.y)")? > -12.0, "{} falls out of the map", scene.name());
    Ok(Document::of(&scene))
}

pub fn scripts() -> Result<()> {
    for name in SCRIPTS {
        let mut document = on_the_map(&sample(name, 10.0)?)?;
        report(&format!("slider on zdm2: {name}"), slider(document.clone())?, "ms", 16.0);

        let folder = tempfile::tempdir()?;
        let own = document.scene().value("system").as_str().context("it has no system")?.to_owned();
        let copy = folder.path().join(&own);
        std::fs::copy(samples_folder().join(&own), &copy)?;
        document.apply(Edit::set("system", json!(copy)))?;
        report(
            &format!("save to picture: {name}"),
            save(document, &copy, folder.path())?,
            "ms",
            100.0,
        );
    }
    Ok(())
}

/// From writing a source file to a whole frame of the new take, at tick 300.
fn save(document: Document, file: &Path, home: &Path) -> Result<f64> {
    let text = std::fs::read_to_string(file)?;
    let mut window = Headless::new(Document::of(document.scene()), 300, 0, home)?;
    window.frame();
    median(15, |run| {
        let before = window.shown().context("there is no picture")?.scene().code().clone();
        // Each length differs, since a file system's clock may be coarser than these runs.
        std::fs::write(file, text.clone() + &"\n".repeat(run + 1))?;
        let started = Instant::now();
        while window.shown().is_none_or(|take| take.scene().code().is_same(&before)) {
            ensure!(started.elapsed() < Duration::from_secs(30), "it was never reloaded");
            // A real window draws no more often than this.
            std::thread::sleep(Duration::from_millis(4));
            window.frame();
        }
        Ok(())
    })
}

/// The mechanic that `new` writes in C, against the same on the Rust trait.
pub fn library() -> Result<()> {
    quarterstep_sim::register::<Runner>()?;
    let folder = tempfile::tempdir()?;
    quarterstep_sim::trust(folder.path());
    let scene = Document::write_new_mechanic(folder.path(), Language::C)?.remove(0);
    let mut document = Document::open(&scene)?;

    // It runs to and fro, and jumps once a second.
    let input = (0..20).map(|half| {
        let stick = [[0, 1], [1, 0], [0, -1], [-1, 0]][half / 3 % 4];
        json!({ "at": 0.5 * half as f64, "move": stick, "jump": half % 2 == 1 })
    });
    document.apply(Edit::all([Edit::set("duration", 10), Edit::remove("input")]))?;
    document.apply(Edit::append("input", input))?;
    let in_c = on_the_map(&document)?;
    let variant = Variant::new("Rust", vec!["system=runner_on_the_trait".to_owned()]);
    let in_rust = slider(Document::of(&in_c.scene().varied(&variant)?))?;
    report("slider on zdm2: the runner in Rust", in_rust, "ms", 16.0);
    report(
        "slider on zdm2: the runner in C",
        slider(in_c)?,
        "ms",
        ((1.5 * in_rust + 2.0) * 100.0).round() / 100.0,
    );
    Ok(())
}
