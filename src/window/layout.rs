//! The panels and the viewport, where each goes, and how the user has sized them.

use eframe::egui::{self, Panel, Ui, Vec2};
use quarterstep_sim::Loading;
use quarterstep_sim::link::Listener;

use crate::home::Settings;
use crate::model::lab::Lab;
use crate::model::{Command, Preset, Session, Side};
use crate::panels::code::{CodePane, DebugNews};
use crate::panels::dialogs::{self, Answer, Dialog};
use crate::panels::disk::{self, DiskNews};
use crate::panels::inspector::Inspector;
use crate::panels::lab::LabPanel;
use crate::panels::present::Presenter;
use crate::panels::scenes::{self, SceneBrowser};
use crate::panels::steps::StepsPanel;
use crate::panels::timeline::Timeline;
use crate::panels::{menu, present, welcome};
use crate::theme;
use crate::viewport::{Purpose, Viewport, caption_ui};

const CAPTION_HEIGHT: f32 = 104.0;

pub struct Layout {
    pub viewport: Viewport,
    pub inspector: Inspector,
    pub lab: LabPanel,
    pub code: CodePane,
    pub is_presenting: bool,
    pub presenter: Presenter,
    /// A view with a camera of its own, beside the first.
    pub second: Option<Viewport>,
    is_welcoming: bool,
    timeline: Timeline,
    steps: StepsPanel,
    browser: SceneBrowser,
}

/// All that the panels read. They can change none of it.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub session: &'a Session,
    pub lab: &'a Lab,
    pub presets: &'a [Preset],
    pub notice: Option<&'a Result<String, String>>,
    pub disk_news: Option<&'a DiskNews>,
    pub debug_news: Option<&'a DebugNews>,
    pub opening: Option<&'a Loading>,
    pub link: Option<&'a Listener>,
    pub is_importing: bool,
    pub is_filming: bool,
}

impl Shown<'_> {
    /// Returns the panel's size.
    fn panel_ui(self, ui: &mut Ui, panel: Panel, contents: impl FnOnce(&mut Ui)) -> Vec2 {
        let shown = panel.show(ui, |ui| {
            // An edit made now would be lost when the other scene arrives, or the import is cancelled.
            if self.opening.is_some() || self.is_importing {
                ui.disable();
            }
            contents(ui);
        });
        shown.response.rect.size()
    }
}

impl Layout {
    pub fn new(session: &Session, settings: &Settings) -> Self {
        let mut lab = LabPanel::default();
        lab.is_open = settings.lab_is_open;
        let mut layout = Self {
            viewport: Viewport::new(session),
            inspector: Inspector::default(),
            lab,
            is_presenting: false,
            presenter: Presenter::new(session),
            second: None,
            is_welcoming: false,
            timeline: Timeline::new(session),
            steps: StepsPanel::default(),
            browser: SceneBrowser::new(),
            code: CodePane::default(),
        };
        layout.show_own_code(session);
        layout
    }

    /// Forgets what belonged to the scene before.
    pub fn show_scene(&mut self, session: &Session) {
        self.viewport = Viewport::new(session);
        self.second = self.second.take().map(|_| self.viewport.second());
        self.timeline = Timeline::new(session);
        self.lab.leave_scene();
        self.presenter.show_scene(session);
        self.code = CodePane::default();
        self.show_own_code(session);
    }

    /// A user's own mechanic opens on its code. A sample opens on what it says about itself.
    fn show_own_code(&mut self, session: &Session) {
        let code = session.scene().code();
        let is_own = session
            .coding
            .open
            .as_ref()
            .is_some_and(|open| code.built_in_text(&open.path).is_none());
        if is_own && !self.lab.is_open {
            self.show_side(Side::Code);
        }
    }

    pub fn toggle_second_view(&mut self) {
        self.second = if self.second.is_some() { None } else { Some(self.viewport.second()) };
    }

    /// The view that a command for the camera is meant for.
    pub fn pointed_view(&mut self, ctx: &egui::Context) -> &mut Viewport {
        let pointer = ctx.pointer_latest_pos();
        match &mut self.second {
            Some(second) if pointer.is_some_and(|at| second.is_under(at)) => second,
            _ => &mut self.viewport,
        }
    }

    /// Returns whether any view was measuring.
    pub fn stop_measuring(&mut self) -> bool {
        let views = self.second.iter_mut().chain([&mut self.viewport]);
        let measuring: Vec<_> = views.filter(|view| view.is_measuring()).collect();
        let was_measuring = !measuring.is_empty();
        measuring.into_iter().for_each(Viewport::toggle_ruler);
        was_measuring
    }

    pub fn side(&self, session: &Session) -> Side {
        if self.lab.is_open {
            Side::Lab
        } else if self.code.is_open && session.has_code() {
            Side::Code
        } else if self.is_welcoming {
            Side::Welcome
        } else {
            Side::Scenes
        }
    }

    /// The lab lies over the others, so closing it gives back whichever was there.
    pub fn show_side(&mut self, side: Side) {
        self.lab.is_open = side == Side::Lab;
        if side != Side::Lab {
            self.code.is_open = side == Side::Code;
            self.is_welcoming = side == Side::Welcome;
        }
    }

    /// Returns what the user asked for.
    pub fn ui(&mut self, ui: &mut Ui, shown: Shown, settings: &mut Settings) -> Vec<Command> {
        let mut commands = Vec::new();
        self.viewport.shadows = settings.shadows;
        let purpose = if self.is_presenting {
            Purpose::Presenting
        } else if self.inspector.is_editing_scene() && !shown.is_importing {
            Purpose::Editing
        } else {
            Purpose::Inspecting(self.inspector.pointed_joint().map(str::to_owned))
        };
        if self.is_presenting {
            presenting_ui(ui, &mut self.presenter, shown, &mut commands);
        } else {
            self.working_ui(ui, shown, settings, &mut commands);
        }
        if let Some(second) =
            self.second.as_mut().filter(|_| !shown.is_filming && !self.is_presenting)
        {
            let width = ui.available_width();
            let panel =
                Panel::right("second view").frame(egui::Frame::NONE).default_size(0.42 * width);
            panel.size_range(0.15 * width..=0.7 * width).show(ui, |ui| {
                ui.set_min_size(ui.available_size());
                second.mirror(&self.viewport);
                second.ui(ui, shown.session, purpose.clone(), &mut commands);
            });
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            if shown.is_filming {
                // Drawing the view too would halve the speed of the film.
                ui.painter().rect_filled(ui.max_rect(), 0.0, theme::SKY);
            } else {
                self.viewport.ui(ui, shown.session, purpose, &mut commands);
                super::materials::start_reading(ui.ctx(), &self.viewport);
            }
        });
        commands
    }

    pub fn dialog_ui(
        &mut self,
        ctx: &egui::Context,
        dialog: &mut Dialog,
        session: &Session,
        settings: &Settings,
    ) -> Option<Answer> {
        dialogs::dialog_ui(ctx, dialog, session, settings, &mut self.browser)
    }

    fn working_ui(
        &mut self,
        ui: &mut Ui,
        shown: Shown,
        settings: &mut Settings,
        commands: &mut Vec<Command>,
    ) {
        let session = shown.session;
        let status = menu::Status {
            notice: shown.notice,
            opening: shown.opening,
            link: shown.link,
            settings,
        };
        shown.panel_ui(ui, Panel::top("menu"), |ui| menu::menu_ui(ui, session, status, commands));
        if let Some(news) = shown.disk_news {
            shown.panel_ui(ui, Panel::top("disk"), |ui| disk::disk_news_ui(ui, news, commands));
        }

        let details =
            Panel::right("details").default_size(settings.details_width).size_range(290.0..=600.0);
        let size = shown.panel_ui(ui, details, |ui| self.details_ui(ui, shown, settings, commands));
        settings.details_width = size.x;

        // The lab runs the whole height, since its tables and charts are tall.
        let side = self.side(session);
        if side == Side::Lab {
            let lab = Panel::left("lab").default_size(settings.lab_width).size_range(330.0..=640.0);
            let size = shown.panel_ui(ui, lab, |ui| {
                sides_ui(ui, session, side, commands);
                if !session.scene().about().is_empty() {
                    let height = ui.available_height();
                    let about =
                        Panel::bottom("about in the lab").frame(egui::Frame::NONE).resizable(true);
                    about.default_size(0.24 * height).size_range(28.0..=0.6 * height).show(
                        ui,
                        |ui| {
                            ui.add_space(4.0);
                            scenes::about_ui(ui, session);
                        },
                    );
                }
                self.lab.ui(ui, session, shown.lab, commands);
            });
            settings.lab_width = size.x;
        }

        self.timeline.follow(session);
        let least = self.timeline.least_height(session);
        let timeline =
            Panel::bottom("timeline").resizable(true).default_size(least + settings.timeline_extra);
        let timeline = timeline.min_size(least).max_size(least.max(0.6 * ui.available_height()));
        let size = shown.panel_ui(ui, timeline, |ui| self.timeline.ui(ui, session, commands));
        settings.timeline_extra = size.y - least;

        if side == Side::Code {
            // The viewport keeps a good share of a small window.
            let widest = (0.55 * ui.available_width()).max(330.0);
            let code =
                Panel::left("code").default_size(settings.code_width).size_range(330.0..=widest);
            let size = shown.panel_ui(ui, code, |ui| {
                sides_ui(ui, session, side, commands);
                self.code.ui(ui, session, shown.debug_news, commands);
            });
            settings.code_width = size.x;
        }
        if side == Side::Scenes || side == Side::Welcome {
            let scenes =
                Panel::left("scenes").default_size(settings.scenes_width).size_range(170.0..=420.0);
            let size = shown.panel_ui(ui, scenes, |ui| {
                sides_ui(ui, session, side, commands);
                if side == Side::Welcome {
                    return welcome::welcome_ui(ui, &self.browser, session, commands);
                }
                self.browser.ui(ui, session, commands);
                scenes::about_ui(ui, session);
            });
            settings.scenes_width = size.x;
        }
    }

    fn details_ui(
        &mut self,
        ui: &mut Ui,
        shown: Shown,
        settings: &mut Settings,
        commands: &mut Vec<Command>,
    ) {
        // Editing needs the room, and has no use for the steps.
        if !self.inspector.is_editing_scene() {
            let height = ui.available_height();
            let steps = Panel::bottom("steps")
                .resizable(true)
                .frame(egui::Frame::NONE)
                .default_size(settings.steps_height.unwrap_or(0.42 * height))
                .size_range(120.0..=(height - 120.0).max(120.0));
            let size = shown.panel_ui(ui, steps, |ui| self.steps.ui(ui, shown.session, commands));
            settings.steps_height = Some(size.y);
        }
        self.inspector.ui(ui, shown.session, shown.presets, commands);
    }
}

fn presenting_ui(
    ui: &mut Ui,
    presenter: &mut Presenter,
    shown: Shown,
    commands: &mut Vec<Command>,
) {
    let session = shown.session;
    Panel::bottom("plain transport")
        .resizable(false)
        .show(ui, |ui| present::transport_ui(ui, session, commands));
    if presenter.has_side(session) {
        Panel::right("featured")
            .resizable(false)
            .exact_size(290.0)
            .show(ui, |ui| presenter.side_ui(ui, session, shown.notice, commands));
    }
    let band = Panel::bottom("caption")
        .resizable(false)
        .exact_size(CAPTION_HEIGHT)
        .frame(egui::Frame::NONE);
    band.show(ui, |ui| {
        let (_, band) = ui.allocate_space(ui.available_size());
        caption_ui(ui, band, session);
    });
}

/// The things that the left side can show.
fn sides_ui(ui: &mut Ui, session: &Session, shown: Side, commands: &mut Vec<Command>) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        for (name, side) in [
            ("Welcome", Side::Welcome),
            ("Scenes", Side::Scenes),
            ("Lab", Side::Lab),
            ("Code", Side::Code),
        ] {
            if side == Side::Code && !session.has_code() {
                continue;
            }
            if ui.selectable_label(shown == side, name).clicked() {
                commands.push(Command::ShowSide(side));
            }
        }
    });
}
