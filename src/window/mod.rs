//! The window. On each frame it collects what other threads have finished, reads the keys, draws the
//! panels, and carries out the commands that come of all that. Each larger job has a type of its own.

mod autosave;
mod choose;
mod choosing;
mod coding;
mod commands;
mod debugging;
mod disk;
mod drive;
mod filming;
mod gamepad;
mod headless;
mod importing;
mod input;
mod layout;
mod linking;
mod materials;
mod messages;
mod native;
mod opening;
mod playing;
mod postponed;
mod preferences;
mod presets;
mod recovery;
mod replays;
mod saving;
mod sharing;
#[cfg(test)]
mod tests;
mod watch;

use std::sync::Arc;

use eframe::egui::{self, ViewportCommand};
use eframe::glow;

use crate::home::Home;
use crate::model::lab::Lab;
use crate::model::{Command, Live, PresetShelf, PullAction, Session, Source, Wake};
use crate::panels::controls::ControlsForm;
use crate::panels::dialogs::Dialog;
use crate::{theme, viewport};
use debugging::Debugging;
use disk::DiskWatch;
use drive::Driver;
use filming::Filming;
pub use headless::Headless;
use importing::Importing;
use layout::{Layout, Shown};
use messages::Messages;
pub use native::NativeWindow;
use opening::Opening;
use playing::Playing;
use postponed::Postponed;
use preferences::Preferences;
use recovery::Recovery;
use replays::Replays;
use sharing::Exporter;

struct MainWindow {
    session: Session,
    lab: Lab,
    presets: PresetShelf,

    layout: Layout,
    messages: Messages,
    preferences: Preferences,

    opening: Option<Opening>,
    importing: Option<Importing>,
    filming: Option<Filming>,
    choosing: Option<choosing::Choosing>,
    controls: Option<ControlsForm>,
    gamepad: Box<dyn gamepad::Device>,
    exporter: Exporter,
    replays: Replays,
    postponed: Postponed,
    driver: Driver,
    recovery: Recovery,
    disk: DiskWatch,
    debugging: Debugging,
    live: Option<Live>,
    playing: Playing,

    wake: Wake,
    /// The key that the drag in progress is adjusting.
    dragging: Option<String>,
    title: String,
    may_close: bool,
}

impl MainWindow {
    fn new(ctx: &egui::Context, session: Session, home: Home) -> Self {
        home.restore_trust();
        let preferences = Preferences::load(home);
        theme::install(ctx);
        theme::follow(ctx, preferences.settings.theme);
        ctx.set_zoom_factor(preferences.settings.zoom);

        let sleeper = ctx.clone();
        let wake: Wake = Arc::new(move || sleeper.request_repaint());
        let mut recovery = Recovery::new(preferences.home.drafts());
        Self {
            lab: Lab::default(),
            presets: PresetShelf::default(),
            layout: Layout::new(&session, &preferences.settings),
            messages: Messages { dialog: recovery.offer(), notice: None },
            opening: None,
            importing: None,
            filming: None,
            choosing: None,
            controls: None,
            gamepad: gamepad::plugged_in(),
            exporter: Exporter::default(),
            replays: Replays::default(),
            postponed: Postponed::default(),
            driver: Driver::default(),
            disk: DiskWatch::new(&wake),
            debugging: Debugging::default(),
            live: None,
            playing: Playing::default(),
            dragging: None,
            title: String::new(),
            may_close: false,
            session,
            preferences,
            recovery,
            wake,
        }
    }

    /// Whether something is in progress that an edit would upset.
    fn is_occupied(&self) -> bool {
        self.opening.is_some() || self.importing.is_some() || self.filming.is_some()
    }

    fn frame(&mut self, ui: &mut egui::Ui, gl: Option<&Arc<glow::Context>>) {
        let ctx = ui.ctx().clone();
        theme::follow(&ctx, self.preferences.settings.theme);
        self.collect_work(&ctx);
        self.read_input(&ctx);
        self.panels_ui(ui);
        self.overlays_ui(&ctx, gl);
        self.keep_work(&ctx);
        self.update_title(&ctx);
        if self.session.transport.playing || self.session.is_driving() {
            ctx.request_repaint();
        }
        if let Some(delay) = self.session.coding.time_to_reload()
            && !self.session.coding.is_reading()
        {
            ctx.request_repaint_after(delay);
        }
    }

    /// Takes in what other threads have finished since the last frame.
    fn collect_work(&mut self, ctx: &egui::Context) {
        self.session.refresh();
        self.finish_opening();
        self.lab.poll(&mut self.session);
        self.messages.report(self.session.follow_step_search());
        self.exporter.poll(&mut self.messages);
        self.debugging.poll(&self.wake);

        // All that follows can change the document.
        if self.is_occupied() || self.session.is_driving() {
            return;
        }
        self.disk.follow(&mut self.session);
        self.follow_link(ctx);
        self.follow_pull();
        let played = self.playing.poll(&mut self.session, &mut self.messages);
        self.messages.report(played);
        let replayed = self.replays.poll(&mut self.session);
        self.messages.report(replayed);
        if self.session.is_driving() {
            self.driver = Driver::default();
            drive::capture_mouse(ctx, true);
            let bindings = &self.preferences.settings.bindings;
            self.session.driving_help = bindings.help(self.session.scene().system());
            self.layout.inspector.show_parameters();
            return;
        }
        match self.postponed.take_if_due(&self.session) {
            Ok(due) => self.run(ctx, Vec::from_iter(due)),
            Err(error) => self.messages.report(Err(error)),
        }
    }

    fn follow_pull(&mut self) {
        match self.session.follow_pull() {
            Ok(Some(pulled)) if pulled.miss > viewport::NEAR_ENOUGH => {
                let words = format!("The nearest that it can get is {:.2} m away.", pulled.miss);
                self.messages.notice = Some(Err(words));
            }
            result => self.messages.report(result.map(drop)),
        }
        self.session.refresh();
    }

    /// What is open stays as it is until its replacement has loaded.
    fn finish_opening(&mut self) {
        let Some(result) = self.opening.as_mut().and_then(Opening::collect) else { return };
        let Some(opening) = self.opening.take() else { return };
        self.session = match result {
            Ok(session) => session,
            Err(error) => {
                self.messages.dialog = Some(Dialog::Error("Could not open it", error));
                return;
            }
        };
        self.layout.show_scene(&self.session);
        self.lab.leave_scene();
        self.debugging.stop();
        self.replays = Replays::default();
        self.playing = Playing::default();
        self.postponed = Postponed::default();
        self.messages.notice = None;
        self.disk.news = None;
        match opening.source {
            Source::File(path) => self.preferences.settings.remember(&path),
            Source::New(_) => self.layout.inspector.edit_scene(),
            Source::Draft(_) => self.recovery.adopt(&self.session),
            Source::Live(_) => self.session.go_live(),
            Source::Sample(_) | Source::Catch(_) | Source::Rig(..) => {}
        }
    }

    /// Reads the keys, and lets the frame's time pass.
    fn read_input(&mut self, ctx: &egui::Context) {
        let mut commands = Vec::new();
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            commands.push(Command::Quit);
        }
        let is_asking =
            self.messages.dialog.is_some() || self.choosing.is_some() || self.controls.is_some();
        if !is_asking && !self.is_occupied() {
            commands.extend(input::commands(ctx, &self.session, self.layout.is_presenting));
        }
        let seconds = f64::from(ctx.input(|input| input.stable_dt));
        self.session.play_for(seconds);
        if self.session.is_driving() && commands.is_empty() {
            let retuned = self.driver.retune(&mut self.session);
            self.messages.report(retuned);
            let bindings = &self.preferences.settings.bindings;
            let pad = self.gamepad.read();
            let can_go_on = self.driver.update(ctx, &mut self.session, bindings, pad, seconds);
            if !can_go_on {
                commands.push(Command::ToggleDrive);
            }
        }
        self.run(ctx, commands);
    }

    fn panels_ui(&mut self, ui: &mut egui::Ui) {
        if self.layout.inspector.shows_presets() {
            self.presets.follow(&self.preferences.home, self.session.scene());
        }
        let shown = Shown {
            session: &self.session,
            lab: &self.lab,
            presets: &self.presets.presets,
            notice: self.messages.notice.as_ref(),
            disk_news: self.disk.news.as_ref(),
            debug_news: self.debugging.news.as_ref(),
            opening: self.opening.as_ref().map(|opening| &opening.loading),
            link: self.live.as_ref().map(Live::listener),
            is_importing: self.importing.is_some(),
            is_filming: self.filming.is_some(),
        };
        let mut commands = self.layout.ui(ui, shown, &mut self.preferences.settings);
        if self.session.is_driving() {
            // A captured pointer is unseen, so a click on whatever is under it is not meant.
            commands.retain(|command| {
                self.driver.is_pointer_free
                    && matches!(command, Command::Retune(..) | Command::ToggleDrive)
            });
        } else if self.is_occupied() {
            commands.retain(|command| {
                !matches!(
                    command,
                    Command::Edit(_) | Command::Adjust(..) | Command::Pull(PullAction::Grab(_))
                )
            });
        }
        self.run(ui.ctx(), commands);
        if !ui.input(|input| input.pointer.any_down()) {
            self.dragging = None;
        }
    }

    /// The dialog, the import and the film, each of which lies over the panels.
    fn overlays_ui(&mut self, ctx: &egui::Context, gl: Option<&Arc<glow::Context>>) {
        if let Some(dialog) = &mut self.messages.dialog
            && let Some(answer) =
                self.layout.dialog_ui(ctx, dialog, &self.session, &self.preferences.settings)
        {
            self.answer(ctx, answer);
            ctx.request_repaint();
        }
        self.choosing_ui(ctx);
        if let Some(form) = &mut self.controls {
            let bindings = &mut self.preferences.settings.bindings;
            let pad = self.gamepad.read();
            // Nothing else would bring a frame when a stick moves, or a pad is plugged in.
            ctx.request_repaint_after_secs(if pad.is_some() { 0.03 } else { 0.5 });
            if form.ui(ctx, self.session.scene().system(), bindings, pad.as_ref()) {
                self.controls = None;
            }
        }
        let viewport = &mut self.layout.viewport;
        self.importing.take_if(|importing| importing.ui(ctx, &mut self.session, viewport));
        self.filming.take_if(|filming| {
            filming.ui(ctx, gl, &mut self.session, viewport, &mut self.messages)
        });
    }

    /// Keeps the draft and the settings on disk up to date.
    fn keep_work(&mut self, ctx: &egui::Context) {
        if !self.may_close {
            self.messages.report(self.recovery.autosave.follow(&self.session));
        }
        self.messages.report(self.preferences.keep(ctx, self.layout.lab.is_open));
    }

    fn update_title(&mut self, ctx: &egui::Context) {
        let mark = if self.session.document.is_dirty() { "*" } else { "" };
        let title = format!("{}{mark} - Quarterstep", self.session.scene().title());
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for MainWindow {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.frame(ui, frame.gl());
    }

    fn on_exit(&mut self, _gl: Option<&glow::Context>) {
        self.filming = None;
        viewport::release_gpu();
    }
}
