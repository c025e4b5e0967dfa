//! The buttons in the viewport's corner.

use eframe::egui::{self, Rect, Ui};

use super::{Purpose, Viewport, gizmo};
use crate::model::{Command, Session, Tool};
use crate::widgets::command_button;

impl Viewport {
    pub(super) fn second_toolbar_ui(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect().shrink(8.0)));
        ui.horizontal(|ui| {
            command_button(
                ui,
                Command::ToggleFollow,
                self.follows,
                "Keep the actor in the middle.",
                commands,
            );
            if ui.button("Close this view").clicked() {
                commands.push(Command::ToggleSecondView);
            }
        });
    }

    /// Returns what it covers.
    pub(super) fn toolbar_ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        commands: &mut Vec<Command>,
    ) -> Rect {
        // The legend has the other corner.
        let room = ui.max_rect().shrink(8.0).with_max_x(ui.max_rect().right() - 176.0);
        let corner = egui::UiBuilder::new().max_rect(room);
        let mut ui = ui.new_child(corner);
        ui.horizontal_wrapped(|ui| {
            command_button(
                ui,
                Command::ToggleFollow,
                self.follows,
                "Keep the actor in the middle.",
                commands,
            );
            let doc = "Cut away whatever is between the camera and the actor.";
            command_button(ui, Command::ToggleCutaway, self.cutaway, doc, commands);
            command_button(ui, Command::FrameActor, false, "Move in close.", commands);
            if session.explanation().shot.is_some() {
                let doc = "Look through the camera that the system simulates.";
                command_button(ui, Command::ToggleGameCamera, self.game_camera, doc, commands);
            }
            if self.fan != glam::Vec3::ZERO {
                let doc = "The ghosts are drawn to one side of where they are.";
                command_button(ui, Command::ToggleFan, true, doc, commands);
            }
            if self.camera.is_orthographic {
                command_button(ui, Command::ToggleOrthographic, true, "No perspective.", commands);
            }
            if self.is_measuring() {
                command_button(ui, Command::ToggleRuler, true, "Click two points.", commands);
            }
            if self.materials {
                let doc = "Show base colours and textures.";
                command_button(ui, Command::ToggleMaterials, true, doc, commands);
            }
        });
        if self.purpose == Purpose::Editing {
            ui.horizontal_wrapped(|ui| self.tools_ui(ui, commands));
        }
        if self.materials {
            self.material_files.news_ui(&mut ui);
        }
        self.veil.ui(&mut ui, session, commands);
        ui.min_rect()
    }

    fn tools_ui(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        for (tool, doc) in [
            (Tool::Move, "Drag an arm, or the middle to slide it level."),
            (Tool::Turn, "Drag a ring."),
            (Tool::Scale, "Drag an arm, or the middle for all three."),
            (Tool::Place, "Click a surface to put the selection there."),
        ] {
            command_button(ui, Command::UseTool(tool), self.handles.tool == tool, doc, commands);
        }
        ui.add_space(6.0);
        let doc =
            format!("To {} m and {}°. Holding Ctrl does the opposite.", gizmo::GRID, gizmo::ANGLE);
        command_button(ui, Command::ToggleSnap, self.handles.snaps, &doc, commands);
    }
}
