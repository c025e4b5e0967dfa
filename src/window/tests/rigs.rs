//! From a user's rig to IK.

use std::path::PathBuf;

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use super::Window;
use crate::samples;
use crate::window::choose;

/// A capture of one frame, in centimetres, with two straight legs and a spine.
fn capture(window: &Window) -> PathBuf {
    let joint = |name: &str, offset: &str, inner: &str| {
        format!(
            "JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS 3 Zrotation Xrotation Yrotation\n{inner}}}\n"
        )
    };
    let end = |offset: &str| format!("End Site\n{{\nOFFSET {offset}\n}}\n");
    let leg = |side: &str, x: i32| {
        let foot = joint(&format!("{side}Foot"), "0 -42 0", &end("0 -6 14"));
        joint(
            &format!("{side}Thigh"),
            &format!("{x} -5 0"),
            &joint(&format!("{side}Shin"), "0 -44 0", &foot),
        )
    };
    let text = format!(
        "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n{}{}{}}}\n\
         MOTION\nFrames: 1\nFrame Time: 0.1\n{}\n",
        leg("Left", 10),
        leg("Right", -10),
        joint("Spine", "0 50 0", &end("0 25 0")),
        ["0"; 24].join(" "),
    );
    let path = window.1.path().join("person.bvh");
    std::fs::write(&path, text).unwrap();
    path
}

fn assert_the_left_knee_bends_forward(window: &Window) {
    let take = window.session().take();
    assert_eq!(take.scene().value("setup.limit.0.joint"), "LeftShin");
    assert_eq!(take.scene().value("setup.limit.0.kind"), "hinge");
    assert_eq!(take.findings(), []);
    let at = |name: &str| take.channel(&format!("left_leg.{name}")).unwrap().vector_at(1);
    assert!(at("tip").distance(at("target")) < 0.002);
    assert!(at("knee").z > at("base").midpoint(at("tip")).z + 0.1, "{}", at("knee"));
}

#[test]
fn three_actions_go_from_a_dropped_rig_to_leg_ik_with_a_knee_hinge() {
    let mut window = Window::open(samples::WELCOME, Some(0));
    window.drop_file(capture(&window));
    window.click("Skeleton");
    window.click("Open this rig in Inverse kinematics");
    assert_the_left_knee_bends_forward(&window);
    assert_eq!(window.session().shown().tick, 0);
    assert!(window.session().explanation().marks.iter().any(|mark| mark.layer == "chains"));
}

#[test]
fn a_new_ik_scene_takes_another_rig_and_undo_gives_the_old_one_back() {
    let mut window = Window::new_scene("ik");
    window.click("Start");
    choose::answer(Some(capture(&window)));
    window.click("…");
    assert_the_left_knee_bends_forward(&window);
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.session().document.is_dirty());
}

#[test]
fn a_new_limit_works_at_once_shows_its_own_fields_and_takes_the_next_click() {
    let mut window = Window::new_scene("ik");
    window.menu("Add…", "Chain");
    window.menu("Add…", "Limit");
    assert_eq!(window.session().scene().value("setup.limit.0.joint"), "elbow_r");
    assert!(window.0.query_all_by_label("Range").count() > 0);
    assert_eq!(window.0.query_all_by_label("Swing").count(), 0);

    window.click("Skeleton");
    window.click("chest");
    let scene = window.session().scene();
    assert_eq!(scene.value("setup.limit.0.joint"), "chest");
    assert_eq!(scene.value("setup.chain.0.joints"), &json!(["shoulder_r", "elbow_r", "wrist_r"]));
}
