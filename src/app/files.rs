//! Opening, saving and reloading. What is open stays as it is until its replacement has loaded.

use std::path::{Path, PathBuf};

use eframe::egui::{self, ViewportCommand};
use quarterstep_sim::{Document, Loading, Result};

use super::task::Task;
use super::watch::Watch;
use super::{App, Caught, Command, Session, Source};
use crate::panels::dialogs::{Answer, Dialog};
use crate::panels::disk::DiskNews;
use crate::{choose, samples};

pub struct Opening {
    task: Task<Session>,
    source: Source,
    pub loading: Loading,
}

fn open(source: Source, loading: &Loading, ctx: egui::Context) -> Result<Session> {
    let wake = move || ctx.request_repaint();
    match source {
        Source::New(system) => {
            Session::open(Document::starter(quarterstep_sim::system(system)?)?, Some(0), wake)
        }
        Source::Sample(index) => Session::open(samples::all()[index].open()?, None, wake),
        Source::File(path) => Session::open(Document::open_watched(&path, loading)?, None, wake),
        Source::Draft(path) => Session::recover(Document::recover(&path)?, wake),
        Source::Catch(Caught(scene, finding)) => {
            let mut session = Session::open(Document::of(&scene), None, wake)?;
            session.wait_for_take()?;
            let index = session.take().findings().iter().position(|it| *it == finding);
            session.go_to_finding(index.unwrap_or(0));
            Ok(session)
        }
    }
}

impl App {
    /// Carries out a command that leaves the document, asking first if that would lose edits.
    pub(super) fn leave(&mut self, ctx: &egui::Context, command: Command) {
        if self.session.document.is_dirty() {
            self.dialog = Some(Dialog::Unsaved(command));
        } else {
            self.leave_now(ctx, command);
        }
    }

    pub(super) fn answer(&mut self, ctx: &egui::Context, answer: Answer) {
        match (self.dialog.take(), answer) {
            (Some(Dialog::Unsaved(command)), Answer::Discard) => self.leave_now(ctx, command),
            (Some(Dialog::Unsaved(command)), Answer::Yes) if self.save() => {
                self.leave_now(ctx, command)
            }
            (Some(Dialog::Overwrite), Answer::Yes) => {
                self.save_to(self.session.document.path().map(PathBuf::from));
            }
            (Some(Dialog::Recover(_)), Answer::Yes) => {
                let draft = self.orphan.as_ref().map(|slot| Source::Draft(slot.path.clone()));
                draft.into_iter().for_each(|draft| self.leave(ctx, Command::Open(draft)));
            }
            (Some(Dialog::Recover(_)), Answer::Discard) => {
                self.orphan.take().into_iter().for_each(super::autosave::Slot::discard);
                self.offer_recovery();
            }
            (Some(Dialog::Recover(_)), _) => self.orphan = None,
            (_, Answer::Do(command)) => self.run(ctx, vec![command]),
            _ => {}
        }
    }

    pub(super) fn offer_recovery(&mut self) {
        if let Some((slot, name)) = super::autosave::orphan(&self.home.drafts()) {
            (self.orphan, self.dialog) = (Some(slot), Some(Dialog::Recover(name)));
        }
    }

    fn leave_now(&mut self, ctx: &egui::Context, command: Command) {
        let Command::Open(source) = command else {
            self.autosave.discard();
            self.may_close = true;
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        };
        let loading = Loading::default();
        let (wanted, watched, waker) = (source.clone(), loading.clone(), ctx.clone());
        let task = Task::start(ctx, move || open(wanted, &watched, waker));
        self.opening = Some(Opening { task, source, loading });
    }

    pub(super) fn finish_opening(&mut self) {
        let Some(result) = self.opening.as_ref().and_then(|opening| opening.task.poll()) else {
            return;
        };
        match result {
            Ok(session) => self.show(session),
            Err(error) => {
                (self.opening, self.dialog) =
                    (None, Some(Dialog::Error("Could not open it", error)));
            }
        }
        match self.opening.take().map(|opening| opening.source) {
            Some(Source::File(path)) => self.settings.remember(&path),
            Some(Source::New(_)) => self.inspector.edit_scene(),
            Some(Source::Draft(_)) => {
                self.orphan
                    .take()
                    .into_iter()
                    .for_each(|slot| self.autosave.adopt(slot, &self.session));
            }
            _ => {}
        }
    }

    pub(super) fn pick_file(&mut self, ctx: &egui::Context) {
        let kinds =
            ("Scenes, levels and rigs", &["toml", "obj", "gltf", "glb", "fbx", "bvh", "qstep"][..]);
        if let Some(path) = choose::file(kinds, self.session.document.path()) {
            self.leave(ctx, Command::Open(Source::File(path)));
        }
    }

    /// Returns whether the document was saved.
    pub(super) fn save(&mut self) -> bool {
        if self.session.document.has_changed_on_disk() {
            self.dialog = Some(Dialog::Overwrite);
            return false;
        }
        self.save_to(self.session.document.path().map(PathBuf::from))
    }

    /// With no path, it asks for one.
    pub(super) fn save_to(&mut self, path: Option<PathBuf>) -> bool {
        let Some(path) = path.or_else(|| self.destination("toml")) else {
            self.notice = Some(Err("Not saved: no file was chosen.".into()));
            return false;
        };
        if let Err(error) = self.session.document.save_as(&path) {
            self.dialog = Some(Dialog::Error("Could not save", error));
            return false;
        }
        self.settings.remember(&path);
        self.disk_news = None;
        true
    }

    /// Asks where to write a file that is named after the scene.
    pub(super) fn destination(&self, extension: &str) -> Option<PathBuf> {
        choose::destination(self.session.scene().name(), extension, self.session.document.path())
    }

    pub(super) fn follow_disk(&mut self, ctx: &egui::Context) {
        let own = self.session.document.path().map(Path::to_owned);
        let files: Vec<_> = own.iter().cloned().chain(self.session.scene().files()).collect();
        if self.watch.files != files {
            self.watch = Watch::new(ctx, files);
        }
        for path in self.watch.changed() {
            if Some(&path) != own.as_ref() {
                self.session.reread_files();
            } else if !self.session.document.has_changed_on_disk() {
                self.disk_news = None;
            } else if self.session.document.is_dirty() {
                self.disk_news = Some(DiskNews::Conflict);
            } else {
                self.reload();
            }
        }
    }

    pub(super) fn reload(&mut self) {
        self.disk_news = self.session.document.reload().err().map(DiskNews::Broken);
    }
}
