//! Keeps the open scene in step with its files, as other programs change them.

use std::path::{Path, PathBuf};

use quarterstep_sim::code::Kind;

use super::watch::{QUICK, SLOW, Watch};
use crate::model::{Session, Wake};
use crate::panels::disk::DiskNews;

pub struct DiskWatch {
    /// What has happened to the scene's own file that the user must know.
    pub news: Option<DiskNews>,
    watch: Watch,
    code_watch: Watch,
    /// A recording is read again only once its game has stopped writing it.
    recording_watch: Watch,
}

impl DiskWatch {
    pub fn new(wake: &Wake) -> Self {
        Self {
            news: None,
            watch: Watch::new(wake.clone(), SLOW),
            code_watch: Watch::new(wake.clone(), QUICK),
            recording_watch: Watch::new(wake.clone(), SLOW),
        }
    }

    pub fn follow(&mut self, session: &mut Session) {
        let own = session.document.path().map(Path::to_owned);
        let files: Vec<_> = own.iter().cloned().chain(session.scene().files()).collect();
        for path in self.watch.changed(files) {
            if Some(&path) != own.as_ref() {
                session.reread_files();
            } else if !session.document.has_changed_on_disk() {
                self.news = None;
            } else if session.document.has_scene_edits() {
                self.news = Some(DiskNews::Conflict);
            } else {
                self.reload(session);
            }
        }
        self.follow_code(session);
    }

    fn follow_code(&mut self, session: &mut Session) {
        let mut files = session.coding.files(&session.document);
        files.retain(|file| session.scene().code().built_in_text(file).is_none());
        let is_recording = |file: &mut PathBuf| Kind::of(file) == Some(Kind::Recording);
        let recordings = files.extract_if(.., is_recording).collect();
        for file in
            [self.code_watch.changed(files), self.recording_watch.changed(recordings)].concat()
        {
            session.coding.file_changed(&mut session.document, &file);
        }
        // New code may have let the scene's file be read after all.
        if session.follow_code() && !session.document.has_changed_on_disk() {
            self.news = None;
        }
    }

    pub fn reload(&mut self, session: &mut Session) {
        self.news = session.document.reload().err().map(DiskNews::Broken);
        // The scene may have been changed to fit code that could not be played with it.
        if session.coding.broken.is_some() {
            session.coding.reload();
        }
    }
}
