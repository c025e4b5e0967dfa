//! A square wall, whose texture is red and green above blue and yellow, in each format.

use std::path::Path;

use serde_json::json;

use crate::{program, succeeded};

const QUARTERS: &[u8] = include_bytes!("../../crates/assets/tests/readers/quarters.png");
const FILES: [&str; 3] = ["wall.obj", "wall.gltf", "wall.fbx"];
const IN_ORDER: [&str; 4] = ["red", "green", "blue", "yellow"];

const OBJ: &str = "mtllib wall.mtl\no Wall\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n\
                   vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl Quarters\nf 1/1 2/2 3/3 4/4\n";
const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
GlobalSettings:  {
    Properties70:  {
        P: "UnitScaleFactor", "double", "Number", "",100
    }
}
Objects:  {
    Model: 1, "Model::Wall", "Mesh" {
        Properties70:  {
            P: "Lcl Scaling", "Lcl Scaling", "", "A",SCALE,1,1
        }
    }
    Geometry: 2, "Geometry::", "Mesh" {
        Vertices: *12 { a: -1,-1,0,1,-1,0,1,1,0,-1,1,0 }
        PolygonVertexIndex: *4 { a: 0,1,2,-4 }
        LayerElementUV: 0 {
            MappingInformationType: "ByPolygonVertex"
            ReferenceInformationType: "Direct"
            UV: *8 { a: 0,0,1,0,1,1,0,1 }
        }
    }
    Material: 3, "Material::Quarters", "" {
        ShadingModel: "lambert"
    }
    Texture: 4, "Texture::Quarters", "" {
        RelativeFilename: "art\quarters.png"
    }
}
Connections:  {
    C: "OO",1,0
    C: "OO",2,1
    C: "OO",3,1
    C: "OP",4,3, "DiffuseColor"
}
"#;

/// The glTF and FBX files have their node scaled along X.
fn write_walls(folder: &Path, scale: i32) {
    let positions = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0];
    let uvs = [0, 1, 1, 1, 1, 0, 0, 0];
    let numbers = positions.into_iter().chain(uvs);
    let buffer: Vec<_> = numbers.flat_map(|it: i8| f32::from(it).to_le_bytes()).collect();
    let accessor = |offset, kind| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": kind });
    let primitive =
        json!({ "attributes": { "POSITION": 0, "TEXCOORD_1": 1 }, "mode": 6, "material": 0 });
    let texture = json!({ "index": 0, "texCoord": 1 });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Wall", "mesh": 0, "scale": [scale, 1, 1] }],
        "meshes": [{ "primitives": [primitive] }],
        "materials": [{ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": texture } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "art/quarters.png" }],
        "accessors": [accessor(0, "VEC3"), accessor(48, "VEC2")],
        "bufferViews": [{ "buffer": 0, "byteLength": 80 }],
        "buffers": [{ "uri": "wall.bin", "byteLength": 80 }],
    });
    std::fs::create_dir(folder.join("art")).unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.join(name), bytes).unwrap();
    write("art/quarters.png", QUARTERS);
    write("wall.obj", OBJ.as_bytes());
    write("wall.mtl", b"newmtl Quarters\nmap_Kd art/quarters.png\n");
    write("wall.gltf", gltf.to_string().as_bytes());
    write("wall.bin", &buffer);
    write("wall.fbx", FBX.replace("SCALE", &scale.to_string()).as_bytes());
}

fn write_scene(folder: &Path, view: &str, body: &str) {
    let text = format!(
        "format = 1\nsystem = \"ik\"\nduration = 0.1\n\
         [view]\nyaw = 0\npitch = 0\ndistance = 3\ntarget = [0, 0, 0]\n{view}\n{body}\n"
    );
    std::fs::write(folder.join("scene.toml"), text).unwrap();
}

/// The mannequin stands out of sight, on the camera's side.
fn as_level(file: &str) -> String {
    format!("[setup]\nposition = [20, 0, 5]\n[[level.mesh]]\npath = \"{file}\"")
}

fn as_rig(file: &str) -> String {
    format!("[setup]\nrig = \"{file}\"")
}

fn run(folder: &Path, arguments: &[&str]) -> std::process::Output {
    program(arguments).current_dir(folder).output().unwrap()
}

/// The colour in each quarter of the picture, in reading order.
fn quarters(folder: &Path, scene: &str) -> [&'static str; 4] {
    succeeded(run(folder, &["render", scene, "--size", "200x200", "--out", "a.png"]));
    let bytes = std::fs::read(folder.join("a.png")).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let channels = reader.next_frame(&mut pixels).unwrap().color_type.samples();
    [(70, 65), (130, 65), (70, 135), (130, 135)].map(|(x, y)| {
        let pixel = &pixels[(200 * y + x) * channels..][..3];
        let least = pixel.iter().min().unwrap();
        match [0, 1, 2].map(|channel| pixel[channel] - least > 50) {
            [true, false, false] => "red",
            [false, true, false] => "green",
            [false, false, true] => "blue",
            [true, true, false] => "yellow",
            _ => "grey",
        }
    })
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_texture_lands_in_the_right_corners_when_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_walls(folder, 1);
    for body in FILES.map(as_level).into_iter().chain(["wall.gltf", "wall.fbx"].map(as_rig)) {
        write_scene(folder, "materials = true", &body);
        assert_eq!(quarters(folder, "scene.toml"), IN_ORDER, "{body}");
        write_scene(folder, "", &body);
        assert_eq!(quarters(folder, "scene.toml"), ["grey"; 4], "{body}");
    }
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_mirrored_node_mirrors_its_texture() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_walls(folder, -1);
    for file in ["wall.gltf", "wall.fbx"] {
        for body in [as_level(file), as_rig(file)] {
            write_scene(folder, "materials = true", &body);
            assert_eq!(
                quarters(folder, "scene.toml"),
                ["green", "red", "yellow", "blue"],
                "{body}"
            );
        }
    }
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_mask_has_holes_and_a_hidden_part_is_not_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_walls(folder, 1);
    write_scene(folder, "materials = true", &(as_rig("wall.gltf") + "\nhide = [\"Wall\"]"));
    assert_eq!(quarters(folder, "scene.toml"), ["grey"; 4]);

    // It is all red, and its right half is clear.
    let file = std::fs::File::create(folder.join("art/quarters.png")).unwrap();
    let mut encoder = png::Encoder::new(file, 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&[255, 0, 0, 255, 255, 0, 0, 0]).unwrap();
    for body in [as_level("wall.gltf"), as_rig("wall.gltf")] {
        write_scene(folder, "materials = true", &body);
        assert_eq!(quarters(folder, "scene.toml"), ["red", "grey", "red", "grey"], "{body}");
    }
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_pack_carries_the_textures_that_exist() {
    for file in FILES {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        write_walls(folder, 1);
        write_scene(folder, "materials = true", &as_level(file));
        succeeded(run(folder, &["pack", "scene.toml", "--out", "whole.qstep"]));
        std::fs::remove_dir_all(folder.join("art")).unwrap();
        assert_eq!(quarters(folder, "whole.qstep"), IN_ORDER, "{file}");

        succeeded(run(folder, &["pack", "scene.toml", "--out", "bare.qstep"]));
        let output = run(folder, &["render", "bare.qstep", "--size", "64x64", "--out", "b.png"]);
        let said = String::from_utf8_lossy(&output.stderr).into_owned();
        succeeded(output);
        assert!(said.contains("quarters.png` is not shown"), "{file}: {said}");
    }
}

#[test]
fn hiding_a_part_changes_no_channel_and_a_wrong_name_lists_the_nearest() {
    let arm = crate::project().join("crates/assets/tests/readers/arm.fbx");
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::copy(arm, folder.join("arm.fbx")).unwrap();
    for (system, key) in [("animation", "rig"), ("ik", "rig"), ("root_transition", "clip")] {
        let run_hiding = |names: &str| {
            let text = format!(
                "format = 1\nsystem = \"{system}\"\nduration = 0.5\n\
                 [setup]\n{key} = \"arm.fbx\"\nhide = [{names}]\n"
            );
            std::fs::write(folder.join("scene.toml"), text).unwrap();
            run(folder, &["run", "scene.toml", "--csv", "a.csv"])
        };
        let channels = |names: &str| {
            _ = std::fs::remove_file(folder.join("a.csv"));
            let said = run_hiding(names).stderr;
            let csv = std::fs::read_to_string(folder.join("a.csv"));
            csv.unwrap_or_else(|_| panic!("{system}: {}", String::from_utf8_lossy(&said)))
        };
        assert_eq!(channels("\"Sleeve\""), channels(""), "{system}");
        let said = String::from_utf8(run_hiding("\"sleve\"").stderr).unwrap();
        let expected = "scene.toml:6: setup.hide: unknown part `sleve` (nearest: `Sleeve`)";
        assert!(said.contains(expected), "{system}: {said}");
    }
}
