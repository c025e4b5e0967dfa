//! What goes from a scene to an engine besides its parameters, and from a designer back to a scene.

use quarterstep_sim::export::Engine;
use quarterstep_sim::{Edit, Take};
use serde_json::{Value, json};

use crate::{sample, try_scene};

fn exported(take: &Take, engine: Engine, file: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    take.export(engine, folder.path()).unwrap();
    serde_json::from_slice(&std::fs::read(folder.path().join(file)).unwrap()).unwrap()
}

fn numbers(vector: &Value) -> Vec<f64> {
    vector.as_object().unwrap().values().map(|it| it.as_f64().unwrap()).collect()
}

#[test]
fn an_ik_export_has_the_chains_and_limits_in_the_engines_units_and_axes() {
    let scene = "duration = 0\n[[setup.chain]]\nname = 'leg'\njoints = ['hip_r', 'knee_r', 'ankle_r']\n\
        target = [0.1, 0.2, -0.3]\nthickness = 0.05\nsole = [0, -1, 0]\n\
        [[setup.limit]]\njoint = 'knee_r'\naxis = [1, 0, 0]\nrange = [-130, 0]";
    let setup = exported(&try_scene("ik", scene).unwrap(), Engine::Unreal, "ik_setup.json");
    let chain = &setup["chain"][0];
    assert_eq!(chain["joints"], json!(["hip_r", "knee_r", "ankle_r"]));
    assert_eq!(numbers(&chain["target"]), [30.0, 10.0, 20.0]);
    assert_eq!(numbers(&chain["sole"]), [0.0, 0.0, -1.0]);
    assert_eq!(chain["thickness"], 5.0);
    assert_eq!(chain["weight"], 1.0);
    // A turn about our +X lifts the nose. Unreal's X goes to its Z about its -Y.
    assert_eq!(numbers(&setup["limit"][0]["axis"]), [0.0, -1.0, 0.0]);
    assert_eq!(setup["limit"][0]["range"], json!([-130.0, 0.0]));
}

#[test]
fn a_magnet_that_faces_left_faces_left_in_unreal_and_keeps_its_extents() {
    let scene = "duration = 0\n[[setup.magnet]]\ncenter = [0, 0, -5]\nsize = [1, 2, 3]\nrotation = [0, 90, 0]";
    let setup =
        exported(&try_scene("magnets", scene).unwrap(), Engine::Unreal, "magnets_setup.json");
    let magnet = &setup["magnet"][0];
    assert_eq!(numbers(&magnet["size"]), [300.0, 100.0, 200.0]);
    let forward = glam::DQuat::from_slice(&numbers(&magnet["rotation"])) * glam::DVec3::X;
    assert!(forward.distance(glam::DVec3::NEG_Y) < 1e-6, "{forward}");
}

#[test]
fn unreals_row_names_differ_whatever_their_case_and_none_is_none() {
    let names = ["speed 1,5", "speed 15", "none", "hip local", "HipLocal"];
    let variants = names.map(|name| format!("[[variant]]\nname = '{name}'\nset = []\n"));
    let take = try_scene("magnets", &format!("duration = 0\n{}", variants.concat())).unwrap();
    let table = exported(&take, Engine::Unreal, "MagnetsParams.json");
    let rows: Vec<_> =
        table.as_array().unwrap().iter().map(|row| row["Name"].as_str().unwrap()).collect();
    assert_eq!(rows, ["Default", "Speed15", "Speed15_2", "None_2", "HipLocal", "Hiplocal_2"]);
}

#[test]
fn a_designers_values_and_note_come_back_whole() {
    let opened = sample("magnet_gap").scene().clone();
    let edits = [Edit::set("force.strength", 31), Edit::set("input.jump.at", 1.05)];
    let tuned = opened.with(Edit::all(edits)).unwrap();
    let note = "Less \"floaty\",\n[params] at last \\ ❤";
    let text = tuned.values_to_send(&opened, note);
    let theirs = Take::simulate(&tuned).unwrap().hash();

    let sent = opened
        .sent_in_text("values", &format!("```toml\n{text}```\n").replace('\n', "\r\n"))
        .unwrap();
    assert_eq!(sent.note.replace('\r', ""), note);
    assert_eq!(Take::simulate(&opened.varied(&sent.variant).unwrap()).unwrap().hash(), theirs);

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("values.toml");
    std::fs::write(&file, &text).unwrap();
    let adopted = opened.with(Edit::preset(&opened, &file).unwrap()).unwrap();
    assert_eq!(Take::simulate(&adopted).unwrap().hash(), theirs);

    let error = sample("magnet_swing").scene().sent_in_file(&file).unwrap_err();
    assert!(error.to_string().contains("jump"), "{error}");
}
