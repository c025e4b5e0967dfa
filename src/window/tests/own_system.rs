//! The window, with a user's own system in it.

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};

use super::Window;
use crate::model::Command;
use crate::test_systems::Kite;
use crate::window::choose;

impl Window {
    fn is_disabled(&self, button: &str) -> bool {
        self.0.get_by_role_and_label(Role::Button, button).accesskit_node().is_disabled()
    }

    pub(super) fn type_into(&mut self, role: Role, label: &str, text: &str) {
        self.0.get_all_by_role_and_label(role, label).next().unwrap().focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.0.event(eframe::egui::Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }
}

#[test]
fn flat_number_vector_and_text_parameters_each_change_the_take() {
    let mut window = Window::of_own_system("kite", "", 30);
    let position =
        |window: &Window| window.session().take().channel("position").unwrap().vector_at(240);
    window.click_at(window.on_slider("Lift", 0.99));
    assert!((position(&window).y - 9.0).abs() < 0.01, "{}", position(&window));
    window.type_into(Role::SpinButton, "Wind", "-2");
    assert!((position(&window).x + 8.0).abs() < 0.01, "{}", position(&window));
    window.type_into(Role::TextInput, "Word", "soaring");
    window.0.get_by_label("mode: soaring");
}

#[test]
fn a_part_of_a_vector_parameter_can_be_swept() {
    let mut window = Window::of_own_system("kite", "", 30);
    window.open_lab("Sweep");
    window.click("Axis 1");
    window.click("wind.y");
    window.click("Run the sweep");
    window.finish_job();
    let sweep = window.0.state().lab.sweep.as_ref().unwrap();
    assert_eq!(sweep.cells().iter().flatten().count(), 15);
}

#[test]
fn a_gap_reads_as_a_dash_and_is_an_empty_cell() {
    let mut window = Window::of_own_system("kite", "", Kite::HIDDEN.start - 1);
    window.0.get_by_label("height: 1.49");
    window.0.get_by_label("mode: aloft");
    window.click("Next tick");
    window.0.get_by_label("height: –");
    window.0.get_by_label("mode: –");

    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("plots.csv");
    choose::answer(Some(table.clone()));
    window.run(Command::ExportPlots(vec!["height".into(), "mode".into()]));
    for (tick, row) in csv::Reader::from_path(&table).unwrap().records().enumerate() {
        let row = row.unwrap();
        let is_gap = tick == 0 || Kite::HIDDEN.contains(&tick);
        assert_eq!(row[2].is_empty(), is_gap, "{row:?}");
        assert_eq!(row[3].is_empty(), is_gap, "{row:?}");
    }
}

#[test]
fn what_a_system_lacks_is_disabled_with_the_reason() {
    let mut window = Window::of_own_system("kite", "", 30);
    for (button, reason) in
        [("Start from here", "does not save its state"), ("Drive", "has no inputs")]
    {
        assert!(window.is_disabled(button), "{button}");
        assert!(!window.shows(reason), "{reason}");
        window.move_to(window.0.get_by_label(button).rect().center());
        window.until(|it| it.shows(reason));
    }
    assert!(!window.shows("Input lane"));
    window.press(Modifiers::NONE, Key::R);
    assert!(!window.session().is_driving());
}

#[test]
fn driving_from_tick_zero_begins_with_no_channels_and_plots_a_late_one() {
    let mut window = Window::of_own_system("pebble", "", 0);
    assert!(window.shows("This system has no parameters"));
    window.click("Playback speed");
    window.click("0.05×");
    window.click("Drive");
    assert_eq!(window.session().take().channels().len(), 0);
    window.0.run_steps(8);
    assert!(!window.shows("spin"));
    window.0.key_down(Key::W);
    window.0.run_steps(8);
    window.0.get_by_label("spin: 3.00");
    window.0.key_up(Key::W);
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.session().take().channel("spin").is_some());
}

#[test]
fn a_plot_of_a_channel_that_was_never_written_says_so() {
    let window = Window::of_own_system("pebble", "view.plots = ['spin']", 30);
    window.0.get_by_label("This take never wrote \"spin\".");
    window.0.get_by_label("spin: –");
}

#[test]
fn a_ghost_of_another_system_plays_beside_the_take() {
    let variant = "[[variant]]\nname = 'Stone'\nset = ['system=pebble']";
    let mut window = Window::of_own_system("kite", variant, 180);
    assert_eq!(window.ghost_names(), ["Stone"]);
    let figure = window.session().ghosts.all[0].figure.as_ref().unwrap();
    let place = figure.explanation.subject.center.as_dvec3() + figure.take.level().origin();
    assert!(place.distance(glam::dvec3(0.0, 1.0, -3.0)) < 0.001, "{place}");
    window.open_lab("Compare");
    assert!(window.shows("Paths part at tick 1,"));
}

#[test]
fn own_systems_come_first_in_the_new_dialog() {
    let mut window = Window::of_own_system("kite", "", 0);
    window.press(Modifiers::COMMAND, Key::N);
    let top = |title| window.0.get_by_role_and_label(Role::Button, title).rect().top();
    let first_built_in = quarterstep_sim::systems()[0].title;
    assert!(
        top("Sleeper") < top(first_built_in),
        "{} is not above {}",
        top("Sleeper"),
        top(first_built_in)
    );
}
