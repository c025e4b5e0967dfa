//! Sliders for a system's parameters, generated from their declarations.

use std::cell::LazyCell;

use eframe::egui::{self, Ui};
use quarterstep_sim::schema::{Field, Kind, Value};
use quarterstep_sim::{Edit, Scene};

use super::field::{Change, FieldRow, toggle_featured};
use crate::model::{Command, Session};
use crate::widgets::{Icon, heading, icon_button, in_words, matches, search_box};

#[derive(Default)]
pub struct ParamsForm {
    pub query: String,
    /// Whether an edit holds from the playhead on, and not for the whole take.
    from_playhead: bool,
}

/// A parameter that changes during the take.
pub struct TimedChange<'a> {
    pub tick: usize,
    pub key: String,
    pub value: &'a Value,
    /// Its entry's index in the scene's `change` list.
    entry: usize,
}

/// In the order that they take effect.
pub fn timed_changes(scene: &Scene) -> Vec<TimedChange<'_>> {
    let (leaves, mut changes) = (LazyCell::new(|| scene.system().params().leaves()), Vec::new());
    for (tick, entry) in scene.entries_by_tick("change") {
        for (key, _) in leaves.iter() {
            let value = scene.written(&format!("change.{entry}.{key}"));
            changes.extend((!value.is_null()).then(|| TimedChange {
                tick,
                key: key.clone(),
                value,
                entry,
            }));
        }
    }
    changes
}

impl TimedChange<'_> {
    /// Removes it, and its whole entry if that holds nothing else.
    fn removal(&self, all: &[Self]) -> Command {
        let is_alone = all.iter().filter(|other| other.entry == self.entry).count() == 1;
        let key = if is_alone { String::new() } else { format!(".{}", self.key) };
        Command::Edit(Edit::remove(&format!("change.{}{key}", self.entry)))
    }
}

impl ParamsForm {
    pub fn search_ui(&mut self, ui: &mut Ui) {
        search_box(ui, &mut self.query, "Search");
    }

    pub fn scope_ui(&mut self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        let toggle = ui.checkbox(&mut self.from_playhead, "Change from the playhead on").on_hover_text(
            "Off, a slider sets its value from the start of the take. On, the take up to the playhead \
             stays as it is, and the new value holds from there.",
        );
        if toggle.changed() && self.from_playhead {
            commands.push(Command::Seek(session.tick()));
        }
    }

    pub fn ui(&self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        let scene = session.scene();
        // A drive's changes are not in the document until it ends.
        let changes = timed_changes(session.recording().map_or(scene, |it| it.take().scene()));
        let is_of_a_game = session.is_a_game() || scene.reel().is_some();
        if is_of_a_game && scene.system().params().fields().is_empty() {
            let source = if session.is_a_game() { "@export variable" } else { "qs_tune" };
            ui.weak(format!("The game has no sliders. Each {source} in it would be one here."));
            return;
        }
        if let Some(reason) = session.why_not_tune() {
            ui.weak(reason);
            ui.disable();
        }
        let featured = if self.query.is_empty() { &scene.view().featured[..] } else { &[] };
        if !featured.is_empty() {
            heading(ui, "Try these");
            for (key, field) in
                featured.iter().filter_map(|key| Some((key, scene.field(key).ok()?)))
            {
                if has_effect(scene, key, field) {
                    self.param_ui(ui, session, &changes, key, field, commands);
                }
            }
            ui.separator();
        }
        let groups = scene.system().params().fields();
        if groups.is_empty() {
            ui.weak(
                "This system has no parameters. Each field of its Params would be a slider here.",
            );
        }
        for group in groups {
            let shown: Vec<_> = members(group)
                .into_iter()
                .filter(|(key, field)| match self.query.trim() {
                    "" => !self.is_featured(scene, key) && has_effect(scene, key, field),
                    query => matches(query, &[key, &field.doc]),
                })
                .collect();
            if shown.is_empty() || group.fields().is_empty() {
                // A parameter in no group has a row and no heading.
                shown.iter().for_each(|(key, field)| {
                    self.param_ui(ui, session, &changes, key, field, commands)
                });
                continue;
            }
            let header =
                egui::CollapsingHeader::new(egui::RichText::new(in_words(&group.name)).strong());
            // With many groups, only those that the scene is about start open.
            let is_featured = scene
                .view()
                .featured
                .iter()
                .any(|key| key.starts_with(&format!("{}.", group.name)));
            let matters = is_featured
                || scene.view().featured.is_empty()
                || !scene.written(&group.name).is_null();
            let header = header
                .id_salt((&group.name, scene.name()))
                .default_open(matters)
                .open((!self.query.is_empty()).then_some(true));
            let section = header.show_unindented(ui, |ui| {
                shown.iter().for_each(|(key, field)| {
                    self.param_ui(ui, session, &changes, key, field, commands)
                });
            });
            section.header_response.on_hover_text(&group.doc);
            ui.add_space(2.0);
        }
        changes_ui(ui, &changes, commands);
    }

    /// A running game has no past to change.
    fn is_from_playhead(&self, session: &Session) -> bool {
        session.is_driving() || self.from_playhead && session.scene().reel().is_none()
    }

    fn is_featured(&self, scene: &Scene, key: &str) -> bool {
        self.query.is_empty() && scene.view().featured.iter().any(|featured| featured == key)
    }

    /// The value that a slider shows.
    fn value<'a>(&self, session: &'a Session, changes: &[TimedChange<'a>], key: &str) -> &'a Value {
        let in_force = changes
            .iter()
            .rfind(|c| self.is_from_playhead(session) && c.key == key && c.tick <= session.tick());
        let in_take = in_force.map_or(session.scene().value(key), |change| change.value);
        session.retuned(key).unwrap_or(in_take)
    }

    fn param_ui(
        &self,
        ui: &mut Ui,
        session: &Session,
        changes: &[TimedChange],
        key: &str,
        field: &Field,
        commands: &mut Vec<Command>,
    ) {
        let (scene, tick) = (session.scene(), session.tick());
        let change_here = changes
            .iter()
            .rfind(|c| self.is_from_playhead(session) && c.key == key && c.tick == tick);
        let reset = match change_here {
            Some(_) => Some("Remove this change"),
            None => (!self.is_from_playhead(session) && !scene.written(key).is_null())
                .then_some("Reset to the default"),
        };
        let name = if self.is_featured(scene, key) {
            featured_name(scene, key, field)
        } else {
            &field.name
        };
        let reset = reset.filter(|_| !session.is_driving()).map(|tip| (Icon::Reset, tip));
        let row = FieldRow { key, name, field, value: self.value(session, changes, key), reset };
        // A featured key can also be one of the level or the setup, which cannot change in mid-take.
        let is_parameter = scene.field(&format!("params.{key}")).is_ok();
        match row.ui_comparable(ui) {
            Some(Change::Compare) => commands.push(Command::CompareChoices(key.into())),
            Some(Change::Set(value)) if session.is_driving() => {
                commands.push(Command::Retune(key.into(), value));
            }
            Some(Change::Set(value)) if self.is_from_playhead(session) && is_parameter => {
                // Paused, so that one drag makes one change and not one on every tick.
                commands.push(Command::Seek(tick));
                commands
                    .push(Command::Adjust(key.into(), Edit::change_from(scene, tick, key, value)));
            }
            Some(Change::Set(value)) => {
                commands.push(Command::Adjust(key.into(), Edit::set(key, value)))
            }
            Some(Change::Reset) => commands
                .push(change_here.map_or(Command::Edit(Edit::remove(key)), |c| c.removal(changes))),
            Some(Change::ToggleFeatured) => {
                commands.push(Command::Edit(toggle_featured(scene, key)))
            }
            Some(Change::PickFile) => commands.push(Command::PickFileFor(key.into())),
            None => {}
        }
    }
}

/// A group's parameters, each with its key. A parameter that is in no group stands for itself.
fn members(group: &Field) -> Vec<(String, &Field)> {
    if !matches!(group.kind, Kind::Table(_)) {
        return vec![(group.name.clone(), group)];
    }
    let leaves = group.leaves().into_iter();
    leaves.map(|(key, field)| (format!("{}.{key}", group.name), field)).collect()
}

/// A parameter that belongs to another choice is left out, unless it is searched for.
pub fn has_effect(scene: &Scene, key: &str, field: &Field) -> bool {
    field.only_with.as_ref().is_none_or(|(sibling, choices)| {
        let sibling = format!("{}{sibling}", key.trim_end_matches(&field.name));
        let changes = scene.entries_by_tick("change").into_iter();
        let later = changes.map(|(_, entry)| scene.written(&format!("change.{entry}.{sibling}")));
        later
            .chain([scene.value(&sibling)])
            .any(|value| choices.iter().any(|choice| value == choice))
    })
}

/// Away from its group, a row needs the group's name too if another group has a row like it.
pub fn featured_name<'a>(scene: &Scene, key: &'a str, field: &'a Field) -> &'a str {
    // What lies deeper than a group, such as in an item of a list, goes by its last two words.
    if let Some((dot, _)) = key.rmatch_indices('.').nth(1) {
        return &key[dot + 1..];
    }
    let groups = scene.system().params().fields().iter();
    let namesakes = groups.filter(|group| group.field(&field.name).is_some());
    if namesakes.count() > 1 { key.trim_end_matches(".enabled") } else { &field.name }
}

fn changes_ui(ui: &mut Ui, changes: &[TimedChange], commands: &mut Vec<Command>) {
    if !changes.is_empty() {
        ui.separator();
        heading(ui, "Changes during the take");
    }
    for change in changes {
        ui.horizontal(|ui| {
            if icon_button(ui, Icon::Remove, "Remove this change").clicked() {
                commands.push(change.removal(changes));
            }
            if ui.link(format!("tick {}", change.tick)).clicked() {
                commands.push(Command::Seek(change.tick));
            }
            ui.add(egui::Label::new(format!("{} = {}", change.key, change.value)).truncate());
        });
    }
}
