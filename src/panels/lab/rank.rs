use eframe::egui::{Align2, Rect, Sense, Ui, vec2};
use quarterstep_sim::explain::Tone;
use quarterstep_sim::lab::Influence;

use super::hint_ui;
use super::pickers::metric_ui;
use super::progress::task_ui;
use crate::figures::figure;
use crate::model::lab::{Lab, LabAction, Page, Ranking};
use crate::model::{Command, Session};
use crate::theme;
use crate::widgets::clipped_text;

#[derive(Default)]
pub struct RankPage {
    metric: Option<String>,
}

impl RankPage {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, lab: &Lab, commands: &mut Vec<Command>) {
        let metric =
            self.metric.get_or_insert_with(|| session.take().telling_metrics().swap_remove(0));
        metric_ui(ui, "Measure", metric, session.take());
        if task_ui(ui, &lab.ranking, Page::Rank, "Rank the parameters", commands) {
            commands.push(Command::Lab(LabAction::Rank { metric: metric.clone() }));
        }
        let Some(Ranking { metric, value: now, influences: ranking }) = lab.ranking.answer() else {
            return hint_ui(
                ui,
                "Each number is nudged by a tenth each way, to see how far the metric moves.",
            );
        };
        hint_ui(
            ui,
            &format!(
                "{metric} was {}. Blue is what a tenth less does to it, and orange a tenth more. Click a row for its slider.",
                figure(*now)
            ),
        );
        let greatest =
            ranking.iter().map(Influence::size).find(|size| size.is_finite()).unwrap_or(1.0);
        for influence in ranking.iter().filter(|influence| influence.size() > 0.0) {
            if bars_ui(ui, influence, greatest) {
                commands.push(Command::RevealParameter(influence.key.clone()));
            }
        }
        hint_ui(
            ui,
            &format!(
                "{} others do not move it.",
                ranking.iter().filter(|it| it.size() == 0.0).count()
            ),
        );
    }
}

/// Returns whether the row was clicked.
fn bars_ui(ui: &mut Ui, influence: &Influence, greatest: f64) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::click());
    response.widget_info(|| {
        eframe::egui::WidgetInfo::labeled(eframe::egui::Role::Button, true, &influence.key)
    });
    if response.hovered() {
        ui.painter().rect_filled(rect, 3.0, theme::rule());
    }
    let (middle, reach) = (rect.left() + 0.68 * rect.width(), 0.16 * rect.width());
    clipped_text(
        ui,
        rect.left_center(),
        Align2::LEFT_CENTER,
        &influence.key,
        theme::small(),
        theme::text(),
        0.5 * rect.width(),
    );
    for (change, (tone, top)) in
        influence.changes.into_iter().zip([(Tone::Blue, 2.0), (Tone::Orange, 10.0)])
    {
        let end = middle + reach * (change / greatest).clamp(-1.0, 1.0) as f32;
        let bar = Rect::from_x_y_ranges(
            middle.min(end)..=middle.max(end),
            rect.top() + top..=rect.top() + top + 7.0,
        );
        ui.painter().rect_filled(bar, 1.0, theme::ink(tone));
    }
    ui.painter().vline(middle, rect.y_range(), (1.0, theme::dim_text()));
    let size =
        if influence.size().is_finite() { figure(influence.size()) } else { "loses it".to_owned() };
    clipped_text(
        ui,
        rect.right_center(),
        Align2::RIGHT_CENTER,
        &size,
        theme::small(),
        theme::dim_text(),
        reach,
    );
    let [down, up] = [0, 1].map(|at| {
        format!("at {}: {}", figure(influence.values[at]), figure(influence.changes[at]))
    });
    response.on_hover_text(format!("{down}\n{up}")).clicked()
}
