//! Work is never lost: drafts, files that change on disk, and settings.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use super::{Window, welcome_text};
use crate::home::files_in;
use crate::samples;

impl Window {
    /// Runs frames until other threads have made something so.
    pub(super) fn until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
            std::thread::sleep(Duration::from_millis(20));
            self.0.step();
        }
    }

    pub(super) fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }
}

fn scene_file(folder: &Path) -> PathBuf {
    let path = folder.join("mine.toml");
    std::fs::write(&path, welcome_text()).unwrap();
    path
}

fn with_speed(speed: &str) -> String {
    welcome_text().replace("walk.speed = 2.5", &format!("walk.speed = {speed}"))
}

#[test]
fn a_dead_windows_draft_is_offered_and_a_live_ones_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut first) =
        (scene_file(folder.path()), Window::open(folder.path().join("mine.toml"), Some(0)));
    first.click_at(first.on_slider("Walk speed", 0.5));
    first.click("Drive");
    first.0.key_down(Key::A);
    let (home, speed) = (first.1.clone(), first.number("walk.speed"));
    let drafts = || files_in(&home.path().join("drafts"), "json");
    first.until(|_| {
        drafts().iter().any(|it| std::fs::read_to_string(it).unwrap().contains("move = [-1"))
    });
    assert!(!Window::at_home("hair", Some(0), home.clone()).shows("Recover your work?"));

    drop(first);
    let mut second = Window::at_home("hair", Some(0), home.clone());
    second.click("Recover");
    assert_eq!(
        (second.session().document.path(), second.number("walk.speed")),
        (Some(&*path), speed)
    );
    assert!(second.session().document.is_dirty() && drafts().len() == 1);
    second.press(Modifiers::COMMAND, Key::S);
    second.until(|_| drafts().is_empty());
}

#[test]
fn saving_a_recovered_draft_asks_if_its_file_has_changed_since() {
    let folder = tempfile::tempdir().unwrap();
    let path = scene_file(folder.path());
    let mut first = Window::open(&path, Some(0));
    first.click_at(first.on_slider("Walk speed", 0.5));
    let home = first.1.clone();
    first.until(|_| !files_in(&home.path().join("drafts"), "json").is_empty());
    drop(first);

    std::fs::write(&path, with_speed("1.25")).unwrap();
    let mut second = Window::at_home("hair", Some(0), home);
    second.click("Recover");
    second.press(Modifiers::COMMAND, Key::S);
    second.click("Cancel");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), with_speed("1.25"));
    assert!(second.session().document.is_dirty());

    second.press(Modifiers::COMMAND, Key::S);
    second.click("Replace it");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), second.session().document.text());
}

#[test]
fn a_changed_file_reloads_at_the_playhead_unless_it_is_broken_or_there_are_edits() {
    let folder = tempfile::tempdir().unwrap();
    let path = scene_file(folder.path());
    let mut window = Window::open(&path, Some(200));
    std::fs::write(&path, with_speed("3")).unwrap();
    window.until(|it| it.number("walk.speed") == 3.0);
    window.settle();
    assert!(window.session().tick() == 200 && !window.session().document.is_dirty());

    let good = window.session().take().hash();
    std::fs::write(&path, with_speed("fast")).unwrap();
    window.until(|it| it.shows("Not reloaded: "));
    assert_eq!(window.session().take().hash(), good);

    window.click_at(window.on_slider("Walk speed", 0.5));
    let mine = window.number("walk.speed");
    std::fs::write(&path, with_speed("1.25")).unwrap();
    window.until(|it| it.shows("and you have edits"));
    window.press(Modifiers::COMMAND, Key::S);
    window.click("Cancel");
    assert_eq!(
        (window.number("walk.speed"), std::fs::read_to_string(&path).unwrap()),
        (mine, with_speed("1.25"))
    );
    window.click("Reload");
    assert_eq!(window.number("walk.speed"), 1.25);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.number("walk.speed"), mine);
}

#[test]
fn a_changed_mesh_reloads_and_a_broken_one_keeps_the_last_take() {
    let folder = tempfile::tempdir().unwrap();
    let (path, floor) = (folder.path().join("floor.obj"), |size| {
        format!("v -9 0 9\nv {size} 0 9\nv 0 0 -9\nf 1 2 3\n")
    });
    std::fs::write(&path, floor(9)).unwrap();
    let mut window = Window::open(&path, Some(30));
    let width = |window: &Window| window.session().take().level().bounds().1.x;
    std::fs::write(&path, floor(20)).unwrap();
    window.until(|it| width(it) == 20.0);
    std::fs::write(&path, "f 1 2 3\n").unwrap();
    window.until(|it| it.session().failure().is_some());
    assert_eq!((width(&window), window.session().tick()), (20.0, 30));
}

#[test]
fn the_theme_and_the_layout_outlast_the_window() {
    let mut window = Window::open(samples::WELCOME, Some(0));
    let edge = window.0.get_by_label("Viewport").rect().right_center() + vec2(1.0, 0.0);
    window.button(edge, true);
    window.move_to(edge - vec2(40.0, 0.0));
    window.button(edge - vec2(100.0, 0.0), false);
    window.press(Modifiers::NONE, Key::K);
    window.menu("View", "Theme");
    window.click("Light");
    let (view, home) = (window.0.get_by_label("Viewport").rect(), window.1.clone());
    assert!(view.right() < edge.x - 30.0);

    let next = Window::at_home(samples::WELCOME, Some(0), home);
    assert_eq!(next.0.get_by_label("Viewport").rect(), view);
    assert!(!next.0.ctx.global_style().visuals.dark_mode);
}

#[test]
fn a_take_that_stops_leaves_the_window_and_the_document_alive() {
    let folder = tempfile::tempdir().unwrap();
    let huge = r#"{ "asset": { "version": "2.0" }, "nodes": [
        { "children": [1], "scale": [1e30, 1e30, 1e30] }, { "name": "hips", "translation": [1e30, 0, 0] }] }"#;
    let rig = folder.path().join("a.gltf");
    std::fs::write(&rig, huge).unwrap();
    let scene = folder.path().join("a.toml");
    std::fs::write(&scene, "format = 1\nsystem = 'animation'\n").unwrap();
    let mut window = Window::open(scene, None);
    let edit = quarterstep_sim::Edit::set("setup.rig", "a.gltf");
    window.0.state_mut().session.document.apply(edit).unwrap();
    window.settle();
    assert!(window.session().take().stopped_by().is_some() && window.shows("not a finite number"));
    for key in [Key::J, Key::End, Key::ArrowDown, Key::F, Key::Space, Key::R, Key::Escape] {
        window.press(Modifiers::NONE, key);
    }
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(
        window.session().take().findings().is_empty() && window.session().take().ticks() == 600
    );
    assert!(
        window.0.state().layout.viewport.on_screen(glam::Vec3::Y).is_some_and(|it| it.is_finite())
    );
}
