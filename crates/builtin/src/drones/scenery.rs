//! The drones themselves, and what belongs to no step.

use glam::{Vec3, vec3};
use quarterstep_mechanics::drones::Drone;
use quarterstep_mechanics::math::{across, facing};

use super::channels::drone_name;
use super::layers::{DETOUR, GOAL};
use super::nodes::ACTIONS;
use super::{Drones, Params, tree_view};
use crate::ship;
use quarterstep_sdk::Layer;
use quarterstep_sdk::Tick;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Actor, Explanation, Shape, Subject, Tone};

/// In a larger crowd, only the drone in focus is drawn with all its parts.
const MOST_IN_DETAIL: usize = 150;

pub(super) fn draw(system: &Drones, params: &Params, tick: &Tick, out: &mut Explanation) {
    let (state, layout, radius) = (&system.state, &system.layout, params.drones.body.radius);
    out.focus = out.focus.min(state.drones.len() - 1);
    for (index, drone) in state.drones.iter().enumerate() {
        let in_detail = state.drones.len() <= MOST_IN_DETAIL || index == out.focus;
        body(drone, radius, ACTIONS[layout.action(drone)], in_detail, out);
        out.actors.push(Actor::new(drone_name(index), drone.position, radius));
    }
    let (drone, route) = (&state.drones[out.focus], &layout.routes[out.focus]);
    for (index, &point) in route.iter().enumerate() {
        out.draw(GOAL, Tone::Blue, Faint, Shape::Line(point, route[(index + 1) % route.len()]));
        out.draw(GOAL, Tone::Blue, Normal, Shape::Point(point));
    }
    for pair in drone.detour.windows(2) {
        out.draw(DETOUR, Tone::Pink, Strong, Shape::Line(pair[0], pair[1]));
    }
    out.diagrams.push(tree_view::diagram(layout, drone, &drone_name(out.focus)));
    out.subject =
        Subject::new(drone.position, facing(Vec3::Y, drone.facing), 2.5 * radius, drone.position);

    let Some(craft) = &state.craft else { return };
    ship::draw(craft, &params.ship, &layout.waypoints, &tick.world, out);
    for shot in &state.gun.shots {
        let tracer = Shape::Plume(shot.position, shot.velocity * -0.06, shot.radius);
        out.draw(ship::SHOTS.name, Tone::Blue, Normal, tracer);
    }
    out.shot = Some(ship::chase_camera(&craft.ship, &params.ship));
}

/// A ball with an eye and two pods, in the colour of what it is doing.
fn body(drone: &Drone, radius: f32, action: &str, in_detail: bool, out: &mut Explanation) {
    let tone = match action {
        "chase" => Tone::Orange,
        "shoot" => Tone::Red,
        "flee" => Tone::Yellow,
        "find_way" => Tone::Pink,
        _ => Tone::Blue,
    };
    let rotation = facing(across(Vec3::Y, drone.facing), drone.facing);
    let at = |x: f32, z: f32| drone.position + rotation * vec3(x, 0.0, z) * radius;
    let mut part = |tone, shape| out.draw(Layer::FIGURE.name, tone, Normal, shape);
    if !in_detail {
        return part(tone, Shape::Block(drone.position, rotation, vec3(0.65, 0.35, 0.65) * radius));
    }
    part(tone, Shape::Limb(drone.position, drone.position, 0.7 * radius));
    part(Tone::White, Shape::Block(at(0.0, 0.15), rotation, vec3(0.88, 0.14, 0.32) * radius));
    part(Tone::Dark, Shape::Block(at(0.0, -0.55), rotation, vec3(0.36, 0.24, 0.3) * radius));
}
