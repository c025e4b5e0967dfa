//! OBJ and BVH, as tools really write them.

use glam::DVec3;

use crate::{assert_near, assert_refused, model, names, posed, rig};

#[test]
fn only_the_first_three_numbers_of_an_obj_vertex_count() {
    let tails = ["", " 0.5", " 0", " 1 0 0", " 1 0 0 1", " 0.5 1 0 0 1", " \\\n 1 0 0"];
    for first in tails {
        for others in tails {
            let text = format!("v 1 2 3{first}\nv 1 0 0{others}\nv 0 0 \\\n1{others}\nf 1 2 3");
            let triangles = model("a.obj", &text).unwrap().triangles;
            assert_eq!(triangles, [[DVec3::new(1.0, 2.0, 3.0), DVec3::X, DVec3::Z]], "{text}");
        }
    }
}

#[test]
fn an_obj_triangle_keeps_its_object_and_its_material() {
    let text = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\n\
        g Wall\nusemtl Old brick # a note\nf 1 2\nf 1 2 \\\n3 4\n\
        o Empty\no Grate_03\ng part\nf 1 2 3\nusemtl Iron#2\nf 1 2 3\nusemtl unused\n";
    let wall = ("Wall", "Old brick");
    let expected = [("", ""), wall, wall, ("Grate_03", "Old brick"), ("Grate_03", "Iron#2")];
    assert_eq!(names(&model("a.obj", text).unwrap()), expected);
}

fn capture(declared: usize, rows: &str) -> String {
    format!(
        "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS 2 Xposition Yposition\n}}\n\
         MOTION\nFrames: {declared}\nFrame Time: 0.5\n{rows}"
    )
}

#[test]
fn a_capture_plays_its_whole_rows_and_warns_of_a_wrong_count() {
    for declared in [0, 2, 4, usize::MAX] {
        let text = capture(declared, "0 1\n\n1 1\r\n2 1\n");
        let warning = format!(
            "its header says `Frames: {declared}`, but it holds 3; all that it holds are played"
        );
        let model = model("a.bvh", &text).unwrap();
        assert_eq!(model.clips[0].duration, 1.0);
        assert_eq!(model.warnings, [warning]);
        let rig = rig("a.bvh", &text).unwrap();
        assert_eq!(rig.warnings(), model.warnings);
        assert_near(posed(&rig, 0, 1.0)[1].position, [2.0, 1.0, 0.0]);
    }
}

#[test]
fn a_capture_with_the_right_count_may_wrap_its_rows() {
    let model = model("a.bvh", capture(3, "0 1 1\n1 2 1")).unwrap();
    assert_eq!(model.clips[0].duration, 1.0);
    assert_eq!(model.warnings, [""; 0]);
}

#[test]
fn a_capture_whose_rows_are_not_frames_names_the_first_such_row() {
    let needs = "a frame needs 2 numbers, one for each channel, and this row has";
    assert_refused(model("a.bvh", capture(3, "0 1\n1 1\n2")), &format!(":12: {needs} 1"));
    assert_refused(model("a.bvh", capture(2, "0 1 0 0\n1 1 0 0")), &format!(":10: {needs} 4"));
    assert_refused(model("a.bvh", capture(0, "")), "ends before its first frame");
}
