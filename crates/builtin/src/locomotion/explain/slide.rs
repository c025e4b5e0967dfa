//! Turns a slide's events into steps and shapes.

use glam::Vec3;
use quarterstep_mechanics::collision::{Capsule, Hit};
use quarterstep_mechanics::locomotion::State;
use quarterstep_mechanics::slide::Event;

use crate::locomotion::layers::{MOVE, WALLS};
use crate::locomotion::step_ids;
use quarterstep_sdk::explain::Emphasis::{Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, StepBuilder, Tone};

/// One tick's move is a few centimetres, so it is drawn as this many seconds of travel.
const DRAWN_SECONDS: f32 = 0.5;
const LONGEST_ARROW: f32 = 1.5;

pub(super) fn wire(capsule: Capsule) -> Shape {
    Shape::Capsule(capsule.a, capsule.b, capsule.radius)
}

pub(super) fn millimetres(motion: Vec3) -> String {
    format!("{:.1} mm", motion.length() * 1e3)
}

pub(super) fn describe_hit(step: &mut StepBuilder, hit: Hit) {
    step.number("distance", hit.distance, "m").point("point", hit.point);
    step.vector("contact normal", hit.normal).vector("face normal", hit.face_normal);
    step.surface(hit.surface);
}

/// How to draw the moves at one point of a tick.
#[derive(Clone, Copy)]
pub(super) struct MoveStyle<'a> {
    /// Whether they may be thrown away, in which case they are drawn only when selected.
    pub is_trial: bool,
    pub dt: f32,
    pub character: &'a State,
}

impl MoveStyle<'_> {
    pub fn arrow(self, capsule: Capsule, motion: Vec3) -> Shape {
        let travel = (motion * DRAWN_SECONDS / self.dt).clamp_length_max(LONGEST_ARROW);
        Shape::Arrow(self.character.pivot_of(capsule), travel)
    }
}

pub(super) fn explain(event: &Event, round: &mut u32, style: MoveStyle, out: &mut Explanation) {
    let draw = |step: &mut StepBuilder, layer, tone, emphasis, shape| {
        if style.is_trial {
            step.detail(layer, tone, shape)
        } else {
            step.draw(layer, tone, emphasis, shape)
        };
    };
    match event {
        Event::PushedOut { capsule, contacts, push, .. } => {
            let mut step = out.step("Push out to the skin");
            step.id(step_ids::PUSH);
            match push {
                Some(push) => step.summary(Tone::Pink, millimetres(*push)).vector("push", *push),
                None => step.summary(Tone::Red, "wedged: no way out"),
            };
            step.number("least gap", contacts.first().map_or(0.0, |contact| contact.gap), "m");
            step.detail(WALLS, Tone::Grey, wire(*capsule));
            for contact in contacts {
                step.detail(WALLS, Tone::Pink, Shape::Arrow(contact.point, contact.normal * 0.4));
            }
        }
        Event::Iteration { capsule, wanted, planes, allowed, moved, hit, .. } => {
            *round += 1;
            let mut step = out.step(format!("Slide {round}"));
            step.id(step_ids::SLIDE);
            let ending = if hit.is_some() { ", hit" } else { "" };
            let plural = if planes.len() == 1 { "" } else { "s" };
            step.summary(
                Tone::Green,
                format!("{} plane{plural}, {}{ending}", planes.len(), millimetres(*moved)),
            );
            step.vector("wanted", *wanted).vector("allowed", *allowed).vector("moved", *moved);
            step.detail(MOVE, Tone::Grey, wire(*capsule));
            draw(&mut step, MOVE, Tone::Grey, Strong, style.arrow(*capsule, *wanted));
            draw(&mut step, MOVE, Tone::Green, Strong, style.arrow(*capsule, *allowed));
            for plane in planes {
                // A plane that the move does not press on, such as the floor, is only context.
                let presses = plane.normal.dot(*wanted) < -0.02 * wanted.length();
                for shape in [
                    disc(plane.point, plane.normal, 0.32),
                    Shape::Arrow(plane.point, plane.normal * 0.4),
                ] {
                    if presses {
                        draw(&mut step, WALLS, Tone::Pink, Normal, shape)
                    } else {
                        step.detail(WALLS, Tone::Pink, shape);
                    }
                }
            }
            if let Some(hit) = *hit {
                describe_hit(&mut step, hit);
                draw(&mut step, WALLS, Tone::Pink, Strong, Shape::Point(hit.point));
            }
        }
        Event::Dropped { capsule, motion, .. } => {
            let mut step = out.step("Out of sweeps");
            step.summary(Tone::Red, format!("{} dropped", millimetres(*motion)))
                .vector("dropped", *motion);
            draw(&mut step, MOVE, Tone::Red, Strong, style.arrow(*capsule, *motion));
            draw(
                &mut step,
                MOVE,
                Tone::Red,
                Strong,
                Shape::Label(capsule.a, "move dropped".into()),
            );
        }
        _ => {}
    }
}

pub(super) fn disc(center: Vec3, normal: Vec3, radius: f32) -> Shape {
    const SIDES: u8 = 20;
    let (x, y) = normal.any_orthonormal_pair();
    let rim = |side: u8| {
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * f32::from(side) / f32::from(SIDES));
        center + (x * cos + y * sin) * radius
    };
    Shape::Polygon((0..SIDES).map(rim).collect())
}
