//! What each control scheme does with the same sticks.

use glam::{Vec3, vec3};
use quarterstep_mechanics::locomotion::modes::Scheme;
use quarterstep_mechanics::locomotion::{Input, Mode};
use quarterstep_mechanics::math::angle_between;

use crate::modes::launch;
use crate::rig::{Rig, assert_near};
use crate::shapes::*;

/// In empty space, flying forward at `speed`.
fn flying(scheme: Scheme, speed: f32) -> Rig {
    let mut rig = Rig::new(Vec::new(), Vec3::ZERO, Mode::ZeroG);
    (rig.params.zero_g.scheme, rig.state.flight.velocity) = (scheme, Vec3::NEG_Z * speed);
    rig
}

fn turning(turn: Vec3) -> Input {
    Input::new(Vec3::ZERO, turn)
}

fn pushing(movement: Vec3) -> Input {
    Input::new(movement, Vec3::ZERO)
}

#[test]
fn six_dof_has_all_six_axes_and_coasts() {
    for (stick, direction) in [(Vec3::X, Vec3::X), (Vec3::Y, Vec3::NEG_Z), (Vec3::Z, Vec3::Y)] {
        let mut rig = flying(Scheme::SixDof, 0.0);
        assert_near(rig.hold(pushing(stick), 30)[29].velocity, direction * 2.5, 1e-3);
        rig.hold(pushing(stick), 60);
        assert_near(rig.hold(Input::default(), 60)[59].velocity, direction * 3.5, 1e-3);
    }
    // Up to speed and down again cancel, so 54 ticks at 100 degrees a second is a quarter turn.
    for (stick, forward, up) in
        [(Vec3::X, Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::NEG_Z, Vec3::X)]
    {
        let mut rig = flying(Scheme::SixDof, 0.0);
        rig.hold(turning(stick), 54);
        rig.hold(Input::default(), 30);
        assert_near(rig.state.forward(), forward, 1e-3);
        assert_near(rig.state.feet + rig.state.up() * 0.9, Vec3::Y * 0.9, 1e-4);
        assert_near(rig.state.up(), up, 1e-3);
    }
}

#[test]
fn stepped_turns_always_end_on_a_multiple_of_the_step() {
    for (held_ticks, steps) in [(1, 1.0), (20, 1.0), (60, 2.0)] {
        let mut rig = flying(Scheme::SteppedTurns, 0.0);
        rig.hold(Input::new(Vec3::Z, vec3(0.8, 0.3, 0.0)), held_ticks);
        rig.hold(Input::default(), 90);
        assert_near(rig.state.forward(), about(Vec3::Y, -45.0 * steps) * Vec3::NEG_Z, 1e-4);
        assert!(rig.state.velocity.y > 0.0);
    }
}

#[test]
fn a_straight_shot_ignores_the_sticks_and_a_steered_one_only_bends() {
    let everything = Input::new(Vec3::ONE, vec3(1.0, 0.0, 1.0));
    let straight = flying(Scheme::StraightShot, 2.0).hold(everything, 120).remove(119);
    assert_near(straight.velocity, Vec3::NEG_Z * 2.0, 1e-4);
    assert_eq!(straight.forward(), Vec3::NEG_Z);

    let steered = flying(Scheme::SteeredShot, 2.0).hold(everything, 120).remove(119);
    assert!((angle_between(steered.velocity, Vec3::NEG_Z).to_degrees() - 30.0).abs() < 0.5);
    assert_near(steered.velocity, steered.forward() * 2.0, 1e-3);
    assert_near(steered.up(), Vec3::Y, 1e-5);
}

#[test]
fn point_and_click_flies_to_what_was_looked_at_and_stops() {
    let mut rig = Rig::new(plane(Vec3::NEG_Z * 10.0, Vec3::Z), Vec3::ZERO, Mode::ZeroG);
    (rig.params.zero_g.scheme, rig.params.zero_g.auto_land) = (Scheme::PointAndClick, false);
    assert_eq!(rig.hold(pushing(Vec3::ONE), 30)[29].feet, Vec3::ZERO);
    rig.control(launch());
    // Looking elsewhere afterwards does not change where it goes.
    rig.hold(turning(Vec3::X), 360);
    assert_near(rig.state.feet, Vec3::NEG_Z * 9.1, 0.005);
    assert_near(rig.state.velocity, Vec3::ZERO, 0.01);
}

#[test]
fn always_forward_follows_its_nose_and_only_one_kind_reverses() {
    for (scheme, pulled_back) in
        [(Scheme::AlwaysForward, 0.0), (Scheme::AlwaysForwardReverse, -1.5)]
    {
        let mut rig = flying(scheme, 0.0);
        rig.hold(Input::new(Vec3::X, Vec3::Y), 54);
        assert_near(rig.hold(Input::default(), 120)[119].velocity, Vec3::Y * 3.5, 0.01);
        assert_near(rig.hold(pushing(Vec3::NEG_Y), 120)[119].velocity, Vec3::Y * pulled_back, 0.01);
    }
}

#[test]
fn the_lean_eases_off_against_a_wall() {
    let mut rig = Rig::new(plane(Vec3::NEG_Z * 5.0, Vec3::Z), Vec3::ZERO, Mode::ZeroG);
    rig.params.zero_g.auto_land = false;
    let states = rig.hold(pushing(Vec3::Y), 240);
    assert!(states[80].gait.lean.y > 24.0 && states[239].gait.lean.y < 1.0);
}
