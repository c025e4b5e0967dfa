//! The bar that says what has happened to the open file.

use eframe::egui::Ui;
use quarterstep_sim::Error;
use quarterstep_sim::explain::Tone;

use crate::model::Command;
use crate::theme;

pub enum DiskNews {
    /// It has changed, and so has the document.
    Conflict,
    Broken(Error),
}

pub fn disk_news_ui(ui: &mut Ui, news: &DiskNews, commands: &mut Vec<Command>) {
    ui.horizontal_wrapped(|ui| {
        let dismissal = match news {
            DiskNews::Conflict => {
                ui.colored_label(
                    theme::ink(Tone::Orange),
                    "This file has changed on disk, and you have edits.",
                );
                let reload = ui.button("Reload").on_hover_text("Undo brings your edits back");
                commands.extend(reload.clicked().then_some(Command::Reload));
                "Keep my edits"
            }
            DiskNews::Broken(error) => {
                ui.colored_label(theme::ink(Tone::Red), format!("Not reloaded: {error}"));
                "Dismiss"
            }
        };
        commands.extend(ui.button(dismissal).clicked().then_some(Command::DismissDiskNews));
    });
}
