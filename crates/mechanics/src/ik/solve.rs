use std::f32::consts::PI;

use glam::Vec3;

use super::bend::swivel;
use super::limb::{Limb, arc};
use super::seed::seed;
use super::{Bone, Chain, Event, Goal, Outcome, Params, Plant};
use crate::Observer;
use crate::math::{angle_between, axis_angle, project_on_plane};
use crate::skeleton::{Skeleton, Transform};

/// An iteration that moves the residual by less than this, in metres, has stalled.
const STALLED: f32 = 1e-7;
/// One that takes off this share of it is closing in.
const CLOSING: f32 = 0.01;

impl Chain {
    /// Turns the chain's joints in `pose` so that its tip meets the goal, or comes as near as it
    /// found. `pose` is of `skeleton`, which the chain was made for, and placed at `actor`.
    pub fn solve(
        &self,
        skeleton: &Skeleton,
        pose: &mut [Transform],
        actor: Transform,
        goal: Goal,
        params: &Params,
        observer: &mut impl Observer<Event>,
    ) -> Outcome {
        let mut limb = Limb::new(self, skeleton, pose, actor);
        let (animated, weight) = (limb.bones[limb.last()], goal.weight.clamp(0.0, 1.0));
        // The weight moves the target and not the joints, so that the limits hold at any weight.
        let target = animated.pivot.lerp(goal.position, weight);
        observer.observe(|| Event::Began { bones: limb.bones.clone(), target });
        let side = goal.pole.map_or(goal.last_bend.side, |pole| {
            let base = limb.bones[0].pivot;
            project_on_plane(pole - base, (target - base).normalize_or_zero())
        });
        let (mut iterations, mut is_closing, mut tilt) = (0, false, 0.0);
        if weight > 0.0 {
            (0..=limb.last()).for_each(|index| limb.set(index, limb.bones[index].turn));
            (iterations, is_closing) = reach(&mut limb, target, side, params, observer);
            swivel(&mut limb, &goal, observer);
            if let Some(plant) = goal.plant {
                tilt =
                    rest_sole(&mut limb, animated.frame * animated.turn, plant, weight, observer);
            }
            self.write(&limb.bones, skeleton, pose);
        }
        let (base, tip) = (limb.bones[0].pivot, limb.tip());
        let residual = tip.distance(target);
        let reached = residual <= params.tolerance.max(1e-5);
        let outcome = Outcome {
            base,
            tip,
            target,
            residual,
            reached,
            iterations,
            is_capped: is_closing && !reached,
            tilt,
            knee: limb.knee(),
            bend: limb.bend(goal.last_bend),
        };
        observer.observe(|| Event::Finished { bones: limb.bones, outcome });
        outcome
    }

    /// Gives `pose` the turns of `bones`, which are the chain's as an [`Event`] reports them.
    pub fn write(&self, bones: &[Bone], skeleton: &Skeleton, pose: &mut [Transform]) {
        for (&(joint, _), bone) in self.links.iter().zip(bones) {
            pose[joint].rotation = (skeleton.joints()[joint].rest.rotation * bone.turn).normalize();
        }
    }
}

/// Returns the iterations used, and whether the first attempt was still closing in at its end.
fn reach(
    limb: &mut Limb,
    target: Vec3,
    side: Vec3,
    params: &Params,
    out: &mut impl Observer<Event>,
) -> (u32, bool) {
    let (mut used, is_closing) = descend(limb, target, side, params, out);
    let is_in_reach = limb.bones[0].pivot.distance(target) <= limb.length();
    for attempt in (1..=params.restarts).filter(|_| is_in_reach) {
        if limb.tip().distance(target) <= params.tolerance {
            break;
        }
        let mut trial = limb.clone();
        for index in 0..trial.last() {
            trial.set(index, trial.bones[index].limit.pick(scatter(attempt, index)));
        }
        let residual = trial.tip().distance(target);
        out.observe(|| Event::Restarted { attempt, bones: trial.bones.clone(), residual });
        used += descend(&mut trial, target, side, params, out).0;
        // A restart that is merely nearer would make the limb flicker from one tick to the next.
        if trial.tip().distance(target) <= params.tolerance {
            *limb = trial;
        }
    }
    (used, is_closing)
}

/// Three numbers from 0 to 1 that are well spread over the attempts.
fn scatter(attempt: u32, joint: usize) -> [f32; 3] {
    const ROOTS: [f32; 7] = [2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0];
    [0, 1, 2].map(|axis| (0.5 + attempt as f32 * ROOTS[(3 * joint + axis) % 7].sqrt()).fract())
}

/// Seeds the limb, runs CCD, and leaves it in the best pose that was met on the way.
fn descend(
    limb: &mut Limb,
    target: Vec3,
    side: Vec3,
    params: &Params,
    out: &mut impl Observer<Event>,
) -> (u32, bool) {
    let residual = |limb: &Limb| limb.tip().distance(target);
    let mut best = limb.clone();
    let mut keep_if_better = |limb: &Limb| {
        if residual(limb) < residual(&best) {
            best.bones.clone_from(&limb.bones);
        }
    };
    // Even a target within tolerance is seeded, or a slow one would be followed in jumps.
    if params.seed
        && residual(limb) > 1e-5
        && let Some(knee) = seed(limb, target, side)
    {
        out.observe(|| Event::Seeded { knee, bones: limb.bones.clone(), residual: residual(limb) });
        keep_if_better(limb);
    }
    let (mut used, mut is_closing) = (0, true);
    while used < params.iterations && residual(limb) > params.tolerance {
        let before = residual(limb);
        used += 1;
        for link in (0..limb.last()).rev() {
            let turn = limb.point_at(link, target, params.max_turn.to_radians());
            let residual = residual(limb);
            out.observe(|| Event::Turned { link, turn, bones: limb.bones.clone(), residual });
            keep_if_better(limb);
        }
        out.observe(|| Event::Iterated { iteration: used, residual: residual(limb) });
        is_closing = residual(limb) < (1.0 - CLOSING) * before;
        if (before - residual(limb)).abs() < STALLED {
            break;
        }
    }
    *limb = best;
    (used, is_closing)
}

/// Lays the end joint flat. Returns the angle in degrees that its limit left.
fn rest_sole(
    limb: &mut Limb,
    animated: glam::Quat,
    plant: Plant,
    weight: f32,
    observer: &mut impl Observer<Event>,
) -> f32 {
    let end = limb.last();
    let from =
        if plant.keeps_heading { animated } else { limb.bones[end].frame * limb.bones[end].turn };
    let (axis, angle) = arc(from * plant.sole, -plant.normal);
    let wanted = axis_angle(axis, angle * weight * plant.weight) * from;
    limb.set(end, limb.bones[end].frame.conjugate() * wanted);
    let sole = |limb: &Limb| limb.bones[end].frame * limb.bones[end].turn * plant.sole;
    // A limit may have cost the heading, which matters less than lying flat.
    limb.align(end, sole(limb), wanted * plant.sole, PI);
    let tilt = angle_between(sole(limb), wanted * plant.sole).to_degrees();
    observer.observe(|| Event::Planted { at: limb.tip(), sole: sole(limb), plant, tilt });
    tilt
}
