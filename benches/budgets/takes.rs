//! The time and the memory of takes.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use quarterstep_sim::schema::Kind;
use quarterstep_sim::{Document, Edit, Scene, Simulator, Take};
use serde_json::json;

use crate::{median, memory, report, sample, samples_folder};

/// From an edit to the whole take, through the window's own simulator.
pub fn slider(mut document: Document) -> Result<f64> {
    let leaves = document.scene().system().params().leaves().into_iter();
    let mut sliders = leaves.filter_map(|(key, field)| match field.kind {
        Kind::Number(range) if !range.whole => Some((key, range)),
        _ => None,
    });
    let (key, range) = sliders.next().context("it has no slider")?;
    let now = document.scene().value(&key).as_f64().context("it has no value")?;
    let towards = if now < range.max { range.max } else { range.min };
    edits(&mut document, |run| Edit::set(&key, now + (towards - now) * 1e-4 * run as f64))
}

fn edits(document: &mut Document, edit: impl Fn(usize) -> Edit) -> Result<f64> {
    let mut simulator = Simulator::new(|| ());
    median(15, |run| {
        document.apply(edit(run))?;
        simulator.request(document.scene(), 0);
        while let Some(take) = simulator.wait() {
            take?;
        }
        Ok(())
    })
}

pub fn sliders() -> Result<()> {
    let mut files: Vec<_> = samples_folder().read_dir()?.flatten().map(|it| it.path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == "toml"));
    files.sort();
    for name in files.iter().filter_map(|file| file.file_stem()?.to_str()) {
        let document = sample(name, 10.0)?;
        let budget = match document.scene().system().name {
            "drones" | "recording" => continue,
            "flight" => 50.0,
            _ => 16.0,
        };
        report(&format!("slider: {name}"), slider(document)?, "ms", budget);
    }
    Ok(())
}

/// A change of input one second before the end of a minute.
pub fn late_edit() -> Result<()> {
    let mut document = sample("magboots_room", 60.0)?;
    let index = document.scene().entries_by_tick("input").len();
    document.apply(Edit::append("input", [json!({ "at": 59.0 })]))?;
    let stick = |run| Edit::set(&format!("input.{index}.move"), json!([0.01 * run as f64, 1.0]));
    report("late: an edit at 59 s of 60", edits(&mut document, stick)?, "ms", 16.0);
    Ok(())
}

pub fn swarm() -> Result<()> {
    let document = sample("drones_swarm", 10.0)?;
    let time = median(5, |_| Ok(Take::simulate(document.scene())?))?;
    report("swarm: 10 s of 100 drones", time, "ms", 10_000.0 / 25.0);
    Ok(())
}

/// The slowest of 600 ticks that are spread over the take.
pub fn seeks() -> Result<()> {
    let names = [
        "magboots_room",
        "derelict",
        "ik_blowtorch",
        "magnet_course",
        "companion_events",
        "assist_canyon",
        "forcefield_rough_wall",
        "turret_offset",
        "ik_limits",
        "layer_cake",
        "root_transition",
    ];
    for name in names {
        let (take, mut slowest) = (Take::simulate(sample(name, 600.0)?.scene())?, 0.0_f64);
        for tick in (0..600).map(|index| index * 60 + index * 7 % 60) {
            slowest = slowest.max(median(3, |_| Ok(take.explain(tick)))?);
        }
        report(&format!("seek: {name}"), slowest, "ms", 8.0);
    }
    Ok(())
}

/// The bytes that a take holds, its level aside.
fn weigh(scene: &Arc<Scene>) -> Result<f64> {
    let _level = Take::simulate(&scene.with(Edit::set("duration", 0))?)?;
    memory::held_by(|| {
        let take = Take::simulate(scene)?;
        ensure!(take.stopped_by().is_none(), "it stopped early");
        Ok(take)
    })
}

pub fn history() -> Result<()> {
    for estimator in ["enclosed", "feet_shell"] {
        let scene = sample("magboots_room", 600.0)?
            .scene()
            .with(Edit::set("magboots.estimator", estimator))?;
        let bytes = weigh(&scene)? / scene.ticks() as f64;
        report(&format!("history: magboots, {estimator}"), bytes, "B/tick", 400.0);
    }
    Ok(())
}

/// Some copies of the swarm of 100, side by side and in sight of each other.
fn swarms(copies: u32) -> Result<Arc<Scene>> {
    let scene = sample("drones_swarm", 4.0)?.scene().clone();
    let mut edits = vec![Edit::remove("setup.drone"), Edit::remove("level")];
    for shift in (0..copies).map(|copy| 30.0 * f64::from(copy)) {
        let shifted = |point: &mut serde_json::Value| {
            point[0] = json!(point[0].as_f64().unwrap_or(0.0) + shift)
        };
        for list in ["setup.drone", "level.box", "level.cylinder"] {
            let mut items = scene.value(list).as_array().cloned().unwrap_or_default();
            for item in items.iter_mut().filter_map(|item| item.as_object_mut()) {
                item.remove("name");
                for (key, value) in item {
                    match (key.as_str(), value) {
                        ("position" | "center", point) => shifted(point),
                        ("patrol", serde_json::Value::Array(points)) => {
                            points.iter_mut().for_each(shifted)
                        }
                        _ => {}
                    }
                }
            }
            edits.push(Edit::append(list, items));
        }
    }
    Ok(scene.with(Edit::all(edits))?)
}

pub fn scaling() -> Result<()> {
    let lasting = |seconds| sample("magboots_room", seconds).map(|it| it.scene().clone());
    let pairs =
        [("duration", lasting(60.0)?, lasting(600.0)?), ("drones", swarms(1)?, swarms(10)?)];
    for (what, small, large) in pairs {
        let time = |scene| median(5, |_| Ok(Take::simulate(scene)?));
        report(
            &format!("scaling: ten times the {what}, time"),
            time(&large)? / time(&small)?,
            "times",
            12.0,
        );
        report(
            &format!("scaling: ten times the {what}, memory"),
            weigh(&large)? / weigh(&small)?,
            "times",
            12.0,
        );
    }
    Ok(())
}
