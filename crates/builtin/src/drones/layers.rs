use crate::ship;
use crate::unshown;
use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::Tone;

pub(super) const OPEN: &str = "interest";
pub(super) const MASKED: &str = "danger";
pub(super) const HEADING: &str = "heading";
pub(super) const GOAL: &str = "goal";
pub(super) const DETOUR: &str = "detour";
pub(super) const MAPS: &str = "maps";
pub(super) const TREE: &str = "tree";

pub(super) const ALL: &[Layer] = &[
    Layer::shown(
        Layer::FIGURE.name,
        "Drones, ship",
        Tone::White,
        "Click a drone to explain it. Blue patrols, orange chases, red shoots and pink finds its way.",
    ),
    Layer::shown(
        OPEN,
        "Open directions",
        Tone::Green,
        "Each is as long as its score. Click one for why it lost.",
    ),
    Layer::shown(
        MASKED,
        "Masked directions",
        Tone::Red,
        "Each is as long as its danger. Click one for what wrote it.",
    ),
    Layer::shown(HEADING, "Heading", Tone::Yellow, "What steering chose."),
    Layer::shown(GOAL, "Goal, route", Tone::Blue, "Where the tree sends the drone."),
    Layer::shown(DETOUR, "Way out", Tone::Pink, "What `find_way` found."),
    Layer::shown(
        MAPS,
        "Maps, unwrapped",
        Tone::Scale(1.0),
        "The sphere of directions, with the goal's bearing in the middle. Its tabs are the stages.",
    ),
    Layer::shown(TREE, "Behaviour tree", Tone::Orange, "How each node came out on this tick."),
    ship::SHELL,
    unshown(ship::PROBES),
    ship::CLIPPING,
    unshown(ship::PART_A),
    unshown(ship::PART_B),
    ship::SHOTS,
    unshown(ship::ROUTE),
    Layer::TRAIL,
];
