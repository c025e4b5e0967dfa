//! The selected step's values, and what can be done with it across ticks.

use eframe::egui::{self, Ui};
use quarterstep_sim::explain::{Reading, Step};

use crate::model::steps::StepAction;
use crate::model::{Command, Session, Side};
use crate::theme;

const LINE_HEIGHT: f32 = 15.0;
/// The row of buttons, and the margins.
const REST_HEIGHT: f32 = 46.0;

#[derive(Default)]
pub struct StepValues {
    condition: String,
}

/// What the box needs to show all of a step's values.
pub fn height_of(step: &Step) -> f32 {
    let lines_of = |(_, reading): &(&str, Reading)| 1 + reading.to_string().len() / 38;
    let lines = step.values.iter().take(50).map(lines_of).sum::<usize>()
        + usize::from(step.source.is_some());
    REST_HEIGHT + LINE_HEIGHT * lines as f32
}

fn as_text(step: &Step) -> String {
    let mut text =
        format!("{}: {}", step.label, step.summary).trim_end_matches([':', ' ']).to_owned();
    for (name, reading) in &step.values {
        text += &format!("\n{name} = {reading}");
    }
    text
}

impl StepValues {
    pub fn ui(&mut self, ui: &mut Ui, step: &Step, session: &Session, commands: &mut Vec<Command>) {
        egui::Frame::new().fill(theme::well()).corner_radius(4.0).inner_margin(6.0).show(
            ui,
            |ui| {
                ui.style_mut().override_font_id = Some(theme::small());
                ui.horizontal(|ui| self.buttons_ui(ui, step, session, commands));
                let area = egui::ScrollArea::vertical().id_salt("values").auto_shrink(false);
                area.min_scrolled_height(0.0).show(ui, |ui| {
                    ui.style_mut().interaction.selectable_labels = true;
                    let widest = ui.available_width() - 100.0;
                    let grid = egui::Grid::new("values")
                        .spacing([8.0, 1.0])
                        .min_row_height(13.0)
                        .min_col_width(84.0);
                    grid.max_col_width(widest).show(ui, |ui| rows_ui(ui, step, commands));
                });
            },
        );
    }

    fn buttons_ui(
        &mut self,
        ui: &mut Ui,
        step: &Step,
        session: &Session,
        commands: &mut Vec<Command>,
    ) {
        let pin = ui.selectable_label(session.is_pinned(), "Pin");
        if pin.on_hover_text("Keep this step selected as you scrub or play").clicked() {
            commands.push(Command::Step(StepAction::TogglePin));
        }
        if ui.button("Copy").on_hover_text("The step and its values, as text").clicked() {
            ui.ctx().copy_text(as_text(step));
        }
        let hint = if session.tracing.is_busy() { "Looking…" } else { "Next tick where…" };
        let field =
            egui::TextEdit::singleline(&mut self.condition).hint_text(hint).font(theme::small());
        let field = ui.add(field.desired_width(ui.available_width()));
        field.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Next tick where")
        });
        if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            commands.push(Command::Step(StepAction::FindNext(self.condition.clone())));
            field.request_focus();
        }
        field.on_hover_text(
            "Words of its outcome, or a value as in weight > 0.1. Enter goes there.",
        );
    }
}

fn rows_ui(ui: &mut Ui, step: &Step, commands: &mut Vec<Command>) {
    if let Some(source) = &step.source {
        ui.weak("line");
        if ui.link(source.to_string()).clicked() {
            commands.push(Command::ShowSide(Side::Code));
        }
        ui.end_row();
    }
    for (name, reading) in &step.values {
        if let Reading::Number(..) = reading {
            let link = ui.link(*name).on_hover_text("Plot it over the whole take");
            link.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Link, true, format!("Plot {name}"))
            });
            if link.clicked() {
                commands.push(Command::Step(StepAction::Plot(name)));
            }
        } else {
            ui.weak(*name);
        }
        ui.label(reading.to_string());
        ui.end_row();
    }
}
