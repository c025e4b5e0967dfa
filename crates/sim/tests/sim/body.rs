//! The mannequin in locomotion, judged by its skin against the level's own triangles.

use glam::DVec3;
use quarterstep_sim::explain::Shape;
use quarterstep_sim::{Edit, Take};

use crate::{document, oracle, sample, simulate, skin, values, vector_at};

fn edited(name: &str, edits: impl IntoIterator<Item = Edit>) -> Take {
    let mut document = sample(name);
    document.apply(Edit::all(edits)).unwrap();
    simulate(&document)
}

#[test]
fn each_boot_rests_on_its_own_step_on_a_floor_a_wall_and_a_ceiling() {
    for up in [DVec3::Y, DVec3::X, DVec3::NEG_Y] {
        let right = DVec3::NEG_Z.cross(up);
        let block = |center: DVec3, size: DVec3| {
            format!(
                "[[level.box]]\ncenter = {:?}\nsize = {:?}\n",
                center.to_array(),
                size.abs().to_array()
            )
        };
        let floor = block(up * -0.5, up + (right + DVec3::Z) * 9.0);
        let step = block(right * 1.02, up * 0.3 + right * 2.0 + DVec3::Z * 9.0);
        let setup = format!(
            "setup.up = {:?}\nsetup.position = {:?}\n",
            up.to_array(),
            (up * 0.2).to_array()
        );
        let lowest = |params: &str| {
            let take = simulate(&document(&format!("duration = 2\n{params}{setup}{floor}{step}")));
            let corners = skin(&take, 120).concat();
            [-1.0, 1.0].map(|side| {
                let own = corners.iter().filter(|corner| corner.dot(right) * side > 0.0);
                own.map(|corner| corner.dot(up)).fold(9.0, f64::min)
            })
        };
        let ([left, right], [floating, _]) = (lowest(""), lowest("params.feet.weight = 0\n"));
        assert!(
            left.abs() < 1e-3 && (right - 0.15).abs() < 1e-3 && floating > 0.14,
            "{up}: {left} {right}"
        );
    }
}

#[test]
fn on_stairs_and_slopes_a_foot_is_down_and_none_digs_in() {
    let extremes = |take: &Take| {
        let gaps = values(take, "foot_l.gap").into_iter().zip(values(take, "foot_r.gap"));
        let mut lower: Vec<_> = gaps.map(|(left, right)| left.min(right).abs()).collect();
        lower.sort_by(f64::total_cmp);
        lower[lower.len() * 9 / 10]
    };
    let (with, without) = (
        extremes(&edited("ik_feet", [])),
        extremes(&edited("ik_feet", [Edit::set("feet.weight", 0)])),
    );
    println!(
        "nine ticks in ten, the lower foot is within {with:.4} m of the ground; without IK, {without:.4} m"
    );
    assert!(with < 0.001 && without > 0.02);
}

#[test]
fn a_planted_foot_does_not_slide_in_any_direction_of_walk() {
    for stick in ["[0, 1]", "[1, 0]", "[0, -1]", "[-0.7071, 0.7071]"] {
        let floor = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [90, 1, 90]\n";
        let take = simulate(&document(&format!(
            "duration = 4\nparams.walk.speed = 1.2\nparams.root_motion.enabled = true\n{floor}[[input]]\nat = 0\nmove = {stick}"
        )));
        let ankle = |tick| vector_at(&take, "foot_l.ankle", tick);
        let mut speeds: Vec<_> =
            (120..240).map(|tick| ankle(tick).distance(ankle(tick - 1)) * 60.0).collect();
        speeds.sort_by(f64::total_cmp);
        // It lies flat for a fifth of the cycle, and rolls on heel and toe for as long again.
        assert!(speeds[18] < 0.08 && speeds[110] > 2.0, "{stick}: {}", speeds[18]);
    }
}

#[test]
fn the_clips_own_root_motion_moves_the_capsule() {
    let floor = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [90, 1, 90]\n[[input]]\nat = 0\nmove = [0, 1]";
    let walked = simulate(&document(&format!(
        "duration = 2\nsetup.mode = 'magboots'\nparams.root_motion.enabled = true\n{floor}"
    )));
    let played =
        crate::try_scene("animation", "duration = 2\nsetup.motion = 'lunge_forward'").unwrap();
    let off =
        |tick| (vector_at(&walked, "feet", tick).z - vector_at(&played, "actor", tick).z).abs();
    assert!(
        (0..120).all(|tick| off(tick) < 0.03)
            && values(&walked, "speed")[9..].iter().any(|speed| *speed < 2.2)
    );
}

#[test]
fn the_hands_need_ik_to_hold_the_tool_and_to_push_debris() {
    let most = |take: &Take, name| values(take, name).into_iter().fold(0.0, f64::max);
    assert!(most(&edited("ik_blowtorch", [Edit::set("hands.weight", 0)]), "hand_r.slip") > 0.05);
    assert_eq!(most(&edited("ik_debris", [Edit::set("hands.weight", 0)]), "debris_bump"), 1.0);
    let take = edited("ik_debris", []);
    let pushing: Vec<_> =
        (0..200).filter(|&tick| take.column("hand_r.push").unwrap().at(tick) > 0.0).collect();
    let gap = |tick| {
        vector_at(&take, "hand_r.palm", tick).distance(vector_at(&take, "debris0.position", tick))
            - 0.16
    };
    assert!(pushing.len() > 5 && pushing.iter().all(|&tick| gap(tick).abs() < 0.021));
}

/// The least room between the strand, below where it leaves the scalp, and the skin.
fn hair_clearance(take: &Take) -> f64 {
    let room = |tick| {
        let (skin, marks) = (skin(take, tick), take.explain(tick).marks);
        let strand =
            marks.iter().filter(|mark| mark.layer == "figure").filter_map(|mark| {
                match mark.shape {
                    Shape::Limb(a, b, radius) => {
                        Some((a.as_dvec3(), b.as_dvec3(), f64::from(radius)))
                    }
                    _ => None,
                }
            });
        let rooms: Vec<_> = strand
            .skip(2)
            .map(|(a, b, radius)| oracle::distance(&skin, a, b, 0.05) - radius)
            .collect();
        assert_eq!(rooms.len(), 12);
        rooms.into_iter().fold(9.0, f64::min)
    };
    (0..take.ticks()).step_by(4).map(room).fold(9.0, f64::min)
}

#[test]
fn the_hair_stays_in_front_of_the_shoulder_and_out_of_the_skin() {
    let in_front = |take: &Take| {
        let ahead = |tick| {
            (vector_at(take, "hair.tip", tick) - vector_at(take, "pelvis", tick))
                .dot(vector_at(take, "forward", tick))
        };
        (0..take.ticks()).map(ahead).fold(9.0, f64::min)
    };
    let take = edited("hair", []);
    let (clearance, loose) = (
        hair_clearance(&take),
        edited("hair", [Edit::set("hair.leash", 1), Edit::set("hair.stiffness", 0)]),
    );
    println!("the hair clears the skin by {clearance:.4} m");
    assert!(
        clearance > 0.0 && in_front(&take) > 0.0 && in_front(&loose) < -0.05,
        "{} {}",
        in_front(&take),
        in_front(&loose)
    );
    assert!(hair_clearance(&edited("hair", [Edit::set("hair.collide", false)])) < -0.01);
}

#[test]
fn a_launch_straightens_the_legs_without_a_pop_at_any_tick_rate() {
    for rate in (30..=60).chain([144, 240]) {
        let take = simulate(&document(&format!(
            "duration = 1.5\ntick_rate = {rate}\nsetup.mode = 'magboots'\n\
            [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [40, 1, 40]\n\
            [[input]]\nat = 0.5\nlaunch = true"
        )));
        assert_eq!(take.findings(), [], "{rate} ticks a second");
        let heights = values(&take, "pelvis.y");
        let lowest = heights.iter().copied().fold(f64::MAX, f64::min);
        assert!(heights[0] - lowest > 0.2, "it crouches from {} to {lowest}", heights[0]);
    }
}

#[test]
fn a_jump_plays_the_fall_from_when_it_leaves_the_floor() {
    let take = simulate(&document(
        "duration = 1.5\nparams.walk.jump_height = 1\n\
        [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [40, 1, 40]\n\
        [[input]]\nat = 0\nmove = [0, 1]\n[[input]]\nat = 0.5\njump = true",
    ));
    // Walking, rising, at the top, and falling.
    for (tick, motion) in [(30, "strafe"), (32, "fall"), (58, "fall"), (75, "fall")] {
        let steps = take.explain(tick).steps;
        let animate = steps.iter().find(|step| step.label == "Animate").unwrap();
        assert_eq!(animate.summary, motion, "tick {tick}");
    }
}
