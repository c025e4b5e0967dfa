//! Magnet platforming.

mod explain;
mod field;
mod layers;
mod scenery;
mod setup;

use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_mechanics::collision::{BodyId, BodyMotion, Mesh, Pose, World};
use quarterstep_mechanics::magnets::{self, Event, Magnet, Params, Polarity, State};

use super::player;
use quarterstep_mechanics::collision::Capsule;
use quarterstep_mechanics::collision::box_triangles;
use quarterstep_sdk::explain::{Explanation, Tone};
use quarterstep_sdk::findings::PENETRATION;
use quarterstep_sdk::{Context, Description, Saved};
use quarterstep_sdk::{Control, Mouse, Result};
use quarterstep_sdk::{Start, System, Tick};
use schemars::JsonSchema;
use serde::Deserialize;
use setup::{Setup, Slice};

/// All the magnets' boxes are one body that stands still.
const BOXES: BodyMotion = BodyMotion { body: BodyId(u32::MAX), before: STILL, after: STILL };
const STILL: Pose = Pose { position: Vec3::ZERO, rotation: glam::Quat::IDENTITY };

#[derive(Clone)]
pub(super) struct Magnets {
    state: State,
    layout: Arc<Layout>,
    /// What the magnets did in the last tick.
    force: Vec3,
}

struct Layout {
    magnets: Vec<Magnet>,
    names: Vec<String>,
    boxes: Mesh,
    /// With its centre relative to the level's origin.
    slice: Slice,
}

impl Layout {
    fn world<'a>(&'a self, tick: &Tick<'a>) -> World<'a> {
        let mut world = tick.world.clone();
        world.add_body(&self.boxes, BOXES);
        world
    }
}

/// The one colour that the player, the magnets and their particles share.
fn tone(polarity: Polarity) -> Tone {
    match polarity {
        Polarity::Neutral => Tone::White,
        Polarity::Attract => Tone::Blue,
        Polarity::Repel => Tone::Red,
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Input {
    #[serde(flatten)]
    player: player::Input,
    /// Attracts while it is true.
    attract: bool,
    /// Repels while it is true. It wins over attract.
    repel: bool,
}

impl System for Magnets {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "magnets";

    fn describe(it: &mut Description) {
        it.title = "Magnets";
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        player::bind_keys(it);
        it.controls
            .insert("attract", vec![Control::button("attract", "E").with_mouse(Mouse::Click)]);
        it.controls.insert("repel", vec![Control::button("repel", "Q")]);
        it.layers = layers::ALL.to_vec();
        it.trail = "player.position";
        it.bands = vec!["polarity", "footing"];
        it.plots = vec!["magnet_force", "player.speed"];
        it.watched = vec![
            player::body()
                .falls_when("footing == airborne and magnet_force == 0")
                .rides_when("footing == grounded and magnet_force == 0"),
        ];
        it.suspects = vec![
            ("position", vec![explain::SLIDE_STEP, explain::TOTAL_STEP]),
            (PENETRATION, vec![explain::SLIDE_STEP]),
        ];
        it.capabilities.channels_are_fixed = true;
        it.capabilities.walks = true;
    }

    fn capsule(params: &Params) -> Capsule {
        player::capsule(&params.player)
    }

    fn new(start: &Start, _: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let stored: Option<State> = start.saved()?;
        let origin = start.origin;
        let magnets: Vec<_> = setup.magnet.iter().map(|magnet| magnet.build(origin)).collect();
        let name = |(index, given): (usize, &setup::MagnetSetup)| {
            if given.name.is_empty() { format!("magnet {index}") } else { given.name.clone() }
        };
        let placed = |magnet: &Magnet| {
            let pose = magnet.pose;
            let triangles = box_triangles(magnet.size.as_dvec3());
            triangles
                .into_iter()
                .map(move |corners| corners.map(|corner| pose.world_from_body(corner.as_vec3())))
        };
        let layout = Layout {
            names: setup.magnet.iter().enumerate().map(name).collect(),
            boxes: Mesh::new(magnets.iter().flat_map(placed)),
            slice: Slice {
                center: (DVec3::from(setup.slice.center) - origin).into(),
                ..setup.slice
            },
            magnets,
        };
        let state =
            stored.unwrap_or_else(|| State::new((DVec3::from(setup.position) - origin).as_vec3()));
        Ok(Self { state, layout: Arc::new(layout), force: Vec3::ZERO })
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let tick = cx.tick();
        let explanation = cx.explanation();
        let polarity = if input.repel {
            Polarity::Repel
        } else if input.attract {
            Polarity::Attract
        } else {
            Polarity::Neutral
        };
        let input = magnets::Input::new(input.player.for_mechanic(), polarity);
        let layout = &*self.layout;
        let (world, mut events) = (layout.world(tick), Vec::<Event>::new());
        let push = match explanation {
            None => self.state.step(params, &layout.magnets, input, &world, tick.dt, &mut ()),
            Some(_) => {
                self.state.step(params, &layout.magnets, input, &world, tick.dt, &mut events)
            }
        };
        self.force = push.acceleration;
        if let Some(explanation) = explanation {
            explain::explain(&events, layout, polarity, explanation);
        }
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let tick = cx.tick();
        let state = &self.state;
        player::record(&state.player, &params.player, &self.layout.world(tick), cx);
        let newest = state.visits.iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        cx.state("polarity", &["neutral", "attract", "repel"], state.polarity as usize)
            .doc("What the player is doing.");
        cx.channel("magnet_force", self.force)
            .unit("m/s^2")
            .doc("All the magnets together, per kilogram.");
        cx.channel("magnets_in_range", state.visits.len() as f32)
            .doc("How many magnets the player is in range of.");
        cx.channel("newest_magnet", newest.map_or(-1.0, |v| v.magnet as f32))
            .doc("The index of the one entered last, or -1.");
    }

    fn draw(&self, params: &Params, _: &Tick, explanation: &mut Explanation) {
        player::draw(&self.state.player, &params.player, tone(self.state.polarity), explanation);
        scenery::draw(&self.layout, &self.state, params, explanation);
        field::draw(&self.layout, &self.state, params, explanation);
    }
}
