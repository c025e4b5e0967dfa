//! The guess of a level's unit and up axis.

use glam::{DVec3, dvec3};
use quarterstep_assets::fit;
use quarterstep_assets::import::{self, Model};

use crate::corpus;

/// The unit that is guessed once the level is in `unit`, with either axis up.
#[track_caller]
fn guess(in_metres: &[[DVec3; 3]], unit: f64) -> f64 {
    let guesses = [false, true].map(|z_is_up| {
        let convert = |it: DVec3| if z_is_up { dvec3(it.x, -it.z, it.y) } else { it } / unit;
        let mut model = Model::default();
        model.triangles = in_metres.iter().map(|corners| corners.map(convert)).collect();
        assert_eq!(fit::z_is_up(&model), z_is_up, "in units of {unit}");
        fit::unit(&model, z_is_up)
    });
    assert_eq!(guesses[0], guesses[1]);
    guesses[0]
}

/// A flat square that faces up, or down if `side` is negative.
fn square(corner: DVec3, side: f64) -> [[DVec3; 3]; 2] {
    let x = DVec3::X * side.abs();
    let z = DVec3::Z * side.abs();
    let up = [[corner, corner + z, corner + x], [corner + x, corner + z, corner + x + z]];
    if side > 0.0 { up } else { up.map(|[a, b, c]| [a, c, b]) }
}

const UNITS: [f64; 6] = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0];

#[test]
fn headroom_tells_the_unit_of_a_hut_and_of_a_hall() {
    for (side, height) in [(6.0, 2.4), (26.0, 3.0), (200.0, 8.0)] {
        let room = [square(DVec3::ZERO, side), square(DVec3::Y * height, -side)].concat();
        for unit in UNITS {
            assert_eq!(guess(&room, unit), unit, "{side} by {height}");
        }
    }
}

#[test]
fn a_town_on_a_wide_plain_is_judged_by_its_houses() {
    let mut town = square(dvec3(-1000.0, -0.1, -1000.0), 2000.0).to_vec();
    for house in 0..40 {
        let corner = DVec3::X * 20.0 * f64::from(house);
        town.extend(square(corner, 10.0));
        town.extend(square(corner + DVec3::Y * 3.0, -10.0));
    }
    for unit in [0.01, 0.1, 1.0] {
        assert_eq!(guess(&town, unit), unit);
    }
}

#[test]
fn open_ground_and_tiles_stay_in_metres_while_that_is_believable() {
    for side in [1.0, 15.0, 2500.0] {
        assert_eq!(guess(&square(DVec3::ZERO, side), 1.0), 1.0, "{side}");
    }
    assert_eq!(guess(&square(DVec3::ZERO, 100.0), 0.01), 0.01);
    assert_eq!(guess(&square(DVec3::ZERO, 500.0), 0.001), 0.001);
}

#[test]
#[ignore = "needs the corpus of real levels"]
fn real_levels_are_recognised_in_other_units() {
    let load = |name: &str| import::load(&corpus().join("levels").join(name)).unwrap().triangles;
    for name in ["avian_character_controller_demo.glb", "dungeon.obj", "nav_test.obj", "zdm2.glb"] {
        let level = load(name);
        for unit in UNITS {
            assert_eq!(guess(&level, unit), unit, "{name}");
        }
    }
    // With nothing overhead, ground that is 10 m or 990 m across is as believable as at 99 m.
    let terrain = load("undulating.obj");
    let guesses = [0.01, 0.1, 1.0, 10.0, 100.0].map(|unit| guess(&terrain, unit));
    assert_eq!(guesses, [0.01, 1.0, 1.0, 1.0, 100.0]);
}
