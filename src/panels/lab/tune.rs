use eframe::egui::{self, Ui};
use quarterstep_sim::lab::Tuned;
use quarterstep_sim::{Edit, Scene};
use serde_json::json;

use super::checks::verdict_ui;
use super::hint_ui;
use super::pickers::{key_ui, metric_ui, range_of, span_round, variable_keys};
use super::progress::task_ui;
use crate::figures::{figure, plain, room_in_words};
use crate::model::lab::{Lab, LabAction, Page};
use crate::model::{Command, Session};
use crate::theme;
use crate::widgets::{Icon, heading, icon_button};

#[derive(Default)]
pub struct TunePage {
    minimise: String,
    /// One less than is shown.
    seed: u64,
}

impl TunePage {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, lab: &Lab, commands: &mut Vec<Command>) {
        let scene = session.scene();
        heading(ui, "It may change");
        freedoms_ui(ui, scene, commands);
        ui.add_space(4.0);
        metric_ui(ui, "Minimise", &mut self.minimise, session.take());
        self.others_ui(ui, lab, commands);
        if task_ui(ui, &lab.tuning, Page::Tune, "Search", commands) {
            let metric = self.minimise.trim();
            let minimise = if metric.is_empty() { None } else { Some(metric.to_owned()) };
            commands.push(Command::Lab(LabAction::Tune { minimise, seed: self.seed + 1 }));
        }
        match lab.tuning.answer() {
            Some(tuned) => answer_ui(ui, tuned, scene, commands),
            None => hint_ui(
                ui,
                "It looks for values near the present ones that pass every check, and still do when nudged. A drag of the trail changes these too.",
            ),
        }
    }

    fn others_ui(&mut self, ui: &mut Ui, lab: &Lab, commands: &mut Vec<Command>) {
        for (index, path) in lab.other_scenes.iter().enumerate() {
            ui.horizontal(|ui| {
                if icon_button(ui, Icon::Remove, "Leave this scene out").clicked() {
                    commands.push(Command::Lab(LabAction::LeaveOut(index)));
                }
                ui.label(path.file_name().unwrap_or_default().to_string_lossy());
            });
        }
        ui.horizontal(|ui| {
            if ui.button("Also pass another scene…").clicked() {
                commands.push(Command::PickScenesToPass);
            }
            let mut seed = self.seed + 1;
            ui.add(egui::DragValue::new(&mut seed).range(1..=9999).prefix("seed "));
            self.seed = seed.max(1) - 1;
        });
    }
}

/// They are kept in the scene, so that the command line has them too.
fn freedoms_ui(ui: &mut Ui, scene: &Scene, commands: &mut Vec<Command>) {
    for (index, freedom) in scene.freedoms().iter().enumerate() {
        let Some(range) = range_of(scene, &freedom.key) else { continue };
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
            if icon_button(ui, Icon::Remove, &format!("Leave {} alone", freedom.key)).clicked() {
                commands.push(Command::Edit(Edit::remove(&format!("tune.{index}"))));
            }
            for (name, mut end) in [("max", freedom.max), ("min", freedom.min)] {
                let drag = egui::DragValue::new(&mut end)
                    .range(range.min..=range.max)
                    .speed((freedom.max - freedom.min) / 100.0);
                if ui.add_sized([50.0, 18.0], drag.update_while_editing(false)).changed() {
                    let key = format!("tune.{index}.{name}");
                    commands.push(Command::Adjust(
                        key.clone(),
                        Edit::set(&key, (end * 1e4).round() / 1e4),
                    ));
                }
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Min), |ui| {
                ui.add(egui::Label::new(&freedom.key).truncate())
            });
        });
    }
    let is_free = |key: &String| {
        range_of(scene, key).is_some() && scene.freedoms().iter().all(|it| it.key != *key)
    };
    let keys = || variable_keys(scene).into_iter().filter(is_free).collect();
    if let Some(key) = key_ui(ui, "Add a value", "Add a value…", 180.0, keys) {
        let ends = range_of(scene, &key).map(|range| span_round(scene, &key, range));
        let entry = ends.map(|[min, max]| json!({ "key": key, "min": min, "max": max }));
        commands.push(Command::Edit(Edit::append("tune", entry)));
    }
}

fn answer_ui(ui: &mut Ui, tuned: &Tuned, scene: &Scene, commands: &mut Vec<Command>) {
    let color = theme::ink(theme::verdict(tuned.passed).0);
    if !tuned.passed {
        ui.colored_label(color, "Nothing passes. The closest plays as a ghost.");
    } else if tuned.verdicts.iter().all(Vec::is_empty) {
        ui.label("There are no checks to pass. These values play as a ghost.");
    } else {
        ui.colored_label(color, "These values pass. They play as a ghost.");
    }
    let mut is_new = false;
    for (index, (key, value)) in tuned.values.iter().enumerate() {
        let now = scene.value(key).as_f64();
        is_new |= now != value.as_f64();
        let was = now
            .filter(|_| now != value.as_f64())
            .map_or("as it is".to_owned(), |now| format!("now {}", figure(now)));
        ui.label(format!("{key} = {}  ({was})", plain(value)));
        if let Some(room) = tuned.room.get(index) {
            ui.indent(key, |ui| hint_ui(ui, &format!("It {}.", room_in_words(*room))));
        }
    }
    for verdict in tuned.verdicts.iter().flatten() {
        ui.horizontal(|ui| verdict_ui(ui, verdict));
    }
    if ui
        .add_enabled(is_new, egui::Button::new("Accept"))
        .on_hover_text("Make them the scene's own")
        .clicked()
    {
        commands.extend([Command::Edit(tuned.edit()), Command::TryOut(Vec::new())]);
    }
}
