//! Quarterstep's eleven systems. They use the SDK's public API and nothing else, so whatever they
//! can do, your own system can.
// A wildcard that hides a known variant would drop a new kind of event from the explanation unseen.
#![warn(clippy::wildcard_enum_match_arm)]

mod animation;
mod carry;
mod companion;
mod counted;
mod drones;
mod flight;
mod ik;
mod locomotion;
mod magnets;
mod player;
mod puzzle_box;
mod rigged;
mod root_transition;
mod ship;
mod suit_lights;
mod turret;

use glam::{DVec3, Vec3};
use quarterstep_mechanics::collision::{Capsule, Collision, Filter, World};
use quarterstep_sdk::explain::Shape;
use quarterstep_sdk::{Layer, System};

/// Is handed each system's type in turn.
pub trait Visitor {
    /// Takes one system.
    fn visit<S: System>(&mut self);
}

/// Hands over the eleven systems, in the order that the window lists them.
pub fn visit_systems(visitor: &mut impl Visitor) {
    visitor.visit::<locomotion::Locomotion>();
    visitor.visit::<magnets::Magnets>();
    visitor.visit::<companion::Companion>();
    visitor.visit::<flight::Flight>();
    visitor.visit::<drones::Drones>();
    visitor.visit::<turret::Turret>();
    visitor.visit::<ik::Ik>();
    visitor.visit::<animation::Animation>();
    visitor.visit::<root_transition::RootTransition>();
    visitor.visit::<puzzle_box::PuzzleBox>();
    visitor.visit::<suit_lights::SuitLights>();
}

/// The same layer, as a side show.
const fn unshown(mut layer: Layer) -> Layer {
    layer.shown = false;
    layer
}

/// Where a state stands among those of its channel.
fn index_of<T: PartialEq>(all: &[T], one: &T) -> usize {
    all.iter().position(|candidate| candidate == one).unwrap_or(0)
}

/// A point of the setup, relative to the level's origin.
fn local(point: [f64; 3], origin: DVec3) -> Vec3 {
    (DVec3::from(point) - origin).as_vec3()
}

/// How deep a capsule is in the level.
fn penetration(capsule: Capsule, world: &World) -> f32 {
    world.distinct_contacts(capsule, 0.0, Filter::All).first().map_or(0.0, |contact| -contact.gap)
}

/// "1 probe", "2 probes".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Lines round the ellipse with these two half-axes.
fn circle(center: Vec3, x: Vec3, y: Vec3) -> impl Iterator<Item = Shape> {
    const SIDES: u8 = 36;
    let at = move |side: u8| {
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * f32::from(side) / f32::from(SIDES));
        center + x * cos + y * sin
    };
    (0..SIDES).map(move |side| Shape::Line(at(side), at(side + 1)))
}
