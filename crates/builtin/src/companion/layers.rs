use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::Tone;

pub(super) const COMPANION: &str = "companion";
pub(super) const ROUTE: &str = "route";
pub(super) const NODES: &str = "nodes";
pub(super) const TRIGGERS: &str = "triggers";
pub(super) const EVENTS: &str = "events";
pub(super) const CHECKPOINTS: &str = "checkpoints";
pub(super) const STATUS: &str = "status";

pub(super) const ALL: &[Layer] = &[
    Layer::FIGURE,
    Layer::shown(
        COMPANION,
        "Companion",
        Tone::Yellow,
        "Its lamp and its wings are picked by its state record.",
    ),
    Layer::shown(
        ROUTE,
        "Route to the goal",
        Tone::Yellow,
        "Bright from the companion to its goal, and orange for the part that it is behind on.",
    ),
    Layer::shown(NODES, "Node numbers", Tone::Grey, "Each node, as spline and number."),
    Layer::shown(
        TRIGGERS,
        "Player triggers",
        Tone::Blue,
        "Each sets the goal once, and then fades.",
    ),
    Layer::shown(
        EVENTS,
        "Event triggers",
        Tone::Pink,
        "Each queues an event when the companion flies through it. Red ones were dropped.",
    ),
    Layer::shown(
        CHECKPOINTS,
        "Checkpoints",
        Tone::Green,
        "Where the player respawns, and where the companion then perches.",
    ),
    Layer::shown(
        STATUS,
        "Status",
        Tone::Grey,
        "The goal, the lag, the queue and the last event that was dropped.",
    ),
    Layer::TRAIL,
];
