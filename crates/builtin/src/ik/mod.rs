//! Chains of a rig that reach for targets.

mod bare_rig;
mod setup;

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Quat, Vec3};
use quarterstep_mechanics::collision::{Collision, Filter};
use quarterstep_mechanics::ik::{self, Bend, Event, Goal, Outcome};
use quarterstep_mechanics::locomotion::Mode;
use quarterstep_mechanics::math::{approach, smooth_step};
use quarterstep_mechanics::skeleton::{Clip, Transform};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::carry;
use super::rigged::ik_steps::Solve;
use super::rigged::{self, convergence};
use quarterstep_sdk::Watched;
use quarterstep_sdk::character::Rig;
use quarterstep_sdk::character::{Figure, SKELETON};
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, Tone};
use quarterstep_sdk::findings::{ITERATION_CAP, NOT_REACHED};
use quarterstep_sdk::{Context, Description, Saved};
use quarterstep_sdk::{Layer, Result};
use quarterstep_sdk::{Start, System, Tick};
use setup::{Limb, Setup};

/// How fast the input carries the targets, in metres a second.
const CARRY_SPEED: f32 = 0.5;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Params {
    /// Cyclic coordinate descent.
    solver: ik::Params,
    /// Which chains are solved, and from what.
    chains: ChainParams,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct ChainParams {
    /// The locomotion mode whose set of chains is in force.
    mode: Mode,
    /// Time for a chain to come in or go out when the set changes. Too little pops.
    #[default = 0.3]
    #[schemars(range(min = 0.0, max = 3.0), extend("unit" = "s"))]
    fade_time: f32,
    /// Start from the last tick's answer, which needs fewer iterations but depends on the way there.
    warm_start: bool,
    /// How fast a knee may swing round its limb, with the seed on. Too little trails a quick clip
    /// or pole; too much lets it flip.
    #[default = 360.0]
    #[schemars(range(min = 10.0, max = 10000.0), extend("unit" = "deg/s"))]
    swivel_rate: f32,
    /// A chain that plants does so fully within this of a surface, and not at all at twice it.
    #[default = 0.12]
    #[schemars(range(min = 0.01, max = 1.0), extend("unit" = "m"))]
    plant_range: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct State {
    ticks: u32,
    /// How far the input has carried the targets.
    carried: Vec3,
    /// How far each chain has come into the set.
    fades: Vec<f32>,
    /// The rotation that the last solve left each joint of each chain with.
    rotations: Vec<Quat>,
    /// How the last solve left each chain bent.
    bends: Vec<Bend>,
}

struct Layout {
    rig: Arc<Rig>,
    actor: Transform,
    clip: Option<Clip>,
    limbs: Vec<Limb>,
}

#[derive(Clone)]
pub(super) struct Ik {
    state: State,
    layout: Arc<Layout>,
    pose: Vec<Transform>,
    outcomes: Vec<Outcome>,
}

impl Limb {
    fn is_in(&self, mode: Mode) -> bool {
        self.modes.is_empty() || self.modes.contains(&mode)
    }

    fn carried(&self, state: &State, dt: f32) -> Vec3 {
        let along = 0.5 - 0.5 * libm::cosf(TAU * state.ticks as f32 * dt / self.period);
        self.travel * along + state.carried
    }

    /// `base` is where its first joint is.
    fn goal(&self, state: &State, params: &ChainParams, base: Vec3, tick: &Tick) -> Goal {
        let target = self.target + self.carried(state, tick.dt);
        let Some((sole, thickness)) = self.plant else { return Goal::at(target) };
        let range = thickness + 2.0 * params.plant_range;
        let Some(near) = tick.world.closest_point(target, range, Filter::All) else {
            return Goal::at(target);
        };
        // A target that has sunk in is still planted on the side that the limb is on.
        let is_behind = near.normal.dot(base - near.point) < 0.0;
        let normal = if is_behind { -near.normal } else { near.normal };
        let hold =
            if is_behind { 1.0 } else { smooth_step((range - near.gap) / params.plant_range) };
        let goal = Goal::at(target.lerp(near.point + normal * thickness, hold));
        let mut goal =
            if self.keeps_heading { goal.planted(sole, normal) } else { goal.rested(sole, normal) };
        goal.plant.iter_mut().for_each(|plant| plant.weight = hold);
        goal
    }
}

impl Ik {
    fn solve(&mut self, params: &Params, tick: &Tick, mut out: Option<&mut Explanation>) {
        let (Layout { rig, actor, clip, limbs }, state) = (&*self.layout, &mut self.state);
        let (skeleton, figure) = (rig.skeleton(), Figure::new(rig, *actor));
        let joints = || limbs.iter().flat_map(|limb| limb.chain.links()).map(|link| link.0);
        self.pose = skeleton.rest();
        if let Some(clip) = clip {
            clip.sample((state.ticks as f32 * tick.dt) % clip.duration.max(1e-3), &mut self.pose);
        }
        let (animated, mut traces) = (figure.world(&self.pose), Vec::new());
        for (joint, rotation) in joints().zip(&state.rotations).filter(|_| params.chains.warm_start)
        {
            self.pose[joint].rotation =
                Quat::from_vec4(glam::Vec4::from(*rotation).normalize_or(glam::Vec4::W));
        }
        self.outcomes.clear();
        for (index, (limb, fade)) in limbs.iter().zip(&state.fades).enumerate() {
            let (chain, links) = (&limb.chain, limb.chain.links());
            let (base, tip) = (animated[links[0].0].position, animated[links[links.len() - 1].0]);
            let mut goal = limb.goal(state, &params.chains, base, tick);
            goal.weight = limb.weight * smooth_step(*fade);
            if goal.weight > 0.0 {
                goal.pole = limb.pole;
            }
            // Plain CCD is shown as it is, with no memory.
            if params.solver.seed
                && let Some(&bend) = state.bends.get(index)
            {
                goal = goal.keeping(bend, params.chains.swivel_rate.to_radians() * tick.dt);
            }
            if params.chains.warm_start {
                // The weight is measured from the animation, or it would only slow the tip down.
                (goal.position, goal.weight) = (tip.position.lerp(goal.position, goal.weight), 1.0);
            }
            let pose = &mut self.pose;
            self.outcomes.push(match &mut out {
                None => chain.solve(skeleton, pose, *actor, goal, &params.solver, &mut ()),
                Some(out) => {
                    let (before, mut events) = (pose.clone(), Vec::<Event>::new());
                    let outcome =
                        chain.solve(skeleton, pose, *actor, goal, &params.solver, &mut events);
                    if goal.weight > 0.0 {
                        traces.push(
                            Solve { figure, name: &limb.name, chain, pose: &before }
                                .explain(&events, out),
                        );
                    } else {
                        out.step(&limb.name)
                            .id(&limb.name)
                            .summary(Tone::Grey, "has no weight, or is not in this set");
                    }
                    outcome
                }
            });
        }
        state.rotations = joints().map(|joint| self.pose[joint].rotation).collect();
        state.bends = self.outcomes.iter().map(|outcome| outcome.bend).collect();
        if let Some(out) = out {
            if limbs.is_empty() {
                out.step("No chains").summary(Tone::Grey, "add one under Scene");
            }
            out.diagrams.push(convergence::diagram(&traces, params.solver.tolerance));
        }
    }

    /// The chains as they were solved, for the start, which has no steps to draw them.
    fn draw_chains(&self, tolerance: f32, out: &mut Explanation) {
        let Layout { rig, actor, limbs, .. } = &*self.layout;
        let world = rig.skeleton().world(&self.pose, *actor);
        for (limb, outcome) in limbs.iter().zip(&self.outcomes) {
            let joints: Vec<_> = limb.chain.links().iter().map(|it| world[it.0].position).collect();
            let tip = joints[joints.len() - 1];
            let is_reached = tip.distance(outcome.target) <= tolerance + 1e-5;
            let tone = if is_reached { Tone::Green } else { Tone::Red };
            let bones = joints.windows(2).map(|ends| Shape::Line(ends[0], ends[1]));
            let points = joints.iter().chain([&outcome.target]).map(|&at| Shape::Point(at));
            for shape in bones.chain(points) {
                out.draw(rigged::CHAINS.name, tone, Emphasis::Strong, shape);
            }
        }
    }

    /// The most that any joint is past its limit, in degrees.
    fn excess(&self) -> f32 {
        let joints = self.layout.rig.skeleton().joints();
        let solved = self
            .layout
            .limbs
            .iter()
            .zip(&self.state.fades)
            .filter(|(it, fade)| it.weight * **fade > 0.0);
        let excess = solved.flat_map(|(limb, _)| limb.chain.links()).map(|&(joint, limit)| {
            limit.excess(joints[joint].rest.rotation.conjugate() * self.pose[joint].rotation)
        });
        excess.fold(0.0, f32::max).to_degrees()
    }
}

const LAYERS: &[Layer] =
    &[Layer::FIGURE, SKELETON, rigged::CHAINS, rigged::LIMITS, rigged::CONVERGENCE, Layer::TRAIL];

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Input {
    /// Carries every target along +X, along -Z and up.
    r#move: [f32; 3],
}

impl System for Ik {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "ik";

    fn describe(it: &mut Description) {
        it.title = "Inverse kinematics";
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        it.controls.insert("move", carry::keys(["targets sideways", "targets away", "targets up"]));
        it.layers = LAYERS.to_vec();
        it.trail = "tip";
        it.bands = vec!["status"];
        it.plots = vec!["residual", "iterations"];
        it.watched = vec![Watched::at("*.tip"), Watched::joint("*.base"), Watched::joint("*.knee")];
        it.capabilities.channels_are_fixed = true;
        it.capabilities.saved_state_replaces_setup = false;
    }

    fn new(start: &Start, params: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let stored: Option<State> = start.saved()?;
        let rig = start.rig(&setup.rig).map_err(|error| error.at_key("setup.rig"))?;
        let rig = rig.without(&setup.hide).map_err(|error| error.at_key("setup.hide"))?;
        let clip = (!setup.clip.is_empty()).then(|| rig.clip(&setup.clip).cloned()).transpose();
        let clip = clip.map_err(|error| error.at_key("setup.clip"))?;
        let position = start.local(setup.position);
        let scale = Vec3::splat(setup.rig_scale);
        let (limbs, mut state) =
            (setup.limbs(&rig, start.origin)?, stored.clone().unwrap_or_default());
        let fresh = limbs.iter().map(|limb| f32::from(limb.is_in(params.chains.mode)));
        state.fades = state.fades.iter().copied().chain(fresh.skip(state.fades.len())).collect();
        let layout = Layout {
            rig,
            actor: Transform { position, scale, ..Transform::IDENTITY },
            clip,
            limbs,
        };
        let mut system =
            Self { state, layout: Arc::new(layout), pose: Vec::new(), outcomes: Vec::new() };
        system.solve(params, start.tick, None);
        if let Some(stored) = stored {
            system.state.rotations = stored.rotations;
            system.state.bends = stored.bends;
        }
        Ok(system)
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let tick = cx.tick();
        let explanation = cx.explanation();
        let (state, chains) = (&mut self.state, &params.chains);
        state.ticks = state.ticks.saturating_add(1);
        state.carried += carry::direction(input.r#move) * CARRY_SPEED * tick.dt;
        for (fade, limb) in state.fades.iter_mut().zip(&self.layout.limbs) {
            *fade = approach(*fade, f32::from(limb.is_in(chains.mode)), chains.fade_time, tick.dt);
        }
        self.solve(params, tick, explanation);
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let Layout { rig, actor, limbs, .. } = &*self.layout;
        // A later chain may have moved an earlier one, so these are read off the finished pose.
        let world = rig.skeleton().world(&self.pose, *actor);
        let end = |limb: &Limb, link: usize| world[limb.chain.links()[link].0].position;
        let tip = |limb: &Limb| end(limb, limb.chain.links().len() - 1);
        let solves = || limbs.iter().zip(&self.outcomes);
        let residuals: Vec<_> = solves().map(|(limb, it)| tip(limb).distance(it.target)).collect();
        let is_reached = |residual: f32| residual <= params.solver.tolerance + 1e-5;
        let worst = residuals.iter().copied().fold(0.0, f32::max);
        let iterations: u32 = self.outcomes.iter().map(|outcome| outcome.iterations).sum();
        cx.position("tip", limbs.first().map_or(actor.position, tip))
            .doc("The last joint of the first chain.");
        cx.state("status", &["short", "reached"], is_reached(worst).into())
            .doc("Whether every chain reached.");
        cx.channel("residual", worst)
            .unit("m")
            .doc("The furthest that any tip is from its target.");
        cx.channel("iterations", iterations as f32).doc("Passes made by all chains in this tick.");
        cx.channel("limit_excess", self.excess())
            .unit("deg")
            .doc("The most that any joint is past its limit.");
        for ((limb, outcome), &residual) in solves().zip(&residuals) {
            let name = |channel: &str| format!("{}.{channel}", limb.name);
            cx.position(&name("base"), end(limb, 0)).doc("The chain's first joint.");
            if let Some(knee) = outcome.knee {
                cx.position(&name("knee"), end(limb, knee)).doc("The joint that bends.");
            }
            cx.position(&name("tip"), tip(limb)).doc("Its last joint.");
            cx.position(&name("target"), outcome.target)
                .doc("Where that was sent, at the chain's weight.");
            cx.channel(&name("residual"), residual).unit("m").doc("How far short it fell.");
            cx.channel(&name("reached"), is_reached(residual))
                .doc("1 if that is within the tolerance.");
            cx.channel(&name("iterations"), outcome.iterations as f32)
                .doc("Passes made, over all attempts.");
            cx.channel(&name("tilt"), outcome.tilt)
                .unit("deg")
                .doc("How far a limit keeps its sole from lying flat.");
            if !is_reached(residual) {
                let (chain, short) = (&limb.name, rigged::length(residual));
                cx.finding(
                    NOT_REACHED,
                    &name("tip"),
                    &format!("`{chain}` falls up to {short} short of its target."),
                );
            }
            if outcome.is_capped {
                let message =
                    format!("`{}` was still closing in when its iterations ran out.", limb.name);
                cx.finding(ITERATION_CAP, &name("tip"), &message);
            }
        }
    }

    fn scene_for_rig(file: &str, rig: &Rig) -> Option<String> {
        Some(bare_rig::scene(file, rig))
    }

    fn draw(&self, params: &Params, tick: &Tick, explanation: &mut Explanation) {
        if explanation.steps.is_empty() {
            self.draw_chains(params.solver.tolerance, explanation);
        }
        for (index, limb) in self.layout.limbs.iter().enumerate() {
            explanation.carry(format!("setup.chain.{index}"), limb.carried(&self.state, tick.dt));
        }
        Figure::new(&self.layout.rig, self.layout.actor).draw_as_subject(&self.pose, explanation);
    }
}
