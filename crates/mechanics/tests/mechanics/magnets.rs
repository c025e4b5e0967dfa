//! Each kind and refinement, with the behaviour on and with it switched off.

use glam::{Quat, Vec2, Vec3, vec3};
use quarterstep_mechanics::collision::{Mesh, Pose, World};
use quarterstep_mechanics::magnets::Polarity::{Attract, Neutral, Repel};
use quarterstep_mechanics::magnets::{
    Direct, Event, Input, Kind, Magnet, Params, Polarity, Probe, Reading, State,
};
use quarterstep_mechanics::platformer;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::rig::{DT, assert_near};
use crate::shapes::*;

const KINDS: [Kind; 6] =
    [Kind::Basic, Kind::Wall, Kind::Diagonal, Kind::Swing, Kind::SlideWall, Kind::SlideLaunch];

/// A 2 by 1 by 2 box at `center`, with a range of 5.
fn magnet(kind: Kind, center: Vec3) -> Magnet {
    Magnet::new(kind, Pose { position: center, rotation: Quat::IDENTITY }, vec3(2.0, 1.0, 2.0), 5.0)
}

fn probe(position: Vec3, polarity: Polarity) -> Probe {
    Probe { position, polarity, ..Probe::default() }
}

fn force(kind: Kind, params: &Params, position: Vec3, polarity: Polarity) -> Vec3 {
    magnet(kind, Vec3::ZERO).influence(params, probe(position, polarity)).total()
}

/// The behaviour must hold on defaults, and must stop holding when it is switched off.
#[track_caller]
fn depends_on(switch_off: impl Fn(&mut Params), holds: impl Fn(&Params) -> bool) {
    let mut params = Params::default();
    assert!(holds(&params), "it does not hold on defaults");
    switch_off(&mut params);
    assert!(!holds(&params), "it holds even when switched off");
}

/// Plays `controls(tick)` on a floor at y = 0.
fn play(
    params: &Params,
    magnets: &[Magnet],
    mut state: State,
    ticks: usize,
    controls: impl Fn(usize) -> Input,
) -> Vec<State> {
    let level = Mesh::new(floor(200.0));
    let tick = |tick| {
        state.step(params, magnets, controls(tick), &World::new(&level), DT, &mut ());
        state.clone()
    };
    (0..ticks).map(tick).collect()
}

fn holding(polarity: Polarity) -> Input {
    Input::new(platformer::Input::default(), polarity)
}

#[test]
fn the_player_runs_jumps_and_stops_by_the_book() {
    let run_and_jump = |tick| {
        Input::new(platformer::Input::new(Vec2::Y * f32::from(tick < 150), tick >= 60), Neutral)
    };
    let states = play(&Params::default(), &[], State::new(Vec3::ZERO), 180, run_and_jump);
    let apex = states.iter().map(|state| state.player.feet.y).fold(0.0, f32::max);
    assert!((apex - 7.0 * 7.0 / 36.0).abs() < 0.06, "{apex}");
    assert_near(states[140].player.velocity, Vec3::NEG_Z * 5.0, 1e-4);
    assert!(states[179].player.velocity == Vec3::ZERO && states[179].player.floor.is_some());
}

#[test]
fn the_clamped_sum_points_from_the_nearest_spot_and_the_unclamped_from_the_centre() {
    let (mut rng, mut unclamped) = (Pcg64::seed_from_u64(1), Params::default());
    unclamped.force.reading = Reading::Unclamped;
    for _ in 0..500 {
        let (point, basic) = (random_point(&mut rng, 4.0), magnet(Kind::Basic, Vec3::ZERO));
        let nearest = point.clamp(vec3(-1.0, -0.5, -1.0), vec3(1.0, 0.5, 1.0));
        assert_near(
            basic.influence(&Params::default(), probe(point, Repel)).sum,
            point - nearest,
            1e-5,
        );
        assert_near(basic.influence(&unclamped, probe(point, Repel)).sum, 2.0 * point, 1e-5);
    }
}

#[test]
fn a_face_can_be_moved_and_turned() {
    let mut basic = magnet(Kind::Basic, Vec3::ZERO);
    basic.adjustments[2] = (Vec3::Y, about(Vec3::Z, -60.0));
    assert_near(
        basic.influence(&Params::default(), probe(Vec3::Y * 3.5, Repel)).sum,
        vec3(0.75_f32.sqrt(), 0.5, 0.0),
        1e-5,
    );
}

#[test]
fn a_basic_magnet_is_stronger_up_close_both_ways() {
    depends_on(
        |params| params.force.strength = 0.0,
        |params| {
            let along = |x, polarity| force(Kind::Basic, params, Vec3::X * x, polarity).x;
            along(1.5, Repel) > along(3.0, Repel)
                && along(3.0, Repel) > along(5.5, Repel)
                && along(3.0, Attract) == -along(3.0, Repel)
        },
    );
}

#[test]
fn every_force_is_finite_capped_and_gone_at_the_range_limit() {
    let params = Params::default();
    for (kind, polarity) in KINDS.into_iter().flat_map(|kind| [(kind, Attract), (kind, Repel)]) {
        for (outward, half) in [(Vec3::X, 1.0), (Vec3::NEG_Y, 0.5), (Vec3::Y, 0.5)] {
            let at = |distance: f32| force(kind, &params, outward * distance, polarity);
            assert!(
                [0.0, 1e-6, half, half + 1e-6].map(at).iter().all(|force| force.length() < 300.0),
                "{kind:?}"
            );
            assert!(at(half + 4.999).length() < 0.2 && at(half + 5.0) == Vec3::ZERO, "{kind:?}");
        }
    }
    let (stack, mut state) = (vec![magnet(Kind::Basic, Vec3::ZERO); 9], State::new(Vec3::Y));
    let push =
        state.step(&params, &stack, holding(Repel), &World::new(&Mesh::new([])), DT, &mut ());
    assert_near(push.acceleration, Vec3::Y * params.force.max, 1e-3);
}

#[test]
fn a_wall_magnet_only_attracts_by_three_direct_forces_and_forward_is_the_strongest() {
    depends_on(
        |params| params.wall.forward = 0.0,
        |params| {
            [1.0, -1.0].into_iter().all(|side| {
                let influence = magnet(Kind::Wall, Vec3::ZERO)
                    .influence(params, probe(vec3(2.0 * side, 0.0, 0.0), Attract));
                let [(Direct::Down, down), (Direct::Toward, toward), (Direct::Forward, forward)] =
                    influence.direct[..]
                else {
                    return false;
                };
                influence.summed == Vec3::ZERO
                    && down.y < 0.0
                    && toward.x * side < 0.0
                    && -forward.z > toward.length().max(down.length())
            })
        },
    );
    assert_eq!(force(Kind::Wall, &Params::default(), Vec3::X * 2.0, Repel), Vec3::ZERO);
}

#[test]
fn a_diagonal_magnet_is_tilted_and_stronger() {
    let above = |kind, params: &Params| force(kind, params, Vec3::Y * 1.5, Repel);
    depends_on(
        |params| params.diagonal.tilt = 0.0,
        |params| above(Kind::Diagonal, params).z < -10.0,
    );
    depends_on(
        |params| params.diagonal.strength = 1.0,
        |params| above(Kind::Diagonal, params).length() > 1.2 * above(Kind::Basic, params).length(),
    );
}

#[test]
fn a_diagonal_magnet_gives_the_same_launch_from_anywhere_in_its_volume_even_on_the_ground() {
    depends_on(
        |params| params.diagonal.centering = 0.0,
        |params| {
            let landing = |start: Vec3| {
                let controls = |tick| holding(if tick < 5 { Neutral } else { Repel });
                play(
                    params,
                    &[magnet(Kind::Diagonal, Vec3::NEG_Y * 0.5)],
                    State::new(start),
                    330,
                    controls,
                )[329]
                    .player
                    .feet
            };
            let centred = landing(Vec3::ZERO);
            centred.z < -8.0
                && [vec3(1.9, 0.0, 0.3), vec3(-1.5, 0.0, 1.5)]
                    .iter()
                    .all(|&start| landing(start).distance(centred) < 1.5)
        },
    );
}

#[test]
fn a_swing_magnet_has_a_dead_zone_a_strong_bottom_and_a_lowered_centre() {
    let pull = |params: &Params, position| force(Kind::Swing, params, position, Attract);
    depends_on(
        |params| params.swing.dead_zone = 0.0,
        |params| pull(params, vec3(0.0, -2.5, 0.0)) == Vec3::ZERO,
    );
    depends_on(
        |params| params.swing.bottom_pull = 1.0,
        |params| {
            pull(params, Vec3::NEG_Y * 4.5).length() > 2.0 * pull(params, Vec3::X * 5.0).length()
        },
    );
    depends_on(
        |params| params.swing.drop = 0.0,
        |params| pull(params, vec3(4.0, -1.5, 0.0)).y.abs() < 1e-4,
    );
    depends_on(
        |params| params.swing.swap_normals = false,
        |params| pull(params, vec3(4.0, -1.8, 0.0)).y > 1.0,
    );
}

#[test]
fn a_slide_wall_has_no_upward_part_and_pulls_harder_from_further() {
    let lifts = |params: &Params| {
        [(2.0, Repel), (-2.0, Attract)]
            .map(|(y, polarity)| force(Kind::SlideWall, params, vec3(2.0, y, 0.0), polarity).y)
    };
    depends_on(
        |params| params.slide_wall.remove_upward = false,
        |params| lifts(params) == [0.0; 2],
    );
    depends_on(
        |params| params.slide_wall.grows_with_distance = false,
        |params| {
            [1.5, 2.5, 3.5, 4.5, 5.2]
                .map(|x| -force(Kind::SlideWall, params, Vec3::X * x, Attract).x)
                .is_sorted()
        },
    );
}

#[test]
fn a_slide_launch_caps_the_speed_and_pushes_forward_and_up_on_repel_only() {
    let above = |params: &Params, polarity| {
        magnet(Kind::SlideLaunch, Vec3::ZERO).influence(params, probe(Vec3::Y * 2.0, polarity))
    };
    assert_eq!(above(&Params::default(), Attract).total(), Vec3::ZERO);
    depends_on(
        |params| params.slide_launch.remove_upward = false,
        |params| above(params, Repel).summed.y == 0.0,
    );
    depends_on(
        |params| params.slide_launch.up = 0.0,
        |params| above(params, Repel).total().y > 50.0,
    );
    depends_on(
        |params| params.slide_launch.forward = 0.0,
        |params| above(params, Repel).total().z < -50.0,
    );
    depends_on(
        |params| params.slide_launch.max_speed = 60.0,
        |params| {
            let mut state = State::new(Vec3::Y * 20.0);
            state.player.velocity = Vec3::NEG_Z * 20.0;
            play(params, &[magnet(Kind::SlideLaunch, Vec3::Y * 19.0)], state, 3, |_| {
                holding(Neutral)
            })[2]
                .player
                .velocity
                .length()
                < 11.1
        },
    );
}

#[test]
fn the_safety_net_is_weaker_right_below_and_catches_a_fall_at_the_rim() {
    let pull = |params: &Params, position| force(Kind::Basic, params, position, Attract).length();
    let off = |params: &mut Params| params.safety_net.enabled = false;
    depends_on(off, |params| pull(params, Vec3::NEG_Y * 1.5) < 0.7 * pull(params, Vec3::X * 2.0));
    depends_on(off, |params| pull(params, Vec3::NEG_Y * 4.5) > 3.0 * pull(params, Vec3::X * 5.0));
    depends_on(off, |params| {
        let mut falling = State::new(Vec3::Y * 15.2);
        falling.player.velocity = Vec3::NEG_Y * 6.0;
        play(params, &[magnet(Kind::Basic, Vec3::Y * 20.0)], falling, 60, |_| holding(Attract))[59]
            .player
            .feet
            .y
            > 15.0
    });
}

/// The push on a player who is put at each of `path` for half a second, between magnets 6 apart.
fn pushes_along(params: &Params, path: &[f32]) -> Vec<f32> {
    let magnets = [-3.0, 3.0].map(|x| {
        Magnet::new(Kind::Basic, Pose { position: Vec3::X * x, ..Pose::default() }, Vec3::ZERO, 5.0)
    });
    let (nothing, mut state) = (Mesh::new([]), State::default());
    let mut push_at = |x: f32| {
        state.player = platformer::State::new(vec3(x, -0.75, 0.0));
        state
            .step(
                params,
                &magnets,
                holding(Attract),
                &World::new(&nothing),
                DT,
                &mut Vec::<Event>::new(),
            )
            .acceleration
            .x
    };
    path.iter().map(|&x| (0..30).map(|_| push_at(x)).fold(0.0, |_, push| push)).collect()
}

#[test]
fn midway_between_two_magnets_the_newer_wins() {
    depends_on(
        |params| params.priority.enabled = false,
        |params| {
            pushes_along(params, &[-2.5, 0.0])[1] > 10.0
                && pushes_along(params, &[2.5, 0.0])[1] < -10.0
        },
    );
}

#[test]
fn jitter_at_the_edge_of_the_older_range_does_not_make_it_the_newer() {
    depends_on(
        |params| params.priority.exit_margin = 0.0,
        |params| pushes_along(params, &[-2.5, 1.995, 2.005, 1.995, 0.0])[4] > 10.0,
    );
}

#[test]
fn jumping_first_goes_as_high_as_repelling_alone() {
    let apex = |params: &Params, jump: bool, repel_from: usize| {
        let controls = |tick| {
            Input::new(
                platformer::Input::new(Vec2::ZERO, jump && tick >= 5),
                if tick >= repel_from { Repel } else { Neutral },
            )
        };
        let states = play(
            params,
            &[magnet(Kind::Basic, Vec3::NEG_Y * 0.5)],
            State::new(Vec3::ZERO),
            130,
            controls,
        );
        states.iter().map(|state| state.player.feet.y).fold(0.0, f32::max)
    };
    depends_on(
        |params| params.jump_repel.enabled = false,
        |params| {
            let ratios = [12, 17, 23, 29, 35, 42]
                .map(|repel_from| apex(params, true, repel_from) / apex(params, false, 5));
            println!("compensation {}: {ratios:?}", params.jump_repel.enabled);
            ratios.iter().all(|ratio| (0.95..1.1).contains(ratio))
        },
    );
}

#[test]
fn a_magnet_shows_the_players_polarity_only_in_range_and_only_if_it_responds() {
    let magnets = [
        magnet(Kind::Basic, Vec3::X * 3.0),
        magnet(Kind::Wall, Vec3::X * -3.0),
        magnet(Kind::Basic, Vec3::X * 30.0),
    ];
    let state =
        play(&Params::default(), &magnets, State::default(), 1, |_| holding(Repel)).remove(0);
    assert_eq!(
        [0, 1, 2].map(|index| state.shown_by(&Params::default(), &magnets[index])),
        [Some(Repel), Some(Neutral), None]
    );
}

#[test]
fn a_magnet_that_is_only_remembered_for_priority_shows_nothing() {
    let (params, magnets) = (Params::default(), [magnet(Kind::Basic, Vec3::new(3.0, 0.75, 0.0))]);
    let mut state = play(&params, &magnets, State::default(), 1, |_| holding(Neutral)).remove(0);
    let rim = 3.0 - 0.5 * magnets[0].size.x - magnets[0].range;
    state.player.feet.x = rim - 0.5 * params.priority.exit_margin;
    let state = play(&params, &magnets, state, 1, |_| holding(Attract)).remove(0);
    assert_eq!((state.visits.len(), state.shown_by(&params, &magnets[0])), (1, None));
}
