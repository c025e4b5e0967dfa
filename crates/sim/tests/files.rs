//! Models as a studio brings them, from the file to a take.
#![allow(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

use std::path::Path;

use glam::DVec3;
use quarterstep_sim::{Document, LevelFile, Take};
use tempfile::TempDir;

/// A triangle 2 m tall, on bones that are 1 m apart.
const ARM: &str = include_str!("../../assets/tests/readers/arm.fbx");

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn open(name: &str, text: &str) -> Document {
    Document::open(&folder_with(&[(name, text)]).path().join(name)).unwrap()
}

fn simulate(path: &Path) -> Take {
    Take::simulate(Document::open(path).unwrap().scene()).unwrap()
}

#[test]
fn a_bare_rig_is_sized_by_its_skin() {
    let scale = |text: &str| open("a.fbx", text).scene().value("setup.rig_scale").as_f64().unwrap();
    let short_bones =
        ARM.replace("\"A\",0,100,0", "\"A\",0,20,0").replace("0,-100,0,1", "0,-20,0,1");
    assert_eq!(scale(&short_bones), 1.0);
    assert_eq!(scale(&ARM.replace("\"A\",1,1,1", "\"A\",100,100,100")), 0.01);
    assert_eq!(scale(&ARM.replace("\"A\",1,1,1", "\"A\",10,10,10")), 0.085);
}

#[test]
fn a_bare_capture_tells_of_its_wrong_count() {
    let text = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\n\
        MOTION\nFrames: 2\nFrame Time: 0.5\n0\n1\n2\n";
    let document = open("a.bvh", text);
    let about = document.scene().value("about").as_str().unwrap();
    assert!(about.contains("`Frames: 2`, but it holds 3"), "{about}");
}

#[test]
fn a_mirrored_arm_reaches_its_target() {
    let rig = r#"{ "asset": { "version": "2.0" }, "nodes": [
        { "scale": [-1, 1, 1], "children": [1] },
        { "name": "Arm", "translation": [0.2, 1.4, 0], "children": [2] },
        { "name": "ForeArm", "translation": [0.3, 0, 0], "rotation": [0, -0.6, 0, 0.8], "children": [3] },
        { "name": "Hand", "translation": [0.25, 0, 0] } ] }"#;
    // Unbent, the hand is 0.25 m from the elbow, at an angle whose cosine is 0.28.
    for (weight, expected) in [(0, [-0.57, 1.4, 0.24]), (1, [-0.3, 1.2, 0.3])] {
        let scene = format!(
            "format = 1\nsystem = 'ik'\nduration = 1\n[setup]\nrig = 'a.gltf'\n[[setup.chain]]\n\
             name = 'arm'\njoints = ['Arm', 'ForeArm', 'Hand']\ntarget = [-0.3, 1.2, 0.3]\nweight = {weight}"
        );
        let folder = folder_with(&[("a.gltf", rig), ("a.toml", &scene)]);
        let take = simulate(&folder.path().join("a.toml"));
        let tip =
            ["x", "y", "z"].map(|axis| take.measure(&format!("final(arm.tip.{axis})")).unwrap());
        assert!(DVec3::from(tip).distance(expected.into()) < 2e-3, "{tip:?}");
    }
}

#[test]
fn a_pack_carries_fbx_as_a_level_and_as_a_rig() {
    let scene = "format = 1\nsystem = 'animation'\nduration = 1\n\
        [setup]\nrig = 'rig.fbx'\nmotion = 'Bend'\n[[level.mesh]]\npath = 'level.FBX'";
    let folder = folder_with(&[("rig.fbx", ARM), ("level.FBX", ARM), ("a.toml", scene)]);
    let elsewhere = tempfile::tempdir().unwrap();
    let pack = elsewhere.path().join("a.qstep");
    let original = simulate(&folder.path().join("a.toml"));
    Document::open(&folder.path().join("a.toml")).unwrap().scene().pack(&pack).unwrap();
    folder.close().unwrap();
    let unpacked = simulate(&pack);
    assert_eq!(unpacked.hash(), original.hash());
    assert_eq!(unpacked.level().triangles().len(), 1);
}

/// Ten corridors, 2 m wide and 2.6 m high, under one flat roof that is far roomier than they are.
fn corridors(unit: f64) -> String {
    let mut obj = String::new();
    let mut quad = |corner: DVec3, first: DVec3, second: DVec3| {
        for point in [corner, corner + first, corner + first + second, corner + second] {
            obj += &format!("v {} {} {}\n", point.x / unit, point.y / unit, point.z / unit);
        }
        obj += "f -4 -3 -2 -1\n";
    };
    let across = DVec3::X * 2.0;
    let up = DVec3::Y * 2.6;
    let along = DVec3::Z * 26.0;
    for corridor in 0..10 {
        let corner = DVec3::X * 2.5 * f64::from(corridor);
        quad(corner, along, across);
        quad(corner + up, across, along);
        quad(corner, up, along);
        quad(corner + across, along, up);
    }
    quad(DVec3::Y * 3.0, along, DVec3::X * 25.0);
    obj
}

#[test]
fn an_import_in_decimetres_is_life_size_and_starts_indoors() {
    let folder = folder_with(&[("map.obj", &corridors(0.1))]);
    let file = LevelFile::open(&folder.path().join("map.obj")).unwrap();
    let fit = file.guess();
    assert_eq!(fit.scale, 0.1);
    assert!(!fit.z_is_up);

    let document = Document::from_text("a.toml", "format = 1\nsystem = 'locomotion'").unwrap();
    let scene = document.scene().with(file.edit(document.scene(), fit, true).unwrap()).unwrap();
    let height = Take::simulate(&scene).unwrap().measure("final(feet.y)").unwrap();
    assert!(height.abs() < 0.05, "{height}");
}
