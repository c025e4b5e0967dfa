//! Offers the drafts that a crash left behind, and keeps this window's own.

use std::path::PathBuf;

use super::autosave::{self, Autosave, Slot};
use crate::model::Session;
use crate::panels::dialogs::Dialog;

pub struct Recovery {
    pub autosave: Autosave,
    folder: PathBuf,
    /// The draft that is being offered. Holding it keeps other windows from offering it too.
    offered: Option<Slot>,
}

impl Recovery {
    pub fn new(folder: PathBuf) -> Self {
        Self { autosave: Autosave::new(folder.clone()), folder, offered: None }
    }

    /// The question about the newest draft that no window owns, if there is one.
    pub fn offer(&mut self) -> Option<Dialog> {
        let (slot, name) = autosave::orphan(&self.folder)?;
        self.offered = Some(slot);
        Some(Dialog::Recover(name))
    }

    pub fn offered(&self) -> Option<PathBuf> {
        self.offered.as_ref().map(|slot| slot.path.clone())
    }

    pub fn discard_offered(&mut self) {
        if let Some(slot) = self.offered.take() {
            slot.discard();
        }
    }

    pub fn leave_for_later(&mut self) {
        self.offered = None;
    }

    /// Call it once the offered draft is open, as `session`.
    pub fn adopt(&mut self, session: &Session) {
        if let Some(slot) = self.offered.take() {
            self.autosave.adopt(slot, session);
        }
    }
}
