//! The dialog in which keys and a gamepad are bound to a system's controls.

use eframe::egui::{self, Event, Key, Ui};
use quarterstep_sim::SystemInfo;

use crate::input::bindings::{Binding, Bindings, Bound};
use crate::input::pad::{AXES, BUTTONS, Feel, Pad};
use crate::widgets::{heading, in_words, modal};

#[derive(Default)]
pub struct ControlsForm {
    /// The control, and which of its two keys, that the next key press is for.
    waiting: Option<(String, usize)>,
}

impl ControlsForm {
    /// Returns whether it is closed.
    pub fn ui(
        &mut self,
        ctx: &egui::Context,
        system: &SystemInfo,
        bindings: &mut Bindings,
        pad: Option<&Pad>,
    ) -> bool {
        self.take_key(ctx, system, bindings);
        let shown = modal(ctx).show(ctx, |ui| {
            ui.heading(format!("Keys and gamepad for {}", system.title));
            ui.weak(pad.map_or("No gamepad is plugged in.", |pad| &pad.name));
            ui.add_space(4.0);
            ui.horizontal_top(|ui| {
                let height = ctx.content_rect().height() - 220.0;
                ui.vertical(|ui| {
                    egui::ScrollArea::vertical().max_height(height).show(ui, |ui| {
                        egui::Grid::new("controls")
                            .show(ui, |ui| self.rows_ui(ui, system, bindings, pad));
                    });
                });
                ui.add_space(16.0);
                ui.vertical(|ui| feel_ui(ui, &mut bindings.feel));
            });
            ui.add_space(8.0);
            let buttons = |ui: &mut Ui| {
                let is_closed = ui.button("Close").clicked();
                if ui.button("Reset all").clicked() {
                    bindings.changed.remove(system.name);
                    bindings.feel = Feel::default();
                }
                is_closed
            };
            ui.horizontal(buttons).inner
        });
        shown.inner || shown.should_close()
    }

    /// Escape leaves the key as it was, and Backspace leaves the control with none.
    fn take_key(&mut self, ctx: &egui::Context, system: &SystemInfo, bindings: &mut Bindings) {
        let Some((id, side)) = self.waiting.clone() else { return };
        let pressed = |event: &Event| {
            if let Event::Key { key, pressed: true, .. } = *event { Some(key) } else { None }
        };
        let Some(key) = ctx.input(|input| input.events.iter().find_map(pressed)) else { return };
        ctx.input_mut(|input| input.events.retain(|event| pressed(event).is_none()));
        self.waiting = None;
        // Those two end a drive and free the pointer.
        if key == Key::Escape || key == Key::Tab {
            return;
        }
        let name = if key == Key::Backspace { None } else { Some(key.name().to_owned()) };
        for Bound { id: own, binding: before, .. } in bindings.of(system) {
            // One key does one thing.
            let mut binding = before.clone();
            binding.keys = binding.keys.map(|key| key.filter(|key| Some(key) != name.as_ref()));
            if own == id {
                binding.keys[side].clone_from(&name);
            }
            if binding != before {
                bindings.changed.entry(system.name.to_owned()).or_default().insert(own, binding);
            }
        }
    }

    fn rows_ui(
        &mut self,
        ui: &mut Ui,
        system: &SystemInfo,
        bindings: &mut Bindings,
        pad: Option<&Pad>,
    ) {
        for title in ["Control", "Less", "More", "Gamepad"] {
            heading(ui, title);
        }
        ui.end_row();
        for bound in bindings.of(system) {
            ui.label(in_words(bound.control.label));
            for side in 0..2 {
                if side == 0 && bound.is_button {
                    ui.label("");
                } else {
                    self.key_ui(ui, &bound, side);
                }
            }
            let mut binding = bound.binding.clone();
            part_ui(ui, &bound, &mut binding);
            if let Some((pad, part)) = pad.zip(binding.pad) {
                let sign = if binding.is_inverted { -1.0 } else { 1.0 };
                ui.monospace(format!("{:+.2}", sign * pad.read(part, &bindings.feel) + 0.0));
            }
            if binding != bound.binding {
                bindings
                    .changed
                    .entry(system.name.to_owned())
                    .or_default()
                    .insert(bound.id, binding);
            }
            ui.end_row();
        }
    }

    fn key_ui(&mut self, ui: &mut Ui, bound: &Bound, side: usize) {
        let own = (bound.id.clone(), side);
        let is_waiting = self.waiting.as_ref() == Some(&own);
        let name = if is_waiting {
            "Press…"
        } else {
            bound.binding.keys[side].as_deref().unwrap_or("none")
        };
        let button = ui.add_sized([58.0, 18.0], egui::Button::new(name).selected(is_waiting));
        let words = format!("Key for {} {}", ["less", "more"][side], bound.control.label);
        button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &words));
        if button.on_hover_text("Click, then press a key. Backspace takes the key away.").clicked()
        {
            self.waiting = Some(own);
        }
    }
}

fn part_ui(ui: &mut Ui, bound: &Bound, binding: &mut Binding) {
    let parts = if bound.is_button { BUTTONS } else { AXES };
    let name = parts.iter().find(|it| Some(it.0) == binding.pad).map_or("None", |it| it.1);
    let combo = egui::ComboBox::from_id_salt(&bound.id).selected_text(name).width(140.0);
    let combo = combo.show_ui(ui, |ui| {
        ui.selectable_value(&mut binding.pad, None, "None");
        for (part, name) in parts {
            ui.selectable_value(&mut binding.pad, Some(part), name);
        }
    });
    let words = format!("Gamepad for {}", bound.control.label);
    combo.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, &words));
    if bound.is_button {
        ui.label("");
    } else {
        ui.checkbox(&mut binding.is_inverted, "Invert");
    }
}

fn feel_ui(ui: &mut Ui, feel: &mut Feel) {
    heading(ui, "Sticks");
    ui.horizontal(|ui| {
        let label = ui.label("Dead zone").on_hover_text("Too little drifts; too much feels slack.");
        ui.add(
            egui::Slider::new(&mut feel.dead_zone, 0.0..=Feel::MOST_DEAD_ZONE).fixed_decimals(2),
        )
        .labelled_by(label.id);
    });
    ui.label("Response, from the dead zone to the rim");
    if let Some(changed) = super::curve::editor_ui(ui, &feel.response, [0.0, 1.0]) {
        feel.response = changed;
    }
}
