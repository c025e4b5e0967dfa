use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::samples;
use crate::window::choose;

#[test]
fn one_key_hides_the_panels_and_the_arrows_step_through_bookmarks_with_their_cameras() {
    let mut window = Window::open("ledge_guard", Some(120));
    window.run(crate::model::Command::Edit(quarterstep_sim::Edit::remove("bookmark")));
    window.press(Modifiers::SHIFT, Key::F);
    window.press(Modifiers::NONE, Key::M);
    let stored = window.0.state().layout.viewport.as_stop_view(window.session());
    window.press(Modifiers::NONE, Key::Home);
    window.press(Modifiers::NONE, Key::F);

    window.press(Modifiers::NONE, Key::F5);
    assert!(
        ["Timeline", "Parameters", "File"].iter().all(|it| window.0.query_by_label(it).is_none())
    );
    let before = window.session().take().hash();
    window.click_at(window.on_slider("Overhang", 0.9));
    assert_ne!(window.session().take().hash(), before);

    assert_ne!(window.0.state().layout.viewport.as_stop_view(window.session()), stored);
    window.press(Modifiers::NONE, Key::ArrowRight);
    window.0.get_by_label_contains("1 of 1  ·  Tick 120");
    assert_eq!((window.session().tick(), window.session().transport.playing), (120, false));
    assert_eq!(window.0.state().layout.viewport.as_stop_view(window.session()), stored);
    window.press(Modifiers::NONE, Key::Escape);
    window.0.get_by_label("Timeline");
}

#[test]
fn a_stop_that_is_a_range_plays_round_within_it() {
    let mut window = Window::open(samples::WELCOME, Some(0));
    window.press(Modifiers::NONE, Key::F5);
    window.press(Modifiers::NONE, Key::ArrowLeft);
    let (from, to) = window.session().ticks_of(window.session().stop().unwrap().1);
    let ticks = [(); 200].map(|()| {
        window.0.step();
        window.session().tick()
    });
    assert!(from > 0 && ticks.iter().all(|tick| (from..=to).contains(tick)) && !ticks.is_sorted());
}

#[test]
fn plots_export_with_their_ghosts() {
    let (mut window, folder) =
        (Window::open("magboots_variants", Some(0)), tempfile::tempdir().unwrap());
    choose::answer(Some(folder.path().join("plots")));
    window.menu("Plots", "Export as CSV");
    let mut table = csv::Reader::from_path(folder.path().join("plots.csv")).unwrap();
    let (names, row) =
        (table.headers().unwrap().clone(), table.records().nth(300).unwrap().unwrap());
    let (ghost, take) = window.session().ghosts.visible().next().unwrap();
    let at = names
        .iter()
        .position(|name| name == format!("{} ({})", &names[2], ghost.variant.name))
        .unwrap();
    assert_eq!(row[at].parse::<f32>().unwrap(), take.column(&names[2]).unwrap().at(300) as f32);
    assert!(names.len() < take.columns().count());
}

#[test]
fn a_designers_values_are_saved_and_then_dropped_or_pasted_as_a_ghost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("from Design.toml");
    let mut window = Window::open("magnet_gap", Some(0));
    window.press(Modifiers::NONE, Key::F5);
    window.run(crate::model::Command::Edit(quarterstep_sim::Edit::set("force.strength", 40)));
    window.settle();
    window.click("Send my values");
    window.click("Note");
    window.0.get_by_label("Note").type_text("Now it clears");
    window.settle();
    choose::answer(Some(path.clone()));
    window.click("Save as a file…");
    let theirs = window.session().take().hash();

    let ghost = |window: &Window| window.session().ghosts.visible().next().unwrap().1.hash();
    let mut window = Window::open("magnet_gap", Some(0));
    window.drop_file(path.clone());
    window.0.get_by_label("from Design: Now it clears");
    assert_eq!(ghost(&window), theirs);
    assert!(!window.session().document.is_dirty());

    let mut window = Window::open("magnet_gap", Some(0));
    window.0.event(eframe::egui::Event::Paste(std::fs::read_to_string(path).unwrap()));
    window.settle();
    assert_eq!(ghost(&window), theirs);
}

#[test]
fn the_welcome_tab_opens_each_signature_view() {
    let mut window = Window::open("magnet_gap", Some(0));
    window.click("Welcome");
    for (_, name) in &samples::GALLERY.signatures {
        let sample = samples::all().iter().find(|it| it.name == *name).unwrap().open().unwrap();
        window.0.get_by_role_and_label(eframe::egui::Role::Button, sample.scene().title()).click();
        window.settle();
        assert_eq!(window.session().scene().name(), *name);
    }
}
