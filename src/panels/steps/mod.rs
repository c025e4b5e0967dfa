//! The steps of the tick in view, listed in one of three ways, and the values of the selected one.

mod changes;
mod table;
mod tree;
mod values;

use eframe::egui::{self, Response, Sense, Ui, vec2};

use crate::model::steps::{StepAction, StepView};
use crate::model::{Command, Session};
use crate::theme;
use crate::widgets::{Icon, command_icon, heading};

const ROW_HEIGHT: f32 = 18.0;

#[derive(Default)]
pub struct StepsPanel {
    tree: tree::StepTree,
    table: table::StepTable,
    values: values::StepValues,
}

impl StepsPanel {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        let steps = &session.explanation().steps;
        // The panel keeps its size on a tick with few steps.
        ui.set_min_height(ui.available_height());
        ui.add_space(5.0);
        heading_ui(ui, session, commands);
        if steps.is_empty() {
            ui.weak(if session.scene().reel().is_some() {
                "The game recorded nothing on this frame."
            } else if session.shown().tick == 0 {
                "This is the start state. Go on one tick to see the first steps."
            } else {
                "This tick has no steps. Each query and each cx.step of a system makes one."
            });
            return;
        }
        views_ui(ui, session, commands);

        // The values take what they need, and the list has the rest.
        let selected = session.step().and_then(|step| steps.get(step));
        let share = if session.step_view() == StepView::Table { 0.25 } else { 0.5 };
        let values_height =
            selected.map_or(0.0, |step| values::height_of(step).min(share * ui.available_height()));
        let height = ui.available_height() - values_height;
        match session.step_view() {
            StepView::Tree => self.tree.ui(ui, session, height, commands),
            StepView::Table => self.table.ui(ui, session, height, commands),
            StepView::Changes(_) => changes::changes_ui(ui, session, height, commands),
        }
        if let Some(step) = selected {
            self.values.ui(ui, step, session, commands);
        }
    }
}

fn heading_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        heading(ui, &format!("Steps of tick {}", session.shown().tick));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            command_icon(ui, Icon::Down, Command::NextStep, commands);
            command_icon(ui, Icon::Up, Command::PreviousStep, commands);
            let count = session.explanation().steps.len();
            ui.label(match session.step() {
                Some(step) => format!("step {} / {count}", step + 1),
                None if session.is_pinned() => "the pinned step did not run".to_owned(),
                None => format!("{count} step{}", if count == 1 { "" } else { "s" }),
            });
        });
    });
}

fn views_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let shown = session.step_view();
    let changes = if let StepView::Changes(_) = shown { shown } else { StepView::Changes(None) };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (view, name, doc) in [
            (StepView::Tree, "Tree", "Every step, in the order that they ran"),
            (StepView::Table, "Table", "Like steps side by side, to sort and to filter"),
            (
                changes,
                "What changed",
                "The steps that differ from the tick before, or from a ghost's",
            ),
        ] {
            let label = egui::RichText::new(name).font(theme::small());
            if ui.selectable_label(view == shown, label).on_hover_text(doc).clicked() {
                commands.push(Command::Step(StepAction::Show(view)));
            }
        }
        if let StepView::Changes(ghost) = shown {
            changes::against_ui(ui, ghost, session, commands);
        }
    });
}

/// The background of a row that stands for a step, which a click selects.
fn row_ui(
    ui: &mut Ui,
    width: f32,
    label: &str,
    step: Option<usize>,
    session: &Session,
    commands: &mut Vec<Command>,
) -> Response {
    let is_selected = step.is_some() && session.step() == step;
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::click());
    response
        .widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, label));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(
            rect,
            3.0,
            if is_selected { theme::selected() } else { theme::rule() },
        );
    }
    if response.clicked() {
        commands.push(Command::SelectStep(step.filter(|_| !is_selected)));
    }
    response
}
