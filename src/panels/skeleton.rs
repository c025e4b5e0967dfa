//! The rig's joints as a tree, from which a scene's joint fields are filled.

use eframe::egui::{self, Ui};
use quarterstep_sim::schema::{Field, Kind, Role, Value};
use quarterstep_sim::{Edit, Outline, Scene};

use crate::model::Command;
use crate::widgets::{in_words, matches, search_box};

#[derive(Default)]
pub struct SkeletonPanel {
    /// The key that clicks fill.
    key: String,
    query: String,
    /// The joint under the pointer.
    pub pointed: Option<String>,
}

/// A field that names joints.
struct Slot {
    key: String,
    title: String,
    is_list: bool,
}

/// The one name or the several that a value holds.
pub fn names(value: &Value) -> Vec<&str> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).filter(|name| !name.is_empty()).collect()
}

/// Returns the name under the pointer, and the field's new value if one was clicked. A list is
/// kept in the order of the tree, which is from base to tip.
pub fn tree_ui<'a>(
    ui: &mut Ui,
    options: &[(&'a str, usize)],
    picked: &[&str],
    is_list: bool,
) -> (Option<&'a str>, Option<Value>) {
    let (mut pointed, mut value) = (None, None);
    ui.spacing_mut().item_spacing.y = 1.0;
    for &(name, depth) in options {
        let row = ui.horizontal(|ui| {
            ui.add_space(9.0 * depth.min(16) as f32);
            ui.selectable_label(picked.contains(&name), name)
        });
        pointed = pointed.or(row.inner.hovered().then_some(name));
        if row.inner.clicked() {
            let all = options.iter().map(|option| option.0);
            let toggled = all.filter(|other| picked.contains(other) != (*other == name));
            value = Some(if is_list { toggled.collect() } else { name.into() });
        }
    }
    (pointed, value)
}

fn find_slots(scene: &Scene, table: &Field, key: &str, title: &str, slots: &mut Vec<Slot>) {
    for field in table.fields() {
        let key = format!("{key}.{}", field.name);
        if field.role == Some(Role::Joint) {
            let title = in_words(format!("{title} {}", field.name).trim());
            slots.push(Slot { key, title, is_list: matches!(field.kind, Kind::List(_)) });
        } else if let Kind::List(item) = &field.kind {
            for (index, value) in scene.written(&key).as_array().into_iter().flatten().enumerate() {
                let name = value["name"].as_str().map_or(index.to_string(), str::to_owned);
                find_slots(
                    scene,
                    item,
                    &format!("{key}.{index}"),
                    &format!("{} {name}:", field.name),
                    slots,
                );
            }
        }
    }
}

impl SkeletonPanel {
    pub fn ui(&mut self, ui: &mut Ui, scene: &Scene, rig: &Outline, commands: &mut Vec<Command>) {
        let mut slots = Vec::new();
        find_slots(scene, &scene.setup_in_use(), "setup", "", &mut slots);
        let slot = slots.iter().find(|slot| slot.key == self.key).or(slots.first());
        if let Some(slot) = slot {
            ui.horizontal(|ui| {
                let label = ui.label("A click picks");
                let combo = egui::ComboBox::from_id_salt("slot")
                    .selected_text(&slot.title)
                    .width(ui.available_width());
                let combo = combo.show_ui(ui, |ui| {
                    for other in &slots {
                        ui.selectable_value(&mut self.key, other.key.clone(), &other.title);
                    }
                });
                combo.response.labelled_by(label.id);
            });
        } else {
            ui.weak("Nothing in the scene names a joint yet. Add to the setup under Scene.");
        }
        search_box(ui, &mut self.query, "Search the joints");
        let picked = slot.map_or_else(Vec::new, |slot| names(scene.value(&slot.key)));
        let all = rig.joints.iter().map(|(name, depth)| (name.as_str(), *depth));
        let shown: Vec<_> = all
            .filter(|(name, _)| picked.contains(name) || matches(&self.query, &[name]))
            .collect();
        let (pointed, value) = tree_ui(ui, &shown, &picked, slot.is_some_and(|slot| slot.is_list));
        self.pointed = pointed.map(str::to_owned);
        commands.extend(
            slot.zip(value).map(|(slot, value)| Command::Edit(Edit::set(&slot.key, value))),
        );
    }
}
