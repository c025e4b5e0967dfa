use crate::rigged;
use crate::unshown;
use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::Tone;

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
pub(super) const FOOT_RAYS: &str = "foot_rays";
pub(super) const UNCORRECTED: &str = "uncorrected";
pub(super) const DEBRIS: &str = "debris";
pub(super) const HAIR_GUIDE: &str = "hair_guide";
pub(super) const HAIR_BODY: &str = "hair_body";
pub(super) const CAMERA: &str = "camera";
pub(super) const MODE_GRAPH: &str = "mode_graph";

pub(super) const ALL: &[Layer] = &[
    Layer::FIGURE,
    Layer::hidden(CAPSULE, "Capsule", Tone::Blue, "The collision shape at the end of the tick."),
    Layer::shown(
        PROBE,
        "Boots' reach",
        Tone::Grey,
        "The sphere within which surfaces have a say in up.",
    ),
    Layer::shown(
        VOTES,
        "Normals by weight",
        Tone::Scale(1.0),
        "Each cast or patch of surface that counts, with its normal, from the lightest to the heaviest of this tick.",
    ),
    Layer::shown(
        REJECTED,
        "Rejected",
        Tone::Red,
        "Hits and triangles that do not count. Point at one to see why.",
    ),
    Layer::shown(
        MISSES,
        "Missed or filtered",
        Tone::Grey,
        "Casts that met nothing, and stubs for those that were never made.",
    ),
    Layer::shown(
        SUM,
        "Sum: the new up",
        Tone::Orange,
        "The weighted normals laid tip to tail, and the arrow that they add up to.",
    ),
    Layer::shown(
        MOVE,
        "Move",
        Tone::Green,
        "The wanted move (grey) and what the walls allow (green), as half a second of travel.",
    ),
    Layer::shown(FLOOR, "Floor contact", Tone::Blue, "Where the floor sweep landed."),
    Layer::shown(WALLS, "Walls", Tone::Pink, "The planes that the slide may not move into."),
    Layer::shown(
        LEDGE,
        "Ledge guard",
        Tone::Yellow,
        "The floor that could be stood on, and the wall that the guard derives from its edge.",
    ),
    Layer::shown(
        LOOK,
        "Look and pivot",
        Tone::White,
        "Where the player looks, when the body faces elsewhere, and the pivot while it moves.",
    ),
    Layer::hidden(
        SWEEP,
        "Sweep's spheres",
        Tone::Yellow,
        "The spheres that stand in for the capsule in a turn, and the straight casts that they make.",
    ),
    Layer::hidden(
        REFERENCE,
        "True capsule",
        Tone::Blue,
        "A few of the closely spaced poses with which the sweep's answer is checked.",
    ),
    Layer::shown(
        MISSED,
        "Missed contact",
        Tone::Red,
        "Where the true capsule entered a surface that no sphere met.",
    ),
    Layer::shown(
        LANDING,
        "Landing pose",
        Tone::Orange,
        "Where the present course would land. The arrow is the heading there.",
    ),
    Layer::shown(
        PLUMES,
        "Plumes",
        Tone::Blue,
        "The nozzles that fire. A longer plume is a higher throttle.",
    ),
    Layer::hidden(
        LEVERS,
        "Lever arms",
        Tone::Yellow,
        "From the centre of mass to each nozzle that fires, and stubs for the rest.",
    ),
    Layer::hidden(FORCE, "Wanted force", Tone::Orange, "Mass times acceleration."),
    Layer::hidden(
        TORQUE,
        "Wanted torque",
        Tone::Pink,
        "Inertia times angular acceleration, drawn along its axis.",
    ),
    Layer::hidden(
        RESIDUAL,
        "Residual",
        Tone::Red,
        "What the motion needs and the firing nozzles do not give.",
    ),
    Layer::shown(
        GAIT,
        "Gait",
        Tone::Orange,
        "The stick (white), and what the animation makes of it.",
    ),
    Layer::shown(TORCH, "Torch", Tone::Blue, "The tool, its flame, and where that burns."),
    Layer::hidden(
        FOOT_RAYS,
        "Foot rays",
        Tone::Yellow,
        "Where each heel and toe looks for the ground.",
    ),
    Layer::hidden(UNCORRECTED, "Legs without IK", Tone::Pink, "The legs as the clips have them."),
    unshown(rigged::CHAINS),
    unshown(rigged::LIMITS),
    unshown(rigged::CONVERGENCE),
    unshown(rigged::MASK),
    unshown(rigged::BLEND),
    unshown(rigged::WEIGHTS),
    Layer::shown(
        DEBRIS,
        "Debris",
        Tone::Yellow,
        "Yellow while a hand goes out to it, and orange while it is pushed.",
    ),
    Layer::shown(
        HAIR_GUIDE,
        "Hair's guide, leash",
        Tone::Green,
        "Where the strand belongs, and how far its tip may stray.",
    ),
    Layer::shown(
        HAIR_BODY,
        "Hair's colliders",
        Tone::Blue,
        "The capsules that it stays outside, and their pushes on it.",
    ),
    Layer::hidden(
        CAMERA,
        "Camera rig",
        Tone::Yellow,
        "The game's follow camera. The triangle is the top of its picture.",
    ),
    Layer::shown(
        MODE_GRAPH,
        "Mode graph",
        Tone::Grey,
        "The modes and the ways between them, with the last change that was taken or refused.",
    ),
    Layer::TRAIL,
];
