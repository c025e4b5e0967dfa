//! The steps that differ from those of the tick before, or from a ghost's.

use eframe::egui::{self, Align2, Ui, vec2};
use quarterstep_sim::explain::Tone;

use super::{ROW_HEIGHT, row_ui};
use crate::model::steps::{StepAction, StepChange, StepView};
use crate::model::{Command, Session};
use crate::theme;
use crate::widgets::clipped_text;

const TICK_BEFORE: &str = "the tick before";

/// With ghosts, a choice of what to compare with.
pub fn against_ui(
    ui: &mut Ui,
    chosen: Option<u64>,
    session: &Session,
    commands: &mut Vec<Command>,
) {
    let ghosts =
        session.ghosts.visible().map(|(ghost, _)| (Some(ghost.id), ghost.variant.name.as_str()));
    let choices: Vec<_> = [(None, TICK_BEFORE)].into_iter().chain(ghosts).collect();
    if choices.len() == 1 {
        return;
    }
    let name = choices.iter().find(|(id, _)| *id == chosen).map_or(TICK_BEFORE, |(_, name)| name);
    let text = egui::RichText::new(format!("from {name}")).font(theme::small());
    let menu = egui::ComboBox::from_id_salt("against").selected_text(text).truncate();
    let menu = menu.width(ui.available_width()).show_ui(ui, |ui| {
        for (id, name) in choices {
            if ui.selectable_label(id == chosen, name).clicked() {
                commands.push(Command::Step(StepAction::Show(StepView::Changes(id))));
            }
        }
    });
    menu.response
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Compare with"));
}

pub fn changes_ui(ui: &mut Ui, session: &Session, height: f32, commands: &mut Vec<Command>) {
    let changes = session.step_changes().map_or(&[][..], |changes| &changes.all);
    let area =
        egui::ScrollArea::vertical().id_salt("changes").max_height(height).min_scrolled_height(0.0);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        area.auto_shrink(false).show_rows(ui, ROW_HEIGHT, changes.len(), |ui, rows| {
            if changes.is_empty() && session.step_changes().is_some() {
                ui.weak("No step differs.");
            }
            for change in &changes[rows] {
                change_ui(ui, change, session, commands);
            }
        });
    });
}

fn change_ui(ui: &mut Ui, change: &StepChange, session: &Session, commands: &mut Vec<Command>) {
    let response = row_ui(ui, ui.available_width(), &change.label, change.step, session, commands);
    let rect = response.rect;
    let marker = rect.left_center() + vec2(9.0, 0.0);
    if change.is_turn {
        ui.painter().circle_filled(marker, 3.2, theme::ink(Tone::Pink));
    }
    let left = marker + vec2(9.0, 0.0);
    let right = rect.right_center() - vec2(8.0, 0.0);
    let width = 0.45 * rect.width();
    let label = clipped_text(
        ui,
        left,
        Align2::LEFT_CENTER,
        &change.label,
        theme::body(),
        theme::text(),
        width,
    );
    let color = if change.is_turn { theme::text() } else { theme::dim_text() };
    let room = right.x - label.right() - 8.0;
    clipped_text(ui, right, Align2::RIGHT_CENTER, &change.words, theme::small(), color, room);
    response.on_hover_text(format!("{}: {}", change.label, change.words));
}
