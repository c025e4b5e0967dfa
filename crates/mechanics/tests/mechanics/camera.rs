use glam::{Quat, Vec3, vec3};
use quarterstep_mechanics::camera::{Cue, Params, State, Target};
use quarterstep_mechanics::math::angle_between;

use crate::rig::{DT, assert_near};
use crate::shapes::about;

const AT_REST: Target = Target { center: Vec3::ZERO, look: Quat::IDENTITY };

#[test]
fn it_closes_half_the_gap_in_a_half_life_at_any_tick_rate() {
    for ticks in [3_u8, 6, 24] {
        let (mut params, mut camera) = (Params::default(), State::new(AT_REST));
        params.follow_lag = 0.1;
        let target = Target { center: Vec3::X * 2.0, look: about(Vec3::Z, 120.0) };
        (0..ticks).for_each(|_| camera.step(&params, target, None, 0.1 / f32::from(ticks)));
        assert_near(camera.anchor, Vec3::X, 1e-5);
        assert_near(camera.rotation * Vec3::Y, about(Vec3::Z, 60.0) * Vec3::Y, 1e-5);
    }
}

#[test]
fn it_goes_over_the_ceiling_with_no_flip_whatever_the_sign_of_the_look() {
    let (params, mut camera) = (Params::default(), State::new(AT_REST));
    for tick in 0..=420_u16 {
        let look = about(Vec3::X, f32::from(tick.min(180)));
        let before = camera.shot(&params).rotation;
        camera.step(
            &params,
            Target { look: if tick % 2 == 0 { look } else { -look }, ..AT_REST },
            None,
            DT,
        );
        assert!(
            angle_between(before * Vec3::Y, camera.shot(&params).rotation * Vec3::Y).to_degrees()
                < 1.01
        );
    }
    assert_near(camera.shot(&params).position, vec3(0.6, -0.7, -3.8), 1e-4);
}

#[test]
fn each_shake_has_its_own_size_and_length_and_leaves_nothing_behind() {
    for (cue, peak, seconds) in [(Cue::Launch, 2.5, 0.7), (Cue::Landing, -3.0, 0.45)] {
        let (params, mut camera) = (Params::default(), State::new(AT_REST));
        let pitches: Vec<_> = (0..90)
            .map(|tick| {
                camera.step(&params, AT_REST, (tick == 0).then_some(cue), DT);
                (camera.shot(&params).rotation * Vec3::NEG_Z).y.to_degrees()
            })
            .collect();
        let largest = pitches.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap();
        let length = pitches.iter().rposition(|&pitch| pitch != 0.0).unwrap() as f32 * DT;
        assert!(
            (largest - peak).abs() < 0.05 && (length - seconds).abs() < 3.0 * DT,
            "{largest} for {length}"
        );
        assert_eq!(camera, State::new(AT_REST));
    }
}
