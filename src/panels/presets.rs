//! The Presets tab: what differs from the defaults, and sets of values that are kept by name.

use std::path::PathBuf;

use eframe::egui::{self, Ui};
use quarterstep_sim::{Edit, Scene};

use crate::figures::plain;
use crate::model::{Command, Preset, PresetAction};
use crate::widgets::{Icon, heading, icon_button};

#[derive(Default)]
pub struct Presets {
    name: String,
    /// The preset whose cross has been clicked once.
    doomed: Option<PathBuf>,
}

impl Presets {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        presets: &[Preset],
        commands: &mut Vec<Command>,
    ) {
        let mut actions = Vec::new();
        heading(ui, "Your presets");
        for preset in presets {
            ui.horizontal(|ui| actions.extend(self.row_ui(ui, preset)));
        }
        ui.horizontal(|ui| {
            let name =
                egui::TextEdit::singleline(&mut self.name).hint_text("A name for these values");
            let name = ui.add(name.desired_width(ui.available_width() - 60.0));
            let keep = ui.add_enabled(!self.name.trim().is_empty(), egui::Button::new("Keep"));
            let name = name.labelled_by(keep.id);
            if keep.clicked()
                || name.lost_focus() && ui.input(|it| it.key_pressed(egui::Key::Enter))
            {
                actions.push(PresetAction::Keep(std::mem::take(&mut self.name)));
            }
        });
        ui.horizontal(|ui| {
            actions.extend(ui.button("Load a file…").clicked().then_some(PresetAction::LoadFile));
            actions
                .extend(ui.button("Save to a file…").clicked().then_some(PresetAction::SaveFile));
        });
        commands.extend(actions.into_iter().map(Command::Preset));
        ui.separator();
        changes_ui(ui, scene, commands);
    }

    fn row_ui(&mut self, ui: &mut Ui, preset: &Preset) -> Option<PresetAction> {
        let Preset { path, name, changes } = preset;
        if self.doomed.as_ref() == Some(path) {
            let (yes, no) =
                (ui.button(format!("Delete {name} for good")).clicked(), ui.button("No").clicked());
            return self.doomed.take_if(|_| yes || no).filter(|_| yes).map(PresetAction::Delete);
        }
        if icon_button(ui, Icon::Remove, &format!("Delete {name}")).clicked() {
            self.doomed = Some(path.clone());
        }
        let compare = icon_button(ui, Icon::Compare, &format!("Play {name} as a ghost"));
        let apply = ui.add(egui::Button::new(name).truncate()).on_hover_ui(|ui| match changes {
            Ok(values) if values.is_empty() => _ = ui.label("The scene has these values."),
            Ok(values) => values
                .iter()
                .for_each(|(key, value)| _ = ui.label(format!("{key} becomes {}", plain(value)))),
            Err(error) => _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
        });
        match (apply.clicked(), compare.clicked()) {
            (true, _) => Some(PresetAction::Apply(path.clone())),
            (_, compare) => compare.then(|| PresetAction::Compare(path.clone())),
        }
    }
}

fn changes_ui(ui: &mut Ui, scene: &Scene, commands: &mut Vec<Command>) {
    let (changed, reset) =
        (scene.changed_params(), |key: &str| Edit::remove(&format!("params.{key}")));
    heading(ui, "Differs from the defaults");
    for (key, field) in &changed {
        ui.horizontal_wrapped(|ui| {
            if icon_button(ui, Icon::Reset, &format!("Reset {key}")).clicked() {
                commands.push(Command::Edit(reset(key)));
            }
            commands.extend(
                ui.link(key)
                    .on_hover_text(&field.doc)
                    .clicked()
                    .then(|| Command::RevealParameter(key.clone())),
            );
            ui.label(
                format!("{} {}", plain(scene.value(&format!("params.{key}"))), field.unit)
                    .trim_end(),
            );
            ui.weak(format!("not {}", plain(&field.default)));
        });
    }
    if changed.is_empty() {
        ui.weak("Nothing.");
        return;
    }
    ui.horizontal(|ui| {
        if ui.button("Reset them all").clicked() {
            commands.push(Command::Edit(Edit::all(changed.iter().map(|(key, _)| reset(key)))));
        }
        if ui.button("Copy").on_hover_text("As lines for a scene's [params]").clicked() {
            let line = |(key, _): &(String, _)| {
                format!("{key} = {}\n", scene.value(&format!("params.{key}")))
            };
            ui.ctx().copy_text(changed.iter().map(line).collect());
        }
    });
}
