//! A small picture of what the player holds on the tick in view.

use eframe::egui::{self, Rect, Sense, Stroke, Ui, pos2, vec2};
use quarterstep_sim::InputKind;

use crate::model::Session;
use crate::theme;

const HEIGHT: f32 = 40.0;
const STICK_RADIUS: f32 = 14.0;
/// Of the room for a single axis, and for a column of two buttons.
const NARROW: f32 = 14.0;
/// More buttons than a pad has would make a long row.
const MOST_BUTTONS: usize = 8;

/// Draws it from the bottom left of `area`. Returns what it covers.
pub fn pad_ui(ui: &Ui, area: Rect, session: &Session) -> Option<Rect> {
    let shown = session.shown();
    let frames = shown.take.input();
    if !session.is_driving() && frames.iter().all(|(_, frame)| frame.iter().all(|it| *it == 0.0)) {
        return None;
    }
    // A tick is made from what was held on the one before.
    let held = frames.partition_point(|(tick, _)| *tick < shown.tick.max(1));
    let mut numbers = frames.get(held.checked_sub(1)?)?.1.iter().copied();

    let mut sticks = Vec::new();
    let mut axes = Vec::new();
    let mut buttons = Vec::new();
    let mut words = Vec::new();
    for input in shown.take.scene().system().inputs {
        let own: Vec<f32> = numbers.by_ref().take(input.controls.len()).collect();
        for (control, number) in input.controls.iter().zip(&own).filter(|it| *it.1 != 0.0) {
            words.push(format!("{} {number}", control.label));
        }
        match own[..] {
            [down] if input.kind == InputKind::Button => buttons.push(down > 0.0),
            [x, y, ..] => {
                sticks.push(vec2(x, -y));
                axes.extend(own.get(2));
            }
            _ => axes.extend(own),
        }
    }
    buttons.truncate(MOST_BUTTONS);

    let stick_width = 2.0 * STICK_RADIUS + 6.0;
    let width = stick_width * sticks.len() as f32
        + NARROW * (axes.len() + buttons.len().div_ceil(2)) as f32;
    let plate =
        Rect::from_min_size(area.left_bottom() - vec2(0.0, HEIGHT), vec2(width + 8.0, HEIGHT));
    let painter = ui.painter();
    painter.rect_filled(plate, 12.0, theme::OVERLAY);
    let rim = Stroke::new(1.0, theme::DIM_TEXT);
    let fill = |is_held: bool| if is_held { theme::ACCENT } else { theme::RULE };
    let middle = plate.center().y;
    let mut left = plate.left() + 4.0;
    for stick in sticks {
        let center = pos2(left + 0.5 * stick_width, middle);
        let push = stick / stick.length().max(1.0);
        painter.circle_stroke(center, STICK_RADIUS, rim);
        painter.circle_filled(center + push * 10.0, 5.0, fill(stick != egui::Vec2::ZERO));
        left += stick_width;
    }
    for axis in axes {
        let x = left + 0.5 * NARROW;
        painter.vline(x, middle - STICK_RADIUS..=middle + STICK_RADIUS, rim);
        let knob = Rect::from_center_size(pos2(x, middle - 12.0 * axis), vec2(9.0, 5.0));
        painter.rect_filled(knob, 1.5, fill(axis != 0.0));
        left += NARROW;
    }
    for column in buttons.chunks(2) {
        for (&is_down, y) in column.iter().zip([middle - 7.0, middle + 7.0]) {
            painter.circle(pos2(left + 0.5 * NARROW, y), 4.5, fill(is_down), rim);
        }
        left += NARROW;
    }

    let text = if words.is_empty() {
        "Input: nothing".to_owned()
    } else {
        format!("Input: {}", words.join(", "))
    };
    let response = ui.interact(plate, ui.scope_id().with("pad"), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &text));
    response.on_hover_text(&text);
    Some(plate)
}
