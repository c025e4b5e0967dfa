//! Writes the document to its file.

use std::path::PathBuf;

use quarterstep_sim::Document;

use super::choose;
use super::disk::DiskWatch;
use super::messages::Messages;
use crate::home::Settings;
use crate::panels::dialogs::Dialog;

/// All that a save touches.
pub struct Saver<'a> {
    pub document: &'a mut Document,
    pub settings: &'a mut Settings,
    pub disk: &'a mut DiskWatch,
    pub messages: &'a mut Messages,
}

impl Saver<'_> {
    /// Returns whether the document was saved. It asks before it replaces a newer file.
    pub fn save(self) -> bool {
        // A script that was opened by itself needs no scene file, unless the scene has been edited too.
        if !self.document.typed().is_empty() && !self.document.has_scene_edits() {
            self.messages.report(self.document.save_code());
            if !self.document.is_dirty() {
                return true;
            }
        }
        if self.document.has_changed_on_disk() {
            self.messages.dialog = Some(Dialog::Overwrite);
            return false;
        }
        let path = self.document.path().map(PathBuf::from);
        self.save_to(path)
    }

    /// With no path, it asks for one.
    pub fn save_to(self, path: Option<PathBuf>) -> bool {
        let Some(path) = path.or_else(|| choose::named_after(self.document, "toml")) else {
            self.messages.notice = Some(Err("Not saved: no file was chosen.".into()));
            return false;
        };
        if let Err(error) = self.document.save_as(&path) {
            self.messages.dialog = Some(Dialog::Error("Could not save", error));
            return false;
        }
        self.settings.remember(&path);
        self.disk.news = None;
        true
    }
}
