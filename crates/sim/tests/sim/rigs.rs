//! Rigs and captures from files, and the scenes that name their parts.

use base64::Engine;
use glam::{DVec3, dvec3};
use quarterstep_sim::{Document, Take, import};
use serde_json::{Value, json};

use crate::corpus::corpus;
use crate::{joints, simulate, skin, try_scene, vector_at};

/// Plays the first clip of a file in its own coordinates, at ten ticks a second.
fn play(name: &str, text: &str, clip: &str) -> quarterstep_sim::Result<Take> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    let path = folder.path().join(name).display().to_string();
    try_scene(
        "ik",
        &format!("tick_rate = 10\nduration = 1\nsetup.rig = {path:?}\nsetup.clip = '{clip}'"),
    )
}

pub fn capture(channels: &str, frame: &str) -> String {
    let count = channels.split(' ').count();
    format!(
        "HIERARCHY\r\nROOT Hip Bone\n{{\nOFFSET 0 0 0\nCHANNELS {count} {channels}\n\
        End Site\n{{\nOFFSET 1 2 3\n}}\n}}\nMOTION\nFrames: 2\nFrame Time: .5\n{frame}\r\n{frame}\n"
    )
}

#[test]
fn a_capture_may_list_its_channels_in_any_order() {
    let quarter = |axis: usize, v: DVec3| DVec3::AXES[axis] * v[axis] + DVec3::AXES[axis].cross(v);
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let [a, b, c] = order.map(|axis| ["X", "Y", "Z"][axis]);
        let channels = format!("{a}rotation Zposition {b}rotation Xposition {c}rotation");
        let found = joints(&play("a.bvh", &capture(&channels, "90 7 90 5 90"), "a").unwrap(), 1);
        let end = order.iter().rev().fold(dvec3(1.0, 2.0, 3.0), |v, &axis| quarter(axis, v));
        assert!(found["Hip Bone_end"].distance(end + dvec3(5.0, 0.0, 7.0)) < 1e-5, "{channels}");
    }
}

#[test]
fn a_broken_capture_names_its_line_and_no_cut_of_one_panics() {
    let whole = capture("Xrotation Yrotation", "1 2");
    let cases = [
        (whole.replace("Yrotation", "Wrotation"), "a.bvh:5: unknown channel `Wrotation`"),
        (whole.replace("1 2 3", "1 two 3"), "a.bvh:8: expected an offset, found `two`"),
        (whole.replace("1 2\r", "1\r"), "a.bvh:14: a frame needs 2 numbers"),
        (whole.replace(".5", "0"), "a frame time above 0"),
        (whole.replace("1 2\r", "1 nan\r"), "a.bvh:14: expected a number"),
    ];
    for (text, message) in cases {
        let error = play("a.bvh", &text, "a").err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
    let is_whole_row = |end: usize| whole[..end].trim_end().ends_with("\n1 2");
    assert!(
        (0..whole.len()).all(|end| play("a.bvh", &whole[..end], "a").is_ok() == is_whole_row(end))
    );
}

/// A triangle on two joints, with its third corner shared between them. The upper joint, a metre
/// above the lower, makes a quarter turn about Z in a second.
pub fn skinned() -> Value {
    let half = 0.5_f32.sqrt();
    let moved_down = |y: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., -y, 0., 1.];
    let arrays: [(&str, usize, Vec<f32>); 6] = [
        ("VEC3", 3, vec![1., 0., 0., 0., 2., 0., 1., 1., 0.]),
        ("VEC4", 3, vec![0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0.]),
        ("VEC4", 3, vec![1., 0., 0., 0., 1., 0., 0., 0., 0.5, 0.5, 0., 0.]),
        ("MAT4", 2, [moved_down(0.0), moved_down(1.0)].concat()),
        ("SCALAR", 2, vec![0., 1.]),
        ("VEC4", 2, vec![0., 0., 0., 1., 0., 0., half, half]),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (kind, count, numbers) in arrays {
        accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": count, "type": kind }));
        bytes.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
    }
    let uri = format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(&bytes));
    json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "name": "upper", "mesh": 0, "skin": 0, "translation": [9, 9, 9] },
            { "name": "lower", "children": [2] },
            { "name": "upper", "translation": [0, 1, 0] },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 } }] }],
        "skins": [{ "joints": [1, 2], "inverseBindMatrices": 3 }],
        "animations": [{
            "samplers": [{ "input": 4, "output": 5 }],
            "channels": [{ "sampler": 0, "target": { "node": 2, "path": "rotation" } }],
        }],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": uri }],
    })
}

#[test]
fn a_skin_follows_its_joints_by_their_weights() {
    let take = play("a.gltf", &skinned().to_string(), "clip 0").unwrap();
    let half = 0.5_f64.sqrt();
    let expected = [
        dvec3(1.0, 0.0, 0.0),
        dvec3(-half, 1.0 + half, 0.0),
        dvec3(0.5 + 0.5 * half, 1.0 + 0.5 * half, 0.0),
    ];
    assert!(skin(&take, 5)[0].iter().zip(expected).all(|(found, it)| found.distance(it) < 1e-5));
    assert_eq!(joints(&take, 5)["upper"], DVec3::Y);
}

#[test]
fn a_broken_skin_or_clip_says_what_is_wrong() {
    let cases = [
        ("/skins/0/joints", json!([1]), "skin joint 1 does not exist"),
        ("/skins/0/joints", json!([1, 7]), "joint node 7 is not in the scene"),
        ("/accessors/3/count", json!(1), "inverse bind matrix 1 does not exist"),
        ("/accessors/5/count", json!(1), "clip `clip 0`: sampler 0 needs keys"),
        ("/animations/0/channels/0/sampler", json!(4), "sampler 4 does not exist"),
    ];
    for (place, value, message) in cases {
        let mut file = skinned();
        *file.pointer_mut(place).unwrap() = value;
        let error = play("a.gltf", &file.to_string(), "").err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_wrong_name_or_a_wrong_chain_is_explained() {
    let cases = [
        (
            "ik",
            "[[setup.chain]]\njoints = ['hip_l', 'left_knee']",
            "test.toml:4: setup.chain.0.joints: unknown joint `left_knee` (nearest: `knee_l`, `knee_r`",
        ),
        ("ik", "[[setup.chain]]\njoints = ['knee_l', 'hip_l']", "`hip_l` is not below `knee_l`"),
        ("ik", "[[setup.chain]]\njoints = ['knee_l']", "at least two joints"),
        ("ik", "setup.rig = 'a.dae'", "Export it as glTF, GLB, FBX or BVH"),
        ("animation", "setup.motion = 'strafing'", "(nearest: `strafe`"),
        ("animation", "[[setup.cue]]\nplay = 'wave'\nmask = 'chest'", "a mask needs the slot"),
        (
            "animation",
            "[[setup.space]]\nname = 'a'\nsample = [{ clip = 'idle' }, { clip = 'wave' }]",
            "a place of its own",
        ),
        ("root_transition", "setup.range = [2, 2]", "must end after it begins"),
        ("puzzle_box", "setup.rows = ['1 0', '0']", "this row has 1 cells, and the first has 2"),
        ("puzzle_box", "setup.rows = ['1 x']", "`x` is not a whole number"),
        ("puzzle_box", "setup.rows = []", "the grid has no piece 1"),
    ];
    for (system, body, message) in cases {
        let error = try_scene(system, body).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_scenes_own_space_blends_its_own_clips_root_motion() {
    let scene = "duration = 2\nsetup.motion = 'mine'\nparams.mixer.control_half_life = 0\n[[input]]\nat = 0\ncontrol = [0.25]\n\
        [[setup.clip]]\nname = 'glider'\nof = 'stand'\nvelocity = [4, 0]\n\
        [[setup.space]]\nname = 'mine'\nsample = [{ clip = 'walk_forward' }, { clip = 'glider', at = [1, 0, 0] }]";
    let take = try_scene("animation", scene).unwrap();
    assert!(vector_at(&take, "actor", 120).distance(dvec3(2.0, 0.0, -1.8)) < 1e-3);
    assert_eq!(take.column("glider.weight").unwrap().at(60), 0.25);
}

#[test]
#[ignore = "needs the corpus"]
fn a_bare_rig_or_capture_opens_walking_at_a_human_size() {
    let files = [
        ("rigs/RiggedFigure.glb", 256),
        ("rigs/RobotExpressive.glb", 3237),
        ("rigs/quaternius_ual/AnimationLibrary_Godot_Standard.gltf", 13743),
        ("mocap/cmu_walk.bvh", 0),
        ("mocap/cmu_131_01_metres.bvh", 0),
    ];
    for (file, triangles) in files {
        let take = simulate(&Document::open(&corpus().join(file)).unwrap());
        let (joints, skin) = (joints(&take, 20), skin(&take, 20));
        let top = joints.values().map(|joint| joint.y).fold(0.0, f64::max);
        assert!((1.0..2.2).contains(&top) && skin.len() == triangles, "{file}: {top}");
        assert!(joints != crate::joints(&take, 30), "{file}");
        // A wrong bind matrix would throw the skin far from its bones.
        let is_near = |corner: &DVec3| joints.values().any(|joint| joint.distance(*corner) < 0.9);
        assert!(skin.iter().flatten().all(is_near), "{file}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_three_interpolations_of_the_khronos_sample_differ_as_they_should() {
    let path = corpus().join("gltf/InterpolationTest.glb");
    assert_eq!(import::load(&path).unwrap().clips.len(), 9);
    let rises = ["Step", "Linear", "CubicSpline"].map(|kind| {
        let setup =
            format!("setup.rig = {:?}\nsetup.clip = '{kind} Translation'", path.to_str().unwrap());
        let take = try_scene("ik", &format!("tick_rate = 96\nduration = 1\n{setup}")).unwrap();
        let (start, moved) = (joints(&take, 0), |tick| joints(&take, tick));
        let rise = |tick| {
            moved(tick).iter().map(|(name, at)| at.distance(start[name])).fold(0.0, f64::max)
        };
        (0..48).map(rise).collect::<Vec<_>>()
    });
    let [step, linear, cubic] =
        rises.each_ref().map(|rise| (rise[14] - rise[13]) / (rise[21] - rise[20]).max(1e-9));
    assert!(
        step == 0.0
            && rises[0][47] > 1.0
            && (linear - 1.0).abs() < 1e-3
            && (0.5..0.95).contains(&cubic),
        "{rises:?}"
    );
}
