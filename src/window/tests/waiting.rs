//! The window asks, and never waits: frames go on while a system is blocked.

use eframe::egui::{Key, Modifiers};

use super::Window;
use crate::model::Command;
use crate::test_systems::{ShutGate, Sleeper};
use crate::window::choose;

fn sleeper(gate: u32, tick: usize) -> Window {
    Window::of_own_system("sleeper", &format!("params.gate = {gate}"), tick)
}

impl Window {
    /// Presses a key, and waits for nothing.
    fn tap(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(2);
    }
}

#[test]
fn frames_go_on_while_an_explanation_blocks_and_the_last_one_stays_on_screen() {
    let mut window = sleeper(1, 10);
    let before = window.session().explanation().clone();
    let gate = ShutGate::new(1);
    window.tap(Key::Space);
    let tick = window.session().tick();
    window.0.run_steps(10);
    assert_eq!(window.session().tick(), tick + 60);
    assert_eq!(window.session().shown().tick, 10);
    assert_eq!(window.session().explanation(), &before);

    window.tap(Key::End);
    window.until(|it| it.shows("Waiting for Sleeper to explain tick 240"));
    assert!(window.0.try_run().is_ok(), "a blocked system must not keep the window drawing");

    drop(gate);
    window.until(|it| it.session().shown().tick == 240);
    assert_eq!(window.session().explanation(), &window.session().take().explain(240));
    window.settle();
    assert!(!window.shows("Waiting for"));
}

#[test]
fn steps_that_are_asked_for_meanwhile_are_all_made() {
    let mut window = sleeper(2, 10);
    let gate = ShutGate::new(2);
    // Two steps on each of ticks 10 and 11, and the first of tick 12.
    for _ in 0..5 {
        window.tap(Key::ArrowDown);
    }
    assert_eq!(window.session().shown().tick, 10);
    drop(gate);
    window.settle();
    assert_eq!(window.session().tick(), 12);
    assert_eq!(window.step_label(), Some("Look"));
}

#[test]
fn a_finding_opens_on_its_guilty_step_when_that_arrives_unless_the_user_has_moved_on() {
    let mut window = sleeper(3, 10);
    let gate = ShutGate::new(3);
    window.tap(Key::J);
    assert_eq!(window.session().tick(), Sleeper::FAULT);
    assert_eq!(window.step_label(), None);
    drop(gate);
    window.settle();
    assert_eq!(window.step_label(), Some("Finding"));

    window.press(Modifiers::NONE, Key::Escape);
    window.press(Modifiers::NONE, Key::Home);
    let gate = ShutGate::new(3);
    window.tap(Key::J);
    window.tap(Key::ArrowRight);
    drop(gate);
    window.settle();
    assert_eq!(window.session().shown().tick, Sleeper::FAULT + 1);
    assert_eq!(window.step_label(), None);
}

#[test]
fn selecting_a_step_brings_the_playhead_back_to_the_tick_on_screen() {
    let mut window = sleeper(4, 10);
    let gate = ShutGate::new(4);
    window.tap(Key::End);
    window.run(Command::SelectStep(Some(1)));
    drop(gate);
    window.settle();
    assert_eq!(window.session().shown().tick, 10);
    assert_eq!(window.step_label(), Some("Leap"));
}

#[test]
fn a_drive_and_an_export_begin_on_other_threads() {
    let mut window = sleeper(5, 10);
    let folder = tempfile::tempdir().unwrap();
    let gate = ShutGate::new(5);
    choose::answer(Some(folder.path().into()));
    window.run(Command::Export(quarterstep_sim::export::Engine::Godot, Default::default()));
    window.0.run_steps(2);
    assert!(window.shows("Exporting…"));
    drop(gate);
    window.until(|it| it.shows("Wrote "));
    assert_ne!(folder.path().read_dir().unwrap().count(), 0);

    window.run(Command::ToggleDrive);
    assert!(!window.session().is_driving());
    window.until(|it| it.session().is_driving());
}

#[test]
fn a_command_that_needs_the_whole_take_waits_for_it_without_the_window() {
    let mut window = sleeper(6, 10);
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("plots.csv");
    let gate = ShutGate::new(6);
    window.run(Command::Edit(quarterstep_sim::Edit::set("duration", 5)));
    choose::answer(Some(table.clone()));
    window.run(Command::ExportPlots(vec!["position".into()]));
    window.0.run_steps(3);
    assert!(window.shows("Waiting for the take to finish"));
    assert!(!table.exists());
    drop(gate);
    window.until(|_| table.exists());
    assert_eq!(csv::Reader::from_path(&table).unwrap().records().count(), 301);
}

#[test]
fn an_edit_calls_off_what_was_asked_of_the_take_before_it() {
    let mut window = sleeper(7, 10);
    let edit = |seconds: u32| Command::Edit(quarterstep_sim::Edit::set("duration", seconds));
    window.run(Command::StartFromHere);
    window.run(edit(5));
    window.until(|it| it.shows("changed while the system was being replayed"));
    window.settle();
    assert_eq!(window.session().last_tick(), 300);

    let _gate = ShutGate::new(7);
    window.run(edit(6));
    window.run(Command::ExportPlots(vec!["position".into()]));
    window.run(edit(7));
    window.until(|it| it.shows("changed before its take had finished"));
}
