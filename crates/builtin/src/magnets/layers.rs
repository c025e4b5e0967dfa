use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::Tone;

pub(super) const MAGNETS: &str = "magnets";
pub(super) const RANGES: &str = "ranges";
pub(super) const ZONES: &str = "zones";
pub(super) const NORMALS: &str = "normals";
pub(super) const FACES: &str = "faces";
pub(super) const FORCES: &str = "forces";
pub(super) const DIRECT: &str = "direct";
pub(super) const TOTAL: &str = "total";
pub(super) const FIELD: &str = "field";

pub(super) const ALL: &[Layer] = &[
    Layer::FIGURE,
    Layer::shown(
        MAGNETS,
        "Magnets",
        Tone::Blue,
        "One that is acting is blue as it attracts, and red as it repels.",
    ),
    Layer::shown(RANGES, "Ranges", Tone::Grey, "How far each magnet is felt."),
    Layer::shown(
        ZONES,
        "Dead zone, volume",
        Tone::Pink,
        "A swing magnet's dead zone, and a diagonal magnet's trigger volume.",
    ),
    Layer::shown(
        NORMALS,
        "Face normals",
        Tone::Grey,
        "The six normals of each magnet that is in range.",
    ),
    Layer::shown(
        FACES,
        "Each face's share",
        Tone::Yellow,
        "What each normal adds to the sum, at its true length.",
    ),
    Layer::shown(
        FORCES,
        "Magnet force",
        Tone::Blue,
        "The force along the summed direction, with the magnet's priority weight.",
    ),
    Layer::shown(
        DIRECT,
        "Direct forces",
        Tone::Green,
        "Forces that a kind of magnet applies without the sum.",
    ),
    Layer::shown(
        TOTAL,
        "Total",
        Tone::Orange,
        "All the magnets together, after weights and the cap. Gravity is not in it.",
    ),
    Layer::hidden(
        FIELD,
        "Field strength",
        Tone::Scale(1.0),
        "The force on a still player at each point of the slice, without priority. Move the slice under Scene.",
    ),
    Layer::TRAIL,
];
