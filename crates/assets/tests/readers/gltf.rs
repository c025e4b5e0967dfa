//! What the glTF specification allows, against geometry.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{DMat4, DQuat, DVec3, dvec3};
use quarterstep_assets::import;
use serde_json::{Value, json};

use crate::{assert_corners, assert_near, assert_refused, facing, model, names, posed, rig, skin};

const CORNERS: [DVec3; 3] = [DVec3::X, dvec3(0.0, 2.0, 0.0), dvec3(1.0, 1.0, 0.0)];

fn buffer(bytes: &[u8]) -> Value {
    json!({ "byteLength": bytes.len(), "uri": format!("data:;base64,{}", STANDARD.encode(bytes)) })
}

/// A triangle that follows `hand`, which hangs from `arm`, and that from `armature`. In a second,
/// `arm` makes a quarter turn about Z, and `hand` slides from one metre along X to two.
fn arm() -> Value {
    let half = 0.5_f32.sqrt();
    let arrays: [(&str, usize, Vec<f32>); 6] = [
        ("VEC3", 3, CORNERS.iter().flat_map(|it| it.as_vec3().to_array()).collect()),
        ("VEC4", 3, [1.0, 0.0, 0.0, 0.0].repeat(3)),
        ("VEC4", 3, [1.0, 0.0, 0.0, 0.0].repeat(3)),
        ("SCALAR", 2, vec![0.0, 1.0]),
        ("VEC4", 2, vec![0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half, half]),
        ("VEC3", 2, vec![1.0, 0.0, 0.0, 2.0, 0.0, 0.0]),
    ];
    let mut bytes = Vec::new();
    let mut accessors = Vec::new();
    for (kind, count, numbers) in arrays {
        accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": count, "type": kind }));
        bytes.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
    }
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [
            { "name": "sleeve", "mesh": 0, "skin": 0 },
            { "name": "armature", "children": [2] },
            { "name": "arm", "children": [3] },
            { "name": "hand" },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 }, "material": 0 }] }],
        "materials": [{}],
        "skins": [{ "joints": [2, 3] }],
        "animations": [{
            "samplers": [{ "input": 3, "output": 4 }, { "input": 3, "output": 5 }],
            "channels": [
                { "sampler": 0, "target": { "node": 2, "path": "rotation" } },
                { "sampler": 1, "target": { "node": 3, "path": "translation" } },
            ],
        }],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [buffer(&bytes)],
    })
}

fn with(mut file: Value, parent: &str, key: &str, value: Value) -> Value {
    match file.pointer_mut(parent).unwrap() {
        Value::Array(items) => items.push(value),
        object => object[key] = value,
    }
    file
}

#[test]
fn data_that_is_not_used_refuses_neither_a_level_nor_a_rig() {
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/materials/0/alphaCutoff" } });
    let mut cases = vec![
        ("/scenes", "", json!({ "name": "empty" })),
        (
            "/animations/0/channels",
            "",
            json!({ "sampler": 0, "target": { "path": "pointer", "extensions": pointer } }),
        ),
        ("/animations/0/channels", "", json!({ "sampler": 0, "target": { "path": "rotation" } })),
        ("/buffers", "", json!({ "byteLength": 9, "uri": "textures.bin" })),
        ("/materials/0", "pbrMetallicRoughness", json!({ "baseColorFactor": [1, 1] })),
        ("/meshes/0/primitives/0/attributes", "_CUSTOM", json!(99)),
        ("/meshes/0/primitives", "", json!({ "attributes": { "POSITION": 99 }, "mode": 1 })),
        ("/accessors/0", "count", json!(3.0)),
        ("/accessors/0", "min", json!([null, null, null])),
        ("", "cameras", json!([{ "type": "fisheye" }])),
        ("", "textures", json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }])),
    ];
    for parent in ["", "/asset", "/scenes/0", "/nodes/0", "/meshes/0", "/skins/0", "/accessors/0"] {
        for extras in [json!("note"), json!(7), json!([1, 2]), json!(null)] {
            cases.push((parent, "extras", extras));
        }
    }
    for (parent, key, value) in cases {
        let text = with(arm(), parent, key, value).to_string();
        let model = model("a.gltf", &text).unwrap();
        assert_eq!(model.triangles, [CORNERS], "{parent}/{key}");
        assert_eq!(model.warnings, [""; 0], "{parent}/{key}");
        let rig = rig("a.gltf", &text).unwrap();
        assert_near(posed(&rig, 0, 1.0)[rig.joint("hand").unwrap()].position, [0.0, 2.0, 0.0]);
    }
}

#[test]
fn a_broken_skin_or_clip_costs_a_level_only_a_warning() {
    for (parent, key, value, warning) in [
        (
            "/skins/0",
            "joints",
            json!([2, 9]),
            "a skin is ignored: the joint node 9 is not in the scene",
        ),
        (
            "/animations/0/samplers/0",
            "input",
            json!(9),
            "clip 0 is ignored: accessor 9 does not exist",
        ),
    ] {
        let model = model("a.gltf", with(arm(), parent, key, value).to_string()).unwrap();
        assert_eq!(model.triangles, [CORNERS]);
        assert_eq!(model.warnings, [warning]);
    }
}

#[test]
fn a_pointer_to_a_node_moves_it() {
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/nodes/2/rotation" } });
    let target = json!({ "path": "pointer", "extensions": pointer });
    let rig = rig("a.gltf", with(arm(), "/animations/0/channels/0", "target", target).to_string());
    let rig = rig.unwrap();
    assert_near(posed(&rig, 0, 1.0)[rig.joint("hand").unwrap()].position, [0.0, 2.0, 0.0]);
}

#[test]
fn a_triangle_keeps_its_node_and_its_material() {
    let mut file =
        with(arm(), "/meshes/0/primitives", "", json!({ "attributes": { "POSITION": 0 } }));
    file["materials"][0]["name"] = "cloth".into();
    file["nodes"][3]["mesh"] = 0.into();
    let expected = [("sleeve", "cloth"), ("sleeve", ""), ("hand", "cloth"), ("hand", "")];
    assert_eq!(names(&model("a.gltf", file.to_string()).unwrap()), expected);
}

#[test]
fn version_1_is_named() {
    let json = json!({ "asset": { "version": "1.0" }, "nodes": { "a": {} }, "scene": "a" });
    assert_refused(model("a.gltf", json.to_string()), "glTF version 1");
    assert_refused(model("a.glb", b"glTF\x01\0\0\0\x20\0\0\0\x02\0\0\0\0\0\0\0{}"), "version 1");
}

#[test]
fn a_skinned_mesh_is_placed_by_its_joints_and_not_by_its_node() {
    let file = with(arm(), "/nodes/0", "scale", json!([0.01, 0.01, 0.01]));
    let text = with(file, "/nodes/3", "translation", json!([0, 0, 5])).to_string();
    let expected = CORNERS.map(|corner| corner + 5.0 * DVec3::Z);
    assert_eq!(model("a.gltf", &text).unwrap().triangles, [expected]);
    assert_near(rig("a.gltf", &text).unwrap().rest_size(), [1.0, 2.0, 0.0]);
}

#[test]
fn a_mirrored_rig_is_where_the_product_of_its_matrices_puts_it() {
    let signs =
        |bits: u8| DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 }));
    let tilt = DQuat::from_xyzw(0.1, 0.5, -0.5, 0.7);
    let quarter_turn = DQuat::from_xyzw(0.0, 0.0, 1.0, 1.0).normalize();
    let offset = dvec3(0.2, 0.4, 0.1);
    for bits in 0..64 {
        let outer = 2.0 * signs(bits);
        let inner = signs(bits >> 3);
        let mut file = arm();
        file["nodes"][1]["scale"] = json!(outer);
        file["nodes"][1]["rotation"] = json!(tilt);
        file["nodes"][2]["scale"] = json!(inner);
        file["nodes"][2]["translation"] = json!(offset);
        file["nodes"][3]["rotation"] = json!(tilt);
        let world_from_hand = |turn: DQuat, slide: f64| {
            DMat4::from_scale_rotation_translation(outer, tilt, DVec3::ZERO)
                * DMat4::from_scale_rotation_translation(inner, turn, offset)
                * DMat4::from_rotation_translation(tilt, DVec3::X * slide)
        };

        let rig = rig("a.gltf", file.to_string()).unwrap();
        let world = posed(&rig, 0, 1.0);
        let moved = world_from_hand(quarter_turn, 2.0);
        assert_near(world[rig.joint("hand").unwrap()].position, moved.w_axis.truncate());
        let bent = skin(&rig, &world);
        assert_corners(bent[0], CORNERS.map(|corner| moved.transform_point3(corner)));
        assert_near(facing(&bent), 2.0 * moved.transform_vector3(facing(&[CORNERS])));

        let level = model("a.gltf", file.to_string()).unwrap().triangles;
        let rest = world_from_hand(DQuat::IDENTITY, 0.0);
        assert_corners(level[0], CORNERS.map(|corner| rest.transform_point3(corner)));
        assert_near(facing(&level), 2.0 * rest.transform_vector3(facing(&[CORNERS])));
    }
}

#[test]
fn a_joint_that_would_be_sheared_is_warned_of() {
    let mut file = with(arm(), "/nodes/1", "scale", json!([2, 2, 1]));
    file["nodes"][3]["rotation"] = json!([0, 0, 0.6, 0.8]);
    assert_eq!(rig("a.gltf", file.to_string()).unwrap().warnings(), [""; 0]);
    file["nodes"][3]["rotation"] = json!([0.6, 0, 0, 0.8]);
    let expected = ["`hand` is turned under an uneven scale, and is not sheared"];
    assert_eq!(rig("a.gltf", file.to_string()).unwrap().warnings(), expected);
}

/// A pyramid 3 high on a base of 2 by 4, from `draco_encoder` 1.5.5 at levels 0, 7 and 10.
pub fn draco_pyramids() -> [Vec<u8>; 3] {
    [
        "RFJBQ08CAgEAAAAGBQEAAQIAAgMBAAQCAQQDAgQAAwQBAQAJAwAAAgABAQAPA5kZL2kmA1RTh/j/AQAAgP8/AAAAAIABYP8PAAAAAP8/AAAAAAAAAAAAAAAAAAAAAIBADg==",
        "RFJBQ08CAgEBAAAABQYABQAAAm8BAQEQAf8AAAEACQMAAAIBAQEADwOZGS9pJgOQDIcAYAD4//9/AuD/z/8fAPj/AQAAAAD/PwAAAAAAAAAAAAAAAAAAAACAQA4=",
        "RFJBQ08CAgEBAAAABQYABQAAAm8BAQEQAf8AAQEACQMAAAIBAQEADwPNDC81MwPy34IAYAD4//9/AuD/z/8fAPj//z8B8P8HAAAAAP8/AAAAAAAAAAAAAAAAAAAAAIBADg==",
    ]
    .map(|text| STANDARD.decode(text).unwrap())
}

pub fn draco_file(stream: &[u8]) -> Value {
    let draco = json!({ "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } });
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_draco_mesh_compression"],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "extensions": draco }] }],
        "accessors": [
            { "componentType": 5126, "count": 5, "type": "VEC3" },
            { "componentType": 5123, "count": 18, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": stream.len() }],
        "buffers": [buffer(stream)],
    })
}

#[test]
fn a_draco_mesh_has_the_volume_of_its_source() {
    for stream in draco_pyramids() {
        let text = draco_file(&stream).to_string();
        let rig = rig("a.gltf", &text).unwrap();
        for triangles in [model("a.gltf", &text).unwrap().triangles, skin(&rig, &rig.rest_world())]
        {
            let volume: f64 = triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
            assert_eq!(triangles.len(), 6);
            assert!((volume - 8.0).abs() < 0.01, "{volume}");
        }
        let cut = draco_file(&stream[..30]).to_string();
        assert_refused(model("a.gltf", cut), "its Draco data cannot be read");
    }
}

#[test]
fn a_small_draco_file_cannot_ask_for_a_huge_mesh() {
    // The stream's counts of vertices, faces and symbols each become 2^28.
    let mut stream = draco_pyramids()[1].clone();
    for count in [15, 13, 12] {
        stream.splice(count..=count, [0x80, 0x80, 0x80, 0x80, 0x01]);
    }
    assert_refused(model("a.gltf", draco_file(&stream).to_string()), "20000000");
}

#[test]
fn a_sidecar_must_be_relative_even_if_it_is_not_used() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gltf");
    let file = with(arm(), "/buffers", "", json!({ "uri": "/elsewhere.bin" }));
    std::fs::write(&path, file.to_string()).unwrap();
    assert_refused(import::sidecars(&path), "not a path relative");
}
