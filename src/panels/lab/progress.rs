//! The button that starts one of the lab's tasks or, while that runs, its progress.

use std::time::Duration;

use eframe::egui::{self, Ui};

use super::error_ui;
use crate::model::lab::{LabAction, Page};
use crate::model::{Command, Task};

/// Returns whether to start it.
pub fn task_ui<T>(
    ui: &mut Ui,
    task: &Task<T>,
    page: Page,
    verb: &str,
    commands: &mut Vec<Command>,
) -> bool {
    let Some((done, total)) = task.progress() else {
        let start = ui.add(egui::Button::new(verb).min_size([ui.available_width(), 24.0].into()));
        if let Some(error) = task.error() {
            error_ui(ui, error);
        }
        return start.clicked();
    };
    ui.ctx().request_repaint_after(Duration::from_millis(100));
    ui.horizontal(|ui| {
        if ui.add(egui::Button::new("Stop").min_size([0.0, 24.0].into())).clicked() {
            commands.push(Command::Lab(LabAction::Stop(page)));
        }
        let bar = egui::ProgressBar::new(done as f32 / total.max(1) as f32);
        ui.add(bar.text(format!("{done} of {total} takes")));
    });
    false
}
