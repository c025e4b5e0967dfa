//! Orbit, pan, zoom and fly.

use eframe::egui::{self, Key, PointerButton, Response};
use glam::Vec3;

use super::camera::{Camera, Lens, MAX_PITCH};

const DEGREES_PER_POINT: f32 = 0.3;
const FLY_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];

/// Returns whether the user moved the target, which ends following.
pub fn navigate(camera: &mut Camera, response: &Response, lens: &Lens) -> bool {
    let (target, drag) = (camera.target, response.drag_delta());
    let input = |read: fn(&egui::InputState) -> f32| response.ctx.input(read);
    let shift = response.ctx.input(|input| input.modifiers.shift);
    let turn = |camera: &mut Camera, rate: f32| {
        if drag == egui::Vec2::ZERO {
            return;
        }
        camera.yaw = (camera.yaw - drag.x * rate + 180.0).rem_euclid(360.0) - 180.0;
        camera.pitch = (camera.pitch + drag.y * rate).clamp(-MAX_PITCH, MAX_PITCH);
    };

    if response.dragged_by(PointerButton::Middle)
        || shift && response.dragged_by(PointerButton::Primary)
    {
        camera.target +=
            camera.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * lens.metres_per_point(target);
    } else if response.dragged_by(PointerButton::Primary) {
        turn(camera, DEGREES_PER_POINT);
    } else if response.is_pointer_button_down_on()
        && response.ctx.input(|input| input.pointer.secondary_down())
    {
        let eye = camera.eye();
        turn(camera, 0.6 * DEGREES_PER_POINT);
        let held =
            FLY_KEYS.iter().filter(|(key, _)| response.ctx.input(|input| input.key_down(*key)));
        let heading: Vec3 = held.map(|(_, direction)| direction).sum();
        let speed = camera.distance.max(4.0) * if shift { 3.0 } else { 1.0 };
        camera.target += eye - camera.eye()
            + camera.rotation() * heading * speed * input(|i| i.stable_dt.min(0.1));
        response.ctx.request_repaint();
    }
    if response.hovered() {
        let zoom = input(|input| (-0.003 * input.smooth_scroll_delta.y).exp() / input.zoom_delta());
        camera.distance = (camera.distance * zoom).clamp(0.2, 10_000.0);
    }
    camera.target != target
}
