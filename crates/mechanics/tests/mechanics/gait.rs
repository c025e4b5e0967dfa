//! Root motion, its feedback from walls, and turning to move.

use glam::{Vec2, Vec3, vec2};
use quarterstep_mechanics::locomotion::Mode;
use quarterstep_mechanics::locomotion::gait::{SpeedCurve, StartDirection, Style};

use crate::rig::{Rig, SKIN, assert_near};
use crate::shapes::*;

fn by_a_wall() -> Rig {
    let mut rig = Rig::new(
        [floor(50.0), plane(Vec3::NEG_Z * 2.0, Vec3::Z)].concat(),
        Vec3::Y * SKIN,
        Mode::Walk,
    );
    rig.params.root_motion.enabled = true;
    rig
}

#[test]
fn the_speed_follows_the_curve_of_the_set_and_keeps_its_mean() {
    for (mode, slowest, fastest) in [(Mode::Walk, 0.92, 1.08), (Mode::Magboots, 0.6, 1.25)] {
        let mut rig = Rig::new(floor(50.0), Vec3::Y * SKIN, mode);
        rig.params.root_motion.enabled = true;
        // 380 ticks at 3 m/s is ten whole cycles.
        let speeds: Vec<_> =
            rig.run(Vec2::Y, 380).iter().map(|state| state.velocity.length() / 3.0).collect();
        assert!((rig.state.feet.z + 19.0).abs() < 0.05);
        assert!((speeds.iter().copied().fold(9.0, f32::min) - slowest).abs() < 0.05);
        assert!((speeds.iter().copied().fold(0.0, f32::max) - fastest).abs() < 0.05);
    }
    let mut rig = by_a_wall();
    rig.params.root_motion.curves.strafe = SpeedCurve(vec![0.5]);
    assert_near(rig.run(Vec2::X, 9)[8].velocity, Vec3::X * 1.5, 1e-4);
}

#[test]
fn a_wall_turns_the_rate_down_to_a_minimum_that_still_walks_away() {
    let mut rig = by_a_wall();
    let states = rig.run(Vec2::Y, 120);
    assert_eq!((states[20].gait.rate, states[119].gait.rate), (1.0, 0.05));
    let away = rig.run(Vec2::NEG_Y, 60);
    assert!(away[59].gait.rate == 1.0 && away[59].feet.z > 0.5);
}

#[test]
fn a_minimum_of_zero_leaves_it_stuck_until_the_minimum_is_raised() {
    let mut rig = by_a_wall();
    rig.params.root_motion.min_rate = 0.0;
    let at_wall = rig.run(Vec2::Y, 120)[119].feet;
    assert_eq!(rig.run(Vec2::NEG_Y, 120)[119].feet, at_wall);
    assert!(rig.step(Vec2::NEG_Y).stuck);
    rig.params.root_motion.min_rate = 0.01;
    assert!(rig.run(Vec2::NEG_Y, 60)[59].feet.z > 0.0);
}

fn turning_to_move() -> Rig {
    let mut rig = Rig::new(floor(50.0), Vec3::Y * SKIN, Mode::Walk);
    rig.params.walk.style = Style::TurnToMove;
    rig
}

#[test]
fn a_start_is_picked_by_angle_and_ends_facing_the_stick_with_the_look_unmoved() {
    use StartDirection::{BackLeft, BackRight, Forward, Left, Right};
    for (stick, direction, ticks) in [
        (vec2(0.3, 1.0), Forward, 11),
        (vec2(1.0, 0.2), Right, 21),
        (vec2(-1.0, -0.5), Left, 21),
        (vec2(0.2, -1.0), BackRight, 32),
        (vec2(-0.2, -1.0), BackLeft, 32),
    ] {
        let states = turning_to_move().run(stick, 60);
        let starts: Vec<_> = states.iter().filter_map(|state| state.gait.start).collect();
        assert!(
            starts.iter().all(|start| start.direction == direction)
                && starts.len().abs_diff(ticks) <= 1
        );
        let heading = Vec3::new(stick.x, 0.0, -stick.y).normalize();
        assert_near(states[ticks].forward(), heading, 1e-4);
        assert_near(states[59].velocity, heading * 3.0, 1e-3);
        for state in states {
            assert_near(state.look_direction(), Vec3::NEG_Z, 1e-4);
            assert!(state.velocity.cross(state.forward()).length() < 1e-3);
        }
    }
}

#[test]
fn it_leans_into_a_turn_and_straightens_after() {
    for side in [-1.0, 1.0] {
        let mut rig = turning_to_move();
        rig.run(Vec2::Y, 60);
        let states = rig.run(Vec2::X * side, 120);
        assert!(states[20].gait.lean.x * side > 7.0 && states[119].gait.lean.x.abs() < 0.01);
        assert!(states.iter().all(|state| state.gait.start.is_none()));
    }
}

#[test]
fn a_lean_ends_at_exactly_zero() {
    let mut rig = Rig::new(floor(9.0), Vec3::ZERO, Mode::Walk);
    rig.state.gait.lean = Vec2::new(14.0, -8.0);
    rig.run_for(Vec2::ZERO, 3.0);
    assert_eq!(rig.state.gait.lean, Vec2::ZERO);
}
