//! The Scene tab: the list of objects, and below it the form of the selected one.

use eframe::egui::{self, Ui};
use quarterstep_sim::schema::{Field, Kind};
use quarterstep_sim::{Edit, Object, Scene};

use super::mesh_objects::MeshObjects;
use super::scene_form::{object_ui, take_ui};
use crate::model::{Command, Session};
use crate::widgets::{command_button, heading, in_words, object_title};

const ROW_HEIGHT: f32 = 18.0;
const INDENT: f32 = 14.0;

#[derive(Default)]
pub struct Outliner {
    /// The selection that the list has already scrolled to.
    revealed: Option<String>,
    mesh_objects: MeshObjects,
}

/// The key of an object, and those of all that it is part of.
fn lineage(objects: &[Object], object: Option<&Object>) -> Vec<String> {
    let mut keys = Vec::new();
    let mut next = object;
    while let Some(object) = next {
        keys.push(object.key.clone());
        next = objects.iter().find(|it| Some(&it.key) == object.parent.as_ref());
    }
    keys
}

impl Outliner {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        let (scene, selection) = (session.scene(), session.selection());
        let mut objects = scene.objects();
        let selected = objects.iter().find(|it| Some(&*it.key) == selection).cloned();
        // Parts are listed while their owner, or one of them, is selected.
        let open = lineage(&objects, selected.as_ref());
        objects.retain(|it| it.parent.as_ref().is_none_or(|parent| open.contains(parent)));
        ui.horizontal(|ui| {
            ui.menu_button("Add…", |ui| add_ui(ui, scene, selected.as_ref(), commands));
            let is_item = session.selected_item().is_some();
            ui.add_enabled_ui(is_item, |ui| {
                command_button(ui, Command::Duplicate, false, "", commands);
                command_button(ui, Command::Delete, false, "", commands);
                if ui
                    .button("Try without")
                    .on_hover_text("Plays a ghost in a scene that lacks this")
                    .clicked()
                {
                    commands.push(Command::TryWithout);
                }
            });
        });
        egui::Frame::NONE.fill(crate::theme::well()).corner_radius(3.0).inner_margin(3.0).show(
            ui,
            |ui| {
                self.list_ui(ui, &objects, selection, commands);
            },
        );
        egui::ScrollArea::vertical().id_salt("object").auto_shrink(false).show(ui, |ui| match selection {
            Some(key) => {
                heading(ui, &selected.map_or_else(|| key.replace('.', " key "), |it| it.label));
                if key == "setup" && scene.has_stored_start() {
                    ui.label("This scene starts from a stored state, which replaces the starting pose.");
                    commands.extend(ui.button("Use the setup again").clicked().then(|| Command::Edit(Edit::remove("start"))));
                }
                object_ui(ui, scene, key, commands);
                self.mesh_objects.ui(ui, session, key, commands);
            }
            None => {
                heading(ui, "The take");
                take_ui(ui, scene, commands);
                if let Some(hash) = session.hash() {
                    ui.add(egui::Label::new(egui::RichText::new(format!("Hash {hash:016x}")).weak()).selectable(true))
                        .on_hover_text("Of every channel, as `quarterstep run` prints it");
                }
            }
        });
    }

    fn list_ui(
        &mut self,
        ui: &mut Ui,
        objects: &[Object],
        selection: Option<&str>,
        commands: &mut Vec<Command>,
    ) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (0.36 * ui.available_height()).max(3.0 * ROW_HEIGHT);
        let mut list = egui::ScrollArea::vertical()
            .id_salt("objects")
            .max_height(height)
            .min_scrolled_height(height);
        if self.revealed.as_deref() != selection {
            self.revealed = selection.map(str::to_owned);
            if let Some(index) = objects.iter().position(|it| Some(&*it.key) == selection) {
                list = list.vertical_scroll_offset(
                    ((index + 2) as f32 * ROW_HEIGHT - 0.5 * height).max(0.0),
                );
            }
        }
        list.auto_shrink(false).show_rows(ui, ROW_HEIGHT, objects.len() + 1, |ui, rows| {
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                for object in rows.map(|row| row.checked_sub(1).map(|index| &objects[index])) {
                    let key = object.map(|it| it.key.as_str());
                    let indent =
                        if object.is_some_and(|it| it.parent.is_some()) { INDENT } else { 0.0 };
                    ui.spacing_mut().button_padding = egui::vec2(6.0 + indent, 1.0);
                    let label = object.map_or("The take".into(), |it| object_title(&it.label));
                    let response =
                        ui.add(egui::Button::selectable(key == selection, label).truncate());
                    if response.clicked() {
                        self.revealed = key.map(str::to_owned);
                        commands.push(Command::Select(self.revealed.clone()));
                    }
                    commands.extend(response.double_clicked().then_some(Command::FrameActor));
                }
            });
        });
    }
}

/// The keys of the lists of objects in a table, and in the tables that are part of it.
fn lists<'a>(table: &'a Field, key: &str) -> Vec<(String, &'a Field)> {
    let leaves = table.leaves().into_iter();
    let lists =
        leaves.filter(|(_, field)| matches!(field.kind, Kind::List(_)) && field.holds_objects());
    lists.map(|(name, field)| (format!("{key}.{name}"), field)).collect()
}

fn add_ui(ui: &mut Ui, scene: &Scene, selected: Option<&Object>, commands: &mut Vec<Command>) {
    let lists_of = |key: &str| scene.field(key).map(|it| lists(it, key)).unwrap_or_default();
    let mut sections = vec![
        ("setup", scene.system().title, lists_of("setup")),
        ("level", "Level", lists_of("level")),
    ];
    if let Some(object) = selected {
        let key = object.parent.as_ref().unwrap_or(&object.key);
        // Only an item of a list has lists that the setup and the level do not offer already.
        let offered: Vec<_> = sections.iter().flat_map(|it| &it.2).map(|(list, _)| list).collect();
        let mut own = lists_of(key);
        own.retain(|(list, _)| !offered.contains(&list));
        sections.insert(0, (key, "To the selection", own));
    }
    for (key, title, lists) in sections {
        for (index, (list, field)) in lists.into_iter().enumerate() {
            if index == 0 {
                heading(ui, title);
            }
            let is_file =
                matches!(&field.kind, Kind::List(item) if item.fields().iter().any(Field::is_path));
            let name = in_words(&list[key.len() + 1..]) + if is_file { "…" } else { "" };
            if ui.button(name).on_hover_text(&field.doc).clicked() {
                commands.push(if is_file { Command::ImportLevel } else { Command::Add(list) });
            }
        }
    }
    heading(ui, "Checks");
    if ui.button("Zone to reach").on_hover_text("A ball that the actor must enter").clicked() {
        commands.push(Command::Add("expect".to_owned()));
    }
}
