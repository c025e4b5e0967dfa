//! Keeps the settings on disk.

use eframe::egui;
use quarterstep_sim::{Error, Result};

use crate::home::{Home, Settings};

pub struct Preferences {
    pub home: Home,
    pub settings: Settings,
    /// The settings as they are on disk.
    kept: Settings,
}

impl Preferences {
    pub fn load(home: Home) -> Self {
        let settings = home.settings();
        Self { home, kept: settings.clone(), settings }
    }

    /// Writes the settings when they have changed, but not in the middle of a drag.
    pub fn keep(&mut self, ctx: &egui::Context, lab_is_open: bool) -> Result<()> {
        let settings = &mut self.settings;
        settings.lab_is_open = lab_is_open;
        settings.zoom = ctx.zoom_factor();
        settings.maximized = ctx.input(|input| input.viewport().maximized == Some(true));
        if !settings.maximized {
            settings.window = (ctx.content_rect().size() * settings.zoom).round().into();
        }
        if *settings == self.kept || ctx.input(|input| input.pointer.any_down()) {
            return Ok(());
        }
        self.kept = settings.clone();
        let written = self.home.keep(settings);
        written.map_err(|error| Error::new(format!("The settings cannot be saved: {error}")))
    }
}
