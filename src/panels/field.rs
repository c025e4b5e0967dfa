//! One row of a generated form: a name, the widget that its kind calls for, and a reset button.

use eframe::egui::{self, Response, Ui, vec2};
use quarterstep_sdk::mechanics::curve::Curve;
use quarterstep_sim::explain::Tone;
use quarterstep_sim::schema::{Choice, Field, Kind, Range, Role, Value};
use quarterstep_sim::{Edit, Scene};
use serde::Deserialize;

use crate::theme;
use crate::widgets::{Icon, icon_button, in_words};

const LABEL_WIDTH: f32 = 114.0;
const VALUE_WIDTH: f32 = 80.0;
const RESET_WIDTH: f32 = 18.0;
/// A range wider than this gets a logarithmic slider or, if it reaches zero, none.
const WIDEST_SLIDER: f64 = 2000.0;

pub enum Change {
    Set(Value),
    /// Ask for a file.
    PickFile,
    Reset,
    /// Play every choice at once.
    Compare,
    /// Add it to the few that are offered first, or take it out of them.
    ToggleFeatured,
}

pub struct FieldRow<'a> {
    pub key: &'a str,
    /// The part of the key that is shown as its name.
    pub name: &'a str,
    pub field: &'a Field,
    pub value: &'a Value,
    /// The icon and tip of the button that takes the value out of the scene, if it is in it.
    pub reset: Option<(Icon, &'a str)>,
}

impl FieldRow<'_> {
    /// A choice also gets the button that compares all of them.
    pub fn ui_comparable(&self, ui: &mut Ui) -> Option<Change> {
        self.row_ui(ui, &[], matches!(self.field.kind, Kind::Choice(_)))
    }

    /// With `options`, which are names and their depths in a tree, it picks among those.
    pub fn ui_among(&self, ui: &mut Ui, options: &[(&str, usize)]) -> Option<Change> {
        self.row_ui(ui, options, false)
    }

    /// The widget across the whole width, for a label of the caller's.
    pub fn editor_alone_ui(&self, ui: &mut Ui, label: &Response) -> Option<Change> {
        let editor = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            self.editor_ui(ui, ui.available_width() - 8.0, label)
        };
        ui.push_id(self.key, |ui| ui.horizontal(editor).inner).inner.map(Change::Set)
    }

    fn row_ui(&self, ui: &mut Ui, options: &[(&str, usize)], compares: bool) -> Option<Change> {
        let row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let label = self.label_ui(ui);
            if self.menu_ui(&label) {
                return Some(Change::ToggleFeatured);
            }
            let buttons = if self.field.is_path() { 2.4 } else { 1.0 + f32::from(compares) };
            let width = ui.available_width() - (RESET_WIDTH + 4.0) * buttons;
            let editor = |ui: &mut Ui| {
                ui.set_width(width);
                match options {
                    [] => self.editor_ui(ui, width, &label),
                    _ => self.pick_ui(ui, options, width, &label),
                }
            };
            let value = ui.horizontal(editor).inner;
            if self.field.is_path() && ui.button("…").on_hover_text("Choose a file").clicked() {
                return Some(Change::PickFile);
            }
            if compares
                && icon_button(
                    ui,
                    Icon::Compare,
                    &format!("Compare every {}", self.field.name.replace('_', " ")),
                )
                .clicked()
            {
                return Some(Change::Compare);
            }
            let reset = self.reset.is_some_and(|(icon, tip)| icon_button(ui, icon, tip).clicked());
            value.map(Change::Set).or(reset.then_some(Change::Reset))
        };
        // A number that is too long for its box must not widen the panel, which would then grow on every frame.
        let room = ui.available_rect_before_wrap();
        let mut own = ui.new_child(egui::UiBuilder::new().id_salt(self.key).max_rect(room));
        let change = own.horizontal(row).inner;
        ui.advance_cursor_after_rect(own.min_rect().with_max_x(room.right()));
        change
    }

    /// A right click on its name. Returns whether it is to be featured, or no longer.
    fn menu_ui(&self, label: &Response) -> bool {
        let mut toggles = false;
        label.context_menu(|ui| {
            toggles = ui.button("Show or hide under Try these").clicked();
            if ui.button("Copy its key and value").clicked() {
                ui.ctx().copy_text(format!("{}={}", self.key, self.value));
            }
        });
        toggles
    }

    fn label_ui(&self, ui: &mut Ui) -> Response {
        let color = if matches!(self.reset, Some((Icon::Reset, _))) {
            theme::ink(Tone::Blue)
        } else {
            theme::text()
        };
        let label = egui::Label::new(egui::RichText::new(in_words(self.name)).color(color))
            .truncate()
            .sense(egui::Sense::CLICK);
        let width = if let Kind::Vector { .. } = self.field.kind {
            0.62 * LABEL_WIDTH
        } else {
            LABEL_WIDTH
        };
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let cell = ui.allocate_ui_with_layout(vec2(width, 18.0), layout, |ui| {
            ui.set_min_width(width);
            ui.add(label)
        });
        cell.inner.on_hover_ui(|ui| {
            ui.monospace(self.key);
            ui.label(&self.field.doc);
            if !self.field.default.is_null() {
                ui.weak(format!("Default: {} {}", self.field.default, self.field.unit));
            }
        })
    }

    fn editor_ui(&self, ui: &mut Ui, width: f32, label: &Response) -> Option<Value> {
        match &self.field.kind {
            &(Kind::Number(range) | Kind::Vector { range, .. }) if self.value.is_null() => {
                let zero = tidy(0.0, range);
                let first = if let Kind::Vector { len, .. } = self.field.kind {
                    vec![zero; len].into()
                } else {
                    zero
                };
                ui.button("Not set").on_hover_text("Give it a value").clicked().then_some(first)
            }
            Kind::Flag if self.value.is_null() => {
                ui.button("Not set").on_hover_text("Give it a value").clicked().then(|| true.into())
            }
            Kind::Flag => {
                let mut flag = self.value == true;
                ui.checkbox(&mut flag, "").labelled_by(label.id).changed().then(|| flag.into())
            }
            Kind::Number(range) => self.number_ui(ui, *range, width, label),
            Kind::Choice(choices) => self.choice_ui(ui, choices, width, label),
            &Kind::Vector { len, range, .. } => self.vector_ui(ui, len, range, width, label),
            Kind::Curve(range) => self.curve_ui(ui, *range, width),
            Kind::Text => self.text_ui(ui, width, label),
            Kind::Table(_) | Kind::List(_) | Kind::Opaque => {
                let value = egui::Label::new(egui::RichText::new(self.value.to_string()).weak());
                ui.add(value.truncate()).on_hover_text("Edit this in the scene's file");
                None
            }
            _ => None,
        }
    }

    fn number_ui(&self, ui: &mut Ui, range: Range, width: f32, label: &Response) -> Option<Value> {
        let before = self.value.as_f64().unwrap_or(range.min);
        let (mut number, span, mut box_width) = (before, range.max - range.min, width);
        let mut speed = if range.whole { 0.2 } else { before.abs().max(0.1) * 0.01 };
        let is_wide = span > WIDEST_SLIDER;
        if !is_wide || range.min > 0.0 {
            (box_width, speed) = (VALUE_WIDTH, if is_wide { speed } else { span / 400.0 });
            ui.spacing_mut().slider_width = width - VALUE_WIDTH - 4.0;
            let slider = egui::Slider::new(&mut number, range.min..=range.max)
                .logarithmic(is_wide)
                .clamping(egui::SliderClamping::Edits)
                .handle_shape(egui::style::HandleShape::Rect { aspect_ratio: 0.5 })
                .show_value(false);
            ui.add(if range.whole { slider.step_by(1.0) } else { slider }).labelled_by(label.id);
        }
        let unit = match self.field.unit.as_str() {
            "" => String::new(),
            unit => format!(" {unit}").replace(" deg", "°").replace("^2", "²"),
        };
        ui.add_sized([box_width, 18.0], number_box(&mut number, range, speed).suffix(unit))
            .labelled_by(label.id);
        (number != before).then(|| tidy(number, range))
    }

    fn vector_ui(
        &self,
        ui: &mut Ui,
        len: usize,
        range: Range,
        width: f32,
        label: &Response,
    ) -> Option<Value> {
        let before: Vec<_> =
            (0..len).map(|axis| self.value[axis].as_f64().unwrap_or(0.0)).collect();
        let mut numbers = before.clone();
        let speed = if self.field.unit.starts_with("deg") { 0.5 } else { 0.02 };
        for number in &mut numbers {
            let size = [(width + 4.0) / len as f32 - 4.0, 18.0];
            ui.add_sized(size, number_box(number, range, speed)).labelled_by(label.id);
        }
        (numbers != before).then(|| numbers.into_iter().map(|number| tidy(number, range)).collect())
    }

    fn curve_ui(&self, ui: &mut Ui, range: Range, width: f32) -> Option<Value> {
        let curve = Curve::deserialize(self.value).unwrap_or_default();
        let ends = [range.min as f32, range.max as f32];
        let changed = super::curve::curve_ui(ui, &curve, ends, width, &in_words(self.name))?;
        // Widening would turn 0.4 into 0.4000000059 in the file.
        let short = |number: f32| number.to_string().parse().unwrap_or(0.0_f64);
        let key = |&[x, y]: &[f32; 2]| vec![short(x), short(y).clamp(range.min, range.max)];
        Some(changed.keys().iter().map(key).collect())
    }

    fn choice_ui(
        &self,
        ui: &mut Ui,
        choices: &[Choice],
        width: f32,
        label: &Response,
    ) -> Option<Value> {
        let (current, mut chosen) = (self.value.as_str().unwrap_or_default(), None);
        let combo = egui::ComboBox::from_id_salt("choice")
            .selected_text(current)
            .width(width)
            .show_ui(ui, |ui| {
                for choice in choices {
                    if ui
                        .selectable_label(choice.name == current, &choice.name)
                        .on_hover_text(&choice.doc)
                        .clicked()
                    {
                        chosen = Some(choice.name.as_str().into());
                    }
                }
            });
        combo.response.labelled_by(label.id);
        chosen
    }

    fn pick_ui(
        &self,
        ui: &mut Ui,
        options: &[(&str, usize)],
        width: f32,
        label: &Response,
    ) -> Option<Value> {
        let (picked, mut chosen) = (super::skeleton::names(self.value), None);
        let is_list = matches!(self.field.kind, Kind::List(_));
        let closing = if is_list {
            egui::PopupCloseBehavior::CloseOnClickOutside
        } else {
            egui::PopupCloseBehavior::CloseOnClick
        };
        let combo =
            egui::ComboBox::from_id_salt("pick").selected_text(picked.join(", ")).truncate();
        let combo = combo.width(width).height(420.0).close_behavior(closing).show_ui(ui, |ui| {
            chosen = super::skeleton::tree_ui(ui, options, &picked, is_list).1;
        });
        combo.response.labelled_by(label.id);
        chosen
    }

    /// Text takes effect when the box is left, since half a path or a name is not a valid one.
    fn text_ui(&self, ui: &mut Ui, width: f32, label: &Response) -> Option<Value> {
        let (id, stored) = (ui.scope_id().with("draft"), self.value.as_str().unwrap_or_default());
        let mut draft =
            ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| stored.to_owned());
        let edit = match self.field.role {
            Some(Role::Paragraph) => egui::TextEdit::multiline(&mut draft).desired_rows(2),
            _ => egui::TextEdit::singleline(&mut draft),
        };
        let response = ui.add(edit.desired_width(width - 8.0)).labelled_by(label.id);
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, draft.clone()));
        }
        (response.lost_focus() && draft != stored).then(|| draft.into())
    }
}

fn number_box(number: &mut f64, range: Range, speed: f64) -> egui::DragValue<'_> {
    let digits = move |number: f64, _| ((number * 1e5).round() / 1e5 + 0.0).to_string();
    let drag = egui::DragValue::new(number)
        .range(range.min..=range.max)
        .speed(speed)
        .custom_formatter(digits);
    let drag = drag.clamp_existing_to_range(false).update_while_editing(false);
    if range.whole { drag.max_decimals(0) } else { drag }
}

/// Rounds away the noise of dragging, so that it does not end up in the file.
fn tidy(number: f64, range: Range) -> Value {
    let number = ((number * 1e6).round() / 1e6).clamp(range.min, range.max) + 0.0;
    if range.whole { (number.round() as i64).into() } else { number.into() }
}

/// The edit that adds a key to the scene's featured ones, or takes it out.
pub fn toggle_featured(scene: &Scene, key: &str) -> Edit {
    let mut featured = scene.view().featured.clone();
    match featured.iter().position(|own| own == key) {
        Some(index) => _ = featured.remove(index),
        None => featured.push(key.to_owned()),
    }
    Edit::set("view.featured", featured)
}
