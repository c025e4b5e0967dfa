//! A user's character in locomotion.

use glam::DVec3;
use quarterstep_sim::{Document, Take, import};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::biped::{Biped, Shot, saved};
use crate::corpus::corpus;
use crate::stairs::{Climb, percentile};
use crate::{document, joints, oracle, rounds, simulate, skin, try_scene, values, vector_at};

const FLOOR: &str = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [90, 1, 90]\n";
const QUATERNIUS: &str = "rigs/quaternius_ual/AnimationLibrary_Godot_Standard.gltf";

/// A loop on the spot, a loop that travels, or a raw capture of several cycles across a studio.
fn any_walk(rng: &mut Pcg64) -> Shot {
    let first_phase = rng.random();
    let on_the_spot = Shot { way: DVec3::Z, cycles: 1.0, first_phase, ..Shot::default() };
    let travelling = Shot { travels: true, ..on_the_spot };
    let raw = Shot { cycles: 3.4, yaw: rng.random_range(-180.0..180.0), ..travelling };
    [on_the_spot, travelling, raw][rng.random_range(0..3)]
}

/// The speed that an ankle is under for this many ticks in a hundred, after the first second.
fn ankle_speed(take: &Take, rate: usize, percent: usize) -> f64 {
    let ankle = |tick| vector_at(take, "foot_l.ankle", tick);
    let speeds = (rate..take.ticks()).map(|it| ankle(it + 1).distance(ankle(it)) * rate as f64);
    percentile(speeds.collect(), percent)
}

#[test]
fn any_biped_has_its_legs_found_and_its_steps_matched_to_the_ground() {
    for seed in rounds(20) {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let biped = Biped::new(rng);
        let shot = any_walk(rng);
        let folder = tempfile::tempdir().unwrap();
        let rig = saved(&folder, "take 1.bvh", &biped.capture(&[shot]));
        let rate = rng.random_range(30..=240);
        let speed = biped.speed() * rng.random_range(1.0..2.0);
        let (sin, cos) = libm::sincos(rng.random_range(-3.1..3.1));

        // Nothing holds the feet, so only the clip's own pace can keep them still.
        let take = simulate(&document(&format!(
            "duration = 5\ntick_rate = {rate}\nparams.walk.speed = {speed}\nparams.feet.hold = 0\n\
            {rig}{FLOOR}[[input]]\nat = 0\nmove = [{sin}, {cos}]"
        )));
        let case = format!("seed {seed}, {biped:?}, {shot:?}");
        let found = joints(&take, rate);
        for (channel, joint) in
            [("foot_l.knee", "a3"), ("foot_l.ankle", "a5"), ("foot_r.ankle", "b5")]
        {
            let off = vector_at(&take, channel, rate).distance(found[joint]);
            assert!(off < 1e-4, "{channel} is {off} m from {joint}: {case}");
        }
        let off = found["a3"].distance(found["a5"]) - biped.shin;
        assert!(off.abs() < 1e-3, "the shin is {off} m too long: {case}");
        let toes = (found["a5_end"] - found["a5"]).with_y(0.0).normalize();
        assert!(toes.dot(DVec3::new(sin, 0.0, -cos)) > 0.99, "the toes point {toes}: {case}");
        let slip = ankle_speed(&take, rate, 45);
        assert!(slip < 0.05 * speed, "a foot slips at {slip} m/s: {case}");
        let lowest = percentile(values(&take, "foot_l.ankle.y"), 25) - biped.ankle_height;
        assert!(lowest.abs() < 0.003, "a foot is {lowest} m off the floor: {case}");
    }
}

#[test]
fn with_a_clip_for_each_way_it_strafes_and_keeps_facing_forward() {
    let biped = Biped::new(&mut Pcg64::seed_from_u64(1));
    let clips = [
        ("Armature|Idle", DVec3::ZERO),
        ("WalkFwd", DVec3::Z),
        ("walk_backwards", DVec3::NEG_Z),
        ("Left Strafe Walking", DVec3::X),
        ("Right Strafe Walking", DVec3::NEG_X),
    ];
    let shots = clips.map(|(_, way)| Shot {
        way,
        cycles: 1.0,
        first_phase: way.x.abs() * 0.3,
        ..Shot::default()
    });
    let folder = tempfile::tempdir().unwrap();
    let mut scene = saved(&folder, "all.bvh", &biped.capture(&shots));
    scene +=
        &format!("duration = 4\nparams.walk.speed = {}\nparams.feet.hold = 0\n", biped.speed());
    for (index, (name, _)) in clips.iter().enumerate() {
        scene += &format!(
            "[[setup.clip]]\nname = '{name}'\nof = 'all'\nrange = {:?}\n",
            biped.range(index)
        );
    }
    for stick in ["[0, 1]", "[1, 0]", "[0, -1]", "[-1, 0]", "[0.7071, -0.7071]"] {
        let take = simulate(&document(&format!("{scene}{FLOOR}[[input]]\nat = 0\nmove = {stick}")));
        let found = joints(&take, 200);
        let leftward = (found["a1"] - found["b1"]).normalize();
        assert!(leftward.distance(DVec3::NEG_X) < 0.01, "{stick}: its left is {leftward}");
        let slip = ankle_speed(&take, 60, 45);
        assert!(slip < 0.15 * biped.speed(), "{stick}: a foot slips at {slip} m/s");
    }
}

#[test]
fn any_biped_walks_any_stairs() {
    // With seed 33, a straight leg swings off at once, and its ankle gets ahead of its knee.
    for seed in rounds(15).chain([33]) {
        let rng = &mut Pcg64::seed_from_u64(1000 + seed);
        let biped = Biped::new(rng);
        let folder = tempfile::tempdir().unwrap();
        let rig = saved(&folder, "walk.bvh", &biped.capture(&[any_walk(rng)]));
        let mut climb = Climb::new(rng);
        climb.speed = biped.speed() * rng.random_range(0.7..2.0);
        climb.assert_sound(&climb.take(&rig), &format!("seed {seed}"));
    }
}

#[test]
fn a_rig_goes_through_every_mode_and_resumes_from_a_saved_tick() {
    let rng = &mut Pcg64::seed_from_u64(2);
    let folder = tempfile::tempdir().unwrap();
    let rig = saved(&folder, "walk.bvh", &Biped::new(rng).capture(&[any_walk(rng)]));
    let mut scene = document(&format!(
        "duration = 8\nsetup.mode = 'magboots'\nparams.root_motion.enabled = true\n{rig}\
        setup.figure.helmet = false\n[[setup.debris]]\n[[level.room]]\ncenter = [0, 2, 8.5]\nsize = [20, 4, 20]\n\
        [[input]]\nat = 0\nmove = [1, 0]\n[[input]]\nat = 1\ntorch = true\n[[input]]\nat = 1.5\ntorch = false\n\
        [[input]]\nat = 2\ntorch = true\n[[input]]\nat = 3\nlaunch = true\nmove = [0, 0, 1]"
    ));
    let take = simulate(&scene);
    assert!(take.stopped_by().is_none(), "{:?}", take.stopped_by());
    let modes: Vec<_> =
        (0..take.ticks()).map(|it| take.channel("mode").unwrap().state_at(it)).collect();
    for mode in ["magboots", "blowtorch", "zero_g"] {
        let tick = modes.iter().position(|it| *it == Some(mode)).expect(mode);
        let steps = take.explain(tick + 5).steps;
        assert!(steps.iter().any(|step| step.label == "Your rig"), "{mode}");
    }
    scene.apply(take.start_from(40)).unwrap();
    let resumed = simulate(&scene);
    for channel in ["pelvis", "foot_l.ankle", "foot_r.ankle"] {
        assert_eq!(vector_at(&resumed, channel, 10), vector_at(&take, channel, 50), "{channel}");
    }
}

#[test]
fn a_wrong_leg_or_a_wrong_clip_is_explained() {
    let biped = Biped::new(&mut Pcg64::seed_from_u64(3));
    let folder = tempfile::tempdir().unwrap();
    let shot = |way| [Shot { way, cycles: 1.0, ..Shot::default() }];
    let walks = saved(&folder, "walk.bvh", &biped.capture(&shot(DVec3::Z)));
    let stands = saved(&folder, "pose.bvh", &biped.capture(&shot(DVec3::ZERO)));
    let backs = saved(&folder, "back.bvh", &biped.capture(&shot(DVec3::NEG_Z)));
    let stick = saved(&folder, "stick.bvh", &crate::rigs::capture("Xrotation", "0"));
    let cases = [
        (&*stick, "", "setup.left_leg: no such leg was found"),
        (&walks, "setup.left_leg = ['a1', 'a3']", "a leg is three joints"),
        (&walks, "setup.left_leg = ['a3', 'a1', 'a5']", "each joint must be below"),
        (&walks, "setup.left_leg = ['a1', 'a3', 'a9']", "unknown joint `a9`"),
        (&walks, "setup.left_leg = ['b1', 'b3', 'b5']", "the two legs share a joint"),
        (&walks, "setup.motions.idle = 'wlak'", "setup.motions.idle: unknown clip `wlak`"),
        (&walks, "setup.motions.walk = ['walk', 'walk']", "goes the same way as `walk`"),
        (&stands, "setup.motions.walk = ['pose']", "`pose` takes no steps"),
        (&backs, "setup.motions.walk = ['back']", "none of these clips walks forward"),
        ("", "setup.motions.idle = 'wave'", "name its file in `setup.rig`"),
    ];
    for (rig, line, message) in cases {
        let error = try_scene("locomotion", &format!("{rig}{line}")).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
    let steps = simulate(&document(&format!("duration = 1\n{stands}{FLOOR}"))).explain(9).steps;
    assert!(steps.iter().any(|step| step.summary.starts_with("no clip walks")));
}

fn from_corpus(file: &str) -> String {
    format!("{:?}", corpus().join(file).to_str().unwrap())
}

#[test]
#[ignore = "needs the corpus"]
fn real_rigs_and_captures_walk_stairs_with_nothing_named() {
    let files = [
        (QUATERNIUS, "DEF-foot.L"),
        ("rigs/RobotExpressive.glb", "Foot.L"),
        ("mocap/cmu_walk.bvh", "LeftFoot"),
    ];
    for (file, ankle) in files {
        for seed in rounds(6) {
            let mut climb = Climb::new(&mut Pcg64::seed_from_u64(2000 + seed));
            climb.speed = 0.6 + 0.15 * (seed % 6) as f64;
            let take = climb.take(&format!("setup.rig = {}\n", from_corpus(file)));
            climb.assert_sound(&take, &format!("{file}, seed {seed}"));
            let tick = take.ticks() / 2;
            let off = joints(&take, tick)[ankle].distance(vector_at(&take, "foot_l.ankle", tick));
            assert!(off < 0.05, "{file}: `{ankle}` is {off} m from the left ankle");
        }
    }
}

/// Judged by the skin as it is drawn, against the level's own triangles.
#[test]
#[ignore = "needs the corpus"]
fn the_quaternius_rig_plants_its_feet_on_the_stairs_of_a_real_map() {
    // The flight has eight steps of 0.4 by 0.8 units. At half a metre to the unit they are a house's.
    let level = import::load(&corpus().join("levels/zdm2.glb")).unwrap().triangles;
    let runs = [(0.5, 1.2, 60), (0.5, 1.2, 144), (0.5, 3.0, 60), (1.0, 1.2, 30)];
    for (scale, speed, rate) in runs {
        let is_tread = |corners: &&oracle::Corners| {
            let is_level = corners.iter().all(|it| (it.y - corners[0].y).abs() < 1e-3);
            let is_near = oracle::point_distance(**corners, DVec3::new(0.0, -5.0, -3.5)) < 7.0;
            is_level && is_near && (-7.0..-3.5).contains(&corners[0].y)
        };
        let treads: Vec<_> =
            level.iter().filter(is_tread).map(|it| it.map(|at| at * scale)).collect();
        for (start, forward) in [([0.0, -6.8, -8.0], 1), ([0.0, -3.6, 1.4], -1)] {
            let text = format!(
                "format = 1\nsystem = 'locomotion'\nduration = {:.1}\ntick_rate = {rate}\n\
                params.walk.speed = {speed}\nparams.walk.step_height = {}\n\
                setup.rig = {}\nsetup.position = {}\nsetup.forward = [0, 0, {forward}]\n\
                [[level.mesh]]\npath = {}\nscale = {scale}\n[[input]]\nat = 0\nmove = [0, 1]",
                9.5 * scale / speed,
                if scale < 1.0 { 0.35 } else { 0.45 },
                from_corpus(QUATERNIUS),
                DVec3::from(start) * scale,
                from_corpus("levels/zdm2.glb"),
            );
            let take = simulate(&Document::from_text("stairs.toml", &text).unwrap());
            let case = format!("scale {scale}, {speed} m/s, {rate} ticks a second, way {forward}");
            let heights = values(&take, "feet.y");
            let climbed = (heights[take.ticks()] - heights[0]) * f64::from(forward) / scale;
            assert!((climbed - 3.2).abs() < 0.1, "{case}: it climbed {climbed} units");

            let (gaps, slips) = planting(&take, &treads, rate);
            let count = gaps.len();
            let [gap, worst_gap] = [90, 100].map(|it| percentile(gaps.clone(), it));
            let [slip, worst_slip] = [90, 100].map(|it| percentile(slips.clone(), it));
            println!(
                "{case}: of {count} planted soles, nine in ten are within {gap:.4} m and slip under \
                {slip:.3} m/s; the worst, {worst_gap:.3} m and {worst_slip:.2} m/s"
            );
            assert!(count > 20, "{case}: {count}");
            assert!(gap < 0.02, "{case}: {gap} m");
            assert!(slip < 0.15 * speed, "{case}: {slip} m/s");
        }
    }
}

/// For each tick and planted foot: how near its skin is to a tread, and how fast the slowest part
/// of that skin moves.
fn planting(take: &Take, treads: &[oracle::Corners], rate: usize) -> (Vec<f64>, Vec<f64>) {
    let origin = take.level().origin();
    let mut gaps = Vec::new();
    let mut slips = Vec::new();
    for tick in (rate / 3..take.ticks()).step_by(rate / 30) {
        let now = skin(take, tick);
        let next = skin(take, tick + 1);
        for foot in ["foot_l", "foot_r"] {
            let planted = take.column(&format!("{foot}.planted")).unwrap();
            if planted.at(tick) + planted.at(tick + 1) < 2.0 {
                continue;
            }
            let ends = ["heel", "toe"].map(|end| vector_at(take, &format!("{foot}.{end}"), tick));
            let middle = ends[0].midpoint(ends[1]) - origin;
            let mut gap = f64::MAX;
            let mut slip = f64::MAX;
            for (corners, later) in now.iter().zip(&next) {
                if corners[0].distance(middle) < 0.17 {
                    let corner = corners[0] + origin;
                    gap = gap.min(oracle::distance(treads, corner, corner, 0.5));
                    slip = slip.min(corners[0].distance(later[0]) * rate as f64);
                }
            }
            gaps.push(gap);
            slips.push(slip);
        }
    }
    (gaps, slips)
}
