//! Small widgets that the panels and the viewport share.

use eframe::egui::{self, Color32, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, vec2};

use crate::model::Command;
use crate::theme;

/// Drawn, so that they do not depend on which glyphs the fonts have.
#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    First,
    Last,
    Back,
    Forward,
    Up,
    Down,
    Reset,
    Remove,
    Compare,
}

impl Icon {
    pub fn paint(self, painter: &egui::Painter, center: Pos2, color: Color32) {
        let at = |x: f32, y: f32| center + vec2(x, y);
        let stroke = Stroke::new(1.5, color);
        let bar = |x: f32, width: f32| {
            Shape::rect_filled(Rect::from_center_size(at(x, 0.0), vec2(width, 10.0)), 0.5, color)
        };
        let triangle = |base: f32, tip: f32| {
            let half = 5.0_f32.copysign(tip - base);
            Shape::convex_polygon(
                vec![at(base, -half), at(tip, 0.0), at(base, half)],
                color,
                Stroke::NONE,
            )
        };
        let chevron = |y: f32| Shape::line(vec![at(-4.0, -y), at(0.0, y), at(4.0, -y)], stroke);
        painter.extend(match self {
            Self::Play => vec![triangle(-3.5, 5.5)],
            Self::Pause => vec![bar(-2.7, 3.0), bar(2.7, 3.0)],
            Self::First => vec![bar(-6.0, 1.6), triangle(0.5, -5.0), triangle(6.0, 0.5)],
            Self::Last => vec![bar(6.0, 1.6), triangle(-0.5, 5.0), triangle(-6.0, -0.5)],
            Self::Back => vec![bar(4.0, 1.6), triangle(1.5, -5.0)],
            Self::Forward => vec![bar(-4.0, 1.6), triangle(-1.5, 5.0)],
            Self::Up => vec![chevron(-2.2)],
            Self::Down => vec![chevron(2.2)],
            Self::Reset => {
                let arc = (0..=12_u8)
                    .map(|step| center + 4.2 * egui::Vec2::angled(f32::from(step) * 0.4 - 2.4));
                let head = vec![at(-3.8, -6.0), at(-3.8, -2.2), at(0.0, -2.2)];
                vec![Shape::line(arc.collect(), stroke), Shape::line(head, stroke)]
            }
            Self::Compare => [-3.5, 0.0, 3.5]
                .map(|x| Shape::circle_stroke(at(x, 0.0), 3.8, Stroke::new(1.1, color)))
                .to_vec(),
            Self::Remove => [-3.5, 3.5]
                .map(|y| Shape::line_segment([at(-3.5, y), at(3.5, -y)], stroke))
                .to_vec(),
        });
    }
}

/// A small button with no frame. `name` is its tooltip, and what a screen reader says.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    sized_icon_button(ui, icon, name, vec2(18.0, 18.0), false).on_hover_text(name)
}

fn sized_icon_button(
    ui: &mut Ui,
    icon: Icon,
    name: &str,
    size: egui::Vec2,
    framed: bool,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), name));
    let visuals = ui.style().interact(&response);
    if framed || response.hovered() {
        ui.painter().rect_filled(rect, 3.0, visuals.weak_bg_fill);
    }
    icon.paint(ui.painter(), rect.center(), visuals.fg_stroke.color);
    response
}

pub fn key_name(ui: &Ui, key: &egui::KeyboardShortcut) -> String {
    ui.ctx().format_shortcut(key).replace("OpenBracket", "[").replace("CloseBracket", "]")
}

/// A command's name and key, for a tooltip.
fn hint(ui: &Ui, command: &Command) -> String {
    let described = command.describe();
    described.map(|(name, key)| format!("{name} ({})", key_name(ui, key))).unwrap_or_default()
}

pub fn command_icon(ui: &mut Ui, icon: Icon, command: Command, commands: &mut Vec<Command>) {
    let name = command.describe().map_or("", |(name, _)| name);
    if sized_icon_button(ui, icon, name, vec2(26.0, 20.0), true)
        .on_hover_text(hint(ui, &command))
        .clicked()
    {
        commands.push(command);
    }
}

/// A button that bears a command's name, and is lit while `on`.
pub fn command_button(
    ui: &mut Ui,
    command: Command,
    on: bool,
    doc: &str,
    commands: &mut Vec<Command>,
) {
    let name = command.describe().map_or("", |(name, _)| name);
    let tooltip = format!("{}\n{doc}", hint(ui, &command)).trim_end().to_owned();
    if ui.add(egui::Button::new(name).selected(on)).on_hover_text(tooltip).clicked() {
        commands.push(command);
    }
}

/// The same, greyed out if there is a reason that it cannot be used. Pointing at it gives the reason.
pub fn refusable_button(
    ui: &mut Ui,
    command: Command,
    on: bool,
    doc: &str,
    refusal: Option<&str>,
    commands: &mut Vec<Command>,
) {
    let Some(reason) = refusal else { return command_button(ui, command, on, doc, commands) };
    let name = command.describe().map_or("", |(name, _)| name);
    ui.add_enabled(false, egui::Button::new(name)).on_disabled_hover_text(reason);
}

/// The frame of a dialog.
pub fn modal(ctx: &egui::Context) -> egui::Modal {
    egui::Modal::new(egui::Id::unique("dialog"))
        .frame(egui::Frame::popup(&ctx.global_style()).inner_margin(16.0))
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(
        egui::RichText::new(text.to_uppercase())
            .font(theme::small())
            .color(theme::dim_text())
            .extra_letter_spacing(0.8),
    );
}

pub fn search_box(ui: &mut Ui, text: &mut String, hint: &str) {
    ui.add(egui::TextEdit::singleline(text).hint_text(hint).desired_width(ui.available_width()));
}

/// Whether every word of `query` is in one of `texts`, whatever the case.
pub fn matches(query: &str, texts: &[&str]) -> bool {
    let haystack = texts.join(" ").to_lowercase();
    query.to_lowercase().split_whitespace().all(|word| haystack.contains(word))
}

/// `max_turn_rate` as "Max turn rate".
pub fn in_words(name: &str) -> String {
    let mut letters =
        name.chars().map(|letter| if matches!(letter, '_' | '.') { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// An object's label, whose name keeps the user's spelling.
pub fn object_title(label: &str) -> String {
    label
        .split_once(':')
        .map_or_else(|| in_words(label), |(kind, name)| format!("{}:{name}", in_words(kind)))
}

/// Paints one line of text, cut short with an ellipsis if it is wider than `width`.
pub fn clipped_text(
    ui: &Ui,
    at: Pos2,
    align: egui::Align2,
    text: &str,
    font: egui::FontId,
    color: Color32,
    width: f32,
) -> Rect {
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width.max(0.0));
    let galley = ui.painter().layout_job(job);
    let rect = align.anchor_size(at, galley.size());
    ui.painter().galley(rect.min, galley, color);
    rect
}
