//! Magboots neither jump, shake nor wobble, at any speed and tick rate.

use glam::{Vec2, Vec3, vec2, vec3};
use quarterstep_mechanics::locomotion::{Input, Mode, State};
use quarterstep_mechanics::math::angle_between;
use rand::Rng;
use rand_pcg::Pcg64;

use crate::modes::pressing;
use crate::rig::{Rig, assert_near, for_seeds, log_range};
use crate::shapes::*;

fn booted(level: Soup, feet: Vec3, dt: f32) -> Rig {
    let mut rig = Rig::new(level, feet, Mode::Magboots);
    rig.dt = dt;
    rig
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    angle_between(a, b).to_degrees()
}

/// The most by which one tick's change is more than that of the ticks on both sides of it.
fn worst_jump(states: &[State], change: impl Fn(&State, &State) -> f32) -> f32 {
    let changes: Vec<_> = states.windows(2).map(|pair| change(&pair[0], &pair[1])).collect();
    changes.windows(3).map(|it| it[1] - it[0].max(it[2])).fold(0.0, f32::max)
}

/// Bars across the way, from z = -2 to about -5, level with the floor and over a pit.
fn grate(rng: &mut Pcg64) -> Soup {
    let bar = rng.random_range(0.03..0.1);
    let gap = rng.random_range(0.03..0.12);
    let depth = rng.random_range(0.02..0.1);
    println!("bars of {bar} by {depth}, {gap} apart");
    let mut level = block([-9.0, -depth, -2.0], [9.0, 0.0, 9.0]);
    let mut z = -2.0 - gap;
    while z > -5.0 {
        level.extend(block([-9.0, -depth, z - bar], [9.0, 0.0, z]));
        z -= bar + gap;
    }
    level.extend(block([-9.0, -depth, -12.0], [9.0, 0.0, z]));
    level
}

#[test]
fn up_stays_still_over_a_grate_though_the_estimate_does_not() {
    let mut worst_estimate = 0.0_f32;
    for_seeds(12, |rng, dt| {
        let mut rig = booted(grate(rng), vec3(0.0, 0.0, -0.7), dt);
        rig.params.walk.speed = log_range(rng, 1.0, 6.0);
        let stick = vec2(rng.random_range(-0.6..0.6), 0.8);
        let mut widest = 0.0_f32;
        while rig.state.feet.z > -6.5 {
            let estimate = rig.step(stick).estimate.unwrap();
            widest = widest.max(degrees(estimate.up, Vec3::Y));

            // The rim of a deep grate can throw the estimate past the dead zone. Only that shows.
            let excess = (widest - rig.params.magboots.dead_zone).max(0.0);
            let tilt = degrees(rig.state.up(), Vec3::Y);
            assert!(tilt < excess + 0.1, "{tilt} degrees at {}", rig.state.feet);
        }
        worst_estimate = worst_estimate.max(widest);
    });
    assert!(worst_estimate > 8.0, "{worst_estimate} degrees");
}

#[test]
fn a_low_ledge_is_crossed_without_a_jump() {
    for_seeds(60, |rng, dt| {
        let height = rng.random_range(0.1..0.6);
        let width = log_range(rng, 0.02, 1.0);
        let ledge = block([-30.0, 0.0, -1.0 - width], [30.0, height, -1.0]);
        let mut rig = booted([floor(30.0), ledge].concat(), Vec3::ZERO, dt);
        let speed = log_range(rng, 0.5, 4.0);
        rig.params.walk.speed = speed;
        let stick = vec2(rng.random_range(-0.8..0.8), 0.6);
        let states = rig.run_for(stick, 5.0 / (0.6 * speed));

        assert!(rig.state.feet.z < -1.5 - width, "{} by {height} x {width}", rig.state.feet);
        let center = |state: &State| state.capsule(&rig.params.capsule).a;
        for pair in states[1..].windows(2) {
            let moved = center(&pair[0]).distance(center(&pair[1])) / dt;
            assert!(moved < (2.0 * speed).max(3.1), "{moved} m/s at {speed}");
        }
    });
}

#[test]
fn the_body_turns_back_from_the_torch_over_several_ticks() {
    for_seeds(24, |rng, dt| {
        let mut rig = booted(block([-3.0, 0.0, -1.0], [3.0, 4.0, 7.0]), Vec3::ZERO, dt);
        let torch = pressing(|buttons| buttons.torch = true);
        rig.step(Vec2::ZERO);
        rig.control(torch);
        let aim = Input::new(Vec3::ZERO, Vec3::X * rng.random_range(0.2..1.0));
        let mut states = rig.hold(aim, (1.1 / dt) as usize);
        assert_eq!(rig.state.mode, Mode::Blowtorch);

        let look = rig.state.look_direction();
        let angle = rig.state.look.x.to_degrees();
        states.extend(rig.hold(torch, (1.0 / dt) as usize));
        let jump = worst_jump(&states, |a, b| degrees(a.forward(), b.forward()));
        assert!(jump < 0.1 * angle, "{jump} of {angle} degrees");
        assert_near(rig.state.look_direction(), look, 1e-3);
        assert!(rig.state.look.x.abs() < 1e-3, "{}", rig.state.look);
    });
}

#[test]
fn up_does_not_jump_after_a_landing_beside_a_wall_or_under_a_beam() {
    let mut landings = 0;
    for_seeds(60, |rng, dt| {
        let wall = block([-9.0, 0.0, -2.0], [9.0, 9.0, rng.random_range(-0.6..-0.43)]);
        let beam = block([-9.0, 1.2, rng.random_range(0.6..1.2)], [9.0, 1.6, 1.5]);
        let mut rig = booted([floor(9.0), wall, beam].concat(), Vec3::ZERO, dt);
        let up = vec3(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0), 0.0).normalize();
        rig.state = State::new(Vec3::Y * 3.0 - up * 0.9, up, Vec3::NEG_Z, Mode::ZeroG);
        rig.state.flight.velocity = Vec3::NEG_Y * rng.random_range(1.5..4.0);
        let states = rig.run_for(Vec2::ZERO, 3.0);
        landings += u32::from(rig.state.mode == Mode::Magboots);

        // The default lets a turn speed up by 5,400 degrees a second in each second.
        let jump = worst_jump(&states, |a, b| degrees(a.up(), b.up()));
        assert!(jump < 5400.0 * dt * dt + 0.01, "{jump} degrees");
    });
    assert!(landings > 50, "{landings} landings");
}

/// The most times that `direction` turns back within half a second, by over a tenth of a degree.
fn most_reversals(states: &[State], dt: f32, direction: fn(&State) -> Vec3) -> usize {
    let mut times = Vec::new();
    let mut last = Vec3::ZERO;
    for (tick, pair) in states.windows(2).enumerate() {
        let change = direction(&pair[1]) - direction(&pair[0]);
        if change.length() < 0.1_f32.to_radians() {
            continue;
        }
        if change.dot(last) < 0.0 {
            times.push(tick as f32 * dt);
        }
        last = change;
    }
    let within = |start: &f32| times.iter().filter(|it| (*start..start + 0.5).contains(it)).count();
    times.iter().map(within).max().unwrap_or(0)
}

#[test]
fn over_spikes_the_body_turns_back_only_a_few_times_a_second() {
    let mut counts = Vec::new();
    for_seeds(100, |rng, dt| {
        let mut level = floor(30.0);
        for _ in 0..120 {
            let foot = vec3(rng.random_range(-2.5..2.5), 0.0, rng.random_range(-12.0..-1.0));
            let tip = foot + Vec3::Y * rng.random_range(0.2..0.9);
            let half = rng.random_range(0.05..0.3);
            let corners = [Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Z].map(|it| foot + it * half);
            level.extend((0..4).map(|at| [corners[at], corners[(at + 1) % 4], tip]));
        }
        let mut rig = booted(level, Vec3::ZERO, dt);
        rig.params.walk.speed = rng.random_range(2.0..6.0);
        let states = rig.run_for(vec2(rng.random_range(-0.2..0.2), 1.0), 3.0);
        for direction in [State::up, State::forward] {
            let most = most_reversals(&states, dt, direction);
            assert!(most <= 4, "{most} times in half a second");
            counts.push(most);
        }
    });

    // A fourth turn back has to wait, so it seldom falls within the same half second.
    let share = |times| counts.iter().filter(|it| **it == times).count() * 100 / counts.len();
    assert!(share(3) >= 5, "the spikes turned it back three times in only {}%", share(3));
    assert!(share(4) < 1, "it turned back four times in {}%", share(4));
}
