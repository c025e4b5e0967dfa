//! Driving with a gamepad, other keys, and sliders.

use std::cell::RefCell;
use std::rc::Rc;

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::vec2;

use super::Window;
use crate::input::pad::{Button, Pad};
use crate::samples;
use crate::window::gamepad::Device;

#[derive(Clone, Default)]
pub struct FakePad(Rc<RefCell<Option<Pad>>>);

impl Device for FakePad {
    fn read(&mut self) -> Option<Pad> {
        self.0.borrow().clone()
    }
}

impl Window {
    /// Holds the pad so for a few frames, and returns the controls that the take then has.
    fn hold(&mut self, pad: Option<Pad>) -> Vec<f32> {
        self.0.state_mut().gamepad = Box::new(FakePad(Rc::new(RefCell::new(pad))));
        self.0.run_steps(3);
        self.session().take().input().last().unwrap().1.clone()
    }
}

fn pushed(x: f32, y: f32) -> Option<Pad> {
    Some(Pad { sticks: [vec2(x, y), vec2(0.0, 0.0)], ..Pad::default() })
}

#[test]
fn a_pad_is_plugged_in_mid_drive_has_a_dead_zone_and_lets_go_when_unplugged() {
    let mut window = Window::new_scene("magnets");
    window.click("Drive");
    assert_eq!(window.hold(None)[..2], [0.0, 0.0]);
    assert_eq!(window.hold(pushed(0.1, -0.1))[..2], [0.0, 0.0]);
    // Half way from the dead zone's edge at 0.15 to the rim.
    assert_eq!(window.hold(pushed(0.0, 0.575))[..2], [0.0, 0.5]);
    assert_eq!(window.hold(pushed(-0.6, 0.8))[..2], [-0.6, 0.8]);
    assert_eq!(window.hold(None)[..2], [0.0, 0.0]);

    let pressing = |button| Some(Pad { held: vec![button], ..Pad::default() });
    window.hold(pressing(Button::South));
    let height =
        window.session().take().column("player.position.y").unwrap().at(window.session().tick());
    assert!(height > 0.5, "{height}");
    window.hold(pressing(Button::Start));
    assert!(!window.session().is_driving());
    assert!(window.session().scene().entries_by_tick("input").len() >= 4);
}

#[test]
fn a_key_and_a_trigger_are_bound_and_remembered() {
    let mut window = Window::new_scene("magnets");
    window.press(Modifiers::SHIFT, Key::R);
    window.0.get_by_label("No gamepad is plugged in.");
    window.click("Key for more jump");
    window.press(Modifiers::NONE, Key::W);
    window.click("Gamepad for jump");
    window.click("Right trigger");
    window.click("Close");

    let mut window = Window::at_home("magnet_gap", Some(0), window.1.clone());
    window.click("Drive");
    window.0.key_down(Key::W);
    // The key has left the stick for the jump.
    assert_eq!(window.hold(None)[..3], [0.0, 0.0, 1.0]);
    window.0.key_up(Key::W);
    assert_eq!(window.hold(None)[2], 0.0);
    assert_eq!(window.hold(Some(Pad { triggers: [0.0, 0.8], ..Pad::default() }))[2], 1.0);
}

#[test]
fn a_slider_moved_while_driving_changes_the_speed_from_then_on() {
    let mut window = Window::open(samples::WELCOME, Some(0));
    let before = window.number("walk.speed");
    window.click("Drive");
    window.hold(pushed(0.0, 0.4));
    window.click_at(window.on_slider("Walk speed", 0.05));
    assert!(window.session().is_driving());
    window.hold(pushed(0.0, 1.0));
    let tick = window.session().tick();
    let driven = window.session().take().replay(tick);
    window.press(Modifiers::NONE, Key::Escape);

    let changed = window.number("change.0.walk.speed");
    assert_eq!(window.number("walk.speed"), before);
    assert!(changed < 0.6 * before, "{changed}");
    assert_eq!(window.session().take().replay(tick), driven);
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.session().document.is_dirty());
}

#[test]
fn tab_frees_the_pointer_and_the_pad_shows_what_was_held() {
    let mut window = Window::new_scene("magnets");
    assert!(window.0.query_by_label_contains("Input: ").is_none());
    window.click("Drive");
    window.0.key_down(Key::D);
    let strength =
        window.0.get_all_by_role_and_label(eframe::egui::Role::Slider, "Strength").next().unwrap();
    let strength = strength.rect().lerp_inside(eframe::egui::vec2(0.9, 0.5));
    window.click_at(strength);
    window.press(Modifiers::NONE, Key::Tab);
    assert!(window.session().take().scene().entries_by_tick("change").is_empty());
    window.click_at(strength);
    window.0.key_up(Key::D);
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.session().scene().entries_by_tick("change").len(), 1);

    window.run(crate::model::Command::Seek(30));
    window.settle();
    let label = window.session().scene().system().inputs[0].controls[0].label;
    window.0.get_by_label(&format!("Input: {label} 1"));
}
