//! Every system's export, read back by Godot itself.

use std::collections::BTreeMap;

use quarterstep::mechanics::curve::Curve;
use quarterstep_sim::export::Engine;
use quarterstep_sim::schema::Kind;
use quarterstep_sim::{Document, Edit, Scene, Take};
use serde_json::{Value, json};

use super::{Game, assert_near, files_under};
use crate::succeeded;

/// With no value at its default, which the script's own initial values would give anyway.
fn varied(scene: &Scene) -> std::sync::Arc<Scene> {
    let mut edits = vec![Edit::set("duration", 0.1)];
    for (key, field) in scene.system().params().leaves() {
        let value = match &field.kind {
            Kind::Number(range) if range.whole => json!(range.min as i64 + 1),
            Kind::Number(range) => json!(range.min + 0.37 * (range.max - range.min)),
            Kind::Flag => json!(field.default != true),
            Kind::Choice(choices) => {
                json!(choices.iter().find(|it| field.default != it.name).unwrap().name)
            }
            Kind::Curve(_) => json!([[0, 0.9], [0.25, 0.7], [0.6, 0.1], [1, 0.3]]),
            _ => continue,
        };
        edits.push(Edit::set(&format!("params.{key}"), value));
    }
    scene.with(Edit::all(edits)).unwrap()
}

#[test]
#[ignore = "needs Godot"]
fn godot_reads_back_every_value_of_every_system_and_leaves_no_stray_file() {
    let game = Game::copy_of("tests/godot");
    for file in files_under(game.0.path()).iter().filter(|it| !it.ends_with("read_exports.gd")) {
        std::fs::remove_file(file).unwrap();
    }
    game.write("project.godot", "config_version=5\n");
    let mut scenes = Vec::new();
    let mut written = Vec::new();
    for system in quarterstep_sim::systems().iter().filter(|system| system.is_built_in()) {
        let scene = varied(Document::starter(system).unwrap().scene());
        written.extend(
            Take::simulate(&scene).unwrap().export(Engine::Godot, &game.file("tuned")).unwrap(),
        );
        scenes.push(scene);
    }
    assert_eq!(scenes.len(), 11);

    succeeded(game.plain().arg("--import").output().unwrap());
    // Godot gives every script an id, in a file beside it.
    let is_stray =
        |file: &std::path::PathBuf| !written.contains(file) && file.extension().unwrap() != "uid";
    let strays: Vec<_> = files_under(&game.file("tuned")).into_iter().filter(is_stray).collect();
    assert!(strays.is_empty(), "{strays:?}");

    let printed = succeeded(game.plain().args(["--script", "read_exports.gd"]).output().unwrap());
    let lines = printed.lines().filter_map(|line| line.strip_prefix("VALUES "));
    let read: BTreeMap<String, Value> =
        lines.map(|line| serde_json::from_str::<(_, _)>(line).unwrap()).collect();
    for scene in scenes {
        let values = &read[&format!("{}_default.tres", scene.system().name)];
        for (key, field) in scene.system().params().leaves() {
            let ours = scene.value(&format!("params.{key}"));
            let theirs = &values[key.replace('.', "_")];
            if let Kind::Curve(_) = field.kind {
                let curve: Curve = serde_json::from_value(ours.clone()).unwrap();
                for step in 0..=20_u8 {
                    let expected = curve.at(f32::from(step) / 20.0);
                    assert_near(theirs[usize::from(step)].as_f64().unwrap(), expected.into(), 1e-4);
                }
            } else if let Some(number) = ours.as_f64() {
                assert_near(theirs.as_f64().unwrap(), number, 1e-6 * number.abs());
            } else {
                assert_eq!(theirs, ours, "{key}");
            }
        }
    }
}
