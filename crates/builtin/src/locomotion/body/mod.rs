//! The figure on the character: each mode's clips, then its set of IK chains, then the hair.
//! None of it moves the capsule.

mod animate;
mod channels;
mod explain;
mod hair;
mod hands;
mod inertia;
mod limbs;
mod model;
mod steps;

use std::sync::Arc;

use glam::{Quat, Vec3, vec3};
use quarterstep_mechanics::animation::Mixer;
use quarterstep_mechanics::debris::Piece;
use quarterstep_mechanics::hair::Strand;
use quarterstep_mechanics::ik::{Bend, Outcome, feet};
use quarterstep_mechanics::locomotion::{self, Mode};
use quarterstep_mechanics::math::{axis_angle, turn_by};
use quarterstep_mechanics::skeleton::Transform;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::Params;
pub(super) use animate::speed_curves;
pub(super) use channels::record;
pub(super) use explain::draw;
pub(super) use inertia::InertiaParams;
pub(super) use model::{Model, MotionsSetup};
use quarterstep_sdk::Tick;
use quarterstep_sdk::character::Figure;
use quarterstep_sdk::character::mannequin;
use quarterstep_sdk::explain::{Explanation, Tone};

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct HandParams {
    /// How much of the way to the tool or the debris a hand goes. At 0 it only plays its clip.
    #[default = 1.0]
    #[schemars(range(min = 0.0, max = 1.0))]
    weight: f32,
    /// Time for a hand to go out or come back. Too little snatches; too much arrives late.
    #[default = 0.25]
    #[schemars(range(min = 0.0, max = 2.0), extend("unit" = "s"))]
    fade_time: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct State {
    pub debris: Vec<Piece>,
    mixer: Mixer,
    stance: feet::Stance,
    /// How the last tick left each leg bent, in the figure's frame.
    knees: [Bend; 2],
    inertia: inertia::Inertia,
    /// How far the legs' chains have faded in, and the arms' on the tool.
    footing: f32,
    grip: f32,
    hands: [hands::Hand; 2],
    hair: Strand,
    /// Whether it was flying or falling hard, so that touching down needs a landing.
    was_aloft: bool,
    /// How far through its cycle of two steps the walk is.
    phase: f32,
    /// The gait's phase in the last tick.
    gait_phase: f32,
    /// The sine of the slope that it has lately been going up or down.
    slope: f32,
    /// How far the figure is turned to the left of the character, in radians, to face its way.
    heading: f32,
}

/// What one tick made of the body.
#[derive(Clone, Default)]
pub(super) struct Posed {
    pose: Arc<[Transform]>,
    /// Where the rig's origin is.
    actor: Transform,
    legs: [Outcome; 2],
    planted: [bool; 2],
    /// The furthest that inertia held a joint back.
    lag: f32,
    arms: [Outcome; 2],
    /// The push of each hand on a piece of debris.
    pushes: [Option<Vec3>; 2],
    is_bumped: bool,
}

/// All that posing one tick looks at.
#[derive(Clone, Copy)]
pub(super) struct Wearer<'a> {
    pub character: &'a locomotion::State,
    pub params: &'a Params,
    pub model: &'a Model,
    pub helmet: bool,
}

impl<'a> Wearer<'a> {
    /// The feet and the body's axes. Afloat, the figure leans about the pivot. The capsule does not.
    fn placement(&self, heading: f32) -> Transform {
        let state = self.character;
        let lean = state.gait.lean * 1_f32.to_radians() * state.pivot;
        let rotation: Quat = state.rotation * turn_by(vec3(-lean.y, 0.0, -lean.x));
        let pivot = Vec3::Y * 0.5 * self.height() * state.pivot;
        let position = state.feet + state.rotation * pivot - rotation * pivot;
        Transform::new(position, rotation * axis_angle(Vec3::Y, heading))
    }

    fn height(&self) -> f32 {
        let capsule = &self.params.character.capsule;
        capsule.height.max(2.0 * capsule.radius)
    }

    /// Where the rig's origin is, for a figure that is turned by `heading`.
    fn actor(&self, heading: f32) -> Transform {
        let mut actor = self.placement(heading) * self.model.facing;
        if self.model.is_mannequin() {
            actor.scale = Vec3::splat(self.height() / mannequin::HEIGHT);
        }
        actor
    }

    fn figure(&self, actor: Transform) -> Figure<'a> {
        let is_clamped = matches!(self.character.mode, Mode::Magboots | Mode::Blowtorch);
        let mut figure = Figure::new(&self.model.rig, actor);
        figure.look.boots = if is_clamped { Tone::Blue } else { Tone::Grey };
        figure.look.helmet = self.helmet;
        figure
    }

    /// Where each joint is in the world.
    fn world(&self, posed: &Posed) -> Vec<Transform> {
        self.model.rig.skeleton().world(&posed.pose, posed.actor)
    }

    fn has_hair(&self) -> bool {
        !self.helmet && self.model.is_mannequin()
    }

    /// Where the suit's own frame is. The mannequin's pelvis carries it.
    pub fn worn(&self, posed: &Posed) -> Transform {
        if !self.model.is_mannequin() {
            return self.placement(0.0);
        }
        let pelvis = self.world(posed)[mannequin::PELVIS];
        let rest = self.model.rig.skeleton().joints()[mannequin::PELVIS].rest.position;
        Transform::new(pelvis.point(-rest), pelvis.rotation)
    }
}

impl State {
    pub fn step(
        &mut self,
        wearer: &Wearer,
        tick: &Tick,
        mut out: Option<&mut Explanation>,
    ) -> Posed {
        let cadence = self.animate(wearer, tick.dt);
        let figure = wearer.figure(wearer.actor(self.heading));
        if let Some(out) = &mut out {
            explain::animate(self, wearer, figure, out);
        }
        let pose = self.mixer.pose(&wearer.model.library, &wearer.params.animation);
        let mut solver = limbs::Solver::new(wearer, figure, pose, out);
        let mut posed = Posed { actor: figure.actor, ..Posed::default() };
        self.place_feet(&mut solver, &mut posed, cadence, tick);
        self.place_hands(&mut solver, &mut posed, tick);
        posed.pose = solver.finish().into();
        if wearer.has_hair() {
            self.swing_hair(wearer, &wearer.world(&posed), tick.dt);
        }
        posed
    }
}
