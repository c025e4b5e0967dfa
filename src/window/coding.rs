//! The commands for a mechanic's code: making it, trusting it, saving it and debugging it.

use std::path::PathBuf;

use eframe::egui;
use quarterstep_sim::code::{Language, TrustRequest, whole_path};
use quarterstep_sim::{Document, Error, Result};

use super::{MainWindow, choose};
use crate::model::{CodeAction, Command, Source};
use crate::panels::dialogs::Dialog;

impl MainWindow {
    pub(super) fn act_on_code(&mut self, action: CodeAction) -> Result<()> {
        let session = &mut self.session;
        match action {
            CodeAction::Open(file) => session.coding.open(&session.document, &file),
            CodeAction::Type(text) => session.coding.type_in(&mut session.document, text),
            CodeAction::Save => {
                self.check_no_code_conflict()?;
                self.session.document.save_code()?;
                // A sample's script or a pack's gets its file along with the scene.
                if !self.session.document.typed().is_empty() {
                    self.saver().save_to(None);
                }
            }
            CodeAction::KeepEdits => session.coding.conflict = None,
            CodeAction::DiscardEdits => {
                session.coding.discard_conflicting_edits(&mut session.document)
            }
            CodeAction::RemoveMisfits => session.remove_misfits()?,
            CodeAction::GoToCrash => session.go_to_stop_of_newest(),
            CodeAction::Rebuild => session.coding.reload(),
            CodeAction::Debug => self.debugging.start(session, &self.wake),
            CodeAction::StopDebugging => self.debugging.stop(),
        }
        Ok(())
    }

    /// Saving must not replace what another editor has written, unless the user has said so.
    pub(super) fn check_no_code_conflict(&mut self) -> Result<()> {
        if self.session.coding.conflict.is_none() {
            return Ok(());
        }
        self.layout.show_side(crate::model::Side::Code);
        Err(Error::new("Not saved: first choose between your edits to the code and its file."))
    }

    pub(super) fn make_mechanic(&mut self, ctx: &egui::Context, language: Language) {
        let Some(folder) = choose::new_folder("runner") else { return };
        let is_empty = folder.read_dir().map_or(true, |mut entries| entries.next().is_none());
        let scene = match Document::write_new_mechanic(&folder, language) {
            Ok(mut files) => files.swap_remove(0),
            Err(error) => {
                self.messages.dialog = Some(Dialog::Error("Could not make it", error));
                return;
            }
        };
        // All that it holds is ours. A folder that had anything else in it is asked about.
        if is_empty && language != Language::Luau {
            self.messages.report(self.preferences.home.trust(&whole_path(&folder, ".")));
        }
        self.leave_now(ctx, Command::Open(Source::File(scene)));
    }

    pub(super) fn trust_and_open(
        &mut self,
        ctx: &egui::Context,
        request: &TrustRequest,
        scene: PathBuf,
    ) {
        self.messages.report(self.preferences.home.trust(&request.folder));
        self.leave_now(ctx, Command::Open(Source::File(scene)));
    }
}
