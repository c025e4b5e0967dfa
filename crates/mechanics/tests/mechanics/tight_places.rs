//! Pits, notches and slots neither hold a character nor shake it.

use glam::{Vec2, Vec3, vec2, vec3};
use quarterstep_mechanics::locomotion::Mode;
use rand::Rng;

use crate::rig::{Rig, for_seeds, log_range};
use crate::shapes::*;

/// Of any two sticks that are within `slack` degrees of opposite, one must move the walker.
#[track_caller]
fn assert_not_held(rig: &mut Rig, slack: f32) {
    let start = rig.state.clone();
    for degrees in (0..360_u16).step_by(5) {
        let mut furthest = 0.0_f32;
        for turn in [0.0, 180.0 - slack] {
            let (sin, cos) = libm::sincosf((f32::from(degrees) + turn).to_radians());
            rig.state = start.clone();
            for _ in 0..(0.4 / rig.dt) as usize {
                if furthest > 0.01 {
                    break;
                }
                rig.step(vec2(sin, cos));
                furthest = furthest.max(rig.state.feet.distance(start.feet));
            }
        }
        assert!(furthest > 0.01, "{furthest} m at {degrees} degrees, from {}", start.feet);
    }
}

/// A wall at z = -`distance`, whose foot slopes out at 52 degrees to a low plinth.
fn skirted_wall(distance: f32) -> Soup {
    let profile = [(0.0, 0.19), (0.11, 0.19), (0.355, 0.0), (4.0, 0.0)];
    let corner = |x: f32, (y, out): (f32, f32)| vec3(x, y, out - distance);
    let strip = |pair: &[(f32, f32)]| {
        quad(
            corner(-4.0, pair[0]),
            corner(4.0, pair[0]),
            corner(4.0, pair[1]),
            corner(-4.0, pair[1]),
        )
    };
    profile.windows(2).flat_map(strip).collect()
}

#[test]
fn a_walker_leaves_an_alcove_where_it_stands_between_two_sloping_skirts() {
    for_seeds(12, |rng, dt| {
        // The third wall closes the crease of the skirts, and leaves a narrow way out along one.
        let side = skirted_wall(0.42);
        let end = turned(&side, about(Vec3::Y, rng.random_range(85.0..95.0)));
        let third = block([-4.0, 0.0, rng.random_range(0.42..0.48)], [4.0, 4.0, 2.0]);
        let third = turned(&third, about(Vec3::Y, -rng.random_range(12.0..25.0_f32)));
        let mut rig = Rig::new([floor(9.0), side, end, third].concat(), Vec3::Y * 0.2, Mode::Walk);
        rig.dt = dt;
        rig.run_for(Vec2::ZERO, 0.5);
        assert!(rig.state.floor.is_some(), "{:?}", rig.state);
        assert_not_held(&mut rig, 0.0);
    });
}

#[test]
fn a_walker_that_has_climbed_into_a_skirted_corner_leaves_it_along_either_wall() {
    for_seeds(12, |rng, dt| {
        let side = skirted_wall(1.0);
        let end = turned(&side, about(Vec3::Y, rng.random_range(85.0..95.0)));
        let mut rig = Rig::new([floor(9.0), side, end].concat(), Vec3::ZERO, Mode::Walk);
        rig.dt = dt;
        rig.run_for(vec2(-0.7, 0.7), 1.0);
        assert!(rig.state.feet.y > 0.05, "{}", rig.state.feet);
        assert_not_held(&mut rig, 25.0);
    });
}

#[test]
fn a_walker_on_a_narrow_ledge_is_not_held_between_two_low_posts() {
    for_seeds(12, |rng, dt| {
        // Going round a post would take the feet over the drop, so the foot must roll over it.
        let height = rng.random_range(0.18..0.22);
        let half_gap = rng.random_range(0.18..0.22);
        let ledge = block([0.1, -3.0, -9.0], [3.0, 0.0, 9.0]);
        let behind = block([0.3, 0.0, half_gap], [0.35, height, 9.0]);
        let ahead = block([0.3, 0.0, -9.0], [0.35, height, -half_gap]);
        let mut rig = Rig::new([ledge, behind, ahead].concat(), vec3(0.005, 0.1, 0.0), Mode::Walk);
        rig.dt = dt;
        rig.run_for(Vec2::ZERO, 0.5);
        assert!(rig.state.floor.is_some(), "{:?}", rig.state);
        assert_not_held(&mut rig, 0.0);
    });
}

#[test]
fn a_head_that_is_drawn_slowly_out_of_a_wide_corner_does_not_rattle_in_it() {
    for_seeds(24, |rng, dt| {
        let spread = rng.random_range(0.15..0.4);
        let face = |x: f32| plane(vec3(0.0, 1.5, -0.6), vec3(x, -0.3, 1.0));
        let mut rig =
            Rig::new([floor(9.0), face(spread), face(-spread)].concat(), Vec3::ZERO, Mode::Walk);
        rig.dt = dt;
        let stick = vec2(rng.random_range(-0.1..0.1), 1.0);
        rig.run_for(stick, 0.5);

        // This stands in for the last of a turn of up.
        let retreat = log_range(rng, 3e-4, 1e-3);
        let mut sideways = Vec::new();
        for _ in 0..60 {
            let before = rig.state.feet.x;
            rig.state.feet.z += retreat;
            rig.step(stick);
            sideways.push(rig.state.feet.x - before);
        }
        sideways.retain(|moved| moved.abs() > 1e-3);
        let reversals = sideways.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
        assert!(reversals < 3, "{reversals} reversals: {sideways:?}");
    });
}

#[test]
fn boots_stop_at_the_mouth_of_a_slot_before_its_sides_cancel() {
    for_seeds(24, |rng, dt| {
        let width = rng.random_range(0.8..1.3);
        let near = block([-30.0, -9.0, -1.0], [30.0, 0.0, 9.0]);
        let far = block([-30.0, -9.0, -9.0], [30.0, 9.0, -1.0 - width]);
        let mut rig = Rig::new([near, far].concat(), Vec3::ZERO, Mode::Magboots);
        rig.dt = dt;
        let stick = vec2(rng.random_range(-0.6..0.6), 0.8);
        for _ in 0..(2.0 / dt) as usize {
            let estimate = rig.step(stick).estimate.unwrap();
            assert!(!estimate.held, "{estimate:?} at {}, {width} m wide", rig.state.feet);
        }
        assert!(rig.state.feet.z < -1.1, "{}", rig.state.feet);
        let end = rig.state.feet;
        rig.run_for(Vec2::NEG_Y, 1.0);

        // It may have crossed to the far wall. The way back then ends at the mouth once more.
        let mut way_back = 2.0_f32;
        if end.y > 1.0 {
            way_back = way_back.min(end.y - 0.5);
        }
        assert!(rig.state.feet.distance(end) > way_back, "from {end} to {}", rig.state.feet);
    });
}

#[test]
fn boots_that_press_along_the_rim_of_a_thin_sheet_neither_shake_nor_lose_up() {
    for_seeds(24, |rng, dt| {
        let sheet = quad(
            vec3(-9.0, 0.0, -1.0),
            vec3(9.0, 0.0, -1.0),
            vec3(9.0, 0.0, 9.0),
            vec3(-9.0, 0.0, 9.0),
        );
        let mut rig = Rig::new(sheet, Vec3::ZERO, Mode::Magboots);
        rig.dt = dt;
        let stick = vec2(rng.random_range(-1.0..1.0), rng.random_range(0.2..1.0));
        let mut moves = Vec::new();
        for _ in 0..(2.5 / dt) as usize {
            let before = rig.state.capsule(&rig.params.capsule).a;
            let estimate = rig.step(stick).estimate.unwrap();
            assert!(!estimate.held, "{estimate:?} at {}", rig.state.feet);
            moves.push(rig.state.capsule(&rig.params.capsule).a - before);
        }
        moves.retain(|moved| moved.length() > 1e-3);
        let reversals = moves.windows(2).filter(|pair| pair[0].dot(pair[1]) < 0.0).count();
        assert!(reversals < 6, "{reversals} reversals");
    });
}
