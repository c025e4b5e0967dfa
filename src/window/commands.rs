//! Hands each command, and each answer to a dialog, to the part of the window whose job it is.

use std::path::PathBuf;

use eframe::egui::{self, ViewportCommand};
use quarterstep_sim::output::is_sent_preset;
use quarterstep_sim::schema::Role;
use quarterstep_sim::{Document, Edit, Error, Result};
use serde_json::json;

use super::choosing::Asker;
use super::filming::Filming;
use super::importing::Importing;
use super::opening::Opening;
use super::saving::Saver;
use super::{MainWindow, choose, drive, playing, presets, sharing};
use crate::film::has_ffmpeg;
use crate::model::lab::Page;
use crate::model::{Command, PresetAction, Side, Source};
use crate::panels::controls::ControlsForm;
use crate::panels::dialogs::{Answer, Dialog};
use crate::panels::film::FilmForm;
use crate::panels::palette::Palette;

impl MainWindow {
    pub(super) fn run(&mut self, ctx: &egui::Context, commands: Vec<Command>) {
        for command in commands {
            self.messages.notice = None;
            let result = self.admit(ctx, command.clone());
            self.messages.report(result);
            self.offer_own_dialog(Asker::Command(command));
            ctx.request_repaint();
        }
        self.session.refresh();
    }

    /// Carries a command out, unless it has to be refused or has to wait.
    fn admit(&mut self, ctx: &egui::Context, command: Command) -> Result<()> {
        if let Command::Retune(key, value) = command {
            self.session.retune(key, value);
            return Ok(());
        }
        // Any other command ends a drive, and one that is about to begin.
        let was_driving = self.replays.cancel_drive() || self.session.is_driving();
        if was_driving {
            drive::capture_mouse(ctx, false);
            self.session.stop_driving()?;
            if command == Command::ToggleDrive {
                return Ok(());
            }
        }
        if matches!(command, Command::ToggleDrive | Command::AddInputKey(_))
            && let Some(reason) = self.session.why_no_input()
        {
            return Err(Error::new(reason));
        }
        // A game is played from its start, in a process of its own.
        let is_drive = command == Command::ToggleDrive && !self.session.is_a_game();
        let needs_the_take = is_drive || matches!(command, Command::StartFromHere | Command::Pin);
        if needs_the_take && !self.session.is_current() {
            return Err(Error::new("The take has not caught up with the last edit."));
        }
        if matches!(command, Command::Save | Command::SaveAs) {
            self.check_no_code_conflict()?;
        }
        match self.postponed.hold_if_early(command, &mut self.session)? {
            Some(command) => self.carry_out(ctx, command),
            None => {
                self.messages.notice = Some(Ok("Waiting for the take to finish…".into()));
                Ok(())
            }
        }
    }

    fn carry_out(&mut self, ctx: &egui::Context, command: Command) -> Result<()> {
        let Self { session, layout, messages, wake, .. } = self;
        if command == Command::SelectStep(None) && layout.stop_measuring() {
            return Ok(());
        }
        let viewport = &mut layout.viewport;
        let tick = session.tick();
        match command {
            // Files.
            Command::Open(Source::File(path)) if is_sent_preset(&path) => {
                presets::receive(session.scene().sent_in_file(&path)?, session, messages);
                layout.lab.show(Page::Compare);
            }
            Command::Open(_) | Command::NewMechanic(_) | Command::Quit => self.leave(ctx, command),
            Command::AskWhatIsNew => messages.dialog = Some(Dialog::New),
            Command::ShowGallery => messages.dialog = Some(Dialog::Gallery),
            Command::PickFile => {
                if let Some(path) = choose::file(choose::ANYTHING, session.document.path()) {
                    return self.carry_out(ctx, Command::Open(Source::File(path)));
                }
            }
            Command::ImportLevel => self.importing = Importing::ask(session, wake),
            Command::Reload => self.disk.reload(session),
            Command::DismissDiskNews => self.disk.news = None,
            Command::Save => _ = self.saver().save(),
            Command::SaveAs => _ = self.saver().save_to(None),

            // Sharing.
            Command::ExportPlots(channels) => sharing::export_plots(session, &channels, messages)?,
            Command::AskWhatToFilm => {
                messages.dialog = Some(Dialog::Film(FilmForm::new(session, has_ffmpeg())));
            }
            Command::Film(order) => self.filming = Filming::ask(&order, session, messages),
            Command::Pack => sharing::pack(session, viewport.store_view(session), messages)?,
            Command::PackApp => sharing::pack_app(session, viewport.store_view(session), messages)?,
            Command::CopyValues(text) => {
                ctx.copy_text(text);
                messages.notice = Some(Ok("Copied. Paste it into a message.".into()));
            }
            Command::Paste(text) => {
                presets::receive(
                    session.scene().sent_in_text("Pasted values", &text)?,
                    session,
                    messages,
                );
                layout.lab.show(Page::Compare);
            }
            Command::Export(engine, axes) => {
                self.exporter.ask(engine, axes, session, wake, messages)
            }
            Command::LoadTrace(engine, axes) => {
                if sharing::load_trace(session, engine, axes)? {
                    layout.lab.show(Page::Compare);
                }
            }

            // Games.
            Command::ToggleListen => self.toggle_listening()?,
            Command::ToggleDrive if session.is_a_game() => self.playing.toggle(session, wake),
            Command::WriteBack => playing::ask_to_write_back(session, messages)?,
            Command::GoLive => session.go_live(),

            // Editing.
            Command::Edit(edit) => session.document.apply(edit)?,
            Command::Adjust(key, edit) => {
                if self.dragging.replace(key.clone()) != Some(key) {
                    session.document.end_gesture();
                }
                session.document.apply_in_gesture(edit)?;
            }
            Command::Pull(action) => session.pull(action, wake),
            Command::PickFileFor(key) => {
                if let Some(path) = choose::file(choose::MODELS, None) {
                    let name = session.scene().name_for(&path);
                    if session.scene().field(&key)?.role == Some(Role::Rig) {
                        return self.carry_out(ctx, Command::SetRig(name));
                    }
                    session.document.apply(Edit::set(&key, name))?;
                }
            }
            Command::SetRig(name) => {
                let (edit, is_refitted) = session.scene().rig_change(&name)?;
                session.document.apply(edit)?;
                if is_refitted {
                    let words = "This rig has other joints, so the setup is a new one. Undo brings the old one back.";
                    messages.notice = Some(Ok(words.into()));
                }
            }
            Command::Retune(key, value) => session.retune(key, value),
            Command::Undo => session.document.undo(),
            Command::Redo => session.document.redo(),
            Command::StartFromHere => self.replays.start_from_playhead(session, wake),
            Command::EditScene => layout.inspector.edit_scene(),
            Command::Select(key) => session.selected.set(key),
            Command::Add(list) => {
                let spot = viewport.free_spot(session);
                session.selected.add(&mut session.document, &list, spot)?;
            }
            Command::AddInputKey(at) => {
                session.selected.add_input_key(&mut session.document, at.unwrap_or(tick))?;
                layout.inspector.edit_scene();
            }
            // What is selected cannot be seen on the other tabs.
            Command::Duplicate | Command::Delete
                if !layout.inspector.is_editing_scene() || layout.is_presenting => {}
            Command::Duplicate => session.selected.duplicate(&mut session.document, tick)?,
            Command::Delete => session.selected.delete(&mut session.document)?,
            Command::UseTool(tool) => {
                viewport.handles.tool = tool;
                layout.inspector.edit_scene();
            }
            Command::ToggleSnap => viewport.handles.snaps ^= true,
            Command::Preset(action) => {
                self.presets.forget();
                presets::act(&action, session, &self.preferences.home, messages)?;
                if let PresetAction::Compare(_) = action {
                    layout.lab.show(Page::Compare);
                }
            }

            // Code.
            Command::ToggleCode if !session.has_code() => {
                return Err(Error::new("Only a script or a library has code to show."));
            }
            Command::ToggleCode => {
                let is_shown = layout.side(session) == Side::Code;
                layout.show_side(if is_shown { Side::Scenes } else { Side::Code });
            }
            Command::ShowSide(side) => layout.show_side(side),
            Command::Code(action) => self.act_on_code(action)?,

            // Time and steps.
            Command::TogglePlay => session.toggle_play(),
            Command::ToggleLoop => session.transport.looping ^= true,
            Command::ToggleDrive => self.replays.drive_from_playhead(session, wake),
            Command::SetSpeed(speed) => session.transport.speed = speed,
            Command::Slower => session.transport.change_speed(-1),
            Command::Faster => session.transport.change_speed(1),
            Command::Seek(tick) => session.seek(tick),
            Command::Skip(ticks) => session.seek(tick.saturating_add_signed(ticks)),
            Command::SelectStep(step) => session.select_step(step),
            Command::Step(action) => session.act_on_step(action)?,
            Command::ForgetPlot(name) => session.tracing.forget(&name),
            Command::NextStep => session.step_inside(true),
            Command::PreviousStep => session.step_inside(false),
            Command::Focus(actor) => session.set_focus(actor),
            Command::NextActor => session.next_actor(true),
            Command::PreviousActor => session.next_actor(false),

            // The lab.
            Command::ToggleLab => layout.lab.is_open ^= true,
            Command::ShowLab(page) => layout.lab.show(page),
            Command::Lab(action) => self.lab.act(action, session, wake),
            Command::PickScenesToPass => {
                self.lab
                    .other_scenes
                    .extend(choose::files(choose::SCENES, session.document.path()));
            }
            Command::Pin => {
                session.ghosts.pin(session.shared_take())?;
                layout.lab.show(Page::Compare);
            }
            Command::CompareChoices(key) => {
                session.ghosts.try_each_choice(session.document.scene(), &key)?;
                layout.lab.show(Page::Compare);
            }
            Command::TryOut(variants) => session.ghosts.try_out(variants),
            Command::TryWithout => {
                let key = session.selected_item().ok_or(Error::new("Select an object first."))?;
                let key = key.to_owned();
                session.ghosts.try_without(session.document.scene(), &key);
            }
            Command::Ghost(index, action) => {
                session.ghosts.act(index, action, &mut session.document)?
            }
            Command::NextFinding => session.next_finding(true)?,
            Command::PreviousFinding => session.next_finding(false)?,
            Command::GoToFinding(index) => session.go_to_finding(index),
            Command::Search(condition) => session.search_for(condition),
            Command::AddBookmark => {
                let bookmark = json!({
                    "title": format!("Tick {tick}"),
                    "at": session.scene().time_of(tick),
                    "view": viewport.as_stop_view(session),
                });
                session.document.apply(Edit::append("bookmark", [bookmark]))?;
            }
            Command::RevealParameter(key) => layout.inspector.reveal(key),

            // The view.
            Command::FrameActor => {
                let is_editing = layout.inspector.is_editing_scene();
                let view = layout.pointed_view(ctx);
                if !is_editing || !view.frame_selection(session) {
                    view.frame_actor(session);
                }
            }
            Command::FrameLevel => layout.pointed_view(ctx).frame_level(session),
            Command::ResetView => layout.pointed_view(ctx).reset_camera(session),
            Command::LookAlong(axis) => layout.pointed_view(ctx).look_along(axis),
            Command::ToggleOrthographic => layout.pointed_view(ctx).toggle_orthographic(),
            Command::ToggleFollow => layout.pointed_view(ctx).follows ^= true,
            Command::ToggleRuler => layout.pointed_view(ctx).toggle_ruler(),
            Command::ToggleSecondView => layout.toggle_second_view(),
            Command::ToggleSection => viewport.veil.toggle_section(session),
            Command::Hide => viewport.veil.hide(session, false)?,
            Command::Isolate => viewport.veil.hide(session, true)?,
            Command::ShowHidden => viewport.veil.hidden.clear(),
            Command::ToggleFan => viewport.toggle_fan(session),
            Command::ToggleShadows => self.preferences.settings.shadows ^= true,
            Command::GoToMoment => {
                let moment = session
                    .scene()
                    .view()
                    .moment
                    .ok_or(Error::new("This scene names no moment."))?;
                session.seek(session.scene().tick_at(moment));
            }
            Command::TogglePad => viewport.shows_pad ^= true,
            Command::ToggleCutaway => viewport.cutaway ^= true,
            Command::ToggleMaterials => viewport.materials ^= true,
            Command::ToggleGameCamera => viewport.game_camera ^= true,
            Command::StoreView(None) => session.document.apply(viewport.store_view(session))?,
            Command::StoreView(Some(index)) => {
                let key = format!("bookmark.{index}.view");
                let view = viewport.as_stop_view(session);
                session.document.apply(Edit::all([Edit::remove(&key), Edit::set(&key, view)]))?;
            }
            Command::SetTheme(theme) => self.preferences.settings.theme = theme,
            Command::ShowPalette => messages.dialog = Some(Dialog::Palette(Palette::default())),
            Command::ShowControls => match session.why_no_input() {
                Some(reason) => return Err(Error::new(reason)),
                None => self.controls = Some(ControlsForm::default()),
            },
            Command::ShowHelp => messages.dialog = Some(Dialog::Help),

            // Presenting.
            Command::TogglePresent => {
                layout.is_presenting ^= true;
                session.select_step(None);
                if session.stop().is_some() {
                    session.leave_tour();
                }
            }
            Command::GoToStop(stop) => {
                session.go_to_stop(stop);
                viewport.show_stop(session);
            }
        }
        Ok(())
    }

    pub(super) fn answer(&mut self, ctx: &egui::Context, answer: Answer) {
        let leaving = match &self.messages.dialog {
            Some(Dialog::Unsaved(command)) => Some(Asker::Leaving(answer.clone(), command.clone())),
            _ => None,
        };
        self.act_on_answer(ctx, answer);
        self.offer_own_dialog(leaving.unwrap_or(Asker::Command(Command::Save)));
    }

    fn act_on_answer(&mut self, ctx: &egui::Context, answer: Answer) {
        match (self.messages.dialog.take(), answer) {
            (Some(Dialog::Unsaved(command)), Answer::Discard) => self.leave_now(ctx, command),
            (Some(Dialog::Unsaved(command)), Answer::Yes) => match self.check_no_code_conflict() {
                Ok(()) if self.saver().save() => self.leave_now(ctx, command),
                refused => self.messages.report(refused),
            },
            (Some(Dialog::Trust(request, scene)), Answer::Yes) => {
                self.trust_and_open(ctx, &request, scene)
            }
            (Some(Dialog::WriteBack(_)), Answer::Yes) => {
                let written = playing::write_back(&self.session, &mut self.messages);
                self.messages.report(written);
            }
            (Some(Dialog::Overwrite), Answer::Yes) => {
                let path = self.session.document.path().map(PathBuf::from);
                self.saver().save_to(path);
            }
            (Some(Dialog::Recover(_)), Answer::Yes) => {
                if let Some(draft) = self.recovery.offered() {
                    self.leave(ctx, Command::Open(Source::Draft(draft)));
                }
            }
            (Some(Dialog::Recover(_)), Answer::Discard) => {
                self.recovery.discard_offered();
                self.messages.dialog = self.recovery.offer();
            }
            (Some(Dialog::Recover(_)), _) => self.recovery.leave_for_later(),
            (_, Answer::Do(command)) => self.run(ctx, vec![command]),
            _ => {}
        }
    }

    /// Carries out a command that leaves the document, asking first if that would lose edits.
    fn leave(&mut self, ctx: &egui::Context, command: Command) {
        if self.session.document.is_dirty() {
            self.messages.dialog = Some(Dialog::Unsaved(command));
        } else {
            self.leave_now(ctx, command);
        }
    }

    pub(super) fn leave_now(&mut self, ctx: &egui::Context, command: Command) {
        if let Command::NewMechanic(language) = command {
            return self.make_mechanic(ctx, language);
        }
        if let Command::Open(Source::File(path)) = &command
            && let Some(request) = Document::trust_needed(path)
        {
            self.messages.dialog = Some(Dialog::Trust(request, path.clone()));
            return;
        }
        if let Command::Open(source) = command {
            self.opening = Some(Opening::start(source, &self.wake));
            return;
        }
        self.recovery.autosave.discard();
        self.may_close = true;
        ctx.send_viewport_cmd(ViewportCommand::Close);
    }

    pub(super) fn saver(&mut self) -> Saver<'_> {
        Saver {
            document: &mut self.session.document,
            settings: &mut self.preferences.settings,
            disk: &mut self.disk,
            messages: &mut self.messages,
        }
    }
}
