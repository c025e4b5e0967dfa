//! Explanations that the systems with a skeleton share.

pub(super) mod blend_view;
pub(super) mod clips;
pub(super) mod convergence;
pub(super) mod ik_steps;
pub(super) mod legs;
mod limits;
pub(super) mod mixer_steps;
pub(super) mod size;

use glam::Vec3;
use quarterstep_mechanics::math::turn_by;

use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::{Shape, Tone};

pub(super) const CHAINS: Layer = Layer::shown(
    "chains",
    "IK chains",
    Tone::Green,
    "The joints that turn, and the target: green if it is reached, and red if not.",
);
pub(super) const LIMITS: Layer = Layer::shown(
    "limits",
    "Joint limits",
    Tone::Blue,
    "A fan for a hinge, and a cone for a socket. It turns orange while the joint is against it.",
);
pub(super) const CONVERGENCE: Layer = Layer::shown(
    "convergence",
    "Convergence",
    Tone::Grey,
    "Each chain's residual after each turn of this tick. Click a point to go to that step.",
);
pub(super) const BLEND: Layer = Layer::shown(
    "blend_space",
    "Blend space",
    Tone::Yellow,
    "The clips of the newest motion, sized by weight, and the control vector among them.",
);
pub(super) const WEIGHTS: Layer =
    Layer::shown("weights", "Weights", Tone::Green, "The queue and the slots, from the top down.");
pub(super) const MASK: Layer =
    Layer::shown("mask", "Overlay's mask", Tone::Pink, "The bones that an overlay moves.");

/// Tells chains and motions apart.
pub(super) const TONES: [Tone; 5] =
    [Tone::Green, Tone::Yellow, Tone::Blue, Tone::Pink, Tone::Orange];

/// The fan that `radius` sweeps round `center`, in a turn given as axis times radians.
fn sector(center: Vec3, radius: Vec3, turn: Vec3) -> Shape {
    let sides = (turn.length() * 8.0).ceil().clamp(1.0, 64.0) as u8;
    let rim =
        (0..=sides).map(|it| center + turn_by(turn * f32::from(it) / f32::from(sides)) * radius);
    Shape::Polygon([center].into_iter().chain(rim).collect())
}

/// A length in the unit that suits it.
pub(super) fn length(metres: f32) -> String {
    match metres * 1e3 {
        ..10.0 => format!("{:.2} mm", metres * 1e3),
        ..1000.0 => format!("{:.0} mm", metres * 1e3),
        _ => format!("{metres:.2} m"),
    }
}
