//! Axis views, the section, hiding, measuring, the second view and the 2D views.

use eframe::egui::{Key, Modifiers, Rect, vec2};
use egui_kittest::kittest::Queryable;
use glam::{Vec3, vec3};
use quarterstep_sim::Edit;
use serde_json::json;

use super::Window;
use crate::model::Command;

/// The new magnets scene, with a roof from 3 to 4 m up, seen from above.
fn roofed() -> Window {
    let mut window = Window::new_scene("magnets");
    let roof = json!({ "name": "roof", "center": [0, 3.5, 0], "size": [20, 1, 20] });
    window.run(Command::Edit(Edit::append("level.box", [roof])));
    window.settle();
    window.press(Modifiers::SHIFT, Key::F);
    window.press(Modifiers::COMMAND, Key::Num7);
    window.0.run_steps(10);
    window
}

impl Window {
    fn place_start(&mut self, at: Vec3) -> Vec3 {
        self.run(Command::Select(Some("setup".into())));
        self.click("Place");
        self.click_at(self.on_screen(at));
        self.vector("setup.position")
    }

    fn rect(&self, label: &str) -> Rect {
        self.0.get_by_label(label).rect()
    }
}

#[test]
fn an_axis_view_has_no_perspective_until_it_is_turned_away() {
    let mut window = roofed();
    let apart = |window: &Window| {
        window.on_screen(vec3(6.0, 0.0, 6.0)).distance(window.on_screen(vec3(6.0, 9.0, 6.0)))
    };
    assert!(apart(&window) < 0.01, "{}", apart(&window));
    window.press(Modifiers::COMMAND, Key::Num5);
    assert!(apart(&window) > 5.0);

    window.press(Modifiers::COMMAND, Key::Num1);
    window.0.run_steps(10);
    window.0.get_by_label("Orthographic");
    let corner = window.rect("Viewport").lerp_inside(vec2(0.5, 0.9));
    window.button(corner, true);
    window.move_to(corner + vec2(30.0, 0.0));
    window.button(corner + vec2(60.0, 0.0), false);
    assert!(window.0.query_by_label("Orthographic").is_none());
}

#[test]
fn a_section_lets_a_start_be_placed_under_a_roof_and_is_stored_in_the_view() {
    let mut window = roofed();
    window.press(Modifiers::SHIFT, Key::C);
    let placed = window.place_start(vec3(-6.0, 0.0, 5.0));
    assert!(placed.distance(vec3(-6.0, 0.0, 5.0)) < 0.01, "{placed}");
    window.menu("View", "Store this view");
    assert!((1.5..3.0).contains(&window.number("view.section")));

    window.press(Modifiers::SHIFT, Key::C);
    assert_eq!(window.place_start(vec3(6.0, 0.0, 5.0)).y, 4.0);
}

#[test]
fn a_hidden_piece_is_clicked_through_and_the_take_is_the_same() {
    let mut window = roofed();
    let hash = window.session().take().hash();
    let pick = |window: &mut Window| {
        window.click_at(window.on_screen(vec3(-6.0, 0.0, 6.0)));
        window.session().selection().map(str::to_owned)
    };
    assert_eq!(pick(&mut window).as_deref(), Some("level.box.1"));
    window.press(Modifiers::NONE, Key::H);
    assert_eq!(pick(&mut window).as_deref(), Some("level.box.0"));
    window.click("Show 1 hidden");
    window.press(Modifiers::SHIFT, Key::H);
    assert_eq!(pick(&mut window).as_deref(), Some("level.box.0"));
    window.press(Modifiers::ALT, Key::H);
    assert_eq!(pick(&mut window).as_deref(), Some("level.box.1"));
    assert_eq!(window.session().take().hash(), hash);
}

#[test]
fn the_ruler_measures_across_a_surface() {
    let mut window = roofed();
    window.press(Modifiers::NONE, Key::U);
    window.click_at(window.on_screen(vec3(-7.0, 4.0, -6.0)));
    window.click_at(window.on_screen(vec3(-4.0, 4.0, -2.0)));
    window.0.get_by_label("5.00 m");
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.0.query_by_label("5.00 m").is_none());
}

#[test]
fn a_second_view_has_a_camera_of_its_own() {
    let mut window = Window::open("magnet_gap", Some(60));
    window.press(Modifiers::SHIFT, Key::V);
    assert!(window.rect("Viewport").right() <= window.rect("Second view").left() + 1.0);
    let in_second =
        |window: &Window| window.0.state().layout.second.as_ref().unwrap().on_screen(Vec3::ZERO);
    let [first, second] = [Some(window.on_screen(Vec3::ZERO)), in_second(&window)];
    window.move_to(window.rect("Second view").center());
    window.press(Modifiers::COMMAND, Key::Num3);
    window.0.run_steps(10);
    assert_eq!(Some(window.on_screen(Vec3::ZERO)), first);
    assert_ne!(in_second(&window), second);
    window.click("Close this view");
    assert!(window.0.query_by_label("Second view").is_none());
}

#[test]
fn a_2d_view_is_moved_resized_maximised_closed_and_opened() {
    let mut window = Window::open("assist_deliberate_crash", Some(100));
    let title = window.session().explanation().diagrams[0].title.clone();
    let drag = |window: &mut Window, from, by| {
        window.button(from, true);
        window.move_to(from + by);
        window.button(from + by, false);
    };
    let start = window.rect("Map");
    let grip = window.rect(&format!("Resize {title}")).center();
    drag(&mut window, grip + vec2(40.0, 6.0), vec2(-120.0, -30.0));
    let moved = window.rect("Map");
    assert!(moved.min.distance(start.min + vec2(-120.0, -30.0)) < 1.0, "{moved}");

    drag(&mut window, grip + vec2(-120.0, -30.0), vec2(-60.0, -40.0));
    let resized = window.rect("Map");
    assert!(resized.width() > moved.width() + 30.0, "{resized}");
    assert!(resized.max.distance(moved.max) < 1.0, "{resized}");

    window.click(&format!("Maximise {title}"));
    assert!(window.rect("Map").width() > resized.width() + 30.0);
    window.click(&format!("Close {title}"));
    assert!(window.0.query_by_label("Map").is_none());
    window.click(&format!("Open {title}"));
    assert_eq!(window.rect("Map"), resized);
}

#[test]
fn a_click_on_a_drones_map_scrolls_the_tree_to_that_direction() {
    let mut window = Window::open("drones_obstacles", Some(70));
    for share in [0.1, 0.5, 0.9] {
        window.click_at(window.rect("Map").lerp_inside(vec2(share, share)));
        let row = window.rect(window.step_label().unwrap());
        assert!(row.top() >= window.rect("Tree").bottom(), "{row}");
        assert!(row.bottom() <= window.rect("Pin").top(), "{row}");
    }
}

#[test]
fn the_lab_leaves_the_scenes_instructions_in_view() {
    let mut window = Window::open("magnet_gap", Some(0));
    window.press(Modifiers::NONE, Key::K);
    let about = window.session().scene().about().split("\n\n").next().unwrap().to_owned();
    assert!(window.rect(&about).bottom() <= 720.0);
}
