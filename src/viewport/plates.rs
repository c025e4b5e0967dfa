//! Where a system's 2D views go. Each is on a plate that can be moved, resized, maximised and closed.

use std::collections::{BTreeMap, BTreeSet};

use eframe::egui::{self, Align2, CursorIcon, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, vec2};
use glam::Vec3;
use quarterstep_sim::explain::Diagram;

use super::diagram::diagram_ui;
use super::map::{KEY_HEIGHT, TABS_HEIGHT};
use crate::model::{Command, Session};
use crate::theme;
use crate::widgets::{Icon, clipped_text};

const MARGIN: f32 = 8.0;
const TITLE_HEIGHT: f32 = 18.0;
const BUTTON: f32 = 16.0;
/// With less room than this beside the plates, the status line goes to the top.
const LEAST_FREE_WIDTH: f32 = 320.0;
/// Past this share of the viewport, further views start closed.
const MOST_COVERED: f32 = 0.2;
const LEAST_SCALE: f32 = 0.7;

#[derive(Clone, Copy, Default)]
struct Placing {
    /// Its top left from the viewport's bottom right, once it has been moved or resized.
    corner: Option<Vec2>,
    scale: Option<f32>,
    /// Until the user says, that depends on the room.
    is_open: Option<bool>,
    is_maximised: bool,
}

/// What the user has done to each view, by its layer and its place among that layer's.
#[derive(Clone, Default)]
pub struct Plates(BTreeMap<(&'static str, usize), Placing>);

pub struct Covered {
    pub plates: Vec<Rect>,
    /// Where the status line can go.
    pub free: Rect,
    /// The ray of the map's cell that is under the pointer.
    pub ray: Option<(Vec3, Vec3)>,
}

/// The part of a plate that is not its picture.
fn trim(diagram: &Diagram) -> Vec2 {
    let of_map = if diagram.map.is_some() { TABS_HEIGHT + KEY_HEIGHT } else { 0.0 };
    vec2(0.0, TITLE_HEIGHT + of_map) + Vec2::splat(2.0 * MARGIN)
}

fn picture_size(diagram: &Diagram) -> Vec2 {
    vec2(diagram.size.x, diagram.size.y).max(Vec2::splat(1.0))
}

impl Plates {
    /// A picture for a file has no buttons, and so shows every view.
    pub fn ui(
        &mut self,
        ui: &Ui,
        session: &Session,
        hidden_layers: &BTreeSet<&'static str>,
        is_interactive: bool,
        commands: &mut Vec<Command>,
    ) -> Covered {
        let whole = ui.max_rect();
        let room = whole.shrink(MARGIN);
        let mut covered = Covered { plates: Vec::new(), free: whole, ray: None };
        let mut row = whole;
        let mut top = whole.bottom();
        let mut area = 0.0;
        let maximised = self.0.iter().find(|(_, it)| it.is_maximised).map(|(key, _)| *key);
        let diagrams = &session.explanation().diagrams;
        let inset = super::inset::inset(session);
        let mut shown = Vec::new();
        for (index, diagram) in diagrams.iter().enumerate() {
            let peers = diagrams[..index].iter().filter(|it| it.layer == diagram.layer);
            if !hidden_layers.contains(diagram.layer) {
                shown.push(((diagram.layer, peers.count()), diagram));
            }
        }
        shown.extend(inset.iter().map(|inset| ((inset.layer, usize::MAX), inset)));
        if shown.iter().any(|(key, _)| Some(*key) == maximised) {
            shown.retain(|(key, _)| Some(*key) == maximised);
        }

        for (key, diagram) in shown {
            let placing = self.0.entry(key).or_default();
            let id = ui.scope_id().with(key);
            let largest = ((room.size() - trim(diagram)) / picture_size(diagram)).min_elem();
            let wanted = if placing.is_maximised { largest } else { placing.scale.unwrap_or(1.0) };
            let scale = wanted.min(largest).max(LEAST_SCALE);
            let mut size = picture_size(diagram) * scale + trim(diagram);
            let has_room = area == 0.0 || area + size.x * size.y <= MOST_COVERED * whole.area();
            let is_open = placing.is_open.unwrap_or(has_room || !is_interactive);
            if is_open {
                area += size.x * size.y;
            } else {
                size = vec2(120.0, 22.0);
            }

            let plate = if placing.is_maximised {
                Rect::from_center_size(room.center(), size)
            } else if let Some(corner) = placing.corner.filter(|_| is_open) {
                Rect::from_min_size((whole.max + corner).min(room.max - size).max(room.min), size)
            } else {
                if row.width() < size.x + MARGIN {
                    row = whole.with_max_y(top);
                }
                let plate = Align2::RIGHT_BOTTOM.align_size_within_rect(size, row.shrink(MARGIN));
                row = row.with_max_x(plate.left());
                top = top.min(plate.top());
                plate
            };
            covered.plates.push(plate);
            ui.painter().rect_filled(
                plate,
                4.0,
                if placing.is_maximised { theme::WELL } else { theme::OVERLAY },
            );
            if !is_open {
                tab_ui(ui, id, plate, diagram, placing);
                continue;
            }

            // A drag on a plate is not one on the level behind it.
            let body = ui.interact(plate, id, Sense::click_and_drag());
            let corner = plate.min + Vec2::splat(MARGIN);
            let title_width =
                plate.width() - 2.0 * MARGIN - if is_interactive { 2.0 * BUTTON } else { 0.0 };
            clipped_text(
                ui,
                corner,
                Align2::LEFT_TOP,
                &diagram.title,
                theme::small(),
                theme::TEXT,
                title_width,
            );
            let above = TITLE_HEIGHT + if diagram.map.is_some() { TABS_HEIGHT } else { 0.0 };
            let picture =
                Rect::from_min_size(corner + vec2(0.0, above), picture_size(diagram) * scale);
            covered.ray = covered.ray.or(diagram_ui(ui, diagram, picture, session, commands));
            if is_interactive {
                placing.ui(ui, &body, diagram);
            }
        }
        let under_the_toolbar = Rect::from_min_size(whole.min, vec2(whole.width() - 170.0, 76.0));
        covered.free = if row.width() < LEAST_FREE_WIDTH { under_the_toolbar } else { row };
        covered
    }
}

fn part_ui(ui: &Ui, id: egui::Id, rect: Rect, sense: Sense, words: &str) -> Response {
    let response = ui.interact(rect, id.with(words), sense);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, words));
    if response.hovered() {
        ui.painter().rect_filled(rect, 3.0, theme::RULE);
    }
    response.on_hover_text(words)
}

/// What is left of a closed view.
fn tab_ui(ui: &Ui, id: egui::Id, tab: Rect, diagram: &Diagram, placing: &mut Placing) {
    if part_ui(ui, id, tab, Sense::click(), &format!("Open {}", diagram.title)).clicked() {
        placing.is_open = Some(true);
    }
    let left = tab.left_center() + vec2(MARGIN, 0.0);
    clipped_text(
        ui,
        left,
        Align2::LEFT_CENTER,
        &diagram.title,
        theme::small(),
        theme::TEXT,
        tab.width() - 28.0,
    );
    Icon::Up.paint(ui.painter(), tab.right_center() - vec2(11.0, 0.0), theme::DIM_TEXT);
}

impl Placing {
    /// The plate's buttons, and its drags.
    fn ui(&mut self, ui: &Ui, body: &Response, diagram: &Diagram) {
        let plate = body.rect;
        let title = &diagram.title;
        let square = |center: Pos2| Rect::from_center_size(center, Vec2::splat(BUTTON));
        let close = square(plate.right_top() + vec2(-12.0, 14.0));
        if part_ui(ui, body.id, close, Sense::click(), &format!("Close {title}")).clicked() {
            self.is_open = Some(false);
            self.is_maximised = false;
        }
        Icon::Remove.paint(ui.painter(), close.center(), theme::DIM_TEXT);

        let grow = close.translate(vec2(-BUTTON, 0.0));
        let verb = if self.is_maximised { "Restore" } else { "Maximise" };
        if part_ui(ui, body.id, grow, Sense::click(), &format!("{verb} {title}")).clicked() {
            self.is_maximised ^= true;
            self.is_open = Some(true);
        }
        let stroke = Stroke::new(1.2, theme::DIM_TEXT);
        let side = if self.is_maximised { 5.0 } else { 3.5 };
        ui.painter().rect_stroke(grow.shrink(side), 1.0, stroke, egui::StrokeKind::Inside);
        if self.is_maximised {
            return;
        }

        // The plates start at the bottom right, so the grip is at the top left, where there is room.
        let grip = Rect::from_min_size(plate.min, Vec2::splat(10.0));
        let resize = part_ui(ui, body.id, grip, Sense::drag(), &format!("Resize {title}"));
        ui.painter().line_segment([grip.min + vec2(2.0, 7.0), grip.min + vec2(7.0, 2.0)], stroke);
        let viewport_corner = ui.max_rect().max;
        if let Some(pointer) = resize.interact_pointer_pos().filter(|_| resize.dragged()) {
            let scale = ((plate.max - pointer - trim(diagram)) / picture_size(diagram)).max_elem();
            let scale = scale.max(LEAST_SCALE);
            self.scale = Some(scale);
            self.is_open = Some(true);
            if self.corner.is_some() {
                self.corner = Some(
                    plate.max - picture_size(diagram) * scale - trim(diagram) - viewport_corner,
                );
            }
        }
        resize.on_hover_cursor(CursorIcon::ResizeNwSe);
        if body.dragged() {
            self.corner = Some(plate.min + body.drag_delta() - viewport_corner);
            self.is_open = Some(true);
        }
        body.clone().on_hover_cursor(CursorIcon::Grab);
    }
}
