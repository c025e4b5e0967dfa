use quarterstep_mechanics::drones::Drone;
use rayon::prelude::*;

use super::nodes::ACTIONS;
use super::{DRONES_PER_JOB, Drones, Params};
use crate::ship;
use quarterstep_sdk::Context;
use quarterstep_sdk::Tick;
use quarterstep_sdk::findings::STUCK;

pub(super) const CONTACT: &str = "contact";
/// The furthest that a drone's clearance looks.
const RANGE: f32 = 2.0;

pub(super) type Names = [String; 6];

pub(super) fn drone_name(index: usize) -> String {
    format!("drone{index}")
}

pub(super) fn names(index: usize) -> Names {
    ["position", "speed", "clearance", "action", "steering", "laps"]
        .map(|channel| format!("{}.{channel}", drone_name(index)))
}

/// For each drone, the gap to the nearest thing.
fn clearances(system: &Drones, params: &Params, tick: &Tick) -> Vec<f32> {
    let (drones, radius) = (&system.state.drones, params.drones.body.radius);
    let crowd = system.crowd(params);
    let clearance = |(index, drone): (usize, &Drone)| {
        let others = crowd.near(drone.position, radius + RANGE, 0.0).into_iter();
        let others = others.filter(|&other| other != index).map(|other| drones[other].position);
        let nearest = others.map(|other| other.distance_squared(drone.position));
        let to_drones = nearest.fold(f32::INFINITY, f32::min).sqrt() - 2.0 * radius;
        let to_ship = system.state.craft.as_ref().map_or(RANGE, |craft| {
            craft.ship.position.distance(drone.position) - params.ship.hull.radius - radius
        });
        ship::clearance(drone.position, radius, RANGE, &tick.world).min(to_drones).min(to_ship)
    };
    drones.par_iter().enumerate().with_min_len(4 * DRONES_PER_JOB).map(clearance).collect()
}

pub(super) fn record(system: &Drones, params: &Params, tick: &Tick, cx: &mut Context) {
    let (drones, layout) = (&system.state.drones, &system.layout);
    let (mut tightest, mut fewest_laps) = (RANGE, f32::INFINITY);
    for (index, gap) in clearances(system, params, tick).into_iter().enumerate() {
        let (drone, names) = (&drones[index], &layout.channels[index]);
        let route = layout.routes[index].len();
        let laps = drone.reached as f32 / route.max(1) as f32;
        tightest = tightest.min(gap);
        fewest_laps = if route > 0 { fewest_laps.min(laps) } else { fewest_laps };
        let state = if drone.stuck_on.is_some() { 2 } else { drone.was_stopped.into() };

        let [position, speed, clearance, action, steering, laps_done] = names;
        cx.position(position, drone.position).doc("Its centre.");
        cx.channel(speed, drone.velocity.length()).unit("m/s").doc("How fast it flies.");
        cx.channel(clearance, gap)
            .unit("m")
            .doc("To the level, a drone or the ship's hull, up to 2 m.");
        cx.state(action, ACTIONS, layout.action(drone)).doc("What its tree has it do.");
        cx.state(steering, &["free", "safety_stop", "stuck"], state)
            .doc("Whether the maps were enough.");
        cx.channel(laps_done, laps).doc("How many times it has flown its route.");
    }
    let count = |test: fn(&&Drone) -> bool| drones.iter().filter(test).count() as f32;
    cx.channel("clearance", tightest).unit("m").doc("The least of any drone.");
    cx.channel("laps", if fewest_laps.is_finite() { fewest_laps } else { 0.0 })
        .doc("The fewest of any drone with a route.");
    cx.channel("stuck", count(|it| it.stuck_on.is_some()))
        .doc("How many drones report a dead end on this tick.");
    cx.channel("safety_stops", count(|it| it.was_stopped))
        .doc("How many had their move cut short.");
    for (index, _) in drones.iter().enumerate().filter(|(_, drone)| drone.stuck_on.is_some()) {
        let message = format!("Drone {index} makes no progress towards its goal.");
        cx.finding(STUCK, &format!("drone{index}.steering"), &message);
    }
    if tightest <= 0.0 {
        cx.finding(
            CONTACT,
            "clearance",
            "A drone touches the level, another drone or the ship's hull.",
        );
    }
    if let Some(craft) = &system.state.craft {
        craft.record(cx);
        cx.channel("hits", system.state.gun.hits as f32)
            .doc("How many of the ship's shots have hit a drone.");
    }
}
