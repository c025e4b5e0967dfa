//! The panel of everything that can be edited: parameters on one tab, the rest on others.

use eframe::egui::{self, Ui};

use super::outliner::Outliner;
use super::params::ParamsForm;
use super::presets::Presets;
use super::skeleton::SkeletonPanel;
use crate::model::{Command, Preset, Session};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Tab {
    #[default]
    Parameters,
    Scene,
    Presets,
    Skeleton,
}

#[derive(Default)]
pub struct Inspector {
    tab: Tab,
    params: ParamsForm,
    outliner: Outliner,
    presets: Presets,
    skeleton: SkeletonPanel,
}

impl Inspector {
    pub fn is_editing_scene(&self) -> bool {
        self.tab == Tab::Scene
    }

    pub fn shows_presets(&self) -> bool {
        self.tab == Tab::Presets
    }

    pub fn edit_scene(&mut self) {
        self.tab = Tab::Scene;
    }

    pub fn show_parameters(&mut self) {
        self.tab = Tab::Parameters;
    }

    pub fn reveal(&mut self, parameter: String) {
        (self.tab, self.params.query) = (Tab::Parameters, parameter);
    }

    /// The joint that the pointer is on in the skeleton tree.
    pub fn pointed_joint(&self) -> Option<&str> {
        self.skeleton.pointed.as_deref().filter(|_| self.tab == Tab::Skeleton)
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        presets: &[Preset],
        commands: &mut Vec<Command>,
    ) {
        let has_rig = session.scene().has_rig();
        if self.tab == Tab::Skeleton && !has_rig {
            self.tab = Tab::Parameters;
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.tab, Tab::Parameters, "Parameters");
            ui.selectable_value(&mut self.tab, Tab::Scene, "Scene")
                .on_hover_text("The setup and the level, with handles in the viewport");
            ui.selectable_value(&mut self.tab, Tab::Presets, "Presets")
                .on_hover_text("What differs from the defaults, and your named sets of values");
            if has_rig {
                ui.selectable_value(&mut self.tab, Tab::Skeleton, "Skeleton")
                    .on_hover_text("The rig's joints, to find and to pick");
            }
        });
        if self.tab == Tab::Parameters && !session.scene().system().params().fields().is_empty() {
            ui.horizontal(|ui| {
                if session.scene().reel().is_none() {
                    self.params.scope_ui(ui, session, commands);
                }
                self.params.search_ui(ui);
            });
        }
        // It is always there, or the first move of a slider would push that slider down.
        if self.tab == Tab::Parameters && session.is_a_game() {
            let doc = "Puts the changed values into the game's own scene files.";
            if ui.button("Write to the game…").on_hover_text(doc).clicked() {
                commands.push(Command::WriteBack);
            }
        }
        ui.separator();
        ui.spacing_mut().indent = 12.0;
        ui.visuals_mut().indent_has_left_vline = false;
        let scrolled = egui::ScrollArea::vertical().id_salt(self.tab).auto_shrink(false);
        match self.tab {
            Tab::Parameters => _ = scrolled.show(ui, |ui| self.params.ui(ui, session, commands)),
            Tab::Scene => self.outliner.ui(ui, session, commands),
            Tab::Presets => {
                scrolled.show(ui, |ui| self.presets.ui(ui, session.scene(), presets, commands));
            }
            Tab::Skeleton => match session.scene().rig() {
                Some(Ok(rig)) => self.skeleton.ui(ui, session, &rig, commands),
                Some(Err(error)) => {
                    _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string())
                }
                None => {}
            },
        }
    }
}
