//! The inspector for the setup and the level, generated from the scene's schema.

use eframe::egui::{self, Ui};
use quarterstep_sim::schema::{Field, Kind, Role, Value};
use quarterstep_sim::{Edit, Outline, Scene};

use super::field::{Change, FieldRow, toggle_featured};
use super::params::has_effect;
use crate::model::Command;
use crate::widgets::{Icon, in_words};

const TAKE_KEYS: [&str; 5] = ["duration", "tick_rate", "seed", "title", "about"];
const ZONE_KEYS: [&str; 6] = ["name", "reach", "within", "from", "to", "channel"];

pub fn take_ui(ui: &mut Ui, scene: &Scene, commands: &mut Vec<Command>) {
    let mut form = Form { scene, rig: None, commands };
    for field in TAKE_KEYS.iter().filter_map(|key| scene.system().schema.field(key)) {
        form.field_ui(ui, &field.name, field);
    }
}

/// The form for an object or an input key, without the objects that are parts of it.
pub fn object_ui(ui: &mut Ui, scene: &Scene, key: &str, commands: &mut Vec<Command>) {
    let mut form = Form { scene, rig: scene.rig().and_then(Result::ok), commands };
    match scene.field(key) {
        Ok(_) if key == "setup" => form.table_ui(ui, key, &scene.setup_in_use()),
        Ok(table) if key.starts_with("input.") => {
            form.fields_ui(ui, key, table, &["at", "name"]);
            super::input_key::inputs_ui(ui, scene, key, commands);
        }
        Ok(table) if key.starts_with("expect.") => form.fields_ui(ui, key, table, &ZONE_KEYS),
        Ok(field) if field.fields().is_empty() => {
            form.row_ui(
                ui,
                &FieldRow { key, name: "position", field, value: scene.value(key), reset: None },
            );
        }
        Ok(table) => form.table_ui(ui, key, table),
        Err(_) => {}
    }
}

/// The form for one table of the scene, such as `detect` or `expect.0`.
pub fn part_ui(ui: &mut Ui, scene: &Scene, key: &str, commands: &mut Vec<Command>) {
    if let Ok(table) = scene.field(key) {
        Form { scene, rig: None, commands }.table_ui(ui, key, table);
    }
}

struct Form<'a> {
    scene: &'a Scene,
    rig: Option<Outline>,
    commands: &'a mut Vec<Command>,
}

impl Form<'_> {
    fn table_ui(&mut self, ui: &mut Ui, key: &str, table: &Field) {
        for field in table.fields().iter().filter(|field| !field.holds_objects()) {
            let key = format!("{key}.{}", field.name);
            if has_effect(self.scene, &key, field) {
                self.field_ui(ui, &key, field);
            }
        }
    }

    fn fields_ui(&mut self, ui: &mut Ui, key: &str, table: &Field, names: &[&str]) {
        for field in names.iter().filter_map(|name| table.field(name)) {
            self.field_ui(ui, &format!("{key}.{}", field.name), field);
        }
    }

    fn field_ui(&mut self, ui: &mut Ui, key: &str, field: &Field) {
        // The list of a mesh's objects edits these.
        if field.role == Some(Role::Objects) {
            return;
        }
        if let Kind::Table(_) = field.kind {
            let header = egui::CollapsingHeader::new(in_words(&field.name)).id_salt(key);
            let section = header.show_unindented(ui, |ui| self.table_ui(ui, key, field));
            section.header_response.on_hover_text(&field.doc);
        } else if let Kind::List(item) = &field.kind
            && field.role != Some(Role::Joint)
        {
            self.list_ui(ui, key, field, item);
        } else {
            let value = self.scene.value(key);
            let is_set = !field.required && !self.scene.written(key).is_null();
            let reset = is_set.then_some((Icon::Reset, "Reset to the default"));
            self.row_ui(ui, &FieldRow { key, name: &field.name, field, value, reset });
        }
    }

    fn list_ui(&mut self, ui: &mut Ui, key: &str, list: &Field, item: &Field) {
        for index in 0..self.scene.written(key).as_array().map_or(0, Vec::len) {
            let key = &format!("{key}.{index}");
            let name = &format!("{} {index}", list.name);
            let reset = Some((Icon::Remove, "Remove it"));
            self.row_ui(
                ui,
                &FieldRow { key, name, field: item, value: self.scene.value(key), reset },
            );
        }
        if ui.button(format!("Add to the {}", list.name)).on_hover_text(&list.doc).clicked() {
            let addition = self.scene.addition(key, glam::DVec3::ZERO);
            self.commands.extend(addition.map(|(edit, _)| Command::Edit(edit)));
        }
    }

    fn row_ui(&mut self, ui: &mut Ui, row: &FieldRow) {
        let options = self.rig.as_ref().map_or_else(Vec::new, |rig| options(rig, row, self.scene));
        self.commands.extend(row.ui_among(ui, &options).map(|change| match change {
            Change::Set(Value::String(name)) if row.field.role == Some(Role::Rig) => {
                Command::SetRig(name)
            }
            Change::Set(value) => Command::Adjust(row.key.into(), Edit::set(row.key, value)),
            Change::ToggleFeatured => Command::Edit(toggle_featured(self.scene, row.key)),
            Change::PickFile => Command::PickFileFor(row.key.into()),
            Change::Reset => Command::Edit(Edit::remove(row.key)),
            Change::Compare => Command::CompareChoices(row.key.into()),
        }));
    }
}

/// What a field that names a joint or a motion can be, each with its depth in the tree.
fn options<'a>(rig: &'a Outline, row: &FieldRow, scene: &'a Scene) -> Vec<(&'a str, usize)> {
    match row.field.role {
        Some(Role::Joint) => {
            rig.joints.iter().map(|(name, depth)| (name.as_str(), *depth)).collect()
        }
        Some(Role::Motion) => rig
            .motions
            .iter()
            .map(String::as_str)
            .chain(scene.own_motions())
            .map(|name| (name, 0))
            .collect(),
        _ => Vec::new(),
    }
}
