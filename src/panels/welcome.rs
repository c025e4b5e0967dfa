//! What a newcomer is offered first: six things to look at, and three ways to bring their own.

use eframe::egui::{self, Ui};
use quarterstep_sim::code::Language;

use super::scenes::{self, SceneBrowser};
use crate::model::{Command, Session};
use crate::samples;
use crate::widgets::heading;

pub fn welcome_ui(
    ui: &mut Ui,
    browser: &SceneBrowser,
    session: &Session,
    commands: &mut Vec<Command>,
) {
    heading(ui, "See a mechanic think");
    let width = (ui.available_width() / 2.0).floor();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        for row in samples::GALLERY.signatures.chunks(2) {
            ui.horizontal(|ui| {
                for (caption, name) in row {
                    commands.extend(browser.card_ui(ui, name, caption, width, session));
                }
            });
        }
    });
    heading(ui, "Or bring your own");
    for (title, help, command) in [
        (
            "Your own mechanic…",
            "Start from a short script, and edit it while it plays.",
            Command::NewMechanic(Language::Luau),
        ),
        (
            "Your level…",
            "Put a glTF or OBJ file under the mechanic that is open.",
            Command::ImportLevel,
        ),
        (
            "Your game…",
            "Open a Godot project or a recording. For a running game, use File, Listen for a game.",
            Command::PickFile,
        ),
    ] {
        let button = ui.add_sized([ui.available_width(), 22.0], egui::Button::new(title));
        commands.extend(button.on_hover_text(help).clicked().then_some(command));
    }
    ui.separator();
    scenes::about_ui(ui, session);
}
