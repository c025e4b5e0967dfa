//! A Godot game in the window.

use std::fs;

use eframe::egui::Role;
use egui_kittest::kittest::Queryable;

use super::Window;

fn passes(window: &Window) -> bool {
    window.session().verdicts().iter().all(|verdict| verdict.passed)
}

#[test]
#[ignore = "needs Godot, as `godot` on the path or in QUARTERSTEP_GODOT"]
fn a_slider_runs_the_game_again_beside_its_last_take_and_is_written_back_into_it() {
    let folder = tempfile::tempdir().unwrap();
    let example = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/platformer");
    for entry in example.read_dir().unwrap().flatten().filter(|it| it.path().is_file()) {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    crate::cli::install_add_on(folder.path(), &mut Vec::new()).unwrap();
    quarterstep_sim::trust(folder.path());
    let mut window = Window::open(folder.path().join("jump.toml"), Some(60));
    let short = window.session().take().hash();
    assert!(!passes(&window));
    window.0.get_by_label("Play in Godot");

    let slider = window.0.get_all_by_role(Role::Slider).next().unwrap().rect();
    window.click_at(slider.lerp_inside([0.62, 0.5]));
    assert!(passes(&window), "{:?}", window.session().verdicts());
    let (ghost, before) = window.session().ghosts.visible().next().unwrap();
    assert_eq!((&*ghost.variant.name, before.hash()), ("Before", short));

    let player = || fs::read_to_string(folder.path().join("player.tscn")).unwrap();
    let untouched = player();
    window.click("Write to the game…");
    assert_eq!(player(), untouched);
    window.click("Write");
    assert_ne!(player(), untouched);
    window.settle_until(|window| window.session().scene().changed_params().is_empty());
    assert!(passes(&window));
}
