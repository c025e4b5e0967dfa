use eframe::egui::{self, Ui};
use quarterstep_sim::Scene;

use super::pickers::{key_ui, metric_ui, range_of, span_round, variable_keys};
use super::progress::task_ui;
use super::{chart, hint_ui};
use crate::model::lab::{Lab, LabAction, Page, SweepAxis};
use crate::model::{Command, Session};
use crate::widgets::{Icon, icon_button};

#[derive(Default)]
pub struct SweepPage {
    axes: Vec<Choice>,
    metric: String,
}

/// An axis as it is being set up.
struct Choice {
    key: String,
    ends: [f64; 2],
    count: usize,
}

impl Choice {
    fn new(scene: &Scene, key: String) -> Self {
        let stored = scene.freedoms().iter().find(|it| it.key == key).map(|it| [it.min, it.max]);
        let ends = stored
            .or_else(|| Some(span_round(scene, &key, range_of(scene, &key)?)))
            .unwrap_or_default();
        // An input can change only on a tick, so that is how finely its time is worth varying.
        let count = if key.starts_with("input.") {
            (scene.tick_at(ends[1] - ends[0]) + 1).min(200)
        } else {
            15
        };
        Self { key, ends, count }
    }

    fn axis(&self, scene: &Scene) -> SweepAxis {
        let steps = range_of(scene, &self.key).map(|_| (self.ends, self.count));
        SweepAxis { key: self.key.clone(), steps }
    }

    fn ui(&mut self, ui: &mut Ui, scene: &Scene) {
        let Some(range) = range_of(scene, &self.key) else { return };
        ui.horizontal(|ui| {
            let speed = (self.ends[1] - self.ends[0]).abs().max(0.01) / 100.0;
            for (word, end) in ["from", "to"].into_iter().zip(&mut self.ends) {
                ui.label(word);
                ui.add(egui::DragValue::new(end).range(range.min..=range.max).speed(speed));
            }
            ui.label("in");
            ui.add(egui::DragValue::new(&mut self.count).range(2..=200).suffix(" steps"));
        });
    }
}

impl SweepPage {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, lab: &Lab, commands: &mut Vec<Command>) {
        let scene = session.scene();
        if self.axes.is_empty() {
            self.axes
                .extend(variable_keys(scene).into_iter().next().map(|key| Choice::new(scene, key)));
            self.metric = session.take().telling_metrics().swap_remove(0);
        }
        self.axes_ui(ui, scene);
        metric_ui(ui, "Measure", &mut self.metric, session.take());
        if task_ui(ui, &lab.sweeping, Page::Sweep, "Run the sweep", commands) {
            let axes = self.axes.iter().map(|choice| choice.axis(scene)).collect();
            commands.push(Command::Lab(LabAction::Sweep { axes, metric: self.metric.clone() }));
        }
        let Some(sweep) = &lab.sweep else {
            return hint_ui(
                ui,
                "To find the timing window of a button, vary the time of its input.",
            );
        };
        commands
            .extend(chart::chart_ui(ui, sweep, scene).map(|cell| Command::Edit(sweep.edit(cell))));
        for window in sweep.windows().iter().filter(|_| lab.sweeping.answer().is_some()) {
            ui.label(format!("It {window}."));
        }
        let is_stale = scene.with(sweep.edit(0)).ok().zip(sweep.scene().with(sweep.edit(0)).ok());
        hint_ui(
            ui,
            match is_stale.is_none_or(|(now, then)| !now.differences(&then).is_empty()) {
                true => {
                    "The scene has changed in other ways since, so these cells are out of date."
                }
                false => "Click a cell to open its take. Undo comes back.",
            },
        );
    }

    fn axes_ui(&mut self, ui: &mut Ui, scene: &Scene) {
        for index in 0..2 {
            let name = ["Vary", "And"][index];
            ui.horizontal(|ui| {
                ui.add_sized([30.0, 18.0], egui::Label::new(name));
                let shown = self.axes.get(index).map_or("nothing else", |choice| &choice.key);
                if let Some(key) = key_ui(
                    ui,
                    &format!("Axis {}", index + 1),
                    shown,
                    ui.available_width() - 30.0,
                    || variable_keys(scene),
                ) {
                    let at = index.min(self.axes.len());
                    self.axes
                        .splice(at..(index + 1).min(self.axes.len()), [Choice::new(scene, key)]);
                }
                if index == 1
                    && self.axes.len() == 2
                    && icon_button(ui, Icon::Remove, "Vary only one").clicked()
                {
                    self.axes.pop();
                }
            });
            self.axes.get_mut(index).into_iter().for_each(|choice| choice.ui(ui, scene));
        }
    }
}
