use glam::Vec3;
use quarterstep_mechanics::locomotion::gait::{AnimationSet, StartDirection};
use quarterstep_mechanics::locomotion::{Mode, State};
use quarterstep_mechanics::math::{angle_between, rotation_vector};
use quarterstep_mechanics::thrusters::Firing;

use super::{Locomotion, Outcome, Params, step_ids as id};
use crate::index_of;
use crate::penetration;
use quarterstep_sdk::Context;
use quarterstep_sdk::Tick;
use quarterstep_sdk::Watched;
use quarterstep_sdk::findings::{
    BLOCKED_BY_STEP, FELL_OUT, ITERATION_CAP, NOT_GROUNDED, PENETRATION, STUCK,
};

const UP_HELD: &str = "up_held";
const MISSED_CONTACT: &str = "missed_contact";
pub(super) const FINDINGS: &[&str] = &[UP_HELD, MISSED_CONTACT];
/// A turn that takes the true capsule deeper than this, in metres, missed a contact.
const TOO_DEEP: f32 = 0.002;

pub(super) const MODES: [Mode; 4] = [Mode::Walk, Mode::Magboots, Mode::ZeroG, Mode::Blowtorch];
const MODE_NAMES: &[&str] = &["walk", "magboots", "zero_g", "blowtorch"];
const SETS: [AnimationSet; 5] = [
    AnimationSet::Strafe,
    AnimationSet::TurnToMove,
    AnimationSet::Magboots,
    AnimationSet::ZeroG,
    AnimationSet::Blowtorch,
];
const SET_NAMES: &[&str] = &["strafe", "turn_to_move", "magboots", "zero_g", "blowtorch"];
const STARTS: [StartDirection; 5] = [
    StartDirection::Forward,
    StartDirection::Left,
    StartDirection::Right,
    StartDirection::BackLeft,
    StartDirection::BackRight,
];
const START_NAMES: &[&str] = &["none", "forward", "left", "right", "back_left", "back_right"];
const FOOTINGS: &[&str] = &["grounded", "at_ledge", "airborne", "launching", "flying", "landing"];

pub(super) fn body() -> Watched {
    let should_move = "(footing == grounded or footing == at_ledge) and spin < 1";
    Watched::at("pivot")
        .with_directions(&["up", "forward"])
        .solid(0.0)
        .steered_by("move", should_move)
        .with_feet("feet")
        .with_up("up")
        .with_joints(&["pelvis", "foot_*.knee", "foot_*.ankle"])
        .falls_when("footing == airborne")
        .rides_when("footing == grounded and wanted_velocity == 0")
        .steady_when("footing == grounded")
        .climbs_steps("wanted_velocity", "step_height")
}

pub(super) fn suspects() -> Vec<(&'static str, Vec<&'static str>)> {
    vec![
        (MISSED_CONTACT, vec![id::DENSE_REFERENCE]),
        (STUCK, vec![id::WALL_FEEDBACK, id::LEDGE_GUARD, id::MOVE]),
        (BLOCKED_BY_STEP, vec![id::STEP_UP, id::MOVE]),
        (NOT_GROUNDED, vec![id::FALL]),
        (FELL_OUT, vec![id::FALL]),
        (ITERATION_CAP, vec![id::SLIDE]),
        (UP_HELD, vec![id::AVERAGE]),
        (PENETRATION, vec![id::PUSH, id::ROTATION_SWEEP, id::MOVE, id::FLY]),
        ("pelvis", vec![id::PLACE_FEET]),
        ("foot_l.knee", vec![id::PLACE_FEET]),
        ("foot_r.knee", vec![id::PLACE_FEET]),
        ("foot_l.ankle", vec![id::PLACE_FEET]),
        ("foot_r.ankle", vec![id::PLACE_FEET]),
        ("up", vec![id::FIND_UP, id::ROTATION_SWEEP]),
        ("forward", vec![id::FIND_UP, id::FACE_TRAVEL, id::STEER]),
        ("pivot", vec![id::STEP_UP, id::MOVE, id::FLY, id::FALL]),
    ]
}

pub(super) fn mode_name(mode: Mode) -> &'static str {
    MODE_NAMES[index_of(&MODES, &mode)]
}

pub(super) fn set_name(set: AnimationSet) -> &'static str {
    SET_NAMES[index_of(&SETS, &set)]
}

pub(super) fn start_name(direction: StartDirection) -> &'static str {
    START_NAMES[1 + index_of(&STARTS, &direction)]
}

pub(super) fn record(system: &Locomotion, params: &Params, tick: &Tick, cx: &mut Context) {
    let state = &system.state.character;
    let at_start = Outcome { rotation_before: state.rotation, ..Outcome::default() };
    let outcome = system.last_tick.as_ref().unwrap_or(&at_start);
    pose(system, params, cx);
    contact(state, outcome, params, tick, cx);
    turning(state, outcome, tick.dt, cx);
    gait(state, outcome, params, cx);
    thrust(outcome.firing.as_ref().unwrap_or(&Firing::default()), cx);

    let shot = system.state.camera.shot(&params.camera);
    cx.position("camera.position", shot.position).doc("Where the game's camera is.");
    cx.channel("camera.forward", shot.rotation * Vec3::NEG_Z).doc("Where it points.");
    cx.channel("camera.up", shot.rotation * Vec3::Y).doc("The top of its picture.");
    cx.channel("camera.shake", shot.shake).unit("deg").doc("Its shake alone: pitch, yaw and roll.");
    cx.channel("casts", outcome.queries.casts as f32)
        .doc("Rays and sweeps that moving made in this tick.");
    cx.channel("overlaps", outcome.queries.overlaps as f32)
        .doc("Overlap and triangle queries made in this tick.");
}

fn pose(system: &Locomotion, params: &Params, cx: &mut Context) {
    let state = &system.state.character;
    let capsule = state.capsule(&params.character.capsule);
    // The start state has not looked for its floor yet, so it does not count as airborne.
    let footing = match (state.transition, &system.last_tick) {
        (Some(transition), _) if transition.landing.is_some() => "landing",
        (Some(_), _) => "launching",
        _ if state.mode == Mode::ZeroG => "flying",
        (_, Some(_)) if state.floor.is_none() => "airborne",
        (_, Some(outcome)) if outcome.report.at_ledge => "at_ledge",
        _ => "grounded",
    };
    cx.position("feet", state.feet).doc("The lowest point of the capsule.");
    cx.channel("up", state.up()).doc("From the feet to the head.");
    cx.channel("forward", state.forward()).doc("Where the body faces.");
    cx.channel("look", state.look_direction()).doc("Where the player looks.");
    cx.position("capsule.a", capsule.a).doc("The end of the capsule's axis at the feet.");
    cx.position("capsule.b", capsule.b).doc("The end of the capsule's axis at the head.");
    cx.position("pivot", state.pivot_of(capsule)).doc("The point that the body turns about.");
    cx.channel("pivot_blend", state.pivot)
        .doc("Where the pivot is: 0 at the feet and 1 at the middle.");
    cx.state("mode", MODE_NAMES, index_of(&MODES, &state.mode))
        .doc("How the character gets about.");
    cx.state("footing", FOOTINGS, index_of(FOOTINGS, &footing)).doc("What is under the feet.");
    cx.channel("velocity", state.velocity)
        .unit("m/s")
        .doc("How the pivot's point of the body moved in this tick.");
    cx.channel("speed", state.velocity.length()).unit("m/s").doc("The length of the velocity.");
}

fn contact(state: &State, outcome: &Outcome, params: &Params, tick: &Tick, cx: &mut Context) {
    let deepest = penetration(state.capsule(&params.character.capsule), &tick.world);
    let report = &outcome.report;
    cx.channel(PENETRATION, deepest).unit("m").doc("How deep the capsule is in the level.");
    cx.channel("walls", report.walls as f32).doc("Touching surfaces that cannot be stood on.");
    cx.channel("slide_iterations", report.slide_iterations as f32)
        .doc("The most rounds that one slide used.");
    if report.dropped_motion {
        cx.finding(
            ITERATION_CAP,
            "slide_iterations",
            "A slide ran out of sweeps and dropped the rest of its move.",
        );
    }
}

fn turning(state: &State, outcome: &Outcome, dt: f32, cx: &mut Context) {
    let estimate = outcome.report.estimate;
    let turn = outcome.report.turn;
    let degrees_from_up = |other| angle_between(state.up(), other).to_degrees();
    let spin = rotation_vector(state.rotation * outcome.rotation_before.conjugate()) / dt;
    let missed = outcome
        .reference
        .and_then(|reference| reference.deepest)
        .map_or(0.0, |contact| -contact.gap);
    cx.channel("estimate", estimate.map_or(state.up(), |e| e.up))
        .doc("What the magboots take for up.");
    cx.channel("confidence", estimate.map_or(1.0, |e| e.confidence))
        .doc("How well the nearby normals agree, from 0 to 1.");
    cx.channel("up_lag", estimate.map_or(0.0, |e| degrees_from_up(e.up)))
        .unit("deg")
        .doc("The angle from up to the estimate.");
    cx.channel("up_turn_rate", degrees_from_up(outcome.rotation_before * Vec3::Y) / dt)
        .unit("deg/s")
        .doc("How fast up is turning.");
    cx.channel("spin", spin * 1_f32.to_degrees())
        .unit("deg/s")
        .doc("How fast the body turns about each axis of the world.");
    cx.channel("turn_blocked", outcome.report.turn_blocked)
        .doc("1 while something is in the way of a turn.");
    cx.channel("sweep_steps", turn.map_or(0.0, |swept| swept.steps as f32))
        .doc("Steps in the rotation sweep.");
    cx.channel("sweep_spheres", turn.map_or(0.0, |swept| swept.spheres as f32))
        .doc("Spheres in the rotation sweep.");
    cx.channel("missed_depth", missed)
        .unit("m")
        .doc("How deep the true capsule went during a turn that was allowed.");
    if estimate.is_some_and(|estimate| estimate.held) {
        cx.finding(
            UP_HELD,
            "confidence",
            "The nearby normals cancel, or there are none, so up is held.",
        );
    }
    if missed > TOO_DEEP {
        cx.finding(
            MISSED_CONTACT,
            "missed_depth",
            "The true capsule entered a surface that the rotation sweep did not see.",
        );
    }
}

fn gait(state: &State, outcome: &Outcome, params: &Params, cx: &mut Context) {
    let gait = &state.gait;
    let set = state.mode.animation_set(&params.character);
    let start = gait.start.map_or(0, |start| 1 + index_of(&STARTS, &start.direction));
    cx.state("animation_set", SET_NAMES, index_of(&SETS, &set))
        .doc("The clips that the mode plays.");
    cx.state("start", START_NAMES, start).doc("The start from standing that is playing.");
    cx.channel("wanted_velocity", wanted_velocity(state, params))
        .unit("m/s")
        .doc("Where the stick asks it to walk, and how fast.");
    cx.channel("step_height", params.character.walk.step_height)
        .unit("m")
        .doc("The tallest step that it should climb.");
    cx.channel("animation_rate", gait.rate).doc("How fast the movement animation plays.");
    cx.channel("lean_right", gait.lean.x).unit("deg").doc("How far the figure leans to its right.");
    cx.channel("lean_forward", gait.lean.y).unit("deg").doc("How far the figure leans forward.");
    cx.channel("distance", gait.distance).unit("m").doc("The path walked so far.");
    cx.channel("torch_burning", outcome.report.torch.is_some())
        .doc("1 while the flame is on a surface.");
    if outcome.report.stuck {
        cx.finding(
            STUCK,
            "pivot",
            "The stick is pushed, but the animation's rate is zero, so nothing can move.",
        );
    }
}

fn wanted_velocity(state: &State, params: &Params) -> Vec3 {
    if state.mode == Mode::ZeroG || state.floor.is_none() || state.transition.is_some() {
        return Vec3::ZERO;
    }
    let mut speed = params.character.walk.speed;
    if state.mode == Mode::Blowtorch {
        speed = params.character.blowtorch.speed;
    }
    let stride = state.gait.stride;
    state.rotation * Vec3::new(stride.x, 0.0, -stride.y) * speed
}

fn thrust(firing: &Firing, cx: &mut Context) {
    let lit = firing.throttles.iter().filter(|throttle| **throttle > 0.0).count();
    cx.channel("wanted_force", firing.wanted.force)
        .unit("N")
        .doc("The force that the motion needs, in the body's frame.");
    cx.channel("wanted_torque", firing.wanted.torque)
        .unit("N m")
        .doc("The torque that it needs, in the body's frame.");
    cx.channel("force_residual", firing.residual.force.length())
        .unit("N")
        .doc("The force that the nozzles get wrong.");
    cx.channel("torque_residual", firing.residual.torque.length())
        .unit("N m")
        .doc("The torque that they get wrong.");
    cx.channel("throttle", firing.throttles.iter().sum::<f32>()).doc("The sum of all throttles.");
    cx.channel("nozzles_firing", lit as f32).doc("How many nozzles are lit.");
}
