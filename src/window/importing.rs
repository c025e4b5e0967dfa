//! A level on its way into the scene. Each choice is tried as an edit, which Cancel takes back.

use std::sync::Arc;

use eframe::egui;
use glam::DVec3;
use quarterstep_sim::{Document, Edit, Error, LevelFile, Result, Scene};

use super::choose;
use crate::model::{Session, Task, Wake};
use crate::panels::dialogs::Answer;
use crate::panels::import::{ImportChoice, import_ui};
use crate::viewport::Viewport;

pub struct Importing {
    name: String,
    /// The scene without it.
    base: Arc<Scene>,
    loaded: Option<Loaded>,
    trial: Task<Trial>,
    failure: Option<Error>,
    is_framed: bool,
    wake: Wake,
}

struct Loaded {
    file: Arc<LevelFile>,
    /// What the dialog shows.
    chosen: ImportChoice,
    /// What the viewport shows, and the size that that gives.
    tried: ImportChoice,
    size: DVec3,
}

struct Trial {
    file: Arc<LevelFile>,
    choice: ImportChoice,
    size: DVec3,
    edit: Result<Edit>,
}

impl Trial {
    fn of(file: Arc<LevelFile>, choice: ImportChoice, base: &Scene) -> Self {
        let size = file.size(choice.fit);
        let edit = file.edit(base, choice.fit, choice.replaces);
        Self { file, choice, size, edit }
    }
}

impl Importing {
    /// Asks for a file, and starts to read it.
    pub fn ask(session: &mut Session, wake: &Wake) -> Option<Self> {
        let path = choose::file(choose::LEVELS, session.document.path())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let base = session.scene().clone();
        // A new scene's floor is only there to stand on.
        let replaces = base.objects().iter().filter(|it| it.key.starts_with("level")).count() <= 2;
        let scene = base.clone();
        let trial = Task::spawn(wake, move |_| {
            let file = Arc::new(LevelFile::open(&path)?);
            let choice =
                ImportChoice { fit: file.guess(), replaces, marked: file.marked_objects() };
            Ok(Trial::of(file, choice, &scene))
        });
        session.document.end_gesture();
        session.seek(0);
        let wake = wake.clone();
        Some(Self { name, base, loaded: None, trial, failure: None, is_framed: true, wake })
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.trial.is_running()
    }

    /// Returns whether it is over, accepted or not.
    pub fn ui(
        &mut self,
        ctx: &egui::Context,
        session: &mut Session,
        viewport: &mut Viewport,
    ) -> bool {
        if let Some(result) = self.trial.collect() {
            session.document.abandon_gesture();
            self.failure = result.and_then(|trial| self.apply(trial, &mut session.document)).err();
            self.is_framed = false;
            session.refresh();
        }
        if !self.is_framed && Arc::ptr_eq(session.shown().take.scene(), session.scene()) {
            viewport.reset_camera(session);
            self.is_framed = true;
        }

        let failure = self.failure.as_ref().or(session.failure());
        let status = failure.map_or(Ok(!self.trial.is_running()), Err);
        let loaded = self.loaded.as_mut().map(|loaded| (&mut loaded.chosen, loaded.size));
        match import_ui(ctx, &self.name, loaded, status) {
            Some(Answer::Yes) => session.document.end_gesture(),
            Some(_) => session.document.abandon_gesture(),
            None => {
                self.try_new_choice();
                return false;
            }
        }
        ctx.request_repaint();
        true
    }

    fn apply(&mut self, trial: Trial, document: &mut Document) -> Result<()> {
        // The user may have chosen again while this was being tried.
        let chosen = self.loaded.as_ref().map_or(trial.choice, |loaded| loaded.chosen);
        self.loaded =
            Some(Loaded { file: trial.file, chosen, tried: trial.choice, size: trial.size });
        document.apply_in_gesture(trial.edit?)
    }

    fn try_new_choice(&mut self) {
        let Some(loaded) = &self.loaded else { return };
        if loaded.chosen == loaded.tried || self.trial.is_running() {
            return;
        }
        let file = loaded.file.clone();
        let choice = loaded.chosen;
        let base = self.base.clone();
        self.trial = Task::spawn(&self.wake, move |_| Ok(Trial::of(file, choice, &base)));
    }
}
