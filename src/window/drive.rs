//! Turns the keyboard and the mouse into a system's controls.

use std::collections::BTreeSet;

use eframe::egui::{self, CursorGrab, Key, Vec2, ViewportCommand};
use quarterstep_sim::{Control, Mouse};

use crate::model::Session;
use crate::model::keys::{CLICK, controls};

/// Mouse speed, in points a second, that holds a control at full.
const FULL_MOUSE_SPEED: f32 = 700.0;

#[derive(Default)]
pub struct Driver {
    /// Mouse motion that has not yet been spent on a tick.
    mouse: Vec2,
    /// Keys that went down since the last tick.
    tapped: BTreeSet<&'static str>,
}

impl Driver {
    /// Drives the ticks that are due. Returns false if the take can be no longer.
    pub fn update(&mut self, ctx: &egui::Context, session: &mut Session, seconds: f64) -> bool {
        let (system, tick_rate) = (session.scene().system(), session.scene().tick_rate());
        let full = FULL_MOUSE_SPEED / tick_rate as f32;
        let motion = ctx.input(|input| input.pointer.motion().unwrap_or(input.pointer.delta()));
        // A flick is spread over a few ticks, but must not keep turning long after it.
        self.mouse =
            (self.mouse + motion).clamp(Vec2::splat(-12.0 * full), Vec2::splat(12.0 * full));

        // A tap can begin and end between two ticks, so it is kept until one has seen it.
        let (mut down, mut tapped) = (BTreeSet::new(), std::mem::take(&mut self.tapped));
        ctx.input(|input| {
            for name in
                controls(system).flat_map(|control| [control.negative, control.positive]).flatten()
            {
                down.extend(Key::from_name(name).filter(|&key| input.key_down(key)).map(|_| name));
                tapped.extend(
                    Key::from_name(name).filter(|&key| input.key_pressed(key)).map(|_| name),
                );
            }
            down.extend(input.pointer.primary_down().then_some(CLICK));
            tapped.extend(input.pointer.primary_pressed().then_some(CLICK));
        });
        self.tapped = tapped;
        (0..session.transport.ticks_due(seconds, tick_rate)).all(|_| {
            let (spent, tapped) = (
                self.mouse.clamp(Vec2::splat(-full), Vec2::splat(full)),
                std::mem::take(&mut self.tapped),
            );
            self.mouse -= spent;
            let held = |name: Option<&str>| {
                f32::from(name.is_some_and(|name| down.contains(name) || tapped.contains(name)))
            };
            let value = |control: &Control| {
                #[warn(clippy::wildcard_enum_match_arm)]
                let mouse = control.mouse.map_or(0.0, |mouse| match mouse {
                    Mouse::Right => spent.x / full,
                    Mouse::Up => -spent.y / full,
                    Mouse::Click => held(Some(CLICK)),
                    _ => 0.0,
                });
                held(control.positive) - held(control.negative) + mouse
            };
            session.drive(&controls(system).map(value).collect::<Vec<_>>())
        })
    }
}

pub fn capture_mouse(ctx: &egui::Context, capture: bool) {
    // Each platform supports one of the two ways, and ignores the other.
    let grabs: &[_] =
        if capture { &[CursorGrab::Locked, CursorGrab::Confined] } else { &[CursorGrab::None] };
    grabs.iter().for_each(|&grab| ctx.send_viewport_cmd(ViewportCommand::CursorGrab(grab)));
    ctx.send_viewport_cmd(ViewportCommand::CursorVisible(!capture));
}
