use std::collections::BTreeMap;
use std::path::PathBuf;

use eframe::egui::{self, RichText, Ui};
use quarterstep_sim::explain::Tone;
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
    /// Whether the test pins a metric, for each whose box has been clicked.
    pins: BTreeMap<String, bool>,
}

/// The checks in a few words, for the top of the window.
pub fn summary(verdicts: &[Verdict]) -> (egui::Color32, String) {
    let count = verdicts.len();
    let failed = verdicts.iter().filter(|verdict| !verdict.passed).count();
    let flaws = verdicts.iter().filter(|verdict| verdict.shows_flaw).count();
    let flaws_shown = verdicts.iter().filter(|it| it.shows_flaw && it.passed).count();
    if count == 0 {
        return (theme::dim_text(), "No checks".to_owned());
    }
    if failed == 0 && flaws > 0 {
        return (theme::ink(Tone::Orange), "Shows a flaw".to_owned());
    }
    if failed == 0 {
        return (theme::ink(Tone::Green), "Checks pass".to_owned());
    }
    if flaws_shown == 0 && failed == flaws {
        return (theme::ink(Tone::Blue), "The flaw is gone".to_owned());
    }
    (theme::ink(Tone::Red), format!("Checks: {failed} of {count} fail"))
}

pub fn verdict_ui(ui: &mut Ui, verdict: &Verdict) {
    let (tone, word) = match (verdict.shows_flaw, verdict.passed) {
        (true, true) => (Tone::Orange, "flaw"),
        (true, false) => (Tone::Blue, "gone"),
        (false, passed) => theme::verdict(passed),
    };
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
        if session.verdicts().iter().any(|verdict| verdict.shows_flaw) {
            hint_ui(ui, "This scene demonstrates a flaw on purpose, and checks that it shows.");
        }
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
        let metrics = self.pins_ui(ui, session, lab);
        let path = self.path.get_or_insert_with(|| beside_scene(session, "_test.toml"));
        let field = ui.add(egui::TextEdit::singleline(path).desired_width(ui.available_width()));
        field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Test file"));
        let is_ready = session.is_current() && !session.is_simulating();
        if ui.add_enabled(is_ready, egui::Button::new("Save as test")).clicked() {
            commands.push(Command::Lab(LabAction::KeepTest(path.trim().into(), metrics)));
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

    /// A box for each metric that the user has been working on. Returns those that are ticked.
    fn pins_ui(&mut self, ui: &mut Ui, session: &Session, lab: &Lab) -> Vec<String> {
        let metrics = worked_on(session, lab);
        if !metrics.is_empty() {
            hint_ui(ui, "It also holds these to within 2% of their present values:");
        }
        // Mending a finding would move them, and the test would then never pass.
        let by_default = session.take().findings().is_empty();
        let mut ticked = Vec::new();
        for metric in metrics {
            let mut is_pinned = self.pins.get(&metric).copied().unwrap_or(by_default);
            if ui.checkbox(&mut is_pinned, spelt_out(session, &metric)).changed() {
                self.pins.insert(metric.clone(), is_pinned);
            }
            if is_pinned {
                ticked.push(metric);
            }
        }
        ticked
    }
}

/// `expect.NAME` as what that entry measures, since its name may claim the opposite of the pin.
fn spelt_out(session: &Session, metric: &str) -> String {
    if !metric.starts_with("expect.") {
        return metric.to_owned();
    }
    let entry = session.scene().written(metric);
    let mut words = entry["metric"].as_str().unwrap_or(metric).to_owned();
    for end in ["from", "to"] {
        if let Some(time) = entry[end].as_f64() {
            words += &format!(" {end} {time} s");
        }
    }
    words
}

/// The lab's last metric, the search, and the scene's own metrics.
fn worked_on(session: &Session, lab: &Lab) -> Vec<String> {
    let mut all = Vec::new();
    // The checks that pass are kept anyway.
    all.extend(lab.last_metric.iter().filter(|metric| metric.trim() != "passed").cloned());
    let search = session.search();
    if search.found.is_ok() && !search.condition.trim().is_empty() {
        all.push(format!("seconds({})", search.condition.trim()));
    }
    all.extend_from_slice(session.metrics_to_pin());
    let mut distinct = Vec::new();
    for metric in all {
        if !distinct.contains(&metric) {
            distinct.push(metric);
        }
    }
    distinct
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
