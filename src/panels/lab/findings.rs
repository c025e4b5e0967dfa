use eframe::egui::{self, RichText, Ui};
use quarterstep_sim::Edit;
use quarterstep_sim::explain::Tone;
use serde_json::json;

use super::{caveats_ui, error_ui, hint_ui};
use crate::figures::sentence;
use crate::model::{Command, Session};
use crate::panels::scene_form::part_ui;
use crate::theme;
use crate::widgets::{Icon, command_button, command_icon, heading, icon_button, in_words};

/// More rows than this are reached with the keys.
const MOST_ROWS: usize = 60;

fn span(session: &Session, from: usize, to: usize) -> String {
    let [start, end] = [from, to].map(|tick| session.take().scene().time_of(tick));
    if from == to { format!("{start:.2} s") } else { format!("{start:.2} to {end:.2} s") }
}

pub fn findings_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    list_ui(ui, session, commands);
    egui::CollapsingHeader::new("Thresholds")
        .show_unindented(ui, |ui| part_ui(ui, session.scene(), "detect", commands));
    ui.separator();
    search_ui(ui, session, commands);
    ui.separator();
    bookmarks_ui(ui, session, commands);
    callouts_ui(ui, session, commands);
}

fn list_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let findings = session.take().findings();
    caveats_ui(ui, session.caveats());
    if findings.is_empty() && !session.caveats().is_empty() {
        return hint_ui(ui, "The detectors found nothing wrong in the rest.");
    }
    if findings.is_empty() {
        return hint_ui(ui, "The detectors found nothing wrong in this take.");
    }
    ui.horizontal(|ui| {
        command_icon(ui, Icon::Up, Command::PreviousFinding, commands);
        command_icon(ui, Icon::Down, Command::NextFinding, commands);
        hint_ui(ui, "Each lands on its tick, at the step to blame.");
    });
    let first = session.current_finding().unwrap_or(0).saturating_sub(MOST_ROWS / 2);
    for (index, finding) in findings.iter().enumerate().skip(first).take(MOST_ROWS) {
        let title = format!(
            "{}, {}",
            in_words(finding.kind),
            span(session, finding.tick, finding.last_tick)
        );
        let title = RichText::new(title).color(theme::ink(Tone::Red));
        if ui.selectable_label(session.current_finding() == Some(index), title).clicked() {
            commands.push(Command::GoToFinding(index));
        }
        ui.indent(index, |ui| ui.label(sentence(&finding.message)));
    }
    if findings.len() > MOST_ROWS {
        hint_ui(ui, &format!("{} in all.", findings.len()));
    }
}

fn search_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    heading(ui, "Search the take");
    let mut condition = session.search().condition.clone();
    let edit =
        egui::TextEdit::singleline(&mut condition).hint_text("speed > 20 and mode == zero_g");
    let response = ui.add(edit.desired_width(ui.available_width()));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Condition"));
    if response.changed() {
        commands.push(Command::Search(condition));
    }
    let runs = match &session.search().found {
        _ if session.search().condition.trim().is_empty() => {
            return hint_ui(ui, "Any channel will do. The Plots menu lists them.");
        }
        Err(error) => return error_ui(ui, error),
        Ok(runs) => runs,
    };
    hint_ui(ui, &format!("Ranges where it holds: {}", runs.len()));
    for run in runs.iter().take(MOST_ROWS) {
        ui.horizontal(|ui| {
            let text = RichText::new(span(session, *run.start(), *run.end()))
                .color(theme::ink(Tone::Blue));
            if ui.selectable_label(run.contains(&session.tick()), text).clicked() {
                commands.push(Command::Seek(*run.start()));
            }
            if ui.small_button("Keep").on_hover_text("Make it a named range").clicked() {
                let [at, to] = [run.start(), run.end()].map(|&tick| session.scene().time_of(tick));
                let entry = json!({ "title": session.search().condition, "at": at, "to": to });
                commands.push(Command::Edit(Edit::append("bookmark", [entry])));
            }
        });
    }
}

fn bookmarks_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let (scene, tick) = (session.scene(), session.tick());
    ui.horizontal(|ui| {
        heading(ui, "Bookmarks");
        command_button(ui, Command::AddBookmark, false, "Marks this tick, for a note.", commands);
    });
    for (index, bookmark) in scene.bookmarks().iter().enumerate() {
        let (key, from) = (format!("bookmark.{index}"), scene.tick_at(bookmark.at));
        let to = bookmark.to.map_or(from, |to| scene.tick_at(to));
        let id = ui.scope_id().with(&key);
        let header =
            egui::collapsing_header::CollapsingState::load_with_default_open(ui.ctx(), id, false);
        let is_open = header.is_open();
        let header = header.show_header(ui, |ui| {
            if icon_button(ui, Icon::Remove, &format!("Remove {}", bookmark.title)).clicked() {
                commands.push(Command::Edit(Edit::remove(&key)));
            }
            let text = format!("{}, {}", bookmark.title, span(session, from, to));
            if ui
                .add(egui::Button::selectable((from..=to).contains(&tick), text).truncate())
                .clicked()
            {
                commands.push(Command::Seek(from));
            }
        });
        header.body_unindented(|ui| {
            part_ui(ui, scene, &key, commands);
            let store = ui
                .button("Show it as the viewport does now")
                .on_hover_text("The camera and the layers, for the tour");
            commands.extend(store.clicked().then_some(Command::StoreView(Some(index))));
            if ui.add_enabled(tick > from, egui::Button::new("End it at the playhead")).clicked() {
                commands.push(Command::Edit(Edit::set(&format!("{key}.to"), scene.time_of(tick))));
            }
        });
        if !is_open && !bookmark.note.is_empty() {
            ui.indent(&key, |ui| hint_ui(ui, &bookmark.note));
        }
    }
}

fn callouts_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let scene = session.scene();
    let Some(entries) = scene.value("callout").as_array().filter(|it| !it.is_empty()) else {
        return;
    };
    ui.separator();
    heading(ui, "Callouts");
    for (index, entry) in entries.iter().enumerate() {
        let key = format!("callout.{index}");
        let text = entry["text"].as_str().unwrap_or_default();
        let id = ui.scope_id().with(&key);
        let header =
            egui::collapsing_header::CollapsingState::load_with_default_open(ui.ctx(), id, false);
        let header = header.show_header(ui, |ui| {
            if icon_button(ui, Icon::Remove, &format!("Remove {text}")).clicked() {
                commands.push(Command::Edit(Edit::remove(&key)));
            }
            ui.add(egui::Label::new(text).truncate());
        });
        header.body_unindented(|ui| part_ui(ui, scene, &key, commands));
    }
}
