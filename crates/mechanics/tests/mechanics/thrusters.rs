//! Ways that inferred thrusters fail.

use glam::{Quat, Vec3, vec3};
use quarterstep_mechanics::locomotion::{Input, Mode};
use quarterstep_mechanics::math::turn_by;
use quarterstep_mechanics::thrusters::{Firing, Method, Motion, Nozzle, Params, Suit};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::rig::{DT, Rig, assert_near};
use crate::shapes::*;

const METHODS: [Method; 2] = [Method::LeastSquares, Method::DirectionTest];

fn fire_with(nozzles: &[Nozzle], center_of_mass: Vec3, method: Method, motion: Motion) -> Firing {
    let mut params = Params::default();
    params.method = method;
    Suit { nozzles, center_of_mass, size: (0.4, 1.8) }.fire(&params, &motion)
}

fn fire(method: Method, motion: Motion) -> Firing {
    fire_with(&Suit::standard_nozzles(), Vec3::Y * 0.9, method, motion)
}

fn motion(rotation: Quat, acceleration: Vec3, spin: Vec3, angular_acceleration: Vec3) -> Motion {
    let after = turn_by((spin + angular_acceleration * DT) * DT) * rotation;
    Motion {
        rotations: [rotation, after],
        velocities: [Vec3::ZERO, acceleration * DT],
        spin_before: spin,
        dt: DT,
    }
}

#[track_caller]
fn assert_same(a: &Firing, b: &Firing, tolerance: f32) {
    assert!(
        a.throttles.iter().zip(&b.throttles).all(|(a, b)| (a - b).abs() <= tolerance),
        "{a:?}\n{b:?}"
    );
}

#[test]
fn the_sign_of_a_quaternion_changes_nothing() {
    for (method, which) in METHODS.into_iter().flat_map(|method| [(method, 0), (method, 1)]) {
        let plain = motion(about(Vec3::ONE, 70.0), Vec3::X, Vec3::Y, Vec3::Z);
        let mut flipped = plain;
        flipped.rotations[which] = -flipped.rotations[which];
        assert_eq!(fire(method, plain), fire(method, flipped));
    }
}

#[test]
fn a_nozzle_level_with_the_centre_of_mass_pushes_against_its_exhaust_with_no_torque() {
    for method in METHODS {
        let layout = |root: Vec3| {
            [Vec3::NEG_X, Vec3::X]
                .map(|exhaust| Nozzle { position: Vec3::Y * 0.9 + exhaust * 0.3 - root, exhaust })
        };
        let fire_from = |root: Vec3, scene: Quat| {
            fire_with(
                &layout(root),
                Vec3::Y * 0.9 - root,
                method,
                motion(scene, scene * Vec3::X * 2.0, Vec3::ZERO, Vec3::ZERO),
            )
        };
        let firing = fire_from(Vec3::ZERO, Quat::IDENTITY);
        assert!(firing.throttles[0] > 0.49 && firing.throttles[1] == 0.0);
        assert_eq!((firing.effects[0].torque, firing.residual.torque), (Vec3::ZERO, Vec3::ZERO));
        assert_same(
            &firing,
            &fire_from(vec3(0.2, 0.9, -1.0), about(vec3(1.0, 2.0, 3.0), 130.0)),
            1e-4,
        );
    }
}

/// Spin-up, coast and brake, as flown by the character.
fn spin_up_coast_and_brake(method: Method, turn: Vec3) -> [Vec<Firing>; 3] {
    let mut rig = Rig::new(Vec::new(), Vec3::ZERO, Mode::ZeroG);
    (rig.params.zero_g.turn_rate, rig.params.zero_g.turn_acceleration) =
        (1_f32.to_degrees(), 2_f32.to_degrees());
    [(turn, 30), (turn, 120), (Vec3::ZERO, 30)].map(|(turn, ticks)| {
        (0..ticks)
            .map(|_| fire(method, rig.control(Input::new(Vec3::ZERO, turn)).flight.unwrap()))
            .collect()
    })
}

fn lit(firing: &Firing) -> Vec<usize> {
    (0..firing.throttles.len()).filter(|&nozzle| firing.throttles[nozzle] > 0.0).collect()
}

#[test]
fn least_squares_rests_while_coasting_and_fires_the_other_way_to_brake() {
    for turn in Vec3::AXES {
        let [speeding, coasting, braking] = spin_up_coast_and_brake(Method::LeastSquares, turn);
        assert!(coasting.iter().all(|firing| lit(firing).is_empty()));
        for (up, down) in speeding.iter().zip(&braking) {
            assert!(
                !lit(up).is_empty() && lit(down).iter().all(|nozzle| !lit(up).contains(nozzle))
            );
            let given = |firing: &Firing| firing.wanted.torque - firing.residual.torque;
            assert!(
                given(up).dot(up.wanted.torque) > 0.0 && given(down).dot(up.wanted.torque) < 0.0
            );
        }
    }
}

#[test]
fn the_direction_test_fires_the_same_nozzles_in_all_three_phases() {
    let [speeding, coasting, braking] = spin_up_coast_and_brake(Method::DirectionTest, Vec3::Y);
    assert!(!lit(&speeding[10]).is_empty());
    assert!(lit(&speeding[10]) == lit(&coasting[60]) && lit(&speeding[10]) == lit(&braking[10]));
}

/// The reference is slow projected gradient descent on the same problem.
#[test]
fn no_other_throttles_explain_the_motion_better() {
    let mut rng = Pcg64::seed_from_u64(17);
    for round in 0..60 {
        let random_nozzle = |_| Nozzle {
            position: random_point(&mut rng, 0.6),
            exhaust: random_direction(&mut rng),
        };
        let nozzles: Vec<_> = (0..1 + round % 20).map(random_nozzle).collect();
        let wanted = motion(
            Quat::IDENTITY,
            random_point(&mut rng, 6.0),
            Vec3::ZERO,
            random_point(&mut rng, 6.0),
        );
        let firing = fire_with(&nozzles, Vec3::ZERO, Method::LeastSquares, wanted);
        assert!(firing.throttles.iter().all(|throttle| (0.0..=1.0).contains(throttle)));

        let gyration_squared = (3.0 * 0.16 + 1.8 * 1.8) / 12.0;
        let (mut throttles, mut rest) = (vec![0.0_f32; nozzles.len()], firing.wanted);
        for nozzle in (0..nozzles.len()).cycle().take(20_000) {
            let effect = firing.effects[nozzle];
            let slope =
                effect.force.dot(rest.force) + effect.torque.dot(rest.torque) / gyration_squared;
            let change = (throttles[nozzle] + slope / 1e6).clamp(0.0, 1.0) - throttles[nozzle];
            throttles[nozzle] += change;
            (rest.force, rest.torque) =
                (rest.force - effect.force * change, rest.torque - effect.torque * change);
        }
        let size = |force: Vec3, torque: Vec3| {
            (force.length_squared() + torque.length_squared() / gyration_squared).sqrt()
        };
        // Throttles under half a percent are shown as off, which is 2 N each.
        assert!(
            size(firing.residual.force, firing.residual.torque)
                < size(rest.force, rest.torque) + 4.0,
            "round {round}"
        );
    }
}

#[test]
fn the_standard_suit_can_give_any_modest_motion() {
    let mut rng = Pcg64::seed_from_u64(18);
    for _ in 0..300 {
        let (linear, angular) =
            (random_direction(&mut rng) * 5.0, random_direction(&mut rng) * 4.0);
        let firing =
            fire(Method::LeastSquares, motion(Quat::IDENTITY, linear, Vec3::ZERO, angular));
        assert_near(firing.residual.force, Vec3::ZERO, 0.01 * firing.wanted.force.length());
        assert_near(firing.residual.torque, Vec3::ZERO, 3.0);
    }
}

#[test]
fn hitting_a_wall_fires_nothing() {
    let mut rig = Rig::new(plane(Vec3::NEG_Z * 2.0, vec3(0.3, 0.0, 1.0)), Vec3::ZERO, Mode::ZeroG);
    (rig.params.zero_g.auto_land, rig.state.flight.velocity) = (false, Vec3::NEG_Z * 3.0);
    for _ in 0..90 {
        let flown = rig.control(Input::default()).flight.unwrap();
        assert!(METHODS.iter().all(|&method| lit(&fire(method, flown)).is_empty()));
    }
    assert!(rig.state.velocity.length() < 1.0);
}
