//! The one solver that all of the body's chains go through, and the legs' use of it.

use glam::{Quat, Vec3};
use quarterstep_mechanics::ik::{Bend, Chain, Goal, Outcome, feet};
use quarterstep_mechanics::locomotion::Mode;
use quarterstep_mechanics::math::{approach, smooth_step};
use quarterstep_mechanics::skeleton::Transform;

use super::model::Leg;
use super::{Posed, State, Wearer, explain};
use crate::rigged::convergence::{self, Trace};
use crate::rigged::ik_steps::Solve;
use quarterstep_sdk::Tick;
use quarterstep_sdk::character::Figure;
use quarterstep_sdk::explain::Explanation;

/// Time for the legs' chains to come in on touching down, or to go out.
const FOOTING_TIME: f32 = 0.12;
/// How fast a knee may swing round its leg, in radians a second.
const KNEE_SWIVEL: f32 = 10.0;
/// A foot looks no more than this many seconds ahead, however slowly the walk plays.
const LONGEST_SWING: f32 = 1.0;

const LEG_NAMES: [&str; 2] = ["Left leg", "Right leg"];

pub(super) struct Solver<'a> {
    pub wearer: &'a Wearer<'a>,
    pub figure: Figure<'a>,
    pub pose: Vec<Transform>,
    pub out: Option<&'a mut Explanation>,
    traces: Vec<Trace>,
}

impl<'a> Solver<'a> {
    pub fn new(
        wearer: &'a Wearer,
        figure: Figure<'a>,
        pose: Vec<Transform>,
        out: Option<&'a mut Explanation>,
    ) -> Self {
        Self { wearer, figure, pose, out, traces: Vec::new() }
    }

    pub fn solve(&mut self, name: &str, chain: &Chain, goal: Goal) -> Outcome {
        let (figure, params) = (self.figure, &self.wearer.params.ik);
        let skeleton = figure.rig.skeleton();
        let Some(out) = self.out.as_deref_mut().filter(|_| goal.weight > 0.0) else {
            return chain.solve(skeleton, &mut self.pose, figure.actor, goal, params, &mut ());
        };
        let (before, mut events) = (self.pose.clone(), Vec::new());
        let outcome =
            chain.solve(skeleton, &mut self.pose, figure.actor, goal, params, &mut events);
        self.traces.push(Solve { figure, name, chain, pose: &before }.explain(&events, out));
        outcome
    }

    fn solve_leg(&mut self, name: &str, leg: &Leg, goal: Goal) -> Outcome {
        let Some(chain) = &leg.chain else { return Outcome::default() };
        if leg.loose_foot.is_none() {
            return self.solve(name, chain, goal);
        }
        let before = self.figure.world(&self.pose);
        let outcome = self.solve(name, chain, goal);
        carry_loose_foot(leg, self.figure, &before, &mut self.pose);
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
    /// The legs are in the set of every mode that has a floor. `cadence` is in cycles a second.
    pub(super) fn place_feet(
        &mut self,
        solver: &mut Solver,
        posed: &mut Posed,
        cadence: f32,
        tick: &Tick,
    ) {
        let Wearer { character, model, .. } = *solver.wearer;
        let actor = solver.figure.actor;
        let mut ground = character.floor.map(|floor| floor.body);
        if character.mode == Mode::ZeroG {
            ground = None;
        }
        self.footing = approach(self.footing, ground.is_some().into(), FOOTING_TIME, tick.dt);
        let mut params = solver.wearer.params.feet.clone();
        params.weight *= smooth_step(self.footing);

        // The whole rig sinks, since the spine and the feet need not hang from its pelvis.
        if self.footing <= 0.0 {
            self.stance.release(&params, tick.dt);
            self.knees = Default::default();
            solver.pose[0].position.y -= self.stance.drop / actor.scale.y;
            posed.lag = self.inertia.step(solver, tick.dt).most;
            return;
        }
        let world = solver.figure.world(&solver.pose);
        let phases = self.foot_phases(solver.wearer, actor, cadence, tick.dt);
        let legs = [0, 1].map(|side| (animated(&model.legs[side], &world, actor), phases[side]));
        let floor = feet::Floor::new(actor.position, actor.rotation * Vec3::Y, ground);
        let goals = match solver.out.as_deref_mut() {
            None => self.stance.step(&params, &legs, floor, &tick.world, tick.dt, &mut ()),
            Some(out) => {
                let mut events = Vec::new();
                let goals =
                    self.stance.step(&params, &legs, floor, &tick.world, tick.dt, &mut events);
                explain::open_feet(model, solver.figure, &solver.pose, &events, out);
                goals
            }
        };
        solver.pose[0].position.y -= self.stance.drop / actor.scale.y;

        posed.planted = phases.map(|phase| ground.is_some() && phase == feet::Phase::Planted);
        for (side, leg) in model.legs.iter().enumerate() {
            let last_bend = turned(self.knees[side], actor.rotation);
            let goal = goals[side].keeping(last_bend, KNEE_SWIVEL * tick.dt);
            posed.legs[side] = solver.solve_leg(LEG_NAMES[side], leg, goal);
            self.knees[side] = turned(posed.legs[side].bend, actor.rotation.conjugate());
        }
        let lag = self.inertia.step(solver, tick.dt);
        posed.lag = lag.most;
        for (outcome, ankle) in posed.legs.iter_mut().zip(lag.ankles) {
            outcome.residual = ankle.distance(outcome.target);
        }
        if let Some(out) = solver.out.as_deref_mut() {
            out.close();
        }
    }

    /// Whether the walk has each foot down, or when and where it will put it down.
    fn foot_phases(
        &self,
        wearer: &Wearer,
        actor: Transform,
        cadence: f32,
        dt: f32,
    ) -> [feet::Phase; 2] {
        let standing = [feet::Phase::Standing; 2];
        let Some(playing) = self.mixer.queue.last() else { return standing };
        let Some(stride) = wearer.model.stride(&playing.motion, playing.control) else {
            return standing;
        };
        let is_covered =
            self.mixer.slots.iter().any(|slot| slot.mask.is_empty() && slot.cover() > 0.5);
        if is_covered {
            return standing;
        }
        [0, 1].map(|side| {
            // The tick in which a foot lands is the last of its swing.
            let contact = stride.contacts[side];
            let since_landing = (self.phase - cadence * dt - contact.start()).rem_euclid(1.0);
            if since_landing + 0.5 * cadence * dt < contact.duty {
                return feet::Phase::Planted;
            }
            let seconds = ((1.0 - since_landing) / cadence.max(1e-3)).min(LONGEST_SWING);
            let (ankle, ends) = stride.footfall(side);
            let ends = ends.map(|end| actor.point(end));
            feet::Phase::Swinging(feet::Footfall::new(actor.point(ankle), ends, seconds))
        })
    }
}

/// A foot that does not hang from the ankle makes the move that the ankle has made since `before`.
pub(super) fn carry_loose_foot(
    leg: &Leg,
    figure: Figure,
    before: &[Transform],
    pose: &mut [Transform],
) {
    let Some(foot) = leg.loose_foot else { return };
    let ankle = leg.joints[2];
    let world = figure.world(pose);
    let after = world[ankle];
    let turn = after.rotation * before[ankle].rotation.conjugate();
    let offset = before[foot].position - before[ankle].position;
    let parent = figure.rig.parent(foot).map_or(figure.actor, |it| world[it]);
    pose[foot].position = parent.inverse().point(after.position + turn * offset);
    pose[foot].rotation = parent.rotation.conjugate() * turn * before[foot].rotation;
}

fn turned(mut bend: Bend, rotation: Quat) -> Bend {
    bend.axis = rotation * bend.axis;
    bend.side = rotation * bend.side;
    bend
}

/// A leg whose joints are at `world`.
fn animated(leg: &Leg, world: &[Transform], actor: Transform) -> feet::Leg {
    let [hip, _, ankle] = leg.joints.map(|joint| world[joint]);
    feet::Leg {
        hip: hip.position,
        ankle: ankle.position,
        rotation: ankle.rotation,
        length: leg.length * actor.scale.y,
        ankle_height: leg.ankle_height * actor.scale.y,
        ends: leg.ends(world),
    }
}
