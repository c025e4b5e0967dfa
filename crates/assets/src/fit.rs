//! Guesses the up axis and the unit of a level from its triangles.

use glam::{DVec3, Vec3};
use quarterstep_mechanics::collision::{Collision, Filter, Mesh, World};

use crate::import::Model;

/// Metres in each unit that is considered, and how rare it is. A rarity of 1 counts against it
/// as much as a measure that is one spread from the usual.
const UNITS: [(f64, f64); 6] =
    [(1.0, 0.0), (0.01, 1.0), (0.1, 1.5), (0.001, 2.0), (10.0, 2.0), (100.0, 2.0)];

/// What is usual in a game's levels, in metres, and by what factor they commonly differ from it.
struct Usual {
    metres: f64,
    spread: f64,
}

const HEADROOM: Usual = Usual { metres: 4.5, spread: 1.8 };
const LENGTH: Usual = Usual { metres: 80.0, spread: 5.0 };
/// In metres. Open ground that would be taller or longer is probably in a smaller unit.
const TALLEST: f64 = 200.0;
const LONGEST: f64 = 3000.0;
/// In metres. Leaves have little headroom, and must not make a forest ten times as large.
const LONGEST_ENLARGED: f64 = 400.0;

/// How many spots on the floors are measured.
const SPOTS: usize = 1000;
/// With a smaller share of them under a ceiling, what is overhead may be only tables and rocks.
const LEAST_COVERED: f64 = 0.05;
/// The length that a level is given while it is measured, so that its unit cannot matter.
const MEASURED_LENGTH: f64 = 1000.0;
/// At that length, how far above a floor a ray starts.
const CLEARANCE: f32 = 0.05;
/// The least cosine between a floor's normal and up.
const FLAT: f32 = 0.9;

impl Usual {
    fn doubt(&self, metres: f64) -> f64 {
        let spreads = libm::log(metres / self.metres) / libm::log(self.spread);
        spreads * spreads
    }
}

fn size(model: &Model) -> DVec3 {
    model.bounds().map_or(DVec3::ZERO, |(least, greatest)| greatest - least)
}

/// Whether +Z is up, with the benefit of the doubt for +Y.
pub fn z_is_up(model: &Model) -> bool {
    const DOUBT: f64 = 0.3;
    let mut area = DVec3::ZERO;
    let mut net_area = DVec3::ZERO;
    for &[a, b, c] in &model.triangles {
        let facing = (b - a).cross(c - a);
        area += facing.abs();
        net_area += facing;
    }
    let size = size(model);

    // A level has more floor than wall, it is longer than it is high, and its ground has no underside.
    let by_floors = libm::log(area.z / area.y);
    let by_shape = libm::log(size.y / size.z);
    let open = net_area.max(DVec3::ZERO) / area.max_element();
    let by_ground = 2.0 * (open.z - open.y);
    by_floors + by_shape + by_ground > DOUBT
}

/// Metres in one unit of the file, as a power of ten.
pub fn unit(model: &Model, z_is_up: bool) -> f64 {
    let size = size(model);
    let length = size.max_element();
    if length == 0.0 || !length.is_finite() {
        return 1.0;
    }
    let headroom = Headroom::of(model, z_is_up);
    if headroom.covered < LEAST_COVERED {
        let height = if z_is_up { size.z } else { size.y };
        return unit_by_size(length, height, model.triangles.len());
    }

    // Ceilings are built for people, so they say more about the unit than a level's length does.
    let mut best = 1.0;
    let mut least_doubt = f64::INFINITY;
    for (scale, rarity) in UNITS {
        if scale > 1.0 && length * scale > LONGEST_ENLARGED {
            continue;
        }
        let doubt = rarity + HEADROOM.doubt(headroom.height * scale) + LENGTH.doubt(length * scale);
        if doubt < least_doubt {
            least_doubt = doubt;
            best = scale;
        }
    }
    best
}

/// Open ground or a prop could be of almost any size, so it keeps the first common unit that is
/// believable.
fn unit_by_size(length: f64, height: f64, triangles: usize) -> f64 {
    // A terrain too small to stand on has been through an exporter's conversion to centimetres.
    let is_terrain = triangles >= 100 && height < 0.25 * length;
    if is_terrain && length < 2.0 {
        return 100.0;
    }
    for scale in [1.0, 0.01] {
        if height * scale <= TALLEST && length * scale <= LONGEST {
            return scale;
        }
    }
    0.001
}

#[derive(Default)]
struct Headroom {
    /// The median height from a floor to what is over it, in the file's unit.
    height: f64,
    /// The share of the floor that has something over it.
    covered: f64,
}

impl Headroom {
    fn of(model: &Model, z_is_up: bool) -> Self {
        let Some((least, greatest)) = model.bounds() else { return Self::default() };
        let scale = MEASURED_LENGTH / (greatest - least).max_element();
        let up = if z_is_up { Vec3::Z } else { Vec3::Y };
        let rise = |triangle: &[Vec3; 3]| area_vector(triangle).normalize_or_zero().dot(up);

        // A ray that goes straight up cannot meet a wall, so walls are left out of the tree.
        let measured = |corners: &[DVec3; 3]| corners.map(|it| ((it - least) * scale).as_vec3());
        let mesh =
            Mesh::new(model.triangles.iter().map(measured).filter(|it| rise(it).abs() > 0.1));
        let world = World::new(&mesh);
        let floors: Vec<_> = mesh.triangles().iter().filter(|it| rise(it) > FLAT).collect();

        let spots = spread_over(&floors);
        let mut heights = Vec::new();
        for &spot in &spots {
            let start = spot + up * CLEARANCE;
            let Some(hit) = world.ray(start, up, MEASURED_LENGTH as f32, Filter::All) else {
                continue;
            };
            // To meet a face from behind is to have been inside a solid.
            if rise(&mesh.triangles()[hit.surface.triangle as usize]) < 0.0 {
                heights.push(f64::from(hit.distance + CLEARANCE) / scale);
            }
        }
        if heights.is_empty() {
            return Self::default();
        }
        heights.sort_by(f64::total_cmp);
        let covered = heights.len() as f64 / spots.len() as f64;
        Self { height: heights[heights.len() / 2], covered }
    }
}

fn area_vector([a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// The middles of triangles, picked in proportion to their widths. By area, one huge ground plane
/// would take every spot; by count, the small props would.
fn spread_over(floors: &[&[Vec3; 3]]) -> Vec<Vec3> {
    let width = |triangle: &[Vec3; 3]| f64::from(area_vector(triangle).length().sqrt());
    let step = floors.iter().map(|triangle| width(triangle)).sum::<f64>() / SPOTS as f64;
    let mut spots = Vec::new();
    let mut owed = 0.0;
    for &triangle @ [a, b, c] in floors {
        owed += width(triangle);
        while owed >= step && spots.len() < SPOTS {
            owed -= step;
            spots.push((a + b + c) / 3.0);
        }
    }
    spots
}
