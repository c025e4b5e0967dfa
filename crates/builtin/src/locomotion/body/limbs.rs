//! The one solver that all of the body's chains go through, and the legs' use of it.

use glam::Vec3;
use quarterstep_mechanics::ik::{Chain, Goal, Outcome, feet};
use quarterstep_mechanics::locomotion::Mode;
use quarterstep_mechanics::math::{approach, smooth_step};
use quarterstep_mechanics::skeleton::Transform;

use super::{State, Wearer, explain};
use crate::rigged::convergence::{self, Trace};
use crate::rigged::ik_steps::Solve;
use quarterstep_sdk::Tick;
use quarterstep_sdk::character::Figure;
use quarterstep_sdk::character::mannequin::{self, ANKLE_HEIGHT, LEG_LENGTH, PELVIS, SIDES, SOLE};
use quarterstep_sdk::explain::Explanation;

/// Time for the legs' chains to come in on touching down, or to go out.
const FOOTING_TIME: f32 = 0.12;

pub(super) struct Solver<'a> {
    pub wearer: &'a Wearer<'a>,
    pub figure: Figure<'static>,
    pub pose: Vec<Transform>,
    pub out: Option<&'a mut Explanation>,
    traces: Vec<Trace>,
}

impl<'a> Solver<'a> {
    pub fn new(wearer: &'a Wearer, pose: Vec<Transform>, out: Option<&'a mut Explanation>) -> Self {
        Self { wearer, figure: wearer.figure(), pose, out, traces: Vec::new() }
    }

    pub fn solve(&mut self, name: &str, joints: [usize; 3], goal: Goal) -> Outcome {
        let (figure, params) = (self.figure, &self.wearer.params.ik);
        let (skeleton, links) =
            (figure.rig.skeleton(), joints.map(|it| (it, mannequin::limit(it))));
        let Ok(chain) = Chain::new(skeleton, links.into()) else { return Outcome::default() };
        let Some(out) = self.out.as_deref_mut().filter(|_| goal.weight > 0.0) else {
            return chain.solve(skeleton, &mut self.pose, figure.actor, goal, params, &mut ());
        };
        let (before, mut events) = (self.pose.clone(), Vec::new());
        let outcome =
            chain.solve(skeleton, &mut self.pose, figure.actor, goal, params, &mut events);
        self.traces
            .push(Solve { figure, name, chain: &chain, pose: &before }.explain(&events, out));
        outcome
    }

    pub fn finish(self) -> Vec<Transform> {
        if let Some(out) = self.out.filter(|_| !self.traces.is_empty()) {
            out.diagrams.push(convergence::diagram(&self.traces, self.wearer.params.ik.tolerance));
        }
        self.pose
    }
}

impl State {
    /// The legs are in the set of every mode that has a floor.
    pub(super) fn place_feet(&mut self, solver: &mut Solver, tick: &Tick) -> [Outcome; 2] {
        let (state, params) = (solver.wearer.character, &solver.wearer.params.feet);
        let is_grounded = state.floor.is_some() && state.mode != Mode::ZeroG;
        self.footing = approach(self.footing, is_grounded.into(), FOOTING_TIME, tick.dt);
        let (actor, world) = (solver.figure.actor, solver.figure.world(&solver.pose));
        let legs = SIDES.map(|side| {
            let ankle = world[side.leg[2]];
            feet::Leg {
                hip: world[side.leg[0]].position,
                ankle: ankle.position,
                rotation: ankle.rotation,
                length: LEG_LENGTH * actor.scale.y,
                ankle_height: ANKLE_HEIGHT * actor.scale.y,
                ends: SOLE.map(|end| ankle.point(end)),
            }
        });
        let (mut params, mut events) = (params.clone(), Vec::new());
        params.weight *= smooth_step(self.footing);
        let floor = (actor.position, actor.rotation * Vec3::Y);
        let goals = if self.footing > 0.0 {
            self.stance.place(&params, &legs, floor, &tick.world, tick.dt, &mut events)
        } else {
            self.stance.release(&params, tick.dt);
            Vec::new()
        };
        if let Some(out) = solver.out.as_deref_mut().filter(|_| !goals.is_empty()) {
            explain::open_feet(solver.figure, &solver.pose, &events, out);
        }
        solver.pose[PELVIS].position.y -= self.stance.drop / actor.scale.y;
        let mut outcomes = [Outcome::default(); 2];
        for (side, goal) in goals.iter().enumerate() {
            outcomes[side] = solver.solve(["Left leg", "Right leg"][side], SIDES[side].leg, *goal);
        }
        if let Some(out) = solver.out.as_deref_mut().filter(|_| !goals.is_empty()) {
            out.close();
        }
        outcomes
    }
}
