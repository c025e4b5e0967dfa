//! The one palette, and the look of the widgets. The viewport is always dark, and uses the
//! constants. Panels follow the theme, through the functions.

// A kind of tone that is added later must not be dropped here unseen.
#![warn(clippy::wildcard_enum_match_arm)]

use std::cell::Cell;

use eframe::egui::{self, Color32, FontId, Stroke, TextStyle, vec2};
use quarterstep_sim::explain::Tone;
use serde::{Deserialize, Serialize};

pub const SKY: Color32 = Color32::from_rgb(24, 28, 35);
pub const SELECTED: Color32 = Color32::from_rgb(40, 88, 126);
pub const PANEL: Color32 = Color32::from_rgb(32, 35, 42);
pub const WELL: Color32 = Color32::from_rgb(22, 24, 29);
pub const RULE: Color32 = Color32::from_rgb(53, 58, 68);
pub const TEXT: Color32 = Color32::from_rgb(219, 223, 230);
pub const DIM_TEXT: Color32 = Color32::from_rgb(146, 154, 168);
pub const ACCENT: Color32 = Color32::from_rgb(86, 180, 233);
pub const SELECTION: Color32 = Color32::from_rgb(255, 168, 30);
pub const OVERLAY: Color32 = Color32::from_rgba_premultiplied(15, 17, 21, 215);
pub const LEVEL: Color32 = Color32::from_rgb(98, 108, 125);
pub const PROP: Color32 = Color32::from_rgb(92, 116, 124);
/// No tone is like it, so it means nothing but the trail.
pub const TRAIL: Color32 = Color32::from_rgb(190, 176, 255);
pub const ROCK: Color32 = Color32::from_rgb(138, 121, 107);
pub const MOVING_BODY: Color32 = Color32::from_rgb(140, 120, 94);

/// For x, y and z. They differ in lightness as well as in hue.
pub const AXES: [Tone; 3] = [Tone::Red, Tone::Green, Tone::Blue];

/// The colour and the word for a check.
pub fn verdict(passed: bool) -> (Tone, &'static str) {
    if passed { (Tone::Green, "pass") } else { (Tone::Red, "fail") }
}

/// The hues are Okabe and Ito's colour-blind-safe set, lightened for a dark ground. The scale
/// rises steadily in lightness, so that it reads without colour too.
#[inline]
pub fn color(tone: Tone) -> Color32 {
    const GREY: Color32 = Color32::from_rgb(160, 168, 182);
    const SCALE: [Color32; 4] = [
        Color32::from_rgb(128, 104, 232),
        Color32::from_rgb(58, 160, 222),
        Color32::from_rgb(72, 212, 156),
        Color32::from_rgb(250, 236, 70),
    ];
    match tone {
        Tone::White => Color32::from_rgb(240, 242, 246),
        Tone::Dark => Color32::from_rgb(20, 38, 62),
        Tone::Blue => ACCENT,
        Tone::Green => Color32::from_rgb(46, 214, 150),
        Tone::Yellow => Color32::from_rgb(240, 228, 66),
        Tone::Orange => Color32::from_rgb(255, 168, 30),
        Tone::Red => Color32::from_rgb(245, 104, 64),
        Tone::Pink => Color32::from_rgb(232, 140, 196),
        Tone::Scale(value) => {
            let place = value.clamp(0.0, 1.0) * (SCALE.len() - 1) as f32;
            let below = (place as usize).min(SCALE.len() - 2);
            // Thousands of shapes have such a tone, and whole numbers mix them faster than egui does.
            let (from, to, share) =
                (SCALE[below], SCALE[below + 1], (256.0 * (place - below as f32)) as u16);
            let mix = |at: usize| {
                ((u16::from(from[at]) * (256 - share) + u16::from(to[at]) * share) >> 8) as u8
            };
            Color32::from_rgb(mix(0), mix(1), mix(2))
        }
        Tone::Paint([r, g, b]) => Color32::from_rgb(r, g, b),
        Tone::Shade(value) => WELL.lerp_to_gamma(DIM_TEXT, value.clamp(0.0, 1.0)),
        Tone::Grey => GREY,
        _ => GREY,
    }
}

pub fn small() -> FontId {
    FontId::proportional(11.5)
}

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Dark,
    Light,
    System,
}

/// The colours of the panels.
struct Panels {
    fill: Color32,
    well: Color32,
    rule: Color32,
    text: Color32,
    dim_text: Color32,
    strong_text: Color32,
    selected: Color32,
    rail: Color32,
    hovered: Color32,
    /// How far a tone is darkened to be read on them.
    shade: f32,
}

const DARK: Panels = Panels {
    fill: PANEL,
    well: WELL,
    rule: RULE,
    text: TEXT,
    dim_text: DIM_TEXT,
    strong_text: Color32::WHITE,
    selected: SELECTED,
    rail: Color32::from_rgb(66, 72, 85),
    hovered: Color32::from_rgb(76, 84, 99),
    shade: 0.0,
};

const LIGHT: Panels = Panels {
    fill: Color32::from_rgb(238, 240, 244),
    well: Color32::WHITE,
    rule: Color32::from_rgb(212, 216, 224),
    text: Color32::from_rgb(34, 38, 46),
    dim_text: Color32::from_rgb(92, 100, 114),
    strong_text: Color32::BLACK,
    selected: Color32::from_rgb(160, 204, 238),
    rail: Color32::from_rgb(196, 202, 212),
    hovered: Color32::from_rgb(184, 191, 203),
    shade: 0.38,
};

thread_local! {
    static PANELS: Cell<&'static Panels> = const { Cell::new(&DARK) };
}

pub fn well() -> Color32 {
    PANELS.get().well
}

pub fn rule() -> Color32 {
    PANELS.get().rule
}

pub fn text() -> Color32 {
    PANELS.get().text
}

pub fn dim_text() -> Color32 {
    PANELS.get().dim_text
}

pub fn strong_text() -> Color32 {
    PANELS.get().strong_text
}

pub fn selected() -> Color32 {
    PANELS.get().selected
}

/// A tone, as it is drawn on a panel.
pub fn ink(tone: Tone) -> Color32 {
    color(tone).lerp_to_gamma(Color32::BLACK, PANELS.get().shade)
}

/// Call it at the start of each frame.
pub fn follow(ctx: &egui::Context, theme: Theme) {
    ctx.set_theme(match theme {
        Theme::Dark => egui::ThemePreference::Dark,
        Theme::Light => egui::ThemePreference::Light,
        Theme::System => egui::ThemePreference::System,
    });
    PANELS.set(if ctx.theme() == egui::Theme::Dark { &DARK } else { &LIGHT });
}

pub fn install(ctx: &egui::Context) {
    ctx.set_theme(egui::Theme::Dark);
    ctx.style_mut_of(egui::Theme::Dark, |style| restyle(style, &DARK));
    ctx.style_mut_of(egui::Theme::Light, |style| restyle(style, &LIGHT));
}

fn restyle(style: &mut egui::Style, panels: &Panels) {
    let sizes =
        [(TextStyle::Small, small()), (TextStyle::Body, body()), (TextStyle::Button, body())];
    style.text_styles.extend(sizes);
    style.text_styles.insert(TextStyle::Heading, FontId::proportional(15.5));
    style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
    style.spacing.item_spacing = vec2(6.0, 4.0);
    style.spacing.button_padding = vec2(7.0, 2.0);
    style.spacing.slider_rail_height = 4.0;
    style.spacing.tooltip_width = 340.0;
    style.spacing.scroll = egui::style::ScrollStyle::thin();
    style.interaction.selectable_labels = false;

    let (visuals, &Panels { fill, well, rule, text, hovered, .. }) = (&mut style.visuals, panels);
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (fill, fill, well);
    (visuals.selection.bg_fill, visuals.selection.stroke.color) =
        (panels.selected, panels.strong_text);
    visuals.weak_text_color = Some(panels.dim_text);
    visuals.error_fg_color = color(Tone::Red).lerp_to_gamma(Color32::BLACK, panels.shade);
    visuals.slider_trailing_fill = true;
    visuals.window_stroke = Stroke::new(1.0, rule);
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, rule);
    (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (text, text);
    (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (panels.rail, rule);
    (widgets.hovered.bg_fill, widgets.hovered.weak_bg_fill) = (hovered, hovered);
}
