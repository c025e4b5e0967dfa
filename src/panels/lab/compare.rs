use eframe::egui::{self, RichText, Ui};
use quarterstep_sim::Take;
use quarterstep_sim::explain::Tone;

use super::{caveats_ui, error_ui, hint_ui};
use crate::figures::{figure, sentence};
use crate::model::{Command, Ghost, GhostAction, Origin, Session};
use crate::theme;
use crate::widgets::{Icon, command_button, heading, icon_button};

const MOST_DIFFERENCES: usize = 8;

pub fn compare_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    command_button(
        ui,
        Command::Pin,
        false,
        "Keeps this take as a ghost, to compare later edits with.",
        commands,
    );
    if session.ghosts.all.is_empty() {
        return hint_ui(
            ui,
            "Pin this take and move a slider. Or, beside any choice among the parameters, press the button that compares them all.",
        );
    }
    metrics_ui(ui, session);
    for (index, ghost) in session.ghosts.all.iter().enumerate() {
        ui.separator();
        let action = ui.push_id(index, |ui| ghost_ui(ui, ghost, session.take(), commands)).inner;
        commands.extend(action.map(|action| Command::Ghost(index, action)));
    }
}

/// A row for each metric, and under it a number for each take, in the take's colour.
fn metrics_ui(ui: &mut Ui, session: &Session) {
    let take = session.take();
    let ghosts = session.ghosts.all.iter().filter(|ghost| ghost.is_distinct());
    let reports: Vec<_> = ghosts.filter_map(|ghost| Some((ghost, ghost.report(take)?))).collect();
    let width =
        ui.available_width() / (reports.len() + 1).clamp(2, 4) as f32 - ui.spacing().item_spacing.x;
    let row = |ui: &mut Ui, own: String, others: &dyn Fn(usize) -> String| {
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Min).with_main_wrap(true), |ui| {
            let cells = reports
                .iter()
                .enumerate()
                .map(|(index, (ghost, _))| (others(index), theme::ink(ghost.tone)));
            for (text, color) in [(own, theme::text())].into_iter().chain(cells) {
                let layout = egui::Layout::left_to_right(egui::Align::Min);
                ui.allocate_ui_with_layout([width, 14.0].into(), layout, |ui| {
                    ui.set_min_width(width);
                    ui.add(egui::Label::new(RichText::new(text).color(color)).truncate());
                });
            }
        });
    };
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 14.0);
        row(ui, "This take".to_owned(), &|index| reports[index].0.variant.name.clone());
        let failed = session.verdicts().iter().filter(|verdict| !verdict.passed).count();
        let words = |failures: usize| {
            if session.verdicts().is_empty() {
                "none".to_owned()
            } else if failures == 0 {
                "pass".to_owned()
            } else {
                format!("{failures} fail")
            }
        };
        ui.add_space(3.0);
        hint_ui(ui, "checks");
        row(ui, words(failed), &|index| reports[index].1.failures.map_or("none".to_owned(), words));
        for (column, (metric, own)) in session.metrics().iter().enumerate() {
            ui.add_space(3.0);
            hint_ui(ui, metric.trim_start_matches("expect."));
            row(ui, figure(*own), &|index| {
                figure(reports[index].1.metrics.get(column).copied().unwrap_or(f64::NAN))
            });
        }
    });
}

/// What the detectors make of a take that a game logged.
fn trace_ui(ui: &mut Ui, trace: &Take, own: &Take, commands: &mut Vec<Command>) {
    caveats_ui(ui, &trace.caveats());
    for finding in trace.findings().iter().take(MOST_DIFFERENCES) {
        let text = RichText::new(sentence(&finding.message)).color(theme::ink(Tone::Red));
        if ui.link(text).clicked() {
            commands.push(Command::Seek(own.tick_beside(trace, finding.tick)));
        }
    }
    if trace.findings().len() > MOST_DIFFERENCES {
        hint_ui(ui, &format!("{} findings in all.", trace.findings().len()));
    }
}

fn ghost_ui(
    ui: &mut Ui,
    ghost: &Ghost,
    own: &Take,
    commands: &mut Vec<Command>,
) -> Option<GhostAction> {
    let (name, mut action) = (&ghost.variant.name, None);
    ui.horizontal(|ui| {
        let shown = ui.checkbox(&mut ghost.shown.clone(), "").on_hover_text("Show its ghost");
        action = shown.changed().then_some(GhostAction::Toggle);
        let id = ui.scope_id().with("draft");
        let mut draft: String =
            ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| name.clone());
        let field = ui.add(
            egui::TextEdit::singleline(&mut draft)
                .text_color(theme::ink(ghost.tone))
                .desired_width(120.0),
        );
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, draft));
        } else if field.lost_focus() && draft != *name {
            action = Some(GhostAction::Rename(draft));
        }
        let differs = ghost.as_variant().is_some() && ghost.is_distinct();
        let buttons = [
            ("Use", "Make its values the scene's own", differs, GhostAction::Adopt),
            (
                "Store",
                "Keep it in the scene's file",
                differs && ghost.origin != Origin::Stored,
                GhostAction::Store,
            ),
        ];
        for (verb, doc, is_enabled, wanted) in buttons {
            let button = ui.add_enabled(is_enabled, egui::Button::new(verb)).on_hover_text(doc);
            button.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Button, is_enabled, format!("{verb} {name}"))
            });
            action = button.clicked().then_some(wanted).or(action.take());
        }
        if icon_button(ui, Icon::Remove, &format!("Remove {name}")).clicked() {
            action = Some(GhostAction::Remove);
        }
    });
    ghost.failure.iter().for_each(|error| error_ui(ui, error));
    if !ghost.is_distinct() {
        hint_ui(ui, "The same as this take.");
        return action;
    }
    if let Some(trace) = ghost.take.as_ref().filter(|_| ghost.origin == Origin::Trace) {
        trace_ui(ui, trace, own, commands);
    }
    for difference in ghost.differences.iter().take(MOST_DIFFERENCES) {
        hint_ui(
            ui,
            &format!("{} = {}, and here {}", difference.key, difference.theirs, difference.ours),
        );
    }
    if ghost.differences.len() > MOST_DIFFERENCES {
        heading(ui, &format!("and {} more", ghost.differences.len() - MOST_DIFFERENCES));
    }
    let comparison = ghost.report(own).map(|report| &report.comparison);
    let parting = comparison.map(|it| match (it.paths_part, it.first_divergence) {
        (Some(tick), _) => {
            (Some(tick), format!("Paths part at tick {tick}, by up to {} m", figure(it.widest_gap)))
        }
        (None, Some(tick)) => {
            (Some(tick), format!("Same path; a channel differs from tick {tick}"))
        }
        (None, None) => (None, "That changes nothing in this take.".to_owned()),
    });
    match parting {
        Some((Some(tick), text)) => {
            commands.extend(ui.link(text).clicked().then_some(Command::Seek(tick)))
        }
        Some((None, text)) => hint_ui(ui, &text),
        None => {}
    }
    action
}
