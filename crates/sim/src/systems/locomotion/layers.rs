use crate::Layer;
use crate::explain::Tone;

pub(super) const FIGURE: &str = "figure";
pub(super) const CAPSULE: &str = "capsule";
pub(super) const PROBE: &str = "probe";
pub(super) const VOTES: &str = "normals";
pub(super) const REJECTED: &str = "rejected";
pub(super) const MISSES: &str = "misses";
pub(super) const SUM: &str = "sum";
pub(super) const MOVE: &str = "move";
pub(super) const FLOOR: &str = "floor";
pub(super) const WALLS: &str = "walls";
pub(super) const LEDGE: &str = "ledge";

const fn layer(name: &'static str, title: &'static str, tone: Tone, doc: &'static str) -> Layer {
    Layer { name, title, doc, tone, shown: true }
}

pub(super) const ALL: &[Layer] = &[
    layer(
        FIGURE,
        "Figure",
        Tone::White,
        "The character. The visor is its front. It plays no part in collision.",
    ),
    Layer {
        shown: false,
        ..layer(CAPSULE, "Capsule", Tone::Blue, "The collision shape at the end of the tick.")
    },
    layer(PROBE, "Boots' reach", Tone::Grey, "The sphere within which surfaces have a say in up."),
    layer(
        VOTES,
        "Normals by weight",
        Tone::Scale(1.0),
        "Each cast or patch of surface that counts, with its normal, from the lightest to the heaviest of this tick.",
    ),
    layer(
        REJECTED,
        "Rejected",
        Tone::Red,
        "Hits and triangles that do not count. Point at one to see why.",
    ),
    layer(
        MISSES,
        "Missed or filtered",
        Tone::Grey,
        "Casts that met nothing, and stubs for those that were never made.",
    ),
    layer(
        SUM,
        "Sum: the new up",
        Tone::Orange,
        "The weighted normals laid tip to tail, and the arrow that they add up to.",
    ),
    layer(
        MOVE,
        "Move",
        Tone::Green,
        "The wanted move (grey) and what the walls allow (green), as half a second of travel.",
    ),
    layer(FLOOR, "Floor contact", Tone::Blue, "Where the floor sweep landed."),
    layer(WALLS, "Walls", Tone::Pink, "The planes that the slide may not move into."),
    layer(
        LEDGE,
        "Ledge guard",
        Tone::Yellow,
        "The floor that could be stood on, and the wall that the guard derives from its edge.",
    ),
];
