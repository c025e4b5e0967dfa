use eframe::egui::{self, RichText, Ui};
use quarterstep_sim::explain::Tone;

use super::checks::beside_scene;
use super::progress::task_ui;
use super::{error_ui, hint_ui};
use crate::figures::sentence;
use crate::model::lab::{Lab, LabAction, Page};
use crate::model::{Caught, Command, Session, Source};
use crate::theme;
use crate::widgets::in_words;

pub struct HuntPage {
    runs: usize,
    seconds: f64,
    seed: u64,
    folder: String,
}

impl Default for HuntPage {
    fn default() -> Self {
        Self { runs: 100, seconds: 20.0, seed: 1, folder: String::new() }
    }
}

impl HuntPage {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, lab: &Lab, commands: &mut Vec<Command>) {
        ui.horizontal(|ui| {
            ui.add(egui::DragValue::new(&mut self.runs).range(1..=100_000).suffix(" runs"));
            ui.label("of");
            ui.add(egui::DragValue::new(&mut self.seconds).range(1.0..=600.0).suffix(" s"));
            ui.add(egui::DragValue::new(&mut self.seed).range(1..=9999).prefix("seed "));
        });
        if task_ui(ui, &lab.hunting, Page::Hunt, "Start the hunt", commands) {
            self.folder = beside_scene(session, "_hunt");
            let Self { runs, seconds, seed, .. } = *self;
            commands.push(Command::Lab(LabAction::Hunt { runs, seconds, seed }));
        }
        let catches = match lab.hunting.answer().map(Vec::as_slice) {
            None => {
                return hint_ui(
                    ui,
                    "It plays random input on this level with these parameters, and cuts a short scene for each thing that goes wrong.",
                );
            }
            Some([]) => return hint_ui(ui, "It found nothing."),
            Some(catches) => catches,
        };
        ui.horizontal(|ui| {
            if ui.button(format!("Save all {} in", catches.len())).clicked() {
                commands.push(Command::Lab(LabAction::KeepCatches(self.folder.trim().into())));
            }
            let field = ui.add(
                egui::TextEdit::singleline(&mut self.folder).desired_width(ui.available_width()),
            );
            field.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Hunt folder")
            });
        });
        match &lab.kept_catches {
            Some(Ok(count)) => hint_ui(ui, &format!("Saved {count} scenes.")),
            Some(Err(error)) => error_ui(ui, error),
            None => hint_ui(ui, "Click one to open its scene."),
        }
        for (index, catch) in catches.iter().enumerate() {
            let title = format!(
                "{} at {:.1}, seen {}×",
                in_words(catch.finding.kind),
                catch.place,
                catch.sightings
            );
            let is_open = std::sync::Arc::ptr_eq(&catch.scene, session.scene());
            if ui
                .selectable_label(is_open, RichText::new(title).color(theme::ink(Tone::Red)))
                .clicked()
            {
                commands.push(Command::Open(Source::Catch(Caught(
                    catch.scene.clone(),
                    catch.finding.clone(),
                ))));
            }
            ui.indent(index, |ui| hint_ui(ui, &sentence(&catch.finding.message)));
        }
    }
}
