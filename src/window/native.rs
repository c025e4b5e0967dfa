//! Puts the window on the desktop.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use eframe::egui;
use quarterstep_sim::Document;

use super::MainWindow;
use crate::home::Home;
use crate::model::{Command, Session, Side, Source};

const ICON: &[u8] = include_bytes!("../../icon/icon.png");

/// A window that is ready to open. Its scene is loaded first, so that a bad one is reported without
/// a window flashing up.
pub struct NativeWindow {
    session: Session,
    /// No scene was asked for, so the user may not know what there is.
    pub welcomes: bool,
    /// Those of a designer's copy, which it opens presenting.
    pub packs: Vec<PathBuf>,
    /// What the session's threads wake, once there is a window.
    context: Arc<OnceLock<egui::Context>>,
}

impl NativeWindow {
    pub fn load(document: Document, tick: Option<usize>) -> Result<Self> {
        let context = Arc::new(OnceLock::<egui::Context>::new());
        let sleeper = context.clone();
        let wake = move || sleeper.get().map_or((), |ctx| ctx.request_repaint());
        Ok(Self {
            session: Session::open(document, tick, Arc::new(wake))?,
            welcomes: false,
            packs: Vec::new(),
            context,
        })
    }

    /// Returns when it is closed. `file` joins the recent ones. `untrusted` is a scene to ask about at once.
    pub fn run(self, file: Option<&Path>, untrusted: Option<&Path>, listens: bool) -> Result<()> {
        let home = Home::find();
        let settings = home.settings();
        let viewport = egui::ViewportBuilder::default()
            .with_app_id("quarterstep")
            .with_inner_size(settings.window)
            .with_maximized(settings.maximized)
            .with_min_inner_size([960.0, 560.0])
            .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
            .with_drag_and_drop(true);
        let options = eframe::NativeOptions {
            viewport,
            // The default menu's Cmd+Q ends the process at once. Without it the key reaches the
            // window, which asks about unsaved edits.
            #[cfg(target_os = "macos")]
            event_loop_builder: Some(Box::new(|builder| {
                winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
            })),
            ..Default::default()
        };
        let create: eframe::AppCreator = Box::new(move |creation| {
            let ctx = self.context.get_or_init(|| creation.egui_ctx.clone());
            let mut window = MainWindow::new(ctx, self.session, home);
            window.layout.is_presenting = !self.packs.is_empty();
            window.layout.presenter.packs = self.packs;
            if self.welcomes {
                window.layout.show_side(Side::Welcome);
            }
            if let Some(file) = file {
                window.preferences.settings.remember(file);
            }
            if let Some(scene) = untrusted {
                window.run(ctx, vec![Command::Open(Source::File(scene.to_owned()))]);
            }
            if listens {
                window.run(ctx, vec![Command::ToggleListen]);
            }
            Ok(Box::new(window))
        });
        eframe::run_native("Quarterstep", options, create).map_err(|error| {
            let cause = match error {
                eframe::Error::WinitEventLoop(_) | eframe::Error::Winit(_) => "there is no display".into(),
                other => other.to_string(),
            };
            anyhow!(
                "cannot open a window: {cause}. Every command works without one; see `quarterstep --help`"
            )
        })
    }
}
