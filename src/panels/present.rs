//! What is left of the panels while presenting: the tour, a plain transport and a few sliders.

use eframe::egui::{self, RichText, Ui};
use quarterstep_sim::Edit;

use super::field::{Change, FieldRow};
use super::params::{featured_name, has_effect};
use crate::model::{Command, Session};
use crate::theme;
use crate::widgets::{Icon, command_button, command_icon, heading, in_words, refusable_button};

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

pub fn side_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.add_space(8.0);
        tour_ui(ui, session, commands);
        sliders_ui(ui, session, commands);
    });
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
