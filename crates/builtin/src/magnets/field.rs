//! The force field on a slice: arrows over a heat map, sampled from the magnets' own function.

use glam::{DVec3, Vec2, Vec3};
use quarterstep_mechanics::magnets::{Params, Polarity, Probe, State};

use super::Layout;
use super::layers::FIELD;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Trace};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

/// Cells along the slice's longer side.
const CELLS: f32 = 54.0;
/// One cell in this many, each way, has an arrow.
const ARROW_SPACING: u16 = 3;

pub(super) fn draw(layout: &Layout, state: &State, params: &Params, out: &mut Explanation) {
    let slice = &layout.slice;
    let (center, normal) =
        (DVec3::from(slice.center).as_vec3(), DVec3::from(slice.normal).normalize().as_vec3());
    let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
    let (size, up) = (Vec2::from(slice.size), normal.cross(right));
    let cells = (size / size.max_element() * CELLS).round().max(Vec2::ONE);
    let at = |cell: Vec2| {
        center + right * (cell.x / cells.x - 0.5) * size.x + up * (cell.y / cells.y - 0.5) * size.y
    };
    let polarity = match state.polarity {
        Polarity::Neutral if slice.repel => Polarity::Repel,
        Polarity::Neutral => Polarity::Attract,
        Polarity::Attract | Polarity::Repel => state.polarity,
    };

    let force_at = |position: Vec3| {
        let probe = Probe { position, polarity, ..Probe::default() };
        let in_range =
            layout.magnets.iter().filter(|magnet| magnet.distance(position) < magnet.range);
        in_range
            .map(|magnet| magnet.influence(params, probe).total())
            .sum::<Vec3>()
            .clamp_length_max(params.force.max)
    };
    let grid = (0..cells.x as u16).flat_map(|x| (0..cells.y as u16).map(move |y| (x, y)));
    let samples: Vec<_> =
        grid.map(|(x, y)| (x, y, force_at(at(Vec2::new(x.into(), y.into()) + 0.5)))).collect();
    let strongest = samples.iter().map(|(.., force)| force.length()).fold(0.0, f32::max);

    let square = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    for &(x, y, force) in samples.iter().filter(|(.., force)| *force != Vec3::ZERO) {
        let (cell, share) = (Vec2::new(x.into(), y.into()), force.length() / strongest);
        out.draw(
            FIELD,
            Tone::Scale(share),
            Normal,
            Shape::Tile(square.map(|corner| at(cell + corner))),
        );
        if x % ARROW_SPACING == 1 && y % ARROW_SPACING == 1 {
            let vector = force.normalize() * (0.9 + 1.7 * share) * size.x / cells.x;
            out.draw(
                FIELD,
                Tone::White,
                Faint,
                Shape::Arrow(at(cell + 0.5) - 0.5 * vector, vector),
            );
        }
    }
    for side in 0..4 {
        out.draw(
            FIELD,
            Tone::Grey,
            Trace,
            Shape::Line(at(square[side] * cells), at(square[(side + 1) % 4] * cells)),
        );
    }
    let caption = format!("{polarity:?} field: yellow is {strongest:.0} m/s²").to_lowercase();
    out.draw(FIELD, Tone::Grey, Normal, Shape::Label(at(Vec2::ZERO), caption));
}
