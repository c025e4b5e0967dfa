//! Our own file dialog, on a desktop that has none.

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;

use super::{Window, welcome_text};
use crate::samples;

#[test]
fn a_scene_is_saved_and_opened_and_no_file_is_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let taken = folder.path().join("taken.toml");
    std::fs::write(&taken, welcome_text()).unwrap();
    let mut window = Window::open("magnet_gap", Some(0));
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.type_into(Role::TextInput, "Name or path", taken.with_extension("").to_str().unwrap());
    window.0.get_by_label_contains("is there already");
    assert_eq!(std::fs::read_to_string(&taken).unwrap(), welcome_text());
    let own = folder.path().join("own");
    window.type_into(Role::TextInput, "Name or path", own.to_str().unwrap());
    let saved = std::fs::read_to_string(own.with_extension("toml")).unwrap();
    assert_eq!(saved, window.session().document.text());

    window.press(Modifiers::COMMAND, Key::O);
    window.type_into(Role::TextInput, "Name or path", "absent.toml");
    window.0.get_by_label_contains("There is no file");
    window.0.get_by_label_contains("taken.toml").click();
    window.settle();
    window.click("Choose");
    assert_eq!(window.session().scene().name(), "taken.toml");
}

#[test]
fn saving_on_the_way_to_another_scene_goes_on_to_it_and_cancelling_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edited.toml");
    let mut window = Window::open(samples::WELCOME, Some(0));
    window.click_at(window.on_slider("Walk speed", 0.5));
    let text = window.session().document.text().to_owned();
    window.drop_file(concat!(env!("CARGO_MANIFEST_DIR"), "/sample_scenes/magnet_gap.toml").into());
    window.click("Save");
    window.click("Cancel");
    assert_eq!(window.session().document.text(), text);

    window.drop_file(concat!(env!("CARGO_MANIFEST_DIR"), "/sample_scenes/magnet_gap.toml").into());
    window.click("Save");
    window.type_into(Role::TextInput, "Name or path", path.to_str().unwrap());
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
    assert_eq!(window.session().scene().name(), "magnet_gap.toml");
}
