//! The named objects of the selected mesh, each of which can be hidden or left out of collision.

use eframe::egui::{self, Align, Layout, RichText, Ui, vec2};
use quarterstep_sim::schema::Role;
use quarterstep_sim::{Edit, MeshObject, ObjectSwitch, Scene};

use crate::model::{Command, Session};
use crate::widgets::{heading, in_words};

const ROW_HEIGHT: f32 = 20.0;
const COLUMN_WIDTH: f32 = 44.0;
const MOST_ROWS: usize = 12;
/// From the right, with each one's title, and what a tick in it does.
const COLUMNS: [(ObjectSwitch, &str, &str); 2] =
    [(ObjectSwitch::Collides, "Solid", "Collide with"), (ObjectSwitch::Shown, "Shown", "Show")];

#[derive(Default)]
pub struct MeshObjects {
    /// A part of the names that are listed.
    filter: String,
}

impl MeshObjects {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, key: &str, commands: &mut Vec<Command>) {
        let objects = session.take().level().objects(key);
        if !objects.is_empty() {
            self.list_ui(ui, session.scene(), key, objects, commands);
        }
        // These come last, so that the list stays under the pointer when one appears.
        resets_ui(ui, session.scene(), key, commands);
    }

    fn list_ui(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        key: &str,
        objects: &[MeshObject],
        commands: &mut Vec<Command>,
    ) {
        heading(ui, "Objects");
        row(ui, |ui| {
            for (_, title, _) in COLUMNS {
                cell(ui, |ui| _ = ui.label(RichText::new(title).small().weak()));
            }
            let field = egui::TextEdit::singleline(&mut self.filter).hint_text("Find by name");
            let field = ui.add(field.desired_width(ui.available_width()));
            field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Find"));
        });
        let filter = self.filter.to_lowercase();
        let is_listed =
            |it: &&MeshObject| filter.is_empty() || it.name.to_lowercase().contains(&filter);
        let listed: Vec<_> = objects.iter().filter(is_listed).collect();
        let mut objects_ui = |ui: &mut Ui, name: RichText, objects: &[&MeshObject]| {
            if let Some((switch, is_on)) = switches_ui(ui, name, objects) {
                commands.push(Command::Edit(switch.edit(scene, key, objects, is_on)));
            }
        };
        if listed.is_empty() {
            ui.weak("No object has that in its name.");
        } else if listed.len() > 1 {
            objects_ui(ui, RichText::new(format!("All {}", listed.len())).strong(), &listed);
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let height = ROW_HEIGHT * listed.len().min(MOST_ROWS) as f32;
            let list = egui::ScrollArea::vertical().id_salt("mesh objects").max_height(height);
            list.min_scrolled_height(height).show_rows(ui, ROW_HEIGHT, listed.len(), |ui, rows| {
                for &object in &listed[rows] {
                    let name = if object.name.is_empty() { "(no name)" } else { &object.name };
                    objects_ui(ui, RichText::new(name), &[object]);
                }
            });
        });
    }
}

/// Empties the scene's lists of objects. No tick box can remove a name that the file has lost.
fn resets_ui(ui: &mut Ui, scene: &Scene, key: &str, commands: &mut Vec<Command>) {
    let Ok(mesh) = scene.field(key) else { return };
    for list in mesh.fields().iter().filter(|field| field.role == Some(Role::Objects)) {
        let key = format!("{key}.{}", list.name);
        let count = scene.written(&key).as_array().map_or(0, Vec::len);
        let words = format!("Reset \"{}\" ({count})", in_words(&list.name));
        if count > 0 && ui.small_button(words).on_hover_text(&list.doc).clicked() {
            commands.push(Command::Edit(Edit::remove(&key)));
        }
    }
}

/// One row, for one object or for several. It returns the switch that was clicked.
fn switches_ui(
    ui: &mut Ui,
    name: RichText,
    objects: &[&MeshObject],
) -> Option<(ObjectSwitch, bool)> {
    let mut clicked = None;
    row(ui, |ui| {
        for (switch, _, verb) in COLUMNS {
            let count = objects.iter().filter(|object| switch.is_on(object)).count();
            let mut is_on = count == objects.len();
            let is_mixed = count > 0 && !is_on;
            let label = format!("{verb} {}", name.text());
            cell(ui, |ui| {
                let response =
                    ui.add(egui::Checkbox::without_text(&mut is_on).indeterminate(is_mixed));
                response.widget_info(|| {
                    egui::WidgetInfo::selected(egui::Role::CheckBox, true, is_on, &label)
                });
                if response.on_hover_text(&label).changed() {
                    clicked = Some((switch, is_on));
                }
            });
        }
        let triangles: usize = objects.iter().map(|object| object.triangles).sum();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(name).truncate())
                .on_hover_text(format!("{triangles} triangles"));
        });
    });
    clicked
}

fn row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.set_height(ROW_HEIGHT);
        ui.spacing_mut().item_spacing.x = 0.0;
        contents(ui);
    });
}

fn cell(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let layout = Layout::centered_and_justified(egui::Direction::TopDown);
    ui.allocate_ui_with_layout(vec2(COLUMN_WIDTH, ROW_HEIGHT), layout, contents);
}
