use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::samples;
use crate::window::choose;

#[test]
fn one_key_hides_the_panels_and_the_arrows_step_through_bookmarks_with_their_cameras() {
    let mut window = Window::open("ledge_guard", Some(120));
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
