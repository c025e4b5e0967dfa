//! The turret against forward kinematics that are written out here, and against a search.

use glam::{DQuat, DVec3, Vec3, dvec3, vec3};
use quarterstep_mechanics::turret::{Angles, Params, Reach, Solver};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::shapes::random_point;

const DT: f32 = 1.0 / 60.0;

fn turret(side: f32, rise: f32, length: f32) -> Params {
    let mut params = Params::default();
    (params.barrel.side, params.barrel.rise, params.barrel.length) = (side, rise, length);
    params.pivot.height = 0.0;
    params
}

/// How far a shot passes from the target, or infinity if the target is behind the muzzle.
fn miss(params: &Params, angles: Angles, target: Vec3) -> f64 {
    let yaw = DQuat::from_rotation_y(f64::from(angles.yaw).to_radians());
    let pitch = DQuat::from_rotation_x(f64::from(angles.pitch).to_radians());
    let on_head = yaw.inverse() * target.as_dvec3()
        - dvec3(0.0, params.pivot.height.into(), (-params.pivot.forward).into());
    let muzzle = vec3(params.barrel.side, params.barrel.rise, -params.barrel.length);
    let from_muzzle: DVec3 = pitch.inverse() * on_head - muzzle.as_dvec3();
    if from_muzzle.z <= 1e-5 { from_muzzle.truncate().length() } else { f64::INFINITY }
}

#[test]
fn the_correction_is_an_arcsine_and_the_dead_zone_is_a_column() {
    let params = turret(0.5, 0.0, 0.0);
    let solution = params.solve(vec3(0.0, 0.0, -2.0));
    assert!((solution.angles.yaw - 14.4775).abs() < 1e-3 && solution.reach == Reach::Reachable);
    let plain = miss(&params, params.look_at(vec3(0.0, 0.0, -2.0)), vec3(0.0, 0.0, -2.0));
    assert!((plain - 0.5).abs() < 1e-6);

    let on_the_rim = vec3(0.0, 0.0, -0.5);
    assert!(miss(&params, params.solve(on_the_rim).angles, on_the_rim) < 1e-4);
    for target in [vec3(0.0, 0.0, -0.3), vec3(0.0, 100.0, 0.0), Vec3::ZERO] {
        let solution = params.solve(target);
        assert_eq!(solution.reach, Reach::InsideSideOffset);
        assert!(solution.angles.aim().is_finite());
    }
}

#[test]
fn it_hits_or_else_no_angles_do() {
    let (mut rng, mut seen) = (Pcg64::seed_from_u64(1), Vec::new());
    for _ in 0..1500 {
        let offset = random_point(&mut rng, 1.0);
        let mut params = turret(offset.x, offset.y, rng.random_range(0.0..1.5));
        (params.pivot.height, params.pivot.forward) = (rng.random_range(0.0..1.0), offset.z);
        params.motors.yaw_limit = rng.random_range(60.0..240.0_f32).min(180.0);
        params.motors.max_pitch = rng.random_range(30.0..180.0);
        let target = random_point(&mut rng, 2.5);
        let solution = params.solve(target);
        seen.push((solution.reach, solution.over_the_back));
        if solution.reach == Reach::Reachable {
            assert!(miss(&params, solution.angles, target) < 1e-4, "{solution:?}");
            assert!(solution.angles.nearest_pass(&params, target).distance(target) < 1e-4);
            continue;
        }
        // The best of a grid of angles, refined, must miss. What is barely out of reach nearly hits.
        let motors = &params.motors;
        let allowed = |yaw: f32, pitch: f32| Angles {
            yaw: yaw.clamp(-motors.yaw_limit, motors.yaw_limit),
            pitch: pitch.clamp(motors.min_pitch, motors.max_pitch),
        };
        let best = [9.0, 0.45, 0.02, 0.001].into_iter().fold(Angles::default(), |at, step: f32| {
            let steps = || (-20..=20).map(move |count| count as f32 * step);
            let grid = steps()
                .flat_map(|yaw| steps().map(move |pitch| allowed(at.yaw + yaw, at.pitch + pitch)));
            let misses = grid.map(|angles| (miss(&params, angles, target), angles));
            misses.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
        });
        assert!(miss(&params, best, target) > 1e-4, "{solution:?} but {best:?} hits");
    }
    use Reach::*;
    for reach in [Reachable, InsideSideOffset, InsideRise, BehindMuzzle, YawLimit, PitchLimit] {
        assert!(seen.contains(&(reach, false)), "{reach:?}");
    }
    assert!(seen.contains(&(Reachable, true)));
}

#[test]
fn the_answer_does_not_depend_on_the_barrel_or_on_where_it_points() {
    let target = vec3(0.0, 0.3, -3.0);
    for (length, yaw, pitch) in [(2.0, 0.0, 0.0), (0.1, 170.0, 80.0), (2.9, -90.0, -60.0)] {
        let (params, mut angles) = (turret(0.0, 0.0, length), Angles { yaw, pitch });
        (0..90).for_each(|_| _ = angles.step(&params, target, DT, &mut ()));
        assert!(angles.yaw.abs() < 1e-4 && (angles.pitch - 5.7106).abs() < 1e-3, "{angles:?}");
    }
}

#[test]
fn aiming_from_the_muzzle_swings_between_two_wrong_answers() {
    let (mut params, mut angles) = (turret(0.0, 0.0, 2.0), Angles::default());
    (params.solver, params.motors.pitch_rate) = (Solver::FromMuzzle, 1e6);
    let mut next = || {
        angles.step(&params, vec3(0.0, 0.3, -3.0), DT, &mut ());
        angles.pitch.round()
    };
    (0..100).for_each(|_| _ = next());
    assert_eq!([next(), next()], [47.0, -35.0]);
}

#[test]
fn it_keeps_to_its_rate_and_goes_the_long_way_round_a_limit() {
    let behind_right = vec3(1.0, 0.0, 4.0);
    for (limit, ticks) in [(180.0, 8), (170.0, 81)] {
        let (mut params, mut angles) = (turret(0.0, 0.0, 1.0), Angles { yaw: 162.0, pitch: 0.0 });
        params.motors.yaw_limit = limit;
        // From 162 to -165.96 at 4 degrees a tick is 32.04 one way and 327.96 the other.
        let turning = (0..200).take_while(|_| {
            let before = angles.aim();
            let is_there = angles.step(&params, behind_right, DT, &mut ());
            assert!(
                angles.yaw.abs() <= limit && before.distance(angles.aim()) < 4.001_f32.to_radians()
            );
            !is_there
        });
        assert_eq!(turning.count(), ticks);
    }
}

#[test]
fn it_follows_a_target_over_the_top_without_yawing() {
    let mut rng = Pcg64::seed_from_u64(2);
    for _ in 0..300 {
        let side = if rng.random_bool(0.5) { 0.0 } else { rng.random_range(-1.0..1.0) };
        let mut params = turret(side, rng.random_range(-0.5..0.5), rng.random_range(0.0..1.5));
        params.pivot.height = rng.random_range(0.0..2.0);
        params.pivot.forward = rng.random_range(-0.5..0.5);
        params.motors.max_pitch = 180.0;
        let rate = rng.random_range(30..=240);
        let height = rng.random_range(6.0..30.0);
        // At this speed it needs under 130 degrees a second of pitch.
        let speed = rng.random_range(0.2..1.2) * height;
        let yaw = rng.random_range(-179.0..179.0_f32);

        // It flies in the plane that the barrel pitches in. With a side offset that only grazes
        // the column that cannot be hit, so it is kept a hair outside.
        let head = Angles { yaw, pitch: 0.0 }.head();
        let target = |along: f32| head * vec3(1.00001 * side, height, along);
        let mut angles = params.solve(target(-height)).angles;
        for tick in 1..(2.0 * height / speed * rate as f32) as u32 {
            let target = target(speed * tick as f32 / rate as f32 - height);
            angles.step(&params, target, 1.0 / rate as f32, &mut ());
            let missed = miss(&params, angles, target);
            assert!(missed < 0.001, "{missed} m on tick {tick} at {rate} Hz: {params:?}");
        }
        let turned = libm::remainderf(angles.yaw - yaw, 360.0);
        assert!(turned.abs() < 0.01, "it yawed by {turned}");
    }
}

#[test]
fn of_two_answers_that_hit_it_takes_the_one_that_is_reached_sooner() {
    let mut rng = Pcg64::seed_from_u64(3);
    let mut taken = [0, 0];
    for _ in 0..300 {
        let mut params = turret(rng.random_range(-1.0..1.0), rng.random_range(-0.5..0.5), 0.5);
        params.motors.min_pitch = -180.0;
        params.motors.max_pitch = 180.0;
        params.motors.yaw_rate = rng.random_range(60.0..400.0);
        params.motors.pitch_rate = rng.random_range(60.0..400.0);
        let target = random_point(&mut rng, 3.0) + vec3(0.0, 0.0, 6.0);
        let start =
            Angles { yaw: rng.random_range(-180.0..180.0), pitch: rng.random_range(-170.0..170.0) };
        let rate = rng.random_range(30..=240) as f32;

        let seconds = params.solutions(target).map(|solution| {
            let missed = miss(&params, solution.angles, target);
            assert!(missed < 1e-4, "{solution:?} misses by {missed}");
            let yaw = libm::remainderf(solution.angles.yaw - start.yaw, 360.0);
            let pitch = solution.angles.pitch - start.pitch;
            (yaw / params.motors.yaw_rate).abs().max((pitch / params.motors.pitch_rate).abs())
        });
        let mut angles = start;
        let ticks =
            (0..9000).position(|_| angles.step(&params, target, 1.0 / rate, &mut ())).unwrap();
        let best = seconds[0].min(seconds[1]) * rate;
        assert!((ticks as f32 - best).abs() < 1.1, "{ticks} ticks, where {best} would do");
        taken[usize::from(seconds[1] < seconds[0])] += 1;
    }
    assert!(taken.iter().all(|count| *count > 50), "{taken:?}");
}
