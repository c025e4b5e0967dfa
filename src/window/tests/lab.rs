//! The lab's pages.

use eframe::egui::{Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;
use quarterstep_sim::{Document, Take};

use super::Window;
use crate::model::Command;

impl Window {
    pub(super) fn finish_job(&mut self) {
        while self.0.state().lab.is_busy() {
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.0.step();
        }
        self.settle();
    }

    fn retype(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, label).focus();
        self.press(Modifiers::COMMAND, Key::A);
        self.0.get_by_role_and_label(Role::TextInput, label).type_text(text);
        self.settle();
    }

    pub(super) fn ghost_names(&self) -> Vec<&str> {
        self.session().ghosts.visible().map(|(ghost, _)| ghost.variant.name.as_str()).collect()
    }

    pub(super) fn open_lab(&mut self, page: &str) {
        self.click("Lab");
        self.click(page);
    }
}

#[test]
fn a_pinned_take_stays_as_a_ghost_while_a_slider_moves_on() {
    let mut window = Window::open(crate::samples::WELCOME, Some(200));
    let pinned = window.session().take().hash();
    window.press(Modifiers::NONE, Key::P);
    assert!(window.ghost_names().is_empty());
    window.click_at(window.on_slider("Walk speed", 0.4));
    let (ghost, take) = window.session().ghosts.visible().next().unwrap();
    assert!(take.hash() == pinned && window.session().take().hash() != pinned);
    assert_eq!((ghost.differences.len(), ghost.differences[0].key.as_str()), (1, "walk.speed"));
    assert_eq!(ghost.figure.as_ref().unwrap().explanation.subject, take.explain(200).subject);

    let parting = window.session().take().compare(take).paths_part.unwrap();
    window.0.get_by_label_contains("Paths part at tick").click();
    window.settle();
    assert_eq!(window.session().tick(), parting);

    window.click("Store Baseline");
    let reopened = Document::from_text("saved", window.session().document.text()).unwrap();
    let stored = reopened.scene().varied(&reopened.scene().variants()[0]).unwrap();
    assert_eq!(
        (Take::simulate(&stored).unwrap().hash(), window.ghost_names()),
        (pinned, vec!["Baseline"])
    );
}

#[test]
fn one_click_compares_every_choice_and_another_uses_one() {
    let mut window = Window::open("magboots_corner", Some(450));
    window.click("Compare every estimator");
    assert_eq!(window.ghost_names(), ["hip_world", "feet_shell", "enclosed"]);
    window.0.get_by_label("Use enclosed").scroll_to_me();
    window.0.run_steps(9);
    window.click("Use enclosed");
    assert_eq!(window.ghost_names(), ["hip_local", "hip_world", "feet_shell"]);
    assert!(window.0.query_by_label("No findings").is_some());
}

#[test]
fn the_next_finding_lands_on_its_tick_with_the_guilty_step_and_goes_round() {
    let mut window = Window::open("rotation_sweep_gap", Some(0));
    let ticks: Vec<_> =
        window.session().take().findings().iter().map(|finding| finding.tick).collect();
    for (index, tick) in ticks.iter().enumerate().chain([(0, &ticks[0])]) {
        window.press(Modifiers::NONE, Key::J);
        assert_eq!(
            (window.session().current_finding(), window.session().tick()),
            (Some(index), *tick)
        );
    }
    assert_eq!(window.step_label(), Some("Dense reference"));
    window.press(Modifiers::SHIFT, Key::J);
    assert_eq!(window.session().current_finding(), Some(ticks.len() - 1));
}

#[test]
fn a_search_result_is_kept_as_a_named_range() {
    let mut window = Window::open("modes", Some(0));
    window.click("No findings");
    window.retype("Condition", "mode == blowtorch");
    window.click("Keep");
    let bookmark = window.session().scene().bookmarks().last().unwrap();
    assert_eq!(
        (bookmark.title.as_str(), bookmark.at, bookmark.to),
        ("mode == blowtorch", 2.1167, Some(5.7))
    );
}

#[test]
fn clicking_a_cell_opens_its_take_and_the_checks_follow() {
    let mut window = Window::open("magnet_gap", Some(0));
    assert!(window.0.query_by_label("Checks: 1 of 1 fail").is_some());
    window.open_lab("Sweep");
    window.click("Run the sweep");
    window.finish_job();
    // The seventh of fifteen cells from 20 to 90.
    window.click_at(window.0.get_by_label("Sweep cells").rect().lerp_inside(vec2(6.5 / 15.0, 0.5)));
    assert_eq!(window.number("force.strength"), 50.0);
    assert!(window.0.query_by_label("Checks pass").is_some());
}

#[test]
fn a_tuned_result_is_a_ghost_until_it_is_accepted() {
    let mut window = Window::open("magnet_gap", Some(100));
    window.open_lab("Tune");
    window.0.get_by_role_and_label(Role::Button, "Search").click();
    window.settle();
    window.finish_job();
    let tuned = window.session().ghosts.visible().next().unwrap().1.hash();
    assert!(window.ghost_names() == ["Tuned"] && !window.session().verdicts()[0].passed);
    window.click("Accept");
    assert!(window.session().take().hash() == tuned && window.session().verdicts()[0].passed);
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.ghost_names().is_empty() && !window.session().document.is_dirty());
}

#[test]
fn save_as_test_writes_a_passing_scene_and_never_replaces_a_file() {
    let (mut window, folder) = (Window::open("ledge_guard", Some(0)), tempfile::tempdir().unwrap());
    let path = folder.path().join("kept.toml");
    window.run(Command::Search("speed > 1".into()));
    window.click("Checks pass");
    window.retype("Test file", path.to_str().unwrap());
    window.click("Save as test");
    let take = Take::simulate(Document::open(&path).unwrap().scene()).unwrap();
    assert!(
        take.hash() == window.session().take().hash() && take.measure("passed").unwrap() == 1.0
    );
    let claims: Vec<_> = take.check().unwrap().into_iter().map(|verdict| verdict.claim).collect();
    let pinned = window.session().metrics_to_pin().len();
    assert_eq!(claims.len(), window.session().verdicts().len() + 3 + pinned, "{claims:?}");
    assert!(claims.iter().any(|claim| claim.contains("<= seconds(speed > 1) <=")), "{claims:?}");
    window.click("Save as test");
    assert!(window.0.query_by_label_contains("such a file already").is_some());
}

#[test]
fn a_scene_that_demonstrates_a_flaw_says_so_until_it_is_gone() {
    let mut window = Window::open("magboots_corner", Some(0));
    assert!(window.0.query_by_label("Shows a flaw").is_some());
    assert!(window.0.query_by_label("Checks pass").is_none());
    window.run(Command::Edit(quarterstep_sim::Edit::remove("magboots.estimator")));
    window.settle();
    window.click("The flaw is gone");
    assert!(window.0.query_by_label("mean(up_turn_rate) from 8.5 s to 10.2 s").is_some());
}

#[test]
fn a_catch_of_a_hunt_opens_at_its_finding() {
    let mut window = Window::open("magboots_corner", Some(0));
    window.open_lab("Hunt");
    window.click("Start the hunt");
    window.finish_job();
    window.0.get_all_by_label_contains("Oscillation at").next().unwrap().click();
    window.settle();
    let finding = &window.session().take().findings()[window.session().current_finding().unwrap()];
    assert!(finding.kind == "oscillation" && window.session().scene().title().starts_with("Hunt"));
}

#[test]
fn a_games_trace_plays_as_a_ghost_and_a_pack_opens_paused_at_its_tick() {
    let (mut window, folder) =
        (Window::open("ledge_guard", Some(120)), tempfile::tempdir().unwrap());
    let engine = quarterstep_sim::export::Engine::Unreal;
    let trace = window.session().take().export(engine, folder.path()).unwrap().pop().unwrap();
    crate::window::choose::answer(Some(trace));
    window.run(Command::LoadTrace(engine, Default::default()));
    window.settle();
    let (ghost, own) =
        (window.session().ghosts.visible().last().unwrap().0, window.session().take());
    let place = own.channel("pivot").unwrap().vector_at(120).as_vec3();
    assert!(ghost.figure.as_ref().unwrap().explanation.subject.center.distance(place) < 1e-4);

    let (pack, edit) = (folder.path().join("a.qstep"), quarterstep_sim::Edit::set("view.tick", 77));
    window.session().scene().with(edit).unwrap().pack(&pack).unwrap();
    window.drop_file(pack);
    assert_eq!((window.session().tick(), window.session().transport.playing), (77, false));
}
