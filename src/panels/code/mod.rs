//! The code pane: a mechanic's source, to read beside its steps and to edit.

mod editor;
mod problem;

use std::path::Path;

use eframe::egui::{self, Panel, Ui};
use quarterstep_sim::code::Kind;
use quarterstep_sim::explain::Tone;

use crate::model::{CodeAction, Command, Session};
use crate::theme;
use editor::Editor;
use problem::Problem;

#[derive(Default)]
pub struct CodePane {
    pub is_open: bool,
    editor: Editor,
}

/// How "Debug this tick" stands.
#[derive(Clone, Debug, PartialEq)]
pub enum DebugNews {
    Starting,
    Waiting {
        process: u32,
        tick: usize,
    },
    /// How it ended, in a sentence.
    Ended(String),
}

fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl CodePane {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        debug: Option<&DebugNews>,
        commands: &mut Vec<Command>,
    ) {
        let mut actions = Vec::new();
        ui.horizontal(|ui| header_ui(ui, session, debug, &mut actions));
        if let Some(news) = debug {
            debug_ui(ui, news, &mut actions);
        }
        if let Some(file) = &session.coding.conflict {
            conflict_ui(ui, file, &mut actions);
        }
        let problem = Problem::of(session);
        if let Some(problem) = &problem {
            let panel = Panel::bottom("problem").resizable(false).frame(egui::Frame::NONE);
            panel.show(ui, |ui| problem.ui(ui, session, commands));
        }
        match &session.coding.open {
            Some(open) => self.editor.ui(ui, session, open, problem.as_ref(), commands),
            None => {
                ui.weak("To see this library's source here, and to have it built on every save, give the scene a [build] table.");
            }
        }
        commands.extend(actions.into_iter().map(Command::Code));
    }
}

fn header_ui(
    ui: &mut Ui,
    session: &Session,
    debug: Option<&DebugNews>,
    actions: &mut Vec<CodeAction>,
) {
    let is_library = session.scene().system().guest() == Some(Kind::Library);
    if let Some(open) = &session.coding.open {
        files_ui(ui, session, &open.path, actions);
    }
    if !session.document.typed().is_empty() {
        let (label, help) = if is_library {
            ("Save and build", "A library is built from its saved files (Ctrl+S)")
        } else {
            ("Save", "The take follows what you type. This writes it to the file (Ctrl+S)")
        };
        if ui.button(label).on_hover_text(help).clicked() {
            actions.push(CodeAction::Save);
        }
    }
    if !is_library {
        return;
    }
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let is_idle = matches!(debug, None | Some(DebugNews::Ended(_)));
        let button = ui.add_enabled(is_idle, egui::Button::new("Debug this tick"));
        if button
            .on_hover_text("Waits for your debugger to attach, and then makes just this tick")
            .clicked()
        {
            actions.push(CodeAction::Debug);
        }
        if session.coding.is_reading() {
            ui.colored_label(theme::ink(Tone::Yellow), "Building…");
        } else if session.coding.broken.is_some() && ui.button("Build again").clicked() {
            actions.push(CodeAction::Rebuild);
        }
    });
}

fn files_ui(ui: &mut Ui, session: &Session, open: &Path, actions: &mut Vec<CodeAction>) {
    let title = |file: &Path| {
        let mark = if session.document.typed().contains_key(file) { "*" } else { "" };
        file_name(file) + mark
    };
    let files = session.coding.sources(&session.document);
    if files.len() < 2 {
        ui.strong(title(open)).on_hover_text(open.display().to_string());
        return;
    }
    egui::ComboBox::from_id_salt("source files").selected_text(title(open)).show_ui(ui, |ui| {
        for file in files {
            let row = ui.selectable_label(file == open, title(&file));
            if row.on_hover_text(file.display().to_string()).clicked() {
                actions.push(CodeAction::Open(file));
            }
        }
    });
}

fn debug_ui(ui: &mut Ui, news: &DebugNews, actions: &mut Vec<CodeAction>) {
    ui.horizontal_wrapped(|ui| {
        let mut dismissal = "Stop";
        match news {
            DebugNews::Starting => _ = ui.label("Starting a worker…"),
            DebugNews::Waiting { process, tick } => {
                let words = format!("Attach to process {process}, set a breakpoint and continue. It then makes tick {tick}.");
                ui.colored_label(theme::ink(Tone::Yellow), words);
                let command = format!("gdb -p {process}");
                if ui.button(format!("Copy “{command}”")).clicked() {
                    ui.ctx().copy_text(command);
                }
            }
            DebugNews::Ended(outcome) => {
                ui.label(outcome);
                dismissal = "Dismiss";
            }
        }
        if ui.button(dismissal).clicked() {
            actions.push(CodeAction::StopDebugging);
        }
    });
}

fn conflict_ui(ui: &mut Ui, file: &Path, actions: &mut Vec<CodeAction>) {
    ui.horizontal_wrapped(|ui| {
        let words = format!("{} has changed on disk, and you have edits.", file_name(file));
        ui.colored_label(theme::ink(Tone::Orange), words);
        if ui.button("Use the file").clicked() {
            actions.push(CodeAction::DiscardEdits);
        }
        if ui.button("Keep my edits").clicked() {
            actions.push(CodeAction::KeepEdits);
        }
    });
}
