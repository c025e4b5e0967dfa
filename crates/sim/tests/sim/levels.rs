//! Primitives and model files against their geometry.

use std::f64::consts::PI;

use base64::Engine;
use glam::{DVec3, Vec3, vec3};
use quarterstep_sim::import::{self, Model};
use quarterstep_sim::{Document, Edit, Result};
use serde_json::{Value, json};

use crate::{HEAD, document, simulate, vector_at};

#[test]
fn primitives_are_closed_and_face_their_open_side() {
    for (piece, expected) in [
        ("box]]\nsize = [2, 3, 4]", 24.0),
        ("room]]\nsize = [2, 3, 4]", -24.0),
        ("ramp]]\nsize = [2, 3, 4]", 12.0),
        ("stairs]]\nsize = [2, 3, 4]\nsteps = 4", 15.0),
        ("sphere]]\nradius = 2\nsides = 256", 32.0 / 3.0 * PI),
        ("cylinder]]\nradius = 2\nheight = 3\nsides = 256", 12.0 * PI),
        ("cylinder]]\nradius = 2\nheight = 3\nsides = 256\ntaper = 1", 4.0 * PI),
        ("tube]]\nradius = 2\nlength = 3\nsides = 256\nthickness = 1", 15.0 * PI),
        // Open ends: seen from the centre, the side of a pipe encloses two thirds of it.
        ("tube]]\nradius = 2\nlength = 3\nsides = 256", -8.0 * PI),
    ] {
        let take =
            simulate(&document(&format!("duration = 0\n[[level.{piece}\nrotation = [10, 20, 30]")));
        let cones =
            take.level().triangles().iter().map(|[a, b, c]| f64::from(a.dot(b.cross(*c))) / 6.0);
        let volume: f64 = cones.sum();
        assert!((volume / expected - 1.0).abs() < 1e-3, "{piece}: {volume}");
    }
}

#[test]
fn rotation_is_about_x_then_y_then_z() {
    let take = simulate(&document(
        "[[level.box]]\nsize = [2, 4, 6]\ncenter = [1, 0, 0]\nrotation = [90, 90, 0]",
    ));
    let (least, greatest) = take.level().bounds();
    assert!(
        least.abs_diff_eq(vec3(-1.0, -3.0, -1.0), 1e-5)
            && greatest.abs_diff_eq(vec3(3.0, 3.0, 1.0), 1e-5)
    );
}

pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    import::load(&folder.path().join(name))
}

fn area(model: &Model) -> DVec3 {
    model.triangles.iter().map(|[a, b, c]| (b - a).cross(c - a) * 0.5).sum()
}

#[test]
fn a_concave_obj_face_keeps_its_notch_and_its_winding() {
    let corners = "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\n";
    for (face, up) in
        [("f 1/9/9 2 3 \\\n 4 5 6 # an L", -3.0), ("usemtl\nf -1 -2 -3 -4 -5 -6", 3.0)]
    {
        let model = load("a.OBJ", format!("\u{feff}{corners}{face}")).unwrap();
        let unsigned: f64 =
            model.triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).length() * 0.5).sum();
        assert_eq!((area(&model), unsigned), (DVec3::Y * up, 3.0));
    }
}

#[test]
fn an_obj_may_end_its_lines_in_any_way() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = ["v 0 0 0", "v 1 0 0", "v 0 1 0", "f 1 2 3"].join(ending);
        assert_eq!(area(&load("a.obj", text).unwrap()), DVec3::Z * 0.5);
    }
}

#[test]
fn a_bad_obj_is_refused_with_its_cause() {
    assert_eq!(load("a.obj", "# hi\nv 0 0 0\nv 1 x 0\nv 0 1 0\n").unwrap_err().line, Some(3));
    assert!(load("a.obj", "v 0 0 0\nf 1 2 9").unwrap_err().message.contains("out of bounds"));
    assert!(
        load("a.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3")
            .unwrap_err()
            .message
            .contains("finite")
    );
}

/// One triangle of area 0.5 facing +Z, doubled in size by its parent.
pub fn triangle_gltf() -> (Value, Vec<u8>) {
    let bytes: Vec<u8> = [Vec3::ZERO, Vec3::X, Vec3::Y]
        .iter()
        .flat_map(Vec3::to_array)
        .flat_map(f32::to_le_bytes)
        .collect();
    let json = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "scale": [2, 2, 2], "children": [1] }, { "translation": [0, 0, 1], "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36 }],
    });
    (json, bytes)
}

/// The same triangle, with its vertices and its indices compressed by meshopt.
pub fn compressed_gltf() -> (Value, Vec<u8>) {
    use optimesh::{indexcodec, vertexcodec};
    let ((mut json, vertices), mut bytes) = (triangle_gltf(), vec![0; 1024]);
    let first = vertexcodec::encode_vertex_buffer(&mut bytes, &vertices, 3, 12);
    let second = indexcodec::encode_index_buffer(&mut bytes[first..], &[0, 1, 2]);
    bytes.truncate(first + second);
    let view = |start: usize, length: usize, stride: usize, mode: &str| {
        let own = json!({ "buffer": 0, "byteOffset": start, "byteLength": length, "byteStride": stride, "count": 3, "mode": mode });
        json!({ "buffer": 1, "byteLength": 3 * stride, "extensions": { "EXT_meshopt_compression": own } })
    };
    json["bufferViews"] =
        json!([view(0, first, 12, "ATTRIBUTES"), view(first, second, 2, "TRIANGLES")]);
    let fallback = json!({ "byteLength": 42, "uri": "absent.bin", "extensions": { "EXT_meshopt_compression": { "fallback": true } } });
    json["buffers"] = json!([{ "byteLength": bytes.len() }, fallback]);
    json["accessors"] = json!([json["accessors"][0], { "bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR" }]);
    json["meshes"][0]["primitives"][0]["indices"] = 1.into();
    json["extensionsRequired"] = json!(["EXT_meshopt_compression", "KHR_materials_unlit"]);
    (json, bytes)
}

#[test]
fn a_meshopt_mesh_is_its_plain_self_and_plain_data_beside_draco_is_used() {
    let triangles =
        |(json, bytes): (Value, Vec<u8>)| load("a.glb", glb(&json, &bytes)).map(|it| it.triangles);
    assert_eq!(triangles(compressed_gltf()).unwrap(), triangles(triangle_gltf()).unwrap());
    let (mut json, bytes) = triangle_gltf();
    json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_eq!(triangles((json, bytes)).unwrap(), triangles(triangle_gltf()).unwrap());
}

/// A room in which every triangle has been through what modelling tools do to them.
#[test]
fn messy_triangles_give_the_walk_that_clean_ones_do() {
    let room = simulate(&document("[[level.room]]\nsize = [8, 4, 8]\ncenter = [0, 2, 0]"));
    let clean = room.level().triangles().to_vec();
    let mess = |(index, &[a, b, c]): (usize, &[Vec3; 3])| {
        let (third, middle) = (a.lerp(c, 0.375), a.midpoint(b));
        let kept = match index % 3 {
            0 => vec![[a, c, b]],
            1 => vec![[a, b, c], [b, c, a], [c, b, a]],
            // The neighbours' edges are not split, so these make T-junctions.
            _ => vec![[a, middle, third], [third, middle, b], [third, b, c]],
        };
        kept.into_iter().chain([[a, a, a], [a, b, b], [a, middle, b]])
    };
    let messy: Vec<_> = clean.iter().enumerate().flat_map(mess).collect();
    let folder = tempfile::tempdir().unwrap();
    let walk = |triangles: &[[Vec3; 3]], mode: &str| {
        let face = |it: &[Vec3; 3]| {
            it.map(|c| format!("v {} {} {}\n", c.x, c.y, c.z)).concat() + "f -3 -2 -1\n"
        };
        let path = folder.path().join("room.obj");
        std::fs::write(&path, triangles.iter().map(face).collect::<String>()).unwrap();
        let body = format!(
            "setup.mode = '{mode}'\n[[level.mesh]]\npath = {path:?}\n[[input]]\nat = 0\nmove = [0.3, 1]"
        );
        simulate(&document(&body))
    };
    for (mode, height) in [("walk", 0.0), ("magboots", 3.9)] {
        let (clean, messy) = (walk(&clean, mode), walk(&messy, mode));
        assert!(messy.findings().is_empty() && messy.measure("max(feet.y)").unwrap() >= height);
        let apart =
            |tick| vector_at(&clean, "feet", tick).distance(vector_at(&messy, "feet", tick));
        let furthest = (0..=clean.ticks()).map(apart).fold(0.0, f64::max);
        assert!(furthest < 0.01, "{mode}: {furthest}");
    }
}

pub fn glb(json: &Value, binary: &[u8]) -> Vec<u8> {
    let chunk =
        |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    [
        b"glTF\x02\0\0\0\0\0\0\0".to_vec(),
        chunk(b"JSON", json.to_string().as_bytes()),
        chunk(b"BIN\0", binary),
    ]
    .concat()
}

#[test]
fn gltf_and_glb_nodes_place_their_meshes_even_when_mirrored() {
    let (mut json, bytes) = triangle_gltf();
    let model = load("a.glb", glb(&json, &bytes)).unwrap();
    assert_eq!((area(&model), model.triangles[0][0]), (DVec3::Z * 2.0, DVec3::Z * 2.0));

    json["nodes"][0]["scale"] = json!([-2, 2, 2]);
    let encoded = base64::engine::general_purpose::STANDARD.encode(bytes);
    json["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{encoded}").into();
    assert_eq!(area(&load("a.gltf", json.to_string()).unwrap()), DVec3::Z * 2.0);
}

#[test]
fn a_bad_gltf_is_refused_with_its_cause() {
    let (good, bytes) = triangle_gltf();
    for (pointer, value, expected) in [
        ("/accessors/0/count", json!(4), "truncated"),
        ("/accessors/0/count", json!(u64::MAX), "over the limit"),
        ("/accessors/0/bufferView", json!(7), "does not exist"),
        ("/accessors/0/type", json!("VEC2"), "expected 3 numbers"),
        ("/nodes/0/children", json!([0]), "its own ancestor"),
        ("/nodes/1/mesh", json!(3), "mesh 3 does not exist"),
        ("/buffers/0", json!({ "byteLength": 1, "uri": "gone.bin" }), "buffer `gone.bin`"),
        ("/buffers/0", json!({ "byteLength": 1, "uri": "file:a.bin" }), "not a path relative"),
    ] {
        let mut json = good.clone();
        *json.pointer_mut(pointer).unwrap() = value;
        let error = load("a.glb", glb(&json, &bytes)).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
    }
    let whole = glb(&good, &bytes);
    assert!((0..whole.len()).step_by(7).all(|length| load("a.glb", &whole[..length]).is_err()));
}

#[test]
fn scale_and_up_axis_bring_a_mesh_into_metres() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cm.obj"), "v 0 0 300\nv 100 0 300\nv 0 200 300\nf 1 2 3")
        .unwrap();
    let scene = format!("{HEAD}[[level.mesh]]\npath = '.\\cm.obj'\nscale = 0.01\nup = 'z'");
    std::fs::write(folder.path().join("a.toml"), scene).unwrap();
    let take = simulate(&Document::open(&folder.path().join("a.toml")).unwrap());
    assert_eq!(
        take.level().triangles(),
        [[vec3(0.0, 3.0, 0.0), vec3(1.0, 3.0, 0.0), vec3(0.0, 3.0, -2.0)]]
    );
}

#[test]
fn a_bare_level_starts_on_the_floor_inside_and_not_on_its_roof() {
    let room = simulate(&document(
        "[[level.room]]\nsize = [12, 4, 12]\n[[level.box]]\ncenter = [0, 3, 0]\nsize = [14, 1, 14]",
    ));
    let faces = room.level().triangles().iter().map(|corners| {
        corners.map(|c| format!("v {} {} {}\n", c.x + 5000.0, c.y, c.z)).concat() + "f -3 -2 -1\n"
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("it's \"big\".obj"), faces.collect::<String>()).unwrap();
    let mut document = Document::open(&folder.path().join("it's \"big\".obj")).unwrap();
    document.apply(Edit::remove("input")).unwrap();
    let feet = vector_at(&simulate(&document), "feet", 60);
    assert!((feet.y + 1.99).abs() < 1e-4 && (feet.x - 5000.0).abs() < 6.0, "{feet}");
}
