use quarterstep_mechanics::collision::{Collision, Filter};

use super::hands::palm_offset;
use super::{Posed, State, Wearer};
use quarterstep_sdk::Context;
use quarterstep_sdk::Tick;
use quarterstep_sdk::character::mannequin::SIDES;

/// How far above and below a heel or a toe the ground is looked for.
const PROBE: f32 = 0.5;

pub(in crate::locomotion) fn record(
    state: &State,
    posed: &Posed,
    wearer: &Wearer,
    tick: &Tick,
    cx: &mut Context,
) {
    let world = wearer.world(posed);
    let pelvis = world[wearer.model.pelvis].position;
    let up = wearer.character.up();
    cx.position("pelvis", pelvis).doc("The figure's pelvis.");
    cx.channel("pelvis_drop", state.stance.drop)
        .unit("m")
        .doc("How far it is lowered for the lower foot.");
    cx.channel("joint_lag", posed.lag)
        .unit("m")
        .doc("The furthest that inertia holds back a hip, a knee or an ankle.");
    for (index, leg) in wearer.model.legs.iter().enumerate() {
        let [_, knee, ankle] = leg.joints.map(|joint| world[joint].position);
        let [heel, toe] = leg.ends(&world);
        let gaps = [heel, toe].map(|end| {
            let hit = tick.world.ray(end + up * PROBE, -up, 2.0 * PROBE, Filter::All);
            hit.map_or(PROBE, |hit| (hit.distance - PROBE) * hit.face_normal.dot(up))
        });
        cx.position(["foot_l.ankle", "foot_r.ankle"][index], ankle).doc("The ankle.");
        cx.position(["foot_l.knee", "foot_r.knee"][index], knee).doc("The knee above it.");
        cx.position(["foot_l.heel", "foot_r.heel"][index], heel).doc("The back of the sole.");
        cx.position(["foot_l.toe", "foot_r.toe"][index], toe).doc("The front of the sole.");
        cx.channel(["foot_l.planted", "foot_r.planted"][index], posed.planted[index])
            .doc("1 while a walk has the foot down, so that it is held still.");
        cx.channel(["foot_l.gap", "foot_r.gap"][index], gaps[0].min(gaps[1]))
            .unit("m")
            .doc("From the ground up to the lower of heel and toe.");
        cx.channel(["foot_l.residual", "foot_r.residual"][index], posed.legs[index].residual)
            .unit("m")
            .doc("How far the ankle is from its goal.");
        cx.channel(["foot_l.tilt", "foot_r.tilt"][index], posed.legs[index].tilt)
            .unit("deg")
            .doc("How far the ankle's limit keeps the sole from lying flat.");
        if !wearer.model.is_mannequin() {
            continue;
        }
        let side = SIDES[index];
        let palm = world[side.arm[2]].point(palm_offset(side));
        cx.position(["hand_l.palm", "hand_r.palm"][index], palm).doc("The middle of the palm.");
        let slip = if state.grip >= 1.0 { palm.distance(wearer.grip(index)) } else { 0.0 };
        cx.channel(["hand_l.slip", "hand_r.slip"][index], slip)
            .unit("m")
            .doc("How far that is from its grip, once the tool is up.");
        cx.channel(
            ["hand_l.push", "hand_r.push"][index],
            posed.pushes[index].map_or(0.0, |it| it.length()),
        )
        .unit("m/s^2")
        .doc("Its push on debris.");
    }
    if !state.debris.is_empty() {
        cx.channel("debris_bump", posed.is_bumped).doc("1 while a piece is against the torso.");
    }
    for (index, piece) in state.debris.iter().enumerate() {
        cx.position(&format!("debris{index}.position"), piece.position)
            .doc("The middle of the piece.");
    }
    if wearer.has_hair() {
        let points = &state.hair.points;
        let stray = points.iter().map(|it| it.position.distance(it.guide)).fold(0.0, f32::max);
        let tip = points.last().map_or(pelvis, |tip| tip.position);
        let pushed = points.iter().map(|point| point.pushed.length()).fold(0.0, f32::max);
        cx.position("hair.tip", tip).doc("The end of the strand.");
        cx.channel("hair.stray", stray)
            .unit("m")
            .doc("The furthest that it is from its place over the shoulder.");
        cx.channel("hair.pushed", pushed)
            .unit("m")
            .doc("The furthest that the body pushed it in this tick.");
    }
}
