//! Keeps the open scene in step with its files, as other programs change them.

use std::path::Path;

use super::watch::Watch;
use crate::model::{Session, Wake};
use crate::panels::disk::DiskNews;

pub struct DiskWatch {
    /// What has happened to the scene's own file that the user must know.
    pub news: Option<DiskNews>,
    watch: Watch,
    wake: Wake,
}

impl DiskWatch {
    pub fn new(wake: &Wake) -> Self {
        Self { news: None, watch: Watch::new(wake.clone(), Vec::new()), wake: wake.clone() }
    }

    pub fn follow(&mut self, session: &mut Session) {
        let own = session.document.path().map(Path::to_owned);
        let files: Vec<_> = own.iter().cloned().chain(session.scene().files()).collect();
        if self.watch.files != files {
            self.watch = Watch::new(self.wake.clone(), files);
        }
        for path in self.watch.changed() {
            if Some(&path) != own.as_ref() {
                session.reread_files();
            } else if !session.document.has_changed_on_disk() {
                self.news = None;
            } else if session.document.is_dirty() {
                self.news = Some(DiskNews::Conflict);
            } else {
                self.reload(session);
            }
        }
    }

    pub fn reload(&mut self, session: &mut Session) {
        self.news = session.document.reload().err().map(DiskNews::Broken);
    }
}
