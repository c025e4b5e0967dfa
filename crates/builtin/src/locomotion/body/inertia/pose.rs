//! Writes places for the joints back into a pose.

use glam::{Quat, Vec3};
use quarterstep_mechanics::math::{axis_angle, project_on_plane, turn_between};
use quarterstep_mechanics::skeleton::Transform;

use super::Places;
use crate::locomotion::body::limbs::{Solver, carry_loose_foot};
use crate::locomotion::body::model::Leg;

/// From this sine on, a knee is bent enough to say which way its thigh is rolled.
const CLEARLY_BENT: f32 = 0.4;

/// Moves the figure by `shift`, turns its hips by `hip_turn`, and bends its legs to `kept`.
/// `before` is where the solver's pose has the joints.
pub(super) fn write(
    kept: Places,
    shift: Vec3,
    hip_turn: Quat,
    before: &[Transform],
    solver: &mut Solver,
) {
    let figure = solver.figure;
    let model = solver.wearer.model;
    solver.pose[0].position += figure.actor.rotation.conjugate() * shift / figure.actor.scale;

    // The hips turn under the trunk, which stays as it was.
    let world_from_pelvis = before[model.pelvis].rotation;
    let own_turn = world_from_pelvis.conjugate() * hip_turn * world_from_pelvis;
    solver.pose[model.pelvis].rotation *= own_turn;
    let skeleton = figure.rig.skeleton();
    for joint in 0..solver.pose.len() {
        let carries = |leg: &Leg| skeleton.lineage(leg.joints[0]).any(|it| it == joint);
        if figure.rig.parent(joint) == Some(model.pelvis) && !model.legs.iter().any(carries) {
            solver.pose[joint].rotation = own_turn.conjugate() * solver.pose[joint].rotation;
        }
    }

    let world = figure.world(&solver.pose);
    for (leg, places) in model.legs.iter().zip(kept.legs) {
        bend_to(leg, places, &world, &mut solver.pose);
        carry_loose_foot(leg, figure, before, &mut solver.pose);
    }
}

/// Turns a leg's bones to lie along those from `hip` to `knee` and on to `ankle`. The sole keeps its tilt.
fn bend_to(leg: &Leg, [hip, knee, ankle]: [Vec3; 3], world: &[Transform], pose: &mut [Transform]) {
    let before = leg.joints.map(|joint| world[joint]);
    let thigh = (knee - hip).normalize_or_zero();
    let shin = (ankle - knee).normalize_or_zero();
    let thigh_before = (before[1].position - before[0].position).normalize_or_zero();
    let shin_before = (before[2].position - before[1].position).normalize_or_zero();

    // The thigh swings to its place, and rolls so that the knee is still a hinge.
    let swing = turn_between(thigh_before, thigh);
    let bend_before = project_on_plane(swing * shin_before, thigh);
    let bend = project_on_plane(shin, thigh);
    let certainty = (bend_before.length().min(bend.length()) / CLEARLY_BENT).min(1.0);
    let roll = libm::atan2f(bend_before.cross(bend).dot(thigh), bend_before.dot(bend));
    let thigh_turn = axis_angle(thigh, roll * certainty) * swing;
    let shin_turn = turn_between(thigh_turn * shin_before, shin) * thigh_turn;

    // Each joint's turn in the world, less what it has from its parent.
    let mut inherited = Quat::IDENTITY;
    for (index, turn) in [thigh_turn, shin_turn, Quat::IDENTITY].into_iter().enumerate() {
        let world_from_joint = before[index].rotation;
        let own = world_from_joint.conjugate() * inherited.conjugate() * turn * world_from_joint;
        let rotation = &mut pose[leg.joints[index]].rotation;
        *rotation = (*rotation * own).normalize();
        inherited = turn;
    }
}
