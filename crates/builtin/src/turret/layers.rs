use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::Tone;

pub(super) const AIM: &str = "aim";
pub(super) const YAW: &str = "yaw";
pub(super) const PITCH: &str = "pitch";
pub(super) const LOOK_AT: &str = "look_at";
pub(super) const UNREACHABLE: &str = "unreachable";
pub(super) const LIMITS: &str = "limits";

pub(super) const ALL: &[Layer] = &[
    Layer::shown(Layer::FIGURE.name, "Turret", Tone::White, "The base, the head and the barrel."),
    Layer::shown(AIM, "Line of fire", Tone::Green, "Green when it hits the target."),
    Layer::shown(
        YAW,
        "Yaw: from above",
        Tone::Blue,
        "The barrel's line always touches a circle of radius `side` round the yaw axis.",
    ),
    Layer::shown(
        PITCH,
        "Pitch: from the side",
        Tone::Yellow,
        "It also touches a circle of radius `rise` round the pitch axis.",
    ),
    Layer::shown(
        LOOK_AT,
        "Plain look-at",
        Tone::Pink,
        "Where the barrel would fire if its pivots just looked at the target.",
    ),
    Layer::shown(
        UNREACHABLE,
        "Unreachable",
        Tone::Red,
        "No line of fire enters the column, and the muzzle is beyond anything in the ball.",
    ),
    Layer::hidden(LIMITS, "Limits", Tone::Orange, "The lines of fire at the motors' limits."),
    Layer::TRAIL,
];
