//! The sheet of every key and mouse action.

use eframe::egui::{self, Ui};

use crate::input::bindings::Bindings;
use crate::model::{Session, keys};
use crate::widgets::{heading, key_name};

/// By the name of the group of keys that they are listed with.
const MOUSE: [(&str, &str, &str); 13] = [
    ("Time", "Scrub", "Drag the timeline"),
    ("Time", "Zoom the timeline", "Wheel"),
    ("Time", "Pan the timeline", "Right drag"),
    ("Time", "Go to a tick", "Click the trail"),
    ("Debug", "Select a step", "Click its shape"),
    ("View", "Orbit", "Drag"),
    ("View", "Pan", "Middle or Shift+drag"),
    ("View", "Zoom", "Wheel"),
    ("View", "Fly", "Right + W A S D Q E"),
    ("View", "Larger or smaller text", "Ctrl+Plus, Minus"),
    ("Edit", "Snap, or do not", "Hold Ctrl"),
    ("Edit", "Move an input key", "Drag it"),
    ("Present", "Step through the tour", "Left, Right"),
];

pub fn shortcuts_ui(ui: &mut Ui, session: &Session, bindings: &Bindings) {
    let command_key = if ui.ctx().os().is_mac() { "Cmd" } else { "Ctrl" };
    let height = (ui.ctx().content_rect().height() - 150.0).min(590.0);
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for (column, groups) in keys::GROUPS.chunks(2).enumerate() {
                egui::Grid::new(column).spacing([12.0, 0.0]).show(ui, |ui| {
                    for (title, commands) in groups {
                        heading(ui, title);
                        ui.end_row();
                        let keys = commands.iter().map(|(_, name, key)| (*name, key_name(ui, key)));
                        let mouse = MOUSE
                            .iter()
                            .filter(|it| it.0 == *title)
                            .map(|it| (it.1, it.2.replace("Ctrl", command_key)));
                        for (name, how) in keys.chain(mouse).collect::<Vec<_>>() {
                            ui.label(name.trim_end_matches('…'));
                            ui.weak(how);
                            ui.end_row();
                        }
                        ui.end_row();
                    }
                });
                ui.add_space(10.0);
            }
        });
        if session.why_no_input().is_none() {
            heading(ui, "While driving");
            ui.label(bindings.help(session.scene().system()));
        }
    });
}
