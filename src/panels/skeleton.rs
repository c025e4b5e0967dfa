//! The rig's joints as a tree, from which a scene's joint fields are filled, and its parts.

use std::sync::Arc;

use eframe::egui::{self, Ui};
use quarterstep_sim::schema::{Field, Kind, Role, Value};
use quarterstep_sim::{Edit, Outline, Scene, SystemInfo};

use crate::model::{Command, Session, Shared, Source};
use crate::widgets::{in_words, matches, search_box};

/// A longer list of parts starts folded, or it would push the joints out of sight.
const FEW_PARTS: usize = 6;

#[derive(Default)]
pub struct SkeletonPanel {
    /// The key that clicks fill.
    key: String,
    /// The selection that `key` has been turned to.
    followed: Option<String>,
    query: String,
    others: Option<(Arc<Scene>, Vec<&'static SystemInfo>)>,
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

/// A tick box for each part, if the system has a key for those that are hidden.
fn parts_ui(ui: &mut Ui, scene: &Scene, rig: &Outline, commands: &mut Vec<Command>) {
    let setup = scene.setup_in_use();
    let Some(field) = setup.fields().iter().find(|it| it.role == Some(Role::HiddenParts)) else {
        return;
    };
    let key = format!("setup.{}", field.name);
    let hidden = names(scene.value(&key));
    // A name that is left over from another rig is listed too, so that it can be taken out.
    let mut parts: Vec<&str> = rig.parts.iter().map(String::as_str).collect();
    let stale: Vec<&str> = hidden.iter().copied().filter(|name| !parts.contains(name)).collect();
    let shown = parts.iter().filter(|name| !hidden.contains(name)).count();
    let title = format!("Parts: {shown} of {} shown", parts.len());
    parts.extend(&stale);
    if parts.is_empty() {
        return;
    }
    let header = egui::CollapsingHeader::new(title).id_salt("parts");
    header.default_open(parts.len() <= FEW_PARTS).show(ui, |ui| {
        for &part in &parts {
            let mut is_shown = !hidden.contains(&part);
            let mut label = part.to_owned();
            if stale.contains(&part) {
                label += " (not in this rig)";
            }
            if !ui.checkbox(&mut is_shown, label).changed() {
                continue;
            }
            let mut list: Vec<&str> = hidden.iter().copied().filter(|&it| it != part).collect();
            if !is_shown {
                list.push(part);
            }
            let edit = if list.is_empty() { Edit::remove(&key) } else { Edit::set(&key, list) };
            commands.push(Command::Edit(edit));
        }
    });
    ui.separator();
}

impl SkeletonPanel {
    /// A button for each other system that can show the rig.
    fn others_ui(&mut self, ui: &mut Ui, scene: &Arc<Scene>, commands: &mut Vec<Command>) {
        if self.others.as_ref().is_none_or(|(known, _)| !Arc::ptr_eq(known, scene)) {
            self.others = Some((scene.clone(), scene.other_systems_for_rig()));
        }
        for system in self.others.iter().flat_map(|(_, systems)| systems) {
            if ui.button(format!("Open this rig in {}", system.title)).clicked() {
                commands.push(Command::Open(Source::Rig(Shared(scene.clone()), system.name)));
            }
        }
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        rig: &Outline,
        commands: &mut Vec<Command>,
    ) {
        let scene = session.scene();
        self.others_ui(ui, scene, commands);
        let mut slots = Vec::new();
        find_slots(scene, &scene.setup_in_use(), "setup", "", &mut slots);
        if self.followed.as_deref() != session.selection() {
            self.followed = session.selection().map(str::to_owned);
            let prefix = format!("{}.", session.selection().unwrap_or_default());
            if let Some(own) = slots.iter().find(|slot| slot.key.starts_with(&prefix)) {
                self.key.clone_from(&own.key);
            }
        }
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
        // Only the lists scroll, so that what a click will do stays in view.
        let lists = egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            parts_ui(ui, scene, rig, commands);
            tree_ui(ui, &shown, &picked, slot.is_some_and(|slot| slot.is_list))
        });
        let (pointed, value) = lists.inner;
        self.pointed = pointed.map(str::to_owned);
        commands.extend(
            slot.zip(value).map(|(slot, value)| Command::Edit(Edit::set(&slot.key, value))),
        );
    }
}
