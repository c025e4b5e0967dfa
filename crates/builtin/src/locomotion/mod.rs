//! Walking, magboots, zero-G and the blowtorch, with the thrusters and the camera that follow them.

mod body;
mod channels;
mod explain;
mod figure;
mod inputs;
mod layers;
mod mode_graph;
mod setup;
mod step_ids;

use std::sync::Arc;

use glam::{Quat, Vec3};
use quarterstep_mechanics::camera::{self, Cue};
use quarterstep_mechanics::locomotion::modes::{Cause, Decision};
use quarterstep_mechanics::locomotion::{self, Event, Mode, Report};
use quarterstep_mechanics::rotation_sweep::Reference;
use quarterstep_mechanics::skeleton::Transform;
use quarterstep_mechanics::thrusters::{self, Firing, Nozzle, Suit};
use quarterstep_mechanics::{Observer, animation, debris, hair, ik};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::counted::{Counted, QueryCounts};
use inputs::Input;
use quarterstep_mechanics::collision::Capsule;
use quarterstep_sdk::explain::Explanation;
use quarterstep_sdk::{Context, Description, Lead, Saved};
use quarterstep_sdk::{Error, Result};
use quarterstep_sdk::{Start, System, Tick};
use setup::Setup;

const BARE_LEVEL_ABOUT: &str = "\
Your level, with magboots on. Press Drive to walk it yourself.

If it is the wrong size or lies on its side, set the mesh's scale and up axis under Scene, \
then drag the start position onto a floor.";
const BARE_LEVEL_REST: &str = "mode = \"magboots\"\n\n[[input]]\nat = 0.5\nmove = [0, 1]\n";

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Params {
    #[serde(flatten, deserialize_with = "with_speed_curves")]
    character: locomotion::Params,
    /// Which nozzles are shown firing in flight.
    thrusters: thrusters::Params,
    /// The game's own follow camera.
    camera: camera::Params,
    /// How the figure's clips give way to each other.
    animation: animation::Params,
    /// The solver for its arms and legs.
    ik: ik::Params,
    /// Putting its feet on the ground.
    feet: ik::feet::Params,
    /// Keeping its pelvis, knees and ankles from jumping.
    inertia: body::InertiaParams,
    /// Putting its hands on the tool and on debris.
    hands: body::HandParams,
    /// Pushing debris away.
    debris: debris::Params,
    /// The strand of hair, when the helmet is off.
    hair: hair::Params,
}

/// The speed curves come from the mannequin's clips, and not from the scene.
fn with_speed_curves<'de, D: Deserializer<'de>>(from: D) -> Result<locomotion::Params, D::Error> {
    let mut params = locomotion::Params::deserialize(from)?;
    params.root_motion.curves = body::speed_curves();
    Ok(params)
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct State {
    character: locomotion::State,
    camera: camera::State,
    body: body::State,
}

#[derive(Clone)]
pub(super) struct Locomotion {
    state: State,
    nozzles: Arc<[Nozzle]>,
    helmet: bool,
    model: Arc<body::Model>,
    posed: body::Posed,
    last_tick: Option<Outcome>,
    /// The latest change of mode that was considered, and how many seconds ago.
    decision: Option<(Decision, f32)>,
}

/// What one tick produced, besides the next state.
#[derive(Clone, Default)]
struct Outcome {
    report: Report,
    queries: QueryCounts,
    rotation_before: Quat,
    reference: Option<Reference>,
    firing: Option<Firing>,
}

fn camera_target(character: &locomotion::State, params: &Params) -> camera::Target {
    let capsule = character.capsule(&params.character.capsule);
    camera::Target { center: capsule.a.midpoint(capsule.b), look: character.look_rotation() }
}

/// What moving the character produced, besides its next state.
struct Moved {
    report: Report,
    queries: QueryCounts,
}

impl Locomotion {
    fn move_character(
        &mut self,
        params: &Params,
        input: &Input,
        tick: &Tick,
        observer: &mut impl Observer<Event>,
    ) -> Moved {
        let world = Counted::new(&tick.world);
        let tuning = self.model.tuning(&params.character);
        let character = &mut self.state.character;
        let report =
            locomotion::step(character, &tuning, input.for_mechanic(), &world, tick.dt, observer);
        Moved { report, queries: world.counts() }
    }

    fn wearer<'a>(&'a self, params: &'a Params) -> body::Wearer<'a> {
        body::Wearer {
            character: &self.state.character,
            params,
            model: &self.model,
            helmet: self.helmet,
        }
    }

    /// Where the suit's own frame is, as the figure's pelvis carries it.
    fn worn(&self, params: &Params) -> Transform {
        self.wearer(params).worn(&self.posed)
    }

    fn suit(&self, params: &Params) -> Suit<'_> {
        let capsule = &params.character.capsule;
        let height = capsule.height.max(2.0 * capsule.radius);
        Suit {
            nozzles: &self.nozzles,
            center_of_mass: Vec3::Y * 0.5 * height,
            size: (capsule.radius, height),
        }
    }
}

impl System for Locomotion {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "locomotion";

    fn describe(it: &mut Description) {
        it.title = "Locomotion";
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        inputs::bind_keys(it);
        it.layers = layers::ALL.to_vec();
        it.trail = "pivot";
        it.bands = vec!["mode", "footing", "start"];
        it.plots = vec!["up", "up_turn_rate"];
        it.findings = channels::FINDINGS.to_vec();
        it.watched = vec![channels::body()];
        it.suspects = channels::suspects();
        it.capabilities.channels_are_fixed = true;
        it.capabilities.walks = true;
        it.bare_level = Some((BARE_LEVEL_ABOUT, BARE_LEVEL_REST));
    }

    fn capsule(params: &Params) -> Capsule {
        locomotion::State::default().capsule(&params.character.capsule)
    }

    fn new(start: &Start, params: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let stored: Option<State> = start.saved()?;
        let is_fresh = stored.is_none();
        let mut state = stored.unwrap_or_else(|| {
            let character = setup.character(start.origin);
            State {
                camera: camera::State::new(camera_target(&character, params)),
                character,
                ..State::default()
            }
        });
        for (key, rotation) in
            [("character", state.character.rotation), ("camera", state.camera.rotation)]
        {
            if !rotation.is_normalized() {
                return Err(Error::new("this is not a unit quaternion")
                    .at_key(format!("start.state.{key}.rotation")));
            }
        }
        let (debris, helmet) = (setup.debris(start.origin)?, setup.figure.helmet);
        state.body.debris.truncate(debris.len());
        state.body.debris.extend_from_slice(&debris[state.body.debris.len()..]);
        let model = body::Model::new(&setup, start)?;
        let wearer = body::Wearer { character: &state.character, params, model: &model, helmet };
        let mut body = state.body.clone();
        let posed = body.step(&wearer, start.tick, None);
        // Making the first pose takes a step, which a stored state and the debris must not feel.
        if is_fresh {
            body.debris = debris;
            state.body = body;
        }
        let nozzles = setup.nozzles()?.into();
        Ok(Self { state, nozzles, helmet, model, posed, last_tick: None, decision: None })
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }

    fn lead(&mut self, params: &Params, input: &Input, tick: &Tick) -> Option<Lead> {
        let moved = self.move_character(params, input, tick, &mut ());
        Some(Lead::of((self.state.character.clone(), moved)))
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let tick = cx.tick();
        let rotation_before = self.state.character.rotation;
        let mut events = Vec::<Event>::new();
        let Moved { report, queries } = if let Some((character, moved)) = cx.lead() {
            self.state.character = character;
            moved
        } else if cx.explanation().is_some() {
            self.move_character(params, input, tick, &mut events)
        } else {
            self.move_character(params, input, tick, &mut ())
        };

        // All the rest only follows the character.
        let mut explanation = cx.explanation();
        let character = &self.state.character;
        let finished = report.decision.filter(|decision| decision.outcome == Ok(Cause::Finished));
        let cue = finished
            .map(|decision| if decision.to == Mode::ZeroG { Cue::Launch } else { Cue::Landing });
        self.state.camera.step(&params.camera, camera_target(character, params), cue, tick.dt);

        let earlier = self.decision.map(|(decision, age)| (decision, age + tick.dt));
        self.decision = report.decision.map(|decision| (decision, 0.0)).or(earlier);
        self.last_tick = Some(Outcome {
            report,
            rotation_before,
            queries,
            reference: report.turn.map(|swept| swept.reference(&tick.world)),
            firing: report.flight.map(|motion| self.suit(params).fire(&params.thrusters, &motion)),
        });
        if let Some(explanation) = explanation.as_deref_mut() {
            // The plumes are drawn on the figure, whose own steps come after theirs.
            self.posed = self.state.body.clone().step(&self.wearer(params), tick, None);
            explain::explain(self, params, &events, tick.dt, explanation);
        }
        let wearer = body::Wearer {
            character: &self.state.character,
            params,
            model: &self.model,
            helmet: self.helmet,
        };
        self.posed = self.state.body.step(&wearer, tick, explanation);
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let tick = cx.tick();
        channels::record(self, params, tick, cx);
        body::record(&self.state.body, &self.posed, &self.wearer(params), tick, cx);
    }

    fn draw(&self, params: &Params, _: &Tick, explanation: &mut Explanation) {
        figure::draw(&self.state.character, params, explanation);
        body::draw(&self.state.body, &self.posed, &self.wearer(params), explanation);
        mode_graph::draw(self, params, explanation);
        let character = &self.state.character;
        for index in 0..self.nozzles.len() {
            explanation.attach(format!("setup.nozzle.{index}"), character.feet, character.rotation);
        }
        explanation.shot = Some(explain::camera::shot(&self.state.camera, &params.camera));
    }
}
