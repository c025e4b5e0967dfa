//! The feet as steps, and the body, its tool, the debris and the hair as shapes.

use glam::{Quat, Vec2, Vec3, vec3};
use quarterstep_mechanics::ik::feet::{Event, Phase};
use quarterstep_mechanics::math::turn_by;
use quarterstep_mechanics::skeleton::Transform;

use super::inertia::Straggler;
use super::model::{Model, WALKS};
use super::{Posed, State, Wearer, hair};
use crate::circle;
use crate::locomotion::layers::{DEBRIS, FOOT_RAYS, HAIR_BODY, HAIR_GUIDE, TORCH, UNCORRECTED};
use crate::rigged::{length, mixer_steps};
use quarterstep_sdk::Layer;
use quarterstep_sdk::character::Figure;
use quarterstep_sdk::character::Look;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

pub(super) fn animate(state: &State, wearer: &Wearer, figure: Figure, out: &mut Explanation) {
    let model = wearer.model;
    let newest = state.mixer.queue.last().map_or("", |playing| &playing.motion);
    out.open("Animate").summary(Tone::Green, newest);
    if !model.is_mannequin() {
        rig(model, figure, out);
    }
    mixer_steps::explain(figure, &model.library, (&state.mixer, &wearer.params.animation), out);
    out.close();
}

/// What was made of a user's rig, since most of it may be a guess.
fn rig(model: &Model, figure: Figure, out: &mut Explanation) {
    let mut step = out.step("Your rig");
    step.number("scale", model.facing.scale.y, "");
    for (name, leg) in ["left leg", "right leg"].into_iter().zip(&model.legs) {
        step.text(name, leg.joints.map(|joint| model.rig.name(joint)).join(", "));
    }
    for name in ["idle", "strafe", "magboots", "zero_g", "fall", "land", "launch"] {
        let layers = model.library.motion(name).map_or(&[][..], |blend| blend.layers());
        let mut clips = Vec::new();
        for &(clip, velocity) in layers.iter().flat_map(|layer| &layer.samples) {
            let clip = &model.library.clips()[clip].name;
            if !WALKS.contains(&name) {
                clips.push(clip.clone());
            } else if velocity != Vec2::ZERO {
                clips.push(format!("{clip} at {:.2} m/s", velocity.length()));
            }
        }
        let name = if name == "strafe" { "walk" } else { name };
        step.text(name, if clips.is_empty() { "none".to_owned() } else { clips.join(", ") });
    }
    if model.can_walk {
        step.summary(Tone::Grey, "its legs and its clips");
        return;
    }
    let words = "no clip walks: name one in setup.motions.walk";
    let overhead = figure.actor.point(Vec3::Y * model.rig.rest_size().y);
    step.summary(Tone::Orange, words);
    step.draw(Layer::FIGURE.name, Tone::Orange, Normal, Shape::Label(overhead, words.into()));
}

/// Leaves the stage open for the legs' solves.
pub(super) fn open_feet(
    model: &Model,
    figure: Figure,
    pose: &[Transform],
    events: &[Event],
    out: &mut Explanation,
) {
    let stage = out.open("Place the feet").id(crate::locomotion::step_ids::PLACE_FEET).index();
    let world = figure.world(pose);
    let mut step = out.step("As animated");
    step.summary(Tone::Pink, "on the capsule's flat floor")
        .stand_in(Layer::FIGURE.name, figure.shapes(pose));
    for leg in &model.legs {
        let [hip, knee, ankle] = leg.joints.map(|joint| world[joint].position);
        for (from, to) in [(hip, knee), (knee, ankle), (ankle, leg.ends(&world)[1])] {
            step.draw(UNCORRECTED, Tone::Pink, Strong, Shape::Line(from, to));
        }
    }

    // A foot's rays and its foothold come before the event that names it.
    let mut marks = Vec::new();
    for event in events {
        match *event {
            Event::Ray { from, to, hit, .. } => {
                let tone = if hit.is_some() { Tone::Yellow } else { Tone::Red };
                marks.push((tone, Faint, Shape::Line(from, to)));
                if hit.is_some() {
                    marks.push((tone, Normal, Shape::Point(to)));
                }
            }
            Event::Foothold { ends: [heel, toe], .. } => {
                marks.push((Tone::Green, Strong, Shape::Arrow(heel, toe - heel)));
            }
            Event::Placed { leg, ankle, rise, shift, phase, .. } => {
                let doing = match phase {
                    Phase::Planted => "planted",
                    Phase::Swinging(_) => "swinging",
                    Phase::Standing | _ => "standing",
                };
                let way = if rise < 0.0 { "down" } else { "up" };
                let mut step = out.step(["Left foot", "Right foot"][leg]);
                step.summary(Tone::Yellow, format!("{doing}, {way} {}", length(rise.abs())))
                    .point("goal", ankle)
                    .vector("shift", shift);
                for (tone, emphasis, shape) in marks.drain(..) {
                    step.draw(FOOT_RAYS, tone, emphasis, shape);
                }
            }
            Event::Lowered { wanted, drop, .. } => {
                let way = if drop < 0.0 { "up" } else { "down" };
                let words = format!("pelvis {way} {:.0} cm", drop.abs() * 100.0);
                out.amend(stage).summary(Tone::Orange, &words);
                let mut step = out.step("Lower the pelvis");
                step.summary(Tone::Orange, format!("{way} {}", length(drop.abs())))
                    .number("wanted", wanted, "m");
                if drop > 0.01 {
                    let pelvis = world[model.pelvis].position;
                    let down = figure.actor.rotation * Vec3::NEG_Y * drop;
                    let behind = figure.actor.rotation * model.rig.forward * -0.2;
                    step.draw(FOOT_RAYS, Tone::Orange, Strong, Shape::Arrow(pelvis, down));
                    step.draw(
                        FOOT_RAYS,
                        Tone::Orange,
                        Normal,
                        Shape::Label(pelvis + behind, words),
                    );
                }
            }
            _ => {}
        }
    }
}

/// The legs as they would be without inertia. Each is a hip, a knee and an ankle.
pub(super) fn held_back(wanted: [[Vec3; 3]; 2], worst: Straggler, out: &mut Explanation) {
    const JOINTS: [[&str; 3]; 2] =
        [["pelvis", "left knee", "left ankle"], ["pelvis", "right knee", "right ankle"]];
    let mut step = out.step("Inertia");
    for leg in wanted {
        for bone in leg.windows(2) {
            step.detail(FOOT_RAYS, Tone::Pink, Shape::Line(bone[0], bone[1]));
        }
    }
    let name = JOINTS[worst.side][worst.joint];
    let place = wanted[worst.side][worst.joint];
    step.summary(Tone::Orange, format!("the {name} lags by {}", length(worst.lag)));
    step.detail(FOOT_RAYS, Tone::Pink, Shape::Label(place, "without inertia".into()));
}

pub(in crate::locomotion) fn draw(
    state: &State,
    posed: &Posed,
    wearer: &Wearer,
    out: &mut Explanation,
) {
    let Model { rig, library, .. } = wearer.model;
    let figure = wearer.figure(posed.actor);
    let world = wearer.world(posed);
    figure.draw(&posed.pose, out);
    out.joints = rig.bones().map(|it| (rig.name(it).to_owned(), world[it].position)).collect();
    mixer_steps::draw(figure, library, (&state.mixer, &wearer.params.animation), out);
    if state.grip > 0.0 {
        tool(wearer.tool(), out);
    }
    debris(state, posed, out);
    if wearer.has_hair() {
        strand(state, wearer, &world, out);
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
