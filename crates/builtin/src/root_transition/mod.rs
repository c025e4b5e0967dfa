//! A performance that is handed over between a cinematic and gameplay.

mod explain;
mod params;

use std::sync::Arc;

use glam::{DQuat, Vec3};
use quarterstep_mechanics::Observer;
use quarterstep_mechanics::math::{facing, rotation_vector, smooth_step};
use quarterstep_mechanics::root_transition::{
    Event, Floor, HandOver, Target, find_target, hand_over,
};
use quarterstep_mechanics::skeleton::{Clip, Transform};
use serde::{Deserialize, Serialize};

use params::{Direction, Method, Moment, Params, Setup, Timing};
use quarterstep_mechanics::math::rotation_matrix;
use quarterstep_sdk::Watched;
use quarterstep_sdk::character::Rig;
use quarterstep_sdk::character::{Figure, SKELETON};
use quarterstep_sdk::explain::{Explanation, Tone};
use quarterstep_sdk::{Context, Description, Saved};
use quarterstep_sdk::{Control, Error, Layer, Result};
use quarterstep_sdk::{Start, System, Tick};
use schemars::JsonSchema;

const ACTOR: &str = "actor";
const TARGET: &str = "target";
const COUNTER: &str = "counter";
const SOURCE: &str = "source";
const NO_FLOOR: &str = "no_floor";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct State {
    ticks: u32,
    /// How many seconds reversing has put the event back.
    lag: f32,
}

struct Layout {
    rig: Arc<Rig>,
    clip: Clip,
    pelvis: usize,
    /// Turns +Y and -Z to the body's up and forward, in the pelvis's own frame.
    upright: glam::Quat,
    /// The capture's origin, turned so that its -Z is where the rig faces.
    start: Transform,
    /// From the file's space into the actor's.
    facing: Transform,
    setup: Setup,
}

#[derive(Clone)]
pub(super) struct RootTransition {
    state: State,
    layout: Arc<Layout>,
}

/// All of one tick. It is made afresh from the time, and nothing of it is kept.
struct Instant {
    weight: f32,
    target: Target,
    destination: Transform,
    hand_over: HandOver,
    /// The performance, and the same with its root bone countered.
    source: Vec<Transform>,
    pose: Vec<Transform>,
}

impl Layout {
    fn performance(&self, time: f32, timing: Timing) -> Vec<Transform> {
        let mut pose = self.rig.skeleton().rest();
        self.clip.sample((time - timing.delay) * timing.rate, &mut pose);
        pose[0] = self.facing * pose[0];
        pose
    }

    fn pelvis(&self, pose: &[Transform], actor: Transform) -> Transform {
        let pelvis = self.rig.skeleton().world(pose, actor)[self.pelvis];
        Transform::new(pelvis.position, (pelvis.rotation * self.upright).normalize())
    }

    fn target(
        &self,
        params: &Params,
        timing: Timing,
        tick: &Tick,
        observer: &mut impl Observer<Event>,
    ) -> Target {
        let is_late = self.setup.direction == Direction::ToGameplay
            && params.transition.found_at == Moment::GameplayEnd;
        let pose = self.performance(self.setup.range[usize::from(is_late)], timing);
        find_target(
            self.pelvis(&pose, self.start),
            self.start,
            &params.target,
            &tick.world,
            observer,
        )
    }
}

impl RootTransition {
    /// Seconds into the range.
    fn elapsed(&self, dt: f32) -> f32 {
        let [from, to] = self.layout.setup.range;
        (self.state.ticks as f32 * dt - from - self.state.lag).clamp(0.0, to - from)
    }

    fn now(&self, params: &Params, tick: &Tick, observer: &mut impl Observer<Event>) -> Instant {
        let (layout, [from, to]) = (&*self.layout, self.layout.setup.range);
        let progress = smooth_step(self.elapsed(tick.dt) / (to - from));
        let weight =
            if layout.setup.direction == Direction::ToGameplay { progress } else { 1.0 - progress };
        let target = layout.target(params, params.timing, tick, observer);
        let destination = match params.transition.method {
            Method::PlainBlend => layout.start,
            Method::Baked => layout.target(params, params.bake, tick, &mut ()).root,
            Method::Dynamic => target.root,
        };
        let hand_over = hand_over(layout.start, target.root, destination, weight);
        let source = layout.performance(self.state.ticks as f32 * tick.dt, params.timing);
        let mut pose = source.clone();
        pose[0] = hand_over.counter * pose[0];
        Instant { weight, target, destination, hand_over, source, pose }
    }
}

const LAYERS: &[Layer] = &[
    Layer::FIGURE,
    SKELETON,
    Layer::shown(ACTOR, "Actor", Tone::Orange, "Where the game takes the character to be."),
    Layer::shown(
        TARGET,
        "Target root",
        Tone::Green,
        "The cast from the hip, the floor's normals, and the root that they give.",
    ),
    Layer::shown(
        COUNTER,
        "Root bone",
        Tone::Pink,
        "From the actor to the root bone, which moves against it.",
    ),
    Layer::shown(SOURCE, "Source, if it slides", Tone::Red, "Where the performance has the body."),
    Layer::TRAIL,
];

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Input {
    /// While it is true, the hand-over runs backwards from wherever it has got to.
    reverse: bool,
}

impl System for RootTransition {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "root_transition";

    fn describe(it: &mut Description) {
        it.title = "Root transition";
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        it.controls.insert("reverse", vec![Control::button("reverse", "Space")]);
        it.layers = LAYERS.to_vec();
        it.trail = "pelvis";
        it.bands = vec!["phase"];
        it.plots = vec!["pelvis_drift", "weight"];
        it.findings = vec![NO_FLOOR];
        it.watched = vec![
            Watched::at("pelvis"),
            Watched::at("actor").with_directions(&["actor_up", "actor_forward"]),
        ];
        it.suspects =
            vec![(NO_FLOOR, vec![explain::FIND_TARGET]), ("pelvis", vec![explain::PELVIS])];
        it.capabilities.channels_are_fixed = true;
        it.capabilities.saved_state_replaces_setup = false;
    }

    fn new(start: &Start, _: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let stored: Option<State> = start.saved()?;
        let rig = start.rig(&setup.clip).map_err(|error| error.at_key("setup.clip"))?;
        let rig = rig.without(&setup.hide).map_err(|error| error.at_key("setup.hide"))?;
        let clip = match setup.motion.as_str() {
            "" if rig.is_mannequin() => rig.clip("capture"),
            "" => rig.library.clips().first().ok_or(Error::new("the file has no clips")),
            name => rig.clip(name),
        };
        let clip = clip.map_err(|error| error.at_key("setup.motion"))?.clone();
        let pelvis =
            if setup.pelvis.is_empty() { Ok(rig.pelvis()) } else { rig.joint(&setup.pelvis) };
        let pelvis = pelvis.map_err(|error| error.at_key("setup.pelvis"))?;
        if setup.range[0] >= setup.range[1] {
            return Err(Error::new("the range must end after it begins").at_key("setup.range"));
        }
        let (body, turned) =
            (facing(Vec3::Y, rig.forward), DQuat::from_mat3(&rotation_matrix(setup.rotation)));
        let layout = Layout {
            upright: rig.rest_world()[pelvis].rotation.conjugate() * body,
            start: Transform::new(start.local(setup.position), turned.as_quat() * body),
            facing: Transform {
                position: Vec3::ZERO,
                rotation: body.conjugate(),
                scale: Vec3::splat(setup.clip_scale),
            },
            rig,
            clip,
            pelvis,
            setup,
        };
        Ok(Self { state: stored.unwrap_or_default(), layout: Arc::new(layout) })
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let tick = cx.tick();
        let explanation = cx.explanation();
        let wound_back = (self.elapsed(tick.dt) - tick.dt).max(0.0);
        self.state.ticks = self.state.ticks.saturating_add(1);
        if input.reverse {
            let unhindered = self.state.ticks as f32 * tick.dt - self.layout.setup.range[0];
            self.state.lag = (unhindered - wound_back).max(0.0);
        }
        if let Some(out) = explanation {
            let mut events = Vec::new();
            let now = self.now(params, tick, &mut events);
            explain::explain(&self.layout, params, &now, &events, out);
        }
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let tick = cx.tick();
        let (layout, now) = (&*self.layout, self.now(params, tick, &mut ()));
        let actor = now.hand_over.actor;
        let (pelvis, source) =
            (layout.pelvis(&now.pose, actor), layout.pelvis(&now.source, layout.start));
        let twist =
            rotation_vector(pelvis.rotation * source.rotation.conjugate()).length().to_degrees();
        let phase = usize::from(now.weight > 0.0) + usize::from(now.weight >= 1.0);
        cx.position("pelvis", pelvis.position).doc("Where the pelvis is drawn.");
        cx.position("actor", actor.position).doc("Where the game takes the character to be.");
        cx.channel("actor_up", actor.rotation * Vec3::Y).doc("The actor's up.");
        cx.channel("actor_forward", actor.rotation * Vec3::NEG_Z).doc("Where it faces.");
        cx.position("target", now.target.root.position).doc("The root under the pelvis.");
        cx.state("phase", &["cinematic", "handing_over", "gameplay"], phase)
            .doc("Who has the character.");
        cx.channel("weight", now.weight).doc("From 0 in the cinematic to 1 in gameplay.");
        cx.channel("pelvis_drift", pelvis.position.distance(source.position))
            .unit("m")
            .doc("How far the pelvis is from the performance's.");
        cx.channel("pelvis_twist", twist).unit("deg").doc("How far it is turned from that.");
        if now.target.floor == Floor::Assumed && phase == 1 {
            cx.finding(
                NO_FLOOR,
                "target",
                "No floor is under the pelvis, so the capture's own plane is used.",
            );
        }
    }

    fn draw(&self, params: &Params, tick: &Tick, out: &mut Explanation) {
        let (layout, now) = (&*self.layout, self.now(params, tick, &mut ()));
        Figure::new(&layout.rig, now.hand_over.actor).draw_as_subject(&now.pose, out);
        let pelvis = layout.pelvis(&now.pose, now.hand_over.actor).position;
        (out.subject.center, out.subject.radius) = (pelvis, 0.9);
        out.subject.base = pelvis
            - out.subject.rotation
                * Vec3::Y
                * (pelvis - out.subject.base).dot(out.subject.rotation * Vec3::Y);
    }
}
