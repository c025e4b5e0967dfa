//! The steps of the tick in view, as the tree that they ran in.

use std::collections::HashMap;

use eframe::egui::{self, Align2, Rect, Sense, Ui, pos2, vec2};
use quarterstep_sim::explain::{Explanation, Step};

use super::ROW_HEIGHT;
use crate::model::{Command, Session};
use crate::theme;
use crate::widgets::clipped_text;

const INDENT: f32 = 13.0;
/// A stage with more steps than this starts folded, so that the shape of the tick stays in view.
const MANY: usize = 14;

#[derive(Default)]
pub struct StepTree {
    /// Stages that the user has folded or unfolded. They go by label, to last from tick to tick.
    unfolded: HashMap<String, bool>,
    /// The selection that has already been brought into view.
    revealed: Option<usize>,
    /// How far the list was scrolled in the last frame, and how tall it was.
    offset: f32,
    height: f32,
}

impl StepTree {
    fn is_unfolded(&self, step: &Step) -> bool {
        self.unfolded.get(&step.label).copied().unwrap_or(step.span.len() <= MANY)
    }

    fn rows(&self, explanation: &Explanation) -> Vec<usize> {
        let next = |&index: &usize| {
            let step = &explanation.steps[index];
            Some(if self.is_unfolded(step) { index + 1 } else { step.span.end })
                .filter(|&i| i < explanation.steps.len())
        };
        std::iter::successors((!explanation.steps.is_empty()).then_some(0), next).collect()
    }

    pub fn ui(&mut self, ui: &mut Ui, session: &Session, height: f32, commands: &mut Vec<Command>) {
        let (explanation, selected) = (session.explanation(), session.step());
        let newly_selected = selected.filter(|_| self.revealed != selected);
        self.revealed = selected;
        let parent = |step: usize| explanation.steps[step].parent;
        for stage in std::iter::successors(newly_selected.and_then(parent), |&step| parent(step)) {
            self.unfolded.insert(explanation.steps[stage].label.clone(), true);
        }

        let rows = self.rows(explanation);
        let mut area =
            egui::ScrollArea::vertical().id_salt("steps").max_height(height).auto_shrink(false);
        // The list is shorter once the step's values are under it, and that can be a frame later.
        let is_resized = std::mem::replace(&mut self.height, height) != height;
        let wanted = if is_resized { selected } else { newly_selected };
        if let Some(row) = wanted.and_then(|step| rows.iter().position(|&row| row == step)) {
            let top = row as f32 * ROW_HEIGHT;
            if top < self.offset || top + ROW_HEIGHT > self.offset + height {
                let centred = top + 0.5 * (ROW_HEIGHT - height);
                area = area.vertical_scroll_offset(
                    centred.min(rows.len() as f32 * ROW_HEIGHT - height).max(0.0),
                );
            }
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let shown = area.min_scrolled_height(0.0).show_rows(
                ui,
                ROW_HEIGHT,
                rows.len(),
                |ui, visible| {
                    rows[visible]
                        .iter()
                        .for_each(|&index| self.row_ui(ui, session, index, commands));
                },
            );
            self.offset = shown.state.clamped_offset().y;
        });
    }

    fn row_ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        index: usize,
        commands: &mut Vec<Command>,
    ) {
        let (step, is_selected) =
            (&session.explanation().steps[index], session.step() == Some(index));
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, &step.label)
        });
        if is_selected || response.hovered() {
            ui.painter().rect_filled(
                rect,
                3.0,
                if is_selected { theme::selected() } else { theme::rule() },
            );
        }

        let marker = pos2(
            rect.left() + 9.0 + INDENT * session.explanation().depth(index) as f32,
            rect.center().y,
        );
        let is_stage = step.span.len() > 1;
        if is_stage {
            let tip = if self.is_unfolded(step) { vec2(0.0, 3.0) } else { vec2(3.0, 0.0) };
            let corners = vec![
                marker + tip,
                marker - tip - 1.3 * tip.rot90(),
                marker - tip + 1.3 * tip.rot90(),
            ];
            ui.painter().add(egui::Shape::convex_polygon(
                corners,
                theme::text(),
                egui::Stroke::NONE,
            ));
        } else if let Some(tone) = step.tone {
            ui.painter().circle_filled(marker, 3.2, theme::ink(tone));
        }
        let (left, right) = (marker + vec2(9.0, 0.0), rect.right_center() - vec2(8.0, 0.0));
        let label = clipped_text(
            ui,
            left,
            Align2::LEFT_CENTER,
            &step.label,
            theme::body(),
            theme::text(),
            right.x - left.x,
        );
        let color = if is_selected { theme::text() } else { theme::dim_text() };
        clipped_text(
            ui,
            right,
            Align2::RIGHT_CENTER,
            &step.summary,
            theme::small(),
            color,
            right.x - label.right() - 8.0,
        );

        let on_marker = response
            .interact_pointer_pos()
            .is_some_and(|p| Rect::from_center_size(marker, vec2(18.0, 18.0)).contains(p));
        if is_stage && (response.clicked() && on_marker || response.double_clicked()) {
            self.unfolded.insert(step.label.clone(), !self.is_unfolded(step));
        } else if response.clicked() {
            commands.push(Command::SelectStep((!is_selected).then_some(index)));
        }
    }
}
