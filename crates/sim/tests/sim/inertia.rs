//! The figure's inertia under random play on broken ground, against the same play without it.

use glam::DVec3;
use quarterstep_sim::Take;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::stairs::percentile;
use crate::{document, joints, rounds, simulate, values, vector_at};

const WITHOUT: &str = "params.inertia = { max_jolt = 1, max_hip_turn = 5400 }\n";

/// Ten seconds of flicking the stick among blocks, and then two of standing.
fn play(seed: u64, rate: u32) -> String {
    let rng = &mut Pcg64::seed_from_u64(seed);
    let mode = ["walk", "magboots"][seed as usize % 2];
    let mut text = format!(
        "duration = 12\ntick_rate = {rate}\nsetup.mode = '{mode}'\n\
        [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [80, 1, 80]\n"
    );
    for _ in 0..60 {
        let angle = rng.random_range(0.0..std::f64::consts::TAU);
        let center =
            DVec3::new(libm::sin(angle), 0.0, libm::cos(angle)) * rng.random_range(2.0..9.0);
        let size = DVec3::from_array([0.4..2.0, 0.1..0.9, 0.4..2.0].map(|it| rng.random_range(it)));
        text += &format!("[[level.box]]\ncenter = {center}\nsize = {size}\n");
    }
    let mut at = 0.0;
    while at < 9.7 {
        let stick = [(); 2].map(|()| rng.random_range(-1.4..1.4_f64).clamp(-1.0, 1.0));
        text += &format!("[[input]]\nat = {at}\nmove = {stick:?}\n");
        at += rng.random_range(0.3..1.5);
    }
    text + "[[input]]\nat = 10\nmove = [0, 0]\n"
}

fn joint_pops(take: &Take) -> usize {
    take.findings().iter().filter(|it| it.kind == "joint_pop").count()
}

#[test]
fn knees_that_pop_without_inertia_do_not_with_it_and_the_figure_keeps_up() {
    let mut pops_without = 0;
    for seed in rounds(16) {
        let rate = [30, 30, 60, 60, 144, 144, 240, 240][seed as usize % 8];
        let text = play(seed, rate);
        let take = simulate(&document(&text));
        let without = simulate(&document(&format!("{WITHOUT}{text}")));
        pops_without += joint_pops(&without);
        assert_eq!(joint_pops(&take), 0, "seed {seed}: {:?}", take.findings());

        let apart = |channel: &str| -> Vec<f64> {
            let at =
                |tick| vector_at(&take, channel, tick).distance(vector_at(&without, channel, tick));
            (0..=take.ticks()).map(at).collect()
        };
        assert_eq!(percentile(apart("feet"), 100), 0.0, "seed {seed}: it moved the capsule");
        let pelvis = percentile(apart("pelvis"), 100);
        assert!(pelvis < 0.15, "seed {seed}: the pelvis is {pelvis} m behind");
        for channel in ["foot_l.ankle", "foot_r.ankle", "foot_l.knee", "foot_r.knee"] {
            let distances = apart(channel);
            let at_rest = distances[take.ticks()];
            assert!(at_rest < 1e-4, "seed {seed}: {channel} rests {at_rest} m off");
            let usual = percentile(distances, 90);
            assert!(usual < 0.05, "seed {seed}: {channel} is often {usual} m behind");
        }
    }
    assert!(pops_without > 20, "only {pops_without} pops were there to be smoothed");
}

#[test]
fn a_leg_that_lags_is_as_far_behind_as_its_channel_says_and_its_knee_is_not_bent_backwards() {
    let mut lagging_ticks = 0;
    for seed in rounds(6) {
        let text = play(seed, 30);
        let take = simulate(&document(&text));
        let without = simulate(&document(&format!("{WITHOUT}{text}")));
        for (tick, lag) in values(&take, "joint_lag").into_iter().enumerate() {
            if lag < 0.02 {
                continue;
            }
            lagging_ticks += 1;
            let kept = joints(&take, tick);
            let wanted = joints(&without, tick);
            let mut most = 0.0_f64;
            for side in ["l", "r"] {
                let names = ["hip", "knee", "ankle"].map(|joint| format!("{joint}_{side}"));
                let [bend, wanted_bend] = [&kept, &wanted].map(|joints| {
                    let [hip, knee, ankle] = names.each_ref().map(|name| joints[name]);
                    (knee - hip).normalize().cross((ankle - knee).normalize())
                });
                let backwards = -bend.dot(wanted_bend);
                assert!(backwards < 0.05, "seed {seed}, tick {tick}: {bend} for {wanted_bend}");
                for name in &names {
                    most = most.max(kept[name].distance(wanted[name]));
                }
            }
            assert!((most - lag).abs() < 0.002, "seed {seed}, tick {tick}: {most} m, not {lag}");
        }
    }
    assert!(lagging_ticks > 50, "{lagging_ticks}");
}

/// `joint_lag` in each tick of two seconds at a steady pace on the flat.
fn steady_lags(rate: usize, stick: [i32; 2]) -> Vec<f64> {
    let take = simulate(&document(&format!(
        "duration = 3\ntick_rate = {rate}\n[[level.box]]\ncenter = [0, -0.5, 0]\n\
        size = [40, 1, 40]\n[[input]]\nat = 0\nmove = {stick:?}"
    )));
    values(&take, "joint_lag")[rate..].to_vec()
}

#[test]
fn a_steady_walk_on_the_flat_is_left_alone_but_for_the_knee_that_lifts_going_backwards() {
    for rate in [60, 144, 240] {
        for stick in [[0, 1], [1, 1], [-1, 0]] {
            let most = percentile(steady_lags(rate, stick), 100);
            assert!(most < 0.01, "{most} m at {rate} ticks a second, going {stick:?}");
        }

        // That leg is straight as its foot leaves the ground, so its knee snaps. It catches up in two ticks.
        for stick in [[1, -1], [0, -1]] {
            let lags = steady_lags(rate, stick);
            let lasting = lags.windows(3).map(|it| it[0].min(it[1]).min(it[2])).fold(0.0, f64::max);
            assert!(lasting < 0.01, "{lasting} m at {rate} ticks a second, going {stick:?}");
        }
    }
}
