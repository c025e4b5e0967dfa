//! The window, with a script or a library that is being edited, and broken.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use quarterstep_sim::code::Language;
use quarterstep_sim::{Document, Edit};

use super::Window;
use crate::model::{CodeAction, Command, Origin, Side};
use crate::panels::code::DebugNews;
use crate::window::choose;

const JUMP: &str = "rise = params.jump_speed";

impl Window {
    /// Makes a mechanic with New, and pauses at the top of its jump. Also returns its source file.
    fn of_new_mechanic(language: Language) -> (Self, PathBuf) {
        let mut window = Self::open("turret_offset", Some(0));
        window.press(Modifiers::COMMAND, Key::N);
        choose::answer(Some(window.1.path().join("hop")));
        window.click(language.title());
        window.run(Command::Seek(90));
        window.settle();
        let source = window.session().coding.open.as_ref().unwrap().path.clone();
        (window, source)
    }

    /// Runs frames until something that another thread or process does has happened.
    #[track_caller]
    fn wait_until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !has_happened(self) {
            assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(5));
            self.0.step();
        }
        _ = self.0.state_mut().session.wait_for_take();
        self.0.run_steps(2);
    }

    /// Does something to the code, and waits until the window has made what it can of it.
    #[track_caller]
    fn reload_after(&mut self, change: impl FnOnce(&mut Self)) {
        let newest = |window: &Self| match &window.session().coding.broken {
            Some(broken) => broken.code.clone(),
            None => window.session().scene().code().clone(),
        };
        let before = newest(self);
        change(self);
        self.wait_until(|window| !newest(window).is_same(&before));
    }

    #[track_caller]
    fn save_elsewhere(&mut self, file: &PathBuf, text: String) {
        self.reload_after(|_| std::fs::write(file, text).unwrap());
    }

    fn peak(&self) -> f64 {
        self.session().take().measure("max(position.y)").unwrap()
    }

    /// The peak of the last version, if that is drawn.
    fn ghosts_peak(&self) -> Option<f64> {
        let mut ghosts = self.session().ghosts.visible();
        let (_, take) = ghosts.find(|(ghost, _)| ghost.origin == Origin::LastVersion)?;
        take.measure("max(position.y)").ok()
    }

    #[track_caller]
    fn assert_says(&self, words: &str) {
        assert!(
            self.0.query_all_by_label_contains(words).next().is_some(),
            "nothing says `{words}`"
        );
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 0.02, "{found} is not {expected}");
}

#[test]
fn a_save_redraws_at_the_same_playhead_with_the_last_version_as_a_ghost() {
    let (mut window, file) = Window::of_new_mechanic(Language::Luau);
    assert_eq!(window.0.state().layout.side(window.session()), Side::Code);
    let text = std::fs::read_to_string(&file).unwrap();
    let higher = text.replace(JUMP, "rise = 1.5 * params.jump_speed");
    window.save_elsewhere(&file, higher.clone());
    assert_eq!(window.session().tick(), 90);
    assert_near(window.peak(), 3.6);
    assert_near(window.ghosts_peak().unwrap(), 1.6);

    // The ghost follows the sliders, so that only the code sets the two apart.
    window.run(Command::Edit(Edit::set("gravity", 40)));
    window.settle();
    assert_near(window.ghosts_peak().unwrap(), 0.8);

    // A debug line shows on the tick in view, at its line, and moves nothing.
    window.save_elsewhere(
        &file,
        higher.replace("state.velocity -= pull", "state.velocity -= pull print('rise', rise > 0)"),
    );
    assert_eq!(window.ghosts_peak(), None);
    let line = text.lines().position(|line| line.contains("state.velocity -= pull")).unwrap() + 1;
    // The first step, the slide, is on the line above, which selecting it brings into view.
    window.press(Modifiers::NONE, Key::ArrowDown);
    window.0.run_steps(10);
    window.click(&format!("Line {line}"));
    assert_eq!(window.step_label(), Some("print"));
    window.assert_says(&format!("hop.luau:{line}"));
}

#[test]
fn the_window_and_the_document_outlive_each_fault_of_a_script() {
    let (mut window, file) = Window::of_new_mechanic(Language::Luau);
    window.run(Command::Edit(Edit::set("run_speed", 4)));
    let text = std::fs::read_to_string(&file).unwrap();
    let line = text.lines().position(|line| line.contains(JUMP)).unwrap() + 1;
    for (fault, title) in [
        ("rise = = 1", "Not loaded"),
        ("error('no')", "stops on tick 67"),
        ("while true do end", "stops on tick 67"),
        ("local function f() return f() + 1 end f()", "stops on tick 67"),
        ("local s = 'x' while true do s ..= s end", "stops on tick 67"),
        ("count = 1", "stops on tick 67"),
    ] {
        window.save_elsewhere(&file, text.replace(JUMP, fault));
        window.assert_says(title);
        window.assert_says(&format!("hop.luau:{line}: "));
        assert_near(window.ghosts_peak().unwrap_or_else(|| window.peak()), 1.6);
    }
    assert_eq!(window.session().take().ticks(), 180, "the last good take stays");
    window.click("Go there");
    assert_eq!((window.session().tick(), window.step_label()), (67, Some("Crash")));
    assert_near(window.ghosts_peak().unwrap(), 1.6);
    window.save_elsewhere(&file, text.clone());
    window.run(Command::Seek(90));

    window.save_elsewhere(&file, text.replace("Context): State", "Context): State error('no')"));
    window.assert_says("It does not start");
    window.reload_after(|_| std::fs::remove_file(&file).unwrap());
    window.assert_says("cannot read the file");

    window.save_elsewhere(&file, text);
    assert_eq!((window.session().tick(), window.number("run_speed")), (90, 4.0));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.number("run_speed"), 5.0);
}

#[test]
fn typing_in_the_pane_plays_at_once_and_saving_keeps_the_files_line_ends() {
    let (mut window, file) = Window::of_new_mechanic(Language::Luau);
    let text = std::fs::read_to_string(&file).unwrap();
    let saved = text.replace('\n', "\r\n");
    window.save_elsewhere(&file, saved.clone());
    window.0.get_by_role(Role::MultilineTextInput).focus();
    window.settle();
    for factor in ["0.5", "1.5"] {
        window.press(Modifiers::COMMAND, Key::A);
        let edited = text.replace(JUMP, &format!("rise = {factor} * params.jump_speed"));
        window.reload_after(|window| window.0.event(Event::Paste(edited)));
    }
    assert_near(window.peak(), 3.6);
    assert_near(window.ghosts_peak().unwrap(), 1.6);
    assert!(window.session().document.is_dirty());
    assert_eq!(std::fs::read_to_string(&file).unwrap(), saved);

    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(
        std::fs::read_to_string(&file).unwrap(),
        saved.replace(JUMP, "rise = 1.5 * params.jump_speed")
    );
    assert!(!window.session().document.is_dirty());
}

#[test]
fn another_editors_save_is_never_lost_to_edits_in_the_pane() {
    let (mut window, file) = Window::of_new_mechanic(Language::Luau);
    let text = std::fs::read_to_string(&file).unwrap();
    window.reload_after(|window| {
        window.run(Command::Code(CodeAction::Type(format!("{text}-- mine"))))
    });
    let theirs = format!("{text}-- theirs, and longer");
    std::fs::write(&file, &theirs).unwrap();
    window.wait_until(|window| window.session().coding.conflict.is_some());
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), theirs);
    window.click("Use the file");
    assert_eq!(window.session().coding.open.as_ref().unwrap().text, Ok(theirs));
    assert!(!window.session().document.is_dirty());
}

#[test]
fn a_renamed_parameter_offers_to_take_its_old_value_out_of_the_scene() {
    let (mut window, file) = Window::of_new_mechanic(Language::Luau);
    window.run(Command::Edit(Edit::set("gravity", 40)));
    window.save_elsewhere(
        &file,
        std::fs::read_to_string(&file).unwrap().replace("gravity", "weight"),
    );
    assert_eq!(window.number("gravity"), 40.0);
    window.click("Remove params.gravity from the scene");
    assert_eq!(window.number("weight"), 20.0);
}

#[test]
#[cfg(unix)]
fn the_window_and_the_document_outlive_each_fault_of_a_library() {
    let (mut window, file) = Window::of_new_mechanic(Language::Cpp);
    window.run(Command::Edit(Edit::set("run_speed", 4)));
    let text = std::fs::read_to_string(&file).unwrap();
    for (fault, title, cause) in [
        ("rise = cheese", "Not loaded", "cheese"),
        ("*(volatile int *)nullptr = 1", "stops on tick 67", "SIGSEGV"),
        ("throw 1", "stops on tick 67", "SIGABRT"),
        ("for (volatile int i = 0; !i;) {}", "stops on tick 67", "it hung"),
    ] {
        window.save_elsewhere(&file, text.replace(JUMP, fault));
        window.assert_says(title);
        window.assert_says(cause);
        assert_near(window.ghosts_peak().unwrap_or_else(|| window.peak()), 1.6);
    }
    window.save_elsewhere(&file, text.replace(JUMP, "rise = 1.5f * params.jump_speed"));
    assert_eq!((window.session().tick(), window.number("run_speed")), (90, 4.0));
    assert_near(window.peak(), 3.6);

    // A worker that waits for a debugger holds nothing else up.
    window.click("Debug this tick");
    window.wait_until(|window| {
        matches!(window.0.state().debugging.news, Some(DebugNews::Waiting { tick: 90, .. }))
    });
    window.assert_says("Attach to process");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.number("run_speed"), 5.0);
    window.click("Stop");
    assert_eq!(window.0.state().debugging.news, None);
}

#[test]
fn it_asks_once_before_anything_native_runs() {
    let home = Arc::new(tempfile::tempdir().unwrap());
    let folder = home.path().join("hop");
    let scene = Document::write_new_mechanic(&folder, Language::C).unwrap().remove(0);
    let mut window = Window::at_home("turret_offset", Some(0), home.clone());
    window.drop_file(scene.clone());
    window.assert_says("hop.c");
    window.click("Cancel");
    assert_eq!(folder.read_dir().unwrap().count(), 3, "something was built");

    window.drop_file(scene.clone());
    window.click("Trust this folder");
    assert_eq!(window.session().scene().system().name, "hop");
    assert!(std::fs::read_to_string(home.path().join("trusted.json")).unwrap().contains("hop"));
    window.drop_file(scene);
    assert!(window.0.state().messages.dialog.is_none());
}

#[test]
fn a_samples_script_can_be_edited_and_is_saved_beside_its_scene() {
    let mut window = Window::open("script_jump", None);
    assert_eq!(window.0.state().layout.side(window.session()), Side::Scenes);
    window.press(Modifiers::NONE, Key::E);
    let text = window.session().coding.open.as_ref().unwrap().text.clone().unwrap();
    let edited = text.replace("default = 1.7", "default = 2.5");
    window.reload_after(|window| window.run(Command::Code(CodeAction::Type(edited.clone()))));
    assert_eq!(window.number("height"), 2.5);
    choose::answer(Some(window.1.path().join("mine.toml")));
    window.click("Save");
    assert_eq!(std::fs::read_to_string(window.1.path().join("jump.luau")).unwrap(), edited);

    let file = window.session().coding.open.as_ref().unwrap().path.clone();
    window.save_elsewhere(&file, text.replace("default = 1.7", "default = 3"));
    assert_eq!(window.number("height"), 3.0);
}
