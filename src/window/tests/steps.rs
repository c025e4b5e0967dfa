//! Looking inside a tick: what changed, the table, pins, and a step over the whole take.

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use quarterstep_sim::Take;
use quarterstep_sim::explain::{Reading, Step};

use super::Window;
use crate::model::Command;

fn casts(take: &Take, tick: usize) -> Vec<Step> {
    let steps = take.explain(tick).steps.into_iter();
    steps.filter(|step| step.label.starts_with("Cast ")).collect()
}

fn weight(step: &Step) -> Option<f64> {
    let Reading::Number(weight, _) = step.values.iter().find(|it| it.0 == "weight")?.1 else {
        return None;
    };
    Some(weight)
}

impl Window {
    fn type_in_field(&mut self, field: egui_kittest::kittest::By, text: &str) {
        self.0.get(field.clone()).click();
        self.settle();
        self.0.get(field).type_text(text);
        self.settle();
    }

    /// The casts that the panel lists, from the top.
    fn listed_casts(&self) -> Vec<String> {
        use egui_kittest::kittest::NodeT;
        let rows =
            self.0.get_all_by_role(Role::Button).filter_map(|it| it.accesskit_node().label());
        rows.filter(|label| label.starts_with("Cast ")).collect()
    }

    fn select_cast_that_counts(&mut self) -> String {
        let steps = &self.session().explanation().steps;
        let index = steps.iter().position(|step| weight(step).is_some_and(|it| it > 0.0)).unwrap();
        let label = steps[index].label.clone();
        self.run(Command::SelectStep(Some(index)));
        self.settle();
        label
    }
}

#[test]
fn one_key_goes_from_a_shake_to_the_casts_that_met_another_face() {
    let mut window = Window::open("magboots_corner", Some(0));
    window.press(Modifiers::NONE, Key::J);
    let session = window.session();
    let [before, now] = [1, 0].map(|ago| casts(session.take(), session.tick() - ago));
    let normal = |cast: &Step| match cast.values.iter().find(|it| it.0 == "normal") {
        Some((_, Reading::Vector(normal))) => normal.round(),
        _ => glam::DVec3::ZERO,
    };
    let flipped = before.iter().zip(&now).filter(|(a, b)| normal(a) != normal(b));
    let flipped: Vec<_> = flipped.map(|(_, cast)| cast.label.clone()).collect();
    assert!(!flipped.is_empty());
    let salient = session.step_changes().unwrap().salient();
    for cast in &flipped {
        assert!(salient.iter().any(|change| change.label == *cast), "{cast}");
    }
    assert!(salient.len() < 10, "{salient:#?}");
    assert!(flipped.contains(&window.listed_casts()[0]));
}

#[test]
fn a_tick_is_set_against_a_ghosts() {
    let mut window = Window::open("magboots_corner", Some(420));
    window.press(Modifiers::NONE, Key::P);
    window.run(Command::Edit(quarterstep_sim::Edit::set("magboots.fan_size", 60)));
    window.settle();
    window.click("What changed");
    window.click("Compare with");
    window.0.get_by_role_and_label(Role::Button, "Baseline").click();
    window.settle();
    let changes = window.session().step_changes().unwrap();
    let gone: Vec<_> =
        changes.all.iter().filter(|it| it.step.is_none()).map(|it| &*it.label).collect();
    assert!(["Cast 61", "Cast 64"].iter().all(|cast| gone.contains(cast)), "{gone:?}");
}

#[test]
fn the_table_sorts_and_filters_by_a_value() {
    let mut window = Window::open("magboots_corner", Some(420));
    let mut counted = casts(window.session().take(), 420);
    counted.retain(|cast| weight(cast).is_some());
    counted.sort_by(|a, b| weight(b).unwrap().total_cmp(&weight(a).unwrap()));
    window.click("Table");
    window.click("Sort by weight");
    assert_eq!(window.listed_casts()[0], counted[counted.len() - 1].label);
    window.click("Sort by weight");
    assert_eq!(window.listed_casts()[..3], [0, 1, 2].map(|row| counted[row].label.clone()));

    let bound = 0.5 * (weight(&counted[1]).unwrap() + weight(&counted[2]).unwrap());
    let is_filter = |node: &egui_kittest::kittest::AccessKitNode| {
        node.placeholder().is_some_and(|it| it.starts_with("Filter"))
    };
    window.type_in_field(
        egui_kittest::kittest::by().predicate(is_filter),
        &format!("weight > {bound}"),
    );
    assert_eq!(window.listed_casts().len(), 2);
    // A row is wider than the panel, so its middle is out of sight.
    window.click_at(
        window.0.get_by_label(&counted[1].label).rect().left_center()
            + eframe::egui::vec2(20.0, 0.0),
    );
    assert_eq!(window.step_label(), Some(&*counted[1].label));
}

#[test]
fn a_step_is_pinned_plotted_and_searched_for_through_the_take() {
    let mut window = Window::open("magboots_corner", Some(420));
    let label = window.select_cast_that_counts();
    let take = window.session().take().clone();
    let cast_at = |tick| casts(&take, tick).into_iter().find(|cast| cast.label == label);

    window.click("Pin");
    window.press(Modifiers::NONE, Key::Home);
    assert_eq!(window.step_label(), None);
    window.run(Command::Seek(420));
    window.settle();
    assert_eq!(window.step_label(), Some(&*label));

    window.click("Plot weight");
    let name = format!("{label}: weight");
    window.settle_until(|window| window.session().channel(&name).is_some());
    let column = window.session().channel(&name).unwrap().columns[0].clone();
    for tick in (0..=take.ticks()).step_by(13) {
        let plotted = column.has_value(tick).then(|| column.at(tick));
        assert_eq!(plotted, cast_at(tick).as_ref().and_then(weight), "{tick}");
    }
    window.0.get_by_label_contains(&format!("{name}: "));

    window.type_in_field(egui_kittest::kittest::by().label("Next tick where"), "missed");
    window.press(Modifiers::NONE, Key::Enter);
    window.settle_until(|window| window.session().tick() != 420);
    let mut ticks = (421..=take.ticks()).chain(0..420);
    let next = ticks.find(|tick| cast_at(*tick).is_some_and(|cast| cast.summary == "missed"));
    assert_eq!(Some(window.session().tick()), next);
}

#[test]
fn a_ghost_plays_without_the_selected_object_until_its_list_changes() {
    let mut window = Window::open("magnet_gap", Some(0));
    window.run(Command::EditScene);
    window.run(Command::Select(Some("setup.magnet.0".into())));
    window.settle();
    window.click("Try without");
    let (_, without) = window.session().ghosts.visible().next().unwrap();
    assert_eq!(without.measure("max(magnet_force)").unwrap(), 0.0);
    assert!(window.session().take().measure("max(magnet_force)").unwrap() > 10.0);
    assert!(!window.session().document.is_dirty());
    window.click("Duplicate");
    assert_eq!(window.session().ghosts.all.len(), 0);
}

#[test]
fn the_palette_runs_a_command_and_opens_a_sample_and_the_compass_turns_the_view() {
    let mut window = Window::open("magnet_gap", Some(0));
    let ask = |window: &mut Window, words: &str| {
        window.press(Modifiers::COMMAND, Key::P);
        window.0.event(eframe::egui::Event::Text(words.to_owned()));
        window.settle();
        window.press(Modifiers::NONE, Key::Enter);
    };
    ask(&mut window, "last tick");
    assert_eq!(window.session().tick(), 240);

    // From above, a metre up moves the camera's target nowhere on the screen.
    window.click("Look along y");
    (0..4).for_each(|_| window.settle());
    let [low, high] = [1.0, 2.0].map(|y| window.on_screen(glam::vec3(0.0, y, -9.0)));
    assert!(low.distance(high) < 1.0, "{low:?} {high:?}");

    ask(&mut window, "thin door");
    assert_eq!(window.session().scene().name(), "recorded_vault");
}

#[test]
fn a_right_click_features_a_slider_and_a_step_is_copied_as_text() {
    let mut window = Window::open("magnet_gap", Some(100));
    window.0.get_by_role_and_label(Role::Label, "Falloff").click_secondary();
    window.settle();
    window.click("Show or hide under Try these");
    assert_eq!(window.session().scene().view().featured.last().unwrap(), "force.falloff");

    window.press(Modifiers::NONE, Key::ArrowDown);
    let label = window.step_label().unwrap().to_owned();
    window.0.get_by_label("Copy").click();
    window.0.step();
    let copied = &window.0.output().platform_output.commands;
    let is_it = |it: &_| matches!(it, eframe::egui::OutputCommand::CopyText(text) if text.starts_with(&label));
    assert!(copied.iter().any(is_it), "{copied:?}");
}
