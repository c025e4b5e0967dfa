use eframe::egui::{Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;
use glam::{Vec3, vec3};
use serde_json::json;

use super::Window;
use crate::samples;
use crate::window::choose;

/// A floor of 12 by 8 m and a wall of 3 m, in centimetres with Z up.
const HALL: &str = "v -600 -400 0\nv 600 -400 0\nv 600 400 0\nv -600 400 0\n\
    v 600 400 300\nv -600 400 300\nf 1 2 3 4\nf 4 3 5 6\n";

impl Window {
    pub(super) fn new_scene(system: &str) -> Self {
        let mut window = Self::open(samples::WELCOME, Some(0));
        window.press(Modifiers::COMMAND, Key::N);
        window
            .0
            .get_by_role_and_label(Role::Button, quarterstep_sim::system(system).unwrap().title)
            .click();
        window.settle();
        window
    }

    pub(super) fn vector(&self, key: &str) -> Vec3 {
        ["x", "y", "z"].map(|axis| self.number(&format!("{key}.{axis}")) as f32).into()
    }

    pub(super) fn drag(&mut self, from: Vec3, to: Vec3) {
        let (from, to) = (self.on_screen(from), self.on_screen(to));
        self.button(from, true);
        self.move_to(from.lerp(to, 0.5));
        self.button(to, false);
    }

    /// The length of the gizmo's arms at a point.
    pub(super) fn arm(&self, at: Vec3) -> f32 {
        self.0.state().layout.viewport.arm_length(at).unwrap()
    }
}

#[test]
fn a_case_is_built_saved_and_reopened_with_no_text_editor() {
    let folder = tempfile::tempdir().unwrap();
    let [level, scene] = ["hall.obj", "case.toml"].map(|name| folder.path().join(name));
    std::fs::write(&level, HALL).unwrap();
    let mut window = Window::new_scene("locomotion");

    choose::answer(Some(level));
    window.menu("File", "Import a level");
    window.0.get_by_label("12.0 m wide, 3.0 m high and 8.0 m deep");
    window.click("Import");
    assert_eq!(
        window.session().take().level().bounds(),
        (vec3(-6.0, 0.0, -4.0), vec3(6.0, 3.0, 4.0))
    );

    window.press(Modifiers::SHIFT, Key::F);
    window.click("Start");
    window.click("Place");
    window.click_at(window.on_screen(vec3(-3.0, 0.0, 2.0)));
    assert!(window.vector("setup.position").distance(vec3(-3.0, 0.0, 2.0)) < 0.01);

    window.click("Drive");
    window.0.key_down(Key::W);
    window.0.run_steps(6);
    window.0.key_up(Key::W);
    window.press(Modifiers::NONE, Key::Escape);
    let driven = window.session().take().hash();
    window.click("Parameters");
    let speed = window.0.get_all_by_role_and_label(Role::Slider, "Speed").next().unwrap().rect();
    window.click_at(speed.lerp_inside(vec2(0.2, 0.5)));
    let tuned = window.session().take().hash();
    window.click_at(speed.center());
    assert!(![driven, tuned].contains(&window.session().take().hash()) && driven != tuned);
    window.press(Modifiers::COMMAND, Key::Z);

    choose::answer(Some(scene.clone()));
    window.press(Modifiers::COMMAND, Key::S);
    assert!(std::fs::read_to_string(&scene).unwrap().contains("path = \"hall.obj\""));
    window.click("Magboots: a lap of a room");
    window.click("File");
    window.0.get_by_label_contains("Recent").click();
    window.settle();
    window.click("case.toml");
    assert_eq!(
        (window.session().scene().name(), window.session().take().hash()),
        ("case.toml", tuned)
    );
}

#[test]
fn an_import_follows_its_dialog_and_cancelling_leaves_no_trace() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hall.obj"), HALL).unwrap();
    let mut window = Window::new_scene("locomotion");
    choose::answer(Some(folder.path().join("hall.obj")));
    window.press(Modifiers::COMMAND, Key::I);
    window.click("inches");
    window.click("+Y");
    assert!((window.session().take().level().bounds().1.y - 400.0 * 0.0254).abs() < 1e-4);
    window.click("Cancel");
    let document = &window.session().document;
    assert!(!document.is_dirty() && !document.can_undo() && !document.can_redo());
}

#[test]
fn an_import_offers_the_conventions_and_its_objects_can_be_found_hidden_and_made_solid() {
    let folder = tempfile::tempdir().unwrap();
    let deck = |name, y| {
        format!("o {name}\nv -9 {y} 9\nv 9 {y} 9\nv 9 {y} -9\nv -9 {y} -9\nf -4 -3 -2 -1\n")
    };
    let decks = [deck("floor", 0), deck("nav-navmesh", 1), deck("roof_a", 4), deck("roof_b", 4)];
    std::fs::write(folder.path().join("decks.obj"), decks.concat()).unwrap();
    let mut window = Window::new_scene("locomotion");
    choose::answer(Some(folder.path().join("decks.obj")));
    window.press(Modifiers::COMMAND, Key::I);
    let solid = |window: &Window| window.session().take().level().triangles().len();
    for expected in [8, 6] {
        window.click("Follow engines' naming conventions (1 named)");
        assert_eq!(solid(&window), expected);
    }
    window.click("Import");

    window.click("Scene");
    window.click("Mesh: decks.obj");
    window.click("Collide with nav-navmesh");
    assert_eq!(solid(&window), 8);
    window.type_into(Role::TextInput, "Find", "ROOF");
    window.click("Show All 2");
    let hidden = window.session().scene().value("level.mesh.0.hide").clone();
    assert_eq!(hidden, serde_json::json!(["roof_a", "roof_b"]));
    assert_eq!(window.session().take().level().drawn()[0].triangles.len(), 2);
    window.click("Reset \"Hide\" (2)");
    assert_eq!(window.session().take().level().drawn()[0].triangles.len(), 6);
}

#[test]
fn a_piece_is_picked_moved_turned_scaled_copied_and_deleted() {
    let mut window = Window::open(samples::WELCOME, Some(0));
    window.click("Scene");
    let (center, key) = (vec3(-1.9, 0.5, 1.9), |name: &str| format!("level.box.crate.{name}"));
    window.click_at(window.on_screen(center + vec3(0.5, 0.35, 0.35)));
    assert_eq!(window.session().selection(), Some("level.box.0"));
    window.press(Modifiers::NONE, Key::F);
    window.click("Snap");

    let tip = center + Vec3::Y * window.arm(center);
    window.drag(tip, tip + Vec3::Y * 0.8);
    let center = vec3(-1.9, 1.25, 1.9);
    assert_eq!(window.vector(&key("center")), center);

    window.click("Scale");
    let arm = Vec3::Z * window.arm(center);
    window.drag(center + arm, center + 2.05 * arm);
    assert_eq!(window.vector(&key("size")), vec3(1.0, 1.0, 2.0));

    // Anticlockwise about +X, from 45° to 92°.
    window.click("Turn");
    let [from, to] =
        [45_f32, 92.0].map(|it| vec3(0.0, it.to_radians().cos(), it.to_radians().sin()) * arm.z);
    window.drag(center + from, center + to);
    assert_eq!(window.vector(&key("rotation")), vec3(45.0, 0.0, 0.0));

    window.press(Modifiers::COMMAND, Key::D);
    assert_eq!(window.session().scene().value("level.box.crate2.size"), &json!([1, 1, 2]));
    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.session().scene().field("level.box.crate2").is_err());
    (0..5).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert!(!window.session().document.is_dirty() && !window.session().document.can_undo());
}

#[test]
fn input_keys_are_moved_added_and_deleted_on_the_timeline() {
    let mut window = Window::open(samples::WELCOME, Some(300));
    let (lane, key) =
        (window.0.get_by_label("Input lane").rect(), window.0.get_by_label("Input key 0").rect());
    window.button(key.center(), true);
    window.move_to(lane.lerp_inside(vec2(0.1, 0.5)));
    window.button(lane.lerp_inside(vec2(0.2, 0.5)), false);
    window.settle();
    assert_eq!(window.session().take().input()[1].0, 120);

    window.press(Modifiers::NONE, Key::I);
    window.click("Let go: move");
    let speed = |window: &Window| window.session().take().column("speed").unwrap().at(400);
    assert_eq!((window.session().selection(), speed(&window)), (Some("input.2"), 0.0));
    window.click_at(window.on_slider("Forward", 0.9));
    assert!(speed(&window) > 1.0);
    window.click("Let go: move");
    window.click("Delete");
    assert!(speed(&window) > 1.0);
}

#[test]
fn a_named_preset_brings_its_values_to_another_scene() {
    let mut window = Window::open(samples::WELCOME, Some(0));
    window.click("Presets");
    window.0.get_by_label("2.5 m/s");
    window.0.get_by_role_and_label(Role::TextInput, "Keep").click();
    window.settle();
    window.0.get_by_role_and_label(Role::TextInput, "Keep").type_text("Brisk");
    window.press(Modifiers::NONE, Key::Enter);

    window.click("Hair: over the shoulder");
    window.click("Brisk");
    let changed = window.session().scene().changed_params();
    assert_eq!(changed.iter().map(|(key, _)| &**key).collect::<Vec<_>>(), ["walk.speed"]);
    assert_eq!(window.number("walk.speed"), 2.5);
}

#[test]
fn a_zone_is_added_moved_and_scaled_until_the_actor_reaches_it() {
    let mut window = Window::new_scene("magnets");
    window.menu("Add…", "Zone to reach");
    assert_eq!(window.session().selection(), Some("expect.0"));
    assert!(!window.session().verdicts()[0].passed);

    let start = window.vector("setup.position");
    let beside = start + vec3(1.5, 0.0, 0.0);
    window.click("Place");
    window.click_at(window.on_screen(beside));
    assert!(window.vector("expect.0.reach").distance(beside) < 0.01);
    assert!(!window.session().verdicts()[0].passed);

    window.click("Scale");
    let arm = Vec3::Y * window.arm(beside);
    window.drag(beside + arm, beside + 4.0 * arm);
    assert!((window.number("expect.0.within") - 2.0).abs() < 0.05);
    assert!(window.session().verdicts()[0].passed);
}

#[test]
fn a_curves_key_is_added_dragged_and_undone() {
    let mut window = Window::open("magnet_gap", Some(0));
    let before = window.session().take().hash();
    window.run(crate::model::Command::RevealParameter("falloff_shape".into()));
    window.settle();
    window.click("Edit the curve Falloff shape");
    let graph = window.0.get_by_label("Curve").rect().shrink(9.0);
    window.button(graph.lerp_inside(vec2(0.4, 0.4)), true);
    window.move_to(graph.lerp_inside(vec2(0.45, 0.3)));
    window.button(graph.lerp_inside(vec2(0.5, 0.25)), false);
    let key = "force.falloff_shape";
    assert_eq!(window.session().scene().value(key), &json!([[0, 1], [0.5, 1.5], [1, 1]]));
    assert_ne!(window.session().take().hash(), before);

    window.press(Modifiers::NONE, Key::Escape);
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.session().document.is_dirty());
}
