//! The detectors on a game's own frames, and what is said of those that cannot look.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::writer::{Writer, wholes};
use crate::{UNTURNED, found, open, take_of, values};

const FLOOR: &str = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [400, 1, 400]\n";

#[test]
fn hitches_are_no_pops_and_a_teleport_among_them_is_one_unless_it_is_declared() {
    for seed in 0..60 {
        let mut rng = Pcg64::seed_from_u64(seed);
        let usual = 1.0 / rng.random_range(25.0..240.0);
        let speed = rng.random_range(1.0..15.0);
        let is_declared = seed % 2 == 0;
        let mut writer = Writer::new();
        let mut time = 0.0;
        for frame in 0..300 {
            let is_hitch = rng.random_bool(0.05);
            time += if is_hitch {
                rng.random_range(0.1..0.5)
            } else {
                usual * rng.random_range(0.7..1.3)
            };
            writer.actor("other", [0.0, 0.0, 0.0]);
            writer.actor("player", [speed * time + if frame >= 200 { 3.0 } else { 0.0 }, 0.0, 0.0]);
            if frame == 200 && is_declared {
                writer.number("teleported", 1.0);
            }
            writer.end_frame(time);
        }
        let expected = if is_declared { vec![] } else { vec![("pop", 200)] };
        assert_eq!(found(&take_of(&writer)), expected, "seed {seed}");
    }
}

#[test]
fn a_body_that_passes_a_wall_of_the_scene_or_of_the_recording_is_found_and_so_is_its_fall() {
    let walk = |writer: &mut Writer| {
        let mut time = 0.0_f64;
        for frame in 0..400 {
            let falling = (time - 2.0).max(0.0);
            writer.actor("player", [time.min(2.0) * 2.0, -5.0 * falling * falling, 0.0]);
            writer.end_frame(time);
            time += [0.01, 0.02, 0.015][frame % 3];
        }
    };
    let mut bare = Writer::new();
    walk(&mut bare);
    let wall = "[[level.box]]\ncenter = [3.005, 1, 0]\nsize = [0.01, 2, 4]";
    let mut walled = Writer::new();
    walled.quad(1, [[0.0, 0.0, -2.0], [0.0, 2.0, -2.0], [0.0, 2.0, 2.0], [0.0, 0.0, 2.0]]);
    walled.level(1, "Wall", UNTURNED, [3.005, 0.0, 0.0]);
    walk(&mut walled);

    for take in [open("a.qrec", &bare.bytes, Some(wall)).unwrap(), take_of(&walled)] {
        let kinds: Vec<_> = found(&take).into_iter().map(|(kind, _)| kind).collect();
        assert_eq!(kinds, ["tunnelling", "fell_out"]);
        let times = [0, 1].map(|index| take.scene().time_of(take.findings()[index].tick));
        assert!((times[0] - 1.5).abs() < 0.03 && (times[1] - 2.0).abs() < 0.03, "{times:?}");
        assert_eq!(take.caveats(), [""; 0]);
    }
    let unchecked = take_of(&bare);
    assert_eq!(unchecked.caveats(), ["Tunnelling and falls are not checked: there is no level."]);
}

#[test]
fn a_count_of_what_was_not_looked_for_does_not_pass_as_zero() {
    let mut writer = Writer::new();
    for frame in 0..9 {
        writer.actor("player", [0.0; 3]);
        writer.end_frame(f64::from(frame) / 60.0);
    }
    let checks = ["pop", "tunnelling", "stuck"]
        .map(|it| format!("[[expect]]\nmetric = 'count({it})'\nmax = 0\n"));
    for (level, expected) in [("", [true, false, false]), (FLOOR, [true, true, false])] {
        let verdicts = open("a.qrec", &writer.bytes, Some(&(checks.concat() + level)))
            .unwrap()
            .check()
            .unwrap();
        assert_eq!(Vec::from_iter(verdicts.iter().map(|it| it.passed)), expected);
        assert!(verdicts[2].claim.contains("not checked for `stuck`"), "{}", verdicts[2].claim);
    }
}

#[test]
fn an_actor_that_is_recorded_on_every_other_frame_is_said_not_to_be_checked() {
    let mut writer = Writer::new();
    for frame in 0..40 {
        if frame % 2 == 0 {
            writer.actor("player", [f64::from(frame % 4), 0.0, 0.0]);
        }
        writer.end_frame(f64::from(frame) / 60.0);
    }
    let caveats = open("a.qrec", &writer.bytes, Some(FLOOR)).unwrap().caveats();
    assert_eq!(caveats, ["Not checked, having no value on 4 frames in a row: `player.position`."]);
}

#[test]
fn lost_frames_a_reset_clock_and_a_nan_each_leave_a_gap_and_the_take_goes_on() {
    let mut writer = Writer::new();
    for frame in (0..10).chain(30..60) {
        if frame == 30 {
            writer.add(65, &[&wholes(&[20, 0])]);
        }
        // The game loads another level on frame 45.
        let since = if frame < 45 { f64::from(frame) } else { f64::from(frame - 45) };
        writer.actor("player", [since * since / 900.0, 0.0, 0.0]);
        writer.number("rope", if frame == 50 { f32::NAN } else { 1.0 });
        writer.end_frame(since / 60.0);
    }
    let take = take_of(&writer);
    assert_eq!(found(&take), [("dropped", 10), ("bad_number", 32)]);
    assert!(take.findings()[0].message.contains("20 frames were lost"));
    let rope = values(&take, "player.rope");
    assert_eq!(Vec::from_iter((0..rope.len()).filter(|tick| rope[*tick].is_none())), [10, 26, 32]);
    assert_eq!(take.ticks(), 41);
    assert_eq!(take.scene().time_of(11), 0.5);
    assert_eq!(take.scene().time_of(41), 1.0);
}

#[test]
fn a_sideways_shake_is_found_at_any_speed_and_a_slalom_a_circle_and_stairs_are_not() {
    for seed in 0..40 {
        let mut rng = Pcg64::seed_from_u64(seed);
        let rate = rng.random_range(30.0..240.0);
        let speed = rng.random_range(0.5..12.0);
        let size = rng.random_range(0.01..0.05);
        let turn = glam::DQuat::from_rotation_y(rng.random_range(0.0..6.3));
        let shakes = |path: &dyn Fn(u32, f64) -> [f64; 3]| {
            let mut writer = Writer::new();
            for frame in 0..400 {
                let time = f64::from(frame) / rate;
                writer.actor("player", (turn * glam::DVec3::from(path(frame, time))).to_array());
                writer.end_frame(time);
            }
            take_of(&writer).measure("count(oscillation)").unwrap() > 0.0
        };
        assert!(
            shakes(&|frame, time| [speed * time, 0.0, size * f64::from(frame % 2)]),
            "seed {seed}"
        );
        assert!(!shakes(&|_, time| [speed * time, 0.0, libm::sin(9.0 * time)]), "seed {seed}");
        assert!(
            !shakes(&|_, time| [libm::cos(speed * time), 0.0, libm::sin(speed * time)]),
            "seed {seed}"
        );
        assert!(
            !shakes(&|_, time| [speed * time, 0.15 * (speed * time / 0.3).floor(), 0.0]),
            "seed {seed}"
        );
    }
}
