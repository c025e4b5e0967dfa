//! The state of the live link, in the menu bar.

use eframe::egui::{self, RichText, Ui};
use quarterstep_sim::explain::Tone;
use quarterstep_sim::link::Listener;

use crate::model::{Command, Session};
use crate::theme;

pub fn link_ui(ui: &mut Ui, session: &Session, link: &Listener, commands: &mut Vec<Command>) {
    ui.separator();
    if link.is_connected() && session.is_arriving() {
        let is_live = session.transport.playing && session.transport.is_live;
        let text =
            RichText::new(if is_live { "Live" } else { "Go live" }).color(theme::ink(Tone::Green));
        let doc = "A game is connected, and is recorded even while you pause or scrub. Click to follow its newest frame.";
        if ui.add(egui::Button::new(text).selected(is_live)).on_hover_text(doc).clicked() {
            commands.push(Command::GoLive);
        }
        return;
    }

    let port = link.port();
    let mut text = RichText::new("Waiting for a game").color(theme::ink(Tone::Yellow));
    let mut doc = format!(
        "Start a game that connects. This window listens on port {port}, to this computer only."
    );
    if let Some(run) = link.run().filter(|_| link.is_connected()) {
        text = RichText::new("Recording a game").color(theme::ink(Tone::Green));
        doc = format!("It is not the open scene. It is kept in {}.", run.file.display());
    } else if let Some(trouble) = link.trouble() {
        text = RichText::new("The game was cut off").color(theme::ink(Tone::Red));
        doc = trouble.to_string();
    }
    if ui.button(text).on_hover_text(doc + "\nClick to stop listening.").clicked() {
        commands.push(Command::ToggleListen);
    }
}
