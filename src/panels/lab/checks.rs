use std::path::PathBuf;

use eframe::egui::{self, RichText, Ui};
use quarterstep_sim::{Edit, Verdict};
use serde_json::json;

use super::{error_ui, hint_ui};
use crate::figures::figure;
use crate::model::lab::{Lab, LabAction};
use crate::model::{Command, Session};
use crate::panels::scene_form::part_ui;
use crate::theme;
use crate::widgets::{Icon, heading, icon_button};

#[derive(Default)]
pub struct ChecksPage {
    /// Where "Save as test" writes, once the page has been seen.
    path: Option<String>,
}

pub fn verdict_ui(ui: &mut Ui, verdict: &Verdict) {
    let (tone, word) = theme::verdict(verdict.passed);
    ui.label(RichText::new(word.to_uppercase()).color(theme::ink(tone)).strong());
    ui.add(egui::Label::new(verdict.name.as_ref().unwrap_or(&verdict.claim)).truncate());
}

/// Beside the scene, or else in the working folder.
pub fn beside_scene(session: &Session, ending: &str) -> String {
    let path = session.document.path().map_or(PathBuf::from(session.scene().name()), PathBuf::from);
    format!("{}{ending}", path.with_extension("").display())
}

impl ChecksPage {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, lab: &Lab, commands: &mut Vec<Command>) {
        for (index, verdict) in session.verdicts().iter().enumerate() {
            let key = format!("expect.{index}");
            let state = egui::collapsing_header::CollapsingState::load_with_default_open(
                ui.ctx(),
                ui.scope_id().with(&key),
                false,
            );
            let header = state.show_header(ui, |ui| {
                if icon_button(ui, Icon::Remove, &format!("Remove check {}", index + 1)).clicked() {
                    commands.push(Command::Edit(Edit::remove(&key)));
                }
                verdict_ui(ui, verdict);
            });
            header.body_unindented(|ui| part_ui(ui, session.scene(), &key, commands));
            let known =
                if verdict.known_failure && !verdict.passed { " A known failure." } else { "" };
            ui.indent(&key, |ui| {
                hint_ui(ui, &format!("{}. It is {}.{known}", verdict.claim, figure(verdict.value)))
            });
        }
        add_ui(ui, session, commands);
        ui.separator();
        self.test_ui(ui, session, lab, commands);
    }

    fn test_ui(&mut self, ui: &mut Ui, session: &Session, lab: &Lab, commands: &mut Vec<Command>) {
        heading(ui, "Keep this take as a test");
        hint_ui(
            ui,
            match session.take().findings() {
                [] => {
                    "It will pass for as long as there are no findings, and the take ends where it does now."
                }
                _ => "This take has findings, so the test will fail until they are gone.",
            },
        );
        let path = self.path.get_or_insert_with(|| beside_scene(session, "_test.toml"));
        let field = ui.add(egui::TextEdit::singleline(path).desired_width(ui.available_width()));
        field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Test file"));
        let is_ready = session.is_current() && !session.is_simulating();
        if ui.add_enabled(is_ready, egui::Button::new("Save as test")).clicked() {
            commands.push(Command::Lab(LabAction::KeepTest(path.trim().into())));
        }
        match &lab.kept_test {
            Some(Ok(path)) => {
                hint_ui(ui, "Saved. Run it with:");
                ui.add(
                    egui::Label::new(
                        RichText::new(format!("quarterstep check {}", path.display())).monospace(),
                    )
                    .selectable(true),
                );
            }
            Some(Err(error)) => error_ui(ui, error),
            None => {}
        }
    }
}

fn add_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let (take, mut entry) = (session.take(), None);
    ui.menu_button("Add a check…", |ui| {
        if ui.button("No findings").clicked() {
            entry = Some(json!({ "metric": "count(findings)", "max": 0 }));
        }
        let trail = take.channel(take.scene().system().trail).filter(|it| it.has_value(session.tick()));
        let reach = ui.add_enabled(trail.is_some(), egui::Button::new("Reach this place by this time"));
        if reach.on_disabled_hover_text("The actor has no position on this tick.").clicked() {
            let place = trail.map(|it| (it.vector_at(session.tick()) * 100.0).round() / 100.0 + 0.0);
            entry = Some(json!({ "reach": place, "within": 0.5, "to": take.scene().time_of(session.tick()) }));
        }
        for metric in take.telling_metrics().into_iter().filter(|metric| metric.starts_with('m')) {
            let bound = take.measure(&metric).ok().and_then(|it| figure(it + 0.05 * it.abs()).parse::<f64>().ok());
            if let Some(bound) = bound.filter(|bound| ui.button(format!("{metric} <= {bound}")).clicked()) {
                entry = Some(json!({ "metric": metric, "max": bound }));
            }
        }
    });
    commands.extend(entry.map(|entry| Command::Edit(Edit::append("expect", [entry]))));
}
