//! Where a walker can go follows from the geometry, whatever its speed, its heading and the tick.

use glam::{Vec2, Vec3, vec2, vec3};
use quarterstep_mechanics::locomotion::{Input, Mode, State};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::rig::{Rig, SKIN, for_seeds, log_range};
use crate::shapes::*;

/// A walker at a random speed, facing -Z.
fn walker(level: Soup, feet: Vec3, rng: &mut Pcg64, dt: f32) -> Rig {
    let mut rig = Rig::new(level, feet, Mode::Walk);
    rig.dt = dt;
    rig.params.walk.speed = log_range(rng, 0.2, 12.0);
    rig
}

/// The stick, so many degrees to the right of forward.
fn stick(degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    vec2(sin, cos)
}

/// Holds the stick for as long as it takes to go `distance` along Z on open ground.
fn cross(rig: &mut Rig, stick: Vec2, distance: f32) -> Vec<State> {
    rig.run_for(stick, distance / (rig.params.walk.speed * stick.y.abs()))
}

#[track_caller]
fn assert_stands_at(rig: &Rig, height: f32) {
    let feet = rig.state.feet;
    assert!(
        (feet.y - height - SKIN).abs() < 1e-3,
        "{feet}, not on {height}: {:?}",
        rig.params.walk
    );
}

#[track_caller]
fn assert_grounded(states: &[State]) {
    let airborne = states.iter().find(|state| state.floor.is_none());
    assert!(airborne.is_none(), "{airborne:?}");
}

/// No tick of a walk goes back, or is over 1.6 times its `speed`. It may sink at 3 m/s.
#[track_caller]
fn assert_smooth(states: &[State], stick: Vec2, speed: f32) {
    assert_grounded(states);
    for state in &states[1..] {
        let least = if state.velocity.y < 0.0 { 3.1 } else { 0.0 };
        let most = (1.6 * speed).max(least);
        let forwards = state.velocity.dot(vec3(stick.x, 0.0, -stick.y));
        assert!(forwards > -0.06, "{} at {}", state.velocity, state.feet);
        assert!(
            state.velocity.length() < most,
            "{} at {}, over {most}",
            state.velocity,
            state.feet
        );
    }
}

/// A step across the way at z = -1, whose riser leans back by `run`.
fn step(height: f32, run: f32) -> Soup {
    let edge = |y: f32, z: f32| [vec3(-40.0, y, z), vec3(40.0, y, z)];
    let [a, b] = edge(0.0, -1.0);
    let [d, c] = edge(height, -1.0 - run);
    let [e, f] = edge(height, -20.0);
    [floor(40.0), quad(a, b, c, d), quad(d, c, f, e)].concat()
}

#[test]
fn a_step_is_climbed_if_it_is_under_the_step_height_and_is_spread_over_time() {
    for_seeds(120, |rng, dt| {
        let step_height = rng.random_range(0.2..0.7);
        let radius = rng.random_range(0.2..0.6);
        let is_low = rng.random_bool(0.75);
        let share = if is_low { rng.random_range(0.05..0.99) } else { rng.random_range(1.02..2.0) };
        let height = step_height * share;
        let run = if rng.random() { 0.0 } else { height * rng.random_range(0.0..0.9) };
        let mut rig = walker(step(height, run), vec3(0.0, 0.0, -0.3), rng, dt);
        rig.params.walk.step_height = step_height;
        rig.params.capsule.radius = radius;
        let stick = stick(rng.random_range(-75.0..75.0));
        println!("{height} m over {run} m, radius {radius}, stick {stick}");

        let speed = rig.params.walk.speed;
        assert_smooth(&cross(&mut rig, stick, 2.5), stick, speed);
        assert_stands_at(&rig, if is_low { height } else { 0.0 });
        assert_smooth(&cross(&mut rig, -stick, 3.5), -stick, speed);
        assert_stands_at(&rig, 0.0);
    });
}

#[test]
fn steep_stairs_are_walked_up_and_down() {
    for_seeds(60, |rng, dt| {
        let riser = rng.random_range(0.1..0.345);
        let tread = rng.random_range(0.1..0.35);
        let mut level = floor(40.0);
        for stair in 0..8_u8 {
            let stair = f32::from(stair);
            level.extend(block(
                [-40.0, 0.0, -20.0],
                [40.0, riser * (stair + 1.0), -1.0 - tread * stair],
            ));
        }
        let mut rig = walker(level, vec3(0.0, 0.0, -0.4), rng, dt);
        let stick = stick(rng.random_range(-60.0..60.0));
        println!("risers of {riser} on treads of {tread}, stick {stick}");

        let speed = rig.params.walk.speed;
        let length = 1.5 + 8.0 * (riser + tread);
        assert_smooth(&cross(&mut rig, stick, length), stick, speed);
        assert_stands_at(&rig, 8.0 * riser);
        assert_smooth(&cross(&mut rig, -stick, 1.5 * length), -stick, speed);
        assert_stands_at(&rig, 0.0);
    });
}

#[test]
fn a_step_beyond_a_narrow_gap_is_climbed() {
    for_seeds(24, |rng, dt| {
        // The round foot meets the nose before the feet reach the gap.
        let height = rng.random_range(0.25..0.34);
        let gap = rng.random_range(0.2..0.36);
        let near = block([-40.0, -1.0, -1.0], [40.0, 0.0, 9.0]);
        let far = block([-40.0, -1.0, -20.0], [40.0, height, -1.0 - gap]);
        let mut rig = walker([near, far].concat(), Vec3::ZERO, rng, dt);
        let stick = stick(rng.random_range(-60.0..60.0));
        let speed = rig.params.walk.speed;
        assert_smooth(&cross(&mut rig, stick, 2.5), stick, speed);
        assert_stands_at(&rig, height);
    });
}

#[test]
fn the_trim_of_a_wall_is_not_climbed() {
    for_seeds(24, |rng, dt| {
        let depth = rng.random_range(0.005..0.06);
        let trim = block([-40.0, 0.0, -2.0], [40.0, rng.random_range(0.15..0.34), -1.0 + depth]);
        let wall = block([-40.0, 0.0, -2.0], [40.0, 4.0, -1.0]);
        let mut rig = walker([floor(40.0), trim, wall].concat(), Vec3::ZERO, rng, dt);
        rig.params.ledge_guard.enabled = rng.random();
        for state in cross(&mut rig, stick(rng.random_range(-70.0..70.0)), 1.5) {
            assert!(state.feet.y < SKIN + 1e-3, "{}", state.feet);
        }
    });
}

#[test]
fn a_kerb_that_is_hugged_is_mounted_once_it_is_low_enough() {
    for_seeds(40, |rng, dt| {
        // The side of a ramp, at x = 0.45, that is level with the floor at z = -length.
        let length = rng.random_range(14.0..24.0);
        let top = rng.random_range(0.4..0.7);
        let corner = |x: f32, z: f32| vec3(x, top * (1.0 + z / length), z);
        let [a, b] = [corner(0.45, 0.0), corner(0.45, -length)];
        let mut level = [floor(40.0), quad(a, b, corner(9.0, -length), corner(9.0, 0.0))].concat();
        level.push([a, b, a.with_y(0.0)]);
        let mut rig = walker(level, vec3(0.0, 0.0, -0.5), rng, dt);
        rig.params.walk.speed = log_range(rng, 0.7, 12.0);
        let stick = stick(rng.random_range(7.0..20.0));

        let states = cross(&mut rig, stick, length - 1.0);
        assert_grounded(&states);
        for state in &states {
            // The nose that it rolls onto is a little way ahead.
            let kerb = corner(0.0, state.feet.z - 0.05).y;
            assert!(kerb < 0.36 || state.feet.y < SKIN + 1e-3, "{} by {kerb} m", state.feet);
        }
        assert!(rig.state.feet.x > 0.45, "{}", rig.state.feet);
    });
}

/// Two faces that meet along Z, each so many degrees steep.
fn valley(left: f32, right: f32) -> Soup {
    let face = |degrees: f32| {
        let rim = about(Vec3::Z, degrees) * Vec3::X * 4.0;
        quad(Vec3::Z * 30.0, Vec3::Z * -30.0, rim - Vec3::Z * 30.0, rim + Vec3::Z * 30.0)
    };
    [face(right), face(180.0 - left)].concat()
}

#[test]
fn a_valley_of_steep_faces_is_a_floor_if_its_crease_is_flat_enough() {
    for_seeds(60, |rng, dt| {
        let is_flat = rng.random_bool(0.75);
        let tilt = if is_flat { rng.random_range(0.0..40.0) } else { rng.random_range(50.0..60.0) };
        let turn = about(Vec3::X, tilt);
        let level =
            turned(&valley(rng.random_range(48.0..75.0), rng.random_range(48.0..75.0)), turn);
        let mut rig = walker(level, Vec3::Y * 2.8, rng, dt);
        rig.run_for(Vec2::ZERO, 1.5);
        assert_eq!(rig.state.floor.is_some(), is_flat, "tilted by {tilt}: {:?}", rig.state);
        if !is_flat {
            return;
        }

        let start = rig.state.feet;
        assert_grounded(&rig.run_for(Vec2::ZERO, 0.5));
        assert!(rig.state.feet.distance(start) < 1e-3, "{start} to {}", rig.state.feet);

        // Up the crease and down it, pressing into a side as well.
        for way in [1.0, -1.0] {
            let start = rig.state.feet;
            let stick = stick(rng.random_range(-40.0..40.0)) * way;
            assert_grounded(&cross(&mut rig, stick, 2.0));
            let moved = turn.conjugate() * (rig.state.feet - start);
            assert!(-moved.z * way > 1.9, "{moved}, tilted by {tilt}");
            assert!(moved.truncate().length() < 3e-3, "{moved}, tilted by {tilt}");
        }
    });
}

#[test]
fn a_step_leads_out_of_a_valley_and_back_into_it() {
    for_seeds(40, |rng, dt| {
        let steepness: f32 = rng.random_range(48.0..65.0);
        let feet = 0.41 / libm::cosf(steepness.to_radians()) - 0.4;
        let top = feet + rng.random_range(0.05..0.3);
        let level = [valley(steepness, steepness), block([-4.0, -1.0, -20.0], [4.0, top, -1.0])];
        let mut rig = walker(level.concat(), Vec3::Y * feet, rng, dt);
        assert_grounded(&cross(&mut rig, Vec2::Y, 2.5));
        assert_stands_at(&rig, top);
        assert_grounded(&cross(&mut rig, Vec2::NEG_Y, 3.5));
        assert_stands_at(&rig, feet - SKIN);
    });
}

fn jump() -> Input {
    let mut input = Input::default();
    input.buttons.jump = true;
    input
}

#[test]
fn a_jump_reaches_its_height_in_the_time_that_gravity_gives() {
    for_seeds(24, |rng, dt| {
        let mut rig = walker(floor(9.0), Vec3::ZERO, rng, dt);
        let height = rng.random_range(0.3..3.0);
        let gravity = rng.random_range(4.0..30.0);
        rig.params.walk.jump_height = height;
        rig.params.walk.gravity = gravity;
        rig.step(Vec2::ZERO);

        // The button stays down, and must not act again.
        let states = rig.hold(jump(), (3.0 / dt) as usize);
        let highest = states.iter().map(|state| state.feet.y - SKIN).fold(0.0, f32::max);
        assert!((highest - height).abs() < 0.005, "{highest} of {height}");
        let seconds = states.iter().filter(|state| state.floor.is_none()).count() as f32 * dt;
        let expected = (8.0 * height / gravity).sqrt();
        assert!((seconds - expected).abs() < dt + 0.01, "{seconds} s against {expected}");
    });
}

#[test]
fn there_is_no_jump_by_default_or_in_magboots() {
    for (mode, jump_height) in [(Mode::Walk, None), (Mode::Magboots, Some(1.0))] {
        let mut rig = Rig::new(floor(9.0), Vec3::ZERO, mode);
        if let Some(height) = jump_height {
            rig.params.walk.jump_height = height;
        }
        rig.step(Vec2::ZERO);
        assert_grounded(&rig.hold(jump(), 10));
    }
}

#[test]
fn a_ceiling_ends_the_rise_of_a_jump() {
    let mut rig = Rig::new(block([-9.0, 0.0, -9.0], [9.0, 2.0, 9.0]), Vec3::ZERO, Mode::Walk);
    rig.params.walk.jump_height = 2.0;
    rig.step(Vec2::ZERO);
    // It rises 0.18 m in 2 ticks, and falls back in 12. A free jump would take 77.
    let airborne = rig.hold(jump(), 60).iter().filter(|state| state.floor.is_none()).count();
    assert!((12..=16).contains(&airborne), "{airborne} ticks");
}
