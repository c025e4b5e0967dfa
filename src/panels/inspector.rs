//! The panel of everything that can be edited: parameters on one tab, the rest on another.

use eframe::egui::{self, Ui};

use super::params::ParamsForm;
use super::scene_form::scene_form_ui;
use crate::app::{Command, Session};

#[derive(Default)]
pub struct Inspector {
    editing_scene: bool,
    params: ParamsForm,
}

impl Inspector {
    pub fn is_editing_scene(&self) -> bool {
        self.editing_scene
    }

    pub fn ui(&mut self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.editing_scene, false, "Parameters");
            ui.selectable_value(&mut self.editing_scene, true, "Scene")
                .on_hover_text("The setup and the level, with handles in the viewport");
            if !self.editing_scene {
                self.params.search_ui(ui);
            }
        });
        if !self.editing_scene {
            self.params.scope_ui(ui, session, commands);
        }
        ui.separator();
        egui::ScrollArea::vertical().id_salt(self.editing_scene).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().indent = 12.0;
                ui.visuals_mut().indent_has_left_vline = false;
                if self.editing_scene {
                    scene_form_ui(ui, session.scene(), commands);
                } else {
                    self.params.ui(ui, session, commands);
                }
            },
        );
    }
}
