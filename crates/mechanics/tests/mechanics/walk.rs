//! Slopes, steps, ledges and moving bodies.

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use quarterstep_mechanics::collision::{BodyId, BodyMotion, Mesh, Pose, World};
use quarterstep_mechanics::locomotion::{self, Input, Mode};

use crate::rig::{DT, Rig, SKIN, assert_near};
use crate::shapes::*;

fn walker(level: Soup) -> Rig {
    let mut rig = Rig::new(level, Vec3::ZERO, Mode::Walk);
    rig.step(Vec2::ZERO);
    rig
}

/// A slope that rises towards -Z from z = -1.
fn slope(degrees: f32) -> Soup {
    plane(Vec3::NEG_Z, about(Vec3::X, degrees) * Vec3::Y)
}

#[test]
fn strafing_moves_at_full_speed_without_turning() {
    let mut rig = walker(floor(20.0));
    let end = rig.run(vec2(1.0, 1.0), 60).remove(59);
    assert_near(end.feet, vec3(3.0, 0.0, -3.0) / 2f32.sqrt() + Vec3::Y * SKIN, 1e-4);
    assert_eq!(end.forward(), Vec3::NEG_Z);
}

#[test]
fn positive_yaw_turns_right_at_the_turn_rate() {
    let mut rig = walker(floor(20.0));
    rig.hold(Input::new(Vec3::ZERO, Vec3::X), 30);
    assert_near(rig.state.forward(), Vec3::X, 1e-5);
}

#[test]
fn a_walkable_slope_is_climbed_and_descended_at_full_speed() {
    for degrees in [10.0, 30.0, 45.0] {
        let mut rig = walker([floor(20.0), slope(degrees)].concat());
        let climbing = rig.run(Vec2::Y, 90).remove(89);
        assert_near(climbing.velocity, about(Vec3::X, degrees) * Vec3::NEG_Z * 3.0, 1e-3);
        assert!(rig.run(Vec2::NEG_Y, 100).iter().all(|state| state.floor.is_some()));
        assert!((rig.state.feet.y - SKIN).abs() < 1e-4 && rig.state.feet.z > 0.3);
    }
}

#[test]
fn a_steep_slope_is_a_wall_that_can_be_slid_along() {
    for degrees in [50.0, 70.0, 89.0] {
        let mut rig = walker([floor(20.0), slope(degrees)].concat());
        let states = rig.run(vec2(0.6, 0.8), 120);
        assert!(states.iter().all(|state| (state.feet.y - SKIN).abs() < 1e-3), "{degrees}");
        for state in &states[60..] {
            assert_near(state.velocity, vec3(1.8, 0.0, 0.0), 0.018);
        }
    }
}

#[test]
fn steps_are_climbed_up_to_the_step_height_at_any_speed() {
    for (height, climbs) in [(0.05, true), (0.2, true), (0.34, true), (0.37, false), (0.6, false)] {
        for speed in [0.5, 3.0, 15.0] {
            let mut rig =
                walker([floor(20.0), block([-9.0, 0.0, -20.0], [9.0, height, -1.0])].concat());
            rig.params.walk.speed = speed;
            let ticks = (180.0 / speed) as usize;
            let top = if climbs { height } else { 0.0 };
            assert!(
                (rig.run(Vec2::Y, ticks)[ticks - 1].feet.y - top - SKIN).abs() < 1e-3,
                "{height} m at {speed}"
            );
            rig.run(Vec2::NEG_Y, ticks);
            assert!(
                (rig.state.feet.y - SKIN).abs() < 1e-3 && rig.state.feet.z > -0.3,
                "{height} m at {speed}"
            );
        }
    }
}

#[test]
fn a_step_with_a_sloping_riser_is_climbed() {
    let edge = |y: f32, z: f32| [vec3(-5.0, y, z), vec3(5.0, y, z)];
    let ([a, b], [d, c], [e, f]) = (edge(0.0, -1.0), edge(0.33, -1.19), edge(0.33, -9.0));
    let mut rig = walker([floor(20.0), quad(a, b, c, d), quad(d, c, f, e)].concat());
    assert!((rig.run(Vec2::Y, 60)[59].feet.y - 0.33 - SKIN).abs() < 1e-3);
}

#[test]
fn stairs_are_walked_both_ways_without_leaving_the_ground() {
    let step = |i: u8| {
        block([-9.0, 0.0, -20.0], [9.0, 0.2 * f32::from(i + 1), -1.0 - 0.28 * f32::from(i)])
    };
    let mut rig = walker([floor(20.0), (0..10).flat_map(step).collect()].concat());
    let mut states = rig.run(vec2(0.3, 1.0), 130);
    assert!((rig.state.feet.y - 2.0 - SKIN).abs() < 1e-3, "{}", rig.state.feet);
    states.extend(rig.run(vec2(-0.3, -1.0), 140));
    assert!((rig.state.feet.y - SKIN).abs() < 1e-3);
    assert!(states.iter().all(|state| state.floor.is_some() && state.velocity.length() > 1.0));
}

#[test]
fn a_ledge_slides_like_a_wall_and_holds_at_its_corner() {
    let mut rig = walker(block([-1.0, -1.0, -1.0], [6.0, 0.0, 1.0]));
    let states = rig.run(vec2(0.6, 0.8), 300);
    for state in &states[40..190] {
        assert!((state.feet.z + 1.1).abs() < 1e-3, "{}", state.feet);
        assert_near(state.velocity, vec3(1.8, 0.0, 0.0), 0.018);
    }
    assert!(states.iter().all(|state| state.floor.is_some()));
    assert!(
        (vec2(rig.state.feet.x, rig.state.feet.z).distance(vec2(6.0, -1.0)) - 0.1).abs() < 1e-3
    );
    assert!(rig.state.velocity.length() < 0.006 && rig.step(vec2(0.6, 0.8)).at_ledge);
    assert!(rig.run(Vec2::NEG_Y, 10)[9].velocity.z > 2.9);
}

#[test]
fn the_side_of_a_ramp_is_a_ledge_too() {
    let ramp = turned(&block([-1.0, -1.0, -9.0], [1.0, 0.0, 9.0]), about(Vec3::X, 25.0));
    let mut rig = walker(ramp);
    for stick in [vec2(0.8, 0.6), vec2(0.8, -0.6)] {
        for state in &rig.run(stick, 120)[50..] {
            assert!(
                (state.feet.x - 1.1).abs() < 1e-3 && state.velocity.z * -stick.y > 0.9,
                "{state:?}"
            );
        }
    }
}

#[test]
fn with_the_guard_off_the_character_falls_and_lands() {
    let mut rig = walker([floor(1.0), block([-20.0, -6.0, -20.0], [20.0, -5.0, 20.0])].concat());
    rig.params.ledge_guard.enabled = false;
    let states = rig.run(Vec2::Y, 150);
    let airborne = states.iter().filter(|state| state.floor.is_none()).count();
    // It has rolled 0.2 m down the edge by the time it lets go, and is dropping at walking speed.
    let free_fall = ((9.0 + 2.0 * 4.8 * 9.81_f32).sqrt() - 3.0) / 9.81 / DT;
    assert!((airborne as f32 - free_fall).abs() < 4.0, "{airborne} ticks against {free_fall}");
    assert!((rig.state.feet.y + 5.0 - SKIN).abs() < 1e-4);
}

#[test]
fn a_crack_is_crossed_and_a_gap_is_not_at_any_speed() {
    for (width, crosses) in [(0.15, true), (0.7, false)] {
        for speed in [3.0, 20.0] {
            let mut rig =
                walker([floor(1.0), block([-1.0, -1.0, -40.0], [1.0, 0.0, -1.0 - width])].concat());
            rig.params.walk.speed = speed;
            assert_eq!(rig.run(Vec2::Y, 60)[59].feet.z < -2.0, crosses, "{width} m at {speed}");
        }
    }
}

/// Steps an idle character beside a body, checking with the oracle that they never overlap.
fn stand_by(rig: &mut Rig, body: Soup, ticks: usize, pose_at: impl Fn(f32) -> Pose) {
    let mesh = Mesh::new(body.clone());
    for tick in 0..ticks {
        let (before, after) = (pose_at(tick as f32 * DT), pose_at((tick + 1) as f32 * DT));
        let mut world = World::new(&rig.mesh);
        world.add_body(&mesh, BodyMotion { body: BodyId(1), before, after });
        locomotion::step(&mut rig.state, &rig.params, Input::default(), &world, DT, &mut ());
        let placed = Mesh::new(body.iter().map(|t| t.map(|corner| after.world_from_body(corner))));
        assert!(gap(&placed, rig.state.capsule(&rig.params.capsule)) > 0.0, "tick {tick}");
    }
}

#[test]
fn a_moving_box_pushes_an_idle_capsule_however_fast_and_thin() {
    for (speed, ticks) in [(1.0, 240), (60.0, 4)] {
        let mut rig = walker(floor(20.0));
        let slider = |time| Pose { position: Vec3::X * speed * time, rotation: Quat::IDENTITY };
        stand_by(&mut rig, block([-1.05, 0.0, -2.0], [-1.0, 3.0, 2.0]), ticks, slider);
        assert_near(rig.state.feet, vec3(3.41, SKIN, 0.0), 1e-3);
    }
}

#[test]
fn a_platform_carries_and_turns_its_rider() {
    let mut rig = Rig::new(Vec::new(), Vec3::X * 2.0, Mode::Walk);
    stand_by(&mut rig, floor(3.0), 1, |_| Pose::default());
    let lift = |time| Pose { position: Vec3::Y * time, rotation: about(Vec3::Y, 90.0 * time) };
    stand_by(&mut rig, floor(3.0), 60, lift);
    assert_near(rig.state.feet, vec3(0.0, 1.0 + SKIN, -2.0), 1e-3);
    assert_near(rig.state.forward(), Vec3::NEG_X, 1e-3);
}
