//! Each detector on a planted fault, and on what only looks like it, at several tick rates.

use std::f32::consts::TAU;

use quarterstep_sdk::prelude::*;
use quarterstep_sim::Take;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::puppet::{Frame, RADIUS, STEP_HEIGHT, play, play_as};
use crate::{FLOOR, assert_says};

const RATES: [u32; 4] = [30, 60, 144, 240];
const SKIN: f32 = 0.01;
const NOTHING: [&str; 0] = [];

fn kinds(take: &Take) -> Vec<&'static str> {
    let mut kinds: Vec<_> = take.findings().iter().map(|finding| finding.kind).collect();
    kinds.dedup();
    kinds
}

#[track_caller]
fn assert_starts_at(take: &Take, seconds: f64) {
    let finding = &take.findings()[0];
    let expected = take.scene().tick_at(seconds);
    assert!(finding.tick.abs_diff(expected) <= 1, "{finding:?} should start on tick {expected}");
}

fn block(least: [f32; 3], greatest: [f32; 3]) -> String {
    let center = Vec3::from(least).midpoint(greatest.into());
    let size = Vec3::from(greatest) - Vec3::from(least);
    format!("[[level.box]]\ncenter = {center}\nsize = {size}\n")
}

/// How far along its travel a moving piece is.
fn eased(time: f32, period: f32) -> f32 {
    0.5 - 0.5 * libm::cosf(TAU * time / period)
}

/// It stands beside the floor for a second, and then drops by up to `depth`.
fn dropping(depth: f32) -> impl Fn(f32) -> Frame + Copy {
    move |time| {
        let falling = (time - 1.0).max(0.0);
        let fallen = (4.9 * falling * falling).min(depth);
        Frame {
            is_airborne: falling > 0.0 && fallen < depth,
            ..Frame::at(vec3(60.0, -fallen, 0.0))
        }
    }
}

#[test]
fn a_fall_past_the_level_is_found_where_it_began_and_one_to_a_lower_floor_is_not() {
    let cellar = format!("{FLOOR}{}", block([55.0, -31.0, -5.0], [65.0, -30.01, 5.0]));
    for rate in RATES {
        for system in ["puppet", "plain_puppet"] {
            let take = play_as(system, rate, FLOOR, dropping(1e3));
            assert_eq!(take.findings().len(), 1, "{system} at {rate}: {:?}", take.findings());
            assert_eq!(kinds(&take), ["fell_out"]);
            assert_starts_at(&take, 1.0);
            assert_eq!(kinds(&play_as(system, rate, &cellar, dropping(30.0))), NOTHING);
            assert_eq!(kinds(&play_as(system, rate, "", dropping(1e3))), NOTHING);
        }
        let diving = |time| Frame::at(vec3(60.0, -20.0 * time, 0.0));
        assert_eq!(kinds(&play_as("plain_puppet", rate, FLOOR, diving)), NOTHING);
    }
}

#[test]
fn a_system_whose_own_finding_has_a_shared_name_keeps_it_to_itself() {
    let take = play_as("proud_puppet", 60, FLOOR, dropping(1e3));
    let messages: Vec<_> = take.findings().iter().map(|it| it.message.as_str()).collect();
    assert_eq!(messages, ["Its own."]);
    let listed = take.scene().system().kinds_of_finding().filter(|kind| *kind == "fell_out");
    assert_eq!(listed.count(), 1);
}

/// It touches a step whose riser is at z = -1, and slides along it as it is steered.
fn pressing(rise: f32, wanted: Vec3) -> impl Fn(f32) -> Frame {
    let padded = RADIUS + SKIN;
    let below_center = (padded - rise).max(0.0);
    let reach = (padded * padded - below_center * below_center).sqrt();
    move |time| Frame { wanted, ..Frame::at(vec3(wanted.x * time, SKIN, reach - 1.0)) }
}

fn step(rise: f32, from_z: f32, to_z: f32) -> String {
    block([-40.0, 0.0, to_z], [40.0, rise, from_z])
}

#[test]
fn a_step_that_stops_a_walker_is_found_only_if_it_could_be_climbed() {
    let mut rng = Pcg64::seed_from_u64(1);
    for _ in 0..40 {
        let rate = rng.random_range(30..=240);
        let (sin, cos) = libm::sincosf(rng.random_range(-83.0..83.0_f32).to_radians());
        let wanted = vec3(sin, 0.0, -cos) * rng.random_range(0.8..8.0);
        let low = rng.random_range(0.05..STEP_HEIGHT - 0.035);
        let high = rng.random_range(STEP_HEIGHT + 0.015..1.5);
        let tread = rng.random_range(0.2..0.5);
        let found = |rise: f32, level: &str| {
            kinds(&play(rate, &format!("{FLOOR}{level}"), pressing(rise, wanted)))
        };
        let case = format!("{low} and {high} m, {wanted} at {rate}");

        let kerb = step(low, -1.0, -9.0);
        assert_eq!(found(low, &kerb), ["blocked_by_step"], "{case}");
        let stairs: String =
            (0..8).map(|it| step(low * (it + 1) as f32, -1.0 - tread * it as f32, -9.0)).collect();
        assert_eq!(found(low, &stairs), ["blocked_by_step"], "{case}");

        assert_eq!(found(high, &step(high, -1.0, -9.0)), NOTHING, "{case}");
        let skirting = kerb.clone() + &step(3.0, -1.3, -9.0);
        assert_eq!(found(low, &skirting), NOTHING, "{case}");
        let low_roof = kerb.clone() + &block([-40.0, 1.84, -9.0], [40.0, 2.0, -1.0]);
        assert_eq!(found(low, &low_roof), NOTHING, "{case}");
    }
    let take = play(60, &(step(0.2, -1.0, -9.0) + FLOOR), pressing(0.2, Vec3::NEG_Z));
    assert_says(&take.findings()[0].message, "A step of 0.20 m stops it");
    let leaving = play(60, &(step(0.2, -1.0, -9.0) + FLOOR), pressing(0.2, Vec3::X));
    assert_eq!(kinds(&leaving), NOTHING);
}

#[test]
fn resting_in_the_air_is_found_and_jumping_on_the_spot_is_not() {
    // The foot sphere hangs between two edges.
    let gap =
        block([-5.0, -1.0, -5.0], [-0.3, 0.0, 5.0]) + &block([0.3, -1.0, -5.0], [5.0, 0.0, 5.0]);
    let wedged = Vec3::Y * ((0.41_f32 * 0.41 - 0.09).sqrt() - RADIUS);
    let lift = format!("{FLOOR}motion = {{ travel = [0, 8, 0], period = 8 }}");
    for rate in RATES {
        let take =
            play(rate, &gap, move |time| Frame { is_airborne: time > 1.0, ..Frame::at(wedged) });
        assert_eq!(kinds(&take), ["not_grounded"]);
        assert_starts_at(&take, 1.0);
        assert_eq!(kinds(&play(rate, &gap, move |_| Frame::at(wedged))), NOTHING);

        let airborne =
            |height: f32| Frame { is_airborne: true, ..Frame::at(Vec3::Y * (SKIN + height)) };
        let lifted = play(rate, &lift, move |time| airborne(8.0 * eased(time, 8.0)));
        assert_eq!(kinds(&lifted), ["not_grounded"]);
        let hopping = play(rate, FLOOR, move |time| airborne(0.2 * eased(time, 0.4)));
        assert_eq!(kinds(&hopping), NOTHING);
    }
}

#[test]
fn sliding_over_a_lift_is_found_unless_it_is_steered_or_pushed() {
    let half = |from: f32| {
        block([from, -0.2, -2.0], [from + 3.0, 0.0, 2.0])
            + "motion = { travel = [0, 20, 0], period = 10 }\n"
    };
    let lift = half(-3.0) + &half(0.0);
    let riding = |drift: f32| {
        move |time: f32| Frame::at(vec3(0.1 + drift * time, SKIN + 20.0 * eased(time, 10.0), 0.0))
    };
    for rate in RATES {
        let take = play(rate, &lift, riding(0.05));
        assert_eq!(kinds(&take), ["slipping"]);
        assert_says(&take.findings()[0].message, "50.0 mm a second");
        assert_eq!(kinds(&play(rate, &lift, riding(0.0))), NOTHING);
        let steered = format!("{lift}[[input]]\nat = 0\nwalk = [0.1, 0]");
        assert_eq!(kinds(&play(rate, &steered, riding(0.05))), NOTHING);

        let belt = format!("{FLOOR}motion = {{ travel = [0, 0, -9], period = 8 }}\n");
        let left_behind = |_| Frame::at(Vec3::Y * SKIN);
        assert_eq!(kinds(&play(rate, &belt, left_behind)), ["slipping"]);
        let barred = belt + &block([-2.0, 0.5, -1.0], [2.0, 1.5, -RADIUS - SKIN]);
        assert_eq!(kinds(&play(rate, &barred, left_behind)), NOTHING);
    }
}

#[test]
fn a_press_that_passes_a_body_tunnels_and_one_that_carries_it_does_not() {
    let press =
        block([-2.0, 2.0, -2.0], [2.0, 2.02, 2.0]) + "motion = { travel = [0, -9, 0], period = 1 }";
    let paddle = block([-3.0, 0.0, -0.01], [3.0, 2.0, 0.01]) + "motion = { spin = [0, 400, 0] }";
    for rate in RATES {
        let take = play(rate, &press, |_| Frame::at(Vec3::ZERO));
        assert_eq!(kinds(&take), ["tunnelling"]);
        // It gets 1.6 m down when the cosine is 1 - 3.2 / 9.
        assert_starts_at(&take, f64::from(libm::acosf(1.0 - 3.2 / 9.0) / TAU));
        let carried = |time| Frame::at(Vec3::Y * (2.03 - 9.0 * eased(time, 1.0)));
        assert_eq!(kinds(&play(rate, &press, carried)), NOTHING);

        assert_eq!(kinds(&play(rate, &paddle, |_| Frame::at(Vec3::Z * 2.0))), ["tunnelling"]);
        assert_eq!(kinds(&play(rate, &paddle, |_| Frame::at(Vec3::Z * 3.5))), NOTHING);
    }
}

#[test]
fn a_joint_that_jumps_is_a_pop_and_one_that_swings_or_hides_a_jolt_is_not() {
    let after = |time: f32| f32::from(time > 1.001);
    let running = |time: f32| Frame::at(vec3(6.0 * time, 1.0, 0.0));
    for rate in RATES {
        let dropping =
            move |time| Frame { pelvis: Vec3::NEG_Y * 0.17 * after(time), ..running(time) };
        let take = play(rate, "", dropping);
        assert_eq!(kinds(&take), ["joint_pop"]);
        assert_starts_at(&take, 1.0);
        assert_says(&take.findings()[0].message, "`pelvis` jumps by 0.17 m");
        let flipping = move |time| Frame { knee: Vec3::Z * 0.62 * after(time), ..running(time) };
        assert_says(&play(rate, "", flipping).findings()[0].message, "`knee` jumps by 0.62 m");

        let swinging = move |time| {
            let swing = Vec3::Z * eased(time, 0.3);
            Frame { pelvis: swing, knee: swing, ..running(time) }
        };
        assert_eq!(kinds(&play(rate, "", swinging)), NOTHING);
        for hidden in [0.0, 1.0] {
            let jolted = move |time| {
                let jolt = Vec3::Y * 0.12 * after(time);
                Frame { pelvis: -jolt * hidden, ..Frame::at(running(time).feet + jolt) }
            };
            assert_eq!(kinds(&play(rate, "", jolted)), NOTHING);
        }
    }
}

fn tilted(degrees: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    vec3(sin, cos, 0.0)
}

#[test]
fn up_that_rocks_on_a_level_path_wobbles_and_up_that_follows_the_ground_does_not() {
    let walking = |swing: f32, period: f32, bumps: f32| {
        move |time: f32| {
            let phase = eased(time, period);
            Frame { up: tilted(swing * phase), ..Frame::at(vec3(3.0 * time, bumps * phase, 0.0)) }
        }
    };
    for rate in RATES {
        // That is 24 degrees a second on average.
        let take = play(rate, "", walking(4.0, 1.0 / 3.0, 0.0));
        assert_eq!(take.findings().len(), 1, "{:?}", take.findings());
        assert_says(&take.findings()[0].message, "`up` rocks by about 4.0°, 3.0 times a second");

        assert_eq!(kinds(&play(rate, "", walking(0.3, 1.0 / 3.0, 0.0))), NOTHING);
        assert_eq!(kinds(&play(rate, "", walking(40.0, 3.0, 0.0))), NOTHING);
        assert_eq!(kinds(&play(rate, "", walking(4.0, 1.0 / 3.0, 0.2))), NOTHING);
        assert_eq!(kinds(&play(rate, "", walking(4.0, 1.0 / 15.0, 0.0))), ["oscillation"]);
    }
}

#[test]
fn an_oscillation_starts_with_the_shaking_and_has_its_size() {
    for rate in RATES {
        // It walks out and back, and on being stopped shakes by 2 mm.
        let take = play(rate, "", move |time| {
            let walked = 3.0 * (0.8 - (time.min(1.0) - 0.8).abs());
            let ticks_since = ((time - 1.0) * rate as f32).round().max(0.0);
            Frame::at(Vec3::X * (walked + 0.002 * (ticks_since % 2.0)))
        });
        assert_eq!(take.findings().len(), 1, "{:?}", take.findings());
        assert_starts_at(&take, 1.0);
        assert_says(&take.findings()[0].message, "shakes to and fro, by about 2.0 mm");
    }
}

#[test]
fn delta_is_the_change_since_the_tick_before() {
    let take = play(10, "", |time| Frame::at(vec3(3.0 * time, -time * time, 4.0 * time)));
    for (metric, expected) in [
        ("max(delta(position.x))", 0.3),
        ("min(delta(position.y))", -0.79),
        ("mean(delta(delta(position.y)))", -0.02),
        ("max(delta(2 * position.x + time))", 0.7),
        ("min(delta(position))", 0.5001),
        ("first(delta(position.z > 3.9) == 1)", 1.0),
        // Tick 0 has no tick before it.
        ("seconds(delta(tick) < 2)", 4.0),
    ] {
        let measured = take.measure(metric).unwrap();
        assert!((measured - expected).abs() < 1e-4, "{metric} is {measured}, not {expected}");
    }
    assert_says(take.search("delta up.x > 1").unwrap_err(), "needs brackets");
    assert_says(take.search(&"delta(".repeat(90)).unwrap_err(), "nested up to 4 deep");
}
