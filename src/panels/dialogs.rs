use eframe::egui::{self, Ui};
use quarterstep_sim::Error;

use super::widgets::{heading, key_name};
use crate::app::{Command, NAMED, Session, drive};

pub enum Dialog {
    Error(&'static str, Error),
    /// Holds the command that would leave the document.
    Unsaved(Command),
    Help,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Close,
    Save,
    Discard,
}

const MOUSE: [(&str, &str); 9] = [
    ("Orbit", "Drag"),
    ("Pan", "Middle drag, or Shift+drag"),
    ("Zoom", "Wheel"),
    ("Fly", "Hold right, with W A S D Q E"),
    ("Select a step", "Click its shape"),
    ("Go to a tick", "Click the trail"),
    ("Scrub", "Drag on the timeline"),
    ("Zoom the timeline", "Wheel; double-click to fit"),
    ("Pan the timeline", "Right or middle drag"),
];

pub fn dialog_ui(ctx: &egui::Context, dialog: &Dialog, session: &Session) -> Option<Answer> {
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(16.0);
    let modal = egui::Modal::new(egui::Id::unique("dialog")).frame(frame).show(ctx, |ui| {
        ui.set_max_width(if matches!(dialog, Dialog::Help) { 640.0 } else { 460.0 });
        let mut buttons = &[("Close", Answer::Close)][..];
        match dialog {
            Dialog::Error(title, error) => {
                ui.heading(*title);
                ui.add(egui::Label::new(error.to_string()).selectable(true));
            }
            Dialog::Unsaved(_) => {
                ui.heading("Save your changes?");
                ui.label(format!("{} has changes that are not saved.", session.scene().name()));
                buttons = &[
                    ("Save", Answer::Save),
                    ("Discard", Answer::Discard),
                    ("Cancel", Answer::Close),
                ];
            }
            Dialog::Help => help_ui(ui, session),
        }
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            buttons
                .iter()
                .filter(|(name, _)| ui.button(*name).clicked())
                .fold(None, |_, b| Some(b.1))
        })
        .inner
    });
    modal.inner.or(modal.should_close().then_some(Answer::Close))
}

fn help_ui(ui: &mut Ui, session: &Session) {
    ui.heading("Controls");
    let keys: Vec<_> = NAMED.iter().map(|(_, name, key)| (*name, key_name(ui, key))).collect();
    let rows: Vec<_> =
        MOUSE.iter().map(|&(name, how)| (name, how.to_owned())).chain(keys).collect();
    let (left, right) = rows.split_at(rows.len().div_ceil(2));
    egui::Grid::new("controls").spacing([18.0, 1.0]).show(ui, |ui| {
        for (index, row) in left.iter().enumerate() {
            for (name, how) in [row].into_iter().chain(right.get(index)) {
                ui.label(*name);
                ui.weak(how);
            }
            ui.end_row();
        }
    });
    ui.add_space(6.0);
    heading(ui, "While driving");
    ui.label(format!("{}  ·  Escape stops", drive::key_help(session.scene().system())));
}
