//! Ways that surface walking fails in engines. The invariants bind the default estimator.

use glam::{Quat, Vec2, Vec3, vec3};
use quarterstep_mechanics::collision::{Collision, Filter, World};
use quarterstep_mechanics::locomotion::magboots::{self, Estimate, Estimator, Rejection};
use quarterstep_mechanics::locomotion::{Event, Mode, State};
use quarterstep_mechanics::math::{angle_between, sphere_directions};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::rig::{Rig, assert_near};
use crate::shapes::*;

const ESTIMATORS: [Estimator; 4] =
    [Estimator::HipLocal, Estimator::HipWorld, Estimator::FeetShell, Estimator::Enclosed];

fn booted(level: Soup, feet: Vec3) -> Rig {
    Rig::new(level, feet, Mode::Magboots)
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    angle_between(a, b).to_degrees()
}

/// The estimate with the centre of the foot sphere at `probe`, and a range of one metre.
fn estimate_at(rig: &mut Rig, probe: Vec3, rotation: Quat) -> (Estimate, Vec<Event>) {
    rig.params.magboots.reach = 0.6;
    (rig.state.rotation, rig.state.feet) = (rotation, probe - rotation * Vec3::Y * 0.4);
    let mut events = Vec::new();
    (magboots::estimate_up(&rig.state, &rig.params, &World::new(&rig.mesh), &mut events), events)
}

fn up_at(level: Soup, probe: Vec3) -> Vec3 {
    estimate_at(&mut booted(level, Vec3::ZERO), probe, Quat::IDENTITY).0.up
}

/// An outer edge, and an inner corner, each along X at z = -1.
fn outer_edge() -> Soup {
    block([-5.0, -9.0, -1.0], [5.0, 0.0, 9.0])
}

fn inner_corner() -> Soup {
    [floor(9.0), block([-9.0, 0.0, -2.0], [9.0, 9.0, -1.0])].concat()
}

/// Holds forward from the bottom of a tube of radius 3 that is turned by `scene`.
fn tube_walk(scene: Quat, ticks: usize) -> Vec<State> {
    let mut rig = booted(turned(&tube(3.0, 48), scene), Vec3::ZERO);
    let feet = scene * vec3(0.0, -2.97, 0.0);
    rig.state = State::new(feet, scene * Vec3::Y, scene * Vec3::NEG_Z, Mode::Magboots);
    rig.run(Vec2::Y, ticks)
}

#[test]
fn a_lap_of_a_tube_closes_with_its_heading() {
    let states = tube_walk(Quat::IDENTITY, 360);
    assert!(states.iter().any(|state| state.up().y < -0.99));
    let lap_end = states[200..].iter().min_by(|a, b| a.feet.y.total_cmp(&b.feet.y)).unwrap();
    assert!(lap_end.feet.y < -2.95 && lap_end.feet.x.abs() < 0.01);
    for state in &states {
        assert!(degrees(state.rotation * Vec3::X, Vec3::X) < 1.0);
    }
}

#[test]
fn turning_the_scene_turns_the_path() {
    let scene = about(vec3(0.3, -1.0, 0.6), 117.0);
    for (plain, turned) in tube_walk(Quat::IDENTITY, 330).iter().zip(tube_walk(scene, 330)) {
        assert_near(turned.feet, scene * plain.feet, 0.01);
        assert!(degrees(turned.forward(), scene * plain.forward()) < 0.5);
    }
}

#[test]
fn every_estimator_laps_a_room_and_a_cube() {
    let room = block([-4.0, 0.0, -3.0], [4.0, 5.0, 3.0]);
    let cube = block([-4.0, -3.0, -1.5], [4.0, 0.0, 1.5]);
    for (level, faces) in
        [(room, [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_Z]), (cube, [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::Z])]
    {
        for estimator in ESTIMATORS {
            let mut rig = booted(level.clone(), Vec3::ZERO);
            rig.params.magboots.estimator = estimator;
            let mut ups = rig.run(Vec2::Y, 440).into_iter().map(|state| state.up());
            for face in faces.into_iter().chain([Vec3::Y]) {
                assert!(
                    ups.any(|up| degrees(up, face) < 5.0),
                    "{estimator:?} never stood on {face}"
                );
            }
        }
    }
}

#[test]
fn the_estimate_at_a_fixed_probe_ignores_the_body_rotation() {
    let mut rng = Pcg64::seed_from_u64(11);
    for (level, probe) in
        [(outer_edge(), vec3(0.0, 0.35, -1.2)), (inner_corner(), vec3(0.0, 0.41, -0.5))]
    {
        let mut rig = booted(level, Vec3::ZERO);
        for estimator in [Estimator::default(), Estimator::FeetShell] {
            rig.params.magboots.estimator = estimator;
            let upright = estimate_at(&mut rig, probe, Quat::IDENTITY).0.up;
            for angle in (10..360).step_by(10) {
                let rotation = about(random_direction(&mut rng), angle as f32);
                assert!(degrees(estimate_at(&mut rig, probe, rotation).0.up, upright) < 0.001);
            }
        }
    }
}

/// Walks up to a corner at 0.1 m/s and round it, resting 1.5 s every 4 cm. Returns the most that
/// up turns in a tick after a second of rest, and the most that its turn rate jumps while walking.
fn unsteadiness(level: Soup, start: f32, estimator: Estimator) -> (f32, f32) {
    let mut rig = booted(level, vec3(0.0, 0.0, start));
    (rig.params.magboots.estimator, rig.params.walk.speed) = (estimator, 0.1);
    let turns = |states: &[State]| -> Vec<f32> {
        states.windows(2).map(|pair| degrees(pair[0].up(), pair[1].up())).collect()
    };
    let (mut at_rest, mut jerk) = (0.0_f32, 0.0_f32);
    for _ in 0..40 {
        at_rest = turns(&rig.run(Vec2::ZERO, 90)[60..]).into_iter().fold(at_rest, f32::max);
        jerk = turns(&rig.run(Vec2::Y, 24))
            .windows(2)
            .map(|t| (t[1] - t[0]).abs())
            .fold(jerk, f32::max);
    }
    assert!(degrees(rig.state.up(), Vec3::Y) > 75.0, "{estimator:?} did not get round");
    (at_rest, jerk)
}

#[test]
fn the_default_rests_still_at_edges_and_is_the_steadiest_across_them() {
    // The first stands 0.02 from the outer edge.
    for (level, start) in [(outer_edge(), -0.98), (inner_corner(), 0.2)] {
        let (at_rest, jerk) = unsteadiness(level.clone(), start, Estimator::default());
        assert!(at_rest < 0.01, "{at_rest} at rest, {jerk} walking");
        for rival in ESTIMATORS.into_iter().filter(|&rival| rival != Estimator::default()) {
            let (rival_at_rest, rival_jerk) = unsteadiness(level.clone(), start, rival);
            println!("{rival:?}: {rival_at_rest} and {rival_jerk}, against {at_rest} and {jerk}");
            assert!(at_rest <= rival_at_rest && jerk < rival_jerk, "{rival:?}");
        }
    }
}

#[test]
fn crossing_an_edge_slowly_never_turns_up_back() {
    for (level, start, sign) in [(outer_edge(), -0.98, -1.0), (inner_corner(), 0.2, 1.0)] {
        let mut rig = booted(level, vec3(0.0, 0.0, start));
        rig.params.walk.speed = 0.1;
        for pair in rig.run(Vec2::Y, 1000).windows(2) {
            assert!(sign * pair[0].up().cross(pair[1].up()).x.to_degrees() > -0.001);
        }
        assert!(degrees(rig.state.up(), Vec3::Z * sign) < 1.0);
    }
}

#[test]
fn tiling_and_hidden_faces_do_not_change_the_estimate() {
    let wall = || block([-9.0, 0.0, -2.0], [9.0, 9.0, -1.0]);
    let tiles = tiled(8, 0.25, |x, z| block([x, -0.25, z], [x + 0.25, 0.0, z + 0.25]));
    let buried = block([-0.3, -0.3, -0.9], [0.5, -0.05, 0.0]);
    let behind_wall = plane(Vec3::NEG_Z * 1.1, vec3(0.05, 0.0, 1.0));
    let flipped = floor(9.0).into_iter().map(|[a, b, c]| [a, c, b]).collect();
    for (name, level) in [
        ("slab", inner_corner()),
        ("tiles", [tiles, wall()].concat()),
        ("hidden", [inner_corner(), buried, behind_wall].concat()),
        ("doubled", [inner_corner(), floor(9.0), floor(1.3)].concat()),
        ("flipped", [flipped, wall()].concat()),
    ] {
        // By symmetry, the answer is the bisector.
        let error = degrees(up_at(level, vec3(0.07, 0.4, -0.6)), vec3(0.0, 1.0, 1.0));
        assert!(error < 0.05, "{name}: {error} degrees");
    }
}

#[test]
fn facing_walls_cancel_so_up_is_held_and_flagged() {
    let walls = [plane(Vec3::X * 0.5, Vec3::X), plane(Vec3::X * -0.5, Vec3::X)].concat();
    let rotation = about(Vec3::X, 30.0);
    for level in [walls, Vec::new()] {
        let (estimate, _) = estimate_at(&mut booted(level, Vec3::ZERO), Vec3::ZERO, rotation);
        assert!(estimate.held && estimate.confidence < 1e-3);
        assert_eq!(estimate.up, rotation * Vec3::Y);
    }
}

/// Area times alignment over distance squared is solid angle, so dense rays give the same integral.
#[test]
fn the_enclosed_integral_agrees_with_a_hundred_thousand_rays() {
    let mut rng = Pcg64::seed_from_u64(12);
    let directions = sphere_directions(100_000);
    for (nearness_power, alignment_power) in [(2, 1), (0, 1), (4, 3), (1, 2)] {
        let mut level = inner_corner();
        for _ in 0..12 {
            let center = vec3(0.0, 0.4, -0.5) + random_direction(&mut rng) * 0.9;
            level.push([(); 3].map(|()| center + random_point(&mut rng, 0.4)));
        }
        let (mut rig, probe) = (booted(level, Vec3::ZERO), vec3(0.0, 0.4, -0.5));
        rig.params.magboots.nearness_power = nearness_power;
        rig.params.magboots.alignment_power = alignment_power;
        let (_, events) = estimate_at(&mut rig, probe, Quat::IDENTITY);
        let sum = events.iter().find_map(|event| match event {
            Event::Magboots(magboots::Event::Averaged { sum, .. }) => Some(*sum),
            _ => None,
        });

        let power = |base: f32, exponent: u32| (0..exponent).map(|_| base).product::<f32>();
        let vote = |direction: &Vec3| {
            let hit = World::new(&rig.mesh).ray(probe, *direction, 1.0, Filter::All)?;
            let weight = power(1.0 - hit.distance, nearness_power)
                * power(-direction.dot(hit.normal), alignment_power - 1);
            Some((hit.normal * weight * hit.distance * hit.distance).as_dvec3())
        };
        let by_rays = directions.iter().filter_map(vote).sum::<glam::DVec3>().as_vec3();
        let by_rays = by_rays * 4.0 * std::f32::consts::PI / directions.len() as f32;
        assert_near(sum.unwrap(), by_rays, 0.003 * by_rays.length());
    }
}

#[test]
fn every_direction_of_the_shell_is_reported_with_a_vote_or_a_reason() {
    let mut rig = booted(inner_corner(), Vec3::ZERO);
    rig.params.magboots.estimator = Estimator::FeetShell;
    let (estimate, events) = estimate_at(&mut rig, Vec3::Y * 0.41, Quat::IDENTITY);
    let outcomes: Vec<_> = (events.iter())
        .filter_map(|event| match event {
            Event::Magboots(magboots::Event::Cast { outcome, .. }) => Some(*outcome),
            _ => None,
        })
        .collect();
    assert_eq!(outcomes.len(), 8 * 64);
    for reason in [Rejection::PointsInward, Rejection::Missed, Rejection::OutOfRange] {
        assert!(outcomes.contains(&Err(reason)), "{reason:?}");
    }
    let sum: Vec3 = outcomes.iter().flatten().map(|vote| vote.normal * vote.weight).sum();
    assert_near(sum.normalize(), estimate.up, 1e-6);
    assert_near(estimate.up, Vec3::Y, 1e-6);
}

#[test]
fn a_cast_that_starts_in_the_floor_does_not_lose_it() {
    let mut rig = booted(floor(9.0), Vec3::ZERO);
    (rig.params.magboots.estimator, rig.params.magboots.cast_radius) = (Estimator::FeetShell, 0.5);
    rig.params.magboots.shell_radius = 0.0;
    let (estimate, _) = estimate_at(&mut rig, Vec3::Y * 0.41, about(Vec3::X, 20.0));
    assert!(!estimate.held && degrees(estimate.up, Vec3::Y) < 0.001);
}

#[test]
fn an_upside_down_start_turns_over() {
    let mut rig = booted(floor(9.0), Vec3::ZERO);
    (rig.params.capsule.height, rig.params.walk.gravity) = (0.8, 0.0);
    rig.state = State::new(Vec3::Y * 0.82, Vec3::NEG_Y, Vec3::NEG_Z, Mode::Magboots);
    assert!(degrees(rig.run(Vec2::ZERO, 90)[89].up(), Vec3::Y) < 0.01);
}

#[test]
fn the_head_stops_at_a_beam_as_the_body_leans_back() {
    let beam = block([-9.0, 1.2, 0.1], [9.0, 1.6, 0.3]);
    let mut rig = booted([inner_corner(), beam].concat(), vec3(0.0, 0.0, -0.58));
    rig.run(Vec2::ZERO, 60);
    assert!(rig.step(Vec2::ZERO).turn_blocked && rig.state.velocity.length() < 0.006);
    assert!(gap(&rig.mesh, rig.state.capsule(&rig.params.capsule)) > 0.009);
    assert!((10.0..30.0).contains(&degrees(rig.state.up(), Vec3::Y)));
}

#[test]
fn a_larger_surface_nearby_cannot_tip_the_boots_off_their_floor() {
    let overhang = vec3(0.0, -0.5, 0.866);
    let level = [floor(0.05), plane(Vec3::Y * 0.41 - overhang * 0.5, overhang)].concat();
    let mut rig = booted(level, Vec3::Y * 0.01);
    rig.params.capsule.height = 0.8;
    assert!(rig.run(Vec2::ZERO, 120).iter().all(|state| state.floor.is_some()));
    assert!(degrees(rig.step(Vec2::ZERO).estimate.unwrap().up, Vec3::Y) > 90.0);
    assert!(degrees(rig.state.up(), Vec3::Y) < 75.0);
}
