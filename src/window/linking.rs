//! Opens and closes the live link, and shows each game that connects.

use eframe::egui;
use quarterstep_sim::Result;
use quarterstep_sim::link::usual_port;

use super::MainWindow;
use crate::model::{Command, Linked, Live, Source};
use crate::samples;

impl MainWindow {
    pub(super) fn toggle_listening(&mut self) -> Result<()> {
        if self.live.take().is_none() {
            self.listen_on(usual_port()?)?;
        }
        Ok(())
    }

    pub(super) fn listen_on(&mut self, port: u16) -> Result<()> {
        self.live = Some(Live::start(port, self.preferences.home.recordings(), &self.wake)?);
        Ok(())
    }

    pub(super) fn follow_link(&mut self, ctx: &egui::Context) {
        self.session.is_listening = self.live.is_some();
        // A new run must not take the place of a question that is being asked.
        let Some(live) = self.live.as_mut().filter(|_| self.messages.dialog.is_none()) else {
            return;
        };
        let run = match live.follow(&mut self.session) {
            Ok(Some(run)) => run,
            Ok(None) => return,
            Err(error) => return self.messages.report(Err(error)),
        };
        // Whoever opens a level and then listens wants the game on it. A sample's level is not theirs.
        let scene = self.session.scene();
        let is_a_sample = samples::all().iter().any(|sample| sample.name == scene.name());
        let level = if is_a_sample { None } else { Some(scene.clone()) };
        self.run(ctx, vec![Command::Open(Source::Live(Linked(run, level)))]);
    }
}
