//! The ways between modes, launches and landings.

use glam::{Vec2, Vec3, vec3};
use quarterstep_mechanics::locomotion::modes::{Cause, HeadingSource, Refusal};
use quarterstep_mechanics::locomotion::{Buttons, Input, Mode, State};

use crate::rig::{DT, Rig, SKIN, assert_near};
use crate::shapes::*;

pub fn pressing(press: impl Fn(&mut Buttons)) -> Input {
    let mut input = Input::default();
    press(&mut input.buttons);
    input
}

pub fn launch() -> Input {
    pressing(|buttons| buttons.launch = true)
}

/// On the floor of a room, one metre from the wall ahead.
fn in_a_room(mode: Mode) -> Rig {
    let mut rig = Rig::new(block([-5.0, 0.0, -1.3], [5.0, 8.0, 9.0]), Vec3::Y * SKIN, mode);
    rig.step(Vec2::ZERO);
    rig
}

fn outcome(rig: &mut Rig, input: Input) -> Option<Result<Cause, Refusal>> {
    rig.control(input).decision.map(|decision| decision.outcome)
}

#[test]
fn only_the_routes_of_the_graph_can_be_taken() {
    use Mode::{Blowtorch, Magboots, Walk, ZeroG};
    let buttons = [
        launch(),
        pressing(|buttons| buttons.land = true),
        pressing(|buttons| buttons.torch = true),
    ];
    for (from, ends) in [
        (Walk, [Walk, Walk, Walk]),
        (Magboots, [ZeroG, Magboots, Blowtorch]),
        (ZeroG, [ZeroG, Magboots, ZeroG]),
        (Blowtorch, [Blowtorch, Blowtorch, Magboots]),
    ] {
        for (button, end) in buttons.into_iter().zip(ends) {
            let mut rig = in_a_room(from);
            rig.params.zero_g.auto_land = false;
            let outcome = outcome(&mut rig, button);
            // The button stays down, and must not act again.
            rig.hold(button, 60);
            assert_eq!(rig.state.mode, end, "{from:?} with {button:?}");
            assert_eq!(outcome == Some(Ok(Cause::Pressed)), end != from);
            assert!(from != Walk || outcome == Some(Err(Refusal::NoRoute)));
        }
    }
}

#[test]
fn a_refusal_says_why() {
    let torch = pressing(|buttons| buttons.torch = true);
    let mut rig = in_a_room(Mode::Magboots);
    rig.state.look.y = -0.5;
    assert_eq!(outcome(&mut rig, launch()), Some(Err(Refusal::LookingIntoFloor)));
    rig.state.look.y = 1.4;
    assert_eq!(outcome(&mut rig, torch), Some(Err(Refusal::NothingInReach)));
    rig.control(launch());
    assert_eq!(outcome(&mut rig, torch), Some(Err(Refusal::Busy)));

    let land = pressing(|buttons| buttons.land = true);
    assert_eq!(
        outcome(&mut Rig::new(Vec::new(), Vec3::ZERO, Mode::Magboots), launch()),
        Some(Err(Refusal::NoFloor))
    );
    assert_eq!(
        outcome(&mut Rig::new(floor(9.0), Vec3::Y * 3.0, Mode::ZeroG), land),
        Some(Err(Refusal::NothingInReach))
    );
    let mut in_a_duct =
        Rig::new(block([-0.5, -9.0, -0.6], [0.5, 9.0, 0.6]), Vec3::ZERO, Mode::ZeroG);
    assert_eq!(outcome(&mut in_a_duct, land), Some(Err(Refusal::NoRoom)));
}

#[test]
fn a_launch_moves_the_pivot_and_not_the_capsule_and_leaves_along_the_look() {
    let mut rig = Rig::new(floor(50.0), Vec3::Y * SKIN, Mode::Magboots);
    rig.hold(Input::new(Vec3::ZERO, vec3(1.0, 0.5, 0.0)), 30);
    let (capsule, look) = (rig.state.capsule(&rig.params.capsule), vec3(1.0, 1.0, 0.0).normalize());
    assert_near(rig.state.look_direction(), look, 1e-4);

    let mut ticks = 0;
    while rig.state.mode == Mode::Magboots {
        assert!(rig.control(launch()).flight.is_none());
        assert_near(rig.state.capsule(&rig.params.capsule).b, capsule.b, 1e-6);
        assert_near(rig.state.velocity, Vec3::ZERO, 1e-4);
        ticks += 1;
    }
    assert!((ticks as f32 * DT - rig.params.launch.time).abs() <= DT * 1.01);
    assert_near(rig.state.pivot_of(capsule), capsule.a.midpoint(capsule.b), 1e-6);

    for state in rig.run(Vec2::ZERO, 90) {
        assert_near(state.velocity, look * 3.5, 1e-3);
        assert_near(state.look_direction(), look, 1e-3);
    }
    assert_near(rig.state.forward(), look, 1e-3);
}

/// Flies at the wall z = 0 in this pose, and returns the pose predicted from afar and the end state.
fn land_on_wall(up: Vec3, forward: Vec3) -> (HeadingSource, State) {
    let mut rig = Rig::new(plane(Vec3::ZERO, Vec3::Z), Vec3::ZERO, Mode::ZeroG);
    rig.state = State::new(vec3(1.0, 2.0, 6.0) - up * 0.9, up, forward, Mode::ZeroG);
    rig.state.flight.velocity = vec3(0.5, 0.0, -3.0);
    let predicted = rig.control(Input::default()).landing.unwrap();

    let states = rig.run(Vec2::ZERO, 200);
    let middle = |state: &State| state.feet + state.up() * 0.9;
    for pair in states.windows(2) {
        assert!(
            middle(&pair[0]).distance(middle(&pair[1])) < 3.2 * DT
                && pair[1].velocity.length() < 4.5,
            "{pair:#?}"
        );
    }
    assert_eq!(
        (rig.state.mode, rig.state.pivot, rig.state.floor.is_some()),
        (Mode::Magboots, 0.0, true)
    );
    assert_near(rig.state.capsule(&rig.params.capsule).b, predicted.capsule(&rig.params).b, 0.002);
    assert_near(rig.state.up(), Vec3::Z, 1e-3);
    (predicted.heading_from, rig.state)
}

#[test]
fn a_landing_ends_in_the_predicted_pose_with_a_projected_heading() {
    for (up, forward, source, heading) in [
        (Vec3::Y, vec3(1.0, 0.0, -1.0), HeadingSource::Forward, Vec3::X),
        (Vec3::Y, vec3(0.1, 0.0, -1.0), HeadingSource::Up, Vec3::Y),
        (Vec3::X, Vec3::Z, HeadingSource::Up, Vec3::NEG_X),
        (Vec3::NEG_Z, Vec3::Y, HeadingSource::Forward, Vec3::Y),
    ] {
        let (from, state) = land_on_wall(up, forward);
        assert_eq!(from, source);
        assert_near(state.forward(), heading, 1e-3);
    }
}

#[test]
fn the_torch_aims_within_its_limit_while_the_body_holds_its_heading() {
    let mut rig = in_a_room(Mode::Magboots);
    rig.params.blowtorch.reach = 3.0;
    rig.control(pressing(|buttons| buttons.torch = true));
    rig.hold(Input::new(Vec3::X, Vec3::X), 120);
    let burning = rig.control(Input::default()).torch.unwrap();
    assert_near(rig.state.forward(), Vec3::NEG_Z, 1e-4);
    assert_near(burning.point, vec3(1.0 + 1.3, 1.41, -1.3), 0.002);
}
