//! Turns the keyboard, the mouse and a gamepad into a system's controls.

use std::collections::BTreeSet;
use std::time::Instant;

use eframe::egui::{self, CursorGrab, Key, Modifiers, Vec2, ViewportCommand};
use quarterstep_sim::{Mouse, Result};

use crate::input::bindings::{Bindings, Bound};
use crate::input::pad::{Button, Pad};
use crate::model::Session;

/// Mouse speed, in points a second, that holds a control at full.
const FULL_MOUSE_SPEED: f32 = 700.0;
/// The main mouse button's name among the keys.
const CLICK: &str = "click";
/// A slider's new value makes the take again. It may have one part in this many of the time.
const RETUNE_SHARE: u32 = 4;

#[derive(Default)]
pub struct Driver {
    /// Whether the pointer is the user's, for the sliders, and not the system's.
    pub is_pointer_free: bool,
    /// Mouse motion that has not yet been spent on a tick.
    mouse: Vec2,
    /// Keys that went down since the last tick.
    tapped: BTreeSet<String>,
    /// For each control, the most that the pad has pressed it since the last tick.
    pressed: Vec<f32>,
    had_pad: bool,
    next_retune: Option<Instant>,
}

impl Driver {
    /// Drives the ticks that are due. Returns false if the drive is over.
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        session: &mut Session,
        bindings: &Bindings,
        pad: Option<Pad>,
        seconds: f64,
    ) -> bool {
        let tick_rate = session.scene().tick_rate();
        let controls = bindings.of(session.scene().system());
        self.hand_over_pointer(ctx, pad.is_some());
        let pad = pad.unwrap_or_default();
        if pad.held.contains(&Button::Start) {
            return false;
        }

        let full = FULL_MOUSE_SPEED / tick_rate as f32;
        if !self.is_pointer_free {
            let motion = ctx.input(|input| input.pointer.motion().unwrap_or(input.pointer.delta()));
            // A flick is spread over a few ticks, but must not keep turning long after it.
            self.mouse =
                (self.mouse + motion).clamp(Vec2::splat(-12.0 * full), Vec2::splat(12.0 * full));
        }
        let down = self.read_keys(ctx, &controls);
        let from_pad = |bound: &Bound| {
            let value = bound.binding.pad.map_or(0.0, |part| pad.read(part, &bindings.feel));
            if bound.binding.is_inverted { -value } else { value }
        };
        self.pressed.resize(controls.len(), 0.0);
        for (pressed, bound) in self.pressed.iter_mut().zip(&controls) {
            *pressed = if bound.is_button { pressed.max(from_pad(bound)) } else { 0.0 };
        }

        for _ in 0..session.transport.ticks_due(seconds, tick_rate) {
            let spent = self.mouse.clamp(Vec2::splat(-full), Vec2::splat(full));
            self.mouse -= spent;
            let tapped = std::mem::take(&mut self.tapped);
            let held = |name: &str| f32::from(down.contains(name) || tapped.contains(name));
            let mut values = Vec::new();
            for (bound, pressed) in controls.iter().zip(&mut self.pressed) {
                #[warn(clippy::wildcard_enum_match_arm)]
                let mouse = bound.control.mouse.map_or(0.0, |mouse| match mouse {
                    Mouse::Right => spent.x / full,
                    Mouse::Up => -spent.y / full,
                    Mouse::Click => held(CLICK),
                    _ => 0.0,
                });
                let [less, more] =
                    bound.binding.keys.each_ref().map(|key| key.as_deref().map_or(0.0, held));
                values.push(more - less + mouse + from_pad(bound) + std::mem::take(pressed));
            }
            if !session.drive(&values) {
                return false;
            }
        }
        true
    }

    /// Tab passes the pointer back and forth. Someone with a pad has a hand to spare for it.
    fn hand_over_pointer(&mut self, ctx: &egui::Context, has_pad: bool) {
        let was_free = self.is_pointer_free;
        self.is_pointer_free |= has_pad && !self.had_pad;
        self.had_pad |= has_pad;
        self.is_pointer_free ^= ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab));
        if self.is_pointer_free != was_free {
            capture_mouse(ctx, !self.is_pointer_free);
        }
        // A widget with the focus would take Space and the arrows as its own.
        ctx.memory_mut(|memory| {
            memory.move_focus(egui::FocusDirection::None);
            memory.stop_text_input();
        });
    }

    /// Returns those that are down. A tap can begin and end between two ticks, so it is kept until
    /// one has seen it.
    fn read_keys(&mut self, ctx: &egui::Context, controls: &[Bound]) -> BTreeSet<String> {
        let mut down = BTreeSet::new();
        ctx.input(|input| {
            for name in controls.iter().flat_map(|it| &it.binding.keys).flatten() {
                let Some(key) = Key::from_name(name) else { continue };
                if input.key_down(key) {
                    down.insert(name.clone());
                }
                if input.key_pressed(key) {
                    self.tapped.insert(name.clone());
                }
            }
            if !self.is_pointer_free && input.pointer.primary_down() {
                down.insert(CLICK.to_owned());
            }
            if !self.is_pointer_free && input.pointer.primary_pressed() {
                self.tapped.insert(CLICK.to_owned());
            }
        });
        down
    }

    /// Gives the take the sliders' newest values, but not so often that the drive stalls.
    pub fn retune(&mut self, session: &mut Session) -> Result<()> {
        let start = Instant::now();
        if self.next_retune.is_some_and(|next| start < next) {
            return Ok(());
        }
        let result = session.apply_retuning();
        self.next_retune = Some(start + start.elapsed() * RETUNE_SHARE);
        result
    }
}

pub fn capture_mouse(ctx: &egui::Context, capture: bool) {
    // Each platform supports one of the two ways, and ignores the other.
    let grabs: &[_] =
        if capture { &[CursorGrab::Locked, CursorGrab::Confined] } else { &[CursorGrab::None] };
    grabs.iter().for_each(|&grab| ctx.send_viewport_cmd(ViewportCommand::CursorGrab(grab)));
    ctx.send_viewport_cmd(ViewportCommand::CursorVisible(!capture));
}
