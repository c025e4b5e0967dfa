//! Selects the objects of a scene in the viewport, and drags them.

use std::cell::LazyCell;

use eframe::egui::{self, Pos2, Response, Stroke, Ui};
use glam::{DVec3, Vec3};
use quarterstep_sim::{Edit, Handle};

use super::camera::Lens;
use super::gizmo::{Drag, grips};
use super::labels::Labels;
use super::veil::Veil;
use crate::model::{Command, Session, Tool};
use crate::theme;
use crate::widgets::object_title;

const RADIUS: f32 = 5.5;
const REACH: f32 = 9.0;

#[derive(Default)]
pub struct Handles {
    pub tool: Tool,
    pub snaps: bool,
    drag: Option<Drag>,
}

fn local(session: &Session, position: DVec3) -> Vec3 {
    (position - session.shown().take.level().origin()).as_vec3()
}

/// Stands an object on the surface under the pointer.
fn placed(
    handle: &Handle,
    session: &Session,
    lens: &Lens,
    veil: &Veil,
    pointer: Pos2,
) -> Option<Edit> {
    let (_, point) = veil.piece_at(session, lens, pointer, &handle.object)?;
    let level = session.shown().take.level();
    let heights = level.outline(&handle.object, 0.0).into_iter().flatten().map(|corner| corner.y);
    let (low, high) =
        heights.map(|y| (y, y)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    Some(handle.dragged_to(level.origin() + (point + Vec3::Y * 0.5 * (high - low)).as_dvec3()))
}

impl Handles {
    /// Returns whether a handle has the pointer, so that nothing else should. Unless the scene is
    /// being edited, only targets have handles.
    pub fn ui(
        &mut self,
        ui: &Ui,
        response: &Response,
        (lens, veil): (&Lens, &Veil),
        (session, editing): (&Session, bool),
        labels: &mut Labels,
        commands: &mut Vec<Command>,
    ) -> bool {
        let (handles, tool) =
            (shown(session, editing), if editing { self.tool } else { Tool::Move });
        let handles: Vec<_> =
            handles.into_iter().filter(|it| !veil.hidden.contains(&it.owner)).collect();
        let is_selected = |handle: &Handle| session.selection() == Some(&handle.object);
        let grips_of = |handle: &Handle| match is_selected(handle) {
            true => grips(handle, local(session, handle.position), tool.on(handle), lens),
            false => Vec::new(),
        };
        let (pointer, pressed, inverts) = ui.input(|input| {
            (input.pointer.latest_pos(), input.pointer.primary_pressed(), input.modifiers.command)
        });
        let hovered =
            pointer.filter(|_| response.hovered() && self.drag.is_none()).and_then(|pointer| {
                let parts = handles.iter().flat_map(|handle| {
                    let middle = lens.project(local(session, handle.position));
                    let middle =
                        middle.map(|middle| (middle.distance(pointer) - RADIUS, handle, None));
                    let grips = grips_of(handle).into_iter();
                    middle.into_iter().chain(
                        grips.map(move |it| (it.distance(pointer) + 3.0, handle, Some(it.axis))),
                    )
                });
                let nearest =
                    parts.filter(|part| part.0 < REACH).min_by(|a, b| a.0.total_cmp(&b.0));
                nearest.map(|(_, handle, axis)| (handle, axis))
            });

        if let (true, Some(pointer), Some((handle, axis))) = (pressed, pointer, hovered) {
            commands.push(Command::Select(Some(handle.object.clone())));
            self.drag = Drag::begin(
                handle,
                axis,
                tool.on(handle),
                local(session, handle.position),
                lens,
                pointer,
            );
        } else if let Some(pointer) = pointer.filter(|_| response.clicked() && self.drag.is_none())
        {
            let held = handles.iter().find(|it| is_selected(it) && tool.on(it) == Tool::Place);
            let piece = veil.piece_at(session, lens, pointer, "").filter(|_| editing);
            commands.extend(match held {
                Some(handle) => placed(handle, session, lens, veil, pointer).map(Command::Edit),
                None => Some(Command::Select(piece.map(|(key, _)| key.to_owned()))),
            });
        }
        if let (Some(drag), Some(pointer)) = (&mut self.drag, pointer)
            && response.drag_delta() != egui::Vec2::ZERO
        {
            let edit = match drag.tool {
                Tool::Place => placed(&drag.handle, session, lens, veil, pointer),
                Tool::Move | Tool::Turn | Tool::Scale => {
                    drag.edit(lens, pointer, self.snaps != inverts)
                }
            };
            commands.extend(edit.map(|edit| Command::Adjust(drag.handle.key.clone(), edit)));
        }

        let active = hovered.or(self.drag.as_ref().map(|drag| (&drag.handle, drag.axis)));
        for handle in &handles {
            let part = active.filter(|(active, _)| active.key == handle.key).map(|(_, axis)| axis);
            for grip in grips_of(handle) {
                grip.paint(ui, tool.on(handle), part == Some(Some(grip.axis)));
            }
            dot_ui(ui, lens, session, handle, part == Some(None), is_selected(handle));
            if part.is_some()
                || handle.anchor.is_none() && (is_selected(handle) || handle.object == "setup")
            {
                let readout =
                    self.drag.as_ref().filter(|_| part.is_some()).map_or("", |drag| &drag.readout);
                let words = format!("{}  {readout}", name(session, handle));
                labels.add(local(session, handle.position), words.trim_end(), theme::TEXT);
            }
        }
        let has_pointer = active.is_some();
        if has_pointer {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Move);
        }
        self.drag.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
        has_pointer
    }
}

/// Directions, and the parts of a thing that have places of their own, wait until it is selected.
fn shown(session: &Session, editing: bool) -> Vec<Handle> {
    let (scene, selection) = (session.scene(), session.selection().unwrap_or_default());
    let selected = LazyCell::new(|| scene.objects().into_iter().find(|it| it.key == selection));
    let mut handles = scene.handles(session.explanation());
    handles.retain(|handle| match handle.anchor {
        _ if !editing => handle.is_target,
        Some(_) => handle.object == selection,
        None => {
            handle.key == handle.object
                || handle.object == handle.owner
                || selected.as_ref().is_some_and(|selected| selected.owner == handle.owner)
        }
    });
    handles
}

fn name(session: &Session, handle: &Handle) -> String {
    let label = || {
        session.scene().objects().into_iter().find(|it| it.key == handle.object).map(|it| it.label)
    };
    let field =
        handle.key.rsplit('.').next().filter(|_| handle.anchor.is_some()).map(str::to_owned);
    object_title(&field.or_else(label).unwrap_or_default())
}

fn dot_ui(
    ui: &Ui,
    lens: &Lens,
    session: &Session,
    handle: &Handle,
    is_active: bool,
    is_selected: bool,
) {
    let Some(middle) = lens.project(local(session, handle.position)) else { return };
    if let Some(anchor) = handle.anchor.and_then(|anchor| lens.project(local(session, anchor))) {
        ui.painter().line_segment([anchor, middle], Stroke::new(1.5, theme::ACCENT));
    }
    let fill = match (is_active, is_selected && handle.anchor.is_none()) {
        (true, _) => egui::Color32::WHITE,
        (_, true) => theme::SELECTION,
        _ => theme::ACCENT,
    };
    let radius = if handle.anchor.is_some() { 4.0 } else { RADIUS };
    ui.painter().circle(middle, radius, fill, Stroke::new(1.5, theme::WELL));
}
