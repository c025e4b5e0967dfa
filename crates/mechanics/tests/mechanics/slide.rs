//! Ways that capsule slides fail in engines.

use glam::{Vec3, vec3};
use quarterstep_mechanics::collision::{Capsule, Mesh, World};
use quarterstep_mechanics::slide::{Event, Mover, Params, Solver, clip_velocity};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::rig::{DT, SKIN, assert_near};
use crate::shapes::*;

/// The motion of each tick, checked by the oracle to end clear of the level.
fn push(
    mesh: &Mesh,
    params: &Params,
    capsule: &mut Capsule,
    wanted: Vec3,
    ticks: usize,
) -> Vec<Vec3> {
    let world = World::new(mesh);
    let tick = |_| {
        let before = capsule.a;
        *capsule = Mover::new(&world, params).slide::<Event>(*capsule, wanted, &mut ()).capsule;
        assert!(gap(mesh, *capsule) > 0.0);
        capsule.a - before
    };
    (0..ticks).map(tick).collect()
}

/// Normals of a funnel whose faces are 40 degrees from upright.
fn funnel(faces: u32) -> Vec<Vec3> {
    let normal =
        |i| about(Vec3::Y, 360.0 * i as f32 / faces as f32) * about(Vec3::Z, 40.0) * Vec3::X;
    (0..faces).map(normal).collect()
}

fn through_origin(normals: &[Vec3]) -> Mesh {
    Mesh::new(normals.iter().flat_map(|&normal| plane(Vec3::ZERO, normal)))
}

#[test]
fn no_tick_stalls_along_a_wall_or_a_floor() {
    let wall = block([0.41, 0.0, -20.0], [1.41, 3.0, 20.0]);
    for (level, into_wall) in [([floor(20.0), wall].concat(), 0.05), (floor(20.0), 0.0)] {
        let (mut capsule, wanted) =
            (upright(vec3(0.0, SKIN, -19.0)), vec3(into_wall, -0.003, 0.05));
        for moved in push(&Mesh::new(level), &Params::default(), &mut capsule, wanted, 750) {
            assert!((moved.z - 0.05).abs() < 0.0005, "{moved}");
        }
    }
}

#[test]
fn corners_neither_shake_nor_push_back() {
    for angle in [20.0, 60.0, 90.0, 135.0, 170.0] {
        let normals = [-1.0, 1.0].map(|side| about(Vec3::Y, side * (90.0 - angle / 2.0)) * Vec3::Z);
        let mesh = through_origin(&normals);
        for off_bisector in [0.0, 3.0] {
            let mut capsule = upright(vec3(0.0, 0.0, 4.0));
            let wanted = about(Vec3::Y, off_bisector) * Vec3::NEG_Z * 4.0 * DT;
            let mut wedged_ticks = 0;
            for _ in 0..300 {
                let wedged = normals.iter().all(|normal| normal.dot(capsule.a) < 0.4 + 1.1 * SKIN);
                let moved = push(&mesh, &Params::default(), &mut capsule, wanted, 1)[0];
                assert!(
                    moved.dot(wanted) >= 0.0 && moved.length() <= wanted.length() + 1e-6,
                    "{angle}: {moved}"
                );
                assert!(!wedged || moved.length() < 1e-4, "{angle}: {moved}");
                wedged_ticks += usize::from(wedged);
            }
            assert!(wedged_ticks > 100, "{angle} degrees, {off_bisector} off: {wedged_ticks}");
        }
    }
}

#[test]
fn a_crease_keeps_the_speed_along_it() {
    for angle in (5..=170).step_by(5) {
        let tilt = 90.0 - angle as f32 / 2.0;
        let normals = [-tilt, tilt].map(|degrees| about(Vec3::Z, degrees) * Vec3::Y);
        let velocity = vec3(0.0, -2.0, 3.0);
        assert_near(clip_velocity(velocity, normals), vec3(0.0, 0.0, 3.0), 1e-5);

        let mut capsule = upright(vec3(0.0, 0.41 / normals[0].y - 0.2, -5.0));
        let moves =
            push(&through_origin(&normals), &Params::default(), &mut capsule, velocity * DT, 30);
        assert_near(moves[29] / DT, vec3(0.0, 0.0, 3.0), 1e-3);
    }
}

#[test]
fn any_number_of_planes_hold_in_any_order() {
    let mut rng = Pcg64::seed_from_u64(8);
    for faces in [3, 4, 8, 12] {
        let mut normals = funnel(faces);
        for _ in 0..200 {
            let velocity = random_direction(&mut rng) * 10.0;
            let clipped = clip_velocity(velocity, normals.clone());
            assert!(normals.iter().all(|normal| clipped.dot(*normal) >= -1e-5));
            normals.shuffle(&mut rng);
            assert_near(clip_velocity(velocity, normals.clone()), clipped, 1e-4);
            // Brute force: no allowed velocity is nearer to the wanted one.
            for _ in 0..50 {
                let rival = clipped + random_point(&mut rng, 1.0);
                let allowed = normals.iter().all(|normal| rival.dot(*normal) >= 0.0);
                assert!(!allowed || rival.distance(velocity) >= clipped.distance(velocity) - 1e-4);
            }
        }
    }
}

/// The moves of a capsule dropped off-centre at 10 m/s, and how far from the bottom it ends.
fn drop_into_funnel(faces: u32, solver: Solver) -> (Vec<Vec3>, f32) {
    let mut params = Params::default();
    params.solver = solver;
    let (normals, mut capsule) = (funnel(faces), upright(vec3(2.0, 3.0, 0.6)));
    let moves = push(&through_origin(&normals), &params, &mut capsule, Vec3::NEG_Y * 10.0 * DT, 60);
    (moves, capsule.a.distance(Vec3::Y * 0.41 / normals[0].y))
}

#[test]
fn funnels_are_slid_to_the_very_bottom() {
    for faces in [3, 4, 8, 12] {
        let (moves, from_bottom) = drop_into_funnel(faces, Solver::AnyWalls);
        assert!(from_bottom < 0.003 && moves[59].length() < 1e-6, "{faces} faces");
    }
}

#[test]
fn only_the_two_wall_slide_zigzags_down_a_wide_crease() {
    // The crease that it follows lies in the plane z = 0.
    let swerves = |solver| {
        let (moves, _) = drop_into_funnel(3, solver);
        moves.windows(2).filter(|pair| pair[0].z * pair[1].z < -1e-6).count()
    };
    assert_eq!(swerves(Solver::AnyWalls), 0);
    assert!(swerves(Solver::TwoWalls) > 5);
}

#[test]
fn a_third_contact_does_not_freeze_an_open_channel() {
    let velocity = vec3(2.0, -1.0, 3.0);
    assert_near(
        clip_velocity(velocity, [Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]),
        vec3(0.0, 0.0, 3.0),
        1e-6,
    );
    let channel = Mesh::new(block([-5.0, 0.0, -20.0], [0.41, 1.82, 20.0]));
    let mut capsule = upright(vec3(0.0, SKIN, 0.0));
    for moved in push(&channel, &Params::default(), &mut capsule, velocity * DT, 60) {
        assert_near(moved / DT, vec3(0.0, 0.0, 3.0), 1e-3);
    }
}

#[test]
fn running_out_of_iterations_drops_the_rest_and_says_so() {
    let (mesh, mut params) = (Mesh::new(floor(5.0)), Params::default());
    params.max_iterations = 1;
    let (world, mut events) = (World::new(&mesh), Vec::new());
    let slide = Mover::new(&world, &params).slide(
        upright(Vec3::Y * 0.51),
        vec3(1.0, -1.0, 0.0),
        &mut events,
    );
    assert!(slide.dropped);
    assert_near(slide.capsule.a, vec3(0.5, 0.41, 0.0), 1e-5);
    let Some(Event::Dropped { motion, .. }) = events.last() else { panic!("{events:?}") };
    assert_near(*motion, vec3(0.5, 0.0, 0.0), 1e-5);
}

#[test]
fn touching_a_wall_does_not_hinder_moving_along_it_or_away() {
    let mesh = Mesh::new(plane(Vec3::X * 0.41, Vec3::X));
    for wanted in [vec3(0.0, 0.0, 0.3), vec3(-0.3, 0.0, 0.0), vec3(-0.001, 0.2, 0.2)] {
        assert_near(
            push(&mesh, &Params::default(), &mut upright(Vec3::ZERO), wanted, 1)[0],
            wanted,
            1e-6,
        );
    }
}

#[test]
fn fast_random_moves_in_clutter_never_enter_a_surface() {
    let mut rng = Pcg64::seed_from_u64(9);
    let mut level = block([-4.0; 3], [4.0; 3]);
    for _ in 0..25 {
        let center = random_direction(&mut rng) * 4.0;
        level.push([(); 3].map(|()| center + random_point(&mut rng, 1.5)));
    }
    let mesh = Mesh::new(level);
    for solver in [Solver::AnyWalls, Solver::TwoWalls] {
        let (mut params, mut capsule) = (Params::default(), upright(Vec3::NEG_Y));
        params.solver = solver;
        for _ in 0..400 {
            let wanted = random_direction(&mut rng) * rng.random_range(0.01..3.0);
            push(&mesh, &params, &mut capsule, wanted, 5);
            assert!(capsule.a.abs().max_element() < 3.6);
        }
    }
}
