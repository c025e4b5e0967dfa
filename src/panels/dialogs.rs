use std::path::{Path, PathBuf};

use eframe::egui::{self, Ui};
use quarterstep_sim::Error;
use quarterstep_sim::code::{Kind, Language, TrustRequest};
use quarterstep_sim::game::Change;

use super::film::FilmForm;
use super::palette::Palette;
use super::scenes::{SceneBrowser, own_systems_first};
use super::shortcuts::shortcuts_ui;
use crate::home::Settings;
use crate::model::{Command, Session, Source};
use crate::widgets::modal;

pub enum Dialog {
    Error(&'static str, Error),
    /// Holds the command that would leave the document.
    Unsaved(Command),
    /// Saving would replace what someone else has written.
    Overwrite,
    /// Holds the name of a scene whose draft was left behind.
    Recover(String),
    /// Holds what a scene would run, and the scene.
    Trust(TrustRequest, PathBuf),
    /// Holds the values that would be written into a game.
    WriteBack(Vec<Change>),
    New,
    Gallery,
    Film(FilmForm),
    Help,
    Palette(Palette),
}

#[derive(Clone, PartialEq)]
pub enum Answer {
    Close,
    Yes,
    Discard,
    Do(Command),
}

pub fn dialog_ui(
    ctx: &egui::Context,
    dialog: &mut Dialog,
    session: &Session,
    settings: &Settings,
    browser: &mut SceneBrowser,
) -> Option<Answer> {
    let modal = modal(ctx).show(ctx, |ui| {
        ui.set_max_width(if matches!(dialog, Dialog::Help) { 760.0 } else { 460.0 });
        let (name, cancel, mut chosen) = (session.scene().name(), ("Cancel", Answer::Close), None);
        let buttons = match dialog {
            Dialog::Error(title, error) => {
                ui.heading(*title);
                let message = egui::Label::new(error.to_string()).selectable(true);
                // A compiler may have much to say.
                egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| ui.add(message));
                vec![("Close", Answer::Close)]
            }
            Dialog::Unsaved(_) => {
                ui.heading("Save your changes?");
                ui.label(format!("{name} has changes that are not saved."));
                vec![("Save", Answer::Yes), ("Discard", Answer::Discard), cancel]
            }
            Dialog::Overwrite => {
                ui.heading("Replace the newer file?");
                ui.label(format!("{name} has changed on disk since you opened it."));
                vec![("Replace it", Answer::Yes), ("Save as…", Answer::Do(Command::SaveAs)), cancel]
            }
            Dialog::Recover(name) => {
                ui.heading("Recover your work?");
                ui.label(format!(
                    "{name} had changes that were not saved when Quarterstep stopped."
                ));
                vec![
                    ("Recover", Answer::Yes),
                    ("Discard", Answer::Discard),
                    ("Later", Answer::Close),
                ]
            }
            Dialog::Trust(request, _) => {
                trust_ui(ui, request);
                vec![("Trust this folder", Answer::Yes), cancel]
            }
            Dialog::WriteBack(changes) => {
                write_back_ui(ui, changes);
                vec![("Write", Answer::Yes), cancel]
            }
            Dialog::New => {
                ui.set_width(260.0);
                ui.heading("A new mechanic in");
                chosen = languages_ui(ui);
                ui.add_space(8.0);
                ui.heading("A new scene of");
                chosen = systems_ui(ui).or(chosen);
                vec![cancel]
            }
            Dialog::Gallery => {
                ui.heading("Samples");
                chosen = browser.gallery_ui(ui);
                vec![("Close", Answer::Close)]
            }
            Dialog::Film(form) => {
                ui.heading("Render");
                form.ui(ui, session);
                vec![("Render…", Answer::Do(Command::Film(form.order.clone()))), cancel]
            }
            Dialog::Palette(palette) => {
                chosen = palette.ui(ui, session, browser);
                Vec::new()
            }
            Dialog::Help => {
                ui.heading("Shortcuts");
                shortcuts_ui(ui, session, &settings.bindings);
                vec![("Close", Answer::Close)]
            }
        };
        ui.add_space(8.0);
        let row =
            |ui: &mut Ui| buttons.into_iter().filter(|(name, _)| ui.button(*name).clicked()).last();
        ui.horizontal(row).inner.map(|(_, answer)| answer).or(chosen.map(Answer::Do))
    });
    let dismissed = modal.should_close().then_some(Answer::Close);
    modal.inner.or(dismissed)
}

fn write_back_ui(ui: &mut Ui, changes: &[Change]) {
    ui.heading("Write these values into the game?");
    egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for Change { key, old, new, file } in changes {
            ui.add_space(4.0);
            ui.label(format!("{key}: from {old} to {new}"));
            match file {
                Ok(file) => {
                    ui.weak(format!("in {}", file.file_name().unwrap_or_default().display()))
                }
                Err(cause) => ui
                    .colored_label(ui.visuals().error_fg_color, format!("Left out, since {cause}")),
            };
        }
    });
}

fn trust_ui(ui: &mut Ui, request: &TrustRequest) {
    ui.heading("Do you trust this folder?");
    ui.monospace(request.folder.display().to_string());
    ui.add_space(4.0);
    if Kind::of(Path::new(&request.library)) == Some(Kind::Game) {
        ui.label(format!("Opening it runs the Godot game {}.", request.library));
    } else {
        ui.label(format!("Its scene loads the library {}.", request.library));
    }
    if !request.command.is_empty() {
        ui.label("It builds that by running:");
        egui::ScrollArea::vertical()
            .max_height(120.0)
            .show(ui, |ui| ui.monospace(request.command.join(" ")));
    }
    ui.add_space(4.0);
    ui.label(
        "Such code can do anything that you can. If you trust the folder, every scene in it and below it \
         may do so, and you are not asked again.",
    );
}

fn languages_ui(ui: &mut Ui) -> Option<Command> {
    let mut chosen = None;
    ui.add_space(4.0);
    ui.columns(Language::ALL.len(), |columns| {
        for (ui, language) in columns.iter_mut().zip(Language::ALL) {
            let help = match language {
                Language::Luau => "A script. It needs nothing installed",
                Language::C | Language::Cpp | Language::Rust => {
                    "A library, which is built on every save. It needs a compiler"
                }
            };
            let button =
                ui.add_sized([ui.available_width(), 26.0], egui::Button::new(language.title()));
            if button.on_hover_text(help).clicked() {
                chosen = Some(Command::NewMechanic(language));
            }
        }
    });
    chosen
}

fn systems_ui(ui: &mut Ui) -> Option<Command> {
    ui.add_space(4.0);
    let list = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.y = 5.0;
        own_systems_first().filter(|system| ui.button(system.title).clicked()).last()
    };
    let system = ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), list).inner?;
    Some(Command::Open(Source::New(system.name)))
}
