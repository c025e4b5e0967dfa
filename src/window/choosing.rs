//! Shows our own file dialog for whatever the desktop's could not, and then does that again.

use eframe::egui;

use super::{MainWindow, choose};
use crate::model::Command;
use crate::panels::dialogs::{Answer, Dialog};
use crate::panels::files::{FileDialog, Outcome};

/// What asked for a file.
pub enum Asker {
    Command(Command),
    /// An answer about unsaved edits, and the command that would leave them.
    Leaving(Answer, Command),
}

pub struct Choosing(FileDialog, Asker);

impl MainWindow {
    /// Call it after anything that may have asked for a file.
    pub(super) fn offer_own_dialog(&mut self, asker: Asker) {
        if let Some(request) = choose::take_unmet() {
            self.messages.notice = None;
            self.choosing = Some(Choosing(FileDialog::new(request), asker));
        }
    }

    pub(super) fn choosing_ui(&mut self, ctx: &egui::Context) {
        let Some(outcome) = self.choosing.as_mut().and_then(|it| it.0.ui(ctx)) else { return };
        let Some(Choosing(_, asker)) = self.choosing.take() else { return };
        ctx.request_repaint();
        let Outcome::Chosen(path) = outcome else { return };
        choose::answer(Some(path));
        match asker {
            Asker::Command(command) => self.run(ctx, vec![command]),
            // With nothing left to save, it is the command itself that asked.
            Asker::Leaving(_, command) if !self.session.document.is_dirty() => {
                self.run(ctx, vec![command])
            }
            Asker::Leaving(answer, command) => {
                self.messages.dialog = Some(Dialog::Unsaved(command));
                self.answer(ctx, answer);
            }
        }
        choose::answer(None);
    }
}
