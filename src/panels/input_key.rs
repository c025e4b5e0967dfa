//! The form for one key of the input: what it does to each of the system's inputs.

use eframe::egui::{self, Ui};
use quarterstep_sim::{Edit, InputInfo, InputKind, Scene};
use serde_json::Value;

use crate::model::Command;
use crate::widgets::in_words;

const LABEL_WIDTH: f32 = 104.0;

/// `key` is such as `input.2`.
pub fn inputs_ui(ui: &mut Ui, scene: &Scene, key: &str, commands: &mut Vec<Command>) {
    for input in scene.system().inputs {
        let key = format!("{key}.{}", input.name);
        let written = scene.written(&key);
        let numbers = numbers_of(written, input);
        ui.separator();
        ui.horizontal(|ui| {
            label_ui(ui, input.name).on_hover_text(input.doc);
            let is_let_go = !written.is_null() && numbers.iter().all(|number| *number == 0.0);
            let mut held = vec![0.0; numbers.len()];
            // A stick's second number is forward.
            held[usize::from(numbers.len() > 1)] = 1.0;
            let choices = [
                ("As before", written.is_null(), Edit::remove(&key)),
                ("Hold", !written.is_null() && !is_let_go, Edit::set(&key, value_of(&held, input))),
                ("Let go", is_let_go, Edit::set(&key, value_of(&vec![0.0; numbers.len()], input))),
            ];
            for (name, is_chosen, edit) in choices {
                let button = ui.add(egui::Button::new(name).selected(is_chosen));
                let words = format!("{name}: {}", input.name);
                button.widget_info(|| {
                    egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, &words)
                });
                if button.clicked() && !is_chosen {
                    commands.push(Command::Edit(edit));
                }
            }
        });
        if written.is_null() || input.kind == InputKind::Button {
            continue;
        }
        let mut changed = numbers.clone();
        for (control, number) in input.controls.iter().zip(&mut changed) {
            ui.horizontal(|ui| {
                let label = label_ui(ui, control.label);
                let slider = egui::Slider::new(number, -1.0..=1.0).max_decimals(2);
                ui.add(slider.clamping(egui::SliderClamping::Edits)).labelled_by(label.id);
            });
        }
        if changed != numbers {
            commands.push(Command::Adjust(key.clone(), Edit::set(&key, value_of(&changed, input))));
        }
    }
}

fn label_ui(ui: &mut Ui, name: &str) -> egui::Response {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let label = |ui: &mut Ui| {
        ui.set_min_width(LABEL_WIDTH);
        ui.add(egui::Label::new(in_words(name)).truncate())
    };
    ui.allocate_ui_with_layout(egui::vec2(LABEL_WIDTH, 18.0), layout, label).inner
}

/// One for each control.
fn numbers_of(written: &Value, input: &InputInfo) -> Vec<f64> {
    let items = written.as_array().map_or(std::slice::from_ref(written), Vec::as_slice);
    let number = |item: &Value| item.as_f64().unwrap_or(f64::from(*item == true));
    (0..input.controls.len()).map(|index| items.get(index).map_or(0.0, number)).collect()
}

fn value_of(numbers: &[f64], input: &InputInfo) -> Value {
    match input.kind {
        InputKind::Button => (numbers[0] > 0.0).into(),
        InputKind::Axis => numbers[0].into(),
        InputKind::Axes => numbers.into(),
        _ => numbers.into(),
    }
}
