//! Like steps, such as the casts of a fan, with a column for each of their values.

use std::cmp::Ordering;
use std::collections::HashMap;

use eframe::egui::{self, Align2, Rect, Sense, Ui, vec2};
use quarterstep_sim::explain::{Explanation, Reading, Step};

use super::{ROW_HEIGHT, row_ui};
use crate::figures::figure;
use crate::model::steps::Filter;
use crate::model::{Command, Session};
use crate::theme;
use crate::widgets::{clipped_text, search_box};

const MOST_COLUMNS: usize = 24;

#[derive(Default)]
pub struct StepTable {
    filter: String,
    /// The column that it is sorted by, and whether the greatest come first.
    order: Option<(Column, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Label,
    Summary,
    Value(&'static str),
}

/// Its stage and its label without a number, so that `Cast 7` is like `Cast 8`.
fn kind_of(step: &Step) -> (Option<usize>, &str) {
    (
        step.parent,
        step.label.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' '),
    )
}

/// Those like the selected step or, if there are none, the largest group within it.
fn like_steps(explanation: &Explanation, selected: Option<usize>) -> Vec<usize> {
    let steps = &explanation.steps;
    let mut groups = HashMap::<_, Vec<usize>>::new();
    for (index, step) in steps.iter().enumerate() {
        groups.entry(kind_of(step)).or_default().push(index);
    }
    groups.retain(|_, group| group.len() > 1);
    if let Some(group) = selected.and_then(|step| groups.remove(&kind_of(&steps[step]))) {
        return group;
    }
    let is_within =
        |group: &[usize]| selected.is_some_and(|stage| steps[stage].span.contains(&group[0]));
    let best = groups
        .into_values()
        .max_by_key(|group| (is_within(group), group.len(), usize::MAX - group[0]));
    best.unwrap_or_default()
}

impl Column {
    fn title(self) -> &'static str {
        match self {
            Self::Label => "step",
            Self::Summary => "outcome",
            Self::Value(name) => name,
        }
    }

    fn text(self, step: &Step) -> String {
        let name = match self {
            Self::Label => return step.label.clone(),
            Self::Summary => return step.summary.clone(),
            Self::Value(name) => name,
        };
        match step.values.iter().find(|(own, _)| *own == name) {
            Some((_, Reading::Number(number, _))) => figure(*number),
            Some((_, reading)) => reading.to_string(),
            None => String::new(),
        }
    }

    fn compare(self, a: &Step, b: &Step) -> Ordering {
        if self == Self::Label {
            return a.span.start.cmp(&b.span.start);
        }
        match [a, b].map(|step| Filter::number_of(step, self.title())) {
            [Some(a), Some(b)] => a.total_cmp(&b),
            _ => self.text(a).cmp(&self.text(b)),
        }
    }
}

/// Each with its width. Numbers come first, since they are narrow and are what one sorts by.
fn columns(steps: &[&Step]) -> Vec<(Column, f32)> {
    let mut values = Vec::<(Column, f32)>::new();
    for (name, reading) in steps.iter().flat_map(|step| &step.values) {
        let width = if let Reading::Number(..) = reading { 62.0 } else { 150.0 };
        if values.len() < MOST_COLUMNS && values.iter().all(|(own, _)| own.title() != *name) {
            values.push((Column::Value(name), width));
        }
    }
    values.push((Column::Summary, 100.0));
    values.sort_by(|a, b| a.1.total_cmp(&b.1));
    [(Column::Label, 66.0)].into_iter().chain(values).collect()
}

fn cell_ui(ui: &Ui, cell: Rect, text: &str, color: egui::Color32) {
    let at = cell.left_center() + vec2(4.0, 0.0);
    clipped_text(ui, at, Align2::LEFT_CENTER, text, theme::small(), color, cell.width() - 6.0);
}

/// Each column with its part of a row.
fn cells(columns: &[(Column, f32)], row: Rect) -> impl Iterator<Item = (Column, Rect)> {
    let mut left = row.left();
    columns.iter().map(move |&(column, width)| {
        left += width;
        (column, Rect::from_x_y_ranges(left - width..=left, row.y_range()))
    })
}

impl StepTable {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, height: f32, commands: &mut Vec<Command>) {
        let explanation = session.explanation();
        let like = like_steps(explanation, session.step());
        let mut steps: Vec<_> = like.into_iter().map(|index| &explanation.steps[index]).collect();
        let columns = columns(&steps);

        let top = ui.cursor().top();
        if steps.is_empty() {
            ui.weak("This tick has no two steps that are alike.");
        } else {
            search_box(ui, &mut self.filter, "Filter by words, or as in weight > 0.1");
        }
        let filter = Filter::parse(&self.filter);
        steps.retain(|step| filter.admits(step));
        // At first the greatest of the first number are on top, and not rows that have no numbers.
        let first_number = columns.iter().find(|(it, _)| {
            steps.iter().any(
                |step| matches!(it, Column::Value(name) if Filter::number_of(step, name).is_some()),
            )
        });
        let order = self.order.or(first_number.map(|(column, _)| (*column, true)));
        if let Some((column, is_descending)) = order {
            steps.sort_by(
                |a, b| if is_descending { column.compare(b, a) } else { column.compare(a, b) },
            );
            // Those that lack the value come last either way.
            steps.sort_by_key(|step| column.text(step).is_empty());
        }

        let width = columns.iter().map(|(_, width)| width).sum::<f32>().max(ui.available_width());
        let height = height - (ui.cursor().top() - top);
        let across = egui::ScrollArea::horizontal()
            .id_salt("table across")
            .max_height(height)
            .auto_shrink(false);
        across.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            self.titles_ui(ui, &columns, order, width);
            let down = egui::ScrollArea::vertical()
                .id_salt("table")
                .max_height(height - ROW_HEIGHT)
                .min_scrolled_height(0.0);
            down.show_rows(ui, ROW_HEIGHT, steps.len(), |ui, rows| {
                for step in &steps[rows] {
                    let row =
                        row_ui(ui, width, &step.label, Some(step.span.start), session, commands);
                    for (column, cell) in cells(&columns, row.rect) {
                        cell_ui(ui, cell, &column.text(step), theme::text());
                    }
                }
            });
        });
    }

    /// A click sorts by a column, greatest first, and another reverses that.
    fn titles_ui(
        &mut self,
        ui: &mut Ui,
        columns: &[(Column, f32)],
        order: Option<(Column, bool)>,
        width: f32,
    ) {
        let (_, row) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        for (index, (column, cell)) in cells(columns, row).enumerate() {
            let response = ui.interact(cell, ui.scope_id().with(("title", index)), Sense::click());
            let words = format!("Sort by {}", column.title());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &words));
            if response.on_hover_text(words).clicked() {
                self.order = Some((column, order != Some((column, true))));
            }
            let is_sorted = order.is_some_and(|(own, _)| own == column);
            let color = if is_sorted {
                theme::ink(quarterstep_sim::explain::Tone::Blue)
            } else {
                theme::dim_text()
            };
            cell_ui(ui, cell, column.title(), color);
        }
    }
}
