//! Dragging the trail.

use eframe::egui::{Key, Modifiers, Pos2};
use glam::DVec3;
use quarterstep_sim::lab::Spot;
use quarterstep_sim::{Edit, Take};

use super::Window;

impl Window {
    fn place_on_screen(&self, place: DVec3) -> Pos2 {
        self.on_screen((place - self.session().take().level().origin()).as_vec3())
    }

    fn drag_trail(&mut self, spot: Spot, to: DVec3) {
        let from = self.place_on_screen(spot.place_in(self.session().take()).unwrap());
        let to = self.place_on_screen(to);
        self.button(from, true);
        for step in 1..=4 {
            self.move_to(from.lerp(to, 0.25 * step as f32));
        }
        assert!(self.session().pulling.is_some());
        self.button(to, false);
        self.settle_until(|window| window.session().pulling.is_none());
    }
}

#[test]
fn a_landing_is_dragged_over_the_gap_in_one_undo_step_and_the_camera_stays() {
    let mut window = Window::open("magnet_gap", Some(0));
    let text = window.session().document.text().to_owned();
    let goal = DVec3::new(0.0, 0.0, -14.0);
    let on_screen = window.place_on_screen(goal);
    window.drag_trail(Spot::Landing(0), goal);

    let landing = Spot::Landing(0).place_in(window.session().take()).unwrap();
    assert!(landing.distance(goal) < 0.05, "{landing}");
    assert!(window.session().verdicts()[0].passed);
    assert_eq!(window.place_on_screen(goal), on_screen);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.session().document.text(), text);
}

#[test]
fn a_point_of_a_scripts_trail_goes_where_other_values_take_it() {
    let mut window = Window::open("script_jump", Some(0));
    let scene = window.session().scene().clone();
    let spot = Spot::Tick(scene.tick_at(1.4));
    let higher = Edit::set("height", 1.4 * scene.value("height").as_f64().unwrap());
    let goal = spot.place_in(&Take::simulate(&scene.with(higher).unwrap()).unwrap()).unwrap();
    assert!(goal.distance(spot.place_in(window.session().take()).unwrap()) > 0.2);
    window.drag_trail(spot, goal);
    let place = spot.place_in(window.session().take()).unwrap();
    assert!(place.distance(goal) < 0.05, "{place} is not {goal}");
}

#[test]
fn a_place_that_cannot_be_reached_gives_the_nearest_and_says_how_far_it_is() {
    let mut window = Window::open("magnet_gap", Some(0));
    window.drag_trail(Spot::Landing(0), DVec3::new(0.0, 3.0, -14.0));
    let notice = window.0.state().messages.notice.clone().unwrap().unwrap_err();
    assert!(notice.starts_with("The nearest that it can get is 2."), "{notice}");
    assert!(window.session().document.is_dirty());
}

#[test]
fn a_long_value_leaves_the_panels_as_wide_as_they_were() {
    let mut window = Window::open("magnet_gap", Some(0));
    let before = window.place_on_screen(DVec3::ZERO);
    window.run(crate::model::Command::Edit(Edit::set("force.strength", 133.4567)));
    (0..5).for_each(|_| window.settle());
    assert_eq!(window.place_on_screen(DVec3::ZERO), before);
}

#[test]
fn a_new_scene_gets_a_gap_and_a_driven_jump_is_dragged_over_it() {
    let mut window = Window::new_scene("magnets");
    window.click("Box: floor");
    window.press(Modifiers::COMMAND, Key::D);
    window.run(crate::model::Command::Edit(Edit::set("level.box.1.center.z", -25)));
    window.settle();
    window.click("Drive");
    window.0.key_down(Key::W);
    let feet = |window: &Window, tick| {
        window.session().take().channel("player.position").unwrap().vector_at(tick)
    };
    while feet(&window, window.session().tick()).z > -7.0 {
        window.0.step();
    }
    let jump = window.session().tick();
    window.0.key_down(Key::Space);
    window.0.run_steps(15);
    window.press(Modifiers::NONE, Key::Escape);
    assert!(feet(&window, usize::MAX).y < -10.0);

    window.press(Modifiers::COMMAND, Key::Num3);
    window.press(Modifiers::SHIFT, Key::F);
    window.drag_trail(Spot::Tick(jump + 75), DVec3::new(0.0, 0.5, -17.5));
    let end = feet(&window, usize::MAX);
    assert!(end.y.abs() < 0.05 && end.z < -15.0, "{end}");
}
