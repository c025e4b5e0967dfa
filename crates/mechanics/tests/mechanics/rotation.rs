//! Ways that turning on the spot fails in engines.

use glam::{Vec3, vec3};
use quarterstep_mechanics::collision::{Mesh, World};
use quarterstep_mechanics::locomotion::{Input, Mode};
use quarterstep_mechanics::math::angle_between;
use quarterstep_mechanics::rotation_sweep::{Counts, Event, Params, Swept, Turn};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::rig::{Rig, SKIN};
use crate::shapes::*;

/// Turns a capsule that is centred on the origin about its middle.
fn sweep(mesh: &Mesh, params: &Params, axis: Vec3, degrees: f32) -> Swept {
    let turn = Turn {
        capsule: upright(Vec3::NEG_Y * 0.9),
        pivot: Vec3::ZERO,
        axis,
        angle: degrees.to_radians(),
    };
    turn.sweep::<_, Event>(params, SKIN, &World::new(mesh), &mut ())
}

/// The oracle's least gap over `poses` poses of the accepted turn.
fn least_gap(mesh: &Mesh, swept: &Swept, poses: u16) -> f32 {
    let at = |pose| swept.wanted.capsule_at(swept.angle * f32::from(pose) / f32::from(poses));
    (0..=poses).map(|pose| gap(mesh, at(pose))).fold(f32::MAX, f32::min)
}

fn wall() -> Soup {
    plane(Vec3::X * 0.6, Vec3::X)
}

fn spike(tip: Vec3) -> Soup {
    let base = [vec3(0.02, 0.0, 2.0), vec3(-0.01, 0.02, 2.0), vec3(-0.01, -0.02, 2.0)]
        .map(|offset| tip + offset);
    (0..3).map(|side| [tip, base[side], base[(side + 1) % 3]]).collect()
}

fn manual(steps: u32, spheres: u32) -> Params {
    let mut params = Params::default();
    (params.counts, params.steps, params.spheres) = (Counts::Manual, steps, spheres);
    params
}

#[test]
fn a_turn_stops_at_a_wall_even_if_it_would_end_clear() {
    for degrees in [90.0, 180.0] {
        let swept = sweep(&Mesh::new(wall()), &Params::default(), Vec3::Z, degrees);
        assert!((swept.angle.to_degrees() - 22.33).abs() < 0.5, "{}", swept.angle.to_degrees());
    }
}

#[test]
fn spin_about_the_long_axis_is_never_blocked() {
    let snug = Mesh::new(block([-0.401, -0.901, -0.401], [0.401, 0.901, 0.401]));
    let swept = sweep(&snug, &Params::default(), Vec3::Y, 180.0);
    assert_eq!((swept.angle, swept.hit), (swept.wanted.angle, None));
}

#[test]
fn three_spheres_miss_a_spike_that_automatic_counts_stop_for() {
    let mesh = Mesh::new(spike(vec3(0.25, 0.0, 0.35)));
    let sparse = sweep(&mesh, &manual(4, 3), Vec3::Z, 90.0);
    let reference = sparse.reference(&World::new(&mesh));
    assert!(sparse.hit.is_none() && (least_gap(&mesh, &sparse, 1000) + 0.05).abs() < 1e-3);
    assert!(
        (reference.first_overlap.unwrap().to_degrees() - 39.2).abs() < 0.6,
        "poses are 0.46 degrees apart"
    );
    assert!((reference.deepest.unwrap().gap + 0.05).abs() < 1e-3);

    let automatic = sweep(&mesh, &Params::default(), Vec3::Z, 90.0);
    assert!(automatic.hit.is_some() && least_gap(&mesh, &automatic, 1000) > 0.0);
    assert_eq!(automatic.reference(&World::new(&mesh)).deepest, None);
}

#[test]
fn automatic_counts_keep_the_true_capsule_clear_of_anything() {
    let mut rng = Pcg64::seed_from_u64(14);
    let (mut blocked, mut free) = (0, 0);
    while blocked < 300 || free < 100 {
        let mesh = Mesh::new(turned(
            &spike(vec3(0.0, 0.0, rng.random_range(0.4..0.95))),
            about(random_direction(&mut rng), 90.0),
        ));
        if gap(&mesh, upright(Vec3::NEG_Y * 0.9)) < SKIN {
            continue;
        }
        let swept = sweep(
            &mesh,
            &Params::default(),
            random_direction(&mut rng),
            rng.random_range(1.0..180.0),
        );
        assert!(least_gap(&mesh, &swept, 200) > 0.0);
        // Nor does it stop for nothing.
        assert!(
            swept.hit.is_none() || gap(&mesh, swept.wanted.capsule_at(swept.angle)) < 1.5 * SKIN
        );
        *(if swept.hit.is_some() { &mut blocked } else { &mut free }) += 1;
    }
}

#[test]
fn the_reported_errors_are_the_textbook_ones() {
    let turn = Turn {
        capsule: upright(Vec3::NEG_Y * 0.9),
        pivot: Vec3::ZERO,
        axis: Vec3::Z,
        angle: 90_f32.to_radians(),
    };
    let mut events = Vec::new();
    turn.sweep(&manual(4, 3), 0.0, &World::new(&Mesh::new([])), &mut events);
    let Event::Planned { gap_error, arc_error, .. } = events[0] else { panic!() };
    assert!((gap_error - 0.0878).abs() < 1e-4 && (arc_error - 0.0096).abs() < 1e-4);
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Cast { .. })).count(), 12);
}

fn rolling_by_the_wall() -> (Rig, Input) {
    let mut rig = Rig::new(wall(), Vec3::NEG_Y * 0.9, Mode::ZeroG);
    rig.params.zero_g.auto_land = false;
    (rig, Input::new(Vec3::ZERO, Vec3::Z))
}

#[test]
fn in_flight_a_blocked_turn_stays_put_or_is_pushed_free() {
    let (mut rig, roll) = rolling_by_the_wall();
    rig.params.rotation_sweep.push_speed = 0.0;
    rig.hold(roll, 120);
    assert!((angle_between(rig.state.up(), Vec3::Y).to_degrees() - 22.33).abs() < 0.5);

    let (mut rig, roll) = rolling_by_the_wall();
    assert!(rig.hold(roll, 180).iter().any(|state| state.up().y < -0.9));
    assert!(rig.state.velocity.distance(Vec3::NEG_X * 0.5) < 1e-3);
}

#[test]
fn with_the_sweep_off_the_capsule_turns_through_the_wall() {
    let (mut rig, roll) = rolling_by_the_wall();
    rig.params.rotation_sweep.enabled = false;
    let gaps = (0..120).map(|_| {
        rig.control(roll);
        gap(&rig.mesh, rig.state.capsule(&rig.params.capsule))
    });
    assert!((gaps.fold(0.0, f32::min) + 0.3).abs() < 1e-3);
}
