//! Which way a knee points: forward, at a pole, and never suddenly elsewhere.

use glam::{DQuat, DVec3};
use quarterstep_sim::Take;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::json;

use crate::biped::saved;
use crate::{rounds, try_scene, vector_at};

const HIP: DVec3 = DVec3::new(0.1, 1.0, 0.0);
const RATES: [u32; 5] = [30, 60, 90, 144, 240];

/// A leg that hangs straight down from [`HIP`], whose joints have their axes turned any way.
#[derive(Debug)]
struct Leg {
    thigh: f64,
    shin: f64,
    axes: DQuat,
    rate: u32,
}

fn direction(rng: &mut Pcg64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| rng.random_range(-1.0..1.0))).normalize()
}

impl Leg {
    fn new(rng: &mut Pcg64) -> Self {
        let thigh = rng.random_range(0.2..0.6);
        Self {
            thigh,
            shin: thigh * rng.random_range(0.8..1.25),
            axes: DQuat::from_scaled_axis(direction(rng) * rng.random_range(0.0..3.0)),
            rate: RATES[rng.random_range(0..RATES.len())],
        }
    }

    fn length(&self) -> f64 {
        self.thigh + self.shin
    }

    /// The foot goes from one point to the other in two seconds.
    fn follow(&self, from: DVec3, to: DVec3, more: &str) -> Take {
        let down = self.axes.conjugate() * DVec3::NEG_Y;
        let file = json!({
            "asset": { "version": "2.0" },
            "nodes": [
                { "name": "hip", "translation": HIP, "rotation": self.axes, "children": [1] },
                { "name": "knee", "translation": down * self.thigh, "children": [2] },
                { "name": "foot", "translation": down * self.shin },
            ],
        });
        let folder = tempfile::tempdir().unwrap();
        let rig = saved(&folder, "leg.gltf", &file.to_string());
        let scene = format!(
            "duration = 2\ntick_rate = {}\n{rig}[[setup.chain]]\nname = 'leg'\n\
            joints = ['hip', 'knee', 'foot']\ntarget = {from}\ntravel = {}\nperiod = 4\n{more}",
            self.rate,
            to - from
        );
        try_scene("ik", &scene).unwrap()
    }
}

/// The line from hip to foot, and the way from it to the knee.
fn line_and_side(take: &Take, tick: usize) -> (DVec3, DVec3) {
    let line = (vector_at(take, "leg.tip", tick) - HIP).normalize();
    (line, (vector_at(take, "leg.knee", tick) - HIP).reject_from(line).normalize())
}

fn fastest(take: &Take, channel: &str, rate: u32) -> f64 {
    let step = |tick| vector_at(take, channel, tick).distance(vector_at(take, channel, tick - 1));
    (1..=take.ticks()).map(step).fold(0.0, f64::max) * f64::from(rate)
}

#[test]
fn a_leg_that_rests_straight_bends_forward_and_a_two_way_hinge_keeps_its_side() {
    for seed in rounds(40) {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let leg = Leg::new(rng);
        let is_hinge = seed % 2 == 1;
        let under = HIP + DVec3::NEG_Y * leg.length() * rng.random_range(0.5..0.8);
        let along =
            direction(rng).with_y(0.0).normalize() * leg.length() * rng.random_range(0.1..0.5);
        let limit = "[[setup.limit]]\njoint = 'knee'\nrange = [-150, 150]";
        let take = leg.follow(under - along, under + along, if is_hinge { limit } else { "" });
        let expected = if is_hinge { line_and_side(&take, 0).1.z.signum() } else { 1.0 };
        for tick in 0..=take.ticks() {
            let forward = line_and_side(&take, tick).1.z * expected;
            assert!(forward > 0.7, "seed {seed}, tick {tick}: {forward} {leg:?}");
            let residual = take.column("residual").unwrap().at(tick);
            assert!(residual < 1e-3, "seed {seed}, tick {tick}: {residual}");
        }
    }
}

#[test]
fn the_knee_is_where_two_spheres_meet_the_half_plane_of_the_pole() {
    for seed in rounds(40) {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let leg = Leg::new(rng);
        let line = direction(rng);
        let aside = direction(rng).reject_from(line).normalize();
        let pole = HIP + aside * rng.random_range(0.5..3.0) + line * rng.random_range(-0.3..0.3);
        let ends = [(); 2].map(|()| HIP + (line * 0.65 + direction(rng) * 0.2) * leg.length());
        let limit = if seed % 2 == 1 { "[[setup.limit]]\njoint = 'knee'" } else { "" };
        let take = leg.follow(ends[0], ends[1], &format!("pole = {pole}\n{limit}"));
        for tick in 0..=take.ticks() {
            let to_target = vector_at(&take, "leg.target", tick) - HIP;
            let far = to_target.length();
            let along = (leg.thigh * leg.thigh - leg.shin * leg.shin + far * far) / (2.0 * far);
            let out = (leg.thigh * leg.thigh - along * along).sqrt();
            let side = (pole - HIP).reject_from(to_target).normalize();
            let expected = HIP + to_target / far * along + side * out;
            let off = vector_at(&take, "leg.knee", tick).distance(expected);
            assert!(off < 1e-3, "seed {seed}, tick {tick}: {off} m off, {leg:?}");
        }
    }
}

#[test]
fn a_knee_swings_round_and_never_jumps_where_its_rule_flips() {
    for seed in rounds(40) {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let leg = Leg::new(rng);
        // The foot passes right by the line to the pole or, with none, right over the hip.
        let line = if seed % 2 == 1 { direction(rng) } else { DVec3::Y };
        let pole = if seed % 2 == 1 { format!("pole = {}\n", HIP + line) } else { String::new() };
        let along = direction(rng).reject_from(line).normalize() * 0.3 * leg.length();
        let middle = HIP + line * 0.6 * leg.length() + along.cross(line) * 1e-3;
        let take = leg.follow(middle - along * 0.9, middle + along, &pole);

        // At one turn a second, on a circle no wider than the thigh, besides the foot's own pace.
        let most = std::f64::consts::TAU * leg.thigh + 2.0 * fastest(&take, "leg.tip", leg.rate);
        let found = fastest(&take, "leg.knee", leg.rate);
        assert!(found < most, "seed {seed}: {found} m/s, over {most}, {leg:?}");
        let residual = crate::values(&take, "residual").into_iter().fold(0.0, f64::max);
        assert!(residual < 1e-3, "seed {seed}: {residual}");

        if seed % 2 == 1 {
            let free = format!("{pole}[params]\nchains.swivel_rate = 10000");
            let take = leg.follow(middle - along * 0.9, middle + along, &free);
            let flipped = fastest(&take, "leg.knee", leg.rate);
            assert!(flipped > most, "seed {seed}: with no limit, {flipped} m/s is no flip");
        }
    }
}

#[test]
fn a_pole_never_takes_a_hip_past_its_limit_or_the_foot_off_its_target() {
    for seed in rounds(20) {
        let pole = direction(&mut Pcg64::seed_from_u64(seed)) * 2.0;
        let chain = "joints = ['hip_r', 'knee_r', 'ankle_r']\ntarget = [0.1, 0.3, -0.1]";
        let take =
            try_scene("ik", &format!("duration = 0.5\n[[setup.chain]]\n{chain}\npole = {pole}"));
        let take = take.unwrap();
        for channel in ["limit_excess", "residual"] {
            let most = crate::values(&take, channel).into_iter().fold(0.0, f64::max);
            assert!(most < 1e-3, "seed {seed}: {channel} is {most}");
        }
    }
    let short = "[[setup.chain]]\njoints = ['knee_r', 'ankle_r']\npole = [0, 0, 1]";
    let error = try_scene("ik", short).err().unwrap().to_string();
    assert!(error.contains("setup.chain.0.pole: a pole needs a joint between"), "{error}");
}

#[test]
fn a_pole_has_a_handle_that_stays_while_the_target_travels() {
    let chain = "joints = ['hip_r', 'knee_r', 'ankle_r']\ntravel = [0, 0, 0.3]\npole = [0, 1, -2]";
    let take = try_scene("ik", &format!("duration = 2\n[[setup.chain]]\n{chain}")).unwrap();
    let handles = take.scene().handles(&take.explain(100));
    let pole = handles.iter().find(|handle| handle.key == "setup.chain.0.pole").unwrap();
    assert_eq!(pole.position, DVec3::new(0.0, 1.0, -2.0));
    let dragged = take.scene().with(pole.dragged_to(DVec3::X)).unwrap();
    assert_eq!(dragged.value("setup.chain.0.pole")[0].as_f64(), Some(1.0));
}
