//! A player who picks things up, and the backpack that shows it.

mod backpack;

use std::sync::Arc;

use glam::{Vec3, vec3};
use quarterstep_mechanics::math::{turn_about, turn_by};
use quarterstep_mechanics::platformer::{self, Push};
use quarterstep_mechanics::slide;
use quarterstep_mechanics::suit_lights::{self, Suit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{local, player};
use quarterstep_mechanics::collision::Capsule;
use quarterstep_sdk::character::mannequin::CHEST;
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, Tone};
use quarterstep_sdk::{Context, Description, Saved};
use quarterstep_sdk::{Layer, Result};
use quarterstep_sdk::{Start, System, Tick};

const COLLECTABLES: &str = "collectables";
const MATERIAL: &str = "material";
/// How near to the player's middle a collectable is picked up, in metres.
const PICK_UP: f32 = 0.6;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Params {
    #[serde(flatten)]
    suit: suit_lights::Params,
    /// Running and jumping.
    player: platformer::Params,
}

/// The player, and what there is to find.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Setup {
    /// Where the player's feet start.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    position: [f64; 3],
    /// The share of a full tank that it starts with.
    #[default = 1.0]
    #[schemars(range(min = 0.0, max = 1.0))]
    oxygen: f32,
    /// Where each one floats.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    collectables: Vec<[f64; 3]>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    player: platformer::State,
    suit: Suit,
    /// The indices of those that have been picked up.
    #[serde(default)]
    collected: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct SuitLights {
    state: State,
    collectables: Arc<[Vec3]>,
}

impl SuitLights {
    fn explain(&self, params: &suit_lights::Params, found: usize, out: &mut Explanation) {
        let (State { suit, collected, .. }, percent) =
            (&self.state, |share: f32| format!("{:.0}%", 100.0 * share));
        let words = format!("{} of {}", collected.len(), self.collectables.len());
        out.step("Collect").summary(if found > 0 { Tone::Yellow } else { Tone::Grey }, words);
        out.step("Oxygen").summary(Tone::Blue, format!("{} really left", percent(suit.oxygen)));
        let (tone, words) = match params.story.overrides {
            true => (
                Tone::Pink,
                format!("overrides the gauge with {}", percent(suit.wanted_gauge(params))),
            ),
            false => (Tone::Grey, "leaves the gauge alone".to_owned()),
        };
        out.step("Story").summary(tone, words);
        out.step("Set the material")
            .summary(Tone::Green, format!("gauge {}, {:.1} lights", percent(suit.gauge), suit.lit))
            .number("gauge", suit.gauge, "")
            .number("gauge glow", suit.gauge_glow(), "")
            .number("lit", suit.lit, "");
    }
}

const LAYERS: &[Layer] = &[
    Layer::FIGURE,
    Layer::shown(COLLECTABLES, "Collectables", Tone::Yellow, "Those that are still to be found."),
    Layer::shown(MATERIAL, "Material's inputs", Tone::Blue, "What the game hands to the backpack."),
    Layer::TRAIL,
];

impl System for SuitLights {
    type Params = Params;
    type Input = player::Input;
    const NAME: &str = "suit_lights";

    fn describe(it: &mut Description) {
        it.title = "Suit lights";
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        player::bind_keys(it);
        it.layers = LAYERS.to_vec();
        it.trail = "player.position";
        it.bands = vec!["gauge_source", "warning"];
        it.plots = vec!["gauge", "lit"];
        it.watched = vec![player::body()];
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
        let player = platformer::State::new(local(setup.position, origin));
        let state = stored.unwrap_or(State {
            player,
            suit: Suit::new(setup.oxygen),
            collected: Vec::new(),
        });
        Ok(Self {
            state,
            collectables: setup.collectables.iter().map(|&it| local(it, origin)).collect(),
        })
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }

    fn step(&mut self, params: &Params, input: &player::Input, cx: &mut Context) {
        let tick = cx.tick();
        let explanation = cx.explanation();
        let State { player, suit, collected } = &mut self.state;
        player.step::<_, slide::Event>(
            &params.player,
            input.for_mechanic(),
            Push::default(),
            &tick.world,
            tick.dt,
            &mut (),
        );
        let (center, before) = (player.center(&params.player), collected.len());
        for (index, place) in self.collectables.iter().enumerate() {
            if place.distance(center) < PICK_UP && !collected.contains(&index) {
                collected.push(index);
            }
        }
        suit.step(&params.suit, collected.len() as u32, tick.dt);
        if let Some(out) = explanation {
            self.explain(&params.suit, self.state.collected.len() - before, out);
        }
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let tick = cx.tick();
        let State { player, suit, collected } = &self.state;
        player::record(player, &params.player, &tick.world, cx);
        cx.channel("collected", collected.len() as f32).doc("How many have been picked up.");
        cx.channel("lit", suit.lit).doc("How many lights are on, whole and part.");
        cx.channel("gauge", suit.gauge)
            .doc("The share of a full tank that the gauge shows.")
            .limit("oxygen");
        cx.channel("oxygen", suit.oxygen).doc("The share that is really left.");
        cx.channel("gauge_glow", suit.gauge_glow()).doc("The gauge's emissive strength.");
        cx.state("gauge_source", &["oxygen", "story"], params.suit.story.overrides.into())
            .doc("What the gauge follows.");
        cx.state("warning", &["off", "blinking"], suit.is_warning(&params.suit).into())
            .doc("Whether it reads low.");
    }

    fn draw(&self, params: &Params, _: &Tick, out: &mut Explanation) {
        let world = player::draw(&self.state.player, &params.player, Tone::White, out);
        backpack::draw(&self.state.suit, &params.suit, world[CHEST], out);
        let rotation = turn_about(Vec3::X, -0.2);
        out.shot.iter_mut().for_each(|shot| {
            (shot.position, shot.rotation) =
                (out.subject.center + rotation * vec3(0.3, 0.45, 2.2), rotation);
        });
        let left = self
            .collectables
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.state.collected.contains(index));
        for (_, &place) in left {
            let gem = Shape::Lamp(place, turn_by(vec3(0.6, 0.4, 0.7)), Vec3::splat(0.06), 0.8);
            out.draw(COLLECTABLES, Tone::Yellow, Emphasis::Normal, gem);
        }
    }
}
