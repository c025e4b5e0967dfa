//! The text of the open file, with the lines of this tick's steps marked beside it.

use std::collections::BTreeMap;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{self, Align, Key, Margin, Modifiers, Sense, Shape, TextBuffer, Ui};
use quarterstep_sim::code::file_named;
use quarterstep_sim::explain::{SourceLine, Tone};

use super::problem::Problem;
use crate::listing::{self, GUTTER, Lines};
use crate::model::{CodeAction, Command, OpenFile, Session};
use crate::theme;

#[derive(Default)]
pub struct Editor {
    /// The lines of the selected step and of the problem, when they were last brought into view.
    revealed: [Option<usize>; 2],
}

impl Editor {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        open: &OpenFile,
        problem: Option<&Problem>,
        commands: &mut Vec<Command>,
    ) {
        let text = match &open.text {
            Ok(text) => text,
            Err(error) => {
                ui.colored_label(theme::ink(Tone::Red), error.to_string());
                return;
            }
        };
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 3.0, theme::well());
        let area = egui::ScrollArea::both().id_salt(&open.path).auto_shrink(false);
        area.show(ui, |ui| {
            let bands = ui.painter().add(Shape::Noop);
            let output = text_ui(ui, open, text, commands);
            let lines = Lines::of(&output.galley, output.galley_pos, ui.clip_rect().right());
            lines.numbers_ui(ui);

            let files = session.coding.sources(&session.document);
            let line_here = |place: &SourceLine| {
                if file_named(&place.file, &files) == Some(&open.path) {
                    Some(place.line)
                } else {
                    None
                }
            };
            // While the code is broken, the steps' lines are those of an earlier text.
            let mut selected = None;
            if session.coding.broken.is_none() {
                marks_ui(ui, session, &lines, &line_here, commands);
                selected = session.step_source().and_then(line_here);
            }
            let at_fault = problem.and_then(|problem| problem.place.as_ref()).and_then(line_here);
            let colors = [theme::selected(), theme::color(Tone::Red).gamma_multiply(0.3)];

            let mut shapes = Vec::new();
            for (index, line) in [selected, at_fault].into_iter().enumerate() {
                let is_new = std::mem::replace(&mut self.revealed[index], line) != line;
                let Some(line) = line else { continue };
                shapes.push(lines.band(line, colors[index]));
                // Half-typed code is often at fault far from the cursor, which must stay in view.
                let is_hidden = !ui.clip_rect().y_range().contains(lines.rect(line).center().y);
                if is_new && is_hidden && !output.response.has_focus() {
                    let row = lines.rect(line);
                    ui.scroll_to_rect(row.with_max_x(row.left() + GUTTER), Some(Align::Center));
                }
            }
            ui.painter().set(bands, shapes);
        });
    }
}

fn text_ui(
    ui: &mut Ui,
    open: &OpenFile,
    text: &str,
    commands: &mut Vec<Command>,
) -> TextEditOutput {
    let mut edited = text.to_owned();
    let mut layouter =
        |ui: &Ui, text: &dyn TextBuffer, _: f32| listing::lay_out(ui, &open.path, text.as_str());
    let margin = Margin { left: GUTTER as i8, right: 8, top: 4, bottom: 4 };
    let mut output = egui::TextEdit::multiline(&mut edited)
        .id_salt(&open.path)
        .code_editor()
        .font(listing::font())
        .frame(egui::Frame::NONE.inner_margin(margin))
        .desired_width(f32::INFINITY)
        .layouter(&mut layouter)
        .show(ui);
    if output.response.changed() {
        if ui.input(|input| input.key_pressed(Key::Enter)) {
            indent_new_line(ui, &mut edited, &mut output);
        }
        commands.push(Command::Code(CodeAction::Type(edited)));
    }
    if output.response.has_focus()
        && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S))
    {
        commands.push(Command::Code(CodeAction::Save));
    }
    output
}

/// A new line begins where the one above it does.
fn indent_new_line(ui: &Ui, text: &mut String, output: &mut TextEditOutput) {
    let Some(cursor) = output.cursor_range.map(|range| range.primary) else { return };
    let at = text.byte_index_from_char_index(cursor.index).0;
    let Some(above) = text[..at].strip_suffix('\n').and_then(|it| it.rsplit('\n').next()) else {
        return;
    };
    let indent = above[..above.len() - above.trim_start_matches([' ', '\t']).len()].to_owned();
    text.insert_str(at, &indent);
    output
        .state
        .cursor
        .set_char_range(Some(CCursorRange::one(CCursor::new(cursor.index + indent.len()))));
    output.state.clone().store(ui.ctx(), output.response.id);
}

/// A dot for each line that made a step of this tick. Clicking it selects those steps in turn.
fn marks_ui(
    ui: &Ui,
    session: &Session,
    lines: &Lines,
    line_here: &dyn Fn(&SourceLine) -> Option<usize>,
    commands: &mut Vec<Command>,
) {
    let steps = &session.explanation().steps;
    let mut by_line = BTreeMap::<usize, Vec<usize>>::new();
    for (index, step) in steps.iter().enumerate() {
        // The casts of a slide or a fan are all on its line, and it speaks for them.
        let is_part = step.parent.is_some_and(|parent| steps[parent].source == step.source);
        if !is_part && let Some(line) = step.source.as_ref().and_then(line_here) {
            by_line.entry(line).or_default().push(index);
        }
    }
    for (line, own) in by_line {
        let first = &steps[own[0]];
        lines.mark_ui(ui, line, theme::ink(first.tone.unwrap_or(Tone::Grey)));
        let gutter = lines.rect(line).with_max_x(lines.rect(line).left() + GUTTER);
        let response = ui.interact(gutter, ui.scope_id().with(("mark", line)), Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Line {line}"))
        });
        if response.clicked() {
            let next = own.iter().find(|&&index| Some(index) > session.step());
            commands.push(Command::SelectStep(Some(*next.unwrap_or(&own[0]))));
        }
        response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_ui(|ui| {
            for step in own.iter().take(12).map(|&index| &steps[index]) {
                ui.label(format!("{}  {}", step.label, step.summary));
            }
        });
    }
}
