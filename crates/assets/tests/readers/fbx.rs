//! Small FBX files, against geometry.

use glam::{DVec3, dvec3};
use quarterstep_assets::Material;

use crate::{assert_corners, assert_near, assert_refused, facing, model, names, posed, rig, skin};

pub const ARM: &str = include_str!("arm.fbx");
const TRIANGLE: [DVec3; 3] = [DVec3::X, dvec3(0.0, 2.0, 0.0), dvec3(0.0, 0.0, 3.0)];

/// `name=values` pairs, parted by spaces.
fn properties(pairs: &str) -> String {
    let mut text = "Properties70: {\n".to_owned();
    for pair in pairs.split_whitespace() {
        let (name, values) = pair.split_once('=').unwrap();
        text += &format!("P: \"{}\", \"\", \"\", \"\",{values}\n", name.replace('_', " "));
    }
    text + "}\n"
}

fn geometry(id: usize, vertices: &str, indices: &str) -> String {
    let array = |list: &str| format!("*{} {{\na: {list}\n}}", list.split(',').count());
    let vertices = array(vertices);
    let indices = array(indices);
    format!(
        "Geometry: {id}, \"Geometry::\", \"Mesh\" {{\nVertices: {vertices}\nPolygonVertexIndex: {indices}\n}}\n"
    )
}

fn node(id: usize, pairs: &str) -> String {
    format!("Model: {id}, \"Model::Node{id}\", \"Mesh\" {{\n{}}}\n", properties(pairs))
}

/// Each link is a child and its parent. The root is 0.
fn file(settings: &str, objects: &str, links: &[(usize, usize)]) -> String {
    let settings = properties(settings);
    let links: String = links.iter().map(|(a, b)| format!("C: \"OO\",{a},{b}\n")).collect();
    format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n\
         GlobalSettings: {{\n{settings}}}\nObjects: {{\n{objects}}}\nConnections: {{\n{links}}}\n"
    )
}

/// [`TRIANGLE`] on a node that has a parent.
fn triangle(settings: &str, parent: &str, own: &str) -> String {
    let objects = node(1, parent) + &node(2, own) + &geometry(3, "1,0,0,0,2,0,0,0,3", "0,1,-3");
    file(settings, &objects, &[(1, 0), (2, 1), (3, 2)])
}

/// As a level and as a rig, each corner goes where `place` says, and the face still looks away
/// from where the origin went.
#[track_caller]
fn assert_placed(bytes: impl AsRef<[u8]>, place: fn(DVec3) -> DVec3) {
    let rig = rig("a.fbx", &bytes).unwrap();
    for triangles in [model("a.fbx", &bytes).unwrap().triangles, skin(&rig, &rig.rest_world())] {
        assert_eq!(triangles.len(), 1);
        assert_corners(triangles[0], TRIANGLE.map(place));
        let outwards = facing(&triangles).dot(place(TRIANGLE[0]) - place(DVec3::ZERO));
        assert!(outwards > 0.0, "it faces inwards: {triangles:?}");
    }
}

const METRES: &str = "UnitScaleFactor=100";

#[test]
fn units_become_metres() {
    assert_placed(triangle("UnitScaleFactor=1", "", ""), |it| it * 0.01);
    assert_placed(triangle("UnitScaleFactor=2.54", "Lcl_Translation=10,0,0", ""), |it| {
        (it + 10.0 * DVec3::X) * 0.0254
    });
}

#[test]
fn axes_become_right_handed_with_y_up() {
    let z_up = "UnitScaleFactor=100 UpAxis=2 UpAxisSign=1 FrontAxis=1 CoordAxis=0 CoordAxisSign=1";
    let right_handed = triangle(&format!("{z_up} FrontAxisSign=-1"), "", "");
    assert_placed(right_handed, |it| dvec3(it.x, it.z, -it.y));
    let left_handed = triangle(&format!("{z_up} FrontAxisSign=1"), "", "");
    assert_placed(left_handed, |it| dvec3(it.x, it.z, it.y));
}

#[test]
fn a_node_turns_and_scales_about_its_pivots() {
    let turned = triangle(METRES, "", "RotationPivot=1,0,0 Lcl_Rotation=0,0,90");
    assert_placed(turned, |it| dvec3(1.0 - it.y, it.x - 1.0, it.z));
    let scaled = triangle(METRES, "", "ScalingPivot=0,2,0 Lcl_Scaling=3,3,3");
    assert_placed(scaled, |it| 3.0 * it - 4.0 * DVec3::Y);
    let oriented = triangle(METRES, "", "RotationActive=1 PreRotation=90,0,0 Lcl_Rotation=0,0,90");
    assert_placed(oriented, |it| dvec3(-it.y, -it.z, it.x));
}

#[test]
fn a_geometric_transform_moves_the_mesh_and_not_the_children() {
    let own = "GeometricTranslation=0,0,5 GeometricScaling=2,2,2";
    let text = triangle(METRES, "GeometricTranslation=9,9,9", own);
    assert_placed(text, |it| 2.0 * it + 5.0 * DVec3::Z);
}

#[test]
fn a_mirrored_node_still_faces_out() {
    let turned = "InheritType=1 Lcl_Rotation=0,0,90";
    assert_placed(triangle(METRES, "Lcl_Scaling=-1,1,1", turned), |it| dvec3(it.y, it.x, it.z));
    assert_placed(triangle(METRES, "", "GeometricScaling=1,-1,1"), |it| it.with_y(-it.y));
}

#[test]
fn a_node_may_decline_its_parents_scale() {
    let own = "InheritType=2 Lcl_Translation=1,0,0";
    assert_placed(triangle(METRES, "Lcl_Scaling=2,2,2", own), |it| it + 2.0 * DVec3::X);
    assert_placed(triangle(METRES, "Lcl_Scaling=2,3,4", own), |it| it + 2.0 * DVec3::X);
}

#[test]
fn a_concave_face_keeps_its_notch() {
    let objects = node(1, "") + &geometry(2, "2,0,1,1,0,1,1,0,2,0,0,2,0,0,0,2,0,0", "0,1,2,3,4,-6");
    let triangles = model("a.fbx", file(METRES, &objects, &[(1, 0), (2, 1)])).unwrap().triangles;
    let area: f64 = triangles.chunks(1).map(|triangle| facing(triangle).length()).sum();
    assert_eq!(area, 3.0);
    assert_near(facing(&triangles), [0.0, -3.0, 0.0]);
}

#[test]
fn only_the_finest_level_of_detail_is_read() {
    let group = "NodeAttribute: 5, \"NodeAttribute::\", \"LodGroup\" {\n}\n";
    let nodes = node(1, "") + &node(2, "") + &node(3, "Lcl_Translation=7,0,0");
    let objects = nodes + &geometry(4, "1,0,0,0,2,0,0,0,3", "0,1,-3") + group;
    let links = [(1, 0), (5, 1), (2, 1), (3, 1), (4, 2), (4, 3)];
    assert_placed(file(METRES, &objects, &links), |it| it);
}

#[test]
fn a_bad_index_of_a_normal_does_no_harm() {
    let normals = "LayerElementNormal: 0 {\nMappingInformationType: \"ByPolygonVertex\"\n\
        ReferenceInformationType: \"IndexToDirect\"\nNormals: *3 {\na: 0,1,0\n}\n\
        NormalsIndex: *3 {\na: 0,-1,99\n}\n}\nPolygonVertexIndex:";
    assert_placed(triangle(METRES, "", "").replace("PolygonVertexIndex:", normals), |it| it);
}

#[test]
fn text_may_be_saved_as_windows_saves_it() {
    let text = format!("\u{feff}{}", triangle(METRES, "", "").replace('\n', "\r\n"));
    assert_placed(&text, |it| it);
    assert_placed(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), |it| it);
}

#[test]
fn a_skin_follows_its_bones_through_a_take_even_when_mirrored() {
    let half = 0.5_f64.sqrt();
    let at_rest = [DVec3::X, dvec3(0.0, 2.0, 0.0), dvec3(1.0, 1.0, 0.0)];
    let half_way =
        [DVec3::X, dvec3(-half, 1.0 + half, 0.0), dvec3(0.5 + 0.5 * half, 1.0 + 0.5 * half, 0.0)];
    for sign in [1.0, -1.0] {
        let text = ARM.replace("\"A\",1,1,1", &format!("\"A\",{sign},1,1"));
        let mirror = |corner: DVec3| corner.with_x(sign * corner.x);
        let model = model("a.fbx", &text).unwrap();
        assert_corners(model.triangles[0], at_rest.map(mirror));
        assert_eq!(names(&model), [("Sleeve", "Cloth")]);
        assert_eq!(model.joints, 2);
        assert!(model.is_rig());

        let rig = rig("a.fbx", &text).unwrap();
        let bones: Vec<_> = rig.bones().map(|bone| rig.name(bone)).collect();
        assert_eq!(bones, ["Lower", "Upper"]);
        let world = posed(&rig, 0, 0.5);
        assert_corners(skin(&rig, &world)[0], half_way.map(mirror));
        assert_eq!(rig.skins(&world)[0].material(), Material::Paint([255, 0, 0]));
    }
}

#[test]
fn an_empty_take_is_left_out_and_one_with_no_range_plays_its_keys() {
    for text in [ARM.to_owned(), ARM.replace("LocalSt", "Unknown")] {
        let clips = model("a.fbx", &text).unwrap().clips;
        let listed: Vec<_> = clips.iter().map(|clip| (clip.name.as_str(), clip.duration)).collect();
        assert_eq!(listed, [("Bend", 1.0)]);
        let rig = rig("a.fbx", &text).unwrap();
        assert_eq!(rig.clip("Bend").unwrap().duration, 1.0);
        let upper = posed(&rig, 0, 1.0)[rig.joint("Upper").unwrap()];
        assert_near(upper.rotation * glam::Vec3::X, DVec3::Y);
    }
}

/// [`ARM`], with a take of three seconds over which its curve cycles and builds up.
pub fn cycling_arm() -> String {
    let cycle = "Post-Extrapolation: {\nType: A\nRepetition: -1\n}\nKeyAttrFlags:";
    ARM.replace("\"\",92372316000", "\"\",184744632000").replace("KeyAttrFlags:", cycle)
}

#[test]
fn a_cycle_goes_on_after_its_last_key() {
    let rig = rig("a.fbx", cycling_arm()).unwrap();
    let upper = posed(&rig, 0, 2.0)[rig.joint("Upper").unwrap()];
    assert_near(upper.rotation * glam::Vec3::X, DVec3::NEG_X);
    let endless = cycling_arm().replace("184744632000", "9000000000000000000");
    assert_refused(crate::rig("a.fbx", endless), "over the limit of 30000000 keys");
}

#[test]
fn bones_with_no_skin_are_a_rig() {
    let text = ARM.replace("C: \"OO\",7,4", "").replace("\"Cluster\"", "\"Other\"");
    let model = model("a.fbx", text).unwrap();
    assert_eq!(model.triangles.len(), 0);
    assert_eq!(model.joints, 2);
}

/// A record of a binary file: its name, its encoded values and its children.
struct Record(&'static str, Vec<Vec<u8>>, Vec<Record>);

impl Record {
    fn write(&self, out: &mut Vec<u8>) {
        let Self(name, values, children) = self;
        let start = out.len();
        let header = [0, values.len() as u32, values.concat().len() as u32];
        out.extend(header.into_iter().flat_map(u32::to_le_bytes));
        out.push(name.len() as u8);
        out.extend(name.bytes().chain(values.concat()));
        children.iter().for_each(|child| child.write(out));
        if !children.is_empty() {
            out.extend([0; 13]);
        }
        let end = out.len() as u32;
        out[start..start + 4].copy_from_slice(&end.to_le_bytes());
    }
}

fn array(kind: u8, count: u32, is_deflated: bool, data: &[u8]) -> Vec<u8> {
    let header = [count, is_deflated.into(), data.len() as u32].map(u32::to_le_bytes);
    [&[kind], header.as_flattened(), data].concat()
}

fn binary_with(vertices: Vec<u8>) -> Vec<u8> {
    let id = |id: i64| [&b"L"[..], &id.to_le_bytes()].concat();
    let text = |it: &str| [&b"S"[..], &(it.len() as u32).to_le_bytes(), it.as_bytes()].concat();
    let indices = array(b'i', 3, false, [0, 1, -3].map(i32::to_le_bytes).as_flattened());
    let arrays = vec![
        Record("Vertices", vec![vertices], vec![]),
        Record("PolygonVertexIndex", vec![indices], vec![]),
    ];
    let objects = vec![
        Record("Model", vec![id(1), text("Floor\0\x01Model"), text("Mesh")], vec![]),
        Record("Geometry", vec![id(2), text("\0\x01Geometry"), text("Mesh")], arrays),
    ];
    let link = |child, parent| Record("C", vec![text("OO"), id(child), id(parent)], vec![]);
    let mut bytes = b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0".to_vec();
    Record("Objects", vec![], objects).write(&mut bytes);
    Record("Connections", vec![], vec![link(1, 0), link(2, 1)]).write(&mut bytes);
    bytes.extend([0; 13]);
    bytes
}

/// [`TRIANGLE`], in centimetres as FBX has it by default.
pub fn binary() -> Vec<u8> {
    let numbers = TRIANGLE.iter().flat_map(|corner| (100.0 * corner).to_array());
    binary_with(array(b'd', 9, false, &numbers.flat_map(f64::to_le_bytes).collect::<Vec<_>>()))
}

#[test]
fn a_binary_file_is_read_and_no_cut_of_it_is() {
    let whole = binary();
    assert_placed(&whole, |it| it);
    for length in 0..whole.len() - 13 {
        assert_refused(model("a.fbx", &whole[..length]), "not a valid FBX file");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let good = triangle(METRES, "", "");
    for (text, cause) in [
        (good.replace("0,1,-3", "0,7,-3"), "it is damaged"),
        (good.replace("1,0,0,0,2", "1,0,0,0,1e999"), "`Node2`: a vertex is not a finite number"),
        (good[..good.find("Connections").unwrap()].to_owned(), "not a valid FBX file"),
        ("version https://git-lfs.github.com/spec/v1\n".to_owned(), "not a valid FBX file"),
    ] {
        assert_refused(model("a.fbx", &text), cause);
        assert_refused(rig("a.fbx", &text), cause);
    }
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_model() {
    let copies = |count: usize, faces: usize| {
        let mut objects = geometry(1, "1,0,0,0,2,0,0,0,3", &vec!["0,1,-3"; faces].join(","));
        let mut links = Vec::new();
        for id in 2..count + 2 {
            objects += &node(id, "");
            links.extend([(id, 0), (1, id)]);
        }
        file(METRES, &objects, &links)
    };
    assert_refused(model("a.fbx", copies(2001, 10_000)), "over 20000000 triangles");
    assert_refused(rig("a.fbx", copies(101, 10_000)), "over 1000000 triangles");
    assert_refused(rig("a.fbx", copies(4001, 1)), "over 4000 nodes");

    let face = "0,1,2,".repeat(4000) + "-1";
    let objects = node(1, "") + &geometry(2, "1,0,0,0,2,0,0,0,3", &face);
    assert_refused(model("a.fbx", file(METRES, &objects, &[(1, 0), (2, 1)])), "12001 corners");

    let nodes: String = (1..=4002).map(|id| node(id, "")).collect();
    let chain: Vec<_> = (1..=4002).map(|id| (id, id - 1)).collect();
    assert_refused(model("a.fbx", file(METRES, &nodes, &chain)), "4000 deep");

    let bomb = binary_with(array(b'd', 300_000_000, true, &[0x78; 64]));
    assert_refused(model("a.fbx", bomb), "over the limit on memory");
}
