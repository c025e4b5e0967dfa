//! The arms and rings round the selected point, and what dragging one of them means.

use std::f32::consts::{PI, TAU};

use eframe::egui::{self, Pos2, Rect, Stroke, Ui, Vec2};
use glam::{DVec3, Vec3};
use quarterstep_sim::{Edit, Handle};

use super::camera::Lens;
use super::picking::distance_to_segment;
use crate::model::Tool;
use crate::theme;

/// Of an arm or a ring, in points.
pub const SIZE: f32 = 62.0;
const RING_SIDES: u8 = 40;
/// What snapping rounds to, in metres and in degrees.
pub const GRID: f64 = 0.25;
pub const ANGLE: f64 = 15.0;

impl Tool {
    /// What it cannot do to a handle, it leaves to `Move`.
    pub fn on(self, handle: &Handle) -> Self {
        let suits = match self {
            Self::Move => true,
            Self::Turn => handle.can_turn(),
            Self::Scale => handle.can_scale(),
            Self::Place => handle.anchor.is_none(),
        };
        if suits { self } else { Self::Move }
    }

    fn axis(self, handle: &Handle, axis: usize) -> Vec3 {
        if self == Self::Scale { handle.axes * Vec3::AXES[axis] } else { Vec3::AXES[axis] }
    }
}

/// An arm or a ring, on the screen.
pub struct Grip {
    pub axis: usize,
    line: Vec<Pos2>,
}

impl Grip {
    pub fn distance(&self, pointer: Pos2) -> f32 {
        let distances =
            self.line.windows(2).map(|ends| distance_to_segment(pointer, ends[0], ends[1]));
        distances.fold(f32::INFINITY, f32::min)
    }

    pub fn paint(&self, ui: &Ui, tool: Tool, is_active: bool) {
        let (painter, color) = (ui.painter(), theme::color(theme::AXES[self.axis]));
        painter.line(self.line.clone(), Stroke::new(if is_active { 4.0 } else { 2.2 }, color));
        let tip = self.line[self.line.len() / if tool == Tool::Turn { 8 } else { 2 }];
        let rounding = if tool == Tool::Scale { 1.0 } else { 7.0 };
        painter.rect_filled(Rect::from_center_size(tip, Vec2::splat(13.0)), rounding, color);
        let name = ["x", "y", "z"][self.axis];
        painter.text(tip, egui::Align2::CENTER_CENTER, name, theme::small(), theme::WELL);
    }
}

pub fn grips(handle: &Handle, at: Vec3, tool: Tool, lens: &Lens) -> Vec<Grip> {
    let reach = SIZE * lens.metres_per_point(at);
    let grip = |axis: usize| {
        let on_ring = |side: u8| {
            let (sin, cos) = (TAU * f32::from(side) / f32::from(RING_SIDES)).sin_cos();
            Vec3::AXES[(axis + 1) % 3] * cos + Vec3::AXES[(axis + 2) % 3] * sin
        };
        let offsets = match tool {
            Tool::Turn => (0..=RING_SIDES).map(on_ring).collect(),
            Tool::Move | Tool::Scale | Tool::Place => vec![Vec3::ZERO, tool.axis(handle, axis)],
        };
        let line = offsets.into_iter().map(|offset| lens.project(at + offset * reach));
        Some(Grip { axis, line: line.collect::<Option<_>>()? })
    };
    (0..3).filter(|_| handle.anchor.is_none() && tool != Tool::Place).filter_map(grip).collect()
}

pub struct Drag {
    /// As it was when the drag began.
    pub handle: Handle,
    /// The axis that it is held by, or `None` for its middle.
    pub axis: Option<usize>,
    pub tool: Tool,
    /// How far it has gone, in words.
    pub readout: String,
    at: Vec3,
    plane_normal: Vec3,
    /// Where the pointer was when it began, and where that met the drag's plane.
    grabbed: (Pos2, Vec3),
    /// How far the pointer has gone round the middle, anticlockwise, in radians.
    swept: f32,
}

impl Drag {
    /// A point's middle slides over the level plane, unless that plane is seen nearly edge-on. A
    /// target's slides over the screen.
    pub fn begin(
        handle: &Handle,
        axis: Option<usize>,
        tool: Tool,
        at: Vec3,
        lens: &Lens,
        pointer: Pos2,
    ) -> Option<Self> {
        let (sight, tool) = (
            lens.sight(pointer).direction,
            if tool == Tool::Turn && axis.is_none() { Tool::Move } else { tool },
        );
        let plane_normal = match axis {
            _ if tool == Tool::Turn => sight,
            Some(axis) => sight.reject_from_normalized(tool.axis(handle, axis)).try_normalize()?,
            None if handle.anchor.is_none() && !handle.is_target && sight.y.abs() > 0.12 => Vec3::Y,
            None => sight,
        };
        let (handle, readout) = (handle.clone(), String::new());
        let mut drag = Self {
            handle,
            axis,
            tool,
            readout,
            at,
            plane_normal,
            grabbed: (pointer, at),
            swept: 0.0,
        };
        drag.grabbed.1 = drag.meet(lens, pointer)?;
        Some(drag)
    }

    fn meet(&self, lens: &Lens, pointer: Pos2) -> Option<Vec3> {
        let sight = lens.sight(pointer);
        let distance = sight.distance_to_plane(self.at, self.plane_normal);
        // Near the horizon a small move of the pointer would throw the point for kilometres.
        (distance > 0.0 && distance < 10.0 * self.at.distance(sight.origin))
            .then(|| sight.at(distance))
    }

    /// The whole drag so far, as one edit.
    pub fn edit(&mut self, lens: &Lens, pointer: Pos2, snaps: bool) -> Option<Edit> {
        let direction = self.axis.map(|axis| self.tool.axis(&self.handle, axis));
        match (self.tool, direction) {
            (Tool::Turn, Some(axis)) => {
                let middle = lens.project(self.at)?;
                let change =
                    (self.grabbed.0 - middle).angle() - (pointer - middle).angle() - self.swept;
                self.swept += (change + PI).rem_euclid(TAU) - PI;
                let step = if snaps { ANGLE } else { 0.1 };
                let degrees =
                    self.swept.to_degrees() * axis.dot(lens.towards_eye(self.at)).signum();
                let degrees = (f64::from(degrees) / step).round() * step + 0.0;
                self.readout = format!("{degrees:+.1}°");
                Some(self.handle.turned(axis.as_dvec3(), degrees))
            }
            (Tool::Scale, _) => {
                let (moved, arm) =
                    (pointer - self.grabbed.0, SIZE * lens.metres_per_point(self.at));
                let factor = match direction {
                    Some(axis) => {
                        1.0 + (self.meet(lens, pointer)? - self.grabbed.1).dot(axis) / arm
                    }
                    None => ((moved.x - moved.y) / SIZE).exp2(),
                };
                let factor = f64::from(factor.clamp(0.01, 100.0));
                self.readout = format!("×{factor:.2}");
                Some(self.handle.scaled(self.axis, factor, snaps.then_some(GRID)))
            }
            _ => {
                let offset = self.meet(lens, pointer)? - self.grabbed.1;
                let offset = direction.map_or(offset, |axis| offset * axis).as_dvec3();
                let (from, to) = (self.handle.position, self.handle.position + offset);
                // Only what has moved goes onto the grid, so a thing on a floor stays on it.
                let snapped = DVec3::select(
                    offset.abs().cmpgt(DVec3::splat(1e-3)),
                    (to / GRID).round() * GRID,
                    from,
                );
                let to = if snaps && self.handle.anchor.is_none() { snapped } else { to };
                self.readout = format!("{:.2} m", from.distance(to));
                Some(self.handle.dragged_to(to))
            }
        }
    }
}
