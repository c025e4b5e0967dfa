//! The menu that sets what a scene's picture shows of the whole take.

use eframe::egui::{self, Ui};
use quarterstep_sim::{ChannelKind, Edit};
use serde_json::json;

use crate::model::{Command, Session};

/// How many poses "along the whole trail" makes.
const POSES: usize = 10;

pub fn picture_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let scene = session.scene();
    let now = scene.time_of(session.tick());
    let mut edit = None;
    ui.menu_button("Colour the trail by", |ui| {
        edit = channels_ui(ui, session, "view.trail_color", true)
    });
    ui.menu_button("Inset plot of", |ui| edit = channels_ui(ui, session, "view.inset", false));
    ui.separator();
    if ui.button("Add a pose at the playhead").clicked() {
        edit = Some(Edit::set("view.poses", [&scene.view().poses[..], &[now]].concat()));
    }
    if ui.button("Poses along the whole trail").clicked() {
        let time = |index: usize| scene.time_of(index * session.last_tick() / (POSES - 1));
        edit = Some(Edit::set("view.poses", Vec::from_iter((0..POSES).map(time))));
    }
    if ui.add_enabled(!scene.view().poses.is_empty(), egui::Button::new("No poses")).clicked() {
        edit = Some(Edit::remove("view.poses"));
    }
    ui.separator();
    if ui
        .button("Add a callout at the playhead")
        .on_hover_text("Write its words under Lab, Findings")
        .clicked()
    {
        edit = Some(Edit::append("callout", [json!({ "text": "At {time} s", "at": now })]));
        commands.push(Command::ShowLab(crate::model::lab::Page::Findings));
    }
    if ui
        .button("Make this the scene's moment")
        .on_hover_text("The picture that `render` takes")
        .clicked()
    {
        edit = Some(Edit::set("view.moment", now));
    }
    commands.extend(edit.map(Command::Edit));
}

fn channels_ui(ui: &mut Ui, session: &Session, key: &str, with_states: bool) -> Option<Edit> {
    let chosen = session.scene().value(key).as_str();
    let mut edit = None;
    if ui.radio(chosen.is_none(), "Nothing").clicked() {
        edit = Some(Edit::remove(key));
    }
    egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
        for channel in session.take().channels() {
            let fits = channel.kind != ChannelKind::Position
                && (with_states || !matches!(channel.kind, ChannelKind::State(_)));
            if fits
                && ui
                    .radio(chosen == Some(&channel.name), &channel.name)
                    .on_hover_text(channel.doc)
                    .clicked()
            {
                edit = Some(Edit::set(key, channel.name.as_str()));
            }
        }
    });
    edit
}
