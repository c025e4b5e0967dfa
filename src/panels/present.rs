//! What is left of the panels while presenting: the tour, a plain transport, a few sliders and a
//! way to send their values back.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, RichText, Ui};
use quarterstep_sim::{Edit, Scene};

use super::field::{Change, FieldRow};
use super::params::{featured_name, has_effect};
use crate::model::{Command, PresetAction, Session, Source};
use crate::widgets::{Icon, command_button, command_icon, heading, in_words, refusable_button};
use crate::{designers_copy, theme};

pub fn transport_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let icon = if session.transport.playing { Icon::Pause } else { Icon::Play };
        command_icon(ui, icon, Command::TogglePlay, commands);
        super::timeline::speed_ui(ui, session, commands);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            command_button(ui, Command::TogglePresent, true, "Bring the panels back.", commands);
            refusable_button(
                ui,
                Command::ToggleDrive,
                session.is_driving(),
                "Take the controls.",
                session.why_no_input(),
                commands,
            );
            ui.monospace(format!("{:5.1} s", session.scene().time_of(session.tick())));
            let mut tick = session.tick();
            ui.spacing_mut().slider_width = ui.available_width() - 8.0;
            let slider =
                ui.add(egui::Slider::new(&mut tick, 0..=session.last_tick()).show_value(false));
            slider.widget_info(|| egui::WidgetInfo::slider(true, tick as f64, "Time"));
            commands.extend(slider.changed().then_some(Command::Seek(tick)));
        });
    });
    ui.add_space(2.0);
}

/// The side of the window.
pub struct Presenter {
    /// The scenes of a designer's copy.
    pub packs: Vec<PathBuf>,
    /// The scene as it was opened. The values that are sent are those that differ from it.
    opened: Arc<Scene>,
    note: String,
    is_sending: bool,
}

impl Presenter {
    pub fn new(session: &Session) -> Self {
        Self {
            packs: Vec::new(),
            opened: session.scene().clone(),
            note: String::new(),
            is_sending: false,
        }
    }

    pub fn show_scene(&mut self, session: &Session) {
        *self = Self { packs: std::mem::take(&mut self.packs), ..Self::new(session) };
    }

    pub fn has_side(&self, session: &Session) -> bool {
        let scene = session.scene();
        !self.packs.is_empty() || !scene.view().featured.is_empty() || !scene.bookmarks().is_empty()
    }

    pub fn side_ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        notice: Option<&Result<String, String>>,
        commands: &mut Vec<Command>,
    ) {
        if !session.scene().view().featured.is_empty() {
            let send = egui::Panel::bottom("send").frame(egui::Frame::NONE).resizable(false);
            send.show(ui, |ui| self.send_ui(ui, session, notice, commands));
        }
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add_space(8.0);
            self.packs_ui(ui, session, commands);
            tour_ui(ui, session, commands);
            sliders_ui(ui, session, commands);
        });
    }

    fn packs_ui(&self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        if self.packs.len() < 2 {
            return;
        }
        heading(ui, "Scenes");
        ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
            for pack in &self.packs {
                let is_open = Path::new(session.scene().name()).file_name() == pack.file_name();
                let title = RichText::new(designers_copy::title_of(pack)).size(15.0);
                if ui.selectable_label(is_open, title).clicked() && !is_open {
                    commands.push(Command::Open(Source::File(pack.clone())));
                }
            }
        });
        ui.separator();
    }

    fn send_ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        notice: Option<&Result<String, String>>,
        commands: &mut Vec<Command>,
    ) {
        ui.add_space(6.0);
        let button = egui::Button::new("Send my values").selected(self.is_sending);
        self.is_sending ^= ui.add_sized([ui.available_width(), 24.0], button).clicked();
        if self.is_sending {
            let note = egui::TextEdit::multiline(&mut self.note)
                .hint_text("A note: what feels better, and what does not");
            let note = ui.add(note.desired_rows(3).desired_width(f32::INFINITY));
            note.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::MultilineTextInput, true, "Note")
            });
            ui.horizontal(|ui| {
                let values = || session.scene().values_to_send(&self.opened, &self.note);
                if ui.button("Save as a file…").clicked() {
                    commands.push(Command::Preset(PresetAction::SaveSent(values())));
                }
                if ui.button("Copy as text").clicked() {
                    commands.push(Command::CopyValues(values()));
                }
            });
        }
        match notice {
            Some(Ok(words)) => _ = ui.weak(words),
            Some(Err(words)) => _ = ui.colored_label(ui.visuals().error_fg_color, words),
            None => {}
        }
        ui.add_space(6.0);
    }
}

fn tour_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let (stops, current) = (session.scene().tour(), session.stop().map(|(index, _)| index));
    if stops.is_empty() {
        return;
    }
    heading(ui, "Tour: Left and Right keys");
    ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
        for (index, stop) in stops.iter().enumerate() {
            let title = RichText::new(format!("{}  {}", index + 1, stop.title)).size(15.0);
            if ui.selectable_label(current == Some(index), title).clicked() {
                commands.push(Command::GoToStop(Some(index)));
            }
        }
    });
    ui.separator();
}

fn sliders_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let scene = session.scene();
    let featured =
        scene.view().featured.iter().filter_map(|key| Some((key, scene.field(key).ok()?)));
    for (index, (key, field)) in
        featured.filter(|(key, field)| has_effect(scene, key, field)).enumerate()
    {
        if index == 0 {
            heading(ui, "Try these");
        }
        ui.add_space(4.0);
        let name = featured_name(scene, key, field);
        let label = ui.label(RichText::new(in_words(name)).size(15.0).color(theme::strong_text()));
        let row = FieldRow { key, name, field, value: scene.value(key), reset: None };
        if let Some(Change::Set(value)) = row.editor_alone_ui(ui, &label) {
            commands.push(Command::Adjust(key.clone(), Edit::set(key, value)));
        }
        ui.weak(&field.doc);
        ui.add_space(4.0);
    }
    if ui.add_enabled(session.document.can_undo(), egui::Button::new("Undo")).clicked() {
        commands.push(Command::Undo);
    }
}
