//! The feet as steps, and the body, its tool, the debris and the hair as shapes.

use glam::{Quat, Vec3, vec3};
use quarterstep_mechanics::ik::feet::Event;
use quarterstep_mechanics::math::turn_by;
use quarterstep_mechanics::skeleton::Transform;

use super::{Posed, State, Wearer, hair};
use crate::circle;
use crate::locomotion::layers::{DEBRIS, FOOT_RAYS, HAIR_BODY, HAIR_GUIDE, TORCH, UNCORRECTED};
use crate::rigged::{length, mixer_steps};
use quarterstep_sdk::Layer;
use quarterstep_sdk::character::Figure;
use quarterstep_sdk::character::Look;
use quarterstep_sdk::character::mannequin::{self, SIDES};
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

/// Leaves the stage open for the legs' solves.
pub(super) fn open_feet(
    figure: Figure,
    pose: &[Transform],
    events: &[Event],
    out: &mut Explanation,
) {
    let (stage, world) = (out.open("Place the feet").index(), figure.world(pose));
    let mut step = out.step("As animated");
    step.summary(Tone::Pink, "on the capsule's flat floor")
        .stand_in(Layer::FIGURE.name, figure.shapes(pose));
    for [hip, knee, ankle] in SIDES.map(|side| side.leg) {
        for (a, b) in [(hip, knee), (knee, ankle), (ankle, ankle + 1)] {
            step.draw(
                UNCORRECTED,
                Tone::Pink,
                Strong,
                Shape::Line(world[a].position, world[b].position),
            );
        }
    }
    let mut rays = Vec::new();
    for event in events {
        match *event {
            Event::Ray { from, to, hit, .. } => rays.push((from, to, hit)),
            Event::Placed { leg, ankle, rise, .. } => {
                let (mut step, way) = (
                    out.step(["Left foot", "Right foot"][leg]),
                    if rise < 0.0 { "down" } else { "up" },
                );
                step.summary(Tone::Yellow, format!("{way} {}", length(rise.abs())))
                    .point("goal", ankle);
                for (from, to, hit) in rays.drain(..) {
                    step.draw(
                        FOOT_RAYS,
                        if hit.is_some() { Tone::Yellow } else { Tone::Red },
                        Normal,
                        Shape::Line(from, to),
                    );
                    hit.map(|_| step.draw(FOOT_RAYS, Tone::Yellow, Strong, Shape::Point(to)));
                }
            }
            Event::Lowered { wanted, drop, .. } => {
                let (pelvis, words) = (
                    world[mannequin::PELVIS].position,
                    format!("pelvis down {:.0} cm", drop * 100.0),
                );
                out.amend(stage).summary(Tone::Orange, &words);
                let mut step = out.step("Lower the pelvis");
                step.summary(Tone::Orange, format!("by {}", length(drop)))
                    .number("wanted", wanted, "m");
                if drop > 0.01 {
                    step.draw(
                        FOOT_RAYS,
                        Tone::Orange,
                        Strong,
                        Shape::Arrow(pelvis, figure.actor.rotation * Vec3::NEG_Y * drop),
                    );
                    step.draw(
                        FOOT_RAYS,
                        Tone::Orange,
                        Normal,
                        Shape::Label(pelvis + figure.actor.rotation * Vec3::Z * 0.2, words),
                    );
                }
            }
            _ => {}
        }
    }
}

pub(in crate::locomotion) fn draw(
    state: &State,
    posed: &Posed,
    wearer: &Wearer,
    out: &mut Explanation,
) {
    let figure = wearer.figure();
    figure.draw(&posed.pose, out);
    mixer_steps::draw(figure, &figure.rig.library, (&state.mixer, &wearer.params.animation), out);
    if state.grip > 0.0 {
        tool(wearer.tool(), out);
    }
    debris(state, posed, out);
    if !wearer.helmet {
        strand(state, wearer, &figure.world(&posed.pose), out);
    }
}

fn tool(tool: Transform, out: &mut Explanation) {
    let along = |distance: f32| tool.point(Vec3::NEG_Z * distance);
    let handle =
        Shape::Block(tool.point(vec3(0.0, -0.08, -0.31)), tool.rotation, vec3(0.018, 0.065, 0.024));
    let parts = [
        (Tone::Orange, Shape::Limb(along(0.29), along(0.48), 0.03)),
        (Tone::Grey, Shape::Limb(along(0.48), along(0.6), 0.012)),
        (Tone::Dark, handle),
    ];
    // Not on the figure's layer, so that it stays while a step poses the figure.
    parts.into_iter().for_each(|(tone, shape)| out.draw(TORCH, tone, Normal, shape));
}

fn debris(state: &State, posed: &Posed, out: &mut Explanation) {
    for (index, piece) in state.debris.iter().enumerate() {
        let hand = state.hands.iter().position(|hand| hand.piece == index && hand.fade > 0.0);
        let push = hand.and_then(|hand| posed.pushes[hand]);
        let tone =
            if push.is_some() { Tone::Orange } else { hand.map_or(Tone::Grey, |_| Tone::Yellow) };
        // It turns as it travels, so that a drift can be seen.
        let spin: Quat = turn_by(piece.position * 1.5);
        out.draw(DEBRIS, tone, Normal, Shape::Limb(piece.position, piece.position, piece.radius));
        let [x, y, z] = Vec3::AXES.map(|axis| spin * axis * piece.radius);
        for seam in circle(piece.position, x, y).chain(circle(piece.position, y, z)) {
            out.draw(DEBRIS, Tone::Dark, Faint, seam);
        }
        if let Some(push) = push {
            let arrow = push.normalize_or_zero() * (piece.radius + 0.35);
            out.draw(DEBRIS, tone, Strong, Shape::Arrow(piece.position, arrow));
            out.draw(DEBRIS, tone, Normal, Shape::Label(piece.position + arrow, "pushed".into()));
        }
    }
}

fn strand(state: &State, wearer: &Wearer, world: &[Transform], out: &mut Explanation) {
    let (points, params) = (&state.hair.points, &wearer.params.hair);
    for (index, pair) in points.windows(2).enumerate() {
        let radius = params.radius * (0.95 - 0.4 * index as f32 / points.len() as f32);
        out.draw(
            Layer::FIGURE.name,
            Look::HAIR,
            Normal,
            Shape::Limb(pair[0].position, pair[1].position, radius),
        );
        out.draw(HAIR_GUIDE, Tone::Green, Normal, Shape::Line(pair[0].guide, pair[1].guide));
    }
    if let Some(tip) = points.last() {
        let tone = if tip.leashed == Vec3::ZERO { Tone::Green } else { Tone::Orange };
        out.draw(HAIR_GUIDE, tone, Faint, Shape::Sphere(tip.guide, params.leash));
    }
    for point in points.iter().filter(|point| point.pushed != Vec3::ZERO) {
        out.draw(
            HAIR_BODY,
            Tone::Blue,
            Strong,
            Shape::Arrow(point.position, point.pushed.normalize() * 0.06),
        );
    }
    for capsule in hair::body(world).into_iter().filter(|_| params.collide) {
        out.draw(
            HAIR_BODY,
            Tone::Blue,
            Faint,
            Shape::Capsule(capsule.a, capsule.b, capsule.radius),
        );
    }
}
