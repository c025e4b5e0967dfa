//! Drones with a behaviour tree and context steering, and the ship that they hunt.

mod channels;
mod explain;
mod guns;
mod layers;
mod nodes;
mod scenery;
mod setup;
mod tree_view;
mod unwrapped;

use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_mechanics::behaviour::Status;
use quarterstep_mechanics::drones::{self, Ball, Brain, Crowd, Drone, Event, Slots, Surroundings};
use quarterstep_mechanics::flight::{self, Ship, pilot};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::local;
use super::ship::{self, Craft};
use guns::{Gun, Guns};
use quarterstep_sdk::Watched;
use quarterstep_sdk::explain::Explanation;
use quarterstep_sdk::findings::STUCK;
use quarterstep_sdk::{Context, Description, Saved};
use quarterstep_sdk::{Control, Error, Mouse, Result};
use quarterstep_sdk::{Start, System, Tick};
use setup::Setup;

/// Fewer than this are not worth handing to another core.
const DRONES_PER_JOB: usize = 12;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Params {
    #[serde(flatten)]
    drones: drones::Params,
    /// The shots of both sides.
    guns: Guns,
    /// The player's ship.
    ship: flight::Params,
    /// The stand-in for a player, who flies the ship's waypoints.
    pilot: pilot::Params,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct State {
    drones: Vec<Drone>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    craft: Option<Craft>,
    gun: Gun,
}

#[derive(Clone)]
pub(super) struct Drones {
    state: State,
    layout: Arc<Layout>,
    slots: Arc<Slots>,
}

struct Layout {
    routes: Vec<Vec<Vec3>>,
    brain: Brain,
    /// Of each node of the tree.
    titles: Vec<String>,
    waypoints: Vec<Vec3>,
    channels: Vec<channels::Names>,
}

impl Layout {
    /// What a drone is doing, as an index into [`nodes::ACTIONS`].
    fn action(&self, drone: &Drone) -> usize {
        let tasks = self.brain.tasks().iter().enumerate();
        let running = tasks.filter(|(node, _)| drone.memory.status(*node) == Status::Running);
        running.filter_map(|(_, task)| nodes::action_index(*task)).next_back().unwrap_or(0)
    }
}

impl Drones {
    fn ship_ball(&self, params: &Params) -> Option<Ball> {
        let Ship { position, velocity, .. } = self.state.craft.as_ref()?.ship;
        Some(Ball { position, velocity, radius: params.ship.outer_radius() })
    }

    fn crowd(&self, params: &Params) -> Crowd {
        Crowd::new(self.state.drones.iter().map(|drone| drone.ball(&params.drones)))
    }

    fn step_drones(&mut self, params: &Params, tick: &Tick, out: Option<&mut Explanation>) {
        if self.slots.directions().len() != params.drones.steering.directions as usize {
            self.slots = Arc::new(Slots::new(params.drones.steering.directions));
        }
        let crowd = self.crowd(params);
        let mut around = Surroundings::new(&tick.world, &self.layout.brain, &self.slots, tick.dt);
        (around.drones, around.ship) = (Some(&crowd), self.ship_ball(params));
        let (State { drones, craft, .. }, layout) = (&mut self.state, &*self.layout);
        if let Some(out) = out {
            // A copy is observed, so that all of them can take the same path below.
            let (index, mut events) = (out.focus.min(drones.len() - 1), Vec::<Event>::new());
            let (drone, params) = (&mut drones[index].clone(), &params.drones);
            drone.step(params, index, &layout.routes[index], &around, &mut events);
            explain::Focus { drone, params, layout, around: &around }.explain(&events, out);
        }
        let step = |(index, drone): (usize, &mut Drone)| {
            let orders = drone.step(&params.drones, index, &layout.routes[index], &around, &mut ());
            orders.fires.then(|| params.guns.shot_from(drone))
        };
        let each = drones.par_iter_mut().enumerate().with_min_len(DRONES_PER_JOB);
        let shots: Vec<_> = each.map(step).collect();
        if let Some(craft) = craft {
            craft.shots.extend(shots.into_iter().flatten());
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Input {
    #[serde(flatten)]
    ship: ship::Input,
    /// The ship fires while it is true.
    fire: bool,
}

impl System for Drones {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "drones";

    fn describe(it: &mut Description) {
        it.title = "Drones";
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        ship::bind_keys(it);
        it.controls.insert("fire", vec![Control::button("fire", "Space").with_mouse(Mouse::Click)]);
        it.layers = layers::ALL.to_vec();
        it.trail = "drone0.position";
        it.bands = vec!["drone0.action", "drone0.steering"];
        it.plots = vec!["drone0.clearance", "drone0.speed"];
        it.findings = vec![channels::CONTACT];
        it.watched = vec![Watched::at("*.position").solid(0.0).falls_when("0")];
        it.suspects = vec![
            (STUCK, vec![explain::PROGRESS]),
            ("position", vec![explain::INTERPOLATE]),
            (channels::CONTACT, vec![explain::MOVE]),
        ];
        it.capabilities.channels_are_fixed = true;
    }

    fn new(start: &Start, params: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let stored: Option<State> = start.saved()?;
        let origin = start.origin;
        let (starts, routes): (Vec<_>, Vec<_>) = setup.drones(origin)?.into_iter().unzip();
        let (brain, titles) = nodes::build(&setup.node, origin)?;
        let forward = setup.ship.forward.map_or(Vec3::NEG_Z, |forward| local(forward, DVec3::ZERO));
        let ship = setup.ship.position.map(|at| Ship::new(local(at, origin), Vec3::ZERO, forward));
        let state = stored.unwrap_or_else(|| State {
            drones: starts.into_iter().map(Drone::new).collect(),
            craft: ship.map(Craft::new),
            gun: Gun::default(),
        });
        if state.drones.len() != routes.len() {
            let (stored, given) = (state.drones.len(), routes.len());
            let error = format!("the stored start has {stored} drones, and the setup has {given}");
            return Err(Error::new(error).at_key("start.state"));
        }
        let layout = Layout {
            waypoints: setup.ship.waypoints.iter().map(|&point| local(point, origin)).collect(),
            channels: (0..routes.len()).map(channels::names).collect(),
            routes,
            brain,
            titles,
        };
        let slots = Arc::new(Slots::new(params.drones.steering.directions));
        Ok(Self { state, layout: Arc::new(layout), slots })
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let tick = cx.tick();
        let mut out = cx.explanation();
        self.step_drones(params, tick, out.as_deref_mut());
        let State { drones, craft: Some(craft), gun } = &mut self.state else { return };
        out.as_deref_mut().map(|out| out.open("Ship"));
        let held = craft.controls(
            &input.ship,
            &params.pilot,
            &self.layout.waypoints,
            tick,
            out.as_deref_mut(),
        );
        craft.fly(&params.ship, held, tick, out.as_deref_mut());
        if let Some(out) = out {
            out.close();
        }
        if input.fire {
            gun.fire(&params.guns, &craft.ship, drones, &tick.world);
        }
        gun.step(&params.guns, drones, params.drones.body.radius, &tick.world, tick.dt);
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let tick = cx.tick();
        channels::record(self, params, tick, cx);
    }

    fn draw(&self, params: &Params, tick: &Tick, out: &mut Explanation) {
        scenery::draw(self, params, tick, out);
    }
}
