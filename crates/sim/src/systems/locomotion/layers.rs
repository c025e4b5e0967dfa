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
pub(super) const LOOK: &str = "look";
pub(super) const SWEEP: &str = "sweep";
pub(super) const REFERENCE: &str = "reference";
pub(super) const MISSED: &str = "missed_contacts";
pub(super) const LANDING: &str = "landing";
pub(super) const PLUMES: &str = "plumes";
pub(super) const LEVERS: &str = "levers";
pub(super) const FORCE: &str = "force";
pub(super) const TORQUE: &str = "torque";
pub(super) const RESIDUAL: &str = "residual";
pub(super) const GAIT: &str = "gait";
pub(super) const TORCH: &str = "torch";
pub(super) const CAMERA: &str = "camera";
pub(super) const MODE_GRAPH: &str = "mode_graph";

const fn layer(name: &'static str, title: &'static str, tone: Tone, doc: &'static str) -> Layer {
    Layer { name, title, doc, tone, shown: true }
}

const fn hidden(name: &'static str, title: &'static str, tone: Tone, doc: &'static str) -> Layer {
    Layer { shown: false, ..layer(name, title, tone, doc) }
}

pub(super) const ALL: &[Layer] = &[
    layer(
        FIGURE,
        "Figure",
        Tone::White,
        "The character. The visor is its front. It plays no part in collision.",
    ),
    hidden(CAPSULE, "Capsule", Tone::Blue, "The collision shape at the end of the tick."),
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
    layer(
        LOOK,
        "Look and pivot",
        Tone::White,
        "Where the player looks, when the body faces elsewhere, and the pivot while it moves.",
    ),
    hidden(
        SWEEP,
        "Sweep's spheres",
        Tone::Yellow,
        "The spheres that stand in for the capsule in a turn, and the straight casts that they make.",
    ),
    hidden(
        REFERENCE,
        "True capsule",
        Tone::Blue,
        "A few of the closely spaced poses with which the sweep's answer is checked.",
    ),
    layer(
        MISSED,
        "Missed contact",
        Tone::Red,
        "Where the true capsule turned into a surface that no sphere met.",
    ),
    layer(
        LANDING,
        "Landing pose",
        Tone::Orange,
        "Where the present course would land. The arrow is the heading there.",
    ),
    layer(
        PLUMES,
        "Plumes",
        Tone::Blue,
        "The nozzles that fire. A longer plume is a higher throttle.",
    ),
    hidden(
        LEVERS,
        "Lever arms",
        Tone::Yellow,
        "From the centre of mass to each nozzle that fires, and stubs for the rest.",
    ),
    hidden(FORCE, "Wanted force", Tone::Orange, "Mass times acceleration."),
    hidden(
        TORQUE,
        "Wanted torque",
        Tone::Pink,
        "Inertia times angular acceleration, drawn along its axis.",
    ),
    hidden(
        RESIDUAL,
        "Residual",
        Tone::Red,
        "What the motion needs and the firing nozzles do not give.",
    ),
    layer(GAIT, "Gait", Tone::Orange, "The stick (white), and what the animation makes of it."),
    layer(TORCH, "Torch", Tone::Blue, "The flame, and where it burns."),
    hidden(
        CAMERA,
        "Camera rig",
        Tone::Yellow,
        "The game's follow camera. The triangle is the top of its picture.",
    ),
    layer(
        MODE_GRAPH,
        "Mode graph",
        Tone::Grey,
        "The modes and the ways between them, with the last change that was taken or refused.",
    ),
    Layer::TRAIL,
];
