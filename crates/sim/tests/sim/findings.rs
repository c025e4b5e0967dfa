//! Each detector on a take that has its fault and on one that only looks like it; and searching.

use quarterstep_sim::{Edit, Take};
use serde_json::json;

use crate::{document, sample, simulate, try_scene, values, vector_at};

const FLOOR: &str = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [90, 1, 90]\n";

fn kinds(take: &Take) -> Vec<&'static str> {
    let mut kinds: Vec<_> = take.findings().iter().map(|finding| finding.kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

fn edited(name: &str, edits: impl IntoIterator<Item = Edit>) -> Take {
    Take::simulate(&sample(name).scene().with(Edit::all(edits)).unwrap()).unwrap()
}

fn guilty(take: &Take) -> String {
    let finding = &take.findings()[0];
    let explanation = take.explain(finding.tick);
    explanation.steps[finding.guilty_step(take.scene().system(), &explanation).unwrap()]
        .label
        .clone()
}

#[test]
fn the_hip_estimator_oscillates_on_the_edge_and_the_default_does_not() {
    let take = edited("magboots_corner", []);
    let [finding] = take.findings() else { panic!("{:?}", take.findings()) };
    assert_eq!((finding.kind, guilty(&take).as_str()), ("oscillation", "Find up"));
    // It stands on the edge from 6.78 s to 10.2 s.
    assert!((610..630).contains(&finding.last_tick), "{finding:?}");
    // The finding starts on a turn that is followed at once by another, and not preceded by one.
    let turn = |tick: usize| vector_at(&take, "up", tick) - vector_at(&take, "up", tick - 1);
    let turns_back = |tick: usize| turn(tick).dot(turn(tick - 1)) < 0.0;
    let start = finding.tick;
    assert!((start..start + 3).filter(|&tick| turns_back(tick)).count() >= 2, "{finding:?}");
    assert!(!(start - 5..start).any(turns_back), "{finding:?}");
    assert!(kinds(&edited("magboots_corner", [Edit::remove("magboots.estimator")])).is_empty());
    // Too small for one detector, it is left to the other.
    let lenient = ["detect.shake_angle", "detect.wobble_angle"].map(|key| Edit::set(key, 9));
    assert_eq!(kinds(&edited("magboots_corner", [lenient[0].clone()])), ["wobble"]);
    assert_eq!(kinds(&edited("magboots_corner", lenient)), [""; 0]);
}

#[test]
fn pacing_to_and_fro_is_an_oscillation_only_when_it_is_fast() {
    let pacing = |period: f64| {
        let entries = (0..40)
            .map(|turn| json!({ "at": f64::from(turn) * period, "move": [1 - 2 * (turn % 2)] }));
        kinds(
            &Take::simulate(&document(FLOOR).scene().with(Edit::append("input", entries)).unwrap())
                .unwrap(),
        )
    };
    assert_eq!((pacing(0.05), pacing(0.25)), (vec!["oscillation"], vec![]));
}

#[test]
fn a_ship_that_goes_through_a_wall_tunnels_and_one_that_is_stopped_does_not() {
    let wall = "duration = 1\nsetup.position = [0, 0, 0]\nsetup.velocity = [0, 0, -60]\n[[level.room]]\ncenter = [0, 0, 0]\nsize = [40, 40, 20]";
    let through = try_scene(
        "flight",
        &format!("params.forcefield.prototype = 'force'\nparams.hull.backstop = false\n{wall}"),
    )
    .unwrap();
    let crossing = values(&through, "ship.position.z").iter().position(|z| *z < -10.0);
    assert_eq!(
        through.findings().iter().find(|it| it.kind == "tunnelling").map(|it| it.tick),
        crossing
    );
    assert!(crossing.is_some() && kinds(&try_scene("flight", wall).unwrap()).is_empty());
}

#[test]
fn a_jump_of_one_tick_is_a_pop_and_a_sudden_start_or_a_respawn_is_not() {
    let sprint = |seconds: f64| {
        let input =
            format!("[[input]]\nat = 1\nmove = [1]\n[[input]]\nat = {}\nmove = [0]", 1.0 + seconds);
        simulate(&document(&format!("params.walk.speed = 20\n{FLOOR}{input}")))
    };
    let blink = sprint(1.0 / 60.0);
    assert_eq!((kinds(&blink), blink.findings()[0].tick), (vec!["pop"], 61));
    let glance = "params.walk.turn_rate = 1080\n[[input]]\nat = 1\nturn = [1]\n[[input]]\nat = 1.0167\nturn = [0]\n";
    assert!(
        simulate(&document(&format!("{glance}{FLOOR}"))).findings()[0]
            .message
            .contains("`forward` jumps by 18.0°")
    );
    let respawning = edited("companion_checkpoint", []);
    assert!(
        kinds(&sprint(0.5)).is_empty()
            && kinds(&respawning).is_empty()
            && values(&respawning, "respawned").contains(&1.0)
    );
}

#[test]
fn being_boxed_in_is_stuck_and_leaning_on_a_wall_is_not() {
    let both_ways = |width: f64| {
        let room = format!("[[level.room]]\ncenter = [0, 2, 0]\nsize = [{width}, 4, {width}]\n");
        kinds(&simulate(&document(&format!(
            "{room}[[input]]\nat = 0\nmove = [1]\n[[input]]\nat = 3\nmove = [-1]"
        ))))
    };
    assert_eq!((both_ways(0.822), both_ways(3.0)), (vec!["stuck"], vec![]));
    assert_eq!(guilty(&edited("wall_feedback", [])), "Wall feedback");
}

#[test]
fn a_chain_that_falls_short_says_whether_more_iterations_would_help() {
    let reaching = |params: &str, z: f64| {
        let chain = format!(
            "[[setup.chain]]\nname = 'arm'\njoints = ['shoulder_r', 'elbow_r', 'wrist_r']\ntarget = [0.2, 1.4, {z}]"
        );
        try_scene("ik", &format!("duration = 0.1\n{params}\n{chain}")).unwrap()
    };
    let few = "params.solver = { seed = false, restarts = 0, iterations = 2 }";
    assert_eq!(kinds(&reaching(few, -0.4)), ["iteration_cap", "not_reached"]);
    assert_eq!(
        (kinds(&reaching("", -2.0)), kinds(&reaching("", -0.4))),
        (vec!["not_reached"], vec![])
    );
    let turret = edited("turret_offset", []);
    assert_eq!((kinds(&turret), guilty(&turret).as_str()), (vec!["not_reached"], "Reach"));
}

#[test]
fn the_depth_that_counts_as_a_penetration_is_the_scenes_to_set() {
    let has_one = |depth: f64| {
        kinds(&edited("rotation_sweep_gap", [Edit::set("detect.penetration", depth)]))
            .contains(&"penetration")
    };
    assert!(has_one(0.002) && !has_one(0.1));
}

#[test]
fn a_value_that_is_not_finite_is_found_and_named() {
    assert!(kinds(&try_scene("animation", "setup.rig_scale = 10000").unwrap()).is_empty());
    let folder = tempfile::tempdir().unwrap();
    let huge = json!({ "asset": { "version": "2.0" }, "nodes": [
        { "children": [1], "scale": [1e30, 1e30, 1e30] }, { "name": "hips", "translation": [1e30, 0, 0] },
    ] });
    std::fs::write(folder.path().join("a.gltf"), huge.to_string()).unwrap();
    let overflow =
        try_scene("animation", &format!("setup.rig = {:?}", folder.path().join("a.gltf"))).unwrap();
    let first = &overflow.findings()[0];
    assert_eq!(first.message, "`pelvis` is not a finite number, so the take stops here.");
    assert_eq!((overflow.stopped_by(), overflow.ticks()), (Some(first), first.tick));
}

#[test]
fn a_letter_of_several_bytes_after_a_digit_is_an_unknown_word() {
    let take = try_scene("locomotion", "duration = 0").unwrap();
    assert!(take.search("1eé-3 > 0").unwrap_err().message.contains("unknown channel `1eé`"));
}

#[test]
fn a_search_marks_the_same_ticks_as_reading_the_channels() {
    let take = edited("modes", []);
    let (speed, look, mode) =
        (values(&take, "speed"), values(&take, "look.y"), take.channel("mode").unwrap());
    let is = |name, tick| mode.state_at(tick) == Some(name);
    let cases: [(&str, &dyn Fn(usize) -> bool); 5] = [
        ("speed > 1 and mode == zero_g", &|tick| speed[tick] > 1.0 && is("zero_g", tick)),
        ("velocity>1.7 || mode = 'Blowtorch' && time < 3", &|tick| {
            speed[tick] > 1.7 || is("blowtorch", tick) && tick < 180
        }),
        ("not (mode != magboots or speed > 1e-3)", &|tick| {
            is("magboots", tick) && speed[tick] <= 1e-3
        }),
        ("abs(look.y) * 2 - 0.1 > -speed / 8 + 0.2", &|tick| {
            look[tick].abs() * 2.0 - 0.1 > -speed[tick] / 8.0 + 0.2
        }),
        ("tick == 7", &|tick| tick == 7),
    ];
    for (condition, holds) in cases {
        let runs = take.search(condition).unwrap();
        let expected: Vec<_> = (0..=take.ticks()).filter(|&tick| holds(tick)).collect();
        assert!(
            !expected.is_empty()
                && runs.windows(2).all(|pair| pair[0].end() + 1 < *pair[1].start())
        );
        assert_eq!(runs.into_iter().flatten().collect::<Vec<_>>(), expected, "{condition}");
    }
    let faults = [
        ("sped > 2", "did you mean `speed`"),
        ("mode == zerog", "did you mean `zero_g`"),
        ("speed >", "it ends where"),
        ("(speed > 1", "not closed"),
        ("speed 2", "found `2`"),
        ("speed ≥ 2", "`≥` has no meaning"),
        (&"(".repeat(5000), "the limit is"),
    ];
    for (condition, message) in faults {
        assert!(take.search(condition).unwrap_err().to_string().contains(message), "{condition}");
    }
}

#[test]
fn a_zone_must_be_reached_by_its_time() {
    let zones = ["to = 2.1", "to = 1.5", "from = 3"]
        .map(|when| format!("[[expect]]\nreach = [6, 0, 0]\nchannel = 'feet'\n{when}\n"));
    let take =
        simulate(&document(&format!("{FLOOR}[[input]]\nat = 0\nmove = [1]\n{}", zones.concat())));
    for (verdict, nearest) in take.check().unwrap().iter().zip([0.01, 1.5, 3.0]) {
        assert!(
            (verdict.value - nearest).abs() < 1e-3 && verdict.passed == (nearest < 0.5),
            "{verdict:?}"
        );
    }
    let metrics = ["first(feet.x > 2.99)", "seconds(feet.x < 5.99)", "expect.1", "passed"]
        .map(|it| take.measure(it).unwrap());
    assert!(
        metrics.iter().zip([1.0, 2.0, 1.5, 0.0]).all(|(found, it)| (found - it).abs() < 1e-3),
        "{metrics:?}"
    );
}
