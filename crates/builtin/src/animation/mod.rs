//! The mixer by itself: an actor that goes wherever its root motion takes it.

mod bare_rig;
mod setup;

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Quat, Vec3};
use quarterstep_mechanics::animation::{self, Library, Mixer, Playing};
use quarterstep_mechanics::collision::Capsule;
use quarterstep_mechanics::locomotion::gait::fed_back;
use quarterstep_mechanics::math::axis_angle;
use quarterstep_mechanics::skeleton::Transform;
use quarterstep_mechanics::slide::{self, Mover};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::rigged::{self, mixer_steps};
use quarterstep_sdk::Watched;
use quarterstep_sdk::character::Rig;
use quarterstep_sdk::character::{Figure, SKELETON};
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, Tone};
use quarterstep_sdk::{Context, Description, Saved};
use quarterstep_sdk::{Control, Layer, Mouse, Result};
use quarterstep_sdk::{Start, System, Tick};
use setup::{Cue, Setup, Slot};

const ROOT_MOTION: &str = "root_motion";
/// It stops short of the feet, since the actor has no gravity to keep it on a floor.
const BODY: Capsule =
    Capsule { a: Vec3::new(0.0, 0.6, 0.0), b: Vec3::new(0.0, 1.4, 0.0), radius: 0.4 };

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Params {
    /// Fades and slots.
    mixer: animation::Params,
    /// From the sticks to the control vector.
    control: ControlParams,
    /// Letting the animation move the actor, and walls slow the animation.
    root_motion: RootParams,
}

#[derive(Clone, Copy, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct ControlParams {
    /// The control's x and y at full stick. Beyond the outermost clips, nothing more happens.
    #[default = 1.0]
    #[schemars(range(min = 0.0, max = 20.0))]
    across: f32,
    /// Its z at full stick, which picks the layer. For the mannequin it is a speed in m/s.
    #[default = 1.0]
    #[schemars(range(min = 0.0, max = 20.0))]
    layer: f32,
    /// How fast the actor turns at full stick. Too much slides the feet.
    #[default = 120.0]
    #[schemars(range(min = 0.0, max = 720.0), extend("unit" = "deg/s"))]
    turn_rate: f32,
}

#[derive(Clone, Copy, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct RootParams {
    /// Move the actor by the clips' root motion. Off, it plays on the spot.
    #[default = true]
    enabled: bool,
    /// The lowest that a wall can turn the queue's rate. At 0 it can never walk away.
    #[default = 0.05]
    #[schemars(range(min = 0.0, max = 1.0))]
    min_rate: f32,
    /// Time for the rate to go from 1 to 0 or back. Too much walks on the spot.
    #[default = 0.3]
    #[schemars(range(min = 0.0, max = 2.0), extend("unit" = "s"))]
    response_time: f32,
}

#[derive(Clone, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct State {
    ticks: u32,
    position: Vec3,
    /// To the left of -Z, in radians.
    yaw: f32,
    #[default = 1.0]
    rate: f32,
    mixer: Mixer,
}

struct Layout {
    rig: Arc<Rig>,
    /// From the file's space into the actor's.
    facing: Transform,
    library: Library,
    cues: Vec<Cue>,
    /// Each motion that the scene plays, for its channel.
    motions: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Animation {
    state: State,
    layout: Arc<Layout>,
    velocity: Vec3,
}

impl Animation {
    fn actor(&self) -> Transform {
        Transform::new(self.state.position, axis_angle(Vec3::Y, self.state.yaw))
    }

    fn figure(&self) -> Figure<'_> {
        Figure::new(&self.layout.rig, self.actor() * self.layout.facing)
    }

    fn take_cues(&mut self, control: Vec3, params: &animation::Params, dt: f32) {
        let (State { mixer, ticks, .. }, cues) = (&mut self.state, &self.layout.cues);
        let tick_of = |seconds: f32| (seconds / dt).round() as u32;
        for cue in cues.iter().filter(|cue| tick_of(cue.at) == *ticks) {
            match cue.slot {
                Slot::Queue => mixer.play(&cue.play, control, params),
                Slot::Once => mixer.fire(&cue.play, &cue.mask),
                Slot::Hold => {}
            }
        }
        // Letting go comes first, so that one cue's end does not undo another's hold.
        let holds = || cues.iter().filter(|cue| cue.slot == Slot::Hold);
        holds().for_each(|cue| mixer.hold(&cue.play, &cue.mask, None));
        for cue in
            holds().filter(|cue| (tick_of(cue.at)..tick_of(cue.at + cue.seconds)).contains(ticks))
        {
            mixer.hold(&cue.play, &cue.mask, Some(control));
        }
        mixer.queue.last_mut().into_iter().for_each(|newest| newest.wanted = control);
        *ticks = ticks.saturating_add(1);
    }

    fn explain_motion(&self, wanted: Vec3, out: &mut Explanation) {
        let (State { position, rate, .. }, tone) = (&self.state, Tone::Orange);
        let mut step = out.step("Root motion");
        step.summary(tone, format!("{:.2} m/s at rate {rate:.2}", self.velocity.length()));
        step.vector("wanted", wanted).vector("allowed", self.velocity);
        step.draw(ROOT_MOTION, tone, Emphasis::Strong, Shape::Arrow(*position, wanted * 0.3));
        if *rate < 1.0 {
            let words = format!("a wall holds the rate at {rate:.2}");
            step.draw(
                ROOT_MOTION,
                tone,
                Emphasis::Normal,
                Shape::Label(position + Vec3::Y * 1.95, words),
            );
        }
    }
}

const LAYERS: &[Layer] = &[
    Layer::FIGURE,
    SKELETON,
    rigged::MASK,
    Layer::shown(
        ROOT_MOTION,
        "Root motion",
        Tone::Orange,
        "Where the clips take the actor in 0.3 s.",
    ),
    rigged::BLEND,
    rigged::WEIGHTS,
    Layer::TRAIL,
];

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Input {
    /// The control vector: x, y and the layer.
    control: [f32; 3],
    /// The rate at which the actor turns to the right.
    turn: f32,
}

impl System for Animation {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "animation";

    fn describe(it: &mut Description) {
        it.title = "Animation";
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        it.controls.insert(
            "control",
            vec![
                Control::axis("x", "A", "D"),
                Control::axis("y", "S", "W"),
                Control::axis("layer", "C", "Space"),
            ],
        );
        it.controls
            .insert("turn", vec![Control::axis("turn", "Left", "Right").with_mouse(Mouse::Right)]);
        it.layers = LAYERS.to_vec();
        it.trail = "actor";
        it.bands = vec!["playing"];
        it.plots = vec!["control", "speed"];
        it.watched = vec![Watched::at("pelvis")];
        it.capabilities.channels_are_fixed = true;
        it.capabilities.saved_state_replaces_setup = false;
    }

    fn new(start: &Start, params: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let stored: Option<State> = start.saved()?;
        let rig = start.rig(&setup.rig).map_err(|error| error.at_key("setup.rig"))?;
        let rig = rig.without(&setup.hide).map_err(|error| error.at_key("setup.hide"))?;
        let rotation = if rig.is_mannequin() { Quat::IDENTITY } else { axis_angle(Vec3::Y, PI) };
        let facing =
            Transform { rotation, scale: Vec3::splat(setup.rig_scale), position: Vec3::ZERO };
        let (library, first) = setup.library(&rig, facing)?;
        let state = stored.unwrap_or_else(|| {
            let mut state = State { position: start.local(setup.position), ..State::default() };
            state.mixer.play(&first, Vec3::ZERO, &params.mixer);
            state
        });
        let mut motions = Vec::new();
        for name in [&first].into_iter().chain(setup.cue.iter().map(|cue| &cue.play)) {
            motions.extend((!name.is_empty() && !motions.contains(name)).then(|| name.clone()));
        }
        let layout = Arc::new(Layout { rig, facing, library, cues: setup.cue, motions });
        Ok(Self { state, layout, velocity: Vec3::ZERO })
    }

    fn scene_for_rig(file: &str, rig: &Rig) -> Option<String> {
        Some(bare_rig::scene(file, rig))
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let tick = cx.tick();
        let explanation = cx.explanation();
        let (ControlParams { across, layer, turn_rate }, root) =
            (params.control, &params.root_motion);
        self.take_cues(
            Vec3::from(input.control) * Vec3::new(across, across, layer),
            &params.mixer,
            tick.dt,
        );
        let (state, library) = (&mut self.state, &self.layout.library);
        state.yaw -= input.turn * turn_rate.to_radians() * tick.dt;
        state.rate = if root.enabled { state.rate.max(root.min_rate) } else { 1.0 };
        let motion = state.mixer.step(library, &params.mixer, state.rate, tick.dt);
        let mut wanted = Vec3::ZERO;
        if root.enabled {
            wanted = axis_angle(Vec3::Y, state.yaw) * motion.travel;
            state.yaw += motion.turn;
        }
        let (body, sliding) = (BODY.moved(state.position), slide::Params::default());
        let slide = Mover::new(&tick.world, &sliding).slide::<slide::Event>(body, wanted, &mut ());
        let moved = slide.capsule.a - body.a;
        // With nothing to move by, nothing is in the way.
        let is_still = wanted.length() < 1e-4 * state.rate;
        let (asked, made) = if is_still { (1.0, 1.0) } else { (wanted.length(), moved.length()) };
        state.rate =
            fed_back(state.rate, asked, made, (root.min_rate, root.response_time), tick.dt);
        (state.position, self.velocity) = (state.position + moved, moved / tick.dt);
        if let Some(out) = explanation {
            mixer_steps::explain(self.figure(), library, (&self.state.mixer, &params.mixer), out);
            self.explain_motion(wanted / tick.dt, out);
        }
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let (Layout { rig, library, motions, .. }, mixer) = (&*self.layout, &self.state.mixer);
        let pelvis = self.figure().world(&mixer.pose(library, &params.mixer))[rig.pelvis()];
        let playing = match (mixer.slots.last(), mixer.queue.len()) {
            (Some(slot), _) => 2 + usize::from(!slot.mask.is_empty()),
            (None, count) => usize::from(count > 1),
        };
        cx.position("actor", self.state.position).doc("Where root motion has taken it.");
        cx.channel("forward", self.actor().rotation * Vec3::NEG_Z).doc("Where it faces.");
        cx.position("pelvis", pelvis.position)
            .doc("The joint that is named like one, or else the first fork.");
        cx.state("playing", &["steady", "cross_fade", "one_off", "overlay"], playing)
            .doc("What is on top.");
        let control = mixer.queue.last().map_or(Vec3::ZERO, |newest| newest.control);
        cx.channel("control", control).doc("Where the newest motion is sampled.");
        cx.channel("speed", self.velocity.length()).unit("m/s").doc("How fast the actor moves.");
        cx.channel("rate", self.state.rate).doc("How fast the queue plays. A wall turns it down.");
        cx.channel("queued", mixer.queue.len() as f32).doc("How many motions are in the queue.");
        let slotted = mixer.slots.iter().map(|slot| (slot, slot.cover()));
        let all: Vec<(&Playing, f32)> =
            mixer.queue.iter().zip(mixer.weights()).chain(slotted).collect();
        let mut clips = vec![0.0; library.clips().len()];
        for (playing, weight) in &all {
            library
                .shares(&playing.motion, playing.control)
                .iter()
                .for_each(|it| clips[it.clip] += it.weight * weight);
        }
        let mut listed = Vec::new();
        for name in motions {
            let own = all.iter().filter(|(playing, _)| playing.motion == *name).map(|it| it.1);
            cx.channel(&format!("{name}.weight"), own.sum::<f32>())
                .doc("Its share of the queue, or its slot's.");
            let samples = library
                .motion(name)
                .into_iter()
                .flat_map(|it| it.layers())
                .flat_map(|it| &it.samples);
            for &(clip, _) in samples {
                let name = &library.clips()[clip].name;
                if !motions.contains(name) && !listed.contains(&clip) {
                    listed.push(clip);
                    cx.channel(&format!("{name}.weight"), clips[clip])
                        .doc("Its share, through its blend space.");
                }
            }
        }
    }

    fn draw(&self, params: &Params, _: &Tick, out: &mut Explanation) {
        let (library, mixer) = (&self.layout.library, &self.state.mixer);
        self.figure().draw_as_subject(&mixer.pose(library, &params.mixer), out);
        mixer_steps::draw(self.figure(), library, (mixer, &params.mixer), out);
    }
}
