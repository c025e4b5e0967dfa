//! The scene's `[[input]]` entries, as keys on the input lane.

use eframe::egui::{self, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};
use quarterstep_sim::Edit;

use super::axis::Axis;
use crate::model::{Command, Session};
use crate::theme;

const RADIUS: f32 = 5.0;

/// A click selects a key and a drag moves it. A double click on the lane adds one.
pub fn keys_ui(ui: &Ui, lane: Rect, axis: &Axis, session: &Session, commands: &mut Vec<Command>) {
    let (scene, track) = (session.scene(), axis.track(lane));
    let tick_at = |x: f32| axis.tick_at(axis.x.clamp(x)).round() as usize;
    let response = ui.interact(track, ui.scope_id().with("keys"), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Input lane"));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let tick = tick_at(pointer.x);
        commands.push(if response.double_clicked() {
            Command::AddInputKey(Some(tick))
        } else {
            Command::Seek(tick)
        });
    }
    response.on_hover_text("Double-click to add an input key");

    let selected = session.selection().and_then(|key| key.strip_prefix("input.")?.parse().ok());
    let mut free_from = track.left() - 0.5;
    for (tick, index) in scene.entries_by_tick("input") {
        let (center, is_selected) =
            (pos2(axis.x_of(tick as f64), track.center().y), selected == Some(index));
        // A recorded drive has a key on most ticks, and zooming in brings them out.
        if !is_selected && center.x < free_from || !track.x_range().expand(0.5).contains(center.x) {
            continue;
        }
        free_from = center.x + 1.6 * RADIUS;
        let key = format!("input.{index}");
        let rect = Rect::from_center_size(center, Vec2::splat(2.0 * RADIUS + 2.0));
        let response = ui.interact(rect, ui.scope_id().with(&key), Sense::click_and_drag());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Input key {index}"))
        });
        let fill = if is_selected {
            theme::SELECTION
        } else if response.hovered() {
            theme::strong_text()
        } else {
            theme::dim_text()
        };
        let corners = [vec2(0.0, -1.2), vec2(1.0, 0.0), vec2(0.0, 1.2), vec2(-1.0, 0.0)]
            .map(|it| center + it * RADIUS);
        ui.painter().add(egui::Shape::convex_polygon(
            corners.into(),
            fill,
            Stroke::new(1.0, theme::well()),
        ));
        if response.clicked() || response.drag_started() {
            commands.extend([Command::Select(Some(key.clone())), Command::EditScene]);
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let edit = Edit::set(&format!("{key}.at"), scene.time_of(tick_at(pointer.x)));
            commands.push(Command::Adjust(key.clone(), edit));
        }
        response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).on_hover_ui(|ui| {
            let values = scene.written(&key).as_object().into_iter().flatten();
            values.for_each(|(name, value)| _ = ui.label(format!("{name} = {value}")));
        });
    }
}
