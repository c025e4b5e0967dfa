//! Gives the pelvis, the knees and the ankles inertia, so that they gather speed and never jump.
//!
//! A leg that is nearly straight throws its knee a long way for a small move of the foot. A hip at
//! its limit flips the knee over, and a flick of the stick crosses a blend space in two ticks. Each
//! joint here goes as near to where it is wanted as it can without a jump, which covers them all.

mod joint;
mod pose;

use glam::{Quat, Vec3};
use quarterstep_mechanics::math::{angle_between, project_on_plane, turn_between, turn_towards};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::limbs::Solver;
use super::model::Leg;
use super::{Wearer, explain};
use joint::{Joint, Limit};

/// In this many rounds, the ankles are pulled towards where they are wanted. ...
const SEEKING_ROUNDS: usize = 8;
/// ... In the rest, the joints are only brought within their limits, and the pelvis gives way too.
const ROUNDS: usize = 32;
/// The pelvis gives way by up to this share of the jolt. Without a limit, the legs could drag it off.
const PELVIS_GIVE: f32 = 0.5;
/// A knee that is bent by less than this sine is straight.
const STRAIGHT: f32 = 0.1;

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(in crate::locomotion) struct InertiaParams {
    /// The most that a joint's move may suddenly differ from the last tick's. Too little drags the
    /// feet through steps; too much lets a knee snap.
    #[default = 0.055]
    #[schemars(range(min = 0.01, max = 1.0), extend("unit" = "m"))]
    max_jolt: f32,
    /// The fastest that the hips turn under the trunk. Too little crosses the legs; too much whips
    /// them round between going sideways and going backwards.
    #[default = 540.0]
    #[schemars(range(min = 90.0, max = 5400.0), extend("unit" = "deg/s"))]
    max_hip_turn: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Inertia {
    /// The character's pivot, and its move in the last tick.
    pivot: Option<Vec3>,
    pivot_move: Vec3,
    /// From the right hip to the left in the figure's frame, or zero before the first pose.
    hip_line: Vec3,
    pelvis: Joint,
    knees: [Joint; 2],
    ankles: [Joint; 2],
}

/// What inertia made of a pose.
pub(super) struct Lag {
    /// The furthest that a joint is from where it was wanted, in metres.
    pub most: f32,
    /// Where the ankles end.
    pub ankles: [Vec3; 2],
}

/// The joint that is furthest from where it was wanted.
#[derive(Clone, Copy, Default)]
pub(super) struct Straggler {
    pub side: usize,
    /// Counted from the hip.
    pub joint: usize,
    pub lag: f32,
}

/// Where the joints are, from the pivot.
#[derive(Clone, Copy)]
struct Places {
    pelvis: Vec3,
    /// Each is a hip, a knee and an ankle.
    legs: [[Vec3; 3]; 2],
}

impl Places {
    /// From the right hip to the left, as a unit vector.
    fn hip_line(self) -> Vec3 {
        (self.legs[0][0] - self.legs[1][0]).normalize_or_zero()
    }

    fn furthest_from(self, wanted: Self) -> Straggler {
        let mut worst = Straggler::default();
        for side in 0..2 {
            for joint in 0..3 {
                let lag = self.legs[side][joint].distance(wanted.legs[side][joint]);
                if lag > worst.lag {
                    worst = Straggler { side, joint, lag };
                }
            }
        }
        worst
    }

    /// What each knee bends about. A straight leg does not say, so the line of the hips decides.
    fn hinges(self) -> [Vec3; 2] {
        let left = self.hip_line();
        self.legs.map(|[hip, knee, ankle]| {
            let thigh = (knee - hip).normalize_or_zero();
            let shin = (ankle - knee).normalize_or_zero();
            (thigh.cross(shin) + left * STRAIGHT).normalize_or_zero()
        })
    }
}

impl Inertia {
    /// Moves the figure and bends its legs as far as they must lag.
    pub fn step(&mut self, solver: &mut Solver, dt: f32) -> Lag {
        let Wearer { character, params, model, .. } = *solver.wearer;
        let pivot = character.pivot_of(character.capsule(&params.character.capsule));
        let pivot_move = pivot - self.pivot.unwrap_or(pivot);
        let pivot_jolt = pivot_move - self.pivot_move;
        let limit = Limit { jolt: params.inertia.max_jolt, pivot_jolt, is_strict: false };

        let world = solver.figure.world(&solver.pose);
        let place = |joint: usize| world[joint].position - pivot;
        let legs = model.legs.each_ref().map(|leg| leg.joints.map(place));
        let wanted = Places { pelvis: place(model.pelvis), legs };

        let hip_turn = self.turn_hips_back(wanted, solver, dt);
        let mut kept = wanted;
        let mut worst = Straggler::default();
        if hip_turn != Quat::IDENTITY || !self.allows(wanted, limit) {
            kept = self.nearest_allowed(wanted, hip_turn, limit);

            // A knee that stays planted and an ankle that goes with the body may be too far apart.
            if !self.allows(kept, limit) {
                let together =
                    self.nearest_allowed(wanted, hip_turn, Limit { is_strict: true, ..limit });
                if self.allows(together, limit) {
                    kept = together;
                }
            }
            pose::write(kept, kept.pelvis - wanted.pelvis, hip_turn, &world, solver);
            worst = kept.furthest_from(wanted);
            if let Some(out) = solver.out.as_deref_mut() {
                explain::held_back(wanted.legs.map(|leg| leg.map(|it| pivot + it)), worst, out);
            }
        }

        self.pivot = Some(pivot);
        self.pivot_move = pivot_move;
        self.pelvis.arrive(kept.pelvis, limit);
        for (side, [_, knee, ankle]) in kept.legs.into_iter().enumerate() {
            self.knees[side].arrive(knee, limit);
            self.ankles[side].arrive(ankle, limit);
        }

        Lag { most: worst.lag, ankles: kept.legs.map(|[_, _, ankle]| pivot + ankle) }
    }

    /// The turn in the world that takes the hips back to as far as they can have got.
    fn turn_hips_back(&mut self, wanted: Places, solver: &Solver, dt: f32) -> Quat {
        let Wearer { params, model, .. } = *solver.wearer;
        let world_from_figure = solver.figure.actor.rotation;
        let last_line = world_from_figure * self.hip_line;
        let line = wanted.hip_line();
        let angle = angle_between(line, last_line);
        let most = params.inertia.max_hip_turn.to_radians() * dt;

        // Not every rig hangs its legs from its pelvis.
        let skeleton = solver.figure.rig.skeleton();
        let hangs = |leg: &Leg| skeleton.lineage(leg.joints[0]).any(|it| it == model.pelvis);
        let mut turn = Quat::IDENTITY;
        if last_line != Vec3::ZERO && angle > most && model.legs.iter().all(hangs) {
            turn = turn_towards(turn, turn_between(line, last_line), 1.0 - most / angle);
        }
        self.hip_line = world_from_figure.conjugate() * (turn * line);
        turn
    }

    fn allows(&self, places: Places, limit: Limit) -> bool {
        for (side, [_, knee, ankle]) in places.legs.into_iter().enumerate() {
            if !self.knees[side].allows(knee, limit) || !self.ankles[side].allows(ankle, limit) {
                return false;
            }
        }
        self.pelvis.allows(places.pelvis, limit)
    }

    /// Pulls the joints within their limits and then back to their bones' lengths, until both hold.
    fn nearest_allowed(&self, wanted: Places, hip_turn: Quat, limit: Limit) -> Places {
        let hinges = wanted.hinges();
        let mut kept = wanted;
        let mut pull_on_pelvis = Vec3::ZERO;
        for round in 0..ROUNDS {
            let is_seeking = round < SEEKING_ROUNDS;
            if !is_seeking && self.allows(kept, limit) {
                break;
            }
            pull_on_pelvis = pull_on_pelvis.clamp_length_max(PELVIS_GIVE * limit.jolt);
            kept.pelvis = self.pelvis.nearest_allowed(wanted.pelvis + pull_on_pelvis, limit);

            for (side, [hip, knee, ankle]) in kept.legs.iter_mut().enumerate() {
                let [wanted_hip, wanted_knee, wanted_ankle] = wanted.legs[side];
                let thigh_length = wanted_hip.distance(wanted_knee);
                let shin_length = wanted_knee.distance(wanted_ankle);
                *hip = kept.pelvis + hip_turn * (wanted_hip - wanted.pelvis);

                // The knee gives way before the ankle does, since that keeps a foot on the ground.
                let ankle_goal = if is_seeking { wanted_ankle } else { *ankle };
                let ankle_goal = self.ankles[side].nearest_allowed(ankle_goal, limit);
                let knee_goal = if is_seeking {
                    let lengths = [thigh_length, shin_length];
                    knee_between([*hip, *knee, ankle_goal], lengths, hinges[side])
                } else {
                    at_distance(ankle_goal, *knee, shin_length)
                };
                let knee_goal = self.knees[side].nearest_allowed(knee_goal, limit);
                *knee = at_distance(*hip, knee_goal, thigh_length);
                let shin = never_backwards(ankle_goal - *knee, *knee - *hip, hinges[side]);
                *ankle = at_distance(*knee, *knee + shin, shin_length);
                if !is_seeking {
                    pull_on_pelvis += knee_goal - *knee;
                }
            }
        }
        kept
    }
}

/// The nearest place to `knee` at which bones of these lengths join `hip` to `ankle`, bent the right way.
fn knee_between([hip, knee, ankle]: [Vec3; 3], [thigh, shin]: [f32; 2], hinge: Vec3) -> Vec3 {
    let (axis, span) = (ankle - hip).normalize_and_length();
    let front = axis.cross(hinge).normalize_or_zero();
    let mut outwards = project_on_plane(knee - hip, axis).normalize_or(front);
    if outwards.dot(front) < 0.0 {
        outwards = front;
    }

    // The law of cosines.
    let along = (thigh * thigh - shin * shin + span * span) / (2.0 * span).max(1e-6);
    let along = along.max(-thigh).min(thigh);
    hip + axis * along + outwards * (thigh * thigh - along * along).sqrt()
}

/// A knee that lags behind its ankle would bend the wrong way. The shin stops at straight.
fn never_backwards(shin: Vec3, thigh: Vec3, hinge: Vec3) -> Vec3 {
    let fold = hinge.cross(thigh).normalize_or_zero();
    shin - fold * shin.dot(fold).min(0.0)
}

fn at_distance(from: Vec3, towards: Vec3, distance: f32) -> Vec3 {
    from + (towards - from).normalize_or_zero() * distance
}
