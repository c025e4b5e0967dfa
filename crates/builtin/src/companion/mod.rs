//! The spline companion, and the player that it leads.

mod explain;
mod layers;
mod scenery;
mod setup;

use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_mechanics::companion::{self, Activity, DropCause, Event, Player};
use quarterstep_mechanics::platformer::{self, Push};
use quarterstep_mechanics::slide;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::player;
use quarterstep_mechanics::collision::Capsule;
use quarterstep_sdk::Watched;
use quarterstep_sdk::explain::{Explanation, Tone};
use quarterstep_sdk::{Context, Description, Saved};
use quarterstep_sdk::{Control, Result};
use quarterstep_sdk::{Start, System, Tick};
use setup::{Layout, Setup};

const ACTIVITIES: [Activity; 8] = {
    use Activity::{CatchUp, Checkpoint, Hover, Perch, Return, Travel, Wait, Wander};
    [Wait, Travel, CatchUp, Wander, Perch, Hover, Return, Checkpoint]
};
const ACTIVITY_NAMES: &[&str] =
    &["wait", "travel", "catch_up", "wander", "perch", "hover", "return", "checkpoint"];

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Params {
    #[serde(flatten)]
    companion: companion::Params,
    /// Running, jumping and falling.
    player: platformer::Params,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct State {
    respawn_held: bool,
    /// Each event that has been dropped, oldest first.
    dropped: Vec<(usize, DropCause)>,
    companion: companion::State,
    player: platformer::State,
}

#[derive(Clone)]
pub(super) struct Companion {
    respawned: bool,
    state: State,
    layout: Arc<Layout>,
    /// Where the player respawns before it has a checkpoint.
    spawn: Vec3,
    /// Drives the wings.
    seconds: f32,
}

fn activity_index(activity: Activity) -> usize {
    super::index_of(&ACTIVITIES, &activity)
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Input {
    #[serde(flatten)]
    player: player::Input,
    /// Puts the player back at its checkpoint, when it becomes true.
    respawn: bool,
}

impl System for Companion {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "companion";

    fn describe(it: &mut Description) {
        it.title = "Companion";
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        player::bind_keys(it);
        it.controls.insert("respawn", vec![Control::button("respawn", "T")]);
        it.layers = layers::ALL.to_vec();
        it.trail = "player.position";
        it.bands = vec!["state"];
        it.plots = vec!["companion.speed", "lag"];
        it.watched = vec![
            player::body().jumps_when("respawned"),
            Watched::at("companion.position")
                .with_directions(&["companion.facing"])
                .jumps_when("respawned"),
        ];
        it.capabilities.channels_are_fixed = true;
    }

    fn capsule(params: &Params) -> Capsule {
        player::capsule(&params.player)
    }

    fn new(start: &Start, _: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let stored: Option<State> = start.saved()?;
        let origin = start.origin;
        let (layout, spawn) =
            (setup.build(origin)?, (DVec3::from(setup.position) - origin).as_vec3());
        let state = stored.unwrap_or_else(|| State {
            respawn_held: false,
            dropped: Vec::new(),
            companion: companion::State::new(&layout.course, layout.first_goal),
            player: platformer::State::new(spawn),
        });
        Ok(Self { respawned: false, state, layout: Arc::new(layout), spawn, seconds: 0.0 })
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let tick = cx.tick();
        let explanation = cx.explanation();
        let (state, course) = (&mut self.state, &self.layout.course);
        let respawned =
            !std::mem::replace(&mut state.respawn_held, input.respawn) && state.respawn_held;
        self.respawned = respawned;
        if respawned {
            let checkpoint = state
                .companion
                .checkpoint
                .and_then(|saved| course.checkpoints.get(saved.checkpoint));
            state.player = platformer::State::new(
                checkpoint.map_or(self.spawn, |checkpoint| checkpoint.volume.center),
            );
        }
        state.player.step::<_, slide::Event>(
            &params.player,
            input.player.for_mechanic(),
            Push::default(),
            &tick.world,
            tick.dt,
            &mut (),
        );

        // Its events are few, and the dropped ones are wanted on every tick, so it is always observed.
        let (player, mut events) =
            (Player::new(state.player.center(&params.player), respawned), Vec::new());
        state.companion.step(&params.companion, course, player, tick.dt, &mut events);
        for event in &events {
            if let Event::Dropped(event, cause) = *event {
                state.dropped.push((event, cause));
            }
        }
        self.seconds = (self.seconds + tick.dt) % 60.0;
        if let Some(explanation) = explanation {
            explain::explain(&events, &self.layout, &state.companion, explanation);
        }
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let tick = cx.tick();
        let state = &self.state.companion;
        cx.channel("respawned", self.respawned).doc("1 on the tick of a respawn.");
        cx.position("companion.position", state.position).doc("Where the companion is.");
        cx.channel("companion.facing", state.status.facing).doc("Where it looks.");
        cx.channel("companion.speed", state.status.speed).unit("m/s").doc("How fast it is moving.");
        cx.state("state", ACTIVITY_NAMES, activity_index(state.status.activity))
            .doc("What it is doing.");
        cx.channel("route_distance", state.distance as f32)
            .unit("m")
            .doc("How far along the route it has got.");
        cx.channel("node", state.reached as f32 - 1.0)
            .doc("The last node that it reached, counting through all splines.");
        cx.channel("goal", state.goal as f32)
            .doc("The node that it is making for, counted likewise.");
        cx.channel("lag", state.lag() as f32).doc("How many nodes it is behind.");
        cx.channel("boost", state.boost(&params.companion))
            .doc("What that multiplies its speed by.");
        cx.channel("queued", state.queue.len() as f32)
            .doc("Events that are waiting for the next node.");
        cx.channel("dropped", self.state.dropped.len() as f32)
            .doc("Events dropped or cleared so far.");
        player::record(&self.state.player, &params.player, &tick.world, cx);
    }

    fn draw(&self, params: &Params, _: &Tick, explanation: &mut Explanation) {
        player::draw(&self.state.player, &params.player, Tone::White, explanation);
        scenery::draw(self, explanation);
        explanation.diagrams.push(explain::status_panel(self, params));
    }
}
